"""A drawing taken apart: stretches of its lines in rows, each lying level with its outside up.

In a whole picture, a style loss mostly measures which way the lines run and how crowded they are, and rules
answer that by shrivelling the drawing. A swatch shows only what the lines themselves are like. Its size does
not grow with the drawing's.
"""

import math
from dataclasses import replace

import numpy as np

from parade.ink.curves.bezier import Curves, Split, numbered
from parade.ink.curves.joints import Net
from parade.ink.geometry import Array, as_complex, as_points
from parade.models.curves.arrays import NUMPY, Ops, Tensor, rows_of, weighed

STRETCH = 0.24
"""A stretch's length. This and the gaps are shares of the drawing's longer side."""
GAPS = np.array([0.08, 0.08])


class Swatch:
    """At most `count` stretches of a drawing `side` pixels long, cut and spaced as if it were `base`."""

    def __init__(self, net: Net, side: float, base: float, count: int) -> None:
        self.scale = side / (100 * net.unit)
        split, stretches = _cut(net.curves, STRETCH * base / self.scale)
        curves = net.curves.split(split)
        rows = np.flatnonzero(
            np.isin(stretches, _chosen(curves, stretches, count, STRETCH * base / self.scale))
        )
        self._split = Split(split.rows[rows], split.starts[rows], split.ends[rows])
        groups = np.unique(stretches[rows], return_inverse=True)[1]
        self._groups, self._curves = (
            groups.astype(np.int32),
            replace(net.curves.split(self._split), ids=groups),
        )
        lines = self._curves
        self._mass = (lines.lengths / np.bincount(groups, lines.lengths)[groups]).astype(np.float32)[:, None]
        chords = as_complex(lines.controls[lines.lasts, 3] - lines.controls[lines.firsts, 0])
        is_inverted = net.outward[curves.ids[rows][lines.firsts]] < 0
        turns = (self.scale * np.exp(-1j * np.angle(np.where(is_inverted, -chords, chords))))[groups, None]
        self._axes, self._places = (as_points(turns), as_points(1j * turns)), np.zeros((len(rows), 1, 2), "f")
        points = self.of(net.curves).points(np.linspace(0, 1, 9))
        low, high = (
            np.minimum.reduceat(points.min(1), lines.firsts),
            np.maximum.reduceat(points.max(1), lines.firsts),
        )
        corners, self.size = _shelved(high - low + GAPS * base)
        self._places = (corners + GAPS * base / 2 - low)[groups, None].astype(np.float32)

    def __call__(self, ops: Ops, controls: Tensor, widths: Tensor) -> tuple[Tensor, Tensor]:
        """The same stretches of the drawing after an edit, in the swatch's pixels."""
        controls = weighed(ops, self._split.matrices, rows_of(ops, controls, self._split.rows))
        centres = ops.segment_sum(
            ops.mean(controls, axis=1) * self._mass, self._groups, int(self._groups[-1]) + 1
        )
        own = controls - rows_of(ops, centres, self._groups)[:, None]
        placed = own[..., :1] * self._axes[0] + own[..., 1:] * self._axes[1] + self._places
        return placed, rows_of(ops, widths, self._split.rows) * self.scale

    def of(self, curves: Curves) -> Curves:
        controls, widths = self(NUMPY, curves.controls, curves.widths)
        return replace(self._curves, controls=controls, widths=widths)


def _cut(curves: Curves, length: float) -> tuple[Split, Array]:
    """Every path in equal stretches, a closed one in two or more; and the stretch of each new curve."""
    starts = curves.distance(curves.firsts, 0)
    lengths = curves.distance(curves.lasts, 1) - starts
    counts = np.maximum(np.round(lengths / length), 1 + curves.closed).astype(np.intp)
    paths, index = numbered(counts)
    cuts = starts[paths] + lengths[paths] * index / counts[paths]
    split = Split.at(len(curves), *curves.place(cuts[index > 0]))
    return split, np.searchsorted(cuts, curves.distance(split.rows, (split.starts + split.ends) / 2)) - 1


def _chosen(curves: Curves, stretches: Array, count: int, length: float) -> Array:
    """Evenly through the drawing: inked lines unless it is mostly bare fills, and no crumbs."""
    lengths, inked = (np.bincount(stretches, curves.lengths * part) for part in (1, curves.widths > 0))
    lengths = inked if inked.sum() > 0.25 * lengths.sum() else lengths
    fit = np.flatnonzero(lengths >= min(length / 3, lengths.max() / 2))
    return np.asarray(fit[np.linspace(0, len(fit) - 1, min(count, len(fit))).round().astype(int)])


def _shelved(boxes: Array) -> tuple[Array, tuple[int, int]]:
    """The top left corner of each box, in rows from the tallest down, and the size that holds them."""
    width = 8 * math.ceil(max(math.sqrt(1.5 * boxes.prod(1).sum()), boxes[:, 0].max()) / 8)
    corners, x, top, bottom = np.zeros_like(boxes), 0.0, 0.0, 0.0
    for box in np.argsort(-boxes[:, 1], kind="stable"):
        if x + boxes[box, 0] > width:
            x, top = 0, bottom
        corners[box] = x, top
        x, bottom = x + boxes[box, 0], max(bottom, top + boxes[box, 1])
    return corners, (width, 8 * math.ceil(bottom / 8))
