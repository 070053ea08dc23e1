"""Finding laws: in the catalogue, or in a user's files."""

import importlib
import importlib.util
import sys
from collections.abc import Iterable
from functools import cache
from pathlib import Path

from coalg.exact.errors import InvalidValueError
from coalg.laws.statement import Law


def python_files(paths: Iterable[Path]) -> list[Path]:
    """The files named, and in the folders named those that mention `coalg.laws`."""
    found: list[Path] = []
    for path in paths:
        if path.is_dir():
            files = (
                f for f in sorted(path.rglob("*.py")) if not any(map(_skipped, f.relative_to(path).parts))
            )
            found += [f for f in files if b"coalg.laws" in f.read_bytes()]
        elif not path.exists():
            raise InvalidValueError(f"there is no file or folder {str(path)!r}")
        elif path.suffix != ".py":
            raise InvalidValueError(f"laws are read from .py files, not from {str(path)!r}")
        else:
            found.append(path)
    return list(dict.fromkeys(f.resolve() for f in found))


def _skipped(name: str) -> bool:
    return name.startswith(".") or name == "site-packages"


@cache
def laws_in(path: Path | None) -> list[Law]:
    """The laws that a file defines when it is run, or with None the catalogue's."""
    if path is None:
        return importlib.import_module("coalg.proofs").catalogue()  # type: ignore[no-any-return]
    name = f"coalg_laws_{len(sys.modules)}_{path.stem}"
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec is not None
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    sys.path.append(str(path.parent))  # so that it can import its neighbours
    exec(compile(path.read_bytes(), path, "exec"), vars(module))
    return list(vars(module).get("__laws__", []))
