"""Entropy, divergence and distance between tables."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from coalg.exact import ring
from coalg.exact.algebraic import expression
from coalg.exact.plain_numbers import Plain
from coalg.exact.real import Real, logarithm
from coalg.exact.symbolic import Number, exact, share, variables_in
from coalg.kets.tables import Table, is_plain, side_by_side


def _sum_of_logs(terms: Sequence[tuple[Number, Number]], base: Plain | None, digits: int) -> Any:
    """The sum of p log(x): a decimal, a term in a proof, or with a user's symbols a SymPy expression."""
    if all(v.judge for p, x in terms for v in variables_in(p, x)):
        return sum((p * x.log(base, digits=digits) for p, x in terms), exact(0))
    import sympy

    unit = 1 if base is None else sympy.log(expression(exact(base, "the base")))
    return sympy.Add(*(expression(p) * sympy.log(expression(x)) for p, x in terms)) / unit


def entropy(table: Table, base: Plain | None, digits: int) -> Any:
    weights, total = table
    if not is_plain(table):
        return _sum_of_logs([(-(p := share(w, total)), p) for w in weights.values()], base, digits)
    terms: Any = [(w * n, total, w) for w, n in Counter(weights.values()).items()]
    return logarithm(terms, total, base, digits)  # type: ignore[arg-type]


def divergence(first: Table, second: Table, base: Plain | None, digits: int) -> Any:
    a, b = first[1], second[1]
    pairs = [(v, w) for _, v, w in side_by_side(first[0], second[0]) if v]
    if not all(w for _, w in pairs):
        logarithm([], 1, base, digits)  # for its checks
        return Real("+inf")
    if not (is_plain(first) and is_plain(second)):
        return _sum_of_logs([(share(v, a), share(v, a) / share(w, b)) for v, w in pairs], base, digits)
    terms: Any = [(v * n, v * b, w * a) for (v, w), n in Counter(pairs).items() if v * b != w * a]
    return logarithm(terms, a, base, digits)  # type: ignore[arg-type]


def total_variation(first: Table, second: Table) -> Number:
    a, b = first[1], second[1]
    gaps = [v * b - w * a for _, v, w in side_by_side(first[0], second[0])]
    if isinstance(a * b, int) and ring.all_integers(gaps):
        return share(sum(map(abs, gaps)), 2 * a * b)
    return ring.add_all([abs(share(gap, 2 * a * b)) for gap in gaps])
