"""What a command has to say of its job, to have it shared among workers and resumed after a kill."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar, TypeAlias

from parade.ink.geometry import Array
from parade.pipelines.progress import Report
from parade.pipelines.workers import Workers

Notes: TypeAlias = dict[str, Array]


@dataclass(frozen=True, eq=False)
class Piece:
    """Workers hand back content. Only the command itself writes results."""

    files: dict[str, bytes]
    """By their paths in the output folder."""
    notes: Notes = field(default_factory=dict)
    """What the summaries need of this piece."""
    tally: dict[str, int] = field(default_factory=dict)
    """Counts, to be added up over all pieces."""


class Job(ABC):
    """Piece `i` depends on the `identity` and `i` alone. A job is pickled once, before any piece is made."""

    task: ClassVar[str]
    """The progress bar's label."""
    count: int
    summaries: tuple[str, ...]
    """The files that are made from all the pieces together, such as a contact sheet."""

    @abstractmethod
    def identity(self) -> object:
        """All that the results depend on, for `digest`."""

    @abstractmethod
    def piece(self, number: int, report: Report) -> Piece: ...

    @abstractmethod
    def summarise(self, notes: Iterator[Notes], folder: Path) -> None:
        """Write the `summaries`, from every piece's notes in turn."""

    @abstractmethod
    def usual_workers(self, pieces: int) -> Workers:
        """Those that make so many pieces soonest on this machine."""
