"""The float rule: which exact number a float stands for."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any

Pair = tuple[int, int]

_refusing = ContextVar("long floats are refused", default=False)
long_floats_are_refused = _refusing.get


@contextmanager
def refusing_long_floats() -> Iterator[None]:
    """For code in which a long float is nearly always an `int / int` that was meant exactly."""
    token = _refusing.set(True)
    try:
        yield
    finally:
        _refusing.reset(token)


def is_narrow(x: Any) -> bool:
    """Whether x is one of NumPy's floats that are shorter than Python's."""
    numpy = sys.modules.get("numpy")
    return bool(numpy and isinstance(x, numpy.float32 | numpy.float16))


def spacing(x: Any) -> float:
    """The gap between 1 and the next number of this float's type."""
    return float(sys.modules["numpy"].finfo(x).eps) if is_narrow(x) else sys.float_info.epsilon


def printed(x: Any) -> str:
    """The decimal that a float of any width prints as."""
    own_digits = not isinstance(x, float) and x == x and (hasattr(x, "digits") or x - float(x))
    return str(x) if own_digits or is_narrow(x) else repr(float(x))


def _fraction_near(x: float, bound: int) -> Pair | None:
    """The last convergent of x within a bound. Any such fraction that is within rounding of x is this one.

    `Fraction.limit_denominator` would find it too, several times more slowly.
    """
    (a, b), most = x.as_integer_ratio(), max(1, int(bound / max(1.0, abs(x))))
    p, q, r, s = 1, 0, 0, 1
    while b and (k := a // b) * q + s <= most:
        a, b, p, q, r, s = b, a - k * b, k * p + r, k * q + s, p, q
    return (p, q) if 0 < abs(p) <= bound else None


def rounded_from(x: Any) -> Pair | None:
    """The short decimal or simple fraction whose nearest float this is, if there is one.

    >>> rounded_from(0.1), rounded_from(1 / 3), rounded_from(0.1 + 0.2)
    ((1, 10), (1, 3), None)
    """
    text, digits, bound, nearest = printed(x), 9, 10**6, float
    if is_narrow(x):
        # Every narrow float prints within nine digits, so the test shrinks with the precision.
        digits = sys.modules["numpy"].finfo(x).precision
        bound, nearest = 10 ** (digits // 2), type(x)
    mantissa, _, exponent = text.lower().partition("e")
    if not mantissa.lstrip("-")[0].isdigit() or abs(int(exponent or 0)) > 5000:
        return None
    if len(mantissa.replace(".", "").strip("-0")) <= digits:
        return Decimal(text).as_integer_ratio()
    near = _fraction_near(float(x), bound) if abs(float(x)) < bound else None
    return near if near and nearest(near[0] / near[1]) == x else None


def _behind_noise(x: Any, digits: int) -> Pair | None:
    value, unit = float(x), spacing(x)
    if not 0 < abs(value) < 1e300 or value != x or (value.is_integer() and abs(value) * unit <= 2):
        return None  # a whole number that the float holds exactly may be a count or a time
    if is_narrow(x):
        digits = sys.modules["numpy"].finfo(x).precision // 2
    # A sum or product is off by a few of its own last places; a difference such as 1 - 0.999 by a few of 1's.
    # Fifteen digits always survive in a float, so 0.999999999999999 was typed and is no such sum.
    own, ones = 8 * unit * abs(value) * (is_narrow(x) or float(f"{value:.14e}") != value), 2 * unit
    for near, noise in (
        (Fraction(f"{value:.{digits - 1}e}"), own),
        (Fraction(f"{value:.{digits}f}") if abs(value) < 1 else None, ones),
        ((pair := _fraction_near(value, 10 ** (digits // 2))) and Fraction(*pair), max(own, ones)),
    ):
        if near and abs(near - Fraction(value)) <= noise:
            return near.as_integer_ratio()
    return None


def _is_far_from_short(x: float) -> bool:
    """Whether x misses every candidate above by well over its noise, as nearly all measured floats do."""
    size = abs(x)
    if not 1e-290 < size < 1e290:
        return False
    slack = 32 * sys.float_info.epsilon
    if abs(float(f"{size:.8e}") - size) <= slack * size:
        return False
    if 1e-10 < size < 1 and abs(round(size * 1e9) / 1e9 - size) <= slack:
        return False
    near = _fraction_near(size, 10**6)
    return not near or abs(near[0] / near[1] - size) > slack * max(1.0, size)


def _short_number(x: Any, digits: int) -> Pair | None:
    if isinstance(x, float) and _is_far_from_short(float(x)):
        return None
    return rounded_from(x) or _behind_noise(x, digits)


_short_float = lru_cache(maxsize=4096)(_short_number)


def short_number(x: Any) -> Pair | None:
    """The short decimal or simple fraction that a float is within rounding noise of, if there is one.

    >>> short_number(0.1 + 0.2), short_number(1 - 1 / 3), short_number(2**0.5)
    ((3, 10), (2, 3), None)
    """
    # Where long floats are refused, a chance match would be a silent error, so less is taken for noise.
    digits = 6 if _refusing.get() else 9
    # Equal numbers of other types may print differently, so only Python's floats share an answer.
    return _short_float(x, digits) if isinstance(x, float) else _short_number(x, digits)
