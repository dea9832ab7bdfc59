"""The artist's drawings as drafts use them: traced, at one scale, each layer split into details."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.spatial import KDTree

from parade.augment.ground import PEN, Ground, details_of, dips
from parade.augment.register import Outline
from parade.ink.drawing import Character
from parade.ink.geometry import Array, Frame, as_complex, bounds, spread
from parade.ink.layer import Layer, Pen

EXTENT = (192, 320)
"""The working scale gives the pen its `PEN` pixels if a finished figure then measures within this."""


@dataclass(frozen=True, eq=False)
class Detail:
    """Connected ink with all that it encloses: a spot, a wing, a run of teeth."""

    layer: Layer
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

    @cached_property
    def details(self) -> tuple[tuple[Detail, ...], ...]:
        """Of each layer, largest first. The first stage is never drafted, and has none."""
        return ((), *(self._details(index) for index in range(1, len(self.layers))))

    def _details(self, index: int) -> tuple[Detail, ...]:
        ground = Ground(Layer.joined(self.layers[:index]))
        parts = details_of(self.layers[index], self.pen.width)
        found = []
        for part in parts:
            gaps, feet = ground.nearest(part.points)
            others = Layer.joined([other for other in parts if other is not part]).points
            room = KDTree(others).query(part.points)[0].min() if len(others) else np.inf
            contacts = dips(gaps, part.strokes.ids, 1.05 * self.pen.width)
            inside = float(ground.encloses(part.points).mean())
            found.append(Detail(part, contacts, gaps, as_complex(feet), inside, float(room)))
        return tuple(found)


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
