"""Few cubic Beziers through a line of points.

Each curve is the longest that stays within the tolerance. Its handles are found by least squares, along
tangents that it shares with its neighbours, so a line is smooth everywhere but at its corners.
"""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from parade.ink.curves.bezier import THIRDS, Chain, Split, basis, slopes
from parade.ink.geometry import Array, as_complex, as_points

CORNER = 0.55
"""A point that turns the line by this many radians, and by much more than its neighbours do, is a corner."""
KINK = 0.2
"""Two curves whose directions differ by this many radians meet at a corner."""
WIDEST_TURN = 1.9
"""In radians, for one curve. A ring of two curves would be a line once they were straightened."""
SLIDE = 0.15
"""The weight of an error along the curve, which does not show, against one across it."""


def fitted(points: Array, tolerance: float, kept: Array | None = None, sharp: Array | None = None) -> Array:
    """(n, 4, 2) control points. A line that ends on its first point is closed, and smooth there too.

    `kept` marks the points where a curve must end, and `sharp` the corners, which are found if not given.
    """
    z = as_complex(points).astype(complex)
    is_new = np.abs(np.diff(z, prepend=np.inf)) > 0
    z, same = z[is_new], np.cumsum(is_new) - 1
    if len(z) == 1:
        return as_points(np.full((1, 4), z[0]))
    steps = np.diff(z)
    is_closed = z[0] == z[-1]
    before, after = np.append(steps[-1], steps), np.append(steps, steps[0])
    free = (
        _corners(np.abs(np.angle(after / before)), is_closed)
        if sharp is None
        else np.bincount(same, sharp) > 0
    )
    free[[0, -1]] = free[[0, -1]].any() or not is_closed
    stops = free | (kept is not None and np.bincount(same, kept) > 0)
    stops[[0, -1]] = True
    # The tangent of the circle through three points, however unevenly they are spaced.
    tangents = before * np.abs(after / before) + after * np.abs(before / after)
    line = _Line(z, np.where(free, 0, tangents / (np.abs(tangents) + 1e-12)), tolerance)
    runs = pairwise(np.flatnonzero(stops).tolist())
    return as_points(np.array([curve for first, last in runs for curve in line.between(first, last)]))


def refitted(chain: Chain, tolerance: float, kept: Array) -> Chain:
    """The same path in fewer curves, if it can be. `kept` marks the curves whose start must stay a node."""
    z, widths = as_complex(chain.controls), np.broadcast_to(chain.widths, len(chain.controls))
    bend = np.abs(np.diff(z, 2)).max(1)
    split = Split.even(np.sqrt(6 * bend / tolerance) + 2)
    points = as_points(
        np.append((z[split.rows] * basis(split.starts)).sum(1), z[0, 0] if chain.closed else z[-1, 3])
    )
    leaving, arriving = (z @ slopes([0.002, 0.998]).T).T
    is_corner = np.abs(np.angle(leaving * np.roll(arriving, 1).conj())) > KINK
    is_stop = kept | (np.abs(widths - np.roll(widths, 1)) > 0.01 * widths)
    stops, sharp = (
        np.append(marks[split.rows] & (split.starts == 0), False) for marks in (is_stop, is_corner)
    )
    controls = fitted(points, tolerance, stops, sharp)
    if len(controls) >= len(z):
        return chain
    return replace(chain, controls=controls, widths=widths[split.rows[spans(points, controls)[:-1]]])


def spans(points: Array, controls: Array) -> list[int]:
    """The row of `points` at which each fitted curve starts, and then the last row."""
    z, rows = as_complex(points), [-1]
    for start in as_complex(controls[:, 0]):
        rows.append(rows[-1] + 1 + int(np.argmax(z[rows[-1] + 1 :] == start)))
    return [*rows[1:], len(z) - 1]


