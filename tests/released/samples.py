"""The values stored in `format1.json`, each with a fact about it that was worked out by hand.

A sample is the code that makes a value `v`, and a test of `v`. Run on release 0.1.0, this script wrote
the file; it must never be written again by a later version.
"""

import base64
import json
import pickle
from contextlib import suppress
from fractions import Fraction
from math import comb
from pathlib import Path

import coalg

STORE = Path(__file__).with_name("format1.json")
COIN = 'Channel({"a": "1/4|0> + 3/4|1>", "b": "1/2|0> + 1/2|1>"})'
TEST = 'Predicate({"a": "3/4", "b": "1/4"})'
URN = 'Multiset("2|a> + 1|b>")'

SAMPLES = {
    # Numbers
    'exact("-22/7")': "v == F(-22, 7) and type(v) is Rational",
    "exact(0)": "v == 0 and type(v) is Rational",
    'exact("2/3") ** 300': "v == F(2**300, 3**300)",
    "p": "v.subs(p=3) == 3 and v - p == 0",
    "(1 - p) ** 2 * q / (p + 2 * q)": "v.subs(p=3, q=5) == F(20, 13)",
    "p / 3 - F(1, 2)": "v.subs(p=3) == F(1, 2)",
    "poisson(2)[3]": "abs(float(v) - 0.18044704431548) < 1e-13",
    # Tables
    'Dist("1/4|a> + 3/4|b>")': "dict(v) == {'a': F(1, 4), 'b': F(3, 4)}",
    "dirac(())": "dict(v) == {(): 1}",
    'uniform([1, "1", "a>b", None, ("x", 2), Multiset("2|a>"), dirac(0)])': (
        "len(v) == 7 and v[1] == v['1'] == v['a>b'] == v[None] == v['x', 2] == v[dirac(0)] == F(1, 7)"
    ),
    'uniform(["", " a", "é", "a b", "it\'s", "\\n", "\\\\", "None", "01", "a,b", "½", "α", "x⟩"])': (
        "set(v) == {'', ' a', 'é', 'a b', \"it's\", '\\n', '\\\\', 'None', '01', 'a,b', '½', 'α', 'x⟩'}"
    ),
    'uniform([0.5, -1.25, 1e300, float("inf"), F(1, 3), -7])': (
        "v[0.5] == v[-1.25] == v[1e300] == v[float('inf')] == v[F(1, 3)] == v[-7] == F(1, 6)"
    ),
    "uniform([0.1, (0.3, 2)])": "v[0.1] == v[0.3, 2] == F(1, 2)",
    "uniform([True, False, False])": "v[False] == F(2, 3) and {type(x) for x in v} == {bool}",
    'uniform([(1,), ((1, 2), "a"), ()])': "set(v) == {(1,), ((1, 2), 'a'), ()}",
    'uniform([frozenset({1}), b"x"])': "set(v) == {frozenset({1}), b'x'}",
    "bernoulli(p)": "v.subs(p=F(1, 5))[0] == F(4, 5)",
    'Dist.from_weights({"a": p, "b": q * q})': "v.subs(p=1, q=2)['b'] == F(4, 5)",
    "uniform([p, p + 1])": "v.mean() == p + F(1, 2)",
    'bernoulli("1/3") @ uniform("xy")': "v[1, 'y'] == F(1, 6)",
    URN: "dict(v) == {'a': 2, 'b': 1} and v.size == 3",
    "Multiset({})": "v.size == 0",
    'Multiset({Multiset("1|a>"): 2, (1, 2): 10**30})': "v.size == 10**30 + 2 and v[Multiset('1|a>')] == 2",
    # Closed forms
    'binomial(4)("1/3")': "dict(v) == {k: F(comb(4, k) * 2 ** (4 - k), 81) for k in range(5)}",
    "binomial(3)(0)": "dict(v) == {0: 1}",
    "binomial(2)(p)": "v[1] == 2 * p * (1 - p)",
    'binomial(10**5)("1/2")': "v[2] == F(comb(10**5, 2), 2**10**5)",
    'multinomial(3)("1/3|a> + 2/3|b>")': f"v[{URN}] == F(2, 9) and len(v) == 4",
    "multinomial(2)(bernoulli(p))": "v[Multiset({1: 2})] == p * p",
    "multinomial(1000)(uniform(range(50)))": "v[Multiset({7: 1000})] == F(1, 50**1000)",
    f"polya(2)({URN})": "v[Multiset('2|b>')] == F(1, 6)",
    f"hypergeometric(2)({URN})": "v[Multiset('2|a>')] == F(1, 3) and len(v) == 2",
    'iid(2)("1/3|a> + 2/3|b>")': "v['b', 'a'] == F(2, 9)",
    f"arrange({URN})": "v['a', 'b', 'a'] == F(1, 3)",
    f"PolyaUrn({URN}).draws(2)": "v[Multiset('2|a>')] == F(1, 2)",
    f"PolyaUrn({URN}).sequences(2)": "v['b', 'a'] == F(1, 6)",
    'CRP(alpha="1/2", theta=1).partitions(3)': "dict(v) == {(3,): F(1, 8), (2, 1): F(3, 8), (1, 1, 1): 0.5}",
    "CRP(theta=p).partitions(2)": "v[2,] == 1 / (1 + p)",
    "CRP(alpha=-1, theta=2).partitions(3)": "dict(v) == {(3,): F(1, 2), (2, 1): F(1, 2)}",
    "CRP(theta=1).set_partitions(3)": "v[(0, 1, 2),] == F(1, 3) and v[(0, 2), (1,)] == F(1, 6)",
    "CRP(theta=1).set_partitions(200)": "v[tuple(range(200)),] == F(1, 200)",
    "CRP(theta=1).tables(3)": "dict(v) == {1: F(1, 3), 2: F(1, 2), 3: F(1, 6)}",
    'OrderedCRP(alpha="1/2", theta=1).compositions(2)': "dict(v) == {(2,): F(1, 4), (1, 1): F(3, 4)}",
    # Channels
    COIN: "v('a')[1] == F(3, 4) and v.domain == ('a', 'b') and (v >> uniform('ab'))[0] == F(3, 8)",
    "Channel(bernoulli, [0, p])": "v(p)[1] == p and v(0)[0] == 1",
    f"{COIN} @ {COIN}": "v(('a', 'b'))[1, 0] == F(3, 8) and len(v.domain) == 4",
    f"{COIN}.dagger(uniform('ab'))": "v(0)['a'] == F(1, 3)",
    f"Channel({{0: '1|x>', 1: '1/3|x> + 2/3|y>'}}) * {COIN}": "v('a')['y'] == F(1, 2)",
    f"copy * {COIN}": "v('a')[1, 1] == F(3, 4)",
    "identity": "dict(v(3)) == {3: 1}",
    "copy": "dict(v(3)) == {(3, 3): 1}",
    "discard": "dict(v(3)) == {(): 1}",
    "swap": "dict(v((1, 2))) == {(2, 1): 1}",
    "swap * copy": "dict(v(3)) == {(3, 3): 1}",
    "identity @ discard": "dict(v((1, 2))) == {(1, ()): 1}",
    "binomial(2)": "v('1/3')[2] == F(1, 9)",
    "multinomial(2)": "v('1/3|a> + 2/3|b>')[Multiset('2|b>')] == F(4, 9)",
    "polya(2)": f"v({URN})[Multiset('2|b>')] == F(1, 6)",
    "hypergeometric(2)": f"v({URN})[Multiset('2|a>')] == F(1, 3)",
    "iid(2)": "v('1/3|a> + 2/3|b>')['a', 'a'] == F(1, 9)",
    "flrn": f"v({URN})['a'] == F(2, 3)",
    "arrange": f"len(v({URN})) == 3",
    "accumulate": f"v(('a', 'b', 'a'))[{URN}] == 1",
    "draw_add": f"v({URN})[Multiset('2|a> + 2|b>')] == F(1, 3)",
    "draw_delete": f"v({URN})[Multiset('2|a>')] == F(1, 3)",
    "stick_break": "v(('1/2', '1/3'))[1] == F(1, 6)",
    "CRP(theta=1).arrival": "v((1,))[2,] == F(1, 2)",
    "CRP(theta=1).departure": "v((2, 1))[2,] == F(1, 3)",
    # Predicates
    TEST: "v('a') == F(3, 4) and v('c') == 0 and v.domain == ('a', 'b')",
    "Predicate({1, 2})": "(v(1), v(3)) == (1, 0)",
    "Predicate(range(2, 9, 3))": "(v(5), v(6)) == (1, 0)",
    "Predicate([1, 2], domain=range(4))": "v.to_dict() == {0: 0, 1: 1, 2: 1, 3: 0}",
    "Predicate({0.1: p})": "v(F(1, 10)) == p",
    f"~{TEST}": "v('a') == F(1, 4) and v('c') == 1",
    f"{TEST} & {{'a'}}": "v('a') == F(3, 4) and v('b') == 0",
    f"{TEST} @ {TEST}": "v(('a', 'b')) == F(3, 16)",
    f"{COIN} << {{1}}": "v('a') == F(3, 4) and v('b') == F(1, 2)",
    "binomial(2) << {2}": "v(F(1, 3)) == F(1, 9)",
    # Chains
    "MarkovChain({0: '3/4|0> + 1/4|1>', 1: '1/2|0> + 1/2|1>'})": "v.stationary()[0] == F(2, 3)",
    "MarkovChain({0: bernoulli(p), 1: dirac(0)})": "v.stationary()[1] == p / (1 + p)",
    "MarkovChain(lambda k: dirac((k + 1) % 3), [0])": "v.period() == 3 and len(v.states) == 3",
    f"moran({URN})": f"v.limit({URN})[Multiset('3|a>')] == F(2, 3)",
    f"wright_fisher({URN}, '1/2')": "v.channel(Multiset('2|a> + 1|b>'))[Multiset('3|b>')] == F(5, 12) ** 3",
    "CRP(theta=1).reseating(3)": "v.stationary()[2, 1] == F(1, 2)",
    # Models
    'Beta(2, "1/2")': "v.mean() == F(4, 5)",
    "Beta(p, q)": "v.mean() == p / (p + q)",
    'Dirichlet({"a": 2, "b": 1})': "v.mean()['a'] == F(2, 3)",
    "Dirichlet([1, 2, 3])": "v.mean()[2] == F(1, 2)",
    "Beta(1, 2) @ Beta(3, 1)": "v.expect(lambda x: x[0] * x[1]) == F(1, 4)",
    f"PolyaUrn({URN})": "v.sequence_prob('ab') == F(1, 6)",
    'CRP(alpha="1/2", theta=1)': "v.seat([3, 1])[2] == F(2, 5)",
    "CRP(alpha=p, theta=q)": "v.sequence_prob('aa') == (1 - p) / (1 + q)",
    'OrderedCRP(alpha="1/2", theta=1)': "v.seat([2])['open', 1] == F(1, 6)",
    'GaltonWatson("1/4|0> + 3/4|2>")': "v.extinction() == F(1, 3)",
    'GaltonWatson("1/2|0> + 1/2|2>", "1/2|0> + 1/2|1>")': "v.generation(1)[1] == F(1, 4)",
    'poisson("3/2")': "v.mean() == v.variance() == F(3, 2)",
    'CompoundPoisson(3, "1/3|1> + 2/3|2>")': "v.mean(2) == 10",
    "StickPrior(2, 3)": "v.mean().take(2) == (F(2, 5), F(6, 25))",
    "gem(theta=2)": "v.mean().take(2) == (F(1, 3), F(2, 9))",
    'pitman_yor(alpha="1/2", theta=1)': "v.mean().take(2) == (F(1, 4), F(3, 20))",
    'geometric("2/5")': "v[2] == F(18, 125)",
    'negative_binomial(2, "1/2")': "v[2] == F(3, 16)",
    "Stream.constant(F(1, 2))": "v[7] == F(1, 2)",
    "Stream.periodic([1, 2], [0])": "v.take(4) == (0, 1, 2, 1)",
    "Colist.of([1, 2])": "v.take(2) == (1, 2)",
    # Several in one, with shared parts
    f"{{'x': [{URN}] * 2, 'y': (p, exact('1/2'))}}": "v['x'][1].size == 3 and v['y'] == (p, F(1, 2))",
}


def evaluated(code, **more):
    p, q = coalg.symbols("p q")
    names = {name: getattr(coalg, name) for name in coalg.__all__}
    return eval(code, names | {"p": p, "q": q, "F": Fraction, "comb": comb} | more)


def _stored(code, fact):
    value = evaluated(code)
    assert evaluated(fact, v=value), code
    pickles = {n: pickle.dumps(value, n) for n in (2, 4, 5)}
    with suppress(TypeError, NotImplementedError):  # protocol 0 holds neither slots nor SymPy
        pickles[0] = pickle.dumps(value, 0)
    entry = {"pickles": {n: base64.b64encode(data).decode() for n, data in sorted(pickles.items())}}
    try:
        entry["equal"] = pickle.loads(pickles[5]) == evaluated(code)
        if isinstance(value, coalg.Dist | coalg.Multiset) and "`" not in str(value):
            entry |= {"kind": type(value).__name__, "text": str(value)}
    except coalg.TooLargeError:
        entry["equal"] = False
    return entry


if __name__ == "__main__":
    entries = {code: _stored(code, fact) for code, fact in SAMPLES.items()}
    with STORE.open("x", encoding="utf-8") as file:
        json.dump(entries, file, indent=1)
