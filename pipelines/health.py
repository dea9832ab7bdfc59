"""Did a generator learn? GAN losses do not say, so its output is compared with the artist's."""

from collections.abc import Sequence

import numpy as np

from parade.ink.geometry import Array
from parade.ink.picture import Picture
from parade.ink.sheet import contact_sheet
from parade.pipelines.chain import Painter
from parade.pipelines.course import Lesson
from parade.pipelines.loop import CURE, TrainingError, diverged


def check_generator(
    painter: Painter, pairs: Sequence[tuple[Array, Array]], layer: str, drafted: bool
) -> float:
    """Refuse a generator whose output, on these inputs and targets, is NaN, blank, flooded or a copy.

    If the inputs are `drafted`, returns how much of the drafts it changes: 0 if it has learned nothing.
    """
    inputs, truth, made = (
        np.concatenate([planes.reshape(-1, planes.shape[-1]) for planes in column])
        for column in zip(*((x, y, painter(x)) for x, y in pairs), strict=True)
    )
    if not np.isfinite(made).all():
        raise diverged(layer)

    def apart(a: Array, b: Array | float, level: float = 0.5 if drafted else 0.2) -> int:
        return int((np.abs(a - b).max(-1) > level).sum())

    sketch = inputs[:, :1] if drafted else inputs[:, :-1]
    ground = 0.0 if drafted else np.median(made, axis=0)
    # A grey smudge where a black line belongs is lost in tracing, and so adds nothing.
    change = np.abs(truth - sketch).max(-1)
    level = 0.5 * float(np.percentile(change[change >= 0.1 * change.max()], 90))
    faults = {
        "is blank": apart(made, ground) < 0.2 * apart(truth, 0.0 if drafted else np.median(truth, axis=0)),
        "only copies the sketch": apart(made, sketch, level) < 0.1 * apart(truth, sketch, level),
        "is flooded with ink": drafted and apart(made, 0.0) > 3 * apart(truth, 0.0),
    }
    for fault in (fault for fault, found in faults.items() if found):
        raise TrainingError(f"Training of {layer} failed: the result {fault}. {CURE}")
    return (
        float(((made > 0.5) != (inputs[:, 1:] > 0.5)).sum() / (inputs[:, 1:].sum() + 1)) if drafted else 1.0
    )


def preview(painter: Painter, lesson: Lesson, pairs: Sequence[tuple[Array, Array]]) -> Picture:
    """Three rows: what the generator is given, what it makes of that, untraced, and the artist's own."""
    columns = [
        [lesson.shown(x), lesson.shown(x, np.nan_to_num(painter(x))), lesson.shown(x, y)] for x, y in pairs
    ]
    return contact_sheet([column[row] for row in range(3) for column in columns], len(pairs))
