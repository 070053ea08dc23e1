"""Ket text and pickles written by release 0.1.0 still load, and mean what they meant."""

import base64
import json
import pickle

import pytest
from released.samples import SAMPLES, STORE, evaluated

import coalg

STORED = json.loads(STORE.read_text(encoding="utf-8"))


@pytest.mark.parametrize("code", SAMPLES)
def test_a_pickle_loads(code):
    for data in STORED[code]["pickles"].values():
        value = pickle.loads(base64.b64decode(data))
        assert evaluated(SAMPLES[code], v=value)
        if STORED[code]["equal"]:
            assert value == evaluated(code)
            is_ours = type(value).__module__.startswith("coalg.")  # SymPy hashes its own numbers
            assert not is_ours or hash(value) == hash(evaluated(code))
    assert evaluated(SAMPLES[code], v=pickle.loads(pickle.dumps(value)))


@pytest.mark.parametrize("code", [code for code in SAMPLES if "text" in STORED[code]])
def test_ket_text_reads_back(code):
    value = getattr(coalg, STORED[code]["kind"])(STORED[code]["text"])
    assert evaluated(SAMPLES[code], v=value)
    assert value == evaluated(code)
