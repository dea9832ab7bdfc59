"""3x3 convolution with a quarter of the multiplications: F(4x4, 3x3) of Lavin and Gray.

Each 6x6 tile is taken to a basis in which convolving is one matrix product for each of its 36 entries.
"""

from collections.abc import Callable

import numpy as np

from parade.ink.geometry import Array
from parade.models.backend import Tensor, keras

ops = keras.ops

# Toom-Cook: both polynomials are evaluated at these points and at infinity, and their product interpolated.
_POINTS = np.array([0, 1, -1, 2, -0.5])


def _evaluation(terms: int) -> Array:
    return np.vstack([np.vander(_POINTS, terms, increasing=True), np.eye(terms)[-1]])


_KERNEL, _INPUT, _OUTPUT = (
    np.kron(matrix, matrix).astype(np.float32)
    for matrix in (_evaluation(3), np.linalg.inv(_evaluation(6)).T, _evaluation(4).T)
)


def frozen_convolution(kernel: Array) -> Callable[[Tensor], Tensor]:
    """As `ops.conv` with `padding="same"`, for a (3, 3, in, out) kernel that never changes.

    The gradient is one more forward convolution, which on a CPU is faster than the back end's own.
    """
    forward, backward = _fastest(kernel), _fastest(kernel[::-1, ::-1].swapaxes(2, 3))
    convolution: Callable[[Tensor], Tensor] = ops.custom_gradient(lambda x: (forward(x), backward))
    return convolution


def _fastest(kernel: Array) -> Callable[[Tensor], Tensor]:
    """Narrow kernels and small pictures do not repay the change of basis."""
    plain = ops.convert_to_tensor(np.ascontiguousarray(kernel))
    if min(kernel.shape[2:]) < 128:
        return lambda x: ops.conv(x, plain, padding="same")
    wide = ops.convert_to_tensor((_KERNEL @ kernel.reshape(9, -1)).reshape(36, *kernel.shape[2:]))
    return lambda x: _tiled(x, wide) if np.prod(x.shape[:3]) >= 400 else ops.conv(x, plain, padding="same")


def _tiled(x: Tensor, kernel: Tensor) -> Tensor:
    batch, height, width, inputs = x.shape
    down, across = -(-height // 4), -(-width // 4)
    padded = ops.pad(x, [(0, 0), (1, 4 * down + 1 - height), (1, 4 * across + 1 - width), (0, 0)])
    places = np.arange(np.prod(padded.shape[:3]), dtype=np.int32).reshape(padded.shape[:3])
    windows = np.lib.stride_tricks.sliding_window_view(places, (6, 6), (1, 2))[:, ::4, ::4]
    tiles = ops.take(ops.reshape(padded, (-1, inputs)), windows.reshape(-1, 36).T.ravel(), axis=0)
    tiles = ops.reshape(ops.matmul(_INPUT, ops.reshape(tiles, (36, -1))), (36, -1, inputs))
    tiles = ops.matmul(_OUTPUT, ops.reshape(ops.matmul(tiles, kernel), (36, -1)))
    rows = ops.transpose(ops.reshape(tiles, (4, 4, batch * down, across, -1)), (2, 0, 3, 1, 4))
    return ops.reshape(rows, (batch, 4 * down, 4 * across, -1))[:, :height, :width]
