"""albumentations and elasticdeform, in both directions."""

import sys

import numpy as np
import pytest
from doodles import beetle, line_width

from parade import Affine, ParadeError
from parade.augment.compose import Warped
from parade.augment.fields import elastic
from parade.augment.foreign import Albumentation, ElasticDeform, albumentations, elasticdeform
from parade.augment.recipe import EXPRESSIVE, Elastic
from parade.augment.warp import lattice
from parade.ink.geometry import as_points

A = albumentations()
BODY, _, SPOTS = beetle(0)
FIGURE = as_points(lattice(0.9, 21))


def sampled(recipe, strength=1.0):
    return recipe.sample(np.random.default_rng(4), strength)


@pytest.mark.parametrize("nodes", [3, 5, 8])
def test_our_grid_is_elasticdeforms_to_a_twentieth_of_a_pixel(nodes):
    moves, unit = np.random.default_rng(0).normal(0, 18 / nodes, (2, nodes, nodes)), 255 / 2.5
    y, x = np.mgrid[:256, :256].astype(float)
    theirs = np.dstack(elasticdeform().deform_grid([x, y], moves, order=1, cval=np.nan))
    ours = (
        elastic(moves[::-1].transpose(1, 2, 0) / unit).inverse(np.dstack([x, y]) / unit - 1.25) + 1.25
    ) * unit
    assert np.isnan(theirs).mean() < 0.1
    assert np.nanmax(np.abs(ours - theirs)) < 0.05 < 3 < np.nanmax(np.abs(theirs[..., 0] - x))


def test_the_real_library_as_a_step_draws_the_warp_that_ours_does():
    assert np.abs(sampled(ElasticDeform())(FIGURE) - sampled(Elastic())(FIGURE)).max() < 1e-3


def test_a_broken_elasticdeform_names_its_cure(monkeypatch, tmp_path):
    (tmp_path / "elasticdeform.py").write_text("raise ImportError('numpy.core.multiarray failed to import')")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "elasticdeform", raising=False)
    with pytest.raises(ParadeError, match="--no-binary elasticdeform"):
        ElasticDeform()


def test_their_transforms_move_points_as_they_move_pixels():
    x, y = FIGURE.transpose(2, 0, 1)
    turn = Albumentation(A.Affine(rotate=(90, 90), p=1))
    assert np.abs(sampled(turn)(FIGURE) - np.dstack([y, -x])).max() < 2e-3
    assert np.abs(sampled(turn, 0.5)(FIGURE) - np.dstack([x + y, y - x]) / 2**0.5).max() < 2e-3
    assert np.abs(sampled(Albumentation(A.HorizontalFlip(p=1)))(FIGURE) - np.dstack([-x, y])).max() < 2e-3
    assert np.abs(sampled(Albumentation(A.VerticalFlip(p=1)))(FIGURE) - np.dstack([x, -y])).max() < 2e-3


@pytest.mark.parametrize("transform", [A.Blur(), A.RandomGridShuffle(p=1)])
def test_a_transform_that_is_no_warp_is_refused(transform):
    with pytest.raises(ParadeError, match=type(transform).__name__):
        sampled(Albumentation(transform))


@pytest.mark.parametrize("image", [SPOTS, np.dstack([SPOTS] * 3), SPOTS / np.float32(255)])
def test_in_a_compose_every_target_gets_the_one_warp(image):
    mask, point = np.zeros((256, 256), np.int64), (110, 140)
    mask[138:143, 108:113] = 70_000

    def run():
        return A.Compose(
            [Warped(EXPRESSIVE >> Affine(rotate=40)), A.HorizontalFlip(p=1)],
            keypoint_params=A.KeypointParams("xy"),
            bbox_params=A.BboxParams("pascal_voc"),
            additional_targets={"body": "image"},
            seed=3,
            strict=True,
        )(image=image, body=BODY, mask=mask, keypoints=[point], bboxes=[(108, 138, 113, 143)])

    result = run()
    ink = np.atleast_3d(result["image"])[..., 0] < image.max() / 2
    assert (result["image"].shape, result["image"].dtype) == (image.shape, image.dtype)
    assert ink[result["body"] < 100].all() and not ink[[0, -1]].any()
    assert (ink != (SPOTS[:, ::-1] < 128)).sum() > ink.sum()
    assert np.unique(result["mask"]).tolist() == [0, 70_000]
    middle = np.argwhere(result["mask"]).mean(0)[::-1]
    assert np.allclose(middle, result["keypoints"][0], atol=0.5)
    assert np.allclose(middle + 0.5, np.reshape(result["bboxes"], (2, 2)).mean(0), atol=0.6)
    assert np.array_equal(run()["image"], result["image"])


def test_the_pen_can_be_kept_in_a_compose():
    def pen(keep_pen):
        warped = Warped(Affine(stretch=2), keep_pen=keep_pen)
        return line_width(A.Compose([warped], seed=2)(image=SPOTS)["image"]) / line_width(SPOTS)

    assert abs(pen(True) - 1) < 0.06 < abs(pen(False) - 1)
