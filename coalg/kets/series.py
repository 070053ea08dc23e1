"""A distribution whose size a proof leaves unknown, as the papers write it: a sum over an index of kets.

It is a list of terms, each a weighted outcome or a sum of further terms over a range. Every operation runs
its function at once, on an unknown index.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from coalg.exact import ring
from coalg.exact.inputs import Size
from coalg.exact.symbolic import Number, Symbolic, exact, share
from coalg.kets.tables import Table
from coalg.prover.core.proving import shown_equal
from coalg.prover.core.run import Run, current_run
from coalg.prover.core.sums import summation
from coalg.prover.core.templates import Template, for_every, generalise


class Point(NamedTuple):
    weight: Number
    outcome: Any


class Sum(NamedTuple):
    low: Size
    high: Size
    terms: Template


Series = Sequence[Point | Sum]


def _run() -> Run:
    run = current_run()
    assert run is not None
    return run


def over(low: Size, high: Size, terms: Callable[[Size], Series]) -> list[Point | Sum]:
    """The sum of some terms for each index from low to high."""
    count = high - low + 1
    if isinstance(count, Symbolic):
        return [Sum(low, high, generalise(_run(), lambda k: tuple(terms(k)), low, high))]
    return [term for i in range(int(count)) for term in terms(low + i)]


def of_table(table: Table) -> Series:
    return [Point(share(w, table[1]), x) for x, w in table[0].items()]


def _each(series: Series, point: Callable[[Point], Series]) -> list[Point | Sum]:
    found: list[Point | Sum] = []
    for term in series:
        if isinstance(term, Point):
            found += point(term)
        else:
            found += over(term.low, term.high, lambda k: _each(term.terms(k), point))  # noqa: B023
    return found


def listed(series: Series) -> Series:
    """The series with each sum of known length written out."""
    found: list[Point | Sum] = []
    for term in series:
        known = isinstance(term, Sum) and not isinstance(term.high - term.low, Symbolic)
        found += listed(over(*term)) if known else [term]
    return found


def reweighed(series: Series, change: Callable[[Number], Number]) -> Series:
    return _each(series, lambda term: [Point(change(exact(term.weight)), term.outcome)])


def bind(series: Series, row: Callable[[Any], Series]) -> Series:
    return _each(
        series,
        lambda term: reweighed(row(term.outcome), lambda w: w * term.weight) if term.weight != 0 else [],
    )


def integral(series: Series, f: Callable[[Any], Any]) -> Number:
    """The sum of f over the possible outcomes, by weight."""

    def of(term: Point | Sum) -> Number:
        if isinstance(term, Sum):
            return summation(_run(), lambda k: integral(term.terms(k), f), term.low, term.high)
        return exact(term.weight) * f(term.outcome) if term.weight != 0 else exact(0)

    return ring.add_all([of(term) for term in series])


def mass(series: Series) -> Number:
    """The sum of the weights: just 1 if that can be shown, as a claim would be."""
    found = integral(series, lambda _: 1)
    return exact(1) if shown_equal(_run(), found, exact(1)) else found


def visit(series: Series, check: Callable[[Point], Any]) -> Any:
    """The first result of a check that is not None, over terms that cover every outcome."""
    for term in series:
        if isinstance(term, Point):
            found = [check(term)]
        else:
            found = for_every(_run(), term.low, term.high, lambda k: visit(term.terms(k), check))  # noqa: B023
        if results := [x for x in found if x is not None]:
            return results[0]
    return None
