"""Stick breaking and its inverse (Jacobs, *Stick Breaking, in Coalgebra & Probability*).

    sb(r0, r1, ...) = r0|0> + r1 (1 - r0)|1> + r2 (1 - r1)(1 - r0)|2> + ...

The inverse is the unfold of the coalgebra `shift`.

>>> stick_unbreak(stick_break(["1/2", "1/3", "1/4"]))
(1/2, 1/3, 1/4)
"""

from collections.abc import Iterable
from itertools import accumulate
from operator import sub
from typing import Any, TypeVar, overload

from coalg.exact import ring
from coalg.exact.errors import InvalidTypeError, InvalidValueError, brief
from coalg.exact.inputs import probability, sequence, whole_or_none
from coalg.exact.limits import check_size
from coalg.exact.polynomial import Ring
from coalg.exact.rational import ZERO
from coalg.exact.symbolic import Number, divided, ratio, split
from coalg.kets.dist import Dist, as_dist, from_table
from coalg.kets.ket import labels_of
from coalg.kets.table import without_zeros
from coalg.streams.coalgebra import Coalgebra
from coalg.streams.infinite import Base, InfiniteDist, valid_breaks
from coalg.streams.stream import Colist, Stream

K = TypeVar("K")


@overload
def stick_break(breaks: Colist[Any]) -> InfiniteDist: ...  # type: ignore[overload-overlap]
@overload
def stick_break(breaks: Iterable[Any]) -> Dist[int]: ...
@overload
def stick_break(breaks: Iterable[Any], labels: Iterable[K]) -> Dist[K]: ...
def stick_break(breaks: Iterable[Any], labels: Iterable[Any] | None = None) -> Dist[Any] | InfiniteDist:
    """Break off the proportion r0 of a stick, then r1 of what is left, and so on; each is from 0 to 1.

    n - 1 breaks give a distribution on 0..n-1, or on n labels. A stream gives an `InfiniteDist`,
    whose mass is 1 only if the breaks have a divergent sum or one of them is 1.

    >>> stick_break(["1/4", "4/9", "3/5"], "RGBY")
    1/4|B> + 1/3|G> + 1/4|R> + 1/6|Y>
    """
    if isinstance(breaks, Colist):
        if labels is not None:
            raise InvalidValueError("an infinite stick has the outcomes 0, 1, 2, ..., and takes no labels")
        return InfiniteDist._stick(valid_breaks(breaks))
    if isinstance(breaks, str) or callable(breaks):
        raise InvalidTypeError(f"the breaks must be a list of numbers or a Stream, not {brief(breaks)}")
    pairs = [split(probability(r, "a break")) for r in sequence(breaks, "the breaks")]
    outcomes = range(len(pairs) + 1) if labels is None else labels_of(labels)
    if len(outcomes) != len(pairs) + 1:
        raise InvalidValueError(
            f"this stick needs one label for each piece: {len(pairs) + 1}, not {len(outcomes)}"
        )
    check_size("this stick", len(outcomes), sum([bottom.bit_length() for _, bottom in pairs]))
    left = total = ring.product([bottom for _, bottom in pairs])
    pieces: list[Ring] = []
    for top, bottom in pairs:
        unit = divided(left, bottom)
        pieces.append(unit * top)
        left = unit * (bottom - top)
    return from_table(without_zeros(dict(zip(outcomes, [*pieces, left], strict=True))), total)


def _pieces(omega: Dist[Any], labels: Iterable[Any] | None) -> tuple[list[Ring], Ring]:
    """The weights of a distribution with full support on these labels, in their order."""
    weights, total = omega._support()
    order = range(len(weights)) if labels is None else labels_of(labels)
    if labels is None and not all((i := whole_or_none(x)) is not None and i >= 0 for x in weights):
        raise InvalidValueError(
            "these outcomes are not 0, 1, 2, ...; give their order, as in stick_unbreak(omega, 'RGB')"
        )
    for x in order:
        if x not in weights:
            raise InvalidValueError(
                f"there is a gap: the outcome {brief(x)} has probability 0, and all must be possible"
            )
    if len(order) < len(weights):
        raise InvalidValueError(f"the labels leave out {brief(next(x for x in weights if x not in order))}")
    return [weights[x] for x in order], total


def _padded(pieces: list[Ring], total: Ring) -> InfiniteDist:
    """A finite distribution among the infinite ones, for `shift` alone: it is not scaled to total 1."""
    columns = pieces, accumulate(pieces, sub, initial=total)
    weights, remainders = (Stream.periodic([ZERO], [ratio(x, 1) for x in column]) for column in columns)
    return InfiniteDist._view(Base(weights, remainders))


def _shift(omega: Any) -> tuple[Number, Any]:
    """Take off the first weight, move the rest down and renormalise: (omega(0), omega').

    It is defined on distributions on 0, 1, 2, ... that stay zero once they are zero, other than 1|0>.
    On r|0> + (1 - r)|1>, the shortest of them, it gives (r, None).

    >>> shift(stick_break(["1/2", "1/3"]))
    (1/2, 1/3|0> + 2/3|1>)
    """
    if not isinstance(omega, InfiniteDist):
        pieces, total = _pieces(as_dist(omega, "what shift takes"), None)
        head, more = _shift(_padded(pieces[:2], total))
        return head, more and from_table(dict(enumerate(pieces[1:])), total - pieces[0])
    first, second, whole, rest = omega._front()
    if first == whole:
        raise InvalidValueError("shift is undefined on 1|0>, which leaves nothing to renormalise")
    if not (first and second):
        raise InvalidValueError("there is a gap: shift needs weights that are not 0 until they add up to 1")
    return first / whole, omega._shifted() if rest else None


shift: Coalgebra[Any, Number] = Coalgebra(_shift)


@overload
def stick_unbreak(omega: InfiniteDist) -> Colist[Number]: ...
@overload
def stick_unbreak(omega: Dist[K], labels: Iterable[K] | None = None) -> tuple[Number, ...]: ...
def stick_unbreak(omega: Any, labels: Iterable[Any] | None = None) -> Any:
    """The breaks that give omega: the unfold of `shift`.

    A finite distribution needs full support on 0..n-1, or on `labels` in the order of breaking.
    """
    if isinstance(omega, InfiniteDist):
        if labels is not None:
            raise InvalidValueError("an infinite stick has the outcomes 0, 1, 2, ..., and takes no labels")
        return shift.unfold(omega)
    pieces, total = _pieces(as_dist(omega, "what stick_unbreak takes"), labels)
    return tuple(shift.unfold(_padded(pieces, total))) if len(pieces) > 1 else ()
