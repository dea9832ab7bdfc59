"""A canvas as the network sees it, and the colours that it takes from its styles."""

from collections.abc import Sequence

import cv2
import numpy as np

from parade.ink.geometry import Array
from parade.models.style.gatys import transport
from parade.models.style.view import View
from parade.pipelines.settings.style import USUAL_SIZE
from parade.pipelines.style.canvas import Canvas, as_pixels, sized

Styles = Sequence[tuple[Canvas, float]]


def view_of(canvas: Canvas) -> View:
    return View(as_pixels(canvas.rgb), as_pixels(canvas.mask), canvas.wraps)


def suited(style: Canvas, area: float) -> Canvas:
    """A style at that area. It is enlarged only up to the usual size."""
    return style.at(sized(style.size, min(area, max(style.area, USUAL_SIZE**2))))


def colour_change(content: Canvas, styles: Styles, strength: float) -> Array:
    """The 3x4 matrix, on levels, that gives the content the mean and covariance of the styles' colours."""
    (mean, spread), shares = content.colours(), [share for _, share in styles]
    centre, wanted = (
        np.average(each, 0, shares) for each in zip(*(s.colours() for s, _ in styles), strict=True)
    )
    linear = transport(spread, wanted)
    change = np.column_stack([linear, centre - linear @ mean])
    return np.asarray(np.eye(3, 4) + strength * (change - np.eye(3, 4)))


def recoloured(content: Canvas, styles: Styles, strength: float) -> Array:
    return as_pixels(cv2.transform(content.rgb, colour_change(content, styles, strength)))
