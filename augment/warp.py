"""Warps: fold-free maps of the plane, their chains, and the affine ones.

A warp works in figure coordinates: the origin is the middle of the figure, y runs down, and the
figure's longer side runs from -1 to 1. So it looks the same at any resolution.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from parade.ink.compiled import kernel
from parade.ink.geometry import Array, as_complex, as_points

GRAIN = 0.06


class Warp(ABC):
    """Subclasses are frozen dataclasses, with the map and its inverse on x + iy."""

    @property
    def grain(self) -> float:
        """A distance over which the map is as good as linear."""
        return GRAIN

    @property
    def is_identity(self) -> bool:
        return False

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

    @property
    def grain(self) -> float:
        return min([warp.grain for warp in self.warps], default=GRAIN)

    @property
    def is_identity(self) -> bool:
        return all(warp.is_identity for warp in self.warps)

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

    @classmethod
    def of(cls, turn: complex, squash: complex = 0, shift: complex = 0) -> "Linear":
        """z -> turn z + squash conj(z) + shift."""
        x_axis, y_axis = turn + squash, 1j * (turn - squash)
        return cls(x_axis.real, y_axis.real, x_axis.imag, y_axis.imag, shift.real, shift.imag)

    @property
    def is_identity(self) -> bool:
        return (
            abs(self.xx - 1) + abs(self.yy - 1) + sum(map(abs, (self.xy, self.yx, self.dx, self.dy))) < 1e-6
        )

    def push(self, z: Array) -> Array:
        return affine(z, complex(self.xx, self.yx), complex(self.xy, self.yy), complex(self.dx, self.dy))

    def pull(self, z: Array) -> Array:
        area = self.xx * self.yy - self.xy * self.yx
        x_axis, y_axis = complex(self.yy, -self.yx) / area, complex(-self.xy, self.xx) / area
        return affine(z, x_axis, y_axis, -self.dx * x_axis - self.dy * y_axis)


@kernel
def affine(z: Array, x_axis: complex, y_axis: complex, origin: complex) -> Array:
    """origin + x x_axis + y y_axis, in one pass."""
    mapped = np.empty(z.shape, np.complex64)
    old, new = z.ravel(), mapped.ravel()
    a, b, c = np.complex64(x_axis), np.complex64(y_axis), np.complex64(origin)
    for i in range(len(old)):
        x, y = old[i].real, old[i].imag
        new[i] = complex(c.real + x * a.real + y * b.real, c.imag + x * a.imag + y * b.imag)
    return mapped


def lattice(reach: float, count: int) -> Array:
    """(count, count) points from -`reach` to `reach` both ways, as x + iy."""
    side = np.linspace(-reach, reach, count, dtype=np.float32)
    points: Array = side + 1j * side[:, None]
    return points
