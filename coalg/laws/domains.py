"""The sets that a law's arguments range over.

Each gives test inputs, generic symbolic elements, and a Hypothesis `strategy` for tests of your own.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from coalg.exact import ring
from coalg.exact.errors import InvalidTypeError, brief
from coalg.exact.inputs import count, exact, require_positive, sequence, whole
from coalg.exact.limits import check_size
from coalg.exact.rational import ONE, ZERO
from coalg.exact.symbolic import Number, Symbolic, ratio
from coalg.kets.channel import Channel
from coalg.kets.dist import Dist
from coalg.kets.ket import labels_of
from coalg.kets.multiset import Multiset
from coalg.kets.order import ordered
from coalg.kets.predicate import Predicate
from coalg.laws.origins import EmptyDomainError, Supply
from coalg.models.ordered_restaurant import OrderedCRP
from coalg.models.restaurant import CRP
from coalg.streams.stream import Stream

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

T = TypeVar("T")
U = TypeVar("U")


class Domain(Generic[T]):
    """A set of exact values. Make one with the functions of this module."""

    def __init__(self, description: str, build: Callable[[Supply], T]) -> None:
        self.description, self.build = description, build

    def map(self, f: Callable[[T], U]) -> Domain[U]:
        """The image under a function, such as `streams(probabilities()).map(stick_break)`."""
        name = getattr(f, "__name__", "<lambda>").replace("<lambda>", "a function")
        return Domain(f"{name} of {self.description}", lambda supply: f(self.build(supply)))

    @property
    def strategy(self) -> SearchStrategy[T]:
        """The domain as a Hypothesis strategy."""
        from coalg.laws.strategies import strategy_of

        return strategy_of(self.build)

    def __repr__(self) -> str:
        return f"<{self.description}>"


def as_domain(x: Any, name: str) -> Domain[Any]:
    if isinstance(x, list | range):
        return one_of(x)
    if not isinstance(x, Domain):
        hint = (
            f"; call it, as {x.__name__}()"
            if getattr(x, "__module__", None) == __name__ and callable(x)
            else ""
        )
        raise InvalidTypeError(
            f"{name} must be a domain, such as probabilities(), or a list, not {brief(x)}{hint}"
        )
    return x


def _labels(labels: Iterable[T] | int) -> tuple[Any, ...]:
    listed: tuple[Any, ...] = labels_of(
        range(whole(labels, "the number of labels")) if isinstance(labels, int) else labels, ordered=False
    )
    return tuple(ordered(listed)) if isinstance(labels, set | frozenset) else listed


def one_of(values: Iterable[T]) -> Domain[T]:
    """Each of these values. A list or a range may stand for this."""
    items = sequence(values, "the values")

    def build(supply: Supply) -> T:
        # An argument that ranges over a few whole numbers is a size by another name.
        supply.origin.bounded |= len(supply.path) == 1 and all(type(x) is int for x in items)
        return items[supply.choose(len(items))]

    return Domain(f"one of {brief([getattr(x, '__name__', x) for x in items])}", build)


def sizes(low: int = 0, high: int | None = None) -> Domain[Any]:
    """Whole numbers from low to high inclusive. With no upper bound, a proof treats the size as a symbol."""
    least = (
        ratio(count(low, "the least size"), 1)
        if isinstance(low, Symbolic) and high is None
        else whole(low, "the least size")
    )
    most = None if high is None else whole(high, "the greatest size", None)

    def build(supply: Supply) -> Any:
        if most is not None:
            supply.origin.bounded = True
            return least + supply.choose(most - least + 1)
        supply.origin.unbounded = True
        face = supply.face(3)
        return least + (face if face < 2 else 1 + supply.whole())

    shown = "an earlier size" if isinstance(least, Symbolic) else least
    return Domain(f"sizes from {shown} " + ("up" if most is None else f"to {most}"), build)


def between(low: object, high: object, *, closed: bool = False) -> Domain[Number]:
    """Rationals strictly between two numbers, or with the two if `closed`."""
    a, b = exact(low, "the lower end"), exact(high, "the upper end")

    def build(supply: Supply) -> Number:
        if not isinstance(width := b - a, Symbolic) and (width < 0 or (width == 0 and not closed)):
            raise EmptyDomainError
        require_positive(width, "an interval's width", str, strictly=not closed)
        if closed and (face := supply.face(3)) < 2:
            return (a, b)[face]
        x = supply.positive()
        return supply.named((a + b * x) / (1 + x))

    ends = "earlier arguments" if isinstance(b - a, Symbolic) or isinstance(a, Symbolic) else f"{a}, {b}"
    return Domain(f"[{ends}]" if closed else f"({ends})", build)


def probabilities(*, closed: bool = False) -> Domain[Number]:
    """Rationals in the open interval (0, 1), or in [0, 1] if `closed`."""
    return between(0, 1, closed=closed)


def positives(*, closed: bool = False) -> Domain[Number]:
    """Positive rationals, with 0 if `closed`."""
    return Domain(
        "rationals >= 0" if closed else "rationals > 0",
        lambda supply: ZERO if closed and supply.face(2) == 0 else supply.positive(),
    )


def rationals() -> Domain[Number]:
    """All rationals."""
    return Domain("rationals", lambda supply: supply.named(supply.positive() - supply.positive()))


def tuples(domain: Domain[T] | list[T] | range, length: int) -> Domain[tuple[T, ...]]:
    """Tuples of this length."""
    inner, n = as_domain(domain, "what a tuple holds"), whole(length, "the length")
    check_size("these tuples", n)

    def build(supply: Supply) -> tuple[T, ...]:
        return tuple(inner.build(supply.part(str(i))) for i in range(n))

    return Domain(f"{n}-tuples of {inner.description}", build)


def permutations(items: Iterable[T] | int) -> Domain[tuple[Any, ...]]:
    """All orderings of the items, or of 0..n-1."""
    listed = sequence(range(items) if type(items) is int else items, "the items")  # type: ignore[arg-type]

    def build(supply: Supply) -> tuple[Any, ...]:
        left = list(listed)
        return tuple([left.pop(supply.choose(len(left))) for _ in listed])

    return Domain(f"orderings of {brief(list(listed))}", build)


def multisets(labels: Iterable[T] | int, size: int) -> Domain[Multiset[Any]]:
    """Multisets of exactly this size over the labels, or over 0..n-1."""
    names, total = _labels(labels), whole(size, "the size")

    def build(supply: Supply) -> Multiset[Any]:
        if total and not names:
            raise EmptyDomainError
        counts, left = {}, total
        for i, x in enumerate(names, 1):
            counts[x] = left if i == len(names) else supply.choose(left + 1)
            left -= counts[x]
        return Multiset(counts)

    return Domain(f"multisets of size {total} over {brief(list(names))}", build)


def dists(labels: Iterable[T] | int, *, closed: bool = False) -> Domain[Dist[Any]]:
    """Distributions with full support on the labels, or on 0..n-1; with any support if `closed`."""
    names = _labels(labels)

    def build(supply: Supply) -> Dist[Any]:
        subset = 2 ** len(names) - 1
        if not subset:
            raise EmptyDomainError
        subset = supply.face(subset) + 1 if closed and subset > 1 else subset
        *others, last = [x for i, x in enumerate(names) if subset >> i & 1]
        odds = [supply.positive() for _ in others]
        total = 1 + ring.sum_of(odds)
        chances = {x: supply.named(odd / total) for x, odd in zip(others, odds, strict=True)}
        return Dist({**chances, last: ONE - ring.sum_of(list(chances.values()))})

    return Domain(f"distributions {'on' if closed else 'with full support on'} {brief(list(names))}", build)


def _tables(labels: Iterable[Any] | int, values: Domain[T]) -> Callable[[Supply], dict[Any, T]]:
    names = _labels(labels)
    rows = tuples(values, len(names))
    return lambda supply: dict(zip(names, rows.build(supply), strict=True))


def channels(
    inputs: Iterable[Any] | int, outputs: Iterable[Any] | int, *, closed: bool = False
) -> Domain[Channel[Any, Any]]:
    """Channels whose rows are `dists(outputs, closed=closed)`."""
    names, rows = _labels(inputs), dists(outputs, closed=closed)
    table = _tables(names, rows)
    return Domain(
        f"channels from {brief(list(names))} to {rows.description}", lambda supply: Channel(table(supply))
    )


def predicates(labels: Iterable[T] | int, *, closed: bool = False) -> Domain[Predicate[Any]]:
    """Soft predicates with values in (0, 1), or in [0, 1] if `closed`."""
    names, values = _labels(labels), probabilities(closed=closed)
    table = _tables(names, values)
    return Domain(
        f"predicates from {brief(list(names))} to {values.description}",
        lambda supply: Predicate(table(supply)),
    )


def streams(domain: Domain[T] | list[T] | range) -> Domain[Stream[T]]:
    """Streams of arbitrary elements of a domain."""
    inner = as_domain(domain, "what a stream holds")
    return Domain(f"streams of {inner.description}", lambda supply: supply.stream(inner.build))


def _discount(supply: Supply) -> Number:
    return probabilities().build(supply.part("alpha")) if supply.face(2) else ZERO


def restaurants() -> Domain[CRP]:
    """`CRP` with 0 <= alpha < 1 and theta > -alpha."""

    def build(supply: Supply) -> CRP:
        alpha, part = _discount(supply), supply.part("theta")
        return CRP(alpha=alpha, theta=part.named(part.positive() - alpha))

    return Domain("restaurants with 0 <= alpha < 1, theta > -alpha", build)


def ordered_restaurants() -> Domain[OrderedCRP]:
    """`OrderedCRP` with 0 <= alpha < 1 and theta >= 0, not both 0."""

    def build(supply: Supply) -> OrderedCRP:
        alpha = _discount(supply)
        return OrderedCRP(alpha=alpha, theta=positives(closed=alpha is not ZERO).build(supply.part("theta")))

    return Domain("ordered restaurants with 0 <= alpha < 1, theta >= 0", build)
