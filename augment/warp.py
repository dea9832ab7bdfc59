"""Warps: fold-free maps of the plane, and the two that every recipe uses, affine and elastic.

A warp works in figure coordinates: the origin is the middle of the figure, y runs down, and the
figure's longer side runs from -1 to 1. So it looks the same at any resolution.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cache, cached_property

import cv2
import numpy as np
from numpy.typing import ArrayLike

from parade.ink.geometry import Array, as_complex, as_points


@dataclass(frozen=True)
class Warp(ABC):
    """Subclasses are frozen dataclasses of plain numbers, with the map and its inverse on x + iy."""

    @abstractmethod
    def push(self, z: Array) -> Array: ...

    @abstractmethod
    def pull(self, z: Array) -> Array: ...

    def __call__(self, points: ArrayLike) -> Array:
        """Where (..., 2) points go."""
        return as_points(self.push(as_complex(points)))

    def inverse(self, points: ArrayLike) -> Array:
        """Where (..., 2) points came from."""
        return as_points(self.pull(as_complex(points)))

    def __rshift__(self, other: "Warp") -> "Chain":
        return Chain((self, other))


@dataclass(frozen=True)
class Chain(Warp):
    """Warps one after another. The empty chain changes nothing."""

    warps: tuple[Warp, ...] = ()

    def push(self, z: Array) -> Array:
        for warp in self.warps:
            z = warp.push(z)
        return z

    def pull(self, z: Array) -> Array:
        for warp in reversed(self.warps):
            z = warp.pull(z)
        return z


@dataclass(frozen=True)
class Linear(Warp):
    """An affine map: (x, y) -> (xx x + xy y + dx, yx x + yy y + dy)."""

    xx: float = 1.0
    xy: float = 0.0
    yx: float = 0.0
    yy: float = 1.0
    dx: float = 0.0
    dy: float = 0.0

    def push(self, z: Array) -> Array:
        return _combine(z, complex(self.xx, self.yx), complex(self.xy, self.yy)) + complex(self.dx, self.dy)

    def pull(self, z: Array) -> Array:
        area = self.xx * self.yy - self.xy * self.yx
        z = z - complex(self.dx, self.dy)
        return _combine(z, complex(self.yy, -self.yx) / area, complex(-self.xy, self.xx) / area)


def _combine(z: Array, x_axis: complex, y_axis: complex) -> Array:
    combined: Array = z * ((x_axis - 1j * y_axis) / 2) + z.conj() * ((x_axis + 1j * y_axis) / 2)
    return combined


@dataclass(frozen=True)
class Grid(Warp):
    """Elastic deformation: a cubic spline through a square grid of displacements.

    The grid spans -`reach` to `reach`, row by row. As in elasticdeform, a displacement says where
    a point of the result is taken from. Displacements steep enough to fold are scaled down.
    """

    displacements: tuple[float, ...]
    """x and y of each node in turn."""
    reach: float = 1.25

    STEEPEST = 0.6

    @cached_property
    def _table(self) -> Array:
        nodes = round((len(self.displacements) / 2) ** 0.5)
        grid = np.array(self.displacements, np.float32).reshape(nodes, nodes, 2).transpose(2, 0, 1)
        values, slopes = _spline_basis(nodes)
        across = grid @ values.T
        # The largest singular value of the Jacobian, at a few points in each cell.
        stride = max(1, len(values) // (4 * nodes))
        a, c = values[::stride] @ (grid @ slopes[::stride].T)
        b, d = slopes[::stride] @ across[..., ::stride]
        steepest = float((np.hypot(a + d, c - b) + np.hypot(a - d, c + b)).max()) / (4 * self.reach)
        table: Array = cv2.merge(list(values @ (across * min(1, self.STEEPEST / max(steepest, 1e-9)))))
        return table

    def _displacement(self, z: Array) -> Array:
        unit = (len(self._table) - 1) / (2 * self.reach)
        return as_complex(sample(self._table, as_points(z * unit + self.reach * unit * (1 + 1j))))

    def pull(self, z: Array) -> Array:
        pulled: Array = z + self._displacement(z)
        return pulled

    def push(self, z: Array) -> Array:
        # A contraction, since the displacement's slope is below 1.
        guess = z
        for _ in range(12):
            guess = z - self._displacement(guess)
        return guess


def sample(table: Array, at: Array) -> Array:
    """Bilinear values of an (H, W, 2) table at (..., 2) positions; past its edge, the edge's."""
    flat = at.reshape(1, -1, 2)
    # OpenCV takes fewer than 32,767 positions a row.
    parts = [
        cv2.remap(table, flat[:, start : start + 32_000], None, cv2.INTER_LINEAR, None, cv2.BORDER_REPLICATE)
        for start in range(0, flat.shape[1], 32_000)
    ]
    found: Array = parts[0] if len(parts) == 1 else np.concatenate([flat[:, :0], *parts], 1)
    return found.reshape(at.shape)


@cache
def _spline_basis(nodes: int) -> tuple[Array, Array]:
    """Matrices from node values to a finely sampled cubic spline with level ends, and to its slope.

    The slope is by the grid's whole side.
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
    return values.astype(np.float32), np.gradient(values, 1 / (len(at) - 1), axis=0).astype(np.float32)
