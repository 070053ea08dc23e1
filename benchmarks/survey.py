"""Times the whole exact interface at a small, a usual and a ten times larger input.

Where a plain dict of fractions can do the job, it is timed too, at the usual size. Each coalg call gets a
distribution that has not been read yet. An argument keeps the rows that contain it.
"""

import math
import pickle
import random
import sys
from collections import Counter
from collections.abc import Callable, Iterable
from fractions import Fraction
from itertools import accumulate as running
from typing import Any

from timing import cpu_time, header, row, shown

from coalg import *
from coalg.kets.dist import with_table

Plain = dict[Any, Fraction]


def collect(pairs: Iterable[tuple[Any, Fraction]]) -> Plain:
    table: Plain = {}
    for x, p in pairs:
        table[x] = table.get(x, 0) + p
    return table


def scaled(table: dict[Any, Any]) -> Plain:
    total = sum(table.values())
    return {x: Fraction(w, total) for x, w in table.items()}


class Inputs:
    """One distribution on n outcomes in every form that the rows need."""

    def __init__(self, n: int) -> None:
        rng = random.Random(n)
        self.n, self.weights = n, {i: rng.randint(1, 1000) for i in rng.sample(range(n), n)}
        self.total = sum(self.weights.values())
        self.plain, self.twin = scaled(self.weights), scaled(self.weights)
        self.read, self.text, self.pickled = self.fresh, str(self.fresh), pickle.dumps(self.fresh)
        self.read.values()
        self.plain_pickled = pickle.dumps(self.plain)
        self.doubled = {x: 2 * w for x, w in self.weights.items()}
        self.same = dict(self.weights)
        self.coins = [bernoulli(Rational(1, k + 2)) for k in range(5)]
        self.plain_coins = [{x: Fraction(p) for x, p in coin.items()} for coin in self.coins]
        self.channel = Channel({x: self.coins[x % 5] for x in self.weights})
        self.joint = self.channel.joint(self.fresh)
        self.plain_joint = {x: Fraction(p) for x, p in self.joint.items()}
        self.soft = {x: Fraction(1, 1 + x % 4) for x in self.weights}
        self.breaks = [Fraction(1, 2 + i % 5) for i in range(n)]
        self.items = [x % 37 for x in self.weights]
        self.bag, self.counter = Multiset(self.weights), Counter(self.weights)

    @property
    def fresh(self) -> Dist[int]:
        return with_table(self.weights, self.total)


def plain_mean(d: Plain, k: int = 1) -> Fraction:
    return sum(p * x**k for x, p in d.items())


def plain_stick(breaks: list[Fraction]) -> Plain:
    left = list(running(breaks, lambda rest, r: rest * (1 - r), initial=Fraction(1)))
    return dict(enumerate(rest * r for rest, r in zip(left, [*breaks, 1], strict=True)))


def plain_unbreak(d: Plain) -> list[Fraction]:
    pieces = [d[i] for i in range(len(d) - 1)]
    return [p / (1 - used) for p, used in zip(pieces, running(pieces, initial=0), strict=False)]


def plain_push(i: Inputs) -> Plain:
    return collect((y, p * q) for x, p in i.plain.items() for y, q in i.plain_coins[x % 5].items())


