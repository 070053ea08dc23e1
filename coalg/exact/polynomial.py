"""Integer polynomials in named variables: the ring in which symbolic weights live.

A `Poly` is never constant; an operation with a constant result returns an `int`. So code written for
"ring elements" runs on both.

A variable is a user's symbol, which is an indeterminate, or it stands for a number and has a `Judge`.
Every `==`, truth test and hash of a polynomial goes to its judge. `same`, `is_zero` and `Form` are the
ways to ask about its form alone: a caller may rely on "yes" from them, and never on "no".
"""

from __future__ import annotations

import itertools
import math
from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator, Mapping
from functools import lru_cache
from typing import Any, TypeAlias

from coalg.exact.errors import InvalidValueError
from coalg.exact.integers import capped_choose
from coalg.exact.limits import check_size, fits

Ring: TypeAlias = "int | Poly"
Ratio: TypeAlias = "tuple[Ring, Ring]"

NEGATIVE, ZERO, POSITIVE = 1, 2, 4
"""Signs. A set of them is their sum."""
ANY_SIGN = NEGATIVE | ZERO | POSITIVE

_SCRATCH = 4
"""A product of long polynomials takes this many times its own length while it is worked out."""

next_serial = itertools.count(1).__next__


class Judge(ABC):
    """Who answers for variables that stand for numbers: a proof, or the arithmetic of constants."""

    serial = 0
    """Of several judges in one question, the latest answers."""

    @abstractmethod
    def holds(self, x: Ratio, signs: int) -> bool:
        """Whether a quotient has one of these signs."""

    @abstractmethod
    def allows(self, x: Ratio, signs: int) -> bool:
        """`holds`, for the check of a range, which a user's symbols are taken to pass."""

    def report(self, how: str, advice: str = "") -> None:  # noqa: B027
        """Hear of a use that depends on the value in a way that no question describes."""

    def spend(self, terms: int) -> None:  # noqa: B027
        """Hear of work on this many terms."""

    def apply(self, function: str, *arguments: Any) -> Any:
        """A "power", "rising", "choose", "log", "floor" or "index" of numbers; None if there is no such."""
        return None


class Variable:
    """An indeterminate, equal only to itself, so that the library's own never capture a user's."""

    __slots__ = ("judge", "name", "original", "relation", "serial", "whole")

    def __init__(self, name: str, judge: Judge | None = None, *, whole: bool = False) -> None:
        self.name, self.judge, self.serial = name, judge, next_serial()
        self.whole = whole
        """Whether it takes whole values only."""
        self.original: Any = None
        """The SymPy symbol or constant that it stands for."""
        self.relation: tuple[int, int] | None = None
        """(n, c) if its n-th power is the integer c."""

    def poly(self) -> Poly:
        return Poly((self,), _context(1).gen(0))

    def latex(self) -> str | None:
        """Its own LaTeX, if that is not its name's."""
        return None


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
def _namesakes(variables: Variables) -> bool:
    """Whether two SymPy symbols among these differ in their assumptions alone."""
    return any(
        a.name == b.name and not (a.judge or b.judge) and (a.original, b.original) != (None, None)
        for a, b in itertools.pairwise(variables)
        if {a, b} <= _users
    )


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


def _latest(variables: Collection[Variable]) -> Judge | None:
    found = None
    for v in variables:
        if v.judge is not None and (found is None or v.judge.serial > found.serial):
            found = v.judge
    return found


def _spend(variables: Variables, terms: int, bits: int = 0) -> None:
    if judge := _latest(variables):
        judge.spend(terms)
    check_size("this polynomial", terms, bits)


def _most_terms(degrees: list[int], total_degree: int) -> int:
    used = [int(d) + 1 for d in degrees if d > 0]
    return min(math.prod(used), capped_choose(int(total_degree) + len(used), len(used)))


def _height(raw: Any) -> int:
    return int(sum(map(abs, raw.coeffs())).bit_length())


def _share_a_factor(a: Any, b: Any) -> bool:
    """Whether two polynomials seem to, from their gcd in each variable alone, modulo a prime."""
    from flint import nmod_poly

    prime = 2**61 - 1
    point = [pow(37, 1009 + 17 * i, prime) for i in range(len(a.degrees()))]

    def along(raw: Any, i: int) -> Any:
        dense = [0] * (int(raw.degrees()[i]) + 1)
        for powers, c in raw.terms():
            others = [pow(point[j], int(e), prime) for j, e in enumerate(powers) if e and j != i]
            dense[int(powers[i])] += int(c) * math.prod(others)
        return nmod_poly([c % prime for c in dense], prime)

    shared = [i for i, both in enumerate(zip(a.degrees(), b.degrees(), strict=True)) if min(both) > 0]
    return any(along(a, i).gcd(along(b, i)).degree() > 0 for i in shared)


