"""Checking redrawn ink against its draft, so that a broken line never reaches the page."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.spatial import KDTree

from parade.augment.ground import PEN, Ground
from parade.ink.geometry import as_complex, spread
from parade.ink.layer import Layer, Strokes

STRAY = 2.5 * PEN
"""Redrawn ink this far from its draft, or draft this far from any redrawn ink, is a fault."""


@dataclass(frozen=True, eq=False)
class Mended:
    layer: Layer
    strokes: int
    """How many strokes the draft had."""
    kept: int
    """How many of those stand in the result as drafted, because their detail came back broken."""


def mend(redrawn: Layer, details: Sequence[Layer], ground: Ground, pen: float) -> Mended:
    """The redrawn layer in the draft's colours, but the draft's own detail wherever one was broken.

    `redrawn` is in the working pen; the details and the result are in one `pen` wide.
    """
    drafted = Layer.joined(details)
    owners = np.repeat(np.arange(len(details)), [len(detail.points) for detail in details])
    tree, strokes = KDTree(drafted.points), ground.seated(redrawn.strokes, PEN, pen)
    nearest = tree.query(strokes.points)[1]
    owner, colours = np.zeros(len(nearest), int), strokes.colours.copy()
    for start, end in zip(strokes.starts, strokes.ends + 1, strict=True):
        middle = nearest[(start + end) // 2]
        owner[start:end], colours[start:end] = owners[middle], drafted.strokes.colours[middle]
    strokes = replace(strokes, colours=colours, widths=strokes.widths * np.float32(pen / PEN))
    fills = [(fill, tree.query(fill.rings[0][0])[1]) for fill in redrawn.fills]

    parts, kept = [], 0
    for number, detail in enumerate(details):
        own = (
            replace(f, colour=tuple(drafted.strokes.colours[i].tolist()))
            for f, i in fills
            if owners[i] == number
        )
        part = Layer(strokes[owner == number], tuple(own))
        if _is_broken(part, detail, ground, pen):
            part, kept = detail, kept + len(detail.strokes)
        parts.append(part)
    return Mended(Layer.joined(parts), len(drafted.strokes), kept)


def loose_ends(strokes: Strokes, ground: Ground, pen: float) -> int:
    """How many stroke ends touch no other line."""
    z, tips = as_complex(strokes.points), np.concatenate([strokes.starts, strokes.ends])
    along = np.cumsum(np.abs(np.diff(z, prepend=z[:1])))
    elsewhere = (strokes.ids != strokes.ids[tips, None]) | (np.abs(along - along[tips, None]) > 2 * pen)
    touching = (elsewhere & (np.abs(z - z[tips, None]) <= pen)).any(1)
    return int((~touching & (ground.nearest(strokes.points[tips])[0] > pen)).sum())


def _is_broken(redrawn: Layer, drafted: Layer, ground: Ground, pen: float) -> bool:
    if not len(redrawn.strokes):
        return True
    apart = max(Ground(a).nearest(b.points)[0].max() for a, b in ((redrawn, drafted), (drafted, redrawn)))
    new_gap, old_gap = (ground.nearest(layer.points)[0].min() for layer in (redrawn, drafted))
    return bool(
        apart > STRAY
        or loose_ends(redrawn.strokes, ground, pen) > loose_ends(drafted.strokes, ground, pen)
        or new_gap < 1.1 * pen < 1.3 * pen < old_gap
        or old_gap < pen < new_gap
        or (not redrawn.fills and any(spread(fill.rings[0]) > PEN for fill in drafted.fills))
    )
