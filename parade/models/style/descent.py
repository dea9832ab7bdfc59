"""Finding the pixels that meet a goal."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
from scipy.fft import dctn, fftfreq, idctn, irfftn, rfftfreq, rfftn

from parade.ink.geometry import Array
from parade.models.lbfgs import Objective, lbfgs

HISTORY_BYTES = 200_000_000
"""The most memory that L-BFGS may spend on its past steps."""


def descend(
    objective: Objective, start: Array, wraps: bool = False
) -> Iterator[tuple[Array, Sequence[float]]]:
    """The best pixels so far and their losses, after each call of `objective`, without end.

    VGG answers far more strongly to fine changes than to broad ones, which plain descent therefore makes
    slowly. Descending on a change whose broad waves are amplified halves the steps needed.
    """
    amplified = _amplifier(start.shape[0], start.shape[1], wraps)

    def by_change(change: Array) -> tuple[Sequence[float], Array]:
        losses, gradient = objective(start + amplified(change))
        return losses, amplified(gradient)

    history = int(np.clip(HISTORY_BYTES // (2 * start.nbytes), 3, 50))
    for change, losses in lbfgs(by_change, np.zeros_like(start), 0.02, history):
        yield start + amplified(change), losses


def _amplifier(height: int, width: int, wraps: bool) -> Callable[[Array], Array]:
    """A symmetric filter. A tile's waves go around it, or every step would tear its seam."""
    down = fftfreq(height) if wraps else np.arange(height) / (2 * height)
    across = rfftfreq(width) if wraps else np.arange(width) / (2 * width)
    gain = (np.hypot(down[:, None], across)[..., None] + 0.04) ** -0.65
    gain = (gain / np.sqrt(np.mean(gain**2))).astype(np.float32)
    if wraps:
        return lambda x: irfftn(rfftn(x, axes=(0, 1)) * gain, (height, width), axes=(0, 1))
    return lambda x: idctn(dctn(x, axes=(0, 1)) * gain, axes=(0, 1))
