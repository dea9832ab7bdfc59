"""Drafts of a colouring, and clean flat fills from a generator's rough ones.

Colours are numbered: label n is row n - 1 of the character's palette, and 0 is paper.
"""

from collections.abc import Sequence

import cv2
import numpy as np
from scipy.optimize import linear_sum_assignment

from parade.augment.carry import following, moved
from parade.augment.examples import Example
from parade.augment.ground import PEN, canvas_around
from parade.augment.register import Fit, register
from parade.ink.colouring import fills_of, nearest_colour, palette_of, spread_labels
from parade.ink.geometry import Array, Frame, Size
from parade.ink.layer import Layer, Shape
from parade.ink.render import render

GAP = 3.5 * PEN
"""Colour does not leak through a gap in the outline narrower than this."""
SURE = 0.75
"""Behind a gap, an area takes its own colour only if the generator is this sure of it."""


def palette_for(examples: Sequence[Example]) -> Array:
    """The colours of all the drawings' colourings, as (K, 3), those that cover most first."""
    fills = [fill for example in examples for fill in example.layers[-1].fills]
    areas = [1 + int(cv2.contourArea(fill.rings[0]) / 16) for fill in fills]
    return palette_of(np.repeat(np.array([fill.colour for fill in fills], np.uint8), areas, axis=0))


def labels_of(layer: Layer, palette: Array, size: Size) -> Array:
    labels = np.zeros(size[::-1], np.uint8)
    numbers = nearest_colour(np.array([fill.colour for fill in layer.fills]).reshape(-1, 3), palette) + 1
    for fill, number in zip(layer.fills, numbers.tolist(), strict=True):
        cv2.fillPoly(
            labels, [np.round((ring - 0.5) * 16).astype(np.int32) for ring in fill.rings], number, shift=4
        )
    return labels


def planes_of(labels: Array, count: int) -> Array:
    """A plane for each colour, 1 where it lies."""
    return np.asarray(np.eye(count + 1, dtype=np.float32)[:, 1:].take(labels.astype(np.intp), axis=0))


def colour_draft(example: Example, fit: Fit) -> Layer:
    """The drawing's colours, stretched over the sketch that it was fitted to."""
    return moved(example.facing(fit).layers[-1], following(fit))


def colour_drafts(examples: Sequence[Example], turn: int, palette: Array) -> list[Layer]:
    """Drafts for one of the drawings, from those most like it, in its own colour scheme."""
    truth = examples[turn].layers[-1]
    frame, size = canvas_around(truth.points, 8)
    wanted, count = labels_of(truth.framed(frame), palette, size), len(palette) + 1
    drafts = []
    for fit in register([example.outlines[-1] for example in examples], examples[turn].outlines[-1])[:6]:
        draft = colour_draft(examples[fit.drawing], fit)
        found = labels_of(draft.framed(frame), palette, size).astype(int)
        overlap = np.bincount((found * count + wanted).reshape(-1), minlength=count**2).reshape(count, count)
        union = overlap.sum(0) + overlap.sum(1)[:, None] - overlap + 1
        _, swap = linear_sum_assignment((overlap / union + 0.2 * np.eye(count))[1:, 1:], maximize=True)
        colours = palette[swap[nearest_colour(np.array([fill.colour for fill in draft.fills]), palette)]]
        fills = zip(draft.fills, colours.tolist(), strict=True)
        drafts.append(Layer(fills=tuple(Shape(fill.rings, tuple(colour)) for fill, colour in fills)))
    return drafts


def free_edges(examples: Sequence[Example], palette: Array) -> bool:
    """Whether the artist often changes colour where there is no line, as for a blaze or a blush."""
    shares = []
    for example in examples[:9]:
        lines = Layer.joined(example.layers[:-1])
        frame, size = canvas_around(lines.points, 8)
        labels = labels_of(example.layers[-1].framed(frame), palette, size)
        edges = cv2.morphologyEx(labels, cv2.MORPH_GRADIENT, None) > 0
        shares.append((cv2.dilate(render(lines.framed(frame), size), None, iterations=2)[edges] < 0.5).mean())
    return bool(np.mean(shares) > 0.1)


def flat_fills(planes: Array, lines: Layer, pen: float, palette: Array, free: bool) -> Layer:
    """One colour for each area between the lines, by a vote of the (H, W, K) planes over it.

    The lines are in the planes' pixels. Fills reach to the middle of a line. With `free`, an area
    on which the planes are divided keeps their own edges.
    """
    # Fine enough that the fills' edges stay hidden under the sketch's pen.
    scale = int(np.clip(np.ceil(4 / pen), 2, 5))
    size = (planes.shape[1] * scale, planes.shape[0] * scale)
    paper = (render(lines.moved(Frame(scale), max(scale, 2.5 / pen)), size) < 0.5).view(np.uint8)
    planes = np.dstack([np.maximum(1 - planes.sum(-1), 0), planes])
    _, areas = cv2.connectedComponents(paper, connectivity=4)
    # A ball too large to pass a gap marks out the rooms that one area joins.
    cores = (cv2.distanceTransform(paper, cv2.DIST_L2, 3) > GAP / 2 * scale).view(np.uint8)
    room_count, rooms = cv2.connectedComponents(cores)
    if room_count > 1:
        nearest = spread_labels(np.dstack([rooms, areas]), cores > 0)
        rooms = np.where(nearest[..., 1] == areas, nearest[..., 0], 0)

    coarse = np.s_[scale // 2 :: scale, scale // 2 :: scale]
    by_area, by_room = (_votes(parts[coarse], int(parts.max()) + 1, planes) for parts in (areas, rooms))
    sure = by_room.max(1) > SURE
    sure[0] = False
    labels = np.where(sure[rooms], by_room.argmax(1)[rooms], by_area.argmax(1)[areas]).astype(np.uint8)
    if free:
        smooth = [
            cv2.resize(cv2.GaussianBlur(plane, (0, 0), 1.5), size) for plane in planes.transpose(2, 0, 1)
        ]
        own = np.argmax(smooth, axis=0).astype(np.uint8)
        labels = np.where((by_area.max(1) < 0.85)[areas] | (areas == areas[0, 0]), own, labels)
    # Slivers that no vote fell in go with their neighbours, as the pixels under the lines do.
    known = (paper > 0) & (by_area.sum(1) > 0)[areas]
    return Layer(fills=fills_of(spread_labels(labels, known), palette)).framed(Frame(1 / scale))


def _votes(parts: Array, count: int, planes: Array) -> Array:
    """(count, K + 1): each part's share for paper and for each colour."""
    totals = np.stack(
        [np.bincount(parts.reshape(-1), plane.reshape(-1), count) for plane in planes.transpose(2, 0, 1)], 1
    )
    return np.asarray(totals / np.maximum(totals.sum(1, keepdims=True), 1e-9))
