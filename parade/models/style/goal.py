"""What every method asks of a picture: certain features at one layer, and certain statistics at others."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import count, repeat
from typing import Any

import numpy as np

from parade.ink.geometry import Array
from parade.models.backend import Tensor, compiled, keras, value_and_gradient
from parade.models.lbfgs import Objective
from parade.models.style.view import Blend, Framing, View, framed, seen
from parade.models.vgg import VGG, relative_error

ops = keras.ops

Layers = dict[str, Array]

FIRMER = 5
"""How many times its usual weight the content gains at the start of a gentle descent."""


def moments(features: Tensor, weights: Tensor) -> Tensor:
    """Each channel's mean and standard deviation: (2, channels)."""
    mean = ops.mean(features * weights, (0, 1, 2))
    return ops.stack([mean, ops.sqrt(ops.mean(ops.square(features - mean) * weights, (0, 1, 2)) + 1e-4)])


@dataclass(frozen=True, eq=False)
class Goal:
    features: Layers
    """The content loss is the distance from these, and the style loss from the statistics."""
    content_weight: float
    grams: Layers = field(default_factory=dict)
    moments: Layers = field(default_factory=dict)


@dataclass(frozen=True)
class Weights:
    """Of the losses, each as a multiple of the method's usual one."""

    content: float = 1.0
    style: float = 1.0
    smoothness: float = 1.0


class Judge:
    """Measures pictures with one network. Each size of picture is compiled once."""

    def __init__(self, vgg: VGG) -> None:
        self.vgg = vgg
        self._measures: dict[str, Callable[[Tensor, Tensor], Tensor]] = {
            "features": lambda features, weights: features,
            "weights": lambda features, weights: weights,
            "grams": vgg.gram,
            "moments": moments,
        }
        self._measurers: dict[str, Callable[..., dict[str, Layers]]] = {}
        self._gradient = value_and_gradient(self._losses)

    def measure(self, view: View, **asked: Sequence[str]) -> dict[str, Layers]:
        """`features`, `weights`, `grams` or `moments`, in one pass: `measure(view, grams=["relu1_1"])`."""
        if str(asked) not in self._measurers:
            self._measurers[str(asked)] = compiled(partial(self._measured, asked))
        return self._measurers[str(asked)](view.pixels, view.framing)

    def blended(self, styles: Blend, kind: str, layers: Sequence[str]) -> Layers:
        """The styles' `grams` or `moments`, mixed."""
        return mixed([(self.measure(view, **{kind: layers})[kind], share) for view, share in styles])

    def objective(self, view: View, goal: Goal, weights: Weights, gentle: float = 0) -> Objective:
        """From pixels to the total, content, style and total-variation losses, and the total's gradient.

        With `gentle`, the content weighs more at first, and the excess falls to 1/e in so many calls.
        """
        targets = {"features": goal.features, "grams": goal.grams, "moments": goal.moments}
        fixed = keras.tree.map_structure(
            partial(ops.convert_to_tensor, sparse=False), (view.framing, targets)
        )
        holds = (1 + FIRMER * np.exp(-call / gentle) for call in count()) if gentle else repeat(1)

        def evaluate(pixels: Array) -> tuple[Sequence[float], Array]:
            factors = (
                next(holds) * weights.content * goal.content_weight,
                weights.style,
                0.3 * weights.smoothness,
            )
            return self._gradient(pixels, *fixed, list(np.array(factors, np.float32)))

        return evaluate

    def _measured(self, asked: Mapping[str, Sequence[str]], pixels: Tensor, framing: Framing) -> Any:
        found, weights = seen(self.vgg, pixels, framing, [name for names in asked.values() for name in names])
        return {kind: {n: self._measures[kind](found[n], weights[n]) for n in asked[kind]} for kind in asked}

    def _losses(self, pixels: Tensor, framing: Framing, targets: Any, factors: Any) -> list[Tensor]:
        found, weights = seen(self.vgg, pixels, framing, [name for kind in targets.values() for name in kind])
        content = sum(
            relative_error(found[name] * ops.sqrt(weights[name]), target * ops.sqrt(weights[name]))
            for name, target in targets["features"].items()
        )
        errors = [
            relative_error(self._measures[kind](found[name], weights[name]), target)
            for kind in ("grams", "moments")
            for name, target in targets[kind].items()
        ]
        parts = [content, sum(errors) / len(errors), total_variation(framed(pixels, framing))]
        return [sum(f * part for f, part in zip(factors, parts, strict=True)) + overflow(pixels), *parts]


def total_variation(images: Tensor) -> Tensor:
    """Of one picture: the mean squared step between neighbouring pixels, down plus across."""
    # As plain rows, since slicing an array whose last axis is so short takes ten times as long.
    _, height, width, count = images.shape
    rows = ops.reshape(images, (height, width * count))
    return ops.mean(ops.square(rows[1:] - rows[:-1])) + ops.mean(
        ops.square(rows[:, count:] - rows[:, :-count])
    )


def overflow(pixels: Tensor) -> Tensor:
    """A penalty on colours that no file can hold, which L-BFGS cannot simply clip."""
    return 10 * ops.mean(ops.square(pixels - ops.clip(pixels, 0, 1)))


def mixed(parts: Sequence[tuple[Layers, float]]) -> Layers:
    return {name: sum(share * layers[name] for layers, share in parts) for name in parts[0][0]}  # type: ignore[misc]


def towards(own: Layers, other: Layers, strength: float) -> Layers:
    return mixed([(own, 1 - strength), (other, strength)])
