"""The sides of a claim as finite data: numbers, kets, lists, dicts and the prefixes of streams."""

from __future__ import annotations

import numbers
from collections.abc import Iterable, Iterator, Mapping, MappingView
from itertools import chain
from typing import Any, NamedTuple, cast

from coalg.exact.errors import InvalidTypeError, brief
from coalg.exact.expressions import is_sympy, simplest
from coalg.exact.inputs import sequence, whole
from coalg.exact.limits import check_size
from coalg.exact.polynomial import Ratio, Variable
from coalg.exact.symbolic import Symbolic, evaluate, ratio
from coalg.kets.chains import MarkovChain
from coalg.kets.channel import Channel
from coalg.kets.dist import Dist
from coalg.kets.ket import Ket
from coalg.kets.predicate import Predicate
from coalg.models.model import Model
from coalg.streams.infinite import InfiniteDist
from coalg.streams.stream import Colist, Stream


class Prefix(NamedTuple):
    """The first values of a stream."""

    values: list[Any]
    stream: Colist[Any]

    def __repr__(self) -> str:
        return repr(self.stream)


def is_number(x: Any) -> bool:
    return isinstance(x, numbers.Number | Symbolic) or is_sympy(x)


def _like(x: Any, other: Any) -> Any:
    """x in the other side's form, where a mathematician would identify the two."""
    if isinstance(x, Iterator | MappingView | range):
        x = sequence(chain([None], cast("Iterable[Any]", x)), "a side")[
            1:
        ]  # the filler lets an iterator be empty
    if isinstance(other, InfiniteDist) and isinstance(x, Dist):
        last = max(whole(i, "an outcome beside an InfiniteDist") for i in x)
        check_size("this distribution", last)
        return Stream.periodic([0], [x[i] for i in range(last + 1)])
    if isinstance(other, Colist) and is_number(x):
        return Stream.constant(x)
    if type(other) is Colist and isinstance(x, list | tuple) and x:
        return Colist.of(x)
    if isinstance(x, Predicate) and isinstance(other, Predicate) and x.domain and other.domain:
        return Predicate(x, {*x.domain, *other.domain})
    return x


def observed(x: Any, other: Any, depth: int, on: tuple[Any, ...] | None) -> Any:
    """One side, with streams read to this depth and functions applied to these inputs."""
    x = _like(x, other)
    if isinstance(x, Ket | str):
        return x
    if isinstance(x, InfiniteDist | Colist):
        stream = x.weights if isinstance(x, InfiniteDist) else x
        return Prefix([observed(y, None, depth, on) for y in stream.take(depth)], stream)
    if isinstance(x, Channel | Predicate | MarkovChain):
        inputs = on or (x.states if isinstance(x, MarkovChain) else x.domain)
        if inputs is None:
            raise InvalidTypeError(f"{brief(x)} has no finite domain; apply it, or give inputs with on=[...]")
        return {a: x(a) for a in inputs}
    if isinstance(x, Model):
        return observed({"kind": type(x).__name__} | x._parameters(), None, depth, on)
    if isinstance(x, Mapping):
        return {
            key: observed(y, other.get(key) if isinstance(other, dict) else None, depth, on)
            for key, y in x.items()
        }
    if isinstance(x, list | tuple):
        paired = isinstance(other, list | tuple) and len(other) == len(x)
        return [observed(y, other[i] if paired else None, depth, on) for i, y in enumerate(x)]
    return simplest(x) if is_sympy(x) and not x.is_Float else x


def is_rounded(x: Any) -> bool:
    """Whether an observed side holds a float or an mpmath number."""
    if isinstance(x, Prefix | dict):
        x = x.values if isinstance(x, Prefix) else list(x.values())
    if isinstance(x, list):
        return any(map(is_rounded, x))
    return (isinstance(x, numbers.Complex) and not isinstance(x, numbers.Rational)) or hasattr(x, "_mpf_")


def stream_pairs(left: Any, right: Any) -> Iterator[tuple[Prefix, Prefix]]:
    """The streams at matching places in two observed sides that agree."""
    if isinstance(left, Prefix) and isinstance(right, Prefix):
        yield left, right
    elif isinstance(left, list) and isinstance(right, list):
        for a, b in zip(left, right, strict=False):
            yield from stream_pairs(a, b)
    elif isinstance(left, dict) and isinstance(right, dict):
        for key in left.keys() & right.keys():
            yield from stream_pairs(left[key], right[key])


def specialises(generic: Any, concrete: Any, values: Mapping[Variable, Ratio]) -> bool:
    """Whether an observed symbolic side, at these values, is the side that was computed from numbers."""
    if isinstance(generic, Prefix) and isinstance(concrete, Prefix):
        pairs = zip(generic.values, concrete.values, strict=False)
        return all(specialises(a, b, values) for a, b in pairs)
    if isinstance(generic, list) and isinstance(concrete, list):
        return len(generic) == len(concrete) and all(
            map(specialises, generic, concrete, [values] * len(generic))
        )
    if isinstance(generic, dict) and isinstance(concrete, dict):
        return generic.keys() == concrete.keys() and all(
            specialises(generic[k], concrete[k], values) for k in generic
        )
    if isinstance(generic, Dist) and isinstance(concrete, Dist):
        weights, total = generic._table()
        scale = evaluate(ratio(total, 1), values)
        chances = {x: evaluate(ratio(w, 1), values) / scale for x, w in weights.items()}
        return {x: p for x, p in chances.items() if p != 0} == concrete.to_dict()
    return bool((evaluate(generic, values) if isinstance(generic, Symbolic) else generic) == concrete)
