"""`Real`: a decimal result, every shown digit of which is right."""

from __future__ import annotations

import math
import numbers
import operator
import re
from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from typing import Any

from coalg.exact import quotients
from coalg.exact.balls import Ball, ball, ball_sign, log_ball, precision, rising_precisions
from coalg.exact.errors import InvalidTypeError, InvalidValueError, UndecidedError, ZeroDivisorError, brief
from coalg.exact.floats import Pair, long_floats_are_refused, printed, short_number, spacing
from coalg.exact.integers import coprime_basis
from coalg.exact.limits import check_size
from coalg.exact.numerals import formatted, from_digits
from coalg.exact.plain_numbers import Plain, from_number, from_text, is_float
from coalg.exact.polynomial import Ratio, Ring, Variable, is_zero
from coalg.stored import Recipe

_EXTRA_BITS = 2**13
"""How far past its own digits a number is refined before two are taken to agree."""
_FIELD = {
    operator.add: quotients.add,
    operator.sub: quotients.subtract,
    operator.mul: quotients.multiply,
    operator.truediv: quotients.divide,
}
_SIGNS = dict(zip(_FIELD, "+-*/", strict=True))


class _Logs:
    """The sum of c log(a/b) over the terms (c, a, b), divided by `scale`."""

    def __init__(self, terms: Sequence[tuple[int, int, int]], scale: int) -> None:
        self.terms, self.scale = terms, scale

    def __call__(self) -> Ball:
        return sum((log_ball(a, b) * c for c, a, b in self.terms), ball(0)) / self.scale


class _Fraction:
    def __init__(self, top: int, bottom: int) -> None:
        self.top, self.bottom = top, bottom

    def __call__(self) -> Ball:
        return ball(self.top, self.bottom)


def _above_all() -> Ball:
    return ball(0).pos_inf()


def _below_all() -> Ball:
    return ball(0).neg_inf()


_INFINITIES = {_above_all: math.inf, _below_all: -math.inf}


def _with_infinity(compute: Callable[[Any, Any], Any], x: Real, y: Real) -> Real:
    result = compute(*[_INFINITIES.get(z._compute) or float(z.sign() or 0) for z in (x, y)])
    if result != result:
        raise InvalidValueError(f"{x} {_SIGNS[compute]} {y} has no value")
    return Real(str(result))


def _known_sign(x: Real, purpose: str) -> int:
    if (sign := x.sign()) is None:
        raise UndecidedError(f"{x} cannot be told from 0, as it must be to {purpose}")
    return sign


class OpenTieError(UndecidedError):
    """A law's body has compared two decimals that cannot be told apart. That input shows nothing."""


def _sign_or_tie(x: Real) -> int:
    if (sign := x.sign()) is None and long_floats_are_refused():
        raise OpenTieError("two decimals agree to all their known digits, which shows nothing of the rest")
    return sign or 0


def _operators(compute: Callable[[Any, Any], Any]) -> tuple[Any, Any]:
    def method(x: Any, y: Any) -> Any:
        parts = [as_real(x), as_real(y)]
        if parts[0] is None or parts[1] is None:
            return NotImplemented
        if compute is operator.truediv and _known_sign(parts[1], "divide by it") == 0:
            raise ZeroDivisorError("division by zero")
        if parts[0]._compute in _INFINITIES or parts[1]._compute in _INFINITIES:
            return _with_infinity(compute, parts[0], parts[1])
        digits = min(z.digits for z in (x, y) if isinstance(z, Real))
        return Real.computed(compute, parts[0], parts[1], digits=digits)

    return method, lambda x, y: method(y, x)


def _comparison(compare: Callable[[Any, Any], bool]) -> Callable[[Real, Any], Any]:
    def method(x: Real, y: Any) -> Any:
        if (other := as_real(y)) is None:
            return NotImplemented
        if not (x.is_finite and other.is_finite):
            return compare(*(0 if z.is_finite else float(z) for z in (x, other)))
        return compare(_sign_or_tie(x - other), 0)

    return method


