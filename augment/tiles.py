"""The one place where pixels are resampled.

The map is computed at the corners of square tiles and is bilinear inside each. A drawing is mostly
paper, so of its pictures only the pixels that come near a mark are computed at all.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from parade.ink.compiled import kernel
from parade.ink.geometry import Array, Size

f32 = np.float32
u32 = np.uint32
u64 = np.uint64
"""Unsigned indices spare Numba the check for negative ones."""

LANES = u32(0x00FF_00FF)
"""Two 8-bit channels, 16 bits apart, are weighted by one multiplication."""


@dataclass(frozen=True)
class Tiling:
    size: Size
    """Of the result."""
    tile: int
    corners: Array
    """Where in the source each tile's corners come from, as x + iy."""

    def remapped(self, image: Array, method: int, fill: Array) -> Array:
        """An image of any type through the map, with an OpenCV interpolation and `fill` beyond its edge."""
        to_corners = np.array([[1, 0, 0.5], [0, 1, 0.5]]) / self.tile
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        x, y = (
            cv2.warpAffine(along - f32(0.5), to_corners, self.size, flags=flags)
            for along in (self.corners.real, self.corners.imag)
        )
        planes = [
            cv2.remap(np.ascontiguousarray(plane), x, y, method, None, cv2.BORDER_CONSTANT, float(value))
            for plane, value in zip(_planes([image]), np.ravel(fill), strict=True)
        ]
        return np.dstack(planes).reshape(*self.size[::-1], *image.shape[2:])


@dataclass(frozen=True, eq=False)
class Source:
    """Aligned 8-bit pictures, made ready to be resampled many times."""

    packs: Array
    """All their channels, four to a word, bordered by what lies beyond the edge: 1 px before, 2 after."""
    fill: Array
    channels: list[int]
    clearance: Array
    """For each pixel, how many quarter pixels it is to one whose 2 x 2 square holds anything but the fill."""

    @classmethod
    def of(cls, pictures: Sequence[Array], fills: Sequence[Array]) -> "Source":
        fill = np.concatenate([np.ravel(fill) for fill in fills])
        planes = [np.pad(p, (1, 2), constant_values=v) for p, v in zip(_planes(pictures), fill, strict=True)]
        is_plain = np.logical_and.reduce([plane == plane[0, 0] for plane in planes]).view(np.uint8)
        is_plain = cv2.erode(is_plain, np.ones((2, 2), np.uint8), anchor=(0, 0))
        clearance = cv2.convertScaleAbs(cv2.distanceTransform(is_plain, cv2.DIST_L2, 5), alpha=4)
        fours = [(planes[first : first + 4] * 4)[:4] for first in range(0, len(planes), 4)]
        packs = np.stack([cv2.merge(four).view("<u4").ravel() for four in fours])
        return cls(packs, fill, [np.size(fill) for fill in fills], clearance)

    @property
    def size(self) -> Size:
        return self.clearance.shape[1] - 3, self.clearance.shape[0] - 3

    def resampled(self, tiling: Tiling) -> list[Array]:
        (width, height), tile = tiling.size, tiling.tile
        rows, columns = tiling.corners.shape
        canvas = np.empty((4 * len(self.packs), (rows - 1) * tile, (columns - 1) * tile), np.uint8)
        _resample(canvas, self.fill, self.packs, self.clearance, tiling.corners, tile)
        planes = iter(np.ascontiguousarray(canvas[: len(self.fill), :height, :width]))
        return [
            cv2.merge([next(planes) for _ in range(count)]) if count > 1 else next(planes)
            for count in self.channels
        ]


def _planes(images: Sequence[Array]) -> list[Array]:
    return [plane for image in images for plane in np.moveaxis(np.atleast_3d(image), 2, 0)]


