import json
import os
import subprocess
import sys
from collections import Counter
from functools import cache
from pathlib import Path

import pytest
from coalg.proofs import catalogue
from coalg.proofs.page import MAIN_THEOREMS, page
from hypothesis import given, settings

PAGE = Path(__file__).parents[2] / "docs" / "theorems.md"
NAMES = [law.name for law in catalogue()]
ON_LOGARITHMS = {"gibbs_inequality"}
HEADLINES = {"zip_of_even_and_odd", "cassinis_identity"}.union(*MAIN_THEOREMS.values())


def named(name):
    return catalogue()[NAMES.index(name)]


@cache
def verdict_of(name):
    return named(name).check()


@pytest.mark.parametrize("name", NAMES)
def test_verdict(name):
    law, verdict = named(name), verdict_of(name)
    expected = "refuted" if law.is_erratum else "tested" if name in ON_LOGARITHMS else "proved"
    assert verdict.status == expected, verdict
    assert verdict.scope == "all sizes" or name not in HEADLINES
    assert all((law.source, law.statement, law.argument))
    assert law.is_erratum == (law.correction in catalogue())


def test_the_catalogue_is_whole():
    assert len(set(NAMES)) == len(NAMES)
    assert HEADLINES.issubset(NAMES)
    errata = [f"r{i}" for i in range(1, 8)] + [f"s{i}" for i in range(1, 5)]
    assert [law.name[:2] for law in catalogue() if law.is_erratum] == errata
    files = {path.stem for path in Path(sys.modules["coalg.proofs"].__file__).parent.glob("*.py")}
    assert {law.body.__module__.split(".")[-1] for law in catalogue()} == files - {"__init__", "page"}


def test_the_theorem_page_is_current():
    verdicts = {name: verdict_of(name) for name in NAMES}
    assert Counter(v.scope for v in verdicts.values())["all sizes"] >= 50
    text = PAGE.read_text(encoding="utf-8")
    assert page(verdicts) == text, "run python -m coalg.proofs.page docs/theorems.md"
    assert text.count("**In prose:**") == sum(bool(law.prose) for law in catalogue())


@pytest.mark.parametrize("name", [law.name for law in catalogue() if not law.is_erratum])
def test_under_hypothesis(name):
    held = []

    @settings(max_examples=settings.default.max_examples // 5)
    @given(named(name).strategy)
    def run(arguments):
        held.append(named(name).holds_at(arguments))
        assert held[-1] is not False

    run()
    assert any(held), "no input met the law's hypotheses"


WITHOUT_SHORTCUTS = """
import json
from coalg.exact.switch import shortcuts_are_on
from coalg.laws.testing import Tester
from coalg.proofs import catalogue

assert not shortcuts_are_on()
found = {}
for law in catalogue():
    (tester := Tester(law, 0)).search(100 if law.is_erratum else 6)
    found[law.name] = "passed" if not tester.failure else "refuted" if tester.failure.broken else "error"
print(json.dumps(found))
"""


def test_the_verdicts_are_the_same_without_shortcuts():
    """A proof never takes a shortcut, so only the runs on numbers could change a verdict."""
    environment = os.environ | {"COALG_SHORTCUTS": "off"}
    output = subprocess.check_output([sys.executable, "-c", WITHOUT_SHORTCUTS], env=environment)
    assert json.loads(output) == {law.name: "refuted" if law.is_erratum else "passed" for law in catalogue()}
