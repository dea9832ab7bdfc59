"""Scores of added ink alone. The earlier stages are given, and counting them would flatter any model.

Everything is measured on masks in which the finished figure is `SIDE` pixels across.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import cv2
import numpy as np
from scipy.spatial.distance import cdist

from parade.augment.ground import Ground
from parade.augment.mend import loose_ends
from parade.ink.geometry import Array, Frame, as_complex, as_points, bounds
from parade.ink.layer import Layer
from parade.ink.render import render

SIDE = 200
NEAR = 6.0
"""Ink within this many pixels, 3% of the figure, is in the right place."""
_GRID = (np.arange(-10, 11, 2) + 1j * np.arange(-10, 11, 2)[:, None]).reshape(-1)


@dataclass(frozen=True, eq=False)
class Added:
    """A layer on its earlier ink, at the common scale."""

    layer: Layer
    ground: Layer
    pen: float

    @classmethod
    def of(cls, layer: Layer, ground: Layer, truth: Layer, pen: float) -> "Added":
        """`truth` only sets the scale, so that it is the same for every attempt at one drawing."""
        low, high = bounds(Layer.joined([ground, truth]).points)
        frame = Frame.taking((low + high) / 2, (SIDE, SIDE), SIDE / (high - low).max())
        return cls(
            Layer(layer.strokes.subdivided(1 / frame.scale), layer.fills).framed(frame),
            ground.framed(frame),
            pen * frame.scale,
        )

    @cached_property
    def points(self) -> Array:
        """Of the centre lines, where they are clear of the earlier ink."""
        return np.asarray(self.layer.points[Ground(self.ground).nearest(self.layer.points)[0] > self.pen])

    @cached_property
    def patches(self) -> Array:
        """What the ink looks like around a hundred places on it, as (N, 121)."""
        size = (2 * SIDE, 2 * SIDE)
        ink = cv2.GaussianBlur(render(self.layer, size) * (1 - render(self.ground, size)), (0, 0), 1.2)
        places = as_complex(self.points)[:: 1 + len(self.points) // 100]
        if not len(places):
            return np.zeros((1, len(_GRID)), np.float32)
        return np.asarray(cv2.remap(ink, as_points(places[:, None] + _GRID) - 0.5, None, cv2.INTER_LINEAR))

    @property
    def loose_ends(self) -> int:
        return len(loose_ends(self.layer.strokes, Ground(self.ground), self.pen)) if len(self.points) else 0


def overlap(a: Added, b: Added, near: float = NEAR) -> float:
    """The F-score of each one's ink lying near the other's."""
    if not len(a.points) or not len(b.points):
        return 0.0
    distances = cdist(a.points[::2], b.points[::2])
    precision, recall = ((distances.min(axis) <= near).mean() for axis in (1, 0))
    return float(2 * precision * recall / max(precision + recall, 1e-9))


def difference(a: Added, b: Added) -> float:
    """0 if two layers' lines lie within a pen's width of each other throughout, 1 if nowhere."""
    return 1 - overlap(a, b, max(a.pen, 2.0))


def realism_gap(made: Sequence[Added], real: Sequence[Added]) -> float | None:
    """How much farther made patches are from real ones than real ones are from each other: 0 is as real.

    It is taken both ways, so it rises for unreal strokes and also for too few kinds of stroke. A
    drawing is never compared with itself, so it takes at least two.
    """
    if len(real) < 2:
        return None

    def distance(these: Sequence[Added], those: Sequence[Added]) -> float:
        owners = np.repeat(np.arange(len(those)), [len(other.patches) for other in those])
        pool = np.concatenate([other.patches for other in those])
        norms, means = (pool**2).sum(1), []
        for number, one in enumerate(these):
            squared = (norms - 2 * one.patches @ pool.T)[:, owners != number].min(1) + (one.patches**2).sum(1)
            means.append(np.sqrt(np.maximum(squared, 0)).mean())
        return float(np.mean(means))

    return (distance(made, real) + distance(real, made)) / (2 * distance(real, real) + 1e-9) - 1


def colour_agreement(made: Array, truth: Array, lines: Array) -> float:
    """Of the pixels between the lines that either RGB picture colours, the share with the same colour."""
    paper = truth[0, 0].astype(int)
    coloured = ((np.abs(made - paper).max(2) > 12) | (np.abs(truth - paper).max(2) > 12)) & ~lines
    return float((np.abs(made.astype(int) - truth).max(2) <= 24)[coloured].mean()) if coloured.any() else 1.0
