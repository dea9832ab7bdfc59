"""Flat colour under line art: telling such a stage from the others, reading it, and painting it."""

import cv2
import numpy as np

from parade.ink.compiled import kernel
from parade.ink.geometry import Array
from parade.ink.layer import Layer, Shape
from parade.ink.picture import (
    FAINT,
    Picture,
    box_of,
    brightest,
    difference,
    is_transparent,
    marks_of,
    off_paper,
    over,
    paper_of,
    premultiplied,
    rgb_of,
    straight,
    widened,
)
from parade.ink.stamp import fill_shape
from parade.ink.trace import shapes_of

TINT = 12
"""A colour this many levels from the paper, or from another colour, counts as its own."""
MAX_COLOURS = 12
"""Each is a plane of a generator's input and output, and slows its training."""


def is_colouring(before: Picture, after: Picture) -> bool:
    """Whether a stage adds areas of colour that mostly end at earlier lines, not lines or free shapes."""
    lines = marks_of(before).view(np.uint8)
    painted = (_painted(before, after) > lines).view(np.uint8)
    rim = painted > cv2.erode(painted, None)
    if np.count_nonzero(cv2.dilate(lines, None, iterations=3) & rim) <= 0.5 * np.count_nonzero(rim):
        return False
    lines, painted = (mask[box_of(mask, 1)] for mask in (lines, painted))
    pen = 2 * cv2.mean(cv2.distanceTransform(lines, cv2.DIST_L2, 3), lines)[0] + 1
    broad = cv2.distanceTransform(painted, cv2.DIST_L2, 3) > 1.2 * pen
    return bool(np.count_nonzero(broad) > 0.08 * np.count_nonzero(painted))


def colouring_of(before: Picture, after: Picture) -> Layer:
    """The stage's colours as filled shapes, which reach to the middle of the lines around them."""
    rgb = rgb_of(after)
    lines = cv2.dilate(marks_of(before, 0.2).view(np.uint8), None) > 0
    known = (brightest(cv2.morphologyEx(rgb, cv2.MORPH_GRADIENT, None)) <= TINT) & ~lines
    flat = np.flatnonzero(known & _painted(before, after))
    pixels = rgb.reshape(-1, 3).take(flat, axis=0)
    palette, labels = palette_of(pixels), np.zeros(lines.shape, np.uint8)
    labels.reshape(-1)[flat] = nearest_colour(pixels, palette) + 1
    return Layer(fills=fills_of(spread_labels(labels, known), palette))


def counted_colours(pixels: Array) -> tuple[Array, Array]:
    """The different colours among (N, 3) pixels, and how many have each."""
    shifts = np.array([16, 8, 0], np.int32)
    red, green, blue = pixels.T.astype(np.int32) << shifts[:, None]
    codes, counts = np.unique(red | green | blue, return_counts=True)
    return (codes[:, None] >> shifts).astype(np.uint8), counts


