"""Questions about ink in working pixels: how far is it, what does it enclose, what hangs together."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import cv2
import numpy as np

from parade.ink.geometry import (
    Array,
    Frame,
    Size,
    as_complex,
    as_points,
    bounds,
    fixed_point,
    look_up,
    spread,
)
from parade.ink.layer import Layer, Strokes
from parade.ink.nearby import nearest_on

PEN = 3.0
"""The width of a line in working pixels, the scale at which drafts are made and networks see."""


@dataclass(frozen=True, eq=False)
class Ground:
    """The ink that a new layer is drawn on."""

    layer: Layer

    @cached_property
    def _enclosed(self) -> tuple[Frame, Array]:
        # A broad pen closes the small gaps that a quick outline has.
        frame, mask = solid(self.layer, 3 * PEN)
        return frame, cv2.erode(mask, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (int(3 * PEN) | 1,) * 2))

    @cached_property
    def is_closed(self) -> bool:
        """Whether the lines enclose a body, and not just an eye or a hoof."""
        return bool(self._enclosed[1].sum() > 0.7 * spread(self.layer.strokes.subdivided(0.7).points) ** 2)

    def nearest(self, points: Array) -> tuple[Array, Array]:
        """Each point's distance from the centre lines, and the nearest point on them."""
        return nearest_on(points, self.layer.strokes.points, self.layer.strokes.ids)[:2]

    def encloses(self, points: Array) -> Array:
        frame, mask = self._enclosed
        return look_up(mask, frame(points)) > 0

    def enclosure(self, frame: Frame, size: Size) -> Array:
        """`encloses`, as 0 or 1, for each pixel of a canvas."""
        own, mask = self._enclosed
        onto = own.inverse.then(frame)
        shift = (onto.scale - 1) / 2
        matrix = np.array([[onto.scale, 0, onto.x + shift], [0, onto.scale, onto.y + shift]])
        return np.asarray(cv2.warpAffine(mask, matrix, size, flags=cv2.INTER_NEAREST))

    def seated(self, strokes: Strokes, drawn: float, pen: float) -> Strokes:
        """Strokes that touch the ink when `drawn` wide, pulled in until they do so when `pen` wide.

        Their ends go well into the line, where the artist's pen would have started.
        """
        gaps, feet = self.nearest(strokes.points)
        rows, z = dips(gaps, strokes.ids, 1.05 * drawn), as_complex(strokes.points)
        if not len(rows):
            return strokes
        wanted = gaps[rows] * min(1, pen / drawn) ** 2
        wanted = np.where(
            np.isin(rows, [strokes.starts, strokes.ends]), np.minimum(wanted, 0.35 * pen), wanted
        )
        pulls = (as_complex(feet) - z)[rows] * (1 - wanted / (gaps[rows] + 1e-6))
        weight = np.exp(-((np.abs(z[:, None] - z[rows]) / (1.5 * drawn)) ** 2))
        return replace(strokes, points=as_points(z + weight @ pulls / np.maximum(weight.sum(1), 1)))


def dips(gaps: Array, ids: Array, within: float) -> Array:
    """The rows where a stroke comes nearest to the earlier ink, if it touches it there."""
    before = np.where(np.diff(ids, prepend=-1), np.inf, np.roll(gaps, 1))
    after = np.where(np.diff(ids, append=-1), np.inf, np.roll(gaps, -1))
    return np.flatnonzero((gaps < within) & (gaps <= before) & (gaps <= after))


def canvas_around(points: Array, margin: float, multiple: int = 1) -> tuple[Frame, Size]:
    """A canvas of whole pixels that holds the points, and the shift on to it."""
    low, high = bounds(points)
    corner = np.floor(low - margin)
    width, height = (np.ceil((high + margin - corner) / multiple).astype(int) * multiple).tolist()
    return Frame.taking(corner, (0, 0)), (width, height)


def distances(layer: Layer, frame: Frame, size: Size, fill: bool = False) -> Array:
    """A map, in the frame, of how far the centre lines are, or with `fill` their closed shapes."""
    paper = np.ones(size[::-1], np.uint8)
    paths = _fixed_paths(layer, frame)
    cv2.polylines(paper, paths, False, 0, shift=4)
    if fill:
        cv2.fillPoly(paper, [path for path in paths if (path[0] == path[-1]).all()], 0, shift=4)
    far: Array = cv2.distanceTransform(paper, cv2.DIST_L2, 5)
    far *= 1 / frame.scale
    return far


def _fixed_paths(layer: Layer, frame: Frame) -> list[Array]:
    points = fixed_point(frame(layer.strokes.points))
    return [points[start:end] for start, end in pairwise([*layer.strokes.starts.tolist(), len(points)])]


def solid(layer: Layer, width: float) -> tuple[Frame, Array]:
    """A mask of the lines at this width and all that they enclose, and the frame on to the mask."""
    frame, size = canvas_around(layer.points, width + 2)
    mask = np.zeros(size[::-1], np.uint8)
    cv2.polylines(mask, _fixed_paths(layer, frame), False, 1, max(1, round(width) - 1), shift=4)
    contours, _ = cv2.findContours(mask, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
    return frame, cv2.drawContours(mask, contours, -1, 1, cv2.FILLED)


def details_of(layer: Layer, width: float) -> list[Layer]:
    """The parts that are connected at this line width, each with whatever it encloses, largest first."""
    if not len(layer.strokes):
        return []
    frame, mask = solid(layer, width)
    count, labels = cv2.connectedComponents(mask)
    labels = cv2.dilate(labels.astype(np.uint16), None) * (mask == 0) + labels
    strokes = layer.strokes
    label = np.repeat(
        look_up(labels, frame(strokes.points[strokes.starts])), strokes.ends + 1 - strokes.starts
    )
    owners = [look_up(labels, frame(fill.rings[0])).max() for fill in layer.fills]
    parts = [
        replace(
            layer,
            strokes=strokes[label == number],
            fills=tuple(fill for fill, owner in zip(layer.fills, owners, strict=True) if owner == number),
        )
        for number in range(count)
        if (label == number).any()
    ]
    return sorted(parts, key=lambda part: -len(part.points))
