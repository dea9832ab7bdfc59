"""Progress on the terminal: bars with an ETA, or a line now and then when it goes to a log."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from rich import progress
from rich.console import Console

from parade.pipelines.progress import Progress, Report

LOG_SECONDS = 15


@contextmanager
def progress_bars() -> Iterator[Report]:
    console = Console(stderr=True, markup=False, highlight=False, emoji=False, soft_wrap=True)
    columns = (*progress.Progress.get_default_columns(), progress.TextColumn("left"))
    bars = progress.Progress(
        *columns, console=console, transient=True, speed_estimate_period=300, disable=not console.is_terminal
    )
    tasks: dict[str, progress.TaskID] = {}
    logged = time.monotonic()

    def report(event: Progress) -> None:
        nonlocal logged
        if event.task not in tasks:
            tasks[event.task] = bars.add_task(event.task, total=10_000, completed=int(10_000 * event.done))
        bars.update(tasks[event.task], completed=10_000 * event.done)
        if event.note:
            console.print(event.note)
        if bars.disable and time.monotonic() - logged > LOG_SECONDS:
            logged = time.monotonic()
            if left := bars.tasks[tasks[event.task]].time_remaining:
                console.print(
                    f"{event.task}: {event.done:.0%}, about {left // 60:.0f}:{left % 60:02.0f} left"
                )

    with bars:
        yield report
