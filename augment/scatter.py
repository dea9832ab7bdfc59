"""Scatters, such as spots: as many as there is room for, from all the drawings, in a new layout."""

import cmath
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from itertools import pairwise
from statistics import median

import cv2
import numpy as np
from numpy.random import Generator

from parade.augment.carry import following, moved, posed
from parade.augment.examples import Detail, Example
from parade.augment.ground import Ground, canvas_around, distances
from parade.augment.register import Fit
from parade.augment.room import Room
from parade.ink.geometry import Array, as_complex, as_points
from parade.ink.layer import Layer
from parade.ink.nearby import nearest_within

LEAST = 5
"""Fewer free details than this, in the usual drawing, are features and not a scatter."""


@dataclass(frozen=True, eq=False)
class Source:
    """One drawing's free details, and that drawing's fit to the sketch."""

    details: Sequence[Detail]
    fit: Fit
    _posed: dict[int, Layer] = field(default_factory=dict)

    @cached_property
    def places(self) -> Array:
        """Where the details' centres fall on the sketch."""
        return following(self.fit)(_centres(self.details))

    def posed(self, number: int) -> Layer:
        """A detail as it falls on the sketch, about the origin."""
        if number not in self._posed:
            layer = posed(self.details[number], self.fit)
            self._posed[number] = moved(layer, partial(np.add, -as_complex(layer.points).mean()))
        return self._posed[number]


@dataclass(frozen=True)
class Habit:
    """How an artist strews one layer's free details. Distances are between centres, in working pixels."""

    clearance: float
    """That a detail keeps from the earlier lines."""
    spacing: float
    """From a detail to its nearest neighbour, usually."""
    inside: bool
    densities: tuple[float, ...] = ()
    """For each drawing, details for each of its `sites`."""

    @classmethod
    def of(cls, examples: Sequence[Example], index: int) -> "Habit | None":
        """None unless the usual drawing has many free details of like size."""
        free = [example.free(index) for example in examples]
        drawn = [(e.grounds[index], own, _centres(own)) for e, own in zip(examples, free, strict=True) if own]
        sizes = [[detail.layer.strokes.length + 1 for detail in own] for _, own, _ in drawn]
        if len(drawn) < 2 or median(map(len, sizes)) < LEAST or median(max(s) / median(s) for s in sizes) > 2:
            return None
        gaps = np.concatenate([ground.nearest(as_points(centres))[0] for ground, _, centres in drawn])
        habit = cls(
            float(np.percentile(gaps, 5)),
            float(np.median(np.concatenate([_nearest_other(centres) for _, _, centres in drawn]))),
            median(detail.inside for own in free for detail in own) > 0.5,
        )
        sites = (habit.sites(e.grounds[index], _centres(own)) for e, own in zip(examples, free, strict=True))
        densities = tuple(len(own) / max(len(z), 1) for own, z in zip(free, sites, strict=True))
        return cls(habit.clearance, habit.spacing, habit.inside, densities)

    def sites(self, ground: Ground, near: Array) -> Array:
        """Each pixel, as x + iy, where a detail could be centred, within two spacings of those `near`."""
        if not len(near):
            return near
        frame, size = canvas_around(as_points(near), 2 * self.spacing + self.clearance)
        around = np.zeros(size[::-1], np.uint8)
        for centre in frame(as_points(near)).astype(int).tolist():
            cv2.circle(around, centre, round(2 * self.spacing), 1, cv2.FILLED)
        pixels = np.argwhere(around & (distances(ground.layer, frame, size) >= self.clearance))
        points = frame.inverse(pixels[:, ::-1] + 0.5)
        return as_complex(points[ground.encloses(points) == self.inside] if ground.is_closed else points)

    def is_scatter(self, sources: Sequence[Source]) -> bool:
        """Unlike the features of a face, a scatter's details are somewhere else in each drawing."""
        places = [source.places for source in sources if source.details]
        apart = [np.abs(a - b[:, None]).min(0).mean() for a, b in pairwise(places)]
        return bool(apart and median(apart) > 0.3 * self.spacing)


def scattered(
    habit: Habit, base: Source, sources: Sequence[Source], room: Room, rng: Generator, novelty: float
) -> list[tuple[Layer, Detail]]:
    """`base`'s layout with a share `novelty` of it left out, then filled up from all the drawings."""
    pool = [(source, number) for source in sources for number in range(len(source.details))]
    places = np.concatenate([source.places for source in sources])
    # A place far from those of the base drawing comes from a poor fit: a spot on the cheek.
    off = np.abs(places[:, None] - base.places).min(1)
    usable = np.flatnonzero(off <= np.percentile(off, 92))
    sites = habit.sites(room.ground, base.places)
    # The denser drawings show best how many fit; a sparse one may only have been left early.
    usual, own = np.percentile(habit.densities, 80), habit.densities[base.fit.drawing]
    count = round(
        len(sites) * (usual + (own - usual) * max(0, 1 - 2 * novelty)) * np.exp(0.2 * novelty * rng.normal())
    )
    count = int(np.clip(count, 1, 4 * len(base.details)))
    sites = rng.choice(sites, min(60 * count, len(sites)), replace=False)
    sites = sites[nearest_within(as_points(sites), as_points(places[usable]), 0.45 * habit.spacing) >= 0]
    placed: list[tuple[Layer, Detail]] = []

    def offer(source: Source, number: int, site: complex, least: float) -> None:
        turn = cmath.exp(novelty * complex(rng.normal(0, 0.06), rng.normal(0, 0.25)))
        layer, detail = moved(source.posed(number), lambda z: site + turn * z), source.details[number]
        if len(placed) < count and (settled := room.settled(layer, detail, least, spare=True)):
            room.put(settled)
            placed.append((settled, detail))

    shake = 0.5 * novelty * habit.spacing
    for number in sorted(rng.permutation(len(base.details))[round(novelty * len(base.details)) :]):
        # Moved to a site, not just anywhere, or most would be pushed back to lie along the outline.
        luck = np.abs(sites - base.places[number]) ** 2 - rng.gumbel(size=len(sites)) * 2 * shake**2
        offer(base, number, sites[luck.argmin()] if len(sites) else base.places[number], 0.7)
    for attempt in range(3 * count):
        if len(placed) == count or not len(sites):
            break
        # Anywhere that is about as empty as the artist leaves it; failing that, in the emptiest place.
        emptiness = room.emptiness(sites)
        site = sites[np.argmax(np.minimum(emptiness, 0.7 * habit.spacing))]
        sites = sites[np.abs(sites - site) > 0.25 * habit.spacing]
        # A detail from near there, since they may be smaller or lie another way on a neck than on a back.
        luck = np.abs(places[usable] - site) / habit.spacing - rng.gumbel(size=len(usable)) / 2
        source, number = pool[usable[luck.argmin()]]
        offer(source, number, site, 0.85 if attempt < count else 0.7)
    return placed


def _centres(details: Sequence[Detail]) -> Array:
    return np.array([detail.centre for detail in details], np.complex64)


def _nearest_other(z: Array) -> Array:
    return np.asarray(np.sort(np.abs(z - z[:, None]))[:, 1:2].ravel())
