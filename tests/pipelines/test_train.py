import json
import shutil
from dataclasses import replace

import numpy as np
import pytest
from doodles import contents

import parade
from parade import ParadeError
from parade.pipelines.health import check_generator
from parade.pipelines.settings.train import PRESETS

TINY = parade.TrainSettings(steps=12, width=4, crop=32, batch=2)


def same_weights(a, b):
    ours, theirs = (
        [w for generator in model.stored.generators for w in generator.weights] for model in (a, b)
    )
    return all(np.array_equal(x, y) for x, y in zip(ours, theirs, strict=True))


def test_a_run_that_breaks_down_is_not_saved_and_spares_the_old_model(beetles, model_folder, tmp_path):
    folder = shutil.copytree(model_folder, tmp_path / "model")
    with pytest.raises(ParadeError, match="Training of crest"):
        parade.train(beetles, folder, replace(TINY, steps=40, learning_rate=1000), force=True)
    assert parade.Model.load(folder).stored.training["settings"]["steps"] == 120


def test_another_model_is_not_replaced_without_force(beetles, model_folder):
    before = contents(model_folder)
    with pytest.raises(ParadeError, match="--force"):
        parade.train(beetles, model_folder, TINY)
    assert contents(model_folder) == before


@pytest.mark.parametrize(
    ("painter", "fault"),
    [
        (lambda x: 0 * x[..., :1], "blank"),
        (lambda x: x[..., :1], "only copies the sketch"),
        (lambda x: np.nan + x[..., :1], "NaN"),
        (lambda x: 1 + 0 * x[..., :1], "flooded"),
    ],
)
def test_useless_generators_are_reported(painter, fault):
    ink = np.zeros((16, 16, 3), np.float32)
    ink[2, :, 0] = ink[8, :, 1] = ink[9, :, 2] = 1
    pairs = [(ink[..., :2], ink[..., 2:])]
    assert check_generator(lambda x: np.roll(x[..., 1:], 1, 0), pairs, "mane", drafted=True) > 1
    assert check_generator(lambda x: x[..., 1:], pairs, "mane", drafted=True) == 0
    with pytest.raises(ParadeError, match=f"mane.*{fault}"):
        check_generator(painter, pairs, "mane", drafted=True)


def test_a_picture_generator_that_adds_only_a_smudge_is_a_copy():
    inputs, truth = np.ones((16, 16, 4), np.float32), np.ones((16, 16, 3), np.float32)
    inputs[2] = truth[[2, 9]] = 0
    assert check_generator(lambda x: truth, [(inputs, truth)], "mane", drafted=False)
    with pytest.raises(ParadeError, match="only copies"):
        check_generator(lambda x: 0.6 * x[..., :3] + 0.4 * truth, [(inputs, truth)], "mane", drafted=False)


def test_one_layer_is_trained_again_and_the_other_kept(beetles, model, model_folder, tmp_path):
    folder, drawings = (
        shutil.copytree(model_folder, tmp_path / "model"),
        shutil.copytree(beetles, tmp_path / "in"),
    )
    again = parade.train(drawings, folder, replace(TINY, layers=("spots",)), force=True).stored.generators
    assert [generator.facts["steps"] for generator in again] == [120, 12]
    assert np.array_equal(again[0].weights[0], model.stored.generators[0].weights[0])
    for path in drawings.glob("*/b0.png"):
        path.unlink()
    with pytest.raises(ParadeError, match="behind crest have changed"):
        parade.train(drawings, folder, replace(TINY, layers=("spots",)), force=True)


def test_a_run_stopped_between_checkpoints_resumes_from_the_last(beetles, tmp_path, monkeypatch):
    monkeypatch.setitem(PRESETS, "quick", replace(PRESETS["quick"], checkpoint_seconds=0))
    settings = replace(TINY, direct=True)

    def stop(progress):
        if progress.done > 0.4:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        parade.train(beetles, tmp_path, settings, report=stop)
    assert (tmp_path / "preview/2-crest+spots.png").exists()
    with pytest.raises(ParadeError, match="no model here"):
        parade.Model.load(tmp_path)
    with pytest.raises(ParadeError, match="other drawings or settings"):
        parade.train(beetles, tmp_path, replace(settings, seed=1))
    seen = []
    resumed = parade.train(beetles, tmp_path, settings, report=seen.append)
    assert resumed.stages == ("body", "crest+spots")
    assert min(progress.done for progress in seen if progress.done) == 0.5
    assert same_weights(resumed, parade.train(beetles, None, settings))


@pytest.mark.parametrize("pattern", ["model.json", "arrays-*"])
@pytest.mark.parametrize("spoil", [lambda p: p.unlink(), lambda p: p.write_bytes(p.read_bytes()[:99])])
def test_a_damaged_model_names_the_file(model_folder, tmp_path, pattern, spoil):
    (path,) = shutil.copytree(model_folder, tmp_path / "model").glob(pattern)
    spoil(path)
    with pytest.raises(ParadeError, match=path.name):
        parade.Model.load(tmp_path / "model")


def test_a_model_from_a_newer_version_says_so(model_folder, tmp_path):
    path = shutil.copytree(model_folder, tmp_path / "model") / "model.json"
    path.write_text(json.dumps(json.loads(path.read_text()) | {"version": 99}))
    with pytest.raises(ParadeError, match="newer version"):
        parade.Model.load(path.parent)


def test_one_stage_is_not_enough(beetles, tmp_path):
    shutil.copytree(beetles / "1-body", tmp_path / "1-body")
    with pytest.raises(ParadeError, match="only one stage"):
        parade.train(tmp_path)


def test_the_folder_that_make_wrote_stands_for_its_model(model_folder, model):
    assert parade.Model.load(model_folder.parent).stored.training == model.stored.training
