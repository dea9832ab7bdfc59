"""The paper preset: whole pictures at 256 px, a fixed dataset, and no draft."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache

import cv2
import numpy as np
from numpy.random import Generator

from parade.augment.colour import free_edges, palette_for, planes_of
from parade.augment.examples import Example
from parade.augment.flats import flat_fills
from parade.augment.mend import Mended
from parade.augment.recipe import Recipe
from parade.augment.resample import letterbox, place, warp_stages
from parade.ink.colouring import nearest_colour
from parade.ink.drawing import Character, Drawing
from parade.ink.geometry import Array
from parade.ink.layer import BLACK, Layer, Pen
from parade.ink.picture import Picture, flattened, resized, size_of, widened
from parade.ink.render import inked, render
from parade.pipelines.chain import Painter, Registered, traced_finely
from parade.pipelines.settings.draw import DrawSettings

SIZE = 256
JITTER = 286
WHITE = np.full((SIZE, SIZE), 255, np.uint8)


class FixedPairs:
    """Epochs over `count` pairs of pictures, with Hesse's jitter: a flip, 286 px, and a crop to 256."""

    planes = 3

    def __init__(self, pair: Callable[[int], Sequence[Picture]], count: int, seed: int) -> None:
        self._pair, self._count, self._seed = pair, count, seed
        self._enlarged = lru_cache(1000)(lambda n: [resized(flattened(p), (JITTER, JITTER)) for p in pair(n)])

    @classmethod
    def warped(cls, character: Character, index: int, recipe: Recipe, count: int, seed: int) -> "FixedPairs":
        """Of stage `index` and the one before, as they will be seen when drawing: black lines on white."""
        plain = [_on_white(drawing) for drawing in character.drawings]

        def pair(number: int) -> Sequence[Picture]:
            drawing = plain[number % len(plain)]
            warp = recipe.sample(np.random.default_rng([seed, number]), 1.0, drawing)
            return warp_stages(drawing, place(drawing, warp, (SIZE, SIZE)))[index - 1 : index + 1]

        return cls(pair, count, seed)

    def batch(self, step: int) -> tuple[Array, Array]:
        epoch, turn = divmod(step, self._count)
        number = int(np.random.default_rng([self._seed, epoch]).permutation(self._count)[turn])
        rng = np.random.default_rng([self._seed, step, 1])
        (x, y), facing = rng.integers(JITTER - SIZE + 1, size=2), rng.choice([-1, 1])
        crops = (picture[y : y + SIZE, x : x + SIZE] for picture in self._enlarged(number))
        a, b = (_planes(crop if facing > 0 else cv2.flip(crop, 1)) for crop in crops)
        return _with_noise(a, rng)[None], b[None]

    def unseen(self, number: int) -> tuple[Array, Array]:
        """A pair without jitter, which is how training never sees it."""
        a, b = (_planes(picture) for picture in self._pair(number % self._count))
        return _with_noise(a, np.random.default_rng(number)), b

    def shown(self, inputs: Array, planes: Array | None = None) -> Picture:
        return _picture(inputs[..., :3] if planes is None else planes)


class PaperChain:
    """Adds layers with no draft. What the generator adds to its input is traced, and inked with the pen."""

    def __init__(self, examples: tuple[Example, ...], painters: Mapping[int, Painter]) -> None:
        self._examples, self._painters = examples, painters

    def add(
        self, sketch: Registered, earlier: Sequence[Layer], index: int, rng: Generator, settings: DrawSettings
    ) -> Mended:
        frame = letterbox(sketch.canvas, (SIZE, SIZE))
        pen = Pen(sketch.pen.width * frame.scale)
        lines = Layer.joined([sketch.layer, *earlier]).framed(frame).penned(Pen(1, sketch.pen.colour), Pen(1))
        made = translated(self._painters[index], inked(WHITE, [lines]), rng)
        if self._examples[0].layers[index].is_colouring:
            palette = palette_for(self._examples)
            labels = nearest_colour(made.reshape(-1, 3), np.vstack([(255, 255, 255), palette])).reshape(
                SIZE, SIZE
            )
            layer = flat_fills(
                planes_of(labels, len(palette)),
                lines,
                pen.width,
                palette,
                free_edges(self._examples),
            )
        else:
            under = render(lines, (SIZE, SIZE))
            layer = traced_finely(np.maximum(1 - made.min(-1) / np.float32(255), under), pen.width, under)
        return Mended(
            layer.penned(Pen(1, BLACK), Pen(1, sketch.pen.colour)).framed(frame.inverse),
            len(layer.strokes),
            0,
        )


def translated(painter: Painter, picture: Picture, rng: Generator) -> Picture:
    """The generator's picture B for a picture A, at A's size."""
    return resized(_picture(painter(_with_noise(_planes(picture), rng))), size_of(picture))


def _on_white(drawing: Drawing) -> Drawing:
    if drawing.pen.colour == BLACK and drawing.paper.min() == 255:
        return drawing
    stages = [np.full(drawing.size[::-1], 255, np.uint8)]
    for layer in drawing.layers:
        stages.append(inked(stages[-1], [layer.penned(drawing.pen, Pen(drawing.pen.width))]))
    return Drawing(drawing.name, tuple(widened(stage, 3) for stage in stages[1:]))


def _planes(picture: Picture) -> Array:
    return np.asarray(widened(resized(flattened(picture), (SIZE, SIZE)), 3) * np.float32(1 / 255))


def _picture(planes: Array) -> Picture:
    return np.asarray(np.nan_to_num(planes) * 255 + 0.5, np.uint8)


def _with_noise(planes: Array, rng: Generator) -> Array:
    inputs = cv2.cvtColor(planes, cv2.COLOR_RGB2RGBA)
    inputs[..., 3] = rng.random((SIZE, SIZE), np.float32)
    return np.asarray(inputs)
