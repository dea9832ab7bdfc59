"""Which pieces of which job are made: a line for the job, then one for each piece, in order."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from parade.ink.files import replacing

VERSION = 1


@dataclass(frozen=True)
class Entry:
    files: dict[str, int]
    """Each name with its size, which shows a file that a power cut left short."""
    notes: int
    """The size of the piece's notes, or 0."""
    tally: dict[str, int]

    @property
    def line(self) -> bytes:
        return _line(vars(self))


def heading(job: str) -> bytes:
    return _line({"version": VERSION, "job": job})


def is_of(path: Path, job: str) -> bool:
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.readline() == heading(job)


def entries(path: Path) -> Iterator[Entry]:
    """Up to the first line that is not whole."""
    if not path.is_file():
        return
    with path.open("rb") as file:
        file.readline()
        for line in file:
            try:
                files, notes, tally = json.loads(line).values()
                entry = Entry(_numbers(files), int(notes), _numbers(tally))
            except (ValueError, TypeError, AttributeError, OverflowError, RecursionError):
                return
            yield entry


def copy_whole_lines(source: Path, target: Path, job: str) -> None:
    """So that more can be added. The two may be the same file."""
    with replacing(target) as partial, partial.open("wb") as file:
        file.write(heading(job))
        file.writelines(entry.line for entry in entries(source))


def _line(value: object) -> bytes:
    return json.dumps(value, separators=(",", ":")).encode() + b"\n"


def _numbers(table: dict[str, int]) -> dict[str, int]:
    return {name: int(number) for name, number in table.items()}
