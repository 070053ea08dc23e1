"""Terms of unknown size, in normal form: powers, factorials, logarithms and whole parts.

Each is a rational function of new unknowns, such as r**n and gamma(a + n). One is made only where its
function is defined, and terms whose arguments are a whole number apart share one unknown. So two
expressions with one normal form are equal; the converse is never used.
"""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Hashable
from typing import Any, NamedTuple

from coalg.exact import ring
from coalg.exact.errors import InvalidValueError, ZeroDivisorError
from coalg.exact.inputs import is_whole
from coalg.exact.integers import prime_powers
from coalg.exact.polynomial import NEGATIVE, POSITIVE, ZERO, Form, Poly, Ring, Variable, from_terms
from coalg.exact.polynomial_text import write
from coalg.exact.rational import ONE, Rational, Whole
from coalg.exact.symbolic import (
    Change,
    Number,
    Symbolic,
    evaluate,
    exact,
    number,
    ratio,
    split,
    symbol_for,
    variables_in,
)
from coalg.prover.core.doubts import NotShownError
from coalg.prover.core.ranges import Bound, bounded, plain
from coalg.prover.core.run import Run, owner
from coalg.prover.core.unknowns import NONNEGATIVE, NONPOSITIVE, NONZERO, Condition, Kind, Unknown

_NEAR = 200
"""How far apart two arguments may be and still share an unknown."""


def form_of(*values: Number | int) -> tuple[Form, ...]:
    return tuple(Form(part) for x in values for part in split(x))


def condition(x: Number | int, signs: int) -> Condition:
    top, bottom = split(x)
    return Condition(top if signs in (ZERO, NONZERO) or isinstance(bottom, int) else top * bottom, signs)


def grouped(text: str) -> str:
    return text if re.fullmatch(r"\\?[\w\[\]]+(_\{\w+\})?", text) else f"({text})"


def term(
    run: Run,
    kind: Kind,
    arguments: tuple[Number, ...],
    facts: Callable[[Run, Unknown], object],
    *,
    whole: bool = False,
) -> Number:
    """The unknown for a function's value. When it is first made, `facts` records what is known of it."""
    home = owner(run, *arguments)
    key = kind.key, form_of(*arguments)
    if key not in home.case.made:
        name = kind.written([write(*split(x)) for x in arguments], latex=False)
        home.case.made[key] = unknown = Unknown(name, home, whole=whole, kind=kind, arguments=arguments)
        facts(home, unknown)
    return home.value(home.case.made[key])


def _positive(run: Run, unknown: Unknown) -> None:
    bounded(run, unknown, 0, None, closed=False)


class Function(NamedTuple):
    """A `Kind` with a fixed meaning."""

    key: str
    apply: Callable[..., Number]
    text: str
    latex: str

    def written(self, arguments: list[str], *, latex: bool) -> str:
        return (self.latex if latex else self.text).format(*arguments, *map(grouped, arguments))


def whole_part(x: Number) -> tuple[Number, int]:
    """x as a base and a whole number. Values that are a whole number apart have the same base."""
    top, bottom = split(x)
    lead, powers = next(bottom.terms()) if isinstance(bottom, Poly) else (bottom, [])
    terms = top.terms() if isinstance(top, Poly) else [(top, [])]
    offset = next((c for c, own in terms if own == powers), 0) // lead
    return x - offset, offset


def _factors(x: Number) -> tuple[int, list[tuple[Number, int]]]:
    """A nonzero value's constant sign, and its primes and irreducible factors with their powers."""
    sign, found = 1, []
    for part, direction in zip(split(x), (1, -1), strict=True):
        content, factors = (part, []) if isinstance(part, int) else part.factors()
        sign = -sign if content < 0 else sign
        found += [(ratio(p), n * direction) for p, n in prime_powers(abs(content))]
        found += [(ratio(f), n * direction) for f, n in factors]
    return sign, found


def _power_facts(run: Run, unknown: Unknown) -> None:
    (base, exponent), x = unknown.arguments, symbol_for(unknown)
    if not isinstance(base, Symbolic) and base == -1:
        unknown.relation = 2, 1
        run.case.add(condition(x - 1, ZERO), condition(x + 1, ZERO))
    elif not run.entails(base, POSITIVE):
        run.case.add(condition(x, NONZERO))
    else:
        _positive(run, unknown)
        side = 1 if run.entails(base - 1, NONNEGATIVE) else -1 if run.entails(base - 1, NONPOSITIVE) else 0
        if side:
            run.case.add(condition(exponent, NEGATIVE), condition(side * (x - 1), NONNEGATIVE))
            run.case.add(condition(exponent, NONPOSITIVE), condition(side * (x - base), NONNEGATIVE))


