"""Traced strokes and shapes as Beziers, with their corners and junctions."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations, pairwise

import numpy as np

from parade.ink.curves.bezier import Chain, Curves, Paint
from parade.ink.curves.fitting import fitted, spans
from parade.ink.export.plotter import pen_route
from parade.ink.figure import WHITE, Figure
from parade.ink.geometry import Array, Size, as_complex
from parade.ink.layer import Shape, Strokes
from parade.ink.silhouette import smoothed

TOLERANCE = 0.06
"""How far a curve may be from its traced line, as a share of the pen's width."""
FINEST = 0.3
"""The least such tolerance in pixels: the tracing itself is no surer."""
THROUGH = 0.9
"""A line carries on through a junction if it turns there by fewer radians than this."""


def curves_of(figure: Figure, size: Size, tolerance: float | None = None) -> Curves:
    """`tolerance` is in pixels. The edges of fills lie under lines, and are fitted more loosely."""
    pen = figure.pen.width
    tolerance = tolerance or max(TOLERANCE * pen, FINEST)
    loose = max(tolerance, 0.15 * pen)
    chains = [c for name, shapes in figure.beneath.items() for s in shapes for c in _rings(s, name, loose)]
    for name, layer in figure.lines.items():
        chains += [chain for shape in layer.fills for chain in _rings(smoothed(shape), name, loose)]
        chains += chains_of(layer.strokes, name, tolerance)
    return Curves.of(chains, size, None if figure.paper == WHITE else figure.paper)


def chains_of(strokes: Strokes, layer: str, tolerance: float) -> Iterator[Chain]:
    """In an order that suits a pen plotter."""
    if not len(strokes):
        return
    z = as_complex(strokes.points)
    junctions = [tip for tip, count in Counter(z[[strokes.starts, strokes.ends]].flat).items() if count > 2]
    lines, is_junction, usual = _through(strokes), np.isin(z, junctions), np.median(strokes.widths)
    for rows in pen_route(lines, strokes.points):
        points, widths = strokes.points[rows], strokes.widths[rows]
        controls = fitted(points, tolerance, is_junction[rows] | _swellings(widths, tolerance))
        own = np.array([widths[a : b + 1].mean() for a, b in pairwise(spans(points, controls))])
        # A path of one width stays one path in the file.
        for even in (np.median(widths), usual):
            own = np.where(np.abs(own - even) < 2 * tolerance, even, own)
        paint = Paint(layer, tuple(strokes.colours[rows[0]].tolist()))
        yield Chain(controls, own, len(rows) > 2 and z[rows[0]] == z[rows[-1]], paint)


def _rings(shape: Shape, layer: str, tolerance: float) -> Iterator[Chain]:
    paint = Paint(layer, None, shape.colour)
    for ring in shape.rings:
        yield Chain(fitted(np.concatenate([ring, ring[:1]]), tolerance), 0, True, paint)


def _swellings(widths: Array, tolerance: float) -> Array:
    """Where a line has grown or shrunk so much that one width would put its edges out of tolerance."""
    marks, last = np.zeros(len(widths), bool), widths[0]
    for row, width in enumerate(widths.tolist()):
        if abs(width - last) > 4 * tolerance:
            marks[row], last = True, width
    return marks


def _through(strokes: Strokes) -> list[Array]:
    """The rows of each line, where strokes that carry straight on through a junction are one line."""
    z, starts, ends = as_complex(strokes.points), strokes.starts.tolist(), strokes.ends.tolist()
    far = dict(zip(starts + ends, ends + starts, strict=True))
    meetings, out, partner = defaultdict(list), {}, {}
    for tip, other in far.items():
        meetings[z[tip], strokes.colours[tip].tobytes()].append(tip)
        out[tip] = complex(z[tip + int(np.clip(other - tip, -4, 4))] - z[tip])
    for tips in meetings.values():
        turns = ((abs(np.angle(-out[a] * out[b].conjugate())), a, b) for a, b in combinations(tips, 2))
        for turn, a, b in sorted(turns):
            if turn < THROUGH and out[a] and out[b] and a not in partner and b not in partner:
                partner[a], partner[b] = b, a
    lines = []
    for first in sorted(far, key=partner.__contains__):
        rows, tip = [first], first
        while tip in far:
            other = far.pop(tip)
            del far[other]
            way = 1 if other > tip else -1
            rows += range(tip + way, other + way, way)
            tip = partner.get(other, -1)
        if len(rows) > 1:
            lines.append(np.array(rows))
    return lines
