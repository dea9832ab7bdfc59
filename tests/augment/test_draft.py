import numpy as np
import pytest
from doodles import oval

import parade
from parade.augment.examples import examples_of
from parade.augment.figure import figure_frame
from parade.augment.ground import PEN, Ground
from parade.augment.mend import loose_ends, mend
from parade.augment.pairs import TRAINING, Pairs
from parade.augment.recipe import EXPRESSIVE
from parade.augment.register import Outline, register
from parade.ink.geometry import as_points
from parade.ink.layer import Layer, Pen, Strokes


@pytest.fixture(scope="module")
def examples(beetles):
    return examples_of(parade.load(beetles))


@pytest.mark.parametrize("facing", [1, -1])
@pytest.mark.parametrize("seed", range(3))
def test_registration_recovers_a_planted_warp_and_facing(examples, seed, facing):
    body, warp = examples[0].layers[0], EXPRESSIVE.sample(np.random.default_rng(seed))
    figure = figure_frame(body.points)

    def plant(points):
        return (warp(figure(points)) * (300 * facing, 300) + 900).astype(np.float32)

    (fit,) = register([Outline.of(body.strokes)], Outline.of(body.moved(plant).strokes))
    assert fit.mirrored == (facing < 0)
    error = np.linalg.norm(as_points(fit.target) - plant(as_points(fit.source) * (facing, 1)), axis=1)
    assert error.mean() < 0.03 * 600


def test_details_know_whether_they_are_attached_or_inside(examples):
    _, crest, spots = examples[0].details
    assert all(len(detail.contacts) >= 2 for detail in crest)
    assert [(len(detail.contacts), detail.inside) for detail in spots] == [(0, 1.0)] * 4


def test_a_batch_depends_on_seed_and_step_alone(examples):
    used, fresh, other = (Pairs(examples, 2, TRAINING, 4, 64, seed) for seed in (0, 0, 1))
    used.batch(3)
    inputs, targets = used.batch(9)
    assert np.array_equal(inputs, fresh.batch(9)[0])
    assert not np.array_equal(inputs, other.batch(9)[0])
    assert 0 < np.abs(inputs[..., 1:] - targets).sum() < targets.sum()


def layer(*paths):
    return Layer(Strokes.of([np.array(path, np.float32) for path in paths], Pen(PEN)).subdivided(1.5))


GROUND = Ground(layer(oval(0, 0, 90, 90)))
SPOTS = [layer(oval(x, 0, 10, 10)) for x in (-40, 0, 40)]


@pytest.mark.parametrize(
    "middle", [[oval(1, 0, 10, 10)[:75]], [], [oval(1, 14, 10, 10)]], ids=["open", "gone", "astray"]
)
def test_mending_keeps_the_draft_only_where_it_was_broken(middle):
    mended = mend(layer(oval(-39, 0, 10, 10), *middle, oval(41, 0, 10, 10)), SPOTS, GROUND, PEN)
    assert (mended.strokes, mended.kept) == (3, 1)
    assert sorted(path[:, 0].max().round() for path in mended.layer.strokes.paths) == [-29, 10, 51]


def test_loose_ends_are_those_that_touch_nothing():
    strokes = layer([(90, 0), (120, 0)], [(105, 0), (105, 30)], oval(0, 0, 10, 10)).strokes
    assert strokes.points[loose_ends(strokes, GROUND, PEN)].tolist() == [[120, 0], [105, 30]]
