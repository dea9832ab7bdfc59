"""Putting a warp on a drawing: one map for all stages, and pixels resampled once, here."""

from dataclasses import dataclass

import cv2
import numpy as np

from parade.augment.warp import Warp
from parade.ink.drawing import Drawing
from parade.ink.geometry import Array, Frame, Size, as_complex, as_points, bounds
from parade.ink.layer import Layer
from parade.ink.picture import Picture, blank, premultiplied, resized, size_of, straight
from parade.ink.render import inked

MARGIN = 0.03
"""The share of the canvas's shorter side that a warped figure leaves free, if the original did."""
CELLS = 48
"""The map is computed on a grid this many cells wide, and enlarged."""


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
        return Placement(
            self.to_figure, self.warp, self.to_canvas.then(frame), size, self.pen_scale * frame.scale
        )


def figure_frame(points: Array) -> Frame:
    """From pixels to the figure coordinates that warps use."""
    low, high = bounds(points)
    return Frame.taking((low + high) / 2, (0, 0), 2 / max(float((high - low).max()), 1))


def letterbox(old: Size, new: Size) -> Frame:
    """The frame that centres one canvas on another, as large as fits."""
    return Frame.taking(np.divide(old, 2), np.divide(new, 2), min(new[0] / old[0], new[1] / old[1]))


def place(drawing: Drawing, warp: Warp, size: Size | None = None) -> Placement:
    """The warp on a canvas of `size`, moved and shrunk only as far as it takes to crop nothing."""
    size = size or drawing.size
    to_figure, to_size = figure_frame(drawing.hull), letterbox(drawing.size, size)
    to_canvas = to_figure.inverse.then(to_size)
    low, high = bounds(to_canvas(warp(to_figure(drawing.hull))))
    old_low, old_high = bounds(to_size(drawing.hull))
    margin = MARGIN * min(size)
    room_low, room_high = np.minimum(margin, old_low), np.maximum(np.subtract(size, margin), old_high)
    shrink = min(1.0, float(((room_high - room_low) / np.maximum(high - low, 1e-3)).min()))
    middle, half = (low + high) / 2, (high - low) * (shrink / 2)
    fitted = Frame.taking(middle, np.minimum(np.maximum(middle, room_low + half), room_high - half), shrink)
    return Placement(to_figure, warp, to_canvas.then(fitted), size, to_size.scale)


def warp_layers(drawing: Drawing, placement: Placement) -> list[Layer]:
    """The drawing's strokes, moved. The pen keeps its width relative to the canvas."""
    return [layer.moved(placement, placement.pen_scale) for layer in drawing.layers]


def warp_stages(drawing: Drawing, placement: Placement, keep_pen: bool = True) -> list[Picture]:
    """Every stage through the one map.

    With `keep_pen`, line art is moved as strokes and inked afresh, so that no line thickens or
    thins. Anything else is resampled.
    """
    if padding := _padding(drawing, placement):
        fill = drawing.paper.reshape(-1).tolist()
        return [
            cv2.copyMakeBorder(stage, *padding, cv2.BORDER_CONSTANT, value=fill) for stage in drawing.stages
        ]
    if not (keep_pen and drawing.is_line_art):
        return resample(drawing.stages, placement, drawing.paper)
    stages = [blank(placement.size, drawing.paper)]
    for layer in warp_layers(drawing, placement):
        stages.append(inked(stages[-1], [layer]))
    return stages[1:]


def resample(pictures: tuple[Picture, ...], placement: Placement, paper: Array) -> list[Picture]:
    """Aligned pictures through the map, with `paper` where it looks past their edge."""
    width, height = size_of(pictures[0])
    # Sampling far more sparsely than the pixels lie would drop thin lines, so average them first.
    scale = placement.to_figure.scale * placement.to_canvas.scale
    reduced = (
        (width, height) if scale > 0.7 else (max(1, round(width * scale)), max(1, round(height * scale)))
    )
    maps = _maps(placement, (reduced[0] / width, reduced[1] / height))
    fill = premultiplied(paper[None, None]).reshape(-1).tolist()
    sources = (premultiplied(resized(picture, reduced)) for picture in pictures)
    return [straight(cv2.remap(s, *maps, cv2.INTER_LINEAR, None, cv2.BORDER_CONSTANT, fill)) for s in sources]


def _maps(placement: Placement, scales: tuple[float, float]) -> list[Array]:
    """For each pixel of the result, the source's column and row."""
    width, height = placement.size
    cell = max(2, max(width, height) // CELLS // 2 * 2)
    # One node beyond each edge, since enlarging is only linear between nodes.
    x, y = ((np.arange(-(-side // cell) + 1, dtype=np.float32) * cell) for side in placement.size)
    source = as_complex(placement.inverse(as_points(x + 1j * y[:, None])))
    half = cell // 2
    return [
        cv2.resize(part * scale - 0.5, None, fx=cell, fy=cell)[half : half + height, half : half + width]
        for part, scale in zip((source.real, source.imag), scales, strict=True)
    ]


def _padding(drawing: Drawing, placement: Placement) -> tuple[int, int, int, int] | None:
    """Top, bottom, left and right, if all that the placement does is add whole pixels of paper."""
    probes = drawing.hull[:: max(1, len(drawing.hull) // 8)]
    probes = np.concatenate([probes, (probes + probes.mean(0)) / 2])
    shifts = placement(probes) - probes
    before = np.round(shifts[0])
    (left, top), (right, bottom) = before, np.subtract(placement.size, drawing.size) - before
    if np.abs(shifts - before).max() > 0.02 or min(left, top, right, bottom) < 0:
        return None
    return int(top), int(bottom), int(left), int(right)
