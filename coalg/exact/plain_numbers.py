"""The input rule for plain numbers: what a float, a text or another library's number stands for."""

import math
import numbers
import re
import unicodedata
from decimal import Decimal
from fractions import Fraction
from typing import Any, SupportsFloat, TypeAlias

from coalg.exact.errors import InvalidValueError, ZeroDivisorError, brief
from coalg.exact.floats import Pair, long_floats_are_refused, printed, short_number
from coalg.exact.integers import lowest_terms, power
from coalg.exact.numerals import from_digits

Plain: TypeAlias = SupportsFloat | str
"""The type of a number as users give it: of any numeric type, or as text such as "1/3".

>>> def odds(p: Plain) -> Number:
...     return exact(p) / (1 - exact(p))
>>> odds("1/3")
1/2
"""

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


def _from_float(x: Any, name: str) -> Pair:
    is_decimal = long_floats_are_refused() and hasattr(x, "digits")
    if not is_decimal and (pair := short_number(x)):
        return pair
    if x != x or abs(x) == math.inf:
        raise InvalidValueError(f"{name} must be a finite number, not {x}")
    if is_decimal:
        raise InvalidValueError(
            f"{name} must be exact here, and {x} is a decimal, such as a logarithm; "
            "use it in a claim, in expect or in total, and not as an outcome or in arithmetic on streams"
        )
    if long_floats_are_refused():
        raise InvalidValueError(
            f"{name} is the float {x}, which is no short decimal or simple fraction. Python's k / n and "
            f"0.5**k give floats: write exact(k) / n or exact(0.5)**k, or the number as text, such as '{x}'"
        )
    return Decimal(printed(x)).as_integer_ratio() if isinstance(x, float) else from_text(printed(x), name)


def is_float(x: object) -> bool:
    """Whether x is a rounded number: a float or decimal result of Python, NumPy, mpmath, SymPy or coalg."""
    return isinstance(x, float) or (
        (isinstance(x, numbers.Real) or getattr(type(x), "is_Float", False) is True)
        and not isinstance(x, numbers.Rational)
    )


def is_bool(x: object) -> bool:
    """Whether x is a truth value of Python, NumPy or SymPy. The last is what a comparison of roots gives."""
    return type(x).__name__ in ("bool", "BooleanTrue", "BooleanFalse")


def truth_as_int(x: Any) -> Any:
    """A truth value as 0 or 1; anything else as it is."""
    return int(bool(x)) if is_bool(x) else x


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
    return _from_float(x, name) if is_float(x) else None
