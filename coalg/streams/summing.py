"""Sums over all the naturals, exactly.

The term is run on an unknown k. From some place on it must be one formula on each residue class, and that
a sum of hypergeometric terms, each of which is shown to converge. The earlier terms are added one by one.
"""

import math
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from typing import Any

from coalg.exact import ring
from coalg.exact.errors import TooLargeError, UndecidedError
from coalg.exact.limits import limits
from coalg.exact.polynomial import Poly, Variable, coefficients, from_terms, is_zero, variables_of
from coalg.exact.rational import Rational, Whole
from coalg.exact.real import Real
from coalg.exact.real_roots import real_roots
from coalg.exact.symbolic import Number, evaluate, exact, number, ratio, split, symbol_for, variables_in
from coalg.exact.sympy_bridge import is_sympy
from coalg.kets.outcomes import holds_unknowns
from coalg.prover.core.run import Run
from coalg.prover.core.templates import Template, for_every, generalise
from coalg.prover.core.unknowns import Unknown
from coalg.prover.kit import new_run
from coalg.prover.tactics.gosper import dense, normal_form, over
from coalg.streams.hypergeometric import DivergentError, Series, Value, assembled

Term = Callable[[Any], Any]
_LONGEST_PERIOD, _LATEST_START = 60, 20_000
_TWO_FACED = "it gives an unknown and a number different values"
PROBES = [*range(20), *[3**i for i in range(3, 40)]]
"""Where a function is run on numbers too, since it may treat an unknown differently."""


def _periods(template: Template) -> Iterator[int]:
    """The denominator of each whole part in it."""
    for v in template.own:
        if isinstance(v, Unknown) and v.kind and v.kind.key == "floor":
            bottom = split(v.arguments[0])[1]
            yield bottom if isinstance(bottom, int) else _LONGEST_PERIOD + 1


def _past_the_cuts(template: Template) -> int:
    """A place after which no condition on the index alone changes."""
    subjects = [c.subject for piece in template.pieces for c in piece.conditions]
    alone = [x for x in subjects if isinstance(x, Poly) and x.degrees().keys() == set(template.variables)]
    factors = (factor for x in alone for factor, _ in x.factors()[1])
    return max((math.floor(high) + 1 for factor in factors for _, high in real_roots(factor)), default=0)


def _tails(run: Run, term: Term, start: int = 0, period: int = 1) -> tuple[int, list[Template]]:
    """A start, and for each residue r the one formula of term(period (start + j) + r) for all j from 0."""
    for _ in range(8):
        if period > _LONGEST_PERIOD or start * period > _LATEST_START:
            break
        places = [lambda j, r=r, m=period, s=start: term(m * (s + j) + r) for r in range(period)]
        found = [generalise(run, at, 0, None) for at in places]
        if (more := math.lcm(*(m for template in found for m in _periods(template)))) > 1:
            start, period = start // more, period * more
        elif all(len(template.pieces) == 1 for template in found):
            return start, found
        else:
            start += max(map(_past_the_cuts, found)) or start + 8
    raise UndecidedError("its terms are not shown to follow one formula in the end")


def _series(run: Run, template: Template) -> Iterator[Series]:
    """A formula as a sum of polynomials, each times a product of powers and factorials."""
    (index,), (top, bottom) = template.variables, split(template.pieces[0].value)
    k, terms = Variable("k"), sorted(template.own - {index}, key=lambda v: v.serial)
    for powers, polynomial in coefficients(top, terms).items() if not is_zero(top) else ():
        product = from_terms([(1, dict(zip(terms, powers, strict=True)))]) if any(powers) else 1
        base = template.with_body(over(number(product, 1), number(bottom, 1)))

        def neighbours(j: Number, base: Template = base) -> Number:
            found, (own,) = over(exact(base(j + 1)), exact(base(j))), variables_in(j)
            if any(v.judge is own.judge for v in variables_in(found) - {own}):
                raise UndecidedError("its terms are not hypergeometric")
            if holds_unknowns(evaluate(found, {own: (k.poly(), 1)})):
                1 / number(split(found)[1], 1)  # a proof must hear that there is no pole
            return evaluate(found, {own: (k.poly(), 1)})

        if len(ratios := for_every(run, 0, None, neighbours)) != 1:
            raise UndecidedError("its terms are not shown to follow one formula in the end")
        z, above, below, p = normal_form(ratios[0], k)
        if holds_unknowns(p):
            for_every(run, 0, None, lambda j, p=p: 1 / evaluate(p, {k: split(j)}))  # type: ignore[misc]
        own_factor = evaluate(ratio(polynomial), {index: (k.poly(), 1)})
        yield Series(k, own_factor * p * base(0) / dense(p, k)[0], z, above, below)


