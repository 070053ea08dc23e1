"""Expectations and order statistics of a table."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from fractions import Fraction
from itertools import pairwise
from operator import mul
from typing import Any, TypeAlias, TypeVar

from coalg.exact import integers, ring
from coalg.exact.algebraic import expression, simplest
from coalg.exact.errors import InvalidTypeError, InvalidValueError, brief
from coalg.exact.floats import short_number
from coalg.exact.limits import check_size
from coalg.exact.plain_numbers import is_bool, is_float
from coalg.exact.polynomial import Ring
from coalg.exact.rational import Rational
from coalg.exact.real import Real, as_real
from coalg.exact.symbolic import Number, exact, share
from coalg.exact.sympy_bridge import is_sympy
from coalg.kets.ket import Ket
from coalg.kets.measure import combination
from coalg.kets.order import ordered
from coalg.kets.predicate import as_function, values_at
from coalg.kets.tables import Table, is_plain

K = TypeVar("K")
Observable: TypeAlias = Callable[[K], Any] | Mapping[K, Any]


def numeric(x: Any, name: str = "an outcome") -> Any:
    """A value to compute with: an int, an exact number, a decimal, or a SymPy expression in symbols.

    >>> numeric(0.25), numeric(True)
    (1/4, 1)
    """
    if type(x) is Rational:
        return x
    if isinstance(x, int):
        return int(x)
    if is_bool(x):
        return int(bool(x))
    if isinstance(x, str) and name == "an outcome":
        raise InvalidTypeError(f"the outcome {brief(x)} is not a number; pass a function that gives one")
    if isinstance(x, Real) or (is_float(x) and abs(x) == math.inf):
        return as_real(x)
    return simplest(x) if is_sympy(x) else exact(x, name)


def _measured(x: Any) -> Any:
    """What a function returned. A long float, as from a logarithm, is known only to its last place."""
    is_long = is_float(x) and not isinstance(x, Real) and x == x and not short_number(x)
    return as_real(x) if is_long else numeric(x, "the function's value")


def _no_list(f: Observable[K]) -> Observable[K]:
    if isinstance(f, list):
        raise InvalidTypeError(
            "a list could be values by position, or an event; pass dict(zip(outcomes, values)), or a set"
        )
    return f


def observer(f: Observable[K] | None) -> Callable[[K], Any]:
    """What gives the number to average at each outcome."""
    if f is None:
        return numeric
    value = as_function(_no_list(f), "an observable")
    return lambda x: _measured(value(x))


def observed(table: Table, f: Observable[K] | None, *, kets: bool = False) -> list[Any]:
    """The value at each outcome: numbers, or if `kets` are allowed, those throughout."""
    outcomes = table[0]
    if f is None:
        if kets and all(isinstance(x, Ket) for x in outcomes):
            return list(outcomes)
        return list(outcomes) if set(map(type, outcomes)) == {int} else [numeric(x) for x in outcomes]
    values = ring.within_limits("these values", values_at(_no_list(f), outcomes, "an observable"))
    if (kinds := set(map(type, values))) <= {int, Rational} or (
        kets and all(isinstance(x, Ket) for x in values)
    ):
        return values
    if kinds <= {int, Fraction}:
        return list(map(exact, values))
    return [_measured(x) for x in values]


def average(table: Table, values: list[Any]) -> Any:
    weights, total = table
    kinds = set(map(type, values))
    if kinds == {int}:
        return share(sum(map(mul, weights.values(), values)), total)
    pairs = zip(weights.values(), values, strict=True)
    if isinstance(values[0], Ket):
        return combination([(share(w, total), ket) for w, ket in pairs])
    if any(hasattr(kind, "free_symbols") for kind in kinds):
        import sympy

        return simplest(sympy.Add(*(expression(share(w, total)) * x for w, x in pairs)).expand())
    if not is_plain(table) or not kinds <= {int, Rational}:
        terms = [share(w, total) * x for w, x in pairs]
        return sum(
            (x for x in terms if isinstance(x, Real)),
            ring.add_all([x for x in terms if not isinstance(x, Real)]),
        )
    return _by_denominators(table, values)


def _by_denominators(table: Table, values: list[Any]) -> Number:
    """The average of ints and Rationals, which are never all brought over one denominator."""
    weights, total = table
    groups: dict[int, Ring] = {}
    for w, x in zip(weights.values(), values, strict=True):
        top, bottom = x.as_integer_ratio()
        groups[bottom] = groups.get(bottom, 0) + w * top
    if len(groups) > 8:
        return ring.add_all([share(top, bottom) for bottom, top in groups.items()]) / total
    if len(groups) == 1:
        return share(groups[bottom], bottom * total)
    common = integers.lcm(groups)
    return share(sum([top * (common // bottom) for bottom, top in groups.items()]), common * total)


def validity(table: Table, values: list[Any]) -> Number:
    """The average of a predicate's values."""
    weights, total = table
    scale: Ring = 1
    if type(values[0]) is not bool:
        if set(map(type, values)) == {Rational} and is_plain(table):
            return _by_denominators(table, values)
        values, scale = ring.over_common_total(values)
    return share(sum(map(mul, weights.values(), values)), total * scale)


def moment(table: Table, values: list[Any], k: int, *, central: bool) -> Any:
    if central:
        mean = average(table, values)
        values = [x - mean for x in values]
    parts = [part for x in values if isinstance(x, int | Rational) for part in x.as_integer_ratio()]
    check_size("this moment", len(values), k * (max(map(abs, parts), default=1) - 1).bit_length())
    return average(table, [x**k for x in values])


def covariance(table: Table, xs: list[Any], ys: list[Any]) -> Any:
    result = average(table, list(map(mul, xs, ys))) - average(table, xs) * average(table, ys)
    return simplest(result.expand()) if is_sympy(result) else result


def at_most(x: Any) -> Callable[[Any], bool]:
    """The event that an outcome is at most x."""

    def holds(outcome: Any) -> bool:
        try:
            if isinstance(outcome, str | tuple) or not hasattr(outcome, "__float__"):
                return bool(outcome <= x)
            return bool(numeric(outcome) <= numeric(x, "the bound"))
        except (TypeError, InvalidValueError):
            raise InvalidTypeError(f"a cdf needs outcomes that can be compared with {brief(x)}") from None

    return holds


def cdf(table: Table, x: Any) -> Number:
    weights, total = table
    holds = numeric(x, "the bound").__ge__ if set(map(type, weights)) == {int} else at_most(x)
    return share(sum([w for outcome, w in weights.items() if holds(outcome)]), total)


def in_line(weights: Mapping[K, Any]) -> list[K]:
    """The outcomes from the least up."""
    try:
        outcomes = sorted(weights)  # type: ignore[type-var]
        is_chain = all(a < b for a, b in pairwise(outcomes))  # type: ignore[operator]
    except TypeError:
        is_chain = False
    if not is_chain:
        raise InvalidTypeError("a quantile needs outcomes that can all be compared with each other")
    return outcomes


def quantile(weights: Mapping[K, Any], total: Any, level: Number) -> K:
    outcomes, needed = in_line(weights), level * total
    if isinstance(needed, Rational) and type(total) is int:
        needed = -(-needed.numerator // needed.denominator)
    return next(x for x in outcomes if (needed := needed - weights[x]) <= 0)


def modes(weights: Mapping[K, Any]) -> tuple[K, ...]:
    most = max(weights.values())
    return tuple(ordered([x for x, w in weights.items() if w == most]))
