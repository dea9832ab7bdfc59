"""The few of `keras.ops` that drawing needs, in NumPy, since Keras takes five seconds and 600 MB to start.

A network that is written as a function of its weights and of `ops` trains with those and runs with these.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from threading import Lock
from typing import Literal

import numpy as np
from numpy import concatenate, matmul
from numpy.lib.stride_tricks import sliding_window_view
from threadpoolctl import ThreadpoolController

from parade.ink.geometry import Array

__all__ = ["concatenate", "conv", "conv_transpose", "leaky_relu", "matmul", "one_thread", "relu", "sigmoid"]

BAND = 2**17
"""Windows are laid out about this many values at a time, which stay in the processor's cache."""

_turn, _pools = Lock(), cache(ThreadpoolController)


@contextmanager
def one_thread() -> Iterator[None]:
    """BLAS rounds differently on more threads, and every process must draw the same pixels."""
    with _turn, _pools().limit(limits=1, user_api="blas"):
        yield


def relu(x: Array) -> Array:
    return np.asarray(np.maximum(x, 0))


def leaky_relu(x: Array, negative_slope: float) -> Array:
    return np.asarray(np.maximum(x, negative_slope * x))


def sigmoid(x: Array) -> Array:
    return np.asarray(1 / (1 + np.exp(np.minimum(-x, 80))))


def conv(x: Array, kernel: Array, strides: int, padding: Literal["same"]) -> Array:
    """For a kernel two larger than its stride, which makes the padding one pixel."""
    (count, height, width, channels), side = x.shape, len(kernel)
    padded = np.zeros((count, height + 2, width + 2, channels), np.float32)
    padded[:, 1:-1, 1:-1] = x
    windows = sliding_window_view(padded, (side, side, channels), (1, 2, 3))[:, ::strides, ::strides, 0]
    result, matrix = (
        np.empty((*windows.shape[:3], kernel.shape[-1]), np.float32),
        kernel.reshape(-1, kernel.shape[-1]),
    )
    rows = max(1, BAND // windows[0, 0].size)
    for given, made in zip(windows, result, strict=True):
        for top in range(0, len(given), rows):
            band = np.s_[top : top + rows]
            matmul(given[band].reshape(-1, len(matrix)), matrix, out=made[band].reshape(-1, matrix.shape[1]))
    return result


def conv_transpose(x: Array, kernel: Array, strides: Literal[2], padding: Literal["same"]) -> Array:
    """For a 4 x 4 kernel: each 2 x 2 window gives the four new pixels in its middle."""
    (count, height, width, channels), wanted = x.shape, kernel.shape[2]
    quarters = kernel.reshape(2, 2, 2, 2, wanted, channels)[::-1, :, ::-1].transpose(0, 2, 5, 1, 3, 4)
    fours = conv(x, quarters.reshape(2, 2, channels, -1), 1, padding)
    unfolded = fours.reshape(count, height + 1, width + 1, 2, -1).transpose(0, 1, 3, 2, 4)
    return unfolded.reshape(count, 2 * height + 2, 2 * width + 2, wanted)[:, 1:-1, 1:-1]
