"""The skewer of the up-down restaurant, exactly (Forman et al., *WXML Final Report*).

Write s = 1/(1 + level), and NB(r) for the law (r)_j / j! s^r (1 - s)^j. A run(u) is NB(u) customers,
seated by the ordered restaurant with the parameters (alpha, u). From the left, and independently, the
skewer holds

1. a run(theta);
2. for each starting table of m, with K ~ Binomial(m, s): nothing if K = 0, and otherwise one table of
   K + NB(K - alpha), then a run(alpha).

The powers of s multiply to s^theta times a rational function.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cache, lru_cache, partial, reduce
from itertools import accumulate
from typing import Any, NoReturn

from coalg.defining import (
    Composition,
    Integrable,
    Plain,
    PredicateLike,
    Recipe,
    Size,
    check_size,
    logarithm,
    method_law,
    positive,
    power,
    sequence,
    size,
    whole,
)
from coalg.exact.counting import choose, factorial, rising
from coalg.exact.errors import InvalidTypeError, ZeroDivisorError
from coalg.exact.symbolic import Number, exact
from coalg.kets.dist import Dist, dirac
from coalg.kets.multiset import Multiset
from coalg.kets.partitions import compositions_of
from coalg.kets.sets import up_to
from coalg.kets.values import Model
from coalg.models.partitions.reseating import Sizes
from coalg.prover.lists import total
from coalg.streams.infinite import InfiniteDist

OTHER_WAYS = (
    "look up a composition or a set of them, or use customers(), tables(), leftmost(), with_customers(n) "
    "or sample"
)


class Skewer(Model, Integrable[Sizes]):
    """The law of the table sizes, from the left, that `OrderedCRP.updown(start, level)` gives.

    >>> from coalg import OrderedCRP
    >>> skewer = OrderedCRP(alpha="1/2", theta=1).updown((2, 1), level=1)
    >>> skewer[()], skewer[2, 1], skewer.customers().mean()
    (1/16, 25/768, 4)
    """

    fields = ("restaurant", "start", "level")
    restaurant: Any
    start: Sizes
    level: Number
    _s: Number
    _factors: tuple[Callable[..., Any], Callable[..., Any]]

    def __init__(self, restaurant: Model, start: Iterable[Plain], level: Plain) -> None:
        y = positive(level, "the level", strictly=False)
        self.fix(restaurant=restaurant, start=_sizes(start), level=y, _s=1 / (1 + y))
        survivors = partial(self._survivors, shift=-self.restaurant.alpha, least=1)
        self.fix(_factors=(lru_cache(self._table), lru_cache(1024)(survivors)))

    def __reduce__(self) -> tuple[Any, ...]:
        return Recipe(self.restaurant.updown, (tuple(self.start), self.level)).reduced()

    def __repr__(self) -> str:
        return f"{self.restaurant!r}.updown({tuple(self.start)}, level={self.level!r})"

    def _spread(self, r: Any, j: Size) -> Any:
        """NB(r) at j, without its factor s^r."""
        return rising(r, j) / factorial(j) * (1 - self._s) ** j

    def _table(self, m: Size) -> Any:
        """A run(u) has the chance s^u times, for each table, this and (alpha N + u m) / (N + m), where N
        customers are left of it. That is NB(u) times the ordered restaurant's law."""
        return rising(1 - self.restaurant.alpha, m - 1) / factorial(m) * (1 - self._s) ** m

    def _survivors(self, m: Size, now: Size, shift: Any, least: int) -> Any:
        """The chance that K >= least of m stay and K + NB(K + shift) is `now`, over s^shift."""
        s = self._s
        return total(
            up_to(min(m, now), least),
            lambda k: choose(m, k) * s ** (2 * k) * (1 - s) ** (m - k) * self._spread(k + shift, now - k),
        )

    def weight(self, sizes: Iterable[Plain]) -> Number:
        """The chance of a composition without its factor s^theta: a sum over its cuts into those pieces.

        >>> from coalg import OrderedCRP, symbols
        >>> OrderedCRP(theta=symbols("theta")).updown((), level=1).weight([2])
        theta/8
        """
        c, a, t = _sizes(sizes), self.restaurant.alpha, self.restaurant.theta
        check_size("the cuts of this composition", (len(self.start) + 1) * len(c))
        table, survivors = self._factors
        # reached[j] is the chance that the pieces so far make the first j tables.
        reached: list[Any] = [1]
        for before, now in zip(accumulate(c, initial=0), c, strict=False):
            reached.append(reached[-1] * table(now) * (a * before + t * now) / (before + now))
        for m in self.start:
            alive: list[Any] = [0]
            for before, now in zip(reached, c, strict=False):
                alive.append(before * survivors(m, now) + alive[-1] * a * table(now))
            gone = (1 - self._s) ** m
            reached = [x * gone + y for x, y in zip(reached, alive, strict=True)]
        return exact(reached[-1])

    def __getitem__(self, sizes: Iterable[Plain]) -> Any:
        return self.weight(sizes) * power(self._s, self.restaurant.theta)

    def __iter__(self) -> NoReturn:
        raise InvalidTypeError(
            "a skewer's law has no end; look up a composition with [ ], or use with_customers(n)"
        )

    def customers_weight(self, n: Plain) -> Number:
        """The chance of n customers without its factor s^theta.

        It is that of K + NB(K + theta), where each customer of the start is among the K with chance s.

        >>> from coalg import OrderedCRP
        >>> OrderedCRP(theta=1).updown((1,), level=1).customers_weight(0)
        1/2
        """
        return exact(
            self._survivors(sum(self.start), size(n, "the number of customers"), self.restaurant.theta, 0)
        )

    def customers(self) -> InfiniteDist:
        """The law of the number of customers. From n, its mean is n + theta y and its variance
        2 n y + theta y (1 + y), at the level y.

        >>> from coalg import OrderedCRP
        >>> OrderedCRP(theta=1).updown((), level=1).customers().take(3)
        (1/2, 1/4, 1/8)
        """
        n, t, y = sum(self.start), self.restaurant.theta, self.level
        moments = n + t * y, 2 * n * y + t * y * (1 + y)
        return _count(self.customers, lambda k: self.customers_weight(k) * power(self._s, t), moments)

    def tables(self) -> InfiniteDist:
        """The law of the number of tables, which is also `map(len)`.

        A starting table of m leaves one with the chance 1 - (1 - s)^m. If J do, the runs add a negative
        binomial number, of order J + theta/alpha and with s^alpha for s. At alpha = 0 that is Poisson.
        Here and in `leftmost`, alpha and the level must be numbers.

        >>> from coalg import OrderedCRP
        >>> OrderedCRP(alpha="1/2", theta=1).updown((2, 1), level=3).tables().mean()
        27/8
        """
        a, t, r = self.restaurant.alpha, self.restaurant.theta, power(self._s, self.restaurant.alpha)
        rate = logarithm(1 + self.level) if a == 0 else (1 - r) / a
        alive = [1 - (1 - self._s) ** m for m in self.start]

        @cache
        def left() -> Dist[int]:
            return reduce(lambda law, p: law.bind(lambda j: Dist({j: 1 - p, j + 1: p})), alive, dirac(0))

        def chance(k: int) -> Any:
            def given(j: int) -> Any:
                return r**j * rising(t + j * a, k - j, step=a) * rate ** (k - j) / factorial(k - j)

            return power(self._s, t) * left().expect(lambda j: given(j) if j <= k else 0)

        added = (t + a * total(alive)) * rate / r
        moments = total(alive) + added, added / r + total(alive, lambda p: p * (1 - p)) / r**2
        return _count(self.tables, lambda k: chance(whole(k, "a count")), moments)

    def leftmost(self) -> InfiniteDist:
        """The law of the size of the leftmost table, which is 0 if the skewer is empty.

        It is a newcomer's table of m with the chance theta (1 - alpha)_(m-1) / (b)_m P(NB(b) >= m), where
        b = 1 + theta - alpha. With no newcomer, it is the first starting table that leaves one.

        >>> from coalg import OrderedCRP
        >>> OrderedCRP(alpha="1/2", theta=1).updown((2, 1), level=3).leftmost().take(2)
        (27/256, 995/1536)
        """
        a, t, s = self.restaurant.alpha, self.restaurant.theta, self._s
        b = 1 + t - a

        def chance(now: int) -> Any:
            if now == 0:
                return self[()]
            reach = 1 - power(s, b) * total(up_to(now - 1), lambda j: self._spread(b, j))
            places = zip(accumulate(self.start, initial=0), self.start, strict=False)
            first = total([(1 - s) ** before * self._survivors(m, now, -a, 1) for before, m in places])
            return t * rising(1 - a, now - 1) / rising(b, now) * reach + power(s, t - a) * first

        return _count(self.leftmost, lambda k: chance(whole(k, "a count")), self._leftmost_moments())

    def _leftmost_moments(self) -> tuple[Any, Any]:
        """The last newcomer whose tables last has the age u - 1 with the density theta u^(-theta - 1). Its
        leftmost table is 1 + NB(1 - alpha) with 1/u for s, whose moments are polynomials in u."""
        a, t, y, q = self.restaurant.alpha, self.restaurant.theta, self.level, 1 - self._s
        i, j, k = (
            t * (logarithm(1 + y) if p == t else (power(1 + y, p - t) - 1) / (p - t)) for p in range(3)
        )

        def from_the_start(f: Callable[[int], Any]) -> Any:
            """f(m) is a moment of K + NB(K - alpha) over all K, and so counts K = 0 as f(0)."""
            places = zip(accumulate(self.start, initial=0), self.start, strict=False)
            return power(self._s, t) * total([q**before * (f(m) - q**m * f(0)) for before, m in places])

        mean = a * i + (1 - a) * j + from_the_start(lambda m: m - a * y)
        square = a * a * i + (1 - a) * ((2 * a - 1) * j + (2 - a) * k)
        square += from_the_start(lambda m: (m - a * y) ** 2 + 2 * m * y - a * y * (1 + y))
        return mean, square - mean**2

    def with_customers(self, n: Plain) -> Dist[Sizes]:
        """The law of the skewer, given that it has n customers. A look-up or a sample needs no table.

        >>> from coalg import OrderedCRP
        >>> OrderedCRP(alpha="1/2", theta=1).updown((1,), level=1).with_customers(2)
        3/4|(1, 1)> + 1/4|(2,)>
        """
        count = whole(n, "the number of customers")
        is_still = self.level == 0 or (self.restaurant.theta == 0 and not self.start)
        if is_still and count != sum(self.start):
            raise ZeroDivisorError(f"this skewer never has {count} customers")
        evidence = cache(lambda: self.customers_weight(count))
        law = Dist.from_formula(lambda c: self.weight(c) / evidence(), compositions_of(count), check=False)
        return method_law(self, "with_customers", count, law)

    def _event(self, p: PredicateLike[Sizes]) -> list[Sizes] | None:
        return list(Multiset.of([_sizes(c) for c in p])) if isinstance(p, set | frozenset | list) else None

    def prob(self, p: PredicateLike[Sizes]) -> Any:
        """The probability of a finite set of compositions.

        >>> from coalg import OrderedCRP
        >>> OrderedCRP(theta=1).updown((), level=1).prob({(), (1,)})
        3/4
        """
        event = self._event(p)
        return super().prob(p) if event is None else sum(self[c] for c in event)

    def given(self, p: PredicateLike[Sizes]) -> Any:
        """Condition on an event. A finite set of compositions gives a `Dist`.

        >>> from coalg import OrderedCRP
        >>> OrderedCRP(theta=1).updown((), level=1).given({(), (1,)})
        2/3|()> + 1/3|(1,)>
        """
        event = self._event(p)
        return super().given(p) if event is None else Dist.from_weights({c: self.weight(c) for c in event})

    def map(self, f: Callable[[Sizes], Any]) -> Any:
        """The law of f(sizes). For `len` it is `tables()`, and for `sum` it is `customers()`.

        >>> from coalg import OrderedCRP
        >>> OrderedCRP(theta=1).updown((), level=1).map(sum).take(2)
        (1/2, 1/4)
        """
        return self.tables() if f is len else self.customers() if f is sum else super().map(f)

    def expect(self, f: Callable[[Sizes], Any] | None = None) -> Any:
        """The mean of `len` or of `sum`. No other sum over all compositions is exact.

        >>> from coalg import OrderedCRP
        >>> OrderedCRP(theta=1).updown((2,), level=3).expect(sum)
        5
        """
        if f is not len and f is not sum:
            self.unanswered(f"sum over all compositions; {OTHER_WAYS}")
        return self.map(f).mean()


def _count(
    method: Callable[[], InfiniteDist], chance: Callable[[Size], Any], moments: tuple[Any, Any] | None = None
) -> InfiniteDist:
    """The law that a method gives."""
    law = InfiniteDist(chance, check=False, moments=moments)
    law.recipe = Recipe(method, ())
    return law


def _sizes(sizes: Iterable[Plain]) -> Sizes:
    return Composition.read(sizes if isinstance(sizes, str | int) else sequence(sizes, "the table sizes"))
