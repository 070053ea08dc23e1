"""How loops are compiled."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba

F = TypeVar("F", bound=Callable[..., Any])


def njit(function: F) -> F:
    """Compile a function, keeping its machine code on disk and its signature for type checkers."""
    try:
        return cast(F, numba.njit(cache=True, error_model="numpy")(function))
    except RuntimeError:
        # Numba found no folder that it may write to, so each process compiles for itself.
        return cast(F, numba.njit(error_model="numpy")(function))
