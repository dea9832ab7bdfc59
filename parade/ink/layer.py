"""What one stage adds to the last: strokes, filled shapes, and what it hides."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from parade.ink.geometry import Array, Frame, as_complex
from parade.ink.picture import Colour

BLACK: Colour = (0, 0, 0)


@dataclass(frozen=True)
class Pen:
    width: float
    colour: Colour = BLACK


@dataclass(frozen=True, eq=False)
class Strokes:
    """Centre lines, end to end in flat arrays with a row for each point, so that all move at once.

    A stroke is a run of two or more rows with the same id. A closed stroke ends on its first point,
    and a dot is one point twice.
    """

    points: Array = field(default_factory=lambda: np.zeros((0, 2), np.float32))
    widths: Array = field(default_factory=lambda: np.zeros(0, np.float32))
    colours: Array = field(default_factory=lambda: np.zeros((0, 3), np.uint8))
    ids: Array = field(default_factory=lambda: np.zeros(0, np.int32))

    def __post_init__(self) -> None:
        # The rasteriser does not check its indices.
        count = len(self.ids)
        if self.points.shape != (count, 2) or not len(self.widths) == len(self.colours) == count:
            raise ValueError("strokes have a point, a width and a colour in every row")

    @classmethod
    def of(cls, paths: Sequence[Array], pen: Pen) -> "Strokes":
        """Each (N, 2) path drawn with the pen."""
        if not paths:
            return cls()
        ids = np.repeat(np.arange(len(paths), dtype=np.int32), [len(path) for path in paths])
        widths = np.full(len(ids), pen.width, np.float32)
        colours = np.full((len(ids), 3), pen.colour, np.uint8)
        return cls(np.concatenate(paths).astype(np.float32), widths, colours, ids)

    @classmethod
    def joined(cls, parts: Iterable["Strokes"]) -> "Strokes":
        empty, count = cls(), 0
        rows = [(empty.points, empty.widths, empty.colours, empty.ids)]
        for part in parts:
            if len(part.ids):
                rows.append((part.points, part.widths, part.colours, part.ids + count))
                count += int(part.ids.max()) + 1
        return cls(*(np.concatenate(column) for column in zip(*rows, strict=True)))

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, rows: Array) -> "Strokes":
        return Strokes(self.points[rows], self.widths[rows], self.colours[rows], self.ids[rows])

    @cached_property
    def starts(self) -> Array:
        """The row of each stroke's first point."""
        return np.flatnonzero(self.ids != np.concatenate([[-1], self.ids[:-1]]))

    @cached_property
    def ends(self) -> Array:
        """The row of each stroke's last point."""
        return np.flatnonzero(self.ids != np.concatenate([self.ids[1:], [-1]]))

    @property
    def segments(self) -> Array:
        """The rows that are joined by a line to the next row."""
        return np.flatnonzero(self.ids[1:] == self.ids[:-1])

    @property
    def paths(self) -> list[Array]:
        return np.split(self.points, self.starts)[1:]

    @property
    def length(self) -> float:
        return float(np.abs(np.diff(as_complex(self.points)))[self.segments].sum())

    def subdivided(self, longest: float) -> "Strokes":
        """The same lines, with points added until no segment is longer than `longest`."""
        z, first = as_complex(self.points), self.segments
        step, widening = np.zeros_like(z), np.zeros_like(self.widths)
        step[first] = z[first + 1] - z[first]
        pieces = np.maximum(np.ceil(np.abs(step) / longest), 1).astype(np.intp)
        if pieces.sum() == len(z):
            return self
        widening[first] = self.widths[first + 1] - self.widths[first]
        rows = np.repeat(np.arange(len(z)), pieces)
        along = ((np.arange(len(rows)) - (np.cumsum(pieces) - pieces)[rows]) / pieces[rows]).astype("f")
        points = (z[rows] + along * step[rows])[:, None].view(np.float32)
        return Strokes(points, self.widths[rows] + along * widening[rows], self.colours[rows], self.ids[rows])


