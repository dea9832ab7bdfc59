"""From a canvas and its styles to a styled picture: coarse to fine, then in windows; or in one pass."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

import cv2
import numpy as np

from parade.ink.geometry import Array, Size
from parade.ink.picture import Picture
from parade.models.style import adain, decoder, gatys, swap
from parade.models.style.descent import descend
from parade.models.style.goal import Judge, Layers, Weights, mixed, towards
from parade.models.style.view import MARGIN, View, framed
from parade.models.vgg import VGG
from parade.pipelines.settings.style import USUAL_SIZE, StyleSettings
from parade.pipelines.style.canvas import Canvas, as_levels, as_pixels, rescaled, sized, windows

GOALS = {"gatys": gatys.goal, "swap": swap.goal, "adain": adain.goal}
STEPS = {"gatys": (56, 16), "swap": (30, 20), "adain": (50, 20)}
"""At 256 px square or less, and at 512 px or more."""
DETAIL_STEPS = 8
DETAIL_STRENGTH, DETAIL_SMOOTHNESS = 0.3, 30
"""So few steps can reach all of a painting's fine contrast only as speckle."""
GENTLE_STEPS = 14
"""A long descent holds the content more firmly for so many steps, since it never mends their damage."""
COARSEST = 96**2
WINDOW = 512
CARTOON_SIZE = 256
"""A cartoon takes only its colours from the styled picture, which can therefore be small."""

Styles = Sequence[tuple[Canvas, float]]


@dataclass(frozen=True, eq=False)
class State:
    picture: Picture
    """So far, at the size now being worked on."""
    done: float
    losses: Sequence[float] = ()
    """The total, content, style and total-variation losses at that size."""


class Painter:
    def __init__(self, arrays: Layers, settings: StyleSettings, parameters: Layers | None = None) -> None:
        self.settings, self.judge = settings, Judge(VGG(arrays, settings.pooling, fast=True))
        self.weights = Weights(settings.content_weight, settings.style_weight, settings.tv_weight)
        self._decoder = decoder.Decoder(self.judge.vgg, parameters) if parameters else None
        self._moments: dict[tuple[Canvas, int], Layers] = {}

    def states(self, content: Canvas, styles: Styles) -> Iterator[State]:
        """After each step. The last is the result, of the content's size unless it is for a cartoon."""
        if self.settings.preset == "cartoon" and content.area > CARTOON_SIZE**2:
            content = content.at(sized(content.size, CARTOON_SIZE**2))
        if self._decoder:
            yield from self._decoded(self._decoder, content, styles)
            return
        plan, whole = self.plan(content), min(content.area, self.settings.paint_size**2)
        doublings = int(np.ceil(np.log(content.area / whole) / np.log(4)))
        larger = [sized(content.size, area) for area in np.geomspace(whole, content.area, doublings + 1)[1:]]
        costs = [
            sum(width * height * steps for (width, height), steps in plan),
            *(0.6 * DETAIL_STEPS * self.settings.effort * width * height for width, height in larger),
        ]
        picture = content.rgb
        for number, cost in enumerate(costs):
            if number:
                stage = self._detailed(content.at(larger[number - 1]), picture, styles)
            else:
                stage = self.coarse_to_fine(content, styles, plan)
            for state in stage:
                picture = state.picture
                yield State(picture, (sum(costs[:number]) + cost * state.done) / sum(costs), state.losses)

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
            hold, gentle = 1.5 ** (len(plan) - 1 - number), GENTLE_STEPS * (steps >= 3 * GENTLE_STEPS)
            for factor, count in ((4 * hold, gentle), (hold, steps - gentle)):
                weights = Weights(
                    factor * self.weights.content, self.weights.style, strength * self.weights.smoothness
                )
                path = descend(self.judge.objective(view, goal, weights), start, view.wraps)
                for start, losses in islice(path, count):
                    spent += canvas.area
                    yield State(as_levels(start), spent / total, losses)
            earlier = start - plain

    def scaled(self, style: Canvas, area: int) -> Canvas:
        """A style at the size that suits content of this area. It is enlarged only up to the usual size."""
        return style.at(
            sized(style.size, min(area * self.settings.style_scale**2, max(style.area, USUAL_SIZE**2)))
        )

    def _detailed(self, content: Canvas, coarse: Picture, styles: Styles) -> Iterator[State]:
        """The picture enlarged, and given the painting's fine texture one window at a time."""
        picture, strength = rescaled(coarse, content.size, content.wraps), self.settings.strength
        enlarged = content.showing(picture.copy())
        whole = averaged(self.judge, enlarged, "grams", gatys.SHALLOW)
        styled = [(self.scaled(style, content.area), share) for style, share in styles]
        grams = mixed([(averaged(self.judge, s, "grams", gatys.SHALLOW), share) for s, share in styled])
        parts, steps = windows(content, WINDOW), max(2, round(self.settings.effort * DETAIL_STEPS))
        wanted = towards(whole, grams, DETAIL_STRENGTH * strength)
        weights = replace(self.weights, smoothness=DETAIL_SMOOTHNESS * strength * self.weights.smoothness)
        for number, window in enumerate(parts, 1):
            if (view := view_of(enlarged.part(window))).mask.any():
                goal = gatys.detail_goal(self.judge, view, whole, wanted)
                objective = self.judge.objective(view, goal, weights)
                noise = np.random.default_rng([self.settings.seed, number]).normal(
                    0, 0.004, view.pixels.shape
                )
                # Not from the picture so far: where windows overlap, the texture would be added twice.
                start = view.pixels + strength * noise.astype(np.float32)
                change = next(islice(descend(objective, start), steps - 1, None))[0] - view.pixels
                window.lay(picture, view.pixels + _texture(change))
            yield State(picture, number / len(parts))

    def _decoded(self, network: decoder.Decoder, content: Canvas, styles: Styles) -> Iterator[State]:
        for style, _ in styles:
            if (style, content.area) not in self._moments:
                scaled = self.scaled(style, min(content.area, self.settings.paint_size**2))
                self._moments[style, content.area] = averaged(self.judge, scaled, "moments", decoder.LAYERS)
        wanted = mixed([(self._moments[style, content.area], share) for style, share in styles])
        strength, random = self.settings.strength, np.random.default_rng(self.settings.seed)
        noise = random.integers(256, size=content.mask.shape, dtype=np.uint8)
        base = cv2.transform(content.rgb, colour_change(content, styles, strength))
        if content.area <= 2 * WINDOW**2:
            inputs = decoder_inputs(content, base, noise, strength)
            top, (width, height) = MARGIN * content.wraps, content.size
            yield State(
                as_levels(network.paint(inputs, wanted)[0][0, top : top + height, top : top + width]), 1
            )
            return
        picture, parts = base.copy(), windows(content, WINDOW)
        own = averaged(self.judge, content, "moments", decoder.LAYERS)
        for number, window in enumerate(parts, 1):
            inputs = decoder_inputs(content.part(window), base[window.place], noise[window.place], strength)
            window.lay(
                picture, network.paint(inputs, wanted, own)[0][0, : len(window.rows), : len(window.columns)]
            )
            yield State(picture, number / len(parts))


