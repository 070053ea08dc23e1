"""Reading BIF, the interchange format for Bayesian networks, as JavaBayes, bnlearn and pgmpy write it."""

from __future__ import annotations

import gzip
import math
import re
import zlib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import product
from os import PathLike
from pathlib import Path
from typing import Any, NoReturn
from urllib.parse import unquote

from coalg.exact.errors import InvalidTypeError, InvalidValueError, brief
from coalg.exact.inputs import rational
from coalg.exact.limits import check_size
from coalg.exact.symbolic import exact
from coalg.kets.dist import Dist, with_table
from coalg.kets.multiset import Multiset
from coalg.kets.outcomes import labels_of
from coalg.networks import bif_numbers
from coalg.networks.bif_writer import ROWS, STATES, state_names
from coalg.networks.variables import Mechanism, assignment

_COMMENT = r"//[^\r\n]*|/\*.*?\*/"
_BLANK = re.compile(rf"(?:[\s\ufeff]+|{_COMMENT})*+", re.DOTALL)
_TOKEN = re.compile(r'"[^"\r\n]*"|[{}()|,;]|(?:[^\s{}()|,;"/]|/(?![/*]))+')
_PROPERTY = re.compile(r'((?:[^;"]|"[^"\r\n]*"|")*+);')
_TYPE = re.compile(rf"discrete{_BLANK.pattern}\[\s*([0-9]{{1,9}})\s*\]", re.DOTALL | re.IGNORECASE)
_NUMBERS = re.compile(rf"((?:[^;{{}}()/]+|{_COMMENT}|/)*+);", re.DOTALL)
_DECIMAL = re.compile(r"[-+]?(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]{1,4})?")
_MARKS = frozenset("{}()|,;")


@dataclass
class _Declaration:
    states: list[str] = field(default_factory=list)
    properties: dict[str, str] = field(default_factory=dict)


@dataclass
class _Entry:
    """One statement of a probability block."""

    at: int
    kind: str
    values: list[list[str]]
    numbers: list[str]


