"""Output folders and files: results arrive whole or not at all, and never mix with an earlier run's."""

import hashlib
import os
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from parade.errors import ParadeError
from parade.pipelines.claims import SCRATCH, claimed
from parade.pipelines.publish import paths_among, publish, recorded


@dataclass(frozen=True)
class Scratch:
    """The hidden folder, inside a claimed one, where results wait until all are made."""

    root: Path
    label: Path
    """What the user calls the output."""

    @property
    def made(self) -> Path:
        return self.root / "made"

    @property
    def ledger(self) -> Path:
        """If anything is written in it, the folder holds work that a rerun can finish."""
        return self.root / "job.jsonl"

    def require_idle(self, force: bool) -> None:
        if not force and self.ledger.exists() and self.ledger.stat().st_size:
            raise ParadeError(
                f"{self.label}: a run with other input, settings or program version is unfinished here. "
                "Run that command again to finish it, or add --force to discard it."
            )

    def start(self, force: bool) -> None:
        """Empty, whatever a killed command left."""
        self.require_idle(force)
        self.discard()
        self.made.mkdir(parents=True)

    def discard(self) -> None:
        self.ledger.unlink(missing_ok=True)
        if self.root.exists():
            shutil.rmtree(self.root)


def require_free(folder: Path, force: bool, ours: Iterable[str] = ()) -> None:
    """Refuse, before the work is done, a folder that `results` would refuse, or could not write in."""
    with claimed(folder):
        require_empty(folder, force, ours)
        Scratch(folder / SCRATCH, folder).require_idle(force)


def require_empty(folder: Path, force: bool, ours: Iterable[str] = ()) -> None:
    """Refuse a folder with anything in it but hidden files and the entries named in `ours`."""
    if not force and any(p.name not in ours and not p.name.startswith(".") for p in folder.iterdir()):
        raise ParadeError(
            f"{folder}: the folder is not empty. Give a new one, or add --force to write there."
        )
    recorded(folder)


@contextmanager
def results(
    folder: Path, force: bool, inputs: Iterable[object] = (), ours: Iterable[str] = ()
) -> Iterator[Path]:
    """A scratch folder whose files take the place of `folder`'s earlier results if all goes well.

    Paths among `inputs` are never replaced or deleted, even with `force`.
    """
    scratch = Scratch(folder / SCRATCH, folder)
    with claimed(folder):
        require_empty(folder, force, ours)
        scratch.start(force)
        try:
            yield scratch.made
            files = (path for path in scratch.made.rglob("*") if path.is_file())
            names = sorted(path.relative_to(scratch.made).as_posix() for path in files)
            publish(scratch.made, folder, lambda: names, inputs)
        finally:
            scratch.discard()


@contextmanager
def result_files(paths: Sequence[Path], force: bool, inputs: Iterable[object] = ()) -> Iterator[list[Path]]:
    """A scratch file for each path. All take their places if all goes well, and otherwise none does."""
    with scratch_for(paths, force, inputs) as scratch:
        scratch.start(force)
        try:
            yield [scratch.made / path.name for path in paths]
            put_in_place(scratch.made, paths, force)
        finally:
            scratch.discard()


@contextmanager
def scratch_for(paths: Sequence[Path], force: bool, inputs: Iterable[object]) -> Iterator[Scratch]:
    """For files of one folder. Only they are claimed, so other commands may write beside them."""
    given = paths_among(inputs)
    for path in paths:
        if path.resolve() in given:
            raise ParadeError(f"{path}: this is an input, and would be replaced. Give another name.")
    _require_absent(paths, force)
    home = paths[-1].with_name(f"{SCRATCH}-{hashlib.sha256(os.fsencode(paths[-1].name)).hexdigest()[:12]}")
    try:
        with claimed(home, paths[0]):
            yield Scratch(home / SCRATCH, paths[0])
    finally:
        with suppress(OSError):
            home.rmdir()


def put_in_place(made: Path, paths: Sequence[Path], force: bool) -> None:
    """Move each path's namesake out of `made`. The old ones go first, so that a kill mixes nothing."""
    _require_absent(paths, force)
    for path in paths[1:]:
        path.unlink(missing_ok=True)
    for path in paths:
        (made / path.name).replace(path)


def _require_absent(paths: Sequence[Path], force: bool) -> None:
    for path in paths:
        if path.is_dir():
            raise ParadeError(f"{path}: this is a folder. Give a file to write.")
        if path.exists() and not force:
            raise ParadeError(f"{path}: the file exists. Give another name, or add --force to replace it.")
