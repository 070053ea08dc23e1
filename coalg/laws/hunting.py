"""From what a proof could not show, to concrete inputs that may break the law."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from coalg.exact.errors import TooLargeError
from coalg.exact.polynomial import Poly, Ring, Variable, substitute, variables_of
from coalg.exact.rational import Rational
from coalg.exact.symbolic import split
from coalg.exact.univariate import real_roots
from coalg.laws.origins import SMALL, Generic, Path, Point


def _near_roots(x: Ring, *, whole: bool) -> list[Any]:
    """Positive values at, between and just beside the roots of a polynomial in one unknown."""
    roots = [(low + high) / 2 for low, high in real_roots(x) if high > 0]
    if whole:
        return [n for root in roots for n in (root // 1, root // 1 + 1) if 0 < n <= 100_000]
    if not roots:
        return []
    gaps = [(a + b) / 2 for a, b in pairwise([Rational(0), *roots, roots[-1] + 2])]
    return [*roots, *gaps, *(root * (1 + Rational(side, 10**9)) for root in roots for side in (1, -1))]


def _on_line(suspect: Ring, values: dict[Variable, Any]) -> Ring:
    """A suspect's numerator, when all positive unknowns but one have these values."""
    fixed = {v: split(Rational(x)) for v, x in values.items()}
    for v in variables_of(suspect):
        if v.meaning:
            (a, b), (c, d) = (substitute(part, fixed) for part in v.meaning)
            fixed[v] = (a * d, b * c)
    try:
        return substitute(suspect, fixed)[0]
    except TooLargeError:
        return 0


def candidates(case: Generic, suspects: list[Ring], seed: int) -> Iterator[Point]:
    """Inputs within one case: where a suspect polynomial is zero or changes sign, then random ones.

    A polynomial that is not zero is nonzero at almost any of the random ones.
    """
    choices: dict[Path, Any] = dict(case.choices)
    paths = {variable: path for path, variable in case.variables.items()}
    yield Point(f"{seed} hunt", choices)
    for suspect in suspects[:8]:
        used = variables_of(*(part for v in variables_of(suspect) for part in v.meaning or [v.poly()]))
        unknowns = [v for v in paths if v in used]
        if len(unknowns) < len(used) or (isinstance(suspect, Poly) and len(suspect) > 2000):
            continue
        for attempt, free in enumerate(unknowns[:6] * 2):
            values = {
                v: 1 + (i + attempt) % 4 if v.whole else SMALL[(i + attempt) % len(SMALL)]
                for i, v in enumerate(unknowns)
                if v is not free
            }
            line = _on_line(suspect, values)
            for x in _near_roots(line, whole=free.whole) if isinstance(line, Poly) else []:
                yield Point(f"{seed} hunt", choices | {paths[v]: y for v, y in (values | {free: x}).items()})
    for attempt in range(8):
        yield Point(f"{seed} hunt {attempt}", choices)
