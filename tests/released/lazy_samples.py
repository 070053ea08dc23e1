"""More values pickled by release 0.1.0, in `format1_lazy.json`: those that hold streams or functions.

Each is the code that makes a value `v`, and a test of `v`. As with `samples.py`, the release wrote the file.
"""

import base64
import json
import pickle
from pathlib import Path

from released.samples import COIN, URN, evaluated

STORE = Path(__file__).with_name("format1_lazy.json")
N = "Stream.naturals()"

SAMPLES = {
    f"({N} + 1) ** -2": "v[2] == F(1, 9)",
    f"(-{N} / 3).drop(2)[::3]": "v.take(2) == (F(-2, 3), F(-5, 3))",
    f"{N}.sums().zip(({N} + 1).products())": "v[4] == (6, 24)",
    f"{N}.zip()": "v[1] == (1,)",
    f"{N}.map(str)": "v[12] == '12'",
    "Stream(hex)": "v[255] == '0xff'",
    "Stream.formula(q / (p + 1), p)": "v[2] == q / 3",
    "Stream.constant(p).subs(p=2)": "v[5] == 2",
    "Colist.of([1, 2]) * 2": "v.take(5) == (2, 4)",
    f"stick_break(1 / ({N} + 2) ** 2)": "v[1] == F(1, 12) and v.mass() == F(1, 2)",
    "stick_break(Colist.of(['1/3']))": "v.take(3) == (F(1, 3), F(2, 3), 0)",
    "stick_unbreak(geometric('1/3'))": "v[4] == F(1, 3)",
    "shift(stick_break(Stream.periodic(['1/2', '1/3'])))[1]": "v.take(2) == (F(1, 3), F(1, 3))",
    "shift(negative_binomial(2, '1/2'))[1]": "v.take(2) == (F(1, 3), F(1, 4))",
    f"InfiniteDist(1 / (({N} + 1) * ({N} + 2)))": "v[2] == F(1, 12) and v.remainder(3) == F(1, 4)",
    "geometric(p)": "v[1] == p * (1 - p) and v.mean() == (1 - p) / p",
    "geometric(1)": "v.take(2) == (1, 0)",
    "negative_binomial(3, p).subs(p='1/2')": "v[1] == F(3, 16) and v.variance() == 6",
    "geometric('1/3').weights": "v[1] == F(2, 9)",
    "geometric('1/3').remainders": "v[2] == F(4, 9)",
    "geometric('1/3').breaks": "v[2] == F(1, 3)",
    "gem(theta=2).mean()": "v[1] == F(2, 9) and v.mass() == 1",
    "gem(theta=2).update([1, 2])": "v.mean().take(2) == (F(1, 3), F(2, 5))",
    "gem(theta=p).subs(p=3)": "v.mean()[0] == F(1, 4)",
    "shift": "v(bernoulli('1/3'))[0] == F(2, 3)",
    "head_tail": f"v({N})[0] == 0",
    "Channel(bernoulli)": "v('1/3')[1] == F(1, 3)",
    "Channel.deterministic(len)": "v('abc')[3] == 1",
    "(Channel({1: bernoulli(p)}) * Channel.deterministic(len)).subs(p='1/3')": "v('a')[1] == F(1, 3)",
    f"{COIN} @ identity": "v(('a', 5))[1, 5] == F(3, 4)",
    "GaltonWatson('1/2|0> + 1/2|2>').step": "v(2)[2] == F(1, 2)",
    "OrderedCRP(theta=1).departure": "v((1, 2))[1, 1] == F(2, 3)",
    "Predicate({0: p}).subs(p='1/3')": "v(0) == F(1, 3)",
    "Predicate(bool, [0, 1])": "v.to_dict() == {0: 0, 1: 1}",
    "Predicate(uniform('ab'))": "v('a') == F(1, 2)",
    f"{COIN} << {{0: p, 1: '1/3'}}": "v('b') == p / 2 + F(1, 6)",
    "polya(2)({'a': '1/2', 'b': p})": "v[Multiset('2|a>')] == 3 / ((1 + 2 * p) * (3 + 2 * p))",
    f"hypergeometric(0)({URN})": "v[Multiset({})] == 1",
    "polya(0)(Multiset({}))": "v[Multiset({})] == 1",
    "uniform([0.3 + 0.3, 0.2 + 0.4, 1])": "v[0.6] == F(2, 3) and len(v) == 2",
    "Multiset.of([0.3 + 0.3, 0.2 + 0.4])": "v[0.6] == 2 and len(v) == 1",
}

if __name__ == "__main__":
    entries = {code: base64.b64encode(pickle.dumps(evaluated(code))).decode() for code in SAMPLES}
    with STORE.open("x", encoding="utf-8") as file:
        json.dump(entries, file, indent=1)
