"""Bringing drawings into the work folder. They are stored as they were read, in the standard layout."""

import os
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path, PurePosixPath

from werkzeug.datastructures import FileStorage

from parade.errors import ParadeError
from parade.ink.drawing import Character
from parade.ink.files import write_png
from parade.ink.reading.limits import MAX_STAGES
from parade.ink.reading.names import key_of, stage_names, stem_of
from parade.pipelines.sources import load, located, surveyed
from parade.studio.folder import Folder, characters_in, digest, free_name, listed, stamp


@contextmanager
def received(files: Sequence[FileStorage], root: Path) -> Iterator[Path]:
    """A scratch folder with the uploaded files, in their own folders. Errors name them as the user does."""
    if not files:
        raise ParadeError("No files arrived. Choose some pictures, or a folder of them.")
    with _scratch(root) as scratch:
        try:
            for file in files:
                name = PurePosixPath(file.filename or "")
                path = scratch / name
                if scratch not in path.resolve().parents or ".." in name.parts:
                    raise ParadeError(f"{name}: this name leads out of the folder. Rename the file.")
                if path.exists():
                    raise ParadeError(f"{name}: two files have this name. Drop the folders that hold them.")
                path.parent.mkdir(parents=True, exist_ok=True)
                file.save(path)
            yield scratch
        except ParadeError as error:
            message = str(error).replace(f"{scratch}{os.sep}", "").replace(str(scratch), "Your files")
            raise ParadeError(message) from error


def read_upload(scratch: Path, stages: str) -> tuple[Character, list[str]]:
    """The drawings, and remarks on how they were read. If any file cannot be used, none is."""
    inside = listed(scratch)
    found = surveyed(inside[0] if len(inside) == 1 else scratch, stages)
    if found.faults:
        raise ParadeError("\n".join(found.faults))
    # What has no name of its own is read under that of its folder.
    drawings = (replace(d, name=d.name.replace(scratch.name, "drawing")) for d in found.drawings)
    name = found.name if len(inside) == 1 else "untitled"
    return Character(name, tuple(found.stages), tuple(drawings)), [*found.doubts, *found.notes]


def create(root: Path, name: str, character: Character) -> Folder:
    """A new character's folder, which appears whole or not at all."""
    with _scratch(root) as scratch:
        new = Folder(scratch / "new")
        for number, stage in enumerate(character.stages, 1):
            (new.drawings / f"{number}-{stage}").mkdir(parents=True)
        add(new, character)
        return Folder(new.path.rename(root / free_name(name, (path.name for path in root.iterdir()))))


def create_blank(root: Path, name: str, stages: str) -> Folder:
    names = stage_names([stage for stage in stages.split(",") if stage.strip()])
    if not 2 <= len(names) <= MAX_STAGES:
        raise ParadeError(f"Name 2 to {MAX_STAGES} stages with commas between, as in body, mane, spots.")
    return create(root, name, Character(name, tuple(names), ()))


def opened(root: Path, source: str | Path, stages: str | None = None) -> Folder:
    """The character that was copied from these drawings as they now are, or else a new copy."""
    path = located(source).resolve()
    edition = digest(stamp(path), stages)
    for folder in characters_in(root):
        if path in (folder.path, folder.drawings) or folder.recalled("source").get("stamp") == edition:
            return folder
    if path in (root, *root.parents):
        raise ParadeError(f"{root}: the work folder would be among the drawings. Give another with -o.")
    character = load(path, stages)
    folder = create(root, character.name, character)
    folder.remember("source", {"stamp": edition})
    return folder


def add(folder: Folder, character: Character) -> None:
    """Stages are matched by name where the names agree, or else by place. No drawing is replaced."""
    stages, places = folder.stages, folder.stage_folders
    if len(character.stages) != len(stages):
        raise ParadeError(
            f"These files have the stages {', '.join(character.stages)}, but {folder.name} has "
            f"{', '.join(stages)}. Add every stage of a drawing at once, or start a new character with them."
        )
    if set(map(key_of, stages)) == set(map(key_of, character.stages)) and character.drawings:
        character = load(character, stages)
    taken = [stem_of(path) for place in places for path in listed(place)]
    with _scratch(folder.path) as scratch:
        moves = {}
        for drawing in character.drawings:
            taken.append(name := free_name(drawing.name, taken))
            for place, picture in zip(places, drawing.stages, strict=True):
                moves[scratch / place.name / f"{name}.png"] = place / f"{name}.png"
                write_png(scratch / place.name / f"{name}.png", picture)
        for written, target in moves.items():
            written.rename(target)


def remove(folder: Folder, file: Path) -> None:
    """Every stage of the drawing that this file belongs to."""
    key = key_of(stem_of(file))
    folder.discard([p for place in folder.stage_folders for p in listed(place) if key_of(stem_of(p)) == key])


@contextmanager
def _scratch(parent: Path) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix=".partial-", dir=parent) as name:
        yield Path(name).resolve()
