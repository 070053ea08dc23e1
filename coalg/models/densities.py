"""The Dirichlet density and the Beta cdf, through mpmath. With symbols they are SymPy expressions."""

import math
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from coalg.exact.errors import InvalidValueError, UndecidedError
from coalg.exact.expressions import to_sympy
from coalg.exact.inputs import exact
from coalg.exact.rational import Rational
from coalg.exact.reals import contexts, log_of, real
from coalg.exact.symbolic import Number, Symbolic


def coordinate(x: object) -> Number:
    """A point at which to evaluate. The answer is approximate, so any finite float serves, as it is."""
    try:
        return exact(x, "the point")
    except InvalidValueError:
        if isinstance(x, float) and math.isfinite(x):
            return Rational(Fraction(x))
        raise


def _guard(parameters: Sequence[Any]) -> int:
    """The bits that cancel between logarithms of Gamma at large parameters."""
    return 2 * int(max(parameters) + 1 / min(parameters)).bit_length()


def _log_kernel(parameters: Sequence[Any], point: Sequence[Any], work: Any) -> Any:
    """The logarithm of the density, leaving out coordinates that are 0."""
    logs = [
        real(a - 1, work) * log_of(x.numerator, x.denominator, work)
        for a, x in zip(parameters, point, strict=True)
        if x
    ]
    gammas = [work.loggamma(real(a, work)) for a in parameters]
    return work.fsum(logs) + work.loggamma(real(sum(parameters, Rational(0)), work)) - work.fsum(gammas)


def density(parameters: Sequence[Number], point: Sequence[Number], digits: object) -> Any:
    work, result = contexts(digits)
    if any(isinstance(x, Symbolic) for x in (*parameters, *point)):
        import sympy

        terms = [(to_sympy(a), to_sympy(x)) for a, x in zip(parameters, point, strict=True)]
        return sympy.gamma(sum(a for a, _ in terms)) * sympy.Mul(
            *(x ** (a - 1) / sympy.gamma(a) for a, x in terms)
        )
    if min(point) < 0:
        return result.zero
    edges = {a > 1 for a, x in zip(parameters, point, strict=True) if x == 0 and a != 1}
    if len(edges) == 2:
        raise UndecidedError("the density has no limit at this corner: one factor is 0 and another infinite")
    if edges:
        return result.zero if edges.pop() else result.inf
    with work.extraprec(_guard(parameters)):
        return result.mpf(work.exp(_log_kernel(parameters, point, work)))


def _lower_tail(a: Rational, b: Rational, x: Rational, work: Any) -> Any:
    """I_x(a, b) by its continued fraction (DLMF 8.17.22), which converges quickly left of the mean."""
    p, q, t = real(a, work), real(b, work), real(x, work)
    value = c = work.one
    d = work.zero
    for j in range(1, 200_000):
        m = j // 2
        term = t * (-(p + m) * (p + q + m) if j % 2 else m * (q - m)) / ((p + j - 1) * (p + j))
        d, c = 1 / (1 + term * d), 1 + term / c
        value *= c * d
        if abs(c * d - 1) < 256 * work.eps:
            return work.exp(_log_kernel([a, b], [x, 1 - x], work)) * real(x * (1 - x) / a, work) / value
    raise UndecidedError("the Beta cdf does not converge at parameters this large")


def beta_cdf(a: Number, b: Number, x: Number, digits: object) -> Any:
    work, result = contexts(digits)
    if isinstance(x, Rational) and not 0 < x < 1:
        return result.mpf(x >= 1)
    if not (isinstance(a, Rational) and isinstance(b, Rational) and isinstance(x, Rational)):
        import sympy

        return sympy.betainc_regularized(to_sympy(a), to_sympy(b), 0, to_sympy(x))
    with work.extraprec(_guard([a, b])):
        if x < (a + 1) / (a + b + 2):
            return result.mpf(_lower_tail(a, b, x, work))
        return result.mpf(1 - _lower_tail(b, a, 1 - x, work))
