"""Keras's own operations are the oracle for the CPU's kernels."""

import numpy as np
import pytest

from parade.models.backend import compiled, keras, value_and_gradient
from parade.models.cpu import layers
from parade.models.vgg import VGG

ops = keras.ops


def noise(*shape, seed=0):
    return np.random.default_rng(seed).standard_normal(shape, np.float32)


ARRAYS = {
    f"conv{name}.{part}": values
    for name, inputs, outputs in (("1_1", 3, 64), ("1_2", 64, 64), ("2_1", 64, 128), ("2_2", 128, 192))
    for part, values in (("kernel", noise(3, 3, inputs, outputs) / inputs**0.5 / 2), ("bias", noise(outputs)))
}


def results(losses, x, **choices):
    """The CPU's, which must not have fallen back on Keras, and Keras's."""
    fast, plain = (VGG(ARRAYS, **choices, fast=fast) for fast in (True, False))
    assert isinstance(fast.gram.__self__, layers.CpuLayers)
    return [value_and_gradient(lambda x, vgg=vgg: losses(vgg, x))(x) for vgg in (fast, plain)]


@pytest.fixture(autouse=True)
def without_an_accelerator(monkeypatch):
    monkeypatch.setattr("parade.models.vgg.is_on_cpu", lambda: True)


@pytest.mark.parametrize(("pooling", "softness"), [("max", 0), ("max", 0.7), ("average", 0.7)])
def test_layers_and_gradients_at_sizes_that_fill_no_tile(pooling, softness):
    def losses(vgg, x):
        found = vgg(x, ["relu2_2"])["relu2_2"]
        return [ops.mean(found * noise(*found.shape, seed=1)), ops.max(found)]

    (ours, slope), (theirs, wanted) = results(losses, noise(2, 19, 27, 3), pooling=pooling, softness=softness)
    assert ours == pytest.approx(theirs, rel=1e-3)
    assert np.linalg.norm(slope - wanted) < 2e-3 * np.linalg.norm(wanted)


@pytest.mark.parametrize("shape", [(1, 1, 1, 64), (1, 71, 67, 128)])
def test_a_weighted_gram_matrix_and_its_gradient(shape):
    def losses(vgg, x):
        return [
            ops.sum(vgg.gram(x, noise(*shape[:3], 1, seed=2) ** 2) * noise(1, shape[3], shape[3], seed=1))
        ]

    (ours, slope), (theirs, wanted) = results(losses, noise(*shape))
    assert ours == pytest.approx(theirs, rel=1e-4)
    assert np.linalg.norm(slope - wanted) < 1e-5 * np.linalg.norm(wanted)


def test_equal_maxima_share_one_slope():
    pooled = layers.CpuLayers().pooled
    _, slope = value_and_gradient(lambda x: [ops.sum(pooled(x, "max"))])(np.ones((1, 3, 2, 64), np.float32))
    assert np.array_equal(slope[0].mean(2), [[1, 0], [0, 0], [0, 0]])


def test_a_result_outlives_later_calls_and_is_the_same_on_any_number_of_cores(monkeypatch):
    def measurer(cores):
        monkeypatch.setattr(layers, "cpu_count", lambda: cores)
        vgg = VGG(ARRAYS, fast=True)
        return compiled(lambda x: [f := vgg(x, ["relu1_2"])["relu1_2"], vgg.gram(f, x[..., :1] ** 2)])

    one, five = measurer(1), measurer(5)
    first = one(noise(1, 70, 66, 3))
    for seed in (1, 2):
        one(noise(1, 70, 66, 3, seed=seed))
    assert all(map(np.array_equal, first, five(noise(1, 70, 66, 3))))
