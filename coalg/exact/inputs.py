"""Checks of arguments, built on the input rule `exact`. Every parameter and weight passes through here."""

import itertools
import numbers
from collections.abc import Callable, Iterable, Mapping, Sized
from contextlib import suppress
from itertools import islice
from types import FunctionType, GeneratorType
from typing import Any, TypeAlias, TypeVar

from coalg.exact.errors import InvalidTypeError, InvalidValueError, brief
from coalg.exact.floats import long_floats_are_refused
from coalg.exact.limits import check_size, current_limits
from coalg.exact.plain_numbers import Plain, is_bool
from coalg.exact.polynomial import POSITIVE, ZERO, judge_of, substitute
from coalg.exact.rational import Rational, as_whole, meant
from coalg.exact.symbolic import Number, Symbolic, exact, split, variables_in

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])

Size: TypeAlias = Any
"""The type of a whole number: an `int`, or in a proof a `Symbolic`, which code treats alike.

>>> def pairs(n: Size) -> Number:
...     return choose(n, 2)
>>> pairs(4)
6
"""


def rational(x: Plain, name: str) -> Rational:
    """The exact rational that x stands for. A symbol is refused, so the result has an order.

    >>> rational("25%", "the tolerance")
    1/4
    """
    value = exact(x, name)
    if isinstance(value, Symbolic):
        value.needs_value(f"used as {name}")
    return value


def is_whole(x: Number) -> bool:
    """Whether x is shown to be a whole number, whatever the values of its unknowns."""
    (top, bottom), variables = split(x), list(variables_in(x))
    if not isinstance(bottom, int) or not all(v.whole for v in variables):
        return False
    if bottom == 1 or not variables or bottom ** len(variables) > 4096:
        return bottom == 1
    points = itertools.product([(i, 1) for i in range(bottom)], repeat=len(variables))
    return all(substitute(top, dict(zip(variables, p, strict=True)))[0] % bottom == 0 for p in points)  # type: ignore[operator]


def size(x: Plain, name: str, least: int | None = 0) -> Size:
    """A size, count or index, which a proof may leave unknown: 3, 3.0, "3" and 1e6 all serve.

    It must be `least` or more. `name` is what an error calls it.

    >>> size("3", "the number of draws"), size(1e6, "the number of draws", least=1)
    (3, 1000000)
    """
    if type(x) is int and (least is None or x >= least):
        return x
    value = exact(x, name)
    if isinstance(value, Symbolic) and not is_whole(value):
        value.needs_value(f"used as {name}")
    if not is_whole(value) or (least is not None and not value >= least):
        bound = "" if least is None else f" from {least} up"
        raise InvalidValueError(f"{name} must be a whole number{bound}, not {value!r}")
    return value if isinstance(value, Symbolic) else value.numerator


def whole(x: Plain, name: str, least: int | None = 0) -> int:
    """A whole number from `least` up, as an `int`. Unlike `size`, it stops a proof for all sizes.

    >>> whole(3.0, "the depth", least=1)
    3
    """
    value = size(x, name, least)
    return value if type(value) is int else value.__index__()


def count(x: Plain, name: str) -> Size:
    """A whole number from 0 up. Unlike `size`, it also takes a user's symbol, which stands for any.

    >>> from coalg import symbols
    >>> count("3", "the successes"), count(symbols("k"), "the successes")
    (3, k)
    """
    if type(x) is int and x >= 0:
        return x
    value = positive(x, name, strictly=False)
    free = isinstance(value, Symbolic) and judge_of(*split(value)) is None and type(split(value)[1]) is int
    return value if free and split(value)[1] == 1 else size(value, name)


def whole_or_none(x: object) -> Size | None:
    """The whole number that an outcome equals, if there is one.

    >>> whole_or_none(2.0), whole_or_none(2.5), whole_or_none("2")
    (2, None, None)
    """
    if isinstance(x, int):
        return int(x)
    if isinstance(x, Symbolic):
        if x.is_constant:
            return near if x == (near := round(x)) else None
        return x if is_whole(x) else x.needs_value("used as an outcome to look up")
    if is_bool(x) or type(x).__name__ == "fmpz" or (isinstance(x, numbers.Number) and x == x):
        with suppress(TypeError, OverflowError, ValueError):
            value = meant(getattr(x, "real", x))
            return int(value) if value == int(value) and not getattr(x, "imag", 0) else None
    return None


