"""Whether two values are equal, or in order: exactly, by certified decimals, or within a float's rounding."""

from __future__ import annotations

import math
import numbers
from collections import deque
from collections.abc import Callable, Mapping
from dataclasses import fields, is_dataclass
from fractions import Fraction
from functools import partial
from inspect import isroutine
from typing import Any

from coalg.exact.algebraic import expression
from coalg.exact.constants import constant_sign
from coalg.exact.errors import InvalidTypeError, InvalidValueError, UndecidedError, brief
from coalg.exact.floats import spacing
from coalg.exact.plain_numbers import is_float
from coalg.exact.polynomial import NEGATIVE, POSITIVE, ZERO
from coalg.exact.rational import Rational
from coalg.exact.real import Real, as_real
from coalg.exact.symbolic import Symbolic, exact
from coalg.exact.sympy_bridge import is_sympy
from coalg.kets.dist import Dist
from coalg.kets.distribution import Distribution
from coalg.kets.values import Model
from coalg.prover.core.terms import has_sign
from coalg.streams.coalgebra import Coalgebra
from coalg.streams.comparison import Comparison, Difference, Where, is_number, value_or_end
from coalg.streams.states import END
from coalg.streams.stream import Colist, Stream

_SLACK = Fraction(1, 10**9)
"""How far a computed float may be from its true value: absolutely, or above 1 in proportion."""
ROUNDED = "a side is a float, which is compared only to within its rounding"
TOO_CLOSE = "two irrational numbers agree to many digits, which shows nothing of the rest"


def is_infinite(x: Any) -> bool:
    if is_sympy(x):
        return x.is_infinite is True
    return not x.is_finite if isinstance(x, Real) else is_float(x) and abs(x) == math.inf


def is_rounded(x: Any) -> bool:
    if is_sympy(x):
        return any(atom.is_Float for atom in x.atoms())
    return (is_float(x) and not isinstance(x, Real)) or (
        isinstance(x, numbers.Complex) and not isinstance(x, numbers.Real)
    )


