"""Drafts: a layer carried from one of the artist's drawings on to a sketch."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from parade.augment.carry import carried, following, settled
from parade.augment.examples import Example
from parade.augment.ground import Ground
from parade.augment.register import Fit
from parade.ink.geometry import Array, as_complex, as_points
from parade.ink.layer import Layer, Pen

CHOICES = 4
"""At most this many drawings are tried for one draft."""
FLAWLESS = 0.7
"""A draft with a smaller flaw is taken without trying the other drawings."""


@dataclass(frozen=True, eq=False)
class Draft:
    details: tuple[Layer, ...]
    flaw: float
    """0 if it sits on the sketch as it sat on its own drawing; about 1 if it clearly does not."""

    @property
    def layer(self) -> Layer:
        return Layer.joined(self.details)


def draft(
    examples: Sequence[Example], fits: Sequence[Fit], index: int, ground: Ground, pen: Pen, rng: Generator
) -> Draft:
    """Layer `index` for the ground, in its pen, from a well-fitting drawing chosen at random."""
    costs = np.array([fit.cost for fit in fits])
    luck = 0.6 * costs + 0.5 * _oddness(examples, fits, index) - 0.13 * rng.gumbel(size=len(fits))
    tried = []
    for fit in (fits[i] for i in np.argsort(luck)[:CHOICES]):
        tried.append(_draft_from(examples[fit.drawing], fit, index, ground, pen))
        if tried[-1].flaw < FLAWLESS:
            break
    return min(tried, key=lambda candidate: candidate.flaw)


def _oddness(examples: Sequence[Example], fits: Sequence[Fit], index: int) -> Array:
    """How far each drawing would put the layer from where the others would, and how much; 1 is usual."""
    places = []
    for fit in fits:
        example = examples[fit.drawing].mirrored if fit.mirrored else examples[fit.drawing]
        z = as_complex(example.layers[index].points)
        places.append(following(fit)(z[np.linspace(0, len(z) - 1, 64).astype(int)]))
    z = np.stack(places)
    apart = np.abs(z[:, None, :, None] - z[None, :, None, :]).min(3).mean(2)
    total = (apart + apart.T).sum(1)
    # A scribble is near to everything, so the amount of ink counts too.
    ink = np.log([examples[fit.drawing].layers[index].strokes.length + 1 for fit in fits])
    return np.asarray(
        total / (np.median(total) + 1e-6) + 2 * np.maximum(np.abs(ink - np.median(ink)) - 0.25, 0)
    )


def _draft_from(example: Example, fit: Fit, index: int, ground: Ground, pen: Pen) -> Draft:
    details = (example.mirrored if fit.mirrored else example).details[index]
    placed: list[Layer] = []
    flaws = []
    for detail in sorted(details, key=lambda detail: not len(detail.contacts)):
        layer: Layer | None
        layer, pulled = carried(detail, fit, ground)
        if len(detail.contacts):
            layer = replace(layer, strokes=ground.seated(layer.strokes, example.pen.width, pen.width))
        else:
            layer = settled(
                layer, detail, ground, Ground(Layer.joined(placed)) if placed else None, pen.width
            )
        if layer is None:
            flaws.append(2.0)
            continue
        # Running into ink that it stood clear of, and missing the ink that it stood beside.
        clear = detail.gaps > 1.5 * example.pen.width
        crossing = (clear & (ground.nearest(layer.points)[0] < 0.8 * pen.width)).mean()
        missing = ground.nearest(as_points(following(fit)(detail.feet[::8])))[0].mean()
        flaws.append(float(12 * crossing + (pulled + missing) / (4 * example.pen.width)))
        placed.append(layer)
    penned = tuple(layer.penned(example.pen, pen) for layer in placed)
    return Draft(penned, float(np.mean(flaws)) if flaws else np.inf)
