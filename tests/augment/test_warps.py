"""The laws that every warp obeys."""

import numpy as np
import pytest
from doodles import beetle, closed_shapes, line_width, picture, share_near
from scipy import ndimage

from parade.augment.fields import Grid
from parade.augment.homeomorphisms import HOMEOMORPHISMS
from parade.augment.recipe import EXPRESSIVE, Affine, Elastic, Homeomorphism
from parade.augment.resample import place, resample, warp_stages
from parade.ink.drawing import Drawing

RECIPES = {name: Homeomorphism((name,), 1) for name in HOMEOMORPHISMS} | {
    "affine": Affine(rotate=30, stretch=0.3, shear=0.2, shift=0.5),
    "elastic": Elastic(0.08),
    "elastic, far too strong": Elastic(1, nodes=7),
    "default": EXPRESSIVE,
}
GRID = np.stack(np.meshgrid(*[np.linspace(-1.6, 1.6, 65)] * 2), -1).astype(np.float32)
DRAWING = Drawing("b", beetle(0))

every_recipe = pytest.mark.parametrize("recipe", RECIPES.values(), ids=RECIPES)


def warps(recipe, strength=1.0, count=6):
    return [recipe.sample(np.random.default_rng(seed), strength) for seed in range(count)]


@every_recipe
def test_strength_0_changes_nothing(recipe):
    warp = warps(recipe, 0)[0]
    assert np.allclose(warp(GRID), GRID, atol=1e-5)
    assert np.array_equal(warp_stages(DRAWING, place(DRAWING, warp)), DRAWING.stages)


@every_recipe
def test_moves_points_but_never_folds(recipe):
    for warp in warps(recipe, 2):
        moved = warp(GRID)
        down, across = np.gradient(moved, axis=(0, 1))
        assert (across[..., 0] * down[..., 1] - across[..., 1] * down[..., 0]).min() > 0
        assert np.abs(moved - GRID).max() > 0.02


@every_recipe
def test_inverse_round_trip(recipe):
    for warp in warps(recipe):
        assert np.abs(warp.inverse(warp(GRID)) - GRID).max() < 2e-3


@every_recipe
def test_points_and_pixels_agree(recipe):
    dots = np.array([(70, 128), (140, 90), (190, 150)], np.float32)
    dotted = picture([[dot, dot] for dot in dots], pen=5)
    for warp in warps(recipe):
        placement = place(DRAWING, warp)
        ink = 255.0 - resample((dotted,), placement, DRAWING.paper)[0]
        found = np.array(ndimage.center_of_mass(ink, ndimage.label(ink > 0)[0], [1, 2, 3]))[:, ::-1] + 0.5
        assert np.linalg.norm(found[:, None] - placement(dots), axis=2).min(0).max() < 0.7


@every_recipe
@pytest.mark.parametrize("keep_pen", [True, False])
def test_stages_stay_aligned_and_are_never_cropped(recipe, keep_pen):
    for warp in warps(recipe, 2, 3):
        body, crest, spots = warp_stages(DRAWING, place(DRAWING, warp), keep_pen)
        assert (spots <= crest).all() and (crest <= body).all() and (spots < crest).any()
        assert min(spots[[0, -1]].min(), spots[:, [0, -1]].min()) == 255


def test_the_pen_and_the_shapes_survive_and_strokes_follow_the_pixels():
    for warp in warps(EXPRESSIVE, count=10):
        placement = place(DRAWING, warp)
        redrawn, resampled = (warp_stages(DRAWING, placement, keep_pen)[-1] for keep_pen in (True, False))
        assert line_width(redrawn) == pytest.approx(line_width(DRAWING.stages[-1]), rel=0.08)
        assert closed_shapes(redrawn) == closed_shapes(DRAWING.stages[-1])
        assert share_near(redrawn < 128, resampled < 128, 2) > 0.99


def test_a_warp_looks_the_same_at_any_resolution():
    large, warp = Drawing("b", beetle(0, scale=3, pen=12)), warps(EXPRESSIVE)[0]
    small, reduced = (warp_stages(d, place(d, warp, (256, 256)), False)[-1] < 128 for d in (DRAWING, large))
    assert share_near(small, reduced, 1.5) > 0.99


def test_the_grid_is_scipys_cubic_spline():
    nodes = np.random.default_rng(0).normal(0, 0.03, (5, 5, 2))
    points = GRID[12:-12, 12:-12]
    at = (points[..., ::-1].transpose(2, 0, 1) + 1.25) / 2.5 * 4
    expected = np.stack([ndimage.map_coordinates(nodes[..., axis], at, mode="mirror") for axis in (0, 1)], -1)
    assert np.abs(Grid(nodes).inverse(points) - points - expected).max() < 4e-4