Operation = Callable[[Inputs], Any]
TABLES: dict[str, tuple[Operation, Operation | None]] = {
    "Dist(mapping)": (lambda i: Dist(i.plain), lambda i: (dict(i.plain), sum(i.plain.values()))),
    "from_weights": (lambda i: Dist.from_weights(i.weights), lambda i: scaled(i.weights)),
    "uniform": (lambda i: uniform(range(i.n)), lambda i: scaled(Counter(range(i.n)))),
    "str": (lambda i: str(i.read), lambda i: " + ".join(f"{p}|{x}>" for x, p in sorted(i.plain.items()))),
    "repr": (lambda i: repr(i.fresh), lambda i: repr(i.plain)),
    "latex": (lambda i: i.fresh.latex(), None),
    "parse": (
        lambda i: Dist(i.text),
        lambda i: (
            d := collect((int(x[:-1]), Fraction(p)) for p, x in (t.split("|") for t in i.text.split(" + "))),
            sum(d.values()),
        ),
    ),
    "hash": (lambda i: hash(i.fresh), lambda i: hash(frozenset(i.plain.items()))),
    "==": (lambda i: i.fresh == with_table(i.same, i.total), lambda i: i.plain == i.twin),
    "==, other total": (lambda i: i.fresh == with_table(i.doubled, 2 * i.total), lambda i: i.plain == i.twin),
    "items, first time": (lambda i: list(i.fresh.items()), lambda i: sorted(i.plain.items())),
    "items, again": (lambda i: list(i.read.items()), lambda i: list(i.plain.items())),
    "look up each outcome": (
        lambda i: list(map(i.read.__getitem__, i.weights)),
        lambda i: [i.plain.get(x, 0) for x in i.weights],
    ),
    "pickle": (lambda i: pickle.dumps(i.fresh), lambda i: pickle.dumps(i.plain)),
    "unpickle": (lambda i: pickle.loads(i.pickled), lambda i: pickle.loads(i.plain_pickled)),
    "to_numpy": (lambda i: i.fresh.to_numpy(), lambda i: [float(p) for _, p in sorted(i.plain.items())]),
    "map, merging": (
        lambda i: i.fresh.map(lambda x: x % 7),
        lambda i: collect((x % 7, p) for x, p in i.plain.items()),
    ),
    "map, one to one": (
        lambda i: i.fresh.map(lambda x: -x),
        lambda i: collect((-x, p) for x, p in i.plain.items()),
    ),
    "bind, a function": (lambda i: i.fresh.bind(lambda x: i.coins[x % 5]), plain_push),
    "push": (lambda i: i.channel >> i.fresh, plain_push),
    "pull, at each input": (
        lambda i: (i.channel << {1}).to_dict(),
        lambda i: {x: sum(p for y, p in i.plain_coins[x % 5].items() if y in {1}) for x in i.plain},
    ),
    "tensor": (
        lambda i: i.fresh @ i.coins[0],
        lambda i: {(x, y): p * q for x, p in i.plain.items() for y, q in i.plain_coins[0].items()},
    ),
    "joint": (
        lambda i: i.channel.joint(i.fresh),
        lambda i: {(x, y): p * q for x, p in i.plain.items() for y, q in i.plain_coins[x % 5].items()},
    ),
    "marginal": (
        lambda i: i.joint.marginal(1),
        lambda i: collect((x[1], p) for x, p in i.plain_joint.items()),
    ),
    "disintegrate": (
        lambda i: i.joint.disintegrate(),
        lambda i: (
            m := collect((x[0], p) for x, p in i.plain_joint.items()),
            {x: p / m[x[0]] for x, p in i.plain_joint.items()},
        ),
    ),
    "posterior": (
        lambda i: i.channel.dagger(i.fresh)(1),
        lambda i: scaled({x: p * i.plain_coins[x % 5][1] for x, p in i.plain.items()}),
    ),
    "given, sharp": (
        lambda i: i.fresh.given(lambda x: x % 2 == 0),
        lambda i: scaled({x: p for x, p in i.plain.items() if x % 2 == 0}),
    ),
    "given, soft": (
        lambda i: i.fresh.given(i.soft),
        lambda i: scaled({x: p * i.soft[x] for x, p in i.plain.items()}),
    ),
    "prob": (
        lambda i: i.fresh.prob(lambda x: x % 2 == 0),
        lambda i: sum(p for x, p in i.plain.items() if x % 2 == 0),
    ),
    "mean": (lambda i: i.fresh.mean(), lambda i: plain_mean(i.plain)),
    "expect, fractions": (
        lambda i: i.fresh.expect(i.soft),
        lambda i: sum(p * i.soft[x] for x, p in i.plain.items()),
    ),
    "variance": (lambda i: i.fresh.variance(), lambda i: plain_mean(i.plain, 2) - plain_mean(i.plain) ** 2),
    "central moment": (
        lambda i: i.fresh.moment(4, central=True),
        lambda i: (m := plain_mean(i.plain), sum(p * (x - m) ** 4 for x, p in i.plain.items())),
    ),
    "covariance": (
        lambda i: i.joint.covariance(),
        lambda i: [sum(p * f(x) for x, p in i.plain_joint.items()) for f in (min, max, math.prod)],
    ),
    "cdf": (lambda i: i.fresh.cdf(i.n // 2), lambda i: sum(p for x, p in i.plain.items() if x <= i.n // 2)),
    "median": (
        lambda i: i.fresh.median(),
        lambda i: next(c for c in running(i.plain[x] for x in sorted(i.plain)) if 2 * c >= 1),
    ),
    "modes": (
        lambda i: i.fresh.modes(),
        lambda i: (m := max(i.plain.values()), [x for x, p in i.plain.items() if p == m]),
    ),
    "total variation": (
        lambda i: i.fresh.total_variation(i.coins[0]),
        lambda i: sum(abs(p - i.plain_coins[0].get(x, 0)) for x, p in i.plain.items()),
    ),
    "convolve": (
        lambda i: i.fresh.convolve(i.coins[0]),
        lambda i: collect((x + y, p * q) for x, p in i.plain.items() for y, q in i.plain_coins[0].items()),
    ),
    "entropy": (lambda i: str(i.fresh.entropy()), None),
    "KL divergence": (lambda i: str(i.fresh.kl_divergence(uniform(range(i.n)))), None),
    "mutual information": (lambda i: str(i.joint.mutual_information()), None),
    "stick_break": (lambda i: stick_break(i.breaks), lambda i: plain_stick(i.breaks)),
    "stick_unbreak": (lambda i: stick_unbreak(i.fresh), lambda i: plain_unbreak(i.plain)),
    "shift": (
        lambda i: shift(i.fresh),
        lambda i: {x - 1: p / (1 - i.plain[0]) for x, p in i.plain.items() if x},
    ),
    "Multiset.of": (lambda i: Multiset.of(i.items), lambda i: Counter(i.items)),
    "multiset +": (lambda i: i.bag + i.bag, lambda i: i.counter + i.counter),
    "flrn": (lambda i: flrn(i.bag), lambda i: scaled(i.counter)),
}

crp, ordered = CRP(alpha="2/5", theta="7/3"), OrderedCRP(alpha="2/5", theta="7/3")
r, alpha, theta = symbols("r alpha theta")
general, urn, family = (
    CRP(alpha=alpha, theta=theta),
    Multiset("30|a> + 200|b> + 100|c>"),
    GaltonWatson("1/4|0> + 1/4|1> + 1/2|2>"),
)


def walk(n: int) -> MarkovChain[int]:
    return MarkovChain(
        {i: Dist.from_weights({i - 1: 2, i + 1: 3}) if 0 < i < n else dirac(i) for i in range(n + 1)}
    )


# For each: the three sizes, at which the answer or the number of states grows about tenfold.
MODELS: dict[str, tuple[tuple[int, int, int], Callable[[int], Any]]] = {
    "binomial table": ((20, 600, 2000), lambda n: binomial(n)("2/7").weights()),
    "hypergeometric table": ((3, 20, 80), lambda n: hypergeometric(n)(urn).weights()),
    "iid": ((2, 7, 9), lambda n: iid(n)(flrn(urn)).weights()),
    "arrange": ((1, 3, 4), lambda n: arrange(Multiset.of("abc" * n)).weights()),
    "draw_delete of a multinomial": (
        (3, 30, 100),
        lambda n: (draw_delete >> multinomial(n)(flrn(urn))).weights(),
    ),
    "urn sequence": ((10, 1000, 10_000), lambda n: PolyaUrn(urn).sequence_prob("ab" * (n // 2))),
    "binomial >> Beta": ((3, 100, 300), lambda n: (binomial(n) >> Beta("1/2", "7/3")).weights()),
    "multinomial >> Dirichlet": ((3, 20, 70), lambda n: (multinomial(n) >> Dirichlet(urn)).weights()),
    "Beta cdf": ((10, 1000, 10_000), lambda n: Beta(n, n + 1).cdf("1/2")),
    "unfold, deep index": ((10, 10_000, 100_000), lambda n: Stream.unfold(lambda k: (k, k + 1), 0)[n]),
    "geometric, deep index": ((10, 10_000, 100_000), lambda n: geometric("2/5")[n]),
    "GEM mean, deep index": ((10, 10_000, 100_000), lambda n: crp.sticks().mean()[n]),
    "stick_unbreak, deep index": ((10, 10_000, 100_000), lambda n: stick_unbreak(geometric("2/5"))[n]),
    "truncate": ((10, 300, 1000), lambda n: geometric("2/5").truncate(n)),
    "negative binomial, take": ((10, 300, 1000), lambda n: negative_binomial(5, "2/5").take(n)),
    "mass": ((2, 100, 1000), lambda n: stick_break(1 / (Stream.naturals() + n) ** 2).mass()),
    "expected_tables": ((10, 10_000, 100_000), crp.expected_tables),
    "new_tables": ((10, 300, 1000), lambda n: crp.new_tables([50, 7, 1], n).weights()),
    "set_partitions": ((4, 8, 10), lambda n: crp.set_partitions(n).weights()),
    "compositions": ((4, 12, 15), lambda n: ordered.compositions(n).weights()),
    "symbolic binomial, printed": ((3, 30, 100), lambda n: str(binomial(n)(r))),
    "symbolic partitions, printed": ((3, 10, 14), lambda n: str(general.partitions(n))),
    "symbolic tables": ((3, 20, 40), lambda n: len(general.tables(n))),
    "symbolic subs": ((3, 10, 14), lambda n: general.partitions(n).subs(alpha="1/2", theta=1)),
    "symbolic stationary law": ((3, 6, 8), lambda n: general.reseating(n).stationary()),
    "reseating": ((4, 12, 20), crp.reseating),
    "reseating, stationary": ((4, 12, 20), lambda n: crp.reseating(n).stationary()),
    "reseating, reversible": ((4, 12, 20), lambda n: crp.reseating(n).is_reversible()),
    "reseating, eigenvalues": ((4, 10, 15), lambda n: crp.reseating(n).eigenvalues()),
    "reseating, 50 steps": ((4, 12, 20), lambda n: crp.reseating(n).after(50, (n,))),
    "ordered reseating, stationary": ((3, 7, 10), lambda n: ordered.reseating(n).stationary()),
    "walk, limit": ((4, 200, 2000), lambda n: walk(n).limit(1)),
    "walk, hitting time": ((4, 200, 2000), lambda n: walk(n).hitting_time({0, n}, 1)),
    "wright_fisher, limit": ((3, 30, 100), lambda n: wright_fisher(p := Multiset({"a": 1, "b": n})).limit(p)),
    "moran, limit": ((3, 100, 1000), lambda n: moran(p := Multiset({"a": 1, "b": n})).limit(p)),
    "Galton-Watson generation": ((2, 8, 10), lambda n: family.generation(n).weights()),
    "compound Poisson": ((5, 100, 300), CompoundPoisson(3, "1/2|1> + 1/2|3>").prob),
}


def main(keyword: str = "") -> None:
    header(
        "A table of n outcomes",
        "operation",
        "n = 6",
        "n = 1,000",
        "n = 10,000",
        "fractions, n = 1,000",
        "ratio",
    )
    inputs = [Inputs(n) for n in (6, 1000, 10_000)]
    for name, (ours, plain) in TABLES.items():
        if keyword in name:
            times = [cpu_time(lambda i=i, ours=ours: ours(i), 0.1)[0] for i in inputs]
            theirs = plain and cpu_time(lambda plain=plain: plain(inputs[1]), 0.1)[0]
            for _ in range(3 if theirs and theirs < 2 * times[1] else 0):  # a close race takes more turns
                times[1] = min(times[1], cpu_time(lambda ours=ours: ours(inputs[1]), 0.1)[0])
                theirs = min(theirs, cpu_time(lambda plain=plain: plain(inputs[1]), 0.1)[0])
            row(
                name,
                *map(shown, times),
                *((shown(theirs), f"{theirs / times[1]:.2g}x") if theirs else ("", "")),
            )
    header("Models", "operation", "sizes", "small", "usual", "large")
    for name, (sizes, run) in MODELS.items():
        if keyword in name:
            row(
                name,
                ", ".join(map(str, sizes)),
                *(shown(cpu_time(lambda n=n, run=run: run(n), 0.1)[0]) for n in sizes),
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
