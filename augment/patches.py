"""Patches along a layer's strokes, which are all that its critic sees of it."""

from collections.abc import Sequence

import cv2
import numpy as np

from parade.augment.examples import Example
from parade.augment.ground import PEN, canvas_around
from parade.ink.geometry import Array
from parade.ink.layer import Layer, Pen
from parade.ink.render import render

REACH = int(4 * PEN)
_OFFSETS = np.arange(-REACH, REACH, 2)
VALUES = len(_OFFSETS) ** 2


def patches_of(layer: Layer, pen: Pen, count: int) -> Array:
    """(count, VALUES): its ink in the working pen, softened, around evenly spread points of its lines."""
    frame, size = canvas_around(layer.points, REACH + 1)
    layer = layer.penned(pen, Pen(PEN)).framed(frame)
    soft, points = cv2.GaussianBlur(render(layer, size), (7, 7), 1), layer.strokes.subdivided(1).points
    x, y = points[np.linspace(0, len(points) - 1, count).astype(int)].astype(int).T
    around = (_OFFSETS[:, None] * size[0] + _OFFSETS).ravel()
    return np.asarray(soft.take((y * size[0] + x)[:, None] + around))


def artist_patches(examples: Sequence[Example], index: int) -> Array:
    """Of layer `index` in all the drawings, facing both ways."""
    both = [way for example in examples for way in (example, example.mirrored)]
    return np.concatenate([patches_of(way.layers[index], way.pen, 16_000 // len(both)) for way in both])
