"""Did a generator learn? GAN losses do not say, so its ink is compared with the artist's."""

from collections.abc import Sequence

import numpy as np

from parade.errors import ParadeError
from parade.ink.geometry import Array
from parade.ink.picture import Picture
from parade.ink.sheet import contact_sheet
from parade.pipelines.chain import Painter

CURE = "Nothing was saved as a model. Train again with --force and another --seed or a lower learning_rate."


def diverged(layer: str) -> ParadeError:
    return ParadeError(f"Training of {layer} broke down: its numbers became NaN. {CURE}")


def check_generator(painter: Painter, pairs: Sequence[Array], layer: str) -> float:
    """Refuse NaN, blank, copied or flooded output, on (H, W, 3) pairs of sketch, draft and truth.

    Returns how much of the drafts' ink it changes: 0 if it has yet to learn anything.
    """
    made = np.concatenate([painter(pair[..., :2]).reshape(-1) for pair in pairs])
    if not np.isfinite(made).all():
        raise diverged(layer)
    sketch, draft, truth = np.concatenate([pair.reshape(-1, 3) for pair in pairs]).T > 0.5
    ink = made > 0.5
    added, wanted = (ink & ~sketch).sum(), (truth & ~sketch).sum()
    if added < 0.25 * wanted:
        fault = "only copies the sketch" if (ink & ~truth).sum() > 0.5 * sketch.sum() else "is blank"
        raise ParadeError(f"Training of {layer} failed: the result {fault}. {CURE}")
    if added > 3 * wanted:
        raise ParadeError(f"Training of {layer} failed: the result is flooded with ink. {CURE}")
    return float((ink != draft).sum() / max(draft.sum(), 1))


def preview(painter: Painter, pairs: Sequence[Array]) -> Picture:
    """Three rows on grey sketches: the flawed drafts, the generator's untraced ink, and the artist's."""
    rows = [[pair[..., 1], painter(pair[..., :2]), pair[..., 2]] for pair in pairs]
    cells = [
        np.maximum(0.3 * pair[..., 0], inks[row])
        for row in range(3)
        for pair, inks in zip(pairs, rows, strict=True)
    ]
    return contact_sheet([(255 - 255 * np.nan_to_num(cell)).astype(np.uint8) for cell in cells], len(pairs))
