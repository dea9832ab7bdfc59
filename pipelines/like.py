"""From a file's record of its origin to the same character again, or to close relatives of it."""

from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any

import numpy as np

from parade.errors import ParadeError
from parade.ink.drawing import Drawing
from parade.ink.export.origin import read_origin
from parade.pipelines.model import Model
from parade.pipelines.origin import COLOURS
from parade.pipelines.settings.base import Settings
from parade.pipelines.settings.draw import DrawSettings
from parade.pipelines.settings.files import DrawFileSettings

RELATIVES = 12
"""How many `--like` gives by default."""


def draw_options(settings: DrawSettings) -> dict[str, Any]:
    """What `Model.draw` takes of the settings."""
    return {field.name: getattr(settings, field.name) for field in fields(DrawSettings)}


def changed(settings: Settings) -> dict[str, Any]:
    """The settings that are not at their default."""
    default = type(settings)()
    return {name: value for name, value in vars(settings).items() if value != getattr(default, name)}


@dataclass(frozen=True, eq=False)
class Recalled:
    """How to draw the character in a file."""

    name: str
    sketches: list[Path | Drawing]
    settings: DrawFileSettings

    def again(self, number: int) -> tuple[str, int]:
        """The name and the take of the character itself."""
        return self.name, self.settings.take

    def relative(self, seed: int, number: int) -> tuple[str, int]:
        take = np.random.default_rng([seed, self.settings.take, number + 1]).integers(1, 2**40)
        return f"{self.name}-like-{number + 1:02}", int(take)


def recall(path: Path, model: Model, sketches: list[Path | Drawing], wanted: DrawFileSettings) -> Recalled:
    """The file's own settings, except for those that `wanted` changes. Its seed and number always hold."""
    origin, changes = read_origin(path), changed(wanted)
    try:
        colours = {} if changes.keys() & COLOURS else origin["colours"]
        printing = {} if changes.keys() & {"size", "dpi", "print_size"} else origin["print"]
        which = {"seed": origin["settings"]["seed"], "first": origin["number"]}
        which["n"] = 1 if origin["varied"] else None
        settings = DrawFileSettings(**origin["settings"] | printing | colours | changes | which)
        digest, sketch = origin["model"], origin["sketch"]
    except (KeyError, TypeError, ParadeError) as error:
        raise ParadeError(
            f"{path}: this is not one character from a model. Give a file from draw."
        ) from error
    if digest != model.stored.digest:
        raise ParadeError(f"{path}: another model drew this. Give that model.")
    if len(sketches) > 1:
        sketches = [given for given in sketches if given.name == sketch] or sketches
    if len(sketches) != bool(sketch):
        cure = f"the sketch {sketch}. Give that one" if sketch else "the model's own drawings. Give no sketch"
        raise ParadeError(f"{path}: it was drawn from {cure} after the model.")
    return Recalled(path.stem, sketches, settings)
