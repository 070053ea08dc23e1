"""Guesses at the states of a machine, and plans for an induction."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from coalg.exact.inputs import is_whole
from coalg.exact.polynomial import ANY_SIGN, POSITIVE, ZERO, Poly
from coalg.exact.symbolic import Number, Symbolic, exact, number, split, symbol_for, variables_in
from coalg.prover.core.machines import Guess, Step, in_range
from coalg.prover.core.proving import Induction
from coalg.prover.core.run import Run
from coalg.prover.core.sequences import Fold, Range, State
from coalg.prover.core.sums import product, summation
from coalg.prover.core.templates import Template, an_index
from coalg.prover.core.unknowns import NONNEGATIVE, NONZERO, Unknown, sources
from coalg.prover.tactics.gosper import is_nothing, over
from coalg.prover.tactics.telescoping import first_case, template_of


def _wider(values: Range) -> Range:
    if values.past_one != ANY_SIGN:
        return values._replace(past_one=ANY_SIGN)
    if values.signs != ANY_SIGN:
        return values._replace(signs=NONNEGATIVE if values.signs == POSITIVE else ANY_SIGN)
    return Range()


def _closed_forms(inner: Run, seed: State, step: Step, steps: Any, guess: Guess, *, linear: bool) -> Guess:
    """The guess, with a closed form for each number that gains a known term or factor in a step."""
    k = an_index(inner, 0, None if steps is None else steps - 1)
    state = [
        in_range(inner, i, part, f"u{i}") if isinstance(part, Range) else part(k)
        for i, part in enumerate(guess)
    ]
    free = variables_in(*(x for x, part in zip(state, guess, strict=True) if isinstance(part, Range)))
    better = list(guess)
    for i, after in enumerate(map(exact, step(state, k))):
        if isinstance(guess[i], Range):
            gain, factor = after - state[i], over(after, state[i])
            if free.isdisjoint(sources(variables_in(gain))):
                if not linear or all(v.judge is not inner for v in variables_in(gain)):
                    better[i] = template_of(
                        inner, seed[i] + summation(inner, template_of(inner, gain), 0, k - 1)
                    )
            elif not linear and not is_nothing(factor) and free.isdisjoint(sources(variables_in(factor))):
                better[i] = template_of(inner, seed[i] * product(inner, template_of(inner, factor), 0, k - 1))
    return better


def _widened(inner: Run, step: Step, steps: Any, guess: Guess) -> Guess:
    """The guess, with each range that one step leaves made wider."""
    k = an_index(inner, 0, None if steps is None else steps - 1)
    state = [
        in_range(inner, i, part, f"u{i}") if isinstance(part, Range) else part(k)
        for i, part in enumerate(guess)
    ]
    pairs = zip(guess, map(exact, step(state, k)), strict=True)
    return [part | Range.around(inner, x) if isinstance(part, Range) else part for part, x in pairs]


def _ranges(guess: Guess) -> list[Range | None]:
    return [part if isinstance(part, Range) else None for part in guess]


def state_guesses(run: Run, seed: State, step: Step, steps: Any) -> Iterator[Guess]:
    for linear in (False, True):
        # A number that starts whole or at 0 or 1 need not stay so, and one that counts places must.
        guess: Guess = [
            Range(NONNEGATIVE if run.entails(x, NONNEGATIVE) else ANY_SIGN, whole=is_whole(x)) for x in seed
        ]
        for _ in seed:
            found = first_case(
                run, partial(_closed_forms, seed=seed, step=step, steps=steps, guess=guess, linear=linear)
            )
            if found is None or _ranges(found) == _ranges(guess):
                break
            guess = found
        guess = [
            Range.around(run, x) if isinstance(part, Range) else part
            for x, part in zip(seed, guess, strict=True)
        ]
        for _ in range(4):
            found = first_case(run, lambda inner: _widened(inner, step, steps, guess))  # noqa: B023
            if found is None or _ranges(found) == _ranges(guess):
                break
            guess = found
        yield guess
        while (wider := [_wider(p) if isinstance(p, Range) else p for p in guess]) and _ranges(
            wider
        ) != _ranges(guess):
            yield (guess := wider)
        if not any(isinstance(part, Template) for part in guess):
            return


def _least(run: Run, n: Symbolic) -> int | None:
    if not run.entails(n, NONNEGATIVE):
        return None
    low, high = 0, 1
    while high < 1024 and run.entails(n - high, NONNEGATIVE):
        low, high = high, 2 * high
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if run.entails(n - middle, NONNEGATIVE) else (low, middle)
    return low


def _is_power(term: Unknown) -> bool:
    return term.kind is not None and term.kind.key == "power"


def inductions(run: Run, x: Number, signs: int, depth: int) -> Iterator[Induction]:
    """Induction on each whole unknown that is a position, a length or an exponent in x."""
    if depth > 1:
        return
    terms = [v for v in variables_in(x) if isinstance(v, Unknown) and v.kind and not hasattr(v.kind, "ends")]
    places = {v for term in terms for v in variables_in(*term.arguments[: 2 if _is_power(term) else 1])}
    top = split(x)[0]
    factors: list[Poly | None] = [None]
    if signs == ZERO and isinstance(top, Poly):
        open_ = [f for f, _ in top.factors()[1] if not run.entails(number(f, 1), NONZERO)]
        factors = [*[f for f in open_ if not f.degrees().keys().isdisjoint(terms)][:2]]
    orders = (1, 2, 3) if any(hasattr(term.kind, "machine") for term in terms) else (1,)
    # A failed plan can split the case, so the likeliest goes first: along a fold, from its start.
    ends = variables_in(*(term.arguments[0] for term in terms if isinstance(term.kind, Fold)))
    candidates = sorted(
        (v for v in sources(places) if v.whole),
        key=lambda v: (v not in ends, v not in places, hasattr(v, "kind") and bool(v.kind), -v.serial),
    )
    for order in orders:
        for v in candidates[:3]:
            if (least := _least(run, symbol_for(v))) is not None:
                for base in dict.fromkeys((0, least) if v in ends else (least, 0)):
                    yield from (Induction(v, base, order, factor) for factor in factors)
