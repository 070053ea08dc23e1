"""The recurrence of a CRP's number of tables, compiled.

    w(m + 1, k) = (m - k alpha) w(m, k) + (theta + (k - 1) alpha) w(m, k - 1)

Every term is positive, so relative errors only add. A number is a column of an array: one float, or two whose
sum it is (Dekker's arithmetic).
"""

import math

import numpy as np
from numpy.typing import NDArray

from coalg.decimals.compiling import njit

Floats = NDArray[np.float64]


@njit
def _step(out: Floats, same: Floats, fewer: Floats, discounts: Floats, opens: Floats, m: float) -> None:
    for i in range(len(out)):
        out[i] = same[i] * (m - discounts[i]) + fewer[i] * opens[i]


@njit
def _sum(a: float, b: float) -> tuple[float, float]:
    """a + b, and its rounding error."""
    total = a + b
    part = total - a
    return total, (a - (total - part)) + (b - part)


@njit
def _product(a: float, a_rest: float, b: float, b_rest: float) -> tuple[float, float]:
    c, d = a * 134217729.0, b * 134217729.0
    a_top, b_top = c - (c - a), d - (d - b)
    a_low, b_low, product = a - a_top, b - b_top, a * b
    error = ((a_top * b_top - product) + a_top * b_low + a_low * b_top) + a_low * b_low
    return product, error + (a * b_rest + a_rest * b)


@njit
def _double_step(
    out: Floats, now: Floats, discounts: Floats, opens: Floats, low: int, high: int, m: float
) -> None:
    for i in range(np.uint64(low), np.uint64(high + 1)):
        j = i - np.uint64(1)
        stay, rest = _sum(m, -discounts[0, i])
        stay, rest = _sum(stay, rest - discounts[1, i])
        a, a_rest = _product(now[0, i], now[1, i], stay, rest)
        b, b_rest = _product(now[0, j], now[1, j], opens[0, j], opens[1, j])
        total, error = _sum(a, b)
        out[0, i], out[1, i] = _sum(total, error + (a_rest + b_rest))


@njit
def seat(
    weights: Floats,
    discounts: Floats,
    opens: Floats,
    state: NDArray[np.int64],
    sums: Floats,
    last: int,
    theta_and_1: float,
    cut: float,
) -> None:
    """Seat customers until `last` are in, or the arrays are full, or a fraction of a second has passed.

    `weights` has two copies, which take turns. `state` is (customers, the copy in use, the first and last
    places held, the power of 2 taken out, the places dropped). A place is dropped if it holds less than
    `cut` of all the weight. `sums` is (about all the weight, the roundings so far).
    """
    m, turn, low, high, exponent, dropped = state
    mass, roundings, work = sums[0], sums[1], 0
    while m < last and high + 2 < weights.shape[2] and work < 100_000_000 // len(opens) ** 3:
        now, out = weights[turn], weights[1 - turn]
        now[:, low - 1] = now[:, high + 1] = 0.0
        # The coefficient, a product and a sum are rounded; and k alpha was, which counts for more near m.
        roundings += 3.0 + abs(discounts[0, high] / (m - discounts[0, high]))
        high += 1
        if len(opens) == 1:
            here, before = slice(low, high + 1), slice(low - 1, high)
            _step(out[0, here], now[0, here], now[0, before], discounts[0, here], opens[0, before], float(m))
        else:
            _double_step(out, now, discounts, opens, low, high, float(m))
        mass *= (m - 1) + theta_and_1
        m, turn, work = m + 1, 1 - turn, work + high - low + 20
        if not 1.0 <= mass < 2.0**200:
            shift = math.frexp(mass)[1] - 1
            scale = math.ldexp(1.0, -shift)
            for row in range(len(opens)):
                held = out[row, low : high + 1]
                for i in range(len(held)):
                    held[i] *= scale
            mass, exponent = mass * scale, exponent + shift
        while low < high and out[0, low] < cut * mass:
            low, dropped = low + 1, dropped + 1
        while low < high and out[0, high] < cut * mass:
            high, dropped = high - 1, dropped + 1
    state[0], state[1], state[2], state[3], state[4], state[5] = m, turn, low, high, exponent, dropped
    sums[0], sums[1] = mass, roundings
