"""Sums of independent outcomes, on tables."""

from typing import Any

from coalg.exact.errors import InvalidTypeError, brief
from coalg.exact.limits import check_size
from coalg.exact.plain_numbers import is_float
from coalg.exact.quotients import ring_power
from coalg.exact.switch import definition
from coalg.exact.symbolic import exact
from coalg.kets.averages import numeric
from coalg.kets.multiset import Multiset
from coalg.kets.outcomes import tally
from coalg.kets.tables import Table, Weights, without_zeros

_JOINED = (Multiset, tuple, str)


def summand(x: Any) -> Any:
    """An outcome that adds exactly."""
    return x if isinstance(x, _JOINED) else exact(x, "an outcome") if is_float(x) else numeric(x)


def added(x: Any, y: Any) -> Any:
    if any(isinstance(x, kind) != isinstance(y, kind) for kind in _JOINED):
        raise InvalidTypeError(f"cannot add the outcomes {brief(x)} and {brief(y)}")
    return x + y


def summands(table: Table) -> Table:
    weights, total = table
    if set(map(type, weights)) == {int}:
        return table
    outcomes = [summand(x) for x in weights]
    for x in outcomes:
        added(outcomes[0], x)
    return tally(outcomes, weights.values()), total


def _pairwise(left: Weights, right: Weights) -> Weights:
    if len(left) * len(right) > 10_000:
        check_size("this sum", len(left) * len(right))
    sums, products = (
        [x + y for x in left for y in right],
        [v * w for v in left.values() for w in right.values()],
    )
    return without_zeros(tally(sums, products))


@definition
def convolve(first: Table, second: Table) -> Table:
    added(next(iter(first[0])), next(iter(second[0])))
    return _pairwise(first[0], second[0]), first[1] * second[1]


@definition
def iid_sum(table: Table, n: int) -> Table:
    weights, total = table
    first = next(iter(weights))
    if isinstance(first, tuple | str):
        check_size("this sum", n * max(map(len, weights)))
    if n == 0 or len(weights) == 1:
        return tally([first * n], [1]), 1
    check_size("this sum", n * (len(weights) - 1) + 1, n * total.bit_length())
    result = weights
    for _ in range(n - 1):
        result = _pairwise(result, weights)
    return result, ring_power(total, n)
