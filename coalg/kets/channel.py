"""Channels: functions that return distributions, the Kleisli maps of the distribution monad.

The operators follow Jacobs: `c >> omega` pushes a state forward, `c << p` pulls a predicate back,
`d * c` is d after c, and `@` is the tensor.

>>> from coalg import Dist, bernoulli, identity
>>> c = Channel({0: "3/4|0> + 1/4|1>", 1: "1/2|0> + 1/2|1>"})
>>> identity * c == c and c * c >> bernoulli("1/3") == c >> (c >> bernoulli("1/3"))
True
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property, partial, reduce
from typing import Any, Generic, NoReturn, TypeAlias, TypeVar, overload

from coalg.exact.errors import (
    InvalidTypeError,
    InvalidValueError,
    TooLargeError,
    UndecidedError,
    ZeroDivisorError,
    brief,
)
from coalg.exact.inputs import function, whole
from coalg.exact.plain_numbers import Plain
from coalg.exact.rational import Rational
from coalg.exact.switch import definition
from coalg.exact.symbolic import Change, Number, Symbolic, share, substituted
from coalg.kets import domains, matrices
from coalg.kets.derived import Integrable, Mixture, Posteriors, row_of
from coalg.kets.dist import (
    Dist,
    DistLike,
    EndlessRowError,
    as_dist,
    chance_of,
    checked,
    dirac,
    mixture,
    tensor,
)
from coalg.kets.distribution import Distribution
from coalg.kets.domains import Domain, Wires
from coalg.kets.matrices import Matrix
from coalg.kets.multiset import Multiset
from coalg.kets.order import ordered
from coalg.kets.outcomes import (
    PLAIN,
    checked_outcomes,
    distinct,
    finder,
    labels_of,
    like,
    outcomes_of,
)
from coalg.kets.predicate import Predicate, PredicateLike, likelihoods, made_by
from coalg.kets.pullback import PullBack
from coalg.kets.values import HoldsSymbols, changed_recipe
from coalg.notation.latex import Latex, Mathematical, escaped
from coalg.notation.text import SHOWN, Gap, Text, elided
from coalg.stored import Recipe

A = TypeVar("A")
B = TypeVar("B")
C = TypeVar("C")


class Channel(HoldsSymbols, Mathematical, Generic[A, B]):
    """A channel, from a mapping of inputs to distributions or from a function that returns them.

    `c(x)` is the law of the output at x. `c >> omega` pushes a distribution forward, and `c << p` pulls a
    predicate back. `d * c` is d after c, and `c @ d` runs the two side by side on a pair.

    A matrix whose rows add up to 1 will do too. A DataFrame keeps its labels; any other is numbered from 0,
    unless `domain` names its rows.

    One with a finite `domain` (a mapping's is its keys) compares by its rows there, with any other channel.
    `identity`, `copy`, `swap` and `discard` take their domains from the channels that they are composed with.
    Where two functions cannot be compared, `==` raises `UndecidedError`.

    >>> Channel(lambda n: dirac(n % 2), domain=[1, 2])
    1 -> 1|1>
    2 -> 1|0>
    """

    _function: Callable[[A], Distribution[B]] | None = None
    _inputs: Callable[[], Iterable[A]] | None = None
    _halves: tuple[Any, Any] | None = None
    """For a composite, what comes first and what comes after: each a stage, or such a pair again."""
    _operator = ""
    """The outermost operator in its name, if there is one."""
    _wires = Wires()
    _rule: Callable[[Domain], Domain] | None = None
    """For a structural channel, what its input must be in if its output is to be in a domain."""
    _is_settled = True
    """Whether what comes after it cannot narrow its inputs, as nothing can beyond a table or a function."""
    _is_idle = False
    """Whether it is made of `identity` alone, and so passes on any wires."""
    _is_wiring = False
    """Whether it only copies, swaps and discards."""
    _is_opaque = True
    """Whether it holds a function that may look at an input which no table lists."""

    def __init__(
        self,
        rows: Mapping[A, DistLike] | Callable[[A], Distribution[B]] | Matrix,
        domain: Iterable[A] | None = None,
    ) -> None:
        self.memo: dict[str, Any] = {}
        """What shortcuts keep of it."""
        if type(rows) is not dict and not callable(rows) and matrices.is_matrix(rows):
            rows, domain = matrices.read(rows, domain), domain if matrices.is_frame(rows) else None
        if domain is not None:
            source: Channel[A, B] = Channel(rows)
            rows = {x: source(x) for x in distinct(domain, "the domain")}
            self._wires = source._wires
        if isinstance(rows, Mapping):
            if not rows:
                raise InvalidValueError("a channel needs at least one row")
            listed = rows if PLAIN.issuperset(map(type, rows)) else _one_row_each(rows)
            self._rows = {x: r if type(r) is Dist else matrices.row_law(x, r) for x, r in listed.items()}
        elif isinstance(rows, Channel):
            self.__dict__.update(rows.__dict__)
        elif callable(rows):
            self._function, self._recipe = rows, Recipe("Channel", (rows,))
            self._name = f"Channel({getattr(rows, '__name__', 'function')})"
        else:
            raise InvalidTypeError(f"a channel is a mapping, a matrix or a function, not {brief(rows)}")

    @staticmethod
    def from_weights(weights: Mapping[A, Mapping[B, Plain] | str] | Matrix) -> Channel[A, B]:
        """The channel whose rows are in proportion to weights that are 0 or more, such as a table of counts.

        >>> Channel.from_weights({"a": {"x": 2, "y": 1}})
        a -> 2/3|x> + 1/3|y>
        """
        if isinstance(weights, Mapping) and not matrices.is_matrix(weights):
            return Channel({x: matrices.row_law(x, row, scaled=True) for x, row in weights.items()})
        if not matrices.is_matrix(weights):
            raise InvalidTypeError(f"the weights are a mapping of rows or a matrix, not {brief(weights)}")
        return Channel(matrices.read(weights, scaled=True))

    @staticmethod
    def deterministic(f: Callable[[A], B]) -> Channel[A, B]:
        """A plain function as a channel: x -> dirac(f(x)).

        >>> Channel.deterministic(len)("abc")
        1|3>
        """
        name = getattr(function(f, "a deterministic channel"), "__name__", "function")
        return named_channel(
            f"Channel.deterministic({name})", lambda x: dirac(f(x)), Recipe("Channel.deterministic", (f,))
        )

    def _stages(self) -> Iterator[Channel[Any, Any]]:
        """The channels that it is composed of, in the order in which they run; or itself."""
        return _in_turn(self._halves or self)

    # A composite works out its name and recipe when asked, so that adding a stage takes constant time.

    @cached_property
    def _name(self) -> str:
        if self._halves is None:
            return "Channel(...)"
        return " * ".join([stage._operand("*") for stage in self._stages()][::-1])

    @cached_property
    def _recipe(self) -> Recipe | None:
        return self._halves and Recipe(reduce, (operator.mul, tuple(self._stages())[::-1]))

    @cached_property
    def _rows(self) -> dict[A, Dist[B]]:
        if self._inputs is None:
            raise InvalidValueError(
                f"{self!r} has no finite domain; give it one with Channel(channel, domain)"
            )
        return {x: self(x) for x in self._inputs()}

    @property
    def domain(self) -> tuple[A, ...] | None:
        """The inputs in order, or None for a function that takes any.

        >>> Channel(dirac, "ba").domain
        ('a', 'b')
        """
        return tuple(ordered(self._rows)) if self._finite else None

    @property
    def _finite(self) -> bool:
        return self._function is None or self._inputs is not None

    @property
    def wires(self) -> Wires:
        """How many wires go in and come out, which `tensor` and `tupling` lay side by side.

        A table or a function has one of each, whatever they carry. `==` does not look at wires.

        >>> from coalg import copy, swap
        >>> copy.wires, (swap * copy).wires.outputs
        (Wires(inputs=1, outputs=2), 2)
        """
        return self._wires

    def with_wires(self, inputs: int, outputs: int) -> Channel[A, B]:
        """The same channel, with its tuples taken as this many wires.

        >>> from coalg import identity, tensor
        >>> add = Channel.deterministic(sum).with_wires(2, 1)
        >>> tensor(add, identity)((1, 2, "z"))
        1|(3, z)>
        """
        wires = Wires(whole(inputs, "a number of wires"), whole(outputs, "a number of wires"))
        if wires == self._wires:
            return self
        rewired: Channel[A, B] = Channel(self)
        rewired._wires, rewired._halves, rewired._is_idle = wires, None, False
        if self._recipe is not None:
            rewired._recipe = Recipe("Channel.with_wires", (self, *wires))
            rewired._name, rewired._operator = f"{self._operand('')}.with_wires{tuple(wires)}", ""
        return rewired

    def _operand(self, operator_: str) -> str:
        """Its name, in the brackets that it needs beside an operator. Only * is associative."""
        return self._name if self._operator in ("", "*" * (operator_ == "*")) else f"({self._name})"

    def _needs(self, after: Domain = None) -> Domain:
        """A domain that holds every input which it can take, when its output must be in `after`."""
        return self._rule(after) if self._rule else self._rows if self._finite else None

    @cached_property
    def _row_at(self) -> Callable[[Any], Any]:
        return finder(self._rows)

    def __call__(self, x: A) -> Dist[B]:
        if self._function is not None:
            return checked(self._function(x), x)
        row = self._rows.get(x) if type(x) in (int, str) else None
        if row is None and (row := self._row_at(x)) is None:
            raise InvalidValueError(
                f"the channel has no row for {brief(x)}, only {brief(ordered(self._rows))}"
            )
        return row

    def law_at(self, x: A) -> Distribution[B]:
        """`c(x)`, which here may be a law of any kind. `>>` mixes these, where they are not all finite.

        >>> from coalg import poisson, uniform
        >>> Channel(poisson).law_at(2), (Channel(poisson) >> uniform([1, 2])).mean()
        (Poisson(2), 3/2)
        """
        if self._function is None:
            return self(x)
        if self._halves is None:
            return row_of(self._function, x)
        stages = self._stages()
        return reduce(lambda law, stage: stage >> law, stages, next(stages).law_at(x))

    def push(self, omega: Dist[A]) -> Dist[B]:
        """The law of the output, from a finite law of the input: sum_x omega(x) c(x), or `c >> omega`.

        >>> Channel({0: "1/2|a> + 1/2|b>", 1: "1|a>"}).push(Dist("1/2|0> + 1/2|1>"))
        3/4|a> + 1/4|b>
        """
        return self._pushed(as_dist(omega, "what a channel pushes"))  # type: ignore[no-any-return]

    def _pushed(self, omega: Dist[A]) -> Any:
        try:
            return pushed(self, omega)
        except EndlessRowError:
            for x in omega:
                self.law_at(x)  # a tensor of channels has no such rows, and is refused now
            return Mixture(omega, self)

    @overload
    def __rshift__(self, state: Dist[A] | Mapping[A, Plain] | str) -> Dist[B]: ...

    @overload
    def __rshift__(self, state: Distribution[A]) -> Any: ...

    def __rshift__(self, state: Distribution[A] | DistLike) -> Any:
        if type(state) is Dist:
            return self._pushed(state)
        if isinstance(state, Channel):
            raise InvalidTypeError(">> pushes a distribution; to compose channels write d * c, for d after c")
        if isinstance(state, Distribution):
            return state.bind(self)
        return self.push(state)  # type: ignore[arg-type]

    def __lshift__(self, p: PredicateLike[B]) -> Predicate[A]:
        test = p if isinstance(p, Predicate) else Predicate.likelihood(p)
        recipe = Recipe(operator.lshift, (self, test))
        if not self._finite:
            return made_by(recipe, PullBack(self, test))
        outputs = outcomes_of([row._support()[0] for row in self._rows.values()])
        found, scale = likelihoods(test if isinstance(p, Predicate) else p, outputs)
        values = like(outputs, zip(outputs, found, strict=True))
        value_at = finder(values)

        def validity(x: A) -> Number:
            weights, total = self(x)._support()
            seen: Any = 0
            for y, w in weights.items():
                seen += w * (values[y] if y in values else value_at(y))
            return share(seen, total * scale)

        return made_by(recipe, validity, self._rows)

    def __mul__(self, first: Callable[[C], Dist[A]]) -> Channel[C, B]:
        if isinstance(first, Dist):
            raise InvalidTypeError("* composes channels; to push a distribution write channel >> dist")
        before: Channel[C, A] = Channel(first)
        entry, exit_ = self if before._is_idle else before, before if self._is_idle else self
        wires = Wires(entry._wires.inputs, exit_._wires.outputs)
        if before._finite:
            return Channel({x: pushed(self, row) for x, row in before._rows.items()}).with_wires(*wires)

        halves = before._halves or before, self._halves or self

        def row(x: C) -> Dist[B]:
            stages = _in_turn(halves)
            return reduce(lambda state, stage: pushed(stage, state), stages, next(stages)(x))

        composite: Channel[C, B] = Channel(row)
        del composite._name, composite._recipe
        composite._halves, composite._operator = halves, "*"
        rule = _always(before._needs()) if before._is_settled else partial(_needed_by, halves)
        _put_together(composite, wires, rule, (before, self))
        composite._is_settled = before._is_settled or self._is_settled
        composite._is_idle = before._is_idle and self._is_idle
        if (candidates := composite._inputs) is not None:
            composite._inputs = lambda: (
                [x for x in candidates() if _fits(composite, x)] or _no_inputs(composite)
            )
        return composite

    def __rmul__(self, second: Callable[[B], Dist[C]]) -> Channel[A, C]:
        if isinstance(second, int | float | Rational | Symbolic):
            raise InvalidTypeError("a channel cannot be scaled; mix rows: lambda x: r * c(x) + s * d(x)")
        return Channel(second) * self

    def __matmul__(self, other: Callable[[Any], Dist[Any]]) -> Channel[tuple[A, Any], tuple[B, Any]]:
        second: Channel[Any, Any] = Channel(other)
        name, recipe = (
            f"{self._operand('@')} @ {second._operand('@')}",
            Recipe(operator.matmul, (self, second)),
        )
        both = side_by_side(name, recipe, (self, second), (Wires(), Wires()))
        both._operator = "@"
        return both

    def __pow__(self, n: int) -> NoReturn:
        raise InvalidTypeError("a channel has no power; use MarkovChain(channel).power(n), or the tensor @")

    def joint(self, prior: DistLike) -> Dist[tuple[A, B]]:
        """The law of the pair (input, output), which gives (x, y) the chance prior(x) c(x)(y).

        >>> Channel({0: "1/2|a> + 1/2|b>"}).joint("1|0>")
        1/2|(0, a)> + 1/2|(0, b)>
        """

        return joint_law(self, as_dist(prior, "the prior"))

    @overload
    def dagger(self, prior: DistLike) -> Channel[B, A]: ...
    @overload
    def dagger(self, prior: Integrable[A]) -> Callable[[B], Any]: ...
    def dagger(self, prior: DistLike | Integrable[A]) -> Callable[[B], Any]:
        """Bayesian inversion: the channel from each possible observation to the posterior.

        For a prior that is no `Dist`, such as a `Beta`, it is a plain function from observations to laws.

        >>> Channel({"fair": "1/2|H> + 1/2|T>", "trick": "1|H>"}).dagger("1/2|fair> + 1/2|trick>")("H")
        1/3|fair> + 2/3|trick>
        """
        if isinstance(prior, Integrable):
            return Posteriors(self, prior)
        omega = as_dist(prior, "the prior")
        own: Channel[A, B] = Channel(self)
        own.memo = self.memo if is_table(self) else {}  # what is kept of a function goes with this dagger
        inverse = named_channel("dagger", lambda y: posterior(own, omega, y), Recipe(self.dagger, (omega,)))
        inverse._inputs = lambda: pushed(self, omega)._support()[0]
        return inverse

    def disintegrate(self) -> tuple[Channel[A, Any], Channel[tuple[A, Any], Any]]:
        """Split a finite channel to pairs (x, y) into its marginal a -> x and its conditional (a, x) -> y.

        The conditional has a row wherever x is possible at a.

        >>> Channel({"a": "1/4|0, u> + 1/4|0, v> + 1/2|1, u>"}).disintegrate()[1]
        (a, 0) -> 1/2|u> + 1/2|v>
        (a, 1) -> 1|u>
        """
        halves = {a: row.disintegrate() for a, row in self._rows.items()}
        rows = {(a, x): rest(x) for a, (first, rest) in halves.items() for x in first}
        conditional: Channel[tuple[A, Any], Any] = Channel(rows)
        return Channel({a: first for a, (first, _) in halves.items()}), conditional.with_wires(2, 1)

    def _grid(
        self, inputs: Iterable[A] | None, outputs: Iterable[B] | None
    ) -> tuple[list[Dist[B]], Sequence[A], Sequence[B]]:
        listed = ordered(self._rows) if inputs is None else labels_of(inputs)
        rows = [self(x) for x in listed]
        if outputs is None:
            return rows, listed, ordered(distinct([y for row in rows for y in row], "the outputs"))
        return rows, listed, labels_of(outputs)

    def to_numpy(self, inputs: Iterable[A] | None = None, outputs: Iterable[B] | None = None) -> Any:
        """The matrix in floats: a row for each input and a column for each output, by default all in order.

        >>> Channel({"a": "1/4|x> + 3/4|y>", "b": "1|y>"}).to_numpy().tolist()
        [[0.25, 0.75], [0.0, 1.0]]
        """
        rows, _, columns = self._grid(inputs, outputs)
        return matrices.to_numpy(rows, columns)

    def to_pandas(self, inputs: Iterable[A] | None = None, outputs: Iterable[B] | None = None) -> Any:
        """The same matrix as a labelled DataFrame of exact probabilities.

        >>> Channel({"a": "1/4|x> + 3/4|y>", "b": "1|y>"}).to_pandas().loc["a", "y"]
        3/4
        """
        return matrices.to_pandas(*self._grid(inputs, outputs))

    def substituted(self, change: Change) -> Channel[A, B]:
        """The channel with each symbolic number in it changed. `subs` calls this."""
        if self._finite:
            return Channel(substituted(self._rows, change)).with_wires(*self._wires)
        if self._is_wiring:
            return self
        change.unseen(self)
        name, recipe = f"{self._operand('')}.subs(...)", changed_recipe(self, change)
        changed = named_channel(name, lambda x: substituted(self(x), change), recipe)
        changed._wires = self._wires
        return changed

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Channel) or self is other:
            return self is other
        if self._finite and other._finite:
            mine, theirs = self._rows, other._rows
            return len(mine) == len(theirs) and all(row == other._row_at(x) for x, row in mine.items())
        if self._finite or other._finite:
            finite, anywhere = (self, other) if self._finite else (other, self)
            try:
                return all(row == anywhere(x) for x, row in finite._rows.items())
            except (InvalidTypeError, InvalidValueError):  # it is not defined there
                return False
        if (inputs := telling_inputs(self, other)) is not None:
            return all(self(x) == other(x) for x in inputs)
        if self._function is other._function or self._is_made_like(other):
            return True
        if (
            self._family
            and other._family
            and (self._family == other._family or _differ_somewhere(self, other))
        ):
            return False
        raise UndecidedError(
            f"{self._name} and {other._name} have no finite domain, and cannot be compared whole; "
            "give one a domain with Channel(channel, domain)"
        )

    def _is_made_like(self, other: Channel[Any, Any]) -> bool:
        """Whether one recipe makes both. Equal parts on other wires would make another tensor."""
        if self._recipe is None or other._recipe is None:
            return False
        mine, theirs = (
            [x.wires for x in r.arguments or () if isinstance(x, Channel)]
            for r in (self._recipe, other._recipe)
        )
        return mine == theirs and self._recipe == other._recipe

    @property
    def _family(self) -> str | None:
        """The library's name for it, such as binomial. No two members of a family are equal."""
        maker = self._recipe and self._recipe.maker
        is_named = isinstance(maker, str) and "Channel" not in maker and maker not in ("tensor", "tupling")
        return maker if is_named else None  # type: ignore[return-value]

    def __hash__(self) -> int:
        if self._finite:
            return hash(frozenset(self._rows.values()))
        if not self._is_opaque:  # it may equal one of another name
            return 0
        # The name of binomial(n) does not show an unknown n, whose hash a proof must hear of.
        return hash((self._name, *_symbolic_arguments(self)))

    def __reduce__(self) -> tuple[Any, ...]:
        if self._recipe is None and self._wires != Wires():
            return Recipe("Channel.with_wires", (Channel(self._rows), *self._wires)).reduced()
        return (self._recipe or Recipe("Channel", (self._rows,))).reduced()

    def _lines(self, writer: Text) -> list[tuple[str, str]]:
        inputs = ordered(self._rows if self._inputs is None else dict.fromkeys(self._inputs()))
        return [
            (writer.remark(x), "") if type(x) is Gap else (writer.outcome(x), writer.ket(self(x)))
            for x in (inputs if writer.complete else elided(inputs, SHOWN))
        ]

    def to_text(self, writer: Text) -> str:
        """Its rows, one to a line; or its name."""
        if not self._finite:
            return self._name
        return "\n".join(f"{x} -> {row}" if row else x for x, row in self._lines(writer))

    def __repr__(self) -> str:
        return self.to_text(Text())

    def __str__(self) -> str:
        return self.to_text(Text(complete=True))

    def to_latex(self, writer: Latex) -> str:
        """Its rows as mathematics. `latex` calls this."""
        if not self._finite:
            return escaped(self._name)
        lines = (rf"{{{x}}} &\mapsto {row}" if row else x for x, row in self._lines(writer))
        return r"\begin{aligned}" + r" \\ ".join(lines) + r"\end{aligned}"


def _one_row_each(rows: Mapping[A, B]) -> dict[A, B]:
    listed = checked_outcomes({x: [row] for x, row in rows.items()})
    for x, found in listed.items():
        if len(found) > 1:
            raise InvalidValueError(f"the channel has two rows for {brief(x)}")
    return {x: row for x, (row,) in listed.items()}


def _differ_somewhere(first: Channel[Any, Any], second: Channel[Any, Any]) -> bool:
    """Whether two channels differ at a sample input that both take, or take different kinds of input."""

    def row(channel: Channel[Any, Any], x: Any) -> Dist[Any] | None:
        try:
            return channel(x)
        except (InvalidTypeError, InvalidValueError):
            return None

    inputs: tuple[Any, ...] = (Rational(1, 3), (0, 1), Multiset("2|0> + 3|1>"), Dist("1/3|0> + 2/3|1>"))
    rows = [(row(first, x), row(second, x)) for x in inputs]
    shared = [(a, b) for a, b in rows if a and b]
    return any(a != b for a, b in shared) if shared else any(a or b for a, b in rows)


Dist.channel_from_rows = Channel
ChannelLike: TypeAlias = Mapping[Any, DistLike] | Callable[[Any], Dist[Any]]
"""The type of an argument that stands for a `Channel`: a mapping of rows, or a function that gives them.

>>> flip: ChannelLike = {0: "1|1>", 1: "1|0>"}
>>> Channel(flip)(0)
1|1>
"""


def named_channel(
    name: str, row: Callable[[Any], Dist[Any]], recipe: Recipe | None, doc: str = ""
) -> Channel[Any, Any]:
    """A channel of the library's, which prints as its name and pickles as its recipe."""
    channel: Channel[Any, Any] = Channel(row)
    channel._name, channel._recipe = name, recipe
    if doc:
        channel.__doc__ = doc
    return channel


def constant_channel(row: Callable[[A], Dist[B]]) -> Channel[A, B]:
    """A decorator that makes a function a channel, with the function's name and docstring.

    >>> @constant_channel
    ... def step(k):
    ...     return Dist({k - 1: "1/2", k + 1: "1/2"})
    >>> step, step >> step(0)
    (step, 1/4|-2> + 1/2|0> + 1/4|2>)
    """
    if row.__module__.startswith("coalg."):
        return named_channel(row.__name__, row, Recipe(row.__name__), row.__doc__ or "")

    def own(x: A) -> Dist[B]:
        return row(x)

    # The channel takes the function's place in its module, so pickle must look for the function inside it.
    own.__module__, own.__qualname__ = row.__module__, f"{row.__qualname__}._function"
    return named_channel(row.__name__, own, Recipe("Channel", (own,)), row.__doc__ or "")


def structured(
    name: str,
    row: Callable[[Any], Dist[Any]],
    recipe: Recipe,
    wires: Wires,
    needs: Callable[[Domain], Domain],
    parts: Sequence[Channel[Any, Any]],
) -> Channel[Any, Any]:
    """A channel that is put together from others. It is finite if they leave no part of its input open."""
    channel = named_channel(name, row, recipe)
    _put_together(channel, wires, needs, parts)
    return channel


def _put_together(
    channel: Channel[Any, Any],
    wires: Wires,
    needs: Callable[[Domain], Domain],
    parts: Sequence[Channel[Any, Any]],
) -> None:
    channel._wires, channel._rule, channel._is_settled = wires, needs, False
    channel._is_wiring = all(part._is_wiring for part in parts)
    channel._is_opaque = any(part._is_opaque and not part._finite for part in parts)
    try:
        domain = needs(None)
    except RecursionError:
        raise TooLargeError(
            "this channel is built from too many others, one inside another; use tensor"
        ) from None
    if domains.is_empty(domain):
        _no_inputs(channel)
    if domains.is_finite(domain):
        channel._inputs = lambda: domains.members(domain)


def _no_inputs(channel: Channel[Any, Any]) -> NoReturn:
    raise InvalidValueError(
        f"{channel._name} can take no input: the domains of its parts do not fit together"
    )


def _in_turn(stages: Channel[Any, Any] | tuple[Any, Any]) -> Iterator[Channel[Any, Any]]:
    """The channels in nested pairs, from left to right."""
    pending = [stages]
    while pending:
        if isinstance(part := pending.pop(), tuple):
            pending += reversed(part)
        else:
            yield part


def _always(domain: Domain) -> Callable[[Domain], Domain]:
    return lambda _: domain


def _needed_by(stages: tuple[Any, Any], after: Domain) -> Domain:
    leading = []
    for stage in _in_turn(stages):
        leading.append(stage)
        if stage._is_settled:
            break
    return reduce(lambda domain, stage: stage._needs(domain), reversed(leading), after)


def _fits(channel: Channel[Any, Any], x: Any) -> bool:
    """Whether the wiring at the start of a composite takes x to an input of the stage after it."""
    for stage in channel._stages():
        if not stage._is_wiring:
            return domains.admits(stage._needs(), x)
        (x,) = stage(x)
    return True


def side_by_side(
    name: str, recipe: Recipe, parts: Sequence[Channel[Any, Any]], wires: Sequence[Wires]
) -> Channel[Any, Any]:
    """Channels in parallel, each on its own share of the wires."""
    ins, outs = zip(*wires, strict=True)

    def row(x: Any) -> Dist[Any]:
        each = domains.shared_out([x] if sum(ins) == 1 else domains.tuple_of(x, sum(ins)), ins)
        joint = tensor(*[part(y) for part, y in zip(parts, each, strict=True)])
        return joint if set(outs) == {1} and len(outs) > 1 else joint.map(lambda y: domains.spliced(y, outs))

    def each_needs(after: Domain) -> list[Domain]:
        each = domains.shared_out(domains.wire_by_wire(after, sum(outs)), outs)
        return [part._needs(domain) for part, domain in zip(parts, each, strict=True)]

    def needs(after: Domain) -> Domain:
        return domains.spliced(list(map(domains.by_wires, each_needs(after), ins)), ins)  # type: ignore[no-any-return]

    both = structured(name, row, recipe, Wires(sum(ins), sum(outs)), needs, parts)
    if both._inputs is not None:
        # A table on several wires need not list every combination of what they carry.
        both._inputs = lambda: [domains.spliced(x, ins) for x in domains.members(tuple(each_needs(None)))]
    return both


def _symbolic_arguments(channel: Channel[Any, Any]) -> list[Symbolic]:
    """The symbolic numbers in the call that makes a channel, and in those of its parts."""
    found: list[Any] = [channel]
    for x in found:
        if isinstance(x, Channel):
            found += x._stages() if x._halves else (x._recipe and x._recipe.arguments) or ()
        elif isinstance(x, tuple | list):
            found += x
    return [x for x in found if isinstance(x, Symbolic)]


def telling_inputs(first: Channel[Any, Any], second: Channel[Any, Any]) -> list[Any] | None:
    """Inputs that settle whether two channels with no finite domain are equal, if there are such.

    Tables and wiring pass on a value that no table lists without looking at it, so one stands for all.
    """
    if first._is_opaque or second._is_opaque or not domains.agree(mine := first._needs(), second._needs()):
        return None
    inputs = domains.members(domains.common(mine, second._needs()))
    return [x for x in inputs if any(_fits(c, x) for c in (first, second))] or None


def rows_of(channel: Channel[A, B]) -> dict[A, Dist[B]] | None:
    """A finite channel's rows, in no fixed order."""
    return channel._rows if channel._finite else None


def is_table(channel: Channel[Any, Any]) -> bool:
    """Whether its rows are all there already."""
    return channel._function is None


@definition
def pushed(channel: Channel[A, B], omega: Dist[A]) -> Dist[B]:
    """(c >> omega)(y) = sum_x omega(x) c(x)(y)."""
    return mixture(omega, channel)


@definition
def joint_law(channel: Channel[A, B], prior: Dist[A]) -> Dist[tuple[A, B]]:
    """(x, y) has the chance prior(x) c(x)(y)."""
    return mixture(prior, lambda x: dirac(x) @ channel(x))


@definition
def posterior(channel: Channel[A, B], prior: Dist[A], y: B) -> Dist[A]:
    """The prior times the likelihood of y, normalised."""
    try:
        return prior.given(lambda x: chance_of(channel(x), y))
    except ZeroDivisorError as error:
        if "cannot condition" not in str(error):
            raise
        raise ZeroDivisorError(f"the observation {brief(y)} has probability 0") from None
