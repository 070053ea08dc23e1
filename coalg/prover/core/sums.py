"""Sums and products over a range of unknown length.

A closed form comes from a tactic as a certificate, and is used only if it passes its check here. The check
makes every term again at an unknown index, so a pole, or a factorial of a negative number, fails it. The
terms at the ends, where a certificate often has its poles, are then added one by one. A sum with no closed
form becomes an unknown of its own.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterator, Sequence
from functools import reduce
from typing import Any, NamedTuple

from coalg.exact import ring
from coalg.exact.inputs import is_whole
from coalg.exact.polynomial import (
    ANY_SIGN,
    NEGATIVE,
    POSITIVE,
    ZERO,
    Poly,
    Variable,
    coefficients,
    from_terms,
    variables_of,
)
from coalg.exact.quotients import divided, gcd, reduced
from coalg.exact.symbolic import (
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
from coalg.prover.core.run import Run, owner
from coalg.prover.core.sequences import Fold, Range
from coalg.prover.core.templates import Piece, Template, for_every, generalise
from coalg.prover.core.terms import Entry, has_sign, index, power, rising
from coalg.prover.core.unknowns import NONNEGATIVE, NONZERO, Unknown, negated

Combine = Callable[[Any, Any], Any]
_LISTED = 64
_MARGINS = [(0, 0), (0, 1), (1, 0), (1, 1), (2, 2)]


class Series(NamedTuple):
    """B(n, m) = z^m prod (a)_m / prod (b)_m, whose sum T(n) over m = 0..n has T(n + 1) = ratio(n) T(n)."""

    n: Variable
    z: Number
    above: Sequence[Number]
    below: Sequence[Number]
    ratio: Number

    def term(self, run: Run, n: Any, m: Any) -> Number:
        z, *ups = (evaluate(x, {self.n: split(n)}) for x in (self.z, *self.above))
        downs = [rising(run, evaluate(b, {self.n: split(n)}), exact(m)) for b in self.below]
        return ring.multiply_all([z**m, *(rising(run, a, exact(m)) for a in ups)]) / ring.multiply_all(downs)

    def total(self, run: Run, length: Number) -> Number:
        def step(n: Any) -> Number:
            return evaluate(self.ratio, {self.n: split(n)})

        def check(n: Any) -> None:
            ratio_ = step(n)
            gap = summation(run, lambda m: self.term(run, n + 1, m) - ratio_ * self.term(run, n, m), 0, n)
            _zero(gap + self.term(run, n + 1, n + 1))

        if length < 0:
            return exact(0)
        run.record(
            "The sum T(n) of the series with term {} has T(0) = 1 and T(n + 1) = {} T(n), because:",
            self,
            self.ratio,
        )
        for_every(run, 0, length - 1, check)
        return product(run, step, 0, length - 1)


class Certificate(NamedTuple):
    """Each term is G(k + 1) - G(k), or for a product G(k + 1) / G(k).

    With a `series`, each term has in addition one multiple of B(length, k - start).
    """

    g: Template
    series: Series | None = None
    start: Any = 0
    length: Any = 0


def _zero(x: Number) -> None:
    if isinstance(x, Symbolic) or x != 0:
        raise NotShownError


def _neutral(combine: Combine) -> Number:
    return exact(0 if combine is operator.add else 1)


def _listed(f: Callable[[Any], Any], low: Any, count: int, combine: Combine) -> Number:
    return reduce(combine, [exact(f(low + i)) for i in range(count)], _neutral(combine))


def _steps(x: Any) -> int:
    """A number of terms to list, which must be known and small."""
    if isinstance(x, Symbolic) or not 0 <= x <= _LISTED or x != int(x):
        raise NotShownError
    return int(x)


def _certified(
    run: Run,
    f: Template,
    low: Any,
    high: Any,
    combine: Combine,
    certificate: Certificate,
    margins: tuple[int, int],
) -> Number:
    g, series, start, length = certificate
    undo = operator.sub if combine is operator.add else operator.truediv
    first, last = low + margins[0], high - margins[1]
    if series:
        first, last = (
            first + max(0, int(exact(start - first))),
            last - max(0, int(exact(last - start - length))),
        )
    if last - first + 1 < 0:
        count = index(run, exact(high - low + 1))
        return _listed(f, low, _steps(-1 if count is None else count), combine)

    def rest(k: Any) -> Number:
        left = undo(exact(f(k)), undo(exact(g(k + 1)), g(k)))
        return left / series.term(run, length, k - start) if series else left  # type: ignore[no-any-return]

    found = generalise(run, rest, first, last)
    # What is left must be one value, whatever the index.
    multiple = found.pieces[0].value if series and found.pieces else _neutral(combine)
    if not variables_in(multiple).isdisjoint(found.own):
        raise NotShownError
    for piece in found.pieces:
        _zero(piece.value - multiple)
    ends = _listed(f, low, _steps(first - low), combine), _listed(f, last + 1, _steps(high - last), combine)
    value: Number = reduce(combine, ends, undo(exact(g(last + 1)), g(first)))
    if series:
        if not found.pieces or not is_whole(exact(start)) or not is_whole(exact(length)):
            raise NotShownError

        def term(m: Any) -> Number:
            return series.term(run, length, m)

        before, after = _steps(first - start), _steps(start + length - last)
        outside = _listed(term, 0, before, combine) + _listed(term, last - start + 1, after, combine)
        value += multiple * (series.total(run, exact(length)) - outside)
    return value


def _closed(run: Run, f: Template, low: Any, high: Any, combine: Combine) -> Number | None:
    for certificate in run.kit.certificates(run, f, low, high, combine):
        for margins in _MARGINS:
            value = run.tentatively(lambda: _certified(run, f, low, high, combine, certificate, margins))  # noqa: B023
            if value is not None:
                k, name = symbol_for(f.variables[0]), "sum" if combine is operator.add else "product"
                how = "G(next) - G" if combine is operator.add else "G(next) / G"
                run.record(
                    f"The {name} of {{}} over {{}} from {{}} to {{}} is {{}}: each term is {how}"
                    + " plus a multiple of that series' term" * bool(certificate.series)
                    + ", for G = {}, and the terms at the ends are listed.",
                    *(f.pieces[0].value, k, low, high, value, certificate.g.pieces[0].value),
                )
                return value
    return None


def _factorials(run: Run, f: Template, low: Any, high: Any) -> Number | None:
    """A product of linear factors, by the definition of the rising factorial."""
    (k,), count, factors = f.variables, exact(high - low + 1), []
    if f.own - {k}:
        return None
    for part, direction in zip(split(f.pieces[0].value), (1, -1), strict=True):
        content, found = (part, []) if isinstance(part, int) else part.factors()
        factors.append((coefficients(content, [k]), direction))
        factors += [(coefficients(x, [k]), n * direction) for x, n in found]
    if any(max(terms) > (1,) for terms, _ in factors):
        return None
    result = []
    for terms, n in factors:
        slope, constant = (ratio(terms.get((i,), 0)) for i in (1, 0))
        result.append(rising(run, slope * low + constant, count, slope) ** n)
    return ring.multiply_all(result)


def _position(f: Template) -> tuple[int, Number]:
    """(1 or -1, c) such that the least position at which the template reads a list is +-index + c."""
    (k,), found = f.variables, []
    for v in sorted(f.own, key=lambda v: (v.name, v.serial)):
        if isinstance(v, Unknown) and isinstance(v.kind, Entry):
            for side in (1, -1):
                rest = v.arguments[0] - side * symbol_for(k)
                if variables_in(rest).isdisjoint(f.own):
                    found.append((side, rest))
    if not found:
        return 1, exact(0)
    side, first = found[0]
    return side, min(
        (c for s, c in found if s == side and not isinstance(c - first, Symbolic)), key=lambda c: c - first
    )


def _named(run: Run, f: Template, low: Any, high: Any, combine: Combine) -> Number:
    """The sum or product as a difference of two terms of the running one."""
    side, c = _position(f)
    first, last = (low + c, high + c) if side > 0 else (c - high, c - low)
    if not run.entails(first, NONNEGATIVE):
        side, c, first, last = 1, exact(-low), 0, high - low
    ranges: list[Range] = []

    def shifted(k: Any) -> Number:
        value = exact(f(side * (k - c)))
        ranges.append(Range.around(run, value))
        return value

    template = generalise(run, shifted, first, last)
    if not ranges:
        return _neutral(combine)
    values = reduce(operator.or_, ranges)
    if combine is operator.mul and values.signs & ZERO and first != 0:
        c, first, last = c - first, 0, last - first
        template = generalise(run, shifted, first, last)
    running = Fold(template, combine, values)
    before, after = (running.apply(run, exact(t), *template.values) for t in (first, last + 1))
    return after - before if combine is operator.add else after / before


def _parts(f: Template) -> Iterator[tuple[Number, Number]]:
    """A term as a sum of constants times simpler terms: one for each product of unknowns that vary."""
    top, bottom = split(f.pieces[0].value)
    own = sorted(f.own, key=lambda v: v.serial)
    scale = reduce(gcd, coefficients(bottom, own).values())
    varying = divided(bottom, scale)
    for powers, c in coefficients(top, own).items():
        monomial = from_terms([(1, dict(zip(own, powers, strict=True)))]) if any(powers) else 1
        yield number(*reduced(c, scale)), number(*reduced(monomial, varying))


def _groups(f: Template) -> list[list[tuple[Number, Number]]]:
    """The parts of a term, with those together that differ only in their power of the index."""
    groups: dict[Any, list[tuple[Number, Number]]] = {}
    for c, part in _parts(f):
        top = split(part)[0]
        key = (
            frozenset(p for p in top.degrees().items() if p[0] is not f.variables[0])
            if isinstance(top, Poly)
            else frozenset()
        )
        groups.setdefault(key, []).append((c, part))
    return list(groups.values())


def _one_formula(run: Run, f: Template, low: Any, high: Any, combine: Combine) -> Number:
    count, body = exact(high - low + 1), f.pieces[0].value
    if not isinstance(count, Symbolic) and count <= _LISTED:
        return _listed(f, low, int(count), combine)
    if not f.own:
        constant = count * body if combine is operator.add else power(run, body, count)
        assert constant is not None
        return constant
    if combine is operator.mul:
        value = run.tentatively(lambda: _factorials(run, f, low, high))
        value = _closed(run, f, low, high, combine) if value is None else value
        return _named(run, f, low, high, combine) if value is None else value
    if (value := _closed(run, f, low, high, combine)) is not None:
        return value
    sums, groups = [], _groups(f)
    for group in groups:
        together = f.with_body(ring.add_all([c * part for c, part in group]))
        if len(groups) > 1:
            sums.append(_one_formula(run, together, low, high, combine))
        elif len(group) > 1 and f.own.isdisjoint(variables_of(split(body)[1])):
            sums += [c * _one_formula(run, f.with_body(part), low, high, combine) for c, part in group]
        else:
            c = group[0][0] if len(group) == 1 else exact(1)
            sums.append(
                c * _named(run, f.with_body(group[0][1]) if len(group) == 1 else f, low, high, combine)
            )
    return ring.add_all(sums)


def _cuts(f: Template, piece: Piece) -> list[tuple[Number, int]] | None:
    """A piece's conditions as signs of index - c, if they are all of that form."""
    (k,), cuts = f.variables, []
    for x, signs in piece.conditions:
        terms = coefficients(x, [k])
        slope, rest = terms.get((1,)), number(terms.get((0,), 0), 1)
        if max(terms) != (1,) or not isinstance(slope, int) or abs(slope) != 1:
            return None
        if not is_whole(rest) or not variables_in(rest).isdisjoint(f.own):
            return None
        cuts.append((-rest, signs) if slope > 0 else (rest, negated(signs)))
    return cuts


