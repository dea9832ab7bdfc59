"""The chain: for each layer in turn, draft, redraw with the generator, trace and mend."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from parade.augment.draft import Draft, draft
from parade.augment.examples import Example
from parade.augment.ground import PEN, Ground, canvas_around
from parade.augment.mend import Mended, mend
from parade.augment.pairs import network_input
from parade.augment.register import Fit, Outline, register
from parade.ink.geometry import Array, Frame, as_complex, as_points
from parade.ink.layer import Layer, Pen
from parade.ink.picture import resized
from parade.ink.trace import trace

Painter = Callable[[Array], Array]
"""A generator: from (H, W, 2) ink, sketch and draft, to (H, W) added ink."""


@dataclass(frozen=True, eq=False)
class Registered:
    """A traced sketch, in its own pixels, and where the artist's drawings lie on it."""

    layer: Layer
    pen: Pen
    depth: int
    """How many stages it already has."""
    fits: tuple[Fit, ...]

    @classmethod
    def of(cls, layer: Layer, pen: Pen, depth: int, examples: Sequence[Example]) -> "Registered":
        outlines = [example.outlines[depth - 1] for example in examples]
        return cls(layer, pen, depth, tuple(register(outlines, Outline.of(layer.strokes))))

    def moved(self, move: Callable[[Array], Array], pen_scale: float) -> "Registered":
        """The sketch after a known warp, which needs no new registration."""
        fits = tuple(replace(fit, target=as_complex(move(as_points(fit.target)))) for fit in self.fits)
        pen = replace(self.pen, width=self.pen.width * pen_scale)
        return Registered(self.layer.moved(move, pen_scale), pen, self.depth, fits)


def add_layers(
    sketch: Registered,
    indices: Sequence[int],
    examples: Sequence[Example],
    painters: Mapping[int, Painter],
    rng: Generator,
) -> list[Mended]:
    """The layers with these indices, in the sketch's pixels. One with no painter stays a draft."""
    size = np.median([example.outlines[sketch.depth - 1].z.std() for example in examples])
    outline = Outline.of(sketch.layer.strokes).z
    frame = Frame.taking(as_points(outline).mean(0), (0, 0), size / max(outline.std(), sketch.pen.width))
    sketch = sketch.moved(frame, frame.scale)
    added: list[Mended] = []
    for index in indices:
        ground = Ground(Layer.joined([sketch.layer, *(mended.layer for mended in added)]))
        drafted = draft(examples, sketch.fits, index, ground, sketch.pen, rng)
        if index in painters and drafted.details:
            added.append(redraw(drafted, ground, sketch.pen, painters[index]))
        else:
            added.append(Mended(drafted.layer, len(drafted.layer.strokes), len(drafted.layer.strokes)))
    return [replace(mended, layer=mended.layer.framed(frame.inverse)) for mended in added]


def redraw(drafted: Draft, ground: Ground, pen: Pen, painter: Painter) -> Mended:
    """The draft through the generator. All is in working pixels."""
    frame, size = canvas_around(drafted.layer.points, 6 * PEN, multiple=16)
    seen = (layer.penned(pen, Pen(PEN)) for layer in (ground.layer, drafted.layer))
    ink = painter(network_input(next(seen), next(seen), frame, size))
    # Enlarged, since thinning needs more than three pixels across a line to find its junctions.
    traced = trace(resized(ink, (2 * size[0], 2 * size[1])), pen=2 * PEN)
    return mend(traced.framed(Frame(0.5).then(frame.inverse)), drafted.details, ground, pen.width)
