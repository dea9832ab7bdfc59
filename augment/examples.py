"""The artist's drawings as drafts use them: traced, at one scale, each layer split into details."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from parade.augment.ground import PEN, Ground, details_of, dips
from parade.augment.register import Fit, Outline
from parade.augment.trim import Trim, runs_of, trim_of
from parade.ink.drawing import Character
from parade.ink.geometry import Array, Frame, as_complex, bounds, spread
from parade.ink.layer import Layer, Pen

EXTENT = (192, 320)
"""The working scale gives the pen its `PEN` pixels if a finished figure then measures within this."""


@dataclass(frozen=True, eq=False)
class Detail:
    """Connected ink with all that it encloses: a spot, a wing, a run of teeth."""

    layer: Layer
    pen: Pen
    contacts: Array
    """The rows of the points where it meets earlier ink."""
    gaps: Array
    """Each point's distance from the centre line of the earlier ink."""
    feet: Array
    """The nearest point of that line, for each point, as x + iy."""
    inside: float
    """The share of its points that the earlier ink encloses."""
    room: float
    """Its least distance from the layer's other details."""
    in_trim: bool = False

    @cached_property
    def centre(self) -> complex:
        return complex(as_complex(self.layer.points).mean())

    @property
    def is_ring(self) -> bool:
        return bool((self.layer.points[0] == self.layer.points[-1]).all())


@dataclass(frozen=True, eq=False)
class Example:
    """One drawing's layers in working pixels, about the origin, and the pen that drew them."""

    layers: tuple[Layer, ...]
    pen: Pen

    @cached_property
    def outlines(self) -> tuple[Outline, ...]:
        """Of each stage."""
        stages = (Layer.joined(self.layers[: count + 1]) for count in range(len(self.layers)))
        return tuple(Outline.of(stage.strokes) for stage in stages)

    @cached_property
    def mirrored(self) -> "Example":
        flip = np.array([-1, 1], np.float32)
        return Example(tuple(layer.moved(lambda points: points * flip) for layer in self.layers), self.pen)

    def facing(self, fit: Fit) -> "Example":
        return self.mirrored if fit.mirrored else self

    @property
    def details(self) -> list[list[Detail]]:
        """Of each layer, largest first. The first stage is never drafted, and has none."""
        return [details for details, _ in self._analysed]

    def free(self, index: int) -> list[Detail]:
        """The details of a layer that touch no earlier ink."""
        return [detail for detail in self.details[index] if not len(detail.contacts)]

    @cached_property
    def grounds(self) -> list[Ground]:
        """What each layer was drawn on."""
        return [Ground(Layer.joined(self.layers[:index])) for index in range(len(self.layers))]

    @property
    def trims(self) -> list[list[Trim]]:
        """Of each layer."""
        return [trims for _, trims in self._analysed]

    @cached_property
    def _analysed(self) -> list[tuple[list[Detail], list[Trim]]]:
        return [([], []), *(self._analyse(index) for index in range(1, len(self.layers)))]

    def _analyse(self, index: int) -> tuple[list[Detail], list[Trim]]:
        ground, pen = self.grounds[index], self.pen.width
        parts = details_of(self.layers[index], min(pen, PEN) - 1)
        details = []
        for part in parts:
            gaps, feet = ground.nearest(part.points)
            others = Layer.joined([other for other in parts if other is not part])
            room = float(Ground(others).nearest(part.points)[0].min(initial=1e3))
            inside = float(ground.encloses(part.points).mean())
            contacts = dips(gaps, part.strokes.ids, 1.05 * pen)
            if inside < 0.5:
                # An ear whose line stops just short of the head was meant to reach it.
                ends = np.concatenate([part.strokes.starts, part.strokes.ends])
                contacts = np.union1d(contacts, np.intersect1d(ends, dips(gaps, part.strokes.ids, 2.5 * pen)))
            details.append(Detail(part, self.pen, contacts, gaps, as_complex(feet), inside, room))

        trims = []
        touching = [number for number, detail in enumerate(details) if len(detail.contacts)]
        for run in runs_of([parts[number] for number in touching], 3 * pen):
            numbers = [touching[member] for member in run]
            if trim := trim_of(Layer.joined([parts[number] for number in numbers]), ground, pen):
                trims.append(trim)
                for number in numbers:
                    details[number] = replace(details[number], in_trim=True)
        return details, trims


def examples_of(character: Character) -> tuple[Example, ...]:
    """All at the scale where their first stages have one spread, whatever their canvases."""
    drawings = character.drawings
    units = [max(spread(drawing.layers[0].points), drawing.pen.width) for drawing in drawings]
    extents = [np.ptp(bounds(Layer.joined(drawing.layers).points), axis=0).max() for drawing in drawings]
    extent = np.median(np.divide(extents, units))
    pen = np.median(np.divide([drawing.pen.width for drawing in drawings], units))
    size = np.clip(PEN / pen, EXTENT[0] / extent, EXTENT[1] / extent)
    examples = []
    for drawing, unit in zip(drawings, units, strict=True):
        frame = Frame.taking(drawing.layers[0].points.mean(0), (0, 0), size / unit)
        layers = (Layer(layer.strokes, layer.fills).framed(frame) for layer in drawing.layers)
        examples.append(Example(tuple(layers), Pen(drawing.pen.width * frame.scale, drawing.pen.colour)))
    return tuple(examples)
