"""From what a proof could not show, to concrete inputs that may break the law."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from coalg.exact.polynomial import Poly, Ring, substitute
from coalg.exact.rational import Rational
from coalg.exact.signs import in_positive_unknowns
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


def candidates(case: Generic, suspects: list[Ring], seed: int) -> Iterator[Point]:
    """Inputs within one case: where a suspect polynomial is zero or changes sign, then random ones.

    A polynomial that is not zero is nonzero at almost any of the random ones.
    """
    choices: dict[Path, Any] = dict(case.choices)
    paths = {variable: path for path, variable in case.variables.items()}
    yield Point(f"{seed} hunt", choices)
    for suspect in suspects[:8]:
        polynomial = in_positive_unknowns(suspect)[0]
        unknowns = list(polynomial.degrees()) if isinstance(polynomial, Poly) else []
        if not all(v in paths for v in unknowns):
            continue
        for attempt, free in enumerate(unknowns[:6] * 2):
            values = {
                v: 1 + (i + attempt) % 4 if v.whole else SMALL[(i + attempt) % len(SMALL)]
                for i, v in enumerate(unknowns)
                if v is not free
            }
            line = substitute(polynomial, {v: split(Rational(x)) for v, x in values.items()})[0]
            for x in _near_roots(line, whole=free.whole) if isinstance(line, Poly) else []:
                yield Point(f"{seed} hunt", choices | {paths[v]: y for v, y in (values | {free: x}).items()})
    for attempt in range(8):
        yield Point(f"{seed} hunt {attempt}", choices)
