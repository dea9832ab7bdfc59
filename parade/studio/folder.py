"""The work folder: a folder for each character, which the command line reads too."""

import hashlib
import json
import re
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import Any

from parade.errors import ParadeError
from parade.ink.files import write_bytes
from parade.ink.reading.layout import entries
from parade.ink.reading.names import key_of, plain, stage_names

VERSION = 1
RESERVED = r"con|prn|aux|nul|com\d|lpt\d|preview|readme|licen[cs]e"
"""Names that Windows, or the reader of drawings, takes for something else."""


@dataclass(frozen=True)
class Folder:
    """One character's part of the work folder."""

    path: Path

    @property
    def name(self) -> str:
        return self.path.name

    @property
    def drawings(self) -> Path:
        return self.path / "drawings"

    @property
    def model(self) -> Path:
        return self.path / "model"

    @property
    def sketches(self) -> Path:
        return self.path / "sketches"

    @property
    def favourites(self) -> Path:
        return self.path / "favourites"

    @property
    def stage_folders(self) -> list[Path]:
        return [path for path in listed(self.drawings) if path.is_dir()]

    @property
    def stages(self) -> list[str]:
        return stage_names([path.name for path in self.stage_folders])

    def recalled(self, record: str) -> dict[str, Any]:
        """What `remember` stored under this name, or nothing."""
        path = self.path / f"{record}.json"
        if not path.exists():
            return {}
        try:
            content: dict[str, Any] = json.loads(path.read_bytes())
            is_newer = content.pop("version") > VERSION
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise ParadeError(f"{path}: this file is damaged. Restore it, or delete it.") from error
        if is_newer:
            raise ParadeError(f"{path}: a newer version of giraffe-parade wrote this. Upgrade to use it.")
        return content

    def remember(self, record: str, content: dict[str, Any]) -> None:
        write_bytes(self.path / f"{record}.json", json.dumps(content | {"version": VERSION}).encode())

    def discard(self, paths: Iterable[Path]) -> None:
        """Nothing is deleted: each removal gets a numbered folder in `removed`."""
        bin_ = next(path for n in count(1) if not (path := self.path / "removed" / str(n)).exists())
        for path in paths:
            target = bin_ / path.relative_to(self.path)
            target.parent.mkdir(parents=True, exist_ok=True)
            path.rename(target)


def characters_in(root: Path) -> list[Folder]:
    return [Folder(path) for path in listed(root) if (path / "drawings").is_dir()]


def listed(folder: Path) -> list[Path]:
    return entries(folder) if folder.is_dir() else []


def named(folder: Path, name: str) -> Path:
    """A name from the page is only ever compared with what is there, so it cannot lead elsewhere."""
    for path in listed(folder):
        if path.name == name:
            return path
    raise ParadeError(f"{folder}: there is no {name!r} here. It may have been moved; reload the page.")


def file_name(text: str) -> str:
    """The text without what some file system would refuse, hide, or read as a path."""
    return re.sub(r'[\s\x00-\x1f\x7f/\\:*?"<>|]+', " ", plain(text)).strip(" .~")[:60].rstrip(" .~")


def free_name(wanted: str, taken: Iterable[str]) -> str:
    """`wanted`, made safe, with a number after it if need be."""
    name, keys = file_name(wanted.replace(".", " ")) or "untitled", {key_of(name) for name in taken}
    choices = (f"{name} {number}" if number > 1 else name for number in count(1))
    return next(c for c in choices if key_of(c) not in keys and not re.fullmatch(RESERVED, c, re.I))


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:10]


def stamp(path: Path) -> str:
    """Changes whenever the file, or any file in the folder, does: also by another program's hand."""
    if path.is_dir():
        return digest(*((entry.name, stamp(entry)) for entry in entries(path)))
    return digest(path.stat().st_size, path.stat().st_mtime_ns) if path.exists() else ""
