"""`Symbolic`: a rational function of named parameters, usable wherever a number is."""

from __future__ import annotations

import math
import numbers
import operator
import re
from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any, NoReturn, TypeAlias

from coalg.exact import quotients
from coalg.exact.constants import complex_ball
from coalg.exact.errors import InvalidTypeError, InvalidValueError, UndecidedError, ZeroDivisorError, brief
from coalg.exact.integers import lowest_terms
from coalg.exact.plain_numbers import Plain, from_number, from_text, is_bool
from coalg.exact.polynomial import (
    NEGATIVE,
    POSITIVE,
    ZERO,
    Form,
    Judge,
    Poly,
    Ratio,
    Ring,
    Variable,
    is_zero,
    judge_of,
    report,
    same,
    substitute,
    variables_named,
    variables_of,
)
from coalg.exact.polynomial_text import write
from coalg.exact.rational import Rational, coprime
from coalg.exact.real import Real, as_real
from coalg.exact.sympy_bridge import CONSTANTS, from_sympy, is_constant, is_sympy, text_of, to_latex, to_sympy
from coalg.stored import Recipe

Values: TypeAlias = Mapping[Variable, Ratio]
Provisos: TypeAlias = frozenset[Form]
"""Polynomials in a user's symbols. A generic answer is right only where none of them is 0."""
_NONE: Provisos = frozenset()
_Operator = Callable[[Any, Any], "Number"]


def number(top: Ring, bottom: Ring, provisos: Provisos = _NONE) -> Number:
    """The trusted constructor: top/bottom, where the two have no common factor and the bottom is not 0."""
    if quotients.has_relations(top) or quotients.has_relations(bottom):
        top, bottom = quotients.reduced(quotients.by_relations(top), quotients.by_relations(bottom))
    if bottom < 0 if isinstance(bottom, int) else bottom.leads_negative():
        top, bottom = -top, -bottom
    if isinstance(top, Poly) or isinstance(bottom, Poly):
        x = object.__new__(Symbolic)
        x._top, x._bottom, x._provisos = top, bottom, provisos
        return x
    if not provisos:
        return coprime(top, bottom)
    y = object.__new__(Provisional)
    y._numerator, y._denominator, y._provisos = top, bottom, provisos
    return y


def split(x: Number | int) -> Ratio:
    """A number as its two ring elements, in lowest terms."""
    if isinstance(x, Symbolic):
        return x._top, x._bottom
    return (int(x), 1) if isinstance(x, int) else (x._numerator, x._denominator)


def provisos_of(x: object) -> Provisos:
    return x._provisos if type(x) is Symbolic or type(x) is Provisional else _NONE


def _divisor(x: Ring) -> None:
    if not x:
        raise ZeroDivisorError("division by zero")


def ratio(top: Ring, bottom: Ring = 1) -> Number:
    """The number that two ring elements stand for."""
    if type(top) is int and type(bottom) is int and bottom > 0:
        return coprime(top, 1) if bottom == 1 else coprime(*lowest_terms(top, bottom))
    _divisor(bottom)
    return number(*quotients.reduced(top, bottom))


def share(weight: Ring, total: Ring) -> Number:
    """weight/total, for a total that is known not to be 0. What cancels of it is kept as a proviso."""
    if type(total) is int:
        return ratio(weight, total)
    top, bottom = quotients.reduced(weight, total)
    cancelled = not isinstance(bottom, Poly) or bottom.degrees() != total.degrees()  # type: ignore[union-attr]
    generic = cancelled and any(v.judge is None for v in variables_of(total))
    return number(top, bottom, frozenset([Form(total)]) if generic else _NONE)


