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

    @abstractmethod
    def back(self, z: Array) -> Array:
        """The inverse of `there`."""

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

    def back(self, z: Array) -> Array:
        return _turned(z, -0.7 * self.amount * np.exp(-2 * np.abs(z) ** 2))


@dataclass(frozen=True)
class Bend(Placed):
    """Curls whatever stands out from the centre, more the farther it reaches, like a stem in wind."""

    def there(self, z: Array) -> Array:
        return _turned(z, 0.35 * self.amount * np.abs(z))

    def back(self, z: Array) -> Array:
        return _turned(z, -0.35 * self.amount * np.abs(z))


@dataclass(frozen=True)
class Taper(Placed):
    """Wide below and narrow above, like a pear."""

    def there(self, z: Array) -> Array:
        return _xy(z.real * np.exp(0.45 * self.amount * np.tanh(z.imag)), z.imag)

    def back(self, z: Array) -> Array:
        return _xy(z.real * np.exp(-0.45 * self.amount * np.tanh(z.imag)), z.imag)


@dataclass(frozen=True)
class Wave(Placed):
    """Sways from side to side, once in every two radii of height."""

    def there(self, z: Array) -> Array:
        swayed: Array = z + 0.12 * self.amount * np.sin(math.pi * z.imag)
        return swayed

    def back(self, z: Array) -> Array:
        swayed: Array = z - 0.12 * self.amount * np.sin(math.pi * z.imag)
        return swayed


def _stretched(t: Array, gain: float) -> Array:
    """asinh(gain sinh(t)): slope `gain` at 0 and 1 far away. Its inverse is the same with 1 / gain."""
    near = np.clip(t, -20, 20)
    stretched: Array = np.arcsinh(gain * np.sinh(near)) + (t - near)
    return stretched


@dataclass(frozen=True)
class Sigmoid(Placed):
    """Lengthens one level band and moves the rest apart: a longer neck, or shorter legs."""

    def there(self, z: Array) -> Array:
        return _xy(z.real, _stretched(2.5 * z.imag, 2**self.amount) / 2.5)

    def back(self, z: Array) -> Array:
        return _xy(z.real, _stretched(2.5 * z.imag, 2**-self.amount) / 2.5)


@dataclass(frozen=True)
class Bulge(Placed):
    """Swells the middle, as under a lens. A negative amount pinches it."""

    def there(self, z: Array) -> Array:
        return self._magnified(z, 1.7**self.amount)

    def back(self, z: Array) -> Array:
        return self._magnified(z, 1.7**-self.amount)

    @staticmethod
    def _magnified(z: Array, gain: float) -> Array:
        r = 2.5 * np.abs(z) + 1e-9
        magnified: Array = z * (_stretched(r, gain) / r)
        return magnified


HOMEOMORPHISMS: dict[str, type[Placed]] = {
    "bend": Bend,
    "bulge": Bulge,
    "sigmoid": Sigmoid,
    "swirl": Swirl,
    "taper": Taper,
    "wave": Wave,
}
