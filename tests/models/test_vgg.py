from itertools import islice

import numpy as np
import pytest
from scipy.optimize import rosen, rosen_der

from parade.models.backend import compiled, keras, value_and_gradient
from parade.models.lbfgs import lbfgs
from parade.models.vgg import IMAGENET_DEVIATION, IMAGENET_MEAN, VGG, gram, style_loss
from parade.pipelines.weights import vgg_weights

# Mean, maximum and its place in (height, width, channel) order, from timm's vgg16.tv_in1k in PyTorch.
REFERENCE = {
    "relu1_1": (0.93289, 17.1237, 109177),
    "relu2_2": (3.72706, 150.4424, 8185),
    "relu3_1": (6.5323, 127.5783, 1811),
    "relu4_2": (2.00421, 86.3689, 1003),
    "relu5_3": (0.30374, 14.4888, 7516),
}


@pytest.mark.parametrize("fast", [False, True])
def test_activations_are_those_of_the_reference_implementation(fast):
    y, x, c = np.indices((83, 101, 3))
    image = (0.5 + 0.5 * np.sin(x * y / 90 + x * c / 7 + y / 5)).astype(np.float32)
    vgg = VGG(vgg_weights(), fast=fast)
    found = compiled(lambda images: vgg(images, list(REFERENCE)))(image[None])
    for name, expected in REFERENCE.items():
        assert (found[name].mean(), found[name].max()) == pytest.approx(expected[:2], rel=1e-4)
        assert found[name].argmax() == expected[2]


def test_a_gram_matrix_by_hand():
    features = np.array([[[[1, 2], [3, 4]]]], np.float32)
    by_hand = np.array([[[1 + 9, 2 + 12], [2 + 12, 4 + 16]]], np.float32) / 2
    assert np.array_equal(gram(features), by_hand)
    assert float(style_loss({"a": features[:, :, ::-1].copy()}, {"a": by_hand})) == 0
    assert float(style_loss({"a": 2 * features}, {"a": by_hand})) == pytest.approx(9)


@pytest.mark.parametrize(("pooling", "reduce"), [("max", np.max), ("average", np.mean)])
def test_pooling(pooling, reduce):
    copy = np.pad(np.eye(3, dtype=np.float32)[None, None], [(1, 1), (1, 1), (0, 0), (0, 0)])
    parts = {"kernel": copy, "bias": np.zeros(3, np.float32)}
    vgg = VGG({f"conv{n}_1.{part}": value for n in (1, 2) for part, value in parts.items()}, pooling)
    found = vgg(np.random.default_rng(0).random((1, 2, 2, 3), np.float32), ["relu1_1", "relu2_1"])
    assert np.allclose(found["relu2_1"], reduce(np.asarray(found["relu1_1"]), (1, 2), keepdims=True))


@pytest.mark.parametrize(("softness", "slopes"), [(0, [0, 0, 1, 1]), (2, [0, 0.4, 0.6, 1])])
def test_softness_ramps_relus_slope_and_leaves_its_value(softness, slopes):
    kernel = np.pad(np.float32([[[[1], [0], [0]]]]), [(1, 1), (1, 1), (0, 0), (0, 0)])
    vgg = VGG({"conv1_1.kernel": kernel, "conv1_1.bias": np.zeros(1, np.float32)}, softness=softness)
    inputs = np.float32([-7, -1, 1, 7])[None, None, :, None] * np.ones(3, np.float32)  # Their deviation is 5.
    (total,), slope = value_and_gradient(
        lambda x: [keras.ops.sum(vgg(x * IMAGENET_DEVIATION + IMAGENET_MEAN, ["relu1_1"])["relu1_1"])]
    )(inputs)
    assert total == pytest.approx(8)
    assert np.allclose(slope[0, 0, :, 0], slopes, atol=1e-5)


def test_lbfgs_solves_rosenbrock_and_never_gives_a_worse_point():
    path = list(islice(lbfgs(lambda x: ([rosen(x)], rosen_der(x)), np.array([-1.2, 1.0])), 120))
    assert np.allclose(path[-1][0], 1, atol=1e-4)
    assert np.all(np.diff([losses[0] for _, losses in path]) <= 0)
