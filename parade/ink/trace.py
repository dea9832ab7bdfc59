"""Tracing: ink to centre-line strokes and filled shapes."""

from dataclasses import replace

import cv2
import numpy as np

from parade.ink.centring import centred, edge_points
from parade.ink.geometry import Array, Frame, as_complex, as_points, look_up, tips_of
from parade.ink.layer import Layer, Shape, Strokes
from parade.ink.nearby import nearest_within
from parade.ink.picture import box_of, positions, resized
from parade.ink.skeleton import centre_paths
from parade.ink.thinning import thinned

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
    marks = new > 0.3
    if not marks.any():
        return Layer()
    pen = pen or pen_width(new)
    box = box_of(marks, int(3 * pen) + 4)
    step = max(1, int(pen / WORKING_PEN + 0.35))
    whole = _prepared(ink[box], step, pen)
    old = None if under is None else _prepared(under[box], step, pen)
    seen = pen / step if pen >= HAIRLINE else pen_width(whole)
    layer = _trace(whole, old, seen)
    frame = Frame(step, box[1].start - 2 * step, box[0].start - 2 * step)
    return layer.moved(frame, pen / seen)


def pen_width(ink: Array) -> float:
    """The usual width of the lines in pixels, unswayed by filled areas."""
    marks = ink > 0.3
    if not marks.any():
        return 1.0
    box = box_of(marks, 2)
    ink, solid = ink[box], np.pad(marks[box], 1).view(np.uint8)
    depth = cv2.distanceTransform(solid, cv2.DIST_L2, 5)
    ridge = np.median(depth[(depth >= cv2.dilate(depth, None)) & solid.view(bool)])
    # Area over half the outline, which is exact for lines, taken away from the thick places.
    reach, cores = 2 * int(2 * ridge) + 3, depth > 1.5 * ridge + 1
    if cores.any():
        thin = cv2.dilate(cores.view(np.uint8), np.ones((reach, reach), np.uint8)) == 0
        if (solid & thin).any():
            ink, solid = ink * thin[1:-1, 1:-1], solid & thin
    contours, _ = cv2.findContours(solid, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
    outline = sum(cv2.arcLength(cv2.approxPolyDP(contour, 1.0, True), True) for contour in contours)
    return float(np.clip(2 * ink.sum() / max(outline, 1), 0.5, 2 * ridge + 1))


def shapes_of(mask: Array) -> tuple[Shape, ...]:
    """The outlines of a mask's areas."""
    mask = mask.astype(bool, copy=False)
    box = box_of(mask, 1)
    contours, hierarchy = cv2.findContours(
        mask[box].view(np.uint8), cv2.RETR_CCOMP, cv2.CHAIN_APPROX_NONE, offset=(box[1].start, box[0].start)
    )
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


def _trace(ink: Array, under: Array | None, pen: float) -> Layer:
    """`ink` is overwritten."""
    marks = ink > 0.5
    lines = solid = _without_specks(marks, pen)
    np.copyto(ink, solid, where=solid != marks)
    edges = edge_points(ink)
    old = None if under is None or under.max() <= 0.5 else under > 0.5
    if old is not None:
        lines = _without_specks(solid & ~old, pen, holes=False)
        edges = edges[look_up(cv2.dilate(old.view(np.uint8), None), edges) == 0]
    depth = cv2.distanceTransform(lines.view(np.uint8), cv2.DIST_L2, 5)
    hollow, fills = _filled(depth, pen)
    strokes = centred(centre_paths(lines & ~hollow, depth, pen), edges, pen)
    return Layer(_reaching(strokes, old, pen) if old is not None and len(strokes) else strokes, fills)


def _filled(depth: Array, pen: float) -> tuple[Array, tuple[Shape, ...]]:
    """A filled area is traced as its outline: the core to leave out, and a shape to lie beneath it."""
    deep = depth > 0.92 * pen + 0.5
    if not deep.any():
        return deep, ()
    hollow = depth > 0.8 * pen + 0.5
    box = box_of(hollow)
    _, cores = cv2.connectedComponents(hollow[box].view(np.uint8))
    hollow[box] = np.isin(cores, cores[deep[box]])
    disc = cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (int(pen) | 1,) * 2)
    return hollow, shapes_of(cv2.dilate(hollow.view(np.uint8), disc))


def _without_specks(mask: Array, pen: float, holes: bool = True) -> Array:
    """Drop marks far smaller than a dot of the pen, and close such pinholes in a textured line."""
    cleaned = mask.astype(np.uint8)
    contours, _ = cv2.findContours(cleaned, cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
    # Pick's theorem counts the pixels within a contour. A hole's contour turns the other way.
    areas = [(contour, cv2.contourArea(contour, oriented=True)) for contour in contours]
    pinholes = [ring for ring, area in areas if area > 0 and area - len(ring) / 2 + 1 < 0.12 * pen**2]
    specks = [ring for ring, area in areas if area <= 0 and len(ring) / 2 + 1 - area <= 0.2 * pen**2]
    for value, rings in ((1, pinholes if holes else []), (0, specks)):
        for ring in rings:
            cv2.fillPoly(cleaned, [ring], value)
    return cleaned.view(bool)


def _reaching(strokes: Strokes, old: Array, pen: float) -> Strokes:
    """Carry ends that touch the old ink on to its middle, where the pen really started."""
    z, starts, ends = as_complex(strokes.points).copy(), strokes.starts, strokes.ends
    along = np.cumsum(np.abs(np.diff(z, prepend=z[0])), dtype=float)
    is_line = (z[starts] != z[ends]) & (along[ends] - along[starts] >= 0.5 * pen)
    tips, heading = tips_of(z, starts[is_line], ends[is_line])
    clearance = cv2.distanceTransform((~old).view(np.uint8), cv2.DIST_L2, 5) if len(tips) else old
    touches = look_up(clearance, strokes.points[tips]) <= 0.5 * pen + 0.5
    if touches.any():
        tips, heading = tips[touches], heading[touches, None]
        ahead = z[tips, None] + heading / (np.abs(heading) + 1e-6) * np.linspace(0, 1.3 * pen, 8)
        middle = positions(thinned(old)) + 0.5
        rows = nearest_within(as_points(ahead.ravel()), middle, 0.5 * pen).reshape(ahead.shape)
        distance = np.where(rows < 0, np.inf, np.abs(as_complex(middle)[rows] - ahead))
        # With nothing in reach this is the first place, which is the tip itself.
        z[tips] = ahead[np.arange(len(tips)), distance.argmin(1)]
    return replace(strokes, points=as_points(z)).subdivided(0.75 * pen)
