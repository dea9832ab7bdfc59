"""Warps given by a table of vectors: displacements, which are looked up, and velocities, which are followed.

Tables are square, complex, and span -`reach` to `reach`. Past their edge, the edge's value holds.
"""

import math
from dataclasses import dataclass
from functools import cache

import cv2
import numpy as np

from parade.augment.warp import Warp, lattice
from parade.ink.geometry import Array, as_complex, as_points

PRECISION = 1e-4
"""Of numeric inverses, in half-sizes of the figure."""
ROW = 32_000
"""OpenCV looks up fewer than 32,767 positions a row."""


def _between(table: Array, at: Array) -> Array:
    """Bilinear values of a padded table at a contiguous (1, N, 1) row of complex positions, in cells."""
    if not 0 < at.shape[1] <= ROW:
        parts = [_between(table, at[:, start : start + ROW]) for start in range(0, at.shape[1], ROW)]
        return np.concatenate([at[:, :0], *parts], 1)
    found: Array = cv2.remap(table, at.view(np.float32), None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
    return found.view(np.complex64)[..., :1]


def _padded(table: Array) -> Array:
    """To four channels. With two, OpenCV is slower, and rounds positions to a 32nd of a cell."""
    return np.stack([table, np.zeros_like(table)], -1).astype(np.complex64).view(np.float32)


def steepest(across: Array, down: Array) -> float:
    """The largest singular value among Jacobians, from their complex derivatives by x and by y."""
    turned = 1j * down
    return float((np.abs(across - turned) + np.abs(across + turned)).max()) / 2


def _slope(table: Array, reach: float) -> float:
    corner = table[:-1, :-1]
    return steepest(table[:-1, 1:] - corner, table[1:, :-1] - corner) * (len(table) - 1) / (2 * reach)


@dataclass(frozen=True, eq=False)
class _Tabled(Warp):
    cells: Array
    """The vectors, padded, and measured in cells."""
    reach: float
    slope: float
    spacing: float
    """Of the finest detail in the table."""

    @property
    def grain(self) -> float:
        return min(super().grain, self.spacing)

    @property
    def is_identity(self) -> bool:
        return self.slope < 1e-4 and bool(np.abs(self.cells).max() < 1e-3)

    def _to_cells(self, z: Array) -> Array:
        middle = (len(self.cells) - 1) / 2
        return np.ascontiguousarray(
            z * (middle / self.reach) + complex(middle, middle), np.complex64
        ).reshape(1, -1, 1)

    def _moved(self, z: Array, by: Array) -> Array:
        moved: Array = z + by.reshape(z.shape) * (2 * self.reach / (len(self.cells) - 1))
        return moved


class Field(_Tabled):
    """Displacements that say, as in elasticdeform, where a point of the result is taken from.

    Their slope is below 1, so the map cannot fold, and its inverse is the limit of a contraction.
    """

    STEEPEST = 0.85

    @classmethod
    def of(cls, table: Array, reach: float) -> "Field":
        """A table steep enough to risk a fold is scaled down."""
        slope, cell = _slope(table, reach), 2 * reach / (len(table) - 1)
        tamed = min(1, cls.STEEPEST / max(slope, 1e-9))
        return cls(_padded(table * (tamed / cell)), reach, slope * tamed, cell)

    def pull(self, z: Array) -> Array:
        return self._moved(z, _between(self.cells, self._to_cells(z)))

    def push(self, z: Array) -> Array:
        at = self._to_cells(z)
        by = _between(self.cells, at)
        # The first guess is out by about a tenth of the slope; each round multiplies that by the slope.
        for _ in range(round(math.log(30 * PRECISION) / math.log(max(self.slope, 1e-9)))):
            by = _between(self.cells, at - by)
        return self._moved(z, -by)


class Grid(Field):
    """Elastic deformation: a cubic spline through (nodes, nodes, 2) displacements, as x and y."""

    STEEPEST = 0.6

    def __init__(self, displacements: Array, reach: float = 1.25) -> None:
        nodes, count = as_complex(displacements), len(displacements)
        values, values_t, few, few_slopes = _spline_basis(count)
        slope = steepest(few @ nodes @ few_slopes.T, few_slopes @ nodes @ few.T) / (2 * reach)
        tamed = min(1, self.STEEPEST / max(slope, 1e-9))
        rows = (nodes * (tamed * (len(values) - 1) / (2 * reach))) @ values_t
        cells = (values @ rows.view(np.float32)).reshape(len(values), -1, 4)
        super().__init__(cells, reach, slope * tamed, 2 * reach / (count - 1) / 5)


class Flow(_Tabled):
    """Points follow a steady velocity for one unit of time. Paths never cross, so nothing folds."""

    @classmethod
    def of(cls, velocity: Array, reach: float) -> "Flow":
        cell = 2 * reach / (len(velocity) - 1)
        return cls(_padded(velocity / cell), reach, _slope(velocity, reach), cell)

    def push(self, z: Array) -> Array:
        return self._followed(z, 1)

    def pull(self, z: Array) -> Array:
        return self._followed(z, -1)

    def _followed(self, z: Array, time: float) -> Array:
        """By the midpoint rule, in steps too short for one point to overtake another."""
        steps = 6 + math.ceil(3 * self.slope)
        start = at = self._to_cells(z)
        for _ in range(steps):
            halfway = at + _between(self.cells, at) * (time / steps / 2)
            at = at + _between(self.cells, halfway) * (time / steps)
        return self._moved(z, at - start)


def thin_plate(sources: Array, targets: Array, reach: float = 1.6) -> Field:
    """The warp of least bending that takes each of the sources, as x + iy, to its target (Bookstein)."""

    def basis(z: Array) -> Array:
        squared = np.abs(z[..., None] - targets) ** 2
        return np.concatenate([squared * np.log(squared + 1e-12), np.ones((*z.shape, 1)), as_points(z)], -1)

    rows = basis(targets)
    system = np.vstack([rows, np.pad(rows[:, -3:].T, ((0, 0), (0, 3)))])
    weights = np.linalg.solve(system, np.pad(sources - targets, (0, 3)))
    return Field.of(basis(lattice(reach, 65)) @ weights, reach)


@cache
def _spline_basis(nodes: int) -> tuple[Array, ...]:
    """Matrices from node values to a finely sampled cubic spline with level ends, and its padded transpose.

    Then, at a few points in each cell, to the spline and to its slope by the grid's whole side.
    """
    at = np.linspace(0, nodes - 1, max(96, 8 * (nodes - 1)) + 1)

    def b_splines(at: Array) -> Array:
        gap = np.abs(at[:, None] - np.arange(-1, nodes + 1))
        weights = (np.maximum(2 - gap, 0) ** 3 - 4 * np.maximum(1 - gap, 0) ** 3) / 6
        weights[:, 2] += weights[:, 0]
        weights[:, -3] += weights[:, -1]
        mirrored: Array = weights[:, 1:-1]
        return mirrored

    values = b_splines(at) @ np.linalg.inv(b_splines(np.arange(nodes)))
    slopes, stride = np.gradient(values, 1 / (len(at) - 1), axis=0), len(at) // (4 * nodes - 4)
    wide = (
        np.ascontiguousarray(part, np.complex64)
        for part in (np.kron(values.T, [1, 0]), values[::stride], slopes[::stride])
    )
    return values.astype(np.float32), *wide
