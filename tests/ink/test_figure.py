from itertools import pairwise

import numpy as np
import pytest
from doodles import oval

from parade.ink.export.plotter import pen_order, plotted
from parade.ink.figure import Figure
from parade.ink.layer import Layer, Pen, Shape, Strokes
from parade.ink.palette import Palette

ORANGE, BROWN, WHITE = (240, 160, 60), (120, 70, 30), (255, 255, 255)


def lines(*paths, width=4.0):
    return Layer(Strokes.of([np.array(path, np.float32) for path in paths], Pen(width)).subdivided(3))


def disc(x, y, radius, colour=(0, 0, 0)):
    return Shape((oval(x, y, radius, radius).astype(np.float32),), colour)


def filled(*paths):
    figure = Palette(fills=(ORANGE,)).on(Figure.of({"body": lines(*paths)}))
    return (figure.picture((256, 256)) == (*ORANGE, 255)).all(2)


@pytest.mark.parametrize("missing", [0, 2, 5])
def test_a_gap_in_the_outline_does_not_leak(missing):
    fill = filled(oval(128, 128, 90, 90)[missing:])
    distance = np.hypot(*(np.mgrid[:256, :256] - 127.5))
    assert fill[distance < 85].all() and not fill[distance > 91].any()


def test_a_line_that_stops_short_of_another_still_encloses():
    assert filled([(20, 200), (236, 200)], [(60, 191), (60, 50), (200, 50), (200, 191)])[120, 128]


def test_the_space_between_legs_stays_ground_though_the_feet_touch():
    body = [(40, 20), (216, 20), (216, 140), (40, 140), (40, 20)]
    left = [(70, 140), (70, 240), (128, 240), (128, 230), (105, 215), (105, 140)]
    right = [(186, 140), (186, 240), (128, 240), (128, 230), (151, 215), (151, 140)]
    fill = filled(body, left, right)
    assert fill[80, 128] and fill[180, 88] and fill[180, 168]
    assert not fill[180, 128]


@pytest.mark.parametrize("pen", [1.2, 2, 3.5, 7])
def test_the_fill_does_not_show_outside_a_fine_line(pen):
    figure = Palette(ground=(0, 0, 80)).on(Figure.of({"body": lines(oval(64, 64, 50, 50), width=pen)}))
    picture = figure.picture((128, 128)).astype(float)
    outside = np.hypot(*(np.mgrid[:128, :128] - 63.5)) > 50.3
    assert (picture[..., 0] * picture[..., 3] / 255)[outside].max() < 45


def test_hidden_ink_is_cut_from_strokes_and_fills():
    back = Layer(lines([(20, 128), (236, 128)]).strokes, (disc(128, 90, 20),))
    wing = Layer(lines(oval(128, 128, 40, 40)).strokes, hides=(disc(128, 128, 40),))
    figure = Figure.of({"back": back, "wing": wing})
    ink = figure.picture((256, 256))[..., 3] > 128
    assert len(figure.lines["back"].strokes) == 2
    assert ink[128, 20:88].all() and ink[78, 128]
    assert not ink[128, 93:163].any() and not ink[102, 128]


def test_a_palette_recolours_a_colouring_by_area_and_keeps_its_whites():
    colouring = Layer(fills=(disc(128, 128, 90, ORANGE), disc(100, 128, 20, BROWN), disc(170, 128, 9, WHITE)))
    figure = Figure.of({"body": lines(oval(128, 128, 90, 90)), "colour": colouring})

    def seen(*fills):
        picture = Palette(ink=(0, 0, 90), fills=fills).on(figure).picture((256, 256))
        return [tuple(picture[128, x, :3].tolist()) for x in (140, 100, 170, 217)]

    assert seen() == [ORANGE, BROWN, WHITE, (0, 0, 90)]
    assert seen((0, 200, 0), (200, 0, 200)) == [(0, 200, 0), (200, 0, 200), WHITE, (0, 0, 90)]
    red, green, blue = seen((0, 200, 0))[1]
    assert red == blue == 0 and 50 < green < 170


def test_light_ink_on_a_dark_ground_gets_a_fill_that_it_shows_on():
    figure = Figure.of({"body": lines(oval(128, 128, 90, 90))})
    assert Palette(ink=WHITE, ground=(0, 0, 80)).on(figure).fill == (0, 0, 80)
    assert Palette(ground=(0, 0, 80)).on(figure).fill == WHITE


def test_pen_order_draws_every_segment_once_with_little_travel():
    rng = np.random.default_rng(0)
    paths = [(start + rng.normal(0, 4, (3, 2))).astype("f") for start in rng.uniform(0, 500, (120, 2))]
    paths += [np.vstack([path, path[:1]]) + 9 for path in paths[:20]]

    def segments(paths):
        return sorted(
            sorted(map(tuple, path[i : i + 2].tolist())) for path in paths for i in range(len(path) - 1)
        )

    def travel(paths):
        return sum(np.hypot(*(after[0] - before[-1])) for before, after in pairwise(paths))

    assert segments(pen_order(paths)) == segments(paths)
    assert travel(pen_order(paths)) < 0.2 * travel(paths)


def test_a_plotter_fills_solid_ink_with_its_pen():
    figure = Figure.of({"eye": Layer(lines(oval(128, 128, 30, 30)).strokes, (disc(128, 128, 30),))})
    assert not plotted(figure).ink.fills
    drawn, wanted = (one.picture((256, 256))[..., 3] > 128 for one in (plotted(figure), figure))
    assert (drawn != wanted).sum() < 0.01 * wanted.sum()
