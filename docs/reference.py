"""Writes reference.md from the docstrings: `python docs/reference.py`."""

import ast
import doctest
import importlib
import inspect
import re
import sys
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

PACKAGES = {
    "coalg.laws": "Laws and proofs",
    "coalg.statistics": "Statistics",
    "coalg.sampling": "Sampling",
    "coalg.figures": "Figures",
    "coalg.defining": "Tools for defining a model",
}
TOPICS = {
    "Distributions and channels": ("kets",),
    "Numbers": ("exact", "notation", "prover"),
    "Errors and limits": ("exact.errors", "exact.limits", "exact.switch"),
    "Laws by formula": (
        "kets.sets",
        "kets.partitions",
        "kets.products",
        "kets.values",
        "exact.counting",
        "prover.lists",
    ),
    "Chains and networks": ("chains", "networks"),
    "Streams and sticks": ("streams", "models.sticks"),
    "Draws and urns": ("models.multisets",),
    "Priors": ("models.priors",),
    "Restaurants": ("models.partitions",),
    "Populations and jumps": ("models.populations",),
}
"""The names in `coalg` itself are grouped by where they are defined. The longest match wins."""
RESULTS = {
    "coalg.decimals.Approximation": "Distributions and channels",
    "coalg.Measure": "Distributions and channels",
    "coalg.Poisson": "Populations and jumps",
}
"""Classes that users get back, and need not import."""
HOOKS = {
    *("as_state", "with_state", "holds_unknowns", "needs_value", "taint", "difference", "is_typed", "run"),
    *("glimpse", "sort_rank", "substituted", "to_latex", "to_text"),
}
"""Methods that only the library calls."""

OPENING = """\
# Reference

This page is made from the docstrings by `python docs/reference.py`. `help(name)` shows the same text,
with the examples of the methods too. [The command](command.md) has a page of its own, and so have the rules
for [numbers, errors and stored values](values.md). The examples assume these imports:

```python
{imports}

```
"""


class Entry(NamedTuple):
    name: str
    value: Any
    doc: str
    topic: str


def _definition(package: str, name: str) -> tuple[str, str]:
    """The module that defines a name, and the text under its assignment, where a type alias has its own."""
    body = ast.parse(inspect.getsource(sys.modules[package])).body
    for node, following in pairwise([*body, ast.Pass()]):
        if isinstance(node, ast.ImportFrom) and any(alias.name == name for alias in node.names):
            return _definition(str(node.module), name)
        if isinstance(node, ast.AnnAssign) and ast.unparse(node.target) == name:
            return package, ast.literal_eval(following.value) if isinstance(following, ast.Expr) else ""
    return package, ""


def _entry(package: str, name: str, topic: str = "") -> Entry:
    value = getattr(importlib.import_module(package), name)
    module, doc = _definition(package, name)
    if not doc and value.__doc__ != type(value).__doc__:
        doc = value.__doc__ or ""
    if not topic:
        places = {place: topic for topic, some in TOPICS.items() for place in some}
        topic = places[max((place for place in places if module.startswith(f"coalg.{place}")), key=len)]
    return Entry(name, value, inspect.cleandoc(doc), topic)


def entries() -> list[Entry]:
    """Every public name, with its own docstring."""
    found = [
        _entry(package, name, PACKAGES.get(package, ""))
        for package in ["coalg", *PACKAGES]
        for name in importlib.import_module(package).__all__
    ]
    found += [_entry(*path.rsplit(".", 1), topic) for path, topic in RESULTS.items()]
    return sorted(found, key=lambda entry: entry.name.lower())


def members(cls: Any) -> Iterator[tuple[str, type, str]]:
    """The public methods and properties of a class: each name, the class that gives it, and its docstring."""
    for name in dir(cls) if _is_class(cls) else ():
        owners = [base for base in cls.__mro__ if name in vars(base)]
        if name.startswith("_") or not all(base.__module__.startswith("coalg.") for base in owners):
            continue  # such as a mapping's `items`, which is Python's to describe
        member = getattr(cls, name)
        if owners and (inspect.isroutine(member) or isinstance(member, property | cached_property)):
            docs = (getattr(base, name).__doc__ for base in owners)
            yield name, owners[0], inspect.cleandoc(next(filter(None, docs), ""))


