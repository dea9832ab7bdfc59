"""What a recipe can know of a drawing: where its ink lies, which way it faces, and its parts.

All is in figure coordinates, as x + iy. Maps are square tables over `PLANE`.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Concatenate, ParamSpec, TypeVar
from weakref import WeakKeyDictionary

import cv2
import numpy as np

from parade.augment.warp import lattice
from parade.ink.drawing import Drawing
from parade.ink.geometry import Array, Frame, as_complex, bounds
from parade.ink.picture import enclosed, marks_of

P = ParamSpec("P")
T = TypeVar("T")

REACH = 1.4
PLANE = lattice(REACH, 225)
CELL = 2 * REACH / (len(PLANE) - 1)


def per_drawing(work: Callable[Concatenate[Drawing, P], T]) -> Callable[Concatenate[Drawing, P], T]:
    """Remembers the latest few results for each drawing, for as long as the drawing lives."""
    known: WeakKeyDictionary[Drawing, dict[object, T]] = WeakKeyDictionary()

    def remembered(drawing: Drawing, /, *args: P.args, **kwargs: P.kwargs) -> T:
        results, key = known.get(drawing, {}), (args, *kwargs.items())
        if key in results:
            return results[key]
        result = work(drawing, *args, **kwargs)
        known[drawing] = dict([*results.items()][-7:]) | {key: result}
        return result

    return remembered


def figure_frame(points: Array) -> Frame:
    """From pixels to the figure coordinates that warps use."""
    low, high = bounds(points)
    return Frame.taking((low + high) / 2, (0, 0), 2 / max(float((high - low).max()), 1))


@per_drawing
def frame_of(drawing: Drawing) -> Frame:
    return figure_frame(drawing.hull)


def on_plane(drawing: Drawing, canvas: Array) -> Array:
    """A float picture that covers the drawing's canvas, at any resolution, as a map."""
    frame = frame_of(drawing).then(Frame(1 / CELL, REACH / CELL, REACH / CELL))
    x, y = (side * frame.scale for side in drawing.size)
    width, height = (min(max(1, round(side)), 4096) for side in (x, y))
    small, x, y = cv2.resize(canvas, (width, height), interpolation=cv2.INTER_AREA), x / width, y / height
    matrix = np.array([[x, 0, frame.x + x / 2], [0, y, frame.y + y / 2]])
    return np.asarray(cv2.warpAffine(small, matrix, PLANE.shape))


@per_drawing
def ink_map(drawing: Drawing, stage: int) -> Array:
    return on_plane(drawing, marks_of(drawing.stages[stage]).astype(np.float32)) > 0.1


def distance_to(marked: Array) -> Array:
    """From each point of the plane to the nearest marked one."""
    cells = cv2.distanceTransform((~marked).view(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
    return np.asarray(np.minimum(cells, 1e3) * np.float32(CELL))


def free_marks(marked: Array) -> Array:
    """The marks that are small and touch nothing large: eyes, spots, buttons."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(marked.view(np.uint8))
    return np.asarray(marked & (stats[:, 2:4].max(1) * CELL < 0.45)[labels])


@dataclass(frozen=True)
class Anatomy:
    """Guesses for an upright figure. The defaults stand for one that is not known."""

    facing: int = -1
    """-1 is left, 1 right."""
    face: complex = -0.2 - 0.6j
    face_radius: float = 0.3
    belly: complex = 0.2j
    tail: complex = 0.6 + 0.1j
    floor: float = 1.0
    tail_radius: float = 0.2


@per_drawing
def anatomy_of(drawing: Drawing) -> Anatomy:
    """The face is where the first stage has small free marks, and the tail is the far end from it."""
    ink = ink_map(drawing, 0)
    if not ink.any():
        return Anatomy()
    body = enclosed(distance_to(ink) < 0.03)
    depth, points = distance_to(~body), PLANE[ink]
    upper = PLANE.imag <= np.quantile(points.imag, 0.45)
    marks = free_marks(ink) & upper & (depth > 0.06)
    face = complex(PLANE[marks].mean() if marks.any() else points[: 1 + len(points) // 5].mean())
    weight = depth**2 * (1 - 0.9 * np.exp(-((np.abs(PLANE - face) / 0.4) ** 2)))
    belly = complex((PLANE * weight).sum() / weight.sum())
    facing = 1 if face.real > belly.real + 0.03 else -1
    behind = -facing * points.real
    tip = complex(points[behind.argmax()])
    tail = complex(points[np.abs(points - tip) < 0.22].mean())
    radius = float(np.clip(1.5 * depth[np.abs(PLANE - face) < 0.1].max(), 0.2, 0.6))
    return Anatomy(
        facing, face, radius, belly, tail, float(as_complex(frame_of(drawing)(drawing.hull)).imag.max())
    )
