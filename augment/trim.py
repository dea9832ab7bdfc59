"""Trims, such as a mane or a row of spikes: a longer line gets more teeth, not wider ones.

A trim is cut at the tip of every tooth. A link runs from one tip down to the line and up to the next,
so links can be repeated, left out or shuffled and still join. Points here are x + iy.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from numpy.random import Generator

from parade.augment.ground import Ground, dips
from parade.ink.geometry import Array, as_complex, as_points, travelled
from parade.ink.layer import Layer, Strokes

LEAST_TEETH = 3
VALLEY = 1.7
"""Within this many pens of the line, a valley's ink runs into it, and tracing cannot see how deep it goes."""


@dataclass(frozen=True, eq=False)
class Trim:
    links: tuple[Strokes, ...]
    """One more than there are teeth, since the first and last are halves."""
    tips: Array
    stations: Array
    """On the line: the trim's start, the place under each tip, and its end."""


def trim_of(layer: Layer, ground: Ground, pen: float) -> Trim | None:
    """The layer as a trim, if it is an open row of like teeth along the ground's line."""
    strokes = layer.strokes
    gaps, feet = ground.nearest(strokes.points)
    z, feet, rows = as_complex(strokes.points), as_complex(feet), _tip_rows(strokes, gaps, pen)
    if len(rows) < LEAST_TEETH or layer.fills:
        return None
    rows = rows[_along(feet[rows])]
    pitch = np.abs(np.diff(feet[rows]))
    is_row = pitch.max() < 2.5 * pitch.min() and abs(feet[rows[0]] - feet[rows[-1]]) > 0.55 * pitch.sum()
    if not is_row or gaps.max() > 2 * np.median(pitch) or gaps.max() > 2.5 * gaps[rows].min():
        return None

    under = feet[rows]
    groups = _grouped(strokes, rows, feet, gaps)
    if not groups or any(gaps[np.concatenate(group)].min() > VALLEY * pen for group in groups):
        return None
    first, last = (feet[held[gaps[held].argmin()]] for held in map(np.concatenate, (groups[0], groups[-1])))
    links = tuple(Strokes.joined(strokes[piece] for piece in group) for group in groups)
    return Trim(links, z[rows], np.concatenate([[first], under, [last]]))


def laid(
    trim: Trim, follow: Callable[[Array], Array], size: float, ground: Ground, rng: Generator, novelty: float
) -> Layer:
    """The trim where `follow` takes it, with as many teeth, `size` times as large, as fit."""
    size *= float(np.exp(rng.normal(0, 0.05 * novelty)))
    fine = np.interp(
        np.linspace(0, len(trim.stations) - 1, 4 * len(trim.stations)),
        np.arange(len(trim.stations)),
        trim.stations,
    )
    line = as_complex(ground.nearest(as_points(follow(fine.astype(np.complex64))))[1])
    along = travelled(line)
    widths = np.abs(np.diff(trim.stations)) * size + 1e-3
    spare = (along[-1] - widths.sum()) / widths[1:-1].mean()
    count = int(
        np.clip(round(len(widths) - 2 + spare + novelty * rng.uniform(-0.5, 0.5)), 2, 4 * len(widths))
    )
    inner = np.linspace(1, len(widths) - 2, count).round().astype(int)
    inner = np.where(rng.random(count) < novelty, rng.integers(1, len(widths) - 1, count), inner)
    order = np.concatenate([[0, 1], inner[1:-1], [len(widths) - 2, len(widths) - 1]])

    stops = np.concatenate([[0], np.cumsum(widths[order])]) * (along[-1] / widths[order].sum())
    stations = as_complex(ground.nearest(as_points(np.interp(stops, along, line)))[1])
    moves = [_between(trim.stations[j : j + 2], stations[k : k + 2], size) for k, j in enumerate(order)]
    # The half links at the ends are too short to show the line's direction, and go with their neighbours.
    moves[0], moves[-1] = moves[1], moves[-2]
    # Two links meet halfway between where each would have put their tip.
    tips = [
        (moves[k](trim.tips[a]) + moves[k + 1](trim.tips[b - 1])) / 2
        for k, (a, b) in enumerate(pairwise(order))
    ]
    links = []
    for k, j in enumerate(order):
        own = trim.tips[max(j - 1, 0) : j + 1]
        links.append(_pinned(trim.links[j], moves[k], own, np.array(tips[max(k - 1, 0) : k + 1]), ground))
    return Layer(_stitched(Strokes.joined(links)))


def runs_of(parts: Sequence[Layer], reach: float) -> list[list[int]]:
    """The parts' numbers, grouped so that neighbours within `reach` of each other are together."""
    runs: list[list[int]] = []
    for number, part in enumerate(parts):
        here = Ground(part)
        near = [run for run in runs if any(here.nearest(parts[n].points)[0].min() < reach for n in run)]
        runs = [run for run in runs if run not in near] + [[*(n for run in near for n in run), number]]
    return runs


