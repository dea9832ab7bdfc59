"""What lies near some points: other points within a short reach, or the closest place on some lines."""

import math

import numpy as np

from parade.ink.compiled import kernel
from parade.ink.geometry import Array, as_complex, as_points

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


def nearest_on(points: Array, lines: Array, ids: Array) -> tuple[Array, Array, Array]:
    """For each point: how far the lines are, the closest place on them, and the row where its segment starts.

    Neighbouring rows of `lines` are joined if their `ids` are the same. With no lines, all is infinitely far.
    """
    distances, feet, rows = _closest(as_complex(points), as_complex(lines), ids[1:] == ids[:-1])
    return distances, as_points(feet), rows


@kernel
def _closest(z: Array, line: Array, is_joined: Array) -> tuple[Array, Array, Array]:
    """Segments are taken in runs, and a run is passed over if the circle around it is too far away."""
    count, run = len(line), 4 + int(math.sqrt(len(line)) / 3)
    steps, inverses = np.zeros(count, np.complex64), np.zeros(count, np.float32)
    centres, radii = line[::run].copy(), np.zeros(-(-count // run), np.float32)
    for row in range(count):
        if row % run == 0:
            centres[row // run] = line[min(row + run // 2, count - 1)]
        if row < len(is_joined) and is_joined[row]:
            steps[row] = line[row + 1] - line[row]
            inverses[row] = 1 / (_squared(steps[row]) + 1e-12)
        start = line[row] - centres[row // run]
        radii[row // run] = max(
            radii[row // run], math.sqrt(max(_squared(start), _squared(start + steps[row])))
        )
    distances, feet, rows = np.full(len(z), np.inf, np.float32), z.copy(), np.zeros(len(z), np.intp)
    for i in range(len(z) if count else 0):
        # The last point's run is likely to be near, and then rules out most of the others.
        likely, least, reach = rows[max(i - 1, 0)] // run, np.float32(np.inf), np.float32(np.inf)
        for turn in range(len(radii) + 1):
            block = np.uintp(turn - 1 if turn else likely)
            if _squared(z[i] - centres[block]) > (reach + radii[block]) ** 2 or turn == likely + 1:
                continue
            for k in range(
                block * np.uintp(run), min((block + np.uintp(1)) * np.uintp(run), np.uintp(count))
            ):
                away, step = z[i] - line[k], steps[k]
                along = (away.real * step.real + away.imag * step.imag) * inverses[k]
                along = min(max(along, np.float32(0)), np.float32(1))
                x, y = away.real - along * step.real, away.imag - along * step.imag
                if x * x + y * y < least:
                    least, feet[i], rows[i] = x * x + y * y, line[k] + step * along, k
            reach = np.sqrt(least)
        distances[i] = reach
    return distances, feet, rows


@kernel
def _squared(z: np.complex64) -> np.float32:
    return z.real * z.real + z.imag * z.imag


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
            squared = _squared(others[np.uint64(j)] - z[i])
            least, best = min(least, squared), int(j) if squared < least else best
            if count < pairs.shape[1]:
                pairs[0, count], pairs[1, count] = i, j
            count += int(squared <= 1)
        nearest[i] = best if least <= 1 else -1
    return nearest, count
