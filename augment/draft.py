"""Drafts: a layer for a sketch, composed from the details of the artist's drawings.

A draft starts from one drawing's layer. Its trims are laid anew along the sketch's line, its scatter is
refilled from all the drawings, and its other parts are morphed towards other drawings' versions.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np
from numpy.random import Generator

from parade.augment.carry import attached, following, moved, posed
from parade.augment.examples import Detail, Example
from parade.augment.ground import Ground
from parade.augment.register import Fit, Outline, register
from parade.augment.room import Room
from parade.augment.scatter import Habit, Source, scattered
from parade.augment.trim import laid
from parade.augment.wreath import is_wreath, spun
from parade.ink.geometry import Array, as_complex, as_points
from parade.ink.layer import Layer, Pen
from parade.ink.nearby import nearest_on

CHOICES = 4
"""At most this many drawings are tried for one draft."""
FLAWLESS = 0.7
"""A draft with a smaller flaw is taken without trying the other drawings."""
BROAD = 1.5
"""How much it counts against a drawing that its pen was broader, for its size, than the sketch's."""
ALIKE = 1.5
"""Two layers whose fit costs more than this have too little in common to morph between."""


@dataclass(frozen=True, eq=False)
class Draft:
    details: tuple[Layer, ...]
    flaw: float
    """0 if it sits on the sketch as it sat on its own drawing; about 1 if it clearly does not."""

    @cached_property
    def layer(self) -> Layer:
        return Layer.joined(self.details)


def drafts(
    examples: Sequence[Example],
    fits: Sequence[Fit],
    index: int,
    ground: Ground,
    pen: Pen,
    rng: Generator,
    novelty: float,
) -> Iterator[Draft]:
    """Layer `index` for the ground, in its pen, without end.

    `novelty` runs from the artist's layouts to new ones.
    """
    facing, habit = [examples[fit.drawing].facing(fit) for fit in fits], _habit(tuple(examples), index)
    drafter = _Drafter(facing, fits, index, habit, ground, pen, rng, novelty)
    # Lines that ran together under a broad pen were traced as one, which a finer pen would show.
    broader = np.log(
        [max(e.pen.width * abs(fit.similarity) / pen.width, 1) for e, fit in zip(facing, fits, strict=True)]
    )
    luck = 0.2 * np.array([fit.cost for fit in fits]) ** 2 + 0.5 * drafter.oddness() + BROAD * broader
    while True:
        order = np.argsort(luck - (0.06 + 0.14 * novelty) * rng.gumbel(size=len(fits))).tolist()
        tried = []
        for base in order[:CHOICES]:
            tried.append(drafter.starting_from(base, [other for other in order if other != base][:2]))
            if tried[-1].flaw < FLAWLESS:
                break
        yield min(tried, key=lambda candidate: candidate.flaw)


_habit = lru_cache(8)(Habit.of)


