"""Partial fractions, on complex balls."""

from collections.abc import Iterator
from typing import Any

from coalg.exact.balls import Ball, ball


def _taylor(p: Any, z: Ball, count: int) -> list[Ball]:
    """The first coefficients of p(z + t)."""
    found = []
    for i in range(count):
        found.append(p(z) / ball(i).fac())
        p = p.derivative()
    return found


def partial_fractions(top: Any, bottom: Any) -> Iterator[tuple[Ball, Ball, int]]:
    """Each (c, z, m) of top/bottom = sum c (x - z)^-m, for FLINT's integer polynomials, the top the lower."""
    for z, order in bottom.complex_roots():
        above, below, series = _taylor(top, z, order), _taylor(bottom, z, 2 * order)[order:], list[Ball]()
        for i in range(order):
            series.append((above[i] - sum(series[j] * below[i - j] for j in range(i))) / below[0])
            yield series[i], z, order - i
