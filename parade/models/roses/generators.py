"""The two generators: an encoder and a decoder for each domain. Side 0 is domain A and side 1 is domain B."""

from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np

from parade.ink.geometry import Array
from parade.models.backend import Network, inference, keras
from parade.models.roses.networks import decoder, encoder
from parade.models.roses.plan import STYLE, Plan

BATCH = 4
"""Always the same, so that a result does not depend on how many are asked for."""


class Generators:
    def __init__(self, plan: Plan, seed: int = 0) -> None:
        rng = np.random.default_rng(seed)
        self.plan = plan
        self.encoders = [encoder(plan, rng) for _ in range(2)]
        self.decoders = [decoder(plan, rng) for _ in range(2)]
        self.networks = self.encoders + self.decoders

    @property
    def weights(self) -> list[Array]:
        return [array for network in self.networks for array in network.get_weights()]

    @weights.setter
    def weights(self, arrays: list[Array]) -> None:
        variables = (variable for network in self.networks for variable in network.weights)
        for variable, array in zip(variables, arrays, strict=True):
            variable.assign(array)

    def styles(self, pictures: Array, side: int) -> Array:
        """The (N, STYLE) codes of (N, size, size, 3) pictures, from -1 to 1, of that side."""
        return np.asarray(in_batches(self._stylers[side], pictures))

    def translate(self, pictures: Array, styles: Array, source: int) -> Array:
        """Each picture of the side `source` as one of the other side, in the style at its index."""

        def call(indices: Array) -> Array:
            planes = np.broadcast_to(styles[indices, None, None], (BATCH, *pictures.shape[1:3], STYLE))
            return self._translators[source](
                np.concatenate([pictures[indices], planes], -1, dtype=np.float32)
            )

        return np.asarray(in_batches(call, np.arange(len(pictures))))

    @cached_property
    def _stylers(self) -> list[Callable[[Array], Array]]:
        return [inference(keras.Model(network.input, network.outputs[-1])) for network in self.encoders]

    @cached_property
    def _translators(self) -> list[Callable[[Array], Array]]:
        def joined(source: int) -> Network:
            """The style travels as further planes of the picture."""
            x = keras.Input((self.plan.size, self.plan.size, 3 + STYLE))
            content, _ = self.encoders[source](x[..., :3])
            return keras.Model(x, self.decoders[1 - source]([content, x[:, 0, 0, 3:]]))

        return [inference(joined(source)) for source in range(2)]


def in_batches(call: Callable[[Array], Any], items: Array) -> Any:
    """`call` on `BATCH` items at a time. It gives an array, or a tuple of them, with a row for each item."""
    starts = range(0, len(items), BATCH)
    parts = [call(items.take(range(start, start + BATCH), 0, mode="wrap")) for start in starts]
    return keras.tree.map_structure(lambda *arrays: np.concatenate(arrays)[: len(items)], *parts)
