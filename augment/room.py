"""Finding room for free details: clear of the sketch's lines and of one another, on the right side."""

from copy import copy

import numpy as np

from parade.augment.carry import moved
from parade.augment.examples import Detail
from parade.augment.ground import PEN, Ground, canvas_around, distances
from parade.ink.compiled import kernel
from parade.ink.geometry import Array, Frame, as_complex, as_points, look_up, spread
from parade.ink.layer import Layer

_OFFSETS = np.concatenate(
    [[0], *(r * np.exp(2j * np.pi * (np.arange(10) + r) / 10) for r in (0.3, 0.7, 1.2, 1.9, 2.8, 4.0))]
).astype(np.complex64)
_NEAR = _OFFSETS[np.abs(_OFFSETS) < 2]
_SIZES = np.array([1, 0.88, 0.76, 0.62], np.float32)
_FINE = 2
"""Distances are looked up in maps this many times finer than working pixels."""


class Room:
    """The space around a ground, which fills up as details are put in it."""

    def __init__(self, ground: Ground, pen: float, near: Array) -> None:
        """Details will be put `near` these points."""
        self.ground, self._pen = ground, pen
        shift, (width, height) = canvas_around(near, 16 * PEN)
        self._frame, size = shift.then(Frame(_FINE)), (width * _FINE, height * _FINE)
        self._to_lines = distances(ground.layer, self._frame, size)
        self._inside = ground.enclosure(self._frame, size)
        self._to_details = np.full_like(self._to_lines, 1e3)

    def emptied(self) -> "Room":
        room = copy(self)
        room._to_details = np.full_like(self._to_lines, 1e3)
        return room

    def put(self, layer: Layer) -> None:
        """Take up the space of a detail and of all that it encloses."""
        local, (width, height) = canvas_around(self._frame(layer.points), 8 * _FINE * self._pen)
        near = distances(layer, self._frame.then(local), (width, height), fill=True)
        x, y = round(-local.x), round(-local.y)
        window = self._to_details[max(y, 0) : max(y + height, 0), max(x, 0) : max(x + width, 0)]
        np.minimum(window, near[max(-y, 0) :, max(-x, 0) :][: len(window), : window.shape[1]], out=window)

    def emptiness(self, z: Array) -> Array:
        """How far each point is from the nearest detail."""
        return look_up(self._to_details, self._frame(as_points(z)))

    def settled(self, layer: Layer, detail: Detail, least: float = 0.6, spare: bool = False) -> Layer | None:
        """A detail shifted, and shrunk to no less than `least`, until it stands as clear as the artist's did.

        None if there is no room for it nearby. A `spare` one, which will not be missed, is held to more.
        """
        z, pen = as_complex(layer.points), self._pen
        centre, step = complex(z.sum()) / len(z), max(0.4 * spread(layer.points), pen)
        sizes, offsets = _SIZES[least <= _SIZES], _NEAR if spare else _OFFSETS
        centres = as_complex(self._frame(as_points(centre + offsets * step)))
        shape = (z[:: 1 + len(z) // 32] - centre) * _FINE
        wanted = min(float(detail.gaps.min()), 1.75 * pen), min(detail.room, 1.6 * pen), detail.inside, pen
        crowding, astray = _placings(
            self._to_lines, self._to_details, self._inside, centres, sizes, shape, detail.is_ring, wanted
        )
        # An outline too open to enclose anything must not cost a face its eyes.
        if not (spare and self.ground.is_closed):
            astray -= astray.min()
        way, size = _best(crowding, astray, offsets, sizes)
        if crowding[way, size] > (0.15 if spare else 0.3) or astray[way, size] > 0.5:
            return None
        return moved(layer, lambda z: centre + offsets[way] * step + sizes[size] * (z - centre))


@kernel
def _placings(
    to_lines: Array,
    to_details: Array,
    inside: Array,
    centres: Array,
    sizes: Array,
    shape: Array,
    is_ring: bool,
    wanted: tuple[float, float, float, float],
) -> tuple[Array, Array]:
    """For a shape at each centre and size: how crowded it is, in pens, and how much is on the wrong side.

    It is `wanted` so far from lines, so far from details, and with such a share inside; the last is the pen.
    """

    def pixel(z: complex) -> tuple[int, int]:
        x, y = min(z.real, inside.shape[1] - 1), min(z.imag, inside.shape[0] - 1)
        return int(y) if y > 0 else 0, int(x) if x > 0 else 0

    crowding, astray = np.empty((len(centres), len(sizes))), np.empty((len(centres), len(sizes)))
    for i, centre in enumerate(centres):
        for j, size in enumerate(sizes):
            lines, details, enclosed = np.float32(np.inf), np.float32(np.inf), 0
            for point in shape:
                at = pixel(centre + point * size)
                lines, details, enclosed = (
                    min(lines, to_lines[at]),
                    min(details, to_details[at]),
                    enclosed + inside[at],
                )
                if is_ring:
                    # Lying around an earlier detail is as bad as lying across it.
                    details = min(details, to_details[pixel(centre + point * (size / 2))])
            crowding[i, j] = (max(wanted[0] - float(lines), 0) + max(wanted[1] - float(details), 0)) / wanted[
                3
            ]
            astray[i, j] = abs(enclosed / len(shape) - wanted[2])
    return crowding, astray


@kernel
def _best(crowding: Array, astray: Array, offsets: Array, sizes: Array) -> tuple[int, int]:
    """The offset and the size that cure most for the least change."""
    least, best = np.inf, (0, 0)
    for i, offset in enumerate(offsets):
        for j, size in enumerate(sizes):
            cost = abs(offset) + 7 * (1 - size) + 25 * max(crowding[i, j] - 0.08, 0) + 20 * astray[i, j]
            if cost < least:
                least, best = cost, (i, j)
    return best
