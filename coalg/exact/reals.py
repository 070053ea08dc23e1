"""Numbers that are not rational, through mpmath at a precision that the caller picks."""

from functools import lru_cache
from typing import Any

from coalg.exact.errors import InvalidValueError
from coalg.exact.inputs import rational, whole
from coalg.exact.limits import check_size
from coalg.exact.rational import Rational


@lru_cache(maxsize=32)
def _context(digits: int) -> Any:
    import mpmath

    context = mpmath.MPContext()
    context.dps = digits
    return context


def contexts(digits: object) -> tuple[Any, Any]:
    """An mpmath context to work in, with guard digits, and one whose numbers print `digits` digits."""
    count = whole(digits, "digits", 1)
    check_size("this precision", 20 * count)
    return _context(count + 25), _context(count)


def real(x: Rational, context: Any) -> Any:
    return context.mpf(x.numerator) / x.denominator


def log_of(top: int, bottom: int, context: Any) -> Any:
    """log(top/bottom), to full relative precision near 1 too."""
    if bottom < 2 * top < 4 * bottom:
        return context.log1p(context.mpf(top - bottom) / bottom)
    return context.log(context.mpf(top) / bottom)


def log_of_base(base: object, context: Any) -> Any:
    """What a natural logarithm is divided by. None stands for e."""
    if base is None:
        return 1
    value = rational(base, "the base")
    if value <= 0 or value == 1:
        raise InvalidValueError(f"the base of a logarithm must be positive and not 1, not {value!r}")
    return log_of(value.numerator, value.denominator, context)


def logarithm(x: Rational, base: object, digits: object) -> Any:
    work, result = contexts(digits)
    return result.mpf(log_of(x.numerator, x.denominator, work) / log_of_base(base, work))
