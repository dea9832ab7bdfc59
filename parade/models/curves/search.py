"""Finding the rules' values with nothing to tune: each has its own range, and L-BFGS sets the steps."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np
from scipy.stats import qmc

from parade.errors import ParadeError
from parade.ink.curves.bezier import Curves
from parade.ink.geometry import Array
from parade.models.curves.arrays import NUMPY, Ops, Tensor
from parade.models.curves.editor import Editor
from parade.models.curves.rules import Rule, Values

Ranges: TypeAlias = Mapping[str, tuple[float, float]]
"""The values of one rule that are sought, and between what."""
Run: TypeAlias = Iterator[tuple[Array, Sequence[float]]]

FIRST_STEP = 0.15
"""In radians of the angles, which is 7% of a range."""
STRENGTHS = (0.0, 2.0)


class Knobs:
    """The values that are sought, as one vector of angles. An angle's sine sweeps its value's range."""

    def __init__(self, editor: Editor, ranges: Sequence[Ranges]) -> None:
        self.editor = editor
        self._slots: list[tuple[int, str, Any]] = []
        rows: list[tuple[float, float, float]] = []
        for index, (rule, sought, paths) in enumerate(zip(editor.rules, ranges, editor.paths, strict=True)):
            for name, span in sought.items():
                is_many = name == "strengths"
                self._slots.append(
                    (index, name, slice(len(rows), len(rows) + paths) if is_many else len(rows))
                )
                rows += [(min(span), max(span), rule.values.get(name, 1))] * (paths if is_many else 1)
        if not rows:
            raise ParadeError(
                "Every value is given, so there is nothing to find. Leave one out, or give a range."
            )
        self._low, high, own = np.array(rows, np.float32).T
        self._span = high - self._low
        self._own = np.clip((own - self._low) / np.maximum(self._span, 1e-9), 0, 1)

    @property
    def own(self) -> Array:
        """The angles of the rules' own values."""
        return _angles(self._own)

    def starts(self, count: int, spread: float, seed: int) -> Array:
        """(count, knobs): the rules' own values, then others up to `spread` of the way to the limits.

        A value that stands at a limit, as a wave's height does at 0, is always spread over its whole range.
        """
        others = qmc.LatinHypercube(len(self._own), seed=seed).random(max(count - 1, 1))
        shares = self._own + (others - self._own) * np.where(self._own % 1 == 0, 1, spread)
        # At a limit the sine is flat, and a value could never leave it.
        return _angles(np.vstack([self._own, shares])[:count].clip(0.08, 0.92))

    def changes(self, ops: Ops, angles: Tensor) -> list[Values]:
        values = (ops.sin(angles) + 1) * (self._span / 2) + self._low
        changes: list[dict[str, Tensor]] = [{} for _ in self.editor.rules]
        for index, name, slot in self._slots:
            changes[index][name] = values[slot]
        return list(changes)

    def rules(self, angles: Array) -> list[Rule]:
        pairs = zip(self.editor.rules, self.changes(NUMPY, angles), strict=True)
        return [replace(rule, **{k: _plain(v) for k, v in found.items()}) for rule, found in pairs]

    def extremes(self) -> list[Curves]:
        """The drawing at enough of the ranges' corners to tell how much room its picture needs."""
        corners = np.vstack(
            [np.ones_like(self._own), np.random.default_rng(0).integers(0, 2, (12, len(self._own)))]
        )
        return [self.editor.after(self.changes(NUMPY, angles)) for angles in (self.own, *_angles(corners))]


@dataclass(frozen=True, eq=False)
class Best:
    start: int
    angles: Array
    loss: float


def raced(runs: Sequence[Run], steps: int, tick: Callable[[], None] = lambda: None) -> Best:
    """The best of the runs, within this many steps in all. After each round only the best third go on."""
    rounds, standing = (
        math.ceil(math.log(len(runs), 3) - 1e-9) + 1,
        [Best(n, np.zeros(0), 0) for n in range(len(runs))],
    )
    for left in range(rounds, 0, -1):
        turns = max(1, round(steps / left * (1.3 if left > 1 else 1)) // len(standing))
        for place, one in enumerate(standing):
            for _ in range(turns):
                angles, losses = next(runs[one.start])
                standing[place] = Best(one.start, angles, losses[0])
                tick()
        steps -= turns * len(standing)
        standing = sorted(standing, key=lambda one: one.loss)[: math.ceil(len(standing) / 3)]
    return standing[0]


def _plain(value: Array) -> Any:
    return np.asarray(value, float).round(4).tolist()


def _angles(shares: Array) -> Array:
    return np.asarray(np.arcsin(2 * shares - 1), np.float32)
