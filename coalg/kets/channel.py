"""Channels: functions that return distributions, the Kleisli maps of the distribution monad.

The operators follow Jacobs: `c >> omega` pushes a state forward, `c << p` pulls a predicate back,
`d * c` is d after c, and `@` is the tensor.

>>> from coalg import Dist, bernoulli, identity
>>> c = Channel({0: "3/4|0> + 1/4|1>", 1: "1/2|0> + 1/2|1>"})
>>> identity * c == c and c * c >> bernoulli("1/3") == c >> (c >> bernoulli("1/3"))
True
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import Any, Generic, NoReturn, TypeVar

from coalg.exact import ring
from coalg.exact.errors import InvalidTypeError, InvalidValueError, ZeroDivisorError, brief
from coalg.exact.inputs import function, twin
from coalg.exact.kernels import IntegerMatrix
from coalg.exact.limits import check_size
from coalg.exact.polynomial import Ring
from coalg.exact.symbolic import Number, divided, ratio
from coalg.kets.call import Call
from coalg.kets.dist import Dist, as_dist, checked, dirac, from_table, mixed, normalised, trimmed
from coalg.kets.ket import Gap, HoldsSymbols, distinct, elided, pair, unhashable
from coalg.kets.latex import Latex, Mathematical, escaped
from coalg.kets.order import ordered
from coalg.kets.predicate import Predicate, PredicateLike, truths
from coalg.kets.replacing import Values, replaced
from coalg.kets.table import without_zeros
from coalg.kets.text import SHOWN, Text

A = TypeVar("A")
B = TypeVar("B")
C = TypeVar("C")


class Channel(HoldsSymbols, Mathematical, Generic[A, B]):
    """A channel, from a mapping of inputs to distributions or from a function that returns them.

    One with a finite `domain` (a mapping's is its keys) compares by its rows. Any other equals only
    a channel made from the same function.
    """

    def __init__(
        self,
        rows: Mapping[A, Dist[B] | str | Mapping[B, Any]] | Callable[[A], Dist[B]],
        domain: Iterable[A] | None = None,
    ) -> None:
        self._function: Callable[[A], Dist[B]] | None = None
        self._inputs: Callable[[], Iterable[A]] | None = None
        if isinstance(rows, Mapping):
            if not rows:
                raise InvalidValueError("a channel needs at least one row")
            self._rows = {
                x: r if type(r) is Dist else as_dist(r, f"the row at {brief(x)}") for x, r in rows.items()
            }
        elif isinstance(rows, Channel):
            self.__dict__.update(rows.__dict__)
        elif callable(rows):
            self._function = rows
        else:
            raise InvalidTypeError(
                f"a channel is a mapping or a function, not {brief(rows)}; "
                "for a matrix pass {i: dict(enumerate(row)) for i, row in enumerate(matrix)}"
            )
        if domain is not None:
            self.__dict__ = Channel({x: self(x) for x in distinct(domain, "the domain")}).__dict__

    @staticmethod
    def deterministic(f: Callable[[A], B]) -> Channel[A, B]:
        """A plain function as a channel."""
        name = getattr(function(f, "a deterministic channel"), "__name__", "function")
        return Channel(Call(f"Channel.deterministic({name})", _certain, (f,)))

    @cached_property
    def _rows(self) -> dict[A, Dist[B]]:
        if self._inputs is None:
            raise InvalidValueError(
                f"{self!r} has no finite domain; give it one with Channel(channel, domain)"
            )
        return {x: self(x) for x in self._inputs()}

    @property
    def domain(self) -> tuple[A, ...] | None:
        """The inputs in order, or None for a function that takes any."""
        return tuple(ordered(self._rows)) if self._finite else None

    @property
    def _finite(self) -> bool:
        return self._function is None or self._inputs is not None

    def __call__(self, x: A) -> Dist[B]:
        if self._function is not None:
            return checked(self._function(x), x)
        try:
            return self._rows[x if x in self._rows else twin(x)]
        except (KeyError, TypeError):
            refusal = InvalidValueError(
                f"the channel has no row for {brief(x)}, only {brief(ordered(self._rows))}"
            )
            raise unhashable([x]) or refusal from None

    @cached_property
    def _scaled(self) -> tuple[dict[A, tuple[dict[B, Ring], Ring]], Ring]:
        """Each row's weights with the factor that brings it to a common total, and that total."""
        tables = {x: row._table() for x, row in self._rows.items()}
        common = ring.lcm([total for _, total in tables.values()])
        check_size("this channel", len(tables), common.bit_length())
        return {x: (weights, divided(common, total)) for x, (weights, total) in tables.items()}, common

    @cached_property
    def _outputs(self) -> list[B]:
        return list({y: None for row in self._rows.values() for y in row._support()[0]})

    @cached_property
    def _matrix(self) -> IntegerMatrix | None:
        """The rows as a matrix, if they are integers."""
        rows = [row._table() for row in self._rows.values()]
        if not all(isinstance(total, int) and ring.all_integers(weights.values()) for weights, total in rows):
            return None
        place = {y: j for j, y in enumerate(self._outputs)}
        entries: Any = [{place[y]: w for y, w in weights.items()} for weights, _ in rows]
        return IntegerMatrix(entries, len(place))

    def _push(self, omega: Dist[A]) -> Dist[B]:
        if self._function is not None:
            weights, total = omega._support()
            return mixed(weights.values(), total, (self(x)._table() for x in weights))
        weights, total = omega._table()
        large = (
            len(weights) > 24 and 2 * len(weights) > len(self._rows) and weights.keys() <= self._rows.keys()
        )
        if large and self._matrix and isinstance(total, int) and ring.all_integers(weights.values()):
            scaled, common = self._scaled
            check_size("this push", len(self._outputs), total.bit_length() + common.bit_length())
            state: Any = [weights.get(x, 0) for x in scaled], [scale for _, scale in scaled.values()]
            image = dict(zip(self._outputs, self._matrix.after(*state), strict=True))
            return trimmed(without_zeros(image), total * common, total)  # type: ignore[arg-type]
        return mixed(weights.values(), total, [self(x)._table() for x in weights])

    def __rshift__(self, state: Any) -> Dist[B]:
        if type(state) is Dist:
            return self._push(state)
        if isinstance(state, Channel):
            raise InvalidTypeError(">> pushes a distribution; to compose channels write d * c, for d after c")
        if hasattr(state, "bind") and not isinstance(state, type):
            return state.bind(self)  # type: ignore[no-any-return]
        return self._push(as_dist(state, "what a channel pushes"))

    def __lshift__(self, p: PredicateLike[B]) -> Predicate[A]:
        if not self._finite:
            return Predicate(Call("", _validity, (self, Predicate(p))))
        values, scale = truths(p, dict.fromkeys(self._outputs))
        table = dict(zip(self._outputs, values, strict=True))
        return Predicate(Call("", _tabled_validity, (self, table, scale)), self._rows)

    def __mul__(self, first: Callable[[C], Dist[A]]) -> Channel[C, B]:
        if isinstance(first, Dist):
            raise InvalidTypeError("* composes channels; to push a distribution write channel >> dist")
        before: Channel[C, A] = Channel(first)
        if before._finite:
            return Channel({x: self._push(row) for x, row in before._rows.items()})
        return Channel(
            Call(f"{self._name} * {before._name}", _composed, ((*_stages(before), *_stages(self)),))
        )

    def __rmul__(self, second: Callable[[B], Dist[C]]) -> Channel[A, C]:
        return Channel(second) * self

    def __matmul__(self, other: Callable[[Any], Dist[Any]]) -> Channel[tuple[A, Any], tuple[B, Any]]:
        second: Channel[Any, Any] = Channel(other)
        both: Channel[Any, Any] = Channel(
            Call(f"({self._name}) @ ({second._name})", _parallel, (self, second))
        )
        if self._finite and second._finite:
            both._inputs = Call("", _pairs, (self, second))
        return both

    def __pow__(self, n: int) -> NoReturn:
        raise InvalidTypeError("a channel has no power; use MarkovChain(channel).power(n), or the tensor @")

    def joint(self, prior: Dist[A]) -> Dist[tuple[A, B]]:
        """The law of the pair (input, output)."""
        weights, total = as_dist(prior, "the prior")._support()
        rows = ((x, *self(x)._table()) for x in weights)
        return mixed(
            weights.values(), total, (({(x, y): w for y, w in row.items()}, t) for x, row, t in rows)
        )

    def dagger(self, prior: Dist[A]) -> Channel[B, A]:
        """Bayesian inversion: the channel from each possible observation to the posterior.

        >>> Channel({"fair": "1/2|H> + 1/2|T>", "trick": "1|H>"}).dagger("1/2|fair> + 1/2|trick>")("H")
        1/3|fair> + 2/3|trick>
        """
        prior = as_dist(prior, "the prior")
        inverse: Channel[B, A] = Channel(Call("dagger", _posterior, (self, prior)))
        inverse._inputs = Call("", _observations, (self, prior))
        return inverse

    def _replaced(self, values: Values) -> Channel[A, B]:
        if self._finite:
            return Channel(replaced(self._rows, values))
        return Channel(Call(f"{self._name}.subs(...)", _replaced_row, (self, values)))

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Channel) or self._finite != other._finite:
            return False
        return self._rows == other._rows if self._finite else self._function == other._function

    def __hash__(self) -> int:
        return hash(frozenset(self._rows.items()) if self._finite else self._function)

    def __getstate__(self) -> dict[str, Any]:
        return {k: v for k, v in self.__dict__.items() if k in ("_function", "_inputs", "_rows")}

    @property
    def _name(self) -> str:
        if isinstance(self._function, Call):
            return self._function.name
        return (
            f"Channel({'...' if self._function is None else getattr(self._function, '__name__', 'function')})"
        )

    def _lines(self, writer: Text) -> list[tuple[str, str]]:
        inputs = ordered(self._rows)
        return [
            (writer.remark(x), "") if type(x) is Gap else (writer.outcome(x), writer.ket(self._rows[x]))
            for x in (inputs if writer.complete else elided(inputs, SHOWN))
        ]

    def _text(self, writer: Text) -> str:
        if not self._finite:
            return self._name
        return "\n".join(f"{x} -> {row}" if row else x for x, row in self._lines(writer))

    def __repr__(self) -> str:
        return self._text(Text())

    def __str__(self) -> str:
        return self._text(Text(complete=True))

    def _latex(self, writer: Latex) -> str:
        if not self._finite:
            return escaped(self._name)
        lines = (rf"{{{x}}} &\mapsto {row}" if row else x for x, row in self._lines(writer))
        return r"\begin{aligned}" + r" \\ ".join(lines) + r"\end{aligned}"


