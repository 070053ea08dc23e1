"""Checking a witness to the sign of a polynomial, without a solver."""

from collections.abc import Sequence
from typing import NamedTuple

from coalg.exact.polynomial import ANY_SIGN, NEGATIVE, POSITIVE, ZERO, Poly, Ring, variables_of
from coalg.exact.real_roots import real_roots
from coalg.prover.core.unknowns import (
    NONNEGATIVE,
    NONZERO,
    Condition,
    Unknown,
    in_signed_unknowns,
    negated,
    sign_of,
    times,
)


class Witness(NamedTuple):
    """`direction` times the polynomial, less some facts that are never negative, is plainly not negative.

    "Plainly": written in signed unknowns and multiplied by `lift`, its coefficients share a sign.
    """

    direction: int = 1
    facts: Sequence[int] = ()
    """Places in the list of known conditions."""
    lift: int = 0
    """Pólya's multiplier: the power of the sum of the unknowns."""


def slack(condition: Condition) -> tuple[Ring, bool] | None:
    """A polynomial that the condition shows to be never negative, and whether it is never 0 either."""
    x, signs = condition
    if signs & NONZERO == NONZERO:
        return None
    x, strict = -x if signs & NEGATIVE else x, not signs & ZERO
    return (x - 1, False) if strict and all(v.whole for v in variables_of(x)) else (x, strict)


def _plain_signs(x: Ring, lift: int = 0) -> int:
    if isinstance(x, int):
        return sign_of(x)
    variables = x.degrees()
    kinds = {v: v.signs if isinstance(v, Unknown) else 0 for v in variables}
    if not all(kinds.values()):
        return ANY_SIGN
    positive = all(kind == POSITIVE for kind in kinds.values())
    if lift and positive:
        homogeneous = len({sum(exponents) for exponents in x.raw.monoms()}) == 1
        x = x * sum((v.poly() for v in variables), 0 if homogeneous else 1) ** lift
    assert isinstance(x, Poly)
    found = {c > 0 for c in x.raw.coeffs()}
    if len(found) == 2:
        if not positive or len(variables) > 1 or len(x) > 200 or any(high > 0 for _, high in real_roots(x)):
            return ANY_SIGN
        found = {not x.leads_negative()}
    strict = positive or any(all(kinds[v] == POSITIVE for v, _ in powers) for _, powers in x.terms())
    return (POSITIVE if found.pop() else NEGATIVE) | (0 if strict else ZERO)


def witnessed_signs(x: Poly, witness: Witness, known: Sequence[Condition]) -> int:
    """The signs that x can have, as far as this witness shows."""
    rest: Ring = x if witness.direction > 0 else -x
    strict = False
    for place in witness.facts:
        if (fact := slack(known[place])) is None:
            return ANY_SIGN
        rest, strict = rest - fact[0], strict or fact[1]
    top, bottom = in_signed_unknowns(rest)
    signs = times(_plain_signs(top, witness.lift), _plain_signs(bottom) & NONZERO)
    if witness.facts:
        signs = ANY_SIGN if signs & NEGATIVE else POSITIVE if strict or signs == POSITIVE else NONNEGATIVE
    return signs if witness.direction > 0 else negated(signs)
