"""The discriminator's augmentation (Zhao et al. 2020), which keeps it from learning fifty pictures by heart.

Real and made pictures are shifted alike, and gradients pass through, so none of it is learned as content.
Colours are left alone: a discriminator that cannot trust them lets tinted paper pass.
"""

import numpy as np
from numpy.random import Generator

from parade.ink.geometry import Array
from parade.models.backend import Tensor, keras

ops = keras.ops


def draw_disguises(rng: Generator, count: int, side: int, chance: float) -> Array:
    """(count, 2) shifts in pixels, up and to the left, of at most an eighth of the side."""
    shifts = rng.integers(-side // 8, side // 8, (count, 2), endpoint=True)
    return np.asarray(shifts * (rng.random((count, 1)) < chance), np.int32)


def disguised(pictures: Tensor, shifts: Tensor) -> Tensor:
    """Each picture shifted, with its edge drawn out to fill the gap."""
    side = pictures.shape[1]
    sources = ops.one_hot(ops.clip(shifts[..., None] + np.arange(side, dtype=np.int32), 0, side - 1), side)
    return ops.einsum("bij,bhjc->bhic", sources[:, 1], ops.einsum("bij,bjwc->biwc", sources[:, 0], pictures))
