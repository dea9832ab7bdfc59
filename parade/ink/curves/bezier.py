"""A drawing as cubic Beziers, and the arithmetic of measuring and splitting them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from parade.ink.geometry import Array, Frame, as_complex, bounds
from parade.ink.layer import BLACK
from parade.ink.picture import Colour

THIRDS = np.linspace(0, 1, 4, dtype=np.float32)
STATIONS = 17
"""Lengths are measured through this many points of each curve."""


def basis(t: ArrayLike) -> Array:
    """(..., 4): the weight of each control point in the point at `t`."""
    u = 1 - (v := np.asarray(t))
    return np.stack([u**3, 3 * u**2 * v, 3 * u * v**2, v**3], -1)


def slopes(t: ArrayLike) -> Array:
    """The derivative of `basis`."""
    u = 1 - (v := np.asarray(t))
    return np.stack([-3 * u**2, 3 * u * (u - 2 * v), 3 * v * (2 * u - v), 3 * v**2], -1)


AT_THIRDS = basis(THIRDS)
THROUGH_THIRDS = np.array([(6, 0, 0, 0), (-5, 18, -9, 2), (2, -9, 18, -5), (0, 0, 0, 6)], np.float32) / 6
"""The inverse of `AT_THIRDS`: from four points of a cubic to its control points."""
HEADINGS = slopes(THIRDS.clip(0.002, 0.998))
"""Directions at the thirds, taken just inside the ends, where a handle of no length still has one."""


@dataclass(frozen=True, eq=False)
class Paint:
    """How a shape looks. Paths in a row with the very same `Paint` are one shape, as a ring and its hole."""

    layer: str = "lines"
    stroke: Colour | None = BLACK
    fill: Colour | None = None
    style: tuple[tuple[str, str], ...] = ()
    """Further SVG attributes, such as stroke-linecap."""


@dataclass(frozen=True, eq=False)
class Chain:
    """One path: (n, 4, 2) control points, each curve starting where the last one ends."""

    controls: Array
    widths: Array | float
    closed: bool
    paint: Paint


@dataclass(frozen=True, eq=False)
class Split:
    """New curves as the stretches from `starts` to `ends` of the old curves in `rows`. No shape changes."""

    rows: Array
    starts: Array
    ends: Array

    @classmethod
    def at(cls, count: int, rows: ArrayLike = (), cuts: ArrayLike = ()) -> "Split":
        """`count` curves, cut in these rows at these values of t. No cut leaves a crumb."""
        inside = np.abs(np.asarray(cuts) - 0.5) < 0.5 - 1e-3
        places = np.union1d(np.arange(count), np.add(rows, np.asarray(cuts).round(3))[inside])
        whole = np.floor(places).astype(np.intp)
        return cls(whole, places - whole, np.append(places[1:], count) - whole)

    @classmethod
    def even(cls, pieces: Array) -> "Split":
        """Each curve into its number of `pieces`, rounded up."""
        counts = np.maximum(np.ceil(pieces), 1).astype(np.intp)
        rows, index = numbered(counts)
        return cls(rows, index / counts[rows], (index + 1) / counts[rows])

    @cached_property
    def matrices(self) -> Array:
        """(M, 4, 4): each new curve's control points from its old curve's."""
        a, b = self.starts, self.ends
        third = (b - a)[:, None] / 3
        rows = [basis(a), basis(a) + third * slopes(a), basis(b) - third * slopes(b), basis(b)]
        return np.stack(rows, 1).astype(np.float32)


def numbered(counts: Array) -> tuple[Array, Array]:
    """For groups of these sizes laid end to end: each member's group, and its number in the group."""
    groups = np.repeat(np.arange(len(counts)), counts)
    return groups, np.arange(len(groups)) - (np.cumsum(counts) - counts)[groups]


