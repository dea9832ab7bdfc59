"""Engineered homeomorphisms: one-to-one on the whole plane, for any amount, and the identity at 0."""

import cmath
import math
from abc import abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import TypeAlias

import numpy as np
from numba.extending import register_jitable

from parade.augment.warp import GRAIN, Warp
from parade.ink.compiled import kernel
from parade.ink.geometry import Array

Point: TypeAlias = tuple[float, float]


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
    def shape(x: float, y: float, amount: float) -> Point:
        """The map at the origin, unturned, at radius 1, compiled. The opposite amount is its inverse."""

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
        return _over_points(self.shape)(z, centre, unit, float(amount))


@cache
def _over_points(
    shape: Callable[[float, float, float], Point],
) -> Callable[[Array, complex, complex, float], Array]:
    """A shape as one compiled loop."""
    register_jitable(error_model="numpy", inline="always")(shape)

    @kernel
    def placed(z: Array, centre: complex, unit: complex, amount: float) -> Array:
        moved = np.empty(z.shape, np.complex64)
        old, new, inward = z.ravel(), moved.ravel(), 1 / unit
        for i in range(len(old)):
            own = (old[i] - centre) * inward
            x, y = shape(own.real, own.imag, amount)
            new[i] = complex(x, y) * unit + centre
        return moved

    return placed


@kernel
def _turned(x: float, y: float, angle: float) -> Point:
    cos, sin = math.cos(np.float32(angle)), math.sin(np.float32(angle))
    return x * cos - y * sin, x * sin + y * cos


@kernel
def _radius(x: float, y: float) -> float:
    return math.sqrt(x * x + y * y)


@dataclass(frozen=True)
class Swirl(Placed):
    """Turns the middle clockwise and leaves the rim."""

    @staticmethod
    def shape(x: float, y: float, amount: float) -> Point:
        return _turned(x, y, 0.7 * amount * math.exp(-2 * (x * x + y * y)))


@dataclass(frozen=True)
class Bend(Placed):
    """Curls whatever stands out from the centre, more the farther it reaches, like a stem in wind."""

    @staticmethod
    def shape(x: float, y: float, amount: float) -> Point:
        return _turned(x, y, 0.35 * amount * _radius(x, y))


@dataclass(frozen=True)
class Taper(Placed):
    """Wide below and narrow above, like a pear."""

    @staticmethod
    def shape(x: float, y: float, amount: float) -> Point:
        return x * math.exp(0.45 * amount * (1 - 2 / (1 + math.exp(2 * y)))), y


@dataclass(frozen=True)
class Wave(Placed):
    """Sways from side to side, once in every two radii of height."""

    @staticmethod
    def shape(x: float, y: float, amount: float) -> Point:
        return x + 0.12 * amount * math.sin(np.float32(math.pi * y)), y


@kernel
def _stretched(t: float, gain: float) -> float:
    """asinh(gain sinh(t)): slope `gain` at 0 and 1 far away. Its inverse is the same with 1 / gain."""
    # Written out, which is several times faster and cannot overflow.
    small = math.exp(-2 * abs(t))
    half = (1 - small) * gain / 2
    return math.copysign(abs(t) + math.log(half + math.sqrt(half * half + small)), t)


@dataclass(frozen=True)
class Sigmoid(Placed):
    """Lengthens one level band and moves the rest apart: a longer neck, or shorter legs."""

    @staticmethod
    def shape(x: float, y: float, amount: float) -> Point:
        return x, _stretched(2.5 * y, 2**amount) / 2.5


@dataclass(frozen=True)
class Bulge(Placed):
    """Swells the middle, as under a lens. A negative amount pinches it."""

    @staticmethod
    def shape(x: float, y: float, amount: float) -> Point:
        r = 2.5 * _radius(x, y) + 1e-9
        gain = _stretched(r, 1.7**amount) / r
        return x * gain, y * gain


@dataclass(frozen=True)
class Pinch(Bulge):
    """Draws the middle in."""

    def _applied(self, z: Array, amount: float) -> Array:
        return super()._applied(z, -amount)


@dataclass(frozen=True)
class Power(Placed):
    """Height, counted from well above the figure, to a power: a large head on short legs."""

    @staticmethod
    def shape(x: float, y: float, amount: float) -> Point:
        height = min(max((y + 2) / 4, 0), 1)
        return x, y + 4 * (height ** (0.6**amount) - height)


@dataclass(frozen=True)
class Radial(Placed):
    """r -> r^p inside the unit disc: a small centre with long petals. Amount 2 is Greene's r^3."""

    @staticmethod
    def shape(x: float, y: float, amount: float) -> Point:
        gain = min(max(_radius(x, y), 1e-9), 1) ** (3 ** (amount / 2) - 1)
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
    def shape(x: float, y: float, amount: float) -> Point:
        z, a, scale = x + 1j * y, -1j * math.tanh(0.35 * amount), max(_radius(x, y), 2)
        slid = (z - a * scale) / (1 - a.conjugate() * z / scale)
        return slid.real, slid.imag


@dataclass(frozen=True)
class Disc(Placed):
    """Square to disc: draws the corners in, along their rays. A negative amount squares a circle."""

    @staticmethod
    def shape(x: float, y: float, amount: float) -> Point:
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
    def shape(x: float, y: float, amount: float) -> Point:
        return x + 0.1 * amount * (abs(4 * y % 2 - 1) - 0.5), y

    @property
    def grain(self) -> float:
        return super().grain / 4


@dataclass(frozen=True)
class Crease(Placed):
    """Presses a V down into the middle, as in a frown."""

    @staticmethod
    def shape(x: float, y: float, amount: float) -> Point:
        return x, y + 0.5 * amount * math.exp(-2 * math.sqrt(x * x + 0.004))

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
