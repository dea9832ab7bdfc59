"""Rules are written once, for `keras.ops`. Editing by hand needs no gradients, and runs them on NumPy."""

from typing import Any, TypeAlias

import numpy as np

from parade.ink.geometry import Array

Ops: TypeAlias = Any
"""`keras.ops`, or `NUMPY`."""
Tensor: TypeAlias = Any


class _NumPy:
    """`keras.ops` follows NumPy, but for one function that NumPy lacks."""

    def __getattr__(self, name: str) -> Any:
        return getattr(np, name)

    @staticmethod
    def segment_sum(values: Array, segments: Array, count: int) -> Array:
        sums = np.zeros((count, *values.shape[1:]), values.dtype)
        np.add.at(sums, segments, values)
        return sums


NUMPY = _NumPy()


def weighed(ops: Ops, weights: Array, controls: Tensor) -> Tensor:
    """(N, K, 2): sums of each curve's (N, 4, 2) points, with (K, 4) weights or each curve's own (N, K, 4)."""
    return ops.sum(np.asarray(weights, np.float32)[..., None] * controls[:, None], axis=2)


def rows_of(ops: Ops, values: Tensor, rows: Array) -> Tensor:
    return ops.take(values, np.asarray(rows, np.int32), axis=0)


def norm(ops: Ops, vectors: Tensor) -> Tensor:
    """The length along the last axis, with a gradient even at zero."""
    return ops.sqrt(ops.sum(vectors * vectors, axis=-1) + 1e-12)
