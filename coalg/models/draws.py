"""Drawing K balls from an urn, in Jacobs's three modes. A ball is put back, kept out, or doubled.

All three give a draw phi the probability

    (phi) * prod_x [urn(x)]_phi(x) / [sum of the urn]_K

where [a]_k = a (a + s) ... (a + (k-1) s), and the step s is 0, -1 or +1.
"""

import math
from collections.abc import Callable, Mapping
from itertools import accumulate
from typing import Any, NamedTuple

from coalg.exact import kernels, ring
from coalg.exact.errors import InvalidTypeError, brief
from coalg.exact.inputs import count, positive, probability, require_positive, whole, whole_or_none
from coalg.exact.integers import arrangements, capped_choose, choose
from coalg.exact.limits import check_size, current_limits
from coalg.exact.polynomial import Poly, Ring
from coalg.exact.rational import ZERO
from coalg.exact.symbolic import Number, ratio, split
from coalg.kets.call import Call
from coalg.kets.channel import Channel
from coalg.kets.dist import Dist, as_dist, dirac, from_form
from coalg.kets.ket import tally, terms_of
from coalg.kets.multiset import Multiset, fingerprint, from_counts, with_hashes
from coalg.kets.table import ClosedForm, Weights


class _Binomial(ClosedForm):
    def __init__(self, size: int, top: Ring, bottom: Ring) -> None:
        self.size, self.top, self.bottom = size, top, bottom

    def _weight(self, k: int) -> Ring:
        n, a, b = self.size, self.top, self.bottom - self.top
        return ring.product([ring.power(a, k), ring.power(b, n - k), choose(n, k)])

    def chance(self, outcome: Any) -> Number:
        k = whole_or_none(outcome)
        if k is None or not 0 <= k <= self.size:
            return ZERO
        total = ring.power(self.bottom, self.size)
        return ratio(self._weight(k), total)

    def table(self) -> tuple[Weights, Ring]:
        n, top, bottom = self.size, self.top, self.bottom
        check_size("this binomial table", n + 1, n * _bits(bottom))
        if isinstance(top, int) and isinstance(bottom, int):
            return dict(enumerate(kernels.binomial_terms(n, top, bottom - top))), ring.power(bottom, n)
        if any(isinstance(x, Poly) and len(x) > 1 for x in (top, bottom - top)):
            check_size("this binomial table", n * n // 2, 2 * n)
        return {k: self._weight(k) for k in range(n + 1)}, ring.power(bottom, n)

    def describe(self) -> str:
        return f"binomial({brief(self.size)})({ratio(self.top, self.bottom)!r})"


def _bits(x: Ring) -> int:
    return max(1, (x - 1).bit_length()) if isinstance(x, int) else 2


def _binomial(size: int, r: object) -> Dist[int]:
    top, bottom = split(probability(r))
    if top == 0 or top == bottom:
        return dirac(size if top else 0)
    return from_form(_Binomial(size, top, bottom))


def binomial(size: int) -> Channel[Any, int]:
    """The channel from a probability r to the number of successes in `size` trials.

    >>> binomial(2)("1/3")
    4/9|0> + 4/9|1> + 1/9|2>
    """
    return sized("binomial", _binomial, size)


def sized(name: str, function: Any, size: object) -> Channel[Any, Any]:
    n = whole(size, f"the size of {name}")
    return Channel(Call(f"{name}({n if n < 10**60 else brief(n)})", function, (n,)))


class _Partial(NamedTuple):
    """The ways to draw one number of balls from some of the colours, as parallel lists."""

    pairs: list[tuple[Any, ...]]
    weights: list[Ring]
    hashes: list[int]


class _Draws(ClosedForm):
    def __init__(self, name: str, size: int, urn: Weights, step: Ring) -> None:
        self.name, self.size, self.urn, self.step = name, size, urn, step
        self.balls: Ring = sum(urn.values())

    def chance(self, outcome: Any) -> Number:
        if not isinstance(outcome, Multiset):
            raise InvalidTypeError(
                f"a draw is a Multiset, such as Multiset('2|a> + 1|b>'), not {brief(outcome)}"
            )
        drawn = outcome._pairs
        if outcome.size != self.size or not all(x in self.urn for x, _ in drawn):
            return ZERO
        total = ring.rising(self.balls, self.size, self.step)
        factors = [ring.rising(self.urn[x], k, self.step) for x, k in drawn]
        return ratio(ring.product([*factors, arrangements([k for _, k in drawn])]), total)

    def _most(self) -> list[int]:
        """The most balls of each colour that a draw can hold."""
        return [
            min(w, self.size) if self.step == -1 and isinstance(w, int) else self.size
            for w in self.urn.values()
        ]

    def _count(self, most: list[int]) -> int:
        n = min(self.size, sum(most) - self.size) if self.step == -1 else self.size
        bound = capped_choose(n + len(most) - 1, n)
        if self.step == -1 and bound > current_limits().outcomes:
            bound = min(bound, math.prod(min(m, n) + 1 for m in sorted(most)[:-1][-200:]))
            if n * len(most) <= 10**6:
                ways = [1] + [0] * n
                for m in most:
                    sums = [0, *accumulate(ways)]
                    ways = [min(sums[k + 1] - sums[max(0, k - m)], 10**19) for k in range(n + 1)]
                bound = ways[n]
        return bound

    def _ways(self, colours: list[tuple[Any, Ring, int]], low: int, high: int) -> dict[int, _Partial]:
        """For each number of balls from low to high, the draws from these colours."""
        if len(colours) == 1:
            ((x, weight, _),) = colours
            first = ring.rising(weight, low, self.step)
            factors = ring.risings(weight + low * self.step, high - low, self.step)
            return {
                k: _Partial([((x, k),)], [first * f], [fingerprint((x, k))])
                if k
                else _Partial([()], [1], [0])
                for k, f in enumerate(factors, low)
            }
        halves = colours[: len(colours) // 2], colours[len(colours) // 2 :]
        room = [sum(most for _, _, most in half) for half in halves]
        left, right = (self._ways(halves[i], max(0, low - room[1 - i]), min(high, room[i])) for i in (0, 1))
        found = {}
        for n in range(low, high + 1):
            both = found[n] = _Partial([], [], [])
            shares = range(max(n - room[1], 0), min(n, room[0]) + 1)
            ways = choose(n, shares.start)
            for k in shares:
                a, b = left[k], right[n - k]
                both.pairs.extend([p + q for p in a.pairs for q in b.pairs])
                both.weights.extend([v * w for v in [ways * u for u in a.weights] for w in b.weights])
                both.hashes.extend([g + h for g in a.hashes for h in b.hashes])
                ways = ways * (n - k) // (k + 1)
        return found

    def table(self) -> tuple[Weights, Ring]:
        n, most = self.size, self._most()
        largest = self.balls if self.step in (0, -1) else self.balls + n * self.step
        check_size(f"this {self.name} table", self._count(most), n * _bits(largest))
        draws = self._ways(list(zip(self.urn, self.urn.values(), most, strict=True)), n, n)[n]
        return dict(zip(with_hashes(draws.pairs, draws.hashes), draws.weights, strict=True)), ring.rising(
            self.balls, n, self.step
        )

    def describe(self) -> str:
        return f"{self.name}({brief(self.size)}) on {len(self.urn)} colours"


def _draws(name: str, size: int, urn: Weights, step: Ring) -> Dist[Multiset[Any]]:
    if size == 0 or len(urn) == 1:
        return dirac(from_counts(dict.fromkeys(urn, size)))
    return from_form(_Draws(name, size, urn, step))


def _multinomial(size: int, omega: Any) -> Dist[Multiset[Any]]:
    return _draws("multinomial", size, as_dist(omega, "what multinomial draws from")._table()[0], 0)


def multinomial(size: int) -> Channel[Dist[Any], Multiset[Any]]:
    """The channel from a distribution to the multiset of `size` independent draws.

    >>> multinomial(2)("1/2|H> + 1/2|T>")
    1/4|[2|H>]> + 1/2|[1|H> + 1|T>]> + 1/4|[2|T>]>
    """
    return sized("multinomial", _multinomial, size)


def _amounts(urn: object, read: Callable[[Any], Any]) -> dict[Any, Any]:
    colours, amounts = terms_of(urn, "an urn", "to count the items of a list, use Multiset.of")
    return tally(colours, [read(x) for x in amounts])


def urn_contents(urn: object) -> dict[Any, Number]:
    """The amount of each colour in a multiset, mapping or ket text. Amounts need not be whole."""
    contents = _amounts(urn, lambda x: positive(x, "an amount in an urn", strictly=False))
    total = ring.sum_of(list(contents.values()))
    require_positive(total, "an urn's total", lambda: "an urn must hold at least one ball")
    return contents


def _polya(size: int, urn: object) -> Dist[Multiset[Any]]:
    contents = urn_contents(urn) if size or urn != Multiset() else {}
    weights, unit = ring.over_common_total(contents.values())
    return _draws("polya", size, {x: w for x, w in zip(contents, weights, strict=True) if w}, unit)


def polya(size: int) -> Channel[Mapping[Any, Any], Multiset[Any]]:
    """The channel from an urn to `size` draws, each put back with one more of its colour.

    >>> polya(2)("2|a> + 1|b>")
    1/2|[2|a>]> + 1/3|[1|a> + 1|b>]> + 1/6|[2|b>]>
    """
    return sized("polya", _polya, size)


def _hypergeometric(size: int, urn: object) -> Dist[Multiset[Any]]:
    balls = {x: n for x, n in _amounts(urn, lambda n: count(n, "a number of balls")).items() if n}
    held = ratio(sum(balls.values()), 1)
    require_positive(
        held - size,
        "the balls left",
        lambda: f"cannot draw {brief(size)} balls from an urn of {held!r}",
        strictly=False,
    )
    return _draws("hypergeometric", size, balls, -1)


def hypergeometric(size: int) -> Channel[Mapping[Any, Any], Multiset[Any]]:
    """The channel from an urn to `size` draws that are not put back.

    >>> hypergeometric(2)("2|a> + 1|b>")
    1/3|[2|a>]> + 2/3|[1|a> + 1|b>]>
    """
    return sized("hypergeometric", _hypergeometric, size)
