"""Clean flat fills from a generator's rough ones."""

from collections.abc import Sequence

import cv2
import numpy as np
from scipy.sparse import coo_array

from parade.augment.ground import PEN
from parade.augment.siblings import filled_in, siblings
from parade.ink.colouring import fills_of, spread_labels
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
    planes = np.dstack([np.maximum(1 - planes.sum(-1), 0), planes])
    _, areas = cv2.connectedComponents(paper, connectivity=4)
    votes = _votes(areas, planes)
    if free:
        labels = _free_labels(areas, votes, planes)
    else:
        groups = siblings(areas, [layer.framed(Frame(scale)) for layer in painted], PEN * scale)
        labels = _bounded_labels(areas, filled_in(votes.argmax(1), groups), planes, scale)
    # Slivers that no vote fell in go with their neighbours, as the pixels under the lines do.
    known = (paper > 0) & (votes.sum(1) > 0)[areas]
    labels = spread_labels(labels.astype(np.uint8), known)
    return Layer(fills=fills_of(labels, palette)).framed(Frame(1 / scale))


def _bounded_labels(areas: Array, chosen: Array, planes: Array, scale: int) -> Array:
    """A ball too large to pass a gap marks out the rooms that an area joins, and each may vote for itself."""
    cores = cv2.distanceTransform((areas > 0).view(np.uint8), cv2.DIST_L2, 3) > GAP / 2 * scale
    _, rooms = cv2.connectedComponents(cores.view(np.uint8))
    nearest = spread_labels(np.dstack([rooms, areas]), cores)
    rooms = nearest[..., 0] * (nearest[..., 1] == areas)
    by_room = _votes(rooms, planes)
    sure = by_room.max(1) > SURE
    # An area's only room has no vote apart from the area's.
    owners = np.zeros(len(sure), int)
    owners[rooms[cores]] = areas[cores]
    sure &= (np.bincount(owners)[owners] > 1) & (owners > 0)
    return np.asarray(np.where(sure[rooms], by_room.argmax(1)[rooms], chosen[areas]))


def _free_labels(areas: Array, votes: Array, planes: Array) -> Array:
    """Paper or paint is still settled for a whole area."""
    smooth = [cv2.GaussianBlur(plane, (0, 0), PEN) for plane in planes.transpose(2, 0, 1)[1:]]
    own = np.argmax([cv2.resize(plane, areas.shape[::-1]) for plane in smooth], axis=0)
    paint = votes[:, 1:]
    divided = paint.max(1) < SURE * paint.sum(1)
    return np.asarray(
        (1 + np.where(divided[areas], own, paint.argmax(1)[areas])) * (votes[:, 0] < 0.5)[areas]
    )


def _votes(parts: Array, planes: Array) -> Array:
    """For each part of a map finer than the planes, its share for paper and for each colour."""
    scale, count = len(parts) // len(planes), int(parts.max()) + 1
    coarse = parts[scale // 2 :: scale, scale // 2 :: scale].reshape(-1)
    members = coo_array(
        (np.ones(len(coarse), np.float32), (coarse, np.arange(len(coarse)))), (count, len(coarse))
    )
    totals = members @ planes.reshape(len(coarse), -1)
    return np.asarray(totals / np.maximum(totals.sum(1, keepdims=True), 1e-9))
