"""Local requests: a recipe limited to a place, pins, and details that keep their shape.

Each turns a warp into a velocity, fades that out, and follows it. The result is still one fold-free
map of the plane, so stages stay aligned and lines that met still meet.
"""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.random import Generator

from parade.augment.expressions import Expression
from parade.augment.fields import Flow
from parade.augment.figure import (
    CELL,
    PLANE,
    REACH,
    Anatomy,
    anatomy_of,
    distance_to,
    frame_of,
    free_marks,
    ink_map,
    per_drawing,
)
from parade.augment.places import Place
from parade.augment.recipe import Recipe
from parade.augment.resample import room_of
from parade.augment.warp import Warp
from parade.errors import ParadeError
from parade.ink.drawing import Drawing
from parade.ink.geometry import Array, as_complex
from parade.ink.picture import enclosed

PIN_FADE = 0.55
"""A warp is back to full strength this far from a pin, in half-sizes of the figure."""


@dataclass(frozen=True, eq=False)
class _Islands:
    """The separate pieces of an area."""

    nearest: Array
    """For each point of the plane, a piece's number."""
    centres: Array
    radii: Array
    weight: Array
    """1 on the pieces, fading to 0 before it reaches another piece or other ink."""


@dataclass(frozen=True)
class Only(Recipe):
    """A recipe for one place. Each separate piece of it, such as each spot, is warped as a small figure."""

    recipe: Recipe
    place: Place

    def sample(self, rng: Generator, strength: float = 1.0, drawing: Drawing | None = None) -> Warp:
        drawing = _required(drawing)
        islands = _islands_of(drawing, self.place)
        moving, share = islands.weight > 0, 1.0
        centres, radii = islands.centres[islands.nearest[moving]], islands.radii[islands.nearest[moving]]
        if not isinstance(self.recipe, Expression):
            warp = self.recipe.sample(rng, strength)
        elif self.recipe.name in ("shaky", "smooth"):
            # These are qualities of the line, which do not shrink with the place.
            warp, centres, radii = self.recipe.sample(rng, strength, drawing), 0 * centres, radii**0
        else:
            piece = Anatomy(anatomy_of(drawing).facing, face=-0.5j, belly=0j, tail=0j, tail_radius=1.0)
            # A small share of a warp gives a truer velocity than the whole, which may be a half turn.
            warp, share = self.recipe.on(piece, rng, strength / 4), 1 / 4
        velocity = np.zeros_like(PLANE)
        velocity[moving] = _velocity(warp, (PLANE[moving] - centres) / radii) * (radii / share)
        return _on_canvas(velocity * islands.weight, drawing)


@dataclass(frozen=True)
class Pinned(Recipe):
    """A recipe that leaves some places where they are."""

    recipe: Recipe
    pins: tuple[Place, ...]

    def sample(self, rng: Generator, strength: float = 1.0, drawing: Drawing | None = None) -> Warp:
        drawing = _required(drawing)
        warp = self.recipe.sample(rng, strength, drawing)
        turn, squash = _linear_part(warp, np.zeros(1, np.complex64), np.ones(1, np.float32))
        if abs(squash[0]) > abs(turn[0]):
            raise ParadeError("A pinned figure cannot be mirrored. Flip it in a step of its own.")
        return _on_canvas(_velocity(warp, PLANE) * _freedom(drawing, self.pins), drawing)


@dataclass(frozen=True)
class KeepShapes(Recipe):
    """A recipe under which small free details move and turn, but are not stretched."""

    recipe: Recipe

    def sample(self, rng: Generator, strength: float = 1.0, drawing: Drawing | None = None) -> Warp:
        warp, islands = self.recipe.sample(rng, strength, drawing), _details_of(_required(drawing))
        if islands is None:
            return warp
        # Each detail is first narrowed along the axis that the warp will stretch, and by as much.
        turn, squash = _linear_part(warp, islands.centres, islands.radii)
        oval = np.where(np.abs(turn) > np.abs(squash), squash / turn, (turn / (squash + 1e-12)).conj())
        rate = np.arctanh(np.minimum(np.abs(oval), 0.8))[islands.nearest]
        axis, z = np.sign(oval)[islands.nearest], PLANE - islands.centres[islands.nearest]
        return Flow.of(-rate * (z + axis * z.conj()) * islands.weight, REACH) >> warp