def _texture(change: Array) -> Array:
    """Its fine lightness. Each window would move the broad tones its own way, and fine hue is speckle."""
    light = change.mean(2)
    return np.asarray(cv2.GaussianBlur(light, (0, 0), 0.6) - cv2.GaussianBlur(light, (0, 0), 3))[..., None]


def view_of(canvas: Canvas) -> View:
    return View(as_pixels(canvas.rgb), as_pixels(canvas.mask), canvas.wraps)


def decoder_inputs(
    content: Canvas, base: Picture, noise: Picture, strength: float, rim: int = decoder.RIM
) -> dict[str, Array]:
    """`base` is the content recoloured, and `noise` one plane of random levels."""
    view = view_of(content)
    framing = view.framing
    planes = {"content": view.pixels, "base": as_pixels(base), "noise": 3 * as_pixels(noise)[..., None] - 1.5}
    pads = [(0, 0), (rim, rim), (rim, rim), (0, 0)]
    inputs = {name: np.pad(framed(pixels, framing), pads, "symmetric") for name, pixels in planes.items()}
    return inputs | {"mask": np.pad(framing["mask"], pads), "strength": np.array(strength, np.float32)}


def averaged(judge: Judge, canvas: Canvas, kind: str, layers: Sequence[str]) -> Layers:
    """The `grams` or `moments` of a picture of any size, from at most 16 of its windows."""
    if canvas.area <= 2 * WINDOW**2:
        return judge.measure(view_of(canvas), **{kind: layers})[kind]
    every = windows(canvas, WINDOW)
    every = [window for window in every if canvas.mask[window.place].any()] or every
    parts = [canvas.part(every[n]) for n in np.random.default_rng(0).permutation(len(every))[:16]]
    sizes = np.array([part.mask.sum() + 1 for part in parts], np.float32)
    found = [judge.measure(view_of(part), **{kind: layers})[kind] for part in parts]
    mean = mixed(list(zip(found, sizes / sizes.sum(), strict=True)))
    if kind == "moments":
        squares = [{name: (pair**2).sum(0) for name, pair in one.items()} for one in found]
        for name, square in mixed(list(zip(squares, sizes / sizes.sum(), strict=True))).items():
            mean[name][1] = np.sqrt(np.maximum(square - mean[name][0] ** 2, 1e-4))
    return mean


def colour_change(content: Canvas, styles: Styles, strength: float) -> Array:
    """The 3x4 matrix, on levels, that gives the content the mean and covariance of the styles' colours."""
    (mean, spread), shares = content.colours(), [share for _, share in styles]
    centre, wanted = (
        np.average(each, 0, shares) for each in zip(*(s.colours() for s, _ in styles), strict=True)
    )
    linear = gatys.transport(spread, wanted)
    change = np.column_stack([linear, centre - linear @ mean])
    return np.asarray(np.eye(3, 4) + strength * (change - np.eye(3, 4)))


def recoloured(content: Canvas, styles: Styles, strength: float) -> Array:
    return as_pixels(cv2.transform(content.rgb, colour_change(content, styles, strength)))
