"""The kernels as steps of a Keras graph, with their gradients, shared between the cores."""

import weakref
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache, lru_cache
from itertools import pairwise
from math import prod
from typing import TypeAlias

import numpy as np
from loky import cpu_count

from parade.ink.geometry import Array
from parade.models.backend import Tensor, keras, on_host
from parade.models.cpu import kernels
from parade.models.cpu.lanes import LANES
from parade.models.cpu.pooling import pool, unpool

ops = keras.ops

Step: TypeAlias = Callable[..., Array]

# Lavin and Gray's G: the kernel as a polynomial, at 0, 1, -1, 2, -2 and infinity.
_G = np.array([[6, 0, 0], [-4, -4, -4], [-4, 4, -4], [1, 2, 4], [1, -2, 4], [0, 0, 24]], np.float32) / 24


class CpuLayers:
    """As `vgg.KerasLayers`, for widths in whole `LANES`, in a `compiled` function whose shapes are known."""

    def __init__(self) -> None:
        self._cores = cpu_count()
        self._threads = ThreadPoolExecutor(self._cores)
        # One picture's features come in six sizes. Any more that were kept would be an earlier picture's.
        self._spares: Callable[[int], deque[Array]] = lru_cache(6)(lambda size: deque())

    def convolution(self, kernel: Array, bias: Array, steepness: Callable[[Tensor], Tensor] | None) -> Step:
        forward, backward = (self._of_colours if kernel.shape[2] == 3 else self._of_features)(kernel, bias)

        sheer = np.full(len(bias), 1e12, np.float32)

        def layer(x: Tensor) -> Tensor:
            y = on_host(forward, (*x.shape[:3], len(bias)), x)
            return y, lambda slope: on_host(backward, x.shape, slope, y, steepness(y) if steepness else sheer)

        return lambda x: ops.custom_gradient(layer)(x)

    def pooled(self, x: Tensor, pooling: str) -> Tensor:
        batch, height, width, count = x.shape
        shape, is_max = (batch, height // 2, width // 2, count), pooling == "max"

        def forward(x: Array) -> Array:
            self._share(pool, prod(shape[:2]), x, is_max, out := self._empty(*shape))
            return out

        def backward(slope: Array, x: Array) -> Array:
            out = self._empty(*x.shape)
            out[:, 2 * shape[1] :] = out[:, :, 2 * shape[2] :] = 0
            self._share(unpool, prod(shape[:2]), slope, x, is_max, out)
            return out

        return _differentiable(forward, backward, shape, x)

    def gram(self, features: Tensor, weights: Tensor) -> Tensor:
        positions, count = prod(features.shape[:3]), features.shape[3]

        def forward(x: Array, weights: Array) -> Array:
            # The parts do not depend on the cores, so neither does the order of the sum.
            parts = np.zeros((min(16, 2 * -(-positions // 4096)), count + kernels.ROWS, count), np.float32)
            self._share(kernels.products, len(parts), x.reshape(-1, count), np.sqrt(weights).ravel(), parts)
            upper = parts.sum(0)[:count] / positions
            return _aligned(np.where(np.tri(count, dtype=bool), upper.T, upper)[None])

        def backward(slope: Array, x: Array, weights: Array) -> Array:
            matrix, out = _in_lanes((slope[0] + slope[0].T) / positions), self._empty(*x.shape)
            self._share(kernels.mix, positions, x.reshape(-1, count), weights.ravel(), matrix, out)
            return out

        return _differentiable(forward, backward, (1, count, count), features, weights)

    def _of_features(self, kernel: Array, bias: Array) -> tuple[Step, Step]:
        @cache
        def in_basis(is_forward: bool) -> Array:
            taps = kernel if is_forward else kernel[::-1, ::-1].swapaxes(2, 3)
            return _in_lanes((np.kron(_G, _G) @ taps.reshape(9, -1)).reshape(36, *taps.shape[2:]))

        def run(x: Array, y: Array, by_channel: Array, is_forward: bool) -> Array:
            (batch, height, width, inputs), weights = x.shape, in_basis(is_forward)
            out, tiles = (
                self._empty(batch, height, width, len(weights) * LANES),
                -(-height // 4) * -(-width // 4),
            )
            # Wide layers' weights come from main memory, so each must serve more tiles while it is here.
            block = kernels.ROWS * -(-inputs // 64)
            self._share(kernels.winograd, batch * tiles, x, y, weights, by_channel, out, is_forward, block)
            return out

        fixed = _frozen(bias)
        return lambda x: run(x, x, fixed, True), lambda slope, y, steepness: run(slope, y, steepness, False)

    def _of_colours(self, kernel: Array, bias: Array) -> tuple[Step, Step]:
        there, fixed = _aligned(kernel), _frozen(bias)
        back = _aligned(np.pad(kernel.reshape(27, -1).T, [(0, 0), (0, kernels.TAPS - 27)]))

        def forward(x: Array) -> Array:
            padded, out = np.pad(x, [(0, 0), (1, 1), (1, 1), (0, 0)]), self._empty(*x.shape[:3], len(bias))
            self._share(kernels.from_colours, prod(x.shape[:2]), padded, there, fixed, out)
            return out

        def backward(slope: Array, y: Array, steepness: Array) -> Array:
            batch, height, width, _ = y.shape
            planes = np.zeros((3, batch * height, width + 2, 3), np.float32)
            self._share(kernels.to_colours, batch * height, slope, y, steepness, back, planes)
            above, level, below = planes.reshape(3, batch, height, -1, 3)
            level[:, :-1] += above[:, 1:]
            level[:, 1:] += below[:, :-1]
            return _aligned(level[:, :, 1:-1])

        return forward, backward

    def _share(self, kernel: Callable[..., None], items: int, *arguments: object) -> None:
        ends = np.linspace(0, items, min(self._cores, items) + 1).astype(int).tolist()
        list(self._threads.map(lambda span: kernel(*arguments, *span), pairwise(ends)))

    def _empty(self, *shape: int) -> Array:
        """Memory that the back end has let go is used again: fresh pages would cost a fifth of the time."""
        spares = self._spares(prod(shape))
        try:
            memory = spares.pop()
        except IndexError:
            memory = _fresh(prod(shape))
        lent = np.frombuffer(memory.data, np.float32)
        weakref.finalize(lent, spares.append, memory)
        return lent.reshape(shape)


def _differentiable(
    forward: Step, backward: Step, shape: tuple[int, ...], x: Tensor, *fixed: Tensor
) -> Tensor:
    """`forward(x, *fixed)`, whose gradient by `x` is `backward(slope, x, *fixed)`."""

    def both(x: Tensor) -> Tensor:
        return on_host(forward, shape, x, *fixed), lambda slope: on_host(backward, x.shape, slope, x, *fixed)

    return ops.custom_gradient(both)(x)


def _fresh(size: int) -> Array:
    """Starting on a cache line, as the back end requires of memory that it does not copy."""
    spare = np.empty(size + 16, np.float32)
    return spare[-(spare.ctypes.data // 4) % 16 :][:size]


def _aligned(values: Array) -> Array:
    copy = _fresh(values.size).reshape(values.shape)
    copy[:] = values
    return copy


def _frozen(values: Array) -> Array:
    """Read-only like the back end's arrays, or a kernel would be compiled twice."""
    return np.frombuffer(values.astype(np.float32).tobytes(), np.float32)


def _in_lanes(matrices: Array) -> Array:
    """(..., columns) as (columns / LANES, ..., LANES), the order in which a product reads it."""
    return _aligned(np.moveaxis(matrices.reshape(*matrices.shape[:-1], -1, LANES), -2, 0))
