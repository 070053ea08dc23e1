"""The mass of an infinite stick, 1 - prod(1 - r_n), when its breaks are known in closed form.

It is 1 if the breaks have a divergent sum. Otherwise write 1 - r(n) = prod(n - a_i) / prod(n - b_i);
the infinite product is then prod Gamma(-b_i) / prod Gamma(-a_i).
"""

from typing import Any

from coalg.exact import ring
from coalg.exact.errors import UndecidedError
from coalg.exact.expressions import roots_in, simplest, to_sympy
from coalg.exact.obligations import assume_nonzero
from coalg.exact.polynomial import Ring, coefficients
from coalg.exact.rational import ONE, Rational
from coalg.exact.symbolic import Number, Symbolic, evaluate, ratio, split, symbol_for
from coalg.streams.shapes import INDEX
from coalg.streams.stream import Stream


def _leading(x: Ring) -> tuple[int, Ring]:
    (degree,), coefficient = max(coefficients(x, [INDEX]).items(), key=lambda term: term[0])
    return degree, coefficient


def _diverges(r: Number) -> bool:
    top, bottom = split(r)
    if top == 0:
        return False
    (above, leading), (below, _) = _leading(top), _leading(bottom)
    assume_nonzero(leading, "a divergent sum")
    return above >= below - 1


def _product(r: Number) -> Any:
    """The product of 1 - r(n) over all n, as a SymPy expression."""
    import sympy

    below, above = ([-root for root in roots_in(x, INDEX)] for x in split(1 - r))
    exactly: Number = ONE
    for b in list(above):
        # Two arguments a whole step apart give a rising factorial, however large they are.
        steps = [(abs(k), k, a) for a in below if isinstance(k := simplest(sympy.sympify(b - a)), Rational)]
        steps = [
            step for step in steps if step[1].denominator == 1 and isinstance(step[2], Rational | Symbolic)
        ]
        if steps:
            length, k, a = min(steps, key=lambda step: step[0])
            top, bottom = split(a if k > 0 else b)
            rising = ratio(ring.rising(top, int(length), bottom), ring.power(bottom, int(length)))
            exactly = exactly * rising if k > 0 else exactly / rising
            above.remove(b)
            below.remove(a)

    def gamma(x: Any) -> Any:
        return sympy.gamma(sympy.sympify(x), evaluate=not isinstance(x, Rational) or abs(x) < 1000)

    gammas = sympy.Mul(*map(gamma, above)) / sympy.Mul(*map(gamma, below))
    small = all(not isinstance(x, Rational) or abs(x) < 1000 for x in above + below)
    return to_sympy(exactly) * (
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
    left = ring.product_of([1 - r for r in seen[: shape.start]])
    classes = [
        evaluate(shape.formulas[first % period], {INDEX: split(period * n + first)})
        for first in range(shape.start, shape.start + period)
    ]
    if any(map(_diverges, classes)) or any(r == 1 for r in seen):
        return ONE
    moving = [r for r in classes if isinstance(r, Symbolic)]
    if not moving:
        return 1 - left
    result = to_sympy(left)
    for r in moving:
        r.taint("multiplied out for ever")
        result *= _product(r)
    return simplest(1 - result)
