"""Moments of the library's laws from their formulas, with no table.

Each family has a basis of polynomials whose means are known: falling factorials of the counts for an urn and
for Ewens's tables, and rising factorials of theta/alpha + the tables where alpha is not 0.
"""

from collections.abc import Callable, Iterable, Sequence
from itertools import product
from math import prod
from typing import Any, NamedTuple

from coalg.defining.integration import throughout
from coalg.exact import ring
from coalg.exact.counting import falling, rising
from coalg.exact.inputs import whole
from coalg.exact.limits import check_size
from coalg.exact.polynomial import Variable, coefficients, variables_of
from coalg.exact.switch import shortcut
from coalg.exact.symbolic import Number, evaluate, exact, share, split, symbol_for
from coalg.kets.averages import observer
from coalg.kets.dist import Dist, formula_of
from coalg.kets.formula import EAGER
from coalg.kets.measure import combination
from coalg.kets.multiset import Multiset, from_counts
from coalg.kets.outcomes import holds_unknowns
from coalg.models.partitions.restaurant import CRP
from coalg.models.populations.jumps import Poisson
from coalg.prover.core.ranges import interval
from coalg.prover.core.run import current_run
from coalg.prover.kit import new_run
from coalg.shortcuts.families import Draws, Hits, Openings, family_of
from coalg.stored import Recipe
from coalg.streams.infinite import InfiniteDist
from coalg.streams.naturals import OnNaturals

_LONG = 3000
"""With fewer outcomes than this, a table is faster than running a function on unknowns."""


class Arithmetic(NamedTuple):
    """What the moments of the number of tables are made of, in exact numbers or in balls."""

    lift: Callable[[Any], Any]
    growth: Callable[[Any, Any, int], Any]
    """(x)_m / (y)_m."""
    power_sum: Callable[[Any, int, int], Any]
    """The sum of (x + i)^-s over i < m."""


def _power_sum(x: Number, s: int, m: int) -> Number:
    check_size("this sum", m)
    return ring.add_all([1 / (x + i) ** s for i in range(m)])


EXACT = Arithmetic(exact, lambda x, y, m: rising(x, m) / rising(y, m), _power_sum)


def in_basis(terms: Sequence[Any], node: Callable[[int], Any]) -> list[Any]:
    """A polynomial, given from the constant up, in the basis 1, x - node(0), that times x - node(1), ..."""
    check_size("this moment", len(terms) ** 2)
    found = list(terms)
    for i in range(len(found)):
        at = node(i)
        for j in range(len(found) - 2, i - 1, -1):
            found[j] = found[j] + at * found[j + 1]
    return found


def mean_of_openings(family: Openings, terms: Sequence[Any], numbers: Arithmetic = EXACT) -> Any:
    """The mean of a polynomial in a CRP's number of tables."""
    crp, n, k, more, start = family
    assert isinstance(crp, CRP)
    a, t, lift = crp.alpha, crp.theta, numbers.lift
    if a != 0:
        # With x = theta/alpha + tables, a customer multiplies the mean of (x)_r by 1 + r alpha/(theta + n).
        x = t / a + k
        return sum(
            lift(c * rising(x, r)) * (numbers.growth(t + n + r * a, t + n, more) if r else 1)
            for r, c in enumerate(in_basis(terms, lambda i: start - x - i))
            if c and rising(x, r)
        ) + lift(0)
    # Customers open tables independently. Newton's identities give the symmetric functions of their chances.
    sums = [lift(t**s) * numbers.power_sum(t + n, s, more) for s in range(1, len(terms))]
    symmetric = [lift(1)]
    for r in range(1, len(terms)):
        symmetric.append(sum((-1) ** i * symmetric[r - 1 - i] * sums[i] for i in range(r)) / r)
    basis = enumerate(in_basis(terms, lambda i: start + i))
    return sum(lift(c * rising(1, r)) * symmetric[r] for r, c in basis)


def _mean_of_draws(family: Draws, monomials: dict[tuple[int, ...], Number]) -> Number:
    """prod falling(count of x, r_x) has the mean falling(n, sum r) prod (urn(x))_(r_x) / (urn)_(sum r)."""
    (n, urn, step), found = family, []
    for powers, c in monomials.items():
        used = [(a, in_basis([0] * m + [1], int)) for a, m in zip(urn.values(), powers, strict=False) if m]
        for orders in product(*[range(1, len(basis)) for _, basis in used]):
            if (drawn := sum(orders)) <= n:
                top = prod(
                    basis[r] * ring.rising(a, r, step) for (a, basis), r in zip(used, orders, strict=True)
                )
                found.append(c * falling(n, drawn) * share(top, ring.rising(sum(urn.values()), drawn, step)))
    return ring.add_all(found)


