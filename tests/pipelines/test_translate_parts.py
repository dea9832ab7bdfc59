from dataclasses import replace

import cv2
import numpy as np
import pytest
from scipy.linalg import sqrtm

from parade import Affine
from parade.pipelines.settings.translate import PRESETS
from parade.pipelines.translate.domains import domains
from parade.pipelines.translate.framing import FILL, Framing
from parade.pipelines.translate.pool import Pool, recoloured
from parade.pipelines.translate.scores import covered, following, frechet, mean_pair_distance, recognised
from parade.pipelines.translate.train import POSES

WHITE = np.full(3, 255, np.uint8)


def ring(size, centre, radius):
    return cv2.circle(np.full((*size[::-1], 3), 255, np.uint8), centre, radius, (200, 0, 50), radius // 3)


def test_a_figure_is_framed_alike_on_any_canvas_and_goes_back_where_it_was():
    pictures = [ring((300, 200), (220, 70), 45), ring((900, 1400), (300, 900), 180)]
    framings = [Framing.of([picture], True, "") for picture in pictures]
    one, other = (framing.square(picture, 64) for framing, picture in zip(framings, pictures, strict=True))
    assert np.abs(one.astype(int) - other).mean() < 5
    assert (one.min(-1) < 128).any(0).mean() == pytest.approx(FILL, abs=0.02)
    back = framings[0].restored(one, 300, WHITE).astype(int)
    errors = [np.abs(np.roll(back, by, (0, 1)) - pictures[0]).mean() for by in (0, 1, -1, (1, -1), (-1, 1))]
    assert errors[0] < min(1, *errors[1:])


def test_a_cut_out_that_fills_its_canvas_is_on_white():
    picture = np.full((40, 40, 4), (250, 200, 0, 255), np.uint8)
    picture[:3, :3] = 0
    square = Framing.of([picture], True, "").square(picture, 32)
    assert (square[0, -1].tolist(), square[32, 32].tolist()) == ([255, 255, 255], [250, 200, 0])


def test_a_batch_is_one_picture_in_many_poses_against_different_real_ones():
    squares = [
        cv2.circle(np.full((128, 128, 3), 255, np.uint8), (64, 64), 40, (6 * n, 0, 0), -1) for n in range(8)
    ]
    plan = PRESETS["quick"]
    pool, rng = Pool(squares, POSES["quick"], plan), np.random.default_rng(0)
    views, reals = pool.views(rng), pool.reals(rng)
    assert (len(set(views[:, 32, 32, 0])), len(set(reals[:, 32, 32, 0]))) == (1, plan.batch)
    assert len({view.tobytes() for view in views}) == plan.batch


@pytest.mark.parametrize(("rarity", "share"), [(0, 0.1), (0.5, 0.25), (1, 0.5)])
def test_a_rare_colour_is_shown_more_often(rarity, share):
    colours = [(0, 0, 255)] + [(250, 200 + n, 0) for n in range(9)]
    squares = [cv2.circle(np.full((32, 32, 3), 255, np.uint8), (16, 16), 9, c, -1) for c in colours]
    pool = Pool(squares, Affine(), replace(PRESETS["quick"], size=16, batch=1, rarity=rarity))
    rng = np.random.default_rng(0)
    assert np.mean([pool.views(rng)[0, 8, 8, 2] > 0 for _ in range(300)]) == pytest.approx(share, abs=0.06)


def test_a_borrowed_colour_fills_the_main_area_to_its_edge_and_spares_paper_and_features():
    yellow, green, brown = np.float32([[250, 200, 70], [120, 180, 90], [90, 60, 0]])

    def face(colour):
        picture = cv2.circle(
            np.full((64, 64, 3), 255, np.uint8), (32, 32), 24, colour.tolist(), -1, cv2.LINE_AA
        )
        return cv2.circle(picture, (24, 24), 6, brown.tolist(), -1)

    assert np.abs(recoloured(face(yellow), WHITE, yellow, green).astype(int) - face(green)).max() <= 3
    assert np.array_equal(recoloured(face(yellow), WHITE, yellow, brown + 10), face(yellow))


def test_the_bundled_example_holds_its_test_flowers_out_of_both_domains():
    train, test = (
        {path.stem for side in domains("flower", part) for path in side} for part in ("train", "test")
    )
    assert (len(train), len(test), train & test) == (7, 2, set())


def test_frechet_is_the_textbook_formula_and_holds_with_few_pictures():
    rng = np.random.default_rng(0)
    one, other = rng.normal(size=(50, 6)), rng.normal(1, 2, (40, 6))
    a, b = np.cov(one.T), np.cov(other.T)
    expected = np.square(one.mean(0) - other.mean(0)).sum() + np.trace(a + b - 2 * sqrtm(a @ b).real)
    assert frechet(one, other) == pytest.approx(expected)
    few = rng.normal(size=(5, 100))
    assert frechet(few, few + 2) == pytest.approx(400)


def test_the_other_scores_at_their_known_ends():
    rng = np.random.default_rng(0)
    one, other = rng.normal(size=(2, 12, 30))
    assert mean_pair_distance(one[:2]) == pytest.approx(np.square(one[0] - one[1]).sum())
    assert (following(one, other, other), following(one, one, other)) == pytest.approx((1, 0))
    assert (recognised(one, one + other[0]), recognised(one, np.roll(one, 1, 0))) == (1, 0)
    two_kinds = np.concatenate([one, other + 100])
    assert (covered(two_kinds, two_kinds), covered(two_kinds, one)) == (1, 0.5)
