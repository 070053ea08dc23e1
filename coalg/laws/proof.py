"""The record of a proof, as lines that a person can check: in plain text, Markdown or LaTeX."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

from coalg.exact.letters import name_in_latex
from coalg.exact.polynomial import NEGATIVE, POSITIVE, ZERO, Form, Poly, Ring, Variable, from_terms
from coalg.exact.symbolic import Symbolic, number, symbol_for
from coalg.kets.dist import Dist, series_of
from coalg.laws.showing import SIDES
from coalg.notation.latex import Latex, escaped
from coalg.notation.text import Text, in_one_line, printable
from coalg.prover.core.sums import Series
from coalg.prover.core.unknowns import Condition, Step, negated
from coalg.prover.lists import AnyLength
from coalg.streams.stream import Colist

_RELATIONS = {
    POSITIVE: (">", ">"),
    NEGATIVE: ("<", "<"),
    ZERO: ("=", "="),
    POSITIVE | ZERO: (">=", r"\geq"),
    NEGATIVE | ZERO: ("<=", r"\leq"),
    NEGATIVE | POSITIVE: ("!=", r"\neq"),
}
_MOST_CASES, _MOST_LINES, _MOST_CONDITIONS, _LONGEST = 12, 60, 80, 1500


class Formula(NamedTuple):
    """Mathematics, in both notations."""

    text: str
    latex: str


class Line(NamedTuple):
    """Words and formulas, indented by `depth`."""

    depth: int
    pieces: Sequence[str | Formula]

    def __str__(self) -> str:
        return "  " * self.depth + printable(
            "".join(x if isinstance(x, str) else x.text for x in self.pieces)
        )


class CaseRecord(NamedTuple):
    arguments: Mapping[str, Any]
    claims: int
    conditions: Sequence[Condition]
    steps: Sequence[Step]


def _joined(parts: Sequence[Formula], text: str, latex: str | None = None) -> Formula:
    return Formula(text.format(*(x.text for x in parts)), (latex or text).format(*(x.latex for x in parts)))


def _listed(parts: Sequence[Formula]) -> Formula:
    return _joined(parts, ", ".join(["{}"] * len(parts)), r",\ ".join(["{}"] * len(parts)))


def _relation(left: Any, right: Any, signs: int) -> Formula:
    """That left - right has one of these signs."""
    text, latex = _RELATIONS[signs]
    return _joined([formula(left), formula(right)], f"{{}} {text} {{}}", f"{{}} {latex} {{}}")


def _condition(x: Ring, signs: int) -> Formula:
    if not isinstance(x, Poly) or len(x) > 6:
        return _relation(number(x, 1), 0, signs)
    sides = [[(abs(c), dict(powers)) for c, powers in x.terms() if (c > 0) == side] for side in (True, False)]
    left, right = (number(from_terms(side), 1) if side else 0 for side in sides)
    return (
        _relation(left, right, signs)
        if isinstance(left, Symbolic)
        else _relation(right, left, negated(signs))
    )


def _tightest(conditions: Sequence[Condition]) -> list[Condition]:
    """The branches of a case, without a bound that a later one on the same quantity has narrowed."""
    kept: dict[tuple[Form, int], Condition] = {}
    for i, (x, signs) in enumerate(conditions):
        rest = Form(x - sum(c for c, powers in x.terms() if not powers) if isinstance(x, Poly) else x)
        if signs == ZERO:
            kept = {key: c for key, c in kept.items() if key[0] != rest}
        side = signs & ~ZERO
        kept[rest, side if side in (POSITIVE, NEGATIVE) else -1 - i] = conditions[i]
    return list(kept.values())


def formula(x: Any) -> Formula:
    if isinstance(x, Variable):
        x = symbol_for(x)
    if isinstance(x, Condition):
        return _condition(*x)
    if isinstance(x, list) and x and isinstance(x[0], Condition):
        x = _tightest(x)
    if isinstance(x, Series):
        above, below = (_listed([formula(a) for a in side]) for side in (x.above, x.below))
        return _joined(
            [formula(x.z), above, below], "({})**m * ({})_m / ({})_m", r"({})^m \frac{{({})_m}}{{({})_m}}"
        )
    if isinstance(x, list | tuple):
        inside = _listed([formula(y) for y in x])
        return inside if isinstance(x, list) or len(x) == 1 else _joined([inside], "({})")
    return _shown(x, lambda y: str(y) if isinstance(y, Symbolic | str) else in_one_line(y))


def _shown(x: Any, write: Callable[[Any], str]) -> Formula:
    try:
        if len(text := write(x)) <= _LONGEST:
            return Formula(text, Latex().value(x))
        words = f"(a formula of {len(text):,} characters)"
    except Exception:  # showing it would ask about unknowns, whose proof has ended
        words = f"(a {type(x).__name__})"
    return Formula(words, escaped(words))


def _place(where: Any) -> Formula:
    forms = {"[{}]": "[{}]", "|{}>": r"|{}\rangle"}
    parts = [
        _joined(
            [_shown(key, lambda x: Text().outcome(x).replace("=", ""))],
            pattern,
            forms.get(pattern, rf"\text{{{{{pattern}}}}}"),
        )
        for pattern, key in where
    ]
    return _joined(parts, "{}" * len(parts))


def _sides(where: Any, left: Any, right: Any, signs: int) -> list[str | Formula]:
    a, b = formula(left), formula(right)
    start: list[str | Formula] = ["At ", _place(where), ", both"] if where else ["Both"]
    if signs == ZERO and a.text == b.text:
        return [*start, " sides are ", a, "."]
    relation = _relation(left, right, negated(signs))
    settled = "." if isinstance(left, Symbolic) or isinstance(right, Symbolic) else ", by arithmetic."
    return [*start[:2], ", to show: ", relation, settled] if where else ["To show: ", relation, settled]


def _line(step: Step, depth: int) -> Line:
    if step.text == SIDES:
        return Line(depth + step.depth, _sides(*step.parts))
    parts = map(formula, step.parts)
    pieces = [next(parts) if word == "{}" else word for word in re.split(r"(\{\})", step.text) if word]
    return Line(depth + step.depth, pieces)


def _steps(steps: Sequence[Step], depth: int) -> Iterator[Line]:
    """The main line of a proof. A sum or an invariant that is used again is given once."""
    seen = set()
    for step in steps:
        line = _line(step, depth)
        if (
            not step.text.startswith(("The sum", "The product", "Invariant", "The state"))
            or str(line).strip() not in seen
        ):
            seen.add(str(line).strip())
            yield line


def _side_conditions(steps: Sequence[Step], depth: int, *, complete: bool) -> Iterator[Line]:
    """What was needed of signs on the way, by the reason that it holds."""
    reasons: dict[str, dict[str, Formula]] = {}
    steps = list({(Form(step.parts[0].subject), step.parts[0].signs): step for step in steps}.values())
    for step in steps if complete else steps[:_MOST_CONDITIONS]:
        shown = formula(step.parts[0])
        reasons.setdefault(step.text.removeprefix("{}, "), {})[shown.text] = shown
    for reason, found in reasons.items():
        pieces = [piece for shown in found.values() for piece in (shown, "; ")]
        yield Line(depth, [f"Side conditions, {reason}: ", *pieces[:-1], "."])
    if len(steps) > _MOST_CONDITIONS and not complete:
        yield Line(
            depth,
            [f"{len(steps) - _MOST_CONDITIONS} more side conditions; explain(complete=True) gives them."],
        )


def _capped(lines: Iterator[Line], depth: int, most: int | None) -> Iterator[Line]:
    for i, line in enumerate(lines):
        if i == most:
            yield Line(depth, ["The rest is left out here; explain(complete=True) gives it."])
            return
        yield line


def _is_plain_to_see(x: Any) -> bool:
    """Whether showing an argument reads nothing more of it."""
    lazy = isinstance(x, Colist | AnyLength) or (isinstance(x, Dist) and not _has_table(x))
    return all(map(_is_plain_to_see, x)) if isinstance(x, tuple) else not lazy


def _has_table(x: Dist[Any]) -> bool:
    return series_of(x) is None


class Proof(NamedTuple):
    """What a law says of itself, and the cases of its proof."""

    code: str = ""
    source: str = ""
    statement: str = ""
    prose: str = ""
    is_erratum: bool = False
    domains: Mapping[str, str] = {}
    cases: Sequence[CaseRecord] = ()
    written: Sequence[Line] | None = None
    """The lines, in the place of the cases, once it has been pickled."""

    def quantifiers(self) -> str:
        ranges = "; ".join(
            f"{name} in {words}".replace(" in depending", ", depending")
            for name, words in self.domains.items()
        )
        return f"For all {ranges}:" if ranges else "The claim:"

    def lines(self, *, complete: bool = False) -> Sequence[Line]:
        if self.written is not None:
            return self.written
        found: list[Line] = []
        several, most = int(len(self.cases) > 1), None if complete else _MOST_LINES
        for i, case in enumerate(self.cases if complete else self.cases[:_MOST_CASES], 1):
            found += self._heading(case, f"Case {i} of {len(self.cases)}" if several else "")
            steps = [
                step
                for step in case.steps
                if not step.aside and (case.claims > 1 or step.text != "Claim {}.")
            ]
            found += _capped(_steps(steps, several), several, most)
            found += _side_conditions([step for step in case.steps if step.aside], several, complete=complete)
        if not complete and len(self.cases) > _MOST_CASES:
            found.append(
                Line(0, [f"{len(self.cases) - _MOST_CASES} more cases; explain(complete=True) gives them."])
            )
        return found

    def _heading(self, case: CaseRecord, name: str) -> list[Line]:
        given = []
        for argument, x in case.arguments.items():
            try:
                shown = formula(x) if _is_plain_to_see(x) else None
            except Exception:  # a value of the user's own may read unknowns, whose proof has ended
                shown = None
            if shown and shown.text != argument:
                given.append(
                    Formula(f"{argument} = {shown.text}", f"{name_in_latex(argument)} = {shown.latex}")
                )
        pieces: list[str | Formula] = (
            [name + ": " * bool(given or case.conditions)] if name else ["Let "] * bool(given)
        )
        pieces += [_listed(given)] * bool(given)
        if case.conditions:
            pieces += [
                ", where " if given else "where " if name else "Where ",
                formula(list(case.conditions)),
            ]
        return [Line(0, [*pieces, "."])] if pieces else []

    def __reduce__(self) -> tuple[Any, ...]:
        return Proof, tuple(self._replace(cases=(), written=self.lines()))
