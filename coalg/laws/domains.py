"""The sets that a law's arguments range over.

Each gives test inputs, generic symbolic elements, and a Hypothesis `strategy` for tests of your own.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from numbers import Rational as Exact
from typing import TYPE_CHECKING, Any, Generic, TypeVar, cast

from coalg import CRP, OrderedCRP
from coalg.exact.errors import InvalidTypeError, brief
from coalg.exact.inputs import Size, function, sequence, size
from coalg.exact.limits import check_size
from coalg.exact.plain_numbers import Plain
from coalg.exact.rational import ONE, ZERO, Whole
from coalg.exact.symbolic import Number, Symbolic, exact
from coalg.kets.channel import Channel
from coalg.kets.dist import Dist
from coalg.kets.multiset import Multiset, NumberedMultiset
from coalg.kets.order import ordered
from coalg.kets.outcomes import labels_of
from coalg.kets.predicate import Predicate
from coalg.kets.sets import up_to
from coalg.laws.origins import EmptyDomainError, Supply
from coalg.prover.lists import total
from coalg.streams.stream import Stream

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

T = TypeVar("T")
U = TypeVar("U")


class Domain(Generic[T]):
    """A set of exact values. Make one with the functions of this module.

    >>> probabilities().map(lambda r: 1 - r)
    <a function of (0, 1)>
    """

    def __init__(self, words: Callable[[], str], build: Callable[[Supply], T]) -> None:
        self._words, self.build = words, build

    @property
    def description(self) -> str:
        """The set in words."""
        return self._words()

    def map(self, f: Callable[[T], U]) -> Domain[U]:
        """The image under a function, such as `streams(probabilities()).map(stick_break)`."""
        name = getattr(function(f, "what map applies"), "__name__", "<lambda>").replace(
            "<lambda>", "a function"
        )
        return Domain(lambda: f"{name} of {self.description}", lambda supply: f(self.build(supply)))

    @property
    def strategy(self) -> SearchStrategy[T]:
        """The domain as a Hypothesis strategy."""
        from coalg.laws.strategies import strategy_of

        return strategy_of(lambda origin: self.build(Supply(origin, ("x",), "x")))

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
    counted = isinstance(labels, int | Symbolic)
    names: Any = range(size(labels, "the number of labels")) if counted else labels  # type: ignore[arg-type]
    listed: tuple[Any, ...] = labels_of(names, ordered=False)
    return tuple(ordered(listed)) if isinstance(labels, set | frozenset) else listed


def are_whole(values: Iterable[object]) -> bool:
    """Whether these are all whole numbers, of any exact type."""
    return all(isinstance(x, Exact) and not isinstance(x, bool) and x.denominator == 1 for x in values)


def one_of(values: Iterable[T]) -> Domain[T]:
    """Each of these values. A list or a range may stand for this.

    >>> one_of("ab")
    <one of ['a', 'b']>
    """
    items = sequence(values, "the values")

    def build(supply: Supply) -> T:
        # An argument that ranges over a few whole numbers is a size by another name.
        supply.origin.bounded |= supply.is_argument and are_whole(items)
        if (
            supply.positions
            and len(items) > 1
            and all(type(x) is int and x == i for i, x in enumerate(items))
        ):
            supply.fix(f"entries from 0 to {len(items) - 1}")
            return supply.whole(0, len(items) - 1)  # type: ignore[no-any-return]
        _fix_labels(supply, items, "listed value")
        return items[supply.choose(len(items))]

    return Domain(lambda: f"one of {brief([getattr(x, '__name__', x) for x in items])}", build)


def sizes(low: int = 0, high: int | None = None) -> Domain[Any]:
    """Whole numbers from low to high inclusive, or from low up. A bound may be an earlier size.

    >>> sizes(1), sizes(0, 4)
    (<sizes from 1 up>, <sizes from 0 to 4>)
    """
    least, most = size(low, "the least size"), None if high is None else size(high, "the greatest size", None)

    def build(supply: Supply) -> Size:
        supply.origin.unbounded |= most is None
        supply.origin.bounded |= isinstance(most, int)
        n = supply.whole(least, most)
        return (
            n if isinstance(n, Symbolic) else Whole(n)
        )  # so k / n and 2**-n are exact, as they are in a proof

    return Domain(lambda: f"sizes from {least} " + ("up" if most is None else f"to {most}"), build)


def between(low: Plain, high: Plain, *, closed: bool = False) -> Domain[Number]:
    """Rationals strictly between two numbers, or with the two if `closed`.

    >>> between("1/2", 2, closed=True)
    <[1/2, 2]>
    """
    a, b = exact(low, "the lower end"), exact(high, "the upper end")

    def build(supply: Supply) -> Number:
        if closed and not a <= b:
            raise EmptyDomainError
        if closed and (face := supply.face(3) if a != b else 0) < 2:
            return (a, b)[face]
        return supply.real(a, b)

    return Domain(lambda: f"[{a}, {b}]" if closed else f"({a}, {b})", build)


def probabilities(*, closed: bool = False) -> Domain[Number]:
    """Rationals in the open interval (0, 1), or in [0, 1] if `closed`.

    >>> probabilities()
    <(0, 1)>
    """
    return between(0, 1, closed=closed)


def positives(*, closed: bool = False) -> Domain[Number]:
    """Positive rationals, with 0 if `closed`.

    >>> positives()
    <rationals > 0>
    """
    return Domain(
        lambda: "rationals >= 0" if closed else "rationals > 0",
        lambda supply: ZERO if closed and supply.face(2) == 0 else supply.real(ZERO, None),
    )


def rationals() -> Domain[Number]:
    """All rationals.

    >>> rationals()
    <rationals>
    """
    return Domain(lambda: "rationals", lambda supply: supply.real(None, None))


def _fix_length(supply: Supply, n: Size) -> None:
    if not isinstance(n, Symbolic):
        supply.origin.fixed_length |= supply.is_argument
        supply.fix(f"length {n}" if supply.is_argument else f"parts of length {n}")


def tuples(domain: Domain[T] | list[T] | range, length: int) -> Domain[tuple[T, ...]]:
    """Tuples of this length, which may be an earlier size.

    >>> tuples(probabilities(), 2)
    <2-tuples of (0, 1)>
    """
    inner, n = as_domain(domain, "what a tuple holds"), size(length, "the length")
    check_size("these tuples", n if isinstance(n, int) else 0)

    def build(supply: Supply) -> tuple[T, ...]:
        _fix_length(supply, n)
        return supply.row(n, inner.build)  # type: ignore[no-any-return]

    return Domain(lambda: f"{n}-tuples of {inner.description}", build)


def lists(domain: Domain[T] | list[T] | range, least: int = 0) -> Domain[tuple[T, ...]]:
    """Tuples of any length from `least` up.

    Read them with `length`, `total`, `product_of`, `tabulate`, indices, slices and `+`.

    >>> lists(sizes(1))
    <lists of sizes from 1 up>
    """
    inner, shortest = as_domain(domain, "what a list holds"), size(least, "the least length")

    def build(supply: Supply) -> tuple[T, ...]:
        supply.origin.unbounded = True
        count = supply.part(-1, supply.named("len", 0)).whole(shortest, None)
        return supply.row(count, inner.build)  # type: ignore[no-any-return]

    return Domain(
        lambda: f"lists of {f'at least {shortest} ' if shortest != 0 else ''}{inner.description}", build
    )


def permutations(items: Iterable[T] | int) -> Domain[tuple[Any, ...]]:
    """All orderings of the items, or of 0..n-1.

    >>> permutations("ab")
    <orderings of ['a', 'b']>
    """
    listed = _labels(items) if isinstance(items, int | Symbolic) else sequence(items, "the items")

    def build(supply: Supply) -> tuple[Any, ...]:
        _fix_length(supply, len(listed))
        left = list(listed)
        return tuple([left.pop(supply.choose(len(left))) for _ in listed])

    return Domain(lambda: f"orderings of {brief(list(listed))}", build)


def _fix_labels(supply: Supply, names: tuple[Any, ...], kind: str) -> None:
    supply.fix(f"{len(names)} {kind}{'s' * (len(names) != 1)}")


def multisets(labels: Iterable[T] | int, size: int | None = None) -> Domain[Multiset[Any]]:
    """Multisets over the labels, or over 0..n-1: with any counts, or of exactly this size.

    >>> multisets("ab"), multisets(2, 3)
    (<multisets over ['a', 'b']>, <multisets of size 3 over [0, 1]>)
    """
    if isinstance(labels, Symbolic) and size is None:
        counts = tuples(sizes(), cast("int", labels))
        return Domain(lambda: f"multisets over {labels} colours", counts.map(NumberedMultiset).build)
    names = _labels(labels)
    sizes(0 if size is None else size)  # it refuses what is no size

    def build(supply: Supply) -> Multiset[Any]:
        _fix_labels(supply, names, "colour")
        left: Size = size
        counts: list[Size] = []
        if left is not None and not isinstance(left, Symbolic):
            left = int(exact(left))
            supply.origin.bounded = True
        if not names and left is not None and left != 0:
            raise EmptyDomainError
        for i, x in enumerate(names):
            is_last = left is not None and i == len(names) - 1
            counts.append(left if is_last else sizes(0, left).build(supply.part(i, supply.named(x, i))))
            left = None if left is None else left - counts[-1]
        return Multiset.from_terms(zip(names, counts, strict=True))

    return Domain(
        lambda: f"multisets {'' if size is None else f'of size {size} '}over {brief(list(names))}", build
    )


def _any_dists(n: Any, *, closed: bool) -> Domain[Dist[Any]]:
    """Distributions on an unknown number of outcomes, as weights over their sum."""

    def build(supply: Supply) -> Dist[Any]:
        weights = supply.row(n, positives(closed=closed).build)
        if (scale := total(weights)) == 0:
            raise EmptyDomainError
        return Dist.from_formula(lambda i: weights[i] / scale, up_to(n - 1), check=False)

    return Domain(lambda: f"distributions {'on' if closed else 'with full support on'} {n} outcomes", build)


def dists(labels: Iterable[T] | int, *, closed: bool = False) -> Domain[Dist[Any]]:
    """Distributions with full support on the labels, or on 0..n-1; with any support if `closed`.

    >>> dists("ab")
    <distributions with full support on ['a', 'b']>
    """
    if isinstance(labels, Symbolic):
        return _any_dists(size(labels, "the number of labels"), closed=closed)
    names = _labels(labels)

    def build(supply: Supply) -> Dist[Any]:
        _fix_labels(supply, names, "outcome")
        subset = 2 ** len(names) - 1
        if not subset:
            raise EmptyDomainError
        subset = supply.face(subset) + 1 if closed and subset > 1 else subset
        support = [x for i, x in enumerate(names) if subset >> i & 1]
        chances = supply.part(hash(subset), supply.name).simplex(support[:-1]) if len(support) > 1 else []
        return Dist.from_terms(zip(support, [*chances, ONE - total(chances)], strict=True))

    return Domain(
        lambda: f"distributions {'on' if closed else 'with full support on'} {brief(list(names))}", build
    )


def _table(supply: Supply, names: tuple[Any, ...], values: Domain[T]) -> dict[Any, T]:
    return {x: values.build(supply.part(i, supply.named(x, i))) for i, x in enumerate(names)}


def channels(
    inputs: Iterable[Any] | int, outputs: Iterable[Any] | int, *, closed: bool = False
) -> Domain[Channel[Any, Any]]:
    """Channels whose rows are `dists(outputs, closed=closed)`.

    >>> channels(2, "ab")
    <channels from [0, 1] to distributions with full support on ['a', 'b']>
    """
    names, rows = _labels(inputs), dists(_labels(outputs), closed=closed)

    def build(supply: Supply) -> Channel[Any, Any]:
        _fix_labels(supply, names, "input")
        return Channel(_table(supply, names, rows))

    return Domain(lambda: f"channels from {brief(list(names))} to {rows.description}", build)


def predicates(labels: Iterable[T] | int, *, closed: bool = False) -> Domain[Predicate[Any]]:
    """Soft predicates on just these labels, with values in (0, 1), or in [0, 1] if `closed`.

    >>> predicates("ab")
    <predicates from ['a', 'b'] to (0, 1)>
    """
    names, values = _labels(labels), probabilities(closed=closed)

    def build(supply: Supply) -> Predicate[Any]:
        _fix_labels(supply, names, "outcome")
        return Predicate(_table(supply, names, values), names)

    return Domain(lambda: f"predicates from {brief(list(names))} to {values.description}", build)


def streams(domain: Domain[T] | list[T] | range) -> Domain[Stream[T]]:
    """Streams of arbitrary elements of a domain.

    >>> streams(probabilities())
    <streams of (0, 1)>
    """
    inner = as_domain(domain, "what a stream holds")
    return Domain(lambda: f"streams of {inner.description}", lambda supply: supply.stream(inner.build))


def _discount(supply: Supply) -> Number:
    return supply.part(0, "alpha").real(ZERO, ONE) if supply.face(2) else ZERO


def restaurants() -> Domain[CRP]:
    """`CRP` with 0 <= alpha < 1 and theta > -alpha.

    >>> restaurants()
    <restaurants with 0 <= alpha < 1, theta > -alpha>
    """

    def build(supply: Supply) -> CRP:
        alpha = _discount(supply)
        return CRP(alpha=alpha, theta=supply.part(1 + (alpha is ZERO), "theta").real(-alpha, None))

    return Domain(lambda: "restaurants with 0 <= alpha < 1, theta > -alpha", build)


def ordered_restaurants() -> Domain[OrderedCRP]:
    """`OrderedCRP` with 0 <= alpha < 1 and theta >= 0, not both 0.

    >>> ordered_restaurants()
    <ordered restaurants with 0 <= alpha < 1, theta >= 0>
    """

    def build(supply: Supply) -> OrderedCRP:
        alpha = _discount(supply)
        return OrderedCRP(
            alpha=alpha,
            theta=positives(closed=alpha is not ZERO).build(supply.part(1 + (alpha is ZERO), "theta")),
        )

    return Domain(lambda: "ordered restaurants with 0 <= alpha < 1, theta >= 0", build)
