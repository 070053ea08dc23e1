"""What a stick leaves after k weights, in closed form.

That is a sum of hypergeometric terms if its breaks are rational in k, or if its weights telescope.
Other rational weights, such as Zipf's, leave a sum of Hurwitz zeta values.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import accumulate, chain, count
from operator import sub
from typing import Any

from coalg.decimals.fractions import partial_fractions
from coalg.decimals.routes import ball_of
from coalg.decimals.terms import Term, Terms
from coalg.exact import ring
from coalg.exact.balls import Ball, ball, precision
from coalg.exact.errors import InvalidValueError, UndecidedError
from coalg.exact.inputs import positive
from coalg.exact.rational import ZERO
from coalg.exact.real import Real
from coalg.exact.real_roots import dense
from coalg.exact.symbolic import Number, exact, number, split, symbol_for, variables_in
from coalg.prover.tactics.gosper import dense as dense_in
from coalg.prover.tactics.gosper import monic_factors
from coalg.stored import Recipe
from coalg.streams.hypergeometric import Series
from coalg.streams.infinite import InfiniteDist
from coalg.streams.shapes import INDEX
from coalg.streams.stream import Stream, shape_of
from coalg.streams.summing import closed_form


class Tail(Terms):
    """k -> `law.remainder(k)`."""

    def __init__(self, law: InfiniteDist, start: int, rows: list[list[Series]]) -> None:
        super().__init__(law.remainder, start, rows)
        self.law = law

    @cached_property
    def limit(self) -> Any:
        """What is never used, if that is known."""
        lasting = [term for term in self.rows[0] if term.series.p != 0 and not term.series.tends_to_0()]
        if all(term.is_rational for term in lasting):
            rest = ring.add_all([term.front(symbol_for(INDEX)) for term in lasting])
            top, bottom = (dense_in(number(x, 1), INDEX) for x in split(rest))
            if len(top) <= len(bottom):
                return top[-1] / bottom[-1] if len(top) == len(bottom) and rest != 0 else ZERO
        with suppress(UndecidedError):
            return 1 - self.law.mass()
        return None


class ZetaTail:
    """The same, where the weights from `start` on are a constant times top(j)/bottom(j), for j from 0."""

    def __init__(self, law: InfiniteDist, start: int, term: Term) -> None:
        from flint import fmpz_poly

        self.law, self.start, self.term = law, start, term
        j = symbol_for(term.series.k)
        self.scale = next(filter(None, map(term.front, count())))
        self.top, self.bottom = (fmpz_poly(dense(x)) for x in split(term.front(j) / self.scale))
        if self.top.degree() > self.bottom.degree() - 2:
            raise InvalidValueError("these weights add up to more than 1, since their sum diverges")
        self.limit = law.remainder(start) - self._beyond(0)

    def _beyond(self, j: int) -> Real:
        """The sum of (i - z)^-m over i >= j is zeta(m, j - z). For m = 1 the divergent parts cancel."""

        def compute() -> Ball:
            from flint import acb, ctx

            with precision(ctx.prec + self.bottom.degree() * j.bit_length()):
                parts = partial_fractions(self.top, self.bottom)
                sums = (c * (-(j - z).digamma() if m == 1 else acb(m).zeta(j - z)) for c, z, m in parts)
                return ball_of(self.scale) * sum(sums, acb(0)).real

        return Real.computed(compute)

    def __call__(self, k: int) -> Any:
        return self.law.remainder(k) if k <= self.start else self.limit + self._beyond(k - self.start)

    def balls(self) -> Iterator[Ball]:
        """Its values in turn, from k = 0."""
        weights = chain(map(ball_of, self.law.take(self.start)), self.term.balls())
        return accumulate(weights, sub, initial=ball(1))


def _by_zeta(law: InfiniteDist, plain: InfiniteDist) -> ZetaTail | None:
    match closed_form(lambda k: exact(plain.weight(k))):
        case start, [[series]] if (term := Term(series)).is_rational:
            constants = variables_in(series.p / next(filter(None, dense_in(series.p, series.k)))) - {series.k}
            return None if constants else ZetaTail(law, start, term)
    return None


def plainly(law: InfiniteDist) -> InfiniteDist:
    """The law without the checks that its weights add up to at most 1, which an unknown k cannot pass."""
    match law.recipe:
        case Recipe("InfiniteDist", (weights,), {"check": True, "remainders": remainders}):
            weight: Callable[[Any], Any] = weights if callable(weights) else weights.__getitem__
            return InfiniteDist(
                lambda k: positive(weight(k), "a weight", strictly=False), check=False, remainders=remainders
            )
    return law


def _by_breaks(law: InfiniteDist, breaks: Stream[Number]) -> Tail | None:
    """Over one period of rational breaks, what is left shrinks by a rational function."""
    start, period = (shape.start, len(shape.formulas)) if (shape := shape_of(breaks)) else (0, 1)
    if (found := closed_form(lambda k: exact(1 - breaks[k]), -(-start // period), period)) is None:
        return None
    start, kept = found[0], [[Term(series) for series in row] for row in found[1]]
    if not all(term.is_rational for row in kept for term in row):
        return None
    j, period, rows = symbol_for(INDEX), len(kept), []
    shares = [ring.add_all([term.front(j + turn) for term in row]) for turn in (0, 1) for row in kept]
    if variables_in(*shares) - {INDEX}:
        return None
    for r in range(period):
        ratio = ring.multiply_all(shares[r : r + period])
        z, above, below = monic_factors(ratio, INDEX) if ratio != 0 else (ZERO, [], [])
        rows.append([Series(INDEX, law.remainder(period * start + r), z, above, below)])
    return Tail(law, start, rows)


def tail_of(law: InfiniteDist) -> Tail | ZetaTail | None:
    if law.breaks is not None and (known := _by_breaks(law, law.breaks)):
        return known
    plain = plainly(law)
    found = closed_form(lambda k: exact(plain.remainder(k)))
    tail = Tail(law, *found) if found else _by_zeta(law, plain)
    if tail is None or plain is law:
        return tail
    if tail.limit is not None and tail.limit < 0:
        raise InvalidValueError(f"these weights add up to {1 - tail.limit!r}, which is more than 1")
    return None if tail.limit is None else tail
