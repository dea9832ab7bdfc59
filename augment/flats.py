"""Clean flat fills from a generator's rough ones."""

from collections.abc import Sequence

import cv2
import numpy as np

from parade.augment.ground import PEN
from parade.augment.siblings import filled_in, siblings
from parade.ink.colouring import fills_of, spread_labels
from parade.ink.compiled import kernel
from parade.ink.geometry import Array, Frame, bounds
from parade.ink.layer import Layer
from parade.ink.render import render

GAP = 3.5 * PEN
"""Colour does not leak through a gap in the outline narrower than this."""
SURE = 0.75
"""Behind a gap, an area takes its own colour only if the generator is this sure of it."""


def flat_fills(
    planes: Array, lines: Layer, pen: float, palette: Array, free: bool, painted: Sequence[Layer] = ()
) -> Layer:
    """One colour for each area between the lines, by a vote of the (H, W, K) planes over it.

    The lines are in the planes' pixels. Fills reach to the middle of a line. With `free`, for an
    artist who changes colour away from lines, an area on which the planes are divided keeps their edges.
    `painted` are layers among the lines whose like areas are never left blank.
    """
    # Fine enough that the fills' edges stay hidden under the sketch's pen.
    scale = int(np.clip(np.ceil(4 / pen), 2, 5))
    size = (planes.shape[1] * scale, planes.shape[0] * scale)
    paper = (render(lines.moved(Frame(scale), max(scale, 2.5 / pen)), size) < 0.5).view(np.uint8)
    if free:
        # Such figures often run off the canvas, whose edge then closes their outline.
        low, high = bounds(lines.points * scale)
        wall = pen * scale
        corners = [tuple(corner.astype(int).tolist()) for corner in (low + wall / 2, high - wall / 2)]
        cv2.rectangle(paper, *corners, 0, int(2 * wall))
    count, areas = cv2.connectedComponents(paper, connectivity=4)
    votes = _votes(areas[scale // 2 :: scale, scale // 2 :: scale], planes, count)
    if free:
        labels = _free_labels(areas, votes, planes).astype(np.uint8)
    else:
        groups = siblings(areas, [layer.framed(Frame(scale)) for layer in painted], PEN * scale)
        labels = _bounded_labels(paper, areas, filled_in(votes.argmax(1), groups), planes)
    # Slivers that no vote fell in go with their neighbours, as the pixels under the lines do.
    has_votes = votes.sum(1) > 0
    has_votes[0] = False
    labels = spread_labels(labels, _looked_up(has_votes, areas))
    return Layer(fills=fills_of(labels, palette)).framed(Frame(1 / scale))


def _bounded_labels(paper: Array, areas: Array, chosen: Array, planes: Array) -> Array:
    """A ball too large to pass a gap marks out the rooms that an area joins, and each may vote for itself."""
    scale, labels = len(areas) // len(planes), _looked_up(chosen.astype(np.uint8), areas)
    coarse = np.s_[scale // 2 :: scale, scale // 2 :: scale]
    # Thickened, so that no line falls between the coarse pixels.
    clear = np.ascontiguousarray(cv2.erode(paper, np.ones((scale, scale), np.uint8))[coarse])
    cores = cv2.distanceTransform(clear, cv2.DIST_L2, 3) > GAP / 2
    count, rooms = cv2.connectedComponents(cores.view(np.uint8))
    owners = np.zeros(count, np.int32)
    owners[rooms[cores]] = areas[coarse][cores]
    rooms = spread_labels(rooms, cores)
    by_room = _votes(rooms * (_looked_up(owners, rooms) == areas[coarse]), planes, count)
    # An area's only room has no vote apart from the area's.
    apart = (by_room.max(1) > SURE) & (np.bincount(owners)[owners] > 1) & (owners > 0)
    for room in np.flatnonzero(apart & (by_room.argmax(1) != chosen[owners])):
        within = (rooms == room).repeat(scale, 0).repeat(scale, 1)
        labels[within & (areas == owners[room])] = by_room[room].argmax()
    return labels


def _free_labels(areas: Array, votes: Array, planes: Array) -> Array:
    """Paper or paint is still settled for a whole area."""
    smooth = [cv2.GaussianBlur(plane, (0, 0), PEN) for plane in planes.transpose(2, 0, 1)]
    own = np.argmax([cv2.resize(plane, areas.shape[::-1]) for plane in smooth], axis=0)
    paint = votes[:, 1:]
    divided = paint.max(1) < SURE * paint.sum(1)
    return np.asarray(
        (1 + np.where(divided[areas], own, paint.argmax(1)[areas])) * (votes[:, 0] < 0.5)[areas]
    )


def _votes(parts: Array, planes: Array, count: int) -> Array:
    """For each of so many parts of a map, its share for paper and for each colour."""
    totals = _totals(np.ascontiguousarray(parts), np.ascontiguousarray(planes), count)
    return np.asarray(totals / np.maximum(totals.sum(1, keepdims=True), 1e-9))


@kernel
def _totals(parts: Array, planes: Array, count: int) -> Array:
    totals = np.zeros((count, 1 + planes.shape[2]))
    for y in range(parts.shape[0]):
        for x in range(parts.shape[1]):
            part, bare = np.uintp(parts[y, x]), np.float32(1)
            for colour in range(planes.shape[2]):
                totals[part, 1 + colour] += planes[y, x, colour]
                bare -= planes[y, x, colour]
            totals[part, 0] += max(bare, 0)
    return totals


@kernel
def _looked_up(table: Array, parts: Array) -> Array:
    """`table[parts]`, for which NumPy would first widen every index."""
    found = np.empty(parts.shape, table.dtype)
    for y in range(parts.shape[0]):
        for x in range(parts.shape[1]):
            found[y, x] = table[np.uintp(parts[y, x])]
    return found
