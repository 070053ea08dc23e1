"""Exact integration of polynomials against Dirichlet laws, of which Beta is the two-colour case.

A point of a simplex is written x_i / (x_0 + x_1 + ...) in positive unknowns. The function is run on
that point, and each monomial of the result is replaced by its moment

    E[prod p_i^k_i] = prod (a_i)_k_i / (sum a_i)_(sum k_i).
"""

from __future__ import annotations

from abc import abstractmethod
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any, TypeVar

from coalg.exact import ring
from coalg.exact.counting import rising
from coalg.exact.errors import CoalgError, InvalidValueError, UndecidedError
from coalg.exact.floats import short_number
from coalg.exact.inputs import function
from coalg.exact.plain_numbers import is_float
from coalg.exact.polynomial import Poly, Ratio, Ring, Variable, coefficients, same, substitute, variables_of
from coalg.exact.quotients import divided, gcd, ring_power
from coalg.exact.rational import ONE
from coalg.exact.real import Real
from coalg.exact.switch import definition
from coalg.exact.symbolic import Number, exact, ratio, share, split, variables_in
from coalg.exact.sympy_bridge import is_sympy
from coalg.kets.averages import numeric
from coalg.kets.derived import Integrable, impossible, likelihood_of
from coalg.kets.dist import Dist, EndlessRowError, checked, formula_of, from_series, table_of, with_table
from coalg.kets.distribution import Distribution
from coalg.kets.outcomes import holds_unknowns, like
from coalg.kets.predicate import PredicateLike
from coalg.kets.series import Point
from coalg.kets.sets import Multisets, Outcomes, Span
from coalg.kets.tables import Table, without_zeros
from coalg.kets.values import Model
from coalg.prover.core.ranges import interval
from coalg.prover.core.run import Run, current_run
from coalg.prover.core.unknowns import Unknown
from coalg.prover.kit import new_run

K = TypeVar("K")
L = TypeVar("L")
T = TypeVar("T")
Groups = list[list[Variable]]
Simplices = Sequence[Sequence[Number]]


def throughout(run: Run, body: Callable[[], T]) -> T:
    """What a body gives on the unknowns of a run, which must be one formula on all of their range."""

    def refusal(reason: str) -> UndecidedError:
        return UndecidedError(
            f"this cannot be integrated exactly, or is not valid on the whole range: {reason}"
        )

    results: list[T] = []
    try:
        for result in run.explore(body):
            if run.doubts:
                raise refusal(run.doubts[0].reason)
            if results:
                raise refusal("it compares its argument, and is not one polynomial")
            results.append(result)
    except Exception as error:
        if run.outer:  # a proof around it must hear of this, since its law may catch the error
            run.outer.doubt(
                run.doubts[0].reason if run.doubts else f"on symbols an integrand raised {error!r}"
            )
        if run.case.path and isinstance(error, CoalgError) and not isinstance(error, UndecidedError):
            raise refusal(str(error)) from None
        raise
    return results[0]


def _degrees(bottom: Ring, groups: Groups) -> tuple[Ring, list[int]] | None:
    """c and the m_j for which a denominator is c prod_j (sum of group j)^m_j."""
    constant = substitute(bottom, {x: (int(x is group[0]), 1) for group in groups for x in group})[0]
    orders = [bottom.degrees().get(group[0], 0) if isinstance(bottom, Poly) else 0 for group in groups]
    sums = [ring_power(sum(x.poly() for x in group), m) for group, m in zip(groups, orders, strict=True)]
    return (constant, orders) if same(bottom, constant * ring.product(sums)) else None


def _not_polynomial() -> InvalidValueError:
    return InvalidValueError(
        "only a function that is polynomial in its argument can be integrated exactly; "
        "over a Beta, .approximate() takes a rational function too"
    )


def _monomials(value: Number, groups: Groups, run: Run) -> list[tuple[Number, list[list[Any]]]]:
    """A polynomial's coefficients, each with the powers in each group, which a proof may leave unknown.

    It depends on the proportions alone, so each group may be taken to add up to 1, with all its powers.
    """
    own, sums = [x for group in groups for x in group], [sum(x.poly() for x in group) for group in groups]
    powers: dict[Variable, tuple[Variable, Number]] = {x: (x, ONE) for x in own}
    ones: dict[Variable, Ratio] = {}
    for v in (v for v in variables_in(value) if v.judge is run and v not in powers):
        if not isinstance(v, Unknown) or not v.kind or v.kind.key != "power" or _varies(v.arguments[1], run):
            raise _not_polynomial()
        base, unit = split(v.arguments[0])
        if coordinate := [x for x in own if same(base, x.poly() * unit)]:
            powers[v] = coordinate[0], v.arguments[1]
        elif any(same(base, total * unit) for total in sums):
            ones[v] = (1, 1)
        else:
            raise _not_polynomial()
    top, bottom = (substitute(part, ones)[0] for part in split(value))
    for total in sums:
        while isinstance(common := gcd(bottom, total), Poly):
            bottom = divided(bottom, common)
    if len(below := coefficients(bottom, powers)) != 1:
        raise _not_polynomial()
    ((lowered, constant),) = below.items()

    def exponents(raised: tuple[int, ...]) -> list[list[Any]]:
        k: dict[Variable, Any] = dict.fromkeys(own, 0)
        for (x, exponent), up, down in zip(powers.values(), raised, lowered, strict=True):
            k[x] += (up - down) * exponent
        return [[k[x] for x in group] for group in groups]

    return [(ratio(c, constant), exponents(raised)) for raised, c in coefficients(top, powers).items()]


