"""After an edit: colour that follows its lines, no more curves than it takes, and room on the canvas."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.spatial import KDTree

from parade.ink.curves.bezier import Chain, Curves, slopes
from parade.ink.curves.fitting import fitted, refitted
from parade.ink.curves.joints import MAX_SAMPLES, Net, dense
from parade.ink.geometry import Array, Frame, as_points

TOLERANCE = 0.04
"""Curves are merged where that moves the line by less than this share of the pen's width."""
HUGGING = 0.4
"""A fill belongs to the lines if this share of its edge lies beneath them."""


def tidied(before: Net, after: Curves, counts: Array, slack: Array, originals: int) -> Curves:
    """`after` is `before` edited, curve for curve. A path with over its `counts` of curves is refitted.

    `slack` is how far each path may then stray, if that is more than the usual tolerance. The paths
    after the first `originals` are copies, which no fill follows.
    """
    chains, following = after.chains, _followers(before.curves, after, originals)
    tolerance = TOLERANCE * min(before.curves.pen, 1.5 * before.unit)
    for path, (chain, first) in enumerate(zip(chains, after.firsts, strict=True)):
        if path in following:
            chains[path] = Chain(fitted(following[path], 4 * tolerance), 0, chain.closed, chain.paint)
        elif len(chain.controls) > counts[path]:
            chains[path] = refitted(
                chain, max(tolerance, slack[path]), before.is_junction[first : first + len(chain.controls), 0]
            )
    return after.with_chains(chains)


def with_room(original: Curves, edits: Sequence[Curves]) -> list[Curves]:
    """All on one canvas, which grows on each side where an edit has pushed ink off it."""

    def reach(curves: Curves) -> Array:
        return np.asarray(np.add([-curves.box[0], curves.box[1] - curves.size], curves.widths.max() / 2))

    over = np.max([reach(curves) for curves in edits], 0)
    margin = 0.02 * original.extent
    low, high = np.where((over > 0) & (reach(original) <= 0.01 * margin), np.ceil(over + margin), 0)
    width, height = (low + high + original.size).tolist()
    return [curves.framed(Frame(1, *low.tolist()), (width, height)) for curves in edits]


def _followers(before: Curves, after: Curves, originals: int) -> dict[int, Array]:
    """The new edge of each fill that lay beneath lines, and that the edit has parted from them."""
    pen, edges = before.pen, {}
    line = dense(replace(before, widths=before.widths * (before.ids < originals)), pen / 4)
    if not len(line[0]) or before.widths.all():
        return {}
    rows, t = before.samples(max(pen / 2, before.lengths.sum() / MAX_SAMPLES))
    rows, t = rows[before.widths[rows] == 0], t[before.widths[rows] == 0]
    old, own = before.at(rows, t), after.at(rows, t)
    gaps, near = KDTree(as_points(before.at(*line))).query(as_points(old))
    row, at = line[0][near], line[1][near]
    was, now = (curves.at(row, at, slopes(at.clip(0.01, 0.99))) for curves in (before, after))
    beside = (old - before.at(row, at)) * np.exp(1j * np.angle(now * was.conj()))
    pull = after.at(row, at) + beside * np.minimum(after.widths[row] / before.widths[row], 1) - own
    is_held = gaps < 0.75 * before.widths[row]
    for ring in np.split(np.arange(len(rows)), 1 + np.flatnonzero(np.diff(before.ids[rows]))):
        held = ring[is_held[ring]]
        if len(held) >= HUGGING * len(ring) and np.abs(pull[held]).max() > 0.25 * pen:
            edge = own[ring] + np.interp(ring, held, pull[held], period=len(ring))
            edges[int(before.ids[rows[ring[0]]])] = as_points(np.append(edge, edge[0]))
    return edges
