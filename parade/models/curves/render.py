"""A differentiable picture of Beziers, at a cost that follows their length.

Each curve is cut into short straight segments. A segment is measured only against the small window of pixels
that it can ink. That finds each pixel's nearest segment, and gradients flow through that one alone.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from parade.ink.curves.bezier import Curves, slopes
from parade.ink.geometry import Size
from parade.models.backend import Tensor, keras
from parade.models.curves.arrays import NUMPY, Ops, norm, weighed

FLATNESS = 0.08
"""A segment is within this many pixels of its curve."""
SHORTEST = 4.0
"""Segments of a straight line are this many pixels long, or as long as the pen is wide."""
SOFTNESS = 1.4
"""An edge fades smoothly over a pixel's diagonal, so its gradient does not jump from pixel to pixel."""
BATCH_PIXELS = 1 << 19
"""Segments are measured in batches of this many pixels, which stay in the processor's cache."""
MAX_BATCHES = 16

ops = keras.ops


@dataclass(frozen=True)
class Canvas:
    """A size in pixels, and what is set aside for drawing on it, since compiled code has fixed shapes.

    A broader pen than `widest` is drawn as that. Lines that need more `segments` than these come out dashed.
    """

    size: Size
    widest: float
    segments: int

    @classmethod
    def fitting(cls, size: Size, drawings: Sequence[Curves], room: float = 1.0) -> "Canvas":
        """Enough for any one of the drawings, with lines `room` times as long."""
        widest = max(float(curves.widths.max()) for curves in drawings)
        counts = [_counts(NUMPY, curves.controls, max(SHORTEST, widest)) for curves in drawings]
        return cls(size, widest, max(int(np.ceil(room * count + 1e-3).sum()) for count in counts))

    def __call__(self, controls: Tensor, widths: Tensor) -> Tensor:
        """(height, width) coverage of a round pen along (N, 4, 2) control points, from 0 to 1."""
        start, end, rows = _segments(ops.convert_to_tensor(controls), self._longest, self.segments)
        radii = ops.take(ops.where(widths > 0, ops.minimum(widths, self.widest), -2), rows) / 2
        segments = [*ops.unstack(start, axis=1), *ops.unstack(end - start, axis=1), radii]
        nearest = self._nearest([ops.stop_gradient(column) for column in segments])
        chosen = [ops.take(column, nearest, axis=0) for column in segments]
        x, y = (np.arange(side, dtype=np.float32) + 0.5 for side in self.size)
        return coverage(x, y[:, None], chosen)

    @property
    def _longest(self) -> float:
        return max(SHORTEST, self.widest)

    def _nearest(self, segments: Sequence[Tensor]) -> Tensor:
        """(height, width): the number of the segment that inks each pixel most."""
        side, (width, height) = math.ceil(self._longest + self.widest + 1), self.size
        offsets, best = np.arange(side, dtype=np.float32)[:, None], ops.zeros(width * height, "int32")
        batch, levels = max(BATCH_PIXELS // side**2, -(-self.segments // MAX_BATCHES)), 2**30 // self.segments
        for first in range(0, self.segments, batch):
            some = [column[first : first + batch] for column in segments]
            left, top = (ops.ceil(some[axis] + some[axis + 2] / 2 - (side + 1) / 2) for axis in (0, 1))
            # Windows past the border are held inside it, where their pixels are simply too far to ink.
            x = ops.clip(left + offsets, 0, width - 1)[None]
            y = ops.clip(top + offsets, 0, height - 1)[:, None]
            # Coverage in the high digits and the segment in the low, so that one maximum finds both.
            depth = ops.clip(_depth(x + 0.5, y + 0.5, some), -SOFTNESS / 2, SOFTNESS / 2)
            cover = ops.cast(depth * (levels / SOFTNESS) + levels / 2, "int32")
            keys = cover * self.segments + ops.arange(first, first + left.shape[0], dtype="int32")
            pixels = ops.cast(y, "int32") * width + ops.cast(x, "int32")
            found = ops.segment_max(ops.reshape(keys, (-1,)), ops.reshape(pixels, (-1,)), width * height)
            best = ops.maximum(best, found)
        return ops.reshape(best % self.segments, (height, width))


def coverage(x: Tensor, y: Tensor, segments: Sequence[Tensor]) -> Tensor:
    """How much of the pixel centred on (x, y) a segment inks.

    `segments` has five columns: x and y of the start, x and y of the step to the end, and the pen's radius.
    """
    near = _depth(x, y, segments)
    # A fine line's far edge lies within the pixel too.
    near, far = (ops.clip(edge / SOFTNESS + 0.5, 0, 1) for edge in (near, near - 2 * segments[4]))
    return ops.relu(near * near * (3 - 2 * near) - far * far * (3 - 2 * far))


def _depth(x: Tensor, y: Tensor, segments: Sequence[Tensor]) -> Tensor:
    """How far inside a segment's ink a point is."""
    left, top, dx, dy, radius = segments
    x, y = -left + x, -top + y
    squared = dx * dx + dy * dy + 1e-8
    # The distance is least at the nearest point, so how that point slides does not change it.
    along = ops.stop_gradient(ops.clip(x * (dx / squared) + y * (dy / squared), 0, 1))
    distance = ops.sqrt(ops.square(x - along * dx) + ops.square(y - along * dy) + 1e-8)
    return radius - distance


def _counts(ops: Ops, controls: Tensor, longest: float) -> Tensor:
    """How many segments each curve needs, by its greatest speed and by Wang's bound. Not a whole number."""
    speed = ops.max(norm(ops, weighed(ops, slopes(np.linspace(0, 1, 7)), controls)), axis=1)
    bend = ops.max(norm(ops, weighed(ops, np.diff(np.eye(4), 2, axis=0), controls)), axis=1)
    return ops.maximum(ops.maximum(speed / longest, ops.sqrt(bend * (0.75 / FLATNESS))), 1)


def _segments(controls: Tensor, longest: float, total: int) -> tuple[Tensor, Tensor, Tensor]:
    """The start, end and curve of each of `total` segments. Those to spare repeat the very last point.

    A curve's last segment is the fraction that is left over, so the picture does not jump when one is added.
    """
    counts, curves = _counts(ops, controls, longest), controls.shape[0]
    is_over = ops.sum(ops.ceil(counts)) > total
    counts = ops.where(is_over, counts * (max(total - curves, 1) / ops.sum(counts)), counts)
    whole = ops.cast(ops.ceil(counts), "int32")
    firsts = ops.cumsum(whole) - whole
    rows = ops.cumsum(ops.segment_sum(ops.ones_like(firsts), firsts, total)) - 1
    index = ops.cast(ops.arange(total) - ops.take(firsts, rows), "float32")
    a, b, c, d = ops.unstack(ops.take(controls, rows, axis=0), axis=1)

    def point(number: Tensor) -> Tensor:
        t = ops.minimum(number / ops.take(counts, rows), 1)[:, None]
        return a + t * (3 * (b - a) + t * (3 * (a - 2 * b + c) + t * (d - a + 3 * (b - c))))

    return point(index), point(index + 1), rows
