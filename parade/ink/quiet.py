"""Silencing a library's warnings where threads may meet."""

import warnings
from contextlib import ExitStack
from threading import Lock


class _Quiet:
    """No warnings while any thread is inside. Two `catch_warnings` that overlap silence them for good."""

    def __init__(self) -> None:
        self.lock, self.inside, self.filters = Lock(), 0, ExitStack()

    def __enter__(self) -> None:
        with self.lock:
            if not self.inside:
                self.filters.enter_context(warnings.catch_warnings(action="ignore"))
            self.inside += 1

    def __exit__(self, *_: object) -> None:
        with self.lock:
            self.inside -= 1
            if not self.inside:
                self.filters.close()


QUIET = _Quiet()
