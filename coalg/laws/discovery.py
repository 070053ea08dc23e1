"""Finding laws: in the catalogue, or in a user's files."""

import ast
import importlib
import importlib.util
import re
import sys
import warnings
from collections.abc import Iterable
from itertools import takewhile
from pathlib import Path

from coalg.exact.errors import InvalidValueError
from coalg.laws.statement import Law

_MAKERS = {"law", "erratum", "Law"}


def python_files(paths: Iterable[Path]) -> list[Path]:
    """The files named, and in the folders named those that may state a law.

    The others are not run, since a folder may also hold scripts. A file may state a law if it names
    `coalg.laws` in any spelling, takes `law` or `erratum` from anywhere, or imports a file that does.
    """
    found: dict[Path, None] = {}
    named: set[Path] = set()
    for path in paths:
        if path.is_dir():
            files = [f for f in sorted(path.rglob("*.py")) if f.is_file() and _is_own(f.relative_to(path))]
        elif not path.exists():
            raise InvalidValueError(f"there is no file or folder {str(path)!r}")
        elif path.suffix != ".py":
            raise InvalidValueError(f"laws are read from .py files, not from {str(path)!r}")
        else:
            files = [path]
            named.add(path.resolve())
        found |= dict.fromkeys(f.resolve() for f in files)
    readings = {file: _read(file) for file in found}
    chosen = fresh = named | {file for file, (uses_laws, _) in readings.items() if uses_laws}
    while fresh:
        modules = {file.parent.name if file.stem == "__init__" else file.stem for file in fresh}
        fresh = {file for file, (_, imports) in readings.items() if imports & modules} - chosen
        chosen = chosen | fresh
    return [file for file in found if file in chosen]


def _is_own(file: Path) -> bool:
    return not any(part.startswith(".") or part == "site-packages" for part in file.parts)


def _read(file: Path) -> tuple[bool, set[str]]:
    """Whether a file uses laws itself, and each word of the names that it imports."""
    source = file.read_bytes()
    try:
        with warnings.catch_warnings(action="ignore"):
            nodes = list(ast.walk(ast.parse(source)))
    except (SyntaxError, ValueError, RecursionError):
        # Chosen, it is reported as a file that does not load.
        return bool(re.search(rb"\bcoalg\b|@[\w.]*\b(law|erratum)\b", source)), set()
    imports: set[str] = set()
    decorators: set[str] = set()
    words: set[str] = set()
    for node in nodes:
        match node:
            case ast.alias(name=str(name)) | ast.ImportFrom(module=str(name)):
                imports.update(name.split("."))
            case ast.FunctionDef(decorator_list=listed):
                decorators.update(ast.unparse(d).partition("(")[0].rpartition(".")[2] for d in listed)
            case ast.Attribute(attr=word) | ast.Constant(value=str(word)):
                words.add(word.strip("."))
    uses_laws = b"coalg.laws" in source or {"coalg", "laws"} <= imports | words
    return uses_laws or bool(_MAKERS & (imports | decorators)), imports


def laws_in(path: Path | None) -> list[Law]:
    """The laws that a file makes when it is run, or with None the catalogue's.

    The file's neighbours come first on `sys.path` and stay imported, so a process serves for one file.
    """
    if path is None:
        return importlib.import_module("coalg.proofs").catalogue()  # type: ignore[no-any-return]
    packages = list(takewhile(lambda folder: (folder / "__init__.py").exists(), path.parents))[::-1]
    sys.path[:0] = [str(path.parent), *(str(outermost.parent) for outermost in packages[:1])]
    name = ".".join([*(package.name for package in packages), "coalg_laws_" + path.stem.replace(".", "_")])
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec is not None
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    exec(compile(path.read_bytes(), path, "exec"), vars(module))
    return list(vars(module).get("__laws__", []))
