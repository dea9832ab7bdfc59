"""Where a wallpaper's or an animation's characters come from: models, drawings or finished pictures."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, fields
from functools import cache, lru_cache
from pathlib import Path
from typing import TypeAlias

import numpy as np

from parade.augment.figure import figure_frame
from parade.augment.recipe import Recipe
from parade.augment.warp import Warp
from parade.errors import ParadeError
from parade.ink.drawing import Character, Drawing
from parade.ink.figure import Figure
from parade.ink.folder import read_sketch
from parade.ink.lift import figure_in
from parade.ink.picture import paper_colour
from parade.pipelines.model import Model
from parade.pipelines.publish import RECORD
from parade.pipelines.recipes import recipe_for
from parade.pipelines.settings.draw import DrawSettings
from parade.pipelines.settings.scene import CastSettings
from parade.pipelines.settings.vary import WarpSettings
from parade.pipelines.sources import Source, expanded, load
from parade.pipelines.stored import model_in

CastSource: TypeAlias = Source | Model
Maker: TypeAlias = Callable[[int], Figure]

CANVAS = 256
"""Only a character's strokes are used, so the model need not ink it any larger."""


@dataclass(frozen=True, eq=False)
class Supply:
    """Read and checked, with nothing drawn yet, so that it can be sent to a worker."""

    label: str
    """The model's digest, or the name of the drawings."""
    source: Model | Character | list[Path]
    recipe: Recipe | None = None
    """None for finished pictures, which are used as they are."""

    def identity(self) -> object:
        return self.label, self.source.stored if isinstance(self.source, Model) else self.source, self.recipe

    def maker(self, settings: CastSettings) -> Maker:
        """From a number to a figure. It remembers the latest."""
        if isinstance(self.source, list):
            return _from_pictures(self.source)
        assert self.recipe
        if isinstance(self.source, Model):
            drawer = self.source.drawer(None, _drawing(settings), self.recipe)
            return lru_cache(512)(lambda number: drawer(number, 0).figure)
        return _from_drawings(self.source, self.recipe, settings)


def supply_of(source: CastSource, settings: CastSettings) -> Supply:
    found = source if isinstance(source, Model | Character) else _found(source)
    if isinstance(found, Model):
        return Supply(found.stored.digest, found, found.recipe(_drawing(settings), False))
    if isinstance(found, Character):
        return Supply(found.name, found, recipe_for(settings, found.drawings, found.stages))
    if settings.expression or settings.recipe_file or settings.learned is not None:
        raise ParadeError(f"{source}: finished pictures are not warped. Give a model or drawings in stages.")
    return Supply(Path(str(source)).resolve().name, found)


def warped(figure: Figure, warp: Warp) -> Figure:
    """In the same units and with the same pen."""
    frame = figure_frame(figure.points)
    return figure.moved(lambda points: frame.inverse(warp(frame(points))))


def _found(source: str | Path) -> Model | Character | list[Path]:
    path = Path(source)
    if model_in(path):
        return Model.load(path)
    has_folders = path.is_dir() and any(p.is_dir() and p.name != "preview" for p in path.glob("[!._]*"))
    if has_folders or not path.exists():
        return load(source)
    if not (path / RECORD).exists():
        # Loose files are stages if they can be read so, and otherwise each is a finished character.
        with suppress(ParadeError):
            if len((character := load(source)).stages) > 1:
                return character
    return [Path(str(file)).absolute() for file in expanded((path,))]


def _drawing(settings: CastSettings) -> DrawSettings:
    warps = {field.name: getattr(settings, field.name) for field in fields(WarpSettings)}
    return DrawSettings(**warps, size=CANVAS, draft_only=settings.draft_only)


def _from_drawings(character: Character, recipe: Recipe, settings: CastSettings) -> Maker:
    @cache
    def original(drawing: Drawing) -> Figure:
        layers = dict(zip(character.stages, drawing.layers, strict=True))
        is_picture = len(layers) == 1
        return (
            _traced(drawing, drawing.name)
            if is_picture
            else Figure.of(layers, paper_colour(drawing.stages[0]))
        )

    @lru_cache(maxsize=512)
    def make(number: int) -> Figure:
        drawing = character.drawings[number % len(character.drawings)]
        rng = np.random.default_rng([settings.seed, number])
        return warped(original(drawing), recipe.sample(rng, settings.strength, drawing))

    return make


def _from_pictures(files: list[Path]) -> Maker:
    @lru_cache(maxsize=512)
    def read(file: Path) -> Figure:
        return _traced(read_sketch(file), file)

    return lambda number: read(files[number % len(files)])


def _traced(drawing: Drawing, label: object) -> Figure:
    if figure := figure_in(drawing):
        return figure
    raise ParadeError(f"{label}: this is not line art, or lines over flat colour. Remove it, or its shading.")