@dataclass(frozen=True, eq=False)
class Curves:
    """Paths end to end in flat arrays with a row for each curve, in painting order and in pixels."""

    controls: Array
    """(N, 4, 2) float32."""
    widths: Array
    """Of the pen; 0 where a path is only filled."""
    ids: Array
    """Each curve's path, counted from 0."""
    closed: Array
    """For each path."""
    paints: tuple[Paint, ...]
    size: tuple[float, float]
    ground: Colour | None = None

    @classmethod
    def of(cls, chains: Iterable[Chain], size: tuple[float, float], ground: Colour | None = None) -> "Curves":
        """From one chain or more."""
        paths = list(chains)
        return cls(
            np.concatenate([path.controls for path in paths]).astype(np.float32),
            np.concatenate([np.full(len(path.controls), path.widths, np.float32) for path in paths]),
            np.repeat(np.arange(len(paths)), [len(path.controls) for path in paths]),
            np.array([path.closed for path in paths]),
            tuple(path.paint for path in paths),
            size,
            ground,
        )

    def __len__(self) -> int:
        return len(self.controls)

    @cached_property
    def firsts(self) -> Array:
        """The row of each path's first curve."""
        return np.flatnonzero(np.diff(self.ids, prepend=-1))

    @cached_property
    def lasts(self) -> Array:
        return np.flatnonzero(np.diff(self.ids, append=-1))

    @property
    def chains(self) -> list[Chain]:
        spans = zip(pairwise([*self.firsts, len(self)]), self.closed.tolist(), self.paints, strict=True)
        return [Chain(self.controls[a:b], self.widths[a:b], closed, paint) for (a, b), closed, paint in spans]

    @property
    def layers(self) -> list[str]:
        return list(dict.fromkeys(paint.layer for paint in self.paints))

    @cached_property
    def box(self) -> tuple[Array, Array]:
        """The top left and bottom right corners around the centre lines."""
        return bounds(self.points(np.linspace(0, 1, STATIONS)).reshape(-1, 2))

    @property
    def extent(self) -> float:
        """The longer side of `box`, or the pen's width if the drawing is a dot."""
        return max(float((self.box[1] - self.box[0]).max()), float(self.widths.max()), 1e-3)

    @cached_property
    def pen(self) -> float:
        """The width of most of the line, or that of a usual pen if all is fill."""
        order = np.argsort(self.widths)
        inked = np.cumsum((self.lengths * (self.widths > 0))[order])
        return float(self.widths[order[np.searchsorted(inked, inked[-1] / 2)]]) or self.extent / 120

    @cached_property
    def _along(self) -> Array:
        """(N, STATIONS) distances along all the paths. They rise even through a dot."""
        steps = np.abs(np.diff(as_complex(self.points(np.linspace(0, 1, STATIONS))))).astype(float) + 1e-6
        return np.cumsum(np.pad(steps, ((0, 0), (1, 0)), constant_values=1e-6)).reshape(len(self), -1)

    @cached_property
    def lengths(self) -> Array:
        return np.asarray(self._along[:, -1] - self._along[:, 0])

    def points(self, t: ArrayLike) -> Array:
        """(N, len(t), 2): every curve at each of these values."""
        return np.asarray(basis(t).astype(np.float32) @ self.controls)

    def at(self, rows: Array, t: Array, weights: Array | None = None) -> Array:
        """Each row's curve at its own `t`, as x + iy. With `slopes(t)` as the weights, its derivative."""
        return np.asarray(
            (as_complex(self.controls)[rows] * (basis(t) if weights is None else weights)).sum(-1)
        )

    def samples(self, spacing: float) -> tuple[Array, Array]:
        """Rows and values of t, about `spacing` apart, that start each curve and stop short of its end."""
        split = Split.even(self.lengths / spacing)
        return split.rows, split.starts

    def distance(self, rows: ArrayLike, t: ArrayLike) -> Array:
        """How far along all the paths these places are."""
        places = np.arange(len(self) * STATIONS)
        return np.asarray(
            np.interp(np.multiply(rows, STATIONS) + np.multiply(t, STATIONS - 1), places, self._along.ravel())
        )

    def place(self, distance: Array) -> tuple[Array, Array]:
        """The inverse of `distance`."""
        station = np.interp(distance, self._along.ravel(), np.arange(len(self) * STATIONS))
        rows = (station // STATIONS).astype(np.intp)
        return rows, np.minimum((station - rows * STATIONS) / (STATIONS - 1), 1)

    def split(self, split: Split) -> "Curves":
        rows = split.rows
        controls = split.matrices @ self.controls[rows]
        return replace(self, controls=controls, widths=self.widths[rows], ids=self.ids[rows])

    def framed(self, frame: Frame, size: tuple[float, float]) -> "Curves":
        """At another position and resolution, pen and all."""
        return replace(
            self, controls=frame(self.controls), widths=self.widths * np.float32(frame.scale), size=size
        )

    def with_chains(self, chains: Sequence[Chain]) -> "Curves":
        return Curves.of(chains, self.size, self.ground)
