import cv2
import numpy as np
import pytest
from artwork import photographed
from doodles import beetle, closed_shapes, picture, save, share_near

import parade
from parade.errors import ParadeError
from parade.ink.files import read_picture
from parade.ink.folder import read_sketch
from parade.ink.picture import ink_of

STAGES = beetle(0, scale=2, pen=5)


def assert_same_lines(found, grey, matrix, pixels):
    truth = cv2.warpPerspective(grey, matrix, found.shape[1::-1], borderValue=255) < 128
    marks = ink_of(found) > 0.5
    assert share_near(marks, truth, pixels) > 0.995 and share_near(truth, marks, pixels) > 0.995


@pytest.mark.parametrize("kind", ["table", "paper", "chalk"])
def test_a_photo_becomes_its_lines_on_even_paper(tmp_path, kind):
    photo, matrix = photographed(STAGES[2], 1, table=kind == "table")
    sketch = read_sketch(save(tmp_path / "a.jpg", 255 - photo if kind == "chalk" else photo))
    assert_same_lines(sketch.stages[0], STAGES[2], matrix, 1.5)
    assert np.mean(sketch.stages[0] == (0 if kind == "chalk" else 255)) > 0.9
    assert sketch.is_line_art


@pytest.mark.parametrize("turns", [(0, 0, 0), (0, 90, 0), (90, 180, 180)])
def test_photographed_stages_are_aligned(tmp_path, turns):
    for number, (grey, turn) in enumerate(zip(STAGES, turns, strict=True)):
        photo, matrix = photographed(grey, number, (600, 700, 640)[number], turn)
        save(tmp_path / ("body", "crest", "all")[number] / "a.jpg", photo)
    character = parade.load(tmp_path)
    assert character.stages == ("body", "crest", "all")
    drawing = character.drawings[0]
    for found, grey in zip(drawing.stages, STAGES, strict=True):
        assert_same_lines(found, grey, matrix, 2)
        assert closed_shapes(255 - 255 * ink_of(found)) == closed_shapes(grey)
    assert len(drawing.layers[2].strokes) == 4
    assert not any(layer.hides for layer in drawing.layers)


def test_a_photo_of_another_sheet_is_refused(tmp_path):
    other = picture([[(40, 40), (200, 60), (60, 200), (210, 210)]], scale=2)
    save(tmp_path / "1-a/x.jpg", photographed(STAGES[0], 0)[0])
    save(tmp_path / "2-b/x.jpg", photographed(other, 1)[0])
    with pytest.raises(ParadeError, match=r"x\.jpg: the lines of .* are not found"):
        parade.load(tmp_path)


@pytest.mark.parametrize("shift", [2, 15])
def test_a_clean_scan_that_slipped_is_aligned(tmp_path, shift):
    save(tmp_path / "1-a/x.png", np.roll(STAGES[0], shift, (0, 1)))
    save(tmp_path / "2-b/x.png", STAGES[1])
    assert_same_lines(parade.load(tmp_path).drawings[0].stages[0], STAGES[0], np.eye(3), 1)


def shaded():
    pixels = STAGES[0].copy()
    pixels[220:300, 220:340] = np.linspace(120, 220, 120)
    return pixels


def scenery():
    blotches = np.random.default_rng(0).integers(0, 256, (40, 40, 3), np.uint8)
    pixels = cv2.resize(blotches, (400, 400), interpolation=cv2.INTER_CUBIC)
    pixels[:180] = np.linspace((150, 190, 240), (220, 230, 250), 180)[:, None]
    return pixels


@pytest.mark.parametrize("suffix", [".png", ".jpg"])
@pytest.mark.parametrize("pixels", [beetle(0)[2], STAGES[2] // 2 + 90, shaded(), scenery()])
def test_other_pictures_keep_their_pixels(tmp_path, pixels, suffix):
    path = save(tmp_path / f"a{suffix}", pixels)
    assert np.array_equal(read_sketch(path).stages[0], read_picture(path))
