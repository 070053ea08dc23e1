"""Showing that a value has a sign throughout a case: by its normal form, the conditions or induction."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from coalg.exact.inputs import is_whole
from coalg.exact.polynomial import ZERO, Poly, Ring, Variable, judge_of, variables_of
from coalg.exact.quotients import reduced
from coalg.exact.symbolic import Number, Symbolic, exact, number, split, symbol_for
from coalg.prover.core.doubts import NotShownError
from coalg.prover.core.run import Run, owner
from coalg.prover.core.templates import an_index
from coalg.prover.core.terms import Instance, condition
from coalg.prover.core.unknowns import NONNEGATIVE, NONZERO

Statement = Callable[[Any], Sequence[tuple[Number, int]]]
"""For each whole number, some values with the signs that they are to have."""


class Induction(NamedTuple):
    """A plan: induction on a whole unknown from `base`, assuming `order` earlier cases.

    For an equation it may be about just one `factor`.
    """

    variable: Variable
    base: int
    order: int = 1
    factor: Poly | None = None


def _remainder(run: Run, x: Ring, v: Variable, equation: Poly) -> Ring:
    """A nonzero multiple of x, less a multiple of the equation, that is of lower degree in v."""
    n = equation.degrees()[v]
    lead = equation.coefficients([v])[(n,)]
    while isinstance(x, Poly) and (m := x.degrees().get(v, 0)) >= n:
        run.spend(len(x))
        x = x * lead - x.coefficients([v])[(m,)] * v.poly() ** (m - n) * equation
    return x


def _vanishes_by_equations(run: Run, x: Ring) -> bool:
    equations = [c.subject for c, *others in run.relevant(variables_of(x)) if c.signs == ZERO and not others]
    while equations and isinstance(x, Poly):
        if not isinstance(equation := equations.pop(), Poly):
            continue
        options = sorted(
            equation.degrees().items(), key=lambda p: (p[1], p[0] not in variables_of(x), -p[0].serial)
        )
        terms = [p for p in options if getattr(p[0], "sources", None)]
        for v, n in terms + options:
            if run.entails(number(equation.coefficients([v])[(n,)], 1), NONZERO):
                x, *equations = (_remainder(run, y, v, equation) for y in (x, *equations))
                break
    return isinstance(x, int) and x == 0


def _settled(run: Run, x: Number, signs: int) -> bool:
    if isinstance(x, Symbolic) and signs & ZERO and _vanishes_by_equations(run, split(x)[0]):
        run.record("{} follows from the equations that hold here.", condition(x, ZERO))
        return True
    if not run.entails(x, signs):
        return False
    if isinstance(x, Symbolic):
        run.record("So {}, from the signs of its factors.", condition(x, signs))
    return True


def by_induction(
    run: Run, statement: Statement, base: int, last: Any, order: int = 1, depth: int = 0
) -> bool:
    """Show a statement at every whole number from `base` to `last`, or without end if that is None."""

    def holds(k: Any, depth: int) -> bool:
        return all(show(run, x, signs, depth) for x, signs in statement(k))

    def step(inner: Run) -> bool:
        k = an_index(inner, base, None if last is None else last - order)
        for i in range(order):
            for x, signs in statement(k + i):
                run.record("Assume {}.", condition(x, signs))
                inner.suppose(x, signs)
        run.record("Then at {}:", k + order)
        if not holds(k + order, depth + 1):
            raise NotShownError
        return True

    run.record(f"The base: it holds at {', '.join(str(base + i) for i in range(order))}.")
    if not all(holds(base + i, depth + 1) for i in range(order)):
        return False
    run.record("The step:")
    return bool(run.tentatively(lambda: all((inner := run.inner()).all_cases(lambda: step(inner)))))


def _follows(run: Run, x: Number, signs: int, plan: Induction, depth: int) -> bool:
    v, base, order, factor = plan
    if factor is not None:
        if signs != ZERO or not isinstance(reduced(split(x)[0], factor)[1], int):
            return False
        x = number(factor, 1)
    if order < 1 or not is_whole(n := symbol_for(v)) or not run.entails(n - base, NONNEGATIVE):
        return False
    run.record("{} holds by induction on {}.", condition(x, signs), n)
    return by_induction(
        run, lambda k: [(Instance(run, {v: exact(k)}).number(x), signs)], base, n, order, depth
    )


def show(run: Run, x: Number, signs: int, depth: int = 0) -> bool:
    """Whether x is shown to have one of these signs throughout the cases under way."""
    if _settled(run, x, signs):
        return True
    if not isinstance(judge_of(*split(x)), Run):
        return False
    for outer in reversed(owner(run, x).chain()):
        outer.settle_equalities()
    for plan in run.kit.inductions(run, x, signs, depth):
        if run.tentatively(lambda: _follows(run, x, signs, plan, depth) or _fail()):  # noqa: B023
            return True
    return False


def _fail() -> bool:
    raise NotShownError


def shown_equal(run: Run, a: Number, b: Number) -> bool:
    return show(run, a - b, ZERO)
