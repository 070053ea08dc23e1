"""Exact integration of polynomials against Dirichlet laws, of which Beta is the two-colour case.

A point of a simplex is written x_i / (x_0 + x_1 + ...) in positive unknowns. The function is run on
that point, and each monomial of the result is replaced by its moment

    E[prod p_i^k_i] = prod (a_i)_k_i / (sum a_i)_(sum k_i).
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from coalg.exact import ring
from coalg.exact.errors import InvalidTypeError, InvalidValueError, UndecidedError, brief
from coalg.exact.expressions import is_sympy
from coalg.exact.inputs import function, sequence
from coalg.exact.obligations import Doubt, Run
from coalg.exact.polynomial import Poly, Ring, Variable, coefficients, substitute, variables_of
from coalg.exact.symbolic import Number, ratio, split
from coalg.kets.dist import Dist, checked, from_table
from coalg.kets.questions import numeric
from coalg.kets.table import without_zeros
from coalg.models.model import Model


def dirichlet_moment(parameters: Sequence[Number], powers: Sequence[int]) -> Number:
    scaled, unit = ring.over_common_total(parameters)
    tops = [ring.rising(a, k, unit) for a, k in zip(scaled, powers, strict=True)]
    return ratio(ring.product(tops), ring.rising(sum(scaled), sum(powers), unit))


def _settle(doubts: list[Doubt], own: set[Variable]) -> None:
    """Deal with what the function assumed of its argument. What concerns a surrounding proof goes to it."""
    for doubt in doubts:
        others = variables_of(doubt.subject) - own
        runs = {v.run for v in others if v.run} if doubt.kind != "error" else set(Run.active[-1:])
        for run in runs:
            run.doubts.append(Doubt("opaque", doubt.reason))
        # A zero of a polynomial has measure 0, and a range that depends on other symbols is theirs to keep.
        if doubt.kind in ("opaque", "error") or (doubt.kind == "range" and not others):
            raise UndecidedError(
                f"this cannot be integrated exactly, or is not valid on the whole range: {doubt.reason}"
            )


class Prior(Model):
    """A continuous law that polynomial functions and channels can be pushed along."""

    def _simplices(self) -> list[Sequence[Number]]:
        """The parameters of the independent Dirichlet laws that it is made of."""
        raise NotImplementedError

    def _value(self, points: list[list[Ring]]) -> Any:
        """The random value, from the unnormalised coordinates of a point in each simplex."""
        raise NotImplementedError

    def _integrate(self, evaluate: Callable[[Any], tuple[list[Ring], Ring]]) -> tuple[list[Ring], Ring]:
        simplices = self._simplices()
        with Run() as run:
            groups = [[run.unknown(f"x{i}") for i in range(len(simplex))] for simplex in simplices]
            points: list[list[Ring]] = [[x.poly() for x in group] for group in groups]
            tops, bottom = evaluate(self._value(points))
            own = [x for group in groups for x in group]

            def degrees() -> list[int] | None:
                """The m_j for which the denominator is a constant times prod (sum of group j)^m_j."""
                found = [bottom.degrees().get(g[0], 0) if isinstance(bottom, Poly) else 0 for g in groups]
                sums = [ring.power(sum(point), m) for point, m in zip(points, found, strict=True)]
                return found if bottom == constant() * ring.product(sums) else None

            def constant() -> Ring:
                return substitute(bottom, {x: (int(x is g[0]), 1) for g in groups for x in g})[0]

            if degrees() is None:
                tops, bottom = ring.over_common_total([ratio(top, bottom) for top in tops])
        _settle(run.doubts, set(own))
        if (orders := degrees()) is None:
            raise InvalidValueError(
                "only a function that is polynomial in its argument can be integrated exactly"
            )
        risings, totals = [], [constant()]
        for simplex, order in zip(simplices, orders, strict=True):
            scaled, unit = ring.over_common_total(simplex)
            risings += [ring.risings(a, order, unit) for a in scaled]
            totals.append(ring.rising(sum(scaled), order, unit))
        integrals: list[Ring] = [
            sum(
                ring.product([c, *[row[k] for row, k in zip(risings, powers, strict=True) if k]])
                for powers, c in coefficients(top, own).items()
            )
            for top in tops
        ]
        return integrals, ring.product(totals)

    def expect(self, f: Callable[[Any], Any]) -> Number:
        """The exact expectation of a function that is polynomial in its argument."""
        function(f, "what is integrated")

        def evaluate(value: Any) -> tuple[list[Ring], Ring]:
            result = numeric(f(value), "the function's value")
            if is_sympy(result):
                raise InvalidValueError(
                    "only a polynomial with rational coefficients can be integrated exactly"
                )
            top, bottom = (result, 1) if isinstance(result, int) else split(result)
            return [top], bottom

        (top,), bottom = self._integrate(evaluate)
        return ratio(top, bottom)

    def bind(self, channel: Callable[[Any], Dist[Any]]) -> Dist[Any]:
        """The exact push of a channel whose probabilities are polynomial in its input: `channel >> self`."""
        function(channel, "what is pushed")
        outcomes: list[Any] = []

        def evaluate(value: Any) -> tuple[list[Ring], Ring]:
            weights, total = checked(channel(value), value)._table()
            outcomes.extend(weights)
            return list(weights.values()), total

        weights, total = self._integrate(evaluate)
        return from_table(without_zeros(dict(zip(outcomes, weights, strict=True))), total)

    __rrshift__ = bind

    def __matmul__(self, other: Prior) -> Independent:
        return Independent([self, other])


class Independent(Prior):
    """The law of a tuple of independent Betas or Dirichlets.

    >>> from coalg import Beta, stick_break
    >>> stick_break >> Independent([Beta(1, 3), Beta(1, 2)])
    1/4|0> + 1/4|1> + 1/2|2>
    """

    _fields = ("priors",)
    priors: tuple[Prior, ...]

    def __init__(self, priors: Iterable[Prior]) -> None:
        self._set(priors=sequence(priors, "the priors"))
        for prior in self.priors:
            if not isinstance(prior, Prior):
                raise InvalidTypeError(f"Independent takes Beta and Dirichlet laws, not {brief(prior)}")

    def _simplices(self) -> list[Sequence[Number]]:
        return [simplex for prior in self.priors for simplex in prior._simplices()]

    def _value(self, points: list[list[Ring]]) -> Any:
        rest = iter(points)
        return tuple(prior._value([next(rest) for _ in prior._simplices()]) for prior in self.priors)
