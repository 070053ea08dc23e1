"""Moments of a polynomial in the entries of a long row.

The function is run on a row of unknowns. They are kept sparse, since FLINT stores a power of every variable
in every term. The mean of a monomial depends only on its shape: which laws it takes to which powers.
"""

from __future__ import annotations

import math
import numbers
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from itertools import groupby, product
from typing import Any, NoReturn

from coalg.exact import ring
from coalg.exact.errors import InvalidTypeError
from coalg.exact.limits import check_size
from coalg.exact.polynomial import same
from coalg.exact.rational import Rational
from coalg.exact.real import Real
from coalg.exact.symbolic import Symbolic, exact, ratio
from coalg.kets.averages import numeric, observer
from coalg.shortcuts.families import Draws, Factors, InOrder
from coalg.shortcuts.totals import moments_of, of_both, of_copies

Monomial = tuple[int, ...]
"""Positions in order, each as often as its power."""
Terms = dict[Monomial, Any]
Shape = tuple[tuple[int, int], ...]
"""For each position in a monomial, the kind of its law and its power; sorted."""
_WHAT = "this polynomial in a row"


def _collected(pairs: Iterable[tuple[Any, Any]]) -> dict[Any, Any]:
    found: dict[Any, Any] = {}
    for key, c in pairs:
        found[key] = found[key] + c if key in found else c
    return found


def _times(first: Terms, second: Terms) -> Terms:
    check_size(_WHAT, len(first) * len(second))
    return _collected((tuple(sorted(a + b)), c * d) for a, c in first.items() for b, d in second.items())


def _power(terms: Terms, k: int) -> Terms:
    check_size(_WHAT, k * k)
    found: Terms = {(): 1}
    for _ in range(k):
        found = _times(found, terms)
    return found


class _Reading:
    """One run of a function on unknowns."""

    work = 0
    is_spoilt = False
    """Whether it did more than arithmetic, even if it caught the error."""


