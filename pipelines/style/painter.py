"""From a canvas and its styles to a styled picture: coarse to fine, then enlarged; or in one pass."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, starmap

import numpy as np

from parade.ink.geometry import Size
from parade.ink.picture import Picture
from parade.models.style import adain, gatys, swap
from parade.models.style.descent import descend
from parade.models.style.goal import Judge, Layers, Weights
from parade.models.style.view import View
from parade.models.vgg import VGG
from parade.pipelines.settings.style import StyleSettings
from parade.pipelines.style.canvas import Canvas, as_levels, rescaled, sized
from parade.pipelines.style.decoding import Decoding
from parade.pipelines.style.enlarging import enlarged
from parade.pipelines.style.measures import Styles, recoloured, suited, view_of

GOALS = {"gatys": gatys.goal, "swap": swap.goal, "adain": adain.goal}
STEPS = {"gatys": (32, 44), "swap": (30, 20), "adain": (50, 20)}
"""At 256 px square or less, and at 512 px or more."""
SOFTNESS = 0.7
"""Of ReLU's gradient."""
GENTLE_STEPS = 16
"""A descent holds the content more firmly for about so many steps, since it never mends their damage."""
COARSEST = 96**2
CARTOON_SIZE = 256
"""A cartoon takes only its colours from the styled picture, which can therefore be small."""


@dataclass(frozen=True, eq=False)
class State:
    picture: Picture
    """So far, at the size now being worked on."""
    done: float
    losses: Sequence[float] = ()
    """The total, content, style and total-variation losses at that size."""


class Painter:
    def __init__(self, arrays: Layers, settings: StyleSettings, parameters: Layers | None = None) -> None:
        self.settings, self.judge = settings, Judge(VGG(arrays, settings.pooling, SOFTNESS, fast=True))
        self.weights = Weights(settings.content_weight, settings.style_weight, settings.tv_weight)
        self._decoding = Decoding(self.judge, parameters, settings) if parameters else None

    def states(self, content: Canvas, styles: Styles) -> Iterator[State]:
        """After each step. The last is the result, of the content's size unless it is for a cartoon."""
        if self.settings.preset == "cartoon" and content.area > CARTOON_SIZE**2:
            content = content.at(sized(content.size, CARTOON_SIZE**2))
        if self._decoding:
            yield from starmap(State, self._decoding.pictures(content, styles))
            return
        plan = self.plan(content)
        share = 1 if plan[-1][0] == content.size else 0.9
        for state in self.coarse_to_fine(content, styles, plan):
            yield replace(state, done=share * state.done)
        if share < 1:
            painted = content.at(plan[-1][0]).showing(state.picture)
            for picture, done in enlarged(painted, content, styles, self.settings):
                yield State(picture, 1 - (1 - share) * (1 - done))

    def plan(self, content: Canvas) -> list[tuple[Size, int]]:
        """Each size at which the picture is painted whole, and its steps."""
        whole, usual = min(content.area, self.settings.paint_size**2), STEPS[self.settings.chosen]
        areas = [whole / 4**n for n in range(5, -1, -1) if not n or whole / 4**n >= COARSEST]
        steps = self.settings.effort * np.interp(np.sqrt(areas), (256, 512), usual)
        return [(sized(content.size, area), max(2, round(n))) for area, n in zip(areas, steps, strict=True)]

    def coarse_to_fine(
        self, content: Canvas, styles: Styles, plan: list[tuple[Size, int]]
    ) -> Iterator[State]:
        settings, spent, total = self.settings, 0, sum(w * h * steps for (w, h), steps in plan)
        strength, earlier = settings.strength, None
        for number, (size, steps) in enumerate(plan):
            canvas = content.at(size)
            start = plain = recoloured(canvas, styles, strength)
            # Only the change is enlarged, so the content's detail, which a coarser size lacked, is there too.
            if earlier is not None:
                start = plain + rescaled(earlier, size, content.wraps)
            # Flat paper has no gradient that tells one place from another.
            noise = np.random.default_rng([settings.seed, number]).standard_normal(start.shape, np.float32)
            start, view = start + 0.004 * strength * noise, view_of(canvas)
            blend = [(view_of(self.scaled(style, canvas.area)), share) for style, share in styles]
            goal = GOALS[settings.chosen](
                self.judge, view, View(start, view.mask, view.wraps), blend, strength
            )
            # A coarse picture has few features to hold its layout, and the finer sizes cannot bring it back.
            hold = 1.5 ** (len(plan) - 1 - number)
            weights = Weights(
                hold * self.weights.content, self.weights.style, strength * self.weights.smoothness
            )
            objective = self.judge.objective(view, goal, weights, min(GENTLE_STEPS, steps / 6))
            for pixels, losses in islice(descend(objective, start, view.wraps), steps):
                spent += canvas.area
                yield State(as_levels(pixels), spent / total, losses)
            earlier = pixels - plain

    def scaled(self, style: Canvas, area: int) -> Canvas:
        """A style at the size that suits content of this area."""
        return suited(style, area * self.settings.style_scale**2)
