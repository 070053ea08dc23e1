"""Questions about one distribution whose answers are numbers or outcomes."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from fractions import Fraction
from itertools import pairwise
from operator import mul
from typing import Any, TypeVar

from coalg.exact import ring
from coalg.exact.errors import InvalidTypeError, brief
from coalg.exact.expressions import is_sympy, simplest, to_sympy
from coalg.exact.inputs import exact, probability, rational, whole
from coalg.exact.limits import check_size
from coalg.exact.polynomial import Ring
from coalg.exact.rational import Rational
from coalg.exact.symbolic import Number, ratio, split
from coalg.kets import information
from coalg.kets.ket import distinct, pair
from coalg.kets.order import ordered
from coalg.kets.predicate import PredicateLike, as_function, check_labels, truths
from coalg.kets.table import Table

K = TypeVar("K")
Observable = Callable[[K], Any] | Mapping[K, Any]


def numeric(x: Any, name: str = "an outcome") -> Any:
    """A value to compute with: an int, an exact number, or an irrational SymPy expression."""
    if type(x) is Rational or type(x) is Fraction:
        return exact(x)
    if type(x) is int or type(x).__name__ == "bool":
        return int(x)
    if isinstance(x, str) and name == "an outcome":
        raise InvalidTypeError(f"the outcome {brief(x)} is not a number; pass a function that gives one")
    return simplest(x) if is_sympy(x) else exact(x, name)


class Questions(Table[K]):
    """The numerical side of `Dist`."""

    __slots__ = ()

    def prob(self, p: PredicateLike[K]) -> Number:
        """The probability of an event, or the validity of a soft predicate."""
        if self._form and isinstance(p, set | frozenset | list):
            return ring.sum_of([self[x] for x in distinct(p, "an event")])
        weights, total = self._support()
        values, scale = self._truths(p)
        return ratio(sum(map(mul, weights.values(), values)), total * scale)

    def _truths(self, p: PredicateLike[K]) -> tuple[list[Ring], Ring]:
        if self._form and isinstance(p, set | frozenset | list | dict):
            for x in p:
                self[x]  # a closed form refuses a key of the wrong form
        return truths(p, self._support()[0])

    def _observe(self, f: Observable[K] | None) -> list[Any]:
        outcomes = self._support()[0]
        check_labels(f, outcomes)
        values = (
            list(outcomes)
            if f is None
            else ring.within_limits("these values", map(as_function(f, "an observable"), outcomes))
        )
        if set(map(type, values)) == {int}:
            return values
        return [numeric(x, "an outcome" if f is None else "the function's value") for x in values]

    def _average(self, values: list[Any]) -> Any:
        weights, total = self._table()
        kinds = set(map(type, values))
        if kinds == {int}:
            return ratio(sum(map(mul, weights.values(), values)), total)
        if any(hasattr(kind, "free_symbols") for kind in kinds):
            import sympy

            terms = (to_sympy(ratio(w, total)) * x for w, x in zip(weights.values(), values, strict=True))
            return simplest(sympy.Add(*terms).expand())
        groups: dict[Ring, Ring] = {}
        for w, x in zip(weights.values(), values, strict=True):
            top, bottom = (x, 1) if type(x) is int else split(x)
            groups[bottom] = groups.get(bottom, 0) + w * top
        return ring.sum_of([ratio(top, bottom) for bottom, top in groups.items()]) / ratio(total, 1)

    def expect(self, f: Observable[K] | None = None) -> Any:
        """The expected value of a function or mapping, or of the outcome itself."""
        return self._average(self._observe(f))

    def mean(self) -> Any:
        return self.expect()

    def moment(self, k: int, f: Observable[K] | None = None, *, central: bool = False) -> Any:
        """E[X^k], or E[(X - E X)^k] if `central`. X is the outcome, or f of it."""
        k, values = whole(k, "the order of a moment"), self._observe(f)
        if central:
            mean = self._average(values)
            values = [x - mean for x in values]
        check_size("this moment", len(values), k * max(0, max(map(ring.bits_of, values)) - 2))
        return self._average([ring.power(x, k) for x in values])

    def _covariance(self, xs: list[Any], ys: list[Any]) -> Any:
        result = self._average(list(map(mul, xs, ys))) - self._average(xs) * self._average(ys)
        return simplest(result.expand()) if is_sympy(result) else result

    def variance(self, f: Observable[K] | None = None) -> Any:
        values = self._observe(f)
        return self._covariance(values, values)

    def covariance(self, f: Observable[K] | None = None, g: Observable[K] | None = None) -> Any:
        """The covariance of two functions; by default, of the two parts of outcomes that are pairs."""
        first = (lambda x: numeric(pair(x)[0])) if f is None else f
        second = (lambda x: numeric(pair(x)[1])) if g is None else g
        return self._covariance(self._observe(first), self._observe(second))

    def cdf(self, x: Any) -> Number:
        """The probability of an outcome that is at most x."""
        weights, total = self._table()
        keys: list[Any] = list(weights)
        if not isinstance(keys[0], str | tuple) and hasattr(keys[0], "__float__"):
            keys = [k if type(k) is int else numeric(k) for k in keys]
            x = x if isinstance(x, float) and abs(x) == float("inf") else numeric(x, "the bound")
        try:
            return ratio(sum([w for k, w in zip(keys, weights.values(), strict=True) if k <= x]), total)
        except TypeError:
            raise InvalidTypeError(f"a cdf needs outcomes that can be compared with {brief(x)}") from None

    def quantile(self, q: object) -> K:
        """The least outcome whose cdf is at least q."""
        level = rational(probability(q, "the level of a quantile"), "the level of a quantile")
        weights, total = self._integers("a quantile")
        try:
            outcomes = sorted(weights)  # type: ignore[type-var]
            in_line = all(a < b for a, b in pairwise(outcomes))  # type: ignore[operator]
        except TypeError:
            in_line = False
        if not in_line:
            raise InvalidTypeError("a quantile needs outcomes that can all be compared with each other")
        needed = -(-level.numerator * total // level.denominator)
        return next(x for x in outcomes if (needed := needed - weights[x]) <= 0)

    def median(self) -> K:
        """The lower median."""
        return self.quantile(Rational(1, 2))

    def modes(self) -> tuple[K, ...]:
        """All the most probable outcomes, in order."""
        weights, _ = self._integers("the modes")
        most = max(weights.values())
        return tuple(ordered(x for x, w in weights.items() if w == most))

    def total_variation(self, other: Table[K]) -> Number:
        """Half the sum of the absolute differences."""
        (mine, a), (theirs, b) = self._table(), information.table_of(other)._table()
        gaps = [mine.get(x, 0) * b - theirs.get(x, 0) * a for x in mine | theirs]
        if isinstance(a * b, int) and ring.all_integers(gaps):
            return ratio(sum(map(abs, gaps)), 2 * a * b)
        return ring.sum_of([abs(ratio(gap, 2 * a * b)) for gap in gaps])

    def entropy(self, *, base: object = None, digits: int = 15) -> Any:
        """Shannon entropy, in nats unless a base is given: an mpmath number, or with symbols a SymPy one."""
        return information.entropy(self, base, digits)

    def kl_divergence(self, other: Table[Any], *, base: object = None, digits: int = 15) -> Any:
        """The Kullback-Leibler divergence of this from `other`; infinite if `other` misses an outcome."""
        return information.divergence(self, information.table_of(other), base, digits)
