"""How a pipeline says where it is. Pipelines never print."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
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
