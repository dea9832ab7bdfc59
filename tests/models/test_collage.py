import numpy as np
from scipy.ndimage import gaussian_filter
from skimage import data

from parade.ink.picture import resized
from parade.models.style import collage
from parade.models.style.view import View

PAINTING = resized(data.astronaut(), (96, 64)) / np.float32(255)
PHOTO = resized(data.coffee(), (150, 101)) / np.float32(255)


def view(pixels, mask=None, wraps=False):
    return View(pixels, np.ones(pixels.shape[:2], np.float32) if mask is None else mask, wraps)


def arranged(content, painting=PAINTING, mask=None, wraps=False):
    return collage.arranged(view(content, wraps=wraps), collage.pieces_of(view(painting, mask)), 0)


def test_a_painting_is_laid_out_in_its_own_pieces_again(monkeypatch):
    monkeypatch.setattr(collage, "NOISE", 0)
    inside = np.s_[16:-16, 16:-16]
    assert np.allclose(arranged(PAINTING).pixels(PAINTING, (96, 64))[inside], PAINTING[inside], atol=1e-5)


def test_a_flat_picture_takes_strokes_and_none_from_what_is_transparent():
    strokes = 0.5 + gaussian_filter(np.random.default_rng(0).normal(0, 0.7, (128, 128, 3)), (0.7, 5, 0))
    strokes, mask = strokes.astype(np.float32), np.ones((128, 128), np.float32)
    strokes[:, 80:], mask[:, 80:] = 0.5, 0
    layout = arranged(np.full((64, 64, 3), 0.5, np.float32), strokes, mask)
    down, across = (np.diff(layout.pixels(strokes, (64, 64)), axis=axis).std() for axis in (0, 1))
    assert down > 2 * across and down > 0.7 * np.diff(strokes[:, :80], axis=0).std()
    assert len(np.unique(layout.centres.reshape(-1, 2), axis=0)) > layout.centres[..., 0].size / 2
    assert layout.centres[..., 0].max() <= 40 - collage.CELL


def test_a_change_in_one_corner_leaves_the_far_pieces_still():
    moved = PHOTO.copy()
    moved[:20, :20] = 1
    before, after = (arranged(picture).centres for picture in (PHOTO, moved))
    assert (before[:3, :3] != after[:3, :3]).any()
    assert np.array_equal(before[:, 12:], after[:, 12:])


def test_a_tile_joins_at_any_size():
    for wraps in (True, False):
        pixels = arranged(PHOTO, wraps=wraps).pixels(PAINTING, (701, 333))
        seam, usual = np.abs(pixels[:, 0] - pixels[:, -1]).mean(), np.abs(np.diff(pixels, axis=1)).mean()
        assert (seam < 2 * usual) == wraps
