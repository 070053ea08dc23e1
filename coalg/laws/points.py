"""Concrete inputs: small ones in order, random ones, and ones that a failed proof points to."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable, Iterator
from random import Random
from typing import Any, Literal

from coalg.exact.inputs import Size
from coalg.exact.rational import Rational
from coalg.exact.symbolic import Number, exact
from coalg.laws.origins import MOST_LISTED, Origin, Path, Place, path_at
from coalg.prover.core.ranges import Bound

Kind = Literal["choice", "face", "positive", "whole"]
Style = Literal["varied", "coarse", "fine", "far"]
SMALL = [Rational(x) for x in ["1", "1/2", "2", "1/3", "3", "2/3", "3/2", "1/4", "4", "3/4"]]


def scripts(visit: Callable[[tuple[int, ...]], list[int]]) -> Iterator[None]:
    """Visit every script once, small ones first. A visit returns how many options its decisions had."""
    queue: deque[tuple[int, ...]] = deque([()])
    while queue:
        script = queue.popleft()
        options = visit(script)
        padded = script + (0,) * (len(options) - len(script))
        for j in range(max(len(script) - 1, 0), len(options)):
            if padded[j] + 1 < options[j]:
                queue.append((*padded[:j], padded[j] + 1))
        yield


def _fits(x: Any, kind: Kind, count: int) -> bool:
    return bool(x > 0 if kind == "positive" else x == int(x) and 0 <= x < (count or x + 1))


class Point(Origin):
    """One input. A decision gives the `wanted` value; or else is `given`, in the script, or taken at random.

    Random sizes with a far upper bound, or none, pass their lower one by at most `reach`.
    A "coarse" point has few distinct numbers, so that they often coincide; in a "fine" one they hardly
    ever do; a "far" one has sizes near the reach.
    """

    def __init__(
        self,
        seed: object,
        *,
        given: dict[Path, Any] | None = None,
        wanted: dict[Path, Any] | None = None,
        script: tuple[int, ...] | None = None,
        reach: int = 4,
        style: Style = "varied",
    ) -> None:
        super().__init__()
        self.seed, self.given, self.wanted, self.script = seed, given or {}, wanted or {}, script
        self.reach, self.style = reach, style
        self.options: list[int] = []
        """How many options each scripted decision had."""
        self.decisions: dict[Path, tuple[Kind, Any]] = {}
        self.values: dict[Path, Any] = {}
        """What each choice or unknown of the matching generic element is here."""
        self.has_open_sizes = False

    def answer(self, path: Path, kind: Kind, count: int, *, is_entry: bool) -> Any:
        """An option below `count`, a whole number from 0 up if that is 0, or a positive number."""
        if self.script is not None and not is_entry:
            self.options.append(count or 3)
            option = self.script[len(self.options) - 1] if len(self.options) <= len(self.script) else 0
            return SMALL[option] if kind == "positive" else option
        random = Random(f"{self.seed} {path}")
        if kind == "positive":
            if self.style == "coarse":
                return random.choice(
                    [SMALL[0], SMALL[2]] if Random(str(self.seed)).random() < 0.7 else SMALL[:3]
                )
            most = 1000 if self.style == "fine" else random.choice([5, 30, 1000])
            return Rational(random.randint(1, most), random.randint(1, most))
        if count and (kind != "whole" or count <= MOST_LISTED):
            return count - 1 if kind == "face" and random.random() < 0.5 else random.randrange(count)
        if (
            self.style == "far"
            and (len(path) <= 2 or -1 in path or len(self.decisions) < 6)
            and random.random() < 0.8
        ):
            return random.randint(self.reach * 7 // 8, self.reach) % (count or self.reach + 1)
        return random.randint(0, random.choice([2, min(self.reach, 12)]))

    def _decided(self, place: Place, kind: Kind, count: int, raw: Any, *part: int) -> Any:
        path = (*path_at(place.path, place.positions), *part)
        # A changed earlier choice can leave an answer that was meant for another kind of decision.
        fitting = (x for x in (raw, self.given.get(path)) if x is not None and _fits(x, kind, count))
        if (found := next(fitting, None)) is None:
            found = self.answer(path, kind, count, is_entry=bool(place.positions))
        found = exact(found) if kind == "positive" else int(found)
        self.decisions[path] = kind, found
        return found

    def _wanted(self, place: Place, *part: int) -> Any:
        return self.wanted.get((*path_at(place.path, place.positions), *part))

    def _kept(self, place: Place, value: Any, *part: int) -> Any:
        self.values[(*path_at(place.path, place.positions), *part)] = value
        return value

    def choose(self, place: Place, count: int, *, face: bool) -> int:
        option = self._decided(place, "face" if face else "choice", count, self._wanted(place))
        return int(self._kept(place, option))

    def real(self, place: Place, low: Bound, high: Bound) -> Number:
        x = self._wanted(place)
        if low is None:
            raws = (None, None) if x is None else (max(x, 0) + 1, max(-x, 0) + 1)
            above, below = (self._decided(place, "positive", 0, raw, i) for i, raw in enumerate(raws))
            value = above - below
        elif high is None:
            value = low + self._decided(place, "positive", 0, None if x is None else x - low)
        else:
            odds = self._decided(
                place, "positive", 0, None if x is None or x == high else (x - low) / (high - x)
            )
            value = (low + high * odds) / (1 + odds)
        return self._kept(place, value)  # type: ignore[no-any-return]

    def whole(self, place: Place, low: Size, high: Size | None) -> Size:
        x, count = self._wanted(place), 0 if high is None else high - low + 1
        self.has_open_sizes |= not 0 < count <= MOST_LISTED
        return self._kept(place, low + self._decided(place, "whole", count, None if x is None else x - low))

    def simplex(self, place: Place, names: list[str]) -> list[Number]:
        wanted = [self._wanted(place, i) for i in range(len(names))]
        last = 0 if None in wanted else 1 - sum(wanted)
        odds = [
            self._decided(place, "positive", 0, x / last if last else None, i) for i, x in enumerate(wanted)
        ]
        total = 1 + sum(odds)
        return [self._kept(place, x / total, i) for i, x in enumerate(odds)]
