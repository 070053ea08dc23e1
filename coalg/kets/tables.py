"""A finite distribution as a table: ring elements over one total. Nothing is reduced until it is read.

The total is never 0. Nor is a weight, except that in a proof one may vanish for some values of its unknowns:
`possible` then settles which outcomes are there.
"""

from __future__ import annotations

import itertools
import math
import sys
from collections.abc import Callable, Collection, Iterable, Sequence
from typing import Any

from coalg.exact import ring
from coalg.exact.errors import InvalidValueError
from coalg.exact.floats import long_floats_are_refused, spacing
from coalg.exact.inputs import positive
from coalg.exact.integers import all_lowest_terms
from coalg.exact.limits import check_size, fits
from coalg.exact.plain_numbers import is_float
from coalg.exact.polynomial import Poly, Ring, is_zero, same, variables_of
from coalg.exact.quotients import divided, gcd
from coalg.exact.rational import ZERO, Rational, coprime
from coalg.exact.symbolic import Number, ratio, share
from coalg.kets.order import ordered
from coalg.kets.outcomes import (
    Listing,
    checked_outcomes,
    find,
    finder,
    is_listing,
    keyed_by_value,
    like,
    pair,
    tally,
)
from coalg.notation.text import Term
from coalg.prover.core.run import Run

Weights = dict[Any, Ring]
Table = tuple[Weights, Ring]
_MIXTURE = "this mixture"
_BATCH = 50_000_000
"""Bits of rows to hold at once, at about 500 for an entry beside its digits."""
_MODULUS = sys.hash_info.modulus


def is_plain(table: Table) -> bool:
    """Whether it holds integers alone."""
    return isinstance(table[1], int) and ring.all_integers(table[0].values())


def without_zeros(weights: Weights) -> Weights:
    if Run.live:
        return like(weights, [term for term in weights.items() if not is_zero(term[1])])  # type: ignore[no-any-return]
    return weights if all(weights.values()) else {x: w for x, w in weights.items() if w}


def possible(table: Table) -> Table:
    """The table for a use that relies on every outcome in it being possible."""
    if not Run.live or all(table[0].values()):
        return table
    return like(table[0], [term for term in table[0].items() if term[1]]), table[1]


def are_counts(values: Collection[Any]) -> bool:
    """Whether there are some values, all of them positive ints."""
    check_size("this distribution", len(values))
    return set(map(type, values)) == {int} and min(values) > 0


def weighed(terms: Sequence[Term]) -> Table:
    """Terms with coefficients that are 0 or more, over their common denominator."""
    values = [c for _, c in terms]
    total: Ring = 1
    if not are_counts(values):
        if set(map(type, values)) != {Rational} or min([x.numerator for x in values]) < 0:
            values = [
                ZERO if _is_residue(x) and x < 0 else positive(x, "a weight", strictly=False) for x in values
            ]
        values, total = ring.over_common_total(values)
    return without_zeros(tally([x for x, _ in terms], values)), total


def _within_rounding(terms: Sequence[Term], found: Ring, total: Ring) -> bool:
    """Whether a sum misses 1 by no more than the rounding of the floats in it."""
    floats = [c for _, c in terms if is_float(c)]
    if not (floats and isinstance(found, int) and isinstance(total, int)) or long_floats_are_refused():
        return False
    unit = max(10.0 ** (1 - c.digits) if hasattr(c, "digits") else spacing(c) for c in floats)
    return abs(found - total) < total and abs(found - total) / total <= unit * (
        4 + 2 * math.sqrt(len(floats))
    )


def _is_residue(x: Any) -> bool:
    """Whether x is what a float subtraction such as 1 - 0.7 - 0.3 leaves in the place of 0."""
    return isinstance(x, float) and 0 < abs(x) < 4 * spacing(x) and (x * 2**60).is_integer()


