"""The coarsest bisimulation: the fewest blocks such that the states of one block agree on the probability of
moving into each block.

Blocks are split by the chance of entering another. The largest part of a split block never has to split
others, as in Hopcroft's method, so each move is read a logarithmic number of times.
"""

import math
from collections.abc import Iterable
from typing import Any

from coalg.chains.moves import Moves, Row
from coalg.exact.symbolic import share
from coalg.kets.outcomes import tally


def grouped(keys: Iterable[Any], states: Iterable[int]) -> list[list[int]]:
    """The states that have equal keys. In a proof, each comparison of two is a question."""
    return list(tally(keys, ([i] for i in states)).values())


def _by_chance(moves: Any, weights: Any) -> list[list[int]]:
    if not moves.is_plain:
        return grouped([share(w, moves.totals[i]) for i, w in weights.items()], weights)
    groups: dict[tuple[int, int], list[int]] = {}
    for i, w in weights.items():
        common = math.gcd(w, total := moves.totals[i])
        groups.setdefault((w // common, total // common), []).append(i)
    return list(groups.values())


def coarsest(moves: Moves, observed: list[list[int]]) -> list[list[int]]:
    """The blocks of the coarsest bisimulation that keeps these groups of states apart."""
    columns = moves.arrivals(range(len(moves.rows)))
    blocks = [set(members) for members in sorted(observed, key=len, reverse=True)]
    block_of = {i: k for k, members in enumerate(blocks) for i in members}
    pending = list(range(1, len(blocks)))
    while pending:
        entering: dict[int, Row] = {}
        for j in blocks[pending.pop()]:
            for i, w in columns[j].items():
                weights = entering.setdefault(block_of[i], {})
                weights[i] = weights.get(i, 0) + w
        for k, weights in entering.items():
            if len(blocks[k]) == 1:
                continue
            blocks[k].difference_update(weights)
            parts = [blocks[k], *map(set, _by_chance(moves, weights))]
            blocks[k], *others = sorted(filter(None, parts), key=len, reverse=True)
            for members in others:
                block_of.update(dict.fromkeys(members, len(blocks)))
                pending.append(len(blocks))
                blocks.append(members)
    return sorted(map(sorted, blocks))
