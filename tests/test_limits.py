"""Absurd requests are refused, in a process that has 2 GiB and so would die if one were attempted."""

import subprocess
import sys

import pytest

REQUESTS = """
exact("1e999999999")
Dist("1e999999999|a>")
Dist("(p + q + r + 1)**99999|a>")
Dist("9**9**9**9|a>")
Dist("1|" + "(" * 10_000)
f"{Rational(1, 3):.999999999f}"
f"{Rational(1, 3):9999999999}"
round(Rational(1, 3), 10**10)
Rational(2).log(digits=10**9)
Dist("(((x**100000)**100000-1)/(x-1))|a> + 1|b>")
Dist("((x**1000000 - 2**1000000)/(x - 2))|a>")
Dist("((x**90000 - 1000000**90000)/(x - 1000000))|a>")
Dist("((x**999 - y**999)*(z**999 - u**999)*(v**999 - 1)/((x - y)*(z - u)*(v - 1)))|a>")
Dist("exp(exp(exp(10)))|a>")
Dist("(2**(1/10**9))|a>")
factorial(10**9)
rising(p, 10**5)
choose(10**12, 10**11)
len(compositions_of(10**12))
len(Dist.from_formula(lambda k: Rational(1, 10**9), range(10**9), check=False))
symbols("x:999999999")
len(uniform(range(10**9)))
len(die.iid_sum(10**9))
len(die.iid_sum(10**5))
len(uniform([0, 1, 10**9]).iid_sum(10**5))
uniform("ab").iid_sum(100)
die.moment(10**10)
wide.moment(10**7)
len(bernoulli(p).iid_sum(10**4))
CRP(alpha=p, theta=q).expected_tables(3000)
len(bernoulli(p).iid_sum(10**6))
len(wide @ wide)
wide.bind(lambda x: wide.map(lambda y: (x, y)))
wide.bind(lambda x: uniform(range(x, x + 10_000)))
len(wide.map(lambda x: x**3).convolve(wide.map(lambda x: x**5)))
Dist.from_weights({i: Rational(1, i) for i in range(1, 150_000)})
Multiset({"a": 10**12}).elements()
Multiset({"a": 10**12, "b": 10**12}).coefficient()
len(binomial(10**9)("1/3"))
len(binomial(10**5)("1/3"))
len(binomial(10**4)(p))
binomial(10**22)("1e-21")[0]
binomial(10**9)("1/3")[5 * 10**8]
binomial(10**9)(p)[5]
len(binomial(10**9) >> Beta(1, 1))
Beta(1, 1).moment(10**9)
Beta(1, 1).expect(lambda r: r**10**9)
len(multinomial(10**9)(die))
len(multinomial(3)(wide))
len(hypergeometric(10**9)({"a": 10**10, "b": 10**10}))
len(hypergeometric(1000)(Multiset.of(range(2000))))
polya(10**9)("1|a> + 1|b>")[Multiset({"a": 10**9})]
iid(10**9)(die)
len(iid(30)(die))
iid(10**4)(die).expect(lambda row: sum(row) ** 2)
iid(100)(die).expect(lambda row: row[0] ** 10**9)
iid(100)(die).moment(10**9, lambda row: row[0])
die.iid_sum(10**9)[10**9]
die.iid_sum(10**9).moment(10**9)
GaltonWatson(uniform(range(3))).generation(40)[0]
len(arrange(Multiset.of(range(30))))
PolyaUrn("1|a> + 1|b>").sequences(10**9)
len(crp.tables(10**9))
len(crp.tables(10**5))
CRP(alpha=p, theta=q).tables(10**4)
len(CRP(alpha=p, theta=q).partitions(60))
crp.expected_tables(10**9)
len(crp.partitions(10**9))
len(crp.set_partitions(10**9))
crp.partitions(10**9)[10**9,]
crp.reseating(10**9)
crp.reseating(60)
len(OrderedCRP(theta=1).compositions(10**9))
OrderedCRP(theta=1).reseating(25)
crp.reseating(5).after(10**12, (5,))
CRP(alpha="2/5", theta=1).sticks().mean()[10**9]
crp.sticks().betas(10**9)
geometric("1/3")[10**12]
geometric("1/3").truncate(10**6)
negative_binomial(10**12, "1/3")[0]
wright_fisher(Multiset({"a": 10**4, "b": 1}))
moran(Multiset({"a": 10**9, "b": 1}))
len(GaltonWatson(die).generation(30))
GaltonWatson(bernoulli("1/2")).generation(10**9)
GaltonWatson(uniform([0, 10**9])).extinction()
poisson(3)[10**9]
poisson(3).cdf(10**9)
CompoundPoisson(1, die).prob(10**9)
sample(die, 10**9, rng=0)
updown_scene(OrderedCRP(alpha="1/2", theta=1), height=10**12, rng=0)
""".strip().splitlines()

PROGRAM = """
import resource, sys
resource.setrlimit(resource.RLIMIT_AS, (2**31, 2**31))
from coalg import *
from coalg.sampling import sample, updown_scene
die, wide = uniform(range(1, 7)), uniform(range(10_000))
crp, (p, q) = CRP(alpha="1/2", theta=1), symbols("p q")
for request in sys.stdin:
    try:
        eval(request)
    except TooLargeError:
        print(request.strip(), flush=True)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the cap on memory is Linux's")
def test_absurd_requests_are_refused(monkeypatch):
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")
    run = subprocess.run(
        [sys.executable, "-c", PROGRAM], input="\n".join(REQUESTS), capture_output=True, text=True
    )
    assert run.stdout.splitlines() == REQUESTS, run.stderr
