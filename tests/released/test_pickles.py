"""Old pickles of lazy values load, and new pickles name nothing that may move."""

import base64
import io
import json
import pickle
import subprocess
import sys

import pytest
from released import lazy_samples, samples
from released.samples import evaluated

LAZY = json.loads(lazy_samples.STORE.read_text(encoding="utf-8"))
FACTS = {
    **samples.SAMPLES,
    **lazy_samples.SAMPLES,
    "factorial(4)": "v / 9 == F(8, 3)",
    "Rational(2).log()": "str(v) == '0.693147180559945'",
    "Dist({0: p, 1: p, 2: 1 - 2 * p}).given({0, 1})[0]": "v == F(1, 2)",
    "Dist.from_formula(lambda k: F(1, 300), range(300))": "v[299] == F(1, 300)",
    "CRP(theta=1).partitions(3).map(lambda sizes: sizes)": "v[2, 1] == F(1, 2)",
    "multisets_of('ab', 2)": "len(v) == 3",
}


class Strict(pickle.Unpickler):
    def find_class(self, module, name):
        assert module.partition(".")[0] != "coalg" or (module, name) == ("coalg.stored", "rebuild")
        return super().find_class(module, name)


@pytest.mark.parametrize("code", lazy_samples.SAMPLES)
def test_an_old_pickle_of_a_lazy_value_loads(code):
    value = pickle.loads(base64.b64decode(LAZY[code]))
    assert evaluated(FACTS[code], v=value)
    assert evaluated(FACTS[code], v=Strict(io.BytesIO(pickle.dumps(value))).load())


# Python itself pickles a bare function, by its file.
@pytest.mark.parametrize("code", [code for code in FACTS if code != "stick_break"])
def test_a_new_pickle_names_only_public_constructors(code):
    assert evaluated(FACTS[code], v=Strict(io.BytesIO(pickle.dumps(evaluated(code)))).load())


@pytest.mark.parametrize("code", ["CRP(theta=1).reseating(3)", "Beta(p, q)"])
def test_a_pickle_loads_in_a_program_that_has_not_imported_coalg(code):
    old = base64.b64decode(json.loads(samples.STORE.read_text(encoding="utf-8"))[code]["pickles"]["4"])
    command = [sys.executable, "-c", "import pickle, sys; print(pickle.load(sys.stdin.buffer))"]
    for data in (old, pickle.dumps(evaluated(code))):
        shown = subprocess.run(command, input=data, capture_output=True, check=True).stdout.decode()
        assert shown.splitlines() == str(evaluated(code)).splitlines()
