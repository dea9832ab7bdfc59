"""Figures on a page of a physical size, and the marks that vector formats make of them."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

import cv2
import numpy as np

from parade.ink.export.origin import Origin
from parade.ink.export.plotter import pen_order
from parade.ink.figure import Figure
from parade.ink.geometry import Array, Frame, Size
from parade.ink.layer import Layer, Strokes
from parade.ink.picture import Colour

INCH = 25.4
TOLERANCE = 0.03
"""Points are left out where that moves a line by less than this share of the pen's width."""
WIDTH_STEP = 1.12
"""A vector line has one width, so a swelling one is split each time it grows by this factor."""


@dataclass(frozen=True, eq=False)
class Placed:
    """A figure, `across` and `down` whole pages from where its points say.

    Both halves of a figure that crosses an edge are thus the same points, and get the same pixels.
    """

    figure: Figure
    across: int = 0
    down: int = 0


@dataclass(frozen=True, eq=False)
class Page:
    """All lengths are millimetres. Figures do not overlap."""

    width: float
    height: float
    placed: tuple[Placed, ...]
    ground: Colour | None = None
    origin: Origin = field(default_factory=dict)

    def pixels(self, dpi: float) -> Size:
        return max(1, round(self.width * dpi / INCH)), max(1, round(self.height * dpi / INCH))

    @property
    def figures(self) -> Iterator[Figure]:
        """Each where it appears."""
        for one in self.placed:
            yield one.figure.framed(Frame(1, one.across * self.width, one.down * self.height))


@dataclass(frozen=True, eq=False)
class Mark:
    """A line of a `width` along one path or, with no width, the area within rings."""

    paths: list[Array]
    colour: Colour
    width: float | None = None


def marks(page: Page) -> list[tuple[str, list[Mark]]]:
    """The page's named layers from the bottom up, each with its lines in an order that suits a pen."""
    layers: dict[tuple[bool, str], list[Mark]] = {}
    for figure in page.figures:
        beneath = [((False, name), Layer(fills=shapes)) for name, shapes in figure.beneath.items()]
        tolerance = TOLERANCE * figure.pen.width
        for key, layer in (*beneath, *(((True, name), ink) for name, ink in figure.lines.items())):
            found = layers.setdefault(key, [])
            for shape in layer.fills:
                rings = [simplified(ring, 2 * tolerance, closed=True) for ring in shape.rings]
                found.append(Mark(rings, shape.colour))
            for (colour, width), paths in _by_pen(layer.strokes, figure.pen.width).items():
                found += [Mark([simplified(path, tolerance)], colour, width) for path in pen_order(paths)]
    order = sorted(layers, key=lambda key: (key[0], key != (False, "fill")))
    return [(key[1], layers[key]) for key in order]


def simplified(path: Array, tolerance: float, closed: bool = False) -> Array:
    if len(path) < 5:
        return path
    if closed:
        return np.asarray(cv2.approxPolyDP(np.ascontiguousarray(path), tolerance, True)[:, 0])
    # In halves, since OpenCV takes a path that ends where it began for a ring, and moves its start.
    halves = path[: len(path) // 2 + 1], path[len(path) // 2 :]
    first, second = (cv2.approxPolyDP(np.ascontiguousarray(h), tolerance, False)[:, 0] for h in halves)
    return np.concatenate([first, second[1:]])


def _by_pen(strokes: Strokes, usual: float) -> dict[tuple[Colour, float], list[Array]]:
    steps = np.round(np.log(np.maximum(strokes.widths / usual, 0.05)) / np.log(WIDTH_STEP))
    pens: dict[tuple[Colour, float], list[Array]] = {}
    for start, end in zip(strokes.starts, strokes.ends, strict=True):
        cuts = [start, *(start + 1 + np.flatnonzero(np.diff(steps[start:end]))), end]
        for first, last in pairwise(cuts):
            pen = tuple(strokes.colours[first].tolist()), usual * WIDTH_STEP ** float(steps[first])
            pens.setdefault(pen, []).append(strokes.points[first : last + 1])
    return pens
