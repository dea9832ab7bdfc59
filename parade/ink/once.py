"""A property that is worked out once, however many threads ask.

Use it for slow work on an object that threads share, such as a drawing. All else takes `cached_property`,
whose first use is cheaper.
"""

from collections.abc import Callable
from threading import RLock
from typing import Any, Generic, TypeVar, cast
from weakref import WeakKeyDictionary

T = TypeVar("T")


class once(Generic[T]):
    """As `cached_property`, with a lock for each object.

    Python 3.11 has one lock for all objects, so that drawings would be traced one at a time. Later
    versions have none, so that two threads would trace the same drawing.
    """

    def __init__(self, work: Callable[[Any], T]) -> None:
        self.work, self.__doc__ = work, work.__doc__
        self.locks: WeakKeyDictionary[object, RLock] = WeakKeyDictionary()

    def __get__(self, instance: object, owner: type | None = None) -> T:
        if instance is None:
            return cast(T, self)
        name, known = self.work.__name__, vars(instance)
        with self.locks.setdefault(instance, RLock()):
            if name not in known:
                known[name] = self.work(instance)
        return cast(T, known[name])
