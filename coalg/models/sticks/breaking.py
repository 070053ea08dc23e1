"""Stick breaking and its inverse (Jacobs, *Stick Breaking, in Coalgebra & Probability*).

    sb(r0, r1, ...) = r0|0> + r1 (1 - r0)|1> + r2 (1 - r1)(1 - r0)|2> + ...

The inverse is the unfold of the coalgebra `shift`.

>>> stick_unbreak(stick_break(["1/2", "1/3", "1/4"]))
(1/2, 1/3, 1/4)
"""

from collections.abc import Iterable, Sequence
from typing import Any, TypeVar, overload

from coalg.defining import (
    DistLike,
    Plain,
    Size,
    as_dist,
    as_list,
    brief,
    definition,
    labels_of,
    probability,
    whole_or_none,
)
from coalg.exact.errors import InvalidTypeError, InvalidValueError
from coalg.exact.symbolic import Number
from coalg.kets.dist import Dist
from coalg.kets.sets import up_to
from coalg.prover.lists import length, product_of, tabulate
from coalg.streams.coalgebra import Coalgebra
from coalg.streams.infinite import InfiniteDist
from coalg.streams.stream import Colist

K = TypeVar("K")
_NO_LABELS = "an infinite stick has the outcomes 0, 1, 2, ..., and takes no labels"


@definition
def finite_stick(r: Sequence[Number]) -> Dist[int]:
    """Piece i is r_i times what the earlier breaks left. The last piece is all that is left."""

    def piece(i: Size) -> Any:
        return (r[i] if i < length(r) else 1) * product_of(up_to(i - 1), lambda j: 1 - r[j])

    return Dist.from_formula(piece, up_to(length(r)), check=False)


@overload
def stick_break(breaks: Colist[Any]) -> InfiniteDist: ...
@overload
def stick_break(breaks: Iterable[Plain]) -> Dist[int]: ...
@overload
def stick_break(breaks: Iterable[Plain], labels: Iterable[K]) -> Dist[K]: ...
def stick_break(breaks: Iterable[Plain], labels: Iterable[Any] | None = None) -> Dist[Any] | InfiniteDist:
    """Break off the proportion r0 of a stick, then r1 of what is left, and so on; each is from 0 to 1.

    n - 1 breaks give a distribution on 0..n-1, or on n labels. A stream gives an `InfiniteDist`,
    whose mass is 1 only if the breaks have a divergent sum or one of them is 1.

    >>> stick_break(["1/4", "4/9", "3/5"], "RGBY")
    1/4|B> + 1/3|G> + 1/4|R> + 1/6|Y>
    """
    if isinstance(breaks, Colist):
        if labels is not None:
            raise InvalidValueError(_NO_LABELS)
        return InfiniteDist.from_breaks(breaks)
    if isinstance(breaks, str) or callable(breaks):
        raise InvalidTypeError(f"the breaks must be a list of numbers or a Stream, not {brief(breaks)}")
    given = as_list(breaks, "the breaks")
    stick = finite_stick(tabulate(length(given), lambda i: probability(given[i], "a break")))
    if labels is None:
        return stick
    if len(names := labels_of(labels)) != (pieces := length(given) + 1):
        raise InvalidValueError(f"this stick needs one label for each piece: {pieces}, not {len(names)}")
    return stick.map(names.__getitem__)


def _pieces(omega: Dist[Any], labels: Iterable[Any] | None = None) -> Sequence[Number]:
    """The weights of a distribution with full support on these labels, in their order."""

    def numbered(x: object) -> bool:
        return (i := whole_or_none(x)) is not None and i >= 0

    def piece(x: object) -> Number:
        if (weight := omega[x]) == 0:
            raise InvalidValueError(
                f"there is a gap: the outcome {brief(x)} has probability 0, and all must be possible"
            )
        return weight

    support = as_list(omega.support(), "the outcomes")
    if labels is None:
        if not product_of(support, numbered):
            raise InvalidValueError(
                "these outcomes are not 0, 1, 2, ...; give their order, as in stick_unbreak(omega, 'RGB')"
            )
        return tabulate(length(support), piece)
    pieces = tuple(map(piece, order := labels_of(labels)))
    if len(order) < len(support):
        raise InvalidValueError(f"the labels leave out {brief(next(x for x in support if x not in order))}")
    return pieces


def _padded(pieces: Sequence[Number]) -> InfiniteDist:
    """A finite distribution among the infinite ones."""
    return InfiniteDist(lambda i: pieces[i] if i < length(pieces) else 0, check=False)


def _infinite_shift(omega: InfiniteDist) -> tuple[Number, InfiniteDist | None]:
    head = omega[0]
    if head == 1:
        raise InvalidValueError("shift is undefined on 1|0>, which leaves nothing to renormalise")
    if head == 0 or omega[1] == 0:
        raise InvalidValueError("there is a gap: shift needs weights that are not 0 until they add up to 1")
    if head + omega[1] == 1:
        return head, None
    return head, InfiniteDist(omega.weights.tail / (1 - head), check=False)


def _shift(omega: InfiniteDist | DistLike) -> tuple[Number, Any]:
    """Take off the first weight, move the rest down and renormalise: (omega(0), omega').

    It is defined on distributions on 0, 1, 2, ... that stay zero once they are zero, other than 1|0>.
    On r|0> + (1 - r)|1>, the shortest of them, it gives (r, None).

    >>> shift(stick_break(["1/2", "1/3"]))
    (1/2, 1/3|0> + 2/3|1>)
    """
    if isinstance(omega, InfiniteDist):
        return _infinite_shift(omega)
    return finite_shift(as_dist(omega, "what shift takes"))


@definition
def finite_shift(omega: Dist[int]) -> tuple[Number, Dist[int] | None]:
    """`shift` of a finite distribution, as one among the infinite ones."""
    pieces = _pieces(omega)
    head, rest = _infinite_shift(_padded(pieces))
    if rest is None:
        return head, None
    weights = tabulate(length(pieces) - 1, rest.__getitem__)
    return head, Dist.from_formula(weights.__getitem__, up_to(length(weights) - 1), check=False)


shift: Coalgebra[Any, Number] = Coalgebra(_shift)


@definition
def finite_breaks(omega: Dist[Any], labels: Sequence[Any] | None) -> tuple[Number, ...]:
    """The unfold of `shift`, which ends with one break fewer than there are pieces."""
    pieces = _pieces(omega, labels)
    return tabulate(length(pieces) - 1, shift.unfold(_padded(pieces)).__getitem__)


@overload
def stick_unbreak(omega: InfiniteDist) -> Colist[Number]: ...
@overload
def stick_unbreak(omega: DistLike, labels: Iterable[Any] | None = None) -> tuple[Number, ...]: ...
def stick_unbreak(omega: InfiniteDist | DistLike, labels: Iterable[Any] | None = None) -> Any:
    """The breaks that give omega: the unfold of `shift`.

    A finite distribution needs full support on 0..n-1, or on `labels` in the order of breaking.

    >>> stick_unbreak("1/4|R> + 1/4|G> + 1/2|B>", "RGB")
    (1/4, 1/3)
    """
    if not isinstance(omega, InfiniteDist):
        return finite_breaks(
            as_dist(omega, "what stick_unbreak takes"), None if labels is None else labels_of(labels)
        )
    if labels is not None:
        raise InvalidValueError(_NO_LABELS)
    return shift.unfold(omega)
