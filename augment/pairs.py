"""Training pairs, warped on the fly: (sketch, flawed draft) in, the artist's layer out."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from numpy.random import Generator

from parade.augment.examples import Example
from parade.augment.ground import PEN, canvas_around
from parade.augment.recipe import Affine, Elastic, Homeomorphism, Recipe
from parade.augment.resample import figure_frame
from parade.ink.geometry import Array, Frame, Size
from parade.ink.layer import Layer
from parade.ink.render import render

TRAINING = Homeomorphism(strength=0.4) >> Elastic(0.02) >> Affine(rotate=15, stretch=0.1, shear=0.05)
"""Milder than for variations: the generator learns to draw whatever these warps do to a detail."""

POOL = 48
"""A batch is cut from this many of the latest pairs. Each step adds one."""

_SQUASH = Affine(rotate=4, stretch=0.2, shear=0.12)
_WOBBLE = Elastic(0.009, nodes=20)


def network_input(ground: Layer, draft: Layer, frame: Frame, size: Size) -> Array:
    """What a generator sees: (H, W, 2) ink. Both layers must already be in the working pen."""
    return np.stack([render(layer.framed(frame), size) for layer in (ground, draft)], -1)


class Pairs:
    """An endless stream for one layer. Batch `step` depends on the seed and `step` alone."""

    def __init__(self, examples: Sequence[Example], index: int, recipe: Recipe, crop: int, seed: int) -> None:
        self._examples = [way for example in examples for way in (example, example.mirrored)]
        self._index, self._recipe, self._crop, self._seed = index, recipe, crop, seed
        self.pair = lru_cache(POOL + 1)(self._pair)

    def batch(self, step: int, size: int) -> tuple[Array, Array]:
        """(size, crop, crop, 2) inputs and (size, crop, crop, 1) targets, around the layer's ink."""
        rng = np.random.default_rng([self._seed, self._index, step, 1])
        crops = []
        for number in step + rng.integers(POOL, size=size):
            ink, points = self.pair(int(number))
            corner = points[rng.integers(len(points))] + rng.uniform(-0.85, -0.15, 2) * self._crop
            x, y = np.clip(corner.astype(int), 0, np.array(ink.shape[1::-1]) - self._crop)
            crops.append(ink[y : y + self._crop, x : x + self._crop])
        stack = np.stack(crops)
        return stack[..., :2], stack[..., 2:]

    def _pair(self, number: int) -> tuple[Array, Array]:
        """(H, W, 3) ink, as sketch, draft and truth; and the truth's points."""
        rng = np.random.default_rng([self._seed, self._index, number, 0])
        example = self._examples[number % len(self._examples)]
        figure = figure_frame(example.layers[0].points)
        warp, back = self._recipe.sample(rng), figure.inverse.then(Frame(rng.uniform(0.88, 1.12)))

        def warped(layer: Layer) -> Layer:
            return layer.moved(lambda points: back(warp(figure(points))), PEN / example.pen.width)

        flaw = rng.uniform(0, 1.3)
        details = [_flawed(detail.layer, rng, flaw) for detail in example.details[self._index]]
        whole, wobble = figure_frame(Layer.joined(example.layers).points), _WOBBLE.sample(rng, flaw)
        draft = warped(Layer.joined(details).moved(lambda points: whole.inverse(wobble(whole(points)))))
        ground, truth = (
            warped(Layer.joined(example.layers[: self._index])),
            warped(example.layers[self._index]),
        )
        frame, size = canvas_around(truth.points, self._crop / 2, self._crop // 2)
        ink = np.dstack([network_input(ground, draft, frame, size), render(truth.framed(frame), size)])
        return ink, frame(truth.points)


def _flawed(detail: Layer, rng: Generator, flaw: float) -> Layer:
    """Squashed and out of place, as carrying leaves a detail; by a pen's width or so at most."""
    centre = detail.points.mean(0)
    reach = float(np.abs(detail.points - centre).max()) + 1e-3
    squash, shift = _SQUASH.sample(rng, flaw * min(1, 4 * PEN / reach)), rng.normal(0, 0.2 * PEN * flaw, 2)
    return detail.moved(lambda points: (squash(points - centre) + centre + shift).astype(np.float32))
