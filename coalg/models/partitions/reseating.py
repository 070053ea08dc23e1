"""What the plain and the ordered restaurant share: customers arrive, and leave."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Any

from coalg.chains.markov_chain import MarkovChain
from coalg.defining import (
    Plain,
    as_list,
    brief,
    count,
    definition,
    labelled,
    method_channel,
    size,
    whole,
)
from coalg.exact.errors import InvalidValueError
from coalg.kets.channel import Channel
from coalg.kets.dist import Dist
from coalg.kets.values import Model

Sizes = tuple[int, ...]


def table_sizes(sizes: Iterable[Plain]) -> Any:
    """Whole numbers from 0 up, as a tuple. A Counter, Series or Multiset gives its counts in turn."""
    if isinstance(sizes, Mapping):
        sizes = list(sizes.values())
    if isinstance(sizes, str):
        raise InvalidValueError(f"table sizes are a list of numbers, such as [3, 1], not {brief(sizes)}")
    return labelled(as_list(sizes, "the table sizes"), lambda m: count(m, "a table size"), "the table sizes")


def _state(sizes: Iterable[Plain]) -> Sizes:
    return tuple([size(m, "the size of a table in use", 1) for m in table_sizes(sizes)])


class Restaurant(Model, ABC):
    """A way to seat customers, whose state is a tuple of table sizes."""

    @abstractmethod
    def _states(self, n: Plain) -> Dist[Sizes]:
        """The law of the state after n arrivals."""

    @abstractmethod
    def _tidy(self, sizes: Iterable[int]) -> Sizes:
        """Table sizes as a state, without empty tables."""

    @abstractmethod
    def _arrive(self, now: Sizes) -> Dist[Sizes]: ...

    @property
    def arrival(self) -> Channel[Sizes, Sizes]:
        """The channel on table sizes that seats one more customer.

        >>> from coalg import CRP
        >>> CRP(theta=1).arrival((2,))
        1/3|(2, 1)> + 2/3|(3,)>
        """
        return method_channel(self, "arrival", lambda sizes: after_arrival(self, _state(sizes)))

    @property
    def departure(self) -> Channel[Sizes, Sizes]:
        """The channel on table sizes where a uniformly chosen customer leaves.

        >>> from coalg import CRP
        >>> CRP(theta=1).departure((2, 1))
        2/3|(1, 1)> + 1/3|(2,)>
        """
        return method_channel(self, "departure", lambda sizes: after_departure(self, _state(sizes)))

    @definition
    def reseating(self, n: Plain) -> MarkovChain[Sizes]:
        """The chain on the states of n >= 1 customers where a uniform one leaves and is seated again.

        >>> from coalg import CRP
        >>> CRP(theta=1).reseating(2).stationary()
        1/2|(1, 1)> + 1/2|(2,)>
        """
        states = self._states(whole(n, "the number of customers", 1))
        arrive = cache(lambda now: after_arrival(self, now))
        return MarkovChain({sizes: after_departure(self, sizes).bind(arrive) for sizes in states})


@definition
def after_arrival(restaurant: Restaurant, now: Sizes) -> Dist[Sizes]:
    return restaurant._arrive(now)


@definition
def after_departure(restaurant: Restaurant, now: Sizes) -> Dist[Sizes]:
    if not now:
        raise InvalidValueError("nobody can leave an empty restaurant")
    table = Dist.from_weights(dict(enumerate(now)))
    return table.map(lambda i: restaurant._tidy((*now[:i], now[i] - 1, *now[i + 1 :])))
