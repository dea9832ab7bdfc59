"""Making the pieces of a job that are not made yet, in its scratch folder."""

from collections.abc import Generator, Iterator
from contextlib import closing
from functools import partial
from itertools import compress
from pathlib import Path

import numpy as np

from parade.pipelines.jobs.job import Job, Notes, Piece
from parade.pipelines.jobs.ledger import Entry, entries, heading
from parade.pipelines.output import Scratch
from parade.pipelines.progress import Progress, Report, ignore
from parade.pipelines.workers import Workers


class Run:
    """`home` is a folder that already has this very job's results. Those still there are not made again."""

    def __init__(self, job: Job, digest: str, scratch: Scratch, home: Path | None) -> None:
        self._job, self._digest, self._scratch, self._home = job, digest, scratch, home
        self._folders: set[str] = set()
        self._needs_notes = not all(map(self._is_home, job.summaries))
        self._missing = bytearray(b"\1") * job.count
        self.listed = 0
        """How many pieces the ledger has."""
        for number, entry in zip(range(job.count), entries(scratch.ledger), strict=False):
            self._missing[number], self.listed = not self._is_made(number, entry), number + 1

    def complete(self, workers: Workers, report: Report) -> None:
        made = self._scratch.made
        with closing(self._notes(workers, report)) as notes:
            if self._needs_notes:
                for name in self._job.summaries:
                    (made / name).parent.mkdir(parents=True, exist_ok=True)
                self._job.summarise(notes, made)
            for _ in notes:
                pass
        for name in filter(self._is_home, self._job.summaries):
            (made / name).unlink(missing_ok=True)

    def _notes(self, workers: Workers, report: Report) -> Generator[Notes, None, None]:
        """Of every piece in turn: read if it was made before, and otherwise as soon as it is made."""
        job, left = self._job, sum(self._missing)
        done, earlier = job.count - left, f"{1 - left / job.count:.0%} was made before, and is kept."
        report(Progress(job.task, done / job.count, earlier if done else ""))
        workers = workers.settled(left, job.usual_workers(left)) if left else Workers(1)
        work = partial(job.piece, report=report if workers.is_here else ignore)
        with workers.pool(work, report) as pool, self._scratch.ledger.open("ab") as ledger:
            pieces: Iterator[Piece] = pool.in_order(compress(range(job.count), self._missing))
            for number, is_missing in enumerate(self._missing):
                if not is_missing:
                    yield self._read_notes(number)
                    continue
                piece = next(pieces)
                entry, done = self._write(number, piece), done + 1
                # After its files, so that the ledger never lists what is not there.
                if number == self.listed:
                    ledger.write(entry.line if ledger.tell() else heading(self._digest) + entry.line)
                    ledger.flush()
                    self.listed += 1
                report(Progress(job.task, done / job.count))
                yield piece.notes

    def _write(self, number: int, piece: Piece) -> Entry:
        made = self._scratch.made
        for folder in {name.rpartition("/")[0] for name in piece.files} - self._folders:
            (made / folder).mkdir(parents=True, exist_ok=True)
            self._folders.add(folder)
        for name, content in piece.files.items():
            if not self._is_home(name):
                # For small pictures, pathlib would add a third to the time.
                with open(f"{made}/{name}", "wb", buffering=4096) as file:  # noqa: PTH123
                    file.write(content)
        if piece.notes:
            self._notes_path(number).parent.mkdir(exist_ok=True)
            np.savez(self._notes_path(number), allow_pickle=False, **piece.notes)
        sizes = {name: len(content) for name, content in piece.files.items()}
        return Entry(sizes, _size(self._notes_path(number)) if piece.notes else 0, piece.tally)

    def _read_notes(self, number: int) -> Notes:
        if not (self._needs_notes and self._notes_path(number).exists()):
            return {}
        with np.load(self._notes_path(number)) as file:
            return dict(file)

    def _is_made(self, number: int, entry: Entry) -> bool:
        if self._needs_notes and _size(self._notes_path(number)) != entry.notes:
            return False
        made = self._scratch.made
        return all(self._is_home(name) or _size(made / name) == size for name, size in entry.files.items())

    def _is_home(self, name: str) -> bool:
        """Whatever its size, if it has any: the user may have edited it."""
        return self._home is not None and _size(self._home / name) > 0

    def _notes_path(self, number: int) -> Path:
        return self._scratch.root / "notes" / f"{number}.npz"


def _size(path: Path) -> int:
    try:
        return path.stat().st_size
    except (FileNotFoundError, NotADirectoryError, ValueError):
        return 0
