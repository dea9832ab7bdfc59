"""Which points lie within a short reach of which, by sorting them into square cells."""

import numpy as np

from parade.ink.compiled import kernel
from parade.ink.geometry import Array, as_complex

CELLS = 64
"""Along a side, each twice the reach. The grid repeats, so it serves for points however far apart."""
_NO_PAIRS = np.empty((2, 0), np.intp)


def nearest_within(points: Array, others: Array, reach: float) -> Array:
    """For each of the (N, 2) points, the row of the nearest of the others; -1 if none is within reach."""
    return _search(as_complex(points) / float(reach), as_complex(others) / float(reach), _NO_PAIRS)[0]


def pairs_within(points: Array, others: Array, reach: float) -> Array:
    """(2, N): the rows of every point and other that are within reach of each other."""
    z, w = as_complex(points) / float(reach), as_complex(others) / float(reach)
    pairs = np.empty((2, _search(z, w, _NO_PAIRS)[1]), np.intp)
    _search(z, w, pairs)
    return pairs


@kernel
def _search(z: Array, others: Array, pairs: Array) -> tuple[Array, int]:
    """Each point's nearest within 1, and the number of such pairs. `pairs` gets those it has room for."""

    def cell(x: float, y: float) -> int:
        return (int(np.floor(y)) & (CELLS - 1)) * CELLS + (int(np.floor(x)) & (CELLS - 1))

    # Each of the others is filed under the four cells from which it may be in reach.
    starts, filed = np.zeros(CELLS * CELLS + 1, np.int32), np.empty(4 * len(others), np.int32)
    homes = np.empty(len(filed), np.int32)
    for n in range(len(filed)):
        homes[n] = cell(others[n // 4].real / 2 + n % 2 - 0.5, others[n // 4].imag / 2 + n // 2 % 2 - 0.5)
        starts[homes[n]] += 1
    for home in range(CELLS * CELLS):
        starts[home + 1] += starts[home]
    for n in range(len(filed)):
        starts[homes[n]] -= 1
        filed[starts[homes[n]]] = n // 4
    nearest, count = np.empty(len(z), np.intp), 0
    for i in range(len(z)):
        least, best, home = np.float32(np.inf), -1, cell(z[i].real / 2, z[i].imag / 2)
        for n in range(starts[home], starts[home + 1]):
            j = filed[np.uint64(n)]
            step = others[np.uint64(j)] - z[i]
            squared = step.real * step.real + step.imag * step.imag
            least, best = min(least, squared), j if squared < least else best
            if count < pairs.shape[1]:
                pairs[0, count], pairs[1, count] = i, j
            count += squared <= 1
        nearest[i] = best if least <= 1 else -1
    return nearest, count
