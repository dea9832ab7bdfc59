"""Recipes: each draws random warps. `>>` runs one after another."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from parade.augment.fields import elastic, thin_plate
from parade.augment.homeomorphisms import HOMEOMORPHISMS
from parade.augment.warp import Chain, Linear, Warp, lattice
from parade.errors import ParadeError, require_range
from parade.ink.drawing import Drawing


@dataclass(frozen=True)
class Recipe(ABC):
    @abstractmethod
    def sample(self, rng: Generator, strength: float = 1.0, drawing: Drawing | None = None) -> Warp:
        """A random warp. `strength` scales every setting; at 0 the warp changes nothing.

        `drawing` is what the warp is for, so that a recipe can find its face or its layers.
        """

    def __rshift__(self, other: "Recipe") -> "Steps":
        return Steps((self, other))


@dataclass(frozen=True)
class Steps(Recipe):
    steps: tuple[Recipe, ...] = ()

    def sample(self, rng: Generator, strength: float = 1.0, drawing: Drawing | None = None) -> Warp:
        return Chain(tuple([step.sample(rng, strength, drawing) for step in self.steps]))

    def __rshift__(self, other: Recipe) -> "Steps":
        return Steps((*self.steps, other))


@dataclass(frozen=True)
class Affine(Recipe):
    """Each setting is the most that is drawn, either way."""

    rotate: float = 0.0
    """Degrees."""
    stretch: float = 0.0
    """0.2 makes each axis up to 1.2 times longer or shorter."""
    shear: float = 0.0
    """Sideways lean, as a share of height."""
    shift: float = 0.0
    """In half-sizes of the figure."""
    flip: float = 0.0
    """The chance of a mirror image."""

    def __post_init__(self) -> None:
        for name, most in (("rotate", 180), ("stretch", 2), ("shear", 1), ("shift", 1), ("flip", 1)):
            require_range(name, getattr(self, name), 0, most)

    def sample(self, rng: Generator, strength: float = 1.0, drawing: Drawing | None = None) -> Warp:
        turn, wide, tall, lean, dx, dy = _either_way(rng, 6, strength)
        facing = -1 if rng.random() < self.flip and strength else 1
        cos, sin = math.cos(math.radians(self.rotate * turn)), math.sin(math.radians(self.rotate * turn))
        sx, sy = facing * (1 + self.stretch) ** wide, (1 + self.stretch) ** tall
        skew = self.shear * lean * sy
        return Linear(
            cos * sx, cos * skew - sin * sy, sin * sx, sin * skew + cos * sy, self.shift * dx, self.shift * dy
        )


@dataclass(frozen=True)
class Elastic(Recipe):
    """A smooth random push. Few nodes change the shape; many make the hand shake."""

    strength: float = 0.05
    """The usual displacement along each axis, in half-sizes of the figure."""
    nodes: int = 5
    """Along each side of the grid."""

    def __post_init__(self) -> None:
        require_range("strength", self.strength, 0, 1)
        require_range("nodes", self.nodes, 2, 64)

    def sample(self, rng: Generator, strength: float = 1.0, drawing: Drawing | None = None) -> Warp:
        return elastic(rng.normal(0, self.strength * strength, (self.nodes, self.nodes, 2)))


@dataclass(frozen=True)
class ThinPlate(Recipe):
    """A thin-plate spline through a square of handles, each moved at random."""

    strength: float = 0.08
    """The usual displacement of a handle along each axis, in half-sizes of the figure."""
    handles: int = 3
    """Along each side."""

    def __post_init__(self) -> None:
        require_range("strength", self.strength, 0, 0.3)
        require_range("handles", self.handles, 2, 12)

    def sample(self, rng: Generator, strength: float = 1.0, drawing: Drawing | None = None) -> Warp:
        handles = lattice(1, self.handles).reshape(-1)
        moves = rng.normal(0, self.strength * strength, 2 * len(handles)).view(complex)
        return thin_plate(handles + moves, handles)


@dataclass(frozen=True)
class Homeomorphism(Recipe):
    """One of the named engineered warps, somewhere on the figure, either way round."""

    kinds: tuple[str, ...] = ("bend", "bulge", "sigmoid", "swirl", "taper", "wave")
    strength: float = 0.7

    def __post_init__(self) -> None:
        require_range("strength", self.strength, 0, 3)
        if not self.kinds or set(self.kinds) - set(HOMEOMORPHISMS):
            raise ParadeError(f"kinds is {list(self.kinds)}; choose from {', '.join(HOMEOMORPHISMS)}.")

    def sample(self, rng: Generator, strength: float = 1.0, drawing: Drawing | None = None) -> Warp:
        kind, size, x, y, radius, angle = _either_way(rng, 6)
        amount = math.copysign(0.4 + 0.6 * abs(size), size) * self.strength * strength
        warp = HOMEOMORPHISMS[self.kinds[int(abs(kind) * len(self.kinds)) % len(self.kinds)]]
        # Mostly upright, as figures are; now and then on its side.
        return warp(amount, 0.4 * x, 0.5 * y, 1.05 + 0.2 * radius, 90 * angle**3)


@dataclass(frozen=True)
class Scaled(Recipe):
    """A recipe made weaker or stronger."""

    recipe: Recipe
    strength: float = 1.0

    def __post_init__(self) -> None:
        require_range("strength", self.strength, 0, 3)

    def sample(self, rng: Generator, strength: float = 1.0, drawing: Drawing | None = None) -> Warp:
        require_range("the strength of scaled steps together", abs(self.strength * strength), 0, 9)
        return self.recipe.sample(rng, self.strength * strength, drawing)


@dataclass(frozen=True)
class Standing(Recipe):
    """A recipe whose figures are turned back until their feet are on level ground."""

    recipe: Recipe

    def sample(self, rng: Generator, strength: float = 1.0, drawing: Drawing | None = None) -> Warp:
        warp = self.recipe.sample(rng, strength, drawing)
        left, right = warp.push(np.array([-0.4 + 0.9j, 0.4 + 0.9j], np.complex64)).tolist()
        turn = abs(right - left) / (right - left) * math.copysign(1, (right - left).real)
        return warp >> Linear.of(turn)


def _either_way(rng: Generator, count: int, most: float = 1.0) -> list[float]:
    return [(2 * value - 1) * most for value in rng.random(count).tolist()]


EXPRESSIVE = Standing(
    Homeomorphism() >> Homeomorphism() >> Elastic(0.035) >> Affine(stretch=0.14, shear=0.08)
)
"""The default: new proportions and a new posture, the same way up and facing the same way."""
