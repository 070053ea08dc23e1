"""Generic elements: a domain's decisions answered with unknowns, and with a case for each choice."""

from collections.abc import Callable
from typing import Any

from coalg.exact.inputs import Size
from coalg.exact.symbolic import Number, Symbolic, exact
from coalg.laws.origins import MOST_LISTED, EmptyDomainError, Origin, Path, Place
from coalg.prover.core import ranges
from coalg.prover.core.ranges import Bound
from coalg.prover.core.run import Run
from coalg.prover.core.templates import for_every
from coalg.prover.core.terms import entry
from coalg.prover.lists import unchanging


class Generic(Origin):
    """The arguments in one case of a run.

    Its keys in the run are ("argument", path) for unknowns, and ("choice", path, least option).
    """

    def __init__(self, run: Run, names: dict[str, Path]) -> None:
        super().__init__()
        self.run, self._names = run, names
        self.choices: dict[Path, int] = {}
        self.sizes: dict[Path, Size] = {}
        """The sizes and lengths that are unknowns."""
        self.inner_sizes: list[tuple[Path, Size]] = []
        """Those that were read from the entries of a stream, or of a list of unknown length."""
        self.reads_anywhere = False
        """Whether an entry of a stream or list was read at an unknown position."""

    def _name(self, name: str, path: Path) -> str:
        while self._names.setdefault(name, path) != path:
            name += "x" if "_" in name else "_x"
        return name

    def _unknown(self, place: Place, low: Bound, high: Bound, *, whole: bool) -> Size:
        key, name = ("argument", place.path), self._name(place.name, place.path)
        if not place.positions:
            return ranges.interval(self.run, key, name, low, high, whole=whole)
        self.reads_anywhere |= any(isinstance(i, Symbolic) for i in place.positions)
        return entry(self.run, key, name, place.positions, low, high, whole=whole)

    def check_elements(self, count: Size | None, element: Callable[[Size], Any]) -> None:
        def exists(i: Size) -> bool:
            try:
                unchanging(element(i))
            except EmptyDomainError:
                return False
            return True

        reads, recorded = self.reads_anywhere, len(self.run.steps)
        found = for_every(self.run, 0, None if count is None else count - 1, exists)
        self.reads_anywhere = reads
        del self.run.steps[recorded:]
        if count is None and found and not any(found):
            raise EmptyDomainError

    def choose(self, place: Place, count: int, *, face: bool) -> int:
        if not place.positions:
            return self._option(place, 0, count)
        option = self._unknown(place._replace(name=f"{place.name}_option"), 0, count - 1, whole=True)
        return next((k for k in range(count - 1, 0, -1) if option >= k), 0)

    def real(self, place: Place, low: Bound, high: Bound) -> Number:
        return self._unknown(place, low, high, whole=False)  # type: ignore[no-any-return]

    def whole(self, place: Place, low: Size, high: Size | None) -> Size:
        is_listed = isinstance(low, int) and isinstance(high, int) and high - low < MOST_LISTED
        if not is_listed or place.positions or ("argument", place.path) in self.run.case.made:
            found = self._unknown(place, low, high, whole=True)
            if place.positions:
                self.inner_sizes.append((place.path, found))
            else:
                self.sizes[place.path] = found
            return found
        return self._option(place, low, high - low + 1)

    def _option(self, place: Place, least: int, count: int) -> int:
        self.choices[place.path] = least + self.run.choose(("choice", place.path, least), count)
        return self.choices[place.path]

    def simplex(self, place: Place, names: list[str]) -> list[Number]:
        paths = [(*place.path, i) for i in range(len(names))]
        if not place.positions:
            return ranges.simplex(self.run, ("argument", place.path), list(map(self._name, names, paths)))
        found: list[Number] = []
        for name, path in zip(names, paths, strict=True):
            found.append(self.real(Place(path, place.positions, name), 0, exact(1) - sum(found)))
        return found
