"""Deciding the sign of a polynomial on the whole range of its unknowns.

Each factor is rewritten in positive unknowns. If its coefficients then share a sign, so do its values.
The method is sound and not complete: None means "not shown".
"""

from __future__ import annotations

from typing import NamedTuple

from coalg.exact.polynomial import Poly, Ratio, Ring, substitute, variables_of
from coalg.exact.univariate import has_positive_root


class Sign(NamedTuple):
    direction: int
    """1 if the value is never negative, -1 if never positive, and 0 if it is zero."""
    strict: bool
    """Whether it is never zero."""


def _in_positive_unknowns(x: Ring) -> Ratio:
    """x with each unknown replaced by its meaning."""
    return substitute(x, {v: v.meaning for v in variables_of(x) if v.meaning})


def _shared_sign(x: Ring) -> int:
    """The strict sign of a polynomial at positive values, or 0 if none is shown."""
    if isinstance(x, int):
        return (x > 0) - (x < 0)
    signs = {c > 0 for c in x.raw.coeffs()}
    if len(signs) == 1:
        return 1 if signs.pop() else -1
    if len(x.degrees()) == 1 and not has_positive_root(x):
        return -1 if x.leads_negative() else 1
    return 0


def _strict_sign(x: Poly) -> int:
    top, bottom = _in_positive_unknowns(x)
    found = _shared_sign(top)
    if not found and isinstance(top, Poly) and len(top) < 200:
        # Pólya: a positive form has positive coefficients once multiplied by enough copies of this sum.
        homogeneous = len({sum(exponents) for exponents in top.raw.monoms()}) == 1
        lift: Ring = sum((v.poly() for v in top.degrees()), 0 if homogeneous else 1)
        found = _shared_sign(top * lift ** (3 if len(top.degrees()) < 6 else 1))
    return found * _shared_sign(bottom)


def sign(x: Ring, known: dict[Poly, int]) -> Sign | None:
    """The sign of x for all values of its unknowns. `known` remembers the signs of factors."""
    if isinstance(x, int):
        return Sign((x > 0) - (x < 0), x != 0)
    if found := known.get(x):
        return Sign(found, True)
    if any(v.run is None for v in x.degrees()):
        return None
    content, factors = x.factors()
    direction, strict, shown = (1 if content > 0 else -1), True, True
    for factor, times in factors:
        if factor not in known:
            known[factor] = _strict_sign(factor)
        if known[factor]:
            direction *= known[factor] ** times
        else:
            strict = False
            shown = shown and times % 2 == 0
    if not strict and len(factors) > 1 and (whole := _strict_sign(x)):
        direction, strict, shown = whole, True, True
    if strict:
        known[x] = direction
    return Sign(direction, strict) if shown else None
