"""Waiting times: the failures before a success, counted from 0."""

from typing import Any

from coalg.defining import Plain, Recipe, Size, positive, probability, size
from coalg.exact.counting import choose
from coalg.exact.symbolic import Number
from coalg.kets.sets import up_to
from coalg.models.multisets.draws import binomial
from coalg.prover.lists import total
from coalg.streams.infinite import InfiniteDist
from coalg.streams.stream import Stream


def _chance(p: Plain) -> Number:
    return positive(probability(p, "the chance of success"), "the chance of success")


def _moments(successes: Size, p: Number) -> tuple[Number, Number]:
    mean = successes * (1 - p) / p
    return mean, mean / p


def geometric(p: Plain) -> InfiniteDist:
    """The failures before the first success, for 0 < p <= 1: the stick with all breaks p.

    >>> geometric("2/5")
    2/5|0> + 6/25|1> + 18/125|2> + 54/625|3> + 162/3125|4> + ...
    """
    r = _chance(p)
    law = InfiniteDist.from_breaks(Stream.constant(r), moments=_moments(1, r))
    law.recipe = Recipe("geometric", (r,))
    return law


def negative_binomial(successes: Plain, p: Plain) -> InfiniteDist:
    """The k failures before success number n, for 0 < p <= 1: C(n + k - 1, k) p^n (1 - p)^k.

    >>> negative_binomial(2, "1/2").take(3)
    (1/4, 1/4, 3/16)
    """
    n, r = size(successes, "the number of successes"), _chance(p)
    if n == 0:
        return geometric(1)

    def weight(k: Size) -> Any:
        return choose(n + k - 1, k) * r**n * (1 - r) ** k

    def remainder(k: Size) -> Any:
        """There are k failures or more if the first n + k - 1 trials have too few successes."""
        if type(k) is int and type(n) is int and n <= k:  # the shorter sum
            return total(up_to(n - 1), binomial(n + k - 1)(r).__getitem__)
        return 1 - total(up_to(k - 1), weight)

    law = InfiniteDist(weight, check=False, remainders=remainder, moments=_moments(n, r))
    law.recipe = Recipe("negative_binomial", (n, r))
    return law
