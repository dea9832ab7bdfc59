import json
from dataclasses import replace

import numpy as np
import pytest
from doodles import STAGES, beetle, opened

import parade
from parade import Character, Drawing, ParadeError
from parade.ink.layer import Layer
from parade.pipelines.evaluate.experiment import ARMS
from parade.pipelines.evaluate.held_out import split
from parade.pipelines.evaluate.scores import Added, difference, overlap, realism_gap

UNSEEN = Character("beetle", STAGES, tuple(Drawing(f"u{seed}", beetle(seed)) for seed in (7, 8, 9)))


def spots(change=lambda layer: layer):
    return [Added.of(change(d.layers[2]), d.layers[0], d.layers[2], d.pen.width) for d in UNSEEN.drawings]


def test_the_truth_scores_perfectly_and_each_fault_shows_in_its_own_figure():
    real, d = spots(), UNSEEN.drawings[0]
    moved = spots(lambda layer: layer.moved(lambda points: points + np.float32(9)))
    squashed = spots(lambda layer: layer.moved(lambda points: (points - 128) * np.float32((1, 0.4)) + 128))
    assert (overlap(real[0], real[0]), difference(real[0], real[0]), real[0].loose_ends) == (1, 0, 0)
    assert realism_gap(real, real) == pytest.approx(0, abs=1e-4)
    assert overlap(moved[0], real[0]) < 0.8
    assert overlap(spots(lambda layer: Layer())[0], real[0]) == 0
    assert realism_gap(squashed, real) > 0.5
    assert Added.of(Layer(d.layers[2].strokes[np.arange(20)]), d.layers[0], d.layers[2], 4).loose_ends == 2


def test_whole_drawings_are_held_out(beetles):
    train, test = split(beetles, None, seed=0)
    assert sorted(d.name for d in train.drawings + test.drawings) == ["b0", "b1", "b2"]
    assert len(test.drawings) == 1


def test_evaluate_scores_layers_and_the_chain_but_never_on_training_drawings(beetles, model, tmp_path):
    scores = parade.evaluate(UNSEEN, tmp_path, model=model)
    assert json.loads((tmp_path / "scores.json").read_text()) == scores
    assert list(scores["layers"]) == ["crest", "spots", "crest+spots"]
    assert all(0.9 < figures["placement"] <= 1 for figures in scores["layers"].values())
    assert opened(tmp_path / "report.png").shape[:2] == (9 * 256, 5 * 256)
    with pytest.raises(ParadeError, match="among the training drawings"):
        parade.evaluate(beetles, tmp_path / "again", model=model)


def test_the_experiment_has_a_row_for_each_arm_and_for_the_draft(beetles, tmp_path, monkeypatch):
    monkeypatch.setattr(
        "parade.pipelines.evaluate.experiment.ARMS", (ARMS[0], replace(ARMS[-1], name="alone"))
    )
    settings = parade.TrainSettings(steps=1, width=2, crop=32)
    table = parade.experiment(beetles, tmp_path, settings, held_out=UNSEEN, seeds=1)
    placement = {row.split("|")[1].strip()[:7]: row.split("|")[2].strip() for row in table.splitlines()[2:]}
    assert list(placement) == ["default", "draft a", "alone"]
    assert float(placement["default"]) > 0.9 > float(placement["alone"] or 0)
