"""What the plain and the ordered restaurant share: the seating rule's weights, and reseating."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import Any

from coalg.exact import ring
from coalg.exact.errors import InvalidValueError, brief
from coalg.exact.inputs import exact, require_positive, sequence, whole, whole_or_none
from coalg.exact.limits import check_size
from coalg.exact.polynomial import Ratio, Ring
from coalg.exact.symbolic import Number
from coalg.kets.call import Call
from coalg.kets.chains import MarkovChain
from coalg.kets.channel import Channel
from coalg.kets.dist import Dist, from_table
from coalg.kets.ket import tally
from coalg.models.model import Model

Sizes = tuple[int, ...]


def sizes_key(x: Any, what: str) -> Sizes:
    """An outcome that is looked up in a law of table sizes."""
    parts = [whole_or_none(part) for part in x] if isinstance(x, tuple) else [None]
    if not all(part is not None and part > 0 for part in parts):
        raise InvalidValueError(
            f"{what} is a tuple of positive whole numbers, such as (3, 1), not {brief(x)}"
        )
    return tuple(parts)  # type: ignore[arg-type]


def listed_sizes(sizes: Iterable[Any]) -> tuple[Any, ...]:
    if isinstance(sizes, str | Mapping):
        raise InvalidValueError(f"table sizes are a list of numbers, such as [3, 1], not {brief(sizes)}")
    return sequence(sizes, "the table sizes")


class Restaurant(Model):
    """With n customers at k tables, the next joins a table of m with probability (m - alpha)/(n + theta),
    and opens a new one with probability (theta + k alpha)/(n + theta). The first always opens one.
    """

    _fields = ("alpha", "theta")
    _by_keyword = True
    alpha: Number
    theta: Number
    # alpha, theta and 1 as ring elements over a common denominator
    _a: Ring
    _t: Ring
    _unit: Ring

    def _start(self, alpha: object, theta: object) -> None:
        self._set(alpha=exact(alpha, "alpha"), theta=exact(theta, "theta"))
        (a, t), unit = ring.over_common_total([self.alpha, self.theta])
        self._set(_a=a, _t=t, _unit=unit)
        self._require(1 - self.alpha, "alpha < 1")

    def _require(self, x: Number, rule: str, *, strictly: bool = True) -> None:
        require_positive(
            x, "the parameters", lambda: f"{self!r} is not valid: it needs {rule}", strictly=strictly
        )

    def _step(self, customers: Ring, tables: Ring, size: Ring) -> Ratio:
        """The chance of one table of this size, where size 0 is a new table."""
        if customers == 0:
            return 1, 1
        weight = self._t + tables * self._a if size == 0 else size * self._unit - self._a
        return weight, customers * self._unit + self._t

    def _block(self, size: int) -> Ring:
        """(1 - alpha)_(size - 1): the weight of filling one table."""
        return ring.rising(self._unit - self._a, size - 1, self._unit)

    def _total(self, n: int) -> Ring:
        """(1 + theta)_(n - 1)."""
        return ring.rising(self._unit + self._t, max(n - 1, 0), self._unit)

    def _check_table(self, what: str, outcomes: int, n: int) -> None:
        symbolic = not ring.all_integers([self._a, self._t, self._unit])
        check_size(what, outcomes, n**3 if symbolic else n * (n * self._unit + self._t).bit_length())

    def _tidy(self, sizes: Iterable[int]) -> Sizes:
        """Table sizes as a state, without empty tables."""
        raise NotImplementedError

    def _arrive(self, sizes: Any) -> Dist[Sizes]:
        raise NotImplementedError

    def _depart(self, sizes: Any) -> Dist[Sizes]:
        sizes = sizes_key(listed_sizes(sizes), "a state")
        if not sizes:
            raise InvalidValueError("nobody can leave an empty restaurant")
        after = [self._tidy((*sizes[:i], m - 1, *sizes[i + 1 :])) for i, m in enumerate(sizes)]
        return from_table(tally(after, sizes), sum(sizes))

    @property
    def arrival(self) -> Channel[Sizes, Sizes]:
        """The channel on table sizes that seats one more customer."""
        return Channel(Call("arrival", self._arrive))

    @property
    def departure(self) -> Channel[Sizes, Sizes]:
        """The channel on table sizes where a uniformly chosen customer leaves."""
        return Channel(Call("departure", self._depart))

    def _reseating(
        self, n: object, law: Callable[[int], Dist[Sizes]], count: Callable[[int], int]
    ) -> MarkovChain[Sizes]:
        customers = whole(n, "the number of customers", 1)
        check_size("this chain", count(customers) * min(customers, 20))
        arrive = cache(self._arrive)
        return MarkovChain({sizes: self._depart(sizes).bind(arrive) for sizes in law(customers)})