@dataclass(frozen=True, eq=False)
class Shape:
    """An area: an outer ring of points, then the rings of its holes."""

    rings: tuple[Array, ...]
    colour: Colour = BLACK

    def moved(self, move: Callable[[Array], Array]) -> "Shape":
        return Shape(tuple(move(ring) for ring in self.rings), self.colour)


@dataclass(frozen=True, eq=False)
class Layer:
    """Inked in this order: `hides` goes back to paper, `fills` are painted, `strokes` are drawn."""

    strokes: Strokes = field(default_factory=Strokes)
    fills: tuple[Shape, ...] = ()
    hides: tuple[Shape, ...] = ()

    @classmethod
    def joined(cls, layers: Sequence["Layer"]) -> "Layer":
        return cls(
            Strokes.joined(layer.strokes for layer in layers),
            tuple(shape for layer in layers for shape in layer.fills),
            tuple(shape for layer in layers for shape in layer.hides),
        )

    @property
    def points(self) -> Array:
        """Of the strokes or, in a colouring, of the fills' outlines."""
        return np.concatenate([f.rings[0] for f in self.fills]) if self.is_colouring else self.strokes.points

    @property
    def is_colouring(self) -> bool:
        """Fills with no strokes are flat colour, and lie beneath the ink of all earlier layers."""
        return bool(self.fills) and not len(self.strokes.ids) and not self.hides

    def moved(self, move: Callable[[Array], Array], pen_scale: float = 1.0) -> "Layer":
        """Every point sent through `move`. Lines keep their width, times `pen_scale`."""
        old = self.strokes
        strokes = Strokes(move(old.points), old.widths * np.float32(pen_scale), old.colours, old.ids)
        if not (self.fills or self.hides):
            return Layer(strokes)
        fills, hides = (tuple(shape.moved(move) for shape in shapes) for shapes in (self.fills, self.hides))
        return Layer(strokes, fills, hides)

    def thinned(self, spacing: float) -> "Layer":
        """With only the points that it takes to keep them about `spacing` apart, and the corners."""
        strokes = self.strokes
        kept = _sparse(strokes.points, spacing)
        kept[strokes.starts] = kept[strokes.ends] = True
        fills, hides = (
            tuple(shape.moved(lambda ring: ring[_sparse(ring, spacing / 2)]) for shape in shapes)
            for shapes in (self.fills, self.hides)
        )
        return Layer(strokes[kept], fills, hides)

    def framed(self, frame: Frame) -> "Layer":
        """The layer at another position and resolution, pen and all."""
        return self.moved(frame, frame.scale)

    def penned(self, old: Pen, new: Pen) -> "Layer":
        """As if drawn with `new` instead of `old`. Finer lines stay finer, and other colours stay."""
        colours = self.strokes.colours.copy()
        colours[(colours == old.colour).all(1)] = new.colour
        widths = self.strokes.widths * np.float32(new.width / old.width)
        fills = tuple(replace(f, colour=new.colour) if f.colour == old.colour else f for f in self.fills)
        return Layer(replace(self.strokes, widths=widths, colours=colours), fills, self.hides)


def _sparse(points: Array, spacing: float) -> Array:
    z = as_complex(points)
    step = np.diff(z, prepend=z[:1] - spacing)
    kept: Array = np.diff(np.cumsum(np.abs(step), dtype=float) // spacing, prepend=-1) > 0
    kept[:-1] |= np.abs(np.angle(step[1:] * step[:-1].conj())) > 0.9
    return kept


@dataclass(frozen=True, eq=False)
class Stack:
    """Layers with all their points in one array, so that one call moves them."""

    layers: Sequence[Layer]
    points: Array

    @classmethod
    def of(cls, layers: Sequence[Layer]) -> "Stack":
        parts: list[Array] = []

        def noted(points: Array) -> Array:
            parts.append(points)
            return points

        return cls([layer.moved(noted) for layer in layers], np.concatenate(parts))

    def moved(self, move: Callable[[Array], Array], pen_scale: float = 1.0) -> list[Layer]:
        left = move(self.points)

        def taken(points: Array) -> Array:
            nonlocal left
            part, left = left[: len(points)], left[len(points) :]
            return part

        return [layer.moved(taken, pen_scale) for layer in self.layers]
