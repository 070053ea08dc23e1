"""The input rule, `exact`, and the checks built on it. Every parameter and weight passes through here."""

import numbers
from collections.abc import Callable, Iterable, Iterator, Mapping, Sized
from contextlib import suppress
from fractions import Fraction
from itertools import islice
from typing import Any, TypeVar

from coalg.exact.errors import InvalidTypeError, InvalidValueError, brief
from coalg.exact.expressions import from_sympy, is_sympy
from coalg.exact.limits import check_size, current_limits
from coalg.exact.literals import from_number, from_text
from coalg.exact.obligations import assume_positive
from coalg.exact.polynomial import Ratio, Ring, Variable
from coalg.exact.rational import Rational, coprime, meant
from coalg.exact.symbolic import Number, Symbolic, split, symbol, symbol_for, variables_in

T = TypeVar("T")
F = TypeVar("F", bound=Callable[..., Any])


def exact(x: Any, name: str = "the value") -> Number:
    """The exact number that x stands for. `name` is what an error calls it.

    It takes int, Fraction, Decimal, NumPy, SymPy, gmpy2 and FLINT numbers, and text. A float means
    the decimal it prints as, if that has at most 9 significant digits; otherwise the p/q with
    p, q <= 10^6 that rounds to it; otherwise it is refused.

    >>> exact(0.1), exact(1 / 3), exact("2.5e-3")
    (1/10, 1/3, 1/400)
    """
    kind = type(x)
    if kind is Rational or kind is Symbolic:
        return x  # type: ignore[no-any-return]
    if kind is int:
        return coprime(x, 1)
    if kind is Fraction:
        return coprime(int(x._numerator), int(x._denominator))
    if isinstance(x, str):
        return coprime(*from_text(x, name))
    if kind is not bool:
        if pair := from_number(x, name):
            return coprime(*pair)
        if is_sympy(x) and hasattr(x, "is_Symbol"):
            return from_sympy(x, name)
        if getattr(x, "ndim", None) == 0 and hasattr(x, "item") and x.dtype.kind in "iuf":
            return exact(x[()], name)
    shown = "None" if x is None else f"the {kind.__name__} {brief(x)}"
    raise InvalidTypeError(f"{name} must be a number, not {shown}")


def comparable(left: Any, right: Any) -> tuple[Any, Any]:
    """Two values to compare. Text beside a number goes through the input rule."""

    def read(x: Any, other: Any) -> Any:
        typed = isinstance(x, str) and (
            isinstance(other, Fraction | Symbolic | float) or hasattr(other, "_mpf_") or is_sympy(other)
        )
        return exact(x, "what a number is compared with") if typed else x

    return read(left, right), read(right, left)


def rational(x: object, name: str) -> Rational:
    """`exact`, for a place that needs an order and so takes no symbols."""
    value = exact(x, name)
    if isinstance(value, Symbolic):
        value.needs_value(f"used as {name}")
    return value


def whole(x: object, name: str, least: int | None = 0) -> int:
    """A size, count or index: 3, 3.0, "3" and 1e6 all serve."""
    if type(x) is int and (least is None or x >= least):
        return x
    value = rational(x, name)
    if value.denominator != 1 or (least is not None and value < least):
        bound = "" if least is None else f" from {least} up"
        raise InvalidValueError(f"{name} must be a whole number{bound}, not {value!r}")
    return value.numerator


def count(x: object, name: str) -> Ring:
    """`whole`, for a place where a polynomial may stand for any whole number."""
    if type(x) is int and x >= 0:
        return x
    value = positive(x, name, strictly=False)
    if isinstance(value, Symbolic) and split(value)[1] == 1:
        top = split(value)[0]
        if not all(v.whole for v in variables_in(value)):
            value.taint("used as a count")
        return top
    return whole(value, name)


def whole_or_none(x: object) -> int | None:
    """The whole number that an outcome equals, if there is one."""
    if isinstance(x, Symbolic):
        x.needs_value("used as an outcome to look up")
    if isinstance(x, int):
        return int(x)
    if type(x).__name__ in ("bool", "fmpz") or (isinstance(x, numbers.Number) and x == x):
        with suppress(TypeError, OverflowError, ValueError):
            candidate = int(getattr(x, "real", x))  # type: ignore[call-overload]
            return candidate if x == candidate else None
    return None


