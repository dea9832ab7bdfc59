"""How a drawing's curves hang together: which ends are joined, and which side of a path is its outside."""

from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components
from scipy.spatial import KDTree

from parade.ink.curves.bezier import HEADINGS, Curves, Split, slopes
from parade.ink.geometry import Array, Frame, as_complex, as_points, fixed_point, look_up

CORNER = 0.5
"""Two curves of a path whose directions differ by this many radians meet at a corner."""
MAX_SAMPLES = 300_000
NEIGHBOURS = 24
SIDE = 512
"""The outside of a drawing is found on a canvas of this size."""


@dataclass(frozen=True, eq=False)
class Net:
    """Curves, with a node wherever one line ends on another. (N, 2) arrays hold each curve's two ends."""

    curves: Curves
    joints: Array
    """(N, 2): ends with the same number are joined."""
    outward: Array
    """For each path, 1 if its outside is on its left on the screen, -1 if on its right, 0 for a dot."""
    unit: float
    """One percent of the drawing's longer side."""

    @classmethod
    def of(cls, curves: Curves) -> "Net":
        _, rows, cuts = _touches(curves)
        curves = curves.split(Split.at(len(curves), rows, cuts))
        ends, rows, cuts = _touches(curves)
        following = _following(curves)
        inner = np.flatnonzero(following >= 0)
        links = np.append(ends, 2 * inner + 1), np.append(2 * rows + (cuts > 0.5), 2 * following[inner])
        graph = coo_array((np.ones(len(links[0])), links), shape=(2 * len(curves),) * 2)
        joints = connected_components(graph, directed=False)[1].reshape(-1, 2)
        return cls(curves, joints, _outward(curves), curves.extent / 100)

    def split(self, split: Split) -> "Net":
        new = self.joints.max() + 1 + np.arange(len(split.rows))[:, None] + (0, 1)
        is_old = np.stack([split.starts == 0, split.ends == 1], 1)
        joints = np.unique(np.where(is_old, self.joints[split.rows], new), return_inverse=True)[1]
        return replace(self, curves=self.curves.split(split), joints=joints.reshape(-1, 2))

    def with_copies(self, paths: Array) -> "Net":
        """And, on top, a copy of each of these paths' lines, joined only to the other copies."""
        chains, rows = self.curves.chains, np.isin(self.curves.ids, paths)
        copies = [replace(chains[path], paint=replace(chains[path].paint, fill=None)) for path in paths]
        joints = np.unique(self.joints[rows], return_inverse=True)[1].reshape(-1, 2) + self.joints.max() + 1
        curves = self.curves.with_chains(chains + copies)
        return Net(
            curves,
            np.concatenate([self.joints, joints]),
            np.append(self.outward, self.outward[paths]),
            self.unit,
        )

    @cached_property
    def neighbours(self) -> Array:
        """(N, 2): the end, counted flat, that carries on the same path; at a path's tip, the end itself."""
        following, ends = _following(self.curves), np.arange(self.joints.size)
        inner = np.flatnonzero(following >= 0)
        ends[2 * inner + 1], ends[2 * following[inner]] = 2 * following[inner], 2 * inner + 1
        return ends.reshape(-1, 2)

    @cached_property
    def is_sharp(self) -> Array:
        """(N, 2): at a corner or a tip."""
        return _sharp(self.curves)

    @cached_property
    def is_junction(self) -> Array:
        """(N, 2): where more meets than one path passing through."""
        own = 1 + (self.neighbours.ravel() != np.arange(self.joints.size)).reshape(-1, 2)
        return np.asarray(np.bincount(self.joints.ravel())[self.joints] > own)

    @cached_property
    def leads(self) -> Array:
        """(N, 2): each end's say in where its joint goes.

        A line that passes through carries those that end on it, and an earlier layer carries a later one.
        """
        numbers = {name: number for number, name in enumerate(self.curves.layers)}
        layers = np.array([numbers[paint.layer] for paint in self.curves.paints])[self.curves.ids]
        rank, best = self.is_sharp * len(numbers) + layers[:, None], np.full(self.joints.max() + 1, np.inf)
        np.minimum.at(best, self.joints, rank)
        is_first = rank == best[self.joints]
        return np.asarray(is_first / np.bincount(self.joints.ravel(), is_first.ravel())[self.joints], "f")

    def room(self, distances: Array, side: int) -> Array:
        """At these distances along the paths, how far a line is free to go out (side 1) or in (-1).

        That is most of the way to the middle of the largest empty disc there, found by shrinking it.
        """
        curves = (
            self.curves if self.curves.widths.any() else replace(self.curves, widths=self.curves.widths + 1)
        )
        rows, t = curves.place(distances)
        here, way = curves.at(rows, t), curves.at(rows, t, slopes(t.clip(0.01, 0.99)))
        out = -1j * side * self.outward[curves.ids[rows]] * way / (np.abs(way) + 1e-9)
        lines, radii = curves.at(*dense(curves, self.unit / 2)), np.full(here.shape, 16 * self.unit)
        tree = KDTree(as_points(lines))
        for _ in range(5):
            gap = lines[tree.query(as_points(here + radii * out))[1]] - here
            ahead = np.maximum((gap * out.conj()).real, 1e-9)
            radii = np.where(
                np.abs(gap) > self.unit / 2, np.minimum(radii, np.abs(gap) ** 2 / (2 * ahead)), radii
            )
        return np.asarray(0.75 * radii - curves.widths[rows] / 2)

    def runs(self, stops: Array) -> tuple[Array, Array]:
        """For each curve, the first and last rows of its stretch of path between the ends in `stops`."""
        is_first = stops[:, 0].copy()
        is_first[self.curves.firsts] = True
        firsts, run = np.flatnonzero(is_first), np.cumsum(is_first) - 1
        return firsts[run], (np.append(firsts[1:], len(is_first)) - 1)[run]


