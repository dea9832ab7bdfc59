"""Putting a warp on a drawing: one map for all stages, and pixels resampled once, here."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeAlias

import cv2
import numpy as np

from parade.augment.figure import figure_frame as figure_frame
from parade.augment.figure import frame_of, per_drawing
from parade.augment.warp import Warp
from parade.ink.drawing import Drawing
from parade.ink.geometry import Array, Frame, Size, as_complex, bounds
from parade.ink.layer import Layer, Stack
from parade.ink.painted import Painted, lifted
from parade.ink.picture import Picture, channels, premultiplied, resized, size_of, straight
from parade.ink.render import inked, stages_of

MARGIN = 0.03
"""The share of the canvas's shorter side that a warped figure leaves free, if the original did."""

Box: TypeAlias = tuple[float, float, float, float]
"""Left, top, right and bottom."""


@dataclass(frozen=True)
class Placement:
    """A warp between two canvases: from a drawing's pixels to its variation's."""

    to_figure: Frame
    warp: Warp
    to_canvas: Frame
    size: Size
    pen_scale: float
    """Lines that keep their pen come out this many times as wide, in pixels."""
    extent: Box | None = None
    """Of the warped figure, in figure coordinates, where that is known."""

    def __call__(self, points: Array) -> Array:
        return self.to_canvas(self.warp(self.to_figure(points)))

    def inverse(self, points: Array) -> Array:
        return self.to_figure.inverse(self.warp.inverse(self.to_canvas.inverse(points)))

    def then(self, frame: Frame, size: Size) -> "Placement":
        """The same variation, pen and all, on another canvas."""
        to_canvas, pen_scale = self.to_canvas.then(frame), self.pen_scale * frame.scale
        return Placement(self.to_figure, self.warp, to_canvas, size, pen_scale, self.extent)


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
def _setting(drawing: Drawing, size: Size) -> tuple[Frame, Array, Frame, float, Box]:
    """All that `place` needs and that is the same for every warp."""
    to_figure, to_size = frame_of(drawing), letterbox(drawing.size, size)
    hull = as_complex(to_figure(drawing.hull))
    return to_figure, hull, to_figure.inverse.then(to_size), to_size.scale, room_of(drawing, size)


def place(drawing: Drawing, warp: Warp, size: Size | None = None) -> Placement:
    """The warp on a canvas of `size`, moved and shrunk only as far as it takes to crop nothing."""
    size = size or drawing.size
    to_figure, hull, plain, pen_scale, room = _setting(drawing, size)
    x, y, right, bottom = extent = _box(warp.push(hull))
    scale = min(
        plain.scale, (room[2] - room[0]) / max(right - x, 1e-6), (room[3] - room[1]) / max(bottom - y, 1e-6)
    )

    def origin(axis: int, unmoved: float) -> float:
        low, high = extent[axis], extent[axis + 2]
        centred = unmoved + (plain.scale - scale) * (low + high) / 2
        return min(max(centred, room[axis] - scale * low), room[axis + 2] - scale * high)

    to_canvas = Frame(scale, origin(0, plain.x), origin(1, plain.y))
    return Placement(to_figure, warp, to_canvas, size, pen_scale, extent)


def _box(z: Array) -> Box:
    x, y = z.real, z.imag
    return float(x.min()), float(y.min()), float(x.max()), float(y.max())


def warp_layers(drawing: Drawing, placement: Placement) -> list[Layer]:
    """The drawing's strokes, moved. The pen keeps its width relative to the canvas."""
    return _stack(drawing, _spacing(placement)).moved(placement, placement.pen_scale)


def _spacing(placement: Placement) -> float:
    """Points much closer than this, in the drawing's pixels, add nothing to the result."""
    return float(2 ** math.floor(math.log2(2 / placement.pen_scale)))


@per_drawing
def _stack(drawing: Drawing, spacing: float) -> Stack:
    return Stack.of([layer.thinned(spacing) for layer in drawing.layers])


def warp_stages(drawing: Drawing, placement: Placement, keep_pen: bool = True) -> list[Picture]:
    """Every stage through the one map.

    With `keep_pen`, lines are moved as strokes and inked afresh, so that none thickens or thins,
    and any painting beneath them is resampled. Without it, or where there are no lines, all is resampled.
    """
    if padding := _padding(drawing, placement):
        fill = drawing.paper.reshape(-1).tolist()
        return [
            cv2.copyMakeBorder(stage, *padding, cv2.BORDER_CONSTANT, value=fill) for stage in drawing.stages
        ]
    if keep_pen and drawing.is_line_art:
        return stages_of(warp_layers(drawing, placement), placement.size, drawing.paper)
    if keep_pen and (painted := _painted(drawing)):
        grounds = resample([stage.ground for stage in painted], placement, drawing.paper)
        return [
            inked(ground, [stage.lines.moved(placement, placement.pen_scale)])
            for ground, stage in zip(grounds, painted, strict=True)
        ]
    return _source(drawing, _reduced(drawing.size, placement)).resampled(placement)


def resample(pictures: Sequence[Picture], placement: Placement, paper: Array) -> list[Picture]:
    """Aligned pictures through the map, with `paper` where it looks past their edge."""
    return _Source.of(pictures, _reduced(size_of(pictures[0]), placement), paper).resampled(placement)


