"""Exact answers from a network's variables and evidence. Only what a query depends on is multiplied."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from coalg.exact.errors import InvalidValueError, ZeroDivisorError, brief
from coalg.exact.polynomial import Ring, is_zero
from coalg.kets import tables
from coalg.kets.dist import Dist, with_table
from coalg.kets.outcomes import tally
from coalg.networks import kernels as kernels  # it attaches itself
from coalg.networks.evidence import Evidence, combinations
from coalg.networks.factors import Factor, eliminated, linked
from coalg.networks.variables import Mechanism, Variable, parents_first


class Posterior:
    """Some variables, parents first, and the evidence on them."""

    def __init__(self, variables: Mapping[str, Variable], evidence: Sequence[Evidence] = ()) -> None:
        self.variables, self.evidence = variables, tuple(evidence)
        self.observed = tuple(dict.fromkeys(name for e in evidence for name in e.names))
        self.fixed = {e.names[0]: place for e in evidence if (place := e.sharp_place()) is not None}
        """The position of each variable that the evidence leaves one value."""

    def ancestors(self, names: Iterable[str]) -> list[Variable]:
        """These variables and all that they depend on, parents first."""
        found: set[str] = set()
        pending = list(names)
        while pending:
            if (name := pending.pop()) not in found:
                found.add(name)
                pending += self.variables[name].parents
        return [variable for name, variable in self.variables.items() if name in found]

    def factors(self, variables: Sequence[Variable]) -> list[Factor]:
        """The tables of these variables, and the evidence, at the values that are known."""
        sources: list[Variable | Evidence] = [*variables, *self.evidence]
        return [source.factor.at(self.fixed) for source in sources]

    def is_plain(self, variables: Sequence[Variable]) -> bool:
        """Whether these variables and the evidence hold no symbols."""
        return all(v.is_plain for v in variables) and all(e.is_plain for e in self.evidence)

    def impossible(self) -> ZeroDivisorError:
        return ZeroDivisorError(f"the evidence on {brief(list(self.observed))} has probability 0")

    def check_possible(self) -> None:
        """Refuse evidence of probability 0."""
        variables = self.ancestors(self.observed)
        if not self.is_plain(variables):
            factors = self.factors(variables)
        elif self._has_witness(variables):
            return
        else:
            factors = [factor.support() for factor in self.factors(variables)]
        if not eliminated(factors, ()).array.item():
            raise self.impossible()

    def _has_witness(self, variables: Sequence[Variable]) -> bool:
        """Whether taking each variable's likeliest value in turn meets the evidence, as it mostly does."""
        chosen = dict(self.fixed)
        likelihoods = {e.factor.names: e.factor.array for e in self.evidence}
        for variable in variables:
            row = variable.factor.at(chosen)
            if row.names:
                weights = row.array * likelihoods.get(row.names, 1)
                chosen[variable.name] = int(weights.argmax())
            if not row.array.item(chosen[variable.name] if row.names else 0):
                return False
        return all(e.factor.at(chosen).array.item() for e in self.evidence)

    def weights(self, names: Sequence[str]) -> tuple[list[Ring], list[Variable]]:
        """The unnormalised law of different variables over their `combinations`, and the variables used.

        The evidence must be possible.
        """
        variables = self.ancestors([*names, *self.observed])
        factors = self.factors(variables)
        if self.is_plain(variables):  # with symbols, the rest says for which values the evidence is possible
            factors = [factors[i] for i in linked([f.names for f in factors], names)]
        for name in names:
            if name in self.fixed:
                size = len(self.variables[name].states)
                factors.append(Factor.of({name: size}, [int(i == self.fixed[name]) for i in range(size)], 1))
        return eliminated(factors, names).entries(names), variables

    def check_gaps(self, variable: Variable) -> None:
        """Raise what the definition of one more variable raised, if its parents can have those values."""
        parents = [self.variables[name] for name in variable.parents]
        if self.is_plain(parents):  # their own tables mostly rule a gap out, without their ancestors'
            nearby = eliminated([v.factor.support() for v in parents], variable.parents)
            if not any(map(nearby.entries(variable.parents).__getitem__, variable.gaps)):
                return
        weights, _ = self.weights(variable.parents)
        for place, error in variable.gaps.items():
            if weights[place]:
                raise error

    def joint(self, names: Sequence[str]) -> Dist[tuple[Any, ...]]:
        """The law of the tuple of some variables, of which one may be named twice."""
        different = list(dict.fromkeys(names))
        outcomes = combinations([self.variables[name] for name in different])
        if len(different) < len(names):
            outcomes = [tuple([x[different.index(name)] for name in names]) for x in outcomes]
        weights, variables = self.weights(different)
        possible = [i for i, w in enumerate(weights) if not is_zero(w)]
        found = tally([outcomes[i] for i in possible], [weights[i] for i in possible])
        table = tables.normalised(found, self.impossible)
        sources: list[Variable | Evidence] = [*variables, *self.evidence]
        for source in sources:
            table = tables.with_zeros_of(source.total, table)
        return with_table(*table)

    def separated(self, first: Collection[str], second: Collection[str], given: Collection[str]) -> bool:
        """Whether `given` and the sharp evidence cut every path in the ancestors' moral graph."""
        cut = {*given, *self.fixed}
        variables = self.ancestors([*first, *second, *given, *self.observed])
        scopes = [(*v.parents, v.name) for v in variables] + [e.names for e in self.evidence]
        reached = {name for i in linked([set(scope) - cut for scope in scopes], first) for name in scopes[i]}
        return (reached - cut).isdisjoint(second)


def built(mechanisms: Mapping[str, Mechanism], earlier: Mapping[str, Variable]) -> dict[str, Variable]:
    """The variables, parents first. An earlier table is kept if nothing that it was made from has changed."""
    if not mechanisms:
        raise InvalidValueError("a network needs at least one variable")
    variables: dict[str, Variable] = {}
    for name in parents_first(mechanisms):
        mechanism, variable = mechanisms[name], earlier.get(name)
        parents = [variables[parent] for parent in mechanism.parents]
        if not (
            variable and variable.mechanism is mechanism and variable.inputs == [p.states for p in parents]
        ):
            variable = Variable(name, mechanism, parents)
        if variable.gaps:
            Posterior(variables).check_gaps(variable)
        variables[name] = variable
    return variables
