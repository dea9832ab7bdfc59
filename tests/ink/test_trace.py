import cv2
import numpy as np
import pytest
from doodles import beetle, closed_shapes, oval, picture

from parade.ink.drawing import Drawing
from parade.ink.picture import blank, ink_of
from parade.ink.render import inked, render
from parade.ink.trace import trace


@pytest.mark.parametrize(("pen", "scale"), [(1, 1), (1.5, 2), (3, 1), (6, 1), (18, 3)])
def test_a_circle_gives_one_closed_stroke_its_radius_and_its_pen(pen, scale):
    strokes = trace(ink_of(picture([oval(128, 120, 60, 60)], pen=pen, scale=scale))).strokes
    assert len(strokes) == 1
    assert np.array_equal(strokes.points[0], strokes.points[-1])
    assert np.abs(np.hypot(*(strokes.points / scale - (128, 120)).T) - 60).max() < 0.4
    assert np.median(strokes.widths) == pytest.approx(pen, rel=0.05, abs=0.2)


def test_corners_stay_sharp():
    zigzag = np.array([(30 + 20 * i, 100 + 40 * (i % 2)) for i in range(9)])
    strokes = trace(ink_of(picture([zigzag], pen=6))).strokes
    assert len(strokes) == 1
    assert np.linalg.norm(zigzag[:, None] - strokes.points, axis=2).min(1).max() < 1.2


def test_filled_areas_become_shapes():
    pixels = cv2.circle(beetle(0)[0].copy(), (140, 128), 20, 0, -1, cv2.LINE_AA)
    layer = trace(ink_of(pixels))
    assert len(layer.fills) == 1
    assert np.abs(render(layer, (256, 256)) - ink_of(pixels)).sum() < 0.08 * ink_of(pixels).sum()


def test_layers_hold_what_each_stage_adds_and_give_the_drawing_back():
    drawing = Drawing("b", beetle(1))
    assert len(drawing.layers[2].strokes) == 4
    assert drawing.layers[1].points[:, 1].max() < 110
    redrawn = inked(blank(drawing.size, drawing.paper), drawing.layers)
    assert closed_shapes(redrawn) == closed_shapes(drawing.stages[2])
    assert drawing.is_line_art


def test_a_layer_keeps_its_colour_and_knows_what_it_hides():
    body, _, spots = beetle(0)
    after = np.dstack([body] * 3)
    after[(spots < 128) & (beetle(0)[1] > 127)] = (200, 120, 30)
    after[185:, :] = 255
    layer = Drawing("b", (np.dstack([body] * 3), after)).layers[1]
    assert np.unique(layer.strokes.colours, axis=0).tolist() == [[200, 120, 30]]
    assert inked(body, [layer])[187:].min() == 255 > body[187:].min()


def test_a_shaded_picture_is_not_line_art():
    shaded = beetle(0)[0].copy()
    shaded[110:150, 110:170] = np.linspace(120, 220, 60)
    assert not Drawing("b", (shaded,)).is_line_art


def test_a_chalky_brush_traces_to_whole_strokes():
    clean = beetle(0, scale=3, pen=10)
    crumbs = cv2.GaussianBlur(np.random.default_rng(0).standard_normal(clean[0].shape), (0, 0), 0.7) > 0.1
    drawing = Drawing("b", tuple(np.where(crumbs, 255, stage).astype(np.uint8) for stage in clean))
    assert len(drawing.layers[2].strokes) == 4
    assert drawing.pen.width == pytest.approx(10, rel=0.2)
    assert closed_shapes(inked(blank(drawing.size, drawing.paper), drawing.layers)) == closed_shapes(clean[2])


@pytest.mark.parametrize("opening", [25, 45, 70])
def test_lines_that_merge_at_a_narrow_angle_have_no_bump(opening):
    ink = ink_of(picture([[(100, 20), (100, 236)], [(100, 90), (100 + opening, 236)]], pen=6))
    assert (np.abs(render(trace(ink), (256, 256)) - ink) > 0.6).sum() <= 2
