"""Adversarial training of a generator and a discriminator, whatever their shapes and losses."""

from collections.abc import Callable
from typing import TypeAlias

from parade.ink.geometry import Array
from parade.models.backend import Network, Tensor, assign, keras, training_step, values_of

ops = keras.ops

Losses: TypeAlias = Callable[[Network, Network, Tensor, Tensor], tuple[Tensor, Tensor]]
"""From the two networks, inputs and targets to the two networks' losses."""


def adversarial(real: Tensor, fake: Tensor) -> tuple[Tensor, Tensor]:
    """The generator's and the discriminator's loss, from the discriminator's logits."""
    return ops.mean(ops.softplus(-fake)), ops.mean(ops.softplus(-real) + ops.softplus(fake))


class Trainer:
    def __init__(self, generator: Network, discriminator: Network, losses: Losses) -> None:
        self.generator = generator
        self._parts = [(network, keras.optimizers.Adam(beta_1=0.5)) for network in (generator, discriminator)]
        self._step = training_step(lambda *batch: losses(generator, discriminator, *batch), self._parts)
        self._variables = [v for part in self._parts for holder in part for v in holder.variables]

    def step(self, inputs: Array, targets: Array, learning_rate: float) -> list[float]:
        """Learn from one batch. Returns the generator's and the discriminator's loss."""
        for _, optimiser in self._parts:
            optimiser.learning_rate = learning_rate
        return self._step(inputs, targets)

    @property
    def state(self) -> list[Array]:
        """All that training needs to go on exactly where it was."""
        return values_of(self._variables)

    @state.setter
    def state(self, values: list[Array]) -> None:
        assign(self._variables, values)
