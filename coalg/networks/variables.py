"""One variable of a network: how it is defined, and its table."""

from __future__ import annotations

import graphlib
import heapq
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import product
from typing import Any, NamedTuple, TypeAlias

from coalg.exact import ring
from coalg.exact.errors import InvalidTypeError, InvalidValueError, TooLargeError, brief
from coalg.exact.limits import check_size
from coalg.exact.polynomial import Poly, Ring
from coalg.exact.quotients import divided
from coalg.kets.channel import Channel, ChannelLike
from coalg.kets.dist import Dist, DistLike, as_dist, support_of
from coalg.kets.distribution import Distribution
from coalg.kets.order import ordered
from coalg.kets.outcomes import distinct, find, like
from coalg.networks.factors import Factor
from coalg.prover.core.run import Run

Definition: TypeAlias = (
    DistLike | Callable[..., DistLike] | tuple[str | Sequence[str], ChannelLike | Callable[..., DistLike]]
)
"""A distribution; a function whose parameters name the parents; or a pair (parents, channel)."""


class Mechanism(NamedTuple):
    """How a variable depends on its parents."""

    parents: tuple[str, ...]
    row: Callable[..., DistLike]
    """Its law, from the parents' values as separate arguments."""
    states: tuple[Any, ...] | None = None
    """Its values, if they were declared."""


def unknown(name: object, known: Iterable[str], user: str = "") -> InvalidValueError:
    """The error for a name that is no variable's."""
    names = list(known)
    from difflib import get_close_matches

    near = get_close_matches(name, names, 1) if isinstance(name, str) else []
    hint = f"did you mean {near[0]!r}?" if near else f"the variables are {brief(names)}"
    return InvalidValueError(f"there is no variable named {brief(name)}{user}; {hint}")


def names_in(names: str | Iterable[str], what: str) -> tuple[str, ...]:
    """One name or several, as a tuple."""
    found = tuple(names) if isinstance(names, Iterable) and not isinstance(names, str) else (names,)
    for name in found:
        if not isinstance(name, str):
            raise InvalidTypeError(f"{what} must be names of variables, and {brief(name)} is not a string")
    return found


def named_by(f: Callable[..., Any], what: str) -> tuple[tuple[str, ...], Callable[..., Any]]:
    """The variables that a function's parameters name, and the function with those as positional arguments.

    A parameter with a default names none, so `lambda x, t=t: ...` works in a loop.
    """
    if isinstance(f, Channel) or not callable(f):
        raise InvalidTypeError(f"{what} must be a function whose parameters name variables, not {brief(f)}")
    import inspect

    try:
        parameters = list(inspect.signature(f).parameters.values())
    except ValueError:
        raise InvalidTypeError(f"the parameters of {what} cannot be read; wrap it in a lambda") from None
    if any(p.kind in (p.VAR_POSITIONAL, p.VAR_KEYWORD) for p in parameters):
        raise InvalidTypeError(f"each parameter of {what} must name one variable, which * and ** do not")
    needed = [p for p in parameters if p.default is p.empty]
    names, n = tuple(p.name for p in needed), sum(p.kind != p.KEYWORD_ONLY for p in needed)
    if n == len(names):
        return names, f
    return names, lambda *values: f(*values[:n], **dict(zip(names[n:], values[n:], strict=True)))


def mechanism_of(name: str, definition: Definition) -> Mechanism:
    """Read any form of a variable's definition."""
    if isinstance(definition, tuple) and len(definition) == 2:
        parents, rows = names_in(definition[0], f"the parents of {name!r}"), definition[1]
        if callable(rows) and not isinstance(rows, Channel):
            return Mechanism(parents, rows)
        channel: Channel[Any, Any] = Channel(rows)
        return Mechanism(parents, channel if len(parents) == 1 else lambda *values: channel(values))
    if isinstance(definition, Channel):
        raise InvalidTypeError(f"a channel does not name its parents; define {name!r} as (parents, channel)")
    if isinstance(definition, Distribution) and not isinstance(definition, Dist):
        raise InvalidTypeError(f"{name!r} needs a finite Dist, not {brief(definition)}")
    if callable(definition):
        return Mechanism(*named_by(definition, f"the definition of {name!r}"))
    law = as_dist(definition, f"the variable {name!r}")
    return Mechanism((), lambda: law)


