"""What is to be learned: from drawings or from A|B pairs, a lesson for each layer."""

import hashlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Protocol

from parade.augment.examples import Example, examples_of
from parade.augment.pairs import TRAINING, ColourPairs, Pairs
from parade.augment.recipe import EXPRESSIVE, Recipe
from parade.errors import ParadeError
from parade.ink.drawing import Character, Drawing
from parade.ink.geometry import Array
from parade.ink.picture import Picture
from parade.pipelines.paper import FixedPairs
from parade.pipelines.settings.train import TrainSettings
from parade.pipelines.side_by_side import SideBySide, side_by_side
from parade.pipelines.sources import Source, load_staged


class Lesson(Protocol):
    planes: int

    def batch(self, step: int) -> tuple[Array, Array]: ...

    def unseen(self, number: int) -> tuple[Array, Array]: ...

    def shown(self, inputs: Array, planes: Array | None = None) -> Picture: ...


@dataclass(frozen=True, eq=False)
class Course:
    name: str
    stages: tuple[str, ...]
    settings: TrainSettings
    lesson: Callable[[int], Lesson]
    """For the stage with this index."""
    sources: tuple[str, ...]
    """For each stage, a digest of all the pictures up to it."""
    sketches: tuple[Drawing, ...] = ()
    examples: tuple[Example, ...] = ()
    recipe: Recipe | None = None

    @property
    def run(self) -> str:
        """Changes whenever the drawings or the settings do."""
        return _digest(repr((self.stages, self.sources, self.settings, self.recipe)).encode())


def course_of(source: Source, settings: TrainSettings, recipe: Recipe | None) -> Course:
    if pairs := side_by_side(source):
        return _of_pairs(pairs, replace(settings, preset="paper", pairs=len(pairs.paths)))
    character = trainable(source)
    character = merged(character) if settings.direct else character
    examples, seed = examples_of(character), settings.seed
    warps = recipe or (EXPRESSIVE if settings.preset == "paper" else TRAINING)

    def lesson(index: int) -> Lesson:
        if settings.preset == "paper":
            return FixedPairs.warped(character, index, warps, settings.pairs, seed)
        kind = ColourPairs if examples[0].layers[index].is_colouring else Pairs
        return kind(examples, index, warps, settings.batch, settings.crop, seed)

    sources = [repr([(drawing.name, drawing.size) for drawing in character.drawings])]
    for index in range(len(character.stages)):
        sources.append(
            _digest(sources[-1].encode(), *(d.stages[index].tobytes() for d in character.drawings))
        )
    sketches = tuple(Drawing(drawing.name, drawing.stages[:1]) for drawing in character.drawings)
    return Course(
        character.name, character.stages, settings, lesson, tuple(sources[1:]), sketches, examples, warps
    )


def trainable(source: Source) -> Character:
    """The character, if there is a layer to learn and every drawing has lines, or at last colour, in each."""
    character = load_staged(source)
    where = source if isinstance(source, str | Path) else character.name
    coloured = any(drawing.layers[-1].is_colouring for drawing in character.drawings)
    for drawing in character.drawings:
        for stage, layer in zip(character.stages, drawing.layers, strict=True):
            if coloured and stage == character.stages[-1]:
                if not layer.is_colouring:
                    raise ParadeError(
                        f"{where}: {drawing.name} adds no flat colour in {stage}. Colour it like the others."
                    )
            elif layer.is_colouring:
                raise ParadeError(
                    f"{where}: {drawing.name} is coloured in {stage}. Make colour the last stage."
                )
            elif not len(layer.strokes):
                raise ParadeError(
                    f"{where}: {drawing.name} adds no lines in {stage}. Draw some, or remove it."
                )
    return character


def last_lines(character: Character) -> int:
    """The index of the last stage that is not a colouring."""
    return len(character.stages) - 1 - character.drawings[0].layers[-1].is_colouring


def merged(character: Character) -> Character:
    """The character with all its layers of lines as one."""
    last = last_lines(character)
    if last < 2:
        return character
    stages = (character.stages[0], "+".join(character.stages[1 : last + 1]), *character.stages[last + 1 :])
    drawings = tuple(Drawing(d.name, (d.stages[0], *d.stages[last:])) for d in character.drawings)
    return Character(character.name, stages, drawings)


def _of_pairs(pairs: SideBySide, settings: TrainSettings) -> Course:
    way = -1 if settings.reverse else 1
    digest = hashlib.sha256()
    # Every file is read now, so that a bad one is not found hours into the run.
    for number in range(len(pairs.paths)):
        for half in pairs.pair(number):
            digest.update(half.tobytes())

    def lesson(index: int) -> Lesson:
        return FixedPairs(lambda number: pairs.pair(number)[::way], len(pairs.paths), settings.seed)

    return Course(pairs.name, ("A", "B")[::way], settings, lesson, (digest.hexdigest(),) * 2)


def _digest(*parts: bytes) -> str:
    digest = hashlib.sha256()
    for part in parts:
        digest.update(part)
    return digest.hexdigest()
