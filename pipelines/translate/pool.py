"""One domain's pictures, as batches."""

from itertools import cycle, islice

import numpy as np
from numpy.random import Generator
from scipy.spatial import KDTree

from parade.augment.recipe import Recipe
from parade.ink.geometry import Array
from parade.ink.picture import FAINT, LUMA, Picture, off_paper, paper_of
from parade.models.roses.plan import Plan
from parade.pipelines.translate.framing import posed

ALIKE = 50
"""Main colours within this distance, in 8-bit RGB, count as one."""


class Pool:
    def __init__(self, squares: list[Picture], poses: Recipe, plan: Plan) -> None:
        self._squares, self._poses, self._plan = squares, poses, plan
        self._colours = np.array([_main_colour(square) for square in squares])
        self._papers = np.array([paper_of(square) for square in squares], np.float32)
        alike = KDTree(self._colours).query_ball_point(self._colours, ALIKE, return_length=True)
        weights = alike ** -float(plan.rarity)
        self._chances = weights / weights.sum()

    def views(self, rng: Generator) -> Array:
        """One picture in a batch of poses."""
        return self._posed(self._chosen(rng, 1), rng)

    def reals(self, rng: Generator) -> Array:
        """A batch of pictures that all differ, if there are enough."""
        return self._posed(self._chosen(rng, min(self._plan.batch, len(self._squares))), rng)

    def _chosen(self, rng: Generator, count: int) -> list[Picture]:
        indices = rng.choice(len(self._squares), count, replace=False)
        if not self._plan.rarity:
            return [self._squares[index] for index in indices]
        lenders = rng.choice(len(self._squares), count, p=self._chances)
        return [
            recoloured(self._squares[index], self._papers[index], self._colours[index], self._colours[lender])
            for index, lender in zip(indices, lenders, strict=True)
        ]

    def _posed(self, squares: list[Picture], rng: Generator) -> Array:
        squares = list(islice(cycle(squares), self._plan.batch))
        return posed(squares, self._plan.size, [self._poses.sample(rng) for _ in squares])


def recoloured(square: Picture, paper: Array, old: Array, new: Array) -> Picture:
    """`old` turned to `new`, and colours near it part of the way. Any as far off as the paper stay.

    A colour in which the picture's darkest marks would be lost is not taken.
    """
    if np.linalg.norm(new - old) < ALIKE:
        return square
    contrast, after = np.array([old, new]) @ LUMA - np.quantile(square[::2, ::2] @ LUMA, 0.01)
    if contrast > FAINT and after < 0.4 * contrast:
        return square
    gap = square - old
    share = 1 - np.sqrt(np.einsum("hwc,hwc->hw", gap, gap)) / max(float(np.linalg.norm(paper - old)), 1)
    return np.asarray((square + share.clip(0)[..., None] * (new - old) + 0.5).clip(0, 255), np.uint8)


def _main_colour(square: Picture) -> Array:
    """The commonest that is not the paper's."""
    gap = off_paper(square)
    marks = square[gap >= min(FAINT, gap.max())]
    cells = np.ravel_multi_index(tuple(marks.T // 32), (8, 8, 8))
    return np.asarray(np.median(marks[cells == np.bincount(cells).argmax()], 0), np.float32)
