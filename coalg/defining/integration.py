"""Exact integration of polynomials against Dirichlet laws, of which Beta is the two-colour case.

A point of a simplex is written x_i / (x_0 + x_1 + ...) in positive unknowns. The function is run on
that point, and each monomial of the result is replaced by its moment

    E[prod p_i^k_i] = prod (a_i)_k_i / (sum a_i)_(sum k_i).
"""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from coalg.exact import ring
from coalg.exact.errors import CoalgError, InvalidValueError, UndecidedError
from coalg.exact.inputs import function
from coalg.exact.polynomial import Poly, Ring, Variable, coefficients, same, substitute, variables_of
from coalg.exact.quotients import ring_power
from coalg.exact.real import Real
from coalg.exact.symbolic import Number, exact, share, split
from coalg.exact.sympy_bridge import is_sympy
from coalg.kets.averages import numeric
from coalg.kets.dist import Dist, checked, from_table, table_of
from coalg.kets.distribution import Distribution
from coalg.kets.outcomes import holds_unknowns, like
from coalg.kets.tables import Table, without_zeros
from coalg.kets.values import Model
from coalg.prover.core.ranges import interval
from coalg.prover.core.run import Run
from coalg.prover.kit import new_run

K = TypeVar("K")
L = TypeVar("L")
T = TypeVar("T")
Groups = list[list[Variable]]


def throughout(run: Run, body: Callable[[], T]) -> T:
    """What a body gives on the unknowns of a run, which must be one formula on all of their range."""

    def refusal(reason: str) -> UndecidedError:
        return UndecidedError(
            f"this cannot be integrated exactly, or is not valid on the whole range: {reason}"
        )

    results = []
    try:
        for result in run.explore(body):
            if run.doubts:
                raise refusal(run.doubts[0].reason)
            if results:
                raise refusal("it compares its argument, and is not one polynomial")
            results.append(result)
    except CoalgError as error:
        if run.case.path and not isinstance(error, UndecidedError):
            raise refusal(str(error)) from None
        raise
    return results[0]


def _degrees(bottom: Ring, groups: Groups) -> tuple[Ring, list[int]] | None:
    """c and the m_j for which a denominator is c prod_j (sum of group j)^m_j."""
    constant = substitute(bottom, {x: (int(x is group[0]), 1) for group in groups for x in group})[0]
    orders = [bottom.degrees().get(group[0], 0) if isinstance(bottom, Poly) else 0 for group in groups]
    sums = [ring_power(sum(x.poly() for x in group), m) for group, m in zip(groups, orders, strict=True)]
    return (constant, orders) if same(bottom, constant * ring.product(sums)) else None


def _integrated(table: Table, groups: Groups, simplices: Sequence[Sequence[Number]], run: Run) -> Table:
    (weights, bottom), own = table, [x for group in groups for x in group]
    tops = [weights[x] for x in weights]
    if _degrees(bottom, groups) is None:
        tops, bottom = ring.over_common_total([share(top, bottom) for top in tops])
    terms = {v for v in variables_of(bottom, *tops) if v.judge is run}.difference(own)
    if terms or (form := _degrees(bottom, groups)) is None:
        raise InvalidValueError(
            "only a function that is polynomial in its argument can be integrated exactly"
        )
    risings, totals = [], [form[0]]
    for simplex, order in zip(simplices, form[1], strict=True):
        scaled, unit = ring.over_common_total(simplex)
        risings += [ring.risings(a, order, unit) for a in scaled]
        totals.append(ring.rising(sum(scaled), order, unit))
    integrals = [
        sum(
            ring.product([c, *[row[k] for row, k in zip(risings, powers, strict=True) if k]])
            for powers, c in coefficients(top, own).items()
        )
        for top in tops
    ]
    return like(weights, zip(weights, integrals, strict=True)), ring.product(totals)


class Prior(Model, Distribution[K]):
    """A continuous law that is a function of independent Dirichlet laws. Polynomials integrate exactly.

    A subclass gives the parameters of those laws in `simplices`, and the function in `value_at`.

    >>> class Square(Prior):
    ...     fields = ()
    ...     def simplices(self):
    ...         return [(exact(1), exact(1))]
    ...     def value_at(self, points):
    ...         return points[0][0] ** 2
    >>> Square().mean(), Square().variance()
    (1/3, 4/45)
    """

    @abstractmethod
    def simplices(self) -> list[Sequence[Number]]:
        """The parameters of each of the Dirichlet laws."""

    @abstractmethod
    def value_at(self, points: Sequence[Dist[int]]) -> K:
        """The outcome, from a point of each simplex."""

    def _integrate(self, evaluate: Callable[[K], Table]) -> Table:
        simplices, run = self.simplices(), new_run(float("inf"), almost_surely=True)
        groups: Groups = []

        def body() -> Table:
            keys = [[(j, i) for i in range(len(simplex))] for j, simplex in enumerate(simplices)]
            points = [[split(interval(run, key, f"x{key[1]}", 0, None))[0] for key in row] for row in keys]
            groups[:] = [[run.case.made[key] for key in row] for row in keys]
            table = evaluate(self.value_at([from_table(dict(enumerate(p)), sum(p)) for p in points]))
            if holds_unknowns(tuple(table[0])):
                run.give_up("its outcomes depend on an unknown")
            return table

        return _integrated(throughout(run, body), groups, simplices, run)

    def expect(self, f: Callable[[K], Any] | None = None) -> Any:
        """The exact expectation of a function that is polynomial in its argument."""
        observe = (lambda x: x) if f is None else function(f, "what is integrated")

        def evaluate(x: K) -> Table:
            value = numeric(observe(x), "the function's value")
            if is_sympy(value) or isinstance(value, Real):
                raise InvalidValueError("only a polynomial with exact coefficients can be integrated exactly")
            (top,), bottom = ring.over_common_total([exact(value)])
            return {0: top}, bottom

        tops, bottom = self._integrate(evaluate)
        return share(tops[0], bottom)

    def bind(self, channel: Callable[[K], Dist[L]]) -> Dist[L]:
        """The exact push of a channel whose probabilities are polynomial in its input: `channel >> self`."""
        function(channel, "what is pushed")
        weights, total = self._integrate(lambda x: table_of(checked(channel(x), x)))
        return from_table(without_zeros(weights), total)


def polynomial_in_count(f: Callable[[Any], Any]) -> list[Number]:
    """The coefficients, from the constant up, of a function that is one polynomial on 0, 1, 2, ...

    >>> polynomial_in_count(lambda k: k * (k - 1) / 2)
    [0, -1/2, 1/2]
    """
    run, observe = new_run(), function(f, "what is averaged")
    value = throughout(
        run, lambda: numeric(observe(interval(run, "k", "k", 0, None, whole=True)), "its value")
    )
    k = run.case.made["k"]
    if not is_sympy(value) and not isinstance(value, Real):
        top, bottom = split(exact(value))
        if {v for v in variables_of(top, bottom) if v.judge is run} <= {k} - variables_of(bottom):
            terms = coefficients(top, [k])
            return [share(terms.get((i,), 0), bottom) for i in range(max(terms)[0] + 1)]
    raise UndecidedError("only a polynomial with exact coefficients can be summed over all counts")
