import cv2
import numpy as np
import pytest
from doodles import beetle, beetle_paths
from scipy import ndimage
from skimage.draw import polygon2mask

import parade
from parade import Character, Drawing, ParadeError
from parade.augment.flats import flat_fills
from parade.ink.geometry import as_points
from parade.ink.layer import Layer, Pen, Strokes
from parade.ink.picture import widened
from parade.ink.render import inked

SHELL, HEAD, SPOT = (240, 90, 80), (250, 240, 215), (90, 140, 220)


def flats(seed):
    (shell, head, *_), _, spots = beetle_paths(seed)
    colours = np.full((256, 256, 3), 255, np.uint8)
    for path, colour in [(shell, SHELL), (head, HEAD), *((spot, SPOT) for spot in spots)]:
        colours[polygon2mask((256, 256), path[:, ::-1] - 0.5)] = colour
    return colours


def coloured(seed):
    lines = widened(beetle(seed)[2], 3)
    return Drawing(f"b{seed}", (lines, (flats(seed) * (lines / 255)).round().astype(np.uint8)))


@pytest.fixture(scope="module")
def colourist():
    character = Character("beetle", ("lines", "colour"), tuple(coloured(seed) for seed in range(3)))
    return parade.train(character, None, parade.TrainSettings(steps=200, width=8))


def test_a_colour_stage_is_read_as_fills_that_give_it_back():
    drawing = coloured(0)
    layer = drawing.layers[1]
    assert layer.is_colouring
    assert {fill.colour for fill in layer.fills} == {SHELL, HEAD, SPOT}
    assert (
        np.abs(inked(drawing.stages[0], [layer]).astype(int) - drawing.stages[1]).max(2) > 12
    ).mean() < 0.002


def test_solid_spots_are_shapes_in_their_own_colour_and_not_a_colouring():
    def solid(seed):
        body = widened(beetle(seed)[0], 3)
        return Drawing(
            f"b{seed}", (body, np.where((flats(seed) == SPOT).all(2, keepdims=True), np.uint8(SPOT), body))
        )

    character = Character("beetle", ("body", "spots"), (solid(0), solid(1)))
    assert len(character.drawings[0].layers[1].fills) == 4
    model = parade.train(character, None, parade.TrainSettings(steps=2, width=4, crop=32))
    spots = (next(model.draw(Drawing("new", beetle(7)[:1]))).picture == SPOT).all(2)
    assert ndimage.label(spots)[1] == 4
    assert spots.sum() == pytest.approx((flats(7) == SPOT).all(2).sum(), rel=0.3)


@pytest.mark.parametrize("gap", [0, 9])
def test_fills_are_flat_lie_under_the_lines_and_do_not_leak(colourist, gap):
    lines = beetle(7)[2].copy()
    lines[124 : 124 + gap, 195:] = 255
    result = next(colourist.draw(Drawing("new", (lines,)))).picture
    paper = (lines == 255) & (beetle(7)[2] == 255)
    assert (result[paper] == flats(7)[paper]).all(1).mean() > 0.995
    assert (result[lines == 0] == 0).all()
    assert result[(flats(7) == SHELL).all(2) & (lines < 255)][:, 1].max() <= SHELL[1] + 60


def test_colour_must_be_in_every_drawing():
    plain = Drawing("plain", tuple(widened(stage, 3) for stage in beetle(1)[1:]))
    with pytest.raises(ParadeError, match="plain adds no flat colour"):
        parade.train(Character("beetle", ("lines", "colour"), (coloured(0), plain)))


@pytest.mark.parametrize(("blank", "painted", "wanted"), [(1, True, 5), (1, False, 4), (4, True, 1)])
@pytest.mark.parametrize("first", [9, 4])
def test_a_spot_left_blank_among_coloured_ones_takes_their_colour(blank, painted, wanted, first):
    ring = np.exp(2j * np.pi * np.arange(41) / 40)
    spots = Layer(
        Strokes.of([as_points(20 + 24j + 30 * n + (9 if n else first) * ring) for n in range(5)], Pen(3))
    )
    planes = np.zeros((48, 160, 1), np.float32)
    for n in range(blank, 5):
        cv2.circle(planes, (20 + 30 * n, 24), 9, 1, cv2.FILLED)
    fills = flat_fills(planes, spots, 3, np.array([[200, 0, 0]]), False, [spots] if painted else []).fills
    assert len(fills) == wanted
