"""The fast ways through pixels and points give what the plain ways do."""

import cv2
import numpy as np
import pytest
from scipy.ndimage import distance_transform_edt
from scipy.spatial.distance import cdist
from skimage.morphology import skeletonize

from parade.ink.colouring import nearest_colour, spread_labels
from parade.ink.layer import Pen, Strokes
from parade.ink.nearby import nearest_on, nearest_within, pairs_within
from parade.ink.picture import FAINT, as_ink, difference, ink_of, marks_of, off_paper
from parade.ink.thinning import thinned


@pytest.mark.parametrize("blur", [0.3, 0.6, 1, 2, 6])
def test_thinning_agrees_with_scikit_image(blur):
    mask = cv2.GaussianBlur(np.random.default_rng(1).standard_normal((150, 190)), (0, 0), blur) > 0
    assert np.array_equal(thinned(mask), skeletonize(mask))


def test_a_mask_is_thinned_however_it_lies_in_memory():
    bar = np.ones((9, 20), bool)
    for mask in (np.asfortranarray(bar), bar * np.uint8(255), bar.astype(np.float32)):
        assert np.array_equal(thinned(mask), skeletonize(bar))


@pytest.mark.parametrize(("extent", "reach"), [(1, 5), (100, 4), (100_000, 2000), (1000, 5)])
def test_neighbours_are_those_of_a_full_table_of_distances(extent, reach):
    points, others = np.random.default_rng(2).uniform(-extent, extent, (2, 500, 2)).astype(np.float32)
    table = cdist(points, others)
    assert np.array_equal(
        nearest_within(points, others, reach), np.where(table.min(1) <= reach, table.argmin(1), -1)
    )
    close = np.argwhere(table <= reach).tolist()
    assert close
    assert sorted(pairs_within(points, others, reach).T.tolist()) == close
    assert (nearest_within(points, others[:0], reach) == -1).all()


def test_a_difference_is_that_of_the_most_changed_channel():
    one, other = np.random.default_rng(3).integers(0, 256, (2, 31, 45, 3), np.uint8)
    assert np.array_equal(difference(one, other), np.abs(one.astype(int) - other).max(2))
    for picture, paper in ((one[::2, 3:], other[0, 0]), (one[..., 0], other[0, 0, 0])):
        gap = np.abs(picture.astype(int) - paper).reshape(*picture.shape[:2], -1).max(2)
        assert np.array_equal(off_paper(picture, paper), gap)


@pytest.mark.parametrize("strongest", [20, 140, 400])
def test_the_strongest_tenth_of_the_marks_is_full_ink(strongest):
    gap = np.pad(np.random.default_rng(4).integers(0, strongest, (40, 40)).clip(0, 255), 5).astype(np.uint8)
    full = np.percentile(gap[gap > FAINT], 90) if strongest > FAINT else np.inf
    assert as_ink(gap) == pytest.approx(np.minimum(gap / full, 1) * (gap > FAINT // 2))
    for level in (0.05, 0.5):
        assert np.array_equal(marks_of(~gap, level), ink_of(~gap) > level)


def test_runs_of_pixels_find_their_colour():
    rng = np.random.default_rng(5)
    palette = rng.integers(0, 256, (5, 3), np.uint8)
    pixels = np.repeat(rng.choice(np.array([0, 120, 255], np.uint8), (200, 3)), rng.integers(1, 5, 200), 0)
    assert np.array_equal(nearest_colour(pixels, palette), cdist(pixels, palette).argmin(1))


def test_labels_spread_from_the_nearest_known_pixel():
    known = np.ones((60, 70), bool)
    known[20:45, 30:] = known[5:9, 12:40] = False
    places = np.dstack(np.indices(known.shape))
    travelled = np.linalg.norm(spread_labels(places, known) - places, axis=2)
    assert travelled == pytest.approx(distance_transform_edt(~known), abs=0.3)


@pytest.mark.parametrize("seed", range(5))
def test_the_closest_place_on_some_lines_is_that_of_a_search_along_all_of_them(seed):
    rng = np.random.default_rng(seed)
    paths = [rng.uniform(0, 100, 2) + rng.normal(0, 4, (n, 2)).cumsum(0) for n in rng.integers(2, 90, 6)]
    lines, points = Strokes.of(paths, Pen(1)), rng.uniform(-30, 130, (200, 2))
    distances, feet, rows = nearest_on(points, lines.points, lines.ids)
    dense = lines.subdivided(0.02)
    apart = cdist(points, dense.points)
    assert np.abs(distances - apart.min(1)).max() < 0.011
    assert np.allclose(np.linalg.norm(feet - points, axis=1), distances, atol=1e-3)
    assert (lines.ids[rows] == dense.ids[apart.argmin(1)]).all()


def test_with_no_lines_all_is_infinitely_far():
    assert np.isinf(nearest_on(np.zeros((3, 2)), Strokes().points, Strokes().ids)[0]).all()
