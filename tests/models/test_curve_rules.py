from dataclasses import replace

import numpy as np
import pytest
from doodles import oval
from scipy.spatial import KDTree

import parade
from parade import Curvature, Offset, PenWidth, Rotate, Scale, Shear, Simplify, Translate, Waviness
from parade.ink.curves.bezier import THIRDS, Chain, Curves, Paint
from parade.ink.curves.fitting import fitted
from parade.models.backend import keras, value_and_gradient
from parade.models.curves.editor import Editor
from parade.models.curves.render import Canvas
from parade.models.curves.search import Knobs
from parade.pipelines.curves.writing import picture_of

RULES = [
    Translate(4, -3),
    Scale(1.2, 0.8),
    Shear(0.2, 0.1),
    Rotate(15),
    Curvature(0.5),
    Offset(2),
    Simplify(0.8, 15),
    Waviness(2, 12, 1, 0.5),
    PenWidth(1.4),
]


def polygon(points, closed=False, layer="body"):
    points = np.array([*points, *points[:closed]], float)
    return Chain(
        points[:-1, None] + np.diff(points, axis=0)[:, None] * THIRDS[:, None], 2.0, closed, Paint(layer)
    )


def circle(x, y, radius, layer="body"):
    ring = oval(x, y, radius, radius)
    return Chain(fitted(np.vstack([ring[:-1], ring[:1]]), 0.02), 2.0, True, Paint(layer))


def drawing(*chains):
    return Curves.of(chains, (160, 160))


def edited(curves, *rules):
    return parade.apply_rules(curves, rules, keep_canvas=True)


def points_of(curves, path=None):
    return curves.points(np.linspace(0, 1, 300))[... if path is None else curves.ids == path].reshape(-1, 2)


def radii(curves, path=None, centre=(80, 80)):
    return np.linalg.norm(points_of(curves, path) - centre, axis=1)


SQUARE = polygon([(30, 30), (130, 30), (130, 130), (30, 130)], True)
DISC = drawing(circle(80, 80, 50))
# A horn that stands in the middle of two of the body's curves, a tail on the horn, and two spots.
BEAST = drawing(
    circle(80, 90, 40),
    polygon([(56, 58), (70, 30), (104, 58)], layer="horn"),
    polygon([(87, 44), (110, 30)], layer="horn"),
    circle(65, 90, 10, "spots"),
    circle(98, 98, 10, "spots"),
)


@pytest.mark.parametrize(
    ("rule", "corner"),
    [
        (Translate(10, -5), (40, 25)),
        (Scale(0.5), (55, 55)),
        (Scale(-1, 1.2), (130, 20)),
        (Shear(0.2), (40, 30)),
        (Rotate(90), (130, 30)),
        (Offset(5), (25, 25)),
        (Offset(-5), (35, 35)),
    ],
)
def test_a_rule_takes_a_squares_corner_where_it_says(rule, corner):
    assert edited(drawing(SQUARE), rule).controls[0, 0] == pytest.approx(corner, abs=0.02)


def test_rules_compose_in_order():
    def corner(*rules):
        return edited(drawing(SQUARE), *rules).controls[0, 0]

    assert corner(Scale(0.5, 1), Rotate(90)) == pytest.approx((130, 55), abs=0.01)
    assert corner(Rotate(90), Scale(0.5, 1)) == pytest.approx((105, 30), abs=0.01)


def test_at_its_defaults_no_rule_moves_anything():
    same = edited(BEAST, *(type(rule)() for rule in RULES))
    assert KDTree(points_of(BEAST)).query(points_of(same))[0].max() < 0.2
    assert len(same) < len(BEAST) + 6


def test_offset_grows_a_circle_whichever_way_it_was_drawn_and_can_keep_the_old_one():
    for disc in (DISC, replace(DISC, controls=DISC.controls[::-1, ::-1])):
        both = edited(disc, Offset(8, copy=True))
        assert radii(both, 0) == pytest.approx(50, abs=0.1)
        assert radii(both, 1) == pytest.approx(58, abs=0.15)


def test_curvature_multiplies_the_bulge():
    arch = drawing(Chain(np.array([[(0, 50), (30, 10), (60, 10), (90, 50)]]), 2.0, False, Paint()))
    for factor in (-1, 0, 2):
        assert edited(arch, Curvature(factor)).points([0.5])[0, 0] == pytest.approx((45, 50 - 30 * factor))


def test_waves_have_their_height_and_number_and_simplify_takes_them_out():
    wavy = edited(DISC, Waviness(3, 10, 1, 1))
    heights = radii(wavy) - 50
    assert (heights.min(), heights.max()) == pytest.approx((-1.2, 1.8), abs=0.1)
    assert np.count_nonzero(np.diff((heights > 0.3) * 1) > 0) == 31
    calm = edited(wavy, Simplify(1, 20))
    assert np.ptp(radii(calm)) < 0.6
    assert radii(calm).mean() == pytest.approx(50.3, abs=0.3)
    assert len(calm) < len(wavy) / 4


def test_waves_stop_short_of_the_next_line():
    rings = edited(drawing(circle(80, 80, 50), circle(80, 80, 45)), Waviness(15, 10))
    assert radii(rings, 0).max() > 57
    assert radii(rings, 0).min() - radii(rings, 1).max() > 1.5


