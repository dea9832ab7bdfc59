"""The quick preset's pix2pix (Isola et al. 2016): a U-Net, a PatchGAN, adversarial plus reconstruction loss.

Inputs are (B, H, W, 1 + planes): the sketch's ink and then the draft. The output is the added layer
alone: one plane of ink or, for a colouring, a plane for each colour.

Departures from the paper, all for minutes on a CPU: the networks are narrow and shallow, since the
draft already says where things go; they have no normalisation, so that what is learned on small
crops holds on a whole figure; and the generator corrects its draft instead of starting from nothing.
"""

from collections.abc import Callable
from itertools import count

from parade.ink.geometry import Array
from parade.models.backend import Network, Tensor, inference, keras
from parade.models.trainer import Trainer, adversarial

layers, ops = keras.layers, keras.ops

DRAFT_LOGIT = 3.0
"""An untrained generator gives its draft back at this confidence."""


def generator(width: int, planes: int, seed: int = 0) -> Network:
    """Logits of the layer. Height and width are multiples of 16."""
    seeds = count(seed)
    inputs = x = keras.Input((None, None, 1 + planes))
    skips = []
    for channels in (width, 2 * width, 4 * width, 4 * width):
        x = layers.LeakyReLU(0.2)(layers.Conv2D(channels, 4, 2, "same", **_start(next(seeds)))(x))
        skips.append(x)
    for skip in skips[-2::-1]:
        up = layers.Conv2DTranspose(skip.shape[-1], 4, 2, "same", activation="relu", **_start(next(seeds)))
        x = layers.Concatenate()([up(x), skip])
    x = layers.Conv2D(width, 3, padding="same", activation="relu", **_start(next(seeds)))(x)
    change = layers.Conv2DTranspose(planes, 4, 2, "same", kernel_initializer="zeros")(x)
    # A colouring's draft is often wrong by whole areas, so it is trusted less.
    trust = 1 if planes == 1 else 0.25
    return keras.Model(inputs, DRAFT_LOGIT * (change + trust * (2 * inputs[..., 1:] - 1)))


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
    """From one (H, W, 1 + planes) input to (H, W, planes) coverage."""
    call = inference(keras.Model(network.input, ops.sigmoid(network.output)))
    return lambda inputs: call(inputs[None])[0]


def _start(seed: int) -> dict[str, object]:
    return {"kernel_initializer": keras.initializers.HeUniform(seed)}
