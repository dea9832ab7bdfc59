"""VGG as a feature extractor (Simonyan and Zisserman), and the Gram statistics of Gatys et al."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import TypeAlias

import numpy as np

from parade.ink.geometry import Array
from parade.models.backend import Tensor, is_on_cpu, keras
from parade.models.cpu.kernels import TRACE
from parade.models.cpu.lanes import LANES
from parade.models.cpu.layers import CpuLayers, Step

Features: TypeAlias = dict[str, Tensor]
"""Activations (batch, height, width, channels) by their layer's name, such as relu3_1."""

STYLE_LAYERS = ("relu1_1", "relu2_1", "relu3_1", "relu4_1", "relu5_1")
IMAGENET_MEAN = np.array([0.485, 0.456, 0.406], np.float32)
IMAGENET_DEVIATION = np.array([0.229, 0.224, 0.225], np.float32)

ops = keras.ops


def stride(layer: str) -> int:
    """Pixels to a feature, which is also the smallest side that reaches the layer: 4 for relu3_1."""
    return int(2 ** (int(layer[4]) - 1))


class VGG:
    """Frozen, and made of plain operations, so that it can be called inside any compiled loss.

    `arrays` holds `conv1_1.kernel` (3, 3, in, out), `conv1_1.bias`, and so on, for any depth and widths.
    `pooling` is `max`, as the network was trained, or `average`, which gives smoother gradients.
    `softness` changes only gradients: see `steepness`.
    `fast` gives the same numbers sooner on a CPU, for 400 MB more, but only in `compiled` with known shapes.
    """

    def __init__(
        self, arrays: Mapping[str, Array], pooling: str = "max", softness: float = 0, fast: bool = False
    ) -> None:
        names = sorted({key.split(".")[0] for key in arrays})
        fast = fast and is_on_cpu() and not any(len(arrays[f"{name}.bias"]) % LANES for name in names)
        self._pooling, self._layers = pooling, CpuLayers() if fast else KerasLayers()
        self.gram = self._layers.gram
        steep = partial(steepness, softness=softness) if softness else None
        self._convolutions = {
            f"relu{name[4:]}": self._layers.convolution(
                arrays[f"{name}.kernel"], arrays[f"{name}.bias"], steep
            )
            for name in names
        }

    def __call__(self, images: Tensor, layers: Sequence[str]) -> Features:
        """`images` is (batch, height, width, 3), RGB from 0 to 1. Nothing deeper than `layers` is run."""
        x, found = (images - IMAGENET_MEAN) / IMAGENET_DEVIATION, {}
        for name, convolution in self._convolutions.items():
            if name > max(layers):
                break
            if name.endswith("_1") and stride(name) > 1:
                x = self._layers.pooled(x, self._pooling)
            found[name] = x = convolution(x)
        return {name: found[name] for name in layers}


def steepness(y: Tensor, softness: float) -> Tensor:
    """On the way back, ReLU's slope rises from 0 to 1 over `softness` deviations of each channel's input.

    Descent then sees the units that are about to wake or die, and does not stumble on every kink.
    """
    sample = y[:, :: max(1, y.shape[1] // 12), :: max(1, y.shape[2] // 12)]
    return 1 / (softness * ops.std(ops.minimum(sample, sample / TRACE), (0, 1, 2)) + 1e-12)


class KerasLayers:
    """What VGG is made of, on any device."""

    def convolution(self, kernel: Array, bias: Array, steepness: Callable[[Tensor], Tensor] | None) -> Step:
        """With `padding="same"`, its bias and ReLU."""

        def rectified(x: Tensor) -> Tensor:
            assert steepness
            y = ops.maximum(x, TRACE * x)
            return y, lambda slope: slope * ops.clip(0.5 + x * steepness(y), 0, 1)

        tensor, relu = (
            ops.convert_to_tensor(kernel),
            ops.custom_gradient(rectified) if steepness else ops.relu,
        )
        return lambda x: relu(ops.conv(x, tensor, padding="same") + bias)

    def pooled(self, x: Tensor, pooling: str) -> Tensor:
        return {"max": ops.max_pool, "average": ops.average_pool}[pooling](x, 2, 2)

    def gram(self, features: Tensor, weights: Tensor) -> Tensor:
        """Of one picture, with a weight for each position."""
        return gram(features * ops.sqrt(weights))


def gram(features: Tensor) -> Tensor:
    """The mean over positions of each two channels' product: (batch, channels, channels)."""
    _, height, width, count = features.shape
    return _products(ops.reshape(features, (-1, height * width, count))) / (height * width)


@ops.custom_gradient  # type: ignore[untyped-decorator]
def _products(flat: Tensor) -> Tensor:
    """Both factors are the same, so the gradient needs one product where a back end would make two."""
    return ops.einsum("bnc,bnd->bcd", flat, flat), lambda g: ops.matmul(flat, g + ops.swapaxes(g, 1, 2))


def relative_error(value: Tensor, target: Tensor) -> Tensor:
    """Squared error as a share of the target's square, so that it needs no weight for each layer."""
    return ops.mean(ops.square(value - target)) / (ops.mean(ops.square(target)) + 1e-12)


def style_loss(features: Features, grams: Mapping[str, Tensor]) -> Tensor:
    """The mean `relative_error` over the layers of `grams`: 0 for that style, 1 where nothing fires."""
    return sum(relative_error(gram(features[name]), target) for name, target in grams.items()) / len(grams)
