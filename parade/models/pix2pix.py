"""The quick preset's pix2pix (Isola et al. 2016): a U-Net, a PatchGAN, adversarial plus reconstruction loss.

Inputs are (B, H, W, 1 + planes): the sketch's ink and then the draft. The output is the added layer
alone: one plane of ink or, for a colouring, a plane for each colour.

Departures from the paper, all for minutes on a CPU: the networks are narrow and shallow, since the
draft already says where things go; they have no normalisation, so that what is learned on small
crops holds on a whole figure; and the generator corrects its draft instead of starting from nothing.
"""

from collections.abc import Callable

from parade.ink.geometry import Array
from parade.models import unet
from parade.models.backend import Network, Tensor, keras, network_of
from parade.models.trainer import Trainer, adversarial

layers, ops = keras.layers, keras.ops


def generator(width: int, planes: int, seed: int = 0) -> Network:
    """`unet`, whose last block starts at 0."""
    kernels = [*(keras.initializers.HeUniform(seed + number) for number in range(8)), "zeros"]
    return network_of(unet.logits, unet.shapes(width, planes), kernels)


def discriminator(planes: int, seed: int = 0) -> Network:
    """For each 38 px patch of (sketch, layer), the logit that the artist drew it."""
    inputs = x = keras.Input((None, None, 1 + planes))
    for index, channels in enumerate((16, 32, 48)):
        x = layers.LeakyReLU(0.2)(layers.Conv2D(channels, 4, 2, "same", **_start(seed + index))(x))
    return keras.Model(inputs, layers.Conv2D(1, 3, **_start(seed + 3))(x))


def trainer(width: int, planes: int, reconstruction: float, seed: int) -> Trainer:
    def losses(draw: Network, judge: Network, inputs: Tensor, targets: Tensor) -> tuple[Tensor, Tensor]:
        logits = draw(inputs)
        real, fake = (
            judge(ops.concatenate([inputs[..., :1], y], -1)) for y in (targets, ops.sigmoid(logits))
        )
        fooling, judging = adversarial(real, fake)
        # Cross-entropy where the paper has L1, whose gradient dies once a pixel is confidently blank.
        mistake = planes * ops.mean(ops.softplus(logits) - logits * targets)
        return fooling + reconstruction * mistake, judging

    return Trainer(generator(width, planes, seed), discriminator(planes, seed + 100), losses)


def painter(network: Network) -> Callable[[Array], Array]:
    """As `unet.painter`, with the network's weights as they are at each call."""
    return lambda inputs: unet.painter(network.get_weights())(inputs)


def _start(seed: int) -> dict[str, object]:
    return {"kernel_initializer": keras.initializers.HeUniform(seed)}
