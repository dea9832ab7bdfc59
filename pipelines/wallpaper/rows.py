"""The parade repeat: rows of figures nose to tail with their feet on a line, marching opposite ways."""

from itertools import count, pairwise

import numpy as np

from parade.ink.figure import Figure
from parade.ink.geometry import Frame
from parade.pipelines.cast import mirrored
from parade.pipelines.wallpaper.wall import Wall

BANDS = 64
"""Figures are compared in this many level bands, to see how closely one can follow another."""


def rows(wall: Wall, panel: int) -> list[Figure]:
    """Each row has a figure on the panel's left edge, and is filled up to the next panel's."""
    total = max(1, round(wall.height / (wall.size * wall.cast.extent[1] + wall.gap)))
    pitch = wall.height / total
    tallest = max(pitch - wall.gap, pitch / 2)

    def standing(owner: int, index: int, row: int, x: float = 0.0) -> Figure:
        figure = wall.figure(owner, index)
        figure = mirrored(figure) if row % 2 else figure
        height = tallest * wall.rng(owner, index).uniform(0.86, 1)
        size = float(min(height / figure.extent[1], min(1.4 * tallest, 0.4 * wall.width) / figure.extent[0]))
        return wall.put(figure, size, complex(x, -size * figure.box[1][1]))

    def leader(owner: int, row: int, x: float) -> Figure:
        reach = min(tallest, 0.15 * wall.width) / 2
        return standing(owner, row, row, x + wall.rng(owner, row, 1).uniform(-reach, reach))

    figures, indices = [], count(total)
    for row in range(total):
        first, last = leader(panel, row, 0), leader(wall.beside(panel, 1), row, wall.width)
        between: list[Figure] = []
        while _slack([first, *between, last], wall.gap) > 0.5 * wall.gap * (len(between) + 1):
            between.append(standing(panel, next(indices), row))
        # One too many may be squeezed in, rather than leave a hole.
        for scale in np.geomspace(1, 0.55, 21).tolist():
            line = [first, *(figure.moved(Frame(scale), scale**0.6) for figure in between), last]
            if _slack(line, wall.gap) >= 0:
                break
        else:
            line = [first, *between[:-1], last]
        x, spare = 0.0, _slack(line, wall.gap) / (len(line) - 1)
        for figure, following in pairwise(line):
            figures.append(figure.framed(Frame(1, x, (row + 0.5) * pitch + tallest / 2)))
            x += advance(figure, following, wall.gap) + spare
    return figures


def advance(left: Figure, right: Figure, gap: float) -> float:
    """How far to the right `right` has to move to stand `gap` clear of `left`."""
    top, bottom = min(left.box[0][1], right.box[0][1]), max(left.box[1][1], right.box[1][1])
    band = float(bottom - top) / BANDS
    back, front = np.full((2, BANDS + 1), -np.inf)
    for edge, figure, side in ((back, left, 1), (front, right, -1)):
        x, y = figure.ink.strokes.subdivided(band).points.T
        np.maximum.at(edge, ((y - top) / band).astype(int), side * x)
    clear = gap + (left.ink.strokes.widths.max() + right.ink.strokes.widths.max()) / 2
    apart = np.maximum(np.abs(np.arange(BANDS + 1) - np.arange(BANDS + 1)[:, None]) - 1, 0) * band
    needed = back[:, None] + front + np.sqrt(np.maximum(clear**2 - apart**2, 0))
    # A small figure may tuck under a large one, but not past its middle.
    return float(max(needed[apart < clear].max(), np.mean(left.box, axis=0)[0] - right.box[0][0]))


def _slack(line: list[Figure], gap: float) -> float:
    """The room left over when the first and the last stay where they are."""
    return -sum(advance(left, right, gap) for left, right in pairwise(line))
