"""Non-rigid registration of line drawings, by soft matching as in coherent point drift.

Points are matched by place and line direction, both ways, with a match radius that shrinks each
round. A smooth warp, affine plus Gaussian bumps, is fitted to the matches in between.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from parade.augment.matching import matched
from parade.ink.geometry import Array, as_complex, as_points
from parade.ink.layer import Strokes

POINTS = 192
FINALISTS = 9
"""Only this many of the best rough fits are refined."""
MIRROR_COST = 1.15
"""A mirror image has to fit this much better to be preferred."""


@dataclass(frozen=True, eq=False)
class Outline:
    """Evenly spread points of a figure's lines, as x + iy, with each line's doubled angle as a unit."""

    z: Array
    direction: Array

    @classmethod
    def of(cls, strokes: Strokes) -> "Outline":
        z, rows = as_complex(strokes.points), strokes.segments
        step = z[rows + 1] - z[rows]
        along = np.cumsum(np.abs(step) + 1e-3)
        stops = (np.arange(POINTS) + 0.5) / POINTS * along[-1]
        at = np.searchsorted(along, stops)
        back = (along[at] - stops) / (np.abs(step[at]) + 1e-3)
        return cls((z[rows[at] + 1] - back * step[at]).astype(np.complex64), _doubled(step[at]))

    def mirrored(self) -> "Outline":
        return Outline(-self.z.conj(), self.direction.conj())


@dataclass(frozen=True, eq=False)
class Fit:
    """Where the points of one of the artist's drawings lie on a sketch."""

    drawing: int
    mirrored: bool
    """If so, `source` is of the drawing with x negated."""
    source: Array
    target: Array
    cost: float
    """0 for the same figure; it grows with the mismatch left and with the bending that was needed."""

    @cached_property
    def similarity(self) -> complex:
        return similarity(self.source, self.target)

    @cached_property
    def size(self) -> float:
        """Of the artist's figure."""
        return float(self.source.std())


def similarity(source: Array, target: Array) -> complex:
    """The turn and change of size that best takes one set of points to the other."""
    centred = source - source.sum() / len(source)
    return complex(np.vdot(centred, target)) / (float(np.vdot(centred, centred).real) + 1e-9) or 1


def register(outlines: Sequence[Outline], sketch: Outline, mirror: bool = True) -> list[Fit]:
    """The best fits of the outlines to the sketch, each facing its better way, best first."""
    ways = 2 if mirror else 1
    both = [way for outline in outlines for way in (outline, outline.mirrored())[:ways]]
    source = np.stack([outline.z for outline in both])
    direction = np.stack([outline.direction for outline in both])
    start, goal = _normalised(source), _normalised(sketch.z)
    bias = np.tile([1, MIRROR_COST][:ways], len(outlines))

    few = np.s_[..., ::3]
    weights = np.zeros((len(both), len(_STIFFNESS), 2), np.float32)
    weights, cost = _anneal(
        start[few], direction[few], goal[few], sketch.direction[few], weights, np.geomspace(0.6, 0.12, 12)
    )
    cost = (cost * bias).reshape(-1, ways)
    ranked = np.argsort(cost.min(1), kind="stable")[:FINALISTS]
    chosen = ways * ranked + cost.argmin(1)[ranked]

    start = start[chosen]
    weights, cost = _anneal(
        start, direction[chosen], goal, sketch.direction, weights[chosen], np.geomspace(0.14, 0.035, 9)
    )
    target = (start + as_complex(_basis(start) @ weights)) * _spread(sketch.z) + sketch.z.mean()
    return [
        Fit(int(chosen[i] // ways), bool(chosen[i] % ways), source[chosen[i]], target[i], float(cost[i]))
        for i in np.argsort(cost, kind="stable")
    ]


def _doubled(step: Array) -> Array:
    """A line has no forward end, so its angle is doubled before it is compared."""
    doubled: Array = (step**2 / (np.abs(step) ** 2 + 1e-12)).astype(np.complex64)
    return doubled


def _spread(z: Array) -> Array:
    size: Array = z.std(-1, keepdims=True) + 1e-6
    return size


def _normalised(z: Array) -> Array:
    centred: Array = (z - z.mean(-1, keepdims=True)) / _spread(z)
    return centred


_SIDE = np.linspace(-1.8, 1.8, 7, dtype=np.float32)
# Shifting is free, stretching cheap, and bumps dear.
_STIFFNESS = np.diag([1e-3, 0.04, 0.04] + [1.0] * len(_SIDE) ** 2).astype(np.float32)


def _basis(z: Array) -> Array:
    across, down = (np.exp((part[..., None] - _SIDE) ** 2 / (-2 * 0.55**2)) for part in (z.real, z.imag))
    bumps = (down[..., None] * across[..., None, :]).reshape(*z.shape, -1)
    return np.concatenate([np.ones_like(bumps[..., :1]), as_points(z), bumps], -1)


def _anneal(
    start: Array, direction: Array, goal: Array, goal_direction: Array, weights: Array, radii: Array
) -> tuple[Array, Array]:
    """Fit a batch of (B, N) sources to one goal. Returns the warps' weights and their costs."""
    tangent = np.sqrt(direction) * 0.01
    basis = _basis(start)
    across, slope = basis.transpose(0, 2, 1), _basis(start + tangent) - basis
    start, goal, goal_direction = (np.ascontiguousarray(z) for z in (start, goal, goal_direction))
    for radius in radii.tolist():
        moved, heading = start + as_complex(basis @ weights), tangent + as_complex(slope @ weights)
        mass, wanted, mismatch = matched(
            start, moved, heading, goal, goal_direction, radius, radius == radii[-1]
        )
        stiffness = _STIFFNESS * (start.shape[1] * (0.7 * radius**2 + 8e-3))
        weights = np.linalg.solve(across @ (mass * basis) + stiffness, across @ wanted)
    bending = np.sqrt((np.abs(moved - start) ** 2).mean(1))
    return weights, mismatch + 2 * bending
