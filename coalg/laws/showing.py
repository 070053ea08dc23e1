"""Showing a claim throughout one case of a proof. This file is trusted: it decides what is left to show."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from coalg.exact.polynomial import ANY_SIGN, ZERO
from coalg.exact.symbolic import Number, exact
from coalg.kets import series
from coalg.kets.dist import Dist, chance_of, series_of, table_of
from coalg.kets.multiset import Multiset, NumberedMultiset
from coalg.kets.outcomes import holds_unknowns
from coalg.laws.claims import Claim, claims_in
from coalg.laws.relation import ROUNDED, Relation, is_infinite, is_rounded
from coalg.prover.core.doubts import NotShownError
from coalg.prover.core.proving import by_induction, show
from coalg.prover.core.run import Run, current_run
from coalg.prover.core.templates import for_every
from coalg.prover.core.terms import condition
from coalg.prover.core.unknowns import Step
from coalg.prover.lists import AnyLength, element, length
from coalg.streams.comparison import Comparison, Difference, Where, value_or_end
from coalg.streams.states import END
from coalg.streams.stream import Colist, Stream

SIDES = "Sides"
"""The text of the step that records a comparison. Its parts are the place, the two sides and the signs."""


def _run() -> Run:
    run = current_run()
    assert run is not None
    return run


class Showing(Relation):
    """A relation on values that hold unknowns. It finds no difference only if it shows there is none.

    `lead_in` is how far to read a stream that may end, before turning to a generic position.
    """

    def __init__(self, claim: Claim, is_typed: Callable[[float], bool], lead_in: int) -> None:
        super().__init__(claim.signs, claim.depth, claim.on, is_typed)
        self.claim, self.lead_in = claim, lead_in
        self.at_all_depths = False

    def _gap(self, left: Any, right: Any) -> Number:
        left, right = self.plain(left), self.plain(right)
        if is_rounded(left) or is_rounded(right):
            _run().give_up(ROUNDED, "keep it exact: write exact(k) / n, and x.log() for a logarithm")
        return exact(right - left)

    def numbers(self, left: Any, right: Any, where: Where) -> bool:
        run = _run()
        run.record(SIDES, where, left, right, self.signs)
        if not holds_unknowns((left, right)) or is_infinite(left) or is_infinite(right):
            return super().numbers(left, right, where)
        gap = self._gap(left, right)
        if show(run, gap, self.signs):
            return True
        run.lead(condition(gap, ANY_SIGN & ~self.signs))
        return False

    def others(self, left: Any, right: Any) -> bool:
        _run().record("Both sides are {}.", left)
        return super().others(left, right)

    def _at_every(
        self, high: Any, parts: Callable[[Any], tuple[Any, Any]], pattern: str, where: Where
    ) -> Difference | None:
        """Compare the parts at an unknown index from 0 to `high`."""

        def check(i: Any) -> Difference | None:
            return self._in_case(lambda: self.first([(i, *parts(i))], pattern, where))

        return next(filter(None, for_every(_run(), 0, high, check)), None)

    def _in_case(self, compare: Callable[[], Difference | None]) -> Difference | None:
        run = _run()
        start = len(run.root.steps)
        found = compare()
        if found:
            run.drop_if_empty()
            run.lead()
        elif run.case.path:
            steps = run.root.steps
            inside = [step._replace(depth=step.depth + 1) for step in steps[start:]]
            steps[start:] = [Step("Where {}:", (list(run.case.path),), run.depth), *inside]
        return found

    def dists(self, left: Dist[Any], right: Dist[Any], where: Where) -> Difference | None:
        if series_of(left) is None and series_of(right) is None:
            return Comparison.dists(self, left, right, where)

        def check(point: series.Point) -> Difference | None:
            x = point.outcome
            return self._in_case(
                lambda: self.first([(x, chance_of(left, x), chance_of(right, x))], "|{}>", where)
            )

        for side in (right, left):
            if found := series.visit(series_of(side) or series.of_table(table_of(side)), check):
                return found  # type: ignore[no-any-return]
        return None

    def multisets(self, left: Multiset[Any], right: Multiset[Any], where: Where) -> Difference | None:
        if isinstance(left, NumberedMultiset) and isinstance(right, NumberedMultiset):
            return self._at_every(None, lambda i: (left[i], right[i]), "|{}>", where)
        return super().multisets(left, right, where)

    def rows(self, left: Any, right: Any, where: Where) -> Difference | None:
        if not isinstance(left, AnyLength) and not isinstance(right, AnyLength):
            if not left:
                _run().record(SIDES, where, left, right, ZERO)
            return super().rows(left, right, where)
        if (n := length(left)) != length(right):
            return Difference((*where, (" length", None)), n, length(right))
        if not isinstance(left, AnyLength) or not isinstance(right, AnyLength):
            known = len(right if isinstance(left, AnyLength) else left)
            return self.first(((i, element(left, i), element(right, i)) for i in range(known)), "[{}]", where)
        return self._at_every(n - 1, lambda i: (left.at(i), right.at(i)), "[{}]", where)

    def streams(self, left: Colist[Any], right: Colist[Any], where: Where) -> Difference | None:
        if self.depth is not None:
            return self.prefixes(left, right, self.depth, where)
        if self.lead_in and not isinstance(left, Stream) and value_or_end(left, self.lead_in - 1) is END:
            return self.prefixes(left, right, self.lead_in, where)
        self.at_all_depths = True
        if self.claim.invariant is not None and self._by_invariant(left, right):
            return None
        return self._at_every(None, lambda i: (value_or_end(left, i), value_or_end(right, i)), "[{}]", where)

    def _by_invariant(self, left: Colist[Any], right: Colist[Any]) -> bool:
        """Show the claim and its invariant together, by induction on the position."""
        run, invariant = _run(), self.claim.invariant
        assert invariant is not None

        def statement(i: Any) -> Sequence[tuple[Number, int]]:
            gaps: list[tuple[Number, int]] = []
            hints = [(hint, hint.left, hint.right) for hint in claims_in(invariant(i))]
            for claim, a, b in [*hints, (self.claim, left[i], right[i])]:
                if _Gaps(claim, self.is_typed, gaps).difference(a, b):
                    raise NotShownError
            return gaps

        def induction() -> bool:
            run.record("By induction on the position, with the invariant that was given.")
            if not by_induction(run, statement, 0, None, self.claim.steps):
                raise NotShownError
            return True

        return bool(run.tentatively(induction))


class _Gaps(Showing):
    """Lists what a claim about finitely many numbers asks of them."""

    def __init__(
        self, claim: Claim, is_typed: Callable[[float], bool], gaps: list[tuple[Number, int]]
    ) -> None:
        super().__init__(claim, is_typed, 0)
        self.gaps = gaps

    def numbers(self, left: Any, right: Any, where: Where) -> bool:
        self.gaps.append((self._gap(left, right), self.signs))
        return True

    def _at_every(self, *_: Any) -> Difference | None:
        raise NotShownError

    def dists(self, left: Dist[Any], right: Dist[Any], where: Where) -> Difference | None:
        return Comparison.dists(self, left, right, where)

    def streams(self, left: Colist[Any], right: Colist[Any], where: Where) -> Difference | None:
        raise NotShownError
