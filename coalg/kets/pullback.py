"""A predicate pulled back along a channel that has no finite domain."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from coalg.exact.symbolic import Number
from coalg.kets import averages
from coalg.kets.dist import Dist, formula_of, support_of
from coalg.kets.outcomes import unhashable
from coalg.kets.predicate import Predicate, check_labels
from coalg.prover.core.run import current_run


class PullBack:
    """x -> channel(x).prob(test), which keeps its values so that pulling back n times takes n steps."""

    def __init__(self, channel: Callable[[Any], Dist[Any]], test: Predicate[Any]) -> None:
        self.channel, self.test = channel, test
        self.known: dict[Any, Number] = {}

    def __call__(self, x: Any) -> Number:
        if current_run() or unhashable([x]):  # a kept value would not tell the proof what it assumed
            return self.channel(x).expect(self.test)  # type: ignore[no-any-return]
        if x in self.known:
            return self.known[x]
        # Go down the nested pull-backs for the rows that are needed, and come back up with the values.
        levels = []
        level: Callable[[Any], Any] = self
        needed = {x: 0}
        while isinstance(level, PullBack):
            rows = {y: level.channel(y) for y in needed if y not in level.known}
            if not rows:
                break
            levels.append((level, rows))
            if isinstance(level := level.test._function, PullBack):
                needed = {y: 0 for row in rows.values() for y in row._support()[0]}
        for level, rows in reversed(levels):
            for y, row in rows.items():
                level.known[y] = level.validity(row)
        return self.known[x]

    def validity(self, row: Dist[Any]) -> Number:
        if formula_of(row):  # it may need no table
            return row.expect(self.test)  # type: ignore[no-any-return]
        weights, _ = table = support_of(row)
        check_labels(self.test, weights)
        return averages.validity(table, [self.test(y) for y in weights])
