"""pix2pix (Isola et al. 2016) for one layer: a U-Net, a PatchGAN, adversarial plus reconstruction loss.

Inputs are (B, H, W, 2) ink, the sketch and then the draft. The output is the added ink alone.

Departures from the paper, all for minutes on a CPU: the networks are narrow and shallow, since the
draft already says where things go; they have no normalisation, so that what is learned on small
crops holds on a whole figure; and the generator corrects its draft instead of starting from nothing.
"""

from collections.abc import Callable, Sequence
from itertools import count

import numpy as np

from parade.ink.geometry import Array
from parade.models.backend import Network, Tensor, inference, keras, training_step

layers, ops = keras.layers, keras.ops

DRAFT_LOGIT = 3.0
"""An untrained generator gives its draft back at this confidence."""


def generator(channels: Sequence[int], seed: int = 0) -> Network:
    """Logits of the added ink. Height and width are multiples of 2 ** len(channels)."""
    seeds = count(seed)
    inputs = x = keras.Input((None, None, 2))
    skips = []
    for width in channels:
        x = layers.LeakyReLU(0.2)(layers.Conv2D(width, 4, 2, "same", **_start(next(seeds)))(x))
        skips.append(x)
    for skip in skips[-2::-1]:
        up = layers.Conv2DTranspose(skip.shape[-1], 4, 2, "same", activation="relu", **_start(next(seeds)))
        x = layers.Concatenate()([up(x), skip])
    x = layers.Conv2D(channels[0], 3, padding="same", activation="relu", **_start(next(seeds)))(x)
    change = layers.Conv2DTranspose(1, 4, 2, "same", kernel_initializer="zeros")(x)
    return keras.Model(inputs, DRAFT_LOGIT * (change + 2 * inputs[..., 1:] - 1))


def discriminator(seed: int = 0) -> Network:
    """For each 38 px patch of (sketch, added ink), the logit that the artist drew it."""
    inputs = x = keras.Input((None, None, 2))
    for index, width in enumerate((16, 32, 48)):
        x = layers.LeakyReLU(0.2)(layers.Conv2D(width, 4, 2, "same", **_start(seed + index))(x))
    return keras.Model(inputs, layers.Conv2D(1, 3, **_start(seed + 3))(x))


def _start(seed: int) -> dict[str, object]:
    return {"kernel_initializer": keras.initializers.HeUniform(seed)}


def painter(network: Network) -> Callable[[Array], Array]:
    """From one (H, W, 2) input to (H, W) ink."""
    call = inference(keras.Model(network.input, ops.sigmoid(network.output)))
    return lambda inputs: call(inputs[None])[0, ..., 0]


class Trainer:
    """Both networks and their optimisers."""

    def __init__(self, channels: Sequence[int], reconstruction: float, seed: int) -> None:
        self.generator, self.discriminator = generator(channels, seed), discriminator(seed + 100)
        self.reconstruction = reconstruction
        self._parts = [
            (net, keras.optimizers.Adam(beta_1=0.5)) for net in (self.generator, self.discriminator)
        ]
        self._step = training_step(self._losses, self._parts)
        self._variables = [v for part in self._parts for holder in part for v in holder.variables]

    def step(self, inputs: Array, targets: Array, learning_rate: float) -> list[float]:
        """Learn from one batch. Returns the generator's and the discriminator's loss."""
        for _, optimiser in self._parts:
            optimiser.learning_rate = learning_rate
        return self._step(inputs, targets)

    @property
    def state(self) -> list[Array]:
        """All that training needs to go on exactly where it was."""
        return [np.array(variable.numpy()) for variable in self._variables]

    @state.setter
    def state(self, values: list[Array]) -> None:
        for variable, value in zip(self._variables, values, strict=True):
            variable.assign(value)

    def _losses(self, inputs: Tensor, targets: Tensor) -> tuple[Tensor, Tensor]:
        logits = self.generator(inputs)
        real, fake = (
            self.discriminator(ops.concatenate([inputs[..., :1], ink], -1))
            for ink in (targets, ops.sigmoid(logits))
        )
        # Cross-entropy where the paper has L1, whose gradient dies once a pixel is confidently blank.
        mistake = ops.mean(ops.softplus(logits) - logits * targets)
        return (
            ops.mean(ops.softplus(-fake)) + self.reconstruction * mistake,
            ops.mean(ops.softplus(-real) + ops.softplus(fake)),
        )
