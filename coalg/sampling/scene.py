"""A scene: spindles on a scaffolding, and the skewer through them at any level.

The scaffolding falls at a constant slope and jumps once for each spindle, from the spindle's birth
level to its death level. The skewer at a level lists, from the left, the sizes of the spindles alive there.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, overload

import numpy as np
from numpy.typing import NDArray

from coalg.exact.errors import InvalidValueError
from coalg.exact.plain_numbers import Plain
from coalg.sampling.inputs import Floats, Ints, real
from coalg.sampling.paths import Path


class Spindle(NamedTuple):
    """One table's life: it has size `sizes[i]` at level `levels[i]`.

    >>> from coalg import OrderedCRP
    >>> from coalg.sampling import updown_scene
    >>> scene = updown_scene(OrderedCRP(alpha="1/2", theta=0), start=(3, 1), height=2, rng=1)
    >>> first = scene.spindles[0]
    >>> first.birth, int(first.sizes[0])
    (0.0, 3)
    """

    time: float
    """Where it stands along the scaffolding."""
    birth: float
    death: float
    """The level where it dies, or the scene's height if it is cut."""
    cut: bool
    """Whether it is still alive at the top of the scene."""
    levels: Floats
    sizes: NDArray[Any]


@dataclass(frozen=True, eq=False, repr=False)
class Scene:
    """Spindles from left to right, as made by `updown_scene`, `continuum_scene` or `galton_watson_scene`.

    The knots of all spindles lie end to end in `levels` and `sizes`; spindle i has those from `offsets[i]`
    up to `offsets[i + 1]`. A spindle whose last size is not 0 was cut at the height.

    >>> from coalg import OrderedCRP
    >>> from coalg.sampling import updown_scene
    >>> scene = updown_scene(OrderedCRP(alpha="1/2", theta=0), start=(3, 1), height=2, rng=1)
    >>> scene.is_discrete, scene.caveat, len(scene.births) == len(scene.deaths) == len(scene.spindles)
    (True, '', True)
    >>> bool((scene.deaths[scene.cut] == 2).all()), float(scene.times[0]), float(scene.scaffolding.values[-1])
    (True, 0.0, 0.0)
    """

    levels: Floats
    sizes: NDArray[Any]
    """Whole sizes hold until the next knot; real sizes are joined by straight lines."""
    offsets: Ints
    bottom: float
    height: float
    entry: float
    """The level where the scaffolding starts."""
    exit: float
    """The level where it ends."""
    slope: float
    """How far the scaffolding falls in a unit of time."""
    cutoff: float = 0.0
    """Spindles that would live less than this are left out, so counts and masses are of the others alone."""

    def __post_init__(self) -> None:
        for array in (self.levels, self.sizes, self.offsets):
            array.flags.writeable = False

    def __repr__(self) -> str:
        levels = f"between levels {self.bottom:g} and {self.height:g}"
        return f"<Scene of {len(self.spindles):,} spindles{self.caveat} {levels}>"

    @property
    def caveat(self) -> str:
        """The words that follow any count or mass of this scene: none, unless it has a cut-off."""
        return f" above the cut-off {self.cutoff:g}" if self.cutoff else ""

    @property
    def is_discrete(self) -> bool:
        """Whether sizes are numbers of customers, and not masses."""
        return self.sizes.dtype.kind == "i"

    @cached_property
    def births(self) -> Floats:
        """Each spindle's first level."""
        return self.levels[self.offsets[:-1]]

    @cached_property
    def deaths(self) -> Floats:
        """Each spindle's last level."""
        return self.levels[self.offsets[1:] - 1]

    @cached_property
    def cut(self) -> NDArray[np.bool_]:
        """For each spindle, whether it is still alive at the height."""
        return self.sizes[self.offsets[1:] - 1].astype(np.bool_)

    @cached_property
    def times(self) -> Floats:
        """Where each spindle stands along the scaffolding."""
        falls: Floats = np.append(self.entry, self.deaths)[:-1] - self.births
        return np.cumsum(falls) / self.slope

    @cached_property
    def scaffolding(self) -> Path:
        """The scaffolding's corners: the foot and the top of each jump, and its two ends."""
        times = np.append(0.0, np.repeat(self.times, 2))
        levels = np.append(self.entry, np.column_stack([self.births, self.deaths]))
        end = times[-1] + (levels[-1] - self.exit) / self.slope
        return Path(np.append(times, end), np.append(levels, self.exit))

    @property
    def spindles(self) -> Sequence[Spindle]:
        """The spindles from left to right."""
        return _Spindles(self)

    def alive(self, level: Plain) -> Ints:
        """The indices, from the left, of the spindles that the skewer at this level meets.

        >>> from coalg import OrderedCRP
        >>> from coalg.sampling import updown_scene
        >>> scene = updown_scene(OrderedCRP(alpha="1/2", theta=0), start=(3, 1), height=2, rng=1)
        >>> scene.births[scene.alive(0)].tolist()
        [0.0, 0.0]
        """
        y = real(level, "level")
        if not self.bottom <= y <= self.height:
            raise InvalidValueError(
                f"level must be within the scene, from {self.bottom:g} to {self.height:g}, not {y:g}"
            )
        return np.flatnonzero((self.births <= y) & ((y < self.deaths) | self.cut))

    def skewer(self, level: Plain) -> NDArray[Any]:
        """The sizes, from the left, of the spindles alive at this level.

        A continuum scene has only those above its cut-off. For statistics, use `continuum_skewers`.

        >>> from coalg import OrderedCRP
        >>> from coalg.sampling import updown_scene
        >>> scene = updown_scene(OrderedCRP(alpha="1/2", theta=0), start=(3, 1), height=2, rng=1)
        >>> scene.skewer(0).tolist()
        [3, 1]
        """
        return self.sizes_at(self.alive(level), real(level, "level"))

    def sizes_at(self, spindles: Ints, levels: Floats | float) -> NDArray[Any]:
        """The sizes of these spindles at these levels, broadcast together; 0 before birth and after death.

        >>> from coalg import OrderedCRP
        >>> from coalg.sampling import updown_scene
        >>> scene = updown_scene(OrderedCRP(alpha="1/2", theta=0), start=(3, 1), height=2, rng=1)
        >>> scene.sizes_at(np.array([0]), np.array([-1, 0])).tolist()
        [0, 3]
        """
        spindles, levels = np.broadcast_arrays(spindles, levels)
        low, last = self.offsets[spindles], self.offsets[spindles + 1] - 1
        born, high = self.levels[low] <= levels, last
        # One binary search for every query at once, each within its own spindle's knots.
        while (low < high).any():
            middle = (low + high + 1) // 2
            below = self.levels[middle] <= levels
            low, high = np.where(below, middle, low), np.where(below, high, middle - 1)
        sizes = self.sizes[low]
        if not self.is_discrete:
            after = np.minimum(low + 1, last)
            step = self.levels[after] - self.levels[low]
            part = np.divide(levels - self.levels[low], step, out=np.zeros(step.shape), where=step > 0)
            sizes = sizes + part * (self.sizes[after] - sizes)
        return np.where(born, sizes, 0)


class _Spindles(Sequence[Spindle]):
    """A view of a scene's arrays, so that a million spindles need no million objects."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene

    def __len__(self) -> int:
        return len(self._scene.offsets) - 1

    def __repr__(self) -> str:
        return f"<{len(self):,} spindles>"

    @overload
    def __getitem__(self, index: int) -> Spindle: ...
    @overload
    def __getitem__(self, index: slice) -> list[Spindle]: ...
    def __getitem__(self, index: int | slice) -> Spindle | list[Spindle]:
        scene, i = self._scene, range(len(self))[index]
        if isinstance(i, range):
            return [self[j] for j in i]
        knots = slice(scene.offsets[i], scene.offsets[i + 1])
        time, birth, death = float(scene.times[i]), float(scene.births[i]), float(scene.deaths[i])
        return Spindle(time, birth, death, bool(scene.cut[i]), scene.levels[knots], scene.sizes[knots])
