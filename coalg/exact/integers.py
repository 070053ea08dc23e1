"""Integer arithmetic that moves to FLINT where Python's own would be slow.

FLINT is imported on first use: small queries never need it, and it doubles the time to start.
"""

import math
from collections.abc import Collection, Sequence

from coalg.exact.limits import check_size

LARGE = 1 << 3000
"""Above this, FLINT's products and divisors repay the conversion."""


def lowest_terms(top: int, bottom: int) -> tuple[int, int]:
    """top/bottom with no common factor, for bottom > 0."""
    if bottom < LARGE or -LARGE < top < LARGE:
        common = math.gcd(top, bottom)
        return (top, bottom) if common == 1 else (top // common, bottom // common)
    from flint import fmpq

    reduced = fmpq(top, bottom)
    return int(reduced.p), int(reduced.q)


def count_of(points: range) -> int:
    """`len`, which Python does not give past 2^63."""
    return (points[-1] - points[0]) // points.step + 1 if points else 0


def divide(top: int, bottom: int) -> tuple[int, int]:
    """`divmod`, which in Python takes the length of the quotient times that of the divisor."""
    if min(bottom.bit_length(), top.bit_length() - bottom.bit_length()) < 3000:
        return divmod(top, bottom)
    from flint import fmpz

    quotient, rest = divmod(fmpz(top), fmpz(bottom))
    return int(quotient), int(rest)


def times(a: int, b: int) -> int:
    """a * b, for a step on the way to an answer: no limit refuses it."""
    if a.bit_length() < 3000 or b.bit_length() < 3000:
        return a * b
    from flint import fmpz

    return int(fmpz(a) * b)


def all_lowest_terms(tops: Sequence[int], bottom: int) -> list[tuple[int, int]]:
    """`lowest_terms` of many numerators over one denominator.

    Few primes of a large total cancel anywhere. They are found once: the small ones by trial, and the
    rest from the product of all numerators. Each entry then needs only a long division or two.
    """
    if bottom < 1 << 600 or len(tops) < 32:
        return [lowest_terms(top, bottom) for top in tops]
    from flint import fmpz

    whole, values = fmpz(bottom), list(map(fmpz, tops))
    primes = whole.gcd(fmpz.primorial_ui(2048))  # type: ignore[arg-type]
    rough, joint = whole // whole.gcd(pow(primes, bottom.bit_length(), whole)), fmpz(1)
    for value in values if rough != 1 else ():
        joint = joint * value % rough
    primes *= rough.gcd(joint)
    pairs = []
    for top, value in zip(tops, values, strict=True):
        rest, common = whole, value.gcd(primes)
        while common != 1:
            value, rest = value // common, rest // common
            common = rest.gcd(common**4).gcd(value)
        pairs.append((top, bottom) if rest is whole else (int(value), int(rest)))
    return pairs


def power(base: int, exponent: int) -> int:
    """base ** exponent for exponent >= 0, refused if it would pass the limit on digits."""
    if exponent * base.bit_length() < 6000 or -1 <= base <= 1:
        return base**exponent  # type: ignore[no-any-return]
    check_size("this power", bits=min(exponent, 10**30) * math.log2(abs(base)))
    from flint import fmpz

    return int(fmpz(base) ** exponent)


def product(factors: Sequence[int]) -> int:
    """The product, by a balanced tree so that large operands meet only at the top."""
    if len(factors) <= 32 and (not factors or -LARGE < min(factors) <= max(factors) < LARGE):
        return math.prod(factors)
    check_size("this product", bits=sum(map(int.bit_length, factors)))
    if len(factors) <= 512 and -(2**32) < min(factors) <= max(factors) < 2**32:
        return math.prod(factors)
    from flint import fmpz

    run = 16 if -(2**128) < min(factors) <= max(factors) < 2**128 else 1
    level = [fmpz(math.prod(factors[i : i + run])) for i in range(0, len(factors), run)]
    while len(level) > 1:
        level = [a * b for a, b in zip(level[::2], level[1::2], strict=False)] + level[len(level) & ~1 :]
    return int(level[0])


def choose(n: int, k: int) -> int:
    """The binomial coefficient, 0 outside 0 <= k <= n."""
    k = min(k, n - k)
    if k < 0:
        return 0
    if k < 200:
        return math.comb(n, k)
    check_size("this binomial coefficient", bits=min(k, 10**30) * (math.log2(n) - math.log2(k) + 1.5))
    if n >> 63:
        return product(range(n - k + 1, n + 1)) // math.factorial(k)
    from flint import fmpz

    return int(fmpz.bin_uiui(n, k))


def arrangements(counts: Sequence[int]) -> int:
    """The multinomial coefficient (sum of counts)! / (product of count!)."""
    factors, size = [], 0
    for count in counts:
        size += count
        factors.append(choose(size, count))
    return product(factors)


def capped_choose(n: int, k: int) -> int:
    """`choose(n, k)`, or just some number above 10^18 if it is that large. For estimates."""
    k = min(k, n - k)
    return 10**19 if k > 64 else min(choose(n, k), 10**19)


def partition_count(n: int, parts: int, *, exactly: bool = False) -> int:
    """The number of partitions of n into at most so many parts. Unless `exactly`, a large one is just a
    lower bound that is past any usual limit.
    """
    if parts <= 2:
        return n // 2 + 1 if parts == 2 else int(parts == 1 or n == 0)
    n = n if exactly else min(n, 400 if parts > 8 else 20_000)
    ways = [1] + [0] * n
    for part in range(1, min(parts, n) + 1):
        for total in range(part, n + 1):
            ways[total] += ways[total - part]
    return ways[n]


def lcm(values: Collection[int]) -> int:
    """The least common multiple, by halves when there are many."""
    if len(values) <= 64 and (not values or max(values) < LARGE):
        return math.lcm(*values)
    listed = list(values)
    if len(listed) == 1:
        return listed[0]
    left, right = lcm(listed[: len(listed) // 2]), lcm(listed[len(listed) // 2 :])
    return product((left, lowest_terms(right, left)[0]))


def coprime_basis(wholes: Collection[int]) -> list[int]:
    """Numbers with no common factors, of whose powers each of these positive numbers is a product."""
    basis: list[int] = []
    pending = sorted(wholes)
    while pending:
        if (n := pending.pop()) > 1:
            if shared := next(((p, g) for p in basis if (g := math.gcd(p, n)) > 1), None):
                basis.remove(shared[0])
                pending += [shared[0] // shared[1], shared[1], n // shared[1]]
            else:
                basis.append(n)
    return basis


def prime_powers(n: int) -> list[tuple[int, int]]:
    """The factors of a positive number with their powers. A large one may be left unsplit."""
    from flint import fmpz

    return [
        (int(p), int(k)) for p, k in (fmpz(n).factor() if n < 2**80 else fmpz(n).factor(trial_limit=1000))
    ]
