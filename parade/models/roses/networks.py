"""The encoder, the decoder and the discriminators. Pictures are (B, size, size, 3), from -1 to 1."""

import math
from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from parade.models.backend import Network, Tensor, keras
from parade.models.roses.blocks import Block, Enlarge, modulated
from parade.models.roses.plan import STYLE, Plan

ops = keras.ops

FEATURES = 128
"""The diversity head sees the spread of this many features."""
TONES = (1.2, 0.6, 0.3, 0.0, -0.4, -0.9)
"""The greys that a shallow decoder's palette starts from. The first is the same in every style."""


def encoder(plan: Plan, rng: Generator) -> Network:
    """From pictures to their content, a list of maps from an eighth of the size up, and style codes."""
    pictures = keras.Input((plan.size, plan.size, 3))
    half, quarter, x = _trunk(pictures, plan, rng)
    channels = x.shape[-1]
    for _ in range(1 + plan.deep):
        x = _residual(x, Block(rng, channels, 3))
    pooled = ops.mean(Block(rng, channels, 4, 2)(x), (1, 2))
    if not plan.deep:
        # How far the first features reach is a short way to a picture's colours, wherever they are.
        pooled = ops.concatenate([pooled, *(ops.max(m, (1, 2)) - 1 for m in (half, quarter))], -1)
    style = Block(rng, STYLE, linear=True)(Block(rng, channels)(pooled))
    return keras.Model(pictures, [[x] if plan.deep else [x, quarter, half], style])


def decoder(plan: Plan, rng: Generator) -> Network:
    """From content and style codes to pictures. It has no noise inputs, so an animation holds still."""
    maps = [(plan.size // down, plan.width * down // 2) for down in ((8,) if plan.deep else (8, 4, 2))]
    x, *finer = content = [keras.Input((side, side, channels)) for side, channels in maps]
    code = style = keras.Input((STYLE,))
    for _ in range(5 if plan.deep else 1):
        style = Block(rng, 4 * plan.width)(style)

    def styled(x: Tensor, channels: int = 0) -> Tensor:
        x = modulated(rng, x, style, channels or x.shape[-1])
        # A shift as well as a scale, by which a short training finds colour sooner.
        return x if plan.deep else x + 0.3 * Block(rng, x.shape[-1], linear=True)(style)[:, None, None]

    for level in range(3 if plan.deep else 2):
        for _ in range(1 + plan.deep):
            x = _residual(x, styled)
        x = Enlarge()(styled(x, x.shape[-1] // 2))
        if finer:
            x = (x + finer[level]) / math.sqrt(2)
    if plan.deep:
        return keras.Model([content, code], _bounded(modulated(rng, styled(x), style, 3, linear=True)))
    # Each pixel chooses among a few colours, and the style mixes those. Fills then come out flat and clean.
    choices = Enlarge(unfold=True)(modulated(rng, styled(x), style, 4 * len(TONES), linear=True))
    paper = Block(rng, 3, linear=True)(0 * style)
    tints = ops.concatenate([paper, Block(rng, 3 * len(TONES) - 3, linear=True)(style)], -1)
    tints = ops.reshape(tints, (-1, len(TONES), 3))
    palette = _bounded(0.3 * tints + np.array(TONES, np.float32)[:, None])
    return keras.Model([content, code], ops.einsum("bhwk,bkc->bhwc", ops.softmax(2 * choices), palette))


def _bounded(x: Tensor) -> Tensor:
    """Nearly clipped, so that clean white paper is easy to hit, and an overshoot still has a gradient."""
    return 0.95 * ops.clip(x, -1, 1) + 0.05 * x


def discriminator(plan: Plan, rng: Generator) -> Network:
    """From pictures to three sets of logits: for each patch, for each picture, and one for the batch.

    The last is the diversity head, which sees only how much the pictures differ from one another.
    """
    pictures = keras.Input((plan.size, plan.size, 3))
    x, channels = _trunk(pictures, plan, rng)[-1], 4 * plan.width
    local = Block(rng, 1, 3, linear=True)(x)
    while x.shape[1] > 4:
        x = Block(rng, channels, 4, 2)(x)
    x = keras.layers.Flatten()(x)
    whole = Block(rng, 1, linear=True)(Block(rng, channels)(x))
    spread = ops.sqrt(ops.var(Block(rng, FEATURES)(x), 0, keepdims=True) + 1e-8)
    return keras.Model(pictures, [local, whole, Block(rng, 1, linear=True)(spread)])


def style_discriminator(rng: Generator) -> Network:
    """The logit that a style code was drawn from N(0, I), and not encoded from a picture."""
    code = keras.Input((STYLE,))
    return keras.Model(code, Block(rng, 1, linear=True)(Block(rng, 32)(Block(rng, 32)(code))))


def _trunk(x: Tensor, plan: Plan, rng: Generator) -> list[Tensor]:
    """Features at a half, a quarter and an eighth of the size."""
    found = []
    if plan.deep:
        x = Block(rng, plan.width // 2, 1)(x)
    for channels in (plan.width, 2 * plan.width, 4 * plan.width):
        if plan.deep:
            x = _residual(x, Block(rng, x.shape[-1], 3))
        x = Block(rng, channels, 4, 2)(x)
        found.append(x)
    return found


def _residual(x: Tensor, block: Callable[[Tensor], Tensor]) -> Tensor:
    return (x + block(x)) / math.sqrt(2)
