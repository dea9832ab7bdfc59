"""The layers of a chain, trained in turn or side by side. Each learns from the drawings alone."""

import math
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from parade.pipelines.checkpoint import CHECKPOINTS
from parade.pipelines.course import Course
from parade.pipelines.jobs.relay import Relay
from parade.pipelines.learn import Learner
from parade.pipelines.progress import Progress, Report
from parade.pipelines.stored import Generator
from parade.pipelines.workers import Workers

RELAY = ".progress-"
ONLY_COPIES = " So far it only copies its draft; train it longer."

Senders = Callable[[int], Callable[[float], None]]
"""For a layer, where to tell the share of its training that is done."""


def learned(
    course: Course, indices: list[int], folder: Path | None, workers: Workers, report: Report
) -> dict[int, Generator]:
    """A generator for each of these stages, resumed from any checkpoints in `folder`."""
    workers, shares, generators = workers.settled(len(indices), Workers(1)), dict.fromkeys(indices, 0.0), {}

    def tell(index: int, share: float, note: str = "") -> None:
        shares[index] = max(shares[index], share)
        report(Progress("Training", sum(shares.values()) / len(shares), note))

    with _relay(folder, workers) as relay:

        def listen() -> None:
            for index in indices:
                tell(index, relay.share(index))

        senders: Senders = (lambda index: partial(tell, index)) if workers.is_here else relay.sender
        learner = Learner(course, folder and Path(workers.seen(folder)))
        with workers.pool(partial(_learn, learner, senders), report) as pool:
            minutes, rounds = course.settings.minutes, math.ceil(len(indices) / max(pool.width(), 1))
            orders = [(index, minutes and 60 * minutes / rounds) for index in indices]
            for index, generator in zip(indices, pool.in_order(orders, listen), strict=True):
                generators[index], facts = generator, generator.facts
                verdict = "" if facts["changed"] > 0.01 else ONLY_COPIES
                tell(index, 1, f"Trained {course.stages[index]} for {facts['steps']:,} steps.{verdict}")
    return generators


def _learn(learner: Learner, senders: Senders, order: tuple[int, float | None]) -> Generator:
    index, seconds = order
    return learner.learn(index, seconds, senders(index))


@contextmanager
def _relay(folder: Path | None, workers: Workers) -> Iterator[Relay]:
    """Any earlier one is deleted, which stops the workers that a killed command left on a cluster."""
    home = folder and Path(workers.seen(folder / CHECKPOINTS))
    for earlier in home.glob(RELAY + "*") if home else ():
        shutil.rmtree(earlier, ignore_errors=True)
    with TemporaryDirectory(prefix=RELAY, dir=home, ignore_cleanup_errors=True) as path:
        # Workers may run as other users. They have the same rights here as to the checkpoints.
        if home:
            shutil.copymode(home, path)
        yield Relay(Path(path))
