"""Ink, fill and ground colours, put on a figure after it is drawn."""

from collections import defaultdict
from dataclasses import dataclass, replace

import cv2
import numpy as np

from parade.ink.figure import WHITE, Figure
from parade.ink.layer import BLACK, Shape
from parade.ink.picture import LUMA, Colour

CONTRAST = 70
"""Lines show on a fill whose lightness differs from theirs by this many levels."""
SHADE = 28
"""A colour within this many levels of another is a shade of it."""
NEAR_WHITE = 240
"""A colouring's whites, such as eyes and teeth, stay white in every palette."""


@dataclass(frozen=True)
class Palette:
    """Whatever is not given stays as it was drawn."""

    ink: Colour | None = None
    """Replaces the main pen's colour. Lines in other colours keep theirs."""
    fills: tuple[Colour, ...] = ()
    ground: Colour | None = None
    transparent: bool = False
    """No ground at all."""
    hollow: bool = False
    """No fill and no colouring: the ground shows through the figure."""

    def ground_for(self, paper: Colour) -> Colour | None:
        return None if self.transparent else self.ground or paper

    def on(self, figure: Figure, turn: int = 0) -> Figure:
        """The figure in these colours. `turn` says which of the fills is its main one."""
        pen = replace(figure.pen, colour=self.ink or figure.pen.colour)
        figure = replace(
            figure, lines={name: ink.penned(figure.pen, pen) for name, ink in figure.lines.items()}
        )
        if self.hollow:
            return replace(figure, colouring=())
        if self.fills:
            fills = self.fills[turn % len(self.fills) :] + self.fills[: turn % len(self.fills)]
            if not figure.colouring:
                return replace(figure, fill=fills[0])
            figure = replace(figure, colouring=_recoloured(figure.colouring, fills))
        if self.ground_for(figure.paper) == figure.paper:
            return figure
        choices = (figure.paper, self.ground or BLACK, WHITE, BLACK)
        showing = (fill for fill in choices if abs(lightness(fill) - lightness(pen.colour)) > CONTRAST)
        return replace(figure, fill=next(showing))


def lightness(colour: Colour) -> float:
    return float(LUMA @ colour[:3])


def _recoloured(shapes: tuple[Shape, ...], fills: tuple[Colour, ...]) -> tuple[Shape, ...]:
    """The colours take the fills in order of area. Shades, and any left over, follow the nearest."""
    areas: dict[Colour, float] = defaultdict(float)
    for shape in shapes:
        outer, *holes = (cv2.contourArea(ring) for ring in shape.rings)
        areas[shape.colour] += outer - sum(holes)
    ranked = sorted((colour for colour in areas if min(colour) < NEAR_WHITE), key=lambda c: -areas[c])
    new: dict[Colour, Colour] = {}
    unused = list(fills)
    for colour in ranked:
        gaps = {other: np.abs(np.subtract(colour, other)).max() for other in new}
        if unused and min(gaps.values(), default=255) > SHADE:
            new[colour] = unused.pop(0)
        else:
            nearest = min(gaps, key=gaps.__getitem__)
            shade = np.add(new[nearest], round(lightness(colour) - lightness(nearest)))
            new[colour] = tuple(shade.clip(0, 255).tolist())
    return tuple(replace(shape, colour=new.get(shape.colour, shape.colour)) for shape in shapes)
