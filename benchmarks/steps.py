"""The time of a training step of each preset, and its share of the machine's matrix-multiply rate.

A step is timed as training runs it, with pairs warped meanwhile, and again on one batch made beforehand.
"""

import argparse
import math
import time
from types import SimpleNamespace

import numpy as np

import parade
from parade.models import plain, unet
from parade.models.backend import compiled, keras
from parade.pipelines.course import course_of
from parade.pipelines.loop import Loop
from parade.pipelines.stored import method_of


def multiply_rate(side):
    """Floating-point operations a second, in float32."""
    square = keras.ops.convert_to_tensor(np.full((side, side), 1 / side, np.float32))
    power = compiled(lambda x: keras.ops.sum(x @ x @ x @ x @ x))
    times = []
    for _ in range(6):
        began = time.perf_counter()
        float(power(square))
        times.append(time.perf_counter() - began)
    return 4 * 2 * side**3 / min(times)


def unet_operations(weights, shape):
    counts = []

    def counted(convolution):
        def call(x, kernel, *rest):
            y = convolution(x, kernel, *rest)
            counts.append(2 * min(x[..., 0].size, y[..., 0].size) * kernel.size)
            return y

        return call

    ops = vars(plain) | {"conv": counted(plain.conv), "conv_transpose": counted(plain.conv_transpose)}
    unet.logits(np.zeros(shape, np.float32), weights, SimpleNamespace(**ops))
    return sum(counts)


def forward_operations(network, shape):
    """Of its convolutions, for a batch of this shape."""
    if not network.layers:
        return unet_operations(network.get_weights(), shape)
    blocks = [b for b in network.layers if isinstance(b, keras.layers.Conv2D | keras.layers.Conv2DTranspose)]
    coarse = [b.output if isinstance(b, keras.layers.Conv2D) else b.input for b in blocks]
    planes = keras.Model(network.input, coarse)(np.zeros((*shape[:3], network.input.shape[-1]), np.float32))
    return sum(
        2 * math.prod(p.shape[:3]) * math.prod(b.kernel.shape) for b, p in zip(blocks, planes, strict=True)
    )


def row(drawings, preset, policy, seconds, rate):
    keras.mixed_precision.set_global_policy(policy)
    settings = parade.TrainSettings(preset=preset)
    lesson, method, width = (
        course_of(drawings, settings, None).lesson(1),
        method_of(preset),
        settings.plan.width,
    )
    trainer, batch = method.trainer(width, lesson.planes, settings.reconstruction, 0), lesson.batch(0)
    judge = method.discriminator(width, lesson.planes) if preset == "paper" else method.discriminator(1)
    # The generator goes forward and back. The judge does so on two batches, and back once more to its input.
    operations = 3 * forward_operations(trainer.generator, batch[0].shape)
    operations += 7 * forward_operations(judge, batch[0].shape)

    def pace(batches, seconds):
        loop = Loop("", batches, lambda batch, *_: trainer.step(*batch, 1e-4), lambda *_: None, math.inf)
        began = time.perf_counter()
        return 1 / loop.run(0, seconds, lambda share: None) * (time.perf_counter() - began)

    trainer.step(*batch, 1e-4)
    pace(lesson.batch, seconds / 2)
    fed, alone = pace(lesson.batch, seconds), pace(lambda step: batch, seconds)
    return f"| {preset} | {policy} | {fed * 1e3:.1f} | {alone * 1e3:.1f} | {operations / alone / rate:.1%} |"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--drawings", default="giraffe")
    parser.add_argument("--presets", nargs="+", default=["quick", "paper"])
    parser.add_argument("--policies", nargs="+", default=["float32"], help="Keras's, such as mixed_bfloat16")
    parser.add_argument("--seconds", type=float, default=5)
    parser.add_argument("--side", type=int, default=2048, help="of the multiplied matrices")
    options = parser.parse_args()
    drawings, rate = parade.load(options.drawings), multiply_rate(options.side)
    print(f"Matrix multiplication: {rate / 1e9:,.0f} GFLOP/s\n")
    print("| preset | precision | ms a step | without warping | share of that rate |\n|---|---|---|---|---|")
    for preset in options.presets:
        for policy in options.policies:
            print(row(drawings, preset, policy, options.seconds, rate), flush=True)


if __name__ == "__main__":
    main()
