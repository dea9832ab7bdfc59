"""Warped, aligned, square stages on demand: as arrays, as an endless iterator, or as `tf.data`."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count
from typing import Any

import numpy as np

from parade.augment.figure import per_drawing
from parade.augment.recipe import Recipe
from parade.augment.resample import place, warp_stages
from parade.errors import ParadeError
from parade.ink.drawing import Character, Drawing
from parade.ink.geometry import Array
from parade.ink.picture import Picture, channels, ink_of, narrowed, resized, widened
from parade.ink.trace import pen_width
from parade.pipelines.recipes import recipe_for
from parade.pipelines.settings.vary import DATASET_SIZE, DatasetSettings
from parade.pipelines.sources import Source, load
from parade.pipelines.workers import in_order

TRACING_PEN = 4.0
"""A drawing is reduced before it is traced, as long as its pen stays this many pixels wide."""


@dataclass(frozen=True, eq=False)
class Samples:
    """Sample `i` depends on the seed and `i` alone. The drawings take turns."""

    character: Character
    settings: DatasetSettings
    recipe: Recipe
    turns: tuple[int, ...]
    """The numbers of the drawings that are sampled."""
    held_out: tuple[int, ...]
    """The numbers of the drawings for validation."""
    channels: tuple[int, ...]
    """That each stage needs."""

    @classmethod
    def of(cls, character: Character, settings: DatasetSettings, recipe: Recipe) -> "Samples":
        """With the recipe exactly as given."""
        everyone = tuple(range(len(character.drawings)))
        settings = replace(settings, size=settings.size or DATASET_SIZE)
        return cls(
            character, settings, recipe, everyone, _held_out(character, settings), _channels(character)
        )

    @property
    def train(self) -> "Samples":
        return replace(self, turns=tuple(turn for turn in self.turns if turn not in self.held_out))

    @property
    def validation(self) -> "Samples":
        if not self.held_out:
            raise ParadeError("No drawings are set aside. Give a share of them as validation.")
        return replace(self, turns=self.held_out)

    @property
    def shape(self) -> tuple[int, int, int, int]:
        """Of one sample: stages, height, width, and 1, 3 or 4 channels."""
        side = self.settings.size or DATASET_SIZE
        return len(self.character.stages), side, side, self.channels[-1]

    def origin(self, number: int) -> tuple[int, int]:
        """The sample's drawing, and its number among all samples, whichever split they are in."""
        rounds, turn = divmod(number, len(self.turns))
        return self.turns[turn], rounds * len(self.character.drawings) + self.turns[turn]

    def pictures(self, number: int) -> list[Picture]:
        (turn, number), side, settings = self.origin(number), self.shape[1], self.settings
        drawing = _lightened(
            self.character.drawings[turn], self.channels, None if settings.resample else side
        )
        warp = self.recipe.sample(np.random.default_rng([settings.seed, number]), settings.strength, drawing)
        stages = warp_stages(drawing, place(drawing, warp, (side, side)), not settings.resample)
        return [widened(stage, count) for stage, count in zip(stages, self.channels, strict=True)]

    def stacked(self, pictures: list[Picture]) -> Array:
        return np.stack([widened(picture, self.channels[-1]) for picture in pictures]).reshape(self.shape)

    def __getitem__(self, number: int) -> Array:
        """A uint8 array of `shape`."""
        return self.stacked(self.pictures(number))

    def __iter__(self) -> Iterator[Array]:
        """Without end."""
        return map(self.__getitem__, count())

    def arrays(self, n: int) -> Array:
        """The first `n`, as one array, made on all cores."""
        return np.fromiter(in_order(self.__getitem__, n), np.dtype((np.uint8, self.shape)), n)

    def tf_data(self) -> Any:
        """An endless `tf.data.Dataset` of the same samples in the same order."""
        import tensorflow as tf

        # Our settings of TensorFlow must be made before its first operation.
        import parade.models.backend  # noqa: F401

        def made(number: Any) -> Any:
            return tf.ensure_shape(tf.numpy_function(lambda i: self[int(i)], [number], tf.uint8), self.shape)

        return tf.data.Dataset.counter().map(made, num_parallel_calls=tf.data.AUTOTUNE, deterministic=True)


def samples(
    source: Source, settings: DatasetSettings | None = None, *, recipe: Recipe | None = None
) -> Samples:
    """What `dataset` writes, with no files. Learned warps learn from the training drawings alone."""
    character, settings = load(source), settings or DatasetSettings()
    held_out = _held_out(character, settings)
    known = [drawing for turn, drawing in enumerate(character.drawings) if turn not in held_out]
    return Samples.of(character, settings, recipe_for(settings, known, character.stages, recipe))


def _held_out(character: Character, settings: DatasetSettings) -> tuple[int, ...]:
    total = len(character.drawings)
    if not settings.validation:
        return ()
    if total < 2:
        raise ParadeError(
            f"{character.name}: one drawing cannot be split. Add more, or leave validation out."
        )
    count = min(max(1, round(settings.validation * total)), total - 1)
    return tuple(sorted(np.random.default_rng(settings.seed).permutation(total)[:count].tolist()))


def _channels(character: Character) -> tuple[int, ...]:
    """Lines stay grey beside a coloured stage, which makes them three times cheaper to draw and to write."""

    def needed(stage: Picture) -> int:
        return channels(narrowed(stage) if channels(stage) == 3 else stage)

    needs = [[needed(stage) for stage in drawing.stages] for drawing in character.drawings]
    return tuple(np.maximum.accumulate(np.max(needs, 0)).tolist())


@per_drawing
def _lightened(drawing: Drawing, counts: tuple[int, ...], side: int | None) -> Drawing:
    """With no more channels than `counts`, and no larger than tracing for a result of `side` needs."""
    stages = [
        narrowed(stage) if count == 1 else stage for stage, count in zip(drawing.stages, counts, strict=True)
    ]
    step = 1
    if side and max(drawing.size) >= 2 * side:
        step = max(1, int(min(max(drawing.size) / side, pen_width(ink_of(stages[0])) / TRACING_PEN)))
    size = max(1, round(drawing.size[0] / step)), max(1, round(drawing.size[1] / step))
    return Drawing(drawing.name, tuple(resized(stage, size) for stage in stages))
