"""Moments of the library's laws from their formulas, with no table.

Each family has a basis of polynomials whose means are known: falling factorials of the counts for an urn and
for Ewens's tables, and rising factorials of theta/alpha + the tables where alpha is not 0.
"""

import numbers
from collections.abc import Callable, Iterable, Sequence
from enum import Enum
from itertools import islice, product
from math import comb, prod
from operator import itemgetter, methodcaller, mul
from typing import Any, NamedTuple

from coalg.defining.integration import throughout
from coalg.exact import ring
from coalg.exact.counting import falling, rising
from coalg.exact.errors import InvalidTypeError
from coalg.exact.floats import refusing_long_floats
from coalg.exact.inputs import whole
from coalg.exact.limits import check_size
from coalg.exact.polynomial import Variable, coefficients, variables_of
from coalg.exact.switch import shortcut
from coalg.exact.symbolic import Number, Symbolic, evaluate, exact, share, split, symbol_for
from coalg.kets.averages import numeric, observer
from coalg.kets.dist import Dist, formula_of
from coalg.kets.formula import EAGER
from coalg.kets.measure import combination
from coalg.kets.multiset import Multiset, from_counts
from coalg.kets.outcomes import holds_unknowns, is_labelled
from coalg.models.partitions.restaurant import CRP
from coalg.models.populations.jumps import Poisson
from coalg.prover.core.ranges import interval
from coalg.prover.core.run import current_run
from coalg.prover.kit import new_run
from coalg.shortcuts.entries import Means, Terms, agrees, polynomial_in
from coalg.shortcuts.families import (
    Draws,
    Even,
    Factors,
    Family,
    Generation,
    Hits,
    InOrder,
    Openings,
    Sum,
    View,
    Zip,
    family_of,
)
from coalg.shortcuts.images import known_image
from coalg.shortcuts.mixtures import averaged, unlisted_mixture
from coalg.shortcuts.parts import power_means
from coalg.shortcuts.postponed import examples_of, is_infinite, is_postponed
from coalg.shortcuts.totals import moments_of
from coalg.stored import Recipe
from coalg.streams.infinite import InfiniteDist
from coalg.streams.naturals import OnNaturals

_LONG = 3000
"""With fewer outcomes than this, a table is faster than running a function on unknowns."""

_WIDEST = 1000
"""The most unknowns to make for a row."""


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


def _colours_of(family: Family) -> list[Any] | None:
    if isinstance(family, Zip):
        return list(product(family.first, family.second))
    return list(family.urn) if isinstance(family, Draws) else None


def _falling_mean(family: Draws | Zip, orders: dict[Any, int]) -> Any:
    """The mean of prod falling(count of x, orders[x])."""
    drawn = sum(orders.values())
    if isinstance(family, Draws):
        n, urn, step = family
        if drawn > n:
            return 0
        top = prod(ring.rising(urn[x], r, step) for x, r in orders.items())
        return falling(n, drawn) * share(top, ring.rising(sum(urn.values()), drawn, step))
    taken = [Multiset(orders).map(itemgetter(side)) for side in (0, 1)]
    ways = prod(falling(family[side][x], r) for side in (0, 1) for x, r in taken[side].items())
    return exact(ways) / falling(family.first.size, drawn) if ways else 0


def _mean_of_counts(family: Draws | Zip, monomials: dict[tuple[int, ...], Number]) -> Number:
    colours, found = _colours_of(family) or [], []
    for powers, c in monomials.items():
        used = {x: in_basis([0] * m + [1], int) for x, m in zip(colours, powers, strict=False) if m}
        for orders in product(*[range(1, len(basis)) for basis in used.values()]):
            ways = prod(basis[r] for basis, r in zip(used.values(), orders, strict=True))
            found.append(c * ways * _falling_mean(family, dict(zip(used, orders, strict=True))))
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
    if isinstance(family, Sum | Generation | Even) and not isinstance(examples_of(law)[0], Multiset):
        k = Variable("k")
        if f is None:
            return _Polynomial(symbol_for(k), [k])
        return _as_polynomial(f, None, examples_of(law), whole=False) if callable(f) else None
    if not isinstance(family, Draws | Hits | Openings | Zip):
        return None
    colours = _colours_of(family)
    size = family.more if isinstance(family, Openings) else formula.outcomes.at_least()
    if f is None:
        k = Variable("k")
        return None if colours or size <= EAGER else _Polynomial(symbol_for(k), [k])
    if not callable(f) or size <= _LONG:
        return None
    if isinstance(family, Zip):
        few = len(family.first) * len(family.second) <= _LONG
        return _as_polynomial(f, colours, [_side_by_side(*family)]) if few else None
    return _as_polynomial(f, colours, formula.outcomes)


def _side_by_side(first: Multiset[Any], second: Multiset[Any]) -> Multiset[Any]:
    """One pairing, since to start on the list of them all takes long."""
    left, right, pairs = dict(first), dict(second), {}
    for x, y in product(first, second):
        pairs[x, y] = k = min(left[x], right[y])
        left[x], right[y] = left[x] - k, right[y] - k
    return Multiset(pairs)


