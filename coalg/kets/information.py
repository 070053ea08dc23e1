"""Entropy and divergence. They are not rational, so they come from mpmath, to the digits asked for."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from coalg.exact.errors import InvalidTypeError, brief
from coalg.exact.expressions import to_sympy
from coalg.exact.inputs import exact
from coalg.exact.reals import contexts, log_of, log_of_base
from coalg.exact.symbolic import Number
from coalg.kets.table import Table


def table_of(x: object) -> Table[Any]:
    if not isinstance(x, Table):
        raise InvalidTypeError(f"expected a Dist, not {brief(x)}")
    return x


def _symbolic(terms: Iterable[tuple[Number, Number]], base: object) -> Any:
    """The sum of p log(x), as a SymPy expression."""
    import sympy

    unit = 1 if base is None else sympy.log(to_sympy(exact(base, "the base")))
    return sympy.Add(*(to_sympy(p) * sympy.log(to_sympy(x)) for p, x in terms)) / unit


def entropy(omega: Table[Any], base: object, digits: object) -> Any:
    work, result = contexts(digits)
    unit = log_of_base(base, work)
    if omega.is_symbolic:
        return _symbolic(((-p, p) for p in omega.values()), base)
    weights, total = omega._integers("entropy")
    terms = (work.mpf(w * n) * log_of(total, w, work) for w, n in Counter(weights.values()).items())
    return result.mpf(work.fsum(terms) / total / unit)


def divergence(omega: Table[Any], rho: Table[Any], base: object, digits: object) -> Any:
    work, result = contexts(digits)
    unit = log_of_base(base, work)
    if not omega._support()[0].keys() <= rho._support()[0].keys():
        return result.inf
    if omega.is_symbolic or rho.is_symbolic:
        return _symbolic(((p, p / rho[x]) for x, p in omega.items()), base)
    (mine, a), (theirs, b) = omega._integers("a divergence"), rho._integers("a divergence")
    terms = []
    for (w, v), n in Counter((mine.get(x, 0), v) for x, v in theirs.items()).items():
        # p log(p/q) - p + q is never negative, so only the term itself can cancel, by as much as p is near q.
        p, q = w * b, v * a
        if p != q:
            with work.extraprec(max(0, q.bit_length() - (p - q).bit_length())):
                terms.append(n * (p * log_of(p, q, work) + (q - p) if p else work.mpf(q)))
    return result.mpf(work.fsum(terms) / (a * b) / unit)
