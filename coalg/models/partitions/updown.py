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
from functools import cache
from typing import Any, NoReturn

from coalg.defining import (
    Composition,
    Integrable,
    Plain,
    PredicateLike,
    Recipe,
    Size,
    check_size,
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
from coalg.kets.dist import Dist
from coalg.kets.multiset import Multiset
from coalg.kets.partitions import compositions_of
from coalg.kets.sets import up_to
from coalg.kets.values import Model
from coalg.models.partitions.reseating import Sizes
from coalg.prover.lists import total
from coalg.streams.infinite import InfiniteDist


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

    def __init__(self, restaurant: Model, start: Iterable[Plain], level: Plain) -> None:
        y = positive(level, "the level", strictly=False)
        self.fix(restaurant=restaurant, start=_sizes(start), level=y, _s=1 / (1 + y))

    def __reduce__(self) -> tuple[Any, ...]:
        return Recipe(self.restaurant.updown, (tuple(self.start), self.level)).reduced()

    def __repr__(self) -> str:
        return f"{self.restaurant!r}.updown({tuple(self.start)}, level={self.level!r})"

    def _spread(self, r: Any, j: Size) -> Any:
        """NB(r) at j, without its factor s^r."""
        return rising(r, j) / factorial(j) * (1 - self._s) ** j

    def _run(self, u: Number, sizes: Sizes) -> Any:
        """The chance that a run(u) has these tables, without its factor s^u."""
        if not sizes or u == 0:
            return int(not sizes)
        row = type(self.restaurant)(alpha=self.restaurant.alpha, theta=u)
        return self._spread(u, sum(sizes)) * row.compositions(sum(sizes))[sizes]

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
        c, a = _sizes(sizes), self.restaurant.alpha
        check_size("the cuts of this composition", (len(self.start) + 1) * len(c) ** 2)
        run = cache(lambda i, j: self._run(a, c[i:j]))
        reached = [self._run(self.restaurant.theta, c[:j]) for j in range(len(c) + 1)]
        for m in self.start:
            heads = [reached[i] * self._survivors(m, c[i], -a, 1) for i in range(len(c))]
            reached = [
                before * (1 - self._s) ** m + total([heads[i] * run(i + 1, j) for i in range(j)])
                for j, before in enumerate(reached)
            ]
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
        law = InfiniteDist(
            lambda k: self.customers_weight(k) * power(self._s, t),
            check=False,
            moments=(n + t * y, 2 * n * y + t * y * (1 + y)),
        )
        law.recipe = Recipe(self.customers, ())
        return law

    def with_customers(self, n: Plain) -> Dist[Sizes]:
        """The law of the skewer, given that it has n customers.

        >>> from coalg import OrderedCRP
        >>> OrderedCRP(alpha="1/2", theta=1).updown((1,), level=1).with_customers(2)
        3/4|(1, 1)> + 1/4|(2,)>
        """
        count = whole(n, "the number of customers")
        if (evidence := self.customers_weight(count)) == 0:
            raise ZeroDivisorError(f"this skewer never has {count} customers")
        law = Dist.from_formula(lambda c: self.weight(c) / evidence, compositions_of(count), check=False)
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

    def expect(self, f: Callable[[Sizes], Any] | None = None) -> NoReturn:
        """No sum over all compositions is exact."""
        self.unanswered("sum over all compositions; use customers(), with_customers(n) or .approximate()")


def _sizes(sizes: Iterable[Plain]) -> Sizes:
    return Composition.read(sizes if isinstance(sizes, str | int) else sequence(sizes, "the table sizes"))
