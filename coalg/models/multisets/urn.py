"""Pólya's urn (Forman et al., *WXML Final Report: Chinese Restaurant Process*, 2.1.1)."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from types import MappingProxyType
from typing import Any

from coalg.defining import (
    MultisetLike,
    Plain,
    Size,
    as_list,
    check_size,
    count,
    definition,
    entry_of,
    require_positive,
    sequence,
    whole,
)
from coalg.exact.symbolic import Number, exact
from coalg.kets.dist import Dist
from coalg.kets.multiset import Multiset
from coalg.kets.sets import up_to
from coalg.kets.values import Model
from coalg.models.multisets.bags import arrange
from coalg.models.multisets.draws import polya, urn_contents
from coalg.models.priors.dirichlet import Dirichlet
from coalg.prover.lists import length, product_of, total


class PolyaUrn(Model):
    """An urn where each ball drawn goes back with one more of its colour. Amounts need not be whole.

    Its colours keep the order in which they were given, and `limit` and `==` go by that order.

    >>> urn = PolyaUrn({"G": 1, "B": 1})
    >>> urn.sequence_prob("GGGBB"), urn.limit().marginal("G")
    (1/60, Beta(1, 1))
    """

    fields = ("balls",)
    balls: Mapping[Any, Number]
    held: Number
    """The sum of the amounts."""

    def __init__(self, balls: MultisetLike) -> None:
        contents = urn_contents(balls)
        self.fix(balls=MappingProxyType(contents), held=exact(total(contents.values())))

    def __eq__(self, other: object) -> bool:
        return super().__eq__(other) and isinstance(other, PolyaUrn) and list(self.balls) == list(other.balls)

    __hash__ = Model.__hash__

    def _amount(self, colour: object) -> Number:
        return entry_of(self.balls, colour, "the urn's colours")

    def _rule(self, colour: object, seen: Size, drawn: Size) -> Any:
        return (self._amount(colour) + seen) / (self.held + drawn)

    def chance(self, colour: object, *, seen: Plain = 0, drawn: Plain = 0) -> Number:
        """The chance of a colour after `drawn` draws, `seen` of it: (its amount + seen) / (all + drawn).

        >>> PolyaUrn("1|G> + 1|B>").chance("G", seen=2, drawn=3)
        3/5
        """
        k, n = count(seen, "the draws of this colour"), count(drawn, "the draws")
        require_positive(n - k, lambda: "seen cannot be more than drawn", strictly=False)
        return exact(self._rule(colour, k, n))

    @definition
    def sequence_prob(self, colours: Iterable[Any]) -> Number:
        """The probability of drawing these colours in this order: the product of each one's `chance`.

        >>> PolyaUrn("1|G> + 1|B>").sequence_prob("GGB")
        1/12
        """
        s = as_list(colours, "the colours")
        return exact(product_of(up_to(length(s) - 1), lambda i: self._rule(s[i], s[:i].count(s[i]), i)))

    def after(self, colours: Iterable[Any]) -> PolyaUrn:
        """The urn once these colours have been drawn.

        >>> PolyaUrn("1|G> + 1|B>").after("GG")
        PolyaUrn({'G': 3, 'B': 1})
        """
        listed = sequence(colours, "the colours")
        for x in listed:
            require_positive(self._amount(x), lambda: "the urn holds no ball of a colour drawn")
        drawn = Multiset.of(listed)
        return PolyaUrn({x: n + drawn[x] for x, n in self.balls.items()})

    def predict(self) -> Dist[Any]:
        """The law of the next colour.

        >>> PolyaUrn("3|G> + 1|B>").predict()
        1/4|B> + 3/4|G>
        """
        return Dist.from_weights(self.balls)

    def draws(self, n: Plain) -> Dist[Multiset[Any]]:
        """The law of the colours in n draws, without their order.

        >>> PolyaUrn("1|G> + 1|B>").draws(2)
        1/3|[2|B>]> + 1/3|[1|B> + 1|G>]> + 1/3|[2|G>]>
        """
        return polya(n)(self.balls)

    @definition
    def sequences(self, n: Plain) -> Dist[tuple[Any, ...]]:
        """The law of the first n colours, in order.

        >>> PolyaUrn("1|G> + 1|B>").sequences(2)
        1/3|(B, B)> + 1/6|(B, G)> + 1/6|(G, B)> + 1/3|(G, G)>
        """
        draws = whole(n, "the number of draws")
        check_size("these sequences", len(self.predict()) ** min(draws, 64))
        return self.draws(draws).bind(arrange)  # type: ignore[no-any-return]

    def limit(self) -> Dirichlet:
        """The law of the limiting proportions: de Finetti's mixing measure.

        >>> PolyaUrn("2|G> + 1|B>").limit()
        Dirichlet({'G': 2, 'B': 1})
        """
        return Dirichlet({x: n for x, n in self.balls.items() if n != 0})