def _atomic_power(run: Run, base: Number, exponent: Number) -> Number:
    """base**exponent for a whole exponent, with one unknown for each monomial in it."""
    top, bottom = split(exponent)
    sign = not isinstance(base, Symbolic) and base == -1
    parts: list[tuple[int, Ring, Ring]]
    if isinstance(top, Poly) and bottom == 1:
        parts = [(c, from_terms([(1, dict(powers))]) if powers else 1, 1) for c, powers in top.terms()]
    else:
        rest, offset = whole_part(exponent)
        parts = [(offset, 1, 1), *([(1, *split(rest))] if isinstance(rest, Symbolic) else [])]
    result: Number = ONE
    for c, above, below in parts:
        c = c % 2 if sign else c
        if abs(c) > 50 * _NEAR or (abs(c) > _NEAR and isinstance(base, Symbolic) and isinstance(above, int)):
            c, above = (1 if c > 0 else -1), abs(c) * above
        elif isinstance(above, int):
            result *= base**c
            continue
        whole = sign or (is_whole(base) and run.entails(ratio(above, below), NONNEGATIVE))
        if c:
            result *= term(run, _POWER, (base, ratio(above, below)), _power_facts, whole=whole) ** c
    return result


def power(run: Run, base: Number, exponent: Number) -> Number | None:
    if not is_whole(exponent):
        return None
    if not isinstance(exponent, Symbolic) and abs(exponent) <= _NEAR:
        return base**exponent.numerator
    if base == 0:
        if exponent < 0:
            raise ZeroDivisorError("division by zero")
        return exact(int(exponent == 0))
    sign, factors = _factors(base)
    result: Number = ONE
    for factor, n in factors:
        if run.entails(factor, NEGATIVE):
            factor, sign = -factor, -sign if n % 2 else sign
        result *= _atomic_power(run, factor, exponent) ** n
    return result * _atomic_power(run, -ONE, exponent) if sign < 0 else result


def _run_of_factors(x: Number, k: int) -> Number:
    """Gamma(x + k) / Gamma(x)."""
    return ring.multiply_all([x + i for i in range(k)]) if k >= 0 else 1 / _run_of_factors(x + k, -k)


def gamma(run: Run, x: Number) -> Number:
    if not x > 0:
        raise InvalidValueError("the Gamma function is used only on positive numbers")
    base, offset = whole_part(x)
    if isinstance(x, Rational) and x.denominator == 1 and offset <= 25 * _NEAR:
        return exact(math.factorial(offset - 1))
    if abs(offset) > _NEAR:
        base, offset = x, 0
    home, key = owner(run, x), ("anchor of gamma", form_of(base))
    if key not in home.case.made:
        home.case.made[key] = next(
            (k for k in (0, 1) if k >= offset or run.entails(base + k, POSITIVE)), offset
        )
    anchor = base + home.case.made[key]
    value = term(run, _GAMMA, (anchor,), _positive, whole=is_whole(anchor))
    # Both ends are positive, and so is every factor between them.
    return value * _run_of_factors(anchor, offset - home.case.made[key])


def rising(run: Run, x: Number, k: Number, step: Number = ONE) -> Number:
    """x (x + step) ... with k factors, for a whole k from 0 up."""
    if not isinstance(k, Symbolic) and k <= _NEAR:
        return ring.multiply_all([x + i * step for i in range(k.numerator)])
    if step == 0:
        return _defined(power(run, x, k))
    x = x / step
    scale = _defined(power(run, step, k))
    if run.entails(x + k - 1, NEGATIVE) or not x > 0:
        if x + k - 1 < 0:
            return scale * _atomic_power(run, -ONE, k) * gamma(run, 1 - x) / gamma(run, 1 - x - k)
        if k == 0:
            return ONE
        if not is_whole(x):
            run.give_up(
                "the factors of a rising factorial of unknown length change sign", "keep them positive"
            )
        return exact(0)
    return scale * gamma(run, x + k) / gamma(run, x)


def _defined(x: Number | None) -> Number:
    if x is None:
        raise NotShownError
    return x


def _log_facts(run: Run, unknown: Unknown) -> None:
    (argument,), x = unknown.arguments, symbol_for(unknown)
    if isinstance(argument, Rational):
        near = round(argument.log() * 10**9)
        bounded(run, unknown, Rational(near - 1, 10**9), Rational(near + 1, 10**9), closed=False)
    else:
        run.case.add(condition(argument - 1 - x, NONNEGATIVE))
        run.case.add(condition(argument * x - argument + 1, NONNEGATIVE))


def log(run: Run, x: Number) -> Number:
    if not x > 0:
        raise InvalidValueError("only a positive number has a logarithm")
    logs = [n * term(run, _LOG, (abs(factor),), _log_facts) for factor, n in _factors(x)[1]]
    return ring.add_all(logs)


def _floor_facts(run: Run, unknown: Unknown) -> None:
    rest = unknown.arguments[0] - symbol_for(unknown)
    run.case.add(condition(rest, NONNEGATIVE))
    run.case.add(condition(rest - 1, NEGATIVE))


