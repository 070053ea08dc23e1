"""Waiting times: the failures before a success, counted from 0."""

from functools import partial

from coalg.exact.inputs import positive, probability, whole
from coalg.exact.integers import choose
from coalg.exact.symbolic import Number, Symbolic
from coalg.models.sticks import stick_break
from coalg.streams.infinite import InfiniteDist
from coalg.streams.stream import Stream


def _with_moments(law: InfiniteDist, successes: int, p: Number) -> InfiniteDist:
    mean = successes * (1 - p) / p
    return InfiniteDist._view(law._base._replace(moments=(mean, mean / p)))


def _chance(p: object) -> Number:
    return positive(probability(p, "the chance of success"), "the chance of success")


def geometric(p: object) -> InfiniteDist:
    """The failures before the first success, for 0 < p <= 1: the stick with all breaks p.

    >>> geometric("2/5")
    2/5|0> + 6/25|1> + 18/125|2> + 54/625|3> + 162/3125|4> + ...
    """
    chance = _chance(p)
    return _with_moments(stick_break(Stream.constant(chance)), 1, chance)


def _weight(successes: int, p: Number, k: int) -> Number:
    if isinstance(k, Symbolic):
        k.needs_value("used as a number of failures")
    return (1 - p) ** k * p**successes * (choose(k + successes - 1, k) if k else 1)


def negative_binomial(successes: int, p: object) -> InfiniteDist:
    """The failures before a whole number of successes, for 0 < p <= 1.

    >>> negative_binomial(2, "1/2").take(3)
    (1/4, 1/4, 3/16)
    """
    n, chance = whole(successes, "the number of successes"), _chance(p)
    return _with_moments(InfiniteDist(partial(_weight, n, chance)), n, chance)
