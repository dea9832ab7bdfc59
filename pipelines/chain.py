"""The chain: for each layer in turn, draft, choose, redraw with the generator, trace and mend."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import numpy as np
from numpy.random import Generator

from parade.augment.colour import colour_draft, free_edges, labels_of, leaves_blanks, palette_for, planes_of
from parade.augment.draft import FLAWLESS, Draft, drafts
from parade.augment.examples import Example
from parade.augment.flats import flat_fills
from parade.augment.ground import PEN, Ground, canvas_around
from parade.augment.mend import Mended, mend
from parade.augment.patches import patches_of
from parade.augment.register import Fit, Outline, register
from parade.ink.geometry import Array, Frame, as_complex, as_points
from parade.ink.layer import Layer, Pen
from parade.ink.picture import resized
from parade.ink.render import render
from parade.ink.trace import trace
from parade.pipelines.settings.draw import DrawSettings

Painter = Callable[[Array], Array]
"""A generator, from one input's planes to one output's."""
Critic = Callable[[Array], Array]
"""From patches of a layer to how unlike the artist's each is."""

PATCHES = 96
"""A draft is judged by this many."""


@dataclass(frozen=True, eq=False)
class Registered:
    """A traced sketch on its canvas, and where the artist's drawings lie on it."""

    layer: Layer
    pen: Pen
    depth: int
    """How many stages it already has."""
    fits: tuple[Fit, ...]
    canvas: tuple[int, int]

    def moved(self, move: Callable[[Array], Array], pen_scale: float = 1) -> "Registered":
        """The sketch after a known warp, which needs no new registration."""
        fits = tuple(replace(fit, target=as_complex(move(as_points(fit.target)))) for fit in self.fits)
        pen = replace(self.pen, width=self.pen.width * pen_scale)
        return replace(self, layer=self.layer.moved(move, pen_scale), pen=pen, fits=fits)


class QuickChain:
    """Adds layers as the quick preset does. A layer with no painter stays a draft."""

    def __init__(
        self, examples: tuple[Example, ...], painters: Mapping[int, Painter], critics: Mapping[int, Critic]
    ) -> None:
        self._examples, self._painters, self._critics = examples, painters, critics

    def add(
        self, sketch: Registered, earlier: Sequence[Layer], index: int, rng: Generator, settings: DrawSettings
    ) -> Mended:
        """Layer `index`, on the sketch and the layers added to it so far, in the sketch's pixels."""
        size = np.median([example.outlines[sketch.depth - 1].z.std() for example in self._examples])
        outline = Outline.of(sketch.layer.strokes).z
        frame = Frame.taking(as_points(outline).mean(0), (0, 0), size / max(outline.std(), sketch.pen.width))
        sketch = sketch.moved(frame, frame.scale)
        earlier = [layer.framed(frame) for layer in earlier]
        ground = Ground(Layer.joined([sketch.layer, *earlier]))
        if self._examples[0].layers[index].is_colouring:
            added = Mended(self._colours(sketch, earlier, index, rng, settings.novelty), 0, 0)
        else:
            offered = drafts(self._examples, sketch.fits, index, ground, sketch.pen, rng, settings.novelty)
            added = self._lines(offered, sketch.pen, ground, index, settings.best_of)
        return replace(added, layer=added.layer.framed(frame.inverse))

    def _lines(self, offered: Iterator[Draft], pen: Pen, ground: Ground, index: int, tries: int) -> Mended:
        """The critic chooses among several drafts, and the generator redraws that one."""
        tried = list(islice(offered, tries if index in self._critics else 1))
        sound = [one for one in tried if one.flaw <= max(FLAWLESS, min(other.flaw for other in tried))]
        draft = sound[0]
        if index not in self._painters or not draft.details:
            return Mended(draft.layer, len(draft.layer.strokes), len(draft.layer.strokes))
        if len(sound) > 1:
            draft = _least_strange(sound, pen, self._critics[index])
        frame, size = canvas_around(draft.layer.points, 6 * PEN, multiple=16)
        inks = [
            render(layer.penned(pen, Pen(PEN)).framed(frame), size) for layer in (ground.layer, draft.layer)
        ]
        traced = traced_finely(self._painters[index](np.dstack(inks))[..., 0], pen=PEN)
        return mend(traced.framed(frame.inverse), draft.details, ground, pen.width)

    def _colours(
        self, sketch: Registered, earlier: Sequence[Layer], index: int, rng: Generator, novelty: float
    ) -> Layer:
        lines = Layer.joined([sketch.layer, *earlier])
        costs = np.array([fit.cost for fit in sketch.fits])
        example = self._examples[
            sketch.fits[np.argmin(costs - 0.3 * novelty * rng.gumbel(size=len(costs)))].drawing
        ]
        # Fitted again, since the layers added so far may have come from other drawings.
        (fit,) = register([example.outlines[-1]], Outline.of(lines.strokes))
        frame, size = canvas_around(lines.points, 4 * PEN, multiple=16)
        palette = palette_for(self._examples)
        labels = labels_of(colour_draft(example, fit).framed(frame), palette, size)
        planes, lines = planes_of(labels, len(palette)), lines.framed(frame)
        if index in self._painters:
            planes = self._painters[index](
                np.dstack([render(lines.penned(sketch.pen, Pen(PEN)), size), planes])
            )
        painted = [] if leaves_blanks(self._examples) else [layer.framed(frame) for layer in earlier]
        fills = flat_fills(planes, lines, sketch.pen.width, palette, free_edges(self._examples), painted)
        return fills.framed(frame.inverse)


def _least_strange(sound: Sequence[Draft], pen: Pen, critic: Critic) -> Draft:
    patches = np.concatenate([patches_of(one.layer, pen, PATCHES) for one in sound])
    strangeness = critic(patches).reshape(len(sound), -1).mean(1)
    # Plain drafts are the easiest to give back. At this power, the chosen are as rich as drafts usually are.
    amounts = np.array([one.layer.strokes.length + 1 for one in sound])
    return sound[int(np.argmin(strangeness / amounts**1.5))]


def traced_finely(ink: Array, pen: float, under: Array | None = None) -> Layer:
    """Traced at twice the size, since thinning misplaces the junctions of lines three pixels wide."""
    size = (2 * ink.shape[1], 2 * ink.shape[0])
    return trace(resized(ink, size), None if under is None else resized(under, size), 2 * pen).framed(
        Frame(0.5)
    )
