"""Finding room for free details: clear of the sketch's lines and of one another, on the right side."""

import cv2
import numpy as np

from parade.augment.examples import Detail
from parade.augment.ground import Ground, canvas_around
from parade.ink.geometry import Array, Frame, as_complex, as_points, fixed_point, look_up
from parade.ink.layer import Layer

_OFFSETS = np.concatenate(
    [[0], *(r * np.exp(2j * np.pi * (np.arange(10) + r) / 10) for r in (0.3, 0.7, 1.2, 1.9, 2.8, 4.0))]
).astype(np.complex64)
_SIZES = np.array([1, 0.88, 0.76, 0.62], np.float32)
_FINE = 2
"""Distances are looked up in maps this many times finer than working pixels."""


class Room:
    """The space around a ground, which fills up as details are put in it."""

    def __init__(self, ground: Ground, pen: float) -> None:
        self._ground, self._pen = ground, pen
        shift, size = canvas_around(ground.layer.points, 100)
        self._frame = shift.then(Frame(_FINE))
        self._to_lines = self._distances(ground.layer, self._frame, (size[0] * _FINE, size[1] * _FINE))
        self._to_details = np.full_like(self._to_lines, 1e3)

    def put(self, layer: Layer) -> None:
        """Take up the space of a detail and of all that it encloses."""
        local, (width, height) = canvas_around(self._frame(layer.points), 8 * _FINE * self._pen)
        near = self._distances(layer, self._frame.then(local), (width, height), fill=True)
        x, y = round(-local.x), round(-local.y)
        window = self._to_details[max(y, 0) : max(y + height, 0), max(x, 0) : max(x + width, 0)]
        np.minimum(window, near[max(-y, 0) :, max(-x, 0) :][: len(window), : window.shape[1]], out=window)

    def emptiness(self, z: Array) -> Array:
        """How far each point is from the nearest detail."""
        return look_up(self._to_details, self._frame(as_points(z)))

    def faults(self, z: Array, detail: Detail) -> tuple[Array, Array]:
        """For (K, N) placings of a detail's points: how crowded each is, in pens, and how much of it is on
        the wrong side of the outline."""
        points = as_points(z)
        at = self._frame(points)
        to_details = look_up(self._to_details, at).min(1)
        if detail.is_ring:
            # Lying around an earlier detail is as bad as lying across it.
            middle = at.mean(1, keepdims=True)
            to_details = np.minimum(to_details, look_up(self._to_details, (at + middle) / 2).min(1))
        crowding = np.maximum(
            min(detail.gaps.min(), 1.75 * self._pen) - look_up(self._to_lines, at).min(1), 0
        )
        crowding += np.maximum(min(detail.room, 1.6 * self._pen) - to_details, 0)
        return crowding / self._pen, np.abs(self._ground.encloses(points).mean(1) - detail.inside)

    def settled(self, layer: Layer, detail: Detail, least: float = 0.6, spare: bool = False) -> Layer | None:
        """A detail shifted, and shrunk to no less than `least`, until it stands as clear as the artist's did.

        None if there is no room for it nearby. A `spare` one, which will not be missed, is held to more.
        """
        z = as_complex(layer.points)
        centre, few = z.mean(), z[:: 1 + len(z) // 32]
        step = max(0.4 * float(z.std()), self._pen)
        choices = np.meshgrid(_SIZES[least <= _SIZES], _OFFSETS[np.abs(_OFFSETS) < (2 if spare else 5)])
        sizes, offsets = (grid.reshape(-1) for grid in choices)
        placings = centre + offsets[:, None] * step + sizes[:, None] * (few - centre)
        crowding, astray = self.faults(placings, detail)
        # An outline too open to enclose anything must not cost a face its eyes.
        if not (spare and self._ground.is_closed):
            astray -= astray.min()
        fault = 25 * np.maximum(crowding - 0.08, 0) + 20 * astray
        best = np.argmin(np.abs(offsets) + 7 * (1 - sizes) + fault)
        if crowding[best] > (0.15 if spare else 0.3) or astray[best] > 0.5:
            return None
        shift = centre + offsets[best] * step
        return layer.moved(lambda points: as_points(shift + sizes[best] * (as_complex(points) - centre)))

    @staticmethod
    def _distances(layer: Layer, frame: Frame, size: tuple[int, int], fill: bool = False) -> Array:
        paper = np.ones(size[::-1], np.uint8)
        paths = [fixed_point(frame(path)) for path in layer.strokes.paths]
        cv2.polylines(paper, paths, False, 0, shift=4)
        if fill:
            cv2.fillPoly(paper, [path for path in paths if (path[0] == path[-1]).all()], 0, shift=4)
        return np.asarray(cv2.distanceTransform(paper, cv2.DIST_L2, 5) / _FINE)
