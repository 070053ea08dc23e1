"""Every public function, with each argument in turn replaced by each of some awkward values.

A call must succeed or raise a CoalgError. What each one should give is tested beside its module.
"""

import inspect
import pickle
from fractions import Fraction as F

import numpy as np
import pytest

import coalg
from coalg import *
from coalg import laws

die, pairs = uniform(range(1, 4)), uniform([(0, 0), (0, 1), (1, 1)])
urn, step = Multiset("2|1> + 1|2>"), Channel({1: die, 2: die, 3: dirac(1)})
chain, crp, row = MarkovChain(step), CRP(alpha="1/2", theta=1), OrderedCRP(alpha="1/2", theta=1)
stream, stick, half = Stream.constant("1/2"), geometric("1/2"), F(1, 2)
beta, dirichlet, prior, polya_urn = Beta(1, 2), Dirichlet([1, 2]), StickPrior(1, 2), PolyaUrn(urn)
family, jumps, x = GaltonWatson(bernoulli(half)), CompoundPoisson(1, die), symbols("x")
unit, true = laws.probabilities(), laws.law()(lambda: laws.Equal(0, 0))


def named(f, *names):
    return lambda *values: f(**dict(zip(names, values, strict=True)))


def applied(make):
    return lambda size, state: make(size)(state)


def limited(value):
    with limits(outcomes=value) as now:
        return now


def same(value):
    return value


