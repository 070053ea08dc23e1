"""Exact division and common factors, for integers at full speed and for polynomials."""

import math
import operator
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple, TypeAlias

from coalg.exact import quotients
from coalg.exact.limits import check_size
from coalg.exact.polynomial import Poly, Ring, same

Entry: TypeAlias = Any
"""A ring element, or in a system of integers alone, one of FLINT's."""
Quotient: TypeAlias = tuple[Entry, Entry]
LONG = 1 << 400
"""From here up, FLINT's integers are faster than Python's."""


class Arithmetic(NamedTuple):
    """What the solver needs beside + and *. None of it asks a question of a proof."""

    gcd: Callable[..., Entry]
    divided: Callable[[Entry, Entry], Entry]
    same: Callable[[Entry, Entry], bool]
    reduced: Callable[[Entry, Entry], Quotient]
    """Two values without their common factor. The second is not 0."""


def _integer_gcd(first: Entry, *others: Entry) -> Entry:
    # A long divisor comes back as FLINT's, and so then does all that is computed from it.
    if type(first) is int:
        if first < LONG:
            return math.gcd(first, *others)
        from flint import fmpz

        first = fmpz(first)
    for x in others:
        first = first.gcd(x)
    return first


def _integers_reduced(a: Entry, b: Entry) -> Quotient:
    whole, rest = divmod(a, b)
    if not rest:  # as a rule, along a chain: a denominator is a multiple of those that it was made from
        return whole, 1
    shared = _integer_gcd(b, rest)
    return a // shared, b // shared


def _polynomial_gcd(*values: Ring) -> Ring:
    common, *others = sorted(values, key=lambda x: len(x) if isinstance(x, Poly) else 0)
    for x in others:
        if same(common := quotients.gcd(common, x), 1):
            break
    return common


INTEGERS = Arithmetic(_integer_gcd, operator.floordiv, operator.eq, _integers_reduced)
POLYNOMIALS = Arithmetic(_polynomial_gcd, quotients.divided, same, quotients.reduced)


def native(x: Entry) -> Ring:
    """An entry as the rest of the library holds it."""
    return x if isinstance(x, Poly) else int(x)


def over_one_total(values: Iterable[Quotient], arithmetic: Arithmetic) -> tuple[list[Ring], Ring]:
    """Quotients over a common denominator. Many of them share theirs, as one object."""
    gcd, divided, *_ = arithmetic
    listed = list(values)
    bottoms = {id(bottom): bottom for _, bottom in listed}
    total: Entry = 1
    for bottom in bottoms.values():
        total = total * divided(bottom, gcd(total, bottom))
    check_size("this answer", len(listed), total.bit_length())
    scales = {key: divided(total, bottom) for key, bottom in bottoms.items()}
    return [native(top * scales[id(bottom)]) for top, bottom in listed], native(total)
