"""From what a user names (a folder, a picture, a bundled character) to drawings."""

from collections.abc import Sequence
from pathlib import Path
from typing import TypeAlias

import parade.drawings
from parade.errors import ParadeError
from parade.ink.drawing import Character, Drawing
from parade.ink.folder import pictures_in
from parade.ink.reading.names import chosen_order
from parade.ink.reading.survey import KRITA, Survey, survey

Source: TypeAlias = str | Path | Character
SketchSource: TypeAlias = str | Path | Drawing

BUNDLE = Path(parade.drawings.__file__).parent
BUNDLED = ("giraffe", "dragon", "flower")
ONE_STAGE = "there is only one stage. Use folders such as 1-body, 2-mane, or layers, or give --stages."


def load(source: Source, stages: str | Sequence[str] | None = None) -> Character:
    """A folder of drawings, one file, or a bundled character's name.

    `stages` chooses the stages and their order, as names or as one string with commas between them.
    """
    if not isinstance(source, Character):
        return surveyed(source, stages).character()
    if not stages:
        return source
    order = chosen_order(Path(source.name), source.stages, _listed(stages))
    drawings = (Drawing(d.name, tuple(d.stages[index] for index in order)) for d in source.drawings)
    return Character(source.name, tuple(source.stages[index] for index in order), tuple(drawings))


def load_staged(source: Source, stages: str | Sequence[str] | None = None) -> Character:
    """As `load`, for the tasks that need two stages or more."""
    character = load(source, stages)
    if len(character.stages) < 2:
        where = character.name if isinstance(source, Character) else source
        is_krita = any(path.suffix.lower() == ".kra" for path in (Path(where), *Path(where).glob("*")))
        raise ParadeError(f"{where}: {KRITA if is_krita else ONE_STAGE}")
    return character


def surveyed(source: str | Path, stages: str | Sequence[str] | None = None) -> Survey:
    """As much as can be read, with the faults of the rest."""
    return survey(located(source), _listed(stages))


def _listed(stages: str | Sequence[str] | None) -> list[str]:
    names = stages.split(",") if isinstance(stages, str) else stages or ()
    return [name.strip() for name in names if name.strip()]


def located(source: str | Path) -> Path:
    if Path(source).is_file() or Path(source).is_dir():
        return Path(source)
    if str(source) in BUNDLED:
        return BUNDLE / source
    raise ParadeError(f"{source}: there is no such folder or file. Give one, or one of {', '.join(BUNDLED)}.")


def bundled_sketches(name: str) -> list[Path]:
    """Three first stages of a bundled character that are not among its drawings."""
    if name not in BUNDLED:
        raise ParadeError(f"{name}: no such character is bundled. Choose from {', '.join(BUNDLED)}.")
    return list(pictures_in(BUNDLE / "sketches" / name).values())


def expanded(sketches: tuple[SketchSource, ...]) -> list[Path | Drawing]:
    """The sketches, with each folder replaced by its pictures."""
    found: list[Path | Drawing] = []
    for sketch in sketches:
        if isinstance(sketch, Drawing):
            found.append(sketch)
        else:
            found += pictures_in(Path(sketch)).values() if Path(sketch).is_dir() else [Path(sketch)]
    return found
