"""Plain loops at machine speed, for the few inner jobs that NumPy can only do in many passes."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from numba import njit

Function = TypeVar("Function", bound=Callable[..., Any])


def kernel(function: Function) -> Function:
    """Compiled on first use and kept on disk. Other threads run meanwhile.

    Indices are not checked, so a kernel must clamp them, NaN included. It may call only kernels of its
    own file, since Numba notices no change in another.
    """
    return cast(Function, njit(cache=True, nogil=True, error_model="numpy", fastmath={"contract"})(function))
