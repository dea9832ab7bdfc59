"""Inking layers on pictures."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from parade.ink.colouring import tinted
from parade.ink.geometry import Array, Size
from parade.ink.layer import Layer, Strokes
from parade.ink.picture import Picture, blank, channels, paper_of, premultiplied, size_of, straight, widened
from parade.ink.stamp import fill_shape, stamp


def render(layer: Layer, size: Size) -> Array:
    """The layer's ink, whatever its colours."""
    ink = np.zeros(size[::-1], np.float32)
    stamp(ink, layer.strokes)
    for shape in layer.fills:
        fill_shape(ink, shape, [1])
    return ink


def inked(picture: Picture, layers: Sequence[Layer]) -> Picture:
    """A copy of the picture with the layers drawn on it. Pixels that they miss keep their value."""
    canvas = widened(picture, 3 if any(map(_is_coloured, layers)) else 1).copy()
    for layer in layers:
        if layer.is_colouring:
            canvas = tinted(canvas, layer)
        else:
            paper = paper_of(widened(picture, channels(canvas))) if layer.hides else None
            _draw(canvas, layer, _coats(layer.strokes, size_of(canvas)), paper)
    return canvas


def stages_of(layers: Sequence[Layer], size: Size, paper: Array) -> list[Picture]:
    """Each layer in turn on plain paper, with all those before it."""
    stages = [blank(size, paper)]
    drawn: list[tuple[Layer, list[_Coat]]] = []
    for layer in layers:
        count = max(channels(stages[-1]), 3 if _is_coloured(layer) else 1)
        ground = widened(paper[None, None], count)[0, 0]
        if layer.is_colouring and not any(old.hides or old.is_colouring for old, _ in drawn):
            # With the lines at hand, colour need not be worked in beneath them: they go on top again.
            canvas, wanted = _flats(layer, size, ground), drawn
        elif layer.is_colouring:
            canvas, wanted = inked(stages[-1], [layer]), []
        else:
            canvas, wanted = widened(stages[-1], count).copy(), [(layer, _coats(layer.strokes, size))]
        for old, coats in wanted:
            _draw(canvas, old, coats, ground)
        drawn += [(layer, [])] if layer.is_colouring else wanted
        stages.append(canvas)
    return stages[1:]


@dataclass(frozen=True, eq=False)
class _Coat:
    """The strokes of one colour, as coverage from 0 to 255 of a box of the canvas."""

    colour: list[int]
    box: tuple[slice, slice]
    cover: Array


def _coats(strokes: Strokes, size: Size) -> list[_Coat]:
    if not len(strokes.ids):
        return []
    colour = strokes.colours[0]
    if strokes.colours.tobytes() == colour.tobytes() * len(strokes.ids):
        return _coat(strokes, size)
    _, firsts, groups = np.unique(strokes.colours, axis=0, return_index=True, return_inverse=True)
    return [coat for group in np.argsort(firsts) for coat in _coat(strokes[groups == group], size)]


def _coat(strokes: Strokes, size: Size) -> list[_Coat]:
    widest = float(strokes.widths.max())
    x, y, width, height = cv2.boundingRect(strokes.points)
    spare = int(widest / 2) + 3
    x, y, width, height = x - spare, y - spare, width + 2 * spare, height + 2 * spare
    left, top, right, bottom = max(x, 0), max(y, 0), min(x + width, size[0]), min(y + height, size[1])
    if left >= right or top >= bottom:
        return []
    cover = np.zeros((bottom - top, right - left), np.uint8)
    stamp(cover, strokes, left, top)
    return [_Coat(strokes.colours[0].tolist(), np.s_[top:bottom, left:right], cover)]


def _draw(canvas: Picture, layer: Layer, coats: list[_Coat], paper: Array | None) -> None:
    if paper is not None:
        for shape in layer.hides:
            fill_shape(canvas, shape, paper.reshape(-1).tolist())
    for shape in layer.fills:
        fill_shape(canvas, shape, [*shape.colour, 255])
    for coat in coats:
        _paint(canvas[coat.box], coat.cover, coat.colour)


def _flats(layer: Layer, size: Size, paper: Array) -> Picture:
    canvas = premultiplied(blank(size, paper))
    for shape in layer.fills:
        fill_shape(canvas, shape, [*shape.colour, 255], cv2.LINE_AA)
    return straight(canvas)


def _is_coloured(layer: Layer) -> bool:
    colours = layer.strokes.colours.tobytes()
    return not colours[::3] == colours[1::3] == colours[2::3] or any(
        len(set(f.colour)) > 1 for f in layer.fills
    )


def _paint(canvas: Picture, cover: Array, colour: list[int]) -> None:
    """Lay one colour over the canvas, in place."""
    count = channels(canvas)
    if count == 4:
        touched = np.nonzero(cover)
        ink, under = cover[touched][:, None] / np.float32(255), canvas[touched].astype(np.float32)
        alpha = ink + under[:, 3:] / 255 * (1 - ink)
        mixed = under[:, :3] + (np.array(colour, np.float32) - under[:, :3]) * (ink / alpha)
        canvas[touched] = np.hstack([mixed, alpha * 255]) + 0.5
        return
    cv2.multiply(canvas, widened(~cover, count), canvas, 1 / 255)
    if any(colour):
        cv2.add(
            canvas, cv2.merge([cv2.convertScaleAbs(cover, alpha=c / 255) for c in colour[:count]]), canvas
        )
