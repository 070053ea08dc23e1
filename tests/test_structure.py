"""The shape of the source. The order of the layers is held by the import contracts in pyproject.toml."""

import ast
import graphlib
import subprocess
import sys
from pathlib import Path

import pytest

import coalg
import coalg.defining

ROOT = Path(coalg.__file__).parent


def module_name(path):
    return ".".join(path.relative_to(ROOT.parent).with_suffix("").parts).removesuffix(".__init__")


SOURCES = {module_name(path): ast.parse(path.read_text(encoding="utf-8")) for path in ROOT.rglob("*.py")}


def layer(module):
    return ".".join(module.split(".")[:2])


def imports(tree, sources):
    """Each (module, name) that a file imports from coalg, wherever the statement stands."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from ((alias.name, None) for alias in node.names if alias.name in sources)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, "imports are absolute"
            for alias in node.names:
                if f"{node.module}.{alias.name}" in sources:
                    yield f"{node.module}.{alias.name}", None
                elif node.module in sources:
                    yield node.module, alias.name


def cycle(sources):
    graph = {name: {module for module, _ in imports(tree, sources)} for name, tree in sources.items()}
    try:
        graphlib.TopologicalSorter(graph).prepare()
    except graphlib.CycleError as error:
        return error.args[1]
    return None


def is_private(name):
    return name.startswith("_") and not name.endswith("_")


def private_reads(sources):
    """The private names that a layer imports from another, or reads though only others define them."""
    defined = {}
    for module, tree in sources.items():
        for node in ast.walk(tree):
            if isinstance(node, ast.FunctionDef | ast.ClassDef):
                defined.setdefault(node.name, set()).add(layer(module))
            elif isinstance(node, ast.Name | ast.Attribute) and isinstance(node.ctx, ast.Store):
                name = node.id if isinstance(node, ast.Name) else node.attr
                if isinstance(node, ast.Name) or getattr(node.value, "id", None) == "self":
                    defined.setdefault(name, set()).add(layer(module))
    found = set()
    for module, tree in sources.items():
        for source, name in imports(tree, sources):
            if name and is_private(name) and layer(source) != layer(module):
                found.add(f"{module}: {name}")
        for node in ast.walk(tree):
            is_read = isinstance(node, ast.Attribute) and is_private(node.attr)
            if is_read and layer(module) not in defined.get(node.attr, {layer(module)}):
                found.add(f"{module}: {node.attr}")
    return sorted(found)


def test_there_is_no_import_cycle():
    assert cycle(SOURCES) is None


def test_no_private_name_is_read_from_another_layer():
    assert private_reads(SOURCES) == []


def test_those_checks_see_what_they_are_for():
    files = {
        "coalg.a": "class A:\n def f(self):\n  from coalg.b import g\n  self._x = 1\n_y = 2",
        "coalg.b": "from coalg.a import _y\ndef g(a): return a._x",
    }
    sources = {name: ast.parse(text) for name, text in files.items()}
    assert set(cycle(sources)) == {"coalg.a", "coalg.b"}
    assert private_reads(sources) == ["coalg.b: _x", "coalg.b: _y"]


@pytest.mark.parametrize("module", sorted(name for name in SOURCES if layer(name) == "coalg.models"))
def test_a_model_imports_only_names_that_users_have(module):
    public = [getattr(package, name) for package in (coalg, coalg.defining) for name in package.__all__]
    for source, name in imports(SOURCES[module], SOURCES):
        if layer(source) != "coalg.models":
            value = getattr(sys.modules[source], name) if name else sys.modules[source]
            assert value is coalg.defining or any(value is x for x in public), f"{source}.{name}"


def test_a_small_query_loads_no_heavy_library():
    program = (
        "import sys; from coalg import *; str(binomial(3)('1/3').map(abs).mean());"
        "print(*{name.partition('.')[0] for name in sys.modules})"
    )
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    heavy = "flint sympy mpmath numpy numba scipy pandas z3 matplotlib hypothesis cotengrust rich typer"
    assert "coalg" in loaded.stdout.split()
    assert set(heavy.split()).isdisjoint(loaded.stdout.split())
