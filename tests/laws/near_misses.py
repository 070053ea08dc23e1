"""Seeded laws that are true, or wrong at one late size, at one edge, or on a sliver.

Each family aims at one tactic. It gives a body, its domains, and a grid of inputs that holds the trap.
`python tests/laws/near_misses.py FIRST LAST` tries those seeds, and checks each proof on its grid.
"""

import itertools
import math
import sys
from collections import Counter
from fractions import Fraction as F
from random import Random

from coalg import *
from coalg.laws import *
from coalg.laws.attempt import Attempt
from coalg.laws.testing import Tester

OPEN = [exact(x) for x in ("1/1000", "1/3", "1/2", "7/8")]
FAMILIES = {}


def family(weight):
    """A family with few distinct laws, or slow ones, has a small weight."""

    def listed(make):
        FAMILIES[make] = weight
        return make

    return listed


def fraction(rng):
    return exact(F(rng.randint(1, 96), 97))


def unit(rng, *spots):
    """A range of probabilities, and its grid."""
    closed = rng.random() < 0.4
    inside = [x for x in spots if 0 < x < 1]
    return probabilities(closed=closed), OPEN + inside + [exact(0), exact(1)] * closed


def counts(rng, late):
    least = rng.choice([0, 0, 1, 2])
    return sizes(least), sorted({n for n in (*range(6), late - 1, late, late + 1) if n >= least})


def inequality(rng):
    return rng.choice([AtMost, LessThan])


@family(50)
def signs(rng):
    a, b, dent = (
        fraction(rng),
        fraction(rng),
        rng.choice([0, 0, 1, -1]) * exact(F(1, 10 ** rng.randint(3, 30))),
    )
    shape = rng.choice(
        [
            lambda r: (r - a) ** 2,
            lambda r: (r - a) ** 2 * (1 + r),
            lambda r: (r - a) ** 2 * (r - b) ** 2,
            lambda r: (r - a) * (r - a - abs(dent)) - dent,
            lambda r: r * (1 - r) * ((r - a) ** 2 + b),
            lambda r: abs(r - a) + max(r - b, 0),
            lambda r: (r - a) ** 2 / (r - a) ** 2,
        ]
    )
    claim, near = inequality(rng), [a, b, a + abs(dent) / 2, abs(dent) / 9]
    return lambda r: claim(0, shape(r) + dent), {"r": unit(rng, *near)}


@family(16)
def solver(rng):
    a, b, c = fraction(rng), fraction(rng), rng.choice([1, 2, 2, exact(2) + F(1, 10**9)])
    claim, shape = inequality(rng), rng.randrange(4)

    def body(r, s):
        if shape == 0:
            return claim(c * r * s, r * r + s * s)
        if shape == 1:
            return claim(c * (r - a) * (s - b), (r - a) ** 2 + (s - b) ** 2)
        assume(r <= s if shape == 2 else r * s == a * b)
        return claim(r * r, s * s) if shape == 2 else claim(c * c * a * b, (r + s) ** 2)

    return body, {"r": unit(rng, a, b, a + F(1, 999)), "s": unit(rng, a, b, b + F(1, 999))}


@family(8)
def telescoping(rng):
    late, a, c, j = (
        rng.randint(3, 40),
        rng.randint(1, 4),
        exact(rng.choice([1, 2, -1, "1/2"])),
        rng.randint(0, 2),
    )
    g = rng.choice(
        [
            lambda k: exact(k) ** j * c**k,
            lambda k: 1 / exact(k + a),
            lambda k: factorial(k + a),
            lambda k: choose(k, a),
        ]
    )
    term, flaw = (lambda k: g(k + 1) - g(k)), rng.randrange(7)
    f = {
        1: lambda k: term(k) + int(k == late),
        2: lambda k: term(k) * (k - late) / exact(k - late),
        3: lambda k: term(k) if k < late else 2 * term(k),
        4: lambda k: term(k) + choose(k, min(late, 9)),
    }.get(flaw, term)
    start, short = rng.randint(0, 2), 2 * (flaw == 5)
    return lambda n: Equal(
        total(up_to(n - short, start), f),
        g(n + 1) - g(start) - total(up_to(short - 1), lambda i: term(n - i)),
    ), {"n": counts(rng, late)}