def _is_class(value: Any) -> bool:
    return inspect.isclass(value) and value.__module__.startswith("coalg.")


def _call(name: str, value: Any) -> str:
    """The name with its parameters, without their types."""
    if _is_class(value):
        if inspect.isabstract(value) or issubclass(value, BaseException):
            return name
        value = value.__init__ if inspect.isfunction(value.__init__) else value.__new__
    if not (inspect.isfunction(value) or inspect.ismethod(value)):
        return name
    parameters = [
        parameter.replace(annotation=parameter.empty)
        for parameter in inspect.signature(value).parameters.values()
        if parameter.name not in ("self", "cls", "_cls")
    ]
    if any(parameter.name.startswith("_") for parameter in parameters):
        return name
    return name + re.sub(r"<function (\w+) at \w+>", r"\1", str(inspect.Signature(parameters)))


def _prose(text: str) -> str:
    """Text in which Markdown finds only code spans, lists and indented formulas."""

    def escaped(found: re.Match[str]) -> str:
        return found[1] or "\\" + found[0]

    return re.sub(
        r"(`[^`]*`|^    .*)|[*\\$]|<(?=\w)|(?<!\w)_|_(?!\w)|(?<=\])\(", escaped, text, flags=re.MULTILINE
    )


def _markdown(doc: str) -> str:
    blocks: list[str] = []
    for paragraph in doc.split("\n\n"):
        is_example = any(doctest.DocTestParser().get_examples(paragraph))
        blocks.append(f"```python\n{paragraph}\n\n```" if is_example else _prose(paragraph))
    return "\n\n".join(blocks)


def _section(entry: Entry, classes: dict[type, str]) -> Iterator[str]:
    yield f"### {entry.name}"
    if (call := _call(entry.name, entry.value)) != entry.name:
        yield f"`{call}`"
    yield _markdown(entry.doc)
    lines, bases = [], set()
    for name, owner, doc in members(entry.value):
        if name in HOOKS:
            continue
        through = [base for base in entry.value.__mro__[1:] if base in classes and issubclass(base, owner)]
        if through:
            bases.add(classes[through[-1]])
            continue
        is_static = isinstance(vars(owner)[name], staticmethod | classmethod)
        call = _call(f"{entry.name}.{name}" if is_static else name, getattr(entry.value, name))
        text = " ".join(doc.partition(">>>")[0].split())
        lines.append(f"- `{call}`: {_prose(text)}")
    if lines:
        yield "\n".join(lines)
    if bases:
        yield f"It also has the methods of {', '.join(f'`{base}`' for base in sorted(bases))}."


def page() -> str:
    """The text of reference.md."""
    found = entries()
    classes = {entry.value: entry.name for entry in found if _is_class(entry.value)}
    packages = {topic: package for package, topic in PACKAGES.items()}
    index, sections = ["| topic | import from | names |", "| --- | --- | --- |"], []
    anchors: list[str] = []

    def link(title: str) -> str:
        # Headings that differ only in case, such as Law and law, are numbered from the second on.
        anchors.append(anchor := title.lower().replace(" ", "-"))
        return f"[{title}](#{anchor}{f'-{earlier}' if (earlier := anchors.count(anchor) - 1) else ''})"

    for topic in [*TOPICS, *packages]:
        chosen = [entry for entry in found if entry.topic == topic]
        heading, names = link(topic), ", ".join(link(entry.name) for entry in chosen)
        index.append(f"| {heading} | `{packages.get(topic, 'coalg')}` | {names} |")
        sections += [f"## {topic}", *(block for entry in chosen for block in _section(entry, classes))]
    imports = "\n".join(f">>> from {package} import *" for package in ["coalg", *PACKAGES])
    return "\n\n".join([OPENING.format(imports=imports).strip(), "\n".join(index), *sections]) + "\n"


if __name__ == "__main__":
    Path(__file__).with_suffix(".md").write_text(page(), encoding="utf-8")
