"""Finding the pixels that meet a goal."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np
from scipy.fft import dctn, fftfreq, idctn, irfftn, rfftfreq, rfftn
from scipy.ndimage import gaussian_filter

from parade.ink.geometry import Array
from parade.models.lbfgs import Objective, Pairs, lbfgs

HISTORY_BYTES = 200_000_000
"""The most memory that L-BFGS may spend on its past steps."""
HUE = 0.25
"""How freely hue moves, beside lightness."""
_COLOUR_PACES = (HUE * np.eye(3) + (1 - HUE) / 3).astype(np.float32)


def descend(
    objective: Objective, start: Array, wraps: bool = False
) -> Iterator[tuple[Array, Sequence[float]]]:
    """The best pixels so far and their losses, after each call of `objective`, without end.

    VGG answers far more strongly to fine changes than to broad ones, to hue than to lightness, and in some
    places than in others. Plain descent goes only as fast as the touchiest allows, so each gets its own pace.
    """
    amplified = _amplifier(start.shape[0], start.shape[1], wraps)

    def paces(pairs: Pairs) -> Callable[[Array], Array]:
        calm = _calm([change for _, change, _ in list(pairs)[-6:]], wraps) if pairs else 1

        def paced(x: Array) -> Array:
            return np.asarray(calm * amplified(calm * (x @ _COLOUR_PACES)))

        return paced

    history = int(np.clip(HISTORY_BYTES // (2 * start.nbytes), 3, 60))
    return lbfgs(objective, start, 0.005, history, paces, boldness=2)


def _calm(changes: Sequence[Array], wraps: bool) -> Array:
    """Larger where the gradient has lately changed little."""
    squares = sum(np.square(change) / np.vdot(change, change) for change in changes)
    unrest = squares @ np.ones(3, np.float32)
    unrest = gaussian_filter(unrest / unrest.mean(), 6, mode="wrap" if wraps else "reflect", truncate=2.5)
    return np.asarray((unrest[..., None] + 0.05) ** -0.3)


def _amplifier(height: int, width: int, wraps: bool) -> Callable[[Array], Array]:
    """A symmetric filter for broad waves. A tile's go around it, or every step would tear its seam."""
    down = fftfreq(height) if wraps else np.arange(height) / (2 * height)
    across = rfftfreq(width) if wraps else np.arange(width) / (2 * width)
    gain = ((np.hypot(down[:, None], across)[..., None] + 0.04) ** -1.5).astype(np.float32)
    if wraps:
        return lambda x: irfftn(rfftn(x, axes=(0, 1)) * gain, (height, width), axes=(0, 1))
    return lambda x: idctn(dctn(x, axes=(0, 1), workers=-1) * gain, axes=(0, 1), workers=-1)
