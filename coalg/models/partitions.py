"""The restaurant's laws of integer partitions and of set partitions, in closed form."""

from __future__ import annotations

import math
from collections import Counter
from typing import TYPE_CHECKING, Any

from coalg.exact import ring
from coalg.exact.errors import InvalidValueError, brief
from coalg.exact.integers import arrangements, partition_count, product
from coalg.exact.limits import check_size
from coalg.exact.polynomial import Ring
from coalg.exact.rational import ZERO
from coalg.exact.symbolic import Number
from coalg.kets.table import ClosedForm, Weights
from coalg.models.seating import Sizes, sizes_key

if TYPE_CHECKING:
    from coalg.models.restaurant import CRP


class Partitions(ClosedForm):
    """A partition's probability is one seating's, times the number of seatings with those sizes."""

    def __init__(self, crp: CRP, n: int) -> None:
        self.crp, self.n = crp, n

    def chance(self, outcome: Any) -> Number:
        sizes = sizes_key(outcome, "a partition")
        if list(sizes) != sorted(sizes, reverse=True):
            raise InvalidValueError(
                f"a partition lists its sizes in decreasing order, unlike {brief(outcome)}"
            )
        if sum(sizes) != self.n:
            return ZERO
        one = self.crp.eppf(sizes)
        return one * (arrangements(sizes) // product([math.factorial(m) for m in Counter(sizes).values()]))

    def table(self) -> tuple[Weights, Ring]:
        crp, n = self.crp, self.n
        most = min(crp._most_tables or n, n)
        crp._check_table("this table of partitions", partition_count(n, most), n)
        if most <= 1:
            return {(n,) * most: 1}, 1
        blocks = [0, *ring.risings(crp._unit - crp._a, n - 1, crp._unit)]
        opened = [1, *ring.risings(crp._t + crp._a, most - 1, crp._a)]
        ones = [(1,) * k for k in range(most + 1)]
        table: Weights = {}
        comb = math.comb

        def extend(parts: Sizes, left: int, last: int, repeats: int, ways: int, weight: Ring) -> None:
            """Every partition that starts with these parts, of which the last `repeats` are `last`."""
            if (k := len(parts) + left) <= most:
                table[parts + ones[left]] = ways * weight * opened[k]
            if (room := most - len(parts)) > 0:
                for m in range(max(2, -(-left // room)), (last if last < left else left) + 1):
                    times = repeats + 1 if m == last else 1
                    extend((*parts, m), left - m, m, times, ways * comb(left, m) // times, weight * blocks[m])

        extend((), n, n, 0, 1, 1)
        return table, crp._total(n)

    def describe(self) -> str:
        return f"{self.crp!r}.partitions({brief(self.n)})"


class SetPartitions(ClosedForm):
    def __init__(self, crp: CRP, n: int) -> None:
        self.crp, self.n = crp, n

    def chance(self, outcome: Any) -> Number:
        shaped = isinstance(outcome, tuple) and all(isinstance(block, tuple) and block for block in outcome)
        members = [i for block in outcome for i in block] if shaped else []
        if (
            not shaped
            or not all(hasattr(i, "__index__") for i in members)
            or sorted(members) != list(range(len(members)))
            or outcome != tuple(sorted(tuple(sorted(block)) for block in outcome))
        ):
            raise InvalidValueError(
                f"a set partition is a sorted tuple of sorted tuples of customers counted from 0, "
                f"such as ((0, 2), (1,)), not {brief(outcome)}"
            )
        return self.crp.eppf([len(block) for block in outcome]) if len(members) == self.n else ZERO

    def table(self) -> tuple[Weights, Ring]:
        crp, n = self.crp, self.n
        most = min(crp._most_tables or n, n)
        stirling = [1]
        for _ in range(min(n, 70)):
            stirling = [
                k * a + b for k, (a, b) in enumerate(zip([*stirling, 0], [0, *stirling], strict=True))
            ]
        check_size("this table of set partitions", max(n, sum(stirling[: most + 1])))
        if most == 1:
            return {(tuple(range(n)),): 1}, 1
        table: Weights = {(): 1}
        for i in range(n):
            joining = [crp._step(i, 0, m)[0] for m in range(i + 1)]
            opening = [crp._step(i, k, 0)[0] for k in range(i + 1)]
            grown: Weights = {}
            for blocks, weight in table.items():
                for j, block in enumerate(blocks):
                    grown[(*blocks[:j], (*block, i), *blocks[j + 1 :])] = weight * joining[len(block)]
                if len(blocks) < most:
                    grown[(*blocks, (i,))] = weight * opening[len(blocks)]
            table = grown
        return table, crp._total(n)

    def describe(self) -> str:
        return f"{self.crp!r}.set_partitions({brief(self.n)})"
