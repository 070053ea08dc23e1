"""Waiting times: the failures before a success, counted from 0."""

from functools import partial

from coalg.exact import ring
from coalg.exact.inputs import positive, probability, whole
from coalg.exact.integers import choose
from coalg.exact.symbolic import Number
from coalg.models.sticks import stick_break
from coalg.streams.infinite import Base, InfiniteDist
from coalg.streams.sources import Indexed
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


def _binomial(n: int, p: Number, k: int) -> Number:
    return (1 - p) ** (n - k) * p**k * choose(n, k)


def _weight(successes: int, p: Number, k: int) -> Number:
    """The last trial is a success, and those before it hold all the others."""
    return p * _binomial(k + successes - 1, p, successes - 1)


def _remainder(successes: int, p: Number, k: int) -> Number:
    """There are k failures or more if the first k + successes - 1 trials have too few successes."""
    if k < successes:
        return 1 - ring.sum_of([_weight(successes, p, i) for i in range(k)])
    return ring.sum_of([_binomial(k + successes - 1, p, j) for j in range(successes)])


def negative_binomial(successes: int, p: object) -> InfiniteDist:
    """The failures before a whole number of successes, for 0 < p <= 1.

    >>> negative_binomial(2, "1/2").take(3)
    (1/4, 1/4, 3/16)
    """
    n, chance = whole(successes, "the number of successes"), _chance(p)
    if n == 0:
        return geometric(1)
    weights: Stream[Number]
    remainders: Stream[Number]
    weights, remainders = (
        Stream._view(Indexed(partial(f, n, chance), remember=False)) for f in (_weight, _remainder)
    )
    return _with_moments(InfiniteDist._view(Base(weights, remainders)), n, chance)
