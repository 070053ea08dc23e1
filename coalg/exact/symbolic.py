"""`Symbolic`: a rational function of named parameters, usable wherever a number is."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any, NoReturn, TypeAlias

from coalg.exact.errors import InvalidTypeError, InvalidValueError, UndecidedError, ZeroDivisorError, brief
from coalg.exact.integers import lowest_terms, power
from coalg.exact.limits import check_size
from coalg.exact.literals import from_number
from coalg.exact.obligations import Doubt, Run, assume_nonzero, opaque, run_of, sign_of
from coalg.exact.polynomial import Poly, Ratio, Ring, Variable, named_variable, substitute, variables_of
from coalg.exact.rational import Rational, coprime, meant
from coalg.exact.writing import write

Number: TypeAlias = "Rational | Symbolic"
_Operator = Callable[["Symbolic", Any], "Number"]


def gcd(a: Ring, b: Ring) -> Ring:
    if isinstance(a, Poly):
        return a.gcd(b)
    return b.gcd(a) if isinstance(b, Poly) else math.gcd(a, b)


def divided(a: Ring, b: Ring) -> Ring:
    """a / b, where b is known to divide a."""
    if isinstance(b, int):
        return a if b == 1 else a // b
    return 0 if isinstance(a, int) else a // b


def _normal(top: Ring, bottom: Ring) -> Number:
    """The number top/bottom, where the two have no common factor."""
    if bottom < 0 if isinstance(bottom, int) else bottom.leads_negative():
        top, bottom = -top, -bottom
    if isinstance(top, int) and isinstance(bottom, int):
        return coprime(top, bottom)
    x = object.__new__(Symbolic)
    x._top, x._bottom = top, bottom
    return x


def _reduced(top: Ring, bottom: Ring) -> Number:
    if bottom == 1 or top == 0:
        return _normal(top, 1)
    common = gcd(top, bottom)
    return _normal(divided(top, common), divided(bottom, common))


def ratio(top: Ring, bottom: Ring) -> Number:
    """The number that two ring elements stand for."""
    if type(top) is int and type(bottom) is int and bottom > 0:
        return coprime(top, 1) if bottom == 1 else coprime(*lowest_terms(top, bottom))
    _divisor(bottom)
    return _reduced(top, bottom)


def split(x: Number) -> Ratio:
    """A number as its two ring elements, in lowest terms."""
    return (x._top, x._bottom) if isinstance(x, Symbolic) else (x._numerator, x._denominator)


def _divisor(x: Ring) -> None:
    if x == 0:
        raise ZeroDivisorError("division by zero")
    if Run.active:
        assume_nonzero(x, "a division")


def _sum(a: Ring, b: Ring, c: Ring, d: Ring) -> Number:
    if b == d:
        return _reduced(a + c, b)
    shared = gcd(b, d)
    b = divided(b, shared)
    top = a * divided(d, shared) + c * b
    common = gcd(top, shared) if shared != 1 else 1
    return _normal(divided(top, common), b * divided(d, common))


def _product(a: Ring, b: Ring, c: Ring, d: Ring) -> Number:
    if a == 0 or c == 0:
        return _normal(0, 1)
    g, h = 1 if d == 1 else gcd(a, d), 1 if b == 1 else gcd(c, b)
    return _normal(divided(a, g) * divided(c, h), divided(b, h) * divided(d, g))


def _quotient(a: Ring, b: Ring, c: Ring, d: Ring) -> Number:
    _divisor(c)
    return _product(a, b, d, c)


def _operand(x: object) -> Ratio | None:
    if isinstance(x, Symbolic | Rational):
        return split(x)
    return from_number(x)


def _operators(compute: Callable[[Ring, Ring, Ring, Ring], Number]) -> tuple[_Operator, _Operator]:
    def forward(x: Symbolic, y: Any) -> Any:
        pair = _operand(y)
        return NotImplemented if pair is None else compute(x._top, x._bottom, *pair)

    def reverse(x: Symbolic, y: Any) -> Any:
        pair = _operand(y)
        return NotImplemented if pair is None else compute(*pair, x._top, x._bottom)

    return forward, reverse


def _comparison(direction: int, *, strictly: bool) -> Callable[[Symbolic, Any], bool]:
    def compare(x: Symbolic, y: Any) -> bool:
        top, bottom = x._minus(meant(y)) or x.needs_value("compared")
        found = sign_of(top, bottom)
        if found and found.direction == direction and (found.strict or not strictly):
            return True
        if found and found.direction == 0:
            return not strictly
        if found and found.direction != direction and (found.strict or strictly):
            return False
        if run := run_of(top, bottom):
            run.doubts.append(
                Doubt("opaque", f"a branch depends on the sign of {write(top, bottom)}", top * bottom)
            )
        raise UndecidedError(
            f"symbols have no order: the sign of {write(top, bottom)} needs values; use .subs()"
        )

    return compare


def _refusal(how: str) -> Callable[..., Any]:
    return lambda x, *_: x.needs_value(how)


class Symbolic:
    """A quotient of integer polynomials, kept in lowest terms. Get one from `symbols` or `exact`.

    Equality is decided by that normal form. A constant result comes back as a `Rational`.

    >>> r = symbols("r")
    >>> r - r**2, (1 - r**2) / (1 + r) + r, (r / (1 + r)).subs(r="1/2")
    (r*(1 - r), 1, 1/3)
    """

    __slots__ = ("_bottom", "_top")
    _top: Ring
    _bottom: Ring

    def __init__(self, *_: object) -> None:
        raise InvalidTypeError("make a symbol with symbols('x'), or convert a SymPy expression with exact()")

    __add__, __radd__ = _operators(_sum)
    __sub__, __rsub__ = _operators(lambda a, b, c, d: _sum(a, b, -c, d))
    __mul__, __rmul__ = _operators(_product)
    __truediv__, __rtruediv__ = _operators(_quotient)
    __lt__ = _comparison(-1, strictly=True)
    __le__ = _comparison(-1, strictly=False)
    __gt__ = _comparison(1, strictly=True)
    __ge__ = _comparison(1, strictly=False)
    __float__ = __complex__ = _refusal("turned into a float")
    __int__ = __index__ = _refusal("used as a whole number")
    __round__ = __floor__ = __ceil__ = __trunc__ = _refusal("rounded")
    __floordiv__ = __rfloordiv__ = __mod__ = __rmod__ = __divmod__ = __rdivmod__ = _refusal(
        "divided with a rest"
    )
    __rpow__ = _refusal("used as an exponent")
    log = _refusal("given to a logarithm")

    def __getattr__(self, name: str) -> Any:
        if not name.startswith("_") and hasattr(Fraction, name):
            self.taint(f"asked for its {name}")
        raise AttributeError(f"a Symbolic has no attribute {name!r}")

    def taint(self, how: str) -> None:
        """Record a use that a proof cannot follow."""
        if Run.active:
            opaque(self._top, how)
            opaque(self._bottom, how)

    def needs_value(self, how: str) -> NoReturn:
        self.taint(how)
        text = write(self._top, self._bottom)
        raise InvalidTypeError(f"{text} is symbolic and cannot be {how}; give it a value with .subs()")

    def __neg__(self) -> Number:
        return _normal(-self._top, self._bottom)

    def __pos__(self) -> Number:
        return self

    def __abs__(self) -> Number:
        return self if self >= 0 else -self

    def __pow__(self, exponent: Any) -> Number:
        if isinstance(exponent, Symbolic):
            exponent.needs_value("used as an exponent")
        n, parts = from_number(exponent) or self.needs_value(f"raised to the power {brief(exponent)}")
        if parts != 1:
            self.needs_value("raised to a fractional power")
        top, bottom = self._top, self._bottom
        if n < 0:
            _divisor(top)
            top, bottom, n = bottom, top, -n
        return _normal(*(power(x, n) if isinstance(x, int) else x**n for x in (top, bottom)))

    def _minus(self, other: object) -> Ratio | None:
        # As with a Fraction, a float is compared by its binary value.
        if isinstance(other, float):
            other = Fraction(other) if math.isfinite(other) else None
        if isinstance(other, Symbolic | Fraction | int):
            return split(self - other)
        return None

    def __eq__(self, other: object) -> bool:
        if hasattr(other, "is_Symbol"):
            from coalg.exact.expressions import simplest

            other = simplest(other)
        if isinstance(other, Symbolic) and self._top == other._top and self._bottom == other._bottom:
            return True
        if other is None or isinstance(other, str | tuple):
            return False
        if Run.active and (difference := self._minus(other)):
            assume_nonzero(difference[0], "a test of equality")
        elif not isinstance(other, Symbolic | Fraction | int):
            self.taint(f"compared with a {type(other).__name__}")
            return NotImplemented
        return False

    def __bool__(self) -> bool:
        return self != 0

    def __hash__(self) -> int:
        self.taint("hashed")
        return hash((self._top, self._bottom))

    def subs(self, values: Mapping[Any, object] | None = None, /, **named: object) -> Number:
        """Replace symbols, given by name or as keys of a mapping, by numbers or other expressions."""
        from coalg.exact.inputs import substitution

        return evaluate(self, substitution(values, named))

    def __str__(self) -> str:
        self.taint("turned into text")
        return write(self._top, self._bottom)

    def __repr__(self) -> str:
        text = str(self)
        return text if len(text) <= 2000 else f"{text[:1000]} ... ({len(text):,} characters)"

    def __format__(self, spec: str) -> str:
        if re.search(r"[eEfFgG%]$|\.\d+$", spec):
            self.needs_value("written as a decimal")
        return format(str(self), spec)

    def _sympy_(self) -> Any:
        from coalg.exact.expressions import to_sympy

        return to_sympy(self)

    def _latex(self) -> str:
        from coalg.exact.expressions import to_latex

        return to_latex(self)

    def _repr_latex_(self) -> str | None:
        return f"${self._latex()}$" if len(str(self)) <= 2000 else None

    def __reduce__(self) -> tuple[Any, ...]:
        return _normal, (self._top, self._bottom)

    def __copy__(self) -> Symbolic:
        return self

    def __deepcopy__(self, memo: Any) -> Symbolic:
        return self


def evaluate(x: Number, values: Mapping[Variable, Ratio]) -> Number:
    """x with variables replaced by quotients."""
    if not isinstance(x, Symbolic):
        return x
    (a, b), (c, d) = substitute(x._top, values), substitute(x._bottom, values)
    if c == 0:
        raise ZeroDivisorError(f"the denominator of {write(x._top, x._bottom)} is zero at these values")
    _divisor(c)
    return _reduced(a * d, b * c)


def symbol_for(variable: Variable) -> Symbolic:
    return _normal(variable.poly(), 1)  # type: ignore[return-value]


def variables_in(*values: Number) -> set[Variable]:
    return variables_of(*(part for x in values for part in split(x)))


def symbol(name: str) -> Symbolic:
    if not name.isidentifier():
        raise InvalidValueError(f"a symbol's name is a word such as alpha or r_1, not {brief(name)}")
    return symbol_for(named_variable(name))


def symbols(names: str) -> Any:
    """One symbol, or a tuple of them, from names between spaces or commas. "r:3" is r0, r1 and r2.

    >>> symbols("alpha theta"), symbols("r1:4")
    ((alpha, theta), (r1, r2, r3))
    """
    if not isinstance(names, str):
        raise InvalidTypeError(f"symbols takes names as text, such as 'alpha theta', not {brief(names)}")
    found = []
    for word in names.replace(",", " ").split() or [""]:
        if span := re.fullmatch(r"(\w+?)([0-9]{0,18}):([0-9]{1,18})", word):
            numbers = range(int(span[2] or 0), int(span[3]))
            check_size("these symbols", len(numbers))
            found += [symbol(f"{span[1]}{i}") for i in numbers]
        else:
            found.append(symbol(word))
    for variable in variables_in(*found):
        variable.original = None
    return found[0] if len(found) == 1 and not re.search("[:,]", names) else tuple(found)