def _corners(turns: Array, is_closed: bool) -> Array:
    padded = np.concatenate([turns[-2:-1], turns, turns[1:2]])
    if not is_closed:
        padded[[0, 1, -2, -1]] = 0
    turns, left, right = padded[1:-1], padded[:-2], padded[2:]
    is_peak = (turns >= np.maximum(left, right)) & (turns > 0.8 * (left + right))
    return np.asarray((turns > 2 * CORNER) | (is_peak & (turns > CORNER)))


class _Line:
    """Points, and at each a unit tangent or, where a curve may leave in any direction, 0."""

    def __init__(self, z: Array, tangents: Array, tolerance: float) -> None:
        # With the midpoints, so that a curve cannot stray between two points.
        self.z = np.interp(np.arange(2 * len(z) - 1) / 2, np.arange(len(z)), z)
        self.along = np.append(0, np.cumsum(np.abs(np.diff(self.z))))
        self.tangents, self.tolerance = tangents, tolerance

    def between(self, first: int, last: int) -> list[Array]:
        curves: list[Array] = []
        nodes, reach = [first], last - first
        while (start := nodes[-1]) < last:
            good, bad, best, end = start, last + 1, None, min(start + 2 * reach, last)
            while bad - good > 1 + (good - start) // 16 or (best is None and bad > start + 1):
                curve, fits = self._curve(start, end)
                if fits or end == start + 1:
                    good, best = end, curve
                else:
                    bad = end
                end = min(2 * good - start, last) if bad > last else (good + bad) // 2
                if good == last or end == good:
                    break
            assert best is not None
            curves.append(best)
            nodes.append(good)
            reach = good - start
        if len(curves) > 1:
            # What is left for the last curve may be a crumb. Share it with the one before.
            middle = (nodes[-3] + last) // 2
            (one, fits), (other, too) = self._curve(nodes[-3], middle), self._curve(middle, last)
            curves[-2:] = [one, other] if fits and too else curves[-2:]
        return curves

    def _curve(self, first: int, last: int) -> tuple[Array, bool]:
        """The best curve between two of the points, and whether it is within the tolerance."""
        z, along = self.z[2 * first : 2 * last + 1], self.along[2 * first : 2 * last + 1]
        length = along[-1] - along[0]
        t = (along - along[0]) / length
        start = z[0] + (z[-1] - z[0]) * THIRDS.astype(float)
        start[3] = z[-1]
        moves = []
        for handle, end, tangent in ((1, 0, self.tangents[first]), (2, 3, -self.tangents[last])):
            start[handle] = start[end] + tangent * length / 3 if tangent else start[handle]
            moves += [np.eye(4)[handle] * way for way in ((tangent,) if tangent else (1, 1j))]
        ways, curve, turn = np.array(moves, complex).T, start, np.gradient(z)
        for _ in range(3):
            weights, across = basis(t), turn.conj() / (np.abs(turn) + 1e-12)
            system = across[:, None] * np.column_stack([weights @ ways, z - weights @ start])
            rows = np.concatenate([system.imag, SLIDE * system.real])
            square = rows.T @ rows
            curve = start + ways @ np.linalg.solve(
                square[:-1, :-1] + 1e-4 * np.eye(len(moves)), square[:-1, -1]
            )
            turn = slopes(t) @ curve
            t = np.clip(t + ((z - weights @ curve) * turn.conj()).real / (np.abs(turn) ** 2 + 1e-9), 0, 1)
        forwards = (
            (curve[1] - curve[0]) * np.conj(self.tangents[first]),
            (curve[3] - curve[2]) * np.conj(self.tangents[last]),
        )
        if min(np.real(forwards)) < 0 or np.abs(np.diff(curve)).sum() > 2.5 * length:
            return start, False
        is_gentle = np.ptp(np.angle(turn * np.conj(z[-1] - z[0]))) <= WIDEST_TURN
        return curve, bool(is_gentle and np.abs(z - basis(t) @ curve).max() <= self.tolerance)
