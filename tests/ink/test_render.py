from dataclasses import replace

import numpy as np
import pytest
from doodles import beetle_paths, picture

from parade.ink.layer import Layer, Pen, Shape, Strokes
from parade.ink.render import inked, render


def line(*points, pen):
    return Layer(Strokes.of([np.array(points, np.float32)], pen))


@pytest.mark.parametrize("width", [1.0, 2.5, 7.0, 20.0])
def test_a_stroke_has_the_area_of_its_capsule(width):
    ink = render(line((20.3, 30), (80.3, 110), pen=Pen(width)), (120, 140))
    assert ink.sum() == pytest.approx(100 * width + np.pi * width**2 / 4, rel=0.02)


def test_agrees_with_a_distance_transform():
    paths = [np.array(path, np.float32) for layer in beetle_paths(0) for path in layer]
    ours, theirs = render(Layer(Strokes.of(paths, Pen(4))), (256, 256)), 1 - picture(paths) / 255
    assert np.abs(ours - theirs)[ours + theirs > 0].mean() < 0.05


def test_ink_past_the_edge_is_cut_off_and_does_not_wrap():
    layer = line((-30, 5), (10, 5), (10, -40), pen=Pen(4))
    whole = render(layer.moved(lambda points: points + 50), (100, 100))
    assert np.allclose(render(layer, (20, 20)), whole[50:70, 50:70], atol=1e-4)


def test_inking_on_transparency_leaves_no_halo():
    result = inked(np.zeros((20, 20, 4), np.uint8), [line((2, 3.3), (18, 15), pen=Pen(3, (200, 90, 10)))])
    touched = result[result[..., 3] > 0]
    assert touched[:, 3].min() < 100 < touched[:, 3].max()
    assert (touched[:, :3] == (200, 90, 10)).all()


def test_a_layer_hides_then_fills():
    def box(low, high):
        return (np.array([(low, low), (high, low), (high, high), (low, high)], np.float32),)

    under = inked(np.full((40, 40), 255, np.uint8), [line((0, 20), (40, 20), pen=Pen(4))])
    result = inked(under, [Layer(fills=(Shape(box(17, 23), (90, 90, 90)),), hides=(Shape(box(10, 30)),))])
    assert result[20, [5, 13, 20]].tolist() == [0, 255, 90]


@pytest.mark.parametrize("width", [0.8, 1.6, 4.3, 15.0, 30.0])
def test_inking_a_picture_gives_the_rendered_line(width):
    layer = line((-10, 20.2), (60.7, 31), (90, 110), (130, 100), pen=Pen(width))
    exact, ink = render(layer, (120, 140)), 1 - inked(np.full((140, 120), 255, np.uint8), [layer]) / 255
    assert ink.sum() == pytest.approx(exact.sum(), rel=0.002)
    assert np.abs(ink - exact).max() <= 1 / 255


@pytest.mark.parametrize("column", ["points", "widths", "colours", "ids"])
def test_strokes_with_a_short_column_never_reach_the_rasteriser(column):
    strokes = line((0, 0), (5, 5), (9, 2), pen=Pen(2)).strokes
    with pytest.raises(ValueError, match="every row"):
        replace(strokes, **{column: getattr(strokes, column)[:2]})
