"""The numbers of a BIF row: decimals, which add up to 1 only to their printed digits."""

from collections.abc import Sequence
from decimal import Context, Decimal
from fractions import Fraction

from coalg.exact.errors import InvalidValueError, brief
from coalg.exact.integers import power
from coalg.exact.rational import Rational

_DOUBLE = Context(prec=17)
"""Enough digits for a program that reads floats to get the nearest one."""


def as_decimal(p: Rational) -> str:
    """A probability as BIF holds it: exact if 17 digits are enough."""
    rounded = _DOUBLE.divide(Decimal(p.numerator), Decimal(p.denominator))
    return f"{rounded}.0" if p in (0, 1) else str(rounded)


def _slack(numbers: Sequence[Decimal]) -> Fraction:
    """The most that rounding can have moved a sum.

    Writers drop final zeros, so a number is taken to have as many places as the row's finest, or as many
    digits as its longest. A 0 is exact, unless it is printed with the zeros that show its precision.
    """
    places = [-int(x.as_tuple().exponent) for x in numbers]
    finest = max(places)
    longest = max(len(x.as_tuple().digits) for x in numbers)
    shown = [
        min(finest, longest - 1 - x.adjusted()) if x else own
        for x, own in zip(numbers, places, strict=True)
        if x or own > 1
    ]
    # Past 15 places, the digits are those of a float's own error.
    return sum((Fraction(1, 2 * 10 ** min(n, 15)) for n in shown if n > 0), Fraction(0))


def weights(words: Sequence[str]) -> tuple[list[int], int]:
    """A row of decimals as whole weights and their sum, if rounding explains why that is not 1."""
    numbers = [Decimal(word) for word in words]
    for word, x in zip(words, numbers, strict=True):
        if not 0 <= x <= 1:
            raise InvalidValueError(f"has {brief(word)}, which is no probability")
    places = max([0, *(-int(x.as_tuple().exponent) for x in numbers if x)])
    one = power(10, places)
    found = [top * (one // bottom) for top, bottom in map(Decimal.as_integer_ratio, numbers)]
    if (total := sum(found)) != one:
        miss, slack = Fraction(total - one, one), _slack(numbers)
        # 1/8 and 7/8 both round up, to 0.13 and 0.88; but 0.5 and 0.6 are a mistake.
        if not total or not (abs(miss) < slack or (miss == slack and places > 1)):
            raise InvalidValueError(
                f"adds up to {as_decimal(Rational(total, one))}, which its printed digits do not explain"
            )
    return found, total