CALLS = [
    (exact, 1),
    (Rational, 1, 2),
    (symbols, "x"),
    (latex, 1),
    (x.subs, {"x": 1}),
    (named(Rational(2).log, "base", "digits"), 2, 5),
    (limited, 5),
    (rising, 1, 2, 1),
    (falling, 3, 2),
    (choose, 3, 2),
    (factorial, 3),
    (up_to, 3, 1),
    (total, [1], same),
    (product_of, [1], same),
    (length, [1]),
    (tabulate, 2, same),
    (Real, "1", "0", 5),
    *[(getattr(Real("2"), name), 2) for name in ["__add__", "__rtruediv__", "__pow__", "log", "to_digits"]],
    (lambda colours, n: list(multisets_of(colours, n)), "ab", 2),
    *[(lambda n, f=f: list(f(n)), 2) for f in (partitions_of, compositions_of, set_partitions_of)],
    *[(lambda n, f=f: len(f(n)), 2) for f in (partitions_of, compositions_of, set_partitions_of)],
    *[(lambda most, f=f: len(f(3, most)), 2) for f in (partitions_of, set_partitions_of)],
    *[
        (members.__contains__, 1)
        for members in (multisets_of("ab", 2), partitions_of(2), compositions_of(2), set_partitions_of(2))
    ],
    (Dist.from_formula, lambda _: half, "ab"),
    (lambda v: Dist.from_formula(lambda _: v, "ab"), half),
    (lambda v: Dist.from_formula(lambda _: v, range(1000))[0], F(1, 1000)),
    (product_law, multisets_of("a", 2), lambda *_: 1, 1),
    (lambda v: product_law(partitions_of(1), lambda *_: v), 1),
    (Dist.from_terms, [(1, 1)]),
    (Multiset.from_terms, [(1, 1)]),
    (Multiset.from_counts, [1]),
    (Dist, {1: 1}),
    (Dist.from_weights, {1: 1}),
    (dirac, 1),
    (uniform, [1]),
    (bernoulli, half),
    (tensor, die, die),
    (lambda v: Dist({1: v}), 1),
    *[(getattr(die, name), 2) for name in ["__getitem__", "__contains__", "get", "cdf", "iid_sum", "moment"]],
    (die.quantile, half),
    (die.to_numpy, [1]),
    (die.map, same),
    (die.bind, dirac),
    (die.subs, {}),
    (die.covariance, same, same),
    (pairs.marginal, 0),
    (named(die.entropy, "base", "digits"), 2, 5),
    *[(getattr(die, name), {1: 1}) for name in ["prob", "given", "expect", "variance"]],
    *[(getattr(die, name), die) for name in ["convolve", "total_variation", "kl_divergence", "__matmul__"]],
    *[
        (lambda v, name=name: getattr(die, name)(lambda _: v), 1)
        for name in ["map", "prob", "given", "expect"]
    ],
    (lambda v: die.bind(lambda _: v), die),
    (Multiset, {1: 1}),
    (Multiset.of, [1]),
    (urn.map, same),
    (urn.__getitem__, 1),
    (urn.__mul__, 2),
    (lambda v: Multiset({1: v}), 1),
    *[
        (getattr(urn, f"__{name}__"), urn)
        for name in ["add", "sub", "and", "or", "le", "lt", "ge", "gt", "matmul"]
    ],
    (Channel, dirac, [1]),
    (lambda v: Channel({1: v}), die),
    (Channel.deterministic, same),
    (step, 1),
    (step.__lshift__, {1}),
    (step.subs, {}),
    *[(getattr(step, name), die) for name in ["__rshift__", "joint", "dagger"]],
    (step.dagger(die), 1),
    *[(getattr(step, name), step) for name in ["__mul__", "__rmul__", "__matmul__"]],
    (Predicate, {1}, [1]),
    (Predicate({1: 1}), 1),
    (Predicate({1}), 1),
    (Predicate({1}) @ {1}, (1, 1)),
    (Predicate({1}).__and__, {1}),
    *[(channel, (1, 2)) for channel in (identity, copy, discard, swap, accumulate)],
    *[(c, urn) for c in (flrn, arrange, draw_add, draw_delete)],
    (MarkovChain, step, [1]),
    (chain, 1),
    (chain.power, 2),
    (chain.after, 2, die),
    (chain.limit, die),
    (chain.characteristic_polynomial, 1),
    (chain.hitting_time, {1}, die),
    (chain.hitting_probability, {1}, die),
    (Stream, same),
    (Stream.constant, 1),
    (Stream.periodic, [1], [2]),
    (Stream.formula, x, x),
    (Stream.unfold, lambda s: (s, s), 1),
    (Colist.of, [1]),
    *[
        (getattr(stream, name), 2)
        for name in ["__getitem__", "drop", "take", "__add__", "__rtruediv__", "__pow__"]
    ],
    (stream.map, same),
    (stream.zip, stream),
    (Coalgebra, same),
    (shift, bernoulli(half)),
    (head_tail, stream),
    (shift.unfold, stick),
    (head_tail.square, same, head_tail, stream),
    (
        lambda f, target, states, depth: head_tail.is_homomorphism(f, target, states, depth=depth),
        same,
        head_tail,
        [stream],
        2,
    ),
    (InfiniteDist, stream),
    *[(getattr(stick, name), 2) for name in ["__getitem__", "remainder", "take", "truncate", "cdf"]],
    (stick.prob, [1]),
    (stick.quantile, half),
    (stick_break, [half], "ab"),
    (lambda v: stick_break([v]), half),
    (stick_unbreak, die, [1, 2, 3]),
    (geometric, half),
    (negative_binomial, 2, half),
    (applied(binomial), 2, half),
    (applied(multinomial), 2, die),
    (applied(iid), 2, die),
    (applied(polya), 2, urn),
    (applied(hypergeometric), 2, urn),
    *[
        (law.__getitem__, next(iter(law)))
        for law in (
            binomial(2)(half),
            polya(2)(urn),
            crp.partitions(2),
            crp.set_partitions(2),
            row.compositions(2),
        )
    ],
    (Beta, 1, 1),
    (beta.moment, 1, 1),
    (beta.update, 1, 1),
    (named(beta.pdf, "x", "digits"), half, 5),
    (beta.cdf, half),
    (beta.expect, same),
    (beta.bind, bernoulli),
    (beta.__matmul__, beta),
    (Independent, [beta]),
    (Dirichlet, [1]),
    (dirichlet.moment, [1, 1]),
    (dirichlet.update, [1, 1]),
    (dirichlet.pdf, [half, half]),
    (dirichlet.marginal, 0),
    (dirichlet.covariance, 0, 1),
    (StickPrior, 1, 1),
    (prior.betas, 2),
    (prior.moment, [1]),
    (prior.update, [1]),
    *[(named(make, "alpha", "theta"), half, 1) for make in (CRP, OrderedCRP, gem, pitman_yor)],
    (PolyaUrn, urn),
    (polya_urn.sequence_prob, [1]),
    (polya_urn.after, [1]),
    (polya_urn.draws, 2),
    (polya_urn.sequences, 2),
    (named(polya_urn.chance, "colour", "seen", "drawn"), 1, 0, 1),
    *[
        (f, [1])
        for f in (crp.seat, crp.sequence_prob, crp.eppf, crp.arrival, crp.departure, row.seat, row.arrival)
    ],
    (crp.new_tables, [1], 2),
    *[
        (f, 2)
        for f in (
            crp.partitions,
            crp.set_partitions,
            crp.tables,
            crp.expected_tables,
            crp.reseating,
            row.compositions,
            row.reseating,
        )
    ],
    (named(crp.chance, "size", "customers", "tables"), 1, 1, 1),
    (wright_fisher, urn, half),
    (moran, urn, half),
    (GaltonWatson, die, die),
    (family.generation, 2, 1),
    (family.step, 1),
    (family.extinction, 1),
    (family.generating_function, 1),
    (poisson, 1),
    *[(getattr(poisson(1), name), 1) for name in ["__getitem__", "weight", "cdf"]],
    (CompoundPoisson, 1, die),
    (jumps.prob, 1, 1),
    (jumps.cumulant, 1, 1),
    (jumps.count, 1),
    (jumps.thin, {1}),
    (jumps.__add__, jumps),
    (laws.sizes, 0, 1),
    (laws.between, 0, 1),
    (laws.tuples, unit, 1),
    (laws.streams, unit),
    (laws.one_of, [1]),
    (laws.permutations, 2),
    (laws.multisets, 2, 1),
    (laws.dists, 2),
    (laws.predicates, 2),
    (laws.channels, 2, 2),
    (unit.map, same),
    (lambda v: laws.law(r=v)(lambda r: r), unit),
    (named(true.check, "seed", "examples", "budget", "cases"), 0, 1, 1, 1),
    (lambda depth, on: laws.Equal(1, 1, depth=depth, on=on), 1, [1]),
]


