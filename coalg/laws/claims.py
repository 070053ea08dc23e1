"""Claims: both sides as data, and the search for the first place where they disagree."""

from __future__ import annotations

import numbers
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

from coalg.exact.errors import InvalidTypeError, UndecidedError, brief
from coalg.exact.expressions import is_sympy, simplest
from coalg.exact.inputs import comparable, sequence, whole
from coalg.exact.polynomial import Ratio, Variable
from coalg.exact.symbolic import Symbolic, evaluate, ratio
from coalg.kets.chains import MarkovChain
from coalg.kets.channel import Channel
from coalg.kets.dist import Dist
from coalg.kets.ket import Ket
from coalg.kets.order import ordered
from coalg.kets.predicate import Predicate
from coalg.kets.text import Text
from coalg.models.model import Model
from coalg.streams.infinite import InfiniteDist
from coalg.streams.stream import Colist

TESTED_DEPTH = 24
"""How far tests compare streams when a claim is about all depths."""


class Difference(NamedTuple):
    where: str
    left: Any
    right: Any


class Prefix(NamedTuple):
    """The first values of a stream."""

    values: list[Any]
    stream: Colist[Any]


class Claim:
    """A relation between two sides.

    Streams are compared to `depth`, or at all depths if it is None. Channels and predicates with no
    finite domain are compared `on` the inputs given.
    """

    def __init__(
        self, left: Any, right: Any, *, depth: int | None = None, on: Iterable[Any] | None = None
    ) -> None:
        self.left, self.right = left, right
        self.depth = None if depth is None else whole(depth, "the depth", 1)
        self.on = None if on is None else sequence(on, "the inputs to compare on", ordered=False)

    def __bool__(self) -> bool:
        raise InvalidTypeError(
            "a claim is not true or false by itself; return it from a law, or use .holds()"
        )

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.left!r}, {self.right!r})"

    def holds(self) -> bool:
        """Whether it holds for these very values. Streams need a depth."""
        left, right = self.sides(TESTED_DEPTH)
        if self.depth is None and next(stream_pairs(left, right), None):
            raise UndecidedError("streams cannot be compared whole; give a depth, or state a law")
        return self.difference(left, right) is None

    def sides(self, depth: int) -> tuple[Any, Any]:
        """Both sides as finite data, with streams read to the claim's own depth or else to this one."""
        return self._observe(self.left, self.depth or depth), self._observe(self.right, self.depth or depth)

    def _observe(self, x: Any, depth: int) -> Any:
        if isinstance(x, Ket | str):
            return x
        if isinstance(x, InfiniteDist | Colist):
            stream = x.weights if isinstance(x, InfiniteDist) else x
            return Prefix([self._observe(y, depth) for y in stream.take(depth)], stream)
        if isinstance(x, Channel | Predicate | MarkovChain):
            finite = x.states if isinstance(x, MarkovChain) else x.domain
            if self.on is None and finite is None:
                raise InvalidTypeError(
                    f"{brief(x)} has no finite domain; apply it, or give inputs with on=[...]"
                )
            return {a: x(a) for a in (finite if self.on is None else self.on) or ()}
        if isinstance(x, Model):
            return {"kind": type(x).__name__} | self._observe(x._parameters(), depth)
        if isinstance(x, Mapping):
            return {key: self._observe(value, depth) for key, value in x.items()}
        if isinstance(x, list | tuple | range | Iterator):
            return [
                self._observe(y, depth) for y in (x if not isinstance(x, Iterator) else sequence(x, "a side"))
            ]
        return simplest(x) if is_sympy(x) else x

    def _relates(self, left: Any, right: Any) -> bool:
        raise NotImplementedError

    def difference(self, left: Any, right: Any, where: str = "") -> Difference | None:
        """The first place where two observed sides break the relation."""
        parts: Iterable[tuple[Any, Any, Any]]
        if isinstance(left, Prefix) and isinstance(right, Prefix):
            return self.difference(left.values, right.values, where)
        if isinstance(left, list) and isinstance(right, list):
            parts = [(i, a, b) for i, (a, b) in enumerate(zip(left, right, strict=False))]
            if len(left) != len(right):
                shorter = self.difference(left[: len(right)], right[: len(left)], where)
                return shorter or Difference(f"{where} length".strip(), len(left), len(right))
        elif isinstance(left, dict) and isinstance(right, dict):
            if left.keys() != right.keys():
                return Difference(f"{where} keys".strip(), ordered(left), ordered(right))
            parts = [(key, left[key], right[key]) for key in ordered(left)]
        elif isinstance(left, Ket) or isinstance(right, Ket):
            return self._ket_difference(left, right, where)
        else:
            left, right = comparable(left, right)
            return None if self._relates(left, right) else Difference(where, left, right)
        for key, a, b in parts:
            if found := self.difference(a, b, where):
                return found._replace(where=f"{where}[{Text().outcome(key)}]{found.where[len(where) :]}")
        return None

    def _ket_difference(self, left: Any, right: Any, where: str) -> Difference | None:
        kind: Any = type(left if isinstance(left, Ket) else right)
        left, right = (kind(x) if isinstance(x, str | dict) else x for x in (left, right))
        if type(left) is not type(right):
            return Difference(where, left, right)
        if isinstance(self, Equal) and left == right:
            return None
        for x in ordered({*left, *right}):
            if not self._relates(left[x], right[x]):
                return Difference(f"{where}|{Text().outcome(x)}>", left[x], right[x])
        return None


def _is_number(x: Any) -> bool:
    return isinstance(x, numbers.Number | Symbolic) or is_sympy(x)


def _sympy_sign(left: Any, right: Any) -> int:
    """The sign of left - right, for exact expressions."""
    import sympy

    gap = sympy.sympify(left) - sympy.sympify(right)
    if sympy.sympify(left) == sympy.sympify(right) or sympy.simplify(gap) == 0:
        return 0
    if gap.is_extended_positive or gap.is_extended_negative:
        return 1 if gap.is_extended_positive else -1
    raise UndecidedError(f"SymPy cannot compare {brief(left)} with {brief(right)}")


class Equal(Claim):
    """The two sides are equal: numbers, kets, channels, models, streams, or tuples and mappings of them."""

    def _relates(self, left: Any, right: Any) -> bool:
        if (is_sympy(left) or is_sympy(right)) and _is_number(left) and _is_number(right):
            return _sympy_sign(left, right) == 0
        return bool(left == right)


class AtMost(Claim):
    """left <= right, entry by entry. An inequality is only ever tested."""

    _strict = False

    def _relates(self, left: Any, right: Any) -> bool:
        if not (_is_number(left) and _is_number(right)):
            raise InvalidTypeError(f"an inequality needs numbers, not {brief(left)} and {brief(right)}")
        if is_sympy(left) or is_sympy(right):
            left, right = _sympy_sign(left, right), 0
        elif hasattr(left, "_mpf_") or hasattr(right, "_mpf_"):
            left, right = (
                x if hasattr(x, "_mpf_") else y.context.convert(x) for x, y in ((left, right), (right, left))
            )
        return bool(left < right if self._strict else left <= right)


class LessThan(AtMost):
    """left < right, entry by entry. An inequality is only ever tested."""

    _strict = True


def claims_of(result: Any) -> list[Claim]:
    """What a law's body returned or yielded, as a list of claims."""
    claims = list(result) if isinstance(result, list | tuple | Iterator) else [result]
    for claim in claims:
        if not isinstance(claim, Claim):
            raise InvalidTypeError(
                f"a law must return claims, such as Equal(left, right), not {brief(claim)}"
            )
    return claims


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
