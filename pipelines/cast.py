"""The characters of a wallpaper or an animation: from models, drawings or finished pictures."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import TypeAlias

import numpy as np

from parade.augment.recipe import EXPRESSIVE
from parade.augment.register import Outline, register
from parade.augment.resample import figure_frame
from parade.augment.warp import Warp
from parade.errors import ParadeError
from parade.ink.drawing import Character, Drawing
from parade.ink.figure import Figure
from parade.ink.folder import read_sketch
from parade.ink.geometry import Frame, as_complex, as_points
from parade.ink.lift import figure_in
from parade.ink.picture import paper_colour
from parade.pipelines.model import Model
from parade.pipelines.output import RECORD
from parade.pipelines.settings.scene import CastSettings
from parade.pipelines.sources import Source, expanded, load
from parade.pipelines.stored import DESCRIPTION

CastSource: TypeAlias = Source | Model

SAMPLE = 5
"""The first this many of a kind set its usual pen and proportions."""
RELATIVE = 0.45
"""The strength of the warp that makes a further figure from one that is already drawn."""
CANVAS = 256
"""Only a character's strokes are used, so the model need not ink it any larger."""


@dataclass(frozen=True, eq=False)
class Kind:
    """An endless supply of one character."""

    label: str
    """The model's digest, or the name of the drawings."""
    make: Callable[[int], Figure]
    is_fixed: bool = False
    """Finished pictures, which are used as they are."""

    @cached_property
    def sample(self) -> list[Figure]:
        return [self.make(number) for number in range(SAMPLE)]

    @cached_property
    def pen(self) -> float:
        """As a share of a figure's longer side."""
        return float(np.median([figure.pen.width / figure.extent.max() for figure in self.sample]))


class Cast:
    """Figures by number. Each is centred on (0, 0), has a longer side of 1 and its kind's usual pen.

    It remembers the latest that it drew, so keep one while trying layouts and colours.
    """

    def __init__(self, sources: Sequence[CastSource], settings: CastSettings) -> None:
        if not sources:
            raise ParadeError("There is nothing to draw. Give a model, or a folder of drawings or pictures.")
        self.settings = settings
        self.kinds = [_kind(source, settings) for source in sources]

    @cached_property
    def extent(self) -> tuple[float, float]:
        """The usual width and height."""
        extents = [figure.extent / figure.extent.max() for kind in self.kinds for figure in kind.sample]
        width, height = np.mean(extents, axis=0).tolist()
        return width, height

    @property
    def paper(self) -> tuple[int, int, int]:
        return self.kinds[0].sample[0].paper

    def figure(self, kind: int, number: int, relative: int = 0, in_step: bool = False) -> Figure:
        """Any `relative` but 0 is warped once more. `in_step` turns it to face as its kind's first does."""
        source = self.kinds[kind]
        figure = source.make(number)
        if relative and not source.is_fixed:
            rng = np.random.default_rng([self.settings.seed, number, relative])
            figure = warped(figure, EXPRESSIVE.sample(rng, RELATIVE * self.settings.strength))
        scale = 1 / float(figure.extent.max())
        frame = Frame.taking(np.mean(figure.box, axis=0), (0, 0), scale)
        figure = figure.moved(frame, source.pen / figure.pen.width)
        return mirrored(figure) if in_step and _is_opposite(source.sample[0], source.make(number)) else figure


def warped(figure: Figure, warp: Warp) -> Figure:
    """In the same units and with the same pen."""
    frame = figure_frame(figure.points)
    return figure.moved(lambda points: frame.inverse(warp(frame(points))))


def mirrored(figure: Figure) -> Figure:
    """About x = 0."""
    return figure.moved(lambda points: as_points(-as_complex(points).conj()))


@lru_cache(maxsize=256)
def _is_opposite(first: Figure, other: Figure) -> bool:
    return register([Outline.of(first.ink.strokes)], Outline.of(other.ink.strokes))[0].mirrored


def _kind(source: CastSource, settings: CastSettings) -> Kind:
    if isinstance(source, Model):
        return _from_model(source, settings)
    if isinstance(source, Character):
        return _from_drawings(source, settings)
    path = Path(source)
    for folder in (path, path / "model"):
        if (folder / DESCRIPTION).is_file():
            return _from_model(Model.load(folder), settings)
    has_folders = path.is_dir() and any(p.is_dir() and p.name != "preview" for p in path.glob("[!._]*"))
    if has_folders or not path.exists():
        return _from_drawings(load(source), settings)
    if not (path / RECORD).exists():
        # Loose files are stages if they can be read so, and otherwise each is a finished character.
        with suppress(ParadeError):
            if len((character := load(source)).stages) > 1:
                return _from_drawings(character, settings)
    return _from_pictures(path)


def _from_model(model: Model, settings: CastSettings) -> Kind:
    options = {"seed": settings.seed, "strength": settings.strength, "draft_only": settings.draft_only}

    @lru_cache(maxsize=512)
    def make(number: int) -> Figure:
        return next(model.draw(first=number, n=1, size=CANVAS, **options)).figure  # type: ignore[arg-type]

    return Kind(model.stored.training["run"][:16], make)


def _from_drawings(character: Character, settings: CastSettings) -> Kind:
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
        warp = EXPRESSIVE.sample(np.random.default_rng([settings.seed, number]), settings.strength)
        return warped(original(character.drawings[number % len(character.drawings)]), warp)

    return Kind(character.name, make)


def _from_pictures(path: Path) -> Kind:
    files = [Path(str(file)) for file in expanded((path,))]

    @lru_cache(maxsize=512)
    def read(file: Path) -> Figure:
        return _traced(read_sketch(file), file)

    return Kind(path.resolve().name, lambda number: read(files[number % len(files)]), is_fixed=True)


def _traced(drawing: Drawing, label: object) -> Figure:
    if figure := figure_in(drawing):
        return figure
    raise ParadeError(f"{label}: this is not line art, or lines over flat colour. Remove it, or its shading.")
