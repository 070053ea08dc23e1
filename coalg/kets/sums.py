"""Sums of independent outcomes."""

from collections.abc import Collection
from typing import Any

from coalg.exact import kernels, ring
from coalg.exact.errors import InvalidTypeError, brief
from coalg.exact.integers import capped_choose
from coalg.exact.limits import check_size
from coalg.exact.polynomial import Ring
from coalg.exact.rational import Rational
from coalg.kets.dist import Dist, dirac, from_table
from coalg.kets.multiset import Multiset
from coalg.kets.questions import numeric
from coalg.kets.table import Weights, without_zeros

_JOINED = (Multiset, tuple, str)


def _summands(omega: Dist[Any]) -> tuple[Weights, Ring, type]:
    """A table whose outcomes add exactly, and their kind; Rational stands for any other number."""
    weights, total = omega._table()
    if set(map(type, weights)) == {int}:
        return weights, total, int
    for kind in _JOINED:
        if all(isinstance(x, kind) for x in weights):
            return weights, total, kind
    weights, total = omega.map(numeric)._table()
    return weights, total, Rational


def _on_lattice(summands: Collection[tuple[Weights, int]]) -> Weights | None:
    """The shortcut for rational outcomes with integer weights."""
    if not all(ring.all_integers(t.values()) and set(map(type, t)) <= {int, Rational} for t, _ in summands):
        return None
    scale: Any = ring.lcm([x.denominator for table, _ in summands for x in table])
    scaled: Any = [({int(x * scale): w for x, w in table.items()}, n) for table, n in summands]
    found: Any = kernels.lattice_sum(*scaled)
    return found if found is None or scale == 1 else {Rational(x, scale): w for x, w in found.items()}


def pairwise_sums(left: Weights, right: Weights) -> Weights:
    if len(left) * len(right) > 10_000:
        check_size("this sum", len(left) * len(right))
    result: Weights = {}
    for x, v in left.items():
        for y, w in right.items():
            z = x + y
            result[z] = result[z] + v * w if z in result else v * w
    return without_zeros(result)


def convolve(first: Dist[Any], second: Dist[Any]) -> Dist[Any]:
    (left, a, kind), (right, b, other) = _summands(first), _summands(second)
    if kind is not other and (kind in _JOINED or other in _JOINED):
        raise InvalidTypeError(
            f"cannot add the outcomes {brief(next(iter(left)))} and {brief(next(iter(right)))}"
        )
    found = _on_lattice([(left, 1), (right, 1)]) if len(left) * len(right) > 200 else None
    return from_table(found or pairwise_sums(left, right), a * b)


def iid_sum(omega: Dist[Any], n: int) -> Dist[Any]:
    weights, total, kind = _summands(omega)
    if kind in (tuple, str):
        check_size("this sum", n * max(map(len, weights)))
    if n == 1:
        return omega
    if n == 0 or len(weights) == 1:
        return dirac(next(iter(weights)) * n)
    result = _on_lattice([(weights, n)])
    if result is None:
        free = len(weights) ** min(n, 64) if kind in (tuple, str) else n * (len(weights) - 1) + 1
        check_size("this sum", free, n * total.bit_length())
        if not ring.all_integers(weights.values()):
            check_size("this symbolic sum", free * n, n)
        if kind is Multiset and all(x.size == 1 for x in weights):
            check_size("this sum", capped_choose(n + len(weights) - 1, n))
        result = weights
        for _ in range(n - 1):
            result = pairwise_sums(result, weights)
    return from_table(result, ring.power(total, n))