def require_positive(x: Number | int, refusal: Callable[[], str], *, strictly: bool = True) -> None:
    """Insist on x > 0, or on x >= 0 if not `strictly`. Of a user's symbol it is assumed.

    `refusal` gives the error's message. It is called only when there is an error.

    >>> require_positive(-1, lambda: "theta must be above -alpha")
    Traceback (most recent call last):
    coalg.exact.errors.InvalidValueError: theta must be above -alpha
    """
    if isinstance(x, Symbolic):
        judge = judge_of(*split(x))
        fine = judge is None or judge.allows(split(x), POSITIVE if strictly else POSITIVE | ZERO)
    else:
        fine = x.numerator >= strictly
    if not fine:
        raise InvalidValueError(refusal())


def positive(x: Plain, name: str, *, strictly: bool = True) -> Number:
    """The exact number that x stands for, which must be above 0, or 0 or more if not `strictly`.

    A symbol passes. `name` is what an error calls the argument.

    >>> positive(0.5, "the rate"), positive(0, "the rate", strictly=False)
    (1/2, 0)
    """
    value = exact(x, name)
    if type(value) is not Rational or value._numerator <= 0:
        rule = "positive" if strictly else "0 or more"
        require_positive(value, lambda: f"{name} must be {rule}, not {value!r}", strictly=strictly)
    return value


def probability(x: Plain, name: str = "a probability") -> Number:
    """The exact number that x stands for, which must be from 0 to 1. A symbol passes.

    >>> probability("25%")
    1/4
    """
    value = exact(x, name)
    if isinstance(value, Symbolic) or not 0 <= value._numerator <= value._denominator:
        for side in (value, 1 - value):
            require_positive(side, lambda: f"{name} must be from 0 to 1, not {value!r}", strictly=False)
    return value


def sequence(items: Iterable[T], name: str, *, ordered: bool = True) -> tuple[T, ...]:
    """The items of a finite iterable. Where order matters, a set or a mapping is refused.

    >>> sequence(range(3), "the sizes"), sequence({5}, "the sizes", ordered=False)
    ((0, 1, 2), (5,))
    """
    if type(items) is tuple:
        return items
    if type(items) is list:
        return tuple(items)
    if isinstance(items, Symbolic):
        items.needs_value("used as a list")
    if not isinstance(items, Iterable) or getattr(items, "ndim", None) == 0:
        raise InvalidTypeError(f"{name} must be a list or other iterable, not {brief(items)}")
    if ordered and isinstance(items, set | frozenset | Mapping):
        raise InvalidTypeError(f"{name} must be in order, and a {type(items).__name__} has none; use a list")
    if isinstance(items, range):
        check_size(name, (items.stop - items.start) // items.step)
    elif isinstance(items, Sized):
        check_size(name, len(items))
    kind = getattr(getattr(items, "dtype", None), "char", "none")
    if kind in "?bhilqBHILQdUO" and hasattr(items, "tolist"):  # NumPy's types that Python has too
        return tuple(items.tolist())
    if isinstance(items, GeneratorType) and items.gi_frame is None:
        raise InvalidValueError(f"{name}: the generator is already used up; make a list of it first")
    found = tuple(islice(items, current_limits().outcomes + 1))
    check_size(name, len(found))
    return found


def function(f: F, name: str) -> F:
    """f itself, which must be callable. `name` is what an error calls it.

    >>> function(3, "the weights")
    Traceback (most recent call last):
    coalg.exact.errors.InvalidTypeError: the weights must be a function, not 3
    """
    if not callable(f):
        raise InvalidTypeError(f"{name} must be a function, not {brief(f)}")
    return f


def on_wholes(f: Callable[[Any], T]) -> Callable[[Any], T]:
    """A function of an outcome or an index, which in a law gets that `as_whole`."""
    return (lambda x: f(as_whole(x))) if type(f) is FunctionType and long_floats_are_refused() else f
