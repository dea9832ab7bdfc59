"""Rules in sequence on one drawing, each where it belongs, with joined ends kept joined."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from parade.errors import ParadeError
from parade.ink.curves.bezier import AT_THIRDS, THIRDS, THROUGH_THIRDS, Curves, Split
from parade.ink.curves.joints import Net
from parade.ink.curves.tidying import tidied
from parade.ink.geometry import Array, as_complex
from parade.models.curves.arrays import NUMPY, Ops, Tensor, rows_of, weighed
from parade.models.curves.rules import Affine, Move, Offset, PenWidth, Rule, Simplify, Values

FADE = 0.6
"""A region's hold fades out over this share of its radius beyond its rim."""
MERGING = 0.015
"""Simplified curves merge where that moves them by less than this share of the rule's length."""
MAX_CURVES = 200_000


class Editor:
    """A drawing and rules, as a function from the rules' values to the edited curves."""

    def __init__(self, curves: Curves, rules: Sequence[Rule]) -> None:
        self.rules, self.net = tuple(rules), Net.of(curves)
        self._first, self._steps = self.net.curves, []
        for rule in rules:
            self._steps.append(step := _Step.of(rule, self.net))
            self.net = step.net

    @property
    def before(self) -> Curves:
        """The drawing as it was, cut into the same curves as the result."""
        return self.net.curves

    @property
    def paths(self) -> list[int]:
        """How many paths each rule meets."""
        return [len(step.net.curves.paints) for step in self._steps]

    def __call__(self, ops: Ops, changes: Sequence[Values] | None = None) -> tuple[Tensor, Tensor]:
        """Control points and widths. `changes` has, for each rule, values to take the place of its own."""
        controls, widths = ops.array(self._first.controls), ops.array(self._first.widths)
        for step, changed in zip(self._steps, changes or [{}] * len(self._steps), strict=True):
            own = step.rule.values | ({"strengths": step.rule.strengths} if step.rule.strengths else {})
            values = {name: ops.array(value, "float32") for name, value in own.items()} | dict(changed)
            controls, widths = step(ops, controls, widths, values)
        return controls, widths

    def after(self, changes: Sequence[Values] | None = None) -> Curves:
        """The result, curve for curve with `before`."""
        with np.errstate(all="ignore"):
            controls, widths = self(NUMPY, changes)
        if (
            not max(np.abs(controls).max(), widths.max())
            < 1e4 * self.net.unit + np.abs(self.before.controls).max()
        ):
            raise ParadeError("These rules make the drawing over 100 times as large. Use gentler values.")
        return replace(self.before, controls=controls, widths=widths)

    def result(self, changes: Sequence[Values] | None = None) -> Curves:
        """The result as it is saved: fills follow their lines, and curves that were cut are merged again."""
        counts = np.bincount(self._first.ids, minlength=len(self.before.paints))
        slack = np.zeros(len(counts))
        for step in self._steps:
            if isinstance(step.rule, Simplify):
                paths = step.net.curves.ids[step.share.any(1)]
                counts[paths], slack[paths] = 0, MERGING * step.rule.amount * step.rule.length * self.net.unit
        return tidied(self.net, self.after(changes), counts, slack, len(self._first.paints))


