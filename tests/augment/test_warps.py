"""The laws that every warp obeys."""

import json

import numpy as np
import pytest
from doodles import beetle, closed_shapes, line_width, picture, share_near
from scipy import ndimage

from parade.augment.expressions import EXPRESSIONS, Expression
from parade.augment.fields import Field, Flow, elastic, thin_plate
from parade.augment.foreign import Albumentation, ElasticDeform, albumentations
from parade.augment.homeomorphisms import HOMEOMORPHISMS, Disc, Moebius, Radial
from parade.augment.learned import Learned, Toward
from parade.augment.local import KeepShapes, Only, Pinned
from parade.augment.places import Mask, Part, Point, Stage
from parade.augment.recipe import EXPRESSIVE, Affine, Elastic, Homeomorphism, ThinPlate
from parade.augment.resample import place, resample, warp_stages
from parade.augment.warp import lattice
from parade.ink.drawing import Drawing
from parade.ink.geometry import as_points
from parade.pipelines.steps import as_data, from_data

DRAWING, *OTHERS = (Drawing("b", beetle(seed)) for seed in range(3))
GRID = as_points(lattice(1.6, 129))
A = albumentations()

RECIPES = (
    {name: lambda name=name: Homeomorphism((name,), 1) for name in HOMEOMORPHISMS}
    | {name: lambda name=name: Expression(name) for name in EXPRESSIONS}
    | {
        "affine": lambda: Affine(rotate=30, stretch=0.3, shear=0.2, shift=0.5),
        "elastic": lambda: Elastic(0.08),
        "elastic, fine": lambda: Elastic(0.008, nodes=30),
        "elastic, far too strong": lambda: Elastic(1, nodes=7),
        "thin plate": ThinPlate,
        "default": lambda: EXPRESSIVE,
        "at a part": lambda: Only(Expression("curly"), Part("tail")),
        "at a point": lambda: Only(Expression("fat"), Point(0.2, 0.5)),
        "on a layer": lambda: Only(Expression("tall"), Stage(3)),
        "in a mask": lambda: Only(Elastic(0.2), Mask.of(np.pad(np.ones((40, 40)), 30))),
        "pinned": lambda: Pinned(EXPRESSIVE, (Part("feet"),)),
        "shapes kept": lambda: KeepShapes(Expression("tall")),
        "learned": lambda: Learned.of([DRAWING, *OTHERS]),
        "morph": lambda: Toward.of(OTHERS[1]),
        "elasticdeform": ElasticDeform,
        "albumentations": lambda: Albumentation(A.Compose([A.Perspective(p=1), A.GridDistortion(p=1)])),
    }
)


@pytest.fixture(scope="module", params=RECIPES)
def recipe(request):
    return RECIPES[request.param]()


def warps(recipe, strength=1.0, count=3):
    return [recipe.sample(np.random.default_rng(seed), strength, DRAWING) for seed in range(count)]


def stages(warp, keep_pen=True):
    return warp_stages(DRAWING, place(DRAWING, warp), keep_pen)


def test_strength_0_changes_nothing(recipe):
    (warp,) = warps(recipe, 0, 1)
    assert np.allclose(warp(GRID), GRID, atol=1e-5)
    assert np.array_equal(stages(warp), DRAWING.stages)


def test_moves_points_but_never_folds(recipe):
    for warp in warps(recipe, 2):
        for points in (GRID, as_points(lattice(0.05, 17) + 0.1)):
            # Tiny triangles, since a strong swirl turns a large one over without any fold.
            here, across, down = (warp(points + step) for step in np.float32([(0, 0), (2e-3, 0), (0, 2e-3)]))
            across, down = across - here, down - here
            area = across[..., 0] * down[..., 1] - across[..., 1] * down[..., 0]
            assert area.min() > -1e-9
        assert np.abs(warp(GRID) - GRID).max() > 0.015


def test_inverse_round_trip(recipe):
    for warp in warps(recipe):
        assert np.abs(warp.inverse(warp(GRID)) - GRID).max() < 3e-3


def test_points_and_pixels_agree(recipe):
    """A ramp, warped as pixels, says where each pixel came from."""
    y, x = np.mgrid[:256, :256].astype(np.uint8)
    for warp in warps(recipe):
        placement = place(DRAWING, warp)
        found = np.dstack(resample((x, y), placement, np.array(0, np.uint8))) + 0.5
        points = DRAWING.layers[0].points
        pixels = placement(points).astype(int)
        error = found[pixels[:, 1], pixels[:, 0]] - placement.inverse(pixels + 0.5)
        # Rounding to 8 bits accounts for half a pixel.
        assert np.quantile(np.abs(error), 0.99) < 0.9


