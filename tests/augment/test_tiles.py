import cv2
import numpy as np
import pytest
from scipy.ndimage import map_coordinates

from parade.augment.tiles import Source, Tiling


def turned(size, tile, turn):
    x, y = (np.arange(0, side + tile, tile) for side in size)
    return Tiling(size, tile, ((x + 1j * y[:, None] - 40 - 30j) * turn + 45 + 35j).astype(np.complex64))


@pytest.mark.parametrize("tile", [2, 8, 32])
@pytest.mark.parametrize("turn", [0.3 + 0.1j, 0.9 - 0.5j, -1.3 + 0.4j])
def test_skipping_paper_loses_no_speck_and_agrees_with_scipy(tile, turn):
    rng, size = np.random.default_rng(tile), (83, 61)
    specks = rng.random((70, 90, 1)) < 0.01
    grey, rgba = np.where(specks[..., 0], 0, 255), np.where(specks, rng.integers(0, 256, (70, 90, 4)), 7)
    pictures, fills = [grey.astype(np.uint8), rgba.astype(np.uint8)], [np.array(255), np.full(4, 7)]
    tiling = turned(size, tile, turn)
    z = (np.arange(83) + 0.5 + 1j * (np.arange(61)[:, None] + 0.5) - 40 - 30j) * turn + 44.5 + 34.5j
    for picture, fill, ours in zip(
        pictures, fills, Source.of(pictures, fills).resampled(tiling), strict=True
    ):
        plane, value = np.atleast_3d(picture)[..., -1].astype(float), fill.flat[-1]
        theirs = map_coordinates(plane, [z.imag, z.real], order=1, mode="grid-constant", cval=value)
        assert np.abs(np.atleast_3d(ours)[..., -1] - theirs).max() <= 2
        assert np.abs(ours - tiling.remapped(picture, cv2.INTER_LINEAR, fill).astype(int)).max() <= 2


def test_a_map_with_no_numbers_in_it_gives_paper():
    tiling, picture = turned((16, 16), 8, 1), np.zeros((9, 9), np.uint8)
    tiling.corners[:] = [np.nan, np.inf, -1e30]
    assert (Source.of([picture], [np.array(255)]).resampled(tiling)[0] == 255).all()
