"""The graph of a chain's possible moves. States are numbered, and `edges[i]` lists where i can go."""

import math
import sys
from collections.abc import Collection, Container, Iterable, Mapping, Sequence

Edges = Sequence[Collection[int]] | Mapping[int, Collection[int]]


def distances(edges: Edges, starts: Iterable[int], stops: Container[int] = ()) -> dict[int, int]:
    """The states that can be reached without leaving a stop, each with its least number of steps."""
    found = dict.fromkeys(starts, 0)
    queue = list(found)
    for i in queue:
        for j in () if i in stops else edges[i]:
            if j not in found:
                found[j] = found[i] + 1
                queue.append(j)
    return found


def components(edges: Edges, starts: Iterable[int], stops: Iterable[int] = ()) -> list[list[int]]:
    """The strongly connected classes that can be reached without entering a stop, by Tarjan's search.

    Each comes after all that it leads to.
    """
    done = sys.maxsize
    places = dict.fromkeys(stops, done)
    found: list[list[int]] = []
    waiting: list[int] = []
    path = []
    moves, place, least = iter(starts), -1, -1
    while True:
        for j in moves:
            if j not in places:
                path.append((moves, place, least))
                moves = iter(edges[j])
                places[j] = place = least = len(waiting)
                waiting.append(j)
                break
            if places[j] < least:
                least = places[j]
        else:
            if not path:
                return found
            if least == place:
                found.append(members := waiting[place:])
                del waiting[place:]
                for j in members:
                    places[j] = done
            below = least
            moves, place, least = path.pop()
            if below < least:
                least = below


def is_closed(edges: Edges, members: list[int]) -> bool:
    """Whether these states are never left."""
    inside = set(members)
    return all(inside.issuperset(edges[i]) for i in members)


def phases(edges: Edges, members: list[int]) -> tuple[int, dict[int, int]]:
    """The period of a closed class, and each state's place in the cycle."""
    if any(i in edges[i] for i in members):
        return 1, dict.fromkeys(members, 0)
    level = distances(edges, members[:1])
    period = math.gcd(*{level[i] + 1 - level[j] for i in members for j in edges[i]})
    return period, {i: level[i] % period for i in members}
