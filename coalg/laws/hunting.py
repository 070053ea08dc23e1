"""From a case that a proof could not close, to concrete inputs that may break the law.

Nothing here is trusted: an input counts only once the law has failed on it, in plain numbers.
"""

import itertools
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from coalg.exact.errors import CoalgError
from coalg.exact.polynomial import ZERO, Variable
from coalg.exact.rational import Rational
from coalg.exact.symbolic import Number, evaluate, split, symbol_for
from coalg.laws.origins import Path, path_at
from coalg.laws.points import SMALL
from coalg.prover.core.case import Case
from coalg.prover.core.solver import Solver, is_linear
from coalg.prover.core.terms import Entry
from coalg.prover.core.unknowns import NONPOSITIVE, NONZERO, Clause, Condition, Unknown

Values = dict[Variable, Rational]
_FARTHEST = 100_000


def _is(v: Variable, x: Rational) -> Clause:
    return (Condition(v.poly() * x.denominator - x.numerator, ZERO),)


def _solution(solver: Solver, clauses: list[Clause]) -> Values | None:
    """Values at which the clauses may all hold. Whole unknowns are settled one by one."""
    linear = all(map(is_linear, clauses))
    found, point, _ = solver.solve(clauses, integers=linear, model=True)
    for _ in range(4):
        broken = [v for v, x in point.items() if v.whole and x.denominator != 1]
        if not found or not broken:
            break
        for near in (point[broken[0]] // 1, point[broken[0]] // 1 + 1):
            found, other, _ = solver.solve(
                more := [*clauses, _is(broken[0], Rational(near))], integers=False, model=True
            )
            if found:
                clauses, point = more, other
                break
    if found is None and not linear:
        return _solution(solver, list(filter(is_linear, clauses)))
    return point if found else None


def _solutions(solver: Solver, clauses: list[Clause]) -> Iterator[Values]:
    if (first := _solution(solver, clauses)) is None:
        return
    large = [v for v, x in first.items() if v.whole and x > 30 and not getattr(v, "kind", None)]
    if large and (
        small := _solution(solver, clauses + [(Condition(v.poly() - 30, NONPOSITIVE),) for v in large])
    ):
        yield small
    yield first
    # z3 may have picked an irrational point. With some unknowns at simple values, the rest may be rational.
    reals = [v for v in first if not v.whole and not getattr(v, "kind", None)]
    if any(x.denominator > 10**30 for x in first.values()):
        for v, x in itertools.islice(itertools.product(reals, SMALL[1:6:2]), 6):
            if other := _solution(solver, [*clauses, _is(v, x)]):
                yield other
    # A term such as 2**n is only loosely tied to n in z3's eyes, so other sizes are worth a try.
    for _ in range(2):
        wholes = [(v, x) for v, x in first.items() if v.whole and not getattr(v, "kind", None)]
        clauses = [*clauses, *((Condition(_is(v, x)[0].subject, NONZERO),) for v, x in wholes[:1])]
        if not wholes or (first := _solution(solver, clauses)) is None:
            return
        yield first


def _input(cases: list[Case], point: Values) -> tuple[dict[Path, Any], int]:
    """What each decision is at a point, and the furthest index that the failure involves."""
    values = {v: split(x) for v, x in point.items()}

    def at(x: Number) -> Rational | None:
        with suppress(CoalgError):
            for case in reversed(cases):
                x = evaluate(x, case.values)
            x = evaluate(x, values)
            return x if isinstance(x, Rational) else None
        return None

    wanted: dict[Path, Any] = {}
    indices = []
    for case in cases:
        for key, made in case.made.items():
            tag = key[0] if isinstance(key, tuple) else key
            if tag == "choice":
                wanted[key[1]] = key[2] + made  # type: ignore[index]
            elif tag == "argument" and isinstance(made, list):
                wanted |= {(*key[1], i): at(symbol_for(v)) for i, v in enumerate(made)}  # type: ignore[index]
            elif tag == "argument":
                wanted[key[1]] = at(symbol_for(made))  # type: ignore[index]
            elif tag == "index":
                indices.append(at(symbol_for(made)) or 0)
            elif isinstance(made, Unknown) and isinstance(made.kind, Entry):
                places = [at(x) for x in made.arguments[: len(made.arguments) - sum(made.kind.ends)]]
                if None not in places:
                    wanted[path_at(made.kind.key[1], tuple(map(int, places)))] = at(symbol_for(made))  # type: ignore[index,arg-type]
    return wanted, int(max(indices, default=0))


def candidates(cases: list[Case], solver: Solver) -> Iterator[tuple[dict[Path, Any], int]]:
    """Inputs within some nested cases, each with a depth at which to look."""
    clauses = [clause for case in cases for clause in case.clauses]
    if () in clauses:
        return
    for point in _solutions(solver, clauses):
        wanted, depth = _input(cases, point)
        sizes = [abs(x) for v, x in point.items() if v.whole and not getattr(v, "kind", None)]
        if depth < _FARTHEST and max(sizes, default=0) < 10**30:
            yield wanted, depth
    # A polynomial that is not zero is nonzero at almost any point.
    yield _input(cases, {})