def _check_quotient(a: Any, b: Any) -> None:
    """Refuse a gcd whose cofactor may be huge, as (x**n - 1)/(x - 1) is: it fills the gaps between powers."""
    what, terms = "this quotient of polynomials", float(len(a))
    check_size(what, int(max(a.total_degree(), b.total_degree())))
    for powers, degree in zip(zip(*a.monoms(), strict=True), b.degrees(), strict=True):
        if degree > 0:
            terms = min(terms * int(max(powers) - min(powers) + 1) / len(set(powers)), 1e30)
    if not fits(terms, bits := _height(a)) and _share_a_factor(a, b):
        check_size(what, terms, bits)


class Poly:
    """A polynomial that is not constant."""

    __slots__ = ("_degrees", "_form", "_summands", "raw", "variables")

    def __init__(self, variables: Variables, raw: Any) -> None:
        self.variables = variables
        self.raw = raw
        self._summands: tuple[Poly, ...] = ()
        """What it is the sum of, until `raw` is first read. See `_postponed`."""
        self._degrees: dict[Variable, int] | None = None
        self._form: int | None = None

    def _with(self, other: Ring) -> tuple[Variables, Any, Any]:
        if isinstance(other, int):
            return self.variables, self.raw, other
        if self.variables == other.variables:
            return self.variables, self.raw, other.raw
        variables = _union(self.variables, other.variables)
        if _assumed and _namesakes(variables):
            _refuse_namesakes(self, other)
        return variables, _lift(self, variables), _lift(other, variables)

    def _postponed(self, other: Poly) -> Poly:
        """The sum with a polynomial that brings a new variable, and so cannot leave a constant.

        FLINT takes cubic time to add a variable, so a long sum of symbols is done by halves, when read.
        """
        x = Poly(_union(self.variables, other.variables), None)
        if _assumed and _namesakes(x.variables):
            _refuse_namesakes(self, other)
        x._summands = (*(self._summands or [self]), other)
        del x.raw
        return x

    def __getattr__(self, name: str) -> Any:
        if name != "raw":
            raise AttributeError(name)
        if summands := self._summands:  # another thread may have added them by now
            self.raw = _lift(_by_halves(summands), self.variables)
            self._summands = ()
        return object.__getattribute__(self, name)

    def __add__(self, other: Ring) -> Ring:
        if len(self.variables) > 24 and isinstance(other, Poly) and other.degrees().keys() - self.variables:
            return self._postponed(other)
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
            _spend(
                variables,
                max(terms, work // 1000),
                _SCRATCH * (_height(a) + _height(b)) if terms > 2000 else 0,
            )
        return Poly(variables, a * b)

    __radd__ = __add__
    __rmul__ = __mul__

    def __pow__(self, n: int) -> Ring:
        raw = self.raw
        if n < 2:
            return self if n else 1
        check_size("this power", n * int(raw.total_degree()))
        if n > 4 or len(raw) > 4:
            dense = _most_terms([n * d for d in raw.degrees()], n * raw.total_degree())
            _spend(self.variables, min(dense, capped_choose(len(raw) + n - 1, n)), n * _height(raw))
        return Poly(self.variables, raw**n)

    def __floordiv__(self, other: Ring) -> Ring:
        """Division that is known to be exact."""
        variables, a, b = self._with(other)
        return _wrap(variables, a / b)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, int | Poly) and not self - other

    def __bool__(self) -> bool:
        judge = judge_of(self)
        return judge is None or not judge.holds((self, 1), ZERO)

    def __hash__(self) -> int:
        report("hashed", self)
        return hash(Form(self))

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
        for x, y in ((a, b), (b, a)):
            if x.total_degree() > 40 and len(x) > 1 and len(y) > 1:
                _check_quotient(x, y)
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

        _spend(self.variables, len(self.raw))
        # Over the rationals, as python-flint 0.9 overflows when it sorts integer factors with long
        # coefficients. The factors still come back primitive, with integer coefficients.
        unit, factors = fmpq_mpoly(self.raw).factor()
        whole = (self.raw.context().from_dict({e: c.p for e, c in f.terms()}) for f, _ in factors)
        return int(unit), [
            (Poly(self.variables, f), int(n)) for f, (_, n) in zip(whole, factors, strict=True)
        ]

    def radical(self) -> Poly:
        """The polynomial with the same zeros, and no repeated factor or content."""
        result = self.raw.context().constant(1)
        for factor, _ in self.raw.factor_squarefree()[1]:
            result *= factor
        return Poly(self.variables, result)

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
        groups: dict[Form, list[int]] = {}
        for i, (_, bottom) in enumerate(pairs):
            if not same(bottom, 1):
                groups.setdefault(Form(bottom), []).append(i)
        terms = [(e, [sum(e[i] for i in g) for g in groups.values()], c) for e, c in self.raw.terms()]
        highest = [max(column) for column in zip(*(used for _, used, _ in terms), strict=True)]
        homogeneous = _context(len(pairs) + len(groups)).from_dict(
            {(*e, *(h - u for h, u in zip(highest, used, strict=True))): c for e, used, c in terms}
        )
        arguments = [top for top, _ in pairs] + [form.value for form in groups]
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
        check_size(
            "this value", sum(d * int(raw.total_degree()) for raw, d in zip(raws, powers, strict=True))
        )
        bottom = 1
        for form, h in zip(groups, highest, strict=True):
            bottom = bottom * form.value ** int(h)
        return _wrap(variables, homogeneous.compose(*raws, ctx=_context(len(variables)))), bottom

    def __reduce__(self) -> tuple[Any, ...]:
        raise TypeError("a Poly is pickled only as part of a Symbolic")


