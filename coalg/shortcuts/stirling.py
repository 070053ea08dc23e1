"""Generalised Stirling numbers of integers, a row at a time.

The row S(n, 0..n) holds the coefficients of f(x) = prod_(m<n) (stay + m unit + x) in the basis
b_j(x) = x (x + a) ... (x + (j - 1) a), for the discount a. So

    S(m + 1, j) = (stay + m unit - j a) S(m, j) + S(m, j - 1).
"""

import math
from collections import defaultdict, deque
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate, count, islice
from operator import mul
from typing import Any

from coalg.exact.integers import choose, product
from coalg.exact.limits import check_size

_SLICE = 2**24
"""The bits that one product of polynomials takes in. FLINT needs many times that as scratch space."""
_PERIOD = 200
"""The most long products that are held to be used again."""


def _linear_product(constants: Sequence[int], terms: int) -> Any:
    """So many terms of the polynomial (x + c0)(x + c1)..., by halves."""
    from flint import fmpz_poly

    if len(constants) == 1:
        return fmpz_poly([constants[0], 1])
    half = len(constants) // 2
    return _linear_product(constants[:half], terms).mul_low(_linear_product(constants[half:], terms), terms)


def _long_product(constants: Sequence[int], terms: int) -> list[Any]:
    """The coefficients of `_linear_product`. Long halves are multiplied in blocks of their terms."""
    from flint import fmpz_poly

    half, bits = len(constants) // 2, len(constants) * constants[-1].bit_length()
    terms = min(terms, len(constants) + 1)
    if not half or terms * bits <= 8 * _SLICE:
        return _linear_product(constants, terms).coeffs()[:terms]  # type: ignore[no-any-return]
    width = 1 << max(4 * _SLICE // bits, terms // 12).bit_length()  # a transform pads to a power of 2
    left, right = (
        [fmpz_poly(row[i : i + width]) for i in range(0, len(row), width)]
        for row in (_long_product(part, terms) for part in (constants[:half], constants[half:]))
    )
    found: list[Any] = []
    carried = fmpz_poly()
    for k in range(min(len(left) + len(right), -(-terms // width))):
        for i in range(max(0, k + 1 - len(right)), min(k + 1, len(left))):
            carried += left[i] * right[k - i]
        found += [int(carried[j]) for j in range(width)]
        carried = carried.right_shift(width)
    return found[:terms]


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


def _in_slices(linear: Callable[[list[Any]], Any], values: list[Any]) -> list[Any]:
    """The terms of a polynomial that is linear in the values. Long ones go in slices of their digits."""
    from flint import fmpz

    longest, width = max(y.bit_length() for y in values), max(_SLICE // len(values), 2 * len(values))
    found, mask = [fmpz(0)] * len(values), (fmpz(1) << width) - 1
    for low in range(longest // width * width, -1, -width):
        result = linear([y >> low if low + width > longest else y >> low & mask for y in values])
        for j in range(len(values)):
            found[j] = (found[j] << width) + result[j]
    return found


def shifted_down(terms: list[Any]) -> list[int]:
    """The terms of f(x - 1), from those of f(x), which it uses up."""
    from flint import fmpz_poly

    terms[:] = _in_slices(lambda part: fmpz_poly(part)(fmpz_poly([-1, 1])), terms)
    return [int(terms.pop()) for _ in range(len(terms))][::-1]


def _differences(values: list[Any]) -> list[Any]:
    """(-1)^j times the j-th difference of the values, for each j."""
    from flint import fmpz, fmpz_poly

    n = len(values) - 1
    series = fmpz_poly([fmpz.bin_uiui(n + j, j) for j in range(n + 1)])

    def of(part: list[Any]) -> Any:
        """Their generating function is F(-x/(1-x)) / (1-x): a Taylor shift, then a product."""
        shifted = fmpz_poly([-y if i % 2 else y for i, y in enumerate(part)][::-1])(fmpz_poly([-1, 1]))
        return fmpz_poly([shifted[n - j] for j in range(n + 1)]).mul_low(series, n + 1)

    return _in_slices(of, values)


def sliding_products(start: int, length: int, unit: int, shift: int, fewer: int = 0) -> Iterator[Any]:
    """start (start + unit) ... with `length` factors; then from start + shift, with `fewer` less; and so on.

    Where the product one period back has most of the same factors, it is reused.
    """
    from flint import fmpz

    def span(low: int, high: int) -> Any:
        return fmpz(product(range(low, high, unit)))

    period = unit // math.gcd(unit, shift)
    is_near = period * (abs(shift) + fewer * unit) < length * unit // 4 and period <= _PERIOD
    recent: deque[tuple[int, int, Any]] = deque(maxlen=period if is_near else 0)
    for low, left in zip(count(start, shift), count(length, -fewer)):
        high = low + left * unit
        if 0 in range(low, high, unit):
            value = fmpz(0)
        elif len(recent) == period and recent[0][2] and max(low, recent[0][0]) < min(high, recent[0][1]):
            old_low, old_high, value = recent[0]
            value = value * (span(low, old_low) * span(old_high, high))
            value //= span(old_low, low) * span(high, old_high)
        else:
            value = span(low, high)
        recent.append((low, high, value))
        yield value


def _by_differences(n: int, stay: int, unit: int, a: int, most: int) -> list[Any]:
    """S(n, j) is the j-th difference of i -> f(-i a), over (-a)^j j!."""
    from flint import fmpz

    row = _differences([*islice(sliding_products(stay, n, unit, -a), most + 1)])
    scale = fmpz(1)
    for j in range(most + 1):
        row[j] //= scale
        scale *= a * (j + 1)
    return row


def has_recurrence(n: int, unit: int, a: int, most: int) -> bool:
    return a != 0 and (unit + 2 * abs(a)) * abs(a) // math.gcd(unit, a) ** 2 * n <= most * most // 2


def stirling_row(n: int, stay: int, unit: int, a: int, most: int) -> list[Any]:
    """S(n, 0..most) as integers, Python's or FLINT's, for n >= max(1, most)."""
    if a == 0:
        return _long_product(range(stay, stay + n * unit, unit), most + 1)
    if has_recurrence(n, unit, a, most):
        return _by_recurrence(n, stay, unit, a)[: most + 1]
    return _by_differences(n, stay, unit, a, most)


def stirling_rows(sizes: Sequence[int], unit: int, a: int, most: int) -> Iterator[list[Any]]:
    """S(m, 0..min(m, most)) at stay = 0, for each m of a rising list."""
    from flint import fmpz

    row: list[Any] = [fmpz(1)]
    done = 0
    for m in sizes:
        if m > done + 20 and most:
            row, done = [0, *map(fmpz, stirling_row(m - 1, unit - a, unit, a, min(m, most) - 1))], m
        for seated in range(done, m):
            row = _times(row, 0, [seated * unit], a)[: most + 1]
        done = m
        yield row


def _from_the_bottom(n: int, stay: int, unit: int, a: int, low: int, factors: list[int]) -> int:
    from flint import fmpz, fmpz_poly

    if a == 0:
        return int(sum(map(mul, factors, stirling_row(n, stay, unit, a, low + len(factors) - 1)[low:])))
    # The differences of `_by_differences`, added up into one short multiple of each value of f.
    high = low + len(factors) - 1
    check_size("these Stirling numbers", high, 8 * (high + factors[-1].bit_length()))
    scales = [*accumulate(range(a * high, a * low, -a), mul, initial=1)][::-1]
    mixed = fmpz_poly([*map(mul, factors, scales)])(down := fmpz_poly([1, -1])) * down**low
    found = sum(map(mul, mixed.coeffs(), sliding_products(stay, n, unit, -a)))
    return int(found // (fmpz(a) ** high * math.factorial(high)))


def _from_the_top(n: int, stay: int, unit: int, a: int, low: int, factors: list[int]) -> int:
    """S(m, m - d) is a polynomial in m of degree 2d, so Lagrange's formula gives it from its start."""
    last = min(n, 2 * (n - low))
    column, summed = [1] * (last + 1), [0] * (last + 1)
    for d in range(n - low + 1):
        if d:
            steps = count(stay + (d - 1) * a, unit - a)
            column = [0, *accumulate(map(mul, column[:-1], steps))]
        if n - d - low < len(factors):
            summed = [x + factors[n - d - low] * y for x, y in zip(summed, column, strict=True)]
    if last == n:
        return summed[n]
    return sum((-1) ** i * choose(n, i) * choose(n - i - 1, last - i) * y for i, y in enumerate(summed))


def _costs(n: int, stay: int, unit: int, a: int, points: range) -> tuple[float, float]:
    """From the bottom and from the top, in nanoseconds."""
    digits, terms, depth = (abs(stay) + n * unit).bit_length(), points.stop, n - points.start
    period = unit // math.gcd(unit, a)
    afresh = min(terms, period) if period <= _PERIOD else terms
    passes = 15 * afresh + terms * (0.1 + terms * digits / 20_000) if a else 30 * terms
    products = depth * 5 + len(points) ** 2
    return n * digits * passes, depth * min(n, 2 * depth) * (60 + digits * products / 100)


def stirling_cost(n: int, stay: int, unit: int, a: int, points: range) -> float:
    """About the nanoseconds that `stirling_sum` takes on these values of j."""
    return min(_costs(n, stay, unit, a, points))


def stirling_sum(n: int, stay: int, unit: int, a: int, low: int, factors: list[int]) -> int:
    """The sum of factors[i] S(n, low + i), reached from the nearer end of the row."""
    below, above = _costs(n, stay, unit, a, range(low, low + len(factors)))
    return (_from_the_bottom if below < above else _from_the_top)(n, stay, unit, a, low, factors)
