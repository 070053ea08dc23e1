"""How a distribution is stored and read: ring elements over one total, or a closed form.

Nothing is reduced entry by entry until a probability is read.
"""

from __future__ import annotations

import sys
from abc import ABC, abstractmethod
from collections.abc import ItemsView, Iterable, Iterator, KeysView, ValuesView
from itertools import starmap
from typing import Any, TypeVar

from coalg.exact import ring
from coalg.exact.errors import InvalidTypeError, TooLargeError
from coalg.exact.inputs import sequence, twin
from coalg.exact.integers import all_lowest_terms
from coalg.exact.limits import current_limits, limits
from coalg.exact.obligations import Run, assume_nonzero, is_never_zero, opaque
from coalg.exact.polynomial import Poly, Ring
from coalg.exact.rational import ZERO, coprime
from coalg.exact.symbolic import Number, Symbolic, divided, gcd, ratio
from coalg.kets.ket import Gap, Ket, Term, elided, unhashable
from coalg.kets.order import ordered, sort_key

K = TypeVar("K")
Weights = dict[Any, Ring]
_MODULUS = sys.hash_info.modulus


class ClosedForm(ABC):
    """A law that can give one probability without building its table."""

    @abstractmethod
    def chance(self, outcome: Any) -> Number: ...

    @abstractmethod
    def table(self) -> tuple[Weights, Ring]:
        """All weights and their total. It checks the limits before it starts."""

    @abstractmethod
    def describe(self) -> str:
        """The call that makes it."""


def without_zeros(weights: Weights) -> Weights:
    return weights if all(weights.values()) else {x: w for x, w in weights.items() if w}


