import numpy as np
import pytest
from doodles import beetle, oval, picture, save

import parade
from parade import Drawing, ParadeError
from parade.models import hesse
from parade.pipelines.paper import PaperChain
from parade.pipelines.side_by_side import side_by_side


def test_the_networks_have_the_published_sizes():
    assert round(hesse.generator(64).count_params() / 1e6, 1) == 54.4
    assert hesse.discriminator(8).output_shape == (None, 30, 30, 1)


def disc(seed):
    x, y = np.random.default_rng(seed).uniform(70, 186, 2)
    return picture([oval(x, y, 1, 1)], pen=90) < 128


def write_pairs(folder):
    """A is a black disc on white. B is that disc in red on blue."""
    for seed in range(6):
        mask = disc(seed)[..., None]
        halves = np.where(mask, (0, 0, 0), (255, 255, 255)), np.where(mask, (230, 30, 30), (30, 30, 230))
        save(folder / "train" / f"{seed}.png", np.hstack(halves).astype(np.uint8))
    return folder


def test_a_folder_of_pairs_is_learned_saved_and_applied_repeatably(tmp_path):
    settings = parade.TrainSettings(steps=60, width=4, learning_rate=0.01)
    parade.train(write_pairs(tmp_path / "pairs"), tmp_path / "model", settings)
    model, sketch = parade.Model.load(tmp_path / "model"), Drawing("new", (np.uint8(255) * ~disc(9),))
    result, again, other = (next(model.draw(sketch, seed=seed)).picture for seed in (0, 0, 1))
    assert ((result[..., 0] > result[..., 2]) == disc(9)).mean() > 0.97
    assert np.array_equal(result, again) and not np.array_equal(result, other)


def test_a_pair_of_the_wrong_shape_is_named_before_training(beetles, tmp_path):
    save(write_pairs(tmp_path) / "train/odd.png", beetle(0)[0])
    with pytest.raises(ParadeError, match=r"odd\.png.*side by side"):
        parade.train(tmp_path)
    assert side_by_side(beetles) is None


def test_what_a_paper_generator_adds_is_traced_at_the_sketchs_size(model):
    ring = picture([oval(140, 128, 20, 20)])[..., None] / np.float32(255)
    chain = PaperChain(model.stored.examples, {1: lambda inputs: np.minimum(inputs[..., :3], ring)})
    sketch = model._register(Drawing("large", beetle(0, scale=2, pen=8)[:1]), 1, "large")
    strokes = chain.add(sketch, [], 1, np.random.default_rng(0), parade.DrawSettings()).layer.strokes
    assert len(strokes) == 1
    assert np.abs(np.hypot(*(strokes.points - (280, 256)).T) - 40).max() < 1
    assert np.median(strokes.widths) == pytest.approx(8, rel=0.1)