def exact(x: Plain, name: str = "the value") -> Number:
    """The exact number that x stands for. `name` is what an error calls it.

    It takes int, Fraction, Decimal, NumPy, SymPy, gmpy2 and FLINT numbers, and text. A float within rounding
    noise of a short decimal or simple fraction is that number; any other is the decimal that it prints as.

    >>> exact(0.1 + 0.2), exact(1 / 3), exact("2.5e-3")
    (3/10, 1/3, 1/400)
    """
    kind = type(x)
    if kind is Rational or kind is Symbolic or kind is Provisional:
        return x  # type: ignore[return-value]
    if kind is int:
        return coprime(x, 1)  # type: ignore[arg-type]
    if type(x) is Fraction:
        return coprime(int(x.numerator), int(x.denominator))
    if isinstance(x, str):
        return coprime(*from_text(x, name))
    if not is_bool(x):
        if pair := from_number(x, name):
            return coprime(*pair)
        if is_sympy(x) and hasattr(x, "is_Symbol"):
            return number(*from_sympy(x, name))
        array: Any = x
        if getattr(x, "ndim", None) == 0 and hasattr(x, "item") and array.dtype.kind in "iuf":
            return exact(array[()], name)
    shown = "None" if x is None else f"the {kind.__name__} {brief(x)}"
    raise InvalidTypeError(f"{name} must be a number, not {shown}")


def _operand(x: Symbolic, y: Any) -> Ratio | None:
    if type(y) is Symbolic:
        return y._top, y._bottom
    if type(y) is int or isinstance(y, Rational):
        return split(y)
    if isinstance(y, Real):
        return y.formula(lambda n: split(x._applied("log", n) or _constant_log(n)))
    if is_sympy(y) and y.is_number and y.is_finite:
        return from_sympy(y, "a number")
    return from_number(y)


def _counts(x: Symbolic) -> bool:
    """Whether it may stand for an `int`."""
    return isinstance(x._bottom, int) and all(v.whole for v in variables_of(x._top))


def _constant_log(n: int) -> Number:
    import sympy

    return exact(sympy.log(n))


def _operators(compute: Callable[[Ring, Ring, Ring, Ring], Ratio], plain: Any) -> tuple[_Operator, _Operator]:
    def method(x: Symbolic, y: Any, *, swapped: bool = False) -> Any:
        if isinstance(y, Real) and x.is_constant:
            return plain(y, x.approximate(y.digits)) if swapped else plain(x.approximate(y.digits), y)
        if (pair := _operand(x, y)) is None:
            if isinstance(y, numbers.Number):  # an error that a fraction would not raise
                x.taint(f"combined with a {type(y).__name__}")
            return NotImplemented
        if swapped and isinstance(y, float) and pair != y.as_integer_ratio() and _counts(x):
            # On numbers, Python would have worked this out in floats before any method of ours saw it.
            x.taint(f"combined with the float {y}", f'write exact("{y}")')
        first, second = (pair, (x._top, x._bottom)) if swapped else ((x._top, x._bottom), pair)
        if compute is quotients.divide:
            _divisor(second[0])
        provisos = x._provisos | more if (more := provisos_of(y)) else x._provisos
        return number(*compute(*first, *second), provisos)

    return method, lambda x, y: method(x, y, swapped=True)


def _comparison(signs: int) -> Callable[[Symbolic, Any], bool]:
    def compare(x: Symbolic, y: Any) -> bool:
        if isinstance(y, float | Real) and abs(y) == math.inf:
            return bool(signs & (NEGATIVE if y > 0 else POSITIVE))
        gap = x.__sub__(y)
        if gap is NotImplemented:
            x.needs_value(f"compared with a {type(y).__name__}")
        if not isinstance(gap, Symbolic):
            return bool(signs & (POSITIVE if gap > 0 else NEGATIVE if gap < 0 else ZERO))
        if judge := gap._judge:
            return judge.holds(split(gap), signs)
        raise UndecidedError(f"symbols have no order: the sign of {gap!r} needs values; use .subs()")

    return compare


