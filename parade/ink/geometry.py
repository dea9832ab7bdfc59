"""Points in the plane.

Points are float32 arrays of shape (N, 2), as (x, y) with y down. On a picture, pixel (0, 0) covers
the unit square, so its centre is (0.5, 0.5) and a change of resolution is a plain multiplication.
"""

import math
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

Array: TypeAlias = NDArray[Any]
Size: TypeAlias = tuple[int, int]
"""Width and height in pixels."""


def as_complex(points: ArrayLike) -> Array:
    """(..., 2) points as x + iy. Turning and scaling are then one multiplication."""
    return np.ascontiguousarray(points, np.float32).view(np.complex64)[..., 0]


def as_points(z: Array) -> Array:
    """The inverse of `as_complex`."""
    return np.ascontiguousarray(z, np.complex64)[..., None].view(np.float32)


def fixed_point(points: Array) -> Array:
    """As OpenCV's drawing functions take them, with `shift=4`."""
    return np.asarray(np.rint(points * 16 - 8), np.int32)


def bounds(points: Array) -> tuple[Array, Array]:
    """The top left and bottom right corners of the box around the points."""
    columns = np.ascontiguousarray(points.T)
    return columns.min(1), columns.max(1)


def spread(points: Array) -> float:
    """Root mean square distance from the centroid: a figure's size, whatever its pose."""
    z = as_complex(points)
    z = z - z.sum() / len(z)
    return math.sqrt(np.vdot(z, z).real / len(z))


def travelled(z: Array) -> Array:
    """How far each point, as x + iy, lies along the path through them all."""
    return np.concatenate([[0], np.cumsum(np.abs(np.diff(z)))])


def tips_of(z: Array, starts: Array, ends: Array) -> tuple[Array, Array]:
    """The rows of both ends of some paths through `z`, and the way that each end points, as x + iy."""
    tips = np.concatenate([starts, ends])
    return tips, z[tips] - z[np.concatenate([np.minimum(starts + 3, ends), np.maximum(ends - 3, starts)])]


def look_up(image: Array, points: Array) -> Array:
    """The pixel under each of the (..., 2) points; past the edge, the nearest one."""
    x = np.maximum(np.minimum(points[..., 0], image.shape[1] - 1), 0).astype(np.intp)
    y = np.maximum(np.minimum(points[..., 1], image.shape[0] - 1), 0).astype(np.intp)
    found: Array = image[y, x]
    return found


@dataclass(frozen=True)
class Frame:
    """A change of origin and unit: p -> p * scale + (x, y)."""

    scale: float = 1.0
    x: float = 0.0
    y: float = 0.0

    def __call__(self, points: Array) -> Array:
        return as_points(as_complex(points) * self.scale + complex(self.x, self.y))

    @classmethod
    def taking(cls, point: ArrayLike, to: ArrayLike, scale: float = 1.0) -> "Frame":
        """The frame of this scale that puts `point` at `to`."""
        x, y = np.asarray(to) - np.asarray(point) * scale
        return cls(float(scale), float(x), float(y))

    @property
    def inverse(self) -> "Frame":
        return Frame(1 / self.scale, -self.x / self.scale, -self.y / self.scale)

    def then(self, other: "Frame") -> "Frame":
        return Frame(self.scale * other.scale, self.x * other.scale + other.x, self.y * other.scale + other.y)
