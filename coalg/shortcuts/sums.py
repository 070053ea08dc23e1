"""Sums of independent rational outcomes, as products of polynomials; and the sizes of other sums."""

import math
from collections.abc import Mapping
from typing import Any

from coalg.exact import integers, ring
from coalg.exact.limits import check_size
from coalg.exact.quotients import ring_power
from coalg.exact.rational import Rational, Whole
from coalg.exact.switch import shortcut
from coalg.kets.multiset import Multiset
from coalg.kets.sums import convolve, iid_sum
from coalg.kets.tables import Table, Weights, is_plain
from coalg.shortcuts.neighbours import binomial_terms


def lattice_sum(*summands: tuple[Mapping[int, int], int]) -> dict[int, int] | None:
    """The weights of a sum of independent whole numbers, each given as (weights, number of copies).

    They are the coefficients of a product of polynomials. None means that those would be mostly zeros.
    """
    lows = [min(table) for table, _ in summands]
    step = math.gcd(*(x - low for (table, _), low in zip(summands, lows, strict=True) for x in table)) or 1
    spans = [(max(table) - low) // step for (table, _), low in zip(summands, lows, strict=True)]
    length = sum(span * copies for span, (_, copies) in zip(spans, summands, strict=True)) + 1
    if length > 20 * math.prod(len(table) ** min(copies, 2) * copies for table, copies in summands):
        return None
    check_size("this sum", length)
    check_size("this sum", length, sum(n * math.log2(sum(table.values())) for table, n in summands))
    from flint import fmpz_poly

    result = fmpz_poly([1])
    for (table, copies), low, span in zip(summands, lows, spans, strict=True):
        result *= fmpz_poly([table.get(low + i * step, 0) for i in range(span + 1)]) ** copies
    start = sum(low * copies for low, (_, copies) in zip(lows, summands, strict=True))
    return {start + i * step: c for i, c in enumerate(map(int, result.coeffs())) if c}


def _on_a_lattice(*summands: tuple[Weights, int]) -> Weights | None:
    kinds = {int, Whole, Rational}
    if not all(
        type(t) is dict and ring.all_integers(t.values()) and set(map(type, t)) <= kinds for t, _ in summands
    ):
        return None
    scale = integers.lcm({x.denominator for table, _ in summands for x in table})
    scaled: Any = [({int(x * scale): w for x, w in table.items()}, n) for table, n in summands]
    found: Any = lattice_sum(*scaled)
    whole = found is None or (scale == 1 and all(Rational not in map(type, t) for t, _ in summands))
    return found if whole else {Rational(x, scale): w for x, w in found.items()}


@shortcut(convolve)
def of_two(first: Table, second: Table) -> Table | None:
    found = _on_a_lattice((first[0], 1), (second[0], 1)) if len(first[0]) * len(second[0]) > 200 else None
    return (found, first[1] * second[1]) if found else None


def _by_counts(weights: Weights, n: int) -> Weights:
    """For few outcomes that are far apart: each multiset of n of them, with its multinomial weight."""
    *first, (last, weight) = weights.items()
    rows: list[tuple[Any, int, Any]] = [(0 * last, n, 1)]
    for x, w in first:
        powers = ring.risings(w, n, 0)
        rows = [
            (total + k * x, left - k, v * ways * powers[k])
            for total, left, v in rows
            for k, ways in enumerate(binomial_terms(left, 1, 1))
        ]
    powers = ring.risings(weight, n, 0)
    found: Weights = {}
    for total, left, v in rows:
        z = total + left * last
        found[z] = found.get(z, 0) + v * powers[left]
    return found


@shortcut(iid_sum)
def of_copies(table: Table, n: int) -> Table | None:
    weights, total = table
    if n == 0 or len(weights) == 1:
        return None
    first, draws = next(iter(weights)), integers.capped_choose(n + len(weights) - 1, n)
    found = _on_a_lattice((weights, n))
    # Multisets of one ball each never give the same sum twice.
    balls = isinstance(first, Multiset) and all(x.size == 1 for x in weights)
    kinds = set(map(type, weights))
    few = (kinds <= {int, Rational} or kinds == {Multiset}) and draws <= 10 * n * n * len(weights)
    if found is None and (few or balls):
        check_size("this sum", draws, n * total.bit_length() if is_plain(table) else n * n)
        if Rational in kinds:
            scale = integers.lcm({x.denominator for x in weights})
            found = _by_counts({int(x * scale): w for x, w in weights.items()}, n)
            found = {Rational(x, scale): w for x, w in found.items()}
        else:
            found = _by_counts(weights, n)
    if found is not None:
        return found, ring_power(total, n)
    count = len(weights) ** min(n, 64) if isinstance(first, tuple | str) else n * (len(weights) - 1) + 1
    check_size("this sum", count, n * total.bit_length())
    if not ring.all_integers(weights.values()):
        check_size("this symbolic sum", count * n, n)
    return None
