"""Writing BIF.

BIF has only names for states and only decimals for probabilities. What those would lose, such as the number
0 or the chance 1/3, also goes in a `property` line as ket text, which other programs pass over.
"""

import gzip
import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from os import PathLike
from pathlib import Path
from typing import Any
from urllib.parse import quote

from coalg.exact.errors import InvalidTypeError, InvalidValueError, brief
from coalg.exact.inputs import rational
from coalg.exact.rational import Rational
from coalg.exact.symbolic import exact
from coalg.networks.bif_numbers import as_decimal
from coalg.networks.variables import Variable
from coalg.notation.text import Text

STATES, ROWS = "coalg_states", "coalg_rows"
"""The names of the two properties."""


def _is_name(x: Any) -> bool:
    return isinstance(x, str) and x.isprintable() and '"' not in x


def _word(name: str) -> str:
    return name if re.fullmatch(r"(?:[\w.+<>=-]|(?<=\w)/(?=\w))+", name) else f'"{name}"'


def state_names(states: Sequence[Any]) -> list[str]:
    """A different name for each state."""
    text = Text(complete=True)
    names = [x if _is_name(x) else re.sub(r"[^\w./+-]+", "_", text.outcome(x)) for x in states]
    return names if len(set(names)) == len(names) else [f"{name}_{i}" for i, name in enumerate(names)]


def _rows(variable: Variable) -> list[list[Rational]]:
    # A row that cannot be reached must still be there.
    anything = [Rational(int(i == 0)) for i in range(len(variable.states))]
    return [
        anything if row is None else [rational(row[x], "a probability in BIF") for x in variable.states]
        for row in variable.rows
    ]


def _declaration(variable: Variable, rows: list[list[Rational]]) -> Iterator[str]:
    if not _is_name(variable.name):
        raise InvalidValueError(f"BIF cannot hold the name {brief(variable.name)}")
    names = state_names(variable.states)
    yield f"variable {_word(variable.name)} {{"
    yield f"  type discrete [ {len(names)} ] {{ {', '.join(map(_word, names))} }};"
    if not all(map(_is_name, variable.states)):
        ket = f"|{Text(complete=True).outcome(variable.states)}>"
        if re.search("`", re.sub(r"'(?:[^'\\]|\\.)*'|\"(?:[^\"\\]|\\.)*\"", "", ket)):
            raise InvalidTypeError(
                f"the states of {variable.name!r} are Python objects, which text cannot hold"
            )
        yield f"  property {STATES} = {quote(ket, safe='')} ;"
    if any(exact(as_decimal(p)) != p for row in rows for p in row):
        yield f"  property {ROWS} = {' '.join(str(p) for row in rows for p in row)} ;"
    yield "}"


def _table(variable: Variable, rows: list[list[Rational]]) -> Iterator[str]:
    parents = f" | {', '.join(map(_word, variable.parents))}" if variable.parents else ""
    yield f"probability ( {_word(variable.name)}{parents} ) {{"
    for values, row in zip(product(*map(state_names, variable.inputs)), rows, strict=True):
        start = f"({', '.join(map(_word, values))})" if values else "table"
        yield f"  {start} {', '.join(map(as_decimal, row))};"
    yield "}"


def text(variables: Mapping[str, Variable]) -> str:
    """Some variables in BIF."""
    tables = [(variable, _rows(variable)) for variable in variables.values()]
    blocks = [line for block in (_declaration, _table) for table in tables for line in block(*table)]
    return "\n".join(["network unknown {", "}", *blocks, ""])


def save(content: str, path: str | PathLike[str]) -> None:
    """Write text to a file, gzipped if its name ends in .gz."""
    data = content.encode()
    Path(path).write_bytes(gzip.compress(data, mtime=0) if Path(path).suffix == ".gz" else data)
