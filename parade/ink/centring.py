"""Moving rough centre lines until a round pen along them reproduces the ink's edges.

Thinning is off by up to a pixel and cuts corners. Anti-aliased edges are known far more finely, and
each of them must lie half a pen from the line.
"""

from dataclasses import replace

import numpy as np

from parade.ink.compiled import kernel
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
    if not paths:
        return Strokes()
    strokes = _evenly_spaced(Strokes.of(paths, Pen(pen)), pen)
    if not len(edges):
        return strokes
    line, edges = _Line(strokes), as_complex(edges)
    z, widths = line.smoothed(as_complex(strokes.points), 1, line.free), strokes.widths
    for round_ in range(5):
        middles = (z[line.segments] + z[line.segments + 1]) / 2
        nearest = nearest_within(as_points(edges), as_points(middles), 1.6 * pen)
        rows, near = line.segments[nearest[nearest >= 0]], edges[nearest >= 0]
        if round_ == 1:
            widths = _widths(strokes, rows, 2 * _pulled(z, line.same, widths, rows, near)[1], pen)
        z = _pulled(z, line.same, widths, rows, near)[0]
        z = line.smoothed(z, 2, line.free & ~line.corners(z))
    return replace(strokes, points=as_points(z), widths=widths)


def _evenly_spaced(rough: Strokes, pen: float) -> Strokes:
    z, starts, ends = as_complex(rough.points), rough.starts, rough.ends
    steps = np.abs(np.diff(z, prepend=z[0]))
    steps[starts] = 1
    along = np.cumsum(steps, dtype=float)
    lengths = along[ends] - along[starts]
    counts = np.maximum(np.rint(lengths / (SPACING * pen)).astype(np.intp), 1) + 1
    ids, lasts = np.repeat(np.arange(len(counts), dtype=np.int32), counts), np.cumsum(counts) - 1
    stops = along[ends][ids] - (lasts[ids] - np.arange(len(ids))) * (lengths / (counts - 1))[ids]
    stops[lasts - counts + 1] = along[starts]
    return replace(rough[starts[ids]], points=as_points(np.interp(stops, along, z)))


@kernel
def _pulled(z: Array, same: Array, widths: Array, rows: Array, edges: Array) -> tuple[Array, Array]:
    """The points, moved towards half a width from the edges; and how far each edge was from its segment.

    `rows` has the first row of each edge's segment.
    """
    total, weight, distances = np.zeros(len(z), np.complex128), np.zeros(len(z)), np.zeros(len(rows))
    for i in range(len(rows)):
        row = rows[i]
        step, offset = z[row + 1] - z[row], edges[i] - z[row]
        along = (offset * step.conjugate()).real / ((step * step.conjugate()).real + 1e-9)
        along = min(max(along, 0), 1)
        away = offset - along * step
        distances[i] = np.sqrt(away.real * away.real + away.imag * away.imag) + 1e-6
        pull = away * (1 - widths[row] / 2 / distances[i])
        for point, share in ((same[row], 1 - along), (same[row + 1], along)):
            total[point] += share * pull
            weight[point] += share
    moved = np.empty(len(z), np.complex64)
    for row in range(len(z)):
        moved[row] = z[row] + total[same[row]] * (1 / (weight[same[row]] + 0.3))
    return moved, distances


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

    def corners(self, z: Array) -> Array:
        def turn(before: Array, after: Array) -> Array:
            return np.asarray(np.abs(np.angle((z[after] - z) * (z - z[before]).conj())))

        wide = turn(self.before[self.before], self.after[self.after])
        # A small circle turns as much as a corner does, but it turns evenly.
        sharp = turn(self.before, self.after)
        peak = (wide >= wide[self.before]) & (wide >= wide[self.after])
        return np.asarray(peak & (wide > CORNER) & (sharp > 0.62 * wide))

    def smoothed(self, z: Array, passes: int, movable: Array) -> Array:
        """Taubin's smoothing, which does not shrink loops."""
        half = movable * np.complex64(0.5)
        for rate in (half, -half) * passes:
            z = z + rate * ((z[self.before] + z[self.after]) * 0.5 - z)
        return z