def _grouped(strokes: Strokes, tips: Array, feet: Array, gaps: Array) -> list[list[Array]]:
    """The rows of the pieces of each link; nothing if the strokes do not come apart at the tips."""
    cuts = [
        [a, *sorted(tips[(tips > a) & (tips < b)]), b]
        for a, b in zip(strokes.starts, strokes.ends, strict=True)
    ]
    pieces = [np.arange(a, b + 1) for stroke in cuts for a, b in pairwise(stroke)]
    link: dict[int, int] = {}
    for number, (tip, onward) in enumerate(zip(tips, np.gradient(feet[tips]), strict=True)):
        sides = [i for i, piece in enumerate(pieces) if tip in piece[[0, -1]]]
        sides.sort(key=lambda i: (feet[pieces[i][gaps[pieces[i]].argmin()]] * onward.conj()).real)
        if any(link.setdefault(side, own) != own for own, side in enumerate(sides, number)):
            return []
    # What is left, such as the stem between two scallops, goes with the piece that it hangs from.
    z, known = as_complex(strokes.points), list(link)
    for i in set(range(len(pieces))) - set(known):
        link[i] = link[known[np.argmin([np.abs(z[pieces[k], None] - z[pieces[i]]).min() for k in known])]]
    return [[pieces[i] for i in sorted(link) if link[i] == number] for number in range(len(tips) + 1)]


def _tip_rows(strokes: Strokes, gaps: Array, pen: float) -> Array:
    """The highest point of each arch, where it stands well above both of the arch's ends."""
    low = np.union1d(np.concatenate([strokes.starts, strokes.ends]), dips(gaps, strokes.ids, VALLEY * pen))
    arches = [
        (a, b, a + gaps[a : b + 1].argmax()) for a, b in pairwise(low) if strokes.ids[a] == strokes.ids[b]
    ]
    return np.array([top for a, b, top in arches if gaps[top] > max(gaps[a], gaps[b]) + 0.6 * pen], int)


def _along(z: Array) -> Array:
    """The order of points along their line, by walking from one extreme to the nearest each time."""
    order = [int(np.abs(z - z.mean()).argmax())]
    while len(order) < len(z):
        distance = np.abs(z - z[order[-1]])
        distance[order] = np.inf
        order.append(int(distance.argmin()))
    return np.array(order)


def _between(old: Array, new: Array, size: float) -> Callable[[Array], Array]:
    """Takes one chord to another, and multiplies heights above it by `size`."""
    chord, new_chord = complex(old[1] - old[0]) or 1e-3, complex(new[1] - new[0]) or 1e-3

    def move(z: Array) -> Array:
        local = (z - old[0]) / chord
        return np.asarray(new[0] + new_chord * (local.real + 1j * local.imag * size * abs(chord / new_chord)))

    return move


def _pinned(
    link: Strokes, move: Callable[[Array], Array], own: Array, tips: Array, ground: Ground
) -> Strokes:
    """The link moved, and leant over until its `own` tips lie at `tips`. A half link ends on the line."""
    z = move(as_complex(link.points))
    height, feet = ground.nearest(as_points(z))
    distance = np.abs(z[:, None] - move(own))
    weight = 1 / (distance**2 + 1e-9)
    lean = weight @ (tips - move(own)) / weight.sum(1)
    above = np.maximum(height - height.min(), 0)
    share = above / (above + distance.min(1) + 1e-9)
    z = z + lean * share
    if len(own) == 1:
        end = distance.argmax()
        z += (as_complex(feet)[end] - z[end]) * distance[:, 0] / distance.max()
    return replace(link, points=as_points(np.where(distance.min(1) < 1e-4, tips[distance.argmin(1)], z)))


def _stitched(strokes: Strokes) -> Strokes:
    """Strokes whose ends meet in pairs become one, so that a pen draws a mane without lifting."""
    paths = [np.arange(a, b + 1) for a, b in zip(strokes.starts, strokes.ends, strict=True)]
    z = as_complex(strokes.points)
    ends, counts = np.unique(z[np.concatenate([strokes.starts, strokes.ends])], return_counts=True)
    for point in ends[counts == 2]:
        pair = [path for path in paths if point in z[path[[0, -1]]]]
        if len(pair) == 2:
            a, b = (
                path if z[path[end]] == point else path[::-1] for path, end in zip(pair, (-1, 0), strict=True)
            )
            paths = [path for path in paths if path is not pair[0] and path is not pair[1]] + [
                np.concatenate([a, b[1:]])
            ]
    return Strokes.joined(replace(strokes[path], ids=np.zeros(len(path), np.int32)) for path in paths)
