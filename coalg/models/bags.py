"""Channels between sequences, multisets and distributions.

>>> accumulate >> iid(2)("1/2|a> + 1/2|b>")
1/4|[2|a>]> + 1/2|[1|a> + 1|b>]> + 1/4|[2|b>]>
"""

from collections.abc import Iterable
from typing import Any

from coalg.exact.errors import InvalidValueError
from coalg.exact.limits import check_size
from coalg.kets.call import Call
from coalg.kets.channel import Channel
from coalg.kets.dist import Dist, as_dist, dirac, from_table, tensor
from coalg.kets.multiset import Multiset, as_multiset, from_counts
from coalg.models.draws import sized


def _flrn(urn: Any) -> Dist[Any]:
    urn = as_multiset(urn)
    if not urn:
        raise InvalidValueError("nothing can be drawn from the empty multiset")
    return from_table(dict(urn._pairs), urn.size)


def _iid(size: int, omega: Any) -> Dist[tuple[Any, ...]]:
    omega = as_dist(omega, "what iid draws from")
    check_size("these sequences", max(size, len(omega._table()[0]) ** min(size, 64)))
    return tensor(*[omega] * size)


def iid(size: int) -> Channel[Dist[Any], tuple[Any, ...]]:
    """The channel from a distribution to the tuple of `size` independent draws."""
    return sized("iid", _iid, size)


def _accumulate(items: Iterable[Any]) -> Dist[Multiset[Any]]:
    return dirac(Multiset.of(items))


def _arrange(urn: Any) -> Dist[tuple[Any, ...]]:
    urn = as_multiset(urn)
    check_size("these sequences", urn.size)
    check_size("these sequences", urn.coefficient(), 64 * urn.size)
    elements, row = list(urn), [i for i, n in enumerate(urn.values()) for _ in range(n)]
    rows = []
    while True:  # each row gives the next in dictionary order
        rows.append(tuple([elements[i] for i in row]))
        i = len(row) - 2
        while i >= 0 and row[i] >= row[i + 1]:
            i -= 1
        if i < 0:
            return from_table(dict.fromkeys(rows, 1), len(rows))
        j = len(row) - 1
        while row[j] <= row[i]:
            j -= 1
        row[i], row[j] = row[j], row[i]
        row[i + 1 :] = row[:i:-1]


def _redraw(change: int, urn: Any) -> Dist[Multiset[Any]]:
    counts = dict(as_multiset(urn)._pairs)
    return _flrn(urn).map(lambda x: from_counts({**counts, x: counts[x] + change}))


flrn: Channel[Multiset[Any], Any] = Channel(Call("flrn", _flrn))
"""Frequentist learning: from a multiset to the distribution of its proportions."""
accumulate: Channel[Iterable[Any], Multiset[Any]] = Channel(Call("accumulate", _accumulate))
"""From a sequence to the multiset that counts it."""
arrange: Channel[Multiset[Any], tuple[Any, ...]] = Channel(Call("arrange", _arrange))
"""From a multiset to a uniform choice of the sequences that it counts."""
draw_delete: Channel[Multiset[Any], Multiset[Any]] = Channel(Call("draw_delete", _redraw, (-1,)))
"""From an urn to the urn without one random ball."""
draw_add: Channel[Multiset[Any], Multiset[Any]] = Channel(Call("draw_add", _redraw, (1,)))
"""From an urn to the urn with one random ball doubled."""
