"""Checking redrawn ink against its draft, so that a broken line never reaches the page."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from parade.augment.ground import PEN, Ground, details_of
from parade.ink.geometry import Array, as_complex, spread
from parade.ink.layer import Layer, Strokes
from parade.ink.nearby import nearest_on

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
    # Details that have come to touch are traced as one, and stand or fall together.
    details = details_of(Layer.joined(details), PEN + 1)
    drafted = Layer.joined(details)
    owners = np.repeat(np.arange(len(details)), [len(detail.points) for detail in details])
    strokes = ground.seated(redrawn.strokes, PEN, pen)
    nearest = nearest_on(strokes.points, drafted.points, drafted.strokes.ids)[2]
    owner, colours = np.zeros(len(nearest), int), strokes.colours.copy()
    for start, end in zip(strokes.starts, strokes.ends + 1, strict=True):
        middle = nearest[(start + end) // 2]
        owner[start:end], colours[start:end] = owners[middle], drafted.strokes.colours[middle]
    strokes = replace(strokes, colours=colours, widths=strokes.widths * np.float32(pen / PEN))
    fills = [
        (fill, nearest_on(fill.rings[0][:1], drafted.points, drafted.strokes.ids)[2][0])
        for fill in redrawn.fills
    ]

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


def loose_ends(strokes: Strokes, ground: Ground, pen: float) -> Array:
    """The rows of the stroke ends that touch no other line."""
    z, tips = as_complex(strokes.points), np.concatenate([strokes.starts, strokes.ends])
    along = np.cumsum(np.abs(np.diff(z, prepend=z[:1])))
    elsewhere = (strokes.ids != strokes.ids[tips, None]) | (np.abs(along - along[tips, None]) > 2 * pen)
    touching = (elsewhere & (np.abs(z - z[tips, None]) <= pen)).any(1)
    return np.asarray(tips[~touching & (ground.nearest(strokes.points[tips])[0] > pen)])


def _stops_short(redrawn: Strokes, drafted: Strokes, ground: Ground, pen: float) -> bool:
    """Whether a line ends loose where its draft goes on, or where there is none. A sharp tip does neither."""
    z, tips, reach = as_complex(redrawn.points), loose_ends(redrawn, ground, pen), max(pen, PEN)
    if len(tips) == 0 or len(tips) <= len(loose_ends(drafted, ground, pen)):
        return False
    inner = np.where(np.isin(tips, redrawn.starts), tips + 1, tips - 1)
    heading = np.exp(1j * np.angle(z[tips] - z[inner]))
    wanted = drafted.subdivided(1).points
    ahead = (as_complex(wanted) - z[tips, None]) / heading[:, None]
    # In a scribble there is always more draft ahead, but other lines have drawn it.
    undrawn = Ground(Layer(redrawn)).nearest(wanted)[0] > 0.5 * reach
    goes_on = (
        undrawn & (ahead.real > 0.5 * reach) & (np.abs(ahead) < 2 * reach) & (np.abs(ahead.imag) < ahead.real)
    ).any(1)
    return bool((goes_on | (np.abs(ahead).min(1) > reach)).any())


def _amount(strokes: Strokes) -> float:
    """Roughly, the area of ink."""
    width = float(strokes.widths.mean())
    return width * (strokes.length + width)


def _is_broken(redrawn: Layer, drafted: Layer, ground: Ground, pen: float) -> bool:
    if not len(redrawn.strokes):
        return True
    apart = max(Ground(a).nearest(b.points)[0].max() for a, b in ((redrawn, drafted), (drafted, redrawn)))
    new_gap, old_gap = (ground.nearest(layer.points)[0].min() for layer in (redrawn, drafted))
    return bool(
        apart > STRAY
        or not (drafted.fills or 0.7 < _amount(redrawn.strokes) / _amount(drafted.strokes) < 1.5)
        or _stops_short(redrawn.strokes, drafted.strokes, ground, pen)
        or new_gap < 1.1 * pen < 1.3 * pen < old_gap
        or old_gap < pen < new_gap
        or (not redrawn.fills and any(spread(fill.rings[0]) > PEN for fill in drafted.fills))
    )
