"""The order of variable elimination, and its cost. cotengrust's randomised greedy search finds it."""

import math
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from coalg.exact.limits import check_size

_PRODUCTS_PER_ENTRY = 50
"""How many multiplications one step may take, for each entry that the limits allow a table."""
_TRIAL = 150
"""The work of one trial of the search, for each factor."""


class Step(NamedTuple):
    """Join two factors into a new one. All are numbered in order of appearance."""

    first: int
    second: int
    kept: frozenset[str]
    products: int
    entries: int
    bits: int
    work: int
    """Its time, in products of short integers."""


class Problem(NamedTuple):
    """The variables and lengths of two or more factors, in which each variable is shared or kept."""

    scopes: Sequence[Collection[str]]
    bits: Sequence[int]
    sizes: Mapping[str, int]
    kept: Collection[str]

    def _steps(self, path: Sequence[Sequence[int]]) -> list[Step]:
        scopes, bits, size = list(map(frozenset, self.scopes)), list(self.bits), self.sizes.__getitem__
        uses = Counter([*self.kept, *(name for scope in scopes for name in scope)])
        steps = []
        for i, j in path:
            union, shared = scopes[i] | scopes[j], scopes[i] & scopes[j]
            for name in shared:
                uses[name] -= 1
            scopes.append(union.difference([name for name in shared if uses[name] == 1]))
            bits.append(bits[i] + bits[j])
            products, entries = math.prod(map(size, union)), math.prod(map(size, scopes[-1]))
            work = products * (1 + bits[i] * bits[j] // 40_000 + bits[-1] // 1000) + 3 * entries
            steps.append(Step(i, j, scopes[-1], products, entries, bits[-1], work))
        return steps

    def _search(self, trials: int, seed: int) -> list[Step]:
        from cotengrust import optimize_random_greedy_track_flops

        letter = {name: chr(0x10000 + i) for i, name in enumerate(self.sizes)}  # it takes single characters
        path, _ = optimize_random_greedy_track_flops(  # type: ignore[call-arg]
            [[letter[name] for name in scope] for scope in self.scopes],
            [letter[name] for name in self.kept if name in letter],
            {letter[name]: size for name, size in self.sizes.items()},
            trials,
            max_neighbors=200,
            seed=seed,
            use_ssa=True,
        )
        return self._steps(path)

    def plan(self) -> list[Step]:
        """The steps to take. The search goes on while it costs little beside them; a wide one is refused."""
        best, count = self._search(1, 0), len(self.scopes)
        for attempt in range(1, 9):
            trials = min(2**attempt, 32)
            if _work(best) < _TRIAL * count * trials * attempt or count * trials > 20_000:
                break
            best = min(best, self._search(trials, attempt), key=_work)
        for step in best:
            if step.work > 1000 or step.bits > 1000:
                what = f"this query, which links {len(step.kept)} variables in one factor,"
                check_size(what, step.entries, step.bits)
                check_size(what, step.products // _PRODUCTS_PER_ENTRY)
        return best


def _work(steps: Sequence[Step]) -> int:
    return sum([step.work for step in steps])