@pytest.mark.parametrize(
    "place", [{"each": True}, {"layer": "horn"}, {"layer": "body"}, {"region": (0.4, 0.3, 0.15)}]
)
def test_joined_ends_stay_joined_and_closed_paths_closed(place):
    for rule in RULES[:-1]:
        after = Editor(BEAST, [replace(rule, **place)]).after()
        paths = [chain.controls for chain in after.chains]
        assert KDTree(points_of(after, 0)).query([paths[1][0, 0], paths[1][-1, 3]])[0].max() < 0.5, rule
        assert KDTree(points_of(after, 1)).query(paths[2][0, 0])[0] < 0.5, rule
        for path, is_closed in zip(paths, BEAST.closed, strict=True):
            assert np.allclose(
                np.roll(path[:, 3], 1, 0)[1 - is_closed :], path[1 - is_closed :, 0], atol=1e-3
            )


def test_a_rule_acts_only_where_it_is_told():
    small = edited(BEAST, Scale(0.5, layer="spots", each=True), PenWidth(2, layer="HORN"))
    assert radii(small, 0, (80, 90)) == pytest.approx(40, abs=0.1)
    assert radii(small, 3, (65, 90)) == pytest.approx(5, abs=0.1)
    assert small.widths[small.firsts].tolist() == [2, 4, 4, 2, 2]
    bumped = points_of(edited(DISC, Translate(0, -10, region=(0.5, 0.19, 0.1))))
    assert bumped[:, 1].min() == pytest.approx(20, abs=0.2)
    assert np.linalg.norm(bumped[bumped[:, 1] > 45] - 80, axis=1) == pytest.approx(50, abs=0.15)
    some = edited(BEAST, Offset(5, strengths=(0, 0, 0, 1, -0.5)))
    assert (radii(some, 3, (65, 90)).mean(), radii(some, 4, (98, 98)).mean()) == pytest.approx(
        (15, 7.5), abs=0.1
    )


@pytest.mark.parametrize(
    "chain",
    [
        polygon([(80, 80), (80, 80)]),
        polygon([(20, 80), (140, 80)]),
        polygon([(20, 80), (140, 80)], closed=True),
        replace(SQUARE, widths=0, paint=Paint("body", None, (0, 0, 0))),
    ],
)
def test_a_dot_a_line_and_a_bare_fill_come_through_all_rules(chain):
    there = edited(drawing(chain), *RULES, Offset(1, True, region=(0.5, 0.5, 0.2)))
    assert np.abs(there.controls - 80).max() < 120
    assert there.closed[0] == chain.closed
    assert np.ptp(edited(there, Scale(0), Waviness(0), Simplify(1)).controls, axis=(0, 1)).max() < 0.01


def test_colour_stays_under_its_outline():
    colour = replace(circle(80, 80, 49.8), widths=0, paint=Paint("colour", None, (255, 0, 0)))
    wavy = edited(drawing(colour, *DISC.chains), Waviness(6, 15, layer="body"))
    assert KDTree(points_of(wavy, 1)).query(points_of(wavy, 0))[0].max() < 0.8
    ringed = edited(drawing(colour, *DISC.chains), Offset(8, copy=True))
    assert radii(ringed, 0) == pytest.approx(49.8, abs=0.2)


@pytest.mark.parametrize("pen", [1.0, 2.5, 9.0])
def test_the_picture_is_an_svg_renderers(pen):
    curves = replace(BEAST, controls=BEAST.controls + np.float32([50.3, 0.2]), widths=0 * BEAST.widths + pen)
    ours = np.asarray(Canvas.fitting((160, 160), [curves])(curves.controls, curves.widths))
    theirs = 1 - picture_of(curves, 160)[..., 0] / 255
    assert np.abs(ours - theirs).sum() / (2 * curves.lengths.sum()) < 0.1
    assert np.abs(ours - theirs).max() < 0.5


def test_the_renderers_work_follows_the_length_of_the_lines():
    def work(count, side):
        return Canvas.fitting((side, side), [drawing(*[SQUARE] * count)]).segments

    assert work(10, 256) == work(10, 4096) == 10 * work(1, 256) < 10 * 400 / 3


def test_gradients_through_every_rule_and_the_renderer_are_the_finite_differences():
    editor = Editor(BEAST, RULES)
    near = [{k: (v - 0.3, v + 0.3) for k, v in rule.values.items() if k != "length"} for rule in RULES]
    knobs, (y, x) = Knobs(editor, near), np.indices((160, 160))
    canvas, weights = (
        Canvas.fitting((160, 160), knobs.extremes(), 1.2),
        np.float32(np.sin(x / 9) + np.cos(y / 7)),
    )

    def losses(angles):
        controls, widths = editor(keras.ops, knobs.changes(keras.ops, angles))
        return [keras.ops.sum(canvas(controls, widths) * weights), keras.ops.mean(controls)]

    both = value_and_gradient(losses)
    (_, mean), gradient = both(knobs.own)
    assert mean == pytest.approx(editor.after().controls.mean(), rel=1e-5)
    steps = np.diag(np.float32(0.003 + 0.05 * (np.abs(gradient) < 20)))
    differences = [(both(knobs.own + s)[0][0] - both(knobs.own - s)[0][0]) / (2 * s.sum()) for s in steps]
    assert gradient == pytest.approx(differences, rel=0.05, abs=0.15)
    assert np.linalg.norm(gradient - differences) < 0.02 * np.linalg.norm(gradient)
    assert np.abs(gradient).min() > 0
