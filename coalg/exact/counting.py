"""Factorials and their kin, exactly: on numbers, on symbols, and in a proof on sizes that are unknown."""

import math
from typing import Any

from coalg.exact import integers, ring
from coalg.exact.inputs import size
from coalg.exact.limits import check_size
from coalg.exact.plain_numbers import Plain
from coalg.exact.polynomial import judge_of
from coalg.exact.quotients import ring_power
from coalg.exact.rational import Rational, Whole
from coalg.exact.symbolic import Number, Symbolic, exact, number, provisos_of, ratio, split


def _term(function: str, *arguments: Number) -> Any:
    judge = judge_of(*(part for x in arguments for part in split(x)))
    assert judge is not None
    return judge.apply(function, *arguments)


def _tidy(x: Number) -> Any:
    return Whole(x.numerator) if type(x) is Rational and x.denominator == 1 else x


def rising(x: Plain, k: Plain, step: Plain = 1) -> Any:
    """The rising factorial (x)_k = x (x + 1) ... (x + k - 1), or k factors that are `step` apart.

    x is any number or symbol, and k a whole number from 0 up.

    >>> rising("1/2", 3), rising(2, 3, step=5)
    (15/8, 168)
    """
    first, length, apart = exact(x, "x"), size(k, "the number of factors"), exact(step, "the step")
    if isinstance(length, Symbolic):
        return _term("rising", first, length, apart)
    (start, stride), unit = ring.over_common_total([first, apart])
    top = ring.rising(start, length, stride)
    plain = type(first) is Rational and type(apart) is Rational
    if plain and apart.denominator == 1:
        return _tidy(number(top, ring_power(unit, length)))  # each factor is in lowest terms
    return _tidy(
        number(*split(ratio(top, ring_power(unit, length))), provisos_of(first) | provisos_of(apart))
    )


def falling(x: Plain, k: Plain) -> Any:
    """The falling factorial x (x - 1) ... (x - k + 1), for a whole k from 0 up.

    >>> falling(5, 2), falling(2, 3)
    (20, 0)
    """
    return rising(x, k, -1)


def factorial(n: Plain) -> Any:
    """n! = 1 * 2 * ... * n for a whole n from 0 up, as an `int` whose quotients are exact.

    >>> factorial(4), factorial(4) / 9
    (24, 8/3)
    """
    k = size(n, "the argument of factorial")
    if isinstance(k, Symbolic):
        return rising(1, k)
    if k < 1000:
        return Whole(math.factorial(k))
    check_size("this factorial", bits=min(k, 10**30) * math.log2(k))
    from flint import fmpz

    return Whole(fmpz.fac_ui(k))


def choose(n: Plain, k: Plain) -> Any:
    """The binomial coefficient n (n - 1) ... (n - k + 1) / k!, which is 0 for a negative k.

    n is any number or symbol, and k a whole number.

    >>> choose(5, 2), choose(5, 7), choose("1/2", 2)
    (10, 0, -1/8)
    """
    if type(n) is int and type(k) is int and n >= 0:
        return Whole(integers.choose(n, k))
    top, taken = exact(n, "n"), size(k, "k", None)
    if taken < 0:
        return Whole(0)
    if isinstance(taken, int) and isinstance(top, Rational) and top.denominator == 1 and top >= 0:
        return Whole(integers.choose(top.numerator, taken))
    return _tidy(exact(falling(top, taken) / factorial(taken)))
