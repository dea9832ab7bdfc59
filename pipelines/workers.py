"""Where work is done: right here, on threads, in other processes or on a Dask cluster."""

import os
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass, replace
from functools import partial
from importlib.util import find_spec
from numbers import Integral
from pathlib import Path
from typing import Any, TypeVar

from parade.errors import ParadeError, require_range
from parade.pipelines.jobs.pool import Parcel, Pool, Work
from parade.pipelines.progress import Report, ignore

T = TypeVar("T")

CORES = os.cpu_count() or 1
MOST_UNASKED = 8
"""No more are started by default."""
PROCESS_BYTES = 10**9
"""The memory of one that runs a network."""


@dataclass(frozen=True)
class Workers:
    """Results never depend on it, so it is not among a command's settings, and is recorded nowhere."""

    count: int | None = None
    cluster: str | None = None
    are_threads: bool = False

    def __post_init__(self) -> None:
        if self.count is not None:
            if self.cluster is not None:
                raise ParadeError("Give either --workers or --cluster.")
            if not isinstance(self.count, Integral):
                raise ParadeError(f"workers is {self.count!r}; give a whole number.")
            require_range("workers", self.count, 1, 4 * CORES)
        if self.cluster is not None:
            if not isinstance(self.cluster, str) or not self.cluster.strip():
                raise ParadeError(f"cluster is {self.cluster!r}; give an address, as tcp://HOST:8786.")
            if not find_spec("distributed"):
                raise ParadeError("--cluster needs Dask. Install the extra: pip install '.[cluster]'.")

    @classmethod
    def threads(cls) -> "Workers":
        """For work that leaves the interpreter free most of the time."""
        return cls(min(CORES, MOST_UNASKED), are_threads=True)

    @classmethod
    def processes(cls, most: int) -> "Workers":
        """One for each core that may be used and has the memory, but no more than `most`."""
        if most < 2:
            return cls(1)
        from multiprocessing import current_process

        from loky import cpu_count
        from psutil import virtual_memory

        # A worker of the user's own pool may not start processes.
        room = 1 if current_process().daemon else virtual_memory().available // PROCESS_BYTES
        return cls(max(1, min(most, cpu_count(), room, MOST_UNASKED)))

    def settled(self, tasks: int, usual: "Workers") -> "Workers":
        """The `usual` ones if none were asked for, and no more than there are tasks."""
        chosen = self if self.count or self.cluster else usual
        return replace(chosen, count=max(1, min(chosen.count, tasks))) if chosen.count else chosen

    @property
    def is_here(self) -> bool:
        """Whether the work is done in the caller's own thread, where it may report its progress."""
        return not self.cluster and (self.count or 1) == 1

    def seen(self, source: T) -> T | Path:
        """A path as the workers can follow it, since a cluster's have current folders of their own."""
        return source.absolute() if self.cluster and isinstance(source, Path) else source

    def pool(self, work: Work, report: Report = ignore) -> AbstractContextManager[Pool]:
        count = self.count or 1
        if self.cluster:
            from parade.pipelines.jobs.cluster import cluster

            return cluster(Parcel(work), self.cluster, report)
        if self.is_here:
            return nullcontext(Pool(partial(_at_once, work), lambda: 1))
        if self.are_threads:
            return _threads(work, count)
        from parade.pipelines.jobs.processes import processes

        return processes(Parcel(work), count)


def in_order(work: Callable[[int], T], count: int) -> Iterator[T]:
    """`work(0)` to `work(count - 1)`, on threads, with only a few in memory at a time."""
    with Workers.threads().pool(work) as pool:
        yield from pool.in_order(range(count))


def _at_once(work: Work, item: Any) -> Future[Any]:
    future: Future[Any] = Future()
    future.set_result(work(item))
    return future


@contextmanager
def _threads(work: Work, count: int) -> Iterator[Pool]:
    executor = ThreadPoolExecutor(count)
    try:
        yield Pool(lambda item: executor.submit(work, item), lambda: count)
    finally:
        executor.shutdown(cancel_futures=True)
