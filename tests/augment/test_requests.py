"""Expressions, places, pins and learned warps do what their names say."""

import cv2
import numpy as np
import pytest
from doodles import beetle, closed_shapes, line_width, share_near
from scipy import ndimage

import parade
from parade.augment.expressions import EXPRESSIONS, Expression
from parade.augment.figure import anatomy_of, frame_of
from parade.augment.learned import Learned, Toward
from parade.augment.local import KeepShapes, Only, Pinned
from parade.augment.places import Part, Point, Stage
from parade.augment.recipe import EXPRESSIVE, Affine
from parade.augment.resample import place, warp_stages
from parade.augment.warp import Linear
from parade.ink.drawing import Drawing
from parade.ink.picture import flattened
from parade.pipelines.recipes import recipe_for

BEETLE = Drawing("b", beetle(0))


@pytest.fixture(scope="module")
def giraffe():
    stages = parade.load("giraffe").drawings[3].stages[:3]
    grey = (np.atleast_3d(flattened(stage))[..., 0] for stage in stages)
    return Drawing("g", tuple(cv2.resize(stage, (512, 512), interpolation=cv2.INTER_AREA) for stage in grey))


def placed(drawing, recipe, seed=0, strength=1.0):
    return place(drawing, recipe.sample(np.random.default_rng(seed), strength, drawing))


def moves(drawing, recipe, layer):
    points = drawing.layers[layer].points
    return points, np.linalg.norm(placed(drawing, recipe)(points) - points, axis=1)


@pytest.mark.parametrize("word", EXPRESSIONS)
def test_an_expression_keeps_the_pen_the_shapes_and_a_margin(giraffe, word):
    recipe, before = recipe_for(parade.VarySettings(expression=word)), giraffe.stages[-1]
    for seed in range(4):
        after = warp_stages(giraffe, placed(giraffe, recipe, seed))[-1]
        assert line_width(after) == pytest.approx(line_width(before), rel=0.15)
        assert closed_shapes(after) == closed_shapes(before)
        assert (after < 128).sum() == (after[10:-10, 10:-10] < 128).sum()


def test_words_mean_what_they_say_whichever_way_the_figure_faces(giraffe):
    def shape(drawing, word, strength=1):
        points = frame_of(drawing)(drawing.layers[0].points)
        warp = Expression(word, strength).sample(np.random.default_rng(0), 1, drawing)
        face = warp.push(np.array([anatomy_of(drawing).face]))[0] - anatomy_of(drawing).face
        return np.divide(*np.ptp(warp(points), axis=0) / np.ptp(points, axis=0)), face

    mirrored = Drawing("m", tuple(stage[:, ::-1].copy() for stage in giraffe.stages))
    for drawing, facing in ((giraffe, -1), (mirrored, 1)):
        assert shape(drawing, "tall")[0] < 0.9 < 1.1 < shape(drawing, "fat")[0]
        assert shape(drawing, "tall", -1)[0] > 1.1
        crouch = shape(drawing, "sneaky")[1]
        assert crouch.real * facing > 0.3 and crouch.imag > 0.3


def test_smooth_takes_corners_out_and_shaky_puts_them_in(giraffe):
    def bending(word, strength=1):
        strokes = giraffe.layers[2].moved(placed(giraffe, Expression(word), 0, strength)).strokes
        steps = [np.diff(path[::2] @ [1, 1j]) for path in strokes.paths]
        return sum((np.angle(step[1:] * step[:-1].conj()) ** 2).sum() for step in steps)

    assert bending("smooth") < 0.9 * bending("smooth", 0) < 0.8 * bending("shaky")


def test_a_local_request_leaves_the_rest_alone(giraffe):
    points, moved = moves(giraffe, Only(Expression("curly"), Part("tail")), 0)
    assert moved[points[:, 0] > points[:, 0].max() - 30].max() > 10
    assert moved[points[:, 0] < 256].max() < 0.01
    thin_spots = Only(Expression("fat", -1), Stage(3))
    assert moves(giraffe, thin_spots, 0)[1].max() < 0.5 < 2 < moves(giraffe, thin_spots, 2)[1].mean()


def test_pins_hold_even_where_the_figure_would_outgrow_its_canvas(giraffe):
    points, moved = moves(giraffe, Pinned(Expression("tall", 2) >> EXPRESSIVE, (Part("feet"),)), 0)
    assert moved[points[:, 1] > points[:, 1].max() - 20].max() < 0.01 < 15 < moved.max()


def test_a_place_off_the_figure_is_refused():
    with pytest.raises(parade.ParadeError, match="none of its lines"):
        placed(BEETLE, Only(Expression("fat"), Point(0.02, 0.02, 0.02)))


def test_kept_shapes_stay_as_round_as_they_were():
    def ovality(recipe, strength=1):
        spots = BEETLE.layers[2].moved(placed(BEETLE, recipe, 3, strength)).strokes.paths
        return np.array([np.log(np.divide(*np.ptp(spot, axis=0))) for spot in spots])

    stretch = Affine(stretch=1.5)
    drawn = ovality(stretch, 0)
    assert (
        np.abs(ovality(KeepShapes(stretch)) - drawn).max()
        < 0.06
        < 0.2
        < np.abs(ovality(stretch) - drawn).min()
    )