def _stretches(low: Any, high: Any, cuts: Sequence[tuple[Number, int]]) -> list[tuple[Any, Any]]:
    """The stretches of the range, none empty, on which these conditions hold."""
    for c, signs in cuts:
        if signs == ZERO:
            inside = low <= c <= high and all(has_sign(c - d, s) for d, s in cuts)
            return [(c, c)] * inside
    for c, signs in cuts:
        if not signs & NEGATIVE:
            low = max(low, c if signs & ZERO else c + 1)
        if not signs & POSITIVE:
            high = min(high, c if signs & ZERO else c - 1)
    found = [(low, high)] * (low <= high)
    for c in (c for c, signs in cuts if signs == NONZERO):
        split_up = ([(a, c - 1), (c + 1, b)] if a <= c <= b else [(a, b)] for a, b in found)
        found = [(a, b) for parts in split_up for a, b in parts if a <= b]
    return found


def _for_all_pieces(run: Run, f: Template, low: Any, high: Any) -> Template | None:
    """The first piece's formula, if it is right in the others too."""
    formula = f.with_body(f.pieces[0].value)
    return (
        formula
        if run.tentatively(lambda: [for_every(run, low, high, lambda k: _zero(exact(formula(k) - f(k))))])
        else None
    )


def _fold(run: Run, f: Callable[[Any], Any], low: Any, high: Any, combine: Combine) -> Number:
    count = exact(high - low + 1)
    if not isinstance(count, Symbolic) and count <= _LISTED:
        return _listed(f, low, int(count), combine)
    if count < 0:
        return _neutral(combine)
    signs = [0]

    def value(k: Any) -> Number:
        x = exact(f(k), "a term")
        if combine is operator.add and signs[0] != ANY_SIGN:
            signs[0] |= NONNEGATIVE if run.entails(x, NONNEGATIVE) else ANY_SIGN
        return x

    template = generalise(run, value, low, high)
    # What is known of the terms' sign may rest on the conditions of any run that these reach.
    reached = exact(low), exact(high), *template.values
    pieces = [p for p in template.pieces if isinstance(p.value, Symbolic) or p.value != _neutral(combine)]
    cuts = [_cuts(template, piece) for piece in pieces]
    if any(found is None for found in cuts):
        if (formula := _for_all_pieces(run, template, low, high)) is None:
            return _named(run, template, low, high, combine)
        template, pieces, cuts = formula, list(formula.pieces), [[]]
    result = _neutral(combine)
    for piece, found in zip(pieces, cuts, strict=True):
        formula = template.with_body(piece.value)
        for a, b in _stretches(low, high, found) if found else [(low, high)]:
            result = combine(result, _one_formula(run, formula, a, b, combine))
    if signs[0] == NONNEGATIVE and any(
        isinstance(v, Unknown) and isinstance(v.kind, Fold) for v in variables_in(result)
    ):
        home = owner(run, result, *reached)
        if not run.entails(result, NONNEGATIVE):
            home.suppose(result, NONNEGATIVE)
    return result


def summation(run: Run, f: Callable[[Any], Any], low: Any, high: Any) -> Number:
    """f(low) + ... + f(high)."""
    return _fold(run, f, low, high, operator.add)


def product(run: Run, f: Callable[[Any], Any], low: Any, high: Any) -> Number:
    """f(low) * ... * f(high)."""
    return _fold(run, f, low, high, operator.mul)
