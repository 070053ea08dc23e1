"""Poisson counts and compound Poisson processes (Forman et al., *WXML Final Report*, 2.3).

Their probabilities hold a factor e^(-rate): an exact constant, or with symbols a SymPy expression.
"""

from __future__ import annotations

import math
from typing import Any, NoReturn

from coalg.defining import (
    DistLike,
    OnNaturals,
    Plain,
    PredicateLike,
    as_dist,
    brief,
    definition,
    exp,
    naming_door,
    numeric,
    positive,
    rational,
    sequence,
    size,
    whole,
    whole_or_none,
)
from coalg.exact.counting import factorial
from coalg.exact.errors import InvalidTypeError, InvalidValueError
from coalg.exact.symbolic import Number, exact
from coalg.kets.dist import Dist
from coalg.kets.elementary import bernoulli
from coalg.kets.sets import up_to
from coalg.kets.values import Model
from coalg.prover.lists import total


class Poisson(Model, OnNaturals):
    """The law of a count with P(k) = e^(-rate) rate^k / k!, for rate >= 0. Independent counts add with `+`.

    >>> (poisson(1) + poisson(2))[1]
    3*exp(-3)
    """

    fields = ("rate",)
    rate: Number

    def __init__(self, rate: Plain) -> None:
        self.fix(rate=positive(rate, "the mean of a Poisson count", strictly=False))

    def weight(self, k: Plain) -> Number:
        """rate^k / k!: the probability of k without its factor e^(-rate).

        >>> poisson(2).weight(3)
        4/3
        """
        n = size(k, "a count")
        return exact(self.rate**n / factorial(n))

    @property
    def decay(self) -> Number:
        """The rate, since every chance has the factor e^(-rate)."""
        return self.rate

    @naming_door()
    def __getitem__(self, outcome: object) -> Any:
        k = whole_or_none(outcome)
        return exact(0) if k is None or k < 0 else self.weight(k) * exp(-self.rate)

    def __iter__(self) -> NoReturn:
        raise InvalidTypeError("a Poisson law has no end; look up a count with [k]")

    @naming_door()
    def cdf(self, x: Plain) -> Any:
        """The probability of a count that is at most x.

        >>> poisson(2).cdf(2)
        5*exp(-2)
        """
        return weights_up_to(self, math.floor(rational(x, "the bound"))) * exp(-self.rate)

    def mean(self) -> Number:
        """The rate.

        >>> poisson(2).mean()
        2
        """
        return self.rate

    def variance(self) -> Number:
        """The rate, which is also the mean.

        >>> poisson(2).variance()
        2
        """
        return self.rate

    def __add__(self, other: Poisson) -> Poisson:
        if not isinstance(other, Poisson):
            raise InvalidTypeError(f"a Poisson count adds to another, not to {brief(other)}")
        return Poisson(self.rate + other.rate)


@definition
def weights_up_to(law: Poisson, n: int) -> Number:
    return exact(total(up_to(n), law.weight))


def poisson(mean: Plain) -> Poisson:
    """The Poisson law with this mean, which is 0 or more.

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

    fields = ("rate", "jumps")
    rate: Number
    jumps: Dist[Any]

    def __init__(self, rate: Plain, jumps: DistLike) -> None:
        self.fix(rate=positive(rate, "the rate"), jumps=as_dist(jumps, "the law of the jumps"))
        self.jumps.map(lambda jump: numeric(jump) is None)

    def __add__(self, other: CompoundPoisson) -> CompoundPoisson:
        if not isinstance(other, CompoundPoisson):
            raise InvalidTypeError(f"a CompoundPoisson adds to another, not to {brief(other)}")
        rate = self.rate + other.rate
        return CompoundPoisson(
            rate, bernoulli(self.rate / rate).bind(lambda mine: (self if mine else other).jumps)
        )

    def __radd__(self, other: int) -> CompoundPoisson:
        """Lets `sum` start from 0."""
        return self if type(other) is int and other == 0 else self + other  # type: ignore[operator]

    def thin(self, keep: PredicateLike[Any]) -> CompoundPoisson:
        """The process of the jumps whose size passes a predicate, sharp or soft.

        >>> CompoundPoisson(3, "1/3|-1> + 2/3|2>").thin({2})
        CompoundPoisson(2, 1|2>)
        """
        jumps = self.jumps.given(keep)
        return CompoundPoisson(self.rate * self.jumps.prob(keep), jumps)

    def count(self, time: Plain = 1) -> Poisson:
        """The law of the number of jumps up to this time, which is 0 or more.

        >>> CompoundPoisson(3, "1|2>").count(time=2)
        Poisson(6)
        """
        return Poisson(self.rate * positive(time, "the time", strictly=False))

    def cumulant(self, k: Plain, time: Plain = 1) -> Any:
        """The k-th cumulant of the value at this time, for k >= 1: rate * time * E[jump^k].

        >>> CompoundPoisson(3, "1|2>").cumulant(3)
        24
        """
        order = size(k, "the order of a cumulant", 1)
        moment = (
            self.jumps.moment(order) if type(order) is int else self.jumps.expect(lambda x: exact(x) ** order)
        )
        return self.count(time).rate * moment

    def mean(self, time: Plain = 1) -> Any:
        """The mean of the value at this time: the first cumulant.

        >>> CompoundPoisson(3, "1|2>").mean()
        6
        """
        return self.cumulant(1, time)

    def variance(self, time: Plain = 1) -> Any:
        """The variance of the value at this time: the second cumulant.

        >>> CompoundPoisson(3, "1|2>").variance()
        12
        """
        return self.cumulant(2, time)

    @definition
    def prob(self, value: Plain, time: Plain = 1) -> Any:
        """The probability of this value at this time, for whole jumps from 0 up, by Panjer's recursion.

        >>> CompoundPoisson(2, "1/2|1> + 1/2|2>").prob(2)
        3*exp(-2)/2
        """
        n, mean = whole(value, "the value"), self.count(time).rate
        rates: dict[Any, Any] = {whole_or_none(jump): mean * p for jump, p in self.jumps.items()}
        if not all(j is not None and j >= 0 for j in rates):
            raise InvalidValueError("the law of the value is exact only for whole jumps from 0 up")
        weights = [exact(1)]
        for m in sequence(range(1, n + 1), "this recursion"):
            weights.append(exact(total([j * x * weights[m - j] for j, x in rates.items() if 0 < j <= m])) / m)
        return weights[n] * exp(rates.get(0, 0) - mean)
