"""The area that a line drawing encloses, although its outline may have gaps."""

from collections.abc import Sequence

import cv2
import numpy as np

from parade.ink.geometry import (
    Array,
    Frame,
    Size,
    as_complex,
    as_points,
    bounds,
    fixed_point,
    tips_of,
    travelled,
)
from parade.ink.layer import Layer, Shape, Strokes
from parade.ink.stamp import fill_shape
from parade.ink.trace import shapes_of

PEN = 5.0
"""Areas are found on a canvas where the pen is about this many pixels wide."""
GAP = 0.2
"""Two loose ends that point at each other are joined across up to this share of the figure's size."""
SHORTFALL = 0.04
"""A loose end is carried on to a line that it stops short of by up to this share."""
LEGS = 0.4
"""The share of a figure's height, from the bottom, in which spaces between legs are looked for."""


def silhouette(lines: Layer, colouring: Sequence[Shape] = ()) -> tuple[Shape, ...]:
    """What the lines enclose, up to their middle, so that a fill's edge lies beneath the ink."""
    frame, size = canvas_for(lines)
    strokes = lines.framed(frame).strokes
    walls = np.zeros(size[::-1], np.uint8)
    # Hairlines, so that outlines which merely brush each other enclose nothing.
    cv2.polylines(walls, [fixed_point(path) for path in strokes.paths + _bridges(strokes)], False, 1, shift=4)
    _, areas, stats, _ = cv2.connectedComponentsWithStats(1 - walls, connectivity=4)
    painted = mask_of([shape.moved(frame) for shape in colouring], size)
    is_ground = np.zeros(len(stats), bool)
    is_ground[[areas[0, 0], *_between_legs(areas, stats, painted)]] = True
    inside = cv2.erode((~is_ground[areas]).view(np.uint8), cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3)))
    inside = cv2.dilate(inside, cv2.getStructuringElement(cv2.MORPH_CROSS, (3, 3)))
    return outlined(inside, frame)


def canvas_for(layer: Layer, margin: float = 0.0, pen: float = PEN) -> tuple[Frame, Size]:
    """A working canvas around a layer, with `margin` to spare in the layer's own units."""
    low, high = bounds(np.concatenate([layer.points, *(shape.rings[0] for shape in layer.fills)]))
    widths = layer.strokes.widths if len(layer.strokes) else np.zeros(1)
    low, high = low - margin - widths.max(), high + margin + widths.max()
    extent = float((high - low).max())
    scale = float(np.clip(extent / max(float(np.median(widths)), 1e-9), 60, 300)) * pen / extent
    width, height = np.ceil((high - low) * scale).astype(int) + 8
    return Frame.taking(low, (4, 4), scale), (int(width), int(height))


def mask_of(shapes: Sequence[Shape], size: Size) -> Array:
    mask = np.zeros(size[::-1], np.uint8)
    for shape in shapes:
        fill_shape(mask, shape, [1])
    return mask


def outlined(mask: Array, frame: Frame) -> tuple[Shape, ...]:
    """A working canvas's mask as smooth shapes, back in the units that `frame` came from."""
    return tuple(smoothed(shape).moved(frame.inverse) for shape in shapes_of(mask))


def smoothed(shape: Shape) -> Shape:
    """Without the steps of the pixels that it was traced from. Tiny rings stay as they are."""
    return shape.moved(lambda ring: np.ascontiguousarray(_blurred(ring) if len(ring) > 24 else ring, "f"))


def _blurred(ring: Array) -> Array:
    """Every second point, after a Gaussian blur along the ring."""
    wrapped = np.concatenate([ring[-6:], ring, ring[:6]], dtype=float)
    return np.asarray(cv2.GaussianBlur(wrapped, (1, 13), 1.5)[6:-6:2])


def _bridges(strokes: Strokes) -> list[Array]:
    """Lines from each stroke's ends to the ink that they touch, stop short of, or were meant to meet."""
    z, pen = as_complex(strokes.points), float(np.median(strokes.widths))
    size = float(np.ptp(strokes.points, axis=0).max())
    along = travelled(z)
    is_open = z[strokes.starts] != z[strokes.ends]
    tips, heading = tips_of(z, strokes.starts[is_open], strokes.ends[is_open])
    heading /= np.abs(heading) + 1e-6

    step = z - z[tips, None]
    distance = np.abs(step)
    ahead = (step * heading.conj()[:, None]).real / (distance + 1e-6)
    own = (strokes.ids == strokes.ids[tips, None]) & (np.abs(along - along[tips, None]) < 2 * distance + pen)
    distance[own] = np.inf
    is_loose = distance.min(1, initial=np.inf) > 1.2 * pen
    pairs = []
    for number, tip in enumerate(tips):
        if not is_loose[number]:
            # To every stroke that meets here: the nearest alone may leave a junction of three open.
            near = np.flatnonzero(distance[number] <= 1.2 * pen)
            near = near[np.argsort(distance[number, near])]
            pairs += [(tip, near[n]) for n in np.unique(strokes.ids[near], return_index=True)[1]]
            continue
        reachable = (ahead[number] > 0.7) & (distance[number] < SHORTFALL * size + pen)
        facing = ahead[number, tips] + ahead[:, tip] > np.where(distance[number, tips] < 4 * pen, -0.5, 0.9)
        partners = tips[is_loose & facing & (distance[number, tips] < GAP * size)]
        pairs += [
            (tip, rows[distance[number, rows].argmin()])
            for rows in (np.flatnonzero(reachable), partners)
            if len(rows)
        ]
    return [as_points(z[list(pair)]) for pair in pairs]


def _between_legs(areas: Array, stats: Array, painted: Array) -> list[int]:
    """Areas low on the figure that are shut off from the ground only where two feet touch.

    Such a space borders several parts and hardly any ground. It is left bare by a colouring or, where
    there is none, is upright and under the trunk. A leg between two spaces can look the same, so
    candidates that border each other stay filled.
    """
    outside, reach = areas[0, 0], 3
    sizes = np.where(np.isin(np.arange(len(stats)), (0, outside)), 0, stats[:, cv2.CC_STAT_AREA])
    trunk = sizes.argmax() if sizes.max() > 0.3 * sizes.sum() else None
    candidates = {}
    for label, (x, y, width, height, count) in enumerate(stats.tolist()):
        if label in (0, outside) or y < (1 - LEGS) * len(areas) - 0.3 * height or count < 2 * PEN**2:
            continue
        box = np.s_[max(y - reach, 0) : y + height + reach, max(x - reach, 0) : x + width + reach]
        area = areas[box] == label
        around = areas[box][(cv2.dilate(area.view(np.uint8), None, iterations=2) > 0) & ~area]
        borders = np.bincount(around[around > 0], minlength=len(stats))
        neighbours = set(np.flatnonzero(borders > PEN).tolist())
        below = areas[y + height : y + height + len(areas) // 10, x : x + width]
        is_pinched = borders[outside] < 0.06 * borders.sum() and (below == outside).any()
        is_bare = painted[box][area].mean() < 0.5
        is_under_trunk = trunk in neighbours and height > max(1.2 * width, 0.1 * len(areas))
        if is_pinched and is_bare and len(neighbours) >= 3 and (painted.any() or is_under_trunk):
            candidates[label] = neighbours
    return [label for label, neighbours in candidates.items() if neighbours.isdisjoint(candidates)]
