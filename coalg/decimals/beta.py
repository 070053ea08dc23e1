"""Rational functions of a Beta variable, such as a restaurant's chances under a prior on theta.

In partial fractions, each term has the mean E (r - z)^-m = (-z)^-m 2F1(m, a; a + b; 1/z).
"""

from collections.abc import Callable
from typing import Any

from coalg.decimals.fractions import partial_fractions
from coalg.decimals.routes import Enclosure, Route, ball_of, decimal, least_with
from coalg.defining.integration import throughout
from coalg.exact.balls import Ball, ball
from coalg.exact.counting import rising
from coalg.exact.errors import UndecidedError
from coalg.exact.inputs import rational
from coalg.exact.polynomial import Poly, Ring, Variable
from coalg.exact.rational import Rational
from coalg.exact.real import Real
from coalg.exact.real_roots import dense, real_roots
from coalg.exact.symbolic import Number, evaluate, exact, split, symbol_for, variables_in
from coalg.kets.averages import observer
from coalg.kets.derived import Derived, Integrable, Mixture, row_of
from coalg.kets.dist import Dist
from coalg.kets.distribution import Distribution
from coalg.models.priors.beta import Beta
from coalg.prover.core.ranges import interval
from coalg.prover.kit import new_run
from coalg.streams.naturals import OnNaturals


def _fractions_mean(a: Rational, b: Rational, top: Any, bottom: Any) -> Ball:
    """The mean of top/bottom, where the top has the lower degree and the bottom no root from 0 to 1."""
    from flint import acb

    def is_whole(x: Rational) -> bool:
        return x.denominator == 1

    total, flags = acb(0), {"ab": is_whole(a), "ac": is_whole(a + b), "bc": is_whole(b), "abc": is_whole(b)}
    for c, z, m in partial_fractions(top, bottom):
        total += c * (-z) ** -m * (1 / z).hypgeom_2f1(m, ball_of(a), ball_of(a + b), **flags)
    return total.real


def _mean(a: Rational, b: Rational, top: Ring, bottom: Ring) -> Any:
    from flint import fmpq_poly, fmpz_poly

    below, scale, ends = fmpz_poly(dense(bottom)), exact(1), [a, b]
    # A pole at an end belongs to the density.
    for side, end in enumerate((fmpz_poly([0, 1]), fmpz_poly([1, -1]))):
        while below(side) == 0:
            if ends[side] <= 1:
                raise UndecidedError(f"this integral diverges at {side}")
            below, scale = below // end, scale * (sum(ends) - 1) / (ends[side] - 1)
            ends[side] -= 1
    for factor, _ in bottom.factors(at_any_cost=True)[1] if isinstance(bottom, Poly) else []:
        if any(high > 0 and low < 1 for low, high in real_roots(factor)):
            raise UndecidedError("this integral may have a pole between 0 and 1")
    (a, b), (whole, rest) = ends, divmod(fmpq_poly(dense(top)), fmpq_poly(below))
    terms = enumerate(Rational(int(c.p), int(c.q)) for c in whole.coeffs())
    polynomial = sum([c * rising(a, i) / rising(a + b, i) for i, c in terms], exact(0))
    if rest.is_zero():
        return scale * polynomial
    fractions = Real.computed(lambda: _fractions_mean(a, b, rest.numer(), below) / rest.denom())
    return scale * (polynomial + fractions)


class _Rounded(Integrable[Number]):
    """A Beta law whose `expect` takes rational functions."""

    def __init__(self, law: Beta) -> None:
        self.a, self.b = (
            rational(law.a, "a parameter to approximate by"),
            rational(law.b, "a parameter to approximate by"),
        )
        self.cdf = law.cdf

    def expect(self, f: Callable[[Number], Any] | None = None) -> Any:
        run, observe = new_run(float("inf"), almost_surely=True), observer(f)
        value = throughout(run, lambda: observe(interval(run, "r", "r", 0, 1)))
        if isinstance(value, Real) or not variables_in(value := exact(value)) <= {run.case.made["r"]}:
            raise UndecidedError(
                "only a rational function with rational coefficients is integrated over a Beta"
            )
        return _mean(self.a, self.b, *split(value))


def _rounded(law: Distribution[Any]) -> Any:
    return type(law)(_rounded(law.base), law.argument) if isinstance(law, Derived) else _Rounded(law)  # type: ignore[arg-type]


class OverBeta(Route):
    """A Beta law, or one that verbs make of it."""

    has_outcomes = False

    def __init__(self, law: Distribution[Any]) -> None:
        super().__init__(law)
        self.exact = _rounded(law)

    def _row(self, x: Variable) -> Distribution[Any] | None:
        """What its channel gives at a symbol, if it is one mixture."""
        if not isinstance(law := self.exact, Mixture) or _mixes(law.base):
            return None
        law.base.expect(lambda r: row_of(law.argument, r) is None)  # this checks the channel on all its range
        return row_of(law.argument, symbol_for(x))

    def enclosure(self, bits: int, depth: int) -> Enclosure:
        law, x = self.exact, Variable("x")
        if not isinstance(row := self._row(x), Dist):
            return super().enclosure(bits, depth)

        def mixed(chance: Number) -> Ball:
            found = decimal(law.base.expect(lambda value: evaluate(chance, {x: split(exact(value))})))
            balls = (found.ball(2 * bits << i) for i in range(1, 9))
            return next((y for y in balls if y.rel_accuracy_bits() > 2 * bits), found.ball(bits))

        return Enclosure({y: mixed(chance) for y, chance in row.items()}, ball(0))

    def end(self, side: int) -> Real | None:
        return decimal(side) if isinstance(self.law, Beta) else None

    def quantile(self, level: Rational, digits: int) -> Real | int | None:
        if not isinstance(self.law, Beta):
            is_count = isinstance(self._row(Variable("x")), OnNaturals)
            return least_with(self.exact.cdf, level, self.law.cdf) if is_count else None
        low, high = Rational(1, 2), Rational(1)
        while self.law.cdf(low) >= level:
            low, high = low * low, low
        while (high - low) * 10 ** (digits + 6) > low:
            steps = int(high / low).bit_length() // 2
            middle = low * 2**steps if steps > 1 else (low + high) / 2
            low, high = (middle, high) if self.law.cdf(middle) < level else (low, middle)
        return Real.computed(lambda: ball_of(low).union(ball_of(high)), digits=digits)


def _mixes(law: Distribution[Any]) -> bool:
    return isinstance(law, Derived) and (isinstance(law, Mixture) or _mixes(law.base))
