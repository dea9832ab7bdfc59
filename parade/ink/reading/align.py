"""Two photos of one sheet, the later with more drawn on it: bringing them into register."""

from collections.abc import Iterator
from itertools import accumulate, product
from statistics import mode
from typing import TYPE_CHECKING

import cv2
import numpy as np

from parade.ink.colouring import is_colouring
from parade.ink.geometry import Array, as_complex, as_points
from parade.ink.picture import Picture, ink_of, paper_of, positions, resized, size_of, widened_alike
from parade.ink.thinning import thinned
from parade.ink.trace import pen_width

if TYPE_CHECKING:
    from scipy.spatial import KDTree

FINE, COARSE = 640, 96
"""The later figure's longer side in pixels, when fitting and when searching."""
CLOSE = 2.5
"""At the fine size, lines this near are the same line."""
FOUND = 0.75
"""The share of the earlier lines that must be found again. A later stage may hide the rest."""
SCALES = 1.09 ** np.arange(-6, 7)
TURNS = (np.arange(-16, 17, 8), np.arange(24, 340, 8))
"""In degrees. Nearly upright is tried first; a phone that points down may save any way up."""


def homography(before: Picture, after: Picture, is_scan: bool = False) -> Array | None:
    """The 3x3 map from the earlier picture's pixels to the later one's, if it has those lines.

    Scans are taken to be nearly upright and at one scale, which saves most of the search.
    """
    from scipy.spatial import KDTree  # Slow to import, and few drawings need aligning.

    (source, source_zoom), (target, zoom) = _centre_lines(before), _centre_lines(after)
    if min(len(source), len(target)) < 16:
        return None
    source = source[:: 1 + len(source) // 500]
    tree = KDTree(target)
    usual = zoom / source_zoom * np.hypot(*size_of(after)) / np.hypot(*size_of(before))
    best, found = np.eye(3), 0.0
    scales = usual * (np.ones(1) if is_scan else SCALES)
    for turns in TURNS[:1] if is_scan else TURNS:
        fits = [_fitted(source[::3], start, tree, 9) for start in _starts(source, target, scales, turns)]
        for rough, _ in sorted(fits, key=lambda fit: -fit[1])[:2]:
            matrix, share = _fitted(source, rough, tree, 30)
            if share > found + 0.02:
                best, found = matrix, share
        if found > 0.9:
            break
    to_pixels = np.diag([1 / zoom, 1 / zoom, 1])
    return to_pixels @ best @ np.diag([source_zoom, source_zoom, 1]) if found > FOUND else None


def registered(stages: list[Picture], maps: list[Array]) -> list[Picture]:
    """All stages on the last one's canvas, each with exactly the pixels of the lines that it keeps.

    `maps[i]` takes stage i to stage i + 1. The result is the way up that most of the stages are.
    """
    size, matrix, moved = size_of(stages[-1]), np.eye(3), [stages[-1]]
    turns = [0]
    for stage, step in zip(stages[-2::-1], maps[::-1], strict=True):
        matrix = matrix @ step
        paper = paper_of(stage).reshape(-1).tolist()
        moved.insert(0, cv2.warpPerspective(stage, matrix, size, borderValue=paper))
        turns.insert(0, round(np.arctan2(matrix[1, 0], matrix[0, 0]) / (np.pi / 2)) % 4)
    result = accumulate(widened_alike(moved), _continued)
    return [np.ascontiguousarray(np.rot90(stage, mode(turns))) for stage in result]


def _centre_lines(picture: Picture) -> tuple[Array, float]:
    """Points along the lines, with the figure at the fine size, and the zoom that brings it there."""
    ink = ink_of(picture)
    x, y, width, height = cv2.boundingRect((ink > 0.5).view(np.uint8))
    zoom = FINE / max(width, height, 1)
    if min(width, height) * zoom < 2:
        return np.zeros((0, 2), np.float32), zoom
    figure = resized(ink[y : y + height, x : x + width], (round(width * zoom), round(height * zoom)))
    points = positions(thinned(figure > 0.3)) + 0.5
    points = points * (width, height) / size_of(figure) + (x - 0.5, y - 0.5)
    return (points * zoom).astype(np.float32), zoom


def _plotted(z: Array, margin: int) -> tuple[Array, complex]:
    corner = complex(z.real.min(), z.imag.min()) - margin * (1 + 1j)
    x, y = as_points(z - corner).round().astype(int).T
    plot = np.zeros((y.max() + margin + 1, x.max() + margin + 1), np.float32)
    plot[y, x] = 1
    return plot, corner


def _starts(source: Array, target: Array, scales: Array, turns: Array) -> Iterator[Array]:
    """The likeliest placings of the source, from sliding it over the target at each size and angle."""
    shrink = COARSE / FINE
    lines, origin = _plotted(as_complex(target) * shrink, 10)
    near = np.exp(-(cv2.distanceTransform((lines == 0).view(np.uint8), cv2.DIST_L2, 3) ** 2) / 4)
    # Anything lies near some line where the lines are dense.
    near -= 0.7 * cv2.blur(near, (11, 11))
    placings = []
    for scale, turn in product(scales, np.radians(turns)):
        factor = scale * np.exp(1j * turn)
        plot, corner = _plotted(as_complex(source) * factor * shrink, 0)
        if np.less_equal(plot.shape, near.shape).all():
            _, score, _, place = cv2.minMaxLoc(cv2.matchTemplate(near, plot, cv2.TM_CCORR))
            placings.append((score / plot.sum(), factor, (complex(*place) + origin - corner) / shrink))
    for _, a, b in sorted(placings, key=lambda placing: -placing[0])[:10]:
        yield np.array([[a.real, -a.imag, b.real], [a.imag, a.real, b.imag], [0, 0, 1]])


def _fitted(source: Array, start: Array, tree: "KDTree", rounds: int) -> tuple[Array, float]:
    """Iterated closest points, and the share of the source that ends on the target's lines."""
    matrix = start
    for reach in np.geomspace(16, CLOSE, rounds):
        moved = cv2.perspectiveTransform(source[None], matrix)[0]
        distance, index = tree.query(moved, 5)
        near = distance[:, 0] < reach
        if near.sum() < 12:
            return start, 0
        # Each point is drawn to the line through its neighbours, and is free to slide along it.
        around = as_complex(tree.data[index[near]])
        middle = around.mean(1)
        normal = 1j * np.exp(0.5j * np.angle(((around - middle[:, None]) ** 2).sum(1)))
        centre = moved.mean(0)
        x, y = ((moved[near] - centre) / FINE).T
        u, v = normal.real, normal.imag
        terms = np.stack([u * x, u * y, u, v * x, v * y, v, -(u * x + v * y) * x, -(u * x + v * y) * y], 1)
        gap = ((middle - as_complex(moved[near])) * normal.conj()).real / FINE
        damping = len(x) * 1e-3 * np.eye(8)
        step = np.linalg.solve(terms.T @ terms + damping, terms.T @ gap)
        frame = np.array([[FINE, 0, centre[0]], [0, FINE, centre[1]], [0, 0, 1]])
        matrix = frame @ (np.eye(3) + np.append(step, 0).reshape(3, 3)) @ np.linalg.inv(frame) @ matrix
    moved = cv2.perspectiveTransform(source[None], matrix)[0]
    # A figure that was squashed on to a few lines is not a fit.
    stretch = np.linalg.svd(np.linalg.lstsq(source - source.mean(0), moved - moved.mean(0))[0])[1]
    share = np.mean(tree.query(moved)[0] < CLOSE * min(1, 1.5 * moved.std(0).max() / source.std(0).max()))
    return matrix, float(share) if stretch[0] < 1.35 * stretch[1] else 0


def _continued(before: Picture, after: Picture) -> Picture:
    """The earlier stage, with what is new in the later one and without what is gone.

    No two photos give a line quite the same place and weight, so ink counts only when it is well away
    from the other's. It is then followed back to where it meets the shared lines.
    """
    if is_colouring(before, after):
        return np.asarray(np.minimum(before, after))
    old, new = ink_of(before), ink_of(after)
    pen = pen_width(old)
    slack = int(0.4 * pen + CLOSE / FINE * max(cv2.boundingRect((new > 0.5).view(np.uint8))[2:])) + 1

    def only_in(ink: Array, other: Array) -> Array:
        apart = cv2.distanceTransform((other < 0.5).view(np.uint8), cv2.DIST_L2, 3) > slack
        _, labels, stats, _ = cv2.connectedComponentsWithStats(((ink > 0.5) & apart).view(np.uint8))
        is_mark = (stats[:, cv2.CC_STAT_AREA] > 0.4 * pen**2) & (np.arange(len(stats)) > 0)
        return np.asarray(
            cv2.distanceTransform((~is_mark[labels]).view(np.uint8), cv2.DIST_L2, 3) <= slack + 2
        )

    result = before.copy()
    gone = only_in(old, new) & (new < 0.5)
    result[gone] = paper_of(before)
    added = only_in(new, old) & (new > old * ~gone)
    result[added] = after[added]
    return result