def _as_polynomial(
    f: Any, colours: list[Any] | None, outcomes: Iterable[Any], *, whole: bool = True
) -> _Polynomial | None:
    """f on a count, or a multiset of some colours; or if not `whole`, on any number, or a row of them."""
    run, observe, keys = new_run(200_000), observer(f), range(len(colours or [0]))

    def on_unknowns() -> Number:
        counts = [interval(run, i, f"k{i}", 0 if whole else None, None, whole=whole) for i in keys]
        if not colours:
            return exact(observe(counts[0]))
        return exact(
            observe(from_counts(dict(zip(colours, counts, strict=True))) if whole else tuple(counts))
        )

    try:
        with refusing_long_floats():  # as pi is rounded, a multiple of it is no exact answer
            value = throughout(run, on_unknowns)
        own = [run.case.made[i] for i in keys]
        if {v for v in variables_of(*split(value)) if v.judge is run} - set(own):
            return None
        if variables_of(split(value)[1]) & set(own):
            return None
        # A function may treat an unknown and an int differently, as `isinstance` does.
        for x in outcomes if isinstance(outcomes, list) else islice(outcomes, 3):
            counts = [x[colour] for colour in colours] if colours else [x]
            point = {v: split(exact(numeric(c))) for v, c in zip(own, counts, strict=True)}
            if not agrees(evaluate(value, point), observe(x)):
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
    if isinstance(family, Draws | Zip):
        return _mean_of_counts(family, polynomial.monomials())
    terms = polynomial.dense()
    return ring.add_all(list(map(mul, terms, moments_of(law, len(terms) - 1))))


def _elsewhere(law: Dist[Any], f: Any) -> tuple[Dist[Any], Any] | None:
    """The same quantity, as a function on a law that knows its moments."""
    if isinstance(view := family_of(law), View) and callable(f):
        return view.base, lambda draw: f(view.read(draw))
    known = known_image(law, f)
    return None if known is None else (known, None)


def _of_a_row(f: Any, examples: Sequence[tuple[Any, ...]]) -> Terms | None:
    """A function that calls `exact` or `total` needs the prover's unknowns, of which there can be fewer."""
    try:
        return polynomial_in(f, examples)
    except InvalidTypeError:
        places = list(range(len(examples[0])))
    found = _as_polynomial(f, places, examples, whole=False) if len(places) <= _WIDEST else None
    return found and {
        tuple([i for i, k in enumerate(powers) for _ in range(k)]): c
        for powers, c in found.monomials().items()
    }


def _is_a_quantity(kind: type) -> bool:
    return issubclass(kind, numbers.Number | Symbolic) and not issubclass(kind, bool | Enum)


def _in_a_row(law: Dist[Any], *functions: Any) -> tuple[Means, list[Terms]] | None:
    if not isinstance(family := family_of(law), Factors | InOrder) or current_run():
        return None
    examples = examples_of(law)
    # A function may pick out None, True or an enum's member with `is`, which no unknown can hear of.
    entries = [x for row in examples for x in row]
    if any(map(is_infinite, entries)) or not all(map(_is_a_quantity, set(map(type, entries)))):
        return None
    found = [_of_a_row(f, examples) for f in functions]
    return None if None in found else (Means(family), found)  # type: ignore[return-value]


def _power_means(law: Dist[Any], f: Any, order: int) -> list[Number] | None:
    if (mix := unlisted_mixture(law)) is not None and not is_labelled(f):
        check_size("this moment", order**2)
        return [averaged(mix, methodcaller("moment", k, f)) for k in range(order + 1)]
    return power_means(law, order) if f is None else None


@shortcut(Dist.moment)
def moment(law: Dist[Any], k: int, f: Any = None, *, central: bool = False) -> Number | None:
    if formula_of(law) is None:
        return None
    order = whole(k, "the order of a moment")
    if (other := _elsewhere(law, f)) is not None:
        return other[0].moment(order, other[1], central=central)  # type: ignore[no-any-return]
    if (row := _in_a_row(law, f)) is not None:
        means, (terms,) = row
        return means.moment(terms, order, central=central)  # type: ignore[no-any-return]
    if (found := polynomial_of(law, f)) is None:
        if (powers := _power_means(law, f, order)) is None:
            return None
        shift = -powers[1] if central and order else 0
        return ring.add_all([comb(order, j) * m * shift ** (order - j) for j, m in enumerate(powers)])
    value = found.value - (_mean(law, found) if central else 0)
    return _mean(law, found._replace(value=value**order))


@shortcut(Dist.expect)
def mean(law: Dist[Any], f: Any = None) -> Any:
    if formula_of(law) is None or current_run():
        return None
    if (mix := unlisted_mixture(law)) is not None and not is_labelled(f):
        return averaged(mix, lambda row: row.expect(f))
    match family_of(law), f:
        case (Draws(n, urn), None) if n and not holds_unknowns(tuple(urn)):
            held = sum(urn.values())
            return combination([(share(n * a, held), Multiset({x: 1})) for x, a in urn.items() if a])
        case (Zip(first, second), None) if first:
            return combination([(1 / exact(first.size), first @ second)])
        case (Sum(parts), None) if isinstance(examples_of(law)[0], Multiset):
            return combination([(exact(n), part.mean()) for part, n in parts])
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
    return moment(law, 2, f, central=True)


@shortcut(Dist.covariance)
def covariance(law: Dist[Any], f: Any = None, g: Any = None) -> Number | None:
    if family_of(law) is None:
        return None
    if is_postponed(law) and isinstance(row := examples_of(law)[0], tuple) and len(row) == 2:
        f, g = itemgetter(0) if f is None else f, itemgetter(1) if g is None else g
    if (both := _in_a_row(law, f, g)) is not None:
        return both[0].covariance(*both[1])  # type: ignore[no-any-return]
    if not (callable(f) and callable(g)):
        return None
    first, second = observer(f), observer(g)
    joint = mean(law, lambda x: first(x) * second(x))
    return None if joint is None else joint - law.expect(f) * law.expect(g)
