"""Which file in a folder is which stage of which drawing."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from pathlib import Path
from typing import Protocol

import numpy as np

from parade.errors import ParadeError
from parade.ink.reading.formats import is_picture
from parade.ink.reading.names import (
    Pair,
    fullness,
    halves,
    key_of,
    natural,
    plain,
    stage_likeness,
    stage_names,
    stem_of,
    without,
)

LITTER = {"thumbs.db", "ehthumbs.db", "desktop.ini", "__macosx", "__pycache__", "icon\r", "@eadir"}
NOTES = {".txt", ".md", ".rtf", ".json", ".jsonl", ".toml", ".yaml", ".csv", ".html", ".xmp", ".aae"}
LAYOUT = "Save each drawing under one name in a folder for each stage, as 1-body/a.png and 2-mane/a.png."


class Evidence(Protocol):
    """What the ink says, for when the names leave a doubt."""

    def related(self, one: Path, other: Path) -> bool:
        """Whether one file has all the ink of the other, and more."""

    def joined(self, one: Path, other: Path) -> bool:
        """Whether the lines of one end on those of the other, which it does not repeat."""

    def measures(self, path: Path) -> tuple[float, float]:
        """How much is drawn in it, and the share of the canvas that this spans."""


@dataclass
class Table:
    """A row of files for each drawing, with None for a file that is missing."""

    layout: str
    drawings: list[str]
    stages: list[str]
    files: list[list[Path | None]]
    notes: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, layout: str, cells: dict[Path, Pair]) -> "Table":
        rows: dict[str, str] = {}
        columns: dict[str, str] = {}
        found: dict[Pair, Path] = {}
        for path, (row, column) in cells.items():
            rows.setdefault(key_of(row), row)
            columns.setdefault(key_of(column), column)
            if (other := found.setdefault((key_of(row), key_of(column)), path)) != path:
                raise _same_name(path, other)
        drawings, stages = (sorted(names.values(), key=natural) for names in (rows, columns))
        return cls(
            layout, drawings, stages, [[found.get((key_of(d), key_of(s))) for s in stages] for d in drawings]
        )

    def turned(self, layout: str) -> "Table":
        return Table(layout, self.stages, self.drawings, [list(row) for row in zip(*self.files, strict=True)])


def why_ignored(path: Path) -> str | None:
    name = path.name.lower()
    if name.startswith((".", "~$")) or name.endswith("~") or name in LITTER:
        return "system litter or a backup"
    if path.is_dir():
        return "previews" if name == "preview" else None
    return "notes" if path.suffix.lower() in NOTES or name in ("license", "licence", "readme") else None


def entries(folder: Path) -> list[Path]:
    """What the artist put in the folder, in natural order."""
    return sorted(
        (p for p in folder.iterdir() if not why_ignored(p)), key=lambda p: (natural(p.name), p.name)
    )


def pictures(folder: Path) -> list[Path]:
    found = entries(folder)
    for path in found:
        if path.is_dir():
            raise ParadeError(
                f"{path}: this is a folder among pictures. Move it out, or give a folder further in."
            )
        if not is_picture(path):
            raise ParadeError(f"{path}: this is not a picture. Save it as PNG, or move it out of the folder.")
    if not found:
        raise ParadeError(f"{folder}: there are no pictures in this folder. {LAYOUT}")
    return found


def by_name(paths: list[Path]) -> dict[str, Path]:
    """Files by their names without case or extension."""
    found: dict[str, Path] = {}
    for path in paths:
        if (other := found.setdefault(stem_of(path).casefold(), path)) != path:
            raise _same_name(path, other)
    return found


def _same_name(path: Path, other: Path) -> ParadeError:
    return ParadeError(f"{path}: {other.name} has the same name. Rename or remove one of them.")


def table_of_folders(folders: list[Path], ink: Evidence, wanted: Sequence[str]) -> Table:
    """A folder a stage, or a folder a drawing."""
    files = {folder: pictures(folder) for folder in folders}
    namings: list[Callable[[Path], str]] = [
        stem_of,
        lambda path: without(stem_of(path), plain(path.parent.name)),
    ]
    choices = [{p: (name(p), plain(p.parent.name)) for ps in files.values() for p in ps} for name in namings]
    cells = max(choices, key=lambda cells: fullness(cells.values()))
    is_unmatched = len(folders) > 1 and max(Counter(key_of(row) for row, _ in cells.values()).values()) == 1
    if is_unmatched and len(set(map(len, files.values()))) == 1:
        cells = {p: (str(n), plain(f.name)) for f, paths in files.items() for n, p in enumerate(paths, 1)}
    table = Table.of("a folder for each stage", cells)
    table = _likelier(table, table.turned("a folder for each drawing"), ink, wanted)
    if is_unmatched:
        table.notes.append("The files' names do not match between folders, so they are paired in order.")
    return table


def table_of_names(paths: list[Path], ink: Evidence, wanted: Sequence[str]) -> Table | None:
    """Flat files that are stages; None if each is a picture of its own."""
    if (paths[0].parent / "preview").is_dir() and not wanted:
        return None  # Our own results.
    stems = [stem_of(path) for path in paths]
    if pairs := halves(stems):
        table = Table.of("flat names", dict(zip(paths, pairs, strict=True)))
        table = _likelier(table, table.turned(table.layout), ink, wanted)
        # Whole characters, as cat 1, cat 2, dog 1, dog 2, fill a table too.
        return table if any(sign(table) for sign in _signs(ink, wanted)) else None
    one = Table.of(
        "one drawing", {path: (plain(path.resolve().parent.name), stem_of(path)) for path in paths}
    )
    if len(paths) < 2:
        return None
    if _has_stages(one, wanted) or stage_likeness(stems) == 2:
        return one
    if not ink.related(*paths[:2]):
        return None
    # Names such as a camera gives: a drawing goes on for as long as the ink does.
    runs = [[paths[0]]]
    for before, path in pairwise(paths):
        runs[-1:] = [[*runs[-1], path]] if ink.related(before, path) else [runs[-1], [path]]
    cells = {path: (stem_of(run[0]), str(number)) for run in runs for number, path in enumerate(run, 1)}
    return one if len(runs) == 1 else Table.of("consecutive pictures", cells)


def _has_stages(table: Table, wanted: Sequence[str]) -> bool:
    known = {key_of(name) for name in (*table.stages, *stage_names(table.stages))}
    return bool(wanted) and all(key_of(name) in known for name in wanted)


def _mostly(holds: Callable[[Path, Path], bool], table: Table) -> bool:
    """Whether this is true, in most drawings, of the first file and one of the next two."""
    rows = [[path for path in row if path] for row in table.files[:3]]
    return 2 * sum(any(holds(row[0], path) for path in row[1:3]) for row in rows) > len(rows)


def _differs_by_stage(table: Table, ink: Evidence) -> bool:
    """Two manes are more alike in length or in extent than a mane and its body."""
    rows = [[ink.measures(path) for path in row[:4] if path] for row in table.files[:4] if all(row[:4])]
    if len(rows) < 2:
        return False
    sizes = np.log(np.add(rows, 1e-4))
    return bool((sizes.mean(0).std(0) > np.maximum(2 * sizes.mean(1).std(0), 0.3)).any())


def _signs(ink: Evidence, wanted: Sequence[str]) -> list[Callable[[Table], bool]]:
    """That a table's columns are stages, surest first."""
    return [
        lambda table: _has_stages(table, wanted),
        lambda table: stage_likeness(table.stages) == 2 and stage_likeness(table.drawings) < 2,
        lambda table: _mostly(ink.related, table),
        lambda table: _differs_by_stage(table, ink),
        lambda table: _mostly(ink.joined, table),
    ]


def _likelier(table: Table, turned: Table, ink: Evidence, wanted: Sequence[str]) -> Table:
    """Which of the two names is the stage's. Without a sign, stages have words for names, and are fewer."""
    if len(table.stages) == 1:
        return turned if _has_stages(turned, wanted) or _mostly(ink.related, turned) else table
    for sign in _signs(ink, wanted):
        if (first := sign(table)) != sign(turned):
            return table if first else turned
    if len(turned.stages) == 1:
        return table
    return max(table, turned, key=lambda each: (stage_likeness(each.stages), -len(each.stages)))