def from_chances(terms: Sequence[Term]) -> Table:
    """Terms whose coefficients add up to 1."""
    weights, total = weighed(terms)
    if (found := sum(weights.values())) != total:
        if len(kept := [term for term in terms if not _is_residue(term[1])]) < len(terms):
            return from_chances(kept)
        if not _within_rounding(terms, found, total):
            raise InvalidValueError(
                f"probabilities must add up to 1, and these add up to {ratio(found, total)!r}; "
                "to scale them, use Dist.from_weights"
            )
        total = found
    return weights, total


def normalised(weights: Weights, impossible: Callable[[], Exception]) -> Table:
    """The table in proportion to weights of one sign."""
    total: Ring = sum(weights.values())
    if not total:
        raise impossible()
    return weights, total


def with_zeros_of(total: Ring, table: Table) -> Table:
    """The same table, with a total that is 0 wherever this one is, as there no generic answer holds."""
    if not isinstance(total, Poly) or all(v.judge for v in total.degrees()):
        return table
    missing = divided(zeros := total.radical(), gcd(zeros, table[1]))
    return like(table[0], [(x, w * missing) for x, w in table[0].items()]), table[1] * missing


def trimmed(weights: Weights, total: Ring, before: Ring) -> Table:
    """Take out a common factor whenever the total has doubled its length since `before`.

    Without this, totals could square at each step while the probabilities stay simple.
    """
    if (bits := total.bit_length()) <= 256 or bits.bit_length() <= before.bit_length().bit_length():
        return weights, total
    common = total
    for w in weights.values():
        if same(common := gcd(common, w), 1):
            return weights, total
    if isinstance(common, Poly) and any(v.judge is None for v in variables_of(common)):
        # The total keeps each of its zeros, where the answer is not the generic one.
        zeros = common.radical()
        common = divided(common, divided(zeros, gcd(zeros, divided(total, common))))
    return like(weights, [(x, divided(w, common)) for x, w in weights.items()]), divided(total, common)


def _added_in(so_far: Table, weights: Iterable[Ring], rows: list[Table], total: Ring, entries: int) -> Table:
    """Add rows with this many entries to a table, each by its weight. That table is used up."""
    result: Any
    result, bottom = so_far
    common = ring.lcm([bottom, *[row_total for _, row_total in rows]])
    bits = total.bit_length() + common.bit_length()
    if not fits(entries + len(result), bits):
        outcomes = () if Run.live else set().union(*[table for table, _ in rows]).difference(result)
        check_size(_MIXTURE, len(result) + len(outcomes), bits)
    if result and not same(common, bottom):
        scale = divided(common, bottom)
        result = like(result, [(y, w * scale) for y, w in result.items()])
    if Run.live and any(is_listing(table) for table, _ in rows):
        result = Listing(result.items())
    for (table, row_total), weight in zip(rows, weights):  # noqa: B905 - the other weights are for later rows
        scale = weight if row_total is common else weight * divided(common, row_total)
        for y, w in table.items():
            if y in result:
                result[y] += scale * w
            else:
                result[y] = scale * w
    return result, common


