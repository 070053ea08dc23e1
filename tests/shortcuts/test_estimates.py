"""Each estimate is near the real size: a table is built under a limit above it, and refused below."""

import subprocess
import sys

import pytest
from brute import refuses

from coalg import *

crp = CRP(alpha="1/2", theta=1)
TABLES = {
    "binomial": lambda: binomial(500)("2/7"),
    "multinomial": lambda: multinomial(60)("1/7|a> + 2/7|b> + 4/7|c>"),
    "polya": lambda: polya(60)("1/2|a> + 2|b> + 4|c>"),
    "hypergeometric": lambda: hypergeometric(300)("400|a> + 500|b>"),
    "a formula": lambda: Dist.from_formula(lambda k: choose(500, k) * 2**k / 3**500, range(501)),
    "a product law": lambda: product_law(partitions_of(25), lambda j, c: 1 / (j**c * factorial(c))),
    "tables": lambda: crp.tables(300),
    "few tables": lambda: CRP(alpha=-1, theta=42).tables(2000),
    "a Gibbs prior": lambda: Gibbs(alpha="1/2", weights=crp.V).tables(300),
    "partitions": lambda: crp.partitions(25),
    "set partitions": lambda: crp.set_partitions(8),
    "compositions": lambda: OrderedCRP(alpha="1/2", theta=1).compositions(12),
    "a stick": lambda: stick_break(["2/7"] * 300),
    "a sum": lambda: uniform(range(6)).iid_sum(100),
    "a sparse sum": lambda: uniform([0, 1, 10**9]).iid_sum(60),
    "a generation": lambda: GaltonWatson("1/4|0> + 1/4|1> + 1/2|2>").generation(8),
}


@pytest.mark.parametrize("name", TABLES)
def test_the_estimate_is_near_the_real_size(name):
    make = TABLES[name]
    weights, whole = make().weights()
    count, digits = len(weights), len(weights) * whole.bit_length() / 8
    with limits(outcomes=max(4 * count, 2000), bytes=4 * digits):
        assert len(make()) == count
    for tight in (limits(outcomes=count // 3), limits(bytes=digits / 4)):
        with tight:
            refuses(OverflowError, "past the limit", lambda: len(make()))


PEAK = """
import resource, sys
_, allowed = resource.getrlimit(resource.RLIMIT_AS)
resource.setrlimit(resource.RLIMIT_AS, (3 * 2**30 if allowed < 0 else min(allowed, 3 * 2**30), allowed))
from coalg import CRP
assert len(CRP(alpha=-1, theta=42).tables(10**4)) == 42
weights, whole = CRP(alpha="1/2", theta=1).tables(10**4).weights()
assert sum(weights.values()) == whole
peak = next(int(line.split()[1]) for line in open("/proc/self/status") if line.startswith("VmHWM"))
print(1024 * peak / sum(map(sys.getsizeof, weights.values())))
"""


@pytest.mark.skipif(sys.platform != "linux", reason="it reads the peak from /proc")
def test_the_number_of_tables_needs_little_more_memory_than_its_answer():
    ratio = subprocess.run([sys.executable, "-c", PEAK], capture_output=True, text=True, check=True).stdout
    assert float(ratio) < 3