@pytest.mark.parametrize("keep_pen", [True, False])
def test_stages_stay_aligned_and_are_never_cropped(recipe, keep_pen):
    for warp in warps(recipe, 2):
        body, crest, spots = stages(warp, keep_pen)
        assert (spots <= crest).all() and (crest <= body).all() and (spots < crest).any()
        assert min(spots[[0, -1]].min(), spots[:, [0, -1]].min()) == 255


def test_the_same_seed_gives_the_same_bytes_also_from_a_manifests_data(recipe):
    stored = from_data(json.loads(json.dumps(as_data(recipe))))
    first, again, replayed = (stages(warps(each, count=1)[0]) for each in (recipe, recipe, stored))
    assert np.array_equal(first, again) and np.array_equal(first, replayed)


def test_the_pen_and_the_shapes_survive_and_strokes_follow_the_pixels():
    for warp in warps(EXPRESSIVE, count=10):
        redrawn, resampled = (stages(warp, keep_pen)[-1] for keep_pen in (True, False))
        assert line_width(redrawn) == pytest.approx(line_width(DRAWING.stages[-1]), rel=0.08)
        assert closed_shapes(redrawn) == closed_shapes(DRAWING.stages[-1])
        assert share_near(redrawn < 128, resampled < 128, 2) > 0.99


def test_skipping_blank_tiles_loses_no_mark():
    specks = np.full((256, 256), 255, np.uint8)
    specks[tuple(np.random.default_rng(0).integers(0, 256, (2, 60)))] = 0
    for warp in warps(EXPRESSIVE, 2):
        placement = place(DRAWING, warp)
        # A second picture with marks everywhere makes every tile count.
        (alone,), (beside, _) = (resample(s, placement, DRAWING.paper) for s in ([specks], [specks, ~specks]))
        assert np.abs(alone.astype(int) - beside).max() <= 1 < 255 - alone.min()


def test_a_warp_looks_the_same_at_any_resolution():
    large = Drawing("b", beetle(0, scale=3, pen=12))
    for recipe in (EXPRESSIVE, Expression("fat") >> Expression("shaky")):
        placed = (
            place(d, recipe.sample(np.random.default_rng(0), 1, d), (256, 256)) for d in (DRAWING, large)
        )
        small, reduced = (
            warp_stages(d, p, False)[-1] < 128 for d, p in zip((DRAWING, large), placed, strict=True)
        )
        assert share_near(small, reduced, 2) > 0.99


def test_the_grid_is_scipys_cubic_spline():
    nodes = np.random.default_rng(0).normal(0, 0.03, (5, 5, 2))
    points = GRID[24:-24, 24:-24]
    at = (points[..., ::-1].transpose(2, 0, 1) + 1.25) / 2.5 * 4
    expected = np.stack([ndimage.map_coordinates(nodes[..., axis], at, mode="mirror") for axis in (0, 1)], -1)
    assert np.abs(elastic(nodes).inverse(points) - points - expected).max() < 4e-4


def test_known_answers():
    ring = np.exp(1j * np.linspace(0, 6, 40)).astype(np.complex64)
    assert np.allclose(Radial(2).push(0.5 * ring), 0.5**3 * ring, atol=1e-5)
    z = Moebius(1).push(0.3 + 0.5 * ring)
    assert np.linalg.lstsq(np.c_[z.real, z.imag, np.ones(40)], np.abs(z) ** 2)[1] < 1e-8, "not a circle"
    corner, side = np.abs(Disc(1).push(np.complex64([1 + 1j, 1])))
    assert side == pytest.approx(1) and corner < 1.13
    handles = lattice(1, 3).reshape(-1)
    targets = handles + 0.1j * (handles == 0)
    assert np.abs(thin_plate(handles, targets).push(handles) - targets).max() < 2e-3


def test_lines_that_touch_only_by_the_pen_stay_joined():
    zigzag = [(40 + 22 * i, 122.8 - 40 * (i % 2)) for i in range(9)]
    back = picture([[(20, 128), (236, 128)]], pen=6)
    drawing = Drawing("spikes", (back, np.minimum(back, picture([zigzag], pen=6))))
    stretch = HOMEOMORPHISMS["sigmoid"](1.5, y=0.2)
    assert (
        closed_shapes(warp_stages(drawing, place(drawing, stretch))[-1])
        == 4
        == closed_shapes(drawing.stages[-1])
    )


@pytest.mark.parametrize("kind", [Field, Flow])
@pytest.mark.parametrize("shape", [(5, 3), (1, 1)])
def test_a_table_that_is_not_a_square_of_cells_is_refused(kind, shape):
    with pytest.raises(ValueError, match="square"):
        kind.of(np.zeros(shape, complex), 1.0)