def _by_halves(summands: tuple[Poly, ...]) -> Poly:
    if len(summands) == 1:
        return summands[0]
    middle = len(summands) // 2
    variables, a, b = _by_halves(summands[:middle])._with(_by_halves(summands[middle:]))
    return Poly(variables, a + b)


def is_zero(x: Ring) -> bool:
    """Whether x is the zero polynomial. One that is not may still vanish."""
    return not isinstance(x, Poly) and x == 0


def same(a: Ring, b: Ring) -> bool:
    """Whether two polynomials are written alike. Two that are not may still have one value."""
    if isinstance(a, Poly) and isinstance(b, Poly):
        _, x, y = a._with(b)
        return bool(x == y)
    return not isinstance(a, Poly) and not isinstance(b, Poly) and a == b


class Form:
    """A ring element as a key, which compares by `same`."""

    __slots__ = ("value",)

    def __init__(self, value: Ring) -> None:
        self.value = value

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Form) and same(self.value, other.value)

    def __hash__(self) -> int:
        x = self.value
        if isinstance(x, int):
            return hash(x)
        if x._form is None:
            large = x.raw.total_degree() > 1000
            x._form = hash(int(x.raw(*[1 if large else v.serial % 1009 + 2 for v in x.variables])))
        return x._form


def judge_of(*values: Ring) -> Judge | None:
    """Who answers questions about these values; None if they hold only a user's symbols."""
    for x in values:
        if isinstance(x, Poly) and _latest(x.variables):
            return _latest(variables_of(*values))
    return None


def report(how: str, *values: Ring, advice: str = "") -> None:
    """Tell the judge of these values of a use that it cannot follow."""
    if judge := judge_of(*values):
        judge.report(how, advice)


_named: dict[str, Variable] = {}
_plain: dict[str, Variable] = {}
_assumed: dict[Any, Variable] = {}
_users: set[Variable] = set()


def named_variable(name: str) -> Variable:
    """The user's variable that was last made with this name, which text of that name stands for."""
    return _named.get(name) or user_variable(name)


def user_variable(name: str, assumed: Any = None) -> Variable:
    """The user's variable of this name: the plain one, or the one for a SymPy symbol with assumptions."""
    made = Variable(name)
    made.original = assumed
    found = _plain.setdefault(name, made) if assumed is None else _assumed.setdefault(assumed, made)
    _users.add(found)
    _named[name] = found
    return found


def variables_named(name: str) -> list[Variable]:
    """Every variable that the user has made with this name."""
    return [v for v in (_plain.get(name), *list(_assumed.values())) if v and v.name == name]


def _refuse_namesakes(a: Poly, b: Poly) -> None:
    for v, w in itertools.product(a.degrees(), b.degrees()):
        if v is not w and _namesakes((v, w)):
            raise InvalidValueError(
                f"two different symbols are named {v.name}, as SymPy tells symbols apart by their "
                "assumptions; use one of them throughout, or rename one"
            )


def from_terms(terms: Collection[tuple[int, Mapping[Variable, int]]]) -> Ring:
    """The polynomial with these coefficients and distinct powers."""
    variables = _union(tuple({v for _, powers in terms for v in powers}))
    table = {tuple(powers.get(v, 0) for v in variables): c for c, powers in terms}
    return _wrap(variables, _context(len(variables)).from_dict(table))


def variables_of(*values: Ring) -> set[Variable]:
    return {v for x in values if isinstance(x, Poly) for v in x.degrees()}


def substitute(x: Ring, values: Mapping[Variable, Ratio]) -> Ratio:
    return (x, 1) if isinstance(x, int) else x.substitute(values)


def coefficients(x: Ring, among: Collection[Variable]) -> dict[tuple[int, ...], Ring]:
    return {(0,) * len(among): x} if isinstance(x, int) else x.coefficients(among)