@family(1)
def recurrences(rng):
    j, x, shape = rng.randint(0, 3), exact(rng.choice([-1, 0, 1, 2, "-1/2"])), rng.randrange(4)

    def body(n):
        if shape == 0:  # 0, except at n = j
            return Equal(total(up_to(n), lambda k: (-1) ** k * choose(n, k) * falling(k, j)), 0)
        if shape == 1:
            return Equal(total(up_to(n - j // 3), lambda k: choose(n, k) * x**k), (1 + x) ** n)
        if shape == 2:
            return Equal(total(up_to(n), lambda k: k * choose(n, k) * x**k), n * x * (1 + x) ** (n - 1))
        return Equal(
            total(up_to(n, j // 2), lambda k: choose(n, k) / exact(k + 1)), (2 ** (n + 1) - 1) / exact(n + 1)
        )

    return body, {"n": counts(rng, 7)}


@family(20)
def factorials(rng):
    late, x, claim = rng.randint(1, 30), exact(rng.choice(["1/2", 1, 0, 3])), inequality(rng)
    shape = rng.choice(
        [
            lambda n: claim(0, falling(late, n)),
            lambda n: claim(0, choose(n, late % 7)),
            lambda n: claim(0, rising(x, n)),
            lambda n: Equal(rising(x - late, n + 1), rising(x - late, n) * (x - late + n)),
            lambda n: Equal(choose(late, n) * factorial(n) * factorial(late - n), factorial(late)),
            lambda n: Equal(n * factorial(n - 1), factorial(n)),
            lambda n: Equal(rising(x, n + 1) / rising(x, n), x + n),
            lambda n: Equal(rising(-late, n + 1) / rising(-late, n), n - late),
            lambda n: claim(factorial(n), factorial(n + 1)),
        ]
    )
    return shape, {"n": counts(rng, late)}


@family(32)
def powers(rng):
    late, a, claim = rng.randint(1, 30), fraction(rng), inequality(rng)
    shape = rng.choice(
        [
            lambda n, r: Equal(r ** (n - late) * r**late, r**n),
            lambda n, r: Equal((r - a) ** n / (r - a) ** n, 1),
            lambda n, r: claim(r**n, 1),
            lambda n, r: claim(r ** (n + 1), r**n),
            lambda n, r: claim(0, (r - a) ** (n * (1 + late % 2))),
            lambda n, r: Equal((0 * r) ** n, 0),
            lambda n, r: Equal((-r) ** (n * (1 + late % 2)), r ** (n * (1 + late % 2))),
            lambda n, r: claim(1, r ** (late - n)),
            lambda n, r: Equal((r * r) ** n, (r**n) ** 2),
        ]
    )
    return shape, {"n": counts(rng, late), "r": unit(rng, a)}


@family(16)
def products(rng):
    late, a, flaw = rng.randint(2, 30), exact(rng.choice([1, 2, "1/2"])), rng.randrange(5)
    factor = {
        1: lambda k: (k + a) / (k + a + 1) * (2 if k == late else 1),
        2: lambda k: (k - late) / exact(k + 1 - late),
    }.get(flaw, lambda k: (k + a) / (k + a + 1))
    start = -late if flaw == 2 else a
    return lambda n: Equal(
        product_of(up_to(n - 1 - (flaw == 3)), factor), start / exact(n + start - (flaw == 3))
    ), {"n": counts(rng, late)}


@family(3)
def machines(rng):
    late, a, c, flaw = (
        rng.randint(2, 60),
        rng.randint(1, 3),
        exact(rng.choice([1, 2, "1/2", -1])),
        rng.randrange(7),
    )

    def step(state):
        k, x = state
        wrong = (flaw == 1 and k == late) or (flaw == 2 and k > late) or (flaw == 3 and k % late == late - 1)
        return x, (k + 1, c * x + (a + wrong) * (c == 1) + wrong)

    def body(n):
        x = Stream.unfold(step, (0, exact(1)))[n]
        if flaw == 4:
            return LessThan(exact(1) / 2**late, x)
        return AtMost(x, late) if flaw == 5 else Equal(x, 1 + a * n if c == 1 else c**n)

    return body, {"n": counts(rng, late)}


@family(1)
def inductions(rng):
    a, b, sign, claim = rng.randint(0, 3), rng.randint(1, 3), rng.choice([1, 1, -1]), inequality(rng)
    late, shape = rng.randint(1, 9), rng.randrange(4)

    def body(n):
        f = Stream.unfold(lambda t: (t[0], (t[1], t[0] + t[1])), (a, b))
        if shape == 0:
            return Equal(f[n + 2] * f[n] - f[n + 1] ** 2, (a * a + a * b - b * b) * exact(-sign) ** n)
        if shape == 1:
            return Equal(f.sums()[n] + (b if sign > 0 else a), f[n + 1])
        return claim(f[n], f[n + 1]) if shape == 2 else claim(late * n, 2**n + late - 1)

    return body, {"n": counts(rng, 8)}


@family(5)
def any_length(rng):
    least, low, cut, claim = rng.randint(0, 2), rng.randint(0, 1), rng.randint(0, 3), inequality(rng)
    shape = rng.choice(
        [
            lambda xs: claim(length(xs), total(xs)),
            lambda xs: claim(0, product_of(xs)),
            lambda xs: Equal(total(xs[:cut]) + total(xs[cut:]), total(xs)),
            lambda xs: Equal(length(xs[cut:]), length(xs) - cut),
            lambda xs: Equal(total(xs[::-1]), total(xs)),
            lambda xs: claim(xs[cut], total(xs)),
            lambda xs: Equal(product_of(xs[1:]) * xs[0], product_of(xs)),
            lambda xs: Equal(product_of(xs) / product_of(xs[:-1]), xs[-1]),
            lambda xs: Equal(xs[::-1], xs),
            lambda xs: claim(product_of(xs, lambda x: 1 / exact(x + 2)), 1),
            lambda xs: Equal(total(xs, lambda x: int(x == 9)), 0),
        ]
    )
    grid = [xs for n in range(least, 5) for xs in itertools.product((low, 9), repeat=n)]
    return shape, {"xs": (lists(sizes(low), least), grid)}


@family(6)
def remainders(rng):
    a, late, claim = rng.randint(2, 9), rng.randint(2, 40), inequality(rng)
    shape = rng.choice(
        [
            lambda n: claim(n % late, late - 1),
            lambda n: Equal((n + a) // a, n // a + 1),
            lambda n: Equal((n + 1) // late, n // late),
            lambda n: Equal(n // a + (n + 1) // a, n),
            lambda n: claim(a * (n // a), n),
            lambda n: Equal(int(exact(n - late) / a), (n - late) // a),
            lambda n: Equal(math.ceil(exact(n) / a), (n + a - 1 - late % 2) // a),
            lambda n: Equal(Stream.periodic([0] * (a - 1) + [late % 2], [0] * late)[n], 0),
        ]
    )
    return shape, {"n": (sizes(), range(late + 2 * a + 2))}


@family(20)
def logarithms(rng):
    a, claim, dent = fraction(rng), inequality(rng), rng.choice([0, 0, exact(F(1, 10**20))])
    shape = rng.choice(
        [
            lambda r: Equal(((r - a) ** 2).log(), 2 * abs(r - a).log()),
            lambda r: Equal((r * a).log(), r.log() + (a + dent).log()),
            lambda r: claim((r / a).log() + dent, r / a - 1),
            lambda r: Equal(
                (bernoulli(r) @ bernoulli(a)).entropy(),
                bernoulli(r).entropy() + bernoulli(a + dent).entropy(),
            ),
            lambda r: claim(0, bernoulli(r).entropy()),
            lambda r: Equal((r * r).log(), 2 * r.log()),
        ]
    )
    return shape, {"r": unit(rng, a)}


@family(22)
def outcomes(rng):
    a, late = fraction(rng), rng.randint(0, 20)
    shape = rng.choice(
        [
            lambda n, r: Equal(len(uniform([bernoulli(r), bernoulli(a)])), 2),
            lambda n, r: Equal(uniform([bernoulli(r), bernoulli(a)]).flatten(), bernoulli((r + a) / 2)),
            lambda n, r: Equal(uniform([n, late])[n], "1/2"),
            lambda n, r: Equal(Multiset.of([r, a, r])[r], 2),
            lambda n, r: Equal(binomial(n)(r)[late], 0),
            lambda n, r: Equal(binomial(n)(r)[n], r**n),
            lambda n, r: LessThan(0, binomial(n)(r)[0]),
            lambda n, r: Equal(len(Multiset({"a": n, "b": 1})), 2),
        ]
    )
    return shape, {"n": counts(rng, late), "r": unit(rng, a)}


def made(seed, make=None):
    """The family's name, the law, and its grid."""
    rng = Random(seed)
    make = make or rng.choices(list(FAMILIES), list(FAMILIES.values()))[0]
    body, ranges = make(rng)
    found = Law(body, {name: domain for name, (domain, _) in ranges.items()}, listed=False)
    points = itertools.product(*(grid for _, grid in ranges.values()))
    return make.__name__, found, [dict(zip(ranges, point, strict=True)) for point in points]


def is_proved(found):
    """By the prover alone: tests would refute most of these first, and so hide a fault in it."""
    attempt = Attempt(found, Tester(found, 0), 300_000)
    attempt.prove(200, hunt=False)
    return bool(attempt.cases) and not attempt.doubts


def is_true(found, grid):
    try:
        return all(found.holds_at(point) is not False for point in grid)
    except (ArithmeticError, ValueError, IndexError):
        return False


if __name__ == "__main__":
    seen = Counter()
    for seed in range(int(sys.argv[1]), int(sys.argv[2])):
        name, found, grid = made(seed)
        proved, true = is_proved(found), is_true(found, grid)
        seen[
            name,
            "WRONGLY PROVED" if proved and not true else "proved" if proved else "open" if true else "false",
        ] += 1
        if proved and not true:
            print("wrongly proved:", name, seed, flush=True)
    print(*(f"{name} {kind}: {count}" for (name, kind), count in sorted(seen.items())), sep="\n")
