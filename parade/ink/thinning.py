"""Thinning a mask to lines one pixel wide.

This is Zhang and Suen's method (1984), which peels the rim from two sides in turn. It also takes the
corners out of staircases, so that a pixel with three neighbours is a junction. The result is that of
scikit-image's `skeletonize`, which is slow to import and visits all the paper in every pass.
"""

import numpy as np

from parade.ink.compiled import kernel
from parade.ink.geometry import Array

RING = ("nw", "n", "ne", "e", "se", "s", "sw", "w")
TIPS_AND_STEPS = {
    (True, False): "nw n, n ne, ne e, nw n e, n ne e, nw n w, nw s w",
    (False, True): "e se, s sw, sw w, e se s, s sw w",
    (True, True): "e s, n w, s w",
    (False, False): "ne e s, nw n e se, nw se s w",
}
"""Whether each pass peels a pixel with just these neighbours, in place of the general rule."""


def thinned(mask: Array) -> Array:
    """The middles of a mask's marks."""
    padded = np.pad(np.ascontiguousarray(mask, bool), 1)
    width = padded.shape[1]
    around = np.array([-width - 1, -width, 1 - width, 1, width + 1, width, width - 1, -1])
    _peel(padded.view(np.uint8).reshape(-1), np.flatnonzero(padded), around, _PASSES)
    return padded[1:-1, 1:-1]


def _passes() -> Array:
    """For each of two passes and each ring of neighbours, as eight bits: whether the pixel is peeled."""
    ring = (np.arange(256) >> np.arange(8)[:, None] & 1).astype(bool)
    north, east, south, west = sides = ring[1::2]
    following = np.roll(ring, -1, 0)
    is_simple = (~ring & (following | np.roll(ring, -2, 0)))[1::2].sum(0) == 1
    is_rim = ((~ring & following).sum(0) == 1) & (ring.sum(0) >= 3) & (ring.sum(0) <= 6)
    is_step = is_simple & (sides.sum(0) == 2) & (north != south)
    first = is_rim & ~(east & south & (north | west)) | is_step & north & west
    second = is_rim & ~(north & west & (east | south)) | is_step & ~(north & west)
    passes = np.stack([first, second])
    for peeled, cases in TIPS_AND_STEPS.items():
        for case in cases.split(","):
            passes[:, sum(1 << RING.index(name) for name in case.split())] = peeled
    return passes


_PASSES = _passes()


@kernel
def _peel(pixels: Array, left: Array, around: Array, passes: Array) -> None:
    """`left` has the marked pixels, and `around` the steps to a pixel's neighbours."""
    count, turn, idle = len(left), 0, 0
    peeled = np.empty(count, np.bool_)
    while idle < 2:
        for i in range(count):
            ring = 0
            for bit in range(8):
                ring |= pixels[np.uint64(left[i] + around[bit])] << bit
            peeled[i] = passes[turn, ring]
        kept = 0
        for i in range(count):
            if peeled[i]:
                pixels[left[i]] = 0
            else:
                left[kept] = left[i]
                kept += 1
        count, turn, idle = kept, 1 - turn, idle + 1 if kept == count else 0
