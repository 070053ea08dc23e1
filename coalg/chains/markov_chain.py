"""Finite Markov chains. None is assumed to be irreducible or aperiodic."""

from __future__ import annotations

import math
import operator
from collections.abc import Callable, Iterable, Mapping
from typing import Any, Generic, NoReturn, TypeAlias, TypeVar

from coalg.chains import graph, hitting, long_run, lumping, mixing, spectrum, steps
from coalg.chains.balance import balanced
from coalg.chains.moves import Moves, Row
from coalg.exact import ring
from coalg.exact.errors import InvalidTypeError, InvalidValueError, brief
from coalg.exact.inputs import probability, whole
from coalg.exact.limits import check_size
from coalg.exact.plain_numbers import Plain
from coalg.exact.polynomial import same
from coalg.exact.symbolic import Change, Number, exact
from coalg.exact.sympy_bridge import is_sympy
from coalg.kets import averages, matrices
from coalg.kets.averages import Observable
from coalg.kets.channel import Channel, is_table, rows_of
from coalg.kets.dist import Dist, DistLike, as_dist, dirac, support_of, table_of, with_table
from coalg.kets.matrices import Matrix, Vector
from coalg.kets.multiset import Multiset
from coalg.kets.order import ordered
from coalg.kets.outcomes import by_value, distinct, find, labels_of, unhashable
from coalg.kets.predicate import PredicateLike, as_function, check_labels, truths
from coalg.kets.tables import Table
from coalg.kets.values import HoldsSymbols
from coalg.notation.latex import Latex, Mathematical
from coalg.stored import Recipe

S = TypeVar("S")
Start: TypeAlias = S | Dist[S] | Mapping[S, Plain] | Vector
"""A state, a distribution, or where the states are 0, 1, 2, ..., a vector of probabilities."""


