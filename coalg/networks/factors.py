"""Factors, and variable elimination on them.

A factor is an array of ring elements, integers or polynomials, with one axis for each of its variables. It
stands for a function up to a constant, so nothing is divided until the end.
"""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from coalg.exact.polynomial import Poly, Ring
from coalg.exact.switch import definition
from coalg.networks.order import Problem

if TYPE_CHECKING:
    from numpy.typing import NDArray

Array: TypeAlias = "NDArray[Any]"


class Factor(NamedTuple):
    """A function of some variables, each of which has two values or more."""

    names: tuple[str, ...]
    array: Array
    bits: int
    """About the length of its longest entry."""
    mask: Array | None = None
    """Where it is not 0, if it is known to hold integers of which some are."""

    @staticmethod
    def of(sizes: Mapping[str, int], entries: Sequence[Ring], bits: int) -> Factor:
        """The factor with these entries, in which the last variable runs fastest."""
        import numpy as np

        axes = {name: size for name, size in sizes.items() if size > 1}
        array = np.fromiter(entries, object, len(entries)).reshape([*axes.values()])
        has_zeros = Poly not in map(type, entries) and not all(entries)
        return Factor(tuple(axes), array, bits, array.astype(bool) if has_zeros else None)

    def at(self, fixed: Mapping[str, int]) -> Factor:
        """The function of the other variables, when these have the values at these positions."""
        if fixed.keys().isdisjoint(self.names):
            return self
        index: Any = (*[fixed.get(name, slice(None)) for name in self.names], ...)
        names = tuple([name for name in self.names if name not in fixed])
        return Factor(names, self.array[index], self.bits, None if self.mask is None else self.mask[index])

    def summed_to(self, kept: Collection[str]) -> Factor:
        """The sum over all its variables but these."""
        if not (axes := tuple([i for i, name in enumerate(self.names) if name not in kept])):
            return self
        names = tuple([name for name in self.names if name in kept])
        return Factor(names, self.array.sum(axes, self.array.dtype, keepdims=True).squeeze(axes), self.bits)

    def support(self) -> Factor:
        """Where a factor of integers is not 0. Sums and products of these are "or" and "and"."""
        return Factor(self.names, self.array.astype(bool) if self.mask is None else self.mask, 0)

    def entries(self, names: Sequence[str]) -> list[Ring]:
        """Its entries, with the last of these variables running fastest."""
        flat = self.arranged([name for name in names if name in self.names]).tolist()
        return [x if isinstance(x, Poly) else int(x) for x in flat]

    def arranged(self, *groups: Sequence[str]) -> Array:
        """Its entries, with one axis for each group of its variables."""
        sizes = dict(zip(self.names, self.array.shape, strict=True))
        turned = self.array.transpose([self.names.index(name) for group in groups for name in group])
        return turned.reshape([math.prod([sizes[name] for name in group]) for group in groups])


def sizes_in(factors: Sequence[Factor]) -> dict[str, int]:
    """How many values each variable of these factors has."""
    return {name: size for f in factors for name, size in zip(f.names, f.array.shape, strict=True)}


def linked(scopes: Sequence[Collection[str]], names: Collection[str]) -> list[int]:
    """The positions of the sets of variables that a chain of shared ones joins to one of these."""
    holders: dict[str, list[int]] = {}
    for i, scope in enumerate(scopes):
        for name in scope:
            holders.setdefault(name, []).append(i)
    found: set[int] = set()
    pending = list(names)
    while pending:
        for i in holders.pop(pending.pop(), ()):
            if i not in found:
                found.add(i)
                pending += scopes[i]
    return sorted(found)


@definition
def matrix_products(left: Array, right: Array) -> Array:
    """The product of each matrix of one stack with its fellow in the other."""
    return left @ right


def _joined(first: Factor, second: Factor, kept: Collection[str]) -> Factor:
    """The product of two factors, summed over the shared variables that are not kept."""
    mine, theirs = (dict(zip(f.names, f.array.shape, strict=True)) for f in (first, second))
    both = [name for name in mine if name in theirs and name in kept]
    summed = [name for name in mine if name not in kept]
    left, right = [name for name in mine if name not in theirs], [name for name in theirs if name not in mine]
    array = matrix_products(first.arranged(both, left, summed), second.arranged(both, summed, right))
    names, sizes = (*both, *left, *right), mine | theirs
    return Factor(names, array.reshape([sizes[name] for name in names]), first.bits + second.bits)


def eliminations(factors: Sequence[Factor], kept: Collection[str]) -> Iterator[tuple[list[Factor], Factor]]:
    """Each step of variable elimination: the factors that it joins, and what it makes of them."""
    factors = factors or [Factor.of({}, [1], 1)]
    uses = Counter([*kept, *(name for factor in factors for name in factor.names)])
    shared = {name for name, count in uses.items() if count > 1}
    live = {}
    for place, factor in enumerate(factors):
        live[place] = factor.summed_to(shared)
        if live[place] is not factor:
            yield [factor], live[place]
    problem = Problem([f.names for f in live.values()], [f.bits for f in factors], sizes_in(factors), kept)
    for place, step in enumerate(problem.plan() if len(live) > 1 else [], len(live)):
        first, second = live.pop(step.first), live.pop(step.second)
        live[place] = _joined(first, second, step.kept)
        yield [first, second], live[place]
    (last,) = live.values()
    yield [last], last


@definition
def eliminated(factors: Sequence[Factor], kept: Collection[str]) -> Factor:
    """The product of some factors, summed over all their variables but these."""
    for _, result in eliminations(factors, kept):  # noqa: B007
        pass
    return result
