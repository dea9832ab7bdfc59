import numpy as np
import pytest
from scipy import ndimage
from threadpoolctl import threadpool_limits

from parade.models import pix2pix
from parade.models.backend import keras


def test_starts_from_its_draft_and_learns_what_the_draft_gets_wrong():
    """The planted rule: ink that overlaps the sketch is not wanted."""
    rng = np.random.default_rng(0)

    def batch():
        inputs = (ndimage.gaussian_filter(rng.normal(size=(8, 32, 32, 2)), (0, 3, 3, 0)) > 0).astype("f")
        return inputs, inputs[..., 1:] * (1 - inputs[..., :1])

    trainer = pix2pix.trainer(8, planes=1, reconstruction=100, seed=0)
    paint, (inputs, targets) = pix2pix.painter(trainer.generator), batch()
    assert np.array_equal(paint(inputs[0]) > 0.5, inputs[0, ..., 1:])
    losses = [trainer.step(*batch(), 3e-3) for _ in range(200)]
    assert ((paint(inputs[0]) > 0.5) != targets[0]).mean() < 0.03 < (inputs[0].min(-1)).mean()
    assert min(judge for _, judge in losses) < 0.9 * losses[0][1]


def test_a_short_training_of_many_colours_leaves_the_draft_neither_blank_nor_flooded():
    labels = np.random.default_rng(0).integers(13, size=(8, 4, 4)).repeat(8, 1).repeat(8, 2)
    inputs = np.eye(13, dtype="f")[labels] * (np.arange(13) > 0).astype("f")
    trainer = pix2pix.trainer(8, planes=12, reconstruction=100, seed=0)
    for steps in (0, 30):
        for _ in range(steps):
            trainer.step(inputs, inputs[..., 1:], 1e-3)
        made = pix2pix.painter(trainer.generator)(inputs[0])
        assert (made[inputs[0, ..., 1:] > 0] > 0.5).mean() > 0.8
        assert (labels[0] == 0).any() and made.sum(-1)[labels[0] == 0].max() < 0.5


@pytest.mark.parametrize("planes", [1, 3])
def test_numpy_draws_what_keras_does_on_any_number_of_threads(planes):
    rng, network = np.random.default_rng(0), pix2pix.generator(16, planes)
    network.set_weights([w + rng.normal(0, 0.02, w.shape) for w in network.get_weights()])
    inputs, paint = rng.random((144, 80, 1 + planes), np.float32), pix2pix.painter(network)
    expected = keras.ops.convert_to_numpy(keras.ops.sigmoid(network(inputs[None])))[0]
    results = []
    for threads in (1, 3):
        with threadpool_limits(threads):
            results.append(paint(inputs))
    assert expected.std() > 0.1
    assert np.abs(results[0] - expected).max() < 1e-4
    assert np.array_equal(*results)
