"""Drafts that are more than a stretched copy, on a fish: a row of teeth on its back, spots inside."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from doodles import closed_shapes, oval, picture, share_near

from parade import Character, Drawing
from parade.augment.draft import drafts
from parade.augment.examples import examples_of
from parade.augment.ground import Ground
from parade.augment.register import Outline, register
from parade.augment.scatter import Habit, Source
from parade.ink.geometry import Frame, spread
from parade.ink.picture import blank
from parade.ink.render import inked


def fish(seed, length=170, height=90, face=False, pen=4, tooth=24):
    rng, left, right, top = np.random.default_rng(seed), 200 - length / 2, 200 + length / 2, 200 - height / 2
    body = [
        [
            (left, top),
            (right, top),
            (right, top + height),
            (left, top + height),
            (left - 40, 200),
            (left, top),
        ]
    ]
    teeth = [[(x, top - tooth * (i % 2)) for i, x in enumerate(np.linspace(left + 8, right - 8, 13))]]
    places = [(140 + 30 * i + rng.normal(), 200 + 20 * (-1) ** i) for i in range(5)] if face else []
    while len(places) < 6 - face:
        place = rng.uniform((left + 12, top + 19), (right - 19, top + height - 19))
        places += [place] * all(np.hypot(*(place - other)) > 28 for other in places)
    layers = (body, teeth, [oval(x, y, 9, 9) for x, y in places])
    return Drawing(str(seed), tuple(np.minimum.accumulate([picture(paths, 400, pen) for paths in layers])))


def school(**how):
    return examples_of(Character("fish", ("body", "teeth", "spots"), tuple(fish(s, **how) for s in range(4))))


@pytest.fixture(scope="module")
def examples():
    return school()


def drafted(examples, sketch, index, seeds=(0,), novelty=0.5):
    """The sketch's first stage with each seed's draft, as pictures."""
    body = sketch.layers[0]
    frame = Frame(spread(examples[0].layers[0].points) / spread(body.points))
    body, pen = body.framed(frame), type(sketch.pen)(sketch.pen.width * frame.scale)
    fits = register([example.outlines[0] for example in examples], Outline.of(body.strokes))
    made = (
        next(drafts(examples, fits, index, Ground(body), pen, np.random.default_rng(s), novelty))
        for s in seeds
    )
    return [inked(sketch.stages[0], [one.layer.framed(frame.inverse)]) for one in made]


def test_a_long_back_gets_more_teeth_and_a_short_one_fewer(examples):
    short, usual, long = (
        closed_shapes(drafted(examples, fish(9, *size), 1, novelty=0.1)[0]) - 1
        for size in ((105, 130), (170, 90), (280, 70))
    )
    assert short < usual == 6 < long


def test_a_fine_pen_borrows_from_the_drawings_that_had_one():
    fishes = tuple(fish(seed, pen=pen, tooth=6 * pen) for seed, pen in enumerate((6.5, 4, 6.5, 4)))
    examples = examples_of(Character("fish", ("body", "teeth", "spots"), fishes))
    tops = [np.nonzero(p < 128)[0].min() for p in drafted(examples, fish(9), 1, range(10), novelty=0)]
    assert np.allclose(tops, 155 - 24 - 2, atol=3)


def test_a_plump_body_gets_more_spots_all_inside(examples):
    slim, plump = (fish(9, *size) for size in ((230, 70), (150, 140)))
    few, many = (
        [closed_shapes(p) - 1 for p in drafted(examples, sketch, 2, range(5))] for sketch in (slim, plump)
    )
    assert np.mean(many) > np.mean(few) + 2
    rows, columns = np.nonzero(drafted(examples, plump, 2)[0] < plump.stages[0])
    assert rows.min() > 132 and rows.max() < 268 and columns.max() < 273


def test_a_poor_fit_puts_no_spot_outside_the_body(examples):
    body, pen = examples[0].layers[0], examples[0].pen
    best, *others = register([example.outlines[0] for example in examples], examples[0].outlines[0])
    fits = [best, *(replace(fit, target=fit.target + 120j, cost=9) for fit in others)]
    for seed in range(3):
        layer = next(drafts(examples, fits, 2, Ground(body), pen, np.random.default_rng(seed), 0.5)).layer
        assert Ground(body).encloses(layer.points).all()


def test_novelty_runs_from_the_artists_layouts_to_new_ones(examples):
    sketch = fish(9)

    def alike(a, b):
        return share_near(*((p < 128) & (sketch.stages[0] > 128) for p in (a, b)), 2) > 0.8

    originals = [inked(blank(sketch.size, sketch.paper), [fish(seed).layers[2]]) for seed in range(4)]
    own, new = (drafted(examples, sketch, 2, range(8), novelty) for novelty in (0, 0.5))
    assert all(any(alike(one, original) for original in originals) for one in own)
    assert not any(alike(a, b) for a, b in combinations(new + originals, 2))


def test_features_that_are_always_in_one_place_are_not_a_scatter(examples):
    def is_scatter(examples):
        fits = register([example.outlines[0] for example in examples], examples[0].outlines[0])
        habit = Habit.of(examples, 2)
        return habit and habit.is_scatter([Source(examples[fit.drawing].details[2], fit) for fit in fits])

    assert is_scatter(examples)
    assert not is_scatter(school(face=True))


def test_rays_round_a_disc_start_anywhere_but_ears_stay_on_top():
    def starts(angles):
        rays = [[(200 + r * np.cos(angle), 200 + r * np.sin(angle)) for r in (60, 110)] for angle in angles]
        disc = picture([oval(200, 200, 60, 60)], 400)
        sun = Drawing("sun", (disc, np.minimum(disc, picture(rays, 400))))
        examples = examples_of(Character("sun", ("disc", "rays"), (sun,)))
        truth = (sun.stages[1] < 128) & (disc > 128)
        return [share_near((p < 128) & (disc > 128), truth, 3) for p in drafted(examples, sun, 1, range(6))]

    assert min(starts(np.arange(6) * np.pi / 3)) < 0.2
    assert min(starts([-1, -np.pi + 1])) > 0.9
