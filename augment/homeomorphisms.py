"""Engineered homeomorphisms: one-to-one on the whole plane, for any amount, and the identity at 0."""

import cmath
import math
from abc import abstractmethod
from dataclasses import dataclass

import numpy as np

from parade.augment.warp import Warp
from parade.ink.geometry import Array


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

    @abstractmethod
    def there(self, z: Array) -> Array:
        """The map at the origin, unturned, at radius 1."""

    def back(self, z: Array) -> Array:
        """The inverse of `there`. For every shape here, that is the opposite amount."""
        return type(self)(-self.amount).there(z)

    @property
    def grain(self) -> float:
        return super().grain * min(1, self.radius)

    @property
    def is_identity(self) -> bool:
        return self.amount == 0

    def push(self, z: Array) -> Array:
        centre, unit = complex(self.x, self.y), cmath.rect(self.radius, math.radians(self.angle))
        return self.there((z - centre) * (1 / unit)) * unit + centre

    def pull(self, z: Array) -> Array:
        centre, unit = complex(self.x, self.y), cmath.rect(self.radius, math.radians(self.angle))
        return self.back((z - centre) * (1 / unit)) * unit + centre


def _turned(z: Array, angle: Array) -> Array:
    """z exp(i angle); NumPy's complex exponential is several times slower than this."""
    turn = np.empty_like(z)
    turn.real, turn.imag = np.cos(angle), np.sin(angle)
    turned: Array = z * turn
    return turned


def _xy(x: Array, y: Array) -> Array:
    z = np.empty(x.shape, np.complex64)
    z.real, z.imag = x, y
    return z


@dataclass(frozen=True)
class Swirl(Placed):
    """Turns the middle clockwise and leaves the rim."""

    def there(self, z: Array) -> Array:
        return _turned(z, 0.7 * self.amount * np.exp(-2 * np.abs(z) ** 2))


@dataclass(frozen=True)
class Bend(Placed):
    """Curls whatever stands out from the centre, more the farther it reaches, like a stem in wind."""

    def there(self, z: Array) -> Array:
        return _turned(z, 0.35 * self.amount * np.abs(z))


@dataclass(frozen=True)
class Taper(Placed):
    """Wide below and narrow above, like a pear."""

    def there(self, z: Array) -> Array:
        return _xy(z.real * np.exp(0.45 * self.amount * np.tanh(z.imag)), z.imag)


@dataclass(frozen=True)
class Wave(Placed):
    """Sways from side to side, once in every two radii of height."""

    def there(self, z: Array) -> Array:
        swayed: Array = z + 0.12 * self.amount * np.sin(math.pi * z.imag)
        return swayed


def _stretched(t: Array, gain: float) -> Array:
    """asinh(gain sinh(t)): slope `gain` at 0 and 1 far away. Its inverse is the same with 1 / gain."""
    # Written out, since NumPy's own sinh and arcsinh are several times slower than exp and log.
    size = np.abs(t)
    small = np.exp(-2 * np.minimum(size, 20))
    half = (1 - small) * (gain / 2)
    stretched: Array = np.copysign(size + np.log(half + np.sqrt(half * half + small)), t)
    return stretched


@dataclass(frozen=True)
class Sigmoid(Placed):
    """Lengthens one level band and moves the rest apart: a longer neck, or shorter legs."""

    def there(self, z: Array) -> Array:
        return _xy(z.real, _stretched(2.5 * z.imag, 2**self.amount) / 2.5)


@dataclass(frozen=True)
class Bulge(Placed):
    """Swells the middle, as under a lens. A negative amount pinches it."""

    def there(self, z: Array) -> Array:
        r = 2.5 * np.abs(z) + 1e-9
        magnified: Array = z * (_stretched(r, 1.7**self.amount) / r)
        return magnified


@dataclass(frozen=True)
class Pinch(Bulge):
    """Draws the middle in."""

    def there(self, z: Array) -> Array:
        return Bulge(-self.amount).there(z)


@dataclass(frozen=True)
class Power(Placed):
    """Height, counted from well above the figure, to a power: a large head on short legs."""

    def there(self, z: Array) -> Array:
        height = np.clip((z.imag + 2) / 4, 0, 1)
        return _xy(z.real, z.imag + 4 * (height ** (0.6**self.amount) - height))


@dataclass(frozen=True)
class Radial(Placed):
    """r -> r^p inside the unit disc: a small centre with long petals. Amount 2 is Greene's r^3."""

    def there(self, z: Array) -> Array:
        drawn_in: Array = z * np.clip(np.abs(z), 1e-9, 1) ** (3 ** (self.amount / 2) - 1)
        return drawn_in

    @property
    def grain(self) -> float:
        return super().grain / 4


@dataclass(frozen=True)
class Moebius(Placed):
    """Enlarges the top and shrinks the bottom, and circles stay circles.

    It is (z - a) / (1 - conj(a) z) on a disc of two radii. Points beyond follow the disc's rim.
    """

    def there(self, z: Array) -> Array:
        a, scale = -1j * math.tanh(0.35 * self.amount), np.maximum(np.abs(z), 2)
        slid: Array = (z - a * scale) / (1 - a.conjugate() * z / scale)
        return slid


@dataclass(frozen=True)
class Disc(Placed):
    """Square to disc: draws the corners in, along their rays. A negative amount squares a circle."""

    def there(self, z: Array) -> Array:
        x, y = z.real**2 + 1e-12, z.imag**2 + 1e-12
        share = x / (x + y)
        # The 6-norm over the 2-norm: a square's own norm, less the creases along its diagonals.
        rounded: Array = z * (share**3 + (1 - share) ** 3) ** (self.amount / 6)
        return rounded

    @property
    def grain(self) -> float:
        return super().grain / 2


@dataclass(frozen=True)
class Zigzag(Placed):
    """A wave with corners, like a bolt of lightning."""

    def there(self, z: Array) -> Array:
        jagged: Array = z + 0.1 * self.amount * (np.abs(4 * z.imag % 2 - 1) - 0.5)
        return jagged

    @property
    def grain(self) -> float:
        return super().grain / 4


@dataclass(frozen=True)
class Crease(Placed):
    """Presses a V down into the middle, as in a frown."""

    def there(self, z: Array) -> Array:
        creased: Array = z + 0.5j * self.amount * np.exp(-2 * np.sqrt(z.real**2 + 0.004))
        return creased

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
