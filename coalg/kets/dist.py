"""Finite probability distributions, and the monad that they form.

>>> coin = Dist("1/3|H> + 2/3|T>")
>>> coin.bind(dirac) == coin == dirac(coin).flatten()
True
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NoReturn, TypeVar

from coalg.exact import ring
from coalg.exact.errors import InvalidTypeError, InvalidValueError, ZeroDivisorError, brief
from coalg.exact.inputs import function, positive, probability, whole
from coalg.exact.limits import check_size
from coalg.exact.obligations import Run, assume_nonzero
from coalg.exact.polynomial import Ring
from coalg.exact.symbolic import divided, gcd, ratio, split
from coalg.kets.ket import distinct, is_labelled, pair, tally, terms_of
from coalg.kets.multiset import Multiset
from coalg.kets.predicate import PredicateLike
from coalg.kets.questions import Questions
from coalg.kets.table import ClosedForm, Weights, without_zeros

K = TypeVar("K")
L = TypeVar("L")
_new = object.__new__


class Dist(Questions[K]):
    """A distribution with finite support, from ket text or a mapping whose values add up to 1.

    It is an immutable mapping from its outcomes, in order, to exact numbers; any other outcome gives 0.

    >>> omega = Dist({"a": "1/4", "b": 0.75})
    >>> omega, omega["b"], omega["c"]
    (1/4|a> + 3/4|b>, 3/4, 0)
    """

    __slots__ = ()

    def __new__(cls, probabilities: str | Mapping[K, Any]) -> Dist[K]:
        if isinstance(probabilities, Dist):
            return probabilities
        return cls._read(*terms_of(probabilities, "Dist", "for equally likely outcomes, use uniform"))

    @staticmethod
    def _read(outcomes: list[K], probabilities: list[Any]) -> Dist[K]:
        weights, total = _weigh(outcomes, probabilities)
        if (found := sum(weights.values())) != total:
            raise InvalidValueError(
                f"probabilities must add up to 1, and these add up to {ratio(found, total)!r}; "
                "to scale them, use Dist.from_weights"
            )
        return from_table(weights, total)

    @staticmethod
    def from_weights(weights: str | Mapping[L, Any]) -> Dist[L]:
        """The distribution in proportion to weights that are 0 or more."""
        table, _ = _weigh(
            *terms_of(weights, "Dist.from_weights", "for a list, pass dict(enumerate(weights))")
        )
        dist = normalised(table, lambda: InvalidValueError("a distribution needs a weight that is not 0"))
        if not ring.all_integers(table.values()) and not Run.active:
            for p in dist.values():
                positive(p, "a probability")  # symbols may cancel and leave a negative number
        return dist

    def map(self, f: Callable[[K], L]) -> Dist[L]:
        """The law of f(x)."""
        weights, total = self._support()
        images = list(map(function(f, "what map applies"), weights))
        return from_table(without_zeros(tally(images, weights.values())), total)

    def bind(self, channel: Callable[[K], Dist[L]]) -> Dist[L]:
        """Draw x, then draw from channel(x). The same as `channel >> self`."""
        if hasattr(channel, "_push"):
            return channel._push(self)  # type: ignore[no-any-return]
        weights, total = self._support()
        function(channel, "what bind applies")
        return mixed(weights.values(), total, (checked(channel(x), x)._table() for x in weights))

    def __rrshift__(self, channel: Callable[[K], Dist[L]]) -> Dist[L]:
        return self.bind(channel)

    def __rshift__(self, other: object) -> NoReturn:
        raise InvalidTypeError("the channel goes on the left: write channel >> dist")

    def flatten(self: Dist[Dist[L]]) -> Dist[L]:
        """The mixture that a distribution over distributions describes."""
        weights, total = self._table()
        return mixed(weights.values(), total, [as_dist(x, "an outcome to flatten")._table() for x in weights])

    def __matmul__(self, other: Dist[L]) -> Dist[tuple[K, L]]:
        return tensor(self, other)

    def given(self, p: PredicateLike[K]) -> Dist[K]:
        """Condition on an event or a soft predicate."""
        weights, _ = self._support()
        values, _ = self._truths(p)
        return normalised(
            {x: w * v for (x, w), v in zip(weights.items(), values, strict=True) if v},
            lambda: ZeroDivisorError("cannot condition on a predicate whose probability is 0"),
        )

    def marginal(self, *positions: int) -> Dist[Any]:
        """The law of one part of outcomes that are tuples, or of the tuple of several parts."""
        places = [whole(i, "a position", None) for i in positions]

        def parts(x: Any) -> Any:
            if not isinstance(x, tuple) or not all(-len(x) <= i < len(x) for i in places):
                raise InvalidValueError(f"the outcome {brief(x)} is not a tuple with the positions {places}")
            return x[places[0]] if len(places) == 1 else tuple([x[i] for i in places])

        if not places:
            raise InvalidValueError("say which position to keep, as in marginal(0)")
        return self.map(parts)

    def disintegrate(self) -> tuple[Dist[Any], Any]:
        """Split a law of pairs into its first marginal and the Channel that gives the second part."""
        from coalg.kets.channel import Channel

        weights, total = self._support()
        rows: dict[Any, Weights] = {}
        for x, w in weights.items():
            first, second = pair(x)
            rows.setdefault(first, {})[second] = w
        channel: Any = Channel(
            {
                x: normalised(row, lambda: ZeroDivisorError("a first part has probability 0"))
                for x, row in rows.items()
            }
        )
        return from_table({x: sum(row.values()) for x, row in rows.items()}, total), channel

    def mutual_information(self, *, base: object = None, digits: int = 15) -> Any:
        """The divergence of a law of pairs from the product of its marginals."""
        first, second = self.map(lambda x: pair(x)[0]), self.marginal(1)
        return self.kl_divergence(first @ second, base=base, digits=digits)

    def convolve(self, other: Dist[Any]) -> Dist[Any]:
        """The law of the sum of two independent outcomes: numbers, multisets, tuples or strings."""
        from coalg.kets.sums import convolve

        return convolve(self, as_dist(other, "what is added"))

    def iid_sum(self, n: int) -> Dist[Any]:
        """The law of the sum of n independent copies."""
        from coalg.kets.sums import iid_sum

        return iid_sum(self, whole(n, "the number of copies"))

    def __reduce__(self) -> tuple[Any, ...]:
        return (from_form, (self._form,)) if self._form else (from_table, self._table())

    def __copy__(self) -> Dist[K]:
        return self

    def __deepcopy__(self, memo: Any) -> Dist[K]:
        return self


def from_table(weights: dict[K, Any], total: Ring) -> Dist[K]:
    """The trusted constructor: weights that are not 0 and add up to the total."""
    if type(total) is int and total < 0:  # what is left of a polynomial denominator
        weights, total = {x: -w for x, w in weights.items()}, -total
    dist: Dist[K] = _new(Dist)
    dist._stored, dist._form, dist._values = (weights, total), None, None
    return dist


def from_form(form: ClosedForm) -> Dist[Any]:
    dist: Dist[Any] = _new(Dist)
    dist._stored, dist._form, dist._values = None, form, None
    return dist


def _weigh(outcomes: list[Any], values: list[Any]) -> tuple[Weights, Ring]:
    check_size("this distribution", len(values))
    weights: list[Ring]
    total: Ring
    if set(map(type, values)) == {int} and min(values) >= 0:
        weights, total = values, 1
    else:
        weights, total = ring.over_common_total([positive(x, "a weight", strictly=False) for x in values])
    return without_zeros(tally(outcomes, weights)), total


def normalised(weights: Weights, impossible: Callable[[], Exception]) -> Dist[Any]:
    """The distribution in proportion to nonzero weights of one sign."""
    total: Ring = sum(weights.values())
    if total == 0:
        raise impossible()
    if Run.active:
        assume_nonzero(total, "normalising")
    return from_table(weights, total)


def trimmed(weights: Weights, total: Ring, before: Ring) -> Dist[Any]:
    """`from_table`, taking out a common factor whenever the total has doubled its length since `before`.

    Without this, totals could square at each step while the probabilities stay simple.
    """
    if (bits := total.bit_length()) > 256 and bits.bit_length() > before.bit_length().bit_length():
        common = total
        for w in weights.values():
            if (common := gcd(common, w)) == 1:
                return from_table(weights, total)
        return from_table({x: divided(w, common) for x, w in weights.items()}, divided(total, common))
    return from_table(weights, total)


def mixed(weights: Iterable[Ring], total: Ring, tables: Iterable[tuple[Weights, Ring]]) -> Dist[Any]:
    """The mixture of tables in the proportions weights/total."""
    rows, entries = [], 0
    outcomes: set[Any] = set()
    for row in tables:
        rows.append(row)
        entries += len(row[0])
        if entries > 20_000:
            outcomes.update(row[0])
            check_size("this mixture", max(len(outcomes), entries // 10))
    common = ring.lcm([t for _, t in rows])
    if (bits := total.bit_length() + common.bit_length()) * entries > 50_000:
        check_size("this mixture", len(outcomes.union(*[r for r, _ in rows])), bits)
    result: Weights = {}
    for weight, (table, row_total) in zip(weights, rows, strict=True):
        scale = weight if row_total == common else weight * divided(common, row_total)
        for y, w in table.items():
            if y in result:
                result[y] += scale * w
            else:
                result[y] = scale * w
    return trimmed(without_zeros(result), total * common, total)


def as_dist(x: Any, name: str) -> Dist[Any]:
    if type(x) is Dist:
        return x
    if (
        isinstance(x, Multiset)
        or not (isinstance(x, str) or is_labelled(x))
        or (isinstance(x, str) and "|" not in x)
    ):
        remedy = "; flrn turns a multiset into one" if isinstance(x, Multiset) else ""
        raise InvalidTypeError(f"{name} must be a Dist, not {brief(x)}{remedy}")
    return Dist(x)


def checked(row: Any, x: object) -> Dist[Any]:
    """What a channel returned at x, which must be a distribution."""
    if type(row) is not Dist:
        raise InvalidTypeError(
            f"a channel must return a Dist, and at {brief(x)} it returned {brief(row)}; "
            "for a plain function use map, or wrap its result in dirac"
        )
    return row


def dirac(x: K) -> Dist[K]:
    """The distribution that is certain of x."""
    return from_table({x: 1} if type(x) in (int, str) else tally([x], [1]), 1)


def uniform(outcomes: Iterable[K]) -> Dist[K]:
    """Equal chances for each item, so one that is listed twice is twice as likely.

    >>> uniform("HT"), uniform([1, 1, 2])
    (1/2|H> + 1/2|T>, 2/3|1> + 1/3|2>)
    """
    counts = distinct(outcomes, "the outcomes")
    if not counts:
        raise InvalidValueError("a uniform distribution needs at least one outcome")
    return from_table(counts, sum(counts.values()))


def bernoulli(r: object) -> Dist[int]:
    """1 with probability r, and otherwise 0."""
    top, bottom = split(probability(r))
    return from_table(without_zeros({0: bottom - top, 1: top}), bottom)


def tensor(*dists: Dist[Any]) -> Dist[Any]:
    """The law of a flat tuple of independent outcomes. `a @ b` is `tensor(a, b)`.

    >>> tensor(dirac("x"), bernoulli("1/3"), dirac("y"))
    2/3|(x, 0, y)> + 1/3|(x, 1, y)>
    """
    tables = [as_dist(d, "a factor of a tensor")._table() for d in dists]
    size = 1
    for table, _ in tables:
        size = min(size * len(table), 10**18)
    check_size("this tensor", size, sum([total.bit_length() + 64 for _, total in tables]))
    weights: list[Ring] = [1]
    for table, _ in tables:
        weights = [a * b for a in weights for b in table.values()]
    outcomes = itertools.product(*[table for table, _ in tables])
    return from_table(dict(zip(outcomes, weights, strict=True)), ring.product([total for _, total in tables]))
