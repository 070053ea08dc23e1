"""The sets that the papers sum over. Each is sized and searched without being listed."""

from __future__ import annotations

import math
from abc import abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from itertools import accumulate
from typing import Any, Generic, TypeVar

from coalg.exact.counting import choose
from coalg.exact.errors import InvalidTypeError, InvalidValueError, TooLargeError, brief
from coalg.exact.inputs import Size, count, size, whole, whole_or_none
from coalg.exact.integers import capped_choose
from coalg.exact.limits import check_size, current_limits
from coalg.exact.plain_numbers import Plain
from coalg.exact.symbolic import Symbolic
from coalg.kets import series
from coalg.kets.multiset import Multiset, NumberedMultiset, counts_of, from_counts
from coalg.kets.outcomes import Listing, find, holds_unknowns, labels_of, tally
from coalg.prover.core.run import current_run
from coalg.prover.lists import listed
from coalg.stored import Recipe

K = TypeVar("K")
Terms = Callable[[Any], series.Series]


class Outcomes(Collection[K], Generic[K]):
    """A finite set that need not be listed, as `partitions_of` gives. Subclass it for a set of your own.

    >>> from coalg import partitions_of
    >>> shapes = partitions_of(100)
    >>> isinstance(shapes, Outcomes), shapes.how_many(), shapes.read((60, 40))
    (True, 190569292, (60, 40))
    """

    recipe: Recipe
    is_unknown = False
    """Whether a proof leaves its size unknown."""

    @abstractmethod
    def read(self, x: Any) -> K | None:
        """The member that x stands for, or None. It raises if x does not have a member's form."""

    @abstractmethod
    def how_many(self) -> Size:
        """The number of members, without listing them."""

    def at_least(self) -> int:
        """Its size, or just some number past any limit if it is that large."""
        return int(self.how_many())

    def as_series(self, terms: Terms) -> series.Series:
        """The sum of some terms for each member."""
        return [term for x in self for term in terms(x)]

    def __contains__(self, x: object) -> bool:
        try:
            return self.read(x) is not None
        except (InvalidTypeError, InvalidValueError):
            return False

    def __len__(self) -> int:
        if (count := self.how_many().__index__()) >> 62:
            raise TooLargeError("Python's len cannot give a number this large; use length()")
        return int(count)

    def _refuse_unknowns(self, how: str) -> None:
        """In a proof it may stand in for a range or a tuple, which compare otherwise."""
        if self.holds_unknowns() and (run := current_run()):
            run.give_up(f"a set of unknown size was {how}", "compare the sizes, or ask with `in`")

    def holds_unknowns(self) -> bool:
        """Whether it depends on an unknown of a proof."""
        return holds_unknowns(self.recipe.arguments or ())

    def __eq__(self, other: object) -> bool:
        self._refuse_unknowns("compared")
        if not isinstance(other, Outcomes):
            return False
        other._refuse_unknowns("compared")
        if self.recipe == other.recipe:
            return True
        if self.how_many() != other.how_many():
            return False
        check_size("comparing these sets", self.how_many())
        return all(x in other for x in self)

    def __hash__(self) -> int:
        self._refuse_unknowns("hashed")
        return 0

    def __repr__(self) -> str:
        return f"{self.recipe.maker}({', '.join(map(brief, self.recipe.arguments or ()))})"

    def __reduce__(self) -> tuple[Any, ...]:
        return self.recipe.reduced()


class Span(Outcomes[int]):
    """The whole numbers from `low` to `high`."""

    def __init__(self, low: Size, high: Size) -> None:
        self.low, self.high = low, high
        self.is_unknown = isinstance(high - low, Symbolic)
        self.recipe = Recipe(range, (low, high + 1))

    def read(self, x: Any) -> int | None:
        k = whole_or_none(x)
        return k if k is not None and self.low <= k <= self.high else None

    def how_many(self) -> Size:
        return max(self.high - self.low + 1, 0)

    def as_any_length(self) -> Any:
        return listed(self.how_many(), lambda i: self.low + i)

    def __iter__(self) -> Iterator[int]:
        return iter(
            [self.low + i for i in range(self.how_many())]
            if holds_unknowns((self.low, self.high))
            else range(self.low, self.high + 1)
        )

    def as_series(self, terms: Terms) -> series.Series:
        return series.over(self.low, self.high, terms)

    def __repr__(self) -> str:
        return f"<{self.low} to {self.high}>"


class Listed(Outcomes[K]):
    def __init__(self, members: Iterable[K]) -> None:
        listed_ = labels_of(members, ordered=False)
        self.members = (Listing if holds_unknowns(listed_) else dict)([(x, (x,)) for x in listed_])
        self.recipe = Recipe(tuple, (listed_,))

    def read(self, x: Any) -> Any:
        found = find(self.members, x)
        return found and (NONE if found[0] is None else found[0])

    def how_many(self) -> int:
        return len(self.members)

    def __iter__(self) -> Iterator[K]:
        return iter(self.members)


NONE: Any = object()
"""How `read` gives the member None."""


def as_outcomes(members: Iterable[K]) -> Outcomes[Any]:
    if isinstance(members, Outcomes):
        return members
    if isinstance(members, range) and members.step == 1:
        return Span(members.start, members.stop - 1)
    return Listed(members)


