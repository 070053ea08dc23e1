"""Generalised Stirling numbers of integers, a row at a time.

The row S(n, 0..n) holds the coefficients of f(x) = prod_(m<n) (stay + m unit + x) in the basis
b_j(x) = x (x + a) ... (x + (j - 1) a), for the discount a. So

    S(m + 1, j) = (stay + m unit - j a) S(m, j) + S(m, j - 1).
"""

import math
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from coalg.exact.integers import product

_SLICE = 2**26
"""The bits that one product of polynomials takes in. FLINT needs many times that as scratch space."""


def _linear_product(constants: Sequence[int]) -> Any:
    """The polynomial (x + c0)(x + c1)..., by halves."""
    from flint import fmpz_poly

    if len(constants) == 1:
        return fmpz_poly([constants[0], 1])
    half = len(constants) // 2
    return _linear_product(constants[:half]) * _linear_product(constants[half:])


def _times(terms: list[int], lowest: int, constants: Sequence[int], a: int) -> list[int]:
    """Coefficients from b_lowest up, times each x + c. That takes b_j to b_(j+1) + (c - j a) b_j."""
    for c in constants:
        pairs = enumerate(zip([*terms, 0], [0, *terms], strict=True), lowest)
        terms = [(c - j * a) * same + lower for j, (same, lower) in pairs]
    return terms


def _by_recurrence(n: int, stay: int, unit: int, a: int) -> list[Any]:
    """Where period * a = shared * unit, f(x - period a) has all but `shared` of the factors of f(x).

    So D(x) f(x - period a) = N(x) f(x) for two short products D and N. In the basis, that equation ties each
    coefficient to a few above it, with a leading factor that is 0 only at j = n.
    """
    from flint import fmpz

    period, shared = unit // math.gcd(unit, a), a // math.gcd(unit, a)
    ends = (n - shared, -shared) if a > 0 else (0, n)
    gained, lost = ([stay + m * unit for m in range(end, end + abs(shared))] for end in ends)
    row: list[Any] = [0] * (n + 1)
    residue: dict[int, Any] = defaultdict(int)
    for j in range(n, -1, -1):
        shifted = [1]  # b_j(x - period a), from b_j down
        for t in range(period):
            shifted.append(shifted[-1] * (period - t) * (j - t) * -a // (t + 1))
        left, right = _times(shifted[::-1], j - period, gained, a), _times([1], j, lost, a)
        *lower, leading, _ = [x - y for x, y in zip(left, [0] * period + right, strict=True)]
        row[j] = value = fmpz(1) if j == n else -residue.pop(j + abs(shared) - 1) // leading
        for i, c in enumerate(lower, j - period):
            residue[i] += value * c
    return row


def _differences(values: list[Any]) -> list[Any]:
    """(-1)^j times the j-th difference of the values, for each j. Long ones go in slices of their digits."""
    from flint import fmpz, fmpz_poly

    n, longest = len(values) - 1, max(y.bit_length() for y in values)
    width = max(_SLICE // len(values), 2 * n)
    series = fmpz_poly([fmpz.bin_uiui(n + j, j) for j in range(n + 1)])
    found, mask = [fmpz(0)] * (n + 1), (fmpz(1) << width) - 1
    for low in range(longest // width * width, -1, -width):
        part = [y >> low if low + width > longest else y >> low & mask for y in values]
        # Their generating function is F(-x/(1-x)) / (1-x): a Taylor shift, then a product.
        shifted = fmpz_poly([-y if i % 2 else y for i, y in enumerate(part)][::-1])(fmpz_poly([-1, 1]))
        result = fmpz_poly([shifted[n - j] for j in range(n + 1)]).mul_low(series, n + 1)
        for j in range(n + 1):
            found[j] = (found[j] << width) + result[j]
    return found


def _by_differences(n: int, stay: int, unit: int, a: int, most: int) -> list[Any]:
    """S(n, j) is the j-th difference of i -> f(-i a), over (-a)^j j!."""
    from flint import fmpz

    period = unit // math.gcd(unit, a)
    values: list[Any] = []
    for i in range(most + 1):
        start, shift = stay - i * a, period * a
        end = start + n * unit
        if i >= period and 0 < shift < n * unit // 4 and values[i - period]:  # it has most of these factors
            gained, lost = (math.prod(range(x, x + shift, unit)) for x in (start, end))
            values.append(values[i - period] * gained // lost)
        else:
            values.append(fmpz(product(range(start, end, unit))))
    row = _differences(values)
    scale = fmpz(1)
    for j in range(most + 1):
        row[j] //= scale
        scale *= a * (j + 1)
    return row


def stirling_row(n: int, stay: int, unit: int, a: int, most: int) -> list[Any]:
    """S(n, 0..most) as FLINT integers, for n >= 1."""
    if a == 0:
        return _linear_product(range(stay, stay + n * unit, unit)).coeffs()[: most + 1]  # type: ignore[no-any-return]
    work = (unit + 2 * abs(a)) * abs(a) // math.gcd(unit, a) ** 2
    if work * n <= most * most // 2:
        return _by_recurrence(n, stay, unit, a)[: most + 1]
    return _by_differences(n, stay, unit, a, most)