@dataclass(frozen=True, eq=False)
class _Drafter:
    examples: Sequence[Example]
    """One for each fit, facing as the sketch does."""
    fits: Sequence[Fit]
    index: int
    habit: Habit | None
    ground: Ground
    pen: Pen
    rng: Generator
    novelty: float

    def oddness(self) -> Array:
        """How far each drawing would put the layer from where the others would, and how much; 1 is usual."""
        layers = [example.layers[self.index] for example in self.examples]
        few = [
            as_complex(layer.points)[np.linspace(0, len(layer.points) - 1, 48).astype(int)]
            for layer in layers
        ]
        z = np.stack([following(fit)(points) for fit, points in zip(self.fits, few, strict=True)])
        points = as_points(z.ravel())
        nearest = [nearest_on(points, as_points(dots), np.arange(len(dots)))[0] for dots in z]
        apart = np.reshape(nearest, (len(z), *z.shape)).mean(2)
        total = (apart + apart.T).sum(1)
        # A scribble is near to everything, so the amount of ink counts too.
        ink = np.log([layer.strokes.length + 1 for layer in layers])
        excess = np.abs(ink - np.median(ink)) - 0.5
        return np.asarray(total / (np.median(total) + 1e-6) + 1.5 * np.maximum(excess, 0))

    def starting_from(self, base: int, others: list[int]) -> Draft:
        example, fit, ground = self.examples[base], self.fits[base], self.ground
        if is_wreath(example.details[self.index], fit):
            fit = spun(fit, self.novelty * self.rng.uniform(-1, 1))
        placed: list[Layer] = []
        flaws = []
        for trim in example.trims[self.index] if self.novelty else ():
            layer = laid(trim, following(fit), abs(fit.similarity), ground, self.rng, self.novelty)
            placed.append(self._seated(layer, example))
            flaws.append(self._missing(trim.stations, fit))
        parts = self._parts(base)
        morphed = self._morphed([posed(detail, fit) for detail in parts], parts, others)
        for detail, layer in zip(parts, morphed, strict=True):
            if len(detail.contacts):
                layer, pulled = attached(layer, detail, fit, ground)
                placed.append(self._seated(layer, example))
                flaws.append(self._flaw(layer, detail, fit) + pulled / (4 * example.pen.width))

        free = [
            (detail, layer) for detail, layer in zip(parts, morphed, strict=True) if not len(detail.contacts)
        ]
        if free or self._scatter:
            room = (
                Room(ground, self.pen.width, Layer.joined([x for _, x in free]).points)
                if free
                else self._room.emptied()
            )
            for layer in placed:
                room.put(layer)
            for detail, layer in free:
                if settled := room.settled(layer, detail):
                    room.put(settled)
                    placed.append(settled.penned(example.pen, self.pen))
                flaws.append(self._flaw(settled, detail, fit) if settled else 2.0)
            if self.habit and self._scatter and self._scatter[base].details:
                for layer, detail in scattered(
                    self.habit, self._scatter[base], self._scatter, room, self.rng, self.novelty
                ):
                    placed.append(layer.penned(detail.pen, self.pen))
                    flaws.append(0.0)
        return Draft(tuple(placed), float(np.mean(flaws)) if placed else np.inf)

    @cached_property
    def _scatter(self) -> list[Source]:
        """Each drawing's free details if they make a scatter; otherwise nothing."""
        if not (self.habit and self.novelty):
            return []
        sources = [Source(e.free(self.index), fit) for e, fit in zip(self.examples, self.fits, strict=True)]
        return sources if self.habit.is_scatter(sources) else []

    @cached_property
    def _room(self) -> Room:
        """For the scatter, which is all the free details if there is one."""
        return Room(self.ground, self.pen.width, as_points(np.concatenate([s.places for s in self._scatter])))

    def _parts(self, number: int) -> list[Detail]:
        """The details that are neither in a trim nor in a scatter."""
        return [
            detail
            for detail in self.examples[number].details[self.index]
            if not (self.novelty and detail.in_trim) and (len(detail.contacts) or not self._scatter)
        ]

    def _morphed(self, layers: list[Layer], details: list[Detail], others: list[int]) -> list[Layer]:
        """Posed parts moved some way towards those of other drawings. Free ones keep their shape."""
        if not layers or not self.novelty:
            return layers
        outline = Outline.of(Layer.joined(layers).strokes)
        shares = self.rng.dirichlet(np.ones(len(others) + 1))[1:] * min(1, 2 * self.novelty)
        target = outline.z
        for other, share in zip(others, shares.tolist(), strict=True):
            if theirs := [posed(detail, self.fits[other]) for detail in self._parts(other)]:
                (fit,) = register([outline], Outline.of(Layer.joined(theirs).strokes), mirror=False)
                # Of an unlike layer, only the place and the size are taken.
                rough = fit.target.mean() + (outline.z - outline.z.mean()) * (
                    fit.target.std() / (outline.z.std() + 1e-6)
                )
                target = target + share * ((fit.target if fit.cost < ALIKE else rough) - outline.z)
        morph = following(Fit(0, False, outline.z, target, 0))
        results = []
        for layer, detail in zip(layers, details, strict=True):
            z = as_complex(layer.points)
            shift = (morph(z) - z).mean()
            results.append(moved(layer, morph if len(detail.contacts) else shift.__add__))
        return results

    def _seated(self, layer: Layer, example: Example) -> Layer:
        strokes = self.ground.seated(layer.strokes, example.pen.width, self.pen.width)
        return replace(layer, strokes=strokes).penned(example.pen, self.pen)

    def _flaw(self, layer: Layer, detail: Detail, fit: Fit) -> float:
        """Running into ink that it stood clear of, and missing the ink that it stood beside."""
        clear = detail.gaps > 1.5 * detail.pen.width
        crossing = (clear & (self.ground.nearest(layer.points)[0] < 0.8 * self.pen.width)).mean()
        return float(12 * crossing) + self._missing(detail.feet[::8], fit)

    def _missing(self, feet: Array, fit: Fit) -> float:
        return float(self.ground.nearest(as_points(following(fit)(feet)))[0].mean() / 12)
