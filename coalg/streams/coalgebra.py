"""Coalgebras of the functors A x (-) and A + A x (-) (Jacobs, *Stick Breaking*, "Final coalgebras")."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable
from typing import Any, Generic, TypeVar

from coalg.exact.errors import InvalidTypeError, brief
from coalg.exact.inputs import function, sequence, whole
from coalg.notation.latex import Latex, Mathematical, escaped
from coalg.stored import Recipe
from coalg.streams.comparison import Comparison
from coalg.streams.sources import stepped
from coalg.streams.stream import Colist

A = TypeVar("A")
S = TypeVar("S")
T = TypeVar("T")


class Coalgebra(Mathematical, Generic[S, A]):
    """A step from a state to an output and the next state, which is None after a last output.

    >>> countdown = Coalgebra(lambda k: (k, k - 1 if k else None))
    >>> countdown.unfold(3)
    Colist(3, 2, 1, 0)
    >>> countdown.is_homomorphism(countdown.unfold, head_tail, [0, 3], depth=5)
    True
    """

    def __init__(self, step: Callable[[S], tuple[A, S | None]]) -> None:
        self._step = function(step, "a coalgebra's step")
        self.__doc__ = step.__doc__

    def __call__(self, state: S) -> tuple[A, S | None]:
        return stepped(self._step(state))

    def unfold(self, state: S) -> Colist[A]:
        """The behaviour of a state: the unique homomorphism to the final coalgebra, `head_tail`."""
        return Colist.unfold(self, state)

    def square(self, f: Callable[[S], T], target: Callable[[T], Any], state: S) -> tuple[Any, Any]:
        """The two ways round the square that makes f a homomorphism: (id x f)(self(x)) and target(f(x))."""
        output, following = self(state)
        function(f, "a homomorphism")
        return (output, None if following is None else f(following)), Coalgebra(target)(f(state))

    def is_homomorphism(
        self,
        f: Callable[[S], T],
        target: Callable[[T], Any],
        states: Iterable[S],
        *,
        depth: int | None = None,
    ) -> bool:
        """Whether the square commutes at each of these states. Infinite ones are compared to `depth`."""
        most = None if depth is None else whole(depth, "the depth", 1)
        squares = (self.square(f, target, x) for x in sequence(states, "the states", ordered=False))
        return not any(Comparison(most).difference(*square) for square in squares)

    def __reduce__(self) -> tuple[Any, ...]:
        name = getattr(self._step, "__name__", "").lstrip("_")
        is_ours = getattr(getattr(sys.modules["coalg"], name, None), "_step", None) is self._step
        return (Recipe(name) if is_ours else Recipe("Coalgebra", (self._step,))).reduced()

    def __repr__(self) -> str:
        return f"Coalgebra({getattr(self._step, '__name__', 'function').lstrip('_')})"

    def to_latex(self, writer: Latex) -> str:
        """Its form in mathematics. `latex` calls this."""
        return escaped(repr(self))


def _head_tail(stream: Colist[A]) -> tuple[A, Colist[A] | None]:
    """The final coalgebra: a stream's head, and its tail or None.

    >>> from coalg import Colist
    >>> head_tail(Colist.of("ab"))
    ('a', Colist(b))
    """
    if not isinstance(stream, Colist):
        raise InvalidTypeError(f"head_tail takes a Stream or a Colist, not {brief(stream)}")
    return stream.head, stream.tail


head_tail: Coalgebra[Colist[Any], Any] = Coalgebra(_head_tail)
