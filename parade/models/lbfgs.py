"""Limited-memory BFGS (Nocedal, 1980) for functions so costly that each call must count."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from typing import TypeAlias

import numpy as np

from parade.ink.compiled import kernel
from parade.ink.geometry import Array

Objective: TypeAlias = Callable[[Array], tuple[Sequence[float], Array]]
"""From a point to its losses, of which the first is minimised, and that one's gradient."""
Pairs: TypeAlias = Sequence[tuple[Array, Array, float]]
"""The latest moves, each with the change that it made to the gradient, and the product of the two."""
Map: TypeAlias = Callable[[Array], Array]


def lbfgs(
    objective: Objective,
    start: Array,
    first_step: float = 0.01,
    history: int = 20,
    guess: Callable[[Pairs], Map] = lambda pairs: np.asarray,
    boldness: float = 1,
) -> Iterator[tuple[Array, Sequence[float]]]:
    """The best point so far and its losses, after each call of `objective`, without end.

    The first move is `first_step` long, as a root mean square. A move that raises the loss is taken back
    and shortened; there is no other line search. It keeps `2 * history` copies of the point.
    `guess` gives the inverse Hessian, but for a factor, in the directions that the pairs say nothing of.
    That factor is the usual one, which suits the stiffest direction, times `boldness`.
    """
    point, (losses, gradient) = start, objective(start)
    pairs: deque[tuple[Array, Array, float]] = deque(maxlen=history)
    reach = 1.0
    while True:
        yield point, losses
        move = -reach * _newton(gradient, pairs, first_step, guess(pairs), boldness)
        new_losses, new_gradient = objective(point + move)
        change = new_gradient - gradient
        if (product := _dot(move, change)) > 1e-6 * (_dot(move, move) * _dot(change, change)) ** 0.5:
            pairs.append((move, change, product))
        if new_losses[0] < losses[0]:
            point, losses, gradient, reach = point + move, new_losses, new_gradient, min(1, 4 * reach)
        else:
            reach /= 2


def _newton(gradient: Array, pairs: Pairs, first_step: float, guess: Map, boldness: float) -> Array:
    """The two-loop recursion: the gradient times the estimate of the inverse Hessian."""
    if not pairs:
        step = guess(gradient)
        return step * (first_step / ((_dot(step, step) / step.size) ** 0.5 or 1))
    step, shares = gradient.copy(), []
    for move, change, product in reversed(pairs):
        shares.append(_dot(move, step) / product)
        _add(step, -shares[-1], change)
    _, change, product = pairs[-1]
    step = np.multiply(guess(step), boldness * product / _dot(change, guess(change)), order="C")
    for (move, change, product), share in zip(pairs, reversed(shares), strict=True):
        _add(step, share - _dot(change, step) / product, move)
    return step


@kernel
def _add(total: Array, factor: float, values: Array) -> None:
    """In one pass, where NumPy takes two. `total` is contiguous."""
    into, flat = total.reshape(-1), values.ravel()
    for n in range(len(into)):
        into[n] += into.dtype.type(factor) * flat[n]


def _dot(a: Array, b: Array) -> float:
    return float(np.vdot(a, b))
