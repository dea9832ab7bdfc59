"""Inking layers: round pens, anti-aliased, at a cost that follows the length of the lines."""

from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from parade.ink.colouring import tinted
from parade.ink.geometry import Array, Size
from parade.ink.layer import Layer, Shape, Strokes
from parade.ink.picture import Picture, channels, paper_of, size_of, widened

WINDOW_PIXELS = 1 << 16
"""Segments are stamped in batches of this many pixels, which stay in the processor's cache."""


def render(layer: Layer, size: Size) -> Array:
    """The layer's ink, whatever its colours."""
    ink = np.zeros(size[::-1], np.float32)
    for pixels, cover in _stamps(layer.strokes, size):
        np.maximum.at(ink.reshape(-1), pixels, cover)
    for shape in layer.fills:
        _fill(ink, shape, [1])
    return ink


def inked(picture: Picture, layers: Sequence[Layer]) -> Picture:
    """A copy of the picture with the layers drawn on it. Pixels that they miss keep their value."""
    canvas = widened(picture, 3 if any(map(_is_coloured, layers)) else 1).copy()
    for layer in layers:
        if layer.is_colouring:
            canvas = tinted(canvas, layer)
            continue
        for shape in layer.hides:
            _fill(canvas, shape, paper_of(widened(picture, channels(canvas))).reshape(-1).tolist())
        for shape in layer.fills:
            _fill(canvas, shape, [*shape.colour, 255])
        waiting = layer.strokes
        while len(waiting.ids):
            same = (waiting.colours == waiting.colours[0]).all(1)
            _paint(canvas, render(Layer(waiting[same]), size_of(canvas)), waiting.colours[0])
            waiting = waiting[~same]
    return canvas


def _is_coloured(layer: Layer) -> bool:
    colours = layer.strokes.colours
    return bool((colours != colours[:, :1]).any()) or any(len(set(f.colour)) > 1 for f in layer.fills)


def _fill(canvas: Array, shape: Shape, value: list[int]) -> None:
    rings = [np.round((ring - 0.5) * 16).astype(np.int32) for ring in shape.rings]
    cv2.fillPoly(canvas, rings, value, shift=4)


def _paint(canvas: Picture, ink: Array, colour: Array) -> None:
    """Lay one colour over the canvas, in place."""
    pixels = np.flatnonzero(ink > 0)
    flat = canvas.reshape(ink.size, -1)
    cover, under = ink.reshape(-1, 1)[pixels], flat[pixels].astype(np.float32)
    if channels(canvas) == 4:
        alpha = cover + under[:, 3:] / 255 * (1 - cover)
        flat[pixels, 3:] = alpha * 255 + 0.5
        cover, under = cover / alpha, under[:, :3]
    count = under.shape[1]
    flat[pixels, :count] = under + (colour[:count] - under) * cover + 0.5


def _stamps(strokes: Strokes, size: Size) -> Iterator[tuple[Array, Array]]:
    """Flat pixel numbers and their coverage, from each pixel's distance to each nearby segment."""
    if not len(strokes.ids):
        return
    widest = float(strokes.widths.max())
    longest = max(2.0, widest)
    strokes = strokes.subdivided(longest)
    side = int(np.ceil(longest + widest + 1))
    offsets = np.arange(side, dtype=np.float32)[:, None]
    segments, batch = strokes.segments, max(1, WINDOW_PIXELS // side**2)
    for start in range(0, len(segments), batch):
        rows = segments[start : start + batch]
        (ax, ay), (bx, by) = strokes.points[rows].T, strokes.points[rows + 1].T
        width = (strokes.widths[rows] + strokes.widths[rows + 1]) / 2
        # Windows past the border are held inside it, where their pixels are simply too far to ink.
        x = np.clip(np.floor(np.minimum(ax, bx) - width / 2) + offsets, 0, size[0] - 1)[None]
        y = np.clip(np.floor(np.minimum(ay, by) - width / 2) + offsets, 0, size[1] - 1)[:, None]
        dx, dy, px, py = bx - ax, by - ay, x + (0.5 - ax), y + (0.5 - ay)
        squared_length = dx * dx + dy * dy + 1e-12
        along = np.clip(px * (dx / squared_length) + py * (dy / squared_length), 0, 1)
        cover = (width + 1) / 2 - np.sqrt((px - along * dx) ** 2 + (py - along * dy) ** 2)
        pixels = y.astype(np.intp) * size[0] + x.astype(np.intp)
        yield pixels.reshape(-1), np.minimum(cover, np.minimum(width, 1)).reshape(-1)
