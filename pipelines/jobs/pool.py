"""What every kind of worker has in common: tasks go out a few at a time, and results come back in order."""

import pickle
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from dataclasses import dataclass
from threading import get_ident
from typing import Any

from parade.errors import ParadeError
from parade.pipelines.jobs.identity import program

Work = Callable[[Any], Any]

AGAIN = "What is finished is kept, and the same command makes the rest."
IDLE_SECONDS = 0.5


class WorkerError(ParadeError):
    """The job was sound, but a worker could not do it."""


@dataclass(frozen=True)
class Pool:
    submit: Callable[[Any], Future[Any]]
    """Starts the pool's work on one item."""
    width: Callable[[], int]
    """How many items can be worked on at once. On a cluster, that changes."""

    def in_order(self, items: Iterable[Any], idle: Callable[[], None] | None = None) -> Iterator[Any]:
        """The result for each item, with only a few in memory. `idle` is called while one is awaited."""
        waiting: deque[Future[Any]] = deque()
        for item in items:
            waiting.append(self.submit(item))
            while len(waiting) > 4 * (max(self.width(), 1) - 1):
                yield _awaited(waiting.popleft(), idle)
        while waiting:
            yield _awaited(waiting.popleft(), idle)


def _awaited(future: Future[Any], idle: Callable[[], None] | None) -> Any:
    while idle:
        try:
            future.exception(IDLE_SECONDS)
            break
        except TimeoutError:
            idle()
    return future.result()


class Parcel:
    """Work on its way to another process. It is sent once, and keeps what it learns between items."""

    def __init__(self, work: Work) -> None:
        # Unlike pickle, it can send closures, and classes from a script or a notebook.
        import cloudpickle

        try:
            self._packed: bytes = cloudpickle.dumps(work)
        except (pickle.PicklingError, TypeError) as error:
            raise ParadeError(f"The recipe cannot be sent to workers ({error}). Give workers=1.") from error
        self._program = program()
        self._opened: dict[int, Work] = {}

    def __call__(self, item: Any) -> Any:
        if self._program != program():
            raise WorkerError("A worker has another version of giraffe-parade. Install the same one on all.")
        # A copy for each thread, since a trainer cannot be shared.
        if get_ident() not in self._opened:
            self._opened[get_ident()] = pickle.loads(self._packed)
        return self._opened[get_ident()](item)