@dataclass(frozen=True, eq=False)
class _Step:
    rule: Rule
    splits: list[Split]
    net: Net
    """After the splits."""
    share: Array
    """(N, 4): how fully the rule acts at the thirds of each curve."""
    move: Move

    @classmethod
    def of(cls, rule: Rule, net: Net) -> "_Step":
        splits, chosen = [], _in_layer(rule, net.curves)
        if isinstance(rule, Offset) and rule.copy:
            curves = net.curves
            rows = np.isin(curves.ids, curves.ids[_share(rule, curves, chosen).any(1) & (curves.widths > 0)])
            order = np.append(np.arange(len(curves)), np.flatnonzero(rows))
            splits.append(Split(order, np.zeros(len(order)), np.ones(len(order))))
            net = net.with_copies(np.unique(curves.ids[rows]))
            chosen = np.arange(len(net.curves.paints)) >= len(chosen)
        if rule.region and rule.is_pointwise:
            piece = rule.region[2] * max(net.curves.size) / 4
            splits.append(Split.even(net.curves.lengths / piece * chosen[net.curves.ids]))
            net = net.split(splits[-1])
        splits.append(_only(rule.cuts(net), chosen[net.curves.ids]))
        if len(splits[-1].rows) > MAX_CURVES:
            raise ParadeError(f"{rule.name} would make over {MAX_CURVES:,} curves. Give a greater length.")
        net = net.split(splits[-1])
        if len(rule.strengths) not in (0, len(chosen)):
            raise ParadeError(
                f"{rule.name} has strengths for {len(rule.strengths)} paths, not for {len(chosen)}. "
                "Remove them to use the rule on another drawing."
            )
        share = _share(rule, net.curves, chosen)
        return cls(rule, splits, net, share, rule.move(net, share.mean(1)))

    def __call__(self, ops: Ops, controls: Tensor, widths: Tensor, values: Values) -> tuple[Tensor, Tensor]:
        for split in self.splits:
            if len(split.rows) > controls.shape[0]:
                controls = weighed(ops, split.matrices, rows_of(ops, controls, split.rows))
                widths = rows_of(ops, widths, split.rows)
        share = ops.array(self.share)
        if "strengths" in values:
            share = share * rows_of(ops, values["strengths"], self.net.curves.ids)[:, None]
        if isinstance(self.rule, PenWidth):
            return controls, widths * ops.power(values["factor"], ops.mean(share, axis=1))
        moves = self.move(ops, controls, values)
        if self.rule.region:
            moves = weighed(ops, THROUGH_THIRDS, share[..., None] * weighed(ops, AT_THIRDS, moves))
        else:
            moves = share[..., None] * moves
        # One map of the whole plane parts nothing.
        is_map = isinstance(self.rule, Affine) and not (
            self.rule.layer or self.rule.each or "strengths" in values
        )
        return controls + (moves if is_map else _joined(ops, self.net, moves)), widths


def _joined(ops: Ops, net: Net, moves: Tensor) -> Tensor:
    """The moves, changed so that all the ends of a joint move alike.

    What a junction asks of a path is spread along it as far as the next junction. What is then left over
    between a path's own curves is taken up by their handles.
    """
    curves, rows = net.curves, np.arange(len(net.curves))
    first, last = net.runs(net.is_junction)
    start, end = curves.distance(first, 0)[:, None], curves.distance(last, 1)[:, None]
    along = (curves.distance(rows[:, None], THIRDS) - start) / (end - start)
    joints = net.joints.ravel().astype(np.int32)
    for ends, share in (((first, last), along), ((rows, rows), np.array([0, 0, 1, 1]))):
        own = ops.reshape(moves[:, ::3], (-1, 2))
        agreed = ops.segment_sum(own * net.leads.reshape(-1, 1), joints, int(joints.max()) + 1)
        gaps = rows_of(ops, rows_of(ops, agreed, joints) - own, 2 * np.stack(ends, 1) + (0, 1))
        moves = moves + weighed(ops, np.stack([1 - share, share], -1), gaps)
    return moves


def _only(split: Split, chosen: Array) -> Split:
    """Without its cuts in the curves that are not chosen."""
    kept = chosen[split.rows] | (split.starts == 0)
    return Split(split.rows[kept], split.starts[kept], np.where(chosen[split.rows], split.ends, 1)[kept])


def _in_layer(rule: Rule, curves: Curves) -> Array:
    chosen = np.array([rule.layer.casefold() in ("", paint.layer.casefold()) for paint in curves.paints])
    if not chosen.any():
        raise ParadeError(f"There is no layer {rule.layer!r}. Choose from {', '.join(curves.layers)}.")
    return chosen


def _share(rule: Rule, curves: Curves, chosen: Array) -> Array:
    share = np.ones((len(curves), 4)) * chosen[curves.ids, None]
    if rule.region:
        (x, y, radius), (width, height) = rule.region, curves.size
        away = np.abs(as_complex(curves.points(THIRDS)) - complex(x * width, y * height)) / (
            radius * max(width, height)
        )
        hold = np.clip(1 - (away - 1) / FADE, 0, 1)
        share *= hold**2 * (3 - 2 * hold)
    return share.astype(np.float32)
