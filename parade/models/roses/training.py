"""The losses, and a step of training in both directions. Side 0 is domain A and side 1 is domain B."""

from collections.abc import Sequence
from types import SimpleNamespace
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from parade.ink.geometry import Array
from parade.models.backend import Network, Tensor, assign, input_gradient, keras, training_step, values_of
from parade.models.roses.disguise import disguised, draw_disguises
from parade.models.roses.generators import Generators
from parade.models.roses.networks import discriminator, style_discriminator
from parade.models.roses.perceptual import distance
from parade.models.roses.plan import STYLE, Plan
from parade.models.trainer import adversarial
from parade.models.vgg import VGG

ops = keras.ops

STYLE_PRIOR = 2.0
R1_EVERY = 16
GRID = 16
"""Cells along a picture's side, for the coarse noise and for comparing outlines."""


class Batch(NamedTuple):
    """What one direction learns from in one step. All that is random is here."""

    views: Tensor
    """ONE picture of the source domain, augmented many ways: one style, many contents."""
    real: Tensor
    """As many different pictures of the target domain."""
    styles: Tensor
    disguises: Tensor
    noise: Tensor

    @classmethod
    def of(cls, views: Array, real: Array, plan: Plan, rng: Generator) -> "Batch":
        styles = rng.standard_normal((len(views), STYLE), np.float32)
        disguises = draw_disguises(rng, 2 * len(views), plan.size, plan.disguise).reshape(2, len(views), -1)
        grain, blotches = (rng.standard_normal((side, side, 3), np.float32) for side in (plan.size, GRID))
        blotches = blotches.repeat(plan.size // GRID, 0).repeat(plan.size // GRID, 1)
        return cls(views, real, styles, disguises, plan.noise * (grain + blotches))


class Trainer:
    def __init__(self, plan: Plan, seed: int, vgg: VGG | None = None) -> None:
        """Without `vgg`, the cycle has no perceptual loss."""
        rng = np.random.default_rng([seed, 1])
        self._plan, self._vgg = plan, vgg
        self._generators, self._averaged = Generators(plan, seed), Generators(plan, seed)
        self._judges = [discriminator(plan, rng) for _ in range(2)]
        self._style_judges = [style_discriminator(rng) for _ in range(2)]
        adam = {"learning_rate": plan.learning_rate, "beta_1": 0.0, "beta_2": 0.99}
        self._parts = [
            (
                _together(self._generators.networks),
                keras.optimizers.Adam(**adam, use_ema=True, ema_momentum=plan.averaging),
            ),
            (_together(self._judges + self._style_judges), keras.optimizers.Adam(**adam)),
        ]
        self._step = training_step(self._losses, self._parts)
        self._regularise = training_step(self._r1, self._parts[1:])
        self._variables = [v for part, adam in self._parts for v in part.trainable_variables + adam.variables]

    def step(self, batches: Sequence[Batch], number: int, pace: float = 1) -> list[float]:
        """Learn from a batch from A to B and one from B to A, at `pace` times the learning rate.

        Returns the generators' loss, the discriminators', and the mean squared error of the cycles.
        """
        for _, adam in self._parts:
            adam.learning_rate = pace * self._plan.learning_rate
        if self._plan.r1 and number % R1_EVERY == 0:
            self._regularise(*batches)
        return self._step(*batches)

    @property
    def averaged(self) -> Generators:
        """The generators with their weights averaged over the last steps. These are the result."""
        self._parts[0][1].finalize_variable_values(_together(self._averaged.networks).trainable_variables)
        return self._averaged

    @property
    def state(self) -> list[Array]:
        """All that training needs to go on exactly where it was."""
        return values_of(self._variables)

    @state.setter
    def state(self, values: list[Array]) -> None:
        assign(self._variables, values)

    def _losses(self, *batches: Batch) -> list[Tensor]:
        there, back = (self._direction(side, batch) for side, batch in enumerate(batches))
        return [one + other for one, other in zip(there, back, strict=True)]

    def _direction(self, source: int, batch: Batch) -> tuple[Tensor, Tensor, Tensor]:
        plan, target = self._plan, 1 - source
        encoders, decoders = self._generators.encoders, self._generators.decoders
        content, style = encoders[source](batch.views)
        made = decoders[target]([content, batch.styles])
        sent = plan.feedback * made + (1 - plan.feedback) * ops.stop_gradient(made)
        if plan.noise:
            # Where the real pictures are grey, a tint could only be a message that spares the style its work.
            is_grey = ops.max(ops.std(batch.real, -1)) < 0.05
            sent = ops.where(is_grey, ops.mean(sent, -1, keepdims=True), sent)
        made_content, made_style = encoders[target](sent + batch.noise)
        # Each view comes back in the style of another, so a style code that held its pose would mislead.
        # The views are drawn independently, which makes a turn by one as good as any shuffle.
        returned = decoders[source]([made_content, ops.roll(style, 1, 0)])
        cycle = ops.mean(ops.square(returned - batch.views))

        real, fake = (self._judged(target, x, batch.disguises[i]) for i, x in enumerate((batch.real, made)))
        contests = [adversarial(*logits) for logits in zip(real, fake, strict=True)]
        contests.append(adversarial(*map(self._style_judges[source], (batch.styles, style))))
        weights = (1, 1, plan.diversity, STYLE_PRIOR)
        fooling, judging = (
            sum(weight * loss for weight, loss in zip(weights, losses, strict=True))
            for losses in zip(*contests, strict=True)
        )
        loss = (
            fooling
            + plan.consistency * ops.mean(ops.var(style, 0))
            + plan.cycle * cycle
            + plan.recovery * ops.mean(ops.square(made_style - batch.styles))
        )
        if self._vgg:
            loss += plan.perceptual * ops.mean(distance(self._vgg, returned, batch.views))
        if plan.outline:
            loss += plan.outline * outline_distance(made, batch.views)
        return loss, judging, cycle

    def _judged(self, side: int, pictures: Tensor, disguises: Tensor) -> list[Tensor]:
        return list(self._judges[side](disguised(pictures, disguises) if self._plan.disguise else pictures))

    def _r1(self, *batches: Batch) -> list[Tensor]:
        """The squared slope of the discriminators at real pictures, weighted for the steps that skip it."""

        def penalty(side: int, batch: Batch) -> Tensor:
            def score(pictures: Tensor) -> Tensor:
                local, whole, _ = self._judged(side, pictures, batch.disguises[0])
                return ops.sum(ops.mean(local, (1, 2)) + whole)

            return ops.mean(ops.sum(ops.square(input_gradient(score, batch.real)), (1, 2, 3)))

        # The optimiser wants a gradient for every weight, and the slopes do not depend on all of them.
        nothing = 0 * sum(ops.sum(weight) for weight in self._parts[1][0].trainable_variables)
        return [R1_EVERY * self._plan.r1 / 2 * (penalty(1, batches[0]) + penalty(0, batches[1])) + nothing]


def outline_distance(one: Tensor, other: Tensor) -> Tensor:
    """One less the correlation of where two batches have edges, cell by cell, whatever their colours."""

    def edges(x: Tensor) -> Tensor:
        slopes = sum(ops.square(x - ops.roll(x, 1, axis)) for axis in (1, 2))
        cell = x.shape[1] // GRID
        strength = ops.reshape(ops.sqrt(ops.mean(slopes, -1) + 1e-3), (-1, GRID, cell, GRID, cell))
        grid = ops.mean(strength, (2, 4))
        grid = grid - ops.mean(grid, (1, 2), keepdims=True)
        return grid * ops.rsqrt(ops.sum(ops.square(grid), (1, 2), keepdims=True) + 1e-6)

    return 1 - ops.mean(ops.sum(edges(one) * edges(other), (1, 2)))


def _together(networks: Sequence[Network]) -> Network:
    """Networks that go down one loss."""
    return SimpleNamespace(trainable_variables=[v for n in networks for v in n.trainable_variables])
