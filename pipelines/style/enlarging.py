"""Print sizes: the detail that a small picture lacks is cut from the painting, a strip at a time."""

from collections.abc import Iterator, Sequence
from typing import TypeAlias

import numpy as np

from parade.ink.geometry import Array, Size
from parade.ink.picture import Picture, resized
from parade.models.style import collage
from parade.pipelines.settings.style import StyleSettings
from parade.pipelines.style.canvas import Canvas, as_levels, as_pixels, rescaled, sized
from parade.pipelines.style.measures import Styles, view_of

STRIP = 2**20
"""Pixels that are made at once."""

Cutting: TypeAlias = tuple[collage.Collage, Array, float]
"""A layout, the levels that it is cut from, and its share."""


def enlarged(
    painted: Canvas, content: Canvas, styles: Styles, settings: StyleSettings
) -> Iterator[tuple[Picture, float]]:
    """The picture so far, and the share that is done. What `strength` leaves is the content's own detail."""
    cuttings, size, growth = [], content.size, content.area / painted.area
    for style, share in styles:
        # However small the painting is, it must have detail to spare.
        small = style.at(sized(style.size, min(painted.area * settings.style_scale**2, style.area / 4)))
        layout = collage.arranged(view_of(painted), collage.pieces_of(view_of(small)), settings.seed, 0.35)
        large = sharpest(style, small, growth)
        detail = large.rgb - resized(small.rgb, large.size).astype(np.float32)
        cuttings.append((layout, detail, settings.strength * share))
    picture = rescaled(painted.rgb, size, painted.wraps)
    blurry = content.at(painted.size).at(size).rgb if settings.strength < 1 else content.rgb
    for rows, done in strips(size):
        own = (1 - settings.strength) * (as_pixels(content.rgb[rows]) - as_pixels(blurry[rows]))
        picture[rows] = as_levels(as_pixels(picture[rows]) + own + laid(cuttings, size, rows))
        yield picture, done


def sharpest(style: Canvas, small: Canvas, growth: float) -> Canvas:
    """The style with `growth` times the area of its `small` copy, as far as it has the pixels."""
    area = min(style.area, small.area * growth)
    return style.at(sized(style.size, area)) if area > small.area else small


def strips(size: Size) -> Iterator[tuple[Array, float]]:
    """Each one's rows, and the share of the picture that it completes."""
    for rows in np.array_split(np.arange(size[1]), -(-size[0] * size[1] // STRIP)):
        yield rows, (rows[-1] + 1) / size[1]


def laid(cuttings: Sequence[Cutting], size: Size, rows: Array | None = None) -> Array:
    """The collages' weighted sum, as pixels."""
    return np.asarray(sum(np.float32(share / 255) * c.pixels(rgb, size, rows) for c, rgb, share in cuttings))
