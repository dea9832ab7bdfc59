"""Lifting a finished picture off its paper: as pixels with no halo, or as lines and flat colour."""

import cv2
import numpy as np

from parade.ink.colouring import colouring_of, palette_of
from parade.ink.drawing import SAME_COLOUR, Drawing
from parade.ink.figure import Figure
from parade.ink.layer import Layer, Pen
from parade.ink.picture import (
    FAINT,
    Colour,
    Picture,
    difference,
    ink_of,
    is_transparent,
    off_paper,
    paper_colour,
    rgb_of,
    size_of,
)
from parade.ink.trace import trace

FAITHFUL = 0.05
"""The share of a figure that may come out in a wrong colour when it is traced."""


def lifted(picture: Picture, pen: Colour, new_pen: Colour | None = None) -> Picture:
    """The ink as RGBA, with the paper taken out of its soft edges. Ink of `pen` becomes `new_pen`."""
    if is_transparent(picture):
        plane = picture.copy()
    else:
        cover, paper = ink_of(picture), np.array(paper_colour(picture), np.float32)
        marked = cover > 0
        colours = paper + (rgb_of(picture)[marked] - paper) / cover[marked, None]
        plane = np.zeros((*cover.shape, 4), np.uint8)
        plane[marked] = np.column_stack([colours, 255 * cover[marked]]).clip(0, 255).round()
    if new_pen:
        plane[off_paper(plane, np.array(pen)) <= SAME_COLOUR, :3] = new_pen
    return plane


def figure_in(drawing: Drawing) -> Figure | None:
    """A one-stage drawing as lines over flat colour, or None if it is more than that, as a painting is."""
    picture, paper = rgb_of(drawing.stages[0]), paper_colour(drawing.stages[0])
    marked = (off_paper(picture, np.array(paper)) > FAINT).view(np.uint8)
    # The pen is what the figure's rim is drawn with, a pixel in from its soft edge.
    inner = cv2.erode(marked, None)
    rim = palette_of(picture[inner > cv2.erode(inner, None)])
    layers = {"lines": drawing.layers[0]} if not len(rim) else _separated(drawing, picture, marked, rim[0])
    if not len(layers["lines"].strokes):
        return None
    figure = Figure.of(layers, paper)
    again = figure.picture(size_of(picture))
    again[again[..., 3] < 128, :3] = paper
    wrong = cv2.erode(
        (difference(picture, np.ascontiguousarray(again[..., :3])) > FAINT).view(np.uint8), None
    )
    return figure if wrong.sum() <= FAITHFUL * marked.sum() else None


def _separated(drawing: Drawing, picture: Picture, marked: Picture, pen: Picture) -> dict[str, Layer]:
    colour: Colour = tuple(pen.tolist())
    away = off_paper(picture, pen)
    paper = np.array(paper_colour(picture), np.float32)
    near = min(SAME_COLOUR, int(np.abs(paper - pen).max()) // 2)
    is_ink = (away <= near).view(np.uint8)
    depth = cv2.distanceTransform(is_ink, cv2.DIST_L2, 3)[is_ink > 0].mean()
    broad = cv2.distanceTransform((marked > is_ink).view(np.uint8), cv2.DIST_L2, 3) > 3 * depth + 2
    if broad.sum() < 0.02 * marked.sum():
        return {"lines": drawing.layers[0]}
    # An edge pixel is part pen and part whatever colour lies beside it.
    beside = np.maximum(cv2.dilate(away, None, iterations=2), max(2 * near, 1)).astype(np.float32)
    cover = (1 - away / beside) * cv2.dilate(is_ink, None)
    lines = trace(cover).penned(Pen(1), Pen(1, colour))
    uncoloured = (paper + cover[..., None] * (pen - paper)).round().astype(np.uint8)
    colouring = colouring_of(uncoloured, picture)
    return {"lines": lines, "colour": colouring} if colouring.fills else {"lines": lines}
