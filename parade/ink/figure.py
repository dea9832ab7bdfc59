"""A whole character as shapes and strokes, ready to be placed, coloured and written in any format."""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np

from parade.ink.geometry import Array, Frame, Size, bounds, look_up
from parade.ink.layer import Layer, Pen, Shape, Stack, Strokes
from parade.ink.picture import Colour, Picture, straight
from parade.ink.render import inked
from parade.ink.silhouette import canvas_for, mask_of, outlined, silhouette, smoothed
from parade.ink.stamp import fill_shape

WHITE: Colour = (255, 255, 255)
FINE_PIXELS = 40_000_000
"""The largest canvas on which flat colour is painted finer than it is shown."""


@dataclass(frozen=True, eq=False)
class Figure:
    """Painted in this order: `body` in the `fill` colour, the `colouring`, then each of the `lines`."""

    lines: dict[str, Layer]
    """The inked layers by name. What a later one hides is already cut from the earlier ones."""
    colouring: tuple[Shape, ...] = ()
    body: tuple[Shape, ...] = ()
    """The area that the lines enclose."""
    fill: Colour | None = None
    paper: Colour = WHITE
    """What it was drawn on."""

    @classmethod
    def of(cls, layers: Mapping[str, Layer], paper: Colour = WHITE) -> "Figure":
        lines: dict[str, Layer] = {}
        colouring: list[Shape] = []
        for name, layer in layers.items():
            if layer.is_colouring:
                colouring += layer.fills
                continue
            if layer.hides:
                lines = {earlier: _cut(ink, layer.hides) for earlier, ink in lines.items()}
            lines[name] = replace(layer, hides=())
        ink = Layer.joined(list(lines.values()))
        # Outlines with few points have no pixel steps, and smoothing would pull them off their lines.
        fine = 0.6 * np.median(ink.strokes.widths)
        flats = (
            smoothed(s) if np.abs(np.diff(s.rings[0], axis=0)).max(initial=0) < fine else s for s in colouring
        )
        return cls(lines, tuple(flats), silhouette(ink, colouring), paper=paper)

    @cached_property
    def ink(self) -> Layer:
        return Layer.joined(list(self.lines.values()))

    @cached_property
    def pen(self) -> Pen:
        """The pen that drew most of it."""
        strokes = self.ink.strokes
        colour = Counter(map(tuple, strokes.colours[::4].tolist())).most_common(1)[0][0]
        return Pen(float(np.median(strokes.widths)), colour)

    @cached_property
    def points(self) -> Array:
        shapes = (*self.ink.fills, *self.colouring, *self.body)
        return np.concatenate([self.ink.strokes.points, *(shape.rings[0] for shape in shapes)])

    @cached_property
    def box(self) -> tuple[Array, Array]:
        """The top left and bottom right corners around all that is painted."""
        (low, high), reach = bounds(self.points), self.ink.strokes.widths.max() / 2
        return low - reach, high + reach

    @property
    def extent(self) -> Array:
        return np.asarray(self.box[1] - self.box[0])

    @property
    def beneath(self) -> dict[str, tuple[Shape, ...]]:
        """The flat colour under the lines, as named layers."""
        fill = tuple(replace(shape, colour=self.fill) for shape in self.body) if self.fill else ()
        return {name: shapes for name, shapes in (("fill", fill), ("colour", self.colouring)) if shapes}

    def moved(self, move: Callable[[Array], Array], pen_scale: float = 1.0) -> "Figure":
        """Every point sent through `move`. Lines keep their width, times `pen_scale`."""
        *lines, colouring, body = self._stack.moved(move, pen_scale)
        named = dict(zip(self.lines, lines, strict=True))
        return replace(self, lines=named, colouring=colouring.fills, body=body.fills)

    @cached_property
    def _stack(self) -> Stack:
        return Stack.of([*self.lines.values(), Layer(fills=self.colouring), Layer(fills=self.body)])

    def framed(self, frame: Frame) -> "Figure":
        return self.moved(frame, frame.scale)

    def picture(self, size: Size) -> Picture:
        """RGBA on a transparent canvas."""
        flat = painted([shape for shapes in self.beneath.values() for shape in shapes], size, self.pen.width)
        return inked(flat, [self.ink])


def painted(shapes: Sequence[Shape], size: Size, pen: float) -> Picture:
    """Flat shapes with smooth edges, as RGBA on nothing, to lie under lines `pen` pixels wide."""
    if not shapes:
        return np.zeros((size[1], size[0], 4), np.uint8)
    # OpenCV paints almost a pixel past an edge, which a fine line would not cover.
    fine = max(1, int(min(6 / pen + 1, 4, (FINE_PIXELS / (size[0] * size[1])) ** 0.5)))
    canvas = np.zeros((fine * size[1], fine * size[0], 4), np.uint8)
    edge = cv2.LINE_8 if fine > 2 else cv2.LINE_AA
    for shape in shapes:
        fill_shape(canvas, shape.moved(lambda ring: fine * ring), [*shape.colour, 255], edge)
    return straight(cv2.resize(canvas, size, interpolation=cv2.INTER_AREA) if fine > 1 else canvas)


def _cut(layer: Layer, hides: tuple[Shape, ...]) -> Layer:
    """The layer without what lies in `hides`, so that no format needs to paint over it."""
    if not len(layer.strokes):
        return layer
    frame, size = canvas_for(layer)
    hidden = mask_of([shape.moved(frame) for shape in hides], size)
    strokes = layer.strokes.subdivided(2 / frame.scale)
    shows = look_up(hidden, frame(strokes.points)) == 0
    runs = np.cumsum((np.diff(strokes.ids, prepend=-1) != 0) | ~shows, dtype=np.int32)
    shows &= np.bincount(runs, shows)[runs] > 1
    fills: list[Shape] = []
    for fill in layer.fills:
        area = mask_of([fill.moved(frame)], size)
        parts = outlined(area > hidden, frame) if (area & hidden).any() else (fill,)
        fills += [replace(part, colour=fill.colour) for part in parts]
    return Layer(Strokes(strokes.points, strokes.widths, strokes.colours, runs)[shows], tuple(fills))
