"""A picture laid out in overlapping pieces of a painting, coarse to fine (after Kwatra et al.).

No small network can learn every painter's strokes in minutes. This hands them to the decoder, and to prints.
"""

from dataclasses import dataclass
from itertools import product

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from scipy.linalg import eigh
from scipy.ndimage import gaussian_filter

from parade.ink.geometry import Array, Size
from parade.ink.picture import resized, size_of
from parade.models.style.view import View

REDUCTIONS = (4, 2)
"""Pieces are matched in pictures that are so many times smaller."""
CELL = 4
"""There, they lie this many pixels apart, and are twice as wide."""
MAX_PIECES = 8000
COMPONENTS = 40
TONE = 0.6
"""How much a piece's mean colour counts, beside its pattern."""
NOISE = 1.75
"""Times the painting's contrast, before it is blurred. Without it, a flat area repeats one piece."""
FOLLOW = 0.7
"""How far finer pieces follow the coarser ones, and not the content."""


@dataclass(frozen=True, eq=False)
class Collage:
    centres: Array
    """(down + 1, across + 1, 2): for each corner of the cells, its piece's x and y in the painting."""
    reduced: Size
    """The size of the painting in which they were found."""

    def pixels(self, painting: Array, size: Size, rows: Array | None = None) -> Array:
        """Those rows of the collage at `size`, or all, as float32. `painting` may be of any size too."""
        down, across = np.subtract(self.centres.shape[:2], 1)
        row, y = np.divmod(((np.arange(size[1]) if rows is None else rows) + 0.5) * down / size[1], 1)
        column, x = np.divmod((np.arange(size[0]) + 0.5) * across / size[0], 1)
        scale, total = np.divide(size_of(painting), self.reduced), np.zeros((len(y), len(x), 3), np.float32)
        for below, right in product((0, 1), repeat=2):
            places = self.centres[row.astype(int) + below][:, column.astype(int) + right].astype(np.float32)
            places[..., 0] += CELL * (x - right)
            places[..., 1] += CELL * (y - below)[:, None]
            places = cv2.transform(places, np.column_stack([np.diag(scale), [-0.5, -0.5]]))
            piece = cv2.remap(painting, places, None, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REFLECT)
            total += piece * np.outer(_share(y - below), _share(x - right))[..., None]
        return total


def _share(offset: Array) -> Array:
    """Of a piece, so many cells from its centre. The fade is short, since a mean of two pieces is duller."""
    near, far = (1 - np.abs(offset)) ** 3, np.abs(offset) ** 3
    return np.asarray(near / (near + far), np.float32)


class Pieces:
    """All that a painting offers at one of the `REDUCTIONS`."""

    def __init__(self, painting: View, reduction: int) -> None:
        size = _in_cells(size_of(painting.pixels), reduction)
        self.pixels, mask = resized(painting.pixels, size), resized(painting.mask, size)
        cover = sliding_window_view(mask, (2 * CELL, 2 * CELL)).min((2, 3))
        corners = np.random.default_rng(0).permutation(np.argwhere(cover >= cover.max() / 2))[:MAX_PIECES]
        patches = _patches(self.pixels)[corners[:, 0], corners[:, 1]]
        keys, contrast = _described(patches), patches.var((2, 3)).sum(1)
        self.contrast, self._centres = float(np.sqrt(contrast.mean() / 3)), corners[:, ::-1] + CELL
        self._basis = eigh(np.cov(keys.T, bias=True))[1][:, -COMPONENTS:].astype(np.float32)
        keys = keys @ self._basis
        # The squared distance as one product, divided by contrast: bland pieces are near to everything.
        terms = np.column_stack([-2 * keys, np.ones(len(keys)), np.square(keys).sum(1)])
        self._terms = (terms.T / (contrast + 2 * contrast.mean() + 1e-6)).astype(np.float32)

    def like(self, picture: Array, wraps: bool) -> Collage:
        """Chosen twice: with its neighbours in place, a piece can agree with them."""
        first = self._nearest(picture, wraps).pixels(self.pixels, size_of(picture))
        return self._nearest((picture + first) / 2, wraps)

    def _nearest(self, picture: Array, wraps: bool) -> Collage:
        """The nearest piece for each corner of the picture's cells."""
        padded = np.pad(picture, [(CELL, CELL), (CELL, CELL), (0, 0)], "wrap" if wraps else "symmetric")
        patches = _patches(padded)[::CELL, ::CELL]
        asked = _described(patches.reshape(-1, *patches.shape[2:])) @ self._basis
        terms = np.column_stack([asked, np.square(asked).sum(1), np.ones(len(asked), np.float32)])
        nearest = [(some @ self._terms).argmin(1) for some in np.array_split(terms, -(-len(terms) // 128))]
        centres = self._centres[np.concatenate(nearest)].reshape(*patches.shape[:2], 2)
        if wraps:
            centres[-1], centres[:, -1] = centres[0], centres[:, 0]
        return Collage(centres, size_of(self.pixels))


def pieces_of(painting: View) -> list[Pieces]:
    return [Pieces(painting, reduction) for reduction in REDUCTIONS]


def arranged(content: View, levels: list[Pieces], seed: int, freedom: float = 1) -> Collage:
    """`content` should already have the painting's colours. Each piece depends only on what is near it.

    Less `freedom` keeps closer to the content, which suits one that has strokes already.
    """
    (coarse, fine), wraps = levels, content.wraps
    small, large = (resized(content.pixels, _in_cells(size_of(content.pixels), n)) for n in REDUCTIONS)
    noise = np.random.default_rng(seed).standard_normal((*small.shape[:2], 1), np.float32)
    rough = coarse.like(small + freedom * NOISE * coarse.contrast * blurred(noise, 1, wraps), wraps)
    return fine.like(
        large + freedom * FOLLOW * (rough.pixels(fine.pixels, size_of(large)) - blurred(large, 1, wraps)),
        wraps,
    )


def blurred(pixels: Array, sigma: float, wraps: bool = False) -> Array:
    return np.asarray(gaussian_filter(pixels, (sigma, sigma, 0), mode="wrap" if wraps else "reflect"))


def _in_cells(size: Size, reduction: int) -> Size:
    width, height = (CELL * max(2, round(side / reduction / CELL)) for side in size)
    return width, height


def _patches(pixels: Array) -> Array:
    return sliding_window_view(pixels, (2 * CELL, 2 * CELL), (0, 1))


def _described(patches: Array) -> Array:
    return np.asarray(patches - (1 - TONE) * patches.mean((2, 3), keepdims=True)).reshape(len(patches), -1)