class Real:
    """A real number that is computed to whatever precision a question needs, and prints `digits` digits.

    Entropies, logarithms and densities are of this type. Arithmetic keeps every digit right, however much
    cancels. `Real(text, radius)` is a number known only to lie within a radius of another.

    >>> from coalg import Rational
    >>> third = Rational(3).log()
    >>> third, f"{third:.20f}", Rational(9).log() - 2 * third
    (1.09861228866811, '1.09861228866810969140', 0.0)
    """

    __slots__ = ("_compute", "_known", "_parts", "digits")

    _compute: Callable[..., Ball]
    _parts: tuple[Real, ...]
    _known: tuple[int, Ball]
    digits: int

    def __new__(cls, middle: str, radius: str = "0", digits: int = 15) -> Real:
        def compute() -> Ball:
            from flint import arb

            return arb(middle, radius)

        for text in (middle, radius):
            if not isinstance(text, str) or not re.fullmatch(r"[-+]?(inf|\d+\.?\d*(e[-+]?\d+)?)", text):
                raise InvalidValueError(f"a Real is made of decimal text, such as '0.25', not {brief(text)}")
        if middle.endswith("inf"):
            return Real.computed(_below_all if middle[0] == "-" else _above_all, digits=digits)
        return Real.computed(compute, digits=digits)

    @staticmethod
    def computed(compute: Callable[..., Ball], *parts: Real, digits: Plain = 15) -> Real:
        """The number whose ball `compute` gives, at FLINT's current precision, from the balls of `parts`.

        >>> Real.computed(lambda x: x.sqrt(), Real("2"), digits=5)
        1.4142
        """
        count, rest = (digits, 1) if type(digits) is int else _plain(digits, "digits")
        if rest != 1 or count < 1:
            raise InvalidValueError(f"digits must be a whole number from 1 up, not {brief(digits)}")
        check_size("this precision", 20 * count)
        x = object.__new__(Real)
        x._compute, x._parts, x._known, x.digits = compute, parts, (0, None), count
        return x

    def _in_order(self, done: Callable[[Real], bool]) -> Iterator[Real]:
        """Its parts and then itself, without recursion, as a long sum nests deeply."""
        stack = [self]
        while stack:
            if done(stack[-1]):
                stack.pop()
            elif pending := [part for part in stack[-1]._parts if not done(part)]:
                stack += pending
            else:
                yield stack.pop()

    def ball(self, bits: int) -> Ball:
        """A FLINT ball that holds it, worked out with this many bits.

        >>> Real("2").log().ball(53) < 1
        True
        """
        with precision(bits):
            for x in self._in_order(lambda x: x._known[0] >= bits):
                x._known = bits, x._compute(*[part._known[1] for part in x._parts])
            return self._known[1]

    def formula(self, log: Callable[[int], Ratio]) -> Ratio | None:
        """Its exact value from the logarithms of whole numbers, if it is a rational function of such."""
        found: dict[int, Ratio] = {}
        for x in self._in_order(lambda x: id(x) in found):
            if isinstance(compute := x._compute, _Fraction):
                value: Ratio = compute.top, compute.bottom
            elif isinstance(compute, _Logs):
                value = 0, 1
                for c, a, b in compute.terms:
                    term = quotients.multiply(*quotients.subtract(*log(a), *log(b)), c, 1)
                    value = quotients.add(*value, *term)
                value = quotients.divide(*value, compute.scale, 1)
            elif compute in _FIELD:
                value = _FIELD[compute](*found[id(x._parts[0])], *found[id(x._parts[1])])
            else:
                return None
            found[id(x)] = value
        return found[id(self)]

    def _cancels(self) -> bool:
        """Whether it is exactly 0 by the laws of logarithms."""
        wholes: set[int] = set()

        def collect(n: int) -> Ratio:
            wholes.add(n)
            return n + 1, 1

        if self.formula(collect) is None or len(wholes) > 500:
            return False
        basis = {p: Variable(f"log{i}").poly() for i, p in enumerate(coprime_basis(wholes))}

        def log(n: int) -> Ratio:
            value: Ring = 0
            for p, atom in basis.items():
                while n % p == 0:
                    n, value = n // p, value + atom
            return value, 1

        return (found := self.formula(log)) is not None and is_zero(found[0])

    def _balls(self, digits: int) -> Iterator[Ball]:
        """Ever tighter balls, until more precision stops helping."""
        last, least = None, 4 * digits + 30
        for attempt, bits in enumerate(rising_precisions(least, least + _EXTRA_BITS)):
            x = self.ball(bits)
            if attempt == 1 and ball_sign(x) is None and self._cancels():
                self._known = 2**62, (x := ball(0))
            yield x
            if attempt and last is not None and x.is_finite() and last.rad() < 2 * x.rad():
                return
            last = x

    def sign(self) -> int | None:
        """1, 0 or -1, as certified; None if it cannot be told from 0.

        >>> Real("-0.5").sign(), Real("0", radius="0.1").sign()
        (-1, None)
        """
        return next((s for x in self._balls(self.digits) if (s := ball_sign(x)) is not None), None)

    @property
    def is_finite(self) -> bool:
        """Whether it is not infinite, as a divergence can be.

        >>> Real("+inf").is_finite
        False
        """
        x = self.ball(64)
        return bool(x.mid().is_finite() or x.is_nan())

    def _written(self, write: Callable[[Fraction, int], Any], digits: int) -> Any:
        """What `write` gives for each number in a tight ball, which it gets as a fraction times 10**shift."""
        x: Ball = None
        for x in self._balls(digits):
            if x.is_finite():
                middle, radius, exponent = map(int, x.mid_rad_10exp(digits + 10))
                shift = exponent if abs(exponent) > 10_000 + digits else 0
                unit = Fraction(10) ** (exponent - shift)
                if (found := write((middle - radius) * unit, shift)) == write(
                    (middle + radius) * unit, shift
                ):
                    return found
        # Only a tie, such as 0.5 to no places, stays open at every precision. Either way is a right rounding.
        return (
            write(middle * unit, shift) if x.is_finite() and x.rel_accuracy_bits() > 4 * digits + 20 else None
        )

    def __str__(self) -> str:
        if not self.is_finite:
            return "+inf" if self.sign() == 1 else "-inf"
        for digits in range(self.digits, 0, -1):
            if text := self._written(lambda x, shift, n=digits: formatted(x, f".{n}g", shift), digits):  # type: ignore[misc]
                body, e, exponent = text.partition("e")
                return f"{body}{'.0' * ('.' not in body)}{e and f'e{int(exponent):+d}'}"
        return f"0 +/- {self._known[1].abs_upper().str(2, radius=False)}"

    __repr__ = __str__

    def __format__(self, spec: str) -> str:
        if not self.is_finite:
            return format(float(self), spec)
        if not (asked := re.search(r"(?:\.(\d+))?[eEfFgG%]$|\.(\d+)$", spec)):
            return format(str(self), spec if re.search("[<>^]", spec) else ">" + spec)
        size = 0 if spec[-1] not in "fF%" else int(self.ball(64).abs_upper().ceil().fmpz()).bit_length() // 3
        digits = int(asked[1] or asked[2] or 6) + size + 3
        if (text := self._written(lambda x, shift: formatted(x, spec, shift), digits)) is None:
            raise UndecidedError(f"the format {spec!r} asks for more digits than are known of {self}")
        return str(text)

    def __float__(self) -> float:
        for x in self._balls(17):
            if x.rel_accuracy_bits() >= 80 or (not x.mid().is_finite() and not x.is_nan()):
                break
        return 0.0 if ball_sign(x) is None else float(x.mid())

    @property
    def _mpf_(self) -> Any:
        """mpmath's own form of it, by which mpmath takes it as a number."""
        from mpmath import libmp

        if not self.is_finite:
            return libmp.from_float(float(self))
        bits = libmp.dps_to_prec(self.digits)
        *_, x = self._until(bits + 10)
        return libmp.from_man_exp(*map(int, x.mid().man_exp()), bits, "n")

    def _until(self, bits: int) -> Iterator[Ball]:
        for x in self._balls(bits // 3):
            yield x
            if x.rel_accuracy_bits() >= bits:
                return

    __add__, __radd__ = _operators(operator.add)
    __sub__, __rsub__ = _operators(operator.sub)
    __mul__, __rmul__ = _operators(operator.mul)
    __truediv__, __rtruediv__ = _operators(operator.truediv)
    __lt__, __le__ = _comparison(operator.lt), _comparison(operator.le)
    __gt__, __ge__ = _comparison(operator.gt), _comparison(operator.ge)
    __eq__ = _comparison(operator.eq)

    def __pow__(self, exponent: Any) -> Any:
        if isinstance(exponent, int) and 0 < exponent <= 8:
            return math.prod([self] * (exponent - 1), start=self)
        if (other := as_real(exponent)) is None:
            return NotImplemented
        if (sign := _known_sign(self, "take this power")) == 0 and other < 0:
            raise ZeroDivisorError("division by zero")
        if sign == -1 and not other.ball(64).is_integer():
            raise InvalidValueError(f"the negative number {self} has no real power {other}")
        return Real.computed(operator.pow, self, other, digits=self.digits)

    def __rpow__(self, base: Any) -> Any:
        other = as_real(base)
        return NotImplemented if other is None else other.to_digits(self.digits) ** self

    def __floordiv__(self, other: Any) -> int:
        return math.floor(self / other)  # type: ignore[no-any-return]

    def __mod__(self, other: Any) -> Real:
        return self - other * (self // other)  # type: ignore[no-any-return]

    def __neg__(self) -> Real:
        return 0 - self  # type: ignore[no-any-return]

    def __pos__(self) -> Real:
        return self

    def __abs__(self) -> Real:
        return -self if self.sign() == -1 else self

    def __bool__(self) -> bool:
        return bool(_sign_or_tie(self))

    def __hash__(self) -> int:
        return hash(float(self))

    def __round__(self, places: int | None = None) -> Any:
        scale = Fraction(10) ** (places or 0)
        units = from_digits(format(self * scale if places else self, ".0f"))
        return units if places is None else float(units / scale)

    def __floor__(self) -> int:
        near: int = round(self)
        return near - bool(self < near)

    def __ceil__(self) -> int:
        return -math.floor(-self)

    def __int__(self) -> int:
        return math.floor(self) if self >= 0 else math.ceil(self)

    __trunc__ = __int__
    real, imag = property(lambda x: x, doc="Itself."), property(lambda _: 0, doc="0.")

    def to_digits(self, digits: int) -> Real:
        """The same number, shown with this many digits.

        >>> Real("2").log().to_digits(20)
        0.69314718055994530942
        """
        return Real.computed(self._compute, *self._parts, digits=digits)

    def exp(self) -> Real:
        """e to this power.

        >>> Real("1").exp()
        2.71828182845905
        """
        return Real.computed(lambda x: x.exp(), self, digits=self.digits)

    def log(self, base: Plain | None = None) -> Real:
        """The logarithm of a positive number, natural by default.

        >>> Real("8").log(2)
        3.0
        """
        if not self > 0:
            raise InvalidValueError(f"only a positive number has a logarithm, not {self}")
        return _in_base(Real.computed(lambda x: x.log(), self, digits=self.digits), base)

    def _sympy_(self) -> Any:
        import sympy

        return sympy.Float(str(self), self.digits) if self.is_finite else sympy.oo * self.sign()

    def __copy__(self) -> Real:
        return self

    def __deepcopy__(self, memo: Any) -> Real:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        if not self.is_finite:
            return Recipe("Real", (str(self), "0", self.digits)).reduced()
        *_, x = self._until(4 * self.digits + 100)
        middle, radius, exponent = x.mid_rad_10exp(self.digits + 30)
        return Recipe("Real", (f"{middle}e{exponent}", f"{radius}e{exponent}", self.digits)).reduced()


numbers.Real.register(Real)


def _plain(x: Any, name: str) -> Pair:
    if pair := from_text(x, name) if isinstance(x, str) else not isinstance(x, bool) and from_number(x, name):
        return pair
    if hasattr(x, "needs_value"):
        x.needs_value(f"used as {name}")
    raise InvalidTypeError(f"{name} must be a number, not {brief(x)}")


def as_real(x: Any) -> Real | None:
    """A plain number as a `Real`. A long float is known only to within its last place."""
    if isinstance(x, Real):
        return x
    if is_float(x) and not short_number(x):
        if x != x:
            return None
        if abs(x) == math.inf:
            return Real("+inf" if x > 0 else "-inf")
        if long_floats_are_refused():  # in a law, it is the end of a computation, and off by far more
            return Real(printed(x), repr(1e-9 * max(1.0, abs(float(x)))))
        digits = len(printed(x).partition("e")[0].replace(".", "").strip("-0"))
        wide = Real(printed(x)), Real(repr(spacing(x)) if digits <= 17 else f"1e{1 - digits}")
        return Real.computed(lambda y, error: y * (1 + error.union(-error)), *wide)
    pair = from_number(x)
    return None if pair is None else Real.computed(_Fraction(*pair))


def _in_base(x: Real, base: Plain | None) -> Real:
    if base is None or (isinstance(base, float) and base == math.e):
        return x
    top, bottom = _plain(base, "the base")
    if top <= 0 or top == bottom:
        raise InvalidValueError(f"the base of a logarithm must be positive and not 1, not {brief(base)}")
    return x / Real.computed(_Logs([(1, top, bottom)], 1), digits=x.digits)  # type: ignore[no-any-return]


def logarithm(terms: Sequence[tuple[int, int, int]], scale: int, base: Plain | None, digits: Plain) -> Real:
    """The sum of c log(a/b) over the terms (c, a, b), divided by `scale`."""
    return _in_base(Real.computed(_Logs(terms, scale), digits=digits), base)
