"""Carrying one detail from the artist's drawing to a sketch, keeping its shape.

Points here are x + iy, so that a turn with a change of size is one complex number.
"""

from collections.abc import Callable

import numpy as np

from parade.augment.examples import Detail
from parade.augment.ground import Ground
from parade.augment.register import Fit, similarity
from parade.ink.compiled import summing_kernel
from parade.ink.geometry import Array, as_complex, as_points, spread
from parade.ink.layer import Layer

Map = Callable[[Array], Array]


def following(fit: Fit) -> Map:
    """The whole plane moved along with the fit's points."""
    return lambda z: _moving_least_squares(z, fit.source, fit.target, fit.similarity, soft=6.0, reach=150.0)


def posed(detail: Detail, fit: Fit) -> Layer:
    """The detail where the fit takes it, turned and sized but not squashed, unless it fills the figure."""
    follow, z, overall = following(fit), as_complex(detail.layer.points), fit.similarity
    few = z[:: 1 + len(z) // 24]
    there, size = follow(few), spread(as_points(few))
    turn = similarity(few, there) if size > 1 else overall
    # Halfway between the size of the place that it lands on and the size of the whole figure.
    turn *= (abs(overall) / abs(turn)) ** 0.5
    # What sticks far out, as a wing does, keeps to the figure's posture rather than to its root's slope.
    if detail.inside < 1:
        turn *= (overall / turn) ** (_share(3 * detail.gaps.mean() / fit.size - 0.3) * (1 - detail.inside))
    loose, shift = _share(2 * size / fit.size - 0.25) * detail.inside, (there - turn * few).sum() / len(few)

    def move(points: Array) -> Array:
        rigid: Array = shift + turn * points
        return rigid + loose * (follow(points) - rigid) if loose > 0.1 else rigid

    return moved(detail.layer, move)


def _share(value: float) -> float:
    return min(max(float(value), 0), 1)


def attached(layer: Layer, detail: Detail, fit: Fit, ground: Ground) -> tuple[Layer, float]:
    """A posed detail bent to touch where it touched; and how far from any line its contacts had landed."""
    follow = following(fit)
    anchors, feet = as_complex(detail.layer.points)[detail.contacts], detail.feet[detail.contacts]
    pulled, landed = ground.nearest(as_points(follow(feet)))
    offsets = (follow(anchors) - follow(feet)) / abs(fit.similarity)
    seats = as_complex(landed) + offsets * (detail.gaps[detail.contacts] <= 1.05 * detail.pen.width)
    handles = as_complex(layer.points)[detail.contacts]
    bent = moved(
        layer, lambda z: _moving_least_squares(z, handles, seats, 1.0, soft=1.0, reach=12.0, rigid=0.7)
    )
    return bent, float(pulled.mean())


def moved(layer: Layer, move: Map) -> Layer:
    return layer.moved(lambda points: as_points(move(as_complex(points))))


def _moving_least_squares(
    z: Array, source: Array, target: Array, far: complex, soft: float, reach: float, rigid: float = 0.0
) -> Array:
    """Schaefer et al. 2006: each point follows the similarity that fits the handles near it.

    Beyond `reach` from all handles, that gives way to `far`.
    `rigid`, from 0 to 1, holds the size to `far`'s.
    """
    z, source, target = (np.ascontiguousarray(points, np.complex64) for points in (z, source, target))
    return _least_squares(z, source, target, complex(far), soft, reach, rigid)


@summing_kernel
def _least_squares(
    points: Array, source: Array, target: Array, far: complex, soft: float, reach: float, rigid: float
) -> Array:
    """All is measured from the nearest handle, or sums in float32 would cancel."""
    moved, squared = np.empty(len(points), np.complex64), np.empty(len(source), np.float32)
    sx, sy, gx, gy = source.real.copy(), source.imag.copy(), target.real.copy(), target.imag.copy()
    for i, point in enumerate(points):
        total = hx = hy = tx = ty = along = across = own = np.float32(0)
        for k in range(len(squared)):
            squared[k] = (sx[k] - point.real) ** 2 + (sy[k] - point.imag) ** 2 + np.float32(soft * soft)
        nearest, least = 0, squared[0]
        for k in range(len(squared)):
            if squared[k] < least:
                nearest, least = k, squared[k]
        handle, start = source[nearest], target[nearest]
        for k in range(len(squared)):
            weight = np.float32(1) / (squared[k] * squared[k])
            x, y, u, v = sx[k] - handle.real, sy[k] - handle.imag, gx[k] - start.real, gy[k] - start.imag
            total, own = total + weight, own + weight * (x * x + y * y)
            hx, hy, tx, ty = hx + weight * x, hy + weight * y, tx + weight * u, ty + weight * v
            along, across = along + weight * (x * u + y * v), across + weight * (x * v - y * u)
        here, there, doubt = complex(hx, hy) / total, complex(tx, ty) / total, (least / reach) ** 2
        turn = complex(along, across) / total - here.conjugate() * there + doubt * far
        turn /= own / total - abs(here) ** 2 + doubt
        turn *= (abs(far) / (abs(turn) + 1e-9)) ** rigid
        moved[i] = start + there - turn * (here + handle - point)
    return moved
