"""Inking fine lines as close dabs of a round pen, which are looked up and not computed."""

import math
from functools import cache

import cv2
import numpy as np

from parade.ink.geometry import Array, as_complex
from parade.ink.layer import Strokes

FINEST, BROADEST = 1.5, 20.0
"""The pens, in pixels, for which this is both faithful and faster than measuring distances."""
STEPS = 8
"""A dab's width and position are rounded to this many steps a pixel."""
BATCH = 1 << 16
"""Pixels are stamped this many at a time, which stay in the processor's cache."""


def dabbed(strokes: Strokes, widest: float, box: tuple[int, int, int, int]) -> Array:
    """Coverage, 0 to 255, of a box (x, y, width, height) that holds the strokes with 2 px to spare."""
    left, top, width, height = box
    side, z = math.ceil(widest) + 1, as_complex(strokes.points)
    # This spacing scallops the line's edge by less than a tenth of a pixel.
    counts = np.ceil(np.abs(z[1:] - z[:-1]) * (1 / math.sqrt(0.3 * widest)) + 1e-3)
    counts[strokes.ids[1:] != strokes.ids[:-1]] = 1
    stops = np.zeros(len(z))
    np.cumsum(counts, out=stops[1:])
    at = np.arange(stops[-1] + 1)
    corner = complex(left + (side - 1) / 2, top + (side - 1) / 2)
    x, y = np.interp(at, stops, (z - corner) * STEPS).view(float).reshape(-1, 2).T.astype(np.intp, "C")
    pens = np.interp(at, stops, strokes.widths * STEPS + 0.5).astype(np.intp)
    dabs = (pens * STEPS + (y & (STEPS - 1))) * STEPS + (x & (STEPS - 1))
    corners = y // STEPS * width + x // STEPS
    window = np.add.outer(np.arange(0, side * width, width), np.arange(side)).reshape(-1)
    cover, table, batch = np.zeros(width * height, np.uint8), _table(side), BATCH // side**2
    for start in range(0, len(dabs), batch):
        pixels = np.add.outer(window, corners[start : start + batch])
        values = cv2.transpose(table.take(dabs[start : start + batch], 0))
        np.maximum.at(cover, pixels.reshape(-1), values.reshape(-1))
    return cover.reshape(height, width)


@cache
def _table(side: int) -> Array:
    """A row of side x side coverage for each width, and each position within a pixel."""
    within = (np.arange(STEPS, dtype=np.float32)[:, None] + 0.5) / STEPS
    squared = (np.arange(side, dtype=np.float32) + 0.5 - (side - 1) / 2 - within) ** 2
    distance = np.sqrt(squared[:, None, :, None] + squared[None, :, None, :]).reshape(-1, side**2)
    width = np.arange((side - 1) * STEPS + 1, dtype=np.float32)[:, None, None] / STEPS
    cover = np.clip((width + 1) / 2 - distance, 0, np.minimum(width, 1))
    return np.asarray(cover * 255 + 0.5, np.uint8).reshape(-1, side**2)
