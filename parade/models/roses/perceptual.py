"""How unlike two pictures look: LPIPS (Zhang et al. 2018) without its fitted channel weights."""

from parade.models.backend import Tensor, keras
from parade.models.vgg import VGG

ops = keras.ops

LAYERS = ("relu1_2", "relu2_2", "relu3_3", "relu4_3")


def features(vgg: VGG, pictures: Tensor) -> tuple[Tensor, Tensor]:
    """Two vectors for each picture, from -1 to 1: the last layer's mean activations, and its look.

    The squared distance between two looks is the perceptual distance: that between unit feature
    vectors, averaged over positions and layers.
    """
    found, parts = vgg((pictures + 1) / 2, LAYERS), []
    for x in found.values():
        _, height, width, channels = x.shape
        unit = x * ops.rsqrt((ops.sum(ops.square(x), -1, keepdims=True) + 1e-6) * height * width * len(found))
        parts.append(ops.reshape(unit, (-1, height * width * channels)))
    return ops.mean(found[LAYERS[-1]], (1, 2)), ops.concatenate(parts, 1)


def distance(vgg: VGG, one: Tensor, other: Tensor) -> Tensor:
    """For each pair, from 0 to 2."""
    return ops.sum(ops.square(features(vgg, one)[1] - features(vgg, other)[1]), 1)
