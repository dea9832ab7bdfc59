"""A drawing, as its stages and as the layers that they add; and a character, as its drawings."""

from dataclasses import dataclass, field, replace
from functools import reduce
from itertools import pairwise

import cv2
import numpy as np

from parade.ink.colouring import colouring_of, counted_colours, is_colouring
from parade.ink.geometry import Array, Size, look_up
from parade.ink.grain import grain_of, without_grain
from parade.ink.layer import Layer, Pen
from parade.ink.once import once
from parade.ink.picture import (
    FAINT,
    Colour,
    Picture,
    as_ink,
    blank,
    difference,
    flattened,
    ink_of,
    marks_of,
    off_paper,
    paper_colour,
    paper_of,
    size_of,
    widened,
    widened_alike,
)
from parade.ink.png import encode_png
from parade.ink.render import inked
from parade.ink.sheet import contact_sheet
from parade.ink.trace import pen_width, shapes_of, trace

SAME_COLOUR = 56
"""Stroke colours within this many levels of each other, in every channel, come from one pen."""
NEARBY = np.array([(0, 0), (1, 0), (-1, 0), (0, 1), (0, -1)])
SHOWN = 9
"""A notebook shows this many of a character's drawings."""


@dataclass(frozen=True, eq=False)
class Drawing:
    """One original. Its stages are pictures of one size, each with all the ink of the one before.

    A sketch is a drawing with a single stage.
    """

    name: str
    stages: tuple[Picture, ...] = field(repr=False)

    @property
    def size(self) -> Size:
        return size_of(self.stages[0])

    @once
    def paper(self) -> Array:
        return paper_of(self.stages[0])

    @once
    def layers(self) -> tuple[Layer, ...]:
        """What each stage adds, traced, in the stages' pixels. The first is all of the first stage."""
        palette: list[Colour] = []
        first, grain = _traced(self.stages[0])
        layers = [_coloured(first, self.stages[0], palette)]
        for before, after in pairwise(self.stages):
            if is_colouring(before, after):
                layers.append(colouring_of(before, after))
            else:
                layers.append(_added(before, after, first, grain, palette))
        return tuple(layers)

    @once
    def pen(self) -> Pen:
        """The pen that drew most of the first stage."""
        strokes = self.layers[0].strokes
        colours, counts = counted_colours(strokes.colours)
        return Pen(float(np.median(strokes.widths)), tuple(colours[counts.argmax()].tolist()))

    @once
    def hull(self) -> Array:
        """Points along the convex outline of all the ink, close enough to follow a warp."""
        marked = reduce(np.logical_or, (marks_of(stage, 0.2) for stage in self.stages))
        contours, _ = cv2.findContours(marked.view(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)
        corners = cv2.convexHull(np.concatenate(contours))[:, 0].astype(np.float32) + 0.5
        ring = np.concatenate([corners, corners[:1]])
        along = np.concatenate([[0], np.cumsum(np.hypot(*np.diff(ring, axis=0).T))])
        stops = np.union1d(along, np.linspace(0, along[-1], 96))
        return np.stack([np.interp(stops, along, column) for column in ring.T], 1).astype(np.float32)

    @once
    def is_line_art(self) -> bool:
        """Whether inking the traced layers gives the drawing back. A painting or a photo is not."""
        last = self.stages[-1]
        redrawn = inked(blank(self.size, paper_of(last)), self.layers)
        gap = difference(*map(flattened, widened_alike([last, redrawn])))
        # Edges may be out by a pixel; only what survives erosion is a real difference.
        wrong = cv2.erode((gap > FAINT).view(np.uint8), np.ones((3, 3), np.uint8))
        return bool(np.count_nonzero(wrong) < 0.02 * np.count_nonzero(marks_of(last)))

    def _repr_png_(self) -> bytes:
        """For notebooks: the stages from left to right."""
        return encode_png(contact_sheet(self.stages, 4, min(320, max(self.size))))


@dataclass(frozen=True, eq=False)
class Character:
    """A kind of thing drawn: the names of its stages, and drawings that each have them all."""

    name: str
    stages: tuple[str, ...]
    drawings: tuple[Drawing, ...]

    def _repr_png_(self) -> bytes:
        """For notebooks: a column for each of the first drawings, and a row for each stage."""
        shown = self.drawings[:SHOWN]
        pictures = [drawing.stages[index] for index in range(len(self.stages)) for drawing in shown]
        return encode_png(contact_sheet(pictures, len(shown), min(320, 1440 // len(shown))))


def _traced(stage: Picture) -> tuple[Layer, float]:
    """A first stage, and the grain of its brush."""
    ink = ink_of(stage)
    grain = grain_of(ink)
    return trace(without_grain(ink, grain)), grain


def _added(before: Picture, after: Picture, first: Layer, grain: float, palette: list[Colour]) -> Layer:
    old, added, lost = changes(before, after)
    both = np.minimum(np.add(added, old, out=added), 1, out=added)
    both, old = without_grain(both, grain), without_grain(old, grain)
    layer = _coloured(trace(both, under=old, pen=_pen_for(both - old, first)), after, palette)
    return replace(layer, hides=shapes_of(cv2.dilate(lost.view(np.uint8), None)))


def _pen_for(added: Array, first: Layer) -> float:
    """The first stage's pen if the added marks are far broader: they are shapes, not a fat pen's dabs."""
    pen, own = float(np.median(first.strokes.widths)) if len(first.strokes) else np.inf, pen_width(added)
    return pen if own > 2.5 * pen else own


def changes(before: Picture, after: Picture) -> tuple[Array, Array, Array]:
    """From one stage to the next: the ink that stays, the ink added, and a mask of the ink lost."""
    before, after = map(flattened, widened_alike([before, after]))
    old = ink_of(before)
    on_paper = off_paper(after)
    lost = (old > 0.5) & (on_paper <= FAINT)
    added = as_ink(np.minimum(difference(after, before), on_paper))
    old[lost] = 0
    return old, added, lost


def _coloured(layer: Layer, picture: Picture, palette: list[Colour]) -> Layer:
    """The layer in the picture's colours. Near colours are taken from `palette`; new ones join it."""
    paper = paper_colour(picture)
    reach = 0.3 * np.median(layer.strokes.widths) if len(layer.strokes) else 0
    outlines = [*layer.strokes.paths, *(fill.rings[0] for fill in layer.fills)]
    if not outlines:
        return layer
    samples = [points[:: 1 + len(points) // 32] for points in outlines]
    counts = len(NEARBY) * np.array([len(points) for points in samples])
    around = (np.concatenate(samples)[:, None] + reach * NEARBY).reshape(-1, 2)
    found = widened(look_up(picture, around)[None], 4)[0].astype(int)
    # Thin lines are paler than their pen wherever they straddle two pixels.
    strength = np.abs(found[:, :3] - paper).max(1) * found[:, 3]
    ranked = np.lexsort((strength, np.repeat(np.arange(len(counts)), counts)))
    colours = found[ranked[np.cumsum(counts) - counts + (0.85 * counts).astype(int)], :3].tolist()
    count = len(layer.strokes)
    for index in [*sorted(range(count), key=lambda n: -len(outlines[n])), *range(count, len(outlines))]:
        colours[index] = _known(tuple(colours[index]), palette)
    strokes = replace(layer.strokes, colours=np.array(colours, np.uint8)[layer.strokes.ids])
    fills = (replace(fill, colour=colour) for fill, colour in zip(layer.fills, colours[count:], strict=True))
    return Layer(strokes, tuple(fills))


def _known(colour: Colour, palette: list[Colour]) -> Colour:
    for known in palette:
        if all(abs(a - b) <= SAME_COLOUR for a, b in zip(colour, known, strict=True)):
            return known
    palette.append(colour)
    return colour
