"""Flat colour under line art: telling such a stage from the others, reading it, and painting it."""

import cv2
import numpy as np

from parade.ink.geometry import Array
from parade.ink.layer import Layer, Shape
from parade.ink.picture import (
    FAINT,
    Picture,
    blank,
    channels,
    difference,
    flattened,
    ink_of,
    paper_of,
    size_of,
    widened,
)
from parade.ink.trace import shapes_of

TINT = 12
"""A colour this many levels from the paper, or from another colour, counts as its own."""
MAX_COLOURS = 12
"""Each is a plane of a generator's input and output, and slows its training."""


def is_colouring(before: Picture, after: Picture) -> bool:
    """Whether a stage adds areas of colour that mostly end at earlier lines, not lines or free shapes."""
    lines = (ink_of(before) > 0.5).view(np.uint8)
    painted = (_painted(before, after) > lines).view(np.uint8)
    pen = 2 * cv2.distanceTransform(lines, cv2.DIST_L2, 3)[lines > 0].mean() + 1
    broad = cv2.distanceTransform(painted, cv2.DIST_L2, 3) > 1.2 * pen
    if broad.sum() <= 0.08 * painted.sum():
        return False
    rim = painted > cv2.erode(painted, None)
    return bool(cv2.dilate(lines, None, iterations=3)[rim].mean() > 0.5)


def colouring_of(before: Picture, after: Picture) -> Layer:
    """The stage's colours as filled shapes, which reach to the middle of the lines around them."""
    rgb = widened(flattened(after), 3)
    lines = cv2.dilate((ink_of(before) > 0.2).view(np.uint8), None) > 0
    even = cv2.morphologyEx(rgb, cv2.MORPH_GRADIENT, None).max(2) <= TINT
    known, painted = even & ~lines, _painted(before, after)
    palette = palette_of(rgb[known & painted])
    labels = np.zeros(lines.shape, np.uint8)
    labels[known & painted] = nearest_colour(rgb[known & painted], palette) + 1
    return Layer(fills=fills_of(spread_labels(labels, known), palette))


def palette_of(pixels: Array) -> Array:
    """The distinct colours among (N, 3) pixels, commonest first. Shading is merged into a few flats."""
    colours, counts = np.unique(pixels[:: 1 + len(pixels) // 50_000], axis=0, return_counts=True)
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
    if not len(palette):
        return np.zeros(len(pixels), np.intp)
    colours = palette.astype(np.float32)
    return np.asarray(((colours**2).sum(1) - 2 * pixels.astype(np.float32) @ colours.T).argmin(1))


def spread_labels(labels: Array, known: Array) -> Array:
    """Every pixel takes the label of the nearest known one."""
    if not known.any():
        return labels
    _, nearest = cv2.distanceTransformWithLabels(
        (~known).view(np.uint8), cv2.DIST_L2, 5, labelType=cv2.DIST_LABEL_PIXEL
    )
    return np.asarray(labels[known].take(nearest - 1, axis=0))


def fills_of(labels: Array, palette: Array) -> tuple[Shape, ...]:
    """Label n has colour n - 1, and 0 is paper. Later colours overlap earlier ones, so no seam shows."""
    fills = []
    for number, colour in enumerate(palette.tolist(), 1):
        area = (cv2.dilate((labels == number).view(np.uint8), None, iterations=2) > 0) & (labels >= number)
        for shape in shapes_of(area) if area.any() else ():
            fills.append(
                Shape(tuple(ring[:: 1 + min(len(ring) // 32, 2)] for ring in shape.rings), tuple(colour))
            )
    return tuple(fills)


def tinted(picture: Picture, layer: Layer) -> Picture:
    """The picture with the layer's fills beneath its ink. Fully inked pixels keep their value."""
    canvas, paint = widened(picture, 3), np.zeros((*picture.shape[:2], 4), np.uint8)
    for shape in layer.fills:
        rings = [np.round((ring - 0.5) * 16).astype(np.int32) for ring in shape.rings]
        cv2.fillPoly(paint, rings, [*shape.colour, 255], cv2.LINE_AA, shift=4)
    paper = paper_of(canvas)
    if channels(canvas) == 4 and paper[3] < 128:
        beneath = cv2.multiply(paint, cv2.merge([255 - canvas[..., 3]] * 4), scale=1 / 255)
        mixed = cv2.cvtColor(
            cv2.add(cv2.cvtColor(canvas, cv2.COLOR_RGBA2mRGBA), beneath), cv2.COLOR_mRGBA2RGBA
        )
        return np.where(paint[..., 3:] > 0, mixed, canvas)
    # How much paper shows in a pixel is judged against the ink beside it, which may be of any colour.
    gap = difference(canvas, blank(size_of(canvas), paper))
    full, result = np.maximum(cv2.dilate(gap, None, iterations=2), FAINT), canvas.copy()
    # In bands, since floats for a whole poster would take gigabytes.
    for rows in (np.s_[top : top + 64] for top in range(0, len(canvas), 64)):
        showing = 1 - gap[rows] / full[rows].astype(np.float32)
        change = paint[rows, :, :3] - paint[rows, :, 3:] * (paper[:3] / np.float32(255))
        result[rows, :, :3] = np.clip(canvas[rows, :, :3] + showing[..., None] * change + 0.5, 0, 255)
    return result


def _painted(before: Picture, after: Picture) -> Array:
    return difference(*(widened(flattened(stage), 3) for stage in (before, after))) > TINT
