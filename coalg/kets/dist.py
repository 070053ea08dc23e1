"""Finite probability distributions, and the monad that they form.

>>> coin = Dist("1/3|H> + 2/3|T>")
>>> coin.bind(dirac) == coin == dirac(coin).flatten()
True
"""

from __future__ import annotations

from collections.abc import Callable, Collection, ItemsView, Iterable, Iterator, KeysView, Mapping, ValuesView
from itertools import starmap
from operator import mul
from typing import Any, ClassVar, TypeAlias, TypeVar, overload

from coalg.exact import ring
from coalg.exact.errors import InvalidTypeError, InvalidValueError, TooLargeError, ZeroDivisorError, brief
from coalg.exact.inputs import function, on_wholes, positive, probability, sequence, whole
from coalg.exact.limits import current_limits, limits
from coalg.exact.plain_numbers import Plain
from coalg.exact.polynomial import Ring, judge_of, report
from coalg.exact.rational import ONE, ZERO, Rational
from coalg.exact.switch import definition
from coalg.exact.symbolic import Change, Number, Substitution, Symbolic, number, share, substituted
from coalg.kets import averages, folds, information, measure, series, sums, tables, transport
from coalg.kets.averages import Observable, numeric
from coalg.kets.derived import Derived, Mixture
from coalg.kets.distribution import Distribution
from coalg.kets.formula import EAGER, Formula, as_it_stands, require_one, tabulated
from coalg.kets.ket import Ket, listed_terms, terms_of
from coalg.kets.multiset import Multiset, counts_of
from coalg.kets.order import ordered, sort_key
from coalg.kets.outcomes import (
    by_value,
    checked_outcomes,
    distinct,
    find,
    find_as_spelt,
    has_other_spelling,
    holds_unknowns,
    is_labelled,
    is_listing,
    keyed_by_value,
    like,
    pair,
    tally,
)
from coalg.kets.partitions import Partitions
from coalg.kets.predicate import PredicateLike, as_function, check_key, likelihood, likelihoods, truth_values
from coalg.kets.series import Point, Series
from coalg.kets.sets import Multisets, as_outcomes
from coalg.kets.tables import Table, without_zeros
from coalg.notation.text import Gap, Term, elided
from coalg.prover.core.run import Run, current_run
from coalg.stored import Recipe

K = TypeVar("K")
L = TypeVar("L")
_new = object.__new__