def floor(run: Run, x: Number) -> Number:
    if not isinstance(x, Symbolic):
        return exact(math.floor(x))
    top, bottom = split(x)
    taken: Number = exact(0)
    if isinstance(top, Poly) and isinstance(bottom, int):
        wholes = [(c // bottom, dict(ps)) for c, ps in top.terms() if all(v.whole for v, _ in ps)]
        taken = ratio(from_terms([(c, ps) for c, ps in wholes if c]))
    rest = x - taken
    base, _ = whole_part(rest * split(rest)[1]) if isinstance(bottom, int) else (rest, 0)
    if isinstance(bottom, int) and is_whole(exactly := base / split(rest)[1]):
        return taken + exactly + math.floor(rest - exactly)
    return taken + term(run, _FLOOR, (rest,), _floor_facts, whole=True)


def index(run: Run, x: Number) -> int | None:
    """The value of a whole unknown that has few: a case for each."""
    if not is_whole(x):
        return None
    ends = []
    for side in (1, -1):
        if not run.entails(1024 - side * x, NONNEGATIVE):
            return None
        low, high = -1025, 1024
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (low, middle) if run.entails(middle - side * x, NONNEGATIVE) else (middle, high)
        ends.append(side * high)
    found = next((k for k in range(ends[1], ends[0] + 1) if x == k), None)
    return owner(run, x).abandon() if found is None else found


class Entry(NamedTuple):
    """A number in the elements of an arbitrary stream or list. Its arguments are positions, then bounds."""

    key: Hashable
    name: str
    whole: bool
    ends: tuple[bool, bool]
    """Whether it has a lower and an upper bound."""

    def apply(self, run: Run, *arguments: Number) -> Number:
        count = len(arguments) - sum(self.ends)
        given = iter(arguments[count:])
        low, high = (next(given) if end else None for end in self.ends)

        def facts(home: Run, unknown: Unknown) -> None:
            bounded(home, unknown, low, high, closed=self.whole)

        if (known := run.root.case.scratch.get(Entry)) is not None:
            return exact(known(self.key, arguments[:count]))
        # An induction may put other values in the bounds. That names another number, which must exist.
        if low is not None and high is not None and not (low <= high if self.whole else low < high):
            raise NotShownError
        return term(run, self, arguments, facts, whole=self.whole)

    def written(self, arguments: list[str], *, latex: bool) -> str:
        places = ", ".join(arguments[: len(arguments) - sum(self.ends)])
        return (
            rf"\mathit{{{self.name}}}".replace("_", r"\_") + f"_{{{places}}}"
            if latex
            else f"{self.name}[{places}]"
        )


def entry(
    run: Run, key: Hashable, name: str, at: tuple[Any, ...], low: Bound, high: Bound, *, whole: bool
) -> Any:
    """`interval`, for an element at some positions, which may be unknown."""
    kind = Entry(key, name, whole, (low is not None, high is not None))
    return plain(kind.apply(run, *[exact(x) for x in (*at, low, high) if x is not None]), whole=whole)


_POWER = Function("power", lambda *given: _defined(power(*given)), "{2}**{3}", "{{{2}}}^{{{1}}}")
_GAMMA = Function("gamma", gamma, "gamma({0})", r"\Gamma({0})")
_LOG = Function("log", log, "log({0})", r"\log({0})")
_FLOOR = Function("floor", floor, "floor({0})", r"\lfloor {0} \rfloor")
FUNCTIONS = {"power": power, "rising": rising, "log": log, "floor": floor, "index": index}


class Instance(Change):
    """Puts values for unknowns, and makes each term of them again, which checks that it is defined there."""

    def __init__(self, run: Run, values: dict[Variable, Number]) -> None:
        self.run, self.values, self._given = run, dict(values), frozenset(values)

    def _value(self, v: Variable) -> Number:
        if v not in self.values:
            stale = isinstance(v.judge, Run) and not v.judge.is_live
            if isinstance(v, Unknown) and v.kind and (stale or not self._given.isdisjoint(v.sources)):
                self.values[v] = v.kind.apply(self.run, *map(self.number, v.arguments))
            elif stale:
                self.run.give_up(
                    "an unknown was used after its proof, sum or case had ended", "keep the body pure"
                )
            else:
                self.values[v] = symbol_for(v)
        return self.values[v]

    def number(self, x: Number) -> Number:
        return evaluate(
            x, {v: split(self._value(v)) for v in sorted(variables_in(x), key=lambda v: v.serial)}
        )

    def __call__(self, x: Number) -> Any:
        return plain(self.number(x), whole=is_whole(x), kind=Whole)

    def holds(self, asked: Condition) -> bool:
        x = self.number(number(asked.subject, 1))
        return has_sign(x, asked.signs)


def has_sign(x: Number, signs: int) -> bool:
    """Whether x has one of these signs, in a case that is split if need be."""
    if signs in (ZERO, NONZERO):
        return (x == 0) == (signs == ZERO)
    side = x if signs & POSITIVE else -x
    return side >= 0 if signs & ZERO else side > 0