def source_maps(
    placement: Placement, scales: tuple[float, float] = (1, 1), box: Box | None = None
) -> list[Array]:
    """For each pixel of the result, or of a box of it, its column and row in a source `scales` as large."""
    left, top, right, bottom = map(int, box or (0, 0, *placement.size))
    to_canvas, back = placement.to_canvas, placement.to_figure.inverse
    # The map is computed at nodes, with one beyond each edge, and enlarged.
    cell = max(2, int(placement.warp.grain * to_canvas.scale) // 2 * 2)
    nodes = _nodes(-((left - right) // cell) + 1, -((top - bottom) // cell) + 1)
    corner = complex(left - to_canvas.x, top - to_canvas.y) / to_canvas.scale
    source = placement.warp.pull(nodes * (cell / to_canvas.scale) + corner)
    inside = np.s_[cell // 2 : cell // 2 + bottom - top, cell // 2 : cell // 2 + right - left]
    return [
        cv2.resize(part * (back.scale * scale) + (shift * scale - 0.5), None, fx=cell, fy=cell)[inside]
        for part, shift, scale in ((source.real, back.x, scales[0]), (source.imag, back.y, scales[1]))
    ]


@lru_cache(256)
def _nodes(columns: int, rows: int) -> Array:
    nodes: Array = np.arange(columns, dtype=np.float32) + 1j * np.arange(rows, dtype=np.float32)[:, None]
    return nodes


@dataclass(frozen=True, eq=False)
class _Source:
    """Pictures made ready to resample. OpenCV moves four channels in the time of one, so grey ones share."""

    packs: list[Array]
    count: int
    is_grey: bool
    scales: tuple[float, float]
    paper: list[int]
    is_bare: bool
    """Whether all is plain paper away from the figure, so that only its surroundings need be computed."""

    @classmethod
    def of(cls, pictures: Sequence[Picture], size: Size, paper: Array, is_bare: bool = False) -> "_Source":
        packs, (width, height) = [premultiplied(resized(p, size)) for p in pictures], size_of(pictures[0])
        is_grey = len(packs) > 1 and all(channels(picture) == 1 for picture in pictures)
        fill = premultiplied(paper[None, None]).reshape(-1).tolist()
        if is_grey:
            packs = [cv2.merge((packs[first:] + packs[:1] * 3)[:4]) for first in range(0, len(packs), 4)]
        scales = size[0] / width, size[1] / height
        return cls(packs, len(pictures), is_grey, scales, fill * 4 if is_grey else fill, is_bare)

    def resampled(self, placement: Placement) -> list[Picture]:
        width, height = placement.size
        left, top, right, bottom = box = _surroundings(placement) if self.is_bare else (0, 0, width, height)
        x, y = source_maps(placement, self.scales, box)
        parts = [
            cv2.remap(p, x, y, cv2.INTER_LINEAR, None, cv2.BORDER_CONSTANT, self.paper) for p in self.packs
        ]
        if self.is_grey:
            parts = [part for pack in parts for part in cv2.split(pack)][: self.count]
        border = top, height - bottom, left, width - right
        return [
            straight(cv2.copyMakeBorder(p, *border, cv2.BORDER_CONSTANT, None, self.paper)) for p in parts
        ]


def _surroundings(placement: Placement) -> tuple[int, int, int, int]:
    (width, height), frame = placement.size, placement.to_canvas
    if not placement.extent:
        return 0, 0, width, height
    x, y, right, bottom = (side * frame.scale for side in placement.extent)
    spare = 3 + 0.02 * frame.scale
    left, top = (
        min(max(0, int(x + frame.x - spare)), width - 1),
        min(max(0, int(y + frame.y - spare)), height - 1),
    )
    right, bottom = min(width, right + frame.x + spare), min(height, bottom + frame.y + spare)
    return left, top, max(left + 1, int(right)), max(top + 1, int(bottom))


def _reduced(size: Size, placement: Placement) -> Size:
    """Sampling far more sparsely than the pixels lie would drop thin lines, so they are averaged first."""
    scale = placement.to_figure.scale * placement.to_canvas.scale
    scale = 2 ** (min(0, math.ceil(2 * math.log2(scale) - 0.01)) / 2)
    return max(1, round(size[0] * scale)), max(1, round(size[1] * scale))


@per_drawing
def _source(drawing: Drawing, size: Size) -> _Source:
    away = np.ones(drawing.size[::-1], np.uint8)
    outline = np.round(drawing.hull).astype(np.int32)
    cv2.polylines(cv2.fillConvexPoly(away, outline, 0), [outline], True, 0, 5)
    is_bare = all((stage[away > 0] == drawing.paper).all() for stage in drawing.stages)
    return _Source.of(drawing.stages, size, drawing.paper, is_bare)


@per_drawing
def _painted(drawing: Drawing) -> list[Painted]:
    """Each stage as lines over a painted ground; nothing, unless all of them are."""
    stages = [lifted(stage) for stage in drawing.stages]
    return [stage for stage in stages if stage] if all(stages) else []


def _padding(drawing: Drawing, placement: Placement) -> tuple[int, int, int, int] | None:
    """Top, bottom, left and right, if all that the placement does is add whole pixels of paper."""
    frame = placement.to_figure.then(placement.to_canvas)
    left, top = round(frame.x), round(frame.y)
    right, bottom = placement.size[0] - drawing.size[0] - left, placement.size[1] - drawing.size[1] - top
    drift = abs(frame.scale - 1) * max(drawing.size) + abs(complex(frame.x - left, frame.y - top))
    if drift > 0.02 or min(left, top, right, bottom) < 0 or not placement.warp.is_identity:
        return None
    return top, bottom, left, right
