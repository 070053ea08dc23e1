from collections import Counter
from pathlib import Path

import pytest
from coalg.proofs import catalogue
from coalg.proofs.page import page

PAGE = Path(__file__).parents[2] / "docs" / "theorems.md"


@pytest.mark.parametrize("law", catalogue(), ids=lambda law: law.name)
def test_law(law):
    verdict = law.check(seed=1, examples=10)
    assert verdict.status == (
        "refuted" if law.is_erratum else "tested" if "inequalities" in verdict.reason else "proved"
    ), verdict
    assert all((law.source, law.statement, law.argument))
    assert law.is_erratum == (law.correction in catalogue())


def test_the_theorem_page_is_current():
    verdicts = {law.name: law.check() for law in catalogue()}
    assert len(verdicts) == len(catalogue())
    assert page(verdicts) == PAGE.read_text(encoding="utf-8"), (
        "run python -m coalg.proofs.page docs/theorems.md"
    )
    assert Counter(v.scope for v in verdicts.values())["all sizes"] >= 10
    assert [name[:2] for name, v in verdicts.items() if v.erratum] == [
        "r1",
        "r2",
        "r3",
        "r4",
        "r5",
        "r6",
        "r7",
        "s1",
        "s2",
        "s3",
        "s4",
    ]
