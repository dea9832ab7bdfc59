import json
import shutil
from dataclasses import replace

import numpy as np
import pytest
from doodles import contents

import parade
from parade import ParadeError
from parade.pipelines.health import check_generator

TINY = parade.TrainSettings(steps=12, width=4, crop=32, batch=2)


def test_a_stopped_run_resumes_to_the_same_model(beetles, tmp_path):
    def stop(progress):
        if progress.done > 0.7:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        parade.train(beetles, tmp_path, TINY, report=stop)
    assert (tmp_path / "preview/2-crest.png").exists()
    with pytest.raises(ParadeError, match="no model here"):
        parade.Model.load(tmp_path)
    with pytest.raises(ParadeError, match="other drawings or settings"):
        parade.train(beetles, tmp_path, replace(TINY, seed=1))
    seen = []
    resumed, unbroken = (
        parade.train(beetles, tmp_path, TINY, report=seen.append),
        parade.train(beetles, None, TINY),
    )
    assert min(progress.done for progress in seen if progress.done) >= 0.5
    for ours, theirs in zip(resumed.stored.weights, unbroken.stored.weights, strict=True):
        assert all(np.array_equal(a, b) for a, b in zip(ours, theirs, strict=True))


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
        (lambda x: 0 * x[..., 0], "blank"),
        (lambda x: x[..., 0], "only copies the sketch"),
        (lambda x: np.nan + x[..., 0], "NaN"),
        (lambda x: 1 + 0 * x[..., 0], "flooded"),
    ],
)
def test_useless_generators_are_reported(painter, fault):
    pair = np.zeros((16, 16, 3), np.float32)
    pair[2, :, 0] = pair[8, :, 1] = pair[9, :, 2] = 1
    assert check_generator(lambda x: np.roll(x[..., 1], 1, 0), [pair], "mane") == 2
    assert check_generator(lambda x: x[..., 1], [pair], "mane") == 0
    with pytest.raises(ParadeError, match=f"mane.*{fault}"):
        check_generator(painter, [pair], "mane")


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
