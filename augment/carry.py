"""Carrying one detail from the artist's drawing to a sketch, keeping its shape.

Points here are x + iy, so that a turn with a change of size is one complex number.
"""

from collections.abc import Callable

import numpy as np

from parade.augment.examples import Detail
from parade.augment.ground import Ground
from parade.augment.register import Fit
from parade.ink.geometry import Array, as_complex, as_points
from parade.ink.layer import Layer

Map = Callable[[Array], Array]

_OFFSETS = np.concatenate(
    [[0], *(r * np.exp(2j * np.pi * (np.arange(10) + r) / 10) for r in (0.3, 0.7, 1.2, 1.9, 2.8, 4.0))]
).astype(np.complex64)
_SIZES = np.array([1, 0.88, 0.76, 0.62], np.float32)


def following(fit: Fit) -> Map:
    """The whole plane moved along with the fit's points."""
    overall = _similarity(fit.source, fit.target)
    return lambda z: _moving_least_squares(z, fit.source, fit.target, overall, soft=6.0, reach=150.0)


def carried(detail: Detail, fit: Fit, ground: Ground) -> tuple[Layer, float]:
    """The detail on the sketch, touching where it touched; and how far its contacts had to be pulled."""
    follow, z = following(fit), as_complex(detail.layer.points)
    few = z[:: 1 + len(z) // 48]
    there, overall = follow(few), _similarity(fit.source, fit.target)
    turn = _similarity(few, there) if few.std() > 1 else overall
    # Halfway between the size of the place that it lands on and the size of the whole figure.
    turn *= (abs(overall) / abs(turn)) ** 0.5
    # What sticks far out, as a wing does, keeps to the figure's posture rather than to its root's slope.
    turn *= (overall / turn) ** float(
        np.clip(3 * detail.gaps.mean() / fit.source.std() - 0.3, 0, 1) * (1 - detail.inside)
    )
    loose = float(np.clip(2 * few.std() / fit.source.std() - 0.25, 0, 1)) * detail.inside

    def posed(points: Array) -> Array:
        rigid: Array = there.mean() + turn * (points - few.mean())
        return rigid + loose * (follow(points) - rigid) if loose else rigid

    if not len(detail.contacts):
        return _moved(detail.layer, posed), 0.0
    anchors, feet = z[detail.contacts], detail.feet[detail.contacts]
    pulled, landed = ground.nearest(as_points(follow(feet)))
    seats = as_complex(landed) + (follow(anchors) - follow(feet)) / abs(overall)

    def seated(points: Array) -> Array:
        return _moving_least_squares(
            posed(points), posed(anchors), seats, 1.0, soft=1.0, reach=12.0, rigid=0.7
        )

    return _moved(detail.layer, seated), float(pulled.mean())


def settled(layer: Layer, detail: Detail, ground: Ground, others: Ground | None, pen: float) -> Layer | None:
    """A free detail, shifted and shrunk as little as it takes to stand as clear as the artist's did.

    None if there is no room for it nearby.
    """
    z = as_complex(layer.points)
    centre, few = z.mean(), z[:: 1 + len(z) // 32]
    step = max(0.4 * float(z.std()), pen)

    def faults(sizes: Array, offsets: Array) -> Array:
        points = as_points(centre + offsets[:, None] * step + sizes[:, None] * (few - centre))
        crowding = np.maximum(min(detail.gaps.min(), 1.75 * pen) - ground.nearest(points)[0].min(1), 0)
        if others:
            crowding += np.maximum(min(detail.room, 1.6 * pen) - others.nearest(points)[0].min(1), 0)
        astray = np.abs(ground.encloses(points).mean(1) - detail.inside)
        return np.stack([crowding / pen, astray])

    if faults(_SIZES[:1], _OFFSETS[:1]).max() < 0.05:
        return layer
    sizes, offsets = (grid.reshape(-1) for grid in np.meshgrid(_SIZES, _OFFSETS))
    crowding, astray = faults(sizes, offsets)
    best = np.argmin(np.abs(offsets) + 7 * (1 - sizes) + 25 * crowding + 20 * astray)
    # An outline too open to enclose anything must not cost a face its eyes.
    if crowding[best] > 0.3 or astray[best] > astray.min() + 0.5:
        return None
    return _moved(layer, lambda points: centre + offsets[best] * step + sizes[best] * (points - centre))


def _moved(layer: Layer, move: Map) -> Layer:
    return layer.moved(lambda points: as_points(move(as_complex(points))))


def _similarity(source: Array, target: Array) -> complex:
    """The turn and change of size that best takes one set of points to the other."""
    centred = source - source.mean()
    return complex((centred.conj() * target).sum() / ((np.abs(centred) ** 2).sum() + 1e-9))


def _moving_least_squares(
    z: Array, source: Array, target: Array, far: complex, soft: float, reach: float, rigid: float = 0.0
) -> Array:
    """Schaefer et al. 2006: each point follows the similarity that fits the handles near it.

    Beyond `reach` from all handles, that gives way to `far`.
    `rigid`, from 0 to 1, holds the size to `far`'s.
    """
    squared = np.abs(z[:, None] - source) ** 2 + np.float32(soft**2)
    weight = 1 / squared**2
    weight /= weight.sum(1, keepdims=True)
    moments = np.stack([source, target, source.conj() * target, source.conj() * source], 1).astype(complex)
    here, there, cross, own = (weight @ moments.view(float)).view(complex).T
    doubt = (squared.min(1) / reach) ** 2
    turn = (cross - here.conj() * there + doubt * far) / (own.real - np.abs(here) ** 2 + doubt)
    moved: Array = there + turn * (abs(far) / (np.abs(turn) + 1e-9)) ** rigid * (z - here)
    return moved.astype(np.complex64)
