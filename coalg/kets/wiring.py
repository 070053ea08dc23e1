"""The structural channels of a Markov category, which pass on, copy, discard and swap what wires carry.

They list no inputs, and take their domains from the channels that they are composed with.

>>> swap * copy == copy and swap * swap == identity @ identity
True
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

from coalg.kets import domains
from coalg.kets.channel import Channel, constant_channel
from coalg.kets.dist import Dist, dirac, with_table
from coalg.kets.domains import Domain, Wires
from coalg.kets.outcomes import pair

A = TypeVar("A")
B = TypeVar("B")


def _wiring(
    wires: Wires, needs: Callable[[Domain], Domain]
) -> Callable[[Callable[[A], Dist[B]]], Channel[A, B]]:
    def make(row: Callable[[A], Dist[B]]) -> Channel[A, B]:
        channel = constant_channel(row)
        channel._wires, channel._rule, channel._is_wiring, channel._is_opaque = wires, needs, True, False
        channel._is_settled, channel._is_idle = False, row.__name__ == "identity"
        return channel

    return make


@_wiring(Wires(1, 1), lambda after: after)
def identity(x: Any) -> Dist[Any]:
    """The channel that changes nothing: the unit of composition.

    >>> identity("x")
    1|x>
    """
    return dirac(x)


@_wiring(Wires(1, 2), lambda after: domains.common(*domains.parts_of(after, 2)))
def copy(x: Any) -> Dist[tuple[Any, Any]]:
    """The channel from x to the pair (x, x).

    >>> copy("x")
    1|(x, x)>
    """
    return dirac((x, x))


@_wiring(Wires(1, 0), lambda after: None if domains.admits(after, ()) else {})
def discard(x: Any) -> Dist[tuple[()]]:
    """The channel from anything to the empty tuple.

    >>> discard("x")
    1|()>
    """
    return with_table({(): 1}, 1)


@_wiring(Wires(2, 2), lambda after: domains.parts_of(after, 2)[::-1])
def swap(both: tuple[Any, Any]) -> Dist[tuple[Any, Any]]:
    """The channel from (x, y) to (y, x).

    >>> swap(("x", "y"))
    1|(y, x)>
    """
    return dirac(pair(both)[::-1])
