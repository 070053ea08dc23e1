"""One order on all outcomes, so that equal kets print, iterate and sample alike."""

import numbers
from collections.abc import Iterable
from contextlib import suppress
from decimal import Decimal
from itertools import chain
from typing import Any, TypeVar

from coalg.exact.errors import TooLargeError
from coalg.exact.plain_numbers import is_bool
from coalg.exact.rational import Rational
from coalg.exact.symbolic import Symbolic
from coalg.kets.ket import Ket
from coalg.kets.outcomes import PLAIN, Arrangement, by_value, holds_unknowns

K = TypeVar("K")


class _Foreign:
    """An outcome of an unknown type: in its own order if it has one, and otherwise by its repr."""

    def __init__(self, value: Any) -> None:
        self.value = value

    def __eq__(self, other: Any) -> bool:
        return self.value is other.value or bool(self.value == other.value)

    def __lt__(self, other: "_Foreign") -> bool:
        with suppress(TypeError):
            if self.value < other.value or other.value < self.value:
                return bool(self.value < other.value)
        return repr(self.value) < repr(other.value)


def sort_key(x: Any) -> tuple[Any, ...]:
    if isinstance(x, int):
        return 1, x
    if isinstance(x, str):
        return 2, x
    if isinstance(x, tuple):
        return 3, tuple(map(sort_key, x))
    if isinstance(x, Ket):
        return 4, x.brackets, x.sort_rank()
    if x is None:
        return (0,)
    if isinstance(x, numbers.Rational) or (isinstance(x, Decimal) and x.is_finite()):
        return 1, Rational(x)
    if isinstance(x, numbers.Real | Decimal) or is_bool(x):
        return 1, by_value(float(bool(x) if is_bool(x) else x))
    if isinstance(x, frozenset):
        return 5, tuple(sorted(map(sort_key, x)))
    if isinstance(x, Symbolic):
        return (1, x) if x.is_constant or holds_unknowns(x) else (6, "", str(x))
    return (7, type(x).__name__, _Foreign(x))


def ordered(outcomes: Iterable[K]) -> list[K]:
    """Sort any outcomes: None, numbers, strings, tuples, multisets, distributions, then the rest.

    >>> ordered(["b", (1, 2), 10, None, 9])
    [None, 9, 10, 'b', (1, 2)]
    """
    listed: list[Any] = list(outcomes)
    kinds = set(map(type, listed))
    if (
        kinds <= PLAIN
        or (len(kinds) == 1 and isinstance(listed[0], Arrangement))
        or kinds <= {int, float}
        or (kinds == {tuple} and set(map(type, chain.from_iterable(listed))) <= PLAIN)
    ):
        with suppress(TypeError):
            return sorted(listed)
    if len(kinds) == 1 and hasattr(listed[0], "_sorted"):
        return listed[0]._sorted(listed)  # type: ignore[no-any-return]
    try:
        return sorted(listed, key=sort_key)
    except RecursionError:
        raise TooLargeError("these outcomes are nested too deeply to put in order") from None
