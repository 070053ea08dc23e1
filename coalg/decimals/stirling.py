"""The number of tables of any Gibbs-type prior: its weights V, times generalised Stirling numbers on balls.

With stay = n - k alpha, the numbers S(more, j) are the coefficients of (stay + x)_more in the basis
x (x + alpha) ... (x + (j - 1) alpha). At x = -i alpha that gives

    sum_j S(more, j) (-alpha t)^j = e^-t sum_i (stay - i alpha)_more t^i / i!

So the work grows with the number of tables, and hardly with that of customers. The chances add up to 1, and
what the first ones leave of that bounds all the others.
"""

from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import accumulate, count
from typing import Any

from coalg.decimals.routes import Enclosure, Route, ball_of, series_of_length
from coalg.decimals.terms import Terms
from coalg.exact.balls import Ball, ball, precision
from coalg.exact.errors import InvalidValueError
from coalg.exact.limits import check_size, fits
from coalg.exact.rational import Rational
from coalg.exact.symbolic import Number
from coalg.kets.dist import Dist
from coalg.models.partitions.gibbs import room_for
from coalg.models.partitions.mixtures import FiniteMixture
from coalg.models.partitions.restaurant import CRP
from coalg.shortcuts.families import Openings
from coalg.shortcuts.parts import positive_ratios
from coalg.shortcuts.progress import progress
from coalg.streams.summing import closed_form

_WHAT = "the chances of the number of tables"


def check_length(length: float, bits: int = 0) -> None:
    """The series' terms differ so much in size that their product takes about length^2 steps."""
    check_size(_WHAT, max(length, length**2 // 140))
    check_size(_WHAT, 16 * length, bits)


def stirling_balls(more: int, stay: Rational, alpha: Rational, length: int) -> list[Ball]:
    """S(more, j) for j < length. Much may cancel, so the caller must look at their radii."""
    from flint import ctx

    if alpha == -1:  # Lah's numbers, C(more, j) (stay + j)_(more - j)
        check_size(_WHAT, length)
        least, first = int(stay), ball_of(stay).rising(more)
        return list(
            accumulate(
                range(length - 1), lambda s, j: s * (more - j) / ((j + 1) * (least + j)), initial=first
            )
        )
    check_length(length, ctx.prec)
    with series_of_length(length) as series:
        if alpha == 0:
            x = series([ball_of(stay), 1])
            found = ((x + more).lgamma() - x.lgamma()).exp()
            return [found[j] for j in range(length)]
        shares = list(accumulate(range(1, length), lambda x, i: x / i, initial=ball(1)))
        values = series([ball_of(stay - i * alpha).rising(more) * x for i, x in enumerate(shares)])
        found, scale = values * series([-x if i % 2 else x for i, x in enumerate(shares)]), ball_of(-alpha)
        return [found[j] / scale**j for j in range(length)]


def _of_a_restaurant(crp: CRP, n: int, k: int, more: int) -> Iterator[Ball]:
    first = 1 / ball_of(crp.theta + n).rising(more)
    return accumulate(count(k), lambda x, j: x * ball_of(crp.theta + j * crp.alpha), initial=first)


class ByStirling(Route):
    """The route of `tables` and `new_tables`."""

    is_exact, lists_whole_chances = False, True

    def __init__(self, law: Dist[int], family: Openings, alpha: Rational) -> None:
        super().__init__(law)
        self.family, self.alpha, self.room = family, alpha, room_for(family.prior, family.k, family.more)
        self.ends = family.start, family.start + self.room
        self.reaches_its_ends = type(family.prior) in (CRP, FiniteMixture)  # another V may be 0 there
        self._read: dict[int, tuple[int, Ball]] = {}

    def _weight(self, j: int) -> Ball:
        """An exact weight may be very long, so each is read once for all modest precisions."""
        from flint import ctx

        prior, n, k, more, _ = self.family
        if self._read.get(j, (0,))[0] < ctx.prec:
            with precision(bits := 8 * ctx.prec):
                self._read[j] = bits, ball_of(prior.opening_weight(n, k, more, j))
        return self._read[j][1]

    @cached_property
    def _own_weights(self) -> Callable[[], Iterator[Ball]]:
        """A user's weights: from the ratio of neighbours, or a sum of such terms, or else one by one."""
        prior, n, k, more, _ = self.family

        def weight(j: Any) -> Number:
            return prior.opening_weight(n, k, more, j)

        if fits(self.room) and (found := positive_ratios(weight, range(self.room + 1))):
            ratios, first = list(zip(*found, strict=True)), weight(0)
            if weight(1) * ratios[0][1] == first * ratios[0][0]:  # an unknown was treated as a number is
                return lambda: accumulate(ratios, lambda x, r: x * r[0] / r[1], initial=ball_of(first))
        if form := closed_form(weight):
            return Terms(weight, *form).balls
        return lambda: map(self._weight, count())

    def _weights(self) -> Iterator[Ball]:
        """V(n + more, k + j) / V(n, k) for j = 0, 1, ..."""
        prior, n, k, more, _ = self.family
        if type(prior) is CRP:
            return _of_a_restaurant(prior, n, k, more)
        if type(prior) is FiniteMixture:
            posterior = prior.components_given([n - k + 1] + [1] * (k - 1))
            rows = [_of_a_restaurant(prior.with_components(m), n, k, more) for m in posterior]
            shares = [ball_of(p) for _, p in posterior.items()]
            return (sum(p * next(row) for p, row in zip(shares, rows, strict=True)) for _ in count())
        return self._own_weights()

    def _stirling(self, length: int, bits: int) -> list[Ball]:
        _, n, k, more, _ = self.family
        with precision(bits):
            return stirling_balls(more, n - k * self.alpha, self.alpha, min(length, self.room + 1))

    def enclosure(self, bits: int, depth: int) -> Enclosure:
        length, working = 64, depth + 4 * bits + 64 + 2 * self.family.more.bit_length()
        chances, left, small = {}, ball(1), ball(2) ** -depth
        with precision(working), progress("adding up chances", 1) as done:
            numbers = self._stirling(length, working)
            for j, weight in zip(range(self.room + 1), self._weights(), strict=False):
                if j == length:
                    numbers = self._stirling(length := 2 * length, working)
                while not (p := weight * numbers[j]).rad() < small * ball(2) ** -(2 * bits + 30):
                    numbers = self._stirling(length, working := 2 * working)
                if not p.is_zero():
                    chances[self.family.start + j], left = p, left - p
                done(float(1 - left))
                if left < small:
                    break
            if left < 0 or not left < small:
                raise InvalidValueError(
                    f"a law's chances must add up to 1, and by these weights {len(chances):,} of them add up "
                    f"to {(1 - left).str(10, radius=False)}"
                )
            return Enclosure(chances, ball(0) if j == self.room else left.upper())
