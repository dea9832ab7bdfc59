"""Putting a warp on a drawing: one map for all stages, for strokes and for pixels."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeAlias

import cv2
import numpy as np

from parade.augment.figure import frame_of, per_drawing
from parade.augment.tiles import Source, Tiling
from parade.augment.warp import Warp, affine
from parade.ink.compiled import kernel
from parade.ink.drawing import Drawing
from parade.ink.geometry import Array, Frame, Size, as_complex, bounds
from parade.ink.layer import Layer, Stack
from parade.ink.painted import painted_stages
from parade.ink.picture import Picture, channels, premultiplied, resized, size_of, straight, widened
from parade.ink.render import inked, stages_of
from parade.ink.welds import welded

MARGIN = 0.03
"""The share of the canvas's shorter side that a warped figure leaves free, if the original did."""

Box: TypeAlias = tuple[float, float, float, float]
"""Left, top, right and bottom."""
Numbers: TypeAlias = tuple[float, float, float]
"""A frame's scale, x and y."""


@dataclass(frozen=True)
class Placement:
    """A warp between two canvases: from a drawing's pixels to its variation's."""

    to_figure: Frame
    warp: Warp
    to_canvas: Frame
    size: Size
    pen_scale: float
    """Lines that keep their pen come out this many times as wide, in pixels."""

    def __call__(self, points: Array) -> Array:
        return self.to_canvas(self.warp(self.to_figure(points)))

    def inverse(self, points: Array) -> Array:
        return self.to_figure.inverse(self.warp.inverse(self.to_canvas.inverse(points)))

    def then(self, frame: Frame, size: Size) -> "Placement":
        """The same variation, pen and all, on another canvas."""
        to_canvas, pen_scale = self.to_canvas.then(frame), self.pen_scale * frame.scale
        return Placement(self.to_figure, self.warp, to_canvas, size, pen_scale)


def letterbox(old: Size, new: Size) -> Frame:
    """The frame that centres one canvas on another, as large as fits."""
    scale = min(new[0] / old[0], new[1] / old[1])
    return Frame(scale, (new[0] - scale * old[0]) / 2, (new[1] - scale * old[1]) / 2)


def room_of(drawing: Drawing, size: Size) -> Box:
    """Where on a canvas of `size` the drawing's ink may go."""
    low, high = bounds(letterbox(drawing.size, size)(drawing.hull))
    margin = MARGIN * min(size)
    return (*np.minimum(margin, low).tolist(), *np.maximum(np.subtract(size, margin), high).tolist())


@per_drawing
def _setting(drawing: Drawing, size: Size) -> tuple[Frame, Array, Numbers, float, Box]:
    """All that `place` needs and that is the same for every warp."""
    to_figure, to_size = frame_of(drawing), letterbox(drawing.size, size)
    hull = as_complex(to_figure(drawing.hull))
    plain = to_figure.inverse.then(to_size)
    return (
        to_figure,
        hull,
        (float(plain.scale), float(plain.x), float(plain.y)),
        to_size.scale,
        room_of(drawing, size),
    )


def place(drawing: Drawing, warp: Warp, size: Size | None = None) -> Placement:
    """The warp on a canvas of `size`, moved and shrunk only as far as it takes to crop nothing."""
    size = size or drawing.size
    to_figure, hull, plain, pen_scale, room = _setting(drawing, size)
    to_canvas = Frame(*_fitted(warp.push(hull), plain, room))
    return Placement(to_figure, warp, to_canvas, size, pen_scale)


@kernel
def _fitted(z: Array, plain: Numbers, room: Box) -> Numbers:
    """The frame nearest to the plain one that puts all the points in the room."""
    low, high, origin = np.full(2, np.inf), np.full(2, -np.inf), np.empty(2)
    for point in z:
        low[0], high[0] = min(low[0], point.real), max(high[0], point.real)
        low[1], high[1] = min(low[1], point.imag), max(high[1], point.imag)
    scale = plain[0]
    for axis in range(2):
        scale = min(scale, (room[axis + 2] - room[axis]) / max(high[axis] - low[axis], 1e-6))
    for axis in range(2):
        centred = plain[axis + 1] + (plain[0] - scale) * (low[axis] + high[axis]) / 2
        origin[axis] = min(max(centred, room[axis] - scale * low[axis]), room[axis + 2] - scale * high[axis])
    return scale, origin[0], origin[1]


def warp_layers(drawing: Drawing, placement: Placement) -> list[Layer]:
    """The drawing's strokes, welded and moved. The pen keeps its width relative to the canvas."""
    return _stack(drawing, _spacing(placement)).moved(placement, placement.pen_scale)


def _spacing(placement: Placement) -> float:
    """Points much closer than this, in the drawing's pixels, add nothing to the result."""
    return float(2 ** math.floor(math.log2(2 / placement.pen_scale)))


