"""A layer's critic: an autoencoder that squeezes a patch of strokes through six numbers.

It has room only for the shapes that the artist draws, so what it fails to give back is unlike them.
It judges without Keras; `critic_training` trains it.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from parade.ink.geometry import Array
from parade.models import plain


def shapes(values: int) -> list[tuple[int, ...]]:
    """Of each block's kernel and then its bias, for patches of so many values."""
    return [
        shape for given, made in pairwise((values, 256, 6, 256, values)) for shape in ((given, made), (made,))
    ]


def logits(patches: Any, weights: Sequence[Any], ops: Any) -> Any:
    """Of each patch's likeness."""
    x, weight = patches, iter(weights).__next__
    for _ in range(2):
        x = ops.matmul(ops.relu(ops.matmul(x, weight()) + weight()), weight()) + weight()
    return x


def strangeness(weights: Sequence[Array], patches: Array) -> Array:
    """How far each patch is from its likeness."""
    with plain.one_thread():
        return np.asarray(np.linalg.norm(plain.sigmoid(logits(patches, weights, plain)) - patches, axis=1))
