"""A character's colours, and drafts of a colouring.

Colours are numbered: label n is row n - 1 of the character's palette, and 0 is paper.
"""

from collections.abc import Sequence
from functools import lru_cache

import cv2
import numpy as np

from parade.augment.carry import following, moved
from parade.augment.examples import Example
from parade.augment.ground import PEN, canvas_around
from parade.augment.register import Fit, register
from parade.augment.siblings import siblings
from parade.ink.colouring import nearest_colour, palette_of
from parade.ink.geometry import Array, Size
from parade.ink.layer import Layer, Shape
from parade.ink.render import render
from parade.ink.stamp import fill_shape


@lru_cache(4)
def palette_for(examples: tuple[Example, ...]) -> Array:
    """The colours of all the drawings' colourings, as (K, 3), those that cover most first."""
    fills = [fill for example in examples for fill in example.layers[-1].fills]
    areas = [1 + int(cv2.contourArea(fill.rings[0]) / 16) for fill in fills]
    return palette_of(np.repeat(np.array([fill.colour for fill in fills], np.uint8), areas, axis=0))


def labels_of(layer: Layer, palette: Array, size: Size) -> Array:
    labels = np.zeros(size[::-1], np.uint8)
    numbers = nearest_colour(np.array([fill.colour for fill in layer.fills]).reshape(-1, 3), palette) + 1
    for fill, number in zip(layer.fills, numbers.tolist(), strict=True):
        fill_shape(labels, fill, [number])
    return labels


def planes_of(labels: Array, count: int) -> Array:
    """A plane for each colour, 1 where it lies."""
    return np.asarray(np.eye(count + 1, dtype=np.float32)[:, 1:].take(labels.astype(np.intp), axis=0))


def colour_draft(example: Example, fit: Fit) -> Layer:
    """The drawing's colours, stretched over the sketch that it was fitted to."""
    return moved(example.facing(fit).layers[-1], following(fit))


def colour_drafts(examples: Sequence[Example], turn: int, palette: Array) -> list[Layer]:
    """Drafts for one of the drawings, from those most like it, in its own colour scheme."""
    from scipy.optimize import linear_sum_assignment  # Slow to import, and only training needs it.

    truth = examples[turn].layers[-1]
    frame, size = canvas_around(truth.points, 8)
    wanted, count = labels_of(truth.framed(frame), palette, size), len(palette) + 1
    drafts = []
    for fit in register([example.outlines[-1] for example in examples], examples[turn].outlines[-1])[:6]:
        draft = colour_draft(examples[fit.drawing], fit)
        found = labels_of(draft.framed(frame), palette, size).astype(int)
        overlap = np.bincount((found * count + wanted).reshape(-1), minlength=count**2).reshape(count, count)
        union = overlap.sum(0) + overlap.sum(1)[:, None] - overlap + 1
        _, swap = linear_sum_assignment((overlap / union + 0.2 * np.eye(count))[1:, 1:], maximize=True)
        colours = palette[swap[nearest_colour(np.array([fill.colour for fill in draft.fills]), palette)]]
        fills = zip(draft.fills, colours.tolist(), strict=True)
        drafts.append(Layer(fills=tuple(Shape(fill.rings, tuple(colour)) for fill, colour in fills)))
    return drafts


@lru_cache(4)
def free_edges(examples: tuple[Example, ...]) -> bool:
    """Whether the artist often changes colour where there is no line, as for a blaze or a blush."""
    shares, palette = [], palette_for(examples)
    for example in examples[:9]:
        lines = Layer.joined(example.layers[:-1])
        frame, size = canvas_around(lines.points, 8)
        labels = labels_of(example.layers[-1].framed(frame), palette, size)
        edges = cv2.morphologyEx(labels, cv2.MORPH_GRADIENT, None) > 0
        shares.append((cv2.dilate(render(lines.framed(frame), size), None, iterations=2)[edges] < 0.5).mean())
    return bool(np.mean(shares) > 0.1)


@lru_cache(4)
def leaves_blanks(examples: tuple[Example, ...]) -> bool:
    """Whether the artist leaves some of a layer's like areas white, as with every other petal."""
    found = [np.ones(1)]
    for example in examples[:9]:
        frame, size = canvas_around(Layer.joined(example.layers).points, 8)
        *lines, colours = (layer.framed(frame) for layer in example.layers)
        _, areas = cv2.connectedComponents((render(Layer.joined(lines), size) < 0.5).view(np.uint8), None, 4)
        paint = labels_of(colours, palette_for(examples), size) > 0
        shares = np.bincount(areas.ravel(), paint.ravel()) / np.bincount(areas.ravel()).clip(1)
        found += [shares[group] for group in siblings(areas, lines[1:], PEN)]
    return bool((np.concatenate(found) < 0.5).mean() > 0.1)