class Dist(Ket[K, Number], Distribution[K]):
    """A distribution with finite support, from ket text or a mapping whose values add up to 1.

    It is an immutable mapping from its outcomes, in order, to exact numbers; any other outcome gives 0.
    `omega @ rho` is the law of an independent pair, and `r * omega + (1 - r) * rho` is a mixture.

    >>> omega = Dist({"a": "1/4", "b": 0.75})
    >>> omega, omega["b"], omega["c"]
    (1/4|a> + 3/4|b>, 3/4, 0)
    """

    __slots__ = ("_formula", "_hash", "_series", "_spelt", "_stored", "_values")
    __array_ufunc__ = None
    brackets = "{}"
    channel_from_rows: ClassVar[Callable[[Mapping[Any, Any]], Any]]
    """`Channel`, which is defined on distributions and so cannot be imported here."""

    _stored: Table | None
    _formula: Formula | None
    _series: Series | None
    """Its terms, if a proof leaves their number unknown."""
    _values: dict[K, Number] | None
    _spelt: Mapping[Any, Ring]
    _hash: int

    # Making one

    def __new__(cls, probabilities: str | Mapping[K, Plain]) -> Dist[K]:
        if isinstance(probabilities, Dist):
            return probabilities
        return cls.from_terms(terms_of(probabilities, "Dist", "for equally likely outcomes, use uniform"))

    @staticmethod
    def from_terms(terms: Iterable[tuple[L, Plain]]) -> Dist[L]:
        """The distribution of some pairs (outcome, probability), in which an outcome may recur.

        >>> Dist.from_terms([("a", "1/4"), ("b", "1/2"), ("a", "1/4")])
        1/2|a> + 1/2|b>
        """
        return with_table(*tables.from_chances(listed_terms(terms)))

    @staticmethod
    def from_weights(weights: str | Mapping[L, Plain]) -> Dist[L]:
        """The distribution in proportion to weights that are 0 or more.

        >>> Dist.from_weights({"a": 1, "b": 3})
        1/4|a> + 3/4|b>
        """
        if type(weights) is Multiset and not Run.live:
            counts = dict(counts_of(weights))
            if counts and type(size := sum(counts.values())) is int:
                return with_table(counts, size)
        if type(weights) is dict and tables.are_counts(weights.values()):
            return with_table(checked_outcomes(weights.copy()), sum(weights.values()))
        table, _ = tables.weighed(
            terms_of(weights, "Dist.from_weights", "for a list, pass dict(enumerate(weights))")
        )
        dist = with_table(
            *tables.normalised(
                table, lambda: InvalidValueError("a distribution needs a weight that is not 0")
            )
        )
        if not ring.all_integers(table.values()) and not Run.live:
            for p in dist.values():
                positive(p, "a probability")  # symbols may cancel and leave a negative number
        return dist

    @staticmethod
    def from_formula(chance: Callable[[L], Plain], outcomes: Iterable[L], *, check: bool = True) -> Dist[L]:
        """The law that gives each of these outcomes `chance(outcome)`. It answers one without a table.

        The chances must add up to 1. That is checked if there are at most 2,000, if their sum has a closed
        form, and whenever the table is built. `check=False` takes your word, and spares a proof the sum.
        To find a closed form, `chance` is run on a symbolic outcome, so it must not ask for its type.

        >>> from coalg import choose, up_to
        >>> Dist.from_formula(lambda k: choose(2, k) / 4, up_to(2))
        1/4|0> + 1/2|1> + 1/4|2>
        """
        members = as_outcomes(outcomes)
        formula = Formula(as_it_stands(function(chance, "the formula")), members, check=check)
        if check and members.is_unknown:
            terms = formula.as_series()
            require_one(series.mass(terms))
            return from_series(terms)
        dist = from_formula(formula)
        if check and (current_run() or members.at_least() <= EAGER):
            dist._table()
        return dist

    # Its forms

    def _table(self) -> Table:
        """The weights and total, for a use that outcomes of probability 0 could not change."""
        if self._stored is None:
            if self._is_unknown():
                advice = "ask it for [x], prob, expect, map, bind or given"
                run = current_run()
                assert run is not None
                run.give_up("a distribution of unknown size was listed", advice)
            assert self._formula is not None
            with self._formula.naming_doors():
                self._stored = tabulated(self._formula)
        return self._stored

    def _support(self) -> Table:
        """The weights and total, for a use that relies on every stored outcome being possible."""
        return tables.possible(self._table()) if Run.live else self._stored or self._table()

    def _is_unknown(self) -> bool:
        return self._stored is None and (self._formula is None or self._formula.outcomes.is_unknown)

    def _terms(self) -> Series:
        if not self._is_unknown():
            return series.of_table(self._table())
        if self._series is None:
            assert self._formula is not None
            self._series = self._formula.as_series()
        return self._series

    def _comparable(self, purpose: str) -> tuple[Mapping[K, Any], Any]:
        """Weights and a total that have an order."""
        if tables.is_plain(table := self._table()):
            return table
        for p in self.values():
            if isinstance(p, Symbolic) and not p.is_constant and not holds_unknowns(p):
                p.needs_value(f"used for {purpose}")
        return self._probabilities(), ONE

    def _probabilities(self) -> dict[K, Number]:
        if self._values is None:
            self._values = tables.probabilities(self._support())
        return self._values

    def holds_unknowns(self) -> bool:
        """Whether it depends on an unknown of a proof. The checker calls this."""
        if self._is_unknown():
            return True
        weights, total = self._table()
        return is_listing(weights) or isinstance(judge_of(total, *weights.values()), Run)

    def substituted(self, change: Change) -> Dist[K]:
        """The law with each symbolic number in it changed. `subs` calls this."""
        if self._is_unknown():
            return from_series(substituted(tuple(self._terms()), change))
        weights, total = self._table()
        if isinstance(change, Substitution):
            chances = [(x, substituted(share(w, total), change)) for x, w in weights.items()]
            return Dist.from_terms([(substituted(x, change), p) for x, p in chances if p != 0])
        return from_series(substituted(tuple(self._terms()), change))

    # The mapping

    def _chance(self, x: Any) -> Number:
        if (formula := self._formula) and self._stored is None:
            if not formula.unchecked or (table := formula.check_total()) is None:
                with formula.naming_doors():
                    return formula.at(x)
            self._stored = table
        if self._stored is None:
            return series.integral(self._terms(), lambda y: int(by_value(y) == by_value(x)))
        weights, total = self._stored
        weight = find(weights, x) if Run.live else find_as_spelt(weights, x)
        if weight is None and not Run.live and has_other_spelling(x):
            if not hasattr(self, "_spelt"):
                self._spelt = keyed_by_value(weights)
            weight = self._spelt.get(by_value(x))
        if weight is not None:
            return share(weight, total)
        if formula:
            formula.outcomes.read(x)  # it refuses a key of the wrong form
        return ZERO if isinstance(total, int) else share(0, total)

    def __getitem__(self, x: K) -> Number:
        if type(x) in (int, str) and self._values is not None and (value := self._values.get(x)) is not None:
            return value
        found = self._chance(x)
        if found is ZERO and self._stored is not None:
            check_key(x, self._stored[0])
        elif self._formula and self._formula.examples and not found:
            check_key(x, self._formula.examples)
        return found

    def __contains__(self, x: Any) -> bool:
        return bool(self._chance(x))

    def __bool__(self) -> bool:
        return True

    def __len__(self) -> int:
        return len(self._support()[0])

    def __iter__(self) -> Iterator[K]:
        return iter(self._values or ordered(self._support()[0]))

    def keys(self) -> KeysView[K]:
        return KeysView(self)

    def values(self) -> ValuesView[Number]:
        return self._probabilities().values()

    def items(self) -> ItemsView[K, Number]:
        return self._probabilities().items()

    def support(self) -> tuple[K, ...]:
        """The possible outcomes, in order.

        >>> Dist({"b": "1/2", "a": "1/2", "c": 0}).support()
        ('a', 'b')
        """
        if (
            self._formula
            and self._is_unknown()
            and not series.visit(self._terms(), lambda term: term.weight == 0 or None)
        ):
            return self._formula.outcomes  # type: ignore[return-value]
        return tuple(self)

    @property
    def is_symbolic(self) -> bool:
        """Whether some probability depends on a symbol.

        >>> from coalg import bernoulli, symbols
        >>> bernoulli(symbols("r")).is_symbolic
        True
        """
        weights, total = table = self._table()
        if tables.is_plain(table):
            return False
        report("asked whether it is symbolic", total, *weights.values())
        return any(isinstance(p, Symbolic) and not p.is_constant for p in self.values())

    def weights(self) -> tuple[dict[K, Any], Any]:
        """Whole weights and their total, unreduced and in no fixed order; with symbols, polynomials.

        >>> Dist("1/3|a> + 2/3|b>").weights()
        ({'a': 1, 'b': 2}, 3)
        """
        weights, total = self._table()
        if not tables.is_plain((weights, total)):
            report("asked for its unreduced weights", total, *weights.values())
            tops, total = ring.over_common_total(
                [Rational(p) if isinstance(p, Rational) else p for p in self.values()]
            )
            if not tables.is_plain((weights := dict(zip(self, tops, strict=True)), total)):
                return {x: number(w, 1) for x, w in weights.items()}, number(total, 1)
        return dict(weights), total

    def __eq__(self, other: object) -> bool:
        if self is other or not isinstance(other, Dist):
            return self is other
        if self._formula and other._formula:
            return equal_laws(self, other)
        return tables.equal(self._table(), other._table())

    def __hash__(self) -> int:
        if hasattr(self, "_hash"):
            return self._hash
        code = tables.hashed(self._table())
        if not (Run.live and self.holds_unknowns()):  # each use of that hash must reach the proof
            self._hash = code
        return code

    def sort_rank(self) -> Any:
        return [(sort_key(x), sort_key(-p)) for x, p in self.items()]

    def glimpse(self, most: int) -> list[Term | Gap]:
        now = current_limits()
        try:
            with limits(outcomes=min(now.outcomes, 100_000), bytes=min(now.bytes, 2**24)):
                weights, total = self._support()
        except TooLargeError:
            assert self._formula is not None
            return [Gap(f"<{self._formula.name}: too large to show; look up an outcome with [ ]>")]
        return [x if type(x) is Gap else (x, share(weights[x], total)) for x in elided(list(self), most)]

    # The monad

    def map(self, f: Callable[[K], L]) -> Dist[L]:
        """The law of f(x).

        >>> from coalg import uniform
        >>> uniform([1, 2, 3]).map(lambda k: k % 2)
        1/3|0> + 2/3|1>
        """
        f = on_wholes(function(f, "what map applies"))
        if self._is_unknown():
            return mixture(self, lambda x: dirac(f(x)))
        return image(self, f) if self._stored is None else _mapped(self._support(), f)

    @overload
    def bind(self, channel: Callable[[K], Dist[L]]) -> Dist[L]: ...
    @overload
    def bind(self, channel: Callable[[K], Distribution[L]]) -> Dist[L] | Mixture[L]: ...
    def bind(self, channel: Callable[[K], Distribution[L]]) -> Dist[L] | Mixture[L]:
        """Draw x, then draw from channel(x). The same as `channel >> self`.

        A function may also return infinite laws or priors; their mixture is then no `Dist`.

        >>> from coalg import uniform
        >>> uniform([1, 2]).bind(lambda n: uniform(range(n)))
        3/4|0> + 1/4|1>
        """
        if hasattr(channel, "push"):
            return channel.push(self)  # type: ignore[no-any-return]
        channel = on_wholes(function(channel, "what bind applies"))
        try:
            return mixture(self, lambda x: checked(channel(x), x))
        except EndlessRowError:
            return Mixture(self, channel)

    def flatten(self: Dist[Dist[L]]) -> Dist[L]:
        """The mixture that a distribution over distributions describes.

        >>> from coalg import uniform
        >>> uniform([dirac(0), uniform([0, 1])]).flatten()
        3/4|0> + 1/4|1>
        """
        return mixture(self, lambda x: as_dist(x, "an outcome to flatten"))

    def __matmul__(self, other: Dist[L]) -> Dist[tuple[K, L]]:
        return tensor(self, other)

    def __mul__(self, factor: Plain) -> Any:
        return measure.scaled(self, factor)

    __rmul__ = __mul__

    def __add__(self, other: Ket[K, Any] | int) -> Any:
        return measure.added(self, other)

    __radd__ = __add__

    def given(self, p: PredicateLike[K]) -> Dist[K]:
        """Condition on an event, a soft predicate or any likelihood from 0 up: multiply by it, and normalise.

        >>> from coalg import uniform
        >>> uniform([1, 2, 3]).given({1, 2})
        1/2|1> + 1/2|2>
        """

        def impossible() -> Exception:
            return ZeroDivisorError("cannot condition on a predicate whose probability is 0")

        if self._is_unknown():
            holds = as_function(p)
            if (validity := self.expect(lambda x: likelihood(holds(x)))) == 0:
                raise impossible()
            return from_series(
                series.bind(self._terms(), lambda x: [Point(likelihood(holds(x)) / validity, x)])
            )
        weights, total = self._support()
        values, _ = likelihoods(p, weights)
        kept = without_zeros(like(weights, zip(weights, map(mul, weights.values(), values), strict=True)))
        return with_table(*tables.with_zeros_of(total, tables.normalised(kept, impossible)))

    @definition
    def marginal(self, *positions: Any) -> Dist[Any]:
        """The law of one part of outcomes that are tuples, or of the tuple of several parts.

        The parts of a multiset are the counts of its colours.

        >>> from coalg import uniform
        >>> uniform([("a", 0), ("a", 1), ("b", 1)]).marginal(0)
        2/3|a> + 1/3|b>
        """
        places: list[int] = []

        def parts(x: Any) -> Any:
            if type(x) is not tuple and isinstance(x, Multiset):
                return x[positions[0]] if len(positions) == 1 else tuple([x[colour] for colour in positions])
            if not places:
                places.extend([whole(i, "a position", None) for i in positions])
            if not isinstance(x, tuple) or not all(-len(x) <= i < len(x) for i in places):
                raise InvalidValueError(f"the outcome {brief(x)} is not a tuple with the positions {places}")
            return x[places[0]] if len(places) == 1 else tuple([x[i] for i in places])

        if not positions:
            raise InvalidValueError("say which position to keep, as in marginal(0)")
        return self.map(parts)

    @definition
    def fold(self, step: Callable[[L, Any, int], L], start: L, *, reverse: bool = False) -> Dist[L]:
        """The law of a statistic of a multiset or partition, built from `start` by `step(state, x, count)`.

        For a multiset, x is each colour in order. For a partition of n, x is each size from n down to 1, and
        its count the number of parts of that size. A count may be 0. `reverse` goes the other way.
        A product law needs no table for this, and the fewer the states, the faster it is.

        >>> from coalg import multinomial, uniform
        >>> multinomial(3)(uniform("ab")).fold(lambda most, colour, count: max(most, count), 0)
        3/4|2> + 1/4|3>
        """
        return self.map(folds.folding(step, start, folds.places_of(self._to_fold(), reverse=reverse)))

    def highest_sum(self, k: Plain) -> Dist[Any]:
        """The law of the sum of the k highest numbers in a multiset or partition; of all, if it has fewer.

        >>> from coalg import multinomial, uniform
        >>> multinomial(4)(uniform(range(1, 7))).highest_sum(3)[18]
        7/432
        """
        step = folds.keeping(whole(k, "the number to keep"))
        return self.fold(step, (0, 0), reverse=folds.are_draws(self._to_fold())).marginal(1)

    def _to_fold(self) -> Collection[Any]:
        outcomes = None if self._formula is None else self._formula.outcomes
        return outcomes if isinstance(outcomes, Multisets | Partitions) else self._support()[0]

    def disintegrate(self) -> tuple[Dist[Any], Any]:
        """Split a law of pairs into its first marginal and the Channel that gives the second part.

        >>> from coalg import uniform
        >>> first, channel = uniform([("a", 0), ("a", 1), ("b", 1)]).disintegrate()
        >>> first, channel("a")
        (2/3|a> + 1/3|b>, 1/2|0> + 1/2|1>)
        """
        weights, total = self._support()
        marginal, rows = tables.by_first_part(weights, total)
        channel = Dist.channel_from_rows(
            like(marginal, zip(marginal, starmap(with_table, rows), strict=True))
        )
        return with_table(marginal, total), channel

    @definition
    def convolve(self, other: DistLike) -> Dist[Any]:
        """The law of the sum of two independent outcomes: numbers, multisets, tuples or strings.

        >>> from coalg import uniform
        >>> uniform([0, 1]).convolve(uniform([0, 10]))
        1/4|0> + 1/4|1> + 1/4|10> + 1/4|11>
        """
        other = as_dist(other, "what is added")
        if self._is_unknown() or other._is_unknown():
            return (self @ other).map(lambda both: sums.added(*map(sums.summand, both)))
        return with_table(*sums.convolve(sums.summands(self._table()), sums.summands(other._table())))

    @definition
    def iid_sum(self, n: int) -> Dist[Any]:
        """The law of the sum of n independent copies, for a whole n from 0 up.

        >>> from coalg import uniform
        >>> uniform([0, 1]).iid_sum(2)
        1/4|0> + 1/2|1> + 1/4|2>
        """
        table, count = sums.summands(self._table()), whole(n, "the number of copies")
        return self if count == 1 else with_table(*sums.iid_sum(table, count))

    # Questions

    @definition
    def prob(self, p: PredicateLike[K]) -> Number:
        """The probability of an event, or the validity of a soft predicate.

        >>> from coalg import uniform
        >>> uniform(range(6)).prob(lambda k: k > 3)
        1/3
        """
        if self._stored is None and isinstance(p, set | frozenset | list):
            return ring.add_all([self[x] for x in distinct(p, "an event")])
        if self._is_unknown():
            return super().prob(p)  # type: ignore[no-any-return]
        return averages.validity(table := self._support(), truth_values(p, table[0]))

    @definition
    def expect(self, f: Observable[K] | None = None) -> Any:
        """The expected value of a function or mapping, or of the outcome itself.

        It is exact, unless the function gives decimals, as a logarithm does. Multisets and distributions
        average as formal sums, to a `Measure`.

        >>> from coalg import uniform
        >>> import math
        >>> uniform([1, 2]).expect(lambda k: k * k), uniform([1, 2]).expect(math.log)
        (5/2, 0.346573590279973)
        """
        if self._is_unknown():
            return series.integral(self._terms(), averages.observer(f))
        return averages.average(table := self._support(), averages.observed(table, f, kets=True))

    @definition
    def moment(self, k: int, f: Observable[K] | None = None, *, central: bool = False) -> Any:
        """E[X^k], or E[(X - E X)^k] if `central`, for a whole k from 0 up. X is the outcome, or f of it.

        >>> from coalg import uniform
        >>> uniform([0, 2]).moment(3), uniform([0, 2]).moment(3, central=True)
        (4, 0)
        """
        k = whole(k, "the order of a moment")
        if self._is_unknown():
            value, mean = averages.observer(f), self.expect(f) if central else 0
            return self.expect(lambda x: (value(x) - mean) ** k)
        return averages.moment(table := self._support(), averages.observed(table, f), k, central=central)

    @definition
    def variance(self, f: Observable[K] | None = None) -> Any:
        """E[X^2] - E[X]^2. X is the outcome, or f of it.

        >>> from coalg import uniform
        >>> uniform(range(1, 7)).variance()
        35/12
        """
        if self._is_unknown():
            return self.moment(2, f) - self.expect(f) ** 2
        values = averages.observed(table := self._support(), f)
        return averages.covariance(table, values, values)

    @definition
    def covariance(self, f: Observable[K] | None = None, g: Observable[K] | None = None) -> Any:
        """E[f g] - E[f] E[g]. By default f and g are the two parts of outcomes that are pairs.

        >>> from coalg import uniform
        >>> uniform([(0, 0), (1, 1)]).covariance()
        1/4
        """
        f = (lambda x: numeric(pair(x)[0])) if f is None else f
        g = (lambda x: numeric(pair(x)[1])) if g is None else g
        if self._is_unknown():
            first, second = averages.observer(f), averages.observer(g)
            return self.expect(lambda x: first(x) * second(x)) - self.expect(f) * self.expect(g)
        table = self._support()
        return averages.covariance(table, averages.observed(table, f), averages.observed(table, g))

    def correlation(self, f: Observable[K] | None = None, g: Observable[K] | None = None) -> Any:
        """Cov(f, g) / sqrt(Var f Var g), for variances that are not 0. The defaults are `covariance`'s.

        >>> Dist("1/2|0, 0> + 1/4|0, 1> + 1/4|1, 1>").correlation()
        sqrt(3)/3
        """
        f = (lambda x: numeric(pair(x)[0])) if f is None else f
        g = (lambda x: numeric(pair(x)[1])) if g is None else g
        if (spread := self.variance(f) * self.variance(g)) == 0:
            raise ZeroDivisorError("a correlation needs two quantities that vary; one is constant")
        return self.covariance(f, g) / spread ** Rational(1, 2)

    @definition
    def cdf(self, x: K | Plain) -> Number:
        """The probability of an outcome that is at most x.

        >>> from coalg import uniform
        >>> uniform(range(1, 7)).cdf(2)
        1/3
        """
        return self.prob(averages.at_most(x)) if self._is_unknown() else averages.cdf(self._table(), x)

    @definition
    def quantile(self, q: Plain) -> K:
        """The least outcome whose cdf is at least q, for q from 0 to 1.

        >>> from coalg import uniform
        >>> uniform(range(1, 7)).quantile(0.9)
        6
        """
        level = probability(q, "the level of a quantile")
        return averages.quantile(*self._comparable("a quantile"), level)

    def median(self) -> K:
        """The lower median, `quantile(1/2)`.

        >>> from coalg import uniform
        >>> uniform(range(1, 7)).median()
        3
        """
        return self.quantile(Rational(1, 2))

    def modes(self) -> tuple[K, ...]:
        """All the most probable outcomes, in order.

        >>> from coalg import uniform
        >>> uniform("abbcc").modes()
        ('b', 'c')
        """
        return averages.modes(self._comparable("the modes")[0])

    def total_variation(self, other: Dist[K]) -> Number:
        """The total variation distance: half the sum of the absolute differences.

        >>> from coalg import uniform
        >>> uniform("ab").total_variation(uniform("bc"))
        1/2
        """
        return information.total_variation(self._table(), _only_dist(other)._table())

    def wasserstein(self, other: Dist[L], distance: Callable[[K, L], Plain] | None = None) -> Any:
        """The least expected distance(x, y) over all couplings of the two. By default it is |x - y|.

        It is exact, unless `distance` gives decimals.

        >>> Dist("1/3|0> + 2/3|2>").wasserstein(Dist("1/2|1> + 1/2|2>"))
        1/2
        """
        metric = None if distance is None else function(distance, "the distance")
        return transport.wasserstein(self._support(), _only_dist(other)._support(), metric)

    def entropy(self, *, base: Plain | None = None, digits: int = 15) -> Any:
        """Shannon entropy, -sum p log p, in nats unless a base is given.

        It is a `Real` that shows `digits` digits, or with symbols a SymPy expression.

        >>> Dist("1/2|a> + 1/4|b> + 1/4|c>").entropy(base=2)
        1.5
        """
        return information.entropy(self._support(), base, digits)

    def kl_divergence(self, other: Dist[Any], *, base: Plain | None = None, digits: int = 15) -> Any:
        """The Kullback-Leibler divergence, sum p log(p/q); infinite if `other` misses an outcome.

        >>> from coalg import uniform
        >>> dirac("a").kl_divergence(uniform("ab"), base=2), uniform("ab").kl_divergence(dirac("a"))
        (1.0, +inf)
        """
        return information.divergence(self._table(), _only_dist(other)._table(), base, digits)

    def mutual_information(self, *, base: Plain | None = None, digits: int = 15) -> Any:
        """The divergence of a law of pairs from the product of its marginals.

        >>> from coalg import uniform
        >>> uniform([(0, 0), (1, 1)]).mutual_information(base=2)
        1.0
        """
        first, second = self.map(lambda x: pair(x)[0]), self.marginal(1)
        table = self._table()
        return information.divergence(
            table, tables.tensor_at(first._table(), second._table(), table[0]), base, digits
        )

    # Export

    def to_numpy(self, outcomes: Iterable[K] | None = None) -> Any:
        """The probabilities as floats: of the outcomes given, or of the support in order.

        >>> from coalg import uniform
        >>> uniform("ab").to_numpy("abc").tolist()
        [0.5, 0.5, 0.0]
        """
        import numpy

        if outcomes is not None:
            return numpy.array([float(self[x]) for x in sequence(outcomes, "the outcomes")])
        weights, total = self._comparable("an array of floats")
        return numpy.array([float(weights[x] / total) for x in self])

    def to_pandas(self) -> Any:
        """A pandas Series of the exact probabilities, with tuples kept whole as its labels.

        >>> from coalg import uniform
        >>> uniform("ab").to_pandas()["a"]
        1/2
        """
        import pandas

        return pandas.Series(list(self.values()), pandas.Index(list(self), dtype=object, tupleize_cols=False))

    def __array__(self, dtype: Any = None, copy: Any = None) -> Any:
        """The probabilities of 0..n-1. Any other outcomes would be matched by position, unseen."""
        if list(self) != list(range(len(self))):
            raise InvalidTypeError("an array would lose the outcomes; use .to_numpy(), or .to_pandas()")
        return self.to_numpy().astype(dtype or float)

    def __reduce__(self) -> tuple[Any, ...]:
        if self._formula and self._formula.recipe:
            return self._formula.recipe.reduced()
        weights, total = table = self._table()
        plain = tables.is_plain(table)
        return Recipe(
            "Dist.from_weights", (weights if plain else {x: share(w, total) for x, w in weights.items()},)
        ).reduced()

    def __copy__(self) -> Dist[K]:
        return self

    def __deepcopy__(self, memo: Any) -> Dist[K]:
        return self


