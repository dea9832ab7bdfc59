"""Keeping lines joined that only touch by the width of the pen.

When such a place is stretched and the pen is not, a gap opens, and a closed shape leaks. A short
stroke from one centre line to the other lies inside the ink as drawn, and stretches with the gap.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from parade.ink.geometry import as_complex, as_points, look_up
from parade.ink.layer import Layer, Strokes
from parade.ink.nearby import pairs_within
from parade.ink.picture import Picture, marks_of

WIDTH = 0.7
"""Of a weld, as a share of the finer of its two lines."""


def welded(layers: Sequence[Layer], stages: Sequence[Picture]) -> list[Layer]:
    """The layers, each with a weld wherever its lines graze one another or an earlier layer's."""
    return [
        replace(layer, strokes=Strokes.joined([layer.strokes, _welds(layers[: number + 1], stage)]))
        if len(layer.strokes)
        else layer
        for number, (layer, stage) in enumerate(zip(layers, stages, strict=True))
    ]


def _welds(layers: Sequence[Layer], stage: Picture) -> Strokes:
    pen = float(np.median(layers[-1].strokes.widths))
    parts = [layer.strokes.subdivided(pen / 3) for layer in layers]
    lines = Strokes.joined(parts)
    z = as_complex(lines.points)
    along = np.cumsum(np.abs(np.diff(z, prepend=z[0])))
    earlier = len(z) - len(parts[-1].ids)
    second, first = pairs_within(lines.points[earlier:], lines.points, 1.6 * pen)
    second += earlier
    apart = (lines.ids[first] != lines.ids[second]) | (along[second] - along[first] > 4 * pen)
    wanted = apart & (first < second)
    first, second = first[wanted], second[wanted]
    across = as_points(z[first] + (z[second] - z[first]) * np.linspace(0, 1, 12)[:, None])
    waiting = np.flatnonzero(look_up(marks_of(stage), across).all(0))
    gaps, middles = np.abs(z[second] - z[first]), (z[first] + z[second]) / 2
    couples = lines.ids[first].astype(np.intp) * len(z) + lines.ids[second]
    rows = []
    # The closest pair at each meeting. Where the centre lines themselves meet, nothing can open.
    while len(waiting):
        best = waiting[gaps[waiting].argmin()]
        if gaps[best] > 0.35 * pen:
            rows += [second[best], first[best]]
        settled = np.where(couples[waiting] == couples[best], 2.5 * pen, 0.5 * pen)
        waiting = waiting[np.abs(middles[waiting] - middles[best]) > settled]
    ends = lines[np.array(rows, np.intp)]
    widths = WIDTH * ends.widths.reshape(-1, 2).min(1).repeat(2)
    return Strokes(
        ends.points, widths, ends.colours[::2].repeat(2, 0), np.arange(len(rows), dtype=np.int32) // 2
    )
