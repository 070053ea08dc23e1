"""Detailed balance: pi(i) P(i, j) = pi(j) P(j, i). With it, a stationary law needs no linear system."""

from collections.abc import Callable

from coalg.chains.arithmetic import INTEGERS, POLYNOMIALS, Entry, native
from coalg.chains.moves import Moves
from coalg.exact.limits import check_size
from coalg.exact.polynomial import Ring


def balanced(
    moves: Moves, members: list[int], equal: Callable[[Entry, Entry], bool] | None = None
) -> tuple[list[Ring], list[Ring]] | None:
    """The y on a closed class with y[i] rows[i][j] = y[j] rows[j][i], or None if there is none.

    It is read off a spanning tree, and checked on every other move, by `equal` or else by form. With it come
    the factors that cancelled: where none of them is 0, the moves of the tree alone leave one stationary law.
    """
    gcd, divided, same, _ = INTEGERS if moves.is_plain else POLYNOMIALS
    rows, equal = moves.rows, equal or same
    bottom: Entry = 1
    values = {members[0]: (bottom, bottom)}
    cancelled = []

    def value(i: int) -> Entry:
        # The common denominator grows only where a division is not exact, and earlier values catch up when
        # read.
        top, earlier = values[i]
        if earlier is not bottom:
            values[i] = (top := top * divided(bottom, earlier)), bottom
        return top

    queue, done = members[:1], set()
    for i in queue:
        done.add(i)
        for j, forth in rows[i].items():
            if (back := rows[j].get(i)) is None:
                return None
            if j not in values:
                shared = gcd(flow := value(i) * forth, back)
                if not same(missing := divided(back, shared), 1):
                    bottom = bottom * missing
                values[j] = divided(flow, shared), bottom
                check_size("this answer", len(values), values[j][0].bit_length())
                cancelled.append(native(shared))
                queue.append(j)
            elif j not in done and not equal(value(i) * forth, value(j) * back):
                return None
    check_size("this answer", len(values), bottom.bit_length())
    return [native(value(i)) for i in members], cancelled