Derived.finite = Dist.from_terms
DistLike: TypeAlias = Dist[Any] | Mapping[Any, Plain] | str
"""The type of an argument that stands for a `Dist`: one itself, a mapping, or ket text.

>>> prior: DistLike = {"a": "1/4", "b": "3/4"}
>>> as_dist(prior, "the prior")
1/4|a> + 3/4|b>
"""


def with_table(weights: dict[K, Any], total: Ring) -> Dist[K]:
    """The trusted constructor: weights that add up to the total. See `tables`."""
    if type(total) is int and total < 0:  # what is left of a polynomial denominator
        weights, total = like(weights, [(x, -w) for x, w in weights.items()]), -total
    dist: Dist[K] = _new(Dist)
    dist._stored = weights, total
    dist._formula = dist._series = dist._values = None
    return dist


def from_formula(formula: Formula) -> Dist[Any]:
    dist: Dist[Any] = _new(Dist)
    dist._formula = formula
    dist._stored = dist._series = dist._values = None
    return dist


def from_series(terms: Series) -> Dist[Any]:
    terms = series.listed(terms)
    if all(isinstance(term, Point) for term in terms):
        weights, total = ring.over_common_total([Rational(w) if isinstance(w, int) else w for w, _ in terms])  # type: ignore[misc]
        return with_table(without_zeros(tally([x for _, x in terms], weights)), total)  # type: ignore[misc]
    dist: Dist[Any] = _new(Dist)
    dist._series = terms
    dist._stored = dist._formula = dist._values = None
    return dist


