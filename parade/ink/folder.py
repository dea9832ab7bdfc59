"""Reading the standard folder, `<n>-<stage>/<drawing>.png`, and single sketches."""

import re
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from parade.errors import ParadeError
from parade.ink.drawing import Character, Drawing, changes
from parade.ink.files import PICTURE_SUFFIXES, read_picture
from parade.ink.picture import Picture, channels, ink_of, size_of, widened

STAGE_NAME = re.compile(r"(\d+)[-_. ]*(.*)")
LITTER = {"thumbs.db", "desktop.ini", "__macosx", "icon\r"}
NOTES = {".txt", ".md", ".json", ".toml"}
LAYOUT = "Save each drawing under one name in a folder for each stage, as 1-body/a.png and 2-mane/a.png."


def read_sketch(path: Path) -> Drawing:
    return Drawing(path.stem, (_read_inked(path),))


def read_character(folder: Path) -> Character:
    """Every drawing in the folder. A file that cannot be used is an error, never skipped."""
    stages = _stage_folders(folder)
    files = [pictures_in(stage) for stage in stages.values()]
    names = sorted({name for found in files for name in found}, key=_natural)
    for name in names:
        example = next(found[name] for found in files if name in found)
        for stage, found in zip(stages.values(), files, strict=True):
            if name not in found:
                raise ParadeError(
                    f"{stage / example.name}: this stage is missing. Add it, or remove {example}."
                )
    with ThreadPoolExecutor() as pool:
        drawings = tuple(pool.map(_read_drawing, [[found[name] for found in files] for name in names]))
    return Character(folder.resolve().name, tuple(stages), drawings)


def pictures_in(folder: Path) -> dict[str, Path]:
    """A folder's pictures in natural order, by their names without case or extension."""
    found: dict[str, Path] = {}
    for path in _entries(folder):
        if path.is_dir() or path.suffix.lower() not in PICTURE_SUFFIXES:
            raise ParadeError(f"{path}: this is not a picture. Save it as PNG, or move it out of the folder.")
        name = unicodedata.normalize("NFC", path.stem).casefold().strip()
        if name in found:
            raise ParadeError(f"{path}: {found[name].name} has the same name. Rename or remove one of them.")
        found[name] = path
    if not found:
        raise ParadeError(f"{folder}: there are no pictures in this folder. {LAYOUT}")
    return found


def _natural(name: str) -> list[str | int]:
    return [int(part) if part.isdecimal() else part for part in re.split(r"(\d+)", name.casefold())]


def _entries(folder: Path) -> list[Path]:
    """What the artist put in the folder: not the system's litter, notes, or our own previews."""
    entries = [
        path
        for path in folder.iterdir()
        if not path.name.startswith(".")
        and path.name.lower() not in LITTER
        and not (path.name == "preview" if path.is_dir() else path.suffix.lower() in NOTES)
    ]
    return sorted(entries, key=lambda path: _natural(path.name))


def _stage_folders(folder: Path) -> dict[str, Path]:
    numbered: dict[int, tuple[str, Path]] = {}
    for path in _entries(folder):
        match = STAGE_NAME.fullmatch(path.name)
        if not match or not path.is_dir():
            raise ParadeError(f"{path}: this is not a numbered stage folder. {LAYOUT}")
        number, name = int(match[1]), unicodedata.normalize("NFC", match[2] or path.name)
        for other, (other_name, other_path) in numbered.items():
            if number == other or name == other_name:
                raise ParadeError(f"{path}: {other_path.name} has the same number or name. Rename one.")
        numbered[number] = name, path
    if not numbered:
        raise ParadeError(f"{folder}: there are no drawings in this folder. {LAYOUT}")
    return dict(numbered[number] for number in sorted(numbered))


def _read_inked(path: Path) -> Picture:
    picture = read_picture(path)
    if (ink_of(picture) > 0.5).sum() < 16:
        raise ParadeError(f"{path}: the picture is blank. Save it again with its ink showing.")
    return picture


def _read_drawing(paths: list[Path]) -> Drawing:
    stages = [_read_inked(path) for path in paths]
    for earlier, path, before, after in zip(paths, paths[1:], stages, stages[1:], strict=False):
        if size_of(after) != size_of(before):
            sizes = ["{} x {}".format(*size_of(stage)) for stage in (after, before)]
            raise ParadeError(
                f"{path}: it is {sizes[0]} px, but {earlier} is {sizes[1]}. Save every stage on one canvas."
            )
        kept, added, lost = changes(before, after)
        if lost.sum() > (kept > 0.5).sum():
            raise ParadeError(
                f"{path}: most lines of {earlier} are missing or have moved. "
                "Save each stage with the earlier ones showing, in the same place."
            )
        if ((added > 0.5) & (kept < 0.2)).sum() < 4:
            raise ParadeError(
                f"{path}: it adds no ink to {earlier}. Save it with its new layer showing, "
                "and number the stages in the order they were drawn."
            )
    count = max(channels(stage) for stage in stages)
    return Drawing(paths[0].stem, tuple(widened(stage, count) for stage in stages))
