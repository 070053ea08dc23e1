from collections import Counter

import numpy as np
import pandas as pd
import pytest
from brute import refuses

from coalg import *
from coalg.sampling import reseating_path
from coalg.statistics import *

SEEN = {"ash": 4, "elm": 0, "oak": 1, "yew": 2}
FORMS = {
    "list": [4, 0, 1, 2],
    "floats": np.array([4.0, 0, 1, 2]),
    "bytes": np.array([4, 0, 1, 2], np.uint8),
    "counter": Counter(SEEN),
    "series": pd.Series(SEEN),
    "nullable": pd.Series(SEEN, dtype="Int64"),
    "multiset": Multiset(SEEN),
}


@pytest.mark.parametrize("counts", FORMS.values(), ids=FORMS)
def test_counts_go_wherever_table_sizes_go(counts):
    crp, plain = CRP(alpha="1/2", theta=1), [4, 1, 2]
    assert abundances(counts) == (4, 2, 1)
    assert crp.eppf(counts) == crp.eppf(plain)
    assert crp.new_tables(counts, 3) == crp.new_tables(plain, 3)
    assert list(crp.seat(counts).values()) == list(crp.seat(plain).values())
    assert reseating_path(crp, counts, 0).sizes[0].tolist() == plain
    assert fit(counts).model == fit(plain).model
    assert rarefy(counts, 3) == rarefy(plain, 3)
    assert neutrality(counts).slatkin == neutrality(plain).slatkin


def test_labels_become_the_outcomes_of_set_partitions():
    crp = CRP(alpha="1/2", theta=1)
    for labels in ("bab", [7, 2, 7], np.array([1.0, 0, 1]), pd.Series(list("xyx"), index=[5, 3, 1])):
        assert set_partition(labels) == ((0, 2), (1,))
        assert crp.set_partitions(3)[set_partition(labels)] == crp.sequence_prob(labels)


def test_what_is_no_count_or_label_is_refused():
    for counts in ([1.5], [-1], [float("nan")], ["oak"], "31", [symbols("n")], [True], {3, 1}, 5, [[1, 2]]):
        with pytest.raises(CoalgError):
            abundances(counts)
    refuses(TypeError, "one row or column", abundances, pd.DataFrame([[1, 2], [3, 4]]))
    refuses(ValueError, "no individual", fit, [0, 0])
    refuses(ValueError, "missing", set_partition, np.array([1, np.nan]))
    refuses(ValueError, "missing", set_partition, pd.Series([1, None], dtype="Int64"))
    refuses(TypeError, "one row", set_partition, np.zeros((2, 2)))
