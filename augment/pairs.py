"""Training pairs, warped on the fly: (sketch, flawed draft) in, the artist's layer out."""

from collections.abc import Callable
from functools import lru_cache

import cv2
import numpy as np
from numpy.random import Generator

from parade.augment.colour import colour_drafts, labels_of, palette_for, planes_of
from parade.augment.examples import Example
from parade.augment.figure import figure_frame
from parade.augment.ground import PEN, canvas_around
from parade.augment.recipe import Affine, Elastic, Homeomorphism, Recipe
from parade.ink.geometry import Array, Frame
from parade.ink.layer import Layer
from parade.ink.picture import Picture
from parade.ink.render import render

TRAINING = Homeomorphism(strength=0.4) >> Elastic(0.02) >> Affine(rotate=15, stretch=0.1, shear=0.05)
"""Milder than for variations: the generator learns to draw whatever these warps do to a detail."""

POOL = 48
"""A batch is cut from this many of the latest pairs."""

_SQUASH = Affine(rotate=4, stretch=0.2, shear=0.12)
_WOBBLE = Elastic(0.009, nodes=20)
_ASTRAY = Elastic(0.04, nodes=7)


class Pairs:
    """An endless stream for a layer of lines. Batch `step` depends on the seed and `step` alone."""

    planes = 1
    steps_a_pair = 1

    def __init__(
        self, examples: tuple[Example, ...], index: int, recipe: Recipe, batch: int, crop: int, seed: int
    ) -> None:
        self._examples, self._index, self._recipe = examples, index, recipe
        self._batch, self._crop, self._seed = batch, crop, seed
        self._pair = lru_cache(POOL + 1)(self._numbered)

    def batch(self, step: int) -> tuple[Array, Array]:
        """(B, crop, crop, 1 + planes) inputs and (B, crop, crop, planes) targets, around the layer."""
        rng = np.random.default_rng([self._seed, self._index, step, 1])
        crops = []
        for number in step // self.steps_a_pair + rng.integers(POOL, size=self._batch):
            ink, points = self._pair(int(number))
            corner = points[rng.integers(len(points))] + rng.uniform(-0.85, -0.15, 2) * self._crop
            x, y = np.clip(corner.astype(int), 0, np.array(ink.shape[1::-1]) - self._crop)
            crops.append(ink[y : y + self._crop, x : x + self._crop])
        return self._split(np.stack(crops))

    def unseen(self, number: int) -> tuple[Array, Array]:
        """A whole input and its target, under a warp that training never reaches."""
        return self._split(self._numbered(2**40 + number)[0])

    def shown(self, inputs: Array, planes: Array | None = None) -> Picture:
        """A layer, by default the input's draft, on its sketch in grey."""
        ink = inputs[..., 1] if planes is None else planes[..., 0]
        return np.asarray(255 - 255 * np.maximum(0.3 * inputs[..., 0], ink), np.uint8)

    def _split(self, ink: Array) -> tuple[Array, Array]:
        return ink[..., :2], ink[..., 2:]

    def _numbered(self, number: int) -> tuple[Array, Array]:
        """(H, W, 3) sketch, draft and truth; and the truth's points."""
        rng = np.random.default_rng([self._seed, self._index, number, 0])
        turn = number % len(self._examples)
        example, facing = self._examples[turn], np.array([rng.choice([-1, 1]), 1], np.float32)
        figure = figure_frame(example.layers[0].points)
        warp, back = self._recipe.sample(rng), figure.inverse.then(Frame(rng.uniform(0.88, 1.12)))
        ground, draft, truth = (
            layer.moved(lambda points: back(warp(figure(points))) * facing, PEN / example.pen.width)
            for layer in (
                Layer.joined(example.layers[: self._index]),
                self._draft(turn, rng),
                example.layers[self._index],
            )
        )
        frame, size = canvas_around(truth.points, self._crop / 2, self._crop // 2)
        planes = self._inked(ground.framed(frame), draft.framed(frame), truth.framed(frame), size, rng)
        return np.dstack(planes), frame(truth.points)

    def _inked(
        self, ground: Layer, draft: Layer, truth: Layer, size: tuple[int, int], rng: Generator
    ) -> list[Array]:
        return [render(layer, size) for layer in (ground, draft, truth)]

    def _draft(self, turn: int, rng: Generator) -> Layer:
        example, flaw = self._examples[turn], rng.uniform(0, 1.3)
        details = [_flawed(detail.layer, rng, flaw) for detail in example.details[self._index]]
        return Layer.joined(details).moved(_over(example, _WOBBLE.sample(rng, flaw)))


class ColourPairs(Pairs):
    """For a colouring. Drafts come from the other drawings, and lines get gaps, as in DragonPaint."""

    steps_a_pair = 2

    def __init__(
        self, examples: tuple[Example, ...], index: int, recipe: Recipe, batch: int, crop: int, seed: int
    ) -> None:
        super().__init__(examples, index, recipe, batch, crop, seed)
        self._palette = palette_for(examples)
        self._drafts = lru_cache(None)(lambda turn: colour_drafts(examples, turn, self._palette))
        self.planes = len(self._palette)

    def shown(self, inputs: Array, planes: Array | None = None) -> Picture:
        planes = inputs[..., 1:] if planes is None else planes
        colours = np.where(planes.sum(-1, keepdims=True) > 0.5, self._palette[planes.argmax(-1)], 255)
        return np.asarray(colours * (1 - inputs[..., :1]), np.uint8)

    def _split(self, ink: Array) -> tuple[Array, Array]:
        draft, truth = (planes_of(ink[..., channel], self.planes) for channel in (1, 2))
        return np.concatenate([ink[..., :1], draft], -1), truth

    def _inked(
        self, ground: Layer, draft: Layer, truth: Layer, size: tuple[int, int], rng: Generator
    ) -> list[Array]:
        lines = render(ground, size)
        for x, y in rng.choice(ground.points, rng.integers(12)).astype(int).tolist():
            cv2.circle(lines, (x, y), int(rng.uniform(2, 2 * PEN)), 0, cv2.FILLED)
        return [lines, *(labels_of(layer, self._palette, size) for layer in (draft, truth))]

    def _draft(self, turn: int, rng: Generator) -> Layer:
        drafts = self._drafts(turn)
        return drafts[rng.integers(len(drafts))].moved(
            _over(self._examples[turn], _ASTRAY.sample(rng, rng.random()))
        )


def _over(example: Example, warp: Callable[[Array], Array]) -> Callable[[Array], Array]:
    """A warp laid over the whole finished drawing."""
    whole = figure_frame(Layer.joined(example.layers).points)
    return lambda points: whole.inverse(warp(whole(points)))


def _flawed(detail: Layer, rng: Generator, flaw: float) -> Layer:
    """Squashed and out of place, as carrying leaves a detail; by a pen's width or so at most."""
    centre = detail.points.mean(0)
    reach = float(np.abs(detail.points - centre).max()) + 1e-3
    squash, shift = _SQUASH.sample(rng, flaw * min(1, 4 * PEN / reach)), rng.normal(0, 0.2 * PEN * flaw, 2)
    return detail.moved(lambda points: (squash(points - centre) + centre + shift).astype(np.float32))