def widened_beetle(by):
    return Drawing("w", tuple(warp_stages(BEETLE, place(BEETLE, Linear(xx=by)))))


def test_learned_warps_vary_only_as_the_drawings_do():
    family = [widened_beetle(by) for by in (0.7, 0.85, 1, 1.2)]
    points = frame_of(BEETLE)(BEETLE.layers[0].points)

    def variety(novelty):
        recipe = Learned.of(family, novelty)
        shapes = [recipe.sample(np.random.default_rng(seed), 1, BEETLE)(points) for seed in range(30)]
        spreads = np.array([shape.std(0) for shape in shapes])
        lean = [np.corrcoef(shape.T)[0, 1] for shape in shapes]
        return np.log(spreads[:, 0] / spreads[:, 1]).std(), np.std(lean)

    assert variety(0)[0] < 1e-4
    assert variety(1)[0] == pytest.approx(np.log([0.7, 0.85, 1, 1.2]).std(ddof=1), rel=0.35)
    assert variety(1)[1] < 0.03
    assert variety(2)[0] == pytest.approx(2 * variety(1)[0], rel=0.1)


def test_a_morph_arrives():
    goal = widened_beetle(0.7)
    warp = Toward.of(goal).sample(np.random.default_rng(0), 1, BEETLE)
    start = frame_of(BEETLE)(BEETLE.layers[0].points)
    end = frame_of(goal)(goal.layers[0].points)
    gaps = [np.linalg.norm(points[:, None] - end, axis=2).min(1).mean() for points in (start, warp(start))]
    assert gaps[1] < 0.3 * gaps[0]


def test_shading_in_a_colour_stage_is_not_made_flat():
    lines = BEETLE.stages[0]
    regions = ndimage.label(lines > 127)[0]
    shell = ndimage.binary_dilation(regions == regions[128, 140], iterations=2)[..., None]
    shading = np.linspace((255, 200, 0), (255, 60, 90), 256)
    coloured = (np.where(shell, shading, 255) * (lines[..., None] / 255)).astype(np.uint8)
    drawing = Drawing("s", (np.dstack([lines] * 3), coloured))
    (body, kept), (_, plain) = (
        warp_stages(drawing, placed(drawing, EXPRESSIVE), keep) for keep in (True, False)
    )
    assert np.abs(kept[..., 0].astype(int) - body[..., 0])[body[..., 0] < 255].mean() < 10
    assert np.abs(kept.astype(int) - plain)[ndimage.distance_transform_edt(body[..., 0] > 250) > 4].max() <= 2


def test_lines_keep_their_pen_over_paint_that_warps_as_a_picture():
    y, x = np.mgrid[:256, :256]
    paint = np.dstack([200 + 50 * np.sin(x / 9), 200 + 50 * np.cos(y / 13), np.full(x.shape, 160)])
    drawing = Drawing("p", ((paint * BEETLE.stages[-1][..., None] / 255).astype(np.uint8),))
    placement = place(drawing, Linear(0.6, 0, 0, 0.6))
    kept, plain = (warp_stages(drawing, placement, keep_pen)[0] for keep_pen in (True, False))
    pens = [line_width(np.minimum(p[..., 2] / 160, 1) * 255) / 4 for p in (kept, plain)]
    assert pens[1] < 0.75 < 0.85 < pens[0] < 1.15
    away = ndimage.distance_transform_edt(kept[..., 2] > 150) > 3
    assert np.abs(kept.astype(int) - plain)[away].max() <= 4


@pytest.mark.parametrize("transparent", [False, True])
def test_flat_colour_follows_the_lines_and_transparency_is_kept(transparent):
    lines = BEETLE.stages[0]
    regions = ndimage.label(lines > 127)[0]
    shell = ndimage.binary_dilation(regions == regions[128, 140], iterations=2)[..., None]
    coloured = (np.where(shell, (250, 120, 40), 255) * (lines[..., None] / 255)).astype(np.uint8)
    stages = (np.dstack([lines] * 3), coloured)
    if transparent:
        ink = np.dstack([0 * stages[0], 255 - lines])
        stages = (ink, np.where(shell, np.dstack([coloured, lines | 255]), ink))
    drawing = Drawing("c", stages)
    placement = placed(drawing, EXPRESSIVE, 1, 2)
    (body, kept), (_, plain) = (warp_stages(drawing, placement, keep_pen) for keep_pen in (True, False))
    orange = [(p[..., :3] == (250, 120, 40)).all(2) for p in (kept, plain)]
    assert min(share_near(*orange, 1.5), share_near(*orange[::-1], 1.5)) > 0.99
    assert line_width(flattened(kept)[..., 0]) == pytest.approx(line_width(flattened(body)[..., 0]), rel=0.1)
    assert kept[0, 0, -1] == (0 if transparent else 255)
