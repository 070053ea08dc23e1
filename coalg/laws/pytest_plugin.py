"""Makes pytest collect each law in a test module as a test. A law must hold, and an erratum be refuted."""

from pathlib import Path
from typing import Any

import pytest

from coalg.laws.statement import Law


class LawItem(pytest.Item):
    def __init__(self, *, law: Law, **options: Any) -> None:
        super().__init__(**options)
        self.law = law

    def runtest(self) -> None:
        if not (verdict := self.law.check()):
            pytest.fail("an erratum must be refuted: " * verdict.erratum + repr(verdict), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.law.body.__code__.co_firstlineno - 1, self.name


@pytest.hookimpl(tryfirst=True)
def pytest_pycollect_makeitem(collector: pytest.Collector, name: str, obj: object) -> LawItem | None:
    return LawItem.from_parent(collector, name=name, law=obj) if isinstance(obj, Law) else None
