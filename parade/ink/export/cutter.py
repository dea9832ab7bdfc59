"""Closed outlines for a cutting machine. No two cross, and no edge is cut twice."""

import cv2
import numpy as np

from parade.ink.figure import Figure
from parade.ink.geometry import Array, Frame
from parade.ink.layer import Layer, Shape
from parade.ink.render import render
from parade.ink.silhouette import canvas_for, mask_of, outlined

PEN = 12.0
"""Outlines are traced on a canvas where the pen is about this many pixels wide."""


def around(figure: Figure, border: float) -> tuple[Shape, ...]:
    """The figure's own shape, `border` outside its ink, as for a sticker or a paper cut-out."""
    frame, size = canvas_for(Layer(figure.ink.strokes, figure.ink.fills + figure.colouring), border, PEN)
    figure = figure.framed(frame)
    solid = (render(figure.ink, size) > 0.5) | (mask_of(figure.body + figure.colouring, size) > 0)
    distance = cv2.distanceTransform((~solid).view(np.uint8), cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
    return _cuts(distance <= border * frame.scale, frame, 2 * figure.pen.width)


def of_lines(figure: Figure) -> tuple[Shape, ...]:
    """Both edges of every line, as for a vinyl decal or a stamp."""
    frame, size = canvas_for(figure.ink, pen=PEN)
    return _cuts(render(figure.ink.framed(frame), size) > 0.2, frame, figure.pen.width * frame.scale / 2)


def _cuts(mask: Array, frame: Frame, smallest: float) -> tuple[Shape, ...]:
    """Without holes of less than `smallest` pixels square, which a blade would only tear."""
    _, holes, stats, _ = cv2.connectedComponentsWithStats((~mask).view(np.uint8), connectivity=4)
    return outlined(mask | (stats[:, cv2.CC_STAT_AREA] < smallest**2)[holes], frame)
