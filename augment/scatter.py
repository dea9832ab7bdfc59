"""Scatters, such as spots: as many as there is room for, from all the drawings, in a new layout."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np
from numpy.random import Generator

from parade.augment.carry import following, posed
from parade.augment.examples import Detail
from parade.augment.register import Fit
from parade.augment.room import Room
from parade.ink.geometry import Array, as_complex, as_points
from parade.ink.layer import Layer

LEAST = 5
"""Fewer free details than this, in the usual drawing, are features and not a scatter."""


@dataclass(frozen=True, eq=False)
class Source:
    """One drawing's free details, and that drawing's fit to the sketch."""

    details: Sequence[Detail]
    fit: Fit

    @cached_property
    def places(self) -> Array:
        """Where the details' centres fall on the sketch."""
        return following(self.fit)(self.centres)

    @cached_property
    def centres(self) -> Array:
        return np.array([as_complex(detail.layer.points).mean() for detail in self.details], np.complex64)


def is_scatter(sources: Sequence[Source]) -> bool:
    """Many details of like size, which unlike the features of a face are somewhere else in each drawing."""
    sources = [source for source in sources if source.details]
    if len(sources) < 2 or np.median([len(source.details) for source in sources]) < LEAST:
        return False
    sizes = [[detail.layer.strokes.length + 1 for detail in source.details] for source in sources]
    if np.median([max(own) / np.median(own) for own in sizes]) > 2:
        return False
    places = [source.places for source in sources]
    spacing = np.median(
        np.concatenate([np.sort(np.abs(z - z[:, None]))[:, min(1, len(z) - 1)] for z in places])
    )
    apart = [np.abs(a - b[:, None]).min(0).mean() for a, b in pairwise(places)]
    return bool(np.median(apart) > 0.3 * spacing)


def scattered(
    base: Source, sources: Sequence[Source], room: Room, rng: Generator, novelty: float
) -> list[tuple[Layer, Detail]]:
    """`base`'s layout with a share `novelty` of it left out, then filled up from the other drawings."""
    # The denser drawings show best how many fit; a sparse one may only have been left early.
    usual = np.percentile([_capacity(source) for source in sources if source.details], 80)
    count = max(
        1, round(usual + (_capacity(base) - usual) * max(0, 1 - 2 * novelty) + novelty * rng.normal())
    )
    placed: list[tuple[Layer, Detail]] = []

    def offer(layer: Layer, detail: Detail, least: float) -> None:
        if len(placed) < count and (settled := room.settled(layer, detail, least, spare=True)):
            room.put(settled)
            placed.append((settled, detail))

    for number in sorted(rng.permutation(len(base.details))[round(novelty * len(base.details)) :]):
        detail = base.details[number]
        offer(_shaken(posed(detail, base.fit), rng, novelty), detail, 0.7)
    sources = [source for source in sources if source is not base]
    pool = [(detail, source.fit) for source in sources for detail in source.details]
    places = np.concatenate([source.places for source in sources])
    # A place far from those of the base drawing comes from a poor fit: a spot on the cheek.
    off = np.abs(places[:, None] - base.places).min(1)
    usable = np.flatnonzero(off <= np.percentile(off, 92))
    for attempt in range(4 * count):
        if len(placed) == count:
            break
        # Of a few places where the artist put a detail, the emptiest, so that no bald patch is left.
        choices = rng.choice(usable, 10)
        detail, fit = pool[choices[room.emptiness(places[choices]).argmax()]]
        offer(_shaken(posed(detail, fit), rng, novelty), detail, 1.0 if attempt < count else 0.7)
    return placed


def _capacity(source: Source) -> float:
    """How many details the sketch holds at this drawing's density."""
    centres = source.centres
    reach = np.mean([as_complex(detail.layer.points).std() for detail in source.details]) * 2
    right, left, down, up = following(source.fit)(
        np.concatenate([centres + reach * way for way in (1, -1, 1j, -1j)])
    ).reshape(4, -1)
    area = np.abs(((right - left).conj() * (down - up)).imag) / (2 * reach + 1e-6) ** 2
    growth = float(area.mean()) / abs(source.fit.similarity) ** 2
    # The strip that details keep from the outline does not grow, so room grows faster than area.
    return len(centres) * growth * float(np.clip(growth, 0.8, 1.4))


def _shaken(layer: Layer, rng: Generator, novelty: float) -> Layer:
    z = as_complex(layer.points)
    centre, turn = z.mean(), np.exp(novelty * (rng.normal(0, 0.06) + 1j * rng.normal(0, 0.25)))
    shift = complex(*rng.normal(0, 1.5 * novelty * z.std(), 2))
    return layer.moved(lambda points: as_points(centre + shift + turn * (as_complex(points) - centre)))
