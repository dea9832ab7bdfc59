"""StyleGAN2's blocks (Karras et al. 2020). Weights are kept at unit variance and scaled when they are used,
so that one learning rate suits them all."""

import math

import numpy as np
from numpy.random import Generator
from scipy.ndimage import correlate1d

from parade.models.backend import Tensor, keras

ops = keras.ops


class Block(keras.layers.Layer):  # type: ignore[misc]
    """A convolution or, with no `side`, a dense block. Given `scales` for its inputs, it is modulated."""

    def __init__(
        self, rng: Generator, channels: int, side: int = 0, stride: int = 1, linear: bool = False
    ) -> None:
        super().__init__()
        self.rng, self.channels, self.side, self.stride, self.linear = rng, channels, side, stride, linear

    def build(self, x_shape: tuple[int, ...]) -> None:
        shape = (*(self.side,) * (len(x_shape) - 2), x_shape[-1], self.channels)
        start = self.rng.standard_normal(shape, np.float32)
        self.kernel = self.add_weight(shape, lambda shape, dtype: start)
        self.bias = self.add_weight((self.channels,), "zeros")

    def compute_output_shape(self, x_shape: tuple[int, ...]) -> tuple[int, ...]:
        return (x_shape[0], *(side // self.stride for side in x_shape[1:-1]), self.channels)

    def call(self, x: Tensor, scales: Tensor = None) -> Tensor:
        kernel = self.kernel * math.prod(self.kernel.shape[:-1]) ** -0.5
        if scales is not None:
            # Scaling the input is scaling the kernel for each picture, and leaves one plain convolution.
            x = x * scales[:, None, None]
        x = ops.conv(x, kernel, self.stride, "same") if self.side else ops.matmul(x, kernel)
        if scales is not None and not self.linear:
            variance = ops.matmul(ops.square(scales), ops.sum(ops.square(kernel), (0, 1)))
            x = x * ops.rsqrt(variance + 1e-8)[:, None, None]
        x = x + self.bias
        return x if self.linear else math.sqrt(2) * ops.leaky_relu(x, 0.2)


def modulated(rng: Generator, x: Tensor, style: Tensor, channels: int, linear: bool = False) -> Tensor:
    scales = 1 + Block(rng, x.shape[-1], linear=True)(style)
    return Block(rng, channels, 3, linear=linear)(x, scales=scales)


class Enlarge(keras.layers.Layer):  # type: ignore[misc]
    """Twice the size, under StyleGAN2's blur, which takes out the grid that doubling leaves.

    With `unfold`, four channels become four pixels. Otherwise each pixel is repeated.
    """

    def __init__(self, unfold: bool = False) -> None:
        super().__init__()
        self.unfold = unfold

    def compute_output_shape(self, x_shape: tuple[int, ...]) -> tuple[int, ...]:
        count, height, width, channels = x_shape
        return count, 2 * height, 2 * width, channels // 4 if self.unfold else channels

    def call(self, x: Tensor) -> Tensor:
        _, side, _, channels = x.shape
        # As two products with a constant matrix, whose gradients are far cheaper than those of slices.
        blur = correlate1d(np.eye(2 * side, dtype=np.float32), [0.25, 0.5, 0.25], 0, mode="nearest")
        if self.unfold:
            x = ops.transpose(ops.reshape(x, (-1, side, side, 2, channels // 2)), (0, 1, 3, 2, 4))
            x = ops.reshape(x, (-1, 2 * side, 2 * side, channels // 4))
        else:
            blur = blur.reshape(-1, side, 2).sum(-1)
        return ops.einsum("ih,bhjc->bijc", blur, ops.einsum("jw,bhwc->bhjc", blur, x))
