"""One domain's pictures, as batches."""

import numpy as np
from numpy.random import Generator
from scipy.spatial import KDTree

from parade.augment.recipe import Recipe
from parade.ink.geometry import Array
from parade.ink.picture import FAINT, Picture, off_paper
from parade.models.roses.plan import Plan
from parade.pipelines.translate.framing import posed

ALIKE = 50
"""Main colours within this distance, in 8-bit RGB, count as one."""


class Pool:
    def __init__(self, squares: list[Picture], poses: Recipe, plan: Plan) -> None:
        self._squares, self._poses, self._plan = squares, poses, plan
        colours = [_main_colour(square) for square in squares]
        weights = KDTree(colours).query_ball_point(colours, ALIKE, return_length=True) ** -float(plan.rarity)
        self._chances = weights / weights.sum()

    def views(self, rng: Generator) -> Array:
        """One picture in a batch of poses."""
        return self._posed(self._chosen(rng, 1), rng)

    def reals(self, rng: Generator) -> Array:
        """A batch of pictures that all differ, if there are enough."""
        return self._posed(self._chosen(rng, min(self._plan.batch, len(self._squares))), rng)

    def _chosen(self, rng: Generator, count: int) -> Array:
        return rng.choice(len(self._squares), count, replace=False, p=self._chances)

    def _posed(self, indices: Array, rng: Generator) -> Array:
        squares = [self._squares[index] for index in np.resize(indices, self._plan.batch)]
        return posed(squares, self._plan.size, [self._poses.sample(rng) for _ in squares])


def _main_colour(square: Picture) -> Array:
    gap = off_paper(square)
    return np.asarray(np.median(square[gap >= min(FAINT, gap.max())], 0))