class Table(Ket[K, Number]):
    """The mapping side of `Dist`."""

    __slots__ = ("_form", "_hash", "_stored", "_values")
    brackets = "{}"
    _stored: tuple[dict[K, Ring], Ring] | None
    _form: ClosedForm | None
    _values: dict[K, Number] | None
    _hash: int

    def _table(self) -> tuple[dict[K, Ring], Ring]:
        """The weights and total, for a use that outcomes of probability 0 could not change."""
        if self._stored is None:
            assert self._form is not None
            weights, total = self._form.table()
            self._stored = without_zeros(weights), total
        return self._stored

    def _support(self) -> tuple[dict[K, Ring], Ring]:
        """The weights and total, for a use that relies on every stored outcome being possible."""
        stored = self._stored or self._table()
        if Run.active:
            for weight in stored[0].values():
                if isinstance(weight, Poly):
                    assume_nonzero(weight, "reading a support")
        return stored

    def _integers(self, purpose: str) -> tuple[dict[K, int], int]:
        """The table in integers, for a purpose that symbols cannot serve."""
        weights, total = self._table()
        if isinstance(total, Poly) or not ring.all_integers(weights.values()):
            for value in self.values():
                if isinstance(value, Symbolic):
                    value.needs_value(f"used for {purpose}")
            tops, total = ring.over_common_total(self.values())
            weights = dict(zip(self, tops, strict=True))
        return weights, total  # type: ignore[return-value]

    def _probabilities(self) -> dict[K, Number]:
        weights, total = self._support()
        if self._values is None:
            outcomes = ordered(weights)
            tops = [weights[x] for x in outcomes]
            if isinstance(total, int) and ring.all_integers(tops):
                values: list[Number] = list(starmap(coprime, all_lowest_terms(tops, total)))
            else:
                values = [ratio(top, total) for top in tops]
            self._values = dict(zip(outcomes, values, strict=True))
        return self._values

    def __getitem__(self, x: K) -> Number:
        try:
            if self._values is not None and (value := self._values.get(x)) is not None:
                return value
            if self._stored is not None and (weight := self._stored[0].get(x)):
                return ratio(weight, self._stored[1])
        except TypeError as error:
            raise unhashable([x]) or error from None
        if self._form is not None:
            return self._form.chance(x)
        weights, total = self._table()
        return ratio(weight, total) if (weight := weights.get(twin(x))) else ZERO

    def __contains__(self, x: Any) -> bool:
        if self._stored is not None and not Run.active and not unhashable([x]) and x in self._stored[0]:
            return True
        return bool(self[x])

    def __bool__(self) -> bool:
        return True

    def __len__(self) -> int:
        return len(self._support()[0])

    def __iter__(self) -> Iterator[K]:
        return iter(self._values if self._values and not Run.active else ordered(self._support()[0]))

    def keys(self) -> KeysView[K]:
        return KeysView(self)

    def values(self) -> ValuesView[Number]:
        return self._probabilities().values()

    def items(self) -> ItemsView[K, Number]:
        return self._probabilities().items()

    def support(self) -> tuple[K, ...]:
        """The possible outcomes, in order."""
        return tuple(self)

    @property
    def is_symbolic(self) -> bool:
        """Whether some probability depends on a symbol."""
        weights, total = self._table()
        if isinstance(total, int) and ring.all_integers(weights.values()):
            return False
        self._expose("asked whether it is symbolic")
        return any(isinstance(value, Symbolic) for value in self.values())

    def _expose(self, how: str) -> None:
        weights, total = self._table()
        if Run.active:
            for x in (total, *weights.values()):
                opaque(x, how)

    def weights(self) -> tuple[dict[K, Any], Any]:
        """Whole weights and their total, unreduced and in no fixed order; with symbols, polynomials."""
        if not self.is_symbolic:
            integers, whole = self._integers("weights")
            return integers.copy(), whole
        weights, total = self._table()
        return {x: ratio(w, 1) for x, w in weights.items()}, ratio(total, 1)

    def to_numpy(self, outcomes: Iterable[K] | None = None) -> Any:
        """The probabilities as floats: of the outcomes given, or of the support in order."""
        import numpy

        if outcomes is not None:
            return numpy.array([float(self[x]) for x in sequence(outcomes, "the outcomes")])
        weights, total = self._integers("an array of floats")
        return numpy.array([weights[x] / total for x in self])

    def to_pandas(self) -> Any:
        """A pandas Series of the exact probabilities, with tuples kept whole as its labels."""
        import pandas

        return pandas.Series(list(self.values()), pandas.Index(list(self), dtype=object, tupleize_cols=False))

    def __array__(self, dtype: Any = None, copy: Any = None) -> Any:
        """The probabilities of 0..n-1. Any other outcomes would be matched by position, unseen."""
        if list(self) != list(range(len(self))):
            raise InvalidTypeError("an array would lose the outcomes; use .to_numpy(), or .to_pandas()")
        return self.to_numpy().astype(dtype or float)

    __array_ufunc__ = None

    def __eq__(self, other: object) -> bool:
        if self is other or not isinstance(other, Table):
            return self is other
        (mine, a), (theirs, b) = self._table(), other._table()
        if a == b and mine == theirs:
            return True
        if not Run.active and (a == b or len(mine) != len(theirs)):
            return False
        common = gcd(a, b)
        a, b = divided(a, common), divided(b, common)
        gaps = (mine.get(x, 0) * b - theirs.get(x, 0) * a for x in (mine | theirs if Run.active else mine))
        if not Run.active:
            return not any(gaps)
        found = [gap for gap in gaps if gap]
        if found and not any(map(is_never_zero, found[:8])):
            assume_nonzero(found[0], "a test of equality")
        return not found

    def __hash__(self) -> int:
        if not hasattr(self, "_hash"):
            weights, total = self._table()
            if isinstance(total, int) and total % _MODULUS and ring.all_integers(weights.values()):
                # Python hashes a fraction as top/bottom modulo a prime, which needs no reducing.
                inverse = pow(total, -1, _MODULUS)
                hashes = [hash(hash(w) * inverse) for w in weights.values()]
            else:
                hashes = [hash(ratio(w, total)) for w in weights.values()]
            self._hash = hash(frozenset(zip(weights, hashes, strict=True)))
        return self._hash

    def _rank(self) -> Any:
        return [(sort_key(x), sort_key(-p)) for x, p in self.items()]

    def _glimpse(self, most: int) -> list[Term | Gap]:
        now = current_limits()
        try:
            with limits(outcomes=min(now.outcomes, 100_000), bytes=min(now.bytes, 2**24)):
                weights, total = self._support()
        except TooLargeError:
            assert self._form is not None
            return [Gap(f"<{self._form.describe()}: too large to show; look up an outcome with [ ]>")]
        return [x if type(x) is Gap else (x, ratio(weights[x], total)) for x in elided(list(self), most)]
