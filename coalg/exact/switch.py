"""Where shortcuts attach to definitions, and the one switch that turns them all off."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any, TypeVar, cast

F = TypeVar("F", bound=Callable[..., Any])

_on = ContextVar("shortcuts", default=os.environ.get("COALG_SHORTCUTS") != "off")
_attached: dict[Callable[..., Any], list[Callable[..., Any]]] = {}


def definition(f: F) -> F:
    """Mark a function as a definition, which a shortcut may stand in for.

    >>> @definition
    ... def triangle(n):
    ...     return sum(range(n + 1))
    >>> triangle(4)
    10
    """
    shortcuts: list[Callable[..., Any]] = []

    @wraps(f)
    def call(*arguments: Any, **named: Any) -> Any:
        if _on.get():
            for faster in shortcuts:
                if (result := faster(*arguments, **named)) is not None:
                    return result
        return f(*arguments, **named)

    _attached[call] = shortcuts
    return cast("F", call)


def shortcut(defined: Callable[..., Any]) -> Callable[[F], F]:
    """Attach a faster function to a `definition`. It gives the same result, or None to leave the work to it.

    It may also refuse a size. Proofs, and code under `without_shortcuts`, run the definition alone.

    >>> @definition
    ... def triangle(n):
    ...     return sum(range(n + 1))
    >>> @shortcut(triangle)
    ... def by_gauss(n):
    ...     return n * (n + 1) // 2 if n > 100 else None
    >>> triangle(4), triangle(10**10)
    (10, 50000000005000000000)
    """

    def attach(faster: F) -> F:
        _attached[defined].append(faster)
        return faster

    return attach


def as_defined(defined: F) -> F:
    """A definition without its own shortcuts."""
    return cast("F", defined.__wrapped__)  # type: ignore[attr-defined]


def shortcuts_are_on() -> bool:
    return _on.get()


@contextmanager
def without_shortcuts() -> Iterator[None]:
    """Inside this block every model runs its definition: the answers are the same, and come slowly.

    Setting the environment variable COALG_SHORTCUTS to "off" does this for a whole process.

    >>> from coalg import binomial
    >>> with without_shortcuts():
    ...     binomial(2)("1/3")
    4/9|0> + 4/9|1> + 1/9|2>
    """
    token = _on.set(False)
    try:
        yield
    finally:
        _on.reset(token)
