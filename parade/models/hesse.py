"""pix2pix as Hesse wrote it (affinelayer/pix2pix-tensorflow), which the giraffe paper used.

Inputs are (1, 256, 256, 3 + 1) from 0 to 1: picture A, and a plane of uniform noise. Outputs are picture B.
Dropout stays on when drawing, as in the original; taking its masks from that plane makes it repeatable.
Batch normalisation at batch 1, with its statistics left on, is instance normalisation.
"""

from collections.abc import Callable, Iterator
from itertools import count

from parade.ink.geometry import Array
from parade.models.backend import Network, Tensor, inference, keras
from parade.models.trainer import Trainer, adversarial

layers, ops = keras.layers, keras.ops

SIZE = 256


def generator(width: int, planes: int = 3, seed: int = 0) -> Network:
    """`width` is Hesse's `ngf`."""
    seeds = count(seed)
    inputs = keras.Input((SIZE, SIZE, planes + 1))
    noise, used = ops.reshape(inputs[..., planes], (-1, SIZE * SIZE)), 0
    x, skips = 2 * inputs[..., :planes] - 1, []
    for level, multiple in enumerate((1, 2, 4, 8, 8, 8, 8, 8)):
        x = layers.Conv2D(multiple * width, 4, 2, "same", **_start(seeds))(
            ops.leaky_relu(x, 0.2) if level else x
        )
        # The last is 1 x 1, where normalising would leave a constant.
        x = _normalised(x, seeds) if 0 < level < 7 else x
        skips.append(x)
    for level, skip in enumerate(skips[-2::-1]):
        x = _normalised(
            layers.Conv2DTranspose(skip.shape[-1], 4, 2, "same", **_start(seeds))(ops.relu(x)), seeds
        )
        if level < 3:
            values = x.shape[1] * x.shape[2] * x.shape[3]
            x = (
                x
                * 2
                * ops.cast(ops.reshape(noise[:, used : used + values], (-1, *x.shape[1:])) < 0.5, x.dtype)
            )
            used += values
        x = layers.Concatenate()([x, skip])
    x = layers.Conv2DTranspose(planes, 4, 2, "same", activation="tanh", **_start(seeds))(ops.relu(x))
    return keras.Model(inputs, (x + 1) / 2)


def discriminator(width: int, planes: int = 3, seed: int = 0) -> Network:
    """The 70 x 70 PatchGAN on (A, B): 30 x 30 logits. `width` is `ndf`."""
    seeds = count(seed)
    inputs = keras.Input((SIZE, SIZE, 2 * planes))
    x = 2 * inputs - 1
    for level, (multiple, stride) in enumerate(((1, 2), (2, 2), (4, 2), (8, 1))):
        x = layers.Conv2D(multiple * width, 4, stride, **_start(seeds))(layers.ZeroPadding2D(1)(x))
        x = ops.leaky_relu(_normalised(x, seeds) if level else x, 0.2)
    return keras.Model(inputs, layers.Conv2D(1, 4, **_start(seeds))(layers.ZeroPadding2D(1)(x)))


def trainer(width: int, planes: int, reconstruction: float, seed: int) -> Trainer:
    def losses(draw: Network, judge: Network, inputs: Tensor, targets: Tensor) -> tuple[Tensor, Tensor]:
        made = draw(inputs)
        real, fake = (judge(ops.concatenate([inputs[..., :planes], b], -1)) for b in (targets, made))
        fooling, judging = adversarial(real, fake)
        # Twice, since the original's pixels run from -1 to 1.
        return fooling + reconstruction * 2 * ops.mean(ops.abs(made - targets)), judging

    return Trainer(generator(width, planes, seed), discriminator(width, planes, seed + 100), losses)


def painter(network: Network) -> Callable[[Array], Array]:
    """From one (256, 256, 4) input to one (256, 256, 3) picture."""
    call = inference(network)
    return lambda inputs: call(inputs[None])[0]


def _start(seeds: Iterator[int]) -> dict[str, object]:
    return {"kernel_initializer": keras.initializers.RandomNormal(0, 0.02, next(seeds))}


def _normalised(x: Tensor, seeds: Iterator[int]) -> Tensor:
    gamma = keras.initializers.RandomNormal(1, 0.02, next(seeds))
    return layers.GroupNormalization(groups=-1, epsilon=1e-5, gamma_initializer=gamma)(x)