def awkward():
    return [
        None,
        True,
        -1,
        0,
        2.5,
        F(-1, 2),
        float("nan"),
        float("inf"),
        1j,
        10**30,
        "",
        "abc",
        "1|a>",
        b"a",
        (),
        [],
        {},
        set(),
        [[1]],
        [None],
        ["a", "a"],
        [-1, 0.5],
        {"a": None},
        {"a": -1},
        iter([]),
        np.array([]),
        np.array([[1, 2]]),
        object(),
        Dist,
        x,
        -x,
        dirac("a"),
        Multiset(),
        step,
        stream,
        stick,
        beta,
        poisson(1),
    ]


@pytest.mark.parametrize(
    "call", CALLS, ids=lambda call: getattr(call[0], "__qualname__", type(call[0]).__name__)
)
def test_it_succeeds_or_says_why(call):
    f, *good = call
    repr(f(*good))
    escaped = []
    for i in range(len(good)):
        for bad in awkward():
            # A callable in the place of a user's function may raise whatever it likes.
            if inspect.isfunction(good[i]) and callable(bad):
                continue
            try:
                with limits(outcomes=3000, bytes=2**20):
                    repr(f(*good[:i], bad, *good[i + 1 :]))
            except CoalgError:
                pass
            except Exception as error:
                escaped.append(f"argument {i} = {bad!r}: {error!r}")
    assert not escaped, "\n".join(escaped)


def test_errors_pickle_for_other_processes():
    for name in coalg.__all__:
        if name.endswith("Error"):
            assert str(pickle.loads(pickle.dumps(getattr(coalg, name)("why")))) == "why"
