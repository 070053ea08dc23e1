"""Whether conditions can hold together, by z3. A count of steps limits its effort."""

from collections.abc import Sequence
from typing import Any

from coalg.exact.numerals import from_digits, to_digits
from coalg.exact.polynomial import NEGATIVE, POSITIVE, ZERO, Poly, Ring, Variable, variables_of
from coalg.exact.rational import Rational
from coalg.prover.core.unknowns import NONNEGATIVE, NONPOSITIVE, NONZERO, Clause, Condition, clause_variables

_STEPS = 1_000_000
_PATIENCE = 10_000
"""Milliseconds. z3 hardly counts its work on algebraic numbers, and could go on with that for ever."""
_RELATIONS = {
    POSITIVE: ">",
    NONNEGATIVE: ">=",
    NEGATIVE: "<",
    NONPOSITIVE: "<=",
    ZERO: "=",
    NONZERO: "distinct",
}


def degree(x: Ring) -> int:
    return int(x.raw.total_degree()) if isinstance(x, Poly) else 0


def is_linear(clause: Clause) -> bool:
    return all(degree(c.subject) <= 1 for c in clause)


def _is_small(x: Ring) -> bool:
    """z3 does not count its work on one polynomial, so a large one could escape the limit."""
    if not isinstance(x, Poly) or (d := degree(x)) <= 1:
        return True
    is_short = (len(x) <= 150 and d <= 12) or (len(x) <= 4 and d <= 40)
    return is_short and d * max(c.bit_length() for c, _ in x.terms()) <= 4000


def _numeral(n: int) -> str:
    return f"{to_digits(n)}.0" if n >= 0 else f"(- {to_digits(-n)}.0)"


class Solver:
    """One proof's z3. It has a context of its own, so that what it finds does not depend on other proofs."""

    def __init__(self) -> None:
        self._context: Any = None
        self._linear: Any = None
        self._steps = 0
        self._has_stalled = False
        self._written: dict[Clause, tuple[str, list[Variable]]] = {}
        self._answers: dict[str, bool | None] = {}

    def _clause(self, clause: Clause) -> tuple[str, list[Variable]]:
        """A clause's text, with a numbered field for each variable; empty if it is too large."""
        if clause not in self._written:
            variables = sorted(clause_variables(clause), key=lambda v: v.serial)
            fields = {v: f" {{{i}}}" for i, v in enumerate(variables)}

            def written(condition: Condition) -> str:
                x, signs = condition
                terms = [(x, [])] if isinstance(x, int) else x.terms()
                products = (
                    f"(* 1.0 {_numeral(c)}{''.join(fields[v] * e for v, e in ps)})" for c, ps in terms
                )
                value = f"(+ 0.0 {' '.join(products)})"
                if not signs & ZERO and all(v.whole for v in variables_of(x)):  # a whole number is not near 0
                    sides = {POSITIVE: f"(>= {value} 1.0)", NEGATIVE: f"(<= {value} (- 1.0))"}
                    return f"(or false {' '.join(text for sign, text in sides.items() if signs & sign)})"
                return f"({_RELATIONS[signs]} {value} 0.0)"

            small = all(_is_small(c.subject) for c in clause)
            self._written[clause] = (
                (f"(or false {' '.join(map(written, clause))})", variables) if small else ("", [])
            )
        return self._written[clause]

    def _text(self, clauses: Sequence[Clause], *, integers: bool) -> tuple[str, dict[Variable, str]]:
        parts = [self._clause(clause) for clause in clauses]
        variables = dict.fromkeys(v for _, used in parts for v in used)
        names = {v: f"{'n' if integers and v.whole else 'x'}{i}" for i, v in enumerate(variables)}
        read = {v: f"(to_real {name})" if name[0] == "n" else name for v, name in names.items()}
        declared = "".join(f"(declare-const {n} {'Int' if n[0] == 'n' else 'Real'})" for n in names.values())
        asserted = " ".join(text.format(*[read[v] for v in used]) for text, used in parts)
        return f"{declared}(assert (and true {asserted}))", names

    def solve(
        self, clauses: Sequence[Clause], *, integers: bool, model: bool = False
    ) -> tuple[bool | None, dict[Variable, Rational], int]:
        """Whether the clauses can all hold (None if z3 gives up), a point near a solution, and the cost.

        Only "False" is relied on, so a clause that is too large is left out. Without `integers`, whole
        unknowns range over the reals.
        """
        import z3

        text, names = self._text(clauses, integers=integers)
        if text in self._answers and not model:
            return self._answers[text], {}, 50
        if self._context is None:
            self._context = z3.Context()
            self._linear = z3.SimpleSolver(ctx=self._context)
            self._linear.set(rlimit=_STEPS)
        linear = all(is_linear(clause) or not self._clause(clause)[0] for clause in clauses)
        if linear:
            solver = self._linear
            solver.push()
        elif self._has_stalled:
            return None, {}, 200
        else:
            solver = z3.Then(
                "simplify", "propagate-values", "tseitin-cnf", "nlsat", ctx=self._context
            ).solver()
            solver.set(rlimit=_STEPS, timeout=_PATIENCE)
        try:
            context, formulas = self._context.ref(), z3.parse_smt2_string(text, ctx=self._context)
            z3.Z3_solver_assert(context, solver.solver, z3.Z3_ast_vector_get(context, formulas.vector, 0))
            answer = {z3.Z3_L_TRUE: True, z3.Z3_L_FALSE: False}.get(
                z3.Z3_solver_check(context, solver.solver)
            )
            self._has_stalled |= answer is None and solver.reason_unknown() == "timeout"
            point = self._point(solver.model(), names) if answer and model else {}
            counted = not linear or answer is None
            steps = solver.statistics().get_key_value("rlimit count") if counted else self._steps
        finally:
            if linear:
                solver.pop()
        cost, self._steps = 200 + max(0, steps - self._steps) // 2, steps
        self._answers[text] = answer
        return answer, point, cost

    @staticmethod
    def _point(model: Any, names: dict[Variable, str]) -> dict[Variable, Rational]:
        import z3

        found = {declaration.name(): model[declaration] for declaration in model.decls()}
        point = {}
        for v, name in names.items():
            if name in found:
                value = found[name].approx(40) if z3.is_algebraic_value(found[name]) else found[name]
                top, _, bottom = value.as_string().partition("/")
                point[v] = Rational(from_digits(top), from_digits(bottom or "1"))
        return point
