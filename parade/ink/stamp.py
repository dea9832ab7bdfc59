"""The one rasteriser. Strokes are round and anti-aliased, at a cost that follows their length."""

import math

import cv2
import numpy as np

from parade.ink.compiled import kernel
from parade.ink.geometry import Array, fixed_point
from parade.ink.layer import Shape, Strokes

f32 = np.float32


def stamp(cover: Array, strokes: Strokes, left: int = 0, top: int = 0) -> None:
    """Raise `cover`, whose corner is at (left, top), to the strokes': at most 1, or 255 in 8 bits."""
    full, rounding = (255, 0.5) if cover.dtype == np.uint8 else (1, 0)
    points, widths = (np.ascontiguousarray(column, f32) for column in (strokes.points, strokes.widths))
    _strokes(cover, points, widths, strokes.ids.astype(np.int32), left, top, f32(full), f32(rounding))


def fill_shape(canvas: Array, shape: Shape, value: list[int], edge: int = cv2.LINE_8) -> None:
    """Set the shape's pixels, but not those of its holes, to a value for each channel."""
    cv2.fillPoly(canvas, [fixed_point(ring) for ring in shape.rings], value, edge, shift=4)


@kernel
def _strokes(
    cover: Array, points: Array, widths: Array, ids: Array, left: int, top: int, full: f32, rounding: f32
) -> None:
    for row in range(len(ids) - 1):
        x, y = points[row, 0] - f32(left + 0.5), points[row, 1] - f32(top + 0.5)
        dx, dy = points[row + 1, 0] - points[row, 0], points[row + 1, 1] - points[row, 1]
        length, widening = math.sqrt(dx * dx + dy * dy), widths[row + 1] - widths[row]
        if ids[row] != ids[row + 1] or not abs(x) + abs(y) + length + abs(widening) < 1e7:
            continue
        # In pieces about as long as they are wide, whose boxes hold little but ink.
        pieces = 1 + int(length / max(widths[row], f32(6)))
        share = f32(1 / pieces)
        dx, dy = dx * share, dy * share
        for piece in range(pieces):
            width = widths[row] + widening * f32(piece + 0.5) * share
            _capsule(cover, x + dx * f32(piece), y + dy * f32(piece), dx, dy, width, full, rounding)


@kernel
def _capsule(cover: Array, x: f32, y: f32, dx: f32, dy: f32, width: f32, full: f32, rounding: f32) -> None:
    """Each nearby pixel is covered by how far inside the pen's edge its centre lies."""
    zero, one = f32(0), f32(1)
    reach, most, inverse = (width + one) / f32(2), min(width, one), one / (dx * dx + dy * dy + f32(1e-12))
    first = max(int(min(x, x + dx) - reach + one), 0)
    last = min(int(max(x, x + dx) + reach + one), cover.shape[1])
    for row in range(
        max(int(min(y, y + dy) - reach + one), 0), min(int(max(y, y + dy) + reach + one), len(cover))
    ):
        py = f32(row) - y
        for column in range(np.uintp(first), np.uintp(max(last, 0))):
            px = f32(column) - x
            along = min(max((px * dx + py * dy) * inverse, zero), one)
            ex, ey = px - along * dx, py - along * dy
            value = min(max(reach - np.sqrt(ex * ex + ey * ey), zero), most) * full + rounding
            cover[np.uintp(row), column] = max(cover[np.uintp(row), column], value)