def mixed(weights: Collection[Ring], total: Ring, tables: Iterable[Table]) -> Table:
    """The mixture of tables in the proportions weights/total. It holds only a batch of them at a time."""
    result: Table = {}, 1
    rows, entries, remaining = [], 0, iter(weights)
    lengths: list[int] = []
    for row in tables:
        rows.append(row)
        entries += len(row[0])
        if entries > 1000 and entries * (row[1].bit_length() + 500) > _BATCH:
            lengths += [len(table) for table, _ in rows]
            if len(lengths) >= 16:  # too much work is refused as well, though its answer may be short
                check_size(_MIXTURE, min(lengths) * len(weights) // 25)
            result, rows, entries = _added_in(result, remaining, rows, total, entries), [], 0
    found, common = _added_in(result, remaining, rows, total, entries)
    found = found if Run.live and is_listing(found) else checked_outcomes(found)
    return trimmed(without_zeros(found), total * common, total)


def tensor(tables: Sequence[Table]) -> Table:
    count = 1
    for table, _ in tables:
        count = min(count * len(table), 10**18)
    check_size("this tensor", count, sum([total.bit_length() + 64 for _, total in tables]))
    weights: Iterable[Ring] = tables[0][0].values() if tables else [1]
    for table, _ in tables[1:]:
        factors = list(table.values())
        weights = [a * b for a in weights for b in factors]
    pairs = zip(itertools.product(*[table for table, _ in tables]), weights, strict=True)
    listing = Run.live and any(is_listing(table) for table, _ in tables)
    return Listing(pairs) if listing else dict(pairs), ring.product([total for _, total in tables])  # type: ignore[return-value]


def tensor_at(first: Table, second: Table, pairs: Weights) -> Table:
    """The part of a tensor that lies on these pairs, over the total of the whole."""
    left, right = finder(first[0]), finder(second[0])
    return like(pairs, [(both, left(both[0], 0) * right(both[1], 0)) for both in pairs]), first[1] * second[1]


def by_first_part(weights: Weights, total: Ring) -> tuple[Weights, list[Table]]:
    """A table of pairs as the weights of its first parts, and for each of those the table of second parts."""
    groups = like(weights, [])
    for both, w in weights.items():
        x, y = pair(both)
        groups.setdefault(x, []).append((y, w))
    groups = groups if is_listing(groups) else checked_outcomes(groups)
    sums = [sum([w for _, w in row]) for row in groups.values()]
    rows: list[Table] = [(like(weights, row), n) for row, n in zip(groups.values(), sums, strict=True)]
    if isinstance(total, Poly):
        rows = [with_zeros_of(total, row) for row in rows]
    return like(groups, zip(groups, sums, strict=True)), rows


def probabilities(table: Table) -> dict[Any, Number]:
    """Each outcome in order, with its probability in lowest terms."""
    weights, total = table
    outcomes = ordered(weights)
    tops = [weights[x] for x in outcomes]
    if isinstance(total, int) and ring.all_integers(tops):
        values: Iterable[Number] = itertools.starmap(coprime, all_lowest_terms(tops, total))
    else:
        values = [share(top, total) for top in tops]
    return like(weights, zip(outcomes, values, strict=True))  # type: ignore[no-any-return]


def side_by_side(first: Weights, second: Weights) -> list[tuple[Any, Ring, Ring]]:
    """Each outcome of either table, with its weight in both."""
    if is_listing(first) or is_listing(second):
        both = tally([*first, *second], itertools.repeat(1))
        return [(x, find(first, x, 0), find(second, x, 0)) for x in both]
    if first.keys() == second.keys():
        return [(x, w, second[x]) for x, w in first.items()]
    mine, theirs = keyed_by_value(first), keyed_by_value(second)
    return [(x, mine.get(x, 0), theirs.get(x, 0)) for x in {**mine, **theirs}]


def equal(first: Table, second: Table) -> bool:
    (mine, a), (theirs, b) = first, second
    if not Run.live:
        if len(mine) != len(theirs):
            return False
        if same(a, b) and mine == theirs:
            return True
    common = gcd(a, b)
    a, b = divided(a, common), divided(b, common)
    if not Run.live and mine.keys() == theirs.keys():
        return not any(w * b - theirs[x] * a for x, w in mine.items())
    return not any(v * b - w * a for _, v, w in side_by_side(mine, theirs))


def hashed(table: Table) -> int:
    weights, total = table
    if isinstance(total, int) and total % _MODULUS and ring.all_integers(weights.values()):
        # Python hashes a fraction as top/bottom modulo a prime, which needs no reducing.
        inverse = pow(total, -1, _MODULUS)
        hashes = [hash(hash(w) * inverse) for w in weights.values()]
    else:
        hashes = [hash(share(w, total)) for w in weights.values()]
    return hash(frozenset(zip(keyed_by_value(weights), hashes, strict=True)))
