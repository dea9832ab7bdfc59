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
    """For each pixel, how far it is to one whose 2 x 2 square holds anything but the fill."""

    @classmethod
    def of(cls, pictures: Sequence[Array], fills: Sequence[Array]) -> "Source":
        fill = np.concatenate([np.ravel(fill) for fill in fills])
        planes = [np.pad(p, (1, 2), constant_values=v) for p, v in zip(_planes(pictures), fill, strict=True)]
        is_plain = np.logical_and.reduce([plane == plane[0, 0] for plane in planes]).view(np.uint8)
        is_plain = cv2.erode(is_plain, np.ones((2, 2), np.uint8), anchor=(0, 0))
        clearance = cv2.convertScaleAbs(cv2.distanceTransform(is_plain, cv2.DIST_L2, 5))
        fours = [(planes[first : first + 4] * 4)[:4] for first in range(0, len(planes), 4)]
        packs = np.stack([cv2.merge(four).view("<u4").ravel() for four in fours])
        return cls(packs, fill, [np.size(fill) for fill in fills], clearance)

    @property
    def size(self) -> Size:
        return self.clearance.shape[1] - 3, self.clearance.shape[0] - 3

    def resampled(self, tiling: Tiling) -> list[Array]:
        (width, height), tile = tiling.size, tiling.tile
        rows, columns = tiling.corners.shape
        canvas = np.empty((len(self.fill), (rows - 1) * tile, (columns - 1) * tile), np.uint8)
        _resample(canvas, self.fill, self.packs, self.clearance, tiling.corners, tile)
        planes = iter(np.ascontiguousarray(canvas[:, :height, :width]))
        return [
            cv2.merge([next(planes) for _ in range(count)]) if count > 1 else next(planes)
            for count in self.channels
        ]


def _planes(images: Sequence[Array]) -> list[Array]:
    return [plane for image in images for plane in np.moveaxis(np.atleast_3d(image), 2, 0)]


@kernel
def _resample(canvas: Array, fill: Array, packs: Array, clearance: Array, corners: Array, tile: int) -> None:
    """A row of tiles at a time, in loops that each do one thing, so that the arithmetic is vectorised."""
    work, width = np.empty((7, tile * canvas.shape[2]), u32), clearance.shape[1]
    sources, shares, places, a, b, c, d = work[0], work[1], work[2], work[3], work[4], work[5], work[6]
    steps = np.empty((2, tile * tile), f32)
    for k in range(tile * tile):
        steps[0, k], steps[1, k] = (k % tile + 0.5) / tile, (k // tile + 0.5) / tile
    for row in range(len(corners) - 1):
        found = _wanted(sources, shares, places, clearance, corners[row], corners[row + 1], tile, steps)
        for channel in range(len(canvas)):
            canvas[channel, row * tile : (row + 1) * tile].fill(fill[channel])
        for number in range(len(packs)):
            here = packs[number]
            right, below, both = here[1:], here[width:], here[width + 1 :]
            for n in range(found):
                at = sources[n]
                a[n], b[n], c[n], d[n] = here[at], right[at], below[at], both[at]
            for n in range(found):
                x, y = u32(shares[n] & 255), u32(shares[n] >> 8)
                a[n] = _mixed(_mixed(a[n], b[n], x), _mixed(c[n], d[n], x), y)
            for channel in range(min(4, len(canvas) - 4 * number)):
                band, shift = canvas[4 * number + channel, row * tile :].ravel(), u32(8 * channel)
                for n in range(found):
                    band[places[n]] = a[n] >> shift


@kernel
def _wanted(
    sources: Array,
    shares: Array,
    places: Array,
    clearance: Array,
    tops: Array,
    bottoms: Array,
    tile: int,
    steps: Array,
) -> int:
    """List the pixels of a row of tiles that may be marked: source, 256ths past it, and place."""
    (height, width), clear, found = clearance.shape, clearance.ravel(), np.uintp(0)
    across, down, right, bottom = steps[0], steps[1], f32(width - 2), f32(height - 2)
    whence, past = np.empty(tile * tile, u32), np.empty(tile * tile, u32)
    for column in range(len(tops) - 1):
        a, b, c, d = tops[column], tops[column + 1], bottoms[column], bottoms[column + 1]
        middle, one, other = (a + d) * f32(0.5), a - d, b - c
        diagonal = np.sqrt(max((one * one.conjugate()).real, (other * other.conjugate()).real))
        reach = diagonal * (0.5 - 0.5 / tile)
        if clearance[_index(middle.imag, bottom) >> 8, _index(middle.real, right) >> 8] > reach + 1.9:
            continue
        b, c, d = b - a, c - a, a - b - c + d
        for k in range(tile * tile):
            x = _index(a.real + b.real * across[k] + (c.real + d.real * across[k]) * down[k], right)
            y = _index(a.imag + b.imag * across[k] + (c.imag + d.imag * across[k]) * down[k], bottom)
            whence[k], past[k] = u32(y >> 8) * u32(width) + u32(x >> 8), (x & 255) | (y & 255) << 8
        for line in range(tile):
            first, origin = np.uintp(line * tile), np.uintp((line * (len(tops) - 1) + column) * tile)
            for k in range(np.uintp(tile)):
                at = whence[first + k]
                sources[found], shares[found], places[found] = at, past[first + k], origin + k
                found += np.uintp(clear[at] == 0)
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
