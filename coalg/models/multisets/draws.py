"""Drawing n balls from an urn, in Jacobs's three modes: a ball is put back, kept out, or doubled.

Each is a product law, with one factor for each colour x that is drawn k times.
"""

from typing import Any

from coalg.defining import (
    DistLike,
    MultisetLike,
    Plain,
    Size,
    amounts_of,
    as_dist,
    brief,
    count,
    definition,
    entry_of,
    positive,
    probability,
    require_positive,
    sized_channel,
)
from coalg.exact.counting import choose, factorial, rising
from coalg.exact.symbolic import Number, exact
from coalg.kets.channel import Channel
from coalg.kets.dist import Dist, dirac
from coalg.kets.multiset import Multiset
from coalg.kets.products import product_law
from coalg.kets.sets import multisets_of, up_to
from coalg.prover.lists import total


@definition
def binomial_law(n: Size, chance: Plain) -> Dist[int]:
    r = probability(chance)
    return Dist.from_formula(lambda k: choose(n, k) * r**k * (1 - r) ** (n - k), up_to(n), check=False)


@definition
def multinomial_law(n: Size, colours: DistLike) -> Dist[Multiset[Any]]:
    omega = as_dist(colours, "what multinomial draws from")
    draws = multisets_of(omega.support(), n)
    return product_law(draws, lambda x, k: omega[x] ** k / factorial(k), front=factorial, check=False)


@definition
def hypergeometric_law(n: Size, balls: MultisetLike) -> Dist[Multiset[Any]]:
    urn = amounts_of(balls, lambda k: count(k, "a number of balls"))
    held = total(urn.values())
    require_positive(
        held - n, lambda: f"cannot draw {brief(n)} balls from an urn of {brief(held)}", strictly=False
    )
    draws = multisets_of(urn, n, most=urn.values())
    return product_law(
        draws,
        lambda x, k: choose(entry_of(urn, x, "the colours"), k),
        lambda n: 1 / choose(held, n),
        check=False,
    )


@definition
def polya_law(n: Size, balls: MultisetLike) -> Dist[Multiset[Any]]:
    if balls == Multiset() and n == 0:
        return dirac(Multiset())
    urn = {x: amount for x, amount in urn_contents(balls).items() if amount != 0}
    return product_law(
        multisets_of(urn, n),
        lambda x, k: rising(entry_of(urn, x, "the colours"), k) / factorial(k),
        front=lambda n: factorial(n) / rising(total(urn.values()), n),
        check=False,
    )


def urn_contents(urn: MultisetLike) -> dict[Any, Number]:
    """The amount of each colour in an urn that is not empty. Amounts need not be whole."""
    contents = amounts_of(urn, lambda x: positive(x, "an amount in an urn", strictly=False))
    require_positive(exact(total(contents.values())), lambda: "an urn must hold at least one ball")
    return contents


def binomial(size: Plain) -> Channel[Plain, int]:
    """The channel from a probability r to the number k of successes in n trials: C(n, k) r^k (1 - r)^(n - k).

    >>> binomial(2)("1/3")
    4/9|0> + 4/9|1> + 1/9|2>
    """
    return sized_channel("binomial", binomial_law, size)


def multinomial(size: Plain) -> Channel[DistLike, Multiset[Any]]:
    """The channel from a distribution to the multiset of n independent draws: n! prod omega(x)^k / k!.

    >>> multinomial(2)("1/2|H> + 1/2|T>")
    1/4|[2|H>]> + 1/2|[1|H> + 1|T>]> + 1/4|[2|T>]>
    """
    return sized_channel("multinomial", multinomial_law, size)


def hypergeometric(size: Plain) -> Channel[MultisetLike, Multiset[Any]]:
    """The channel from an urn of N >= n balls to n draws that are not put back: prod C(urn(x), k) / C(N, n).

    >>> hypergeometric(2)("2|a> + 1|b>")
    1/3|[2|a>]> + 2/3|[1|a> + 1|b>]>
    """
    return sized_channel("hypergeometric", hypergeometric_law, size)


def polya(size: Plain) -> Channel[MultisetLike, Multiset[Any]]:
    """The channel from an urn to n draws, each put back with one more of its colour.

    A draw has the chance n!/(N)_n prod (urn(x))_k / k!. The amounts need not be whole, and add up to N > 0.

    >>> polya(2)("2|a> + 1|b>")
    1/2|[2|a>]> + 1/3|[1|a> + 1|b>]> + 1/6|[2|b>]>
    """
    return sized_channel("polya", polya_law, size)