def up_to(n: Plain, start: Plain = 0) -> Sequence[int]:
    """The whole numbers from `start` to n inclusive. Unlike `range`, it takes a proof's unknown size.

    >>> list(up_to(3)), list(up_to(3, start=1))
    ([0, 1, 2, 3], [1, 2, 3])
    """
    low, high = size(start, "the start", None), size(n, "the end", None)
    return range(low, high + 1) if type(low) is int and type(high) is int else Span(low, high)  # type: ignore[return-value]


class Multisets(Outcomes[Multiset[K]]):
    """The multisets of one size. `most` bounds each colour's count."""

    def __init__(self, colours: Iterable[K], count: Size, most: Sequence[Size] | None = None) -> None:
        self.colours, self.size, self.most = as_outcomes(colours), count, most
        self.is_unknown = self.colours.is_unknown or isinstance(count, Symbolic)
        self.recipe = Recipe("multisets_of", (self.colours, count, *([most] if most else [])))

    def read(self, x: Any) -> Multiset[K] | None:
        if not isinstance(x, Multiset):
            raise InvalidTypeError(f"a draw is a Multiset, such as Multiset('2|a> + 1|b>'), not {brief(x)}")
        if (
            isinstance(x, NumberedMultiset)
            and isinstance(self.colours, Span)
            and self.most is None
            and self.colours.low == 0
            and x.counts.length <= self.colours.high + 1
        ):
            return x if x.size == self.size else None  # type: ignore[return-value]
        inside = x.size == self.size and all(colour in self.colours or n == 0 for colour, n in counts_of(x))
        if inside and self.most is not None:
            inside = all(x[colour] <= n for colour, n in zip(self.colours, self.most, strict=True))
        return x if inside else None

    def how_many(self) -> Size:
        if self.most is None:
            colours = self.colours.how_many()
            return choose(self.size + colours - 1, colours - 1) if colours else int(self.size == 0)
        n = min(self.size, sum(self.most) - self.size)
        check_size("counting these multisets", n * len(self.most) // 16)
        ways = [1] + [0] * n
        for m in self.most:
            sums = [0, *accumulate(ways)]
            ways = [sums[k + 1] - sums[max(0, k - m)] for k in range(n + 1)]
        return ways[n] if n >= 0 else 0

    def at_least(self) -> int:
        n = self.size if self.most is None else min(self.size, sum(self.most) - self.size)
        bound = capped_choose(n + len(self.colours) - 1, n)
        if self.most is None or bound <= current_limits().outcomes // 1000:
            return bound
        if n * len(self.most) <= 10**6:
            return int(self.how_many())
        return min(bound, math.prod(min(m, n) + 1 for m in sorted(self.most)[:-1][-200:]))

    def _spread(self, terms: Callable[[dict[K, Size]], Any], over: Any) -> Any:
        """Choose each colour's count in turn, by `over(low, high, rest)`."""
        colours = list(self.colours)

        def rest(counts: tuple[Size, ...], left: Size) -> Any:
            if (i := len(counts)) == len(colours):
                return terms(tally(colours, counts)) if left == 0 else []
            low, high = left if i == len(colours) - 1 else 0, left
            if self.most is not None:
                low, high = max(left - sum(self.most[i + 1 :]), 0), min(left, self.most[i])
            return over(low, high, lambda k: rest((*counts, k), left - k))

        return rest((), self.size)

    def as_series(self, terms: Terms) -> series.Series:
        return self._spread(lambda counts: terms(from_counts(counts)), series.over)  # type: ignore[no-any-return]

    def __iter__(self) -> Iterator[Multiset[K]]:
        colours, count = list(self.colours), whole(self.size, "the size")
        most = (
            [count] * len(colours)
            if self.most is None
            else [whole(min(count, m), "a bound") for m in self.most]
        )
        room = [0, *accumulate(reversed(most))]
        stack: list[tuple[int, int, tuple[Any, ...]]] = [(0, count, ())]
        while stack:
            first, left, pairs = stack.pop()
            if left == 0:
                yield Multiset.from_terms(pairs)
            for i in reversed(range(first, len(colours) if left else 0)):
                counts = range(max(1, left - room[len(colours) - 1 - i]), min(left, most[i]) + 1)
                stack += [(i + 1, left - k, (*pairs, (colours[i], k))) for k in counts]


def multisets_of(colours: Iterable[K], size_: Plain, /, most: Iterable[Plain] | None = None) -> Multisets[K]:
    """The multisets of this size over some colours. `most` bounds each count, unless by your own symbol.

    >>> list(multisets_of("ab", 2)), len(multisets_of("abc", 100))
    ([2|a>, 1|a> + 1|b>, 2|b>], 5151)
    """
    n, members = size(size_, "the size"), as_outcomes(colours)
    if most is None:
        return Multisets(members, n)
    bounds = [count(m, "a colour's bound") for m in most]
    if len(bounds) != len(members):
        raise InvalidValueError(f"`most` needs one bound for each of the {len(members)} colours")
    free = [isinstance(m, Symbolic) and not holds_unknowns(m) for m in bounds]
    return Multisets(members, n, [n if is_free else m for m, is_free in zip(bounds, free, strict=True)])