def table_of(dist: Dist[Any]) -> Table:
    """A distribution's weights and total. In a proof, a weight may vanish for some values of its unknowns."""
    return dist._table()


def support_of(dist: Dist[Any]) -> Table:
    """`table_of`, with the possible outcomes alone."""
    return dist._support()


def formula_of(dist: Dist[Any]) -> Formula | None:
    return dist._formula


def series_of(dist: Dist[Any]) -> Series | None:
    """A distribution's terms, if a proof leaves their number unknown."""
    return dist._terms() if dist._is_unknown() else None


def chance_of(dist: Dist[K], x: Any) -> Number:
    """dist[x], for an x that need not have the form of an outcome."""
    return dist._chance(x) if dist._formula is None or x in dist._formula.outcomes else ZERO


def named(dist: Dist[K], name: str, recipe: Recipe) -> Dist[K]:
    """Give a law by formula the call that makes it, to be shown and pickled."""
    if dist._formula is not None:
        dist._formula.name, dist._formula.recipe = name, recipe
    return dist


def _mapped(table: Table, f: Callable[[Any], L]) -> Dist[L]:
    weights, total = table
    return with_table(without_zeros(tally([f(x) for x in weights], weights.values())), total)


@definition
def image(law: Dist[K], f: Callable[[K], L]) -> Dist[L]:
    """`map`, for a law by formula."""
    return _mapped(law._support(), f)


