"""Warps given by a table of vectors: displacements, which are looked up, and velocities, which are followed.

Tables are square, complex, and span -`reach` to `reach`. Past their edge, the edge's value holds.
"""

import math
from dataclasses import dataclass
from functools import cache

import numpy as np

from parade.augment.warp import GRAIN, Warp, lattice
from parade.ink.compiled import kernel
from parade.ink.geometry import Array, as_points

PRECISION = 1e-4
"""Of numeric inverses, in half-sizes of the figure."""

f32 = np.float32


@kernel
def _between(table: Array, reach: float, z: complex) -> complex:
    """The table's bilinear value at a point."""
    last = len(table) - 1
    middle, scale, most = f32(last / 2), f32(last / (2 * reach)), f32(last * (1 - 2e-7))
    x, y = z.real * scale + middle, z.imag * scale + middle
    x, y = min(x, most) if x > 0 else f32(0), min(y, most) if y > 0 else f32(0)
    row, column, one = np.uintp(np.int32(y)), np.uintp(np.int32(x)), np.uintp(1)
    x, y = x - f32(np.int32(x)), y - f32(np.int32(y))
    a, b = table[row, column], table[row, column + one]
    c, d = table[row + one, column], table[row + one, column + one]
    wd = x * y
    wa, wb, wc = f32(1) - x - y + wd, x - wd, y - wd
    return complex(
        a.real * wa + b.real * wb + c.real * wc + d.real * wd,
        a.imag * wa + b.imag * wb + c.imag * wc + d.imag * wd,
    )


@kernel
def _displaced(table: Array, reach: float, z: Array, sign: float, rounds: int) -> Array:
    """Rounds of w <- z + sign table(w)."""
    start = z.ravel().astype(np.complex64)
    moved = start.copy()
    for _ in range(rounds):
        for i in range(len(moved)):
            moved[i] = start[i] + _between(table, reach, moved[i]) * f32(sign)
    return moved.reshape(z.shape)


@kernel
def _followed(table: Array, reach: float, z: Array, time: float, steps: int) -> Array:
    """By the midpoint rule."""
    moved, step = z.ravel().astype(np.complex64), f32(time / steps)
    for _ in range(steps):
        for i in range(len(moved)):
            halfway = moved[i] + _between(table, reach, moved[i]) * (step / f32(2))
            moved[i] += _between(table, reach, halfway) * step
    return moved.reshape(z.shape)


@kernel
def _product(left: Array, right: Array) -> Array:
    """Of two matrices. BLAS rounds differently on more threads, and a seed must give the same bytes."""
    product = np.zeros((len(left), right.shape[1]), f32)
    for row in range(len(left)):
        for k in range(len(right)):
            weight = left[row, k]
            for column in range(right.shape[1]):
                product[row, column] += weight * right[k, column]
    return product


@kernel
def _spline(down: Array, nodes: Array, across: Array) -> Array:
    return _product(down, _product(nodes.astype(f32).reshape(len(nodes), -1), across)).view(np.complex64)


@kernel
def _slope(table: Array, reach: float, stride: int) -> float:
    """The largest singular value among the Jacobians of every so many cells."""
    last, most = len(table) - 1, 0.0
    for row in range(0, last + 1, stride):
        for column in range(0, last + 1, stride):
            i, j = min(row, last - 1), min(column, last - 1)
            across, down = table[i, j + 1] - table[i, j], (table[i + 1, j] - table[i, j]) * 1j
            a, b = across - down, across + down
            most = max(most, np.sqrt((a * a.conjugate()).real) + np.sqrt((b * b.conjugate()).real))
    return most * last / (4 * reach)


def _complex(z: Array) -> Array:
    return np.ascontiguousarray(z, np.complex64)


def _table(vectors: Array) -> Array:
    """The kernels would read past the end of any other shape."""
    if vectors.shape != (len(vectors),) * 2 or len(vectors) < 2:
        raise ValueError(f"a table is a square of 2 x 2 or more, not {vectors.shape}")
    return _complex(vectors)


@dataclass(frozen=True, eq=False)
class _Tabled(Warp):
    table: Array
    reach: float
    slope: float
    spacing: float
    """Of the finest detail in the table."""

    @property
    def grain(self) -> float:
        return min(GRAIN, self.spacing)

    @property
    def is_identity(self) -> bool:
        return self.slope < 1e-4 and bool(np.abs(self.table).max() < 2e-5)


class Field(_Tabled):
    """Displacements that say, as in elasticdeform, where a point of the result is taken from.

    Their slope is below 1, so the map cannot fold, and its inverse is the limit of a contraction.
    """

    @classmethod
    def of(cls, table: Array, reach: float, steepest: float = 0.85, stride: int = 1) -> "Field":
        """A table steep enough to risk a fold is scaled down. It is smooth over `stride` cells."""
        table = _table(table)
        slope = _slope(table, reach, stride)
        if slope > steepest:
            table, slope = table * f32(steepest / slope), steepest
        return cls(table, reach, slope, 2 * reach * max(1, 0.8 * stride) / (len(table) - 1))

    def pull(self, z: Array) -> Array:
        return _displaced(self.table, self.reach, z, 1.0, 1)

    def push(self, z: Array) -> Array:
        # The first guess is out by about a tenth of the slope; each round multiplies that by the slope.
        rounds = round(math.log(30 * PRECISION) / math.log(max(self.slope, 1e-9)))
        return _displaced(self.table, self.reach, z, -1.0, 1 + rounds)


class Flow(_Tabled):
    """Points follow a steady velocity for one unit of time. Paths never cross, so nothing folds."""

    @classmethod
    def of(cls, velocity: Array, reach: float) -> "Flow":
        table = _table(velocity)
        return cls(table, reach, _slope(table, reach, 1), 2 * reach / (len(table) - 1))

    @property
    def _steps(self) -> int:
        """Each too short for one point to overtake another."""
        return 6 + math.ceil(3 * self.slope)

    def push(self, z: Array) -> Array:
        return _followed(self.table, self.reach, z, 1.0, self._steps)

    def pull(self, z: Array) -> Array:
        return _followed(self.table, self.reach, z, -1.0, self._steps)


def elastic(displacements: Array, reach: float = 1.25) -> Field:
    """Elastic deformation: a cubic spline through (nodes, nodes, 2) displacements, as x and y."""
    count = len(displacements)
    down, across = _spline_basis(count)
    table = _spline(down, displacements, across)
    return Field.of(table, reach, 0.6, len(table) // (4 * count - 4))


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
def _spline_basis(nodes: int) -> tuple[Array, Array]:
    """From node values to a finely sampled cubic spline with level ends: for columns, and rows of x, y."""
    at = np.linspace(0, nodes - 1, max(48 if nodes <= 5 else 96, 8 * (nodes - 1)) + 1)

    def b_splines(at: Array) -> Array:
        gap = np.abs(at[:, None] - np.arange(-1, nodes + 1))
        weights = (np.maximum(2 - gap, 0) ** 3 - 4 * np.maximum(1 - gap, 0) ** 3) / 6
        weights[:, 2] += weights[:, 0]
        weights[:, -3] += weights[:, -1]
        mirrored: Array = weights[:, 1:-1]
        return mirrored

    values = b_splines(at) @ np.linalg.inv(b_splines(np.arange(nodes)))
    # Straight lines between samples cut every bend on one side. Moved out by half, they are twice as close.
    values -= np.diff(np.pad(values, ((1, 1), (0, 0)), "reflect"), 2, axis=0) / 16
    return values.astype(f32), np.kron(values.T, np.eye(2)).astype(f32, order="C")