def _certain(f: Callable[[A], B], x: A) -> Dist[B]:
    return dirac(f(x))


def _replaced_row(channel: Channel[A, B], values: Values, x: A) -> Any:
    return replaced(channel(x), values)


def _validity(channel: Channel[A, B], p: Predicate[B], x: A) -> Number:
    return channel(x).prob(p)


def _tabled_validity(channel: Channel[A, B], values: dict[B, Ring], scale: Ring, x: A) -> Number:
    weights, total = channel(x)._table()
    top: Ring = 0
    for y, w in weights.items():
        top += w * values[y]
    return ratio(top, total * scale)


def _stages(channel: Channel[Any, Any]) -> tuple[Channel[Any, Any], ...]:
    """The channels that one is composed of, so that a long composition does not nest."""
    call = channel._function
    return call.arguments[0] if isinstance(call, Call) and call.function is _composed else (channel,)


def _composed(stages: tuple[Channel[Any, Any], ...], x: Any) -> Dist[Any]:
    state = stages[0](x)
    for stage in stages[1:]:
        state = stage._push(state)
    return state


def _parallel(left: Channel[Any, Any], right: Channel[Any, Any], both: Any) -> Dist[Any]:
    x, y = pair(both)
    return left(x) @ right(y)


def _pairs(left: Channel[A, Any], right: Channel[B, Any]) -> list[tuple[A, B]]:
    check_size("this tensor", len(left._rows) * len(right._rows))
    return [(x, y) for x in left._rows for y in right._rows]


