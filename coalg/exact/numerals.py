"""Decimal text of integers and fractions of any length.

Python refuses to convert very long integers, under a setting that belongs to the user.
"""

import re
from decimal import Decimal
from fractions import Fraction

from coalg.exact.errors import InvalidValueError
from coalg.exact.integers import divide, power, times
from coalg.exact.limits import check_size

_SHORT_BITS = 2000  # 603 digits, below the lowest value that Python's setting can take
_SPEC = re.compile(
    r"(?P<align>.?[<>=^])?(?P<sign>[-+ ]?)(?P<zero>0?)(?P<width>\d*)(?P<group>[,_]?)"
    r"(?:\.(?P<precision>\d+))?(?P<kind>[eEfFgG%]?)",
    re.DOTALL,
)


def to_digits(n: int) -> str:
    if n.bit_length() < _SHORT_BITS:
        return str(n)
    from flint import fmpz

    return fmpz(n).str()


def from_digits(text: str) -> int:
    if len(text) < 600:
        return int(text)
    from flint import fmpz

    return int(fmpz(text))


def abbreviated(n: int) -> str:
    """The digits of n, with the middle visibly left out if there are more than 60."""
    text = to_digits(n)
    if len(text) <= 60:
        return text
    return f"{text[:12]}...{text[-12:]} ({len(text.lstrip('-'))} digits)"


def rounded(top: int, bottom: int, places: int = 0) -> int:
    """top/bottom * 10**places, rounded half to even."""
    if places >= 0:
        top = times(top, power(10, places))
    else:
        bottom = times(bottom, power(10, -places))
    quotient, rest = divide(2 * top + bottom, 2 * bottom)
    return quotient - (rest == 0 and quotient % 2 == 1)


def _significant(top: int, bottom: int, count: int) -> tuple[str, int]:
    """The first `count` digits of top/bottom >= 0, and the power of ten of the first."""
    if top == 0:
        return "0" * count, 0
    exponent = int((top.bit_length() - bottom.bit_length()) * 0.30102999566398) - 2
    while len(text := to_digits(rounded(top, bottom, count - 1 - exponent))) > count:
        exponent += 1
    return text, exponent


def _fixed(top: int, bottom: int, places: int, group: str) -> str:
    text = to_digits(rounded(top, bottom, places)).rjust(places + 1, "0")
    whole, rest = text[: len(text) - places], text[len(text) - places :]
    return _grouped(whole, group) + ("." + rest if rest else "")


def _grouped(digits: str, group: str) -> str:
    return f"{Decimal(digits):,f}".replace(",", group) if group else digits


def _unsigned(top: int, bottom: int, kind: str, precision: int, group: str, shift: int) -> str:
    if shift and kind in "%f":
        check_size("this format", bits=4 * max(shift, 0))
        top = top * power(10, shift) if shift > 0 else 0
    if kind == "%":
        return _fixed(100 * top, bottom, precision, group) + "%"
    if kind == "f":
        return _fixed(top, bottom, precision, group)
    count = precision + 1 if kind == "e" else max(precision, 1)
    text, exponent = _significant(top, bottom, count)
    exponent += shift if top else 0
    if kind == "g" and -4 <= exponent < count:
        body, suffix = _fixed(top, bottom, count - 1 - exponent, group), ""
    else:
        body, suffix = f"{text[0]}.{text[1:]}".rstrip("."), f"e{exponent:+03d}"
    if kind == "g" and "." in body:
        body = body.rstrip("0").rstrip(".")
    return body + suffix


def formatted(x: Fraction, spec: str, shift: int = 0) -> str:
    """x under a float's format spec, correctly rounded. With no type or precision it stays a fraction.

    A number too large or small to write out is given as x * 10**shift.
    """
    parts = _SPEC.fullmatch(spec)
    if parts is None:
        raise InvalidValueError(f"{spec!r} is no format for a number; try '.4f', '.3e', '.1%' or '>10'")
    top, bottom, group = abs(x.numerator), x.denominator, parts["group"]
    if parts["kind"] or parts["precision"]:
        precision = int(parts["precision"] or 6)
        check_size("this format", bits=8 * precision)
        body = _unsigned(top, bottom, parts["kind"].lower() or "g", precision, group, shift)
        body = body.upper() if parts["kind"].isupper() else body
    else:
        body = "/".join(_grouped(to_digits(n), group) for n in ((top,) if bottom == 1 else (top, bottom)))
    sign = "-" if x.numerator < 0 else parts["sign"].replace("-", "")
    align = parts["align"] or ("=" if parts["zero"] else ">")
    fill, side, width = align[:-1] or parts["zero"] or " ", align[-1], int(parts["width"] or 0)
    check_size("this format", width)
    if side == "=":
        return sign + body.rjust(width - len(sign), fill)
    return format(sign + body, f"{fill}{side}{width or ''}")
