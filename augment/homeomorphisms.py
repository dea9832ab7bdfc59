"""Engineered homeomorphisms: one-to-one on the whole plane, for any amount, and the identity at 0."""

import cmath
import math
from abc import abstractmethod
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from parade.augment.warp import GRAIN, Warp
from parade.ink.compiled import kernel
from parade.ink.geometry import Array

Plane: TypeAlias = tuple[Array, Array]
"""The x and the y of some points."""


@dataclass(frozen=True)
class Placed(Warp):
    """A shape of warp, put at (x, y), `radius` large, and turned clockwise by `angle` degrees.

    An `amount` of 1 or -1 is about as far as a drawing stays itself.
    """

    amount: float
    x: float = 0.0
    y: float = 0.0
    radius: float = 1.0
    angle: float = 0.0

    @staticmethod
    @abstractmethod
    def shape(x: Array, y: Array, amount: float) -> Plane:
        """The map at the origin, unturned, at radius 1. The opposite amount is its inverse."""

    @property
    def grain(self) -> float:
        return GRAIN * min(1, self.radius)

    @property
    def is_identity(self) -> bool:
        return self.amount == 0

    def push(self, z: Array) -> Array:
        return self._applied(z, self.amount)

    def pull(self, z: Array) -> Array:
        return self._applied(z, -self.amount)

    def _applied(self, z: Array, amount: float) -> Array:
        centre, unit = complex(self.x, self.y), cmath.rect(self.radius, math.radians(self.angle))
        x, y = self.shape(*_apart(z, centre, 1 / unit), float(amount))
        return _together(x, y, unit, centre).reshape(z.shape)


@kernel
def _apart(points: Array, centre: complex, unit: complex) -> Plane:
    """(z - centre) unit, as x and y, on which NumPy is several times faster than on complex numbers."""
    z = points.ravel()
    x, y = np.empty(len(z), np.float32), np.empty(len(z), np.float32)
    for i in range(len(z)):
        moved = (z[i] - np.complex64(centre)) * np.complex64(unit)
        x[i], y[i] = moved.real, moved.imag
    return x, y


@kernel
def _together(x: Array, y: Array, unit: complex, centre: complex) -> Array:
    z = np.empty(len(x), np.complex64)
    for i in range(len(x)):
        z[i] = complex(x[i], y[i]) * np.complex64(unit) + np.complex64(centre)
    return z


def _turned(x: Array, y: Array, angle: Array) -> Plane:
    return _product(x, y, np.cos(angle), np.sin(angle))


@kernel
def _product(x: Array, y: Array, cos: Array, sin: Array) -> Plane:
    return x * cos - y * sin, x * sin + y * cos


@kernel
def _radius(x: Array, y: Array) -> Array:
    radius: Array = np.sqrt(x * x + y * y)
    return radius


@dataclass(frozen=True)
class Swirl(Placed):
    """Turns the middle clockwise and leaves the rim."""

    @staticmethod
    def shape(x: Array, y: Array, amount: float) -> Plane:
        return _turned(x, y, 0.7 * amount * np.exp(-2 * (x * x + y * y)))


@dataclass(frozen=True)
class Bend(Placed):
    """Curls whatever stands out from the centre, more the farther it reaches, like a stem in wind."""

    @staticmethod
    def shape(x: Array, y: Array, amount: float) -> Plane:
        return _turned(x, y, 0.35 * amount * _radius(x, y))


@dataclass(frozen=True)
class Taper(Placed):
    """Wide below and narrow above, like a pear."""

    @staticmethod
    def shape(x: Array, y: Array, amount: float) -> Plane:
        return x * np.exp(0.45 * amount * np.tanh(y)), y


@dataclass(frozen=True)
class Wave(Placed):
    """Sways from side to side, once in every two radii of height."""

    @staticmethod
    def shape(x: Array, y: Array, amount: float) -> Plane:
        return x + 0.12 * amount * np.sin(math.pi * y), y


def _stretched(t: Array, gain: float) -> Array:
    """asinh(gain sinh(t)): slope `gain` at 0 and 1 far away. Its inverse is the same with 1 / gain."""
    # Written out, since NumPy's own sinh and arcsinh are several times slower than exp and log.
    size = np.abs(t)
    stretched: Array = np.copysign(size + np.log(_grown(np.exp(-2 * size), gain)), t)
    return stretched


