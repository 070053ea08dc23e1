"""A run: code executed on unknowns, once for each case that its own questions lead to.

Every comparison, truth test and division of a value made from unknowns is a question to their run. If the
conditions of the case do not settle it, the run takes one answer and queues a case for each other answer.
So the cases cover every value, and within one the code does just what it would do on numbers. A use that
is no such question, a hash for one, is a `Doubt`, after which the case shows nothing.

Runs nest: a sum has an inner run for its index. A question goes to the innermost run with an unknown in
it, and is answered from the conditions of only those runs that it reaches. So an answer about outer
unknowns never depends on an inner case, and may be cached.
"""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextvars import ContextVar
from typing import Any, NoReturn, TypeVar

from coalg.exact.errors import TooLargeError, UndecidedError, listener
from coalg.exact.polynomial import (
    ANY_SIGN,
    NEGATIVE,
    POSITIVE,
    ZERO,
    Form,
    Judge,
    Poly,
    Ratio,
    Ring,
    Variable,
    coefficients,
    judge_of,
    next_serial,
    variables_of,
)
from coalg.exact.quotients import reduced
from coalg.exact.symbolic import Number, number, split, symbol_for
from coalg.exact.sympy_bridge import CONSTANTS
from coalg.prover.core.case import Case
from coalg.prover.core.doubts import SPENT, Doubt, doubt_for, users_line
from coalg.prover.core.signs import witnessed_signs
from coalg.prover.core.solver import Solver, degree, is_linear
from coalg.prover.core.unknowns import (
    NONNEGATIVE,
    NONZERO,
    Clause,
    Condition,
    Step,
    Unknown,
    clause_variables,
    negated,
    sign_of,
    times,
)

T = TypeVar("T")

_current: ContextVar[Run | None] = ContextVar("run", default=None)
current_run = _current.get
_CASE_COST, _LONGEST_PATH = 300, 150


class Abandoned(BaseException):
    """The case under way is empty, or other cases have taken its place."""


