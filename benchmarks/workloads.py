"""The workloads that coalg is compared on: its route, the peers' fastest, a floor, and plain fractions.

A floor is a few lines written for that one case on Python integers or FLINT. Every route comes with a
function that turns its result into weights, so that the answers can be compared; that is not timed.
"""

import math
import random
from collections import Counter
from collections.abc import Callable
from fractions import Fraction
from functools import cache
from typing import Any, NamedTuple

import dyce
import efprob
import icepool
import lea
import sympy
from flint import fmpz_mat, fmpz_mpoly_ctx, fmpz_poly
from gmpy2 import mpq, mpz
from sympy.stats import DiscreteMarkovChain
from sympy.utilities.iterables import partitions as sympy_partitions

from coalg import *


class Route(NamedTuple):
    run: Callable[[], Any]
    weights: Callable[[Any], dict[Any, Any]] = dict


class Workload(NamedTuple):
    name: str
    ours: Callable[[], Dist[Any]]
    peers: dict[str, Route]
    floor: Route | None = None
    fractions: Route | None = None
    key: Callable[[Any], Any] = lambda outcome: outcome
    """Turns one of our outcomes into the other routes' form."""


def from_lea(law: Any) -> dict[Any, Any]:
    return dict(zip(law._vs, law._ps, strict=True))


def lea_weights(weights: dict[Any, int], kind: type = int) -> Any:
    return lea.pmf({x: kind(w) for x, w in weights.items()}, prob_type=-1, normalization=False, sorting=False)


def lea_now(law: Any) -> Any:
    return law.calc(normalization=False, sorting=False)


