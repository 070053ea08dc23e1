"""`Rational`, the exact number that users get back."""

from __future__ import annotations

import operator
from collections.abc import Callable, Mapping
from fractions import Fraction
from math import gcd, isfinite
from typing import Any, TypeVar, cast

from coalg.exact import numerals
from coalg.exact.errors import InvalidTypeError, InvalidValueError, ZeroDivisorError, brief
from coalg.exact.floats import is_narrow, long_floats_are_refused, printed, short_number
from coalg.exact.integers import LARGE, divide, lowest_terms, power, product, times
from coalg.exact.plain_numbers import Plain, from_number, from_text
from coalg.exact.real import Real, logarithm
from coalg.stored import Public, Recipe

T = TypeVar("T")
_Arithmetic = Callable[[int, int, int, int], Any]
_Operator = Callable[["Rational", Any], "Rational"]
_new = object.__new__
_RATIONAL = Public("Rational")


def coprime(top: int, bottom: int) -> Rational:
    """The trusted constructor: bottom > 0, with no factor in common."""
    x = _new(Rational)
    x._numerator = top
    x._denominator = bottom
    return x


def _sum(a: int, b: int, c: int, d: int) -> Rational:
    if b >= LARGE and d >= LARGE:
        from flint import fmpq

        total = fmpq(a, b) + fmpq(c, d) if b != d else fmpq(a + c, b)
        return coprime(int(total.p), int(total.q))
    shared = gcd(b, d)
    if shared == 1:
        return coprime(a * d + c * b, b * d)
    b //= shared
    top = a * (d // shared) + c * b
    common = gcd(top, shared)
    return coprime(top // common, b * (d // common))


def _difference(a: int, b: int, c: int, d: int) -> Rational:
    return _sum(a, b, -c, d)


def _product(a: int, b: int, c: int, d: int) -> Rational:
    if b >= LARGE or d >= LARGE or (a >= LARGE and c >= LARGE):
        (a, d), (c, b) = lowest_terms(a, d), lowest_terms(c, b)
        return coprime(product((a, c)), product((b, d)))
    g, h = gcd(a, d), gcd(c, b)
    return coprime((a // g) * (c // h), (b // h) * (d // g))


def _nonzero(c: int) -> int:
    if c == 0:
        raise ZeroDivisorError("division by zero")
    return c


def _quotient(a: int, b: int, c: int, d: int) -> Rational:
    if b == d and c > 0:
        return coprime(*lowest_terms(a, c))
    return _product(a, b, d, c) if _nonzero(c) > 0 else _product(a, b, -d, -c)


def _floor_quotient(a: int, b: int, c: int, d: int) -> int:
    return as_whole(divide(times(a, d), times(b, _nonzero(c)))[0])


def _rest(a: int, b: int, c: int, d: int) -> Rational:
    return coprime(*lowest_terms(divide(times(a, d), times(b, _nonzero(c)))[1], times(b, d)))


def _divmod(a: int, b: int, c: int, d: int) -> tuple[int, Rational]:
    return _floor_quotient(a, b, c, d), _rest(a, b, c, d)


def _power(a: int, b: int, c: int, d: int) -> Any:
    if c < 0:
        a, b, c = (b, a, -c) if _nonzero(a) > 0 else (-b, -a, -c)
    raised = coprime(power(a, c), power(b, c))
    if d == 1:
        return raised
    import sympy

    root = sympy.Rational(a, b) ** sympy.Rational(c, d)
    return coprime(root.p, root.q) if root.is_Rational else root


def meant(x: Any) -> Any:
    """A finite float, of any width, as the number that it stands for; anything else as it is."""
    if not (isinstance(x, float) or is_narrow(x)) or not isfinite(x):
        return x
    return coprime(*(short_number(x) or from_text(printed(x), "a float")))


def _is_held_by(x: Rational, y: Any) -> bool:
    """Whether y is a float whose binary value is x. A `Fraction` equals such a float, and so must x."""
    return isinstance(y, float) and isfinite(y) and (x._numerator, x._denominator) == y.as_integer_ratio()


def _operand(y: Any) -> tuple[int, int] | None:
    # A decimal result, ours or mpmath's, does the arithmetic itself, and stays a decimal.
    return None if hasattr(type(y), "_mpf_") else from_number(y)


def _operators(compute: _Arithmetic) -> tuple[_Operator, _Operator]:
    def forward(x: Rational, y: Any) -> Any:
        if type(y) is Rational:
            return compute(x._numerator, x._denominator, y._numerator, y._denominator)
        pair = (y, 1) if type(y) is int else _operand(y)
        return NotImplemented if pair is None else compute(x._numerator, x._denominator, *pair)

    def reverse(x: Rational, y: Any) -> Any:
        pair = (y, 1) if type(y) is int else _operand(y)
        return NotImplemented if pair is None else compute(*pair, x._numerator, x._denominator)

    return forward, reverse


def _comparison(compare: Callable[[Any, Any], bool]) -> Callable[[Rational, Any], bool]:
    inherited = getattr(Fraction, f"__{compare.__name__}__")

    def method(x: Rational, y: Any) -> bool:
        if type(y) is int:
            return compare(x._numerator, y * x._denominator)
        if type(y) is Rational:
            if x._denominator < LARGE and y._denominator < LARGE:
                return compare(x._numerator * y._denominator, y._numerator * x._denominator)
            return compare(times(x._numerator, y._denominator), times(y._numerator, x._denominator))
        return inherited(x, x if _is_held_by(x, y) else meant(y))  # type: ignore[no-any-return]

    return method


class Rational(Fraction):
    """A `Fraction` that stays exact under arithmetic and prints as 1/60 at any length.

    A float beside it goes through the input rule, so 0.1 means one tenth, under `==` too. Its `hash` is
    Fraction's. A root that is not rational is a SymPy expression.

    >>> Rational(1, 3) + 0.1, f"{Rational(2, 3):.1%}", Rational(4, 9) ** 0.5
    (13/30, '66.7%', 2/3)
    """

    __slots__ = ()
    _numerator: int
    _denominator: int

    def __new__(cls, numerator: Plain = 0, denominator: Plain | None = None) -> Rational:
        if type(numerator) is int and type(denominator) is int and denominator > 0:
            return coprime(*lowest_terms(numerator, denominator))
        if denominator is not None:
            return Rational(numerator) / Rational(denominator)
        name = "a Rational"
        pair = from_text(numerator, name) if isinstance(numerator, str) else from_number(numerator, name)
        if pair is None:
            if hasattr(numerator, "needs_value"):
                numerator.needs_value("put in a Rational (divide with / instead)")
            raise InvalidTypeError(f"a Rational is made of numbers or text, not {brief(numerator)}")
        return coprime(*pair)

    __add__, __radd__ = _operators(_sum)  # type: ignore[assignment]
    __sub__, __rsub__ = _operators(_difference)  # type: ignore[assignment]
    __mul__, __rmul__ = _operators(_product)  # type: ignore[assignment]
    __truediv__, __rtruediv__ = _operators(_quotient)  # type: ignore[assignment]
    __floordiv__, __rfloordiv__ = _operators(_floor_quotient)  # type: ignore[assignment]
    __mod__, __rmod__ = _operators(_rest)  # type: ignore[assignment]
    __divmod__, __rdivmod__ = _operators(_divmod)  # type: ignore[assignment]
    __pow__, __rpow__ = _operators(_power)  # type: ignore[assignment]
    __lt__ = _comparison(operator.lt)
    __le__ = _comparison(operator.le)
    __gt__ = _comparison(operator.gt)
    __ge__ = _comparison(operator.ge)

    def __eq__(self, other: object) -> bool:
        if type(other) is int:
            return self._numerator == other and self._denominator == 1
        if type(other) is Rational:
            return self._numerator == other._numerator and self._denominator == other._denominator
        return _is_held_by(self, other) or Fraction.__eq__(self, meant(other))

    __hash__ = Fraction.__hash__

    def __neg__(self) -> Rational:
        return coprime(-self._numerator, self._denominator)

    def __pos__(self) -> Rational:
        return self

    def __abs__(self) -> Rational:
        return coprime(abs(self._numerator), self._denominator)

    def __floor__(self) -> int:
        return as_whole(divide(self._numerator, self._denominator)[0])

    def __ceil__(self) -> int:
        return as_whole(-divide(-self._numerator, self._denominator)[0])

    def __trunc__(self) -> int:
        return self.__ceil__() if self._numerator < 0 else self.__floor__()

    def __int__(self) -> int:  # type: ignore[override]
        return int(self.__trunc__())

    def __round__(self, ndigits: Any = None) -> Any:
        if ndigits is None:
            return numerals.rounded(self._numerator, self._denominator)
        scale = Rational(10) ** operator.index(ndigits)
        return round(self * scale) / scale

    def log(self, base: Plain | None = None, *, digits: int = 15) -> Real:
        """The logarithm, natural by default, as a decimal. It never underflows.

        >>> print((Rational(1, 10) ** 5000).log(10))
        -5000.0
        """
        if self <= 0:
            raise InvalidValueError(f"only a positive number has a logarithm, not {self!r}")
        return logarithm([(1, self._numerator, self._denominator)], 1, base, digits)

    def subs(self, values: Mapping[Any, Plain] | None = None, /, **named: Plain) -> Rational:
        """The number itself: it has no symbols to replace.

        >>> Rational(1, 3).subs(r=2)
        1/3
        """
        return self

    def _text(self, write: Callable[[int], str]) -> str:
        top = write(self._numerator)
        return top if self._denominator == 1 else f"{top}/{write(self._denominator)}"

    def __str__(self) -> str:
        return self._text(numerals.to_digits)

    def __repr__(self) -> str:
        return self._text(numerals.abbreviated)

    def __format__(self, spec: str, /) -> str:
        return numerals.formatted(self, spec) if spec else str(self)

    def latex(self, write: Callable[[int], str] = numerals.to_digits) -> str:
        r"""The number in LaTeX, for a math environment.

        >>> print(Rational(1, 3).latex())
        \frac{1}{3}
        """
        top, _, bottom = abs(self)._text(write).replace(" (", r"\text{ (").replace(")", ")}").partition("/")
        return "-" * (self < 0) + (rf"\frac{{{top}}}{{{bottom}}}" if bottom else top)

    def _repr_latex_(self) -> str:
        return f"${self.latex(numerals.abbreviated)}$"

    def _mpmath_(self, precision: int, rounding: str) -> Any:
        from mpmath import libmp, mp

        return mp.make_mpf(libmp.from_rational(self._numerator, self._denominator, precision, rounding))

    def __reduce__(self) -> tuple[Any, ...]:
        return _RATIONAL, (self._numerator, self._denominator)

    def __copy__(self) -> Rational:
        return self

    def __deepcopy__(self, memo: Any) -> Rational:
        return self


def _whole(compute: Callable[[int, int], Any]) -> Callable[[Whole, Any], Any]:
    def method(x: Whole, y: Any, *modulus: Any) -> Any:
        if isinstance(y, float):
            return getattr(coprime(int(x), 1), compute.__name__)(y)
        result = compute(x, y, *modulus)
        return Whole(result) if type(result) is int else result

    return method


def _exactly(compute: Callable[[Any, Any], Any], inherited: Any) -> Callable[[Whole, Any], Any]:
    def method(x: Whole, y: Any) -> Any:
        return compute(coprime(int(x), 1), y) if isinstance(y, int | float) else inherited(x, y)

    return method


def _by_float_rule(compare: Callable[[Any, Any], Any], inherited: Any) -> Any:
    def method(x: Whole, y: Any) -> Any:
        return compare(coprime(int(x), 1), y) if isinstance(y, float) else inherited(x, y)

    return method


class Whole(int):
    """An `int` whose quotients are exact, as are those of the whole numbers computed from it.

    >>> Whole(6) / 4, 1 / (Whole(2) + 1), list(range(Whole(3)))
    (3/2, 1/3, [0, 1, 2])
    """

    __slots__ = ()

    __add__, __radd__ = _whole(int.__add__), _whole(int.__radd__)
    __sub__, __rsub__ = _whole(int.__sub__), _whole(int.__rsub__)
    __mul__, __rmul__ = _whole(int.__mul__), _whole(int.__rmul__)
    __floordiv__, __rfloordiv__ = _whole(int.__floordiv__), _whole(int.__rfloordiv__)
    __mod__, __rmod__ = _whole(int.__mod__), _whole(int.__rmod__)
    __truediv__ = _exactly(operator.truediv, int.__truediv__)
    __rtruediv__ = _exactly(lambda x, y: y / x, int.__rtruediv__)

    __eq__, __ne__ = _by_float_rule(operator.eq, int.__eq__), _by_float_rule(operator.ne, int.__ne__)
    __lt__, __le__ = _by_float_rule(operator.lt, int.__lt__), _by_float_rule(operator.le, int.__le__)
    __gt__, __ge__ = _by_float_rule(operator.gt, int.__gt__), _by_float_rule(operator.ge, int.__ge__)
    __hash__ = int.__hash__

    def __divmod__(self, other: Any) -> Any:
        return self // other, self % other

    def __floor__(self) -> Whole:
        return self

    __ceil__ = __trunc__ = __floor__

    def log(self, base: Plain | None = None, *, digits: int = 15) -> Real:
        """The logarithm, as that of a `Rational`.

        >>> Whole(8).log(2)
        3.0
        """
        return coprime(int(self), 1).log(base, digits=digits)

    def __neg__(self) -> Whole:
        return Whole(-int(self))

    def __abs__(self) -> Whole:
        return Whole(abs(int(self)))

    def __pow__(self, n: Any, modulus: Any = None) -> Any:
        if modulus is not None or not isinstance(n, int):
            return int.__pow__(self, n, modulus)
        return Whole(power(int(self), int(n))) if n >= 0 else coprime(int(self), 1) ** n

    def __rpow__(self, base: Any, modulus: Any = None) -> Any:
        return Whole(base).__pow__(self, modulus) if isinstance(base, int) else NotImplemented

    def __repr__(self) -> str:
        return numerals.to_digits(int(self))

    def __reduce__(self) -> tuple[Any, ...]:
        return Recipe("Whole", (int(self),)).reduced()


def as_whole(x: T) -> T:
    """A count or an index, in whose place a proof may have an unknown.

    In a law an `int` becomes a `Whole`, so that 2**-k and k * 0.1 are as exact as they are in that proof.
    """
    return cast("T", Whole(cast("int", x)) if type(x) is int and long_floats_are_refused() else x)


ZERO = coprime(0, 1)
ONE = coprime(1, 1)
