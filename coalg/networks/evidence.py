"""Evidence: a likelihood for each combination of some variables' values."""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Sequence
from itertools import product
from typing import Any, NamedTuple

from coalg.exact.errors import ZeroDivisorError, brief
from coalg.exact.limits import check_size
from coalg.exact.polynomial import Poly, Ring
from coalg.exact.symbolic import Number, share
from coalg.kets.dist import Dist
from coalg.kets.multiset import Multiset
from coalg.kets.outcomes import is_labelled
from coalg.kets.predicate import likelihoods
from coalg.networks.factors import Factor
from coalg.networks.variables import Variable


class Evidence(NamedTuple):
    """Likelihoods over one denominator, with the last variable running fastest."""

    names: tuple[str, ...]
    weights: Sequence[Ring]
    total: Ring
    factor: Factor

    @staticmethod
    def of(variables: Sequence[Variable], weights: Sequence[Ring], total: Ring = 1) -> Evidence:
        sizes = {v.name: len(v.states) for v in variables}
        weights = [w if isinstance(w, Poly) else int(w) for w in weights]
        bits = max([w.bit_length() for w in weights])
        return Evidence(tuple(sizes), weights, total, Factor.of(sizes, weights, bits))

    @property
    def is_plain(self) -> bool:
        """Whether it holds no symbols."""
        return Poly not in map(type, (self.total, *self.weights))

    def sharp_place(self) -> int | None:
        """The position of the one value that it leaves its one variable, if it is of that kind."""
        places = [i for i, w in enumerate(self.weights) if w]
        return places[0] if len(self.names) == len(places) == 1 else None

    def values(self) -> list[Number]:
        return [share(w, self.total) for w in self.weights]


def combinations(variables: Sequence[Variable]) -> list[tuple[Any, ...]]:
    """Every combination of some variables' values."""
    check_size(f"a table of {len(variables)} variables", math.prod([len(v.states) for v in variables]))
    return list(product(*[v.states for v in variables]))


def is_one_value(variable: Variable, x: object) -> bool:
    """Whether x is meant as a value of the variable, and not as a function or table over its values."""
    if isinstance(x, Dist | Multiset | frozenset):
        return any(isinstance(state, type(x)) for state in variable.states)
    if isinstance(x, set | list | range) or is_labelled(x):
        return False
    return not callable(x) or (isinstance(x, Hashable) and variable.place(x) is not None)


def on_one(variable: Variable, seen: Any) -> Evidence:
    """The evidence that a variable has one value, or lies in a set, or has these likelihoods."""
    declared = variable.mechanism.states is not None
    if is_one_value(variable, seen):
        if (place := variable.place(seen)) is not None:
            return Evidence.of([variable], [int(i == place) for i in range(len(variable.states))])
        if declared:
            raise variable.no_such_state(seen)
        raise ZeroDivisorError(
            f"the evidence {variable.name!r} = {brief(seen)} has probability 0; "
            f"its values are {brief(variable.states)}"
        )
    if declared and (isinstance(seen, set | frozenset | list) or is_labelled(seen)):
        for x in dict(seen.items()) if is_labelled(seen) else seen:
            if variable.place(x) is None:
                raise variable.no_such_state(x)
    return Evidence.of([variable], *likelihoods(seen, list(variable.states)))


def on_several(variables: Sequence[Variable], likelihood: Callable[..., Any]) -> Evidence:
    """The evidence of a function that takes these variables' values."""
    return Evidence.of(variables, *likelihoods(lambda values: likelihood(*values), combinations(variables)))
