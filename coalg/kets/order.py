"""One order on all outcomes, so that equal kets print, iterate and sample alike."""

import numbers
from collections.abc import Iterable
from contextlib import suppress
from decimal import Decimal
from fractions import Fraction
from itertools import chain
from typing import Any, TypeVar

from coalg.exact.errors import TooLargeError
from coalg.exact.rational import Rational
from coalg.kets.ket import Ket

K = TypeVar("K")
_PLAIN = {int, str, bool, Rational}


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
        return 4, x.brackets, x._rank()
    if x is None:
        return (0,)
    if isinstance(x, numbers.Rational) or (isinstance(x, Decimal) and x.is_finite()):
        return 1, Fraction(Rational(x))  # a Fraction tells 1/10 from 0.1
    if isinstance(x, numbers.Real | Decimal) or type(x).__name__ == "bool":
        return 1, float(x)
    if isinstance(x, frozenset):
        return 5, tuple(sorted(map(sort_key, x)))
    return (6, "", str(x)) if hasattr(x, "taint") else (7, type(x).__name__, _Foreign(x))


def ordered(outcomes: Iterable[K]) -> list[K]:
    """Sort any outcomes: None, numbers, strings, tuples, multisets, distributions, then the rest.

    >>> ordered(["b", (1, 2), 10, None, 9])
    [None, 9, 10, 'b', (1, 2)]
    """
    listed: list[Any] = list(outcomes)
    kinds = set(map(type, listed))
    if (
        kinds <= _PLAIN
        or kinds <= {int, float}
        or (kinds == {tuple} and set(map(type, chain.from_iterable(listed))) <= _PLAIN)
    ):
        with suppress(TypeError):
            return sorted(listed)
    if len(kinds) == 1 and hasattr(listed[0], "_sorted"):
        return listed[0]._sorted(listed)  # type: ignore[no-any-return]
    try:
        return sorted(listed, key=sort_key)
    except RecursionError:
        raise TooLargeError("these outcomes are nested too deeply to put in order") from None
