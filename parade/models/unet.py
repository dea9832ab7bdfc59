"""The quick preset's generator, as a function of its weights. It draws without Keras; `pix2pix` trains it."""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

from parade.ink.geometry import Array
from parade.models import plain

GAIN = 3.0
LINE_LOGITS, COLOUR_LOGITS = (-3.0, 3.0), (-4.0, 1.0)
"""What an untrained generator gives off its draft and on it.

A colouring's draft is often wrong by whole areas, but any one other colour is unlikely.
"""


def shapes(width: int, planes: int) -> list[tuple[int, ...]]:
    """Of each block's kernel and then its bias."""
    down = pairwise((1 + planes, width, 2 * width, 4 * width, 4 * width))
    up = ((4 * width, 4 * width), (8 * width, 2 * width), (4 * width, width))
    return [
        *(shape for given, made in down for shape in ((4, 4, given, made), (made,))),
        *(shape for given, made in up for shape in ((4, 4, made, given), (made,))),
        *((3, 3, 2 * width, width), (width,), (4, 4, planes, width), (planes,)),
    ]


def logits(inputs: Any, weights: Sequence[Any], ops: Any) -> Any:
    """From (B, H, W, 1 + planes) to (B, H, W, planes). Height and width are multiples of 16."""
    x, skips, weight = inputs, [], iter(weights).__next__
    for _ in range(4):
        x = ops.leaky_relu(ops.conv(x, weight(), 2, "same") + weight(), 0.2)
        skips.append(x)
    for skip in skips[-2::-1]:
        x = ops.concatenate([ops.relu(ops.conv_transpose(x, weight(), 2, "same") + weight()), skip], -1)
    x = ops.relu(ops.conv(x, weight(), 1, "same") + weight())
    change = ops.conv_transpose(x, weight(), 2, "same") + weight()
    off, on = LINE_LOGITS if change.shape[-1] == 1 else COLOUR_LOGITS
    return GAIN * change + off + (on - off) * inputs[..., 1:]


def painter(weights: Sequence[Array]) -> Callable[[Array], Array]:
    """From one (H, W, 1 + planes) input to (H, W, planes) coverage."""

    def paint(inputs: Array) -> Array:
        with plain.one_thread():
            return plain.sigmoid(logits(inputs[None], weights, plain)[0])

    return paint
