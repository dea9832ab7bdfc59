"""Pictures, and what in them is paper and what is ink.

A picture is a uint8 array: (H, W) grey, (H, W, 3) RGB or (H, W, 4) RGBA with straight alpha.
Ink is a float32 (H, W) array of coverage, from 0 (paper) to 1 (fully inked).
"""

from collections.abc import Iterable
from typing import TypeAlias

import cv2
import numpy as np

from parade.ink.compiled import kernel
from parade.ink.geometry import Array, Size

Picture: TypeAlias = Array
Colour: TypeAlias = tuple[int, int, int]

FAINT = 32
"""Marks within this many levels of their ground are paper grain or compression noise."""
LUMA = np.array([0.299, 0.587, 0.114])
"""How much red, green and blue add to lightness."""


def size_of(picture: Picture) -> Size:
    return picture.shape[1], picture.shape[0]


def channels(picture: Picture) -> int:
    return 1 if picture.ndim == 2 else int(picture.shape[2])


def widened(picture: Picture, count: int) -> Picture:
    """The same picture with at least `count` channels."""
    if channels(picture) >= count:
        return picture
    codes = {(1, 3): cv2.COLOR_GRAY2RGB, (1, 4): cv2.COLOR_GRAY2RGBA, (3, 4): cv2.COLOR_RGB2RGBA}
    wide: Picture = cv2.cvtColor(picture, codes[channels(picture), count])
    return wide


def widened_alike(pictures: Iterable[Picture]) -> list[Picture]:
    """Each with as many channels as any of them has."""
    pictures = list(pictures)
    count = max(map(channels, pictures))
    return [widened(picture, count) for picture in pictures]


def narrowed(picture: Picture) -> Picture:
    """The picture without the channels that say nothing."""
    if channels(picture) == 4 and picture[..., 3].min() == 255:
        picture = cv2.cvtColor(picture, cv2.COLOR_RGBA2RGB)
    # A sample of rows settles most colour pictures.
    if channels(picture) == 3 and all(_is_grey(rows) for rows in (picture[::64], picture)):
        return np.ascontiguousarray(picture[..., 0])
    return picture


def _is_grey(rgb: Picture) -> bool:
    red, green, blue = cv2.split(rgb)
    return np.array_equal(red, green) and np.array_equal(red, blue)


def paper_of(picture: Picture) -> Array:
    """The ground's pixel value: the median around the border, and a little way in, past any frame."""
    rows, columns = ([int(at * (side - 1)) for at in (0, 0.03, 0.97, 1)] for side in picture.shape[:2])
    edges = [edge.reshape(-1, *picture.shape[2:]) for edge in (picture[rows], picture.take(columns, 1))]
    ranked = np.sort(np.concatenate(edges), 0, kind="stable")
    middle = len(ranked) // 2
    return np.asarray(ranked[middle - 1] / 2 + ranked[middle] / 2, np.uint8)


def paper_colour(picture: Picture) -> Colour:
    return tuple(widened(paper_of(flattened(picture))[None, None], 3)[0, 0].tolist())


def is_transparent(picture: Picture) -> bool:
    """Whether it was saved without its paper."""
    return channels(picture) == 4 and bool(paper_of(picture)[3] < 128)


def blank(size: Size, paper: Array) -> Picture:
    row = np.full((size[0], *paper.shape), paper, np.uint8)
    return np.repeat(row[None], size[1], axis=0)


def flattened(picture: Picture) -> Picture:
    """A transparent picture laid on white or, where all its ink is light, on black."""
    if channels(picture) < 4:
        return picture
    colour = cv2.cvtColor(cv2.cvtColor(picture, cv2.COLOR_RGBA2mRGBA), cv2.COLOR_RGBA2RGB)
    on_white: Picture = cv2.add(colour, widened(255 - picture[..., 3], 3))
    return on_white if on_white.min() < 255 - 2 * FAINT or picture[..., 3].min() > 128 else colour


def rgb_of(picture: Picture) -> Picture:
    """Opaque, and in three channels."""
    return widened(flattened(picture), 3)


def difference(picture: Picture, ground: Picture) -> Array:
    """How far each pixel of an opaque picture is from the ground's, in its most changed channel."""
    if picture.ndim == 2:
        return np.asarray(cv2.absdiff(picture, ground))
    return _furthest(_rows(picture), _rows(ground.reshape(picture.shape)))


