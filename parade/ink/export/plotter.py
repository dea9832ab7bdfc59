"""Lines for a pen plotter: little travel, few lifts, and nothing but what a pen can draw."""

from collections.abc import Iterator
from dataclasses import replace

import cv2
import numpy as np

from parade.ink.figure import Figure
from parade.ink.geometry import Array, as_complex
from parade.ink.layer import Layer, Pen, Shape, Strokes
from parade.ink.silhouette import canvas_for, mask_of, outlined

HATCH = 0.6
"""Solid ink is drawn as rings this share of the pen's width apart."""


def pen_route(lines: list[Array], points: Array) -> Iterator[Array]:
    """Always on to the nearest line, from whichever end is nearer, or any point of a closed one.

    Each line is an array of rows of `points`.
    """
    doors = [
        (number, door)
        for number, line in enumerate(lines)
        for door in (
            range(len(line) - 1) if (points[line[0]] == points[line[-1]]).all() else (0, len(line) - 1)
        )
    ]
    owners = np.array([number for number, _ in doors])
    places = as_complex(points[[lines[number][door] for number, door in doors]])
    here = 0j
    for _ in lines:
        number, door = doors[np.abs(places - here).argmin()]
        places[owners == number] = np.inf
        line = lines[number]
        if door:
            line = line[::-1] if door == len(line) - 1 else np.concatenate([line[door:-1], line[: door + 1]])
        yield line
        here = complex(*points[line[-1]])


def pen_order(paths: list[Array]) -> list[Array]:
    """The paths along the `pen_route`. One that begins where the last one ended is joined to it."""
    points, ends = np.concatenate(paths), np.cumsum([len(path) for path in paths])
    ordered: list[Array] = []
    for line in pen_route(np.split(np.arange(len(points)), ends[:-1]), points):
        path = points[line]
        if ordered and (ordered[-1][-1] == path[0]).all():
            path = np.concatenate([ordered.pop(), path[1:]])
        ordered.append(path)
    return ordered


def plotted(figure: Figure) -> Figure:
    """The lines alone, all of one width, with solid ink as rings that fill it."""
    lines = {}
    for name, layer in figure.lines.items():
        hatching = [_hatched(shape, figure.pen.width) for shape in layer.fills]
        strokes = Strokes.joined([layer.strokes, *hatching])
        lines[name] = Layer(replace(strokes, widths=np.full_like(strokes.widths, figure.pen.width)))
    return Figure(lines)


def _hatched(shape: Shape, width: float) -> Strokes:
    pen = Pen(width, shape.colour)
    frame, size = canvas_for(Layer(Strokes.of(shape.rings, pen)))
    depth = cv2.distanceTransform(mask_of([shape.moved(frame)], size), cv2.DIST_L2, cv2.DIST_MASK_PRECISE)
    step = HATCH * width * frame.scale
    levels = np.arange(min(step / 2, depth.max() / 2), depth.max(), step)
    rings = [ring for level in levels for part in outlined(depth > level, frame) for ring in part.rings]
    return Strokes.of([np.concatenate([ring, ring[:1]]) for ring in rings], pen)