class _Polynomial(NamedTuple):
    """A function of the outcome, as a polynomial in its counts."""

    value: Number
    counts: list[Variable]

    def monomials(self) -> dict[tuple[int, ...], Number]:
        top, bottom = split(self.value)
        return {powers: share(c, bottom) for powers, c in coefficients(top, self.counts).items()}

    def dense(self) -> list[Number]:
        found = self.monomials()
        return [found.get((i,), exact(0)) for i in range(max(found)[0] + 1)]


def polynomial_of(law: Dist[Any], f: Any) -> _Polynomial | None:
    """f on a law's outcomes, if it is one polynomial there."""
    family, formula = family_of(law), formula_of(law)
    if formula is None or family is None or current_run():
        return None
    if isinstance(family, Openings) and type(family.prior) is not CRP:
        return None
    colours = list(family.urn) if isinstance(family, Draws) else None
    size = family.more if isinstance(family, Openings) else formula.outcomes.at_least()
    if f is None:
        k = Variable("k")
        return None if colours or size <= EAGER else _Polynomial(symbol_for(k), [k])
    if not callable(f) or size <= _LONG:
        return None
    return _as_polynomial(f, colours, formula.outcomes)


def _as_polynomial(f: Any, colours: list[Any] | None, outcomes: Iterable[Any]) -> _Polynomial | None:
    run, observe, keys = new_run(200_000), observer(f), range(len(colours or [0]))

    def on_unknowns() -> Number:
        counts = [interval(run, i, f"k{i}", 0, None, whole=True) for i in keys]
        return exact(observe(from_counts(dict(zip(colours, counts, strict=True))) if colours else counts[0]))

    try:
        value = throughout(run, on_unknowns)
        own = [run.case.made[i] for i in keys]
        if {v for v in variables_of(*split(value)) if v.judge is run} - set(own):
            return None
        if variables_of(split(value)[1]) & set(own):
            return None
        # A function may treat an unknown and an int differently, as `isinstance` does.
        for x, _ in zip(outcomes, range(3), strict=False):
            counts = [x[colour] for colour in colours] if colours else [x]
            if evaluate(value, {v: (c, 1) for v, c in zip(own, counts, strict=True)}) != exact(observe(x)):
                return None
    except Exception:  # whatever f cannot do on unknowns, it may still do on numbers
        return None
    plain = [Variable(v.name) for v in own]
    renamed = {v: (w.poly(), 1) for v, w in zip(own, plain, strict=True)}
    return _Polynomial(evaluate(value, renamed), plain)


def _mean(law: Dist[Any], polynomial: _Polynomial) -> Number:
    family, formula = family_of(law), formula_of(law)
    assert family is not None
    assert formula is not None
    if isinstance(family, Openings):
        with formula.naming_doors():
            return exact(mean_of_openings(family, polynomial.dense()))
    if isinstance(family, Hits):
        family = Draws(family.n, {0: family.own, 1: family.rest}, family.step)
    return _mean_of_draws(family, polynomial.monomials())


@shortcut(Dist.moment)
def moment(law: Dist[Any], k: int, f: Any = None, *, central: bool = False) -> Number | None:
    order = whole(k, "the order of a moment")
    if (found := polynomial_of(law, f)) is None:
        return None
    value = found.value - (_mean(law, found) if central else 0)
    return _mean(law, found._replace(value=value**order))


@shortcut(Dist.expect)
def mean(law: Dist[Any], f: Any = None) -> Any:
    if (family := family_of(law)) is None:
        return None
    if f is None and isinstance(family, Draws) and family.n and not holds_unknowns(tuple(family.urn)):
        n, urn, _ = family
        held = sum(urn.values())
        return (
            None
            if current_run()
            else combination([(share(n * a, held), Multiset({x: 1})) for x, a in urn.items() if a])
        )
    return moment(law, 1, f)


@shortcut(OnNaturals.expect)
def of_a_count(law: OnNaturals, f: Any = None) -> Number | None:
    """falling(k, r) has the mean (x)_r, whose factors are `step` apart."""
    match law:
        case Poisson():
            x, step = law.rate, exact(0)
        case InfiniteDist(recipe=Recipe("negative_binomial", (n, p))):
            x, step = n * (1 - p) / p, (1 - p) / p
        case _:
            return None
    if current_run() or not (f is None or callable(f)) or not (found := _as_polynomial(f, None, range(3))):
        return None
    return ring.add_all([c * rising(x, r, step) for r, c in enumerate(in_basis(found.dense(), int))])


@shortcut(Dist.variance)
def variance(law: Dist[Any], f: Any = None) -> Number | None:
    found = polynomial_of(law, f)
    return found and _mean(law, found._replace(value=found.value**2)) - _mean(law, found) ** 2


@shortcut(Dist.covariance)
def covariance(law: Dist[Any], f: Any = None, g: Any = None) -> Number | None:
    if not callable(f) or not callable(g) or (both := mean(law, lambda x: exact(f(x)) * exact(g(x)))) is None:
        return None
    return both - law.expect(f) * law.expect(g)  # type: ignore[no-any-return]