def palette_of(pixels: Array) -> Array:
    """The distinct colours among (N, 3) pixels, commonest first. Shading is merged into a few flats."""
    colours, counts = counted_colours(pixels[:: 1 + len(pixels) // 50_000])
    palette: list[Array] = []
    for tolerance in (TINT, 32, 48, 64):
        palette, left = [], counts.copy()
        while left.sum() > 5e-4 * counts.sum() and len(palette) < MAX_COLOURS:
            palette.append(colours[left.argmax()])
            left[np.abs(colours.astype(int) - palette[-1]).max(1) <= tolerance] = 0
        if left.sum() <= 0.01 * counts.sum():
            break
    return np.array(palette, np.uint8).reshape(-1, 3)


def nearest_colour(pixels: Array, palette: Array) -> Array:
    """For (N, 3) pixels, rows of the palette."""
    if not len(palette) or not len(pixels):
        return np.zeros(len(pixels), np.intp)
    # Flat colour comes in long runs, and each is looked up once.
    changes = pixels[1:] != pixels[:-1]
    runs = np.flatnonzero(np.concatenate([[True], changes[:, 0] | changes[:, 1] | changes[:, 2], [True]]))
    colours, firsts = palette.astype(np.float32), pixels[runs[:-1]].astype(np.float32)
    return np.repeat(((colours**2).sum(1) - 2 * firsts @ colours.T).argmin(1), np.diff(runs))


def spread_labels(labels: Array, known: Array) -> Array:
    """Every pixel takes the label, or the colour, of the nearest known one."""
    result = labels.copy()
    if known.any():
        pixels, gaps = result.reshape(known.size, -1), np.flatnonzero(~known)
        pixels[gaps] = pixels.take(_nearest_known(np.ascontiguousarray(known), gaps), axis=0)
    return result


@kernel
def _nearest_known(known: Array, gaps: Array) -> Array:
    """The number of the source of each pixel in `gaps`, handed on in a pass down and a pass up."""
    (height, width), is_known = known.shape, known.ravel()
    sources = np.empty((len(is_known), 2), np.int32)
    for at in gaps:
        sources[at, 0], sources[at, 1] = -(2**20), 0
    for way in (1, -1):
        for at in gaps[::way]:
            y, x = divmod(np.int32(at), np.int32(width))
            u, v = sources[at, 0], sources[at, 1]
            least = (u - x) ** 2 + (v - y) ** 2
            for dx, dy in ((-1, 0), (-1, -1), (0, -1), (1, -1)):
                a, b = x + way * dx, y + way * dy
                if 0 <= a < width and 0 <= b < height:
                    beside = np.uintp(b * width + a)
                    if not is_known[beside]:
                        a, b = sources[beside, 0], sources[beside, 1]
                    if (a - x) ** 2 + (b - y) ** 2 < least:
                        u, v, least = a, b, (a - x) ** 2 + (b - y) ** 2
            sources[at, 0], sources[at, 1] = u, v
    return np.array([max(sources[at, 1] * width + sources[at, 0], 0) for at in gaps])


def fills_of(labels: Array, palette: Array) -> tuple[Shape, ...]:
    """Label n has colour n - 1, and 0 is paper. Later colours overlap earlier ones, so no seam shows."""
    fills = []
    for number, colour in enumerate(palette.tolist(), 1):
        area = (cv2.dilate((labels == number).view(np.uint8), None, iterations=2) > 0) & (labels >= number)
        for shape in shapes_of(area):
            fills.append(
                Shape(tuple(ring[:: 1 + min(len(ring) // 32, 2)] for ring in shape.rings), tuple(colour))
            )
    return tuple(fills)


def tinted(picture: Picture, layer: Layer) -> Picture:
    """The picture with the layer's fills beneath its ink. Fully inked pixels keep their value."""
    canvas, paint = widened(picture, 3), np.zeros((*picture.shape[:2], 4), np.uint8)
    for shape in layer.fills:
        fill_shape(paint, shape, [*shape.colour, 255], cv2.LINE_AA)
    if is_transparent(canvas):
        return np.where(paint[..., 3:] > 0, straight(over(premultiplied(canvas), paint)), canvas)
    # How much paper shows in a pixel is judged against the ink beside it, which may be of any colour.
    paper = paper_of(canvas)
    gap, result = off_paper(canvas, paper), canvas.copy()
    _tint(result, paint, gap, cv2.dilate(gap, None, iterations=2), paper / np.float32(255), FAINT)
    return result


@kernel
def _tint(canvas: Picture, paint: Picture, gap: Array, full: Array, paper: Array, faint: int) -> None:
    for y in range(gap.shape[0]):
        for x in range(gap.shape[1]):
            if paint[y, x, 3]:
                showing = 1 - gap[y, x] / max(full[y, x], faint)
                for c in range(3):
                    change = paint[y, x, c] - paint[y, x, 3] * paper[c]
                    canvas[y, x, c] = min(max(canvas[y, x, c] + showing * change + 0.5, 0), 255)


def _painted(before: Picture, after: Picture) -> Array:
    return difference(rgb_of(before), rgb_of(after)) > TINT