@kernel
def _resample(canvas: Array, fill: Array, packs: Array, clearance: Array, corners: Array, tile: int) -> None:
    """A row of tiles at a time, in loops that each do one thing, so that the arithmetic is vectorised."""
    band, below, one = tile * canvas.shape[2], u64(clearance.shape[1]), u64(1)
    work, planes = np.empty((9, band), u32), canvas.reshape(len(canvas), -1, band)
    sources, shares, places, a, b, c, d = work[0], work[1], work[2], work[3], work[4], work[5], work[6]
    steps = np.empty((2, tile * tile), f32)
    for k in range(tile * tile):
        steps[0, k], steps[1, k] = (k % tile + 0.5) / tile, (k // tile + 0.5) / tile
    for row in range(u64(len(corners) - 1)):
        for channel in range(u64(len(fill))):
            value = fill[channel]
            for n in range(u64(band)):
                planes[channel, row, n] = value
        found = _wanted(work, clearance, corners, row, tile, steps)
        for number in range(u64(len(packs))):
            for n in range(found):
                at = u64(sources[n])
                a[n], b[n] = packs[number, at], packs[number, at + one]
                c[n], d[n] = packs[number, at + below], packs[number, at + below + one]
            for n in range(found):
                x, y = u32(shares[n] & 255), u32(shares[n] >> 8)
                a[n] = _mixed(_mixed(a[n], b[n], x), _mixed(c[n], d[n], x), y)
            first = u64(4) * number
            for n in range(found):
                word, at = a[n], places[n]
                planes[first, row, at], planes[first + one, row, at] = word, word >> 8
                planes[first + u64(2), row, at], planes[first + u64(3), row, at] = word >> 16, word >> 24


@kernel
def _wanted(work: Array, clearance: Array, corners: Array, row: int, tile: int, steps: Array) -> int:
    """List the pixels of a row of tiles that may be marked, in the first three rows of `work`.

    Those get each one's source, the 256ths past that, and its place. The last two rows are scratch.
    """
    (height, width), clear, columns = clearance.shape, clearance.ravel(), corners.shape[1] - 1
    right, bottom, half, found = f32(width - 2), f32(height - 2), f32(2 - 2 / tile), u64(0)
    for column in range(u64(columns)):
        a, b = corners[row, column], corners[row, column + u64(1)]
        c, d = corners[row + u64(1), column], corners[row + u64(1), column + u64(1)]
        one, other = a - d, b - c
        x, y = _index((a.real + d.real) * f32(0.5), right), _index((a.imag + d.imag) * f32(0.5), bottom)
        diagonal = max(
            one.real * one.real + one.imag * one.imag, other.real * other.real + other.imag * other.imag
        )
        # Half the diagonal, less half a pixel, plus what rounding both ends to pixels can add.
        if f32(clearance[u32(y >> 8), u32(x >> 8)]) > np.sqrt(diagonal) * half + f32(6.2):
            continue
        b, c, d = b - a, c - a, a - b - c + d
        for k in range(u64(tile * tile)):
            across, down = steps[0, k], steps[1, k]
            x = _index(a.real + b.real * across + (c.real + d.real * across) * down, right)
            y = _index(a.imag + b.imag * across + (c.imag + d.imag * across) * down, bottom)
            work[7, k], work[8, k] = u32(y >> 8) * u32(width) + u32(x >> 8), (x & 255) | (y & 255) << 8
        for line in range(u64(tile)):
            first, origin = line * u64(tile), (line * u64(columns) + column) * u64(tile)
            for k in range(u64(tile)):
                at = work[7, first + k]
                work[0, found], work[1, found], work[2, found] = at, work[8, first + k], origin + k
                found += u64(clear[at] == 0)
    return int(found)


@kernel
def _index(at: f32, last: f32) -> u32:
    """A coordinate in 256ths of a bordered pixel."""
    at = at + f32(0.502) if at > f32(-0.5) else f32(0)
    return u32(np.int32((at if at < last else last) * f32(256)))


@kernel
def _mixed(one: u32, other: u32, share: u32) -> u32:
    rest, halves = u32(256 - share), u32(0x0080_0080)
    even = u32((one & LANES) * rest + (other & LANES) * share + halves)
    odd = u32((one >> 8 & LANES) * rest + (other >> 8 & LANES) * share + halves)
    return u32(even >> 8 & LANES | odd & ~LANES)