def _required(drawing: Drawing | None) -> Drawing:
    if drawing is None:
        raise ParadeError("Places, pins and kept shapes need a drawing. Use a recipe without them here.")
    return drawing


def _velocity(warp: Warp, z: Array) -> Array:
    """The velocity whose flow is nearly the warp: its logarithm, to second order."""
    return np.asarray((warp.push(z) - warp.pull(z)) / 2)


def _linear_part(warp: Warp, centres: Array, radii: Array) -> tuple[Array, Array]:
    """The a and b of a z + b conj(z) that best follow the warp around each circle."""
    ring = np.exp(2j * np.pi * np.arange(8) / 8).astype(np.complex64)
    moved = warp.push(centres[:, None] + radii[:, None] * ring) / radii[:, None]
    return (moved * ring.conj()).mean(1), (moved * ring).mean(1)


def _ramp(share: Array) -> Array:
    share = np.clip(share, 0, 1)
    return np.asarray(share * share * (3 - 2 * share))


def _on_canvas(velocity: Array, drawing: Drawing) -> Flow:
    """Slowed to a stop at the margin: fitting the figure to its canvas would move what is to stay still."""
    low, high = as_complex(frame_of(drawing)(np.reshape(room_of(drawing, drawing.size), (2, 2))))

    def slowed(speed: Array, ahead: Array, behind: Array) -> Array:
        # Never faster than the distance left, so that nothing is squashed flat against the margin.
        left = np.maximum(np.where(speed > 0, ahead, behind), 1e-6)
        return np.asarray(left * np.tanh(speed / left))

    x, y = (slowed(part(velocity), part(high - PLANE), part(PLANE - low)) for part in (np.real, np.imag))
    return Flow.of(x + 1j * y, REACH)


def _area(drawing: Drawing, place: Place) -> Array:
    area = place.area(drawing)
    if not (area & ink_map(drawing, -1)).any() and not (area & enclosed(ink_map(drawing, -1))).any():
        raise ParadeError(
            f"{drawing.name}: the place asked for has none of its lines. Choose one on the figure."
        )
    return area


@per_drawing
def _freedom(drawing: Drawing, pins: tuple[Place, ...]) -> Array:
    held = np.logical_or.reduce([np.zeros(PLANE.shape, bool), *(_area(drawing, pin) for pin in pins)])
    return _ramp((distance_to(held) - 2 * CELL) / PIN_FADE)


@per_drawing
def _islands_of(drawing: Drawing, place: Place) -> _Islands:
    return _islands(_area(drawing, place), place.others(drawing))


@per_drawing
def _details_of(drawing: Drawing) -> _Islands | None:
    lines = ink_map(drawing, max(i for i, layer in enumerate(drawing.layers) if not layer.is_colouring))
    details = free_marks(lines)
    return _islands(details, lines > details) if details.any() else None


def _islands(area: Array, others: Array | None) -> _Islands:
    area = enclosed(area) if others is None else enclosed(area) > others
    count, labels, stats, centres = cv2.connectedComponentsWithStats(area.view(np.uint8))
    _, seeds = cv2.distanceTransformWithLabels((~area).view(np.uint8), cv2.DIST_L2, 5)
    pieces = np.zeros(count, np.intp)
    pieces[seeds[area]] = labels[area] - 1
    nearest, radii = pieces[seeds], np.maximum(stats[1:, 2:4].max(1), 4).astype(np.float32) * (CELL / 2)
    borders = cv2.morphologyEx(nearest.astype(np.float32), cv2.MORPH_GRADIENT, None) > 0
    gap, wall = distance_to(area), distance_to(borders > area)
    if others is not None:
        wall = np.minimum(wall, np.maximum(distance_to(others) - CELL / 2, 0))
    fade = _ramp(1 - gap / np.clip(0.8 * radii, 0.08, 0.3)[nearest])
    weight = fade * _ramp(wall / np.maximum(wall + gap, 2 * CELL))
    return _Islands(nearest, as_complex(centres[1:] * CELL - REACH), radii, weight)
