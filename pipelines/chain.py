"""The chain: for each layer in turn, draft, redraw with the generator, trace and mend."""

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
from parade.augment.register import Fit, Outline, register
from parade.ink.geometry import Array, Frame, as_complex, as_points
from parade.ink.layer import Layer, Pen
from parade.ink.picture import resized
from parade.ink.render import render
from parade.ink.trace import trace
from parade.pipelines.settings.draw import DrawSettings

Painter = Callable[[Array], Array]
"""A generator, from one input's planes to one output's."""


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

    def __init__(self, examples: tuple[Example, ...], painters: Mapping[int, Painter]) -> None:
        self._examples, self._painters = examples, painters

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
        """The generator redraws several drafts. The one that it changes least is most like the artist's."""
        if index not in self._painters:
            layer = next(offered).layer
            return Mended(layer, len(layer.strokes), len(layer.strokes))
        tried = list(islice(offered, tries))
        sound = [one for one in tried if one.flaw <= max(FLAWLESS, min(other.flaw for other in tried))]
        if not sound[0].details:
            return Mended(Layer(), 0, 0)
        frame, size = canvas_around(np.concatenate([one.layer.points for one in sound]), 6 * PEN, multiple=16)
        sketch, *inks = (
            render(layer.penned(pen, Pen(PEN)).framed(frame), size)
            for layer in (ground.layer, *(one.layer for one in sound))
        )
        redrawn = [self._painters[index](np.dstack([sketch, ink]))[..., 0] for ink in inks]
        best = _least_changed(inks, redrawn)
        traced = traced_finely(redrawn[best], pen=PEN)
        return mend(traced.framed(frame.inverse), sound[best].details, ground, pen.width)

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


def _least_changed(drafted: Sequence[Array], redrawn: Sequence[Array]) -> int:
    amounts = np.array([ink.sum() + 1 for ink in drafted])
    changes = np.array([((new - old) ** 2).sum() + 1e-3 for new, old in zip(redrawn, drafted, strict=True)])
    # Plain drafts need least change, and would always win. So having less ink than the first costs.
    shortfall = np.log(amounts[0] / amounts)
    return int(np.argmin(np.log(changes / amounts) + np.maximum(shortfall, 0)))


def traced_finely(ink: Array, pen: float, under: Array | None = None) -> Layer:
    """Traced at twice the size, since thinning misplaces the junctions of lines three pixels wide."""
    size = (2 * ink.shape[1], 2 * ink.shape[0])
    return trace(resized(ink, size), None if under is None else resized(under, size), 2 * pen).framed(
        Frame(0.5)
    )
