"""The tossed repeat: figures at any angle, each fitted snugly against those already there.

Full-sized figures go in first, then smaller ones in the holes. A string of figures along each edge
between panels is laid before all else, from that edge's number alone. A panel is then filled between
its two strings, so it needs nothing else of its neighbours.
"""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from parade.ink.figure import Figure
from parade.ink.geometry import Array, Frame, fixed_point
from parade.ink.silhouette import mask_of
from parade.pipelines.wallpaper.wall import Wall

DETAIL = 56
"""Room is judged on a map where a figure is about this many cells long."""
SCALES = (1.0, 0.8, 0.62, 0.48)
ANGLES = 10
"""How many turns of a figure are tried at each place."""
CLASH = 2000.0
"""One cell of overlap outweighs all the closeness that a figure can score."""


@dataclass(frozen=True, eq=False)
class _Stamp:
    """A figure at one angle on the map, with half the gap around it, and its origin in the middle."""

    angle: float
    cells: Array
    weights: Array
    """What each taken cell scores: a little if it is near the figure, and `-CLASH` if it is under it."""


def tossed(wall: Wall, panel: int) -> tuple[list[Figure], list[Figure]]:
    """The figures of the panel's left edge and its inside, and those of the next panel's left edge."""
    figures, left = _string(wall, panel)
    following, right = _string(wall, panel + 1) if wall.settings.numbers else (figures, left)
    middle = left.shape[1] // 2
    taken = np.hstack([left[:, middle:], right[:, :middle]])
    return figures + _fill(wall, panel, taken, range(taken.shape[1]), len(figures), 0), following


def _string(wall: Wall, panel: int) -> tuple[list[Figure], Array]:
    """The figures on the panel's left edge, and their map, which has that edge down its middle."""
    rows, columns = (round(side / wall.size * DETAIL) for side in (wall.height, wall.width))
    taken, middle = np.zeros((rows, columns), np.uint8), columns // 2
    return _fill(wall, panel, taken, range(middle, middle + 1), 0, middle), taken


def _fill(wall: Wall, panel: int, taken: Array, columns: range, index: int, edge: int) -> list[Figure]:
    """Add figures around those columns of the map, from this index on. Column `edge` is at x = 0."""
    figures: list[Figure] = []
    rng, cell = wall.rng(panel, index), complex(wall.width / taken.shape[1], wall.height / len(taken))
    for scale in SCALES:
        step, stamps = round(DETAIL * scale / 4), None
        for y in range(0, len(taken), step):
            for x in columns[::step] if y // step % 2 else columns[::-step]:
                if _window(taken, x, y, step // 2).any():
                    continue
                if stamps is None:
                    figure = wall.figure(panel, index + len(figures))
                    size = wall.size * scale * rng.uniform(0.94, 1.06)
                    angles = (np.arange(ANGLES) + rng.random()) / ANGLES * 2 - 1
                    figure, stamps = _stamps(wall, figure, size, angles * math.radians(wall.settings.turn))
                if best := _snuggest(taken, stamps, x, y, step, rng):
                    stamp, at_x, at_y = best
                    down, across = np.nonzero(stamp.cells)
                    reach = len(stamp.cells) // 2
                    taken[(down + at_y - reach) % len(taken), across + at_x - reach] = 1
                    centre = complex((at_x - edge + 0.5) * cell.real, (at_y % len(taken) + 0.5) * cell.imag)
                    figures.append(wall.put(figure, size, centre, stamp.angle))
                    stamps = None
    return figures


def _stamps(wall: Wall, figure: Figure, size: float, angles: Array) -> tuple[Figure, list[_Stamp]]:
    """The figure with its origin in the thick of it, and its stamp at each angle."""
    figure = figure.framed(Frame.taking(np.median(figure.points, axis=0), (0, 0)))
    fine, cell = 2, wall.size / DETAIL
    spare = (wall.gap + figure.ink.strokes.widths.max() * wall.pen_scale(size)) / 2 / cell + 0.5
    reach = math.ceil(float(np.hypot(*figure.points.T).max()) * size / cell + spare) + 4
    side = 2 * reach + 1
    drawn = figure.framed(Frame(fine * size / cell, fine * side / 2, fine * side / 2))
    solid = mask_of(drawn.body + drawn.colouring + drawn.ink.fills, (fine * side, fine * side))
    cv2.polylines(solid, [fixed_point(path) for path in drawn.ink.strokes.paths], False, 1, shift=4)
    distance = cv2.distanceTransform(1 - solid, cv2.DIST_L2, cv2.DIST_MASK_PRECISE) / fine
    distance = cv2.resize(distance, (side, side), interpolation=cv2.INTER_AREA)
    stamps = []
    for angle in np.unique(angles).tolist():
        turn = cv2.getRotationMatrix2D((reach, reach), -math.degrees(angle), 1)
        outside = cv2.warpAffine(distance, turn, (side, side), borderValue=side) - np.float32(spare)
        weights = np.where(outside <= 0, -CLASH, np.maximum(1 - outside / 6, 0)).astype(np.float32)
        stamps.append(_Stamp(angle, outside <= 0, weights))
    return figure, stamps


def _snuggest(
    taken: Array, stamps: list[_Stamp], x: int, y: int, leeway: int, rng: np.random.Generator
) -> tuple[_Stamp, int, int] | None:
    """The stamp and the place, within `leeway` cells of (x, y), that lie closest to others but on none."""
    around = _window(taken, x, y, len(stamps[0].cells) // 2 + leeway).astype(np.float32)
    scores = np.stack([cv2.matchTemplate(around, stamp.weights, cv2.TM_CCORR) for stamp in stamps])
    # Whole numbers, so that rounding decides nothing, and chance to part equals.
    scores = np.round(scores) + rng.random(scores.shape)
    which, down, across = np.unravel_index(scores.argmax(), scores.shape)
    if scores[which, down, across] < -CLASH / 4:
        return None
    return stamps[which], x + int(across) - leeway, y + int(down) - leeway


def _window(taken: Array, x: int, y: int, reach: int) -> Array:
    """The square around a cell. The map wraps from top to bottom, and all is taken past its sides."""
    rows = taken[np.arange(y - reach, y + reach + 1) % len(taken), max(x - reach, 0) : x + reach + 1]
    before = max(reach - x, 0)
    after = 2 * reach + 1 - before - rows.shape[1]
    return np.asarray(cv2.copyMakeBorder(rows, 0, 0, before, after, cv2.BORDER_CONSTANT, value=1))
