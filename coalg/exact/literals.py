"""The input rule for plain numbers: what a float, a text or another library's number stands for."""

import math
import numbers
import re
import sys
import unicodedata
from decimal import Decimal
from fractions import Fraction
from typing import Any

from coalg.exact.digits import from_digits
from coalg.exact.errors import InvalidValueError, ZeroDivisorError, brief
from coalg.exact.integers import lowest_terms, power

Pair = tuple[int, int]

TYPOGRAPHY = str.maketrans("−–‐‑⁄∕", "----//", "\u200b\u2060\ufeff\u00ad")
"""Typeset minus signs and slashes as their ASCII forms, without invisible characters."""

_DECIMAL = r"([-+]?)\s*(?=\.?[0-9])([0-9]*(?:_[0-9]+)*)(?:\.([0-9]*))?(?:[eE]([-+]?[0-9]+))?"
_NUMBER = re.compile(rf"{_DECIMAL}(?:\s*/\s*{_DECIMAL})?\s*(%?)")


def _decimal(sign: str, whole: str, fraction: str | None, exponent: str | None) -> Pair:
    fraction = fraction or ""
    top = from_digits(whole.replace("_", "") + fraction) * (-1 if sign == "-" else 1)
    places = (from_digits(exponent.lstrip("+")) if exponent and top else 0) - len(fraction)
    return (top * power(10, places), 1) if places >= 0 else (top, power(10, -places))


def from_text(text: str, name: str) -> Pair:
    """Read "3", "1/3", "0.25", "1e-20", "25%" or "½"."""
    clean = text.strip()
    if not clean.isascii():
        clean = clean.translate(TYPOGRAPHY).strip()
        if len(clean) == 1 and unicodedata.name(clean, "").startswith("VULGAR FRACTION"):
            clean = unicodedata.normalize("NFKC", clean).translate(TYPOGRAPHY)
    parts = _NUMBER.fullmatch(clean)
    if parts is None:
        hint = "use a point for decimals, and no thousands separator" if "," in clean else ""
        hint = hint or ("make a symbol with symbols()" if clean.isidentifier() else "")
        raise InvalidValueError(
            f"{name} must be a number such as '1/3', '0.25' or '1e-20', not {brief(text)}"
            + (hint and f"; {hint}")
        )
    top, bottom = _decimal(*parts.group(1, 2, 3, 4))
    if parts[5] is not None:
        over, under = _decimal(*parts.group(5, 6, 7, 8))
        if over == 0:
            raise ZeroDivisorError(f"{name} has a zero denominator: {brief(text)}")
        top, bottom = top * under * (1 if over > 0 else -1), bottom * abs(over)
    return lowest_terms(top, bottom * (100 if parts[9] else 1))


def float_meaning(x: Any) -> Pair | None:
    """The short decimal or simple fraction that a float stands for, if it has one."""
    digits, bound, rounded, printed = 9, 10**6, float, repr(float(x))
    numpy = sys.modules.get("numpy")
    if numpy and isinstance(x, numpy.float32 | numpy.float16):
        # Every short float prints within nine digits, so the test shrinks with the precision.
        digits = numpy.finfo(x).precision
        bound, rounded, printed = 10 ** (digits // 2), type(x), str(x)
    elif not isinstance(x, float) and x == x and x - float(x):
        bound, printed = 0, str(x)  # wider than a float: only its own decimal can be meant
    mantissa = printed.lower().partition("e")[0]
    if not mantissa.lstrip("-")[0].isdigit():
        return None
    if len(mantissa.replace(".", "").strip("-0")) <= digits:
        return from_text(printed, "a float")
    if bound:
        near = Fraction(float(x)).limit_denominator(max(1, int(bound / max(1.0, abs(float(x))))))
        if abs(near.numerator) <= bound and rounded(near.numerator / near.denominator) == x:
            return near.numerator, near.denominator
    return None


def _from_float(x: Any, name: str) -> Pair:
    if pair := float_meaning(x):
        return pair
    if not math.isfinite(x):
        raise InvalidValueError(f"{name} must be a finite number, not {x}")
    raise InvalidValueError(
        f"{name} is the float {x}, which is no short decimal or simple fraction; write the number "
        f"that you mean as text, such as '{float(x):.9g}', '{x}' or '1/3', or as a Fraction"
    )


def from_number(x: Any, name: str = "the number") -> Pair | None:
    """A real number of any library in lowest terms, or None if x is something else."""
    if type(x) is Fraction:
        return int(x.numerator), int(x.denominator)
    if isinstance(x, int):
        return int(x), 1
    if isinstance(x, float):
        return _from_float(x, name)
    if isinstance(x, numbers.Rational) or type(x).__name__ in ("fmpz", "fmpq"):
        return lowest_terms(int(x.numerator), int(x.denominator))
    if isinstance(x, Decimal):
        if not x.is_finite():
            raise InvalidValueError(f"{name} must be a finite number, not {x}")
        return from_text(str(x), name)
    if isinstance(x, numbers.Real) or getattr(x, "is_Float", False) is True:
        return _from_float(x, name)
    return None
