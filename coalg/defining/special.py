"""The functions of the models that are not rational: exact constants, or decimals by ball arithmetic.

With symbols they are SymPy expressions.
"""

from collections.abc import Callable, Sequence
from typing import Any

from coalg.exact.algebraic import expression, roots, simplest
from coalg.exact.balls import Ball, ball
from coalg.exact.errors import UndecidedError
from coalg.exact.plain_numbers import Plain
from coalg.exact.polynomial import Poly, Variable
from coalg.exact.rational import Rational
from coalg.exact.real import Real, as_real
from coalg.exact.real_roots import dense, real_roots
from coalg.exact.symbolic import Number, Symbolic, exact, split, symbol_for, variables_in


def exp(x: Plain) -> Any:
    """e^x, exactly.

    >>> exp(0), exp(-2) / 2
    (1, exp(-2)/2)
    """
    import sympy

    return simplest(sympy.exp(expression(exact(x, "an exponent"))))


def least_fixed_point(f: Callable[[Number], Number]) -> Number:
    """The least s strictly between 0 and 1 with f(s) = s, for a polynomial with rational coefficients.

    >>> least_fixed_point(lambda s: (1 + 3 * s**2) / 4)
    1/3
    """
    s = symbol_for(Variable("s"))
    gap = f(s) - s
    if others := variables_in(gap) - variables_in(s):
        symbol_for(others.pop()).taint("used in a root of a polynomial")
        raise UndecidedError("a fixed point of this degree is exact only for rational coefficients")
    equation = split(gap)[0]
    found = [
        (low, i, dense(factor))
        for factor, _ in (equation.factors(at_any_cost=True)[1] if isinstance(equation, Poly) else [])
        for i, (low, _) in enumerate(real_roots(factor))
        if 0 < low < 1
    ]
    if not found:
        raise UndecidedError("this function has no least fixed point between 0 and 1")
    low, index, terms = min(found)
    return low if len(terms) == 2 else exact(roots(list(terms))[index])


def _are_constants(*values: Number) -> bool:
    return all(isinstance(x, Rational) or x.is_constant for x in values)


def _computed(compute: Callable[..., Ball], values: Sequence[Number], digits: int) -> Real:
    parts: Any = [x.approximate() if isinstance(x, Symbolic) else as_real(x) for x in values]
    return Real.computed(compute, *parts, digits=digits)


def _constant(text: str, digits: int) -> Real:
    return Real(text, digits=digits)


def _density(parameters: Sequence[Ball], point: Sequence[Ball]) -> Ball:
    logs = [(a - 1) * x.log() - a.lgamma() for a, x in zip(parameters, point, strict=True)]
    whole: Ball = sum(parameters)
    return (sum(logs) + whole.lgamma()).exp()


def dirichlet_density(parameters: Sequence[Number], point: Sequence[Number], digits: int = 15) -> Any:
    """Gamma(sum a) prod x^(a - 1) / Gamma(a). On the simplex's edge it is the limit, and outside it 0.

    >>> dirichlet_density([exact(2), exact(2)], [exact("1/2"), exact("1/2")])
    1.5
    """
    if not _are_constants(*parameters, *point):
        import sympy

        terms = [(expression(a), expression(x)) for a, x in zip(parameters, point, strict=True)]
        return sympy.gamma(sum(a for a, _ in terms)) * sympy.Mul(
            *(x ** (a - 1) / sympy.gamma(a) for a, x in terms)
        )
    if min(point) < 0:
        return _constant("0", digits)
    edges = {a > 1 for a, x in zip(parameters, point, strict=True) if x == 0 and a != 1}
    if len(edges) == 2:
        raise UndecidedError("the density has no limit at this corner: one factor is 0 and another infinite")
    if edges:
        return _constant("0" if edges.pop() else "+inf", digits)
    n, inside = len(point), [x or exact(1) for x in point]  # a coordinate of 0 has the power 0
    return _computed(lambda *balls: _density(balls[:n], balls[n:]), [*parameters, *inside], digits)


def _lower_tail(a: Ball, b: Ball, x: Ball, rest: Ball) -> Ball:
    """I_x(a, b), where rest is 1 - x: by its series of positive terms (DLMF 8.17.8) if that is short."""
    from flint import ctx

    term = series = ball(1)
    small = ball(2) ** -ctx.prec
    for n in range(20_000 + ctx.prec):
        step = x * (a + b + n) / (a + 1 + n)
        # The steps move one way, towards x, so the larger of the two bounds all that follow.
        if (bound := step.max(x)) < 1 and (tail := term * bound / (1 - bound)) < series * small:
            return _density((a, b), (x, rest)) * x * rest / a * (series + tail.union(0))
        series += (term := term * step)
    return x.beta_lower(a, b, regularized=1)


def beta_cdf(a: Number, b: Number, x: Number, digits: int = 15) -> Any:
    """The regularised incomplete Beta function I_x(a, b), for positive a and b.

    >>> beta_cdf(exact(2), exact(1), exact("1/3"), digits=5)
    0.11111
    """
    if _are_constants(x) and not 0 < x < 1:
        return _constant(str(int(x >= 1)), digits)
    if not _are_constants(a, b, x):
        import sympy

        return sympy.betainc_regularized(expression(a), expression(b), 0, expression(x))
    left = x < (a + 1) / (a + b + 2)
    tail = _computed(_lower_tail, (a, b, x, 1 - x) if left else (b, a, 1 - x, x), digits)
    if tail.sign() is None:
        raise UndecidedError("the Beta cdf does not converge at parameters this large")
    return tail if left else 1 - tail