def dense(curves: Curves, spacing: float) -> tuple[Array, Array]:
    """Rows and values of t along the drawn lines, with both ends of every curve."""
    rows, t = curves.samples(max(spacing, curves.lengths.sum() / MAX_SAMPLES))
    rows, t = np.append(rows, np.arange(len(curves))), np.append(t, np.ones(len(curves)))
    is_drawn = curves.widths[rows] > 0
    return rows[is_drawn], t[is_drawn]


def _following(curves: Curves) -> Array:
    """The next curve of each one's path, or -1."""
    following = np.arange(len(curves)) + 1
    following[curves.lasts] = np.where(curves.closed, curves.firsts, -1)
    return following


def _sharp(curves: Curves) -> Array:
    headings, following = as_complex(curves.controls) @ HEADINGS[[0, 3]].T, _following(curves)
    inner, sharp = np.flatnonzero(following >= 0), np.ones((len(curves), 2), bool)
    turns = np.abs(np.angle(headings[following[inner], 0] * headings[inner, 1].conj()))
    sharp[inner, 1] = sharp[following[inner], 0] = turns > CORNER
    return sharp


def _touches(curves: Curves) -> tuple[Array, Array, Array]:
    """Ends, counted flat, whose ink runs into another line's; and the row and t where each meets it.

    A node is preferred to a place between two, so that t is 0 or 1 once the curves have been cut there.
    """
    rows, t = dense(curves, curves.pen / 3)
    if not len(rows):
        return rows, rows, t
    ends = np.flatnonzero(curves.widths.repeat(2) > 0)
    places, along = as_points(curves.at(rows, t)), curves.distance(rows, t)
    gaps, near = KDTree(places).query(curves.controls[:, ::3].reshape(-1, 2)[ends], NEIGHBOURS)
    near, own = np.minimum(near, len(rows) - 1), ends[:, None] // 2
    reach = 0.45 * (curves.widths[own] + curves.widths[rows[near]])
    path, other = curves.ids[own], curves.ids[rows[near]]
    apart = np.abs(along[near] - curves.distance(own, ends[:, None] % 2))
    around = np.where(curves.closed, np.bincount(curves.ids, curves.lengths), np.inf)[path]
    is_elsewhere = (other != path) | (np.minimum(apart, around - apart) > 3 * reach)
    is_node = t[near] % 1 == 0
    # A line that merely passes is joined only where it shares a node.
    is_near = np.where(_sharp(curves).ravel()[ends, None], gaps < reach, is_node & (gaps < 0.02 * reach))
    which, column = np.nonzero(is_near & is_elsewhere)
    order = np.argsort((gaps - 0.6 * reach * is_node)[which, column], kind="stable")
    which, found = which[order], near[which, column][order]
    best = np.unique(which * len(curves.paints) + curves.ids[rows[found]], return_index=True)[1]
    return ends[which[best]], rows[found[best]], t[found[best]]


def _outward(curves: Curves) -> Array:
    """The side that a closed path does not enclose. Of an open one, that on the open paper, or its bulge."""
    frame = Frame.taking(curves.box[0], (8, 8), (SIDE - 16) / curves.extent)
    small = curves.framed(frame, (SIDE, SIDE))
    walls, lines = np.zeros((SIDE, SIDE), np.uint8), small.points(np.linspace(0, 1, 17))
    cv2.polylines(walls, list(fixed_point(lines)), False, 1, 2, shift=4)
    cv2.floodFill(walls, None, (0, 0), 2)
    rows, t = small.samples(max(4, small.lengths.sum() / MAX_SAMPLES))
    z, way, paths = small.at(rows, t), small.at(rows, t, slopes(t)), small.ids[rows]
    left = -4j * way / (np.abs(way) + 1e-9)
    is_open = [look_up(walls, as_points(z + sign * left)) == 2 for sign in (1, -1)]
    votes = np.bincount(paths, is_open[0] * 1.0 - is_open[1]) / np.bincount(paths)
    rim = as_complex(lines - lines[small.firsts, 0][small.ids, None])
    areas = np.bincount(small.ids, (rim[:, :-1].conj() * rim[:, 1:]).imag.sum(1))
    # A straight line has no bulge, and rounding must not choose its side.
    bulges = areas + 1e-3 * np.bincount(small.ids, small.lengths) ** 2 * ~curves.closed
    sides = np.where(np.where(~curves.closed & (np.abs(votes) > 0.2), votes, bulges) < 0, -1, 1)
    return np.asarray(sides * (np.bincount(curves.ids, curves.lengths) > 1.5 * curves.widths[curves.firsts]))
