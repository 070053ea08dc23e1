"""Factors, and variable elimination on them.

A factor is an array of ring elements, integers or polynomials, with one axis for each of its variables. It
stands for a function up to a constant, so nothing is divided until the end. opt_einsum chooses the order.
"""

from __future__ import annotations

import math
import random
from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from coalg.exact.limits import check_size
from coalg.exact.polynomial import Ring
from coalg.exact.switch import definition

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

Array: TypeAlias = "NDArray[np.object_]"

_PRODUCTS_PER_ENTRY = 50
"""How many multiplications one step may take, for each entry that the limits allow a table."""
_WORTH_SEARCHING = 30_000
"""The multiplications that take about as long as one more search for an order."""


class Factor(NamedTuple):
    """A function of some variables, each of which has two values or more."""

    names: tuple[str, ...]
    array: Array
    bits: int
    """About the length of its longest entry."""

    @staticmethod
    def of(sizes: Mapping[str, int], entries: Sequence[Ring], bits: int) -> Factor:
        """The factor with these entries, in which the last variable runs fastest."""
        import numpy as np

        axes = {name: size for name, size in sizes.items() if size > 1}
        return Factor(tuple(axes), np.fromiter(entries, object, len(entries)).reshape([*axes.values()]), bits)

    def at(self, fixed: Mapping[str, int]) -> Factor:
        """The function of the other variables, when these have the values at these positions."""
        if fixed.keys().isdisjoint(self.names):
            return self
        index = tuple([fixed.get(name, slice(None)) for name in self.names])
        names = tuple([name for name in self.names if name not in fixed])
        return Factor(names, self.array[(*index, ...)], self.bits)

    def summed_to(self, kept: Collection[str]) -> Factor:
        """The sum over all its variables but these."""
        if not (axes := tuple([i for i, name in enumerate(self.names) if name not in kept])):
            return self
        names = tuple([name for name in self.names if name in kept])
        return Factor(names, self.array.sum(axes, keepdims=True).squeeze(axes), self.bits)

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
    """The product of two factors, summed over all their variables but these."""
    first, second = first.summed_to({*kept, *second.names}), second.summed_to({*kept, *first.names})
    shared = [name for name in first.names if name in second.names]
    both, summed = [name for name in shared if name in kept], [name for name in shared if name not in kept]
    left, right = ([name for name in f.names if name not in shared] for f in (first, second))
    array = matrix_products(first.arranged(both, left, summed), second.arranged(both, summed, right))
    names, sizes = (*both, *left, *right), sizes_in([first, second])
    return Factor(names, array.reshape([sizes[name] for name in names]), first.bits + second.bits)


class _Step(NamedTuple):
    """Join two factors, which are numbered in order of appearance, into a new one."""

    first: int
    second: int
    kept: frozenset[str]
    products: int
    entries: int
    bits: int


def _steps(factors: Sequence[Factor], kept: Collection[str], path: Sequence[Sequence[int]]) -> list[_Step]:
    sizes, scopes, bits = sizes_in(factors), [frozenset(f.names) for f in factors], [f.bits for f in factors]
    uses = Counter([*kept, *(name for scope in scopes for name in scope)])
    steps = []
    for i, j in path:
        for name in scopes[i] & scopes[j]:
            uses[name] -= 1
        union = scopes[i] | scopes[j]
        scopes.append(frozenset([name for name in union if uses[name] > 1]))
        bits.append(bits[i] + bits[j])
        products, entries = (math.prod([sizes[name] for name in scope]) for scope in (union, scopes[-1]))
        steps.append(_Step(i, j, scopes[-1], products, entries, bits[-1]))
    return steps


def _work(steps: Sequence[_Step]) -> int:
    return sum([step.products * (1 + step.bits // 256) for step in steps])


def _plan(factors: Sequence[Factor], kept: Collection[str]) -> list[_Step]:
    """An order in which to join two or more factors. One that passes the limits is refused."""
    from opt_einsum.paths import ssa_greedy_optimize

    # Numbers for names, as the order of a set of strings changes from one process to the next.
    sizes = sizes_in(factors)
    number = {name: i for i, name in enumerate(sizes)}
    problem: Any = (
        [frozenset([number[name] for name in f.names]) for f in factors],
        frozenset([number[name] for name in kept if name in number]),
        dict(enumerate(sizes.values())),
    )
    best = _steps(factors, kept, ssa_greedy_optimize(*problem))
    noise = random.Random(0)

    def shaken(size: int, first: int, second: int, *_: object) -> float:
        return math.log(size) - weight * math.log(first + second) + noise.gauss(0, 0.1)

    for attempt in range(1, min(24, 1 + 4000 // len(factors))):
        if _work(best) < _WORTH_SEARCHING * attempt * (1 + len(factors) // 30):
            break
        weight = noise.uniform(0.5, 1.2)
        best = min(best, _steps(factors, kept, ssa_greedy_optimize(*problem, cost_fn=shaken)), key=_work)
    for step in best:
        if step.products > 1000 or step.bits > 1000:
            what = f"this query, which links {len(step.kept)} variables in one factor,"
            check_size(what, step.entries, step.bits)
            check_size(what, step.products // _PRODUCTS_PER_ENTRY)
    return best


def eliminations(factors: Sequence[Factor], kept: Collection[str]) -> Iterator[tuple[list[Factor], Factor]]:
    """Each step of variable elimination: the factors that it joins, and what it makes of them."""
    live = dict(enumerate(factors or [Factor.of({}, [1], 1)]))
    for place, step in enumerate(_plan(factors, kept) if len(factors) > 1 else [], len(live)):
        first, second = live.pop(step.first), live.pop(step.second)
        live[place] = _joined(first, second, step.kept)
        yield [first, second], live[place]
    (last,) = live.values()
    yield [last], last.summed_to(kept)


def eliminated(factors: Sequence[Factor], kept: Collection[str] = ()) -> Factor:
    """The product of some factors, summed over all their variables but these."""
    for _, result in eliminations(factors, kept):  # noqa: B007
        pass
    return result