def _observations(channel: Channel[A, B], prior: Dist[A]) -> Iterable[B]:
    return channel._push(prior)._support()[0]


def _posterior(channel: Channel[A, B], prior: Dist[A], y: B) -> Dist[A]:
    """prior(x) channel(x)(y), normalised."""
    weights, _ = prior._support()
    joint: dict[A, Ring]
    if (
        channel._function is None
        and weights.keys() <= channel._rows.keys()
        and not unhashable([y])
        and twin(y) is y
    ):
        scaled, _ = channel._scaled
        joint = {x: w * row[0][y] * row[1] for x, w in weights.items() if y in (row := scaled[x])[0]}
    else:
        likelihoods, _ = ring.over_common_total([channel(x)[y] for x in weights])
        joint = {x: w * v for (x, w), v in zip(weights.items(), likelihoods, strict=True) if v}
    return normalised(joint, lambda: ZeroDivisorError(f"the observation {brief(y)} has probability 0"))


def _copy(x: A) -> Dist[tuple[A, A]]:
    return dirac((x, x))


def _discard(_: object) -> Dist[tuple[()]]:
    return from_table({(): 1}, 1)


def _swap(both: Any) -> Dist[Any]:
    return dirac(pair(both)[::-1])


identity: Channel[Any, Any] = Channel(Call("identity", dirac))
copy: Channel[Any, tuple[Any, Any]] = Channel(Call("copy", _copy))
discard: Channel[Any, tuple[()]] = Channel(Call("discard", _discard))
swap: Channel[tuple[Any, Any], tuple[Any, Any]] = Channel(Call("swap", _swap))