class Symbolic:
    """A quotient of integer polynomials in symbols, kept in lowest terms. Get one from `symbols` or `exact`.

    A rational result comes back as a `Rational`. Irrational constants such as exp(-2) take part as symbols
    do. A value made of those alone is a real number: it has an order, a `float` and decimal formats, each
    certified, and the methods of its SymPy expression.

    >>> from coalg import poisson, symbols
    >>> r = symbols("r")
    >>> r - r**2, (1 - r**2) / (1 + r) + r, (r / (1 + r)).subs(r="1/2")
    (r*(1 - r), 1, 1/3)
    >>> f"{1 - poisson(1).cdf(100):.3e}"
    '3.941e-161'
    """

    __slots__ = ("_bottom", "_provisos", "_top")

    _top: Ring
    _bottom: Ring
    _provisos: Provisos

    def __init__(self, *_: object) -> None:
        raise InvalidTypeError("make a symbol with symbols('x'), or convert a SymPy expression with exact()")

    __add__, __radd__ = _operators(quotients.add, operator.add)
    __sub__, __rsub__ = _operators(quotients.subtract, operator.sub)
    __mul__, __rmul__ = _operators(quotients.multiply, operator.mul)
    __truediv__, __rtruediv__ = _operators(quotients.divide, operator.truediv)
    __lt__, __le__ = _comparison(NEGATIVE), _comparison(NEGATIVE | ZERO)
    __gt__, __ge__ = _comparison(POSITIVE), _comparison(POSITIVE | ZERO)

    @property
    def _judge(self) -> Judge | None:
        return judge_of(self._top, self._bottom)

    @property
    def is_constant(self) -> bool:
        """Whether it is one definite number, such as exp(-2).

        >>> from coalg import poisson
        >>> poisson(2)[0].is_constant
        True
        """
        return self._judge is CONSTANTS and is_constant(split(self))

    def _applied(self, function: str, *arguments: Any) -> Any:
        parts = (part for x in (self, *arguments) if isinstance(x, Symbolic) for part in split(x))
        judge = judge_of(*parts)
        return judge and judge.apply(
            function, *[x if isinstance(x, Symbolic) else exact(x) for x in arguments]
        )

    def __getattr__(self, name: str) -> Any:
        if not name.startswith("_"):
            if self.is_constant and hasattr(expression := self._sympy_(), name):
                return getattr(expression, name)
            if hasattr(Fraction, name) or hasattr(int, name):
                self.taint(f"asked for its {name}")
        raise AttributeError(f"a Symbolic has no attribute {name!r}")

    def taint(self, how: str, advice: str = "") -> None:
        """Record a use that a proof cannot follow."""
        report(how, self._top, self._bottom, advice=advice)

    def needs_value(self, how: str, advice: str = "") -> NoReturn:
        """Refuse a use that only a plain number can have."""
        self.taint(how, advice)
        if self.is_constant:
            raise InvalidValueError(f"{self!r} is irrational and cannot be {how}")
        raise InvalidTypeError(f"{self!r} is symbolic and cannot be {how}; give it a value with .subs()")

    def approximate(self, digits: int = 15) -> Real:
        """A constant as a `Real` that shows this many digits.

        >>> from coalg import poisson
        >>> poisson(1)[0].approximate(5)
        0.36788
        """
        if not self.is_constant:
            self.needs_value("turned into a decimal", "keep it exact; for a logarithm use .log()")
        if not self:
            return Real("0", digits=digits)
        expression = self._sympy_()
        length = sum(r.p.bit_length() + r.q.bit_length() for r in expression.atoms() if r.is_Rational)

        def compute() -> Any:
            from flint import ctx

            return complex_ball(expression, ctx.prec + 2 * length).real

        return Real.computed(compute, digits=digits)

    def evalf(self, digits: int = 15) -> Any:
        """A constant as a SymPy Float, with every digit right.

        >>> from coalg import poisson
        >>> poisson(1)[0].evalf(5)
        0.36788
        """
        return self.approximate(digits)._sympy_()

    def __float__(self) -> float:
        return float(self.approximate())

    def __complex__(self) -> complex:
        return complex(float(self))

    def __floor__(self) -> Any:
        if self.is_constant:
            near = round(self.approximate())
            return near - (self < near)
        found = self._applied("floor", self)
        return self.needs_value("rounded") if found is None else found

    def __ceil__(self) -> Any:
        return -math.floor(-self)

    def __index__(self) -> int:
        if (found := self._applied("index", self)) is None:
            advice = "use up_to(n) for range(n + 1), with total or product_of; or bound the size"
            self.needs_value("used as a whole number", advice)
        return int(found)

    def __int__(self) -> int:
        return (
            operator.index(math.floor(self) if self >= 0 else math.ceil(self))
            if self._judge
            else self.__index__()
        )

    __trunc__ = __int__

    def __round__(self, places: int | None = None) -> Any:
        return round(self.approximate(), places)

    def __floordiv__(self, other: Any) -> Any:
        return math.floor(self / other)

    def __rfloordiv__(self, other: Any) -> Any:
        return math.floor(other / self)

    def __mod__(self, other: Any) -> Any:
        return self - other * (self // other)

    def __rmod__(self, other: Any) -> Any:
        return other - self * (other // self)

    def __divmod__(self, other: Any) -> Any:
        return self // other, self % other

    def _by_bits(self, *_: Any) -> NoReturn:
        self.needs_value("read bit by bit", "use arithmetic, such as n % 2 or 2**n")

    __and__ = __rand__ = __or__ = __ror__ = __xor__ = __rxor__ = __invert__ = _by_bits
    __lshift__ = __rlshift__ = __rshift__ = __rrshift__ = __rdivmod__ = _by_bits

    def __neg__(self) -> Number:
        return number(-self._top, self._bottom, self._provisos)

    def __pos__(self) -> Number:
        return self

    def __abs__(self) -> Number:
        return self if self >= 0 else -self

    def __pow__(self, exponent: Any, modulus: None = None) -> Number:
        if isinstance(exponent, Real) and self.is_constant:
            return self.approximate(exponent.digits) ** exponent  # type: ignore[no-any-return]
        pair = None if isinstance(exponent, Symbolic) or modulus is not None else from_number(exponent)
        if pair is None or pair[1] != 1:
            return _power(self, exponent) if modulus is None else self._by_bits()
        if pair[0] < 0:
            _divisor(self._top)
        return number(*quotients.raised(self._top, self._bottom, pair[0]), self._provisos)

    def __rpow__(self, base: Any) -> Number:
        if isinstance(base, Real) and self.is_constant:
            return base ** self.approximate(base.digits)  # type: ignore[no-any-return]
        if isinstance(base, float):  # Python turns a Fraction into a float before it gets here
            self.taint("the exponent of a float or a Fraction", "write the base as exact(...)")
        return _power(exact(base), self)

    def log(self, base: Plain | None = None, *, digits: int = 15) -> Any:
        """The logarithm: a decimal of a constant, a term in a proof, and otherwise a SymPy expression.

        >>> from coalg import poisson, symbols
        >>> poisson(2)[0].log(), symbols("r").log()
        (-2.0, log(r))
        """
        if self.is_constant:
            return self.approximate(digits).log(base)
        if (found := self._applied("log", self)) is not None:
            return found if base is None else found / self._applied("log", base)
        import sympy

        return sympy.log(self._sympy_()) / (1 if base is None else sympy.log(to_sympy(split(exact(base)))))

    def __eq__(self, other: object) -> bool:
        if other is None or isinstance(other, str | tuple):
            return False
        if isinstance(other, Symbolic) and same(self._top, other._top) and same(self._bottom, other._bottom):
            return True
        if isinstance(other, float) and not math.isfinite(other):
            return False
        if is_sympy(other):
            try:
                other = exact(other)  # type: ignore[arg-type]
            except InvalidValueError:
                return bool(self._sympy_() == other)
        elif self.is_constant and isinstance(other, float):
            other = as_real(other)
        elif hasattr(other, "sort_rank") or isinstance(other, frozenset | list):
            return False
        gap = self.__sub__(other)
        return NotImplemented if gap is NotImplemented else not gap

    def __bool__(self) -> bool:
        return bool(self._top)

    def __hash__(self) -> int:
        self.taint("hashed", "compare with == in place of a set or a dict")
        # One constant has many forms.
        return hash(float(self)) if self.is_constant else hash((Form(self._top), Form(self._bottom)))

    def subs(self, values: Mapping[Any, Plain] | None = None, /, **named: Plain) -> Number:
        """Replace symbols, given by name or as keys of a mapping, by numbers or other expressions.

        Values at which a generic answer does not hold are refused, and so is a name that no symbol has.

        >>> from coalg import symbols
        >>> a, b = symbols("a b")
        >>> (a / (a + b)).subs({a: 1}, b=2)
        1/3
        """
        change = Substitution(values, named)
        result = change(self)
        change.check_names()
        return result

    def text(self, *, complete: bool = True, readable: bool = False) -> str:
        """Its formula. `readable` text is what ket text holds."""
        self.taint("turned into text")
        if any(v.judge is CONSTANTS for v in variables_in(self)):
            return text_of(split(self), complete=complete, readable=readable)
        text = write(self._top, self._bottom)
        return text if complete or len(text) <= 2000 else f"{text[:1000]} ... ({len(text):,} characters)"

    def __str__(self) -> str:
        return self.text()

    def __repr__(self) -> str:
        return self.text(complete=False)

    def __format__(self, spec: str) -> str:
        return format(self.approximate() if re.search(r"[eEfFgG%]$|\.\d+$", spec) else str(self), spec)

    def _sympy_(self) -> Any:
        self.taint("given to SymPy")
        return to_sympy(split(self))

    def latex(self) -> str:
        r"""The formula in LaTeX, for a math environment.

        >>> from coalg import symbols
        >>> print(symbols("omega_a").latex())
        \omega_{a}
        """
        self.taint("turned into text")
        return to_latex(split(self))

    def _repr_latex_(self) -> str | None:
        return f"${self.latex()}$" if len(str(self)) <= 2000 else None

    def __reduce__(self) -> tuple[Any, ...]:
        self.taint("pickled")
        return _stored(self)

    def __copy__(self) -> Symbolic:
        return self

    def __deepcopy__(self, memo: Any) -> Symbolic:
        return self


Number: TypeAlias = Rational | Symbolic
"""The type of an exact number: a `Rational` or a `Symbolic`.

>>> isinstance(exact("1/3"), Number), isinstance(0.5, Number)
(True, False)
"""


def _power(base: Number, exponent: Any) -> Number:
    symbolic = base if isinstance(base, Symbolic) else exponent
    exponent = exact(exponent, "an exponent")
    if is_constant(split(base)) and is_constant(split(exponent)):
        return exact(to_sympy(split(base)) ** to_sympy(split(exponent)))
    if (found := symbolic._applied("power", base, exponent)) is not None:
        return found  # type: ignore[no-any-return]
    if isinstance(exponent, Symbolic):
        exponent.needs_value("used as an exponent", "an exponent must be a whole number")
    return symbolic.needs_value("raised to a fractional power", "raise both sides to a power")  # type: ignore[no-any-return]


def _stored(x: Number) -> tuple[Any, ...]:
    def terms(p: Ring) -> Any:
        listed = [(p, [])] if isinstance(p, int) else p.terms()
        return [(c, [(v.name if v.original is None else v.original, e) for v, e in ps]) for c, ps in listed]

    return Recipe(
        "symbolic_from_terms", tuple(map(terms, (*split(x), *(p.value for p in provisos_of(x)))))
    ).reduced()


def _keeping_provisos(name: str) -> Any:
    inherited = getattr(Rational, name)

    def method(x: Provisional, *others: Any) -> Any:
        result = inherited(x, *others)
        if not isinstance(result, Rational):
            return result
        return number(*split(result), x._provisos.union(*map(provisos_of, others)))

    return method


class Provisional(Rational):
    """A generic answer that is a plain number, except at some values of the symbols that it came from."""

    __slots__ = ("_provisos",)

    _provisos: Provisos

    __add__, __radd__ = _keeping_provisos("__add__"), _keeping_provisos("__radd__")
    __sub__, __rsub__ = _keeping_provisos("__sub__"), _keeping_provisos("__rsub__")
    __mul__, __rmul__ = _keeping_provisos("__mul__"), _keeping_provisos("__rmul__")
    __truediv__, __rtruediv__ = _keeping_provisos("__truediv__"), _keeping_provisos("__rtruediv__")
    __pow__, __neg__, __abs__ = map(_keeping_provisos, ("__pow__", "__neg__", "__abs__"))
    subs = Symbolic.subs  # type: ignore[assignment]

    def __reduce__(self) -> tuple[Any, ...]:
        return _stored(self)


class Change:
    """What is done to each number in a value. See `substituted`."""

    def __call__(self, x: Any) -> Any:
        raise NotImplementedError

    def unseen(self, x: object) -> None:
        """Hear of a part that may hold numbers which cannot be changed now, such as a function."""


def substituted(x: Any, change: Change) -> Any:
    """A value with its symbolic numbers changed, wherever they stand: in weights, outcomes or parameters."""
    if isinstance(x, Symbolic | Provisional):
        return change(x)
    if x is None or isinstance(x, str | numbers.Number):
        return x
    if hasattr(x, "substituted") and not isinstance(x, type):
        return x.substituted(change)
    if isinstance(x, tuple | frozenset | list):
        return getattr(type(x), "_make", type(x))([substituted(y, change) for y in x])
    if isinstance(x, Mapping):
        result = {substituted(key, change): substituted(y, change) for key, y in x.items()}
        if len(result) < len(x):
            raise InvalidValueError("at these values, two labels become the same")
        return result
    change.unseen(x)
    return x


def evaluate(x: Number, values: Values) -> Number:
    """x with variables replaced by quotients."""
    if not isinstance(x, Symbolic | Provisional):
        return x
    top, bottom = split(x)
    (a, b), (c, d) = substitute(top, values), substitute(bottom, values)
    if is_zero(c):
        raise ZeroDivisorError(f"the denominator of {write(top, bottom)} is zero at these values")
    _divisor(c)
    provisos = set()
    for form in x._provisos:
        if not (rest := substitute(form.value, values)[0]):
            raise ZeroDivisorError(
                f"this answer holds only where {brief(ratio(form.value))} is not 0; "
                "give these values to the model, and ask it again"
            )
        if any(v.judge is None for v in variables_of(rest)):
            provisos.add(Form(rest))
    return number(*quotients.reduced(a * d, b * c), frozenset(provisos))


def symbol_for(variable: Variable) -> Symbolic:
    return number(variable.poly(), 1)  # type: ignore[return-value]


def variables_in(*values: Number | int) -> set[Variable]:
    return variables_of(*(part for x in values for part in split(x)))


def variable_of(x: Any, name: str) -> Variable:
    """The variable behind a user's symbol."""
    value = exact(x, name)
    for variable in variables_in(value):
        top, bottom = split(value)
        if variable.judge is not CONSTANTS and same(top, variable.poly()) and same(bottom, 1):
            symbol_for(variable).taint("used as a variable")
            return variable
    raise InvalidValueError(f"{name} must be a symbol, not {value!r}")


class Substitution(Change):
    """The arguments of a `subs` method, as a function on numbers."""

    def __init__(self, values: Mapping[Any, Plain] | None, named: Mapping[str, Plain]) -> None:
        if not isinstance(values, Mapping | None):
            raise InvalidTypeError(
                f"subs takes keywords or a mapping, as in subs(r='1/2'), not {brief(values)}"
            )
        self.given = {**(values or {}), **named}
        self.values: dict[Variable, Ratio] = {}
        self._strangers: list[str] = []
        self._left: set[str] = set()
        self._provisos = _NONE
        for key, x in (*(values or {}).items(), *named.items()):
            found = variables_named(key) if isinstance(key, str) else [variable_of(key, "what subs replaces")]
            if not self.values.keys().isdisjoint(found):
                raise InvalidValueError("subs got two values for one symbol")
            value = exact(x, str(found[0].name if found else key))
            self.values |= dict.fromkeys(found, split(value))
            self._provisos |= provisos_of(value)
            self._strangers += [key] * (not found)

    def __call__(self, x: Number) -> Number:
        if self._strangers:
            self._left |= {v.name for v in variables_in(x) - self.values.keys() if v.judge is None}
        result = evaluate(x, self.values)
        return number(*split(result), provisos_of(result) | self._provisos) if self._provisos else result

    def unseen(self, x: object) -> None:
        if callable(x) or hasattr(x, "substituted"):
            self._left.add("symbols that are not yet read")

    def check_names(self) -> None:
        """A name that no symbol has, while some symbol is left without a value, is a misspelling."""
        if self._strangers and (names := sorted(self._left)):
            raise InvalidValueError(
                f"there is no symbol named {brief(self._strangers[0])}; this value has {', '.join(names)}"
            )
