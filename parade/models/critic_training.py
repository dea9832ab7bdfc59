"""Training critics, one after another in a network that is compiled once."""

import math

import numpy as np

from parade.ink.geometry import Array
from parade.models import critic
from parade.models.backend import Tensor, assign, keras, network_of, training_step, values_of

ops = keras.ops

STEPS = 800
BATCH = 128
LEARNING_RATE = 6e-3


class CriticTrainer:
    def __init__(self, values: int, seed: int) -> None:
        shapes = critic.shapes(values)
        kernels = [keras.initializers.GlorotUniform(seed + number) for number in range(len(shapes) // 2)]
        self._network = network_of(critic.logits, shapes, kernels)
        self._adam, self._seed = keras.optimizers.Adam(), seed
        self._step = training_step(self._losses, [(self._network, self._adam)])
        self._variables = self._network.variables + self._adam.variables
        self._untrained = values_of(self._variables)

    def learn(self, patches: Array, most_steps: int = STEPS) -> list[Array]:
        """A new critic's weights."""
        assign(self._variables, self._untrained)
        rng, steps = np.random.default_rng(self._seed), min(most_steps, STEPS)
        for step in range(steps):
            self._adam.learning_rate = LEARNING_RATE * (1 + math.cos(math.pi * step / steps)) / 2
            self._step(patches[rng.integers(len(patches), size=BATCH)])
        return values_of(self._network.variables)

    def _losses(self, patches: Tensor) -> list[Tensor]:
        logits = self._network(patches)
        return [ops.mean(ops.softplus(logits) - logits * patches)]
