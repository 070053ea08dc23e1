"""Finite Markov chains. None is assumed to be irreducible or aperiodic."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import Any, Generic, NoReturn, TypeVar

from coalg.chains import graph, linear
from coalg.chains.linear import Row
from coalg.exact import ring
from coalg.exact.algebraic import expression
from coalg.exact.errors import InvalidValueError, brief
from coalg.exact.inputs import whole
from coalg.exact.limits import check_size
from coalg.exact.plain_numbers import Plain
from coalg.exact.polynomial import Poly, Ring, Variable, same
from coalg.exact.symbolic import Change, Number, Symbolic, evaluate, exact, provisos_of, ratio, share, split
from coalg.exact.sympy_bridge import is_sympy
from coalg.kets import tables
from coalg.kets.channel import Channel, is_table, rows_of
from coalg.kets.dist import Dist, DistLike, as_dist, dirac, from_table, support_of, table_of
from coalg.kets.multiset import Multiset
from coalg.kets.order import ordered
from coalg.kets.outcomes import by_value, find, holds_unknowns, unhashable
from coalg.kets.predicate import PredicateLike, truths
from coalg.kets.values import HoldsSymbols
from coalg.notation.latex import Latex, Mathematical
from coalg.stored import Recipe

S = TypeVar("S")


class MarkovChain(HoldsSymbols, Mathematical, Generic[S]):
    """A channel from a finite set of states to itself.

    Give a mapping or a finite channel; or a function with some `states`, and all that they reach is added.

    >>> weather = MarkovChain({"sun": "3/4|sun> + 1/4|rain>", "rain": "1/2|sun> + 1/2|rain>"})
    >>> weather.stationary(), weather.hitting_time({"rain"}, dirac("sun"))
    (1/3|rain> + 2/3|sun>, 4)
    """

    channel: Channel[S, S]
    states: tuple[S, ...]

    def __init__(
        self, step: Mapping[S, DistLike] | Callable[[S], Dist[S]], states: Iterable[S] | None = None
    ) -> None:
        source: Channel[S, S] = Channel(step)
        given = rows_of(source if states is None else Channel(source, states))
        if given is None:
            raise InvalidValueError(f"{source!r} has no finite domain; give the chain some states to start from")
        rows, known = dict(given), {by_value(x) for x in given}
        queue, entries = list(rows), 0
        for x in queue:
            entries += len(targets := (table_of if states is None else support_of)(rows[x])[0])
            for y in targets:
                if y not in rows and by_value(y) not in known:
                    if is_table(source) and find(rows_of(source) or {}, y) is None:
                        raise InvalidValueError(
                            f"the chain moves from {brief(x)} to {brief(y)}, which has no row"
                        )
                    rows[y] = source(y)
                    known.add(by_value(y))
                    queue.append(y)
            check_size("this chain", entries)
        self.__dict__.update(channel=Channel(rows), states=tuple(ordered(rows)))

    @cached_property
    def _place(self) -> dict[S, int]:
        return {by_value(x): i for i, x in enumerate(self.states)}

    @cached_property
    def _rows(self) -> list[Row]:
        place = self._place
        return [{place[by_value(y)]: w for y, w in support_of(self.channel(x))[0].items()} for x in self.states]

    @cached_property
    def _totals(self) -> list[Ring]:
        return [table_of(self.channel(x))[1] for x in self.states]

    @cached_property
    def _classes(self) -> list[list[int]]:
        return graph.components(self._rows)

    @cached_property
    def _closed(self) -> list[list[int]]:
        return [c for c in self._classes if set(c).issuperset(set().union(*(self._rows[i] for i in c)))]

    def _start(self, start: Any) -> Dist[S]:
        if not isinstance(start, Dist) and not unhashable([start]) and by_value(start) in self._place:
            return dirac(start)
        omega: Dist[Any] = (
            dirac(start) if isinstance(start, Multiset) else as_dist(start, "a start that is not a state")
        )
        for x in table_of(omega)[0]:
            if by_value(x) not in self._place:
                raise InvalidValueError(f"{brief(x)} is not a state of this chain")
        return omega

    def __call__(self, state: S) -> Dist[S]:
        """The law of the next state."""
        return self.channel(state)

    def _check_steps(self, n: int, tables: int) -> int:
        steps = whole(n, "the number of steps")
        common = ring.lcm(self._totals)
        check_size("these steps", tables * len(self.states), steps * (common - 1).bit_length())
        return steps

    def power(self, n: int) -> Channel[S, S]:
        """The channel of n steps."""
        result: Channel[S, S] = Channel(dirac, self.states)
        for digit in f"{self._check_steps(n, len(self.states)):b}":
            result = result * result
            result = self.channel * result if digit == "1" else result
        return result

    def after(self, n: int, start: Dist[S] | S) -> Dist[S]:
        """The law after n steps from a distribution or a state."""
        steps, omega = self._check_steps(n, 1), self._start(start)
        if steps > 50 * len(self.states) ** 2:
            return self.power(steps) >> omega
        for _ in range(steps):
            omega = self.channel >> omega
        return omega

    def _named(self, classes: list[list[int]]) -> tuple[tuple[S, ...], ...]:
        return tuple(tuple(self.states[i] for i in members) for members in classes)

    def classes(self) -> tuple[tuple[S, ...], ...]:
        """The communicating classes."""
        return self._named(self._classes)

    def closed_classes(self) -> tuple[tuple[S, ...], ...]:
        """The classes that are never left; their states are the recurrent ones."""
        return self._named(self._closed)

    def is_irreducible(self) -> bool:
        return len(self._classes) == 1

    def period(self) -> int:
        """The least d for which the law every d steps converges from any start: 1 if it is aperiodic."""
        return math.lcm(*(graph.phases(self._rows, members)[0] for members in self._closed))

    def _laplacian(self, among: list[int]) -> list[Row]:
        """I - P on these states, with each row multiplied by its total."""
        place = {i: k for k, i in enumerate(among)}
        rows = [{place[j]: -w for j, w in self._rows[i].items() if j in place} for i in among]
        for k, i in enumerate(among):
            rows[k][k] = self._totals[i] + rows[k].get(k, 0)
        return rows

    def _visits(self, among: list[int], entering: Mapping[int, Ring]) -> tuple[list[Ring], Ring]:
        """The expected visits to each of these states before they are left, over its row's total."""
        return linear.solve(linear.transposed(self._laplacian(among)), [entering.get(i, 0) for i in among])

    def _stationary(self, members: list[int]) -> Dist[S]:
        # In proportion to the visits between two returns to one state.
        *others, last = members
        visits, scale = self._visits(others, self._rows[last])
        weights = {
            self.states[i]: v * self._totals[i] for i, v in zip(members, [*visits, scale], strict=True)
        }
        table = tables.normalised(weights, lambda: InvalidValueError("these symbols give no stationary law"))
        return from_table(*table)

    def stationary_laws(self) -> tuple[Dist[S], ...]:
        """The stationary law of each closed class. Every stationary law is a mixture of them."""
        return tuple(map(self._stationary, self._closed))

    def stationary(self) -> Dist[S]:
        """The stationary law, if there is only one."""
        if len(self._closed) > 1:
            raise InvalidValueError(
                f"this chain has {len(self._closed)} closed classes, so its stationary law is not unique; "
                "use stationary_laws(), or limit(start)"
            )
        law = self._stationary(members := self._closed[0])
        # It is the only one just where every other state is left for good.
        others = sorted(set(range(len(self.states))) - set(members))
        if others and not all(ring.all_integers(self._rows[i].values()) for i in others):
            return from_table(*tables.with_zeros_of(self._visits(others, {})[1], table_of(law)))
        return law

    def _absorbed(self, start: Dist[S], stops: set[int]) -> tuple[dict[int, Ring], Ring, Ring]:
        """Run until a state in `stops`: the weight of each, the expected time, and their denominator.

        The weights add up to less than the denominator if it may never stop.
        """
        weights, total = support_of(start)
        entering = {self._place[by_value(x)]: w for x, w in weights.items()}
        onward = [{} if i in stops else row for i, row in enumerate(self._rows)]
        hopeful = graph.distances(linear.transposed(onward), stops)
        among = sorted(i for i in graph.distances(onward, entering) if i in hopeful and i not in stops)
        visits, scale = self._visits(among, entering)
        arrived = {i: w * scale for i, w in entering.items() if i in stops}
        time: Ring = 0
        for i, v in zip(among, visits, strict=True):
            time = time + v * self._totals[i]
            for j in stops.intersection(self._rows[i]):
                arrived[j] = arrived.get(j, 0) + v * self._rows[i][j]
        return arrived, time, total * scale

    def _keeping_period(self, members: list[int]) -> list[Ring]:
        """Symbolic weights, such that a closed class has its generic period wherever none of them is 0."""
        moves = [(i, j, w) for i in members for j, w in self._rows[i].items()]
        if not any(isinstance(w, Poly) and any(v.judge is None for v in w.degrees()) for _, _, w in moves):
            return []
        # A class that is still one keeps period 1 if every state may stay where it is.
        stays = [w for i, j, w in moves if i == j]
        return stays if len(stays) == len(members) else [w for _, _, w in moves]

    def limit(self, start: Dist[S] | S) -> Dist[S]:
        """The limit of `after(n, start)`. It is refused if that law keeps cycling."""
        omega = self._start(start)
        arrived, _, total = self._absorbed(omega, {i for members in self._closed for i in members})
        reached = [members for members in self._closed if any(i in arrived for i in members)]
        shares = [sum(arrived.get(i, 0) for i in members) for members in reached]
        table = tables.mixed(shares, total, [table_of(self._stationary(members)) for members in reached])
        for members in reached:
            for weight in self._keeping_period(members):
                table = tables.with_zeros_of(weight, table)
        result = from_table(*table)
        period = math.lcm(*(graph.phases(self._rows, members)[0] for members in reached))
        if period > 1 and MarkovChain(self.power(period)).limit(omega) != result:
            raise InvalidValueError(f"from this start the law cycles with period {period}, and has no limit")
        return result

    def _hit(self, targets: PredicateLike[S], start: Dist[S] | S) -> tuple[Number, Number]:
        if isinstance(targets, set | frozenset | list):
            for x in targets:
                self._start(dirac(x))
        values, scale = truths(targets, dict.fromkeys(self.states, 1))
        if not same(scale, 1) or not ring.all_integers(values):
            raise InvalidValueError("the targets must be a set of states or a sharp predicate")
        arrived, time, total = self._absorbed(self._start(start), {i for i, v in enumerate(values) if v})
        return share(sum(arrived.values()), total), share(time, total)

    def hitting_probability(self, targets: PredicateLike[S], start: Dist[S] | S) -> Number:
        """The probability of ever being in one of the targets."""
        return self._hit(targets, start)[0]

    def hitting_time(self, targets: PredicateLike[S], start: Dist[S] | S) -> Any:
        """The expected steps until it is in one of the targets; SymPy's `oo` if it may never be."""
        chance, time = self._hit(targets, start)
        if chance == 1:
            return time
        import sympy

        if holds_unknowns(chance) or not (isinstance(chance, Symbolic) or provisos_of(chance)):
            return sympy.oo
        singular = [sympy.Eq(expression(ratio(form.value)), 0) for form in provisos_of(chance)]
        certain = (expression(time), sympy.Eq(expression(chance), 1))
        return sympy.Piecewise((sympy.nan, sympy.Or(*singular)), certain, (sympy.oo, True))

    def is_reversible(self) -> bool:
        """Whether every stationary law satisfies detailed balance."""
        for members, law in zip(self._closed, self.stationary_laws(), strict=True):
            flow = {i: law[self.states[i]] / ratio(self._totals[i], 1) for i in members}
            for i in members:
                for j, w in self._rows[i].items():
                    if flow[i] * ratio(w, 1) != flow[j] * ratio(self._rows[j].get(i, 0), 1):
                        return False
        return True

    def characteristic_polynomial(self, x: Plain) -> Number:
        """det(x I - P) at a number or a symbol."""
        variable = Variable("x")
        return evaluate(
            linear.characteristic(self._rows, self._totals, variable), {variable: split(exact(x, "x"))}
        )

    def eigenvalues(self) -> dict[Any, int]:
        """Each eigenvalue with its algebraic multiplicity. One that is not rational is a SymPy expression."""
        found = linear.eigenvalues(self._rows, self._totals)
        rational = ordered(x for x in found if not is_sympy(x))
        return {x: found[x] for x in (*rational, *filter(is_sympy, found))}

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
        return self.channel.to_latex(writer)
