"""What is known of a channel's inputs: anything, one of some listed values, or a tuple of such parts.

A structural channel such as `copy` works these out from its neighbours. Wires say how a tuple is shared out.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Sequence
from itertools import count, islice, product
from typing import Any, NamedTuple, TypeAlias

from coalg.exact.errors import InvalidTypeError, brief
from coalg.exact.limits import check_size
from coalg.kets.outcomes import distinct, find

Domain: TypeAlias = "dict[Any, Any] | tuple[Domain, ...] | None"
"""A table's keys; or tuples with one part from each of some domains; or with None, anything."""


class Wires(NamedTuple):
    """How many wires go into a channel, and how many come out. Any number but 1 is a flat tuple."""

    inputs: int = 1
    outputs: int = 1


def spliced(parts: Sequence[Any], widths: Sequence[int]) -> Any:
    """What some wires carry together, from what each group of them carries."""
    flat = [y for x, n in zip(parts, widths, strict=True) for y in ([x] if n == 1 else tuple_of(x, n))]
    return flat[0] if len(flat) == 1 else tuple(flat)


def shared_out(flat: Sequence[Any], widths: Sequence[int]) -> list[Any]:
    """What each group of wires carries, from what each wire does."""
    rest = iter(flat)
    return [next(rest) if n == 1 else tuple(islice(rest, n)) for n in widths]


def tuple_of(x: Any, n: int) -> tuple[Any, ...]:
    """x, which must be a tuple of n parts."""
    if not isinstance(x, tuple) or len(x) != n:
        wanted = "pairs" if n == 2 else f"flat tuples of {n}"
        raise InvalidTypeError(f"this needs outcomes that are {wanted}, and {brief(x)} is not one")
    return x


def parts_of(domain: Domain, n: int) -> tuple[Domain, ...]:
    """The domain of each part of the tuples of n parts that are in a domain."""
    if domain is None:
        return (None,) * n
    if isinstance(domain, tuple):
        return domain if len(domain) == n else ({},) * n
    tuples = [x for x in domain if isinstance(x, tuple) and len(x) == n]
    return tuple([distinct([x[i] for x in tuples], "a domain") for i in range(n)])


def wire_by_wire(domain: Domain, n: int) -> tuple[Domain, ...]:
    """The domain of each of n wires that together carry this one."""
    return (domain,) if n == 1 else parts_of(domain, n)


def by_wires(domain: Domain, n: int) -> Domain:
    """A domain in the form that n wires give it."""
    return domain if n == 1 else parts_of(domain, n)


def admits(domain: Domain, x: Any) -> bool:
    """Whether x is in a domain."""
    if isinstance(domain, tuple):
        return isinstance(x, tuple) and len(x) == len(domain) and all(map(admits, domain, x))
    return domain is None or find(domain, x) is not None


def common(first: Domain, second: Domain) -> Domain:
    """The values that are in both."""
    if first is None or second is None:
        return second if first is None else first
    if isinstance(first, tuple) and isinstance(second, tuple):
        return tuple(map(common, first, second)) if len(first) == len(second) else {}
    listed, other = (second, first) if isinstance(first, tuple) else (first, second)
    return distinct([x for x in listed if admits(other, x)], "a domain")


def agree(first: Domain, second: Domain) -> bool:
    """Whether two domains are the same wherever both say something."""
    if first is None or second is None:
        return True
    if isinstance(first, tuple) and isinstance(second, tuple):
        return len(first) == len(second) and all(map(agree, first, second))
    if isinstance(first, tuple) or isinstance(second, tuple):
        listed, parts = (second, first) if isinstance(first, tuple) else (first, second)
        both = common(listed, parts)
        return _count(both) == _count(listed) and (not is_finite(parts) or _count(both) == _count(parts))
    return len(first) == len(second) and all(admits(second, x) for x in first)


def is_finite(domain: Domain) -> bool:
    return all(map(is_finite, domain)) if isinstance(domain, tuple) else domain is not None


def is_empty(domain: Domain) -> bool:
    return _count(domain) == 0


def _count(domain: Domain) -> int:
    return (
        math.prod(map(_count, domain)) if isinstance(domain, tuple) else 1 if domain is None else len(domain)
    )


class Anything:
    """Stands for any value, on a wire that no channel looks at."""

    def __init__(self, number: int) -> None:
        self.number = number

    def __eq__(self, other: object) -> bool:
        return type(other) is Anything and self.number == other.number

    def __hash__(self) -> int:
        return self.number

    def __repr__(self) -> str:
        return f"x{self.number}"


def members(domain: Domain) -> list[Any]:
    """The values in a domain, with a different `Anything` for each part that is left open."""
    check_size("this domain", _count(domain))
    numbers = count(1)

    def listed(part: Domain) -> Iterable[Any]:
        if isinstance(part, tuple):
            return product(*map(listed, part))
        return [Anything(next(numbers))] if part is None else part

    return list(listed(domain))
