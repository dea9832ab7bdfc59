"""How a pipeline says where it is. Pipelines never print."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import count
from typing import TypeAlias, TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Progress:
    task: str
    done: float
    """From 0 to 1."""
    note: str = ""
    """Something worth keeping on the screen, such as a new preview's path."""


Report: TypeAlias = Callable[[Progress], None]


def ignore(progress: Progress) -> None:
    """The default `Report`."""


def counted(items: Iterable[T], total: int, task: str, report: Report) -> Iterator[T]:
    report(Progress(task, 0))
    for number, item in enumerate(items, 1):
        yield item
        report(Progress(task, number / total))


def ticking(total: int, task: str, report: Report) -> Callable[[], None]:
    """A function to call after each of `total` steps."""
    done = count(1)
    report(Progress(task, 0))
    return lambda: report(Progress(task, min(1, next(done) / total)))
