"""Carrying one detail from the artist's drawing to a sketch, keeping its shape.

Points here are x + iy, so that a turn with a change of size is one complex number.
"""

from collections.abc import Callable

import numpy as np

from parade.augment.examples import Detail
from parade.augment.ground import Ground
from parade.augment.register import Fit, similarity
from parade.ink.geometry import Array, as_complex, as_points
from parade.ink.layer import Layer

Map = Callable[[Array], Array]


def following(fit: Fit) -> Map:
    """The whole plane moved along with the fit's points."""
    return lambda z: _moving_least_squares(z, fit.source, fit.target, fit.similarity, soft=6.0, reach=150.0)


def posed(detail: Detail, fit: Fit) -> Layer:
    """The detail where the fit takes it, turned and sized but not squashed, unless it fills the figure."""
    follow, z, overall = following(fit), as_complex(detail.layer.points), fit.similarity
    few = z[:: 1 + len(z) // 24]
    there, figure = follow(few), fit.source.std()
    turn = similarity(few, there) if few.std() > 1 else overall
    # Halfway between the size of the place that it lands on and the size of the whole figure.
    turn *= (abs(overall) / abs(turn)) ** 0.5
    # What sticks far out, as a wing does, keeps to the figure's posture rather than to its root's slope.
    turn *= (overall / turn) ** float(
        np.clip(3 * detail.gaps.mean() / figure - 0.3, 0, 1) * (1 - detail.inside)
    )
    loose = float(np.clip(2 * few.std() / figure - 0.25, 0, 1)) * detail.inside

    def move(points: Array) -> Array:
        rigid: Array = there.mean() + turn * (points - few.mean())
        return rigid + loose * (follow(points) - rigid) if loose > 0.1 else rigid

    return moved(detail.layer, move)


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
    squared = np.abs(z[:, None] - source) ** 2 + np.float32(soft**2)
    weight = 1 / squared**2
    weight /= weight.sum(1, keepdims=True)
    moments = np.stack([source, target, source.conj() * target, source.conj() * source], 1).astype(complex)
    here, there, cross, own = (weight @ moments.view(float)).view(complex).T
    doubt = (squared.min(1) / reach) ** 2
    turn = (cross - here.conj() * there + doubt * far) / (own.real - np.abs(here) ** 2 + doubt)
    moved: Array = there + turn * (abs(far) / (np.abs(turn) + 1e-9)) ** rigid * (z - here)
    return moved.astype(np.complex64)
