"""Integer polynomials in named variables: the ring in which symbolic weights live.

A `Poly` is never constant; an operation with a constant result returns an `int`. So code written for
"ring elements" runs on both. Polynomials stay inside the library: their `==` and `bool` are about
form, and assume nothing about values.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Collection, Iterator, Mapping
from functools import lru_cache
from typing import TYPE_CHECKING, Any, TypeAlias

from coalg.exact.integers import capped_choose
from coalg.exact.limits import check_size

if TYPE_CHECKING:
    from coalg.exact.obligations import Run

Ring: TypeAlias = "int | Poly"
Ratio: TypeAlias = "tuple[Ring, Ring]"
_serials = itertools.count()


class Variable:
    """An indeterminate, equal only to itself, so that the library's own never capture a user's.

    One that belongs to a `Run` is an unknown. It is positive, unless it has a `meaning`: a quotient
    of polynomials in earlier unknowns.
    """

    __slots__ = ("meaning", "name", "original", "run", "serial", "whole")

    def __init__(self, name: str, run: Run | None = None, meaning: Ratio | None = None) -> None:
        self.name, self.run, self.meaning, self.serial = name, run, meaning, next(_serials)
        self.original: Any = None
        """The SymPy symbol, with its assumptions, that it was last made from."""
        self.whole = False
        """Whether it takes whole values only."""

    def poly(self) -> Poly:
        return Poly((self,), _context(1).gen(0))


Variables: TypeAlias = tuple[Variable, ...]


@lru_cache(maxsize=4096)
def _context(count: int) -> Any:
    # FLINT keeps every context for ever and takes ASCII names only, so its variables go by position.
    from flint import fmpz_mpoly_ctx

    return fmpz_mpoly_ctx.get(("x", count))


@lru_cache(maxsize=4096)
def _union(*groups: Variables) -> Variables:
    return tuple(sorted(set().union(*groups), key=lambda v: (v.name, v.serial)))


@lru_cache(maxsize=4096)
def _positions(old: Variables, new: Variables) -> dict[int, int]:
    place = {v: i for i, v in enumerate(new)}
    return {i: place[v] for i, v in enumerate(old)}


def _wrap(variables: Variables, raw: Any) -> Ring:
    if raw.is_constant():
        return int(raw.coefficient(0)) if len(raw) else 0
    return Poly(variables, raw)


def _lift(x: Ring, variables: Variables) -> Any:
    context = _context(len(variables))
    if isinstance(x, int):
        return context.constant(x)
    if x.variables == variables:
        return x.raw
    return x.raw.project_to_context(context, _positions(x.variables, variables))


def _spend(variables: Variables, terms: int, bits: int = 0) -> None:
    for run in {v.run for v in variables}:
        if run is not None:
            run.spend(terms)
    check_size("this polynomial", terms, bits)


def _most_terms(degrees: list[int], total_degree: int) -> int:
    used = [int(d) + 1 for d in degrees if d > 0]
    return min(math.prod(used), capped_choose(int(total_degree) + len(used), len(used)))


def _height(raw: Any) -> int:
    return int(sum(map(abs, raw.coeffs())).bit_length())


class Poly:
    """A polynomial that is not constant."""

    __slots__ = ("_degrees", "_hash", "raw", "variables")

    def __init__(self, variables: Variables, raw: Any) -> None:
        self.variables = variables
        self.raw = raw
        self._degrees: dict[Variable, int] | None = None
        self._hash: int | None = None

    def _with(self, other: Ring) -> tuple[Variables, Any, Any]:
        if isinstance(other, int):
            return self.variables, self.raw, other
        if self.variables == other.variables:
            return self.variables, self.raw, other.raw
        variables = _union(self.variables, other.variables)
        return variables, _lift(self, variables), _lift(other, variables)

    def __add__(self, other: Ring) -> Ring:
        variables, a, b = self._with(other)
        return _wrap(variables, a + b)

    def __sub__(self, other: Ring) -> Ring:
        variables, a, b = self._with(other)
        return _wrap(variables, a - b)

    def __rsub__(self, other: int) -> Poly:
        return Poly(self.variables, other - self.raw)

    def __neg__(self) -> Poly:
        return Poly(self.variables, -self.raw)

    def __mul__(self, other: Ring) -> Ring:
        if isinstance(other, int):
            return self if other == 1 else Poly(self.variables, self.raw * other) if other else 0
        variables, a, b = self._with(other)
        if (work := len(a) * len(b)) > 500:
            degrees = [i + j for i, j in zip(a.degrees(), b.degrees(), strict=True)]
            terms = min(work, _most_terms(degrees, a.total_degree() + b.total_degree()))
            _spend(variables, max(terms, work // 1000), _height(a) + _height(b) if terms > 20_000 else 0)
        return Poly(variables, a * b)

    __radd__ = __add__
    __rmul__ = __mul__

    def __pow__(self, n: int) -> Ring:
        raw = self.raw
        if n < 2:
            return self if n else 1
        if n > 4 or len(raw) > 4:
            check_size("this power", n)
            dense = _most_terms([n * d for d in raw.degrees()], n * raw.total_degree())
            _spend(self.variables, min(dense, capped_choose(len(raw) + n - 1, n)), n * _height(raw))
        return Poly(self.variables, raw**n)

    def __floordiv__(self, other: Ring) -> Ring:
        """Division that is known to be exact."""
        variables, a, b = self._with(other)
        return _wrap(variables, a / b)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Poly):
            return False
        _, a, b = self._with(other)
        return bool(a == b)

    def __hash__(self) -> int:
        if self._hash is None:
            self._hash = hash(int(self.raw(*[v.serial % 1009 + 2 for v in self.variables])))
        return self._hash

    def __bool__(self) -> bool:
        return True

    def __len__(self) -> int:
        return len(self.raw)

    def bit_length(self) -> int:
        """A rough size for estimates, in the place of an integer's."""
        return 16 * len(self.raw)

    def gcd(self, other: Ring) -> Ring:
        if isinstance(other, int):
            return math.gcd(int(self.raw.content()), other) if other else self
        variables, a, b = self._with(other)
        if len(a) + len(b) > 200:
            _spend(variables, len(a) + len(b))
        return _wrap(variables, a.gcd(b))

    def leads_negative(self) -> bool:
        return bool(self.raw.leading_coefficient() < 0)

    def degrees(self) -> dict[Variable, int]:
        """The variables that occur, each with its highest power."""
        if self._degrees is None:
            powers = map(int, self.raw.degrees())
            self._degrees = {v: d for v, d in zip(self.variables, powers, strict=True) if d > 0}
        return self._degrees

    def terms(self) -> Iterator[tuple[int, list[tuple[Variable, int]]]]:
        for exponents, c in self.raw.terms():
            yield int(c), [(v, int(e)) for v, e in zip(self.variables, exponents, strict=True) if e]

    def factors(self, *, at_any_cost: bool = False) -> tuple[int, list[tuple[Poly, int]]]:
        """The content and the irreducible factors with their powers. A huge polynomial is left whole."""
        if not at_any_cost and (len(self.raw) > 20_000 or self.raw.total_degree() > 500):
            return 1, [(self, 1)]
        if self.raw.total_degree() == 1:
            content = int(self.raw.content()) * (-1 if self.leads_negative() else 1)
            return content, [(Poly(self.variables, self.raw / content), 1)]
        from flint import fmpq_mpoly

        # Over the rationals, as python-flint 0.9 overflows when it sorts integer factors with long
        # coefficients. The factors still come back primitive, with integer coefficients.
        unit, factors = fmpq_mpoly(self.raw).factor()
        whole = (self.raw.context().from_dict({e: c.p for e, c in f.terms()}) for f, _ in factors)
        return int(unit), [
            (Poly(self.variables, f), int(n)) for f, (_, n) in zip(whole, factors, strict=True)
        ]

    def coefficients(self, among: Collection[Variable]) -> dict[tuple[int, ...], Ring]:
        """This as a polynomial in some variables: their powers, in the order given, to the coefficient."""
        places = [self.variables.index(v) if v in self.variables else None for v in among]
        groups: dict[tuple[int, ...], dict[tuple[int, ...], Any]] = {}
        for exponents, c in self.raw.terms():
            key = tuple(0 if i is None else int(exponents[i]) for i in places)
            groups.setdefault(key, {})[tuple(0 if i in places else e for i, e in enumerate(exponents))] = c
        context = self.raw.context()
        return {key: _wrap(self.variables, context.from_dict(terms)) for key, terms in groups.items()}

    def substitute(self, values: Mapping[Variable, Ratio]) -> Ratio:
        """The value when variables are replaced by quotients, all at once. It is not reduced."""
        degrees = self.degrees()
        if not any(v in values for v in degrees):
            return self, 1
        pairs = [values.get(v) or (v.poly(), 1) if v in degrees else (0, 1) for v in self.variables]
        if all(type(top) is int and type(bottom) is int for top, bottom in pairs):
            from flint import fmpq, fmpq_mpoly

            check_size(
                "this value", bits=sum(d * sum(x.bit_length() for x in values[v]) for v, d in degrees.items())
            )
            value = fmpq_mpoly(self.raw)(*(fmpq(*pair) for pair in pairs))  # type: ignore[arg-type]
            return int(value.p), int(value.q)
        if len(degrees) == 1 and len(self.raw) <= 2 and self.raw.total_degree() == 1:
            (top, bottom), (slope, *constant) = values[next(iter(degrees))], map(int, self.raw.coeffs())
            return slope * top + sum(constant) * bottom, bottom
        return self._compose(pairs)

    def _compose(self, pairs: list[Ratio]) -> Ratio:
        # One more variable for each distinct denominator makes the polynomial homogeneous in its group.
        groups: dict[Ring, list[int]] = {}
        for i, (_, bottom) in enumerate(pairs):
            if bottom != 1:
                groups.setdefault(bottom, []).append(i)
        terms = [(e, [sum(e[i] for i in g) for g in groups.values()], c) for e, c in self.raw.terms()]
        highest = [max(column) for column in zip(*(used for _, used, _ in terms), strict=True)]
        homogeneous = _context(len(pairs) + len(groups)).from_dict(
            {(*e, *(h - u for h, u in zip(highest, used, strict=True))): c for e, used, c in terms}
        )
        arguments = [top for top, _ in pairs] + list(groups)
        variables = _union(*(x.variables for x in arguments if isinstance(x, Poly)))
        raws = [_lift(x, variables) for x in arguments]
        powers = [int(d) for d in homogeneous.degrees()]
        sparse = len(terms) * math.prod(
            capped_choose(max(len(raw), 1) + d - 1, d) for raw, d in zip(raws, powers, strict=True)
        )
        if sparse > 500:
            rows = [[d * max(e, 0) for e in raw.degrees()] for raw, d in zip(raws, powers, strict=True)]
            degrees = [sum(column) for column in zip(*rows, strict=True)]
            total = homogeneous.total_degree() * max(raw.total_degree() for raw in raws)
            _spend(variables, min(sparse, _most_terms(degrees, total)))
        bottom = 1
        for x, h in zip(groups, highest, strict=True):
            bottom = bottom * x ** int(h)
        return _wrap(variables, homogeneous.compose(*raws, ctx=_context(len(variables)))), bottom

    def __reduce__(self) -> tuple[Any, ...]:
        from coalg.exact.obligations import opaque

        opaque(self, "pickled")
        return _restore, ([(c, [(v.name, e) for v, e in powers]) for c, powers in self.terms()],)


_named: dict[str, Variable] = {}


def named_variable(name: str) -> Variable:
    """The user's variable of this name."""
    return _named.get(name) or _named.setdefault(name, Variable(name))


def _restore(terms: list[tuple[int, list[tuple[str, int]]]]) -> Ring:
    variables = _union(tuple({named_variable(name) for _, powers in terms for name, _ in powers}))
    table = {tuple(dict(powers).get(v.name, 0) for v in variables): c for c, powers in terms}
    return _wrap(variables, _context(len(variables)).from_dict(table))


def variables_of(*values: Ring) -> set[Variable]:
    return {v for x in values if isinstance(x, Poly) for v in x.degrees()}


def substitute(x: Ring, values: Mapping[Variable, Ratio]) -> Ratio:
    return (x, 1) if isinstance(x, int) else x.substitute(values)


def coefficients(x: Ring, among: Collection[Variable]) -> dict[tuple[int, ...], Ring]:
    return {(0,) * len(among): x} if isinstance(x, int) else x.coefficients(among)
