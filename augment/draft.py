"""Drafts: a layer carried from one of the artist's drawings on to a sketch."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.random import Generator

from parade.augment.carry import carried, following, settled
from parade.augment.examples import Example
from parade.augment.ground import Ground
from parade.augment.register import Fit
from parade.ink.geometry import as_points
from parade.ink.layer import Layer, Pen

CHOICES = 4
"""A draft comes from one of this many best-fitting drawings."""
FLAWLESS = 0.35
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
    costs = np.array([fit.cost for fit in fits[:CHOICES]])
    luck = costs / (costs[0] + 0.1) - 0.15 * rng.gumbel(size=len(costs))
    tried = []
    for fit in (fits[i] for i in np.argsort(luck)):
        tried.append(_draft_from(examples[fit.drawing], fit, index, ground, pen))
        if tried[-1].flaw < FLAWLESS:
            break
    return min(tried, key=lambda candidate: candidate.flaw)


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
