"""Other libraries' spatial transforms as steps of a recipe.

The library is run on a picture of coordinates, and the warp is read from where they went. It then
composes with the other steps, moves strokes as well as pixels, and adds no resampling of its own.
"""

import copy
import os
from dataclasses import dataclass
from importlib import import_module
from types import ModuleType
from typing import Any

import cv2
import numpy as np
from numpy.random import Generator

from parade.augment.fields import Field
from parade.augment.recipe import Recipe
from parade.augment.warp import Chain, Linear, Warp, lattice
from parade.errors import ParadeError, require_range
from parade.ink.drawing import Drawing
from parade.ink.geometry import Array, as_complex, as_points
from parade.ink.painted import continued

REACH = 1.25
SIDE = 256
"""The library sees a canvas this many pixels wide, of which the figure takes four fifths."""
TEAR = 0.1
"""Neighbouring pixels that end this much farther apart, in half-sizes of the figure, were cut apart."""
BUILD = "pip install --force-reinstall --no-deps --no-cache-dir --no-binary elasticdeform elasticdeform"

_PLANE = lattice(REACH, SIDE)
_COORDINATES = np.dstack([(as_points(_PLANE) + REACH) / (2 * REACH), np.ones(_PLANE.shape, np.float32)])


def albumentations() -> ModuleType:
    """The library, which would go online to look for a newer version if not told otherwise."""
    os.environ.setdefault("NO_ALBUMENTATIONS_UPDATE", "1")
    return import_module("albumentations")


def elasticdeform() -> ModuleType:
    try:
        return import_module("elasticdeform")
    except (ImportError, AttributeError) as error:
        raise ParadeError(
            f"elasticdeform is missing, or was built for NumPy 1. Build it from source: {BUILD}"
        ) from error


@dataclass(frozen=True)
class ElasticDeform(Recipe):
    """`elasticdeform.deform_grid` on a random grid. `Elastic` draws the same warps, far faster."""

    strength: float = 0.05
    nodes: int = 5

    def __post_init__(self) -> None:
        require_range("strength", self.strength, 0, 1)
        require_range("nodes", self.nodes, 2, 64)
        elasticdeform()

    def sample(self, rng: Generator, strength: float = 1.0, drawing: Drawing | None = None) -> Warp:
        moves = rng.normal(0, self.strength * strength, (self.nodes, self.nodes, 2))
        rows_and_columns = moves.transpose(2, 0, 1)[::-1] * ((SIDE - 1) / (2 * REACH))
        seen = elasticdeform().deform_grid(_COORDINATES, rows_and_columns, order=1, axis=(0, 1))
        return _measured(seen, 1, "elasticdeform") if strength else Chain()


@dataclass(frozen=True)
class Albumentation(Recipe):
    """A spatial transform of albumentations, or a `Compose` of them, with its own chance `p`."""

    transform: Any

    def __post_init__(self) -> None:
        library, waiting = albumentations(), [self.transform]
        for part in waiting:
            if isinstance(part, library.BaseCompose):
                waiting += part.transforms
            elif not isinstance(part, library.DualTransform):
                raise ParadeError(f"{type(part).__name__} moves no points. Give a spatial transform.")

    def sample(self, rng: Generator, strength: float = 1.0, drawing: Drawing | None = None) -> Warp:
        # A copy, since a transform keeps its generator, and threads share the recipe.
        transform = albumentations().Compose([copy.deepcopy(self.transform)], seed=int(rng.integers(2**31)))
        name = type(self.transform).__name__
        try:
            seen = cv2.resize(transform(image=_COORDINATES.copy())["image"], _PLANE.shape)
        # Many settings are checked only now, with errors of the library's own, OpenCV's or NumPy's.
        except Exception as error:
            raise ParadeError(f"{name} refuses its settings ({error}). Correct them.") from error
        return _measured(seen, strength, name) if strength else Chain()


def _measured(seen: Array, strength: float, name: str) -> Warp:
    """The warp that made `seen` of the coordinates, as an affine map and what is left over."""
    known = cv2.erode((np.abs(seen[..., 2] - 1) < 1e-4).view(np.uint8), None, iterations=2) > 0
    source = as_complex(seen[..., :2] * (2 * REACH) - REACH)
    if known.mean() < 0.05 or source[known].std() < 0.02:
        raise ParadeError(f"{name} leaves almost nothing of the figure. Make it milder.")
    few = source[known][::17].astype(complex)
    basis = np.stack([few, few.conj(), np.ones(len(few))], 1)
    turn, squash, shift = np.linalg.lstsq(basis, _PLANE[known][::17])[0].tolist()
    rest = np.where(known, Linear.of(turn, squash, shift).push(source) - _PLANE, 0)
    # Where the library had no picture to look at, the nearest displacement carries on.
    rest = continued(as_points(rest), (~known).view(np.uint8))
    rest = np.where(known[..., None], rest, cv2.GaussianBlur(rest, (0, 0), 3))
    if max(np.abs(np.diff(rest, axis=axis)).max() for axis in (0, 1)) > TEAR:
        raise ParadeError(
            f"{name} tears or folds the picture. Give a milder transform, with a constant border."
        )
    mirror = abs(squash) > abs(turn)
    if mirror:
        turn, squash = -squash, -turn
    scaled = turn**strength
    oval = squash / turn
    oval *= np.tanh(strength * np.arctanh(min(abs(oval), 0.999))) / (abs(oval) + 1e-12)
    affine = Linear.of(scaled, scaled * complex(oval), strength * shift)
    return Chain((Linear(-1 if mirror else 1), affine, Field.of(strength * as_complex(rest), REACH)))
