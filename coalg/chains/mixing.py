"""The mixing time: the least n at which d(n) = max_x TV(P^n(x), pi) is at most a tolerance.

d never rises, so n is found by doubling and halving. Exact powers would gain digits at every step, so each
comparison is made on rounded powers with a proven bound on their error. If the bound does not settle one, the
search starts again with more digits, and in the end with all of them.
"""

from collections import deque
from collections.abc import Callable, Iterator
from itertools import islice
from typing import Any, NamedTuple

from coalg.chains import graph, long_run, steps
from coalg.chains.moves import Moves
from coalg.exact import ring
from coalg.exact.errors import InvalidValueError
from coalg.exact.limits import check_digits, check_size, current_limits
from coalg.exact.rational import Rational
from coalg.exact.symbolic import Number, Symbolic, share
from coalg.kets import information
from coalg.kets.tables import Table


class _Rounded(NamedTuple):
    """A way to hold the powers of P."""

    first: Any
    times: Callable[[Any, Any], Any]
    is_close: Callable[[Any], bool | None]
    """Whether d(n) is within the tolerance, from the power n; None if rounding leaves it open."""
    room: int | None = None
    """How many powers to keep. The others are computed again."""


def _in_floats(moves: Any, law: Any, tolerance: Rational) -> _Rounded:
    """A matrix of floats, with the most roundings that an entry of it has passed through.

    No term is negative, so each rounding moves an entry by at most 2^-53 of itself. Adding a 0 is exact.
    """
    import numpy

    size = len(moves.rows)
    check_digits("this mixing time", 3 * 64 * size**2)
    first, limit = numpy.zeros((size, size)), numpy.array([law[0].get(j, 0) / law[1] for j in range(size)])
    for i, (row, total) in enumerate(zip(moves.rows, moves.totals, strict=True)):
        first[i, list(row)] = [w / total for w in row.values()]

    def times(a: Any, b: Any) -> tuple[Any, int]:
        terms = min(numpy.count_nonzero(a[0], axis=1).max(), numpy.count_nonzero(b[0], axis=0).max())
        product = a[0] @ b[0]
        # Products of such entries would be subnormal, and slow. Together they are far less than a rounding.
        product[product < 1e-150] = 0
        return product, a[1] + b[1] + int(terms) + 1

    def is_close(power: Any) -> bool | None:
        error = (power[1] + 2 * size + 8) * 2.0**-52
        gap = float(abs(power[0] - limit).sum(axis=1).max() / 2) - float(tolerance)
        return gap < 0 if error < min(abs(gap), 0.01) else None

    return _Rounded((first, 1), times, is_close, max(current_limits().bytes // first.nbytes - 2, 1))


def _in_fixed_point(moves: Moves, law: Any, tolerance: Rational, unit: Any) -> _Rounded:
    """Whole multiples of 1/unit, rounded down. What a row then lacks of 1 bounds its error."""
    from flint import fmpz_mat

    size = len(moves.rows)
    check_size("this mixing time", size**2, 2 * unit.bit_length())
    limit = [law[0].get(j, 0) * unit for j in range(size)]
    # The distance is 1 less the overlap, sum_y min(P^n(x, y), pi(y)).
    needed = -(-(tolerance.denominator - tolerance.numerator) * law[1] * unit // tolerance.denominator)

    def is_close(power: Any) -> bool | None:
        rows = [(sum(map(min, (x * law[1] for x in row), limit)), unit - sum(row)) for row in power.tolist()]
        if all(overlap >= needed for overlap, _ in rows):
            return True
        return False if any(overlap + lack * law[1] < needed for overlap, lack in rows) else None

    return _Rounded(
        moves.matrix(unit),
        lambda a, b: fmpz_mat(size, size, [x // unit for x in (a * b).entries()]),
        is_close,
    )


def _squares(rounded: _Rounded) -> Iterator[Any]:
    power = rounded.first
    while True:
        yield power
        power = rounded.times(power, power)


def _search(rounded: _Rounded, most: int | None = None) -> int | None:
    """The least n >= 1 that is close; 0 if there is none up to `most`; None if rounding leaves it open."""
    powers: deque[Any] = deque(maxlen=rounded.room)
    n = 1
    for power in _squares(rounded):
        if close := rounded.is_close(power):
            break
        if close is None:
            return None
        if most is not None and n >= most:
            return 0
        powers.append(power)
        n *= 2
    if n == 1:
        return 1
    far, n = powers.pop(), n // 2
    for level in reversed(range(n.bit_length() - 1)):
        if not powers:
            powers.extend(islice(_squares(rounded), level + 1))
        power = rounded.times(far, powers.pop())
        if (close := rounded.is_close(power)) is None:
            return None
        if not close:
            far, n = power, n + (1 << level)
    return n + 1


def mixing_time(moves: Moves, tolerance: Number) -> int:
    """The least n at which the law from every start is within this total variation of the stationary law."""
    if moves.is_generic:
        raise InvalidValueError("a mixing time compares numbers; give the symbols values with .subs()")
    size, law = len(moves.rows), long_run.only_stationary(moves)
    period, _ = graph.phases(moves.rows, moves.closed[0])
    if tolerance < (least := 1 - Rational(1, period)):
        raise InvalidValueError(
            f"this chain has period {period}, so it stays {least} from its stationary law"
        )
    if all(1 - share(law[0].get(i, 0), law[1]) <= tolerance for i in range(size)):
        return 0
    # What has not reached the stationary law in as many steps as there are states never does.
    most = size if tolerance == 0 else None
    if not moves.is_plain or isinstance(tolerance, Symbolic):
        n = _search(_exactly(moves, law, tolerance), most)
    else:
        n = _search(_in_floats(moves, law, tolerance), most)
        common: Any = ring.lcm(moves.totals)
        exponent = 1 + 128 // common.bit_length()
        while n is None:
            # With this unit, nothing is rounded up to the power `exponent`.
            n, exponent = (
                _search(_in_fixed_point(moves, law, tolerance, common**exponent), most),
                4 * exponent,
            )
    if not n:
        raise InvalidValueError("this chain never reaches its stationary law; give a tolerance above 0")
    return n


def _exactly(moves: Moves, law: Table, tolerance: Number) -> _Rounded:
    check_size("this mixing time", len(moves.rows) ** 2)

    def is_close(power: Moves) -> bool:
        return all(
            information.total_variation(row, law) <= tolerance
            for row in zip(power.rows, power.totals, strict=True)
        )

    return _Rounded(moves, steps.composed, is_close)
