"""Which points lie within a short reach of which, by sorting them into square cells."""

import numpy as np

from parade.ink.compiled import kernel
from parade.ink.geometry import Array, as_complex

CELLS = 512
"""The most cells along a side."""


def nearest_within(points: Array, others: Array, reach: float) -> Array:
    """For each of the (N, 2) points, the row of the nearest of the others; -1 if none is within reach."""
    return _search(points, others, reach, False)[0]


def pairs_within(points: Array, reach: float) -> tuple[Array, Array]:
    """The earlier and the later row of every two points within reach of each other."""
    first, second = _search(points, points, reach, True)[1]
    return first[first < second], second[first < second]


def _search(points: Array, others: Array, reach: float, wants_pairs: bool) -> tuple[Array, Array]:
    z, w = as_complex(points), as_complex(others)
    both = np.concatenate([z, w, [0]], dtype=np.complex64)
    x, y = both.real - both.real.min(), both.imag - both.imag.min()
    side = max(reach, x.max() / CELLS, y.max() / CELLS)
    # An empty cell on every side, so that each point has nine to look in.
    column, row = (np.clip((along / side).astype(np.intp), 0, CELLS) + 1 for along in (x, y))
    width = int(column.max()) + 2
    cells = row * width + column
    theirs = cells[len(z) : -1]
    order = np.argsort(theirs, kind="stable")
    starts = np.cumsum(np.bincount(theirs + 1, minlength=(row.max() + 2) * width + 1))
    grid = z.copy(), cells, w[order], order, starts, width, float(reach)
    nearest, pairs = np.full(len(z), -1), np.empty((2, 0), np.intp)
    count = _scan(*grid, nearest, pairs)
    if wants_pairs:
        _scan(*grid, nearest, pairs := np.empty((2, count), np.intp))
    return nearest, pairs


@kernel
def _scan(
    z: Array,
    cells: Array,
    others: Array,
    rows: Array,
    starts: Array,
    width: int,
    reach: float,
    nearest: Array,
    pairs: Array,
) -> int:
    """Fills `nearest`, and `pairs` as far as it has room. Returns the number of pairs."""
    count = 0
    for i in range(len(z)):
        least = np.inf
        for cell in (cells[i] - width, cells[i], cells[i] + width):
            for j in range(starts[cell - 1], starts[cell + 2]):
                step = others[j] - z[i]
                squared = step.real * step.real + step.imag * step.imag
                if squared <= reach * reach:
                    if squared < least:
                        least, nearest[i] = squared, rows[j]
                    if count < pairs.shape[1]:
                        pairs[0, count], pairs[1, count] = i, rows[j]
                    count += 1
    return count
