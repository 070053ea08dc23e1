"""Shortcuts for whole tables of integers. Tests compare each with the route on ring elements."""

import math
import sys
from collections.abc import Mapping, Sequence
from operator import mul
from typing import Any

from coalg.exact.integers import power, product
from coalg.exact.limits import check_size


def binomial_terms(n: int, a: int, b: int) -> list[int]:
    """C(n, k) a^k b^(n-k) for k = 0..n, for positive a and b. Each is the last times a small ratio."""
    term = power(b, n)
    terms = [term]
    # Two neighbours are multiples of one number, so one long division serves both. That gains as long as
    # the divisor stays within one of Python's digits.
    for k in range(1, min(n, math.isqrt(1 << sys.int_info.bits_per_digit) // b), 2):
        common = math.gcd(up := (n - k) * a, down := (k + 1) * b)
        down //= common
        part = term * ((n - k + 1) * a) // (k * b * down)
        term = part * (up // common)
        terms += (part * down, term)
    for k in range(len(terms), n + 1):
        term = term * ((n - k + 1) * a) // (k * b)
        terms.append(term)
    return terms


def lattice_sum(*summands: tuple[Mapping[int, int], int]) -> dict[int, int] | None:
    """The weights of a sum of independent whole numbers, each given as (weights, number of copies).

    They are the coefficients of a product of polynomials. None means that those would be mostly zeros.
    """
    lows = [min(table) for table, _ in summands]
    step = math.gcd(*(x - low for (table, _), low in zip(summands, lows, strict=True) for x in table)) or 1
    spans = [(max(table) - low) // step for (table, _), low in zip(summands, lows, strict=True)]
    length = sum(span * copies for span, (_, copies) in zip(spans, summands, strict=True)) + 1
    if length > 20 * math.prod(len(table) ** min(copies, 2) * copies for table, copies in summands):
        return None
    check_size("this sum", length)
    check_size("this sum", length, sum(n * math.log2(sum(table.values())) for table, n in summands))
    from flint import fmpz_poly

    result = fmpz_poly([1])
    for (table, copies), low, span in zip(summands, lows, spans, strict=True):
        result *= fmpz_poly([table.get(low + i * step, 0) for i in range(span + 1)]) ** copies
    start = sum(low * copies for low, (_, copies) in zip(lows, summands, strict=True))
    return {start + i * step: c for i, c in enumerate(map(int, result.coeffs())) if c}


def _linear_product(constants: Sequence[int]) -> Any:
    """The polynomial (x + c0)(x + c1)..., by halves."""
    from flint import fmpz_poly

    if len(constants) == 1:
        return fmpz_poly([constants[0], 1])
    half = len(constants) // 2
    return _linear_product(constants[:half]) * _linear_product(constants[half:])


def opening_weights(n: int, stay: int, unit: int, discount: int, fresh: int) -> list[int]:
    """W(n, 0..n) for n >= 1, where W(0, 0) = 1 and

        W(m+1, k) = (stay + m unit - k discount) W(m, k) + (fresh + (k-1) discount) W(m, k-1).

    W(n, k) is the product of the k `fresh` factors and S(n, k), a generalised Stirling number. Those
    are the k-th differences of f(i) = prod_m (stay + m unit - i discount), over discount^k k!.
    """
    from flint import fmpz, fmpz_poly

    if discount == 0:
        weights, scale = [], fmpz(1)
        for stirling in _linear_product(range(stay, stay + n * unit, unit)).coeffs():
            weights.append(int(stirling * scale))
            scale *= fresh
        return weights
    period = unit // math.gcd(unit, discount)
    f: list[Any] = []
    for i in range(n + 1):
        start, shift = stay - i * discount, period * discount
        if start <= 0 < start + n * unit and start % unit == 0:
            f.append(fmpz(0))
        elif i >= period and 0 < shift < n * unit // 4 and f[i - period]:
            # Most factors are shared with an earlier value.
            gained = math.prod(range(start, start + shift, unit))
            f.append(
                f[i - period] * gained // math.prod(range(start + n * unit, start + n * unit + shift, unit))
            )
        else:
            f.append(fmpz(product(range(start, start + n * unit, unit))))
    # The differences have the generating function F(-x/(1-x)) / (1-x): a Taylor shift, then a product.
    shifted = fmpz_poly([-y if i % 2 else y for i, y in enumerate(f)][::-1])(fmpz_poly([-1, 1]))
    series = fmpz_poly([fmpz.bin_uiui(n + k, k) for k in range(n + 1)])
    differences = fmpz_poly([shifted[n - k] for k in range(n + 1)]).mul_low(series, n + 1)
    weights, top, bottom = [], fmpz(1), fmpz(1)
    for k in range(n + 1):
        weights.append(int(differences[k] * top // bottom))
        top, bottom = top * (fresh + k * discount), bottom * (discount * (k + 1))
        common = top.gcd(bottom)
        top, bottom = top // common, bottom // common
    return weights


class IntegerMatrix:
    """A matrix that row vectors are multiplied into: by FLINT if it is dense, and else column by column."""

    def __init__(self, rows: list[dict[int, int]], width: int) -> None:
        self._dense: Any = None
        self._columns: list[tuple[list[int], list[int]]] = [([], []) for _ in range(width)]
        if 32 * sum(map(len, rows)) > len(rows) * width:
            from flint import fmpz_mat

            self._dense = fmpz_mat([[row.get(j, 0) for j in range(width)] for row in rows])
            return
        for i, row in enumerate(rows):
            for j, entry in row.items():
                self._columns[j][0].append(i)
                self._columns[j][1].append(entry)

    def after(self, vector: list[int], scales: list[int]) -> list[int]:
        """The vector, scaled entry by entry, times the matrix."""
        if self._dense is None:
            at = list(map(mul, vector, scales)).__getitem__
            return [sum(map(mul, map(at, places), entries)) for places, entries in self._columns]
        from flint import fmpz, fmpz_mat

        row = fmpz_mat([[fmpz(x) * scale for x, scale in zip(vector, scales, strict=True)]])
        return list(map(int, (row * self._dense).entries()))
