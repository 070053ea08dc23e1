"""Certificates for sums and products."""

import operator
from collections.abc import Callable, Iterator
from typing import Any

from coalg.exact import ring
from coalg.exact.inputs import is_whole
from coalg.exact.polynomial import Poly, Variable, coefficients
from coalg.exact.rational import ONE, Rational
from coalg.exact.symbolic import Number, Symbolic, exact, number, split, symbol_for, variables_in
from coalg.prover.core.run import Run
from coalg.prover.core.sequences import Fold
from coalg.prover.core.solver import degree
from coalg.prover.core.sums import Certificate, Combine, Series
from coalg.prover.core.templates import Piece, Template, an_index
from coalg.prover.tactics import gosper
from coalg.prover.tactics.gosper import dense, is_nothing, over, shifted

_EDGE, _MOST_DEGREE = 8, 60


def first_case(run: Run, body: Callable[[Run], Any]) -> Any:
    """What a body gives in the first case of an inner run, or None. Nothing of it is recorded."""

    def first() -> Any:
        inner, steps = run.inner(), len(run.root.steps)
        result = next(inner.explore(lambda: body(inner)), None)
        del run.root.steps[steps:]
        return result

    return run.tentatively(first)


def template_of(inner: Run, value: Number) -> Template:
    return Template(inner, [inner.case.made["index"]], [Piece((), value)], variables_in(value))


def _varies(x: Number, inner: Run) -> bool:
    return any(v.judge is inner for v in variables_in(x))


def _factors(x: Any, inner: Run) -> list[tuple[Number, int]]:
    found = [(number(f, 1), n) for f, n in (x.factors()[1] if isinstance(x, Poly) else [])]
    return [(f, n) for f, n in found if _varies(f, inner)]


def _shapes(inner: Run, term: Number, combine: Combine) -> Iterator[Number]:
    """What G may be a multiple of, for a term that reads a list or a running sum."""
    above, below = (_factors(part, inner) for part in split(term))
    if combine is operator.mul:
        yield ring.multiply_all([f**n for f, n in below])
        yield over(ONE, ring.multiply_all([f**n for f, n in above]))
        return

    def running(factors: list[tuple[Number, int]]) -> Number:
        kinds = [[getattr(v, "kind", None) for v in variables_in(f)] for f, _ in factors]
        lone = [len(found) == 1 and isinstance(found[0], Fold) and not found[0].is_sum for found in kinds]
        return ring.multiply_all([f**n for (f, n), keep in zip(factors, lone, strict=True) if keep])

    yield over(running(above), running(below))
    yield from (over(ONE, f) for f, _ in below[:4])
    yield from (over(term, f) for f, _ in above[:6])
    yield from (over(term * g, f) for f, _ in above[:4] for g, _ in below[:2])


def _by_shape(inner: Run, k: Number, term: Number, combine: Combine) -> Iterator[Certificate]:
    for shape in _shapes(inner, term, combine):
        if _varies(shape, inner):
            following = inner.tentatively(lambda: exact(template_of(inner, shape)(k + 1)))  # noqa: B023
            if following is None or is_nothing(following - shape):
                continue
            if combine is operator.mul:
                if is_nothing(term * shape - following):
                    yield Certificate(template_of(inner, shape))
            elif not _varies(scale := over(term, following - shape), inner):
                yield Certificate(template_of(inner, scale * shape))


def _near(x: Number) -> bool:
    return isinstance(x, Rational) and x.denominator == 1 and abs(x) <= _EDGE


def _series(z: Number, above: list[Number], below: list[Number], length: Number) -> Iterator[Series]:
    """The series with parameters (-length, *above) and (1, *below), in a family with a recurrence."""
    n, m = Variable("n", whole=True), Variable("m", whole=True)
    tied: list[Callable[[Number], Number]] = [lambda x: x]
    for v in variables_in(length):
        slope = coefficients(split(length)[0], [v]).get((1,))
        if isinstance(slope, int) and abs(slope) == 1:
            tied.append(lambda x, v=v, s=slope: gosper.at(x, v, symbol_for(v) + s * (symbol_for(n) - length)))  # type: ignore[misc]
    for tie in tied:
        ups, downs, index = [-symbol_for(n), *map(tie, above)], [ONE, *map(tie, below)], symbol_for(m)
        moves = [[(x, shifted(x, n, 1) - x) for x in side] for side in (ups, downs)]
        if not all(_near(d) for side in moves for _, d in side):
            continue

        def moved(x: Number, d: Any, index: Number = index) -> Number:
            """(x + d)_m / (x)_m."""
            factors = [over(x + index + i, x + i) for i in range(min(0, int(d)), max(0, int(d)))]
            return ring.multiply_all(factors) if d >= 0 else over(ONE, ring.multiply_all(factors))

        step = over(*(ring.multiply_all([moved(x, d) for x, d in side]) for side in moves))
        ratio = z * over(*(ring.multiply_all([x + index for x in side]) for side in (ups, downs)))
        if (found := gosper.recurrence(ratio, step, m)) is not None:
            yield Series(n, z, ups, downs, found)


def _hypergeometric(
    inner: Run, k: Variable, term: Number, ratio: Number, low: Any, high: Any
) -> Iterator[Certificate]:
    z, above, below, p = gosper.normal_form(ratio, k)
    found = gosper.key_equation(z * ring.multiply_all(above), ring.multiply_all(below), p, [ONE], k)
    if found is None:
        return
    g = template_of(inner, found[0] * over(term, p))
    if is_nothing(found[1][0]):
        yield Certificate(g)
        return
    if any(len(dense(f, k)) != 2 for f in above + below):
        return
    # The series starts just after a root of the denominator, and ends at a root of the numerator.
    ups, downs = ([dense(f, k)[0] for f in side] for side in (above, below))
    for i in (i for i, b in enumerate(downs) if _near(1 - b - low)):
        for j in (j for j, a in enumerate(ups) if _near(-a - high) and is_whole(a)):
            start = 1 - downs[i]
            others = [
                [x + start for place, x in enumerate(side) if place != own]
                for side, own in ((ups, j), (downs, i))
            ]
            for series in _series(z, others[0], others[1], -ups[j] - start):
                yield Certificate(g, series, start, -ups[j] - start)


def certificates(run: Run, f: Template, low: Any, high: Any, combine: Combine) -> list[Certificate]:
    def search(inner: Run) -> list[Certificate]:
        k = an_index(inner, low, high - 1)
        term, following = exact(f(k)), exact(f(k + 1))
        if not isinstance(k, Symbolic) or not isinstance(term, Symbolic):
            return []
        if any(degree(part) > _MOST_DEGREE for part in split(term)):
            return []
        inner.spend(100 * sum(len(part) for part in split(term) if isinstance(part, Poly)))
        ratio, index = over(following, term), inner.case.made["index"]
        if combine is operator.add and all(v is index or v.judge is not inner for v in variables_in(ratio)):
            return list(_hypergeometric(inner, index, term, ratio, low, high))
        return list(_by_shape(inner, k, term, combine))

    return first_case(run, search) or []