def binomial_table(n: int, p: Fraction) -> Workload:
    a, b = p.numerator, p.denominator - p.numerator

    def floor() -> list[int]:
        terms = [b**n]
        for k in range(n):
            terms.append(terms[-1] * ((n - k) * a) // ((k + 1) * b))
        return terms

    return Workload(
        f"binomial({n})({p})",
        lambda: binomial(n)(p),
        {"Lea": Route(lambda: lea_now(lea.binom(n, mpq(p), prob_type=-1)), from_lea)},
        Route(floor, lambda terms: dict(enumerate(terms))),
        Route(lambda: {k: math.comb(n, k) * p**k * (1 - p) ** (n - k) for k in range(n + 1)}),
    )


def _draws(n: int, factors: list[list[Any]]) -> dict[tuple[int, ...], Any]:
    """Count tuples that add up to n, each with its coefficient times a product of factors."""
    rows = [((), n, 1)]
    for factor in factors[:-1]:
        rows = [((*c, k), m - k, w * math.comb(m, k) * factor[k]) for c, m, w in rows for k in range(m + 1)]
    return {(*c, m): w * factors[-1][m] for c, m, w in rows}


def multinomial_table(n: int, weights: dict[Any, int]) -> Workload:
    omega, die, total = Dist.from_weights(weights), dyce.H(weights), sum(weights.values())

    def powers(base: Callable[[int], Any]) -> list[list[Any]]:
        return [[base(w) ** k for k in range(n + 1)] for w in weights.values()]

    return Workload(
        f"multinomial({n}), {len(weights)} {type(next(iter(weights))).__name__} colours",
        lambda: multinomial(n)(omega),
        {
            "dyce": Route(
                lambda: list((n @ dyce.P(die)).rolls_with_counts()),
                lambda rolls: {tuple(roll.count(x) for x in weights): w for roll, w in rolls},
            )
        },
        Route(lambda: _draws(n, powers(int))),
        Route(lambda: _draws(n, powers(lambda w: Fraction(w, total)))),
        lambda draw: tuple(draw[x] for x in weights),
    )


def dice_sum(n: int, weights: dict[int, int]) -> Workload:
    die = Dist.from_weights(weights)

    def with_lea(kind: type) -> Any:
        total = lea_weights(weights, kind)
        one = lea_weights(weights, kind)
        for _ in range(n - 1):
            total = lea_now(total + one)
        return total

    def floor() -> Any:
        return (fmpz_poly([weights.get(i, 0) for i in range(max(weights) + 1)]) ** n).coeffs()

    return Workload(
        f"sum of {n} dice with {len(weights)} faces",
        lambda: die.iid_sum(n),
        {"Lea": Route(lambda: with_lea(int), from_lea), "Lea, gmpy2": Route(lambda: with_lea(mpz), from_lea)},
        Route(floor, lambda terms: {i: int(c) for i, c in enumerate(terms)}),
    )


def random_rows(states: list[Any], width: int) -> dict[Any, dict[Any, int]]:
    """Rows with unlike totals. Each holds its next state, so that the chain is irreducible."""
    rng = random.Random(len(states))
    rows = {x: {y: rng.randint(1, 50) for y in rng.sample(states, width)} for x in states}
    for x, y in zip(states, [*states[1:], states[0]], strict=True):
        rows[x].setdefault(y, 1)
    return rows


def channel_of(rows: dict[Any, dict[Any, int]]) -> Channel[Any, Any]:
    return Channel({x: Dist.from_weights(row) for x, row in rows.items()})


def pushes(steps: int, states: list[Any], width: int) -> Workload:
    rows = random_rows(states, width)
    channel, start = channel_of(rows), uniform(states)
    dice, die = {x: icepool.Die(row) for x, row in rows.items()}, icepool.Die(states)
    matrix = fmpz_mat([[rows[x].get(y, 0) for y in states] for x in states])
    totals = [sum(rows[x].values()) for x in states]

    def ours() -> Dist[Any]:
        state = start
        for _ in range(steps):
            state = channel >> state
        return state

    def floor() -> list[Any]:
        common = math.lcm(*totals)
        scales, state = [common // t for t in totals], [1] * len(states)
        for _ in range(steps):
            state = (fmpz_mat([[w * s for w, s in zip(state, scales, strict=True)]]) * matrix).entries()
        return state

    return Workload(
        f"{steps} pushes, {len(states)} {type(states[0]).__name__} states, {width} to a row",
        ours,
        {"icepool": Route(lambda: die.map(dice, repeat=steps))},
        Route(floor, lambda state: dict(zip(states, map(int, state), strict=True))),
    )


def _units(alpha: Fraction, theta: Fraction) -> tuple[int, int, int]:
    unit = math.lcm(alpha.denominator, theta.denominator)
    return int(alpha * unit), int(theta * unit), unit


def tables(n: int, alpha: Fraction, theta: Fraction) -> Workload:
    crp, (a, t, d) = CRP(alpha=alpha, theta=theta), _units(alpha, theta)

    def with_lea(kind: type) -> Any:
        law = lea_weights({1: 1}, kind)
        for m in range(1, n):
            if a:
                step = law.switch_func(lambda k, m=m: lea_weights({k: m * d - k * a, k + 1: t + k * a}))
            else:
                step = law + lea_weights({0: m * d, 1: t})
            law = lea_now(step)
        return law

    def tree(low: int, high: int) -> Any:
        middle = (low + high) // 2
        return fmpz_poly([low * d, t]) if high - low == 1 else tree(low, middle) * tree(middle, high)

    def floor() -> Any:
        if not a:
            return tree(1, n).left_shift(1).coeffs()
        law = fmpz_poly([0, 1])
        for m in range(1, n):
            moved = law.derivative().left_shift(1) * a
            law = law * (m * d) - moved + (law * t + moved).left_shift(1)
        return law.coeffs()

    return Workload(
        f"tables({n}), alpha {alpha}, theta {theta}",
        lambda: crp.tables(n),
        {"Lea": Route(lambda: with_lea(int), from_lea), "Lea, gmpy2": Route(lambda: with_lea(mpz), from_lea)},
        Route(floor, lambda terms: {k: int(c) for k, c in enumerate(terms)}),
    )


def _ewens_pitman(n: int, alpha: Any, theta: Any, one: Any) -> dict[tuple[int, ...], Any]:
    """The formula, partition by partition, without its common denominator."""
    block = cache(lambda m: one if m == 1 else block(m - 1) * (m - 1 - alpha))
    opened = cache(lambda k: one if k == 1 else opened(k - 1) * (theta + (k - 1) * alpha))
    law = {}
    for parts in sympy_partitions(n):
        weight, ways = opened(sum(parts.values())), math.factorial(n)
        for m, c in parts.items():
            weight, ways = weight * block(m) ** c, ways // (math.factorial(m) ** c * math.factorial(c))
        law[tuple(sorted(Counter(parts).elements(), reverse=True))] = weight * ways
    return law


def partitions(n: int, alpha: Fraction, theta: Fraction) -> Workload:
    crp, (a, t, d) = CRP(alpha=alpha, theta=theta), _units(alpha, theta)

    def seat(sizes: tuple[int, ...]) -> Any:
        after = {(*sizes, 1): t + len(sizes) * a}
        for m in set(sizes):
            i = sizes.index(m)
            after[(*sizes[:i], m + 1, *sizes[i + 1 :])] = sizes.count(m) * (m * d - a)
        return lea_weights(after)

    def with_lea() -> Any:
        law = lea_weights({(1,): 1})
        for _ in range(n - 1):
            law = lea_now(law.switch_func(seat))
        return law

    def fractions() -> dict[Any, Fraction]:
        total = math.prod(theta + i for i in range(1, n))
        return {x: w / total for x, w in _ewens_pitman(n, alpha, theta, Fraction(1)).items()}

    name = f"partitions({n}), alpha {alpha}, theta {theta}"
    return Workload(
        name, lambda: crp.partitions(n), {"Lea": Route(with_lea, from_lea)}, None, Route(fractions)
    )


def stationary(size: int, width: int) -> Workload:
    states = list(range(size))
    rows = random_rows(states, width)
    channel, totals = channel_of(rows), [sum(rows[x].values()) for x in states]
    matrix = sympy.Matrix([[sympy.Rational(rows[x].get(y, 0), totals[x]) for y in states] for x in states])
    chain = DiscreteMarkovChain("X", states, matrix)

    def floor() -> dict[int, Any]:
        system = [[rows[x].get(y, 0) - (x == y) * totals[x] for x in states] for y in states[1:]]
        found = fmpz_mat([totals, *system]).solve(fmpz_mat(size, 1, [1] + [0] * (size - 1)))
        return {x: found[x, 0] * totals[x] for x in states}

    return Workload(
        f"stationary law, {size} states, {width} to a row",
        lambda: MarkovChain(channel).stationary(),
        {"sympy.stats": Route(chain.stationary_distribution, lambda law: dict(enumerate(law)))},
        Route(floor),
    )


def from_efprob(state: Any, key: Callable[[Any], Any] = int) -> dict[Any, Any]:
    return dict(zip(map(key, state.sp.atomic_spaces[0].points), state.matrix, strict=True))


def polya_table(n: int, counts: tuple[int, ...]) -> Workload:
    colours = "abcdefgh"[: len(counts)]
    urn, space = Multiset(dict(zip(colours, counts, strict=True))), efprob.alpha_sp(len(counts))
    theirs = efprob.State(str(urn), space)

    def risings(scale: Any) -> list[list[Any]]:
        rows = [[math.prod(range(c, c + k)) for k in range(n + 1)] for c in counts]
        return [[w * scale for w in rows[0]], *rows[1:]]

    return Workload(
        f"polya({n}) from {counts}",
        lambda: polya(n)(urn),
        {
            "EfProb": Route(
                lambda: efprob.polya(n, space)(theirs),
                lambda law: from_efprob(law, lambda draw: tuple(map(int, draw.matrix))),
            )
        },
        Route(lambda: _draws(n, risings(1))),
        Route(lambda: _draws(n, risings(Fraction(1, math.prod(range(urn.size, urn.size + n)))))),
        lambda draw: tuple(draw[x] for x in colours),
    )


def efprob_state(weights: dict[int, int], size: int) -> Any:
    total = sum(weights.values())
    return efprob.DiscState([mpq(weights.get(i, 0), total) for i in range(size)], efprob.range_sp(size))


def efprob_channel(rows: dict[int, dict[int, int]]) -> Any:
    space = efprob.range_sp(len(rows))
    return efprob.DiscChannel([efprob_state(row, len(rows)) for row in rows.values()], space, space)


def posterior(size: int, width: int) -> Workload:
    rows, weights = random_rows(list(range(size)), width), {i: 1 + i % 7 for i in range(size)}
    channel, prior = channel_of(rows), Dist.from_weights(weights)
    theirs, state = efprob_channel(rows), efprob_state(weights, size)
    point = efprob.point_pr(1, efprob.range_sp(size))
    plain = {x: (Fraction(prior[x]), {y: Fraction(p) for y, p in channel(x).items()}) for x in rows}

    def fractions() -> dict[int, Fraction]:
        joint = {x: p * row[1] for x, (p, row) in plain.items() if 1 in row}
        total = sum(joint.values())
        return {x: p / total for x, p in joint.items()}

    return Workload(
        f"one posterior, {size} states, {width} to a row",
        lambda: channel.dagger(prior)(1),
        {"EfProb": Route(lambda: state / (theirs << point), from_efprob)},
        None,
        Route(fractions),
    )


def symbolic_partitions(n: int) -> Workload:
    crp = CRP(alpha=symbols("alpha"), theta=symbols("theta"))
    field, a, t = sympy.field("alpha,theta", sympy.ZZ)
    context = fmpz_mpoly_ctx.get(("alpha", "theta"))

    def sums_to_one(alpha: Any, theta: Any, one: Any) -> dict[bool, int]:
        total = math.prod(theta + i for i in range(1, n))
        return {sum(_ewens_pitman(n, alpha, theta, one).values()) == total: 1}

    def ours() -> Dist[bool]:
        return dirac(crp.partitions(n).prob(lambda _: True) == 1)

    return Workload(
        f"symbolic partitions({n}), summed",
        ours,
        {"SymPy, field": Route(lambda: sums_to_one(a, t, field.one))},
        Route(lambda: sums_to_one(*context.gens(), context.constant(1))),
    )


def two_dice() -> Workload:
    die, theirs, ice = uniform(range(1, 7)), dyce.H(6), icepool.d6
    peers = {"dyce": Route(lambda: theirs + theirs), "icepool": Route(lambda: ice + ice)}
    return Workload("sum of two dice", lambda: die.convolve(die), peers)


def small_push() -> Workload:
    rows, weights = random_rows(list(range(4)), 4), {0: 3, 1: 4, 2: 3, 3: 2}
    channel, state = channel_of(rows), Dist.from_weights(weights)
    theirs, start = efprob_channel(rows), efprob_state(weights, 4)
    return Workload(
        "push of 4 outcomes",
        lambda: channel >> state,
        {"EfProb": Route(lambda: theirs >> start, from_efprob)},
    )


HALF, ONE = Fraction(1, 2), Fraction(1)
MAIN = [
    lambda: binomial_table(2000, Fraction(2, 7)),
    lambda: multinomial_table(30, {i: i for i in range(1, 6)}),
    lambda: dice_sum(300, {i: i for i in range(1, 21)}),
    lambda: pushes(20, list(range(200)), 200),
    lambda: tables(1000, HALF, ONE),
    lambda: tables(2000, Fraction(0), ONE),
    lambda: partitions(30, HALF, ONE),
    lambda: stationary(128, 128),
    lambda: polya_table(40, (3, 2, 1, 4)),
    lambda: posterior(200, 200),
    lambda: symbolic_partitions(10),
]
OTHERS = [
    lambda: binomial_table(700, Fraction(311, 997)),
    lambda: multinomial_table(9, dict(zip("abcdefgh", (3, 14, 15, 92, 6, 5, 35, 8), strict=True))),
    lambda: dice_sum(120, {0: 7, 1: 11, 3: 2, 10: 13, 25: 1}),
    lambda: pushes(12, [f"s{i}" for i in range(600)], 5),
    lambda: tables(500, Fraction(2, 5), Fraction(7, 3)),
    lambda: tables(800, Fraction(0), Fraction(7, 3)),
    lambda: partitions(22, Fraction(2, 5), Fraction(7, 3)),
    lambda: stationary(60, 4),
    lambda: polya_table(12, (7, 1, 12, 5, 2, 30)),
    lambda: posterior(500, 40),
    lambda: symbolic_partitions(14),
]
TINY = [two_dice, small_push]