class MarkovChain(HoldsSymbols, Mathematical, Generic[S]):
    """A channel from a finite set of states to itself.

    Give a mapping, a finite channel or a DataFrame; or a function with some `states`, and all that they reach
    is added; or a square matrix whose rows add up to 1, and whose states are 0, 1, 2, ... unless `states`
    names them.

    >>> weather = MarkovChain({"sun": "3/4|sun> + 1/4|rain>", "rain": "1/2|sun> + 1/2|rain>"})
    >>> weather.stationary(), weather == MarkovChain([[0.75, 0.25], [0.5, 0.5]], ["sun", "rain"])
    (1/3|rain> + 2/3|sun>, True)
    """

    channel: Channel[S, S]
    states: tuple[S, ...]
    _place: dict[S, int]
    _numbered: Moves

    def __init__(
        self, step: Mapping[S, DistLike] | Callable[[S], Dist[S]] | Matrix, states: Iterable[S] | None = None
    ) -> None:
        if matrices.is_matrix(step) and not matrices.is_frame(step):
            step, states = matrices.read(step, states, square=True), None
        source: Channel[S, S] = Channel(step)
        given = rows_of(source if states is None else Channel(source, states))
        if given is None:
            raise InvalidValueError(
                f"{source!r} has no finite domain; give the chain some states to start from"
            )
        found = _closure(source, given, table_of if states is None else support_of)
        channel = source if states is None and is_table(source) else Channel(found)
        listed = ordered(found)
        place = {by_value(x): i for i, x in enumerate(listed)}
        tables = [table_of(found[x]) for x in listed]
        moves = Moves([_renumbered(weights, place) for weights, _ in tables], [total for _, total in tables])
        self.__dict__.update(channel=channel, states=tuple(listed), _place=place, _numbered=moves)

    @staticmethod
    def from_weights(
        weights: Mapping[S, Mapping[S, Plain] | str] | Matrix, states: Iterable[S] | None = None
    ) -> MarkovChain[S]:
        """The chain whose rows are in proportion to these weights, such as counts of observed moves.

        >>> MarkovChain.from_weights([[3, 1], [1, 1]])(0)
        3/4|0> + 1/4|1>
        """
        if matrices.is_matrix(weights) and not matrices.is_frame(weights):
            return MarkovChain(matrices.read(weights, states, square=True, scaled=True))
        return MarkovChain(Channel.from_weights(weights), states)

    # Between states and their numbers

    @property
    def _moves(self) -> Moves:
        return self._numbered.possible()

    def _number(self, x: Any) -> int:
        if (i := find(self._place, by_value(x))) is None:
            raise InvalidValueError(f"{brief(x)} is not a state of this chain")
        return i  # type: ignore[no-any-return]

    def _by_state(self, vector: Any, name: str) -> dict[int, Any]:
        if self.states != tuple(range(len(self.states))):
            raise InvalidTypeError(
                f"{name} may be a vector only if the states are 0, 1, 2, ...; "
                "pass a dict or a pandas Series, which is matched by label"
            )
        return matrices.read_vector(vector, len(self.states), name)

    def _start(self, start: Any) -> Table:
        if matrices.is_bare(start):
            start = self._by_state(start, "a start")
        elif isinstance(start, Multiset) or (
            not isinstance(start, Dist) and not unhashable([start]) and by_value(start) in self._place
        ):
            start = dirac(start)
        weights, total = support_of(as_dist(start, "a start that is not a state"))
        return {self._number(x): w for x, w in weights.items()}, total

    def _targets(self, targets: PredicateLike[S]) -> list[int]:
        if isinstance(targets, set | frozenset | list):
            return [self._number(x) for x in distinct(targets, "the targets")]
        values, scale = truths(targets, dict.fromkeys(self.states, 1))
        if not same(scale, 1) or not ring.all_integers(values):
            raise InvalidValueError("the targets must be a set of states or a sharp predicate")
        return [i for i, holds in enumerate(values) if holds]

    def _law(self, table: Table) -> Dist[S]:
        return with_table({self.states[i]: w for i, w in table[0].items()}, table[1])

    def _named(self, classes: list[list[int]]) -> tuple[tuple[S, ...], ...]:
        return tuple(tuple(self.states[i] for i in members) for members in classes)

    # Steps

    def __call__(self, state: S) -> Dist[S]:
        """The law of the next state."""
        return self.channel(state)

    def power(self, n: int) -> Channel[S, S]:
        """The channel of n >= 0 steps, P^n.

        >>> MarkovChain([[0, 1], [0.5, 0.5]]).power(2)(1)
        1/4|0> + 3/4|1>
        """
        moves = steps.power(self._numbered, whole(n, "the number of steps"))
        return Channel({x: self._law((moves.rows[i], moves.totals[i])) for i, x in enumerate(self.states)})

    def after(self, n: int, start: Start[S]) -> Dist[S]:
        """The law after n >= 0 steps from a state or a distribution.

        >>> MarkovChain([[0, 1], [0.5, 0.5]]).after(3, 0)
        1/4|0> + 3/4|1>
        """
        count = whole(n, "the number of steps")
        return self._law(steps.after(self._numbered, self._start(start), count))

    # Structure

    def classes(self) -> tuple[tuple[S, ...], ...]:
        """The communicating classes: the largest sets of states that can all reach each other.

        >>> MarkovChain([[0.5, 0.5], [0, 1]]).classes()
        ((0,), (1,))
        """
        return self._named(self._moves.classes)

    def closed_classes(self) -> tuple[tuple[S, ...], ...]:
        """The classes that are never left; their states are the recurrent ones.

        >>> MarkovChain([[0.5, 0.5], [0, 1]]).closed_classes()
        ((1,),)
        """
        return self._named(self._moves.closed)

    def is_irreducible(self) -> bool:
        """Whether every state can reach every other.

        >>> MarkovChain([[0.5, 0.5], [0, 1]]).is_irreducible()
        False
        """
        return len(self._moves.classes) == 1

    def period(self) -> int:
        """The least d for which the law every d steps converges from any start: 1 if it is aperiodic.

        >>> MarkovChain([[0, 1], [1, 0]]).period()
        2
        """
        moves = self._moves
        return math.lcm(*(graph.phases(moves.rows, members)[0] for members in moves.closed))

    def is_reversible(self) -> bool:
        """Whether pi(x) P(x, y) = pi(y) P(y, x), for every stationary law pi.

        >>> MarkovChain([[0, 1, 0], [0, 0, 1], [1, 0, 0]]).is_reversible()
        False
        """
        moves = self._moves
        return all(balanced(moves, members, operator.eq) for members in moves.closed)

    def lump(self, observation: Callable[[S], Any] | Mapping[S, Any] | set[S] | frozenset[S]) -> Lumping[S]:
        """The quotient by the coarsest bisimulation that keeps an observation of the states.

        Two states are merged if they look alike, and have the same chance of moving into each merged class.
        A class is named by its least state.

        >>> quotient = MarkovChain([[0, 0.5, 0.5], [1, 0, 0], [1, 0, 0]]).lump({0})
        >>> quotient.classes, quotient.map(2), quotient.chain(0)
        (((0,), (1, 2)), 1, 1|1>)
        """
        check_labels(observation, self._place)
        seen = as_function(observation, "an observation")
        groups = lumping.grouped([seen(x) for x in self.states], range(len(self.states)))
        return Lumping(self, self._named(lumping.coarsest(self._moves, groups)))

    # The long run

    def stationary_laws(self) -> tuple[Dist[S], ...]:
        """The stationary law of each closed class. Every stationary law is a mixture of them.

        >>> MarkovChain([[1, 0], [0, 1]]).stationary_laws()
        (1|0>, 1|1>)
        """
        moves = self._moves
        return tuple(self._law(long_run.stationary(moves, members)) for members in moves.closed)

    def stationary(self) -> Dist[S]:
        """The law pi with pi P = pi, if there is only one.

        >>> MarkovChain([[0.9, 0.1], [0.5, 0.5]]).stationary()
        5/6|0> + 1/6|1>
        """
        return self._law(long_run.only_stationary(self._moves))

    def limit(self, start: Start[S]) -> Dist[S]:
        """The limit of `after(n, start)`. It is refused if that law keeps cycling.

        >>> MarkovChain([[1, 0, 0], [0.1, 0.6, 0.3], [0, 0, 1]]).limit(1)
        1/4|0> + 3/4|2>
        """
        return self._law(long_run.limit(self._moves, self._start(start)))

    def mixing_time(self, tolerance: Plain = "1/4") -> int:
        """The least n at which the law from every start is within this total variation of the stationary law.

        The tolerance is from 0 to 1. The chain must have one stationary law, and come that close to it.

        >>> MarkovChain([[0.9, 0.1], [0.5, 0.5]]).mixing_time("1/100")
        5
        """
        return mixing.mixing_time(self._moves, probability(tolerance, "the tolerance"))

    # Reaching targets

    def hitting_probability(self, targets: PredicateLike[S], start: Start[S]) -> Number:
        """The probability of ever being in one of the targets, the start included.

        >>> MarkovChain([[1, 0, 0], [0.1, 0.6, 0.3], [0, 0, 1]]).hitting_probability({2}, 1)
        3/4
        """
        return hitting.probability(self._moves, self._targets(targets), self._start(start))

    def hitting_time(self, targets: PredicateLike[S], start: Start[S]) -> Any:
        """The expected steps until it is in one of the targets; SymPy's `oo` if it may never be.

        >>> MarkovChain([[0.9, 0.1], [0.5, 0.5]]).hitting_time({1}, 0)
        10
        """
        return hitting.reward(
            self._moves, self._targets(targets), self._start(start), lambda left: [1] * len(left)
        )

    def expected_reward(
        self, reward: Observable[S] | Vector, targets: PredicateLike[S], start: Start[S]
    ) -> Any:
        """E[r(X_0) + ... + r(X_(T-1))], with T the first time in a target: each state that is left pays.

        If the targets may be missed, the sum runs for ever: it is SymPy's `oo` or `-oo` unless the states
        that then recur pay 0. Where they pay amounts of both signs, it is refused.

        >>> MarkovChain([[0.9, 0.1], [0.5, 0.5]]).expected_reward({0: "1/2"}, {1}, 0)
        5
        """
        given: Any = self._by_state(reward, "a reward") if matrices.is_bare(reward) else reward
        check_labels(given, self._place)
        paid = averages.observer(as_function(given, "a reward"))
        return hitting.reward(
            self._moves,
            self._targets(targets),
            self._start(start),
            lambda left: [paid(self.states[i]) for i in left],
        )

    # The matrix

    def characteristic_polynomial(self, x: Plain) -> Number:
        """det(x I - P) at a number or a symbol.

        >>> MarkovChain([[0, 1], [1, 0]]).characteristic_polynomial(3)
        8
        """
        return spectrum.characteristic(self._numbered, exact(x, "x"))

    def eigenvalues(self) -> dict[Any, int]:
        """Each eigenvalue with its algebraic multiplicity. One that is not rational is a SymPy expression.

        >>> MarkovChain([[0.9, 0.1], [0.5, 0.5]]).eigenvalues()
        {2/5: 1, 1: 1}
        """
        found = spectrum.eigenvalues(self._numbered)
        rational = ordered(x for x in found if not is_sympy(x))
        return {x: found[x] for x in (*rational, *filter(is_sympy, found))}

    def to_numpy(self, states: Iterable[S] | None = None) -> Any:
        """P in floats, with a row and a column for each of the `states`; by default, all in order.

        >>> MarkovChain({"a": "1|b>", "b": "1/4|a> + 3/4|b>"}).to_numpy().tolist()
        [[0.0, 1.0], [0.25, 0.75]]
        """
        listed = self.states if states is None else labels_of(states)
        return self.channel.to_numpy(listed, listed)

    def to_pandas(self) -> Any:
        """P as a square DataFrame of exact probabilities, labelled by the states.

        >>> MarkovChain({"a": "1|b>", "b": "1/4|a> + 3/4|b>"}).to_pandas().loc["b", "a"]
        1/4
        """
        return self.channel.to_pandas(self.states, self.states)

    # As a value

    def substituted(self, change: Change) -> MarkovChain[S]:
        return MarkovChain(self.channel.substituted(change))

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("a MarkovChain cannot be changed; make a new one")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, MarkovChain) and self.channel == other.channel

    def __hash__(self) -> int:
        return hash(self.channel)

    def __reduce__(self) -> tuple[Any, ...]:
        return Recipe("MarkovChain", (self.channel,)).reduced()

    def __repr__(self) -> str:
        return repr(self.channel)

    def __str__(self) -> str:
        return str(self.channel)

    def to_latex(self, writer: Latex) -> str:
        """Its form in mathematics. `latex` calls this."""
        return self.channel.to_latex(writer)