def twin(x: Any) -> Any:
    """The other way to write a number: 1/10 for 0.1, and 0.1 for 1/10. If there is none, x itself."""
    if isinstance(x, float):
        return x if x.is_integer() else meant(x)
    if isinstance(x, Fraction) and 1 < x.denominator < 10**300 and abs(x) < 10**9 and meant(float(x)) == x:
        return float(x)
    return x


def require_positive(x: Number, name: str, refusal: Callable[[], str], *, strictly: bool = True) -> None:
    """Insist on x > 0, or x >= 0. Of a symbol it is assumed, and in a proof it must be shown."""
    if isinstance(x, Symbolic):
        assume_positive(*split(x), f"the range of {name}", strictly=strictly)
    elif x._numerator < strictly:
        raise InvalidValueError(refusal())


def positive(x: object, name: str, *, strictly: bool = True) -> Number:
    value = exact(x, name)
    if type(value) is not Rational or value._numerator <= 0:
        rule = "positive" if strictly else "0 or more"
        require_positive(value, name, lambda: f"{name} must be {rule}, not {value!r}", strictly=strictly)
    return value


def probability(x: object, name: str = "a probability") -> Number:
    value = exact(x, name)
    if isinstance(value, Symbolic) or not 0 <= value._numerator <= value._denominator:
        for side in (value, 1 - value):
            require_positive(side, name, lambda: f"{name} must be from 0 to 1, not {value!r}", strictly=False)
    return value


def sequence(items: Iterable[T], name: str, *, ordered: bool = True) -> tuple[T, ...]:
    """The items of a finite iterable. Where order matters, a set or a mapping is refused."""
    if type(items) is tuple:
        return items
    if type(items) is list:
        return tuple(items)
    if not isinstance(items, Iterable) or getattr(items, "ndim", None) == 0:
        raise InvalidTypeError(f"{name} must be a list or other iterable, not {brief(items)}")
    if ordered and isinstance(items, set | frozenset | Mapping):
        raise InvalidTypeError(f"{name} must be in order, and a {type(items).__name__} has none; use a list")
    if isinstance(items, range):
        check_size(name, (items.stop - items.start) // items.step)
    elif isinstance(items, Sized):
        check_size(name, len(items))
    kind = getattr(getattr(items, "dtype", None), "char", "none")
    if kind in "?bhilqBHILQdUO" and hasattr(items, "tolist"):  # NumPy's types that Python has too
        return tuple(items.tolist())
    found = tuple(islice(items, current_limits().outcomes + 1))
    check_size(name, len(found))
    if not found and isinstance(items, Iterator):
        raise InvalidValueError(
            f"{name}: the iterator is empty or already used up; if none is meant, pass []"
        )
    return found


def function(f: F, name: str) -> F:
    if not callable(f):
        raise InvalidTypeError(f"{name} must be a function, not {brief(f)}")
    return f


def variable_of(x: object, name: str) -> Variable:
    """The variable behind a symbol, given as itself or by name."""
    value = symbol(x) if isinstance(x, str) else exact(x, name)
    for variable in variables_in(value):
        if split(value) == split(symbol_for(variable)):
            symbol_for(variable).taint("used as a variable")
            return variable
    raise InvalidValueError(f"{name} must be a symbol, not {value!r}")


def substitution(values: Mapping[Any, object] | None, named: Mapping[str, object]) -> dict[Variable, Ratio]:
    """The arguments of a `subs` method."""
    if not isinstance(values, Mapping | None):
        raise InvalidTypeError(f"subs takes keywords or a mapping, as in subs(r='1/2'), not {brief(values)}")
    pairs = [
        (variable_of(key, "what subs replaces"), x) for key, x in (*(values or {}).items(), *named.items())
    ]
    if len(dict(pairs)) < len(pairs):
        raise InvalidValueError("subs got two values for one symbol")
    return {variable: split(exact(x, variable.name)) for variable, x in pairs}