@definition
def equal_laws(first: Dist[Any], second: Dist[Any]) -> bool:
    """`==`, for two laws by formula."""
    return tables.equal(first._table(), second._table())


def mixture(omega: Dist[K], row: Callable[[K], Dist[L]]) -> Dist[L]:
    """`bind`, for a function that is known to give distributions."""
    if not Run.live:
        weights, total = omega._table()
        return with_table(*tables.mixed(weights.values(), total, (row(x)._table() for x in weights)))
    if omega._is_unknown():
        return from_series(series.bind(omega._terms(), lambda x: row(x)._terms()))
    weights, total = omega._support()
    rows = [row(x) for x in weights]
    if not any(dist._is_unknown() for dist in rows):
        return with_table(*tables.mixed(weights.values(), total, [dist._table() for dist in rows]))
    return from_series(
        series.bind(
            [Point(share(w, total), dist) for w, dist in zip(weights.values(), rows, strict=True)],
            Dist._terms,
        )
    )


def _only_dist(x: Any) -> Dist[Any]:
    if not isinstance(x, Dist):
        raise InvalidTypeError(f"expected a Dist, not {brief(x)}")
    return x


def as_dist(x: Any, name: str) -> Dist[Any]:
    """The `Dist` that an argument stands for: itself, ket text, or a mapping of probabilities.

    >>> as_dist({"a": 0.25, "b": 0.75}, "the prior")
    1/4|a> + 3/4|b>
    """
    if type(x) is Dist:
        return x
    if (
        isinstance(x, Multiset)
        or not (isinstance(x, str) or is_labelled(x))
        or (isinstance(x, str) and "|" not in x and "\\" not in x)
    ):
        remedy = "; flrn turns a multiset into one" if isinstance(x, Multiset) else ""
        raise InvalidTypeError(f"{name} must be a Dist, not {brief(x)}{remedy}")
    return Dist(x)