@kernel
def _grown(small: Array, gain: float) -> Array:
    half = (np.float32(1) - small) * np.float32(gain / 2)
    grown: Array = half + np.sqrt(half * half + small)
    return grown


@dataclass(frozen=True)
class Sigmoid(Placed):
    """Lengthens one level band and moves the rest apart: a longer neck, or shorter legs."""

    @staticmethod
    def shape(x: Array, y: Array, amount: float) -> Plane:
        return x, _stretched(2.5 * y, 2**amount) / 2.5


@dataclass(frozen=True)
class Bulge(Placed):
    """Swells the middle, as under a lens. A negative amount pinches it."""

    @staticmethod
    def shape(x: Array, y: Array, amount: float) -> Plane:
        r = 2.5 * _radius(x, y) + 1e-9
        gain = _stretched(r, 1.7**amount) / r
        return x * gain, y * gain


@dataclass(frozen=True)
class Pinch(Bulge):
    """Draws the middle in."""

    @staticmethod
    def shape(x: Array, y: Array, amount: float) -> Plane:
        return Bulge.shape(x, y, -amount)


@dataclass(frozen=True)
class Power(Placed):
    """Height, counted from well above the figure, to a power: a large head on short legs."""

    @staticmethod
    def shape(x: Array, y: Array, amount: float) -> Plane:
        height = np.clip((y + 2) / 4, 0, 1)
        return x, y + 4 * (height ** (0.6**amount) - height)


@dataclass(frozen=True)
class Radial(Placed):
    """r -> r^p inside the unit disc: a small centre with long petals. Amount 2 is Greene's r^3."""

    @staticmethod
    def shape(x: Array, y: Array, amount: float) -> Plane:
        gain = np.clip(_radius(x, y), 1e-9, 1) ** (3 ** (amount / 2) - 1)
        return x * gain, y * gain

    @property
    def grain(self) -> float:
        return super().grain / 4


@dataclass(frozen=True)
class Moebius(Placed):
    """Enlarges the top and shrinks the bottom, and circles stay circles.

    It is (z - a) / (1 - conj(a) z) on a disc of two radii. Points beyond follow the disc's rim.
    """

    @staticmethod
    def shape(x: Array, y: Array, amount: float) -> Plane:
        z, a, scale = x + 1j * y, -1j * math.tanh(0.35 * amount), np.maximum(_radius(x, y), 2)
        slid = (z - a * scale) / (1 - a.conjugate() * z / scale)
        return slid.real.copy(), slid.imag.copy()


@dataclass(frozen=True)
class Disc(Placed):
    """Square to disc: draws the corners in, along their rays. A negative amount squares a circle."""

    @staticmethod
    def shape(x: Array, y: Array, amount: float) -> Plane:
        share = (x * x + 1e-12) / (x * x + y * y + 2e-12)
        # The 6-norm over the 2-norm: a square's own norm, less the creases along its diagonals.
        gain = (share**3 + (1 - share) ** 3) ** (amount / 6)
        return x * gain, y * gain

    @property
    def grain(self) -> float:
        return super().grain / 2


@dataclass(frozen=True)
class Zigzag(Placed):
    """A wave with corners, like a bolt of lightning."""

    @staticmethod
    def shape(x: Array, y: Array, amount: float) -> Plane:
        return x + 0.1 * amount * (np.abs(4 * y % 2 - 1) - 0.5), y

    @property
    def grain(self) -> float:
        return super().grain / 4


@dataclass(frozen=True)
class Crease(Placed):
    """Presses a V down into the middle, as in a frown."""

    @staticmethod
    def shape(x: Array, y: Array, amount: float) -> Plane:
        return x, y + 0.5 * amount * np.exp(-2 * np.sqrt(x * x + 0.004))

    @property
    def grain(self) -> float:
        return super().grain / 2


HOMEOMORPHISMS: dict[str, type[Placed]] = {
    kind.__name__.lower(): kind
    for kind in (
        Bend,
        Bulge,
        Crease,
        Disc,
        Moebius,
        Pinch,
        Power,
        Radial,
        Sigmoid,
        Swirl,
        Taper,
        Wave,
        Zigzag,
    )
}
