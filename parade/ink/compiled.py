"""Plain loops at machine speed, for the few inner jobs that NumPy can only do in many passes."""

import hashlib
import pickle
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

from numba import __version__, njit
from numba.core.caching import FunctionCache, IndexDataCacheFile
from numba.core.runtime import rtsys

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compiled on first use and, if there is anywhere to keep it, kept on disk. Other threads run meanwhile.

    Indices are not checked, so a kernel must clamp them, NaN included. It may call only kernels of its
    own file, since Numba notices no change in another.
    """
    return _compiled(function, {"contract"})


def summing_kernel(function: Function) -> Function:
    """A `kernel` that may add up in any order, so that its long sums are vectorised."""
    return _compiled(function, {"contract", "reassoc", "nsz"})


def _compiled(function: Function, liberties: set[str]) -> Function:
    dispatcher = njit(nogil=True, error_model="numpy", fastmath=liberties)(function)
    # This is what `cache=True` does, but that fails on import if no folder can be written.
    with suppress(RuntimeError):
        dispatcher._cache = _Cache(function)
    return cast(Function, dispatcher)


class _Files(IndexDataCacheFile):  # type: ignore[misc]
    """Each file of machine code is named after all that it depends on.

    Numba numbers them, in an index that it writes first. Two processes that compile for different types
    at once then take the same number, and a kill or a full disk leaves it pointing at outdated code.
    """

    def save(self, key: object, data: object) -> None:
        self._save_data(self._name(key), data)

    def load(self, key: object) -> object:
        with suppress(OSError, EOFError, pickle.UnpicklingError):
            return self._load_data(self._name(key))
        return None

    def _name(self, key: object) -> str:
        digest = hashlib.sha256(repr((__version__, self._source_stamp, key)).encode()).hexdigest()
        return str(self._data_name(int(digest[:15], 16)))


class _Cache(FunctionCache):  # type: ignore[misc]
    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._cache_file = _Files(
            self.cache_path, self._impl.filename_base, self._impl.locator.get_source_stamp()
        )

    def load_overload(self, sig: object, target_context: object) -> object:
        """Numba would first load its whole compiler, which takes half a second. Running needs only this."""
        rtsys.initialize(target_context)
        return self._load_overload(sig, target_context)

    def save_overload(self, sig: object, data: object) -> None:
        """A full disk only means compiling again next time."""
        with suppress(OSError):
            super().save_overload(sig, data)