def _check_agreement(term: Term, start: int, templates: list[Template]) -> None:
    """A function may treat an unknown and an int differently, as `isinstance` does."""
    for r, template in enumerate(templates):
        if any(template(j) != term(Whole(len(templates) * (start + j) + r)) for j in range(3)):
            raise UndecidedError(_TWO_FACED)


def _speaks(f: Term, start: int) -> bool:
    """Whether a function is seen not to be 0 from a start on. It is run as far out as is cheap."""
    with suppress(TooLargeError), limits(outcomes=1000, bytes=10_000):
        return any(f(Whole(start + k)) != 0 for k in PROBES)
    return False


def closed_form(term: Term, skip: int = 0, period: int = 1) -> tuple[int, list[list[Series]]] | None:
    """A start, and for each residue r some series whose terms j add up to term(m (start + j) + r).

    The search begins with `skip` for the start and `period` for m. It gives None for a term that has
    symbols, or no such form.
    """
    run = new_run(500_000)

    def form() -> tuple[int, list[list[Series]]]:
        start, templates = _tails(run, term, skip, period)
        _check_agreement(term, start, templates)
        return start, [list(_series(run, template)) for template in templates]

    try:
        ((start, rows),) = run.all_cases(form)
    except Exception:  # whatever the term cannot do on an unknown, it may still do on numbers
        return None
    for k, p, z, above, below in (series for row in rows for series in row):
        constants = variables_in(p, z) - {k}
        if variables_in(*above, *below) - {k} or not all(symbol_for(v).is_constant for v in constants):
            return None
    return start, rows


def _exactly(x: Any) -> Number:
    if isinstance(x, Real) or is_sympy(x):
        raise UndecidedError("its terms are not exact numbers")
    return exact(x)


def over_naturals(weight: Term, f: Term, *, bounded: bool, decay: Number, skip: int = 0) -> Any:
    """e^-decay times the sum of weight(k) f(k), for weights whose own sum converges.

    Where a symbol stands in the ratio of neighbours, the sum is shown to converge only by those weights:
    if f is `bounded`, or leaves their ratio no larger. No formula is looked for in the first `skip` terms.
    """

    def term(k: Any) -> Number:
        return _exactly(w * f(k)) if (w := weight(k)) != 0 else exact(0)

    run, head = new_run(), [term(Whole(k)) for k in range(2)]

    def tail() -> tuple[int, list[Value], bool]:
        """Where it starts, its sum, and whether that is empty because f is 0 there."""
        start, templates = _tails(run, term, skip)
        period = len(templates)

        @cache
        def own_limits() -> list[Number | None]:
            found = _tails(run, lambda k: exact(weight(k)), start, period)[1]
            return [series.limit for t in found for series in _series(run, t)] if len(found) == period else []

        def is_small(z: Number) -> bool:
            if all(v.judge for v in variables_in(z)):
                return abs(z) < 1
            shares = [] if bounded else [z / limit for limit in own_limits() if limit]
            if not bounded and not any(isinstance(x, Rational) and abs(x) <= 1 for x in shares):
                raise UndecidedError(
                    f"it converges only if {z!r} is below 1 in size; give the symbols values"
                )
            return True

        parts = [list(_series(run, template)) for template in templates]
        try:
            values = [value for row in parts for series in row for value in series.total(is_small)]
        except DivergentError:
            if all(len(row) <= 1 for row in parts):
                raise
            raise UndecidedError("its terms are a sum of parts that are not all shown to converge") from None
        if run.outer is None:
            _check_agreement(term, start, templates)
        return start * period, values, run.outer is None and not any(parts) and len(own_limits()) >= period

    try:
        (count, values, is_silent), *others = run.all_cases(tail)
        if others or any(v.judge is run for value in values for v in variables_of(*split(value.coefficient))):
            raise UndecidedError("its sum holds a function that has no exact form here")
        if is_silent and _speaks(f, count):
            raise UndecidedError(_TWO_FACED)
    except DivergentError as error:
        raise UndecidedError(f"this sum over all the naturals diverges: {error}") from None
    except Exception as error:
        raise UndecidedError(
            f"this sum over all the naturals has no closed form that could be found ({error}); "
            ".approximate() answers in decimals"
        ) from None
    first = ring.add_all([*head[:count], *[term(Whole(k)) for k in range(2, count)]])
    return assembled([Value(first), *values], decay)