class _Reader:
    def __init__(self, text: str) -> None:
        self.text, self.at = text, 0
        self.declarations: dict[str, _Declaration] = {}
        self.blocks: dict[str, tuple[int, list[str], list[_Entry]]] = {}
        while self.peek():
            match self.peek().lower():
                case "network":
                    self.network()
                case "variable":
                    self.variable()
                case "probability":
                    self.probability()
                case _:
                    self.expected("network, variable or probability")

    def fail(self, problem: str, at: int | None = None) -> NoReturn:
        line = len((self.text[: self.at if at is None else at] + ".").splitlines())
        raise InvalidValueError(f"cannot read the BIF at line {line}: {problem}") from None

    def expected(self, what: str) -> NoReturn:
        found = self.peek()
        self.fail(f"expected {what}, not {brief(found) if found else 'the end of the text'}")

    def peek(self) -> str:
        """The next token. At the end it is empty."""
        self.at = _BLANK.match(self.text, self.at).end()  # type: ignore[union-attr]
        found = _TOKEN.match(self.text, self.at)
        if found is None and self.at < len(self.text):
            self.fail("this quote or comment is never closed")
        return found[0] if found else ""

    def take(self, token: str) -> bool:
        found = self.peek().lower() == token
        self.at += len(token) * found
        return found

    def need(self, token: str) -> None:
        if not self.take(token):
            self.expected(token)

    def words(self) -> list[str]:
        """The names up to the next mark."""
        found = []
        while (token := self.peek()) and token not in _MARKS:
            self.at += len(token)
            found.append(token.strip('"'))
        return found

    def groups(self) -> list[list[str]]:
        """Runs of names, between commas."""
        found = [self.words()]
        while self.take(","):
            found.append(self.words())
        return [group for group in found if group]

    def statements(self, properties: dict[str, str]) -> Iterator[None]:
        """Stop at each statement of a block that is not a property."""
        self.need("{")
        while not self.take("}"):
            if self.take("property"):
                found = _PROPERTY.match(self.text, self.at) or self.fail("this property has no ;")
                key, _, value = found[1].partition("=")
                properties[key.strip()], self.at = value.strip(), found.end()
            elif not self.take(";"):
                yield
        self.take(";")

    def network(self) -> None:
        self.need("network")
        self.groups()
        for _ in self.statements({}):
            self.expected("property or }")

    def variable(self) -> None:
        self.need("variable")
        name = " ".join(self.words() or self.expected("a name"))
        if name in self.declarations:
            self.fail(f"the variable {brief(name)} is declared twice")
        declaration = self.declarations[name] = _Declaration()
        for _ in self.statements(declaration.properties):
            if declaration.states:
                self.expected("property or }")
            self.need("type")
            self.peek()
            found = _TYPE.match(self.text, self.at) or self.expected("discrete [ n ]")
            self.at, count = found.end(), int(found[1])
            self.need("{")
            declaration.states = _names(self.groups(), count)
            if len(set(declaration.states)) != count or len(declaration.states) != count:
                self.fail(
                    f"{brief(name)} needs {count} different states, and has {brief(declaration.states)}"
                )
            self.need("}")
        if not declaration.states:
            self.fail(f"the variable {brief(name)} has no states")

    def known(self, words: list[str]) -> list[str]:
        """Variables' names, which may be separated by blanks or may hold them."""
        return [" ".join(words)] if " ".join(words) in self.declarations else words

    def probability(self) -> None:
        self.need("probability")
        self.need("(")
        at, groups = self.at, self.groups() or self.expected("a name")
        if self.take("|"):
            if len(groups) > 1:
                self.fail("a probability block is for one variable")
            groups = [[" ".join(groups[0])], *self.groups()]
        self.need(")")
        name, *parents = [name for group in groups for name in self.known(group)]
        if name in self.blocks:
            self.fail(f"{brief(name)} has two probability blocks")
        self.blocks[name] = at, parents, [self.entry() for _ in self.statements({})]

    def entry(self) -> _Entry:
        at, kind = self.at, self.peek().lower()
        if kind not in ("(", "table", "default"):
            self.expected("(, table, default or }")
        self.need(kind)
        values = self.groups() if kind == "(" else []
        if kind == "(":
            self.need(")")
        found = _NUMBERS.match(self.text, self.at) or self.fail("this row does not end with ;")
        numbers = re.sub(_COMMENT, " ", found[1], flags=re.DOTALL).replace(",", " ").split()
        for word in numbers:
            if not _DECIMAL.fullmatch(word):
                self.fail(f"expected a decimal number or ;, not {brief(word)}")
        self.at = found.end()
        return _Entry(at, kind, values, numbers)

    def rows(self, name: str) -> list[tuple[tuple[str, ...], int, list[str]]]:
        """Each combination of the parents' states, with where its row stands and the numbers in it."""
        at, parents, entries = self.blocks[name]
        for other in (name, *parents):
            if other not in self.declarations:
                self.fail(f"the variable {brief(other)} is not declared", at)
        inputs, width = [self.declarations[p].states for p in parents], len(self.declarations[name].states)
        count = math.prod(map(len, inputs))
        check_size(f"the table of {brief(name)}", count * width)
        rows: dict[tuple[str, ...] | None, tuple[int, list[str]]] = {}
        for entry in entries:
            if len(entry.numbers) != (needed := width * (count if entry.kind == "table" else 1)):
                self.fail(
                    f"{brief(name)} needs {needed} numbers here, and has {len(entry.numbers)}", entry.at
                )
            keys: Sequence[tuple[str, ...] | None] = [None]
            if entry.kind == "table":
                keys = list(product(*inputs))
            elif entry.kind == "(":
                keys = [values := tuple(_names(entry.values, len(parents)))]
                if len(values) != len(parents) or not all(map(list.__contains__, inputs, values)):
                    self.fail(f"{brief(values)} are not states of the parents {brief(parents)}", entry.at)
            for i, key in enumerate(keys):
                if key in rows:
                    self.fail(f"{_row_name(name, parents, key)} is given twice", entry.at)
                # In a table the variable's own state runs slowest.
                rows[key] = entry.at, entry.numbers[i :: len(keys)]
        return [
            (
                key,
                *(
                    rows.get(key)
                    or rows.get(None)
                    or self.fail(f"{_row_name(name, parents, key)} is missing", at)
                ),
            )
            for key in product(*inputs)
        ]