def _of_unknown_degree(value: Number, groups: Groups, simplices: Simplices, run: Run) -> Number:
    """The integral of a polynomial whose powers a proof leaves unknown."""

    def moment(powers: list[list[Any]]) -> Number:
        result: Number = ONE
        for k, a in zip(powers, simplices, strict=True):
            result *= ring.multiply_all([exact(rising(a_i, k_i)) for a_i, k_i in zip(a, k, strict=True)])
            result /= rising(ring.add_all(a), sum(k))
        return result

    return ring.add_all([c * moment(powers) for c, powers in _monomials(value, groups, run)])


def _varies(x: Number | int, run: Run) -> bool:
    return any(v.judge is run for v in variables_in(x))


def _integrated(table: Table, groups: Groups, simplices: Simplices, run: Run) -> Table:
    (weights, bottom), own = table, [x for group in groups for x in group]
    tops = [weights[x] for x in weights]
    if {v for v in variables_of(bottom, *tops) if v.judge is run}.difference(own):
        values = [_of_unknown_degree(share(top, bottom), groups, simplices, run) for top in tops]
        tops, bottom = ring.over_common_total(values)
        return like(weights, zip(weights, tops, strict=True)), bottom
    if _degrees(bottom, groups) is None:
        tops, bottom = ring.over_common_total([share(top, bottom) for top in tops])
    if (form := _degrees(bottom, groups)) is None:
        raise _not_polynomial()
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


def _as_table(given: Any) -> Table:
    value = numeric(given, "the function's value")
    if is_sympy(value) or isinstance(value, Real) or (is_float(given) and not short_number(given)):
        raise InvalidValueError("only a polynomial with exact coefficients can be integrated exactly")
    (top,), bottom = ring.over_common_total([exact(value)])
    return {0: top}, bottom


class Prior(Model, Integrable[K]):
    """A continuous law that is a function of independent Dirichlet laws. Polynomials integrate exactly.

    A subclass gives the parameters of those laws in `simplices`, and the function in `value_at`.

    >>> from coalg import exact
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

    def updated(self, counts: Sequence[Sequence[Any]]) -> Prior[K] | None:
        """The prior of the same kind with these counts added to its `simplices`, if there is one."""
        return None

    def _integrate(self, evaluate: Callable[[K], Table]) -> Table:
        return _integrated(*self._on_unknowns(evaluate))

    def _on_unknowns(self, evaluate: Callable[[K], Table]) -> tuple[Table, Groups, Simplices, Run]:
        simplices, run = self.simplices(), new_run(float("inf"), almost_surely=True)
        groups: Groups = []

        def body() -> Table:
            keys = [[(j, i) for i in range(len(simplex))] for j, simplex in enumerate(simplices)]
            points = [[split(interval(run, key, f"x{key[1]}", 0, None))[0] for key in row] for row in keys]
            groups[:] = [[run.case.made[key] for key in row] for row in keys]
            table = evaluate(self.value_at([with_table(dict(enumerate(p)), sum(p)) for p in points]))
            if holds_unknowns(tuple(table[0])):
                run.give_up("this cannot be integrated exactly: the outcomes must not depend on its argument")
            return table

        return throughout(run, body), groups, simplices, run

    def expect(self, f: Callable[[K], Any] | None = None) -> Any:
        """The exact expectation of a function that is polynomial in its argument."""
        observe = (lambda x: x) if f is None else function(f, "what is integrated")
        tops, bottom = self._integrate(lambda x: _as_table(observe(x)))
        return share(tops[0], bottom)

    def given(self, p: PredicateLike[K]) -> Any:
        """The posterior after a likelihood. If that is a product of powers, it is a prior of the same kind.

        >>> from coalg import Beta
        >>> Beta(1, 1).given(lambda r: r * (1 - r) ** 2), Beta(1, 1).given(lambda r: 1 + r).mean()
        (Beta(2, 3), 5/9)
        """
        weight = likelihood_of(p)
        (tops, bottom), groups, _, run = self._on_unknowns(lambda x: _as_table(weight(x)))
        terms = []
        with suppress(InvalidValueError):
            terms = _monomials(share(tops[0], bottom), groups, run)
        # A term whose coefficient is 0 for some values of a proof's unknowns must count for nothing there.
        if terms and not (terms := [(c, counts) for c, counts in terms if c != 0]):
            raise impossible()
        is_conjugate = len(terms) == 1 and all(k >= 0 for row in terms[0][1] for k in row)
        return (is_conjugate and self.updated(terms[0][1])) or super().given(p)

    @definition
    def bind(self, channel: Callable[[K], Distribution[L]]) -> Any:
        """The exact push of a channel whose probabilities are polynomial in its input: `channel >> self`."""
        function(channel, "what is pushed")
        unlisted: list[Outcomes[Any]] = []

        def evaluate(x: K) -> Table:
            row = checked(channel(x), x)
            if (formula := formula_of(row)) and _is_unlisted(formula.outcomes):
                unlisted.append(formula.outcomes)
                return {}, 1
            return table_of(row)

        try:
            weights, total = self._integrate(evaluate)
        except EndlessRowError:
            return super().bind(channel)
        if unlisted:
            return from_series(
                unlisted[0].as_series(lambda y: [Point(self.expect(lambda x: checked(channel(x), x)[y]), y)])
            )
        return with_table(without_zeros(weights), total)


def _is_unlisted(outcomes: Outcomes[Any]) -> bool:
    """Whether a proof leaves their number unknown, and they are the same wherever the integral is."""
    run = current_run()
    assert run is not None
    if isinstance(outcomes, Span):
        return outcomes.is_unknown and not _varies(outcomes.low, run) and not _varies(outcomes.high, run)
    if isinstance(outcomes, Multisets) and outcomes.most is None and not outcomes.colours.is_unknown:
        fixed = not _varies(outcomes.size, run) and not holds_unknowns(tuple(outcomes.colours))
        return outcomes.is_unknown and fixed
    return False
