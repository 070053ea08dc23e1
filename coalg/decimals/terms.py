"""A sum of hypergeometric terms, at any place however far.

Such a term is a polynomial times a power and rising factorials, which Arb has as ratios of gamma functions.
"""

from collections.abc import Callable, Iterator
from itertools import count, cycle, product
from typing import Any

from coalg.decimals.routes import ball_of
from coalg.exact import ring
from coalg.exact.balls import Ball, ball, precision
from coalg.exact.inputs import is_whole
from coalg.exact.rational import ZERO, Rational
from coalg.exact.real import Real
from coalg.exact.real_roots import dense as whole_terms
from coalg.exact.symbolic import Number, evaluate, exact, split
from coalg.prover.tactics.gosper import dense, shifted
from coalg.streams.hypergeometric import Series

_FARTHEST_PAIR = 200


class Term:
    """The term j of a series. It is exact if it is a rational function of j, so that a tie can be seen."""

    def __init__(self, series: Series) -> None:
        self.series, self.above, self.below = series, list(series.above), list(series.below)
        self.pairs: list[tuple[Number, int]] = []
        """(f, d) for each f(k) above whose f(k + d) is below. All but d factors of each product cancel."""
        for up, down in product(series.above, series.below):
            ups, downs = dense(up, series.k), dense(down, series.k)
            gap = (downs[-2] - ups[-2]) / (len(ups) - 1)
            is_near = isinstance(gap, Rational) and gap.denominator == 1 and 0 < gap <= _FARTHEST_PAIR
            is_free = (
                up in self.above
                and down in self.below
                and (len(ups) > 2 or ups[0] > 0 or not is_whole(ups[0]))
            )
            if is_near and is_free and shifted(up, series.k, int(gap)) == down:
                self.above.remove(up)
                self.below.remove(down)
                self.pairs.append((up, int(gap)))
        self.is_rational = series.z == 1 and not self.above and not self.below

    def front(self, j: Number | int) -> Number:
        """Its rational part."""

        def at(f: Number, x: Number | int) -> Number:
            return evaluate(f, {self.series.k: split(exact(x))})

        shares = [at(f, i) / at(f, j + i) for f, d in self.pairs for i in range(d)]
        return ring.multiply_all([at(self.series.p, j), *shares])

    def _product(self, factor: Number, j: int) -> Ball:
        """Of a monic polynomial's values at 0, ..., j - 1."""
        from flint import acb, fmpz_poly

        if len(terms := dense(factor, self.series.k)) == 2:
            return ball_of(terms[0]).rising(j)
        roots: Any = fmpz_poly(whole_terms(split(factor)[0])).complex_roots()
        found = acb(1)
        for root, times in roots:
            found *= (-root).rising(j) ** times
        return found.real

    def balls(self) -> Iterator[Ball]:
        """The terms in turn, each from the last."""
        from flint import arb_poly

        k, p, z, above, below = self.series
        parts = p, z * ring.multiply_all(above), ring.multiply_all(below)
        front, up, down = (arb_poly([ball_of(c) for c in dense(x, k)]) for x in parts)
        base = ball(1)
        for j in map(ball, count()):
            yield front(j) * base
            base *= up(j) / down(j)

    def __call__(self, j: int) -> Number | Real:
        if (front := self.front(j)) == 0 or self.is_rational:
            return front

        def compute() -> Ball:
            from flint import ctx

            with precision(ctx.prec + 2 * j.bit_length()):
                x = ball_of(front) * ball_of(self.series.z) ** j
                for factor in self.above:
                    x *= self._product(factor, j)
                for factor in self.below:
                    x /= self._product(factor, j)
                return x

        return Real.computed(compute)


class Terms:
    """A function on the naturals, from its `closed_form`. A value is exact, or a `Real`."""

    def __init__(self, exactly: Callable[[int], Number], start: int, rows: list[list[Series]]) -> None:
        self.exactly, self.start, self.rows = exactly, start, [list(map(Term, row)) for row in rows]

    def __call__(self, k: int) -> Any:
        j, residue = divmod(k, len(self.rows))
        if j < self.start:
            return self.exactly(k)
        return sum((term(j - self.start) for term in self.rows[residue]), ZERO)

    def balls(self) -> Iterator[Ball]:
        """Its values in turn, from 0."""
        yield from map(ball_of, map(self.exactly, range(self.start * len(self.rows))))
        for row in cycle([[term.balls() for term in row] for row in self.rows]):
            yield sum(map(next, row), ball(0))