def off_paper(picture: Picture, paper: Array | None = None) -> Array:
    """The `difference` of an opaque picture from plain paper: its own, if none is given."""
    paper = paper_of(picture) if paper is None else paper
    if picture.ndim == 2:
        return np.asarray(cv2.absdiff(picture, np.full(4, paper, float)))
    return _furthest(_rows(picture), np.tile(paper[:3].astype(np.uint8), (1, picture.shape[1])))


def brightest(picture: Picture) -> Array:
    """The highest of each pixel's red, green and blue."""
    return picture if picture.ndim == 2 else off_paper(picture, np.zeros(3, np.uint8))


def _rows(picture: Picture) -> Array:
    rgb = picture if channels(picture) == 3 else cv2.cvtColor(picture, cv2.COLOR_RGBA2RGB)
    return np.require(rgb, np.uint8, ["C", "W"]).reshape(len(rgb), -1)


@kernel
def _furthest(rows: Array, others: Array) -> Array:
    """`difference` for rows of RGB. One other row will do for all."""

    def apart(a: np.uint8, b: np.uint8) -> np.uint8:
        return np.uint8(max(a, b) - min(a, b))

    gap = np.empty((len(rows), rows.shape[1] // 3), np.uint8)
    for y in range(len(rows)):
        one, other, out = rows[y], others[y % len(others)], gap[y]
        for x in range(len(out)):
            red, green = apart(one[3 * x], other[3 * x]), apart(one[3 * x + 1], other[3 * x + 1])
            out[x] = max(red, green, apart(one[3 * x + 2], other[3 * x + 2]))
    return gap


def as_ink(gap: Array) -> Array:
    """A `difference` as coverage, so that a pale pen counts as fully as a black one."""
    return np.asarray(cv2.LUT(gap, _coverage(gap)))


def _coverage(gap: Array) -> Array:
    """For each of the 256 levels. The strongest tenth of the marks is fully inked."""
    marked, full = gap > FAINT, gap.max()
    if full <= FAINT:
        return np.zeros(256, np.float32)
    if np.count_nonzero(gap == full) <= 0.1 * np.count_nonzero(marked) + 1:
        full = np.percentile(gap[marked], 90)
    levels = np.arange(256, dtype=np.float32)
    return np.asarray(np.minimum(levels * np.float32(1 / full), 1) * (levels > FAINT // 2))


def ink_of(picture: Picture) -> Array:
    return as_ink(off_paper(flattened(picture)))


def marks_of(picture: Picture, level: float = 0.5) -> Array:
    """`ink_of(picture) > level`, without making the ink."""
    gap = off_paper(flattened(picture))
    return np.asarray(gap >= int(np.count_nonzero(_coverage(gap) <= level)))


def box_of(mask: Array, margin: int = 0) -> tuple[slice, slice]:
    """The rows and columns that hold a mask's marks, with a margin as far as the canvas has one."""
    x, y, width, height = cv2.boundingRect(mask.view(np.uint8))
    return np.s_[max(y - margin, 0) : y + height + margin, max(x - margin, 0) : x + width + margin]


def enclosed(marked: Array) -> Array:
    """The marks, and all that they surround."""
    _, labels = cv2.connectedComponents(np.pad(~marked, 1, constant_values=True).view(np.uint8), None, 4)
    return np.asarray(labels[1:-1, 1:-1] != labels[0, 0])


def positions(mask: Array) -> Array:
    """The (x, y) of each marked pixel, row by row."""
    y, x = np.divmod(np.flatnonzero(mask), mask.shape[1])
    return np.stack([x, y], 1)


def resized(picture: Picture, size: Size) -> Picture:
    """A picture, or ink, at another size, without aliasing and without halos around transparency."""
    if size == size_of(picture):
        return picture
    method = cv2.INTER_AREA if size[0] < picture.shape[1] else cv2.INTER_CUBIC
    return straight(cv2.resize(premultiplied(picture), size, interpolation=method))


def premultiplied(picture: Picture) -> Picture:
    """Colour weighted by alpha, the form in which pixels can be averaged."""
    return cv2.cvtColor(picture, cv2.COLOR_RGBA2mRGBA) if channels(picture) == 4 else picture


def straight(picture: Picture) -> Picture:
    """The inverse of `premultiplied`."""
    return cv2.cvtColor(picture, cv2.COLOR_mRGBA2RGBA) if channels(picture) == 4 else picture


def over(above: Picture, below: Picture) -> Picture:
    """One premultiplied RGBA picture on another."""
    showing = cv2.multiply(below, cv2.merge([255 - above[..., 3]] * 4), scale=1 / 255)
    return np.asarray(cv2.add(above, showing))
