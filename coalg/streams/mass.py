"""The mass of an infinite stick, 1 - prod(1 - r_n), when its breaks are known in closed form.

It is 1 if the breaks have a divergent sum. Otherwise write 1 - r(n) = prod(n - a_i) / prod(n - b_i);
the infinite product is then prod Gamma(-b_i) / prod Gamma(-a_i).
"""

from typing import Any

from coalg.exact import ring
from coalg.exact.algebraic import expression, roots_in, simplest
from coalg.exact.counting import rising
from coalg.exact.errors import UndecidedError
from coalg.exact.polynomial import Ring, coefficients, judge_of
from coalg.exact.rational import ONE, Rational
from coalg.exact.symbolic import Number, Symbolic, evaluate, exact, share, split, symbol_for
from coalg.prover.core.run import Run
from coalg.prover.core.templates import for_every
from coalg.streams.shapes import INDEX
from coalg.streams.stream import Stream


def _leading(x: Ring) -> tuple[int, Ring]:
    (degree,), coefficient = max(coefficients(x, [INDEX]).items(), key=lambda term: term[0])
    return degree, coefficient


def _divergence(r: Number) -> Number | None:
    """If the sum of r(n) diverges, the mass 1; with symbols, that holds where r's leading term is not 0."""
    top, bottom = split(r)
    if not top:
        return None
    (above, leading), (below, _) = _leading(top), _leading(bottom)
    if not leading:
        raise UndecidedError("the degree of the breaks' formula depends on a symbol")
    return share(leading, leading) if above >= below - 1 else None


def _rational(x: Any) -> Number | None:
    return exact(x) if x.is_Rational else None


def _product(r: Number) -> Any:
    """The product of 1 - r(n) over all n, as a SymPy expression."""
    import sympy

    below, above = ([-root for root in roots_in(x, INDEX)] for x in split(1 - r))
    exactly: Number = ONE
    for b in list(above):
        # Two arguments a whole step apart give a rising factorial, however large they are.
        steps = [(abs(k), k, a) for a in below if isinstance(k := _rational(sympy.sympify(b - a)), Rational)]
        steps = [
            step for step in steps if step[1].denominator == 1 and isinstance(step[2], Rational | Symbolic)
        ]
        if steps:
            length, k, a = min(steps, key=lambda step: step[0])
            exactly = exactly * rising(a, length) if k > 0 else exactly / rising(b, length)
            above.remove(b)
            below.remove(a)

    def gamma(x: Any) -> Any:
        return sympy.gamma(sympy.sympify(x), evaluate=not isinstance(x, Rational) or abs(x) < 1000)

    gammas = sympy.Mul(*map(gamma, above)) / sympy.Mul(*map(gamma, below))
    small = all(not isinstance(x, Rational) or abs(x) < 1000 for x in above + below)
    return expression(exactly) * (
        sympy.gammasimp(gammas) if small and not gammas.has(sympy.CRootOf) else gammas
    )


def stick_mass(breaks: Stream[Number]) -> Any:
    shape = breaks._shape()
    if shape is None:
        raise UndecidedError(
            "the mass is decided only for periodic and formula breaks, and arithmetic on them; "
            "1 - remainder(n) is a lower bound"
        )
    period, n = len(shape.formulas), symbol_for(INDEX)
    seen = [breaks[i] for i in shape.landmarks(1 - r for r in shape.formulas)]  # reading checks them
    if isinstance(
        run := judge_of(*(part for x in (*shape.formulas, *shape.guards) for part in split(x))), Run
    ):
        for_every(run, 0, None, breaks.__getitem__)
    left = ring.multiply_all([1 - r for r in seen[: shape.start]])
    classes = [
        evaluate(shape.formulas[first % period], {INDEX: split(period * n + first)})
        for first in range(shape.start, shape.start + period)
    ]
    if any(r == 1 for r in seen):
        return ONE
    if (whole := next(filter(None, map(_divergence, classes)), None)) is not None:
        return whole
    moving = [r for r in classes if isinstance(r, Symbolic)]
    if not moving:
        return 1 - left
    result = expression(left)
    for r in moving:
        r.taint("multiplied out for ever")
        result *= _product(r)
    return simplest(1 - result)