class Relation(Comparison):
    """right - left has one of these `signs`, at every entry. A float is exact only if it `is_typed`.

    Where it cannot tell, it finds no difference, and says why in `unsure`.
    """

    def __init__(
        self, signs: int, depth: int | None, on: tuple[Any, ...] | None, is_typed: Callable[[float], bool]
    ) -> None:
        super().__init__(depth, on)
        self.signs, self.is_typed = signs, is_typed
        self.unsure = ""
        self.saw_streams = False
        self.longest = 0
        """The greatest length of a stream that ended."""

    def plain(self, x: Any) -> Any:
        """A number of any library as an exact one, where it is one."""
        if isinstance(x, Real) or is_infinite(x) or (is_sympy(x) and not x.is_Rational and not x.is_Float):
            return x
        if is_rounded(x):
            return exact(x) if is_float(x) and self.is_typed(x) else x
        return exact(int(x) if isinstance(x, bool) else x)

    def numbers(self, left: Any, right: Any, where: Where) -> bool:
        if type(left) is type(right) is int:
            return has_sign(right - left, self.signs)  # type: ignore[arg-type]
        left, right = self.plain(left), self.plain(right)
        if is_infinite(left) or is_infinite(right):
            a, b = (float(x) if is_infinite(x) else 0 for x in (left, right))
            return self._allows((b > a) - (b < a))
        if is_rounded(left) or is_rounded(right):
            self.unsure = ROUNDED
            is_nan = any(is_rounded(x) and x != x for x in (left, right))
            return not is_nan and self._allows(_rounded_sign(left, right))
        if isinstance(left, Real) or isinstance(right, Real):
            sign = (_decimal(right) - _decimal(left)).sign()
        elif is_sympy(left) or is_sympy(right):
            sign = self._sympy_sign(*(x if is_sympy(x) else expression(x) for x in (left, right)))
        elif isinstance(gap := right - left, Symbolic) and gap.is_constant:
            sign = constant_sign(expression(gap))
        else:
            return bool(has_sign(gap, self.signs))
        self.unsure = self.unsure or TOO_CLOSE * (sign is None)
        return self._allows(sign)

    def _allows(self, sign: int | None) -> bool:
        """Whether right - left may have this sign. One that is not known breaks no relation."""
        return sign is None or bool(self.signs & (NEGATIVE, ZERO, POSITIVE)[sign + 1])

    def _sympy_sign(self, left: Any, right: Any) -> int | None:
        import sympy

        gap = right - left
        if gap.is_number:
            return constant_sign(gap, ordered=self.signs != ZERO)
        if self.signs == ZERO:
            # SymPy's simplification has no bound on its time, so a difference is looked for at one point.
            point = {
                x: sympy.Rational(3 + i, 17 + 6 * i) for i, x in enumerate(sorted(gap.free_symbols, key=str))
            }
            try:
                return constant_sign(gap.xreplace(point), ordered=False) or None
            except InvalidValueError:
                pass
        raise UndecidedError(
            f"SymPy's {brief(left)} and {brief(right)} cannot be compared; give each symbol a domain"
        )

    def others(self, left: Any, right: Any) -> bool:
        if isroutine(left) != isroutine(right):
            raise InvalidTypeError(
                f"a side is the function {brief(left if isroutine(left) else right)}; call it"
            )
        if left is not right and (_by_identity(left) or _by_identity(right)):
            self.unlike(left, right, ())
        if self.signs != ZERO:
            raise InvalidTypeError(f"an inequality needs numbers, not {brief(left)} and {brief(right)}")
        return super().others(left, right)

    def unlike(self, left: Any, right: Any, where: Where) -> Difference | None:
        kinds = type(left).__name__, type(right).__name__
        raise InvalidTypeError(
            f"a claim cannot compare the {kinds[0]} {brief(left)} with the {kinds[1]} {brief(right)}"
        )

    def dists(self, left: Dist[Any], right: Dist[Any], where: Where) -> Difference | None:
        return None if self.signs == ZERO and left == right else super().dists(left, right, where)

    def difference(self, left: Any, right: Any, where: Where = ()) -> Difference | None:
        if self.signs != ZERO:
            left, right = _as_long_as(left, right), _as_long_as(right, left)
        found = super().difference(left, right, where)
        if found and len(found.where) > len(where):
            pattern, key = found.where[len(where)]
            if _by_identity(keys := [found.left, found.right] if pattern == " keys" else [key]):
                raise InvalidTypeError(f"a claim cannot tell whether both sides hold {brief(keys[0])}")
        return found

    def prefixes(self, left: Colist[Any], right: Colist[Any], depth: int, where: Where) -> Difference | None:
        self.saw_streams = True
        found = super().prefixes(left, right, depth, where)
        if not found and not isinstance(left, Stream) and value_or_end(left, depth - 1) is END:
            self.longest = max(self.longest, len(left.take(depth)))
        return found


def _as_long_as(bound: Any, other: Any) -> Any:
    """A number that bounds a stream which may end, as a stream that ends with it."""
    is_bound = type(other) is Colist and (is_number(bound) or isinstance(bound, str))
    return other.map(lambda _: bound) if is_bound else bound


def _by_identity(x: Any) -> bool:
    """Whether x holds a function, a stream or the like, which `==` tells from an equal one."""
    if isinstance(x, Model):
        x = tuple(x.arguments().values())
    elif is_dataclass(x) and not isinstance(x, type):
        x = tuple(getattr(x, field.name) for field in fields(x))
    if isinstance(x, tuple | list | deque | set | frozenset | Mapping):
        return any(map(_by_identity, x))
    is_ours = isinstance(x, Distribution | Colist | Coalgebra)
    return (
        isroutine(x)
        or isinstance(x, partial)
        or (is_ours and all("__eq__" not in vars(kind) for kind in type(x).__mro__[:-1]))
    )


def _near(x: Any) -> Any:
    """A number to compare roughly. An exact one may be too large for a float."""
    if isinstance(x, Rational) or (is_sympy(x) and not x.is_real and x.is_number):
        return Fraction(x) if isinstance(x, Rational) else complex(x)
    return x if isinstance(x, complex) else Fraction(float(x))


def _rounded_sign(left: Any, right: Any) -> int | None:
    x, y = _near(left), _near(right)
    slack = max(_SLACK, *(16 * Fraction(spacing(z)) for z in (left, right)))  # NumPy has narrower floats
    return None if abs(x - y) <= slack * max(1, abs(x), abs(y)) else 1 if y.real > x.real else -1


def _decimal(x: Any) -> Real:
    x = exact(x) if is_sympy(x) else x
    found = x.approximate() if isinstance(x, Symbolic) else as_real(x)
    assert found is not None
    return found
