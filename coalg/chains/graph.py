"""The graph of a chain's possible moves. States are numbered, and `edges[i]` lists where i can go."""

import math
from collections.abc import Collection, Iterable, Sequence

Edges = Sequence[Collection[int]]


def distances(edges: Edges, starts: Iterable[int]) -> dict[int, int]:
    """The states that can be reached, each with its least number of steps."""
    found = dict.fromkeys(starts, 0)
    queue = list(found)
    for i in queue:
        for j in edges[i]:
            if j not in found:
                found[j] = found[i] + 1
                queue.append(j)
    return found


def components(edges: Edges) -> list[list[int]]:
    """The strongly connected components, by Kosaraju's two searches, without recursion."""
    finished: list[int] = []
    seen: set[int] = set()
    stack = [(-1, iter(range(len(edges))))]
    while stack:
        for j in stack[-1][1]:
            if j not in seen:
                seen.add(j)
                stack.append((j, iter(edges[j])))
                break
        else:
            finished.append(stack.pop()[0])
    sources: list[list[int]] = [[] for _ in edges]
    for i, targets in enumerate(edges):
        for j in targets:
            sources[j].append(i)
    found = []
    for root in reversed(finished):
        if root in seen:
            seen.remove(root)
            members = [root]
            for i in members:
                new = seen.intersection(sources[i])
                seen -= new
                members += new
            found.append(sorted(members))
    return sorted(found)


def phases(edges: Edges, members: list[int]) -> tuple[int, dict[int, int]]:
    """The period of a closed class, and each state's place in the cycle."""
    level = distances(edges, members[:1])
    period = math.gcd(*{level[i] + 1 - level[j] for i in members for j in edges[i]})
    return period, {i: level[i] % period for i in members}
