"""Tracing: ink to centre-line strokes and filled shapes."""

from dataclasses import replace

import cv2
import numpy as np
from scipy.spatial import KDTree
from skimage.morphology import skeletonize

from parade.ink.centring import centred, edge_points
from parade.ink.geometry import Array, Frame, as_complex, as_points, look_up
from parade.ink.layer import Layer, Shape
from parade.ink.picture import resized
from parade.ink.skeleton import centre_paths, length_of

WORKING_PEN = 6.0
"""Broader lines are reduced to this many pixels before tracing; more would only cost time."""
HAIRLINE = 2.0
"""Lines finer than this can fall below half coverage, and are thickened before tracing."""


def trace(ink: Array, under: Array | None = None, pen: float | None = None) -> Layer:
    """The ink as a black layer, in the ink's own pixels.

    Ink that is also in `under` is left out, and strokes that run into it end on its centre line.
    `pen` is the usual width of the lines; it is measured if not given.
    """
    new = ink if under is None else ink - under
    x, y, width, height = cv2.boundingRect((new > 0.3).view(np.uint8))
    if not width:
        return Layer()
    pen = pen or pen_width(new[y : y + height, x : x + width])
    margin = int(3 * pen) + 4
    box = np.s_[max(y - margin, 0) : y + height + margin, max(x - margin, 0) : x + width + margin]
    step = max(1, int(pen / WORKING_PEN + 0.35))
    whole = _prepared(ink[box], step, pen)
    old = np.zeros_like(whole) if under is None else _prepared(under[box], step, pen)
    seen = pen / step if pen >= HAIRLINE else pen_width(whole)
    layer = _trace(whole, old, seen)
    frame = Frame(step, box[1].start - 2 * step, box[0].start - 2 * step)
    return layer.moved(frame, pen / seen)


def pen_width(ink: Array) -> float:
    """The usual width of the lines in pixels, unswayed by filled areas."""
    ink = np.pad(ink, 2)
    solid = (ink > 0.3).view(np.uint8)
    depth = cv2.distanceTransform(solid, cv2.DIST_L2, 5)
    ridge = depth[(depth >= cv2.dilate(depth, None)) & (depth > 0)]
    if not ridge.size:
        return 1.0
    # Area over half the outline, which is exact for lines, taken away from the thick places.
    reach = 2 * int(2 * np.median(ridge)) + 3
    thick = cv2.dilate((depth > 1.5 * np.median(ridge) + 1).view(np.uint8), np.ones((reach, reach), np.uint8))
    if (solid > thick).any():
        ink = ink * (thick == 0)
    contours, _ = cv2.findContours((ink > 0.3).view(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
    outline = sum(cv2.arcLength(cv2.approxPolyDP(contour, 1.0, True), True) for contour in contours)
    return float(np.clip(2 * ink.sum() / max(outline, 1), 0.5, 2 * np.median(ridge) + 1))


def shapes_of(mask: Array) -> tuple[Shape, ...]:
    """The outlines of a mask's areas."""
    contours, hierarchy = cv2.findContours(mask.astype(np.uint8), cv2.RETR_CCOMP, cv2.CHAIN_APPROX_NONE)
    rings: dict[int, list[Array]] = {}
    for index, contour in enumerate(contours):
        parent = hierarchy[0, index, 3]
        rings.setdefault(index if parent < 0 else parent, []).append(contour[:, 0].astype("f") + 0.5)
    return tuple(Shape(tuple(group)) for group in rings.values())


def _prepared(ink: Array, step: int, pen: float) -> Array:
    """Reduced `step` times, with two pixels of paper around it."""
    ink = np.pad(ink, [(2 * step, 2 * step + -side % step) for side in ink.shape])
    if pen < HAIRLINE:
        return np.asarray(cv2.GaussianBlur(ink, (0, 0), 0.8) * np.float32(3 / pen)).clip(0, 1)
    return resized(ink, (ink.shape[1] // step, ink.shape[0] // step))


def _trace(ink: Array, under: Array, pen: float) -> Layer:
    solid = _without_specks(ink > 0.5, pen)
    old = under > 0.5
    lines = _without_specks(solid & ~old, pen, holes=False) if old.any() else solid
    depth = cv2.distanceTransform(lines.view(np.uint8), cv2.DIST_L2, 5)
    hollow, fills = _filled(depth, pen)
    edges = edge_points(np.where(solid == (ink > 0.5), ink, solid))
    edges = edges[look_up(cv2.dilate(old.view(np.uint8), None), edges) == 0]
    strokes = centred(centre_paths(lines & ~hollow, depth, pen), edges, pen)
    layer = Layer(strokes, fills)
    return _reaching(layer, old, pen) if old.any() and len(strokes) else layer


def _filled(depth: Array, pen: float) -> tuple[Array, tuple[Shape, ...]]:
    """A filled area is traced as its outline: the core to leave out, and a shape to lie beneath it."""
    deep = depth > 0.92 * pen + 0.5
    if not deep.any():
        return deep, ()
    _, cores = cv2.connectedComponents((depth > 0.8 * pen + 0.5).view(np.uint8))
    hollow = np.isin(cores, np.unique(cores[deep]))
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (int(pen) | 1,) * 2)
    return hollow, shapes_of(cv2.dilate(hollow.view(np.uint8), disc))


def _without_specks(mask: Array, pen: float, holes: bool = True) -> Array:
    """Drop marks far smaller than a dot of the pen, and close such pinholes in a textured line."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(mask.view(np.uint8))
    mask = mask & (stats[:, cv2.CC_STAT_AREA] > 0.2 * pen**2)[labels]
    if holes:
        _, labels, stats, _ = cv2.connectedComponentsWithStats((~mask).view(np.uint8), connectivity=4)
        mask = mask | (stats[:, cv2.CC_STAT_AREA] < 0.12 * pen**2)[labels]
    return mask


def _reaching(layer: Layer, old: Array, pen: float) -> Layer:
    """Carry ends that touch the old ink on to its middle, where the pen really started."""
    middle = np.argwhere(skeletonize(old))[:, ::-1].astype(np.float32) + 0.5
    tree, strokes = KDTree(middle), layer.strokes
    clearance = cv2.distanceTransform((~old).view(np.uint8), cv2.DIST_L2, 5)
    z = as_complex(strokes.points).copy()
    for start, end, path in zip(strokes.starts, strokes.ends, strokes.paths, strict=True):
        if z[start] == z[end] or length_of(path) < 0.5 * pen:
            continue
        for tip, inner in ((start, min(start + 3, end)), (end, max(end - 3, start))):
            heading = (z[tip] - z[inner]) / (abs(z[tip] - z[inner]) + 1e-6)
            if look_up(clearance, strokes.points[tip]) <= 0.5 * pen + 0.5:
                ahead = as_points(z[tip] + heading * np.linspace(0, 1.3 * pen, 8))
                distance, _ = tree.query(ahead)
                if distance.min() < 0.5 * pen:
                    z[tip] = as_complex(ahead)[distance.argmin()]
    return replace(layer, strokes=replace(strokes, points=as_points(z)).subdivided(0.75 * pen))
