"""What a result keeps of its content: its colours, its lines, its paper or its transparency."""

from dataclasses import replace

import cv2
import numpy as np

from parade.errors import ParadeError
from parade.ink.drawing import Drawing
from parade.ink.figure import WHITE
from parade.ink.geometry import Size
from parade.ink.lift import figure_in
from parade.ink.picture import (
    FAINT,
    LUMA,
    Picture,
    brightest,
    channels,
    enclosed,
    ink_of,
    off_paper,
    resized,
    size_of,
    widened,
)
from parade.pipelines.settings.style import StyleSettings
from parade.pipelines.style.canvas import Canvas, as_levels, as_pixels, is_seamless, sized
from parade.pipelines.style.cartoon import cartoon

LINE = 0.025
"""Dark marks up to this share of the longer side wide count as lines."""


def content_canvas(picture: Picture, size: Size, settings: StyleSettings, label: object) -> Canvas:
    wraps = is_seamless(picture) if settings.seamless is None else settings.seamless
    canvas = replace(Canvas.of(picture), wraps=wraps).at(min(size, size_of(picture)))
    if settings.figure_only and channels(picture) < 4:
        canvas = replace(canvas, mask=figure_mask(canvas.rgb, label))
    return canvas.at(size)


def figure_mask(rgb: Picture, label: object) -> Picture:
    """The drawing and what it encloses, even where its outline has gaps."""
    marked = off_paper(rgb) > FAINT // 2
    if np.concatenate([marked[[0, -1]].ravel(), marked[:, [0, -1]].ravel()]).mean() > 0.5:
        raise ParadeError(
            f"{label}: there is no plain paper around a figure. Make the ground transparent, "
            "or leave out --figure-only."
        )
    small = resized(rgb, sized(size_of(rgb), min(marked.size, 1024**2)))
    figure = figure_in(Drawing("figure", (small,))) if marked.any() else None
    inside = replace(figure, fill=WHITE).picture(size_of(small))[..., 3] > 127 if figure else enclosed(marked)
    solid = cv2.erode(resized(inside * np.uint8(255), size_of(rgb)), None)
    return np.asarray(np.maximum(solid, as_levels(ink_of(rgb))))


def grey(canvas: Canvas, like: Canvas | None = None) -> Canvas:
    """Its lightness alone, bent to the mean of the one it is `like`."""
    light = cv2.cvtColor(canvas.rgb, cv2.COLOR_RGB2GRAY)
    if like:
        own, wanted = (np.clip(c.colours()[0] @ LUMA / 255, 0.15, 0.75) for c in (canvas, like))
        light = cv2.LUT(light, as_levels(np.linspace(0, 1, 256) ** (np.log(wanted) / np.log(own))))
    return canvas.showing(widened(light, 3))


def finished(styled: Picture, content: Canvas, picture: Picture, settings: StyleSettings) -> Picture:
    """The result. `picture` is the content as it was read; all three are of one size."""
    styled, rgb = _wrapped(styled, content), _wrapped(content.rgb, content)
    if settings.keep_colours:
        styled = with_colours(styled, rgb)
    if settings.preset == "cartoon":
        styled = cartoon(rgb, styled, settings.colours, settings.seed)
    if settings.keep_lines:
        styled = with_lines(styled, rgb, round(LINE * max(content.size)))
    styled = _unwrapped(styled, content)
    if channels(picture) == 4:
        return np.dstack([styled, picture[..., 3]])
    return over(content.rgb, styled, content.mask)


def with_colours(styled: Picture, content: Picture) -> Picture:
    """The lightness of one and the hue of the other, as Gatys et al. preserve colour."""
    mixed = cv2.cvtColor(content, cv2.COLOR_RGB2YCrCb)
    mixed[..., 0] = cv2.cvtColor(styled, cv2.COLOR_RGB2GRAY)
    return np.asarray(cv2.cvtColor(mixed, cv2.COLOR_YCrCb2RGB))


def with_lines(styled: Picture, content: Picture, widest: int) -> Picture:
    """The content's dark lines inked again, in their own colour and without a fringe of the old paper."""
    return over(styled, *_lines(content, widest))


def without_lines(content: Canvas) -> Canvas:
    """Lines that will be inked again are painted out, or they would use up all the style's contrast."""
    widest, rgb = round(LINE * max(content.size)), _wrapped(content.rgb, content)
    cover = _lines(rgb, widest)[1]
    bare = over(rgb, _closed(rgb, widest), cv2.dilate(cv2.add(cover, cover), None))
    return content.showing(_unwrapped(bare, content))


def _wrapped(picture: Picture, content: Canvas) -> Picture:
    """With enough of a tile's far sides around it that lines are found across its seams."""
    margin = content.wraps * round(2 * LINE * max(content.size) + 8)
    return np.pad(picture, [(margin, margin), (margin, margin), (0, 0)], "wrap")


def _unwrapped(picture: Picture, content: Canvas) -> Picture:
    width, height = content.size
    margin = (len(picture) - height) // 2
    return np.ascontiguousarray(picture[margin : margin + height, margin : margin + width])


def _lines(content: Picture, widest: int) -> tuple[Picture, Picture]:
    """The pen's colour at each pixel, and how much of it the pen covers."""
    light, pen = brightest(content), cv2.erode(content, np.ones((5, 5), np.uint8))
    beside = _closed(light, widest)
    depth = cv2.subtract(beside, brightest(pen))
    cover = cv2.divide(cv2.subtract(beside, light), np.maximum(depth, 1), scale=255)
    is_line = as_levels(np.linspace(-1.5, 6.5, 256))
    return pen, cv2.multiply(cover, cv2.LUT(depth, is_line), scale=1 / 255)


def _closed(picture: Picture, widest: int) -> Picture:
    reach = np.ones((2 * (widest // 2) + 5,) * 2, np.uint8)
    return np.asarray(cv2.morphologyEx(picture, cv2.MORPH_CLOSE, reach))


def over(ground: Picture, paint: Picture, cover: Picture) -> Picture:
    return np.asarray(cv2.blendLinear(paint, ground, as_pixels(cover), as_pixels(255 - cover)))
