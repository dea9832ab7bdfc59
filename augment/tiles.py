"""The one place where pixels are resampled.

The map is computed at the corners of square tiles and is bilinear inside each. A drawing is mostly
paper, so only the tiles that come near a mark are computed at all.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import cv2
import numpy as np

from parade.ink.geometry import Array, Size, as_points

BATCH = 1 << 16
"""Pixels are resampled this many at a time, which stay in the processor's cache."""


@dataclass(frozen=True, eq=False)
class Source:
    """Aligned images of one type, made ready to be resampled many times."""

    packs: list[Array]
    """All their channels, in fours, which OpenCV moves in the time of one."""
    fill: list[float]
    """For each channel, what lies beyond the edge."""
    shapes: list[tuple[int, ...]]
    """For each image, the shape of a pixel."""
    clearance: Array
    """For each pixel, how far it is to one that differs from the fill."""

    @classmethod
    def of(cls, images: Sequence[Array], fills: Sequence[Array]) -> "Source":
        planes = [plane for image in images for plane in np.moveaxis(np.atleast_3d(image), 2, 0)]
        fill = np.concatenate([np.ravel(fill) for fill in fills]).tolist()
        marked = np.logical_or.reduce([plane != value for plane, value in zip(planes, fill, strict=True)])
        clearance = cv2.distanceTransform((~marked).view(np.uint8), cv2.DIST_L2, 5)
        groups = [planes[first : first + 4] for first in range(0, len(planes), 4)]
        packs = [np.dstack(group if len(group) == 1 else (group * 2)[:4]) for group in groups]
        return cls(packs, fill, [image.shape[2:] for image in images], cv2.convertScaleAbs(clearance))

    def resampled(
        self, pull: Callable[[Array], Array], size: Size, tile: int, method: int = cv2.INTER_LINEAR
    ) -> list[Array]:
        """The images at `size`. `pull` takes x + iy of the result to the source's column + i row."""
        columns, rows = -(-size[0] // tile), -(-size[1] // tile)
        nodes, corners, weights = _tiling(columns, rows, tile)
        sources = pull(nodes)
        a, b, c, d = sources[:-1, :-1], sources[:-1, 1:], sources[1:, :-1], sources[1:, 1:]
        middles = as_points((a + d) * 0.5)
        clear = cv2.remap(self.clearance, middles, None, cv2.INTER_NEAREST, None, cv2.BORDER_REPLICATE)
        needed = np.flatnonzero(clear < (np.abs(a - d) + np.abs(b - c)) * 0.3 + 2.5)
        canvas = np.empty((len(self.fill), rows, tile, columns, tile), self.packs[0].dtype)
        for plane, value in zip(canvas, self.fill, strict=True):
            plane.fill(value)
        batch = max(1, BATCH // tile**2)
        for start in range(0, len(needed), batch):
            tiles = needed[start : start + batch]
            at = (as_points(sources.take(corners[tiles])).reshape(-1, 8) @ weights).reshape(len(tiles), -1, 2)
            row, column = np.divmod(tiles, columns)
            for first, pack in zip(range(0, len(canvas), 4), self.packs, strict=True):
                fill = self.fill[first : first + 4]
                parts = cv2.split(cv2.remap(pack, at, None, method, None, cv2.BORDER_CONSTANT, fill))
                for plane, part in zip(canvas[first:], parts, strict=False):
                    # A tile's row as one item, which NumPy copies far faster than its pixels.
                    strip = f"V{tile * part.itemsize}"
                    plane.view(strip)[row, :, column, 0] = part.view(strip)
        planes = iter(canvas.reshape(len(canvas), rows * tile, -1)[:, : size[1], : size[0]])
        return [
            cv2.merge([next(planes) for _ in range(shape[0])]).reshape(*size[::-1], -1)
            if shape
            else np.ascontiguousarray(next(planes))
            for shape in self.shapes
        ]


@lru_cache(8)
def _tiling(columns: int, rows: int, tile: int) -> tuple[Array, Array, Array]:
    """The tiles' corners; the numbers of each tile's four; and the matrix from those to its pixels."""
    x, y = (np.arange(count + 1, dtype=np.float32) * tile for count in (columns, rows))
    firsts = np.arange((rows + 1) * (columns + 1)).reshape(rows + 1, -1)[:-1, :-1].reshape(-1, 1)
    along = (np.arange(tile) + 0.5) / tile
    ends = np.stack([1 - along, along])
    weights = np.kron(np.kron(ends, ends), np.eye(2)).astype(np.float32)
    return x + 1j * y[:, None], firsts + np.array([0, 1, columns + 1, columns + 2]), weights
