"""Channels between sequences, multisets and distributions.

>>> accumulate >> iid(2)("1/2|a> + 1/2|b>")
1/4|[2|a>]> + 1/2|[1|a> + 1|b>]> + 1/4|[2|b>]>
"""

from collections.abc import Iterable
from typing import Any

from coalg.defining import (
    DistLike,
    MultisetLike,
    Plain,
    Size,
    as_dist,
    as_multiset,
    check_size,
    constant_channel,
    definition,
    sized_channel,
    whole,
)
from coalg.exact.errors import InvalidValueError
from coalg.kets.channel import Channel
from coalg.kets.dist import Dist, dirac
from coalg.kets.monoidal import tensor
from coalg.kets.multiset import Multiset


@constant_channel
def flrn(urn: MultisetLike) -> Dist[Any]:
    """Frequentist learning: the channel from a multiset that is not empty to its proportions.

    >>> flrn("3|a> + 1|b>")
    3/4|a> + 1/4|b>
    """
    balls = as_multiset(urn)
    if not balls:
        raise InvalidValueError("nothing can be drawn from the empty multiset")
    return Dist.from_weights(balls)


@definition
def iid_law(n: Size, omega: DistLike) -> Dist[tuple[Any, ...]]:
    """omega @ ... @ omega, as a flat tuple."""
    each, copies = as_dist(omega, "what iid draws from"), whole(n, "the size of iid")
    check_size("these sequences", copies)
    rows: Dist[tuple[Any, ...]] = tensor(*[each] * copies)
    return rows


def iid(size: Plain) -> Channel[DistLike, tuple[Any, ...]]:
    """The channel from a distribution to the tuple of `size` independent draws.

    >>> iid(2)("1/3|a> + 2/3|b>")
    1/9|(a, a)> + 2/9|(a, b)> + 2/9|(b, a)> + 4/9|(b, b)>
    """
    return sized_channel("iid", iid_law, size)


@constant_channel
def accumulate(items: Iterable[Any]) -> Dist[Multiset[Any]]:
    """The channel from a sequence to the multiset that counts it.

    >>> accumulate("aba")
    1|[2|a> + 1|b>]>
    """
    return dirac(Multiset.of(items))


@definition
def arrangements(urn: Multiset[Any]) -> Dist[tuple[Any, ...]]:
    """Draw the balls one by one, until none is left."""
    rows: Dist[tuple[Any, ...]] = dirac(())
    for _ in urn.elements():
        rows = rows.bind(lambda row: flrn(urn - Multiset.of(row)).map(lambda x: (*row, x)))
    return rows


@constant_channel
def arrange(urn: MultisetLike) -> Dist[tuple[Any, ...]]:
    """The channel from a multiset to a uniform choice of the sequences that it counts.

    >>> arrange("2|a> + 1|b>")
    1/3|(a, a, b)> + 1/3|(a, b, a)> + 1/3|(b, a, a)>
    """
    return arrangements(as_multiset(urn))


@constant_channel
def draw_delete(urn: MultisetLike) -> Dist[Multiset[Any]]:
    """The channel from an urn that is not empty to the urn without one random ball.

    >>> draw_delete("2|a> + 1|b>")
    1/3|[2|a>]> + 2/3|[1|a> + 1|b>]>
    """
    balls = as_multiset(urn)
    return flrn(balls).map(lambda x: balls - Multiset.of([x]))


@constant_channel
def draw_add(urn: MultisetLike) -> Dist[Multiset[Any]]:
    """The channel from an urn that is not empty to the urn with one random ball doubled.

    >>> draw_add("2|a> + 1|b>")
    2/3|[3|a> + 1|b>]> + 1/3|[2|a> + 2|b>]>
    """
    balls = as_multiset(urn)
    return flrn(balls).map(lambda x: balls + Multiset.of([x]))