class EndlessRowError(InvalidTypeError):
    """A channel returned a law that is no `Dist`."""


def checked(row: Any, x: object) -> Dist[Any]:
    """What a channel returned at x, which must be a distribution."""
    if type(row) is not Dist:
        is_law = isinstance(row, Distribution)
        advice = (
            "such a law is for >> and law_at"
            if is_law
            else "for a plain function use map, or wrap its result in dirac"
        )
        raise (EndlessRowError if is_law else InvalidTypeError)(
            f"a channel must return a Dist, and at {brief(x)} it returned {brief(row)}; {advice}"
        )
    return row


def dirac(x: K) -> Dist[K]:
    """The distribution that is certain of x.

    >>> dirac("a")
    1|a>
    """
    return with_table({x: 1} if type(x) in (int, str) else tally([x], [1]), 1)


@definition
def tensor(*dists: Dist[Any]) -> Dist[Any]:
    """The law of a flat tuple of independent outcomes. `a @ b` is `tensor(a, b)`.

    >>> from coalg import bernoulli
    >>> tensor(dirac("x"), bernoulli("1/3"), dirac("y"))
    2/3|(x, 0, y)> + 1/3|(x, 1, y)>
    """
    factors = [as_dist(d, "a factor of a tensor") for d in dists]
    if Run.live and any(d._is_unknown() for d in factors):
        rest = tensor(*factors[1:])
        return mixture(factors[0], lambda x: rest.map(lambda others: (x, *others)))
    return with_table(*tables.tensor([d._table() for d in factors]))
