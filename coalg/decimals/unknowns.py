"""What a function of a natural number is seen to be, when it is run on an unknown one."""

import math
from collections.abc import Callable
from itertools import pairwise
from typing import Any, NamedTuple

from coalg.exact.rational import Whole
from coalg.exact.real_roots import real_roots
from coalg.exact.symbolic import Number, exact, number, split, variables_in
from coalg.kets.averages import numeric
from coalg.prover.core.templates import Template, generalise
from coalg.prover.kit import new_run
from coalg.prover.tactics.gosper import dense
from coalg.streams.summing import PROBES

_EFFORT = 200_000


class Step(NamedTuple):
    """A value from `low` up to just before `high`, or for ever."""

    low: int
    high: int | None
    value: Number


def _template(f: Callable[[Any], Any]) -> Template | None:
    """That of a function whose values and questions are rational in its argument."""
    run = new_run(_EFFORT)
    try:
        (found,) = run.all_cases(lambda: generalise(run, lambda k: exact(numeric(f(k))), 0, None))
        is_rational = found.own <= set(found.variables) and not found.parameters
        return found if is_rational and _agrees(found, f, PROBES) else None
    except Exception:  # whatever f cannot do on an unknown, it may still do on numbers
        return None


def _agrees(template: Template, f: Callable[[Any], Any], places: list[int]) -> bool:
    """A function may treat an unknown and an int differently, as `isinstance` does."""
    return all(template(k) == numeric(f(Whole(k))) for k in places)


class Shared:
    """A function whose steps are found once, for all the laws that are asked for its mean."""

    def __init__(self, f: Callable[[Any], Any]) -> None:
        self.f, self.steps = f, steps_of(f)

    def __call__(self, x: Any) -> Any:
        return self.f(x)


def steps_of(f: Callable[[Any], Any]) -> list[Step] | None:
    """The steps where f is not 0, if it changes only finitely often, as comparisons do."""
    if isinstance(f, Shared):
        return f.steps
    if (found := _template(f)) is None or any(variables_in(piece.value) for piece in found.pieces):
        return None
    roots = (root for piece in found.pieces for c in piece.conditions for root in real_roots(c.subject))
    near = {k for low, high in roots for k in (math.ceil(low), math.floor(high) + 1)}
    cuts = sorted(k for k in {0, *near} if k >= 0)
    if not _agrees(found, f, cuts):
        return None
    changes = [0, *(k for before, k in pairwise(cuts) if found(before) != found(k))]
    return [Step(a, b, found(a)) for a, b in zip(changes, [*changes[1:], None], strict=True) if found(a)]


def terms_of(f: Callable[[Any], Any]) -> list[Number] | None:
    """The coefficients of f from the constant up, if it is a polynomial."""
    if (found := _template(f)) is None or len(found.pieces) > 1:
        return None
    value = found.pieces[0].value
    return None if variables_in(number(split(value)[1], 1)) else dense(value, found.variables[0])


def never_falls(f: Callable[[Any], Any]) -> bool:
    """Whether f(k) <= f(k + 1) is shown for every k."""
    return steps_of(lambda k: numeric(f(k)) > numeric(f(k + 1))) == []
