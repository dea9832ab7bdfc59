"""The paper's toy problem: the values of rules, from nothing but a picture of their result."""

from collections.abc import Callable, Sequence

import numpy as np

from parade.ink.geometry import Array, Frame
from parade.ink.picture import resized
from parade.models.backend import Tensor, keras, value_and_gradient
from parade.models.curves.render import Canvas
from parade.models.curves.rules import Rule
from parade.models.curves.search import FIRST_STEP, Knobs, Run, raced
from parade.models.lbfgs import lbfgs

SIDE = 256
BLURS = (24, 12, 6, 3, 1.5)
"""In pixels. Thin lines that do not overlap have no gradient towards each other, but their blurs do."""
STARTS = 9
COARSE_STEPS = 135
FINE_STEPS = 30
STEPS = COARSE_STEPS + FINE_STEPS

ops = keras.ops


class Matcher:
    """Compiled once for a drawing and its rules, and then good for any picture of the same canvas."""

    def __init__(self, knobs: Knobs) -> None:
        width, height = knobs.editor.before.size
        scale = SIDE / max(width, height)
        self.knobs, self.size = knobs, (max(1, round(width * scale)), max(1, round(height * scale)))
        canvas = Canvas.fitting(
            self.size, [one.framed(Frame(scale), self.size) for one in knobs.extremes()], 1.1
        )
        stretch = np.array([self.size[0] / width, self.size[1] / height], np.float32)

        def losses(angles: Tensor, target: Tensor, weights: Tensor) -> list[Tensor]:
            controls, widths = knobs.editor(ops, knobs.changes(ops, angles))
            return [ops.sum(weights * multi_scale_errors(canvas(controls * stretch, widths * scale), target))]

        self._objective = value_and_gradient(losses)

    def __call__(
        self, ink: Array, seed: int = 0, tick: Callable[[], None] = lambda: None
    ) -> tuple[list[Rule], float]:
        """The rules that best give this ink, and the share of it that they leave unexplained."""
        target = resized(ink, self.size)

        def run(start: Array, weights: Sequence[float], first_step: float) -> Run:
            shares = np.array(weights, np.float32) / np.float32(sum(weights))
            return lbfgs(lambda angles: self._objective(angles, target, shares), start, first_step)

        starts = self.knobs.starts(STARTS, 1, seed)
        rough = raced([run(start, (1, 1, 0.5, 0.1, 0), FIRST_STEP) for start in starts], COARSE_STEPS, tick)
        fine = raced([run(rough.angles, (0, 0, 1, 1, 1), FIRST_STEP / 10)], FINE_STEPS, tick)
        return self.knobs.rules(fine.angles), fine.loss


def multi_scale_errors(ink: Tensor, target: Tensor) -> Tensor:
    """For each of `BLURS`, the squared difference as a share of the target's square."""
    errors = []
    for blur in BLURS:
        down, across = (_blurring(side, blur) for side in ink.shape)
        gap, whole = (ops.matmul(ops.matmul(down, image), across.T) for image in (ink - target, target))
        errors.append(ops.sum(gap * gap) / (ops.sum(whole * whole) + 1e-9))
    return ops.stack(errors)


def _blurring(side: int, blur: float) -> Array:
    """A Gaussian blur along one axis as a matrix, with no more rows than the blur leaves detail for."""
    gaps = np.arange(0, side, blur)[:, None] - np.arange(side)
    return np.asarray(np.exp(-0.5 * (gaps / blur) ** 2) * (np.abs(gaps) < 4 * blur) / blur, np.float32)