class Run(Judge):
    """The judge of some unknowns.

    `kit` has the functions on terms, and the tactics. The `budget` counts polynomial terms, cases and solver
    steps. With `almost_surely`, an equation that holds only on a set of measure 0 is taken to fail.
    """

    live = 0
    """How many runs are under way in any thread. While none is, no value holds an unknown that matters."""

    def __init__(self, kit: Any, budget: float, *, almost_surely: bool = False) -> None:
        self.kit, self.serial, self.almost_surely = kit, next_serial(), almost_surely
        self.outer = current_run()
        self.root: Run = self.outer.root if self.outer else self
        self.depth: int = self.outer.depth + 1 if self.outer else 0
        self.budget, self.solver = budget, Solver()
        self.steps: list[Step] = []
        self.leads: list[list[Case]] = []
        """For each failure, the cases that were under way, in which a counterexample may lie."""
        self.case, self.is_live, self._abandoned = Case(), False, False
        self.doubts: list[Doubt] = []
        self._variables: dict[Clause, set[Variable]] = {}
        self._queue: deque[Iterator[Case]] = deque()

    def inner(self) -> Run:
        run = Run(self.kit, 0)
        run.root = run.root if run.outer else self.root
        return run

    def chain(self) -> list[Run]:
        """This run and those around it, the outermost first."""
        return [*(self.outer.chain() if self.outer else []), self]

    # Cases

    def explore(self, body: Callable[[], T]) -> Iterator[T]:
        """Run the body in each case. After each result, `case` and `doubts` are those that go with it."""
        try:
            yield from self._cases(body)
        finally:
            if self.root is self:  # its unknowns may outlive it, and must not keep z3's memory
                self.solver, self._variables = Solver(), {}

    def _cases(self, body: Callable[[], T]) -> Iterator[T]:
        self._queue.append(iter([Case()]))
        while self._queue:
            if (case := next(siblings := self._queue.popleft(), None)) is None:
                continue
            self._queue.append(siblings)
            self.case, self.doubts, self._abandoned, self.is_live = case, [], False, True
            tokens, recorded = (_current.set(self), listener.set(self._hear)), len(self.root.steps)
            Run.live += 1
            try:
                result = self._pass(body)
            except Abandoned:
                if not self._abandoned:
                    raise
            finally:
                self.is_live = False
                Run.live -= 1
                _current.reset(tokens[0])
                listener.reset(tokens[1])
            if self._abandoned:
                del self.root.steps[recorded:]
            else:
                yield result

    def _pass(self, body: Callable[[], T]) -> T:
        if self.outer:
            self.spend(_CASE_COST)
        if () in self.case.clauses:
            self.abandon()
        for (x, signs), *others in list(self.case.clauses):
            # An equation can leave a condition on outer unknowns alone, which the outer run must know of.
            judge = None if others else judge_of(x)
            if judge and judge is not self and not judge.holds((x, 1), signs):
                self.abandon()
        try:
            result = body()
        except Exception:
            self.drop_if_empty()
            self.lead()
            raise
        if self.doubts:
            self.drop_if_empty()
            self.lead()
        return result

    def all_cases(self, body: Callable[[], T]) -> list[T]:
        """The results of an inner run. A doubt or an error in it becomes a doubt of the run around it."""
        results = []
        try:
            for result in self.explore(body):
                if self.doubts:
                    raise UndecidedError(self.doubts[0].reason)
                results.append(result)
        except Exception as error:
            if self.outer:
                self.outer.doubts[:0] = self.doubts or [doubt_for(error)]
            raise
        return results

    def tentatively(self, body: Callable[[], T]) -> T | None:
        """The result of a step that may fail its check, or None. Failure leaves no doubt and no record."""
        trial, root = self.inner(), self.root
        steps, leads = len(root.steps), len(root.leads)
        try:
            for result in trial.explore(body):
                if not trial.doubts:
                    return result
        except Exception:
            self.spend(0)
        del root.steps[steps:], root.leads[leads:]
        return None

    def abandon(self) -> NoReturn:
        self._abandoned = True
        raise Abandoned

    def drop_if_empty(self) -> None:
        """Abandon the case if its conditions contradict each other."""
        asked = self.case.clauses if self.outer else [tuple(self.case.path)]
        if (variables := set().union(*map(clause_variables, asked))) and not self._can(
            variables, runs=[self]
        ):
            self.abandon()

    def lead(self, *clause: Condition) -> None:
        """Note that a counterexample may lie in the cases under way, where this holds too."""
        if len(self.root.leads) < 20:
            cases = [run.case.copy() for run in self.chain()]
            cases[-1].clauses += [clause] * bool(clause)
            self.root.leads.append(cases)

    def choose(self, key: Hashable, count: int) -> int:
        """One of `count` options, with a case for each other one."""
        if key not in self.case.made:
            before = self.case.copy()

            def others() -> Iterator[Case]:
                for option in range(1, count):
                    (other := before.copy()).made[key] = option
                    yield other

            self._queue.append(others())
            self.case.made[key] = 0
        return self.case.made[key]  # type: ignore[no-any-return]

    def value(self, unknown: Variable) -> Number:
        """An unknown of this run, or what an equation has put in its place."""
        found = self.case.values.get(unknown)
        return number(*found) if found else symbol_for(unknown)

    # The record

    def _hear(self, message: str) -> None:
        if self.doubts and self.doubts[-1].reason.endswith("turned into text"):  # for this very message
            self.doubts.pop()
        self.doubt(f"on symbols it raised: {message}")

    def doubt(self, reason: str, advice: str = "") -> None:
        run = self if self.is_live else current_run()
        if run and len(run.doubts) < 5:
            run.doubts.append(Doubt(reason, advice, users_line()))

    def report(self, how: str, advice: str = "") -> None:
        self.doubt(f"a symbolic value was {how}", advice)

    def give_up(self, reason: str, advice: str = "") -> NoReturn:
        self.doubt(reason, advice)
        raise UndecidedError(reason)

    def record(self, text: str, *parts: Any, aside: bool = False) -> None:
        self.root.steps.append(Step(text, parts, (current_run() or self).depth, aside))

    def spend(self, terms: int) -> None:
        root = self.root
        root.budget -= terms
        if root.budget < 0 and root.is_live:
            root.doubt(SPENT.reason, SPENT.advice)
            raise TooLargeError(SPENT.reason)

    def apply(self, function: str, *arguments: Any) -> Any:
        self._check_live()
        return self.kit.functions[function](self, *arguments)

    def _check_live(self) -> None:
        if not self.is_live:
            self.give_up("an unknown was used after its proof, sum or case had ended", "keep the body pure")

    # Questions

    def variables_in(self, clause: Clause) -> set[Variable]:
        if clause not in self._variables:
            self._variables[clause] = clause_variables(clause)
        return self._variables[clause]

    def relevant(
        self, variables: set[Variable], runs: Sequence[Run] = (), *, counting: bool = False
    ) -> list[Clause]:
        """The clauses that these variables reach, in the runs that they reach.

        A question that is only about `counting` is spared what is known of terms such as r**n.
        """
        found: list[Clause] = []
        waiting: list[tuple[Clause, set[Variable]]] = []
        seen: set[Judge | None] = {None, CONSTANTS}
        reached, new = set(), set(variables)
        while new or runs:
            for judge in sorted({*runs, *(v.judge for v in new)} - seen, key=lambda j: j.serial):  # type: ignore[union-attr]
                assert isinstance(judge, Run)
                judge._check_live()
                seen.add(judge)
                listed = ((clause, self.root.variables_in(clause)) for clause in judge.case.clauses)
                waiting += [
                    (c, used)
                    for c, used in listed
                    if not counting or len(c) < 2 or all(v.whole for v in used)
                ]
            found += [
                c for v in sorted(new, key=lambda v: v.serial) if v.judge is CONSTANTS for c in _enclosure(v)
            ]
            reached |= new
            new, runs, rest = set(), (), []
            for clause, used in waiting:
                if used.isdisjoint(reached) or not clause:
                    rest.append((clause, used))
                else:
                    found.append(clause)
                    new |= used - reached
            waiting = rest
        return found

    def _can(self, variables: set[Variable], *extra: Clause, runs: Sequence[Run] = ()) -> bool:
        """False if z3 shows that the conditions on these variables, with the extra ones, have no solution."""
        counting = bool(extra) and all(v.whole for v in variables)
        clauses = [*self.relevant(variables, runs, counting=counting), *extra]
        passes = [(list(filter(is_linear, clauses)), True)] if all(map(is_linear, extra)) else []
        nonlinear = [c for c in clauses if not is_linear(c)]
        if any(not counting or all(v.whole for v in clause_variables(c)) for c in nonlinear):
            passes.append((clauses, False))
        for chosen, integers in passes:
            answer, _, cost = self.root.solver.solve(chosen, integers=integers)
            self.spend(cost)
            if answer is False:
                return False
        return True

    def signs(self, factor: Poly, among: int = ANY_SIGN) -> int:
        """The signs that a polynomial may have. Effort goes only into ruling out those `among` these."""
        if (judge := judge_of(factor)) is not self:
            if isinstance(judge, Run):
                return judge.signs(factor, among)
            if any(v.judge is None for v in factor.degrees()):
                return ANY_SIGN
            return next(s for s in (POSITIVE, NEGATIVE, ZERO) if CONSTANTS.holds((factor, 1), s))
        self._check_live()
        known, form, variables = self.case.known, Form(factor), set(factor.degrees())
        before = signs = known.get(form, ANY_SIGN)
        if (
            signs in (POSITIVE, NEGATIVE, ZERO)
            or not signs & among
            or any(v.judge is None for v in variables)
        ):
            return signs
        reason = "by the ranges of the unknowns, in which all terms have one sign"
        facts: list[Condition] = []

        def conditions() -> list[Condition]:
            facts[:] = [
                clause[0]
                for clause in self.relevant(variables, counting=all(v.whole for v in variables))
                if len(clause) == 1
            ]
            return facts

        for witness in self.kit.sign_witnesses(factor, conditions):
            signs &= witnessed_signs(factor, witness, facts)
            if signs in (POSITIVE, NEGATIVE, ZERO, 0) or not signs & among:
                reason = "by the conditions where they were needed" if witness.facts else reason
                break
        else:
            for sign in (ZERO, NEGATIVE, POSITIVE):
                if (
                    signs & among & sign
                    and signs != sign
                    and not self._can(variables, (Condition(factor, sign),))
                ):
                    signs, reason = signs & ~sign, "by z3"
        if not signs:
            self.abandon()
        if signs != before:
            known[form] = signs
            self.record("{}, " + reason, Condition(factor, signs), aside=True)
        return signs

    def _factors(self, x: Ratio, signs: int) -> tuple[int, list[tuple[Poly, int]]]:
        """The sign of a quotient's constant, and the factors that its sign depends on."""
        constant, factors = POSITIVE, []
        for part in x[:1] if signs in (ZERO, NONZERO) else x:
            judge = judge_of(part)
            known = judge.case.known.get(Form(part), 0) if isinstance(judge, Run) and judge.is_live else 0
            if known in (POSITIVE, NEGATIVE):
                constant = times(constant, known)
                continue
            if degree(part) > 20:
                self.spend(degree(part) ** 2 * part.bit_length() // 400)
            content, found = (part, []) if isinstance(part, int) else part.factors()
            constant = times(constant, sign_of(content))
            factors += found
        return constant, factors

    def entails(self, x: Number | int, signs: int) -> bool:
        """Whether x is shown to have one of these signs throughout the case. This never branches."""
        constant, factors = self._factors(split(x), signs)
        among = ZERO if signs == NONZERO else ANY_SIGN
        for factor, power in factors:
            own = self.signs(factor, among if power % 2 or signs == ZERO else ZERO)
            constant = times(constant, own if power % 2 else own & ZERO | (POSITIVE if own & NONZERO else 0))
        if not constant & ~signs:
            return True
        top, bottom = split(x)
        whole = top if signs in (ZERO, NONZERO) else top * bottom
        if len(factors) < 2 or signs == NONZERO or any(v.judge is None for v in variables_of(whole)):
            return False
        if self._can(variables_of(whole), (Condition(whole, ANY_SIGN & ~signs),)):
            return False
        self.record("{}, by z3", Condition(whole, signs), aside=True)
        return True

    def holds(self, x: Ratio, signs: int) -> bool:
        self._check_live()
        constant, factors = self._factors(x, signs)
        if signs in (ZERO, NONZERO):
            return (constant == ZERO or any(self._vanishes(f) for f, _ in factors)) == (signs == ZERO)
        open_ = []
        for factor, power in factors:
            own = self.signs(factor)
            if own in (POSITIVE, NEGATIVE):
                constant = times(constant, own if power % 2 else POSITIVE)
            else:
                open_.append((factor, power % 2, own if power % 2 else own & ZERO | POSITIVE))
        possible = constant
        for _, _, own in open_:
            possible = times(possible, own)
        if not possible & ~signs or not possible & signs:
            return bool(possible & signs)
        if len(open_) > 1 and self.entails(number(*x), signs):
            return True
        open_.sort(key=lambda entry: entry[1])
        for i, (factor, odd, _) in enumerate(open_, 1):
            if odd and i == len(open_):
                wanted = signs if constant == POSITIVE else negated(signs)
                return self._decide(factor, wanted, ANY_SIGN & ~wanted) == wanted
            own = self._decide(factor, *((POSITIVE, NEGATIVE) if odd else (NONZERO,)), ZERO)
            if own == ZERO:
                return bool(signs & ZERO)
            constant = times(constant, own if odd else POSITIVE)
        return bool(constant & signs)

    def allows(self, x: Ratio, signs: int) -> bool:
        generic = any(v.judge is None for v in variables_of(*x))
        return (generic and all(run.almost_surely for run in self.chain())) or self.holds(x, signs)

    def _vanishes(self, factor: Poly) -> bool:
        free = [v for v in factor.degrees() if v.judge is None or getattr(v.judge, "almost_surely", False)]
        plain = [v for v in free if not (isinstance(v, Unknown) and v.kind)]
        if free and (plain == free or not self.signs(factor, ZERO) & ZERO):
            if len(plain) == len(factor.degrees()) or plain != free:
                return False
            return not any(coefficients(factor, free).values())
        return self._decide(factor, NONZERO, ZERO) == ZERO

    def _decide(self, factor: Poly, *classes: int) -> int:
        """Which of these sets of signs holds the sign of a factor. If more than one may, the case splits."""
        judge = judge_of(factor)
        if isinstance(judge, Run) and judge is not self:
            return judge._decide(factor, *classes)
        if any(v.judge is None for v in factor.degrees()):
            advice = "give the symbol a domain, as an argument of the law"
            self.give_up(f"a branch depends on the sign of a symbol's {symbol_names(factor)}", advice)
        signs = self.signs(factor, ZERO if NONZERO in classes else ANY_SIGN)
        sides = [(wanted, wanted & signs) for wanted in classes if wanted & signs]
        if self.almost_surely and len(sides) > 1 and any(own == ZERO for _, own in sides):
            # Only a polynomial that is not 0 throughout has its zeros on a set of measure 0.
            if any(v.judge is self and isinstance(v, Unknown) and v.kind for v in factor.degrees()):
                self.give_up(
                    "an equation under a prior has a power or logarithm in it", "keep the size from 1 up"
                )
            if self._vanishes(factor):
                return next(wanted for wanted, own in sides if own == ZERO)
            sides = [side for side in sides if side[1] != ZERO]
        if judge is not self or (len(sides) == 1 and (signs != ZERO or not self._solution(factor))):
            return sides[0][0]
        if len(self.case.path) >= _LONGEST_PATH:
            self.give_up(
                "the code goes on branching", "for a loop or a recursion on a size, use total or product_of"
            )
        taken, cases = None, []
        for wanted, own in sides:
            case = self.case.copy()
            case.path.append(Condition(factor, own))
            if solution := self._solution(self._forced(factor, own)):
                case.remove(*solution)
            else:
                case.add(Condition(factor, own))
                case.known[Form(factor)] = own
            if taken is None and not solution:
                taken = wanted, case
            else:
                cases.append(case)
        if not self._abandoned:
            self._queue.extend(iter([case]) for case in cases)
        if taken is None:
            self.abandon()
        taken[1].scratch, self.case = self.case.scratch, taken[1]
        return taken[0]

    def _forced(self, factor: Poly, signs: int) -> Ring | None:
        """A polynomial that is 0 wherever the factor has these signs."""
        if signs == ZERO:
            return factor
        if signs in (POSITIVE, NEGATIVE) and degree(factor) == 1 and all(v.whole for v in factor.degrees()):
            beyond = factor - 1 if signs == POSITIVE else factor + 1
            if not self._can(set(factor.degrees()), (Condition(beyond, signs),)):
                return beyond
        return None

    def _solution(self, equation: Ring | None) -> tuple[Variable, Ratio] | None:
        """An unknown of this run for which the equation can be solved, with its value."""
        if not isinstance(equation, Poly):
            return None
        options = []
        for v, power in equation.degrees().items():
            if power == 1 and v.judge is self and not v.relation:
                terms = equation.coefficients([v])
                options.append((isinstance(terms[(1,)], int), v.serial, v, terms[(1,)], terms.get((0,), 0)))
        for constant, _, v, slope, rest in sorted(options, key=lambda option: option[:2], reverse=True):
            value = reduced(-rest, slope)
            if v.whole:
                if constant and value[1] in (1, -1) and all(w.whole for w in variables_of(rest)):
                    return v, split(number(*value))
            elif constant or self.entails(number(slope, 1), NONZERO):
                return v, split(number(*value))
        return None

    def settle_equalities(self) -> None:
        """Start the case again without an unknown, if the conditions leave it just one value."""
        for (x, signs), *others in list(self.case.clauses):
            if (
                not others
                and isinstance(x, Poly)
                and degree(x) == 1
                and judge_of(x) is self
                and signs != NONZERO
            ):
                edge = x if signs & ZERO else x - 1 if signs == POSITIVE else x + 1
                assert isinstance(edge, Poly)
                if self._solution(edge) and not self._can(variables_of(x), (Condition(edge, NONZERO),)):
                    self.case.known[Form(edge)] = ZERO
                    self._decide(edge, ZERO)

    def suppose(self, x: Number, signs: int) -> None:
        """Add a hypothesis to the case."""
        top, bottom = split(x)
        if signs != ZERO:
            self.case.add(Condition(top if signs == NONZERO else top * bottom, signs))
        elif isinstance(top, Poly):
            rest: Ring = 1
            for factor, _ in top.factors()[1]:
                rest = rest * factor if self.signs(factor, ZERO) & ZERO else rest
            self.case.add(Condition(rest, ZERO))
        elif top:
            self.abandon()
        if () in self.case.clauses:
            self.abandon()


def symbol_names(x: Poly) -> str:
    return ", ".join(v.name for v in x.degrees() if v.judge is None)


def _enclosure(constant: Variable) -> list[Clause]:
    middle = round(symbol_for(constant).approximate(40) * 10**30)
    scaled = constant.poly() * 10**30
    return [(Condition(scaled - middle + 1, NONNEGATIVE),), (Condition(middle + 1 - scaled, NONNEGATIVE),)]


def owner(run: Run, *values: Number | int) -> Run:
    """The run to which a term of these values belongs."""
    judge = judge_of(*(part for x in values for part in split(x)))
    found = judge if isinstance(judge, Run) else run.root
    found._check_live()
    return found
