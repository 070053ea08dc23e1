"""Claims: both sides as data, and the search for the first place where they disagree."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from coalg.exact.errors import InvalidTypeError, InvalidValueError, UndecidedError, brief
from coalg.exact.expressions import is_sympy
from coalg.exact.inputs import comparable, sequence, whole
from coalg.exact.reals import contexts
from coalg.kets.ket import Ket
from coalg.kets.order import ordered
from coalg.kets.text import Text
from coalg.laws.sides import Prefix, is_number, is_rounded, observed, stream_pairs

TESTED_DEPTH = 24
"""How far tests compare streams when a claim is about all depths."""


class Difference(NamedTuple):
    where: str
    left: Any
    right: Any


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

        if self.on == ():
            raise InvalidValueError("a claim compared on no inputs claims nothing")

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
        reach = self.depth or depth
        return observed(self.left, self.right, reach, self.on), observed(
            self.right, self.left, reach, self.on
        )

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
        elif left is None or right is None:
            return None if left is right else Difference(where, left, right)
        elif isinstance(left, Ket) or isinstance(right, Ket):
            return self._ket_difference(left, right, where)
        elif isinstance(left, list | dict | Prefix) or isinstance(right, list | dict | Prefix):
            raise _incomparable(left, right)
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
            raise _incomparable(left, right)
        if isinstance(self, Equal) and left == right:
            return None
        for x in ordered({*left, *right}):
            if not self._relates(left[x], right[x]):
                return Difference(f"{where}|{Text().outcome(x)}>", left[x], right[x])
        return None


def _incomparable(left: Any, right: Any) -> InvalidTypeError:
    names = [type(x.stream if isinstance(x, Prefix) else x).__name__ for x in (left, right)]
    return InvalidTypeError(
        f"a claim cannot compare the {names[0]} {brief(left)} with the {names[1]} {brief(right)}"
    )


def _rounded_sign(left: Any, right: Any) -> int:
    """The sign of left - right, or 0 if rounding could explain the difference."""
    work, _ = contexts(max(getattr(getattr(x, "context", None), "dps", 15) for x in (left, right)))
    digits = min(getattr(getattr(x, "context", None), "dps", 15) for x in (left, right) if is_rounded(x))
    a, b = (work.convert(x.evalf(work.dps) if is_sympy(x) else x) for x in (left, right))
    slack = work.mpf(10) ** (3 - digits) * (min(abs(a), abs(b)) or 1)
    return 0 if a == b or abs(a - b) <= slack < work.inf else 1 if a > b else -1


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
        if is_number(left) and is_number(right):
            if is_rounded([left, right]):
                return _rounded_sign(left, right) == 0
            if is_sympy(left) or is_sympy(right):
                return _sympy_sign(left, right) == 0
        return bool(left == right)


class AtMost(Claim):
    """left <= right, entry by entry. An inequality is only ever tested."""

    _strict = False

    def _relates(self, left: Any, right: Any) -> bool:
        if not (is_number(left) and is_number(right)):
            raise InvalidTypeError(f"an inequality needs numbers, not {brief(left)} and {brief(right)}")
        if is_rounded([left, right]):
            return _rounded_sign(left, right) <= 0
        if is_sympy(left) or is_sympy(right):
            left, right = _sympy_sign(left, right), 0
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