@per_drawing
def _stack(drawing: Drawing, spacing: float) -> Stack:
    return Stack.of([layer.thinned(spacing) for layer in welded(drawing.layers, drawing.stages)])


def warp_stages(drawing: Drawing, placement: Placement, keep_pen: bool = True) -> list[Picture]:
    """Every stage through the one map.

    With `keep_pen`, lines are moved as strokes and inked afresh, so that none thickens or thins,
    and any painting beneath them is resampled. Without it, or where there are no lines, all is resampled.
    """
    if padding := _padding(drawing, placement):
        fill = widened(drawing.paper[None, None], 4).reshape(-1).tolist()
        return [
            cv2.copyMakeBorder(stage, *padding, cv2.BORDER_CONSTANT, value=fill) for stage in drawing.stages
        ]
    reduced = _reduced(drawing.size, placement)
    if not keep_pen:
        return _pictures(_source(drawing, reduced), drawing.size, placement)
    painted = _painted(drawing)
    count = len(drawing.stages) - len(painted)
    stages = (
        stages_of(warp_layers(drawing, placement)[:count], placement.size, drawing.paper) if count else []
    )
    grounds = _pictures(_grounds(drawing, reduced), drawing.size, placement) if painted else []
    for ground, stage in zip(grounds, painted, strict=True):
        stages.append(inked(ground, [stage.lines.moved(placement, placement.pen_scale)]))
    return stages


def resample(pictures: Sequence[Picture], placement: Placement, paper: Array) -> list[Picture]:
    """Aligned pictures through the map, with `paper` where it looks past their edge."""
    size = size_of(pictures[0])
    return _pictures(_prepared(pictures, _reduced(size, placement), paper), size, placement)


def tiling(placement: Placement, zoom: tuple[float, float] = (1, 1)) -> Tiling:
    """The map for images with `zoom` pixels, across and down, to each of the drawing's."""
    outer, inner, warp = placement.to_canvas, placement.to_figure, placement.warp
    # Inside a tile the map is out by the square of its side over the figure's, so the side grows as a root.
    tile = 2 ** int(math.log2(max(2, warp.grain * math.sqrt(250 * outer.scale))))
    unit, x, y = 1 / outer.scale, zoom[0] / inner.scale, zoom[1] / inner.scale
    z = affine(_corners(placement.size, tile), unit + 0j, unit * 1j, -unit * complex(outer.x, outer.y))
    return Tiling(
        placement.size, tile, affine(warp.pull(z), x + 0j, y * 1j, -complex(inner.x * x, inner.y * y))
    )


@lru_cache(8)
def _corners(size: Size, tile: int) -> Array:
    x, y = (np.arange(0, side + tile, tile, dtype=np.float32) for side in size)
    corners: Array = x + 1j * y[:, None]
    return corners


def _pictures(source: Source, size: Size, placement: Placement) -> list[Picture]:
    """`size` is that of the canvas that the source covers, whatever its resolution."""
    width, height = source.size
    pictures = source.resampled(tiling(placement, (width / size[0], height / size[1])))
    return [straight(picture) for picture in pictures] if 4 in source.channels else pictures


def _prepared(pictures: Sequence[Picture], size: Size, paper: Array) -> Source:
    fills = [premultiplied(widened(paper[None, None], channels(picture))) for picture in pictures]
    return Source.of([premultiplied(resized(picture, size)) for picture in pictures], fills)


def _reduced(size: Size, placement: Placement) -> Size:
    """Sampling far more sparsely than the pixels lie would drop thin lines, so they are averaged first."""
    scale = placement.to_figure.scale * placement.to_canvas.scale
    scale = 2 ** (min(0, math.ceil(2 * math.log2(scale) - 0.01)) / 2)
    return max(1, round(size[0] * scale)), max(1, round(size[1] * scale))


@per_drawing
def _source(drawing: Drawing, size: Size) -> Source:
    return _prepared(drawing.stages, size, drawing.paper)


_painted = per_drawing(painted_stages)


@per_drawing
def _grounds(drawing: Drawing, size: Size) -> Source:
    return _prepared([stage.ground for stage in _painted(drawing)], size, drawing.paper)


def _padding(drawing: Drawing, placement: Placement) -> tuple[int, int, int, int] | None:
    """Top, bottom, left and right, if all that the placement does is add whole pixels of paper."""
    if not placement.warp.is_identity:
        return None
    frame = placement.to_figure.then(placement.to_canvas)
    left, top = round(frame.x), round(frame.y)
    right, bottom = placement.size[0] - drawing.size[0] - left, placement.size[1] - drawing.size[1] - top
    drift = abs(frame.scale - 1) * max(drawing.size) + abs(complex(frame.x - left, frame.y - top))
    if drift > 0.02 or min(left, top, right, bottom) < 0:
        return None
    return top, bottom, left, right
