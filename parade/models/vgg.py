"""VGG as a feature extractor (Simonyan and Zisserman), and the Gram statistics of Gatys et al."""

from collections.abc import Callable, Mapping, Sequence
from typing import TypeAlias

import numpy as np

from parade.ink.geometry import Array
from parade.models.backend import Tensor, keras
from parade.models.winograd import frozen_convolution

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
    `fast` gives the same numbers sooner on a CPU, for 400 MB more; it needs a batch of known size.
    """

    def __init__(self, arrays: Mapping[str, Array], pooling: str = "max", fast: bool = False) -> None:
        self._pool = {"max": ops.max_pool, "average": ops.average_pool}[pooling]
        self._convolutions = {
            f"relu{name[4:]}": (
                (frozen_convolution if fast and name < "conv5_2" else _convolution)(arrays[f"{name}.kernel"]),
                ops.convert_to_tensor(arrays[f"{name}.bias"]),
            )
            for name in sorted({key.split(".")[0] for key in arrays})
        }

    def __call__(self, images: Tensor, layers: Sequence[str]) -> Features:
        """`images` is (batch, height, width, 3), RGB from 0 to 1. Nothing deeper than `layers` is run."""
        x, found = (images - IMAGENET_MEAN) / IMAGENET_DEVIATION, {}
        for name, (convolution, bias) in self._convolutions.items():
            if name > max(layers):
                break
            if name.endswith("_1") and stride(name) > 1:
                x = self._pool(x, 2, 2)
            found[name] = x = ops.relu(convolution(x) + bias)
        return {name: found[name] for name in layers}


def _convolution(kernel: Array) -> Callable[[Tensor], Tensor]:
    tensor = ops.convert_to_tensor(kernel)
    return lambda x: ops.conv(x, tensor, padding="same")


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
