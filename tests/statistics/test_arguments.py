import pytest

from coalg import *
from coalg import statistics

EWENS, COUNTS = CRP(theta=1), [3, 1, 1]
GOOD = {
    "abundances": {"counts": COUNTS},
    "calibrate": {"customers": 10, "mean": 3, "sd": 2},
    "cluster_posterior": {"prior": EWENS, "data": [1, 2], "evidence": sum},
    "discovery": {"model": EWENS, "counts": COUNTS, "level": 0.9},
    "fit": {"counts": COUNTS, "alpha": 0, "theta": 1},
    "goodness_of_fit": {
        "samples": [0, 1] * 20,
        "law": bernoulli("1/2"),
        "statistic": abs,
        "thin": 1,
        "rng": 1,
    },
    "neutrality": {"counts": COUNTS, "draws": 2, "rng": 1},
    "new_species": {"model": EWENS, "counts": COUNTS, "more": 2, "level": 0.9},
    "rarefy": {"counts": COUNTS, "size": 2, "level": 0.9},
    "set_partition": {"labels": [0, 1]},
}
NEVER = [True, -2, float("nan"), float("inf"), 1j, object(), symbols("x")]
MAY_BE_ANY_LIST = {"data", "samples", "labels"}


@pytest.mark.parametrize("name", [name for name in statistics.__all__ if name.islower()])
def test_bad_arguments_are_refused(name):
    call, good = getattr(statistics, name), GOOD[name]
    call(**good)
    for argument in good:
        for value in NEVER + ["many", "", [[1]], "1e999999999"] * (argument not in MAY_BE_ANY_LIST):
            with pytest.raises(CoalgError):
                print(call(**good | {argument: value}), argument, value)
