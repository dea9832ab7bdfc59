"""Moving rough centre lines until a round pen along them reproduces the ink's edges.

Thinning is off by up to a pixel and cuts corners. Anti-aliased edges are known far more finely, and
each of them must lie half a pen from the line.
"""

from dataclasses import replace

import numpy as np

from parade.ink.geometry import Array, as_complex, as_points
from parade.ink.layer import Pen, Strokes
from parade.ink.nearby import nearest_within
from parade.ink.picture import positions

SPACING = 0.5
"""Distance between a stroke's points, in pen widths."""
CORNER = np.radians(50)
"""A turn sharper than this, over two pen widths, is kept sharp."""
SAME_PEN = 0.18
"""Widths within this share of the pen's are the pen's."""


def edge_points(ink: Array) -> Array:
    """Where coverage crosses one half between neighbouring pixels."""
    solid = ink > 0.5
    found = []
    for dx, dy in ((1, 0), (0, 1)):
        x, y = positions(solid[dy:, dx:] != solid[: len(ink) - dy, : ink.shape[1] - dx]).T
        along = (0.5 - ink[y, x]) / (ink[y + dy, x + dx] - ink[y, x])
        found.append(np.stack([x + 0.5 + dx * along, y + 0.5 + dy * along], 1))
    return np.concatenate(found).astype(np.float32)


def centred(paths: list[Array], edges: Array, pen: float) -> Strokes:
    """Smooth strokes with sharp corners and measured widths, from pixel paths and `edge_points`."""
    strokes = Strokes.of([_evenly_spaced(path, SPACING * pen) for path in paths], Pen(pen))
    if not len(edges) or not paths:
        return strokes
    line = _Line(strokes)
    z, widths = line.smoothed(as_complex(strokes.points), 1, np.array([], int)), strokes.widths
    for round_ in range(5):
        rows, along, away = line.nearest(z, as_complex(edges), pen)
        distance = np.abs(away) + 1e-6
        if round_ == 1:
            widths = _widths(strokes, rows, 2 * distance, pen)
        pull = away * (1 - widths[rows] / 2 / distance)
        both, share = np.concatenate([rows, rows + 1]), np.concatenate([1 - along, along])
        total = np.zeros_like(z)
        np.add.at(total, line.same[both], (share * np.tile(pull, 2)).astype(np.complex64))
        weight = np.bincount(line.same[both], share, len(z)).astype(np.float32)
        z = z + (total / (weight + 0.3))[line.same]
        z = line.smoothed(z, 2, line.corners(z))
    return replace(strokes, points=as_points(z), widths=widths)


def _evenly_spaced(path: Array, spacing: float) -> Array:
    z = as_complex(path)
    along = np.concatenate([[0], np.cumsum(np.abs(np.diff(z)))])
    return as_points(np.interp(np.linspace(0, along[-1], max(2, round(along[-1] / spacing) + 1)), along, z))


def _widths(strokes: Strokes, rows: Array, across: Array, pen: float) -> Array:
    """A running median, since corners and junctions look wider than the line is."""
    counts = np.bincount(rows, minlength=len(strokes.ids))
    measured = np.where(counts, np.bincount(rows, across, len(counts)) / np.maximum(counts, 1), pen)
    measured[strokes.ends] = measured[strokes.ends - 1]
    widths = _running_median(measured, strokes)
    # A soft threshold, so that a swelling line leaves the pen's width without a step.
    excess = np.clip(widths / pen, 0.25, 2) - 1
    return np.asarray(pen * (1 + excess * np.clip(np.abs(excess) / SAME_PEN * 2 - 1, 0, 1)), np.float32)


def _running_median(values: Array, strokes: Strokes) -> Array:
    """Over 13 rows, or as many as a stroke has, mirrored at its ends."""
    starts, ends = strokes.starts[strokes.ids, None], strokes.ends[strokes.ids, None]
    offsets = np.arange(-6, 7)
    rows = starts + np.abs(np.arange(len(values))[:, None] + offsets - starts)
    window = values.take(ends - np.abs(ends - rows), mode="clip")
    window = np.where(2 * np.abs(offsets) > ends - starts + 1, np.copysign(np.inf, offsets), window)
    return np.sort(window)[:, 6]


class _Line:
    """Who is next to whom among the rows of some strokes."""

    def __init__(self, strokes: Strokes) -> None:
        rows = np.arange(len(strokes.ids))
        starts, ends = strokes.starts, strokes.ends
        self.segments, self.before, self.after = strokes.segments, rows - 1, rows + 1
        self.before[starts], self.after[ends] = starts, ends
        # Ends that coincide are one point, and move as one.
        tips = np.concatenate([starts, ends])
        _, first, group, count = np.unique(
            as_complex(strokes.points[tips]), return_index=True, return_inverse=True, return_counts=True
        )
        self.same = rows.copy()
        self.same[tips] = tips[first][group]
        loop = (
            (self.same[starts] == self.same[ends]) & (count[group[: len(starts)]] == 2) & (ends > starts + 2)
        )
        for tip in (starts[loop], ends[loop]):
            self.before[tip], self.after[tip] = ends[loop] - 1, starts[loop] + 1
        self.free = (self.before != rows) & (self.after != rows)

    def nearest(self, z: Array, edges: Array, pen: float) -> tuple[Array, Array, Array]:
        """For each edge point near a line: its segment, how far along that, and the way out to it."""
        middles = (z[self.segments] + z[self.segments + 1]) / 2
        index = nearest_within(as_points(edges), as_points(middles), 1.6 * pen)
        rows, edges = self.segments[index[index >= 0]], edges[index >= 0]
        step = z[rows + 1] - z[rows]
        along = np.clip(((edges - z[rows]) * step.conj()).real / (np.abs(step) ** 2 + 1e-9), 0, 1)
        return rows, along, edges - z[rows] - along * step

    def corners(self, z: Array) -> Array:
        def turn(before: Array, after: Array) -> Array:
            return np.asarray(np.abs(np.angle((z[after] - z) * (z - z[before]).conj())))

        wide = turn(self.before[self.before], self.after[self.after])
        # A small circle turns as much as a corner does, but it turns evenly.
        sharp = turn(self.before, self.after)
        peak = (wide >= wide[self.before]) & (wide >= wide[self.after])
        return np.flatnonzero(peak & (wide > CORNER) & (sharp > 0.62 * wide))

    def smoothed(self, z: Array, passes: int, corners: Array) -> Array:
        """Taubin's smoothing, which does not shrink loops, with ends and corners held."""
        movable = self.free.astype(np.float32)
        movable[corners] = 0
        for rate in (0.5, -0.5) * passes:
            z = z + rate * movable * ((z[self.before] + z[self.after]) / 2 - z)
        return z
