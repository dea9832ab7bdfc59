"""A job's results in a folder, or as some files. The same job again makes only what is missing."""

import shutil
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from parade.errors import ParadeError
from parade.pipelines.claims import SCRATCH, claimed
from parade.pipelines.jobs.identity import digest
from parade.pipelines.jobs.job import Job
from parade.pipelines.jobs.ledger import copy_whole_lines, entries, is_of
from parade.pipelines.jobs.pool import WorkerError
from parade.pipelines.jobs.run import Run
from parade.pipelines.output import Scratch, put_in_place, require_empty, scratch_for
from parade.pipelines.progress import Report
from parade.pipelines.publish import move_into, publish
from parade.pipelines.workers import Workers

LEDGER = "preview/job.jsonl"
WORTH_KEEPING = 100
"""Bad input ends a run with fewer pieces than this without a trace, since its cure is another job."""


def fill_folder(
    job: Job, folder: Path, force: bool, inputs: Iterable[object], workers: Workers, report: Report
) -> Counter[str]:
    """As `results` would fill it. Returns the sum of the pieces' tallies."""
    scratch, name = Scratch(folder / SCRATCH, folder), digest(job.identity())
    with claimed(folder):
        is_home = not force and is_of(folder / LEDGER, name)
        if not is_home:
            require_empty(folder, force)
        with _resumed(job, name, scratch, folder if is_home else None, force) as run:
            run.complete(workers, report)
            (scratch.made / LEDGER).parent.mkdir(exist_ok=True)
            shutil.copyfile(scratch.ledger, scratch.made / LEDGER)

            def names() -> Iterator[str]:
                yield from (LEDGER, *job.summaries)
                yield from (file for entry in entries(scratch.ledger) for file in entry.files)

            if is_home:
                move_into(scratch.made, folder)
            else:
                publish(scratch.made, folder, names, inputs)
        total: Counter[str] = Counter()
        for entry in entries(folder / LEDGER):
            total.update(entry.tally)
    return total


def fill_files(
    job: Job, paths: Sequence[Path], force: bool, inputs: Iterable[object], workers: Workers, report: Report
) -> None:
    """As `result_files` would fill them. The job's files have their names."""
    with (
        scratch_for(paths, force, inputs) as scratch,
        _resumed(job, digest(job.identity()), scratch, None, force) as run,
    ):
        run.complete(workers, report)
        put_in_place(scratch.made, paths, force)


def files_of(folder: Path) -> list[Path]:
    """Those of a filled folder's pieces, in order."""
    return [folder / name for entry in entries(folder / LEDGER) for name in entry.files]


@contextmanager
def _resumed(job: Job, name: str, scratch: Scratch, home: Path | None, force: bool) -> Iterator[Run]:
    if is_of(scratch.ledger, name):
        copy_whole_lines(scratch.ledger, scratch.ledger, name)
        scratch.made.mkdir(exist_ok=True)
    else:
        scratch.start(force)
        if home:
            copy_whole_lines(home / LEDGER, scratch.ledger, name)
    run = Run(job, name, scratch, home)
    try:
        yield run
    except BaseException as error:
        is_bad_input = isinstance(error, ParadeError) and not isinstance(error, WorkerError)
        if run.listed < (WORTH_KEEPING if is_bad_input else 1):
            scratch.discard()
        raise
    scratch.discard()