def _names(groups: list[list[str]], count: int) -> list[str]:
    """A list of names with commas between them, or if that gives too few, with blanks."""
    if len(groups) >= count or len(groups) > 1:
        return [" ".join(group) for group in groups]
    return [word for group in groups for word in group]


def _row_name(name: str, parents: Sequence[str], values: Sequence[str] | None) -> str:
    if values is None:
        return f"the default row of {brief(name)}"
    return f"the row of {brief(name)}" + (f" at {assignment(parents, values)}" if parents else "")


# The two properties that coalg writes count only where they agree with the BIF, which may have been edited.


def _states(declaration: _Declaration) -> tuple[Any, ...]:
    if STATES in declaration.properties:
        with suppress(InvalidValueError, InvalidTypeError):
            states: tuple[Any, ...] = labels_of(
                next(iter(Multiset(unquote(declaration.properties[STATES]))), ())
            )
            if state_names(states) == declaration.states:
                return states
    return tuple(declaration.states)


def _exact_row(states: Sequence[Any], fractions: Sequence[str], decimals: Sequence[str]) -> Dist[Any] | None:
    if len(fractions) == len(decimals):
        with suppress(InvalidValueError, ZeroDivisionError):
            chances = [rational(word, "a probability") for word in fractions]
            if [exact(bif_numbers.as_decimal(p)) for p in chances] == [exact(word) for word in decimals]:
                return Dist.from_terms(zip(states, chances, strict=True))
    return None


def mechanisms(text: str) -> dict[str, Mechanism]:
    """The variables that some BIF text defines."""
    if not isinstance(text, str):
        raise InvalidTypeError(f"from_bif takes text, not {brief(text)}; for a file use Network.read")
    reader = _Reader(text)
    states = {name: _states(declaration) for name, declaration in reader.declarations.items()}

    def mechanism(name: str) -> Mechanism:
        if name not in reader.blocks:
            reader.fail(f"the variable {brief(name)} has no probability block")
        rows, parents = reader.rows(name), reader.blocks[name][1]
        fractions, width = reader.declarations[name].properties.get(ROWS, "").split(), len(states[name])
        table = {}
        combinations = product(*[states[parent] for parent in parents])
        for i, (values, (key, at, numbers)) in enumerate(zip(combinations, rows, strict=True)):
            try:
                weights, total = bif_numbers.weights(numbers)
            except InvalidValueError as error:
                reader.fail(f"{_row_name(name, parents, key)} {error}", at)
            common = math.gcd(*weights)
            table[values] = _exact_row(
                states[name], fractions[i * width : (i + 1) * width], numbers
            ) or with_table(
                {x: w // common for x, w in zip(states[name], weights, strict=True) if w}, total // common
            )
        return Mechanism(tuple(parents), lambda *values: table[values], states[name])

    return {name: mechanism(name) for name in {**reader.declarations, **reader.blocks}}


def text_of(path: str | PathLike[str]) -> str:
    """The text of a file, which is gzipped if its name ends in .gz."""
    if not isinstance(path, str | PathLike) or (isinstance(path, str) and "\n" in path):
        raise InvalidTypeError(f"read takes a path, not {brief(path)}; for BIF text use Network.from_bif")
    data = Path(path).read_bytes()
    try:
        return (gzip.decompress(data) if Path(path).suffix == ".gz" else data).decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise InvalidValueError(
            f"{brief(str(path))} is not UTF-8, at byte {error.start}; save it as UTF-8"
        ) from None
    except (gzip.BadGzipFile, EOFError, zlib.error) as error:
        raise InvalidValueError(f"{brief(str(path))} cannot be unzipped: {error}") from None
