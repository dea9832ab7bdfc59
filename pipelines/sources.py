"""From what a user names (a folder, a picture, a bundled character) to drawings."""

from pathlib import Path
from typing import TypeAlias

import parade.drawings
from parade.errors import ParadeError
from parade.ink.drawing import Character, Drawing
from parade.ink.folder import pictures_in, read_character, read_sketch

Source: TypeAlias = str | Path | Character
SketchSource: TypeAlias = str | Path | Drawing

BUNDLE = Path(parade.drawings.__file__).parent
BUNDLED = ("giraffe", "dragon", "flower")


def load(source: Source) -> Character:
    """A standard folder of drawings, one picture, or a bundled character's name."""
    if isinstance(source, Character):
        return source
    path = Path(source)
    if path.is_file():
        return Character(path.stem, ("picture",), (read_sketch(path),))
    if path.is_dir():
        return read_character(path)
    if str(source) in BUNDLED:
        return read_character(BUNDLE / source)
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
