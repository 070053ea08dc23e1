"""Real roots of integer polynomials in one variable, isolated rigorously by FLINT."""

from typing import Any

from coalg.exact.polynomial import Ring
from coalg.exact.rational import Rational, coprime


def dense(x: Ring) -> list[int]:
    """The coefficients of a polynomial in at most one variable, from the constant up."""
    if isinstance(x, int):
        return [x]
    table = {powers[0][1] if powers else 0: c for c, powers in x.terms()}
    return [table.get(i, 0) for i in range(max(table) + 1)]


def _exactly(ball: Any) -> Rational:
    mantissa, exponent = ball.man_exp()
    return Rational(mantissa) * Rational(2) ** int(exponent)


def real_roots(x: Ring) -> list[tuple[Rational, Rational]]:
    """An interval around each real root, in order. It is a point for a rational root, and never spans 0."""
    from flint import fmpz_poly

    roots = []
    factor: Any
    for factor, _ in fmpz_poly(dense(x)).factor()[1]:
        if factor.degree() == 1:
            root = coprime(-int(factor[0]), int(factor[1]))
            roots.append((root, root))
            continue
        for ball, _ in factor.complex_roots():
            # Real roots come with an exactly zero imaginary part, and to full relative precision.
            if ball.imag.is_zero():
                middle, radius = _exactly(ball.real.mid()), _exactly(ball.real.rad())
                roots.append((middle - radius, middle + radius))
    return sorted(roots)
