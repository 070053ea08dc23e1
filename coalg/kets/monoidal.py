"""Distributions, channels and predicates side by side, with flat tuples.

`tensor` is strict: it counts wires, so the axioms of a Markov category need no re-bracketing.

>>> from coalg import copy, discard, identity, swap
>>> tensor(copy, identity) * copy == tensor(identity, copy) * copy
True
>>> tensor(identity, discard) * copy == identity and swap * copy == copy
True
"""

from __future__ import annotations

from functools import reduce
from typing import Any, overload

from coalg.exact.errors import InvalidValueError
from coalg.kets import dist, domains
from coalg.kets.channel import Channel, ChannelLike, side_by_side, structured
from coalg.kets.dist import Dist, DistLike
from coalg.kets.domains import Domain, Wires
from coalg.kets.predicate import Predicate, PredicateLike, as_predicate, product_predicate
from coalg.stored import Recipe


def _box(x: ChannelLike | DistLike) -> Channel[Any, Any]:
    """A channel as it is; a distribution as the channel with no wire going in."""
    return Channel({(): x}).with_wires(0, 1) if isinstance(x, Dist | str) else Channel(x)  # type: ignore[arg-type]


@overload
def tensor(*factors: Dist[Any] | str) -> Dist[Any]: ...  # type: ignore[overload-overlap]
@overload
def tensor(*factors: Channel[Any, Any] | Dist[Any]) -> Channel[Any, Any]: ...
@overload
def tensor(*factors: Predicate[Any]) -> Predicate[Any]: ...
@overload
def tensor(*factors: DistLike | ChannelLike | PredicateLike[Any]) -> Any: ...
def tensor(*factors: Any) -> Any:
    """Independent distributions, or channels or predicates in parallel, on flat tuples.

    One `Channel` or `Predicate` among the factors makes them all that. Channels lay their `wires` side by
    side, and a distribution beside them takes no input. `a @ b` always gives pairs, which nest.

    >>> from coalg import bernoulli, copy, dirac, identity
    >>> tensor(dirac("x"), bernoulli("1/3"), dirac("y"))
    2/3|(x, 0, y)> + 1/3|(x, 1, y)>
    >>> tensor(copy, identity)(("x", "y")), (copy @ identity)(("x", "y"))
    (1|(x, x, y)>, 1|((x, x), y)>)
    >>> tensor(Predicate({"x": "1/2"}), {0}, {"y": "1/3"})(("x", 0, "y"))
    1/6
    """
    if any(isinstance(x, Channel) for x in factors):
        parts = [_box(x) for x in factors]
        name = f"tensor({', '.join(part._name for part in parts)})"
        return side_by_side(name, Recipe("tensor", tuple(parts)), parts, [part.wires for part in parts])
    if any(isinstance(x, Predicate) for x in factors):
        tests = tuple([as_predicate(x) for x in factors])
        return product_predicate(Recipe("tensor", tests), tests)
    return dist.tensor(*factors)


def tupling(*channels: ChannelLike) -> Channel[Any, Any]:
    """The channel that gives one input to several channels: x -> tensor(c(x), d(x), ...), on flat wires.

    >>> from coalg import bernoulli, identity
    >>> tupling(identity, bernoulli, identity)("1/3")
    2/3|('1/3', 0, '1/3')> + 1/3|('1/3', 1, '1/3')>
    """
    if not channels:
        raise InvalidValueError("tupling needs a channel; the tupling of none is discard")
    parts: list[Channel[Any, Any]] = [Channel(c) for c in channels]
    widths = [part.wires.outputs for part in parts]

    def row(x: Any) -> Dist[Any]:
        return dist.tensor(*[part(x) for part in parts]).map(lambda y: domains.spliced(y, widths))

    def needs(after: Domain) -> Domain:
        each = domains.shared_out(domains.wire_by_wire(after, sum(widths)), widths)
        return reduce(domains.common, [part._needs(d) for part, d in zip(parts, each, strict=True)])

    name, recipe = f"tupling({', '.join(part._name for part in parts)})", Recipe("tupling", tuple(parts))
    wires = Wires(max(part.wires.inputs for part in parts), sum(widths))
    return structured(name, row, recipe, wires, needs, parts)