def parents_first(mechanisms: Mapping[str, Mechanism]) -> list[str]:
    """The names in the order given, except that each waits for its parents."""
    for name, mechanism in mechanisms.items():
        for parent in mechanism.parents:
            if parent not in mechanisms:
                raise unknown(parent, mechanisms, f", which {name!r} has as a parent")
        if len(set(mechanism.parents)) < len(mechanism.parents):
            raise InvalidValueError(f"{name!r} has the same parent twice")
    sorter = graphlib.TopologicalSorter({name: m.parents for name, m in mechanisms.items()})
    try:
        sorter.prepare()
    except graphlib.CycleError as error:
        cycle = [brief(name) for name in error.args[1]]
        shown = cycle if len(cycle) <= 10 else [*cycle[:5], "...", *cycle[-2:]]
        raise InvalidValueError(f"a network cannot have a cycle: {' -> '.join(shown)}") from None
    place = {name: i for i, name in enumerate(mechanisms)}
    ready: list[tuple[int, str]] = []
    order = []
    while sorter.is_active():
        for name in sorter.get_ready():
            heapq.heappush(ready, (place[name], name))
        order.append(heapq.heappop(ready)[1])
        sorter.done(order[-1])
    return order


def assignment(names: Sequence[str], values: Sequence[Any]) -> str:
    """Some variables with their values, for a message."""
    return ", ".join(f"{brief(name)} = {brief(x)}" for name, x in zip(names, values, strict=True))


class Variable:
    """A variable with its table: a row for each combination of its parents' values.

    Parents that depend on each other have combinations that cannot occur, and a definition need not work on
    those. Where it raises, the row is a gap, and the network checks that no gap is reached.
    """

    def __init__(self, name: str, mechanism: Mechanism, parents: Sequence[Variable]) -> None:
        self.name, self.mechanism, self.parents = name, mechanism, mechanism.parents
        self.inputs = [parent.states for parent in parents]
        count = math.prod(map(len, self.inputs))
        what = f"the table of {name!r}, with its {len(parents)} parents,"
        check_size(what, count)
        self.gaps: dict[int, Exception] = {}
        self.rows: list[Dist[Any] | None] = []
        for values in product(*self.inputs):
            self._add_row(values)
        tables = [({}, 1) if row is None else support_of(row) for row in self.rows]

        found = distinct([*(mechanism.states or ()), *(x for weights, _ in tables for x in weights)], what)
        self.states: tuple[Any, ...] = mechanism.states or tuple(found if Run.live else ordered(found))
        self._places = like(found, [(x, i) for i, x in enumerate(self.states)])
        if len(found) > len(self.states):
            raise self.no_such_state(next(x for x in found if self.place(x) is None))
        self.total = ring.lcm([total for _, total in tables])
        check_size(what, count * len(found), self.total.bit_length())
        entries: list[Ring] = [0] * (count * len(found))
        for start, (weights, total) in enumerate(tables):
            scale = divided(self.total, total)
            for x, weight in weights.items():
                entries[start * len(found) + find(self._places, x)] = weight * scale
        self.is_plain = not isinstance(self.total, Poly) and ring.all_integers(entries)
        sizes = dict(zip((*self.parents, name), map(len, (*self.inputs, self.states)), strict=True))
        self.factor = Factor.of(sizes, entries, self.total.bit_length())

    def _add_row(self, values: tuple[Any, ...]) -> None:
        try:
            self.rows.append(as_dist(self.mechanism.row(*values), f"the law of {self.name!r}"))
        except (ArithmeticError, LookupError, TypeError, ValueError) as error:
            at = f" at {assignment(self.parents, values)}" if values else ""
            error.add_note(f"in the definition of {self.name!r}{at}")
            if isinstance(error, TooLargeError) or not self.parents:
                raise
            self.gaps[len(self.rows)] = error
            self.rows.append(None)
            if len(self.gaps) == math.prod(map(len, self.inputs)):
                raise self.gaps[0] from None

    def place(self, x: object) -> int | None:
        """The position of a value among its states."""
        return find(self._places, x)  # type: ignore[no-any-return]

    def no_such_state(self, x: object) -> InvalidValueError:
        """The error for a value that is none of its states."""
        return InvalidValueError(f"{self.name!r} has no state {brief(x)}, only {brief(self.states)}")

    def table(self) -> dict[tuple[Any, ...], Dist[Any]]:
        """Its rows, by the tuple of its parents' values."""
        return {x: row for x, row in zip(product(*self.inputs), self.rows, strict=True) if row is not None}
