"""Warps learned from the artist's drawings, after Hauberg et al. (arXiv 1510.02795).

A drawing is registered to each of the others, and each fit is turned into a velocity. Velocities,
unlike warps, can be averaged and scaled without folding, so a Gaussian is fitted to those.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.random import Generator

from parade.augment.fields import Flow
from parade.augment.figure import frame_of, per_drawing
from parade.augment.recipe import Recipe
from parade.augment.register import POINTS, Outline, register
from parade.augment.warp import Warp, lattice
from parade.errors import ParadeError, require_range
from parade.ink.drawing import Drawing
from parade.ink.geometry import Array, as_complex, as_points

REACH = 1.6
_PLANE = lattice(REACH, 49)
_CENTRES = lattice(1.2, 9).reshape(-1)

Outlines = tuple[tuple[float, ...], ...]
"""Of each drawing's first stage: x, y and the two parts of the direction, for each point in turn."""


@dataclass(frozen=True)
class Learned(Recipe):
    """New proportions and postures, which vary as those of the artist's drawings do."""

    outlines: Outlines = field(repr=False)
    novelty: float = 1.0
    """0 is the artist's average figure, 1 is as varied as the drawings, and 2 is a caricature."""

    def __post_init__(self) -> None:
        require_range("novelty", self.novelty, 0, 3)
        if not isinstance(self.outlines, tuple) or len(self.outlines) < 2:
            raise ParadeError("Learned warps need two drawings or more. Give a folder of drawings.")
        _require_whole(self.outlines)

    @classmethod
    def of(cls, drawings: Sequence[Drawing], novelty: float = 1.0) -> "Learned":
        return cls(tuple(_flat(drawing) for drawing in drawings), novelty)

    def sample(self, rng: Generator, strength: float = 1.0, drawing: Drawing | None = None) -> Warp:
        velocities = (
            _velocities(drawing, self.outlines) if drawing else _between(self.outlines[0], self.outlines)
        )
        mean, count = velocities.mean(0), len(velocities)
        # The Gaussian with the velocities' own covariance; its far tails are cut, as no artist draws there.
        mix = np.clip(rng.standard_normal(count), -1.8, 1.8) * (self.novelty / (count - 1) ** 0.5)
        return Flow.of(strength * (mean + np.tensordot(mix, velocities - mean, 1)), REACH)


@dataclass(frozen=True)
class Toward(Recipe):
    """Always the same warp: at strength 1, onto another drawing's first stage, whichever way that faces."""

    outline: tuple[float, ...] = field(repr=False)

    def __post_init__(self) -> None:
        _require_whole([self.outline])

    @classmethod
    def of(cls, drawing: Drawing) -> "Toward":
        return cls(_flat(drawing))

    def sample(self, rng: Generator, strength: float = 1.0, drawing: Drawing | None = None) -> Warp:
        if drawing is None:
            raise ParadeError("A morph needs a drawing to start from. Use a recipe without one here.")
        return Flow.of(strength * _velocities(drawing, (self.outline,))[0], REACH)


def _require_whole(outlines: Sequence[object]) -> None:
    if not all(_is_whole(flat) for flat in outlines):
        raise ParadeError("An outline is damaged. Leave it out, to have it taken from the drawings.")


def _is_whole(flat: object) -> bool:
    if not isinstance(flat, tuple) or len(flat) != 4 * POINTS:
        return False
    return all(isinstance(value, int | float) and abs(value) < 100 for value in flat)


def _flat(drawing: Drawing) -> tuple[float, ...]:
    if not len(drawing.layers[0].strokes):
        raise ParadeError(f"{drawing.name}: there are no lines to register. Draw it in outline.")
    outline = Outline.of(drawing.layers[0].framed(frame_of(drawing)).strokes)
    columns = np.hstack([as_points(outline.z), as_points(outline.direction)])
    return tuple(columns.astype(float).round(4).reshape(-1).tolist())


def _outline(flat: tuple[float, ...]) -> Outline:
    z, direction = as_complex(np.reshape(flat, (-1, 2, 2))).T
    return Outline(z.copy(), direction.copy())


@per_drawing
def _velocities(drawing: Drawing, outlines: Outlines) -> Array:
    return _between(_flat(drawing), outlines)


def _between(start: tuple[float, ...], outlines: Outlines) -> Array:
    """Velocities from one outline to each of the others that register to it best."""
    fits = register([_outline(flat) for flat in outlines], _outline(start))
    return np.stack([_velocity(fit.target, fit.source) for fit in fits])


def _bumps(z: Array) -> Array:
    bumps = np.exp(-((np.abs(z[..., None] - _CENTRES) / 0.42) ** 2))
    return np.concatenate([bumps, 3 * as_points(z), np.full((*z.shape, 1), 3, np.float32)], -1)


def _velocity(source: Array, target: Array) -> Array:
    """A smooth velocity that carries the source's points to the target's, by damped Gauss-Newton."""
    plane, basis = _bumps(_PLANE), _bumps((source + target) / 2).astype(float)
    stiffness = 0.3 * np.eye(basis.shape[1])
    solver, weights = np.linalg.inv(basis.T @ basis + stiffness), np.zeros(basis.shape[1], complex)
    left = target - source
    for _ in range(4):
        weights += solver @ (basis.T @ left - stiffness @ weights)
        left = target - Flow.of(plane @ weights, REACH).push(source)
    return np.asarray(plane @ weights, np.complex64)
