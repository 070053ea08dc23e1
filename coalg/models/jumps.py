"""Poisson counts and compound Poisson processes (Forman et al., *WXML Final Report*, 2.3).

Their probabilities hold a factor e^(-rate), and so are SymPy expressions.
"""

from __future__ import annotations

import math
from typing import Any, NoReturn

from coalg.exact import ring
from coalg.exact.errors import InvalidTypeError, InvalidValueError, brief
from coalg.exact.expressions import simplest, to_sympy
from coalg.exact.inputs import positive, rational, whole, whole_or_none
from coalg.exact.limits import check_size
from coalg.exact.polynomial import Ring
from coalg.exact.rational import ONE, ZERO
from coalg.exact.symbolic import Number, ratio, split
from coalg.kets.dist import Dist, as_dist, bernoulli
from coalg.kets.predicate import PredicateLike
from coalg.kets.questions import numeric
from coalg.models.model import Model


def _damped(weight: Number, mean: Number) -> Any:
    """weight * e^(-mean)."""
    import sympy

    return simplest(to_sympy(weight) * sympy.exp(-to_sympy(mean)))


class Poisson(Model):
    """The law of a count with P(k) = e^(-rate) rate^k / k!. Independent counts add with `+`."""

    _fields = ("rate",)
    rate: Number

    def __init__(self, rate: object) -> None:
        self._set(rate=positive(rate, "the mean of a Poisson count", strictly=False))

    def weight(self, k: int) -> Number:
        """rate^k / k!: the probability of k without its factor e^(-rate)."""
        n, (top, bottom) = whole(k, "a count"), split(self.rate)
        below = ring.rising(bottom, n, bottom)
        return ratio(ring.power(top, n), below)

    def __getitem__(self, outcome: object) -> Any:
        k = whole_or_none(outcome)
        return ZERO if k is None or k < 0 else _damped(self.weight(k), self.rate)

    def __iter__(self) -> NoReturn:
        raise InvalidTypeError("a Poisson law has no end; look up a count with [k]")

    def cdf(self, x: object) -> Any:
        """The probability of a count that is at most x."""
        n, (top, bottom) = math.floor(rational(x, "the bound")), split(self.rate)
        if n < 0:
            return ZERO
        check_size("this sum", n, n * (n * bottom + top).bit_length())
        above: Ring = 1
        below: Ring = 1
        for k in range(n, 0, -1):  # 1 + rate/1 (1 + rate/2 (1 + ...))
            above, below = below * k * bottom + top * above, below * k * bottom
        return _damped(ratio(above, below), self.rate)

    def mean(self) -> Number:
        return self.rate

    def variance(self) -> Number:
        return self.rate

    def __add__(self, other: Poisson) -> Poisson:
        if not isinstance(other, Poisson):
            raise InvalidTypeError(f"a Poisson count adds to another, not to {brief(other)}")
        return Poisson(self.rate + other.rate)


def poisson(mean: object) -> Poisson:
    """The Poisson law with this mean.

    >>> poisson(2)[3]
    4*exp(-2)/3
    """
    return Poisson(mean)


class CompoundPoisson(Model):
    """Jumps that arrive at a positive rate, with independent sizes from the finite law `jumps`.

    The sum of two independent processes is another, whose jumps are a mixture in proportion to the rates.

    >>> CompoundPoisson(1, "1|1>") + CompoundPoisson(2, "1|2>")
    CompoundPoisson(3, 1/3|1> + 2/3|2>)
    """

    _fields = ("rate", "jumps")
    rate: Number
    jumps: Dist[Any]

    def __init__(self, rate: object, jumps: Any) -> None:
        self._set(rate=positive(rate, "the rate"), jumps=as_dist(jumps, "the law of the jumps"))
        for size in self.jumps._table()[0]:
            numeric(size)

    def __add__(self, other: CompoundPoisson) -> CompoundPoisson:
        if not isinstance(other, CompoundPoisson):
            raise InvalidTypeError(f"a CompoundPoisson adds to another, not to {brief(other)}")
        rate = self.rate + other.rate
        return CompoundPoisson(
            rate, bernoulli(self.rate / rate).bind(lambda mine: (self if mine else other).jumps)
        )

    def __radd__(self, other: Any) -> CompoundPoisson:
        """Lets `sum` start from 0."""
        return self if type(other) is int and other == 0 else self + other

    def thin(self, keep: PredicateLike[Any]) -> CompoundPoisson:
        """The process of the jumps whose size passes a predicate, sharp or soft."""
        jumps = self.jumps.given(keep)
        return CompoundPoisson(self.rate * self.jumps.prob(keep), jumps)

    def count(self, time: object = 1) -> Poisson:
        """The law of the number of jumps up to this time."""
        return Poisson(self.rate * positive(time, "the time", strictly=False))

    def cumulant(self, k: int, time: object = 1) -> Any:
        """The k-th cumulant of the value at this time: rate * time * E[jump^k]."""
        return self.count(time).rate * self.jumps.moment(whole(k, "the order of a cumulant", 1))

    def mean(self, time: object = 1) -> Any:
        return self.cumulant(1, time)

    def variance(self, time: object = 1) -> Any:
        return self.cumulant(2, time)

    def prob(self, value: int, time: object = 1) -> Any:
        """The probability of this value at this time, for whole jumps from 0 up, by Panjer's recursion."""
        n, mean = whole(value, "the value"), self.count(time).rate
        sizes = {whole_or_none(size): mean * p for size, p in self.jumps.items()}
        if not all(size is not None and size >= 0 for size in sizes):
            raise InvalidValueError("the law of the value is exact only for whole jumps from 0 up")
        check_size("this recursion", n * len(sizes), n * (n * split(mean)[1]).bit_length())
        weights: list[Number] = [ONE]
        for m in range(1, n + 1):
            weights.append(
                ring.sum_of([j * x * weights[m - j] for j, x in sizes.items() if j and j <= m]) / m
            )
        return _damped(weights[n], mean - sizes.get(0, ZERO))
