"""A picture as the network is shown it: with a mask of what counts, and wrapped around if it is a tile."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from parade.ink.geometry import Array
from parade.models.backend import Tensor, keras
from parade.models.vgg import VGG, Features, stride

ops = keras.ops

MARGIN = 16
"""Of a tile's far side, shown past each edge. Sides are also filled out to a multiple of this."""

Framing: TypeAlias = dict[str, Array]


@dataclass(frozen=True, eq=False)
class View:
    pixels: Array
    """(height, width, 3), float32 RGB from 0 to 1."""
    mask: Array
    """(height, width), float32: how much each pixel counts."""
    wraps: bool = False

    @property
    def framing(self) -> Framing:
        """The rows and columns that are shown, and their mask, in which the margins count for nothing."""
        before = MARGIN * self.wraps
        pads = [(before, before + -side % MARGIN) for side in self.mask.shape]
        rows, columns = (
            np.pad(np.arange(side, dtype=np.int32), pad, "wrap" if self.wraps else "symmetric")
            for side, pad in zip(self.mask.shape, pads, strict=True)
        )
        return {"rows": rows, "columns": columns, "mask": np.pad(self.mask, pads)[None, ..., None]}


Blend: TypeAlias = Sequence[tuple[View, float]]
"""Styles, with shares that add up to 1."""


def framed(pixels: Tensor, framing: Framing) -> Tensor:
    rows = ops.take(pixels, framing["rows"], axis=0)
    return ops.expand_dims(ops.take(rows, framing["columns"], axis=1), 0)


def seen(vgg: VGG, pixels: Tensor, framing: Framing, layers: Sequence[str]) -> tuple[Features, Features]:
    """Each layer's features, and the weight of each of its positions, whose mean is 1."""
    return vgg(framed(pixels, framing), layers), {name: weights_at(framing["mask"], name) for name in layers}


def weights_at(mask: Tensor, layer: str) -> Tensor:
    """A mask of pixels as weights for a layer's positions."""
    pooled = ops.average_pool(mask, stride(layer), stride(layer))
    return pooled / (ops.mean(pooled) + 1e-12)
