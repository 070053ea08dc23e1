"""Makes pytest collect each law in a test module as a test. A law must hold, and an erratum be refuted.

pytest loads this for every project in the environment. So it lies outside `coalg` and imports none of it,
and it tells what an object is by `type` alone: `isinstance` would wake a lazy proxy.
"""

from __future__ import annotations

import inspect
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from coalg.laws import Law


class LawItem(pytest.Item):
    def __init__(self, *, law: Law, **options: Any) -> None:
        super().__init__(**options)
        self.law = law
        # A mark is kept on the body if it stands below `@law`, and on the law if above.
        for marked in (law.body, law):
            for mark in getattr(marked, "pytestmark", []):
                self.own_markers.append(mark)
                self.keywords[mark.name] = mark
        # pytest reads a condition given as text in the globals of an item's `obj`.
        if inspect.isfunction(body := inspect.unwrap(law.body)):
            self.obj = body

    def runtest(self) -> None:
        if not (verdict := self.law.check()):
            pytest.fail("an erratum must be refuted: " * verdict.erratum + repr(verdict), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.obj.__code__.co_firstlineno - 1 if hasattr(self, "obj") else 0, self.name


def _is_law(obj: object) -> bool:
    return issubclass(type(obj), sys.modules["coalg.laws"].Law)


def _laws_within(obj: Any, seen: set[int]) -> Iterator[Law]:
    """The laws in a nest of plain containers, such as a module's `__laws__`, but for those seen."""
    stack = [obj]
    while stack:
        if id(obj := stack.pop()) in seen:
            continue
        if _is_law(obj):
            seen.add(id(obj))
            yield obj
        elif type(obj) is dict or type(obj) is list or type(obj) is tuple:
            seen.add(id(obj))
            stack += reversed(obj.values() if type(obj) is dict else obj)


def _named(module: pytest.Module, namespace: Any) -> Iterator[Law]:
    """The laws that pytest meets under a name: in a module, and in the test classes that it enters."""
    for name, obj in list(vars(namespace).items()):
        if _is_law(obj):
            yield obj
        elif issubclass(type(obj), type) and module.istestclass(obj, name):
            is_entered = obj.__init__ is object.__init__ and obj.__new__ is object.__new__
            for base in obj.__mro__ if is_entered else ():
                yield from _named(module, base)


def _unnamed(module: pytest.Module) -> Iterator[tuple[str, str, Law]]:
    """Each other law of a module, once: the name of the first container that has it, and a label."""
    seen, numbers = {id(law) for law in _named(module, module.obj)}, Counter[str]()
    for home, obj in list(vars(module.obj).items()):
        # The builtins hold the last result of a console, which is no part of the module.
        for law in _laws_within(obj, seen) if home != "__builtins__" else ():
            yield home, f"{law.__name__}[{numbers[law.name]}]", law
            numbers[law.name] += 1


@pytest.hookimpl(tryfirst=True)
def pytest_pycollect_makeitem(collector: pytest.Collector, name: str, obj: object) -> list[LawItem] | None:
    if "coalg.laws" not in sys.modules:
        return None
    if _is_law(obj):
        return [LawItem.from_parent(collector, name=name, law=obj)]
    if isinstance(collector, pytest.Module) and next(_laws_within(obj, set()), None):
        return [
            LawItem.from_parent(collector, name=label, law=law)
            for home, label, law in _unnamed(collector)
            if home == name
        ]
    return None