class _Entry:
    """A polynomial in a row: `own` terms, plus those `before`, so that a long sum copies nothing."""

    __slots__ = ("before", "own", "reading")

    def __init__(self, reading: _Reading, own: Terms, before: _Entry | None = None) -> None:
        self.reading, self.own, self.before = reading, own, before

    def terms(self) -> Terms:
        if self.before is not None:
            parts, link = [self.own], self
            while link.before is not None:
                parts.append((link := link.before).own)
            self.own, self.before = _collected(term for part in parts for term in part.items()), None
        self.reading.work += len(self.own)
        self._check(self.reading.work // 4)
        return self.own

    def _check(self, terms: int) -> None:
        was, self.reading.is_spoilt = self.reading.is_spoilt, True
        check_size(_WHAT, terms)
        self.reading.is_spoilt = was

    def refuse(self, *_: Any) -> NoReturn:
        self.reading.is_spoilt = True
        raise TypeError("this is no polynomial")

    __eq__ = __lt__ = __le__ = __gt__ = __ge__ = __bool__ = __hash__ = refuse
    __index__ = __float__ = __abs__ = __round__ = __floordiv__ = __mod__ = __divmod__ = refuse
    __rtruediv__ = __rfloordiv__ = __rmod__ = __rpow__ = __len__ = __getitem__ = refuse

    def __repr__(self) -> str:
        self.reading.is_spoilt = True
        return "an unknown entry"

    def read(self, x: Any) -> Terms:
        if isinstance(x, _Entry):
            return x.terms()
        c = observer(lambda y: y)(x) if isinstance(x, numbers.Number | Symbolic) else None
        return {(): c} if isinstance(c, int | Rational | Symbolic) else self.refuse()

    def __add__(self, other: Any) -> _Entry:
        return _Entry(self.reading, self.read(other), self)

    def __mul__(self, other: Any) -> _Entry:
        first, second = self.terms(), self.read(other)
        self._check(len(first) * len(second))
        return _Entry(self.reading, _times(first, second))

    __radd__, __rmul__ = __add__, __mul__

    def __pos__(self) -> _Entry:
        return self

    def __neg__(self) -> _Entry:
        return self * -1

    def __sub__(self, other: Any) -> _Entry:
        return self + _Entry(self.reading, {a: -c for a, c in self.read(other).items()})

    def __rsub__(self, other: Any) -> _Entry:
        return _Entry(self.reading, self.read(other)) - self

    def __truediv__(self, other: Any) -> _Entry:
        if isinstance(other, _Entry):
            self.refuse()
        return self.__mul__(exact(1) / self.read(other)[()])

    def __pow__(self, k: Any) -> _Entry:
        if not isinstance(k, int) or not 0 <= k <= 1000:
            self.refuse()
        return math.prod([self] * k, start=_Entry(self.reading, {(): 1}))


def agrees(ours: Any, theirs: Any) -> bool:
    """Whether a polynomial's value is the function's, which Python's `/` may have rounded."""
    return math.isclose(ours, theirs) if isinstance(theirs, Real) else bool(ours == theirs)


def polynomial_in(f: Any, examples: Sequence[tuple[Any, ...]]) -> Terms | None:
    """A function of a row, if it is one polynomial. It raises if the library refuses these unknowns' type."""
    reading = _Reading()
    try:
        value = f(tuple([_Entry(reading, {(i,): 1}) for i in range(len(examples[0]))]))
        terms = _Entry(reading, {}).read(value)
        # A function may treat an unknown and a number differently, as `isinstance` does.
        for row in examples:
            at = cache(lambda i, row=row: numeric(row[i]))
            if not agrees(sum(c * math.prod(map(at, a)) for a, c in terms.items()), observer(f)(row)):
                return None
    except Exception as error:  # whatever f cannot do on unknowns, it may still do on numbers
        if isinstance(error, InvalidTypeError):
            raise
        if not reading.is_spoilt and isinstance(error, NameError | IndexError | ZeroDivisionError):
            f(examples[0])  # a mistake that no value led to is better news than a refused table
        return None
    return None if reading.is_spoilt else terms


def _mean_in_order(draws: Draws, powers: Iterable[int]) -> Any:
    """E[prod X_i^(p_i)] over k different draws is N / (urn)_k, where N is a sum over their permutations.

    A cycle of c draws gives step^(c - 1) sum_x urn(x) x^(the sum of their powers).
    """
    times = Counter(powers)
    (n, urn, step), k = draws, times.total()
    if k > n and same(step, -1):
        return 0  # a covariance adds such a shape and takes it away again
    check_size(_WHAT, math.prod(math.comb(m + 2, 2) for m in times.values()) * 10)
    power_sum = cache(lambda p: sum(ratio(a) * numeric(x) ** p for x, a in urn.items() if a))
    found: dict[tuple[int, ...], Any] = {}
    for left in product(*[range(m + 1) for m in times.values()]):
        first = next((i for i, m in enumerate(left) if m), None)
        if first is None:
            found[left] = exact(1)
            continue
        others, found[left] = [m - (i == first) for i, m in enumerate(left)], 0
        for joined in product(*[range(m + 1) for m in others]):  # the rest of the first one's cycle
            ways = math.factorial(sum(joined)) * math.prod(map(math.comb, others, joined))
            power = sum(p * (j + (i == first)) for i, (p, j) in enumerate(zip(times, joined, strict=True)))
            rest = found[tuple([m - j for m, j in zip(others, joined, strict=True)])]
            found[left] += ways * ratio(step) ** sum(joined) * power_sum(power) * rest
    return found[tuple(times.values())] / ratio(ring.rising(sum(urn.values()), k, step))


class Means:
    """The moments of polynomials in one law's rows."""

    def __init__(self, family: Factors | InOrder) -> None:
        self._family, self._kinds = family, family.kinds
        self._of_shape: Callable[[Shape], Any]
        if isinstance(family, Factors):
            of_one = cache(lambda part: family.laws[part[0]].moment(part[1]))
            self._of_shape = lambda shape: math.prod(of_one(part) ** k for part, k in Counter(shape).items())
        else:
            self._of_shape = cache(lambda shape: _mean_in_order(family.draws, [p for _, p in shape]))

    def _shape(self, monomial: Iterable[int]) -> Shape:
        return tuple(sorted([(self._kinds[i], len([*same_])) for i, same_ in groupby(monomial)]))

    def _by_shape(self, terms: Terms) -> dict[Shape, Any]:
        return _collected((self._shape(a), c) for a, c in terms.items())

    def _total(self, shapes: dict[Shape, Any]) -> Any:
        return ring.add_all([c * self._of_shape(shape) for shape, c in shapes.items()])

    def covariance(self, f: Terms, g: Terms) -> Any:
        """First as if no two monomials shared a position; then a correction for each pair that does."""
        holding = defaultdict(list)
        for b in g:
            for i in set(b):
                holding[i].append(b)
        check_size(_WHAT, sum(len(holding[i]) for a in f for i in set(a)))
        shapes = {a: self._shape(a) for a in (*f, *g)}
        shared = _collected(
            ((shapes[a], shapes[b], self._shape(sorted(a + b))), c * g[b])
            for a, c in f.items()
            for b in {b for i in a for b in holding[i]}
        )
        parts = [(both, c) for (_, _, both), c in shared.items()]
        parts += [(tuple(sorted(s + t)), -c) for (s, t, _), c in shared.items()]
        if isinstance(self._family, Factors):
            return self._total(_collected(parts))
        first, second = self._by_shape(f), self._by_shape(g)
        parts += _times(first, second).items()  # type: ignore[arg-type]
        return self._total(_collected(parts)) - self._total(first) * self._total(second)

    def _of_a_sum(self, family: Factors, f: Terms, k: int) -> Any:
        """A linear function of independent entries has moments of any order, with no expansion."""
        alike = _collected(((family.kinds[a[0]], c), 1) for a, c in f.items() if a)
        own = cache(lambda kind: moments_of(family.laws[kind], k))
        check_size(_WHAT, k * k * (len(alike) + 20))
        found = [exact(f.get((), 0)) ** j for j in range(k + 1)]
        for (kind, c), n in alike.items():
            found = of_both(found, of_copies([c**j * m for j, m in enumerate(own(kind))], n))
        return found[k]

    def moment(self, f: Terms, k: int, *, central: bool = False) -> Any:
        if central:
            f = f | {(): f.get((), 0) - self.moment(f, 1)}
        if isinstance(self._family, Factors) and max(map(len, f), default=0) <= 1:
            return self._of_a_sum(self._family, f, k)
        low, high = _power(f, k // 2), _power(f, k - k // 2)
        return self.covariance(low, high) + math.prod(self._total(self._by_shape(g)) for g in (low, high))