class Lumping(Generic[S]):
    """What `MarkovChain.lump` gives: the merged `classes`, the quotient `chain`, and the `map` onto it.

    The map is a homomorphism of coalgebras: a step and then the map is the map and then a step.

    >>> walk = MarkovChain([[0, 0.5, 0.5], [1, 0, 0], [1, 0, 0]])
    >>> quotient = walk.lump({0})
    >>> all(walk(x).map(quotient.map) == quotient.chain(quotient.map(x)) for x in walk.states)
    True
    """

    def __init__(self, source: MarkovChain[S], classes: tuple[tuple[S, ...], ...]) -> None:
        self.classes, self._source = classes, source
        self._names = {source._number(x): members[0] for members in classes for x in members}
        self.chain: MarkovChain[S] = MarkovChain({x: source(x).map(self.map) for x, *_ in classes})

    def map(self, state: S) -> S:
        """The least state of this one's class.

        >>> MarkovChain([[0, 0.5, 0.5], [1, 0, 0], [1, 0, 0]]).lump({0}).map(2)
        1
        """
        return self._names[self._source._number(state)]

    def __reduce__(self) -> tuple[Any, ...]:
        return Recipe(
            self._source.lump, ({x: k for k, members in enumerate(self.classes) for x in members},)
        ).reduced()

    def __repr__(self) -> str:
        return f"<{len(self._names):,} states lumped into {len(self.classes):,}: {brief(self.classes)}>"


def _closure(
    source: Channel[S, S], given: dict[S, Dist[S]], table: Callable[[Dist[S]], Table]
) -> dict[S, Dist[S]]:
    """The rows of some states, and of all that they reach."""
    rows, known = dict(given), set(map(by_value, given))
    queue, entries = list(rows), 0
    for x in queue:
        entries += len(targets := table(rows[x])[0])
        for y in () if known.issuperset(targets) else targets:
            if by_value(y) not in known:
                if is_table(source) and find(rows_of(source) or {}, y) is None:
                    raise InvalidValueError(
                        f"the chain moves from {brief(x)} to {brief(y)}, which has no row"
                    )
                rows[y] = source(y)
                known.add(by_value(y))
                queue.append(y)
        check_size("this chain", entries)
    return rows


def _renumbered(weights: Mapping[Any, Any], place: dict[Any, int]) -> Row:
    try:
        return dict(zip(map(place.__getitem__, weights), weights.values(), strict=True))
    except KeyError:  # a float, or in a proof an outcome whose weight is 0 in this case
        return {place[by_value(y)]: w for y, w in weights.items() if by_value(y) in place}
