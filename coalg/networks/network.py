"""Bayesian networks: string diagrams of channels, with a name on each wire.

The joint law is the product of the variables' rows, P(x) = prod_v c_v(x at the parents of v)(x at v).
It is never built.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from os import PathLike
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, overload

from coalg.exact.errors import InvalidTypeError, InvalidValueError, brief
from coalg.exact.inputs import whole, whole_or_none
from coalg.exact.plain_numbers import Plain
from coalg.exact.symbolic import Change, Number, substituted
from coalg.kets.channel import Channel
from coalg.kets.dist import Dist, DistLike, dirac
from coalg.kets.distribution import Distribution
from coalg.kets.outcomes import labels_of, tally
from coalg.kets.predicate import as_function
from coalg.kets.values import HoldsSymbols
from coalg.networks import draws
from coalg.networks.evidence import combinations, is_one_value, on_one, on_several
from coalg.networks.inference import Posterior, built
from coalg.networks.variables import (
    Definition,
    Mechanism,
    Variable,
    mechanism_of,
    named_by,
    names_in,
    unknown,
)
from coalg.notation.text import SHOWN, elided, printable
from coalg.stored import Recipe

if TYPE_CHECKING:
    from numpy.random import Generator

Names = str | Iterable[str]
Tables = Mapping[str, tuple[Sequence[str], Sequence[Any] | None, Mapping[tuple[Any, ...], DistLike]]]
Likelihoods = Sequence[tuple[Sequence[str], Mapping[tuple[Any, ...], Plain]]]


def _merged(mapping: Mapping[str, Any] | None, named: Mapping[str, Any], what: str) -> dict[str, Any]:
    if not isinstance(mapping, Mapping | None):
        raise InvalidTypeError(f"{what} takes keywords or a mapping from names, not {brief(mapping)}")
    for name in names_in(mapping or (), f"the keys given to {what}"):
        if name in named:
            raise InvalidValueError(f"{what} got {name!r} twice")
    return {**(mapping or {}), **named}


class Network(HoldsSymbols, Distribution[dict[str, Any]]):
    """Named variables, each a distribution or a channel of its parents, by keywords or from a mapping.

    A function's parameters name the parents. So does the first part of a pair (parents, channel), in which
    a `Channel` or a mapping takes the tuple of the parents' values, if there are several.

    >>> from coalg import bernoulli
    >>> net = Network(rain=bernoulli("1/5"), wet=lambda rain: bernoulli("9/10" if rain else "1/10"))
    >>> net, net.given(wet=1).marginal("rain")
    (Network(rain, wet | rain), 4/13|0> + 9/13|1>)
    """

    __slots__ = ("_posterior",)

    def __init__(self, variables: Mapping[str, Definition] | None = None, /, **named: Definition) -> None:
        definitions = _merged(variables, named, "Network")
        self._posterior = Posterior(
            built({name: mechanism_of(name, d) for name, d in definitions.items()}, {})
        )

    @staticmethod
    def _of(posterior: Posterior) -> Network:
        posterior.check_possible()
        network = object.__new__(Network)
        network._posterior = posterior
        return network

    def _variable(self, name: object) -> Variable:
        if not isinstance(name, str) or name not in self._posterior.variables:
            raise unknown(name, self._posterior.variables)
        return self._posterior.variables[name]

    def _names(self, *groups: Names) -> list[str]:
        return [self._variable(n).name for group in groups for n in names_in(group, "the arguments")]

    # Its shape

    @property
    def variables(self) -> tuple[str, ...]:
        """The names, in the order given, except that each waits for its parents.

        >>> Network(b=lambda a: dirac(a), a=dirac(0)).variables
        ('a', 'b')
        """
        return tuple(self._posterior.variables)

    @property
    def parents(self) -> Mapping[str, tuple[str, ...]]:
        """The parents of each variable, in the order of `variables`.

        >>> dict(Network(b=lambda a: dirac(a), a=dirac(0)).parents)
        {'a': (), 'b': ('a',)}
        """
        return MappingProxyType({name: v.parents for name, v in self._posterior.variables.items()})

    @property
    def observed(self) -> tuple[str, ...]:
        """The variables that there is evidence on.

        >>> Network(a="1/2|x> + 1/2|y>").given(a="x").observed
        ('a',)
        """
        return self._posterior.observed

    def states(self, name: str) -> tuple[Any, ...]:
        """A variable's values: those declared for it, or else those that its rows give, in order.

        >>> Network(a="1/2|x> + 1/2|y>").states("a")
        ('x', 'y')
        """
        return self._variable(name).states

    # New networks

    def given(  # type: ignore[override]
        self, evidence: Mapping[str, Any] | Callable[..., Any] | None = None, /, **named: Any
    ) -> Network:
        """Condition on evidence: multiply the joint law by it, and normalise. It must be possible.

        Evidence on a variable is one value, a set of values, or a mapping or function that gives each value
        a likelihood, which is any number from 0 up (Pearl's rule). Evidence on several variables is a
        function whose parameters name them.

        >>> dice = Network(a="1/2|1> + 1/2|2>", b="1/2|1> + 1/2|2>")
        >>> dice.given(a={1: 3, 2: 5}).marginal("a"), dice.given(lambda a, b: a + b > 2).marginal("a")
        (3/8|1> + 5/8|2>, 1/3|1> + 2/3|2>)
        """
        found = list(self._posterior.evidence)
        if callable(evidence):
            names, likelihood = named_by(evidence, "the evidence")
            found.append(on_several([self._variable(name) for name in names], likelihood))
            evidence = None
        found += [on_one(self._variable(name), x) for name, x in _merged(evidence, named, "given").items()]
        return Network._of(Posterior(self._posterior.variables, found))

    def do(self, actions: Mapping[str, Any] | None = None, /, **named: Any) -> Network:
        """Intervene: cut variables from their parents, and give each a value or a new definition.

        Evidence that came earlier must not be on a variable that the intervention can change.

        >>> net = Network(a="1/2|0> + 1/2|1>", b=lambda a: dirac(a))
        >>> net.do(b=1).marginal("a"), net.given(b=1).marginal("a")
        (1/2|0> + 1/2|1>, 1|1>)
        """
        before = self._posterior
        mechanisms = {name: variable.mechanism for name, variable in before.variables.items()}
        upstream = {variable.name for variable in before.ancestors(before.observed)}
        for name, action in _merged(actions, named, "do").items():
            variable = self._variable(name)
            if name in upstream:
                raise InvalidValueError(
                    f"the evidence on {brief(list(before.observed))} depends on {name!r}, so this would be a "
                    "counterfactual; to observe after the intervention, write do(...).given(...)"
                )
            is_pair = isinstance(action, tuple) and any(callable(x) or isinstance(x, dict) for x in action)
            is_ket = isinstance(action, str) and "|" in action and variable.place(action) is None
            if not is_pair and not is_ket and is_one_value(variable, action):
                # One whole number is no misspelling of another.
                numbers = None not in map(whole_or_none, (action, *variable.states))
                if not numbers and variable.place(action) is None:
                    raise variable.no_such_state(action)
                action = dirac(action)
            mechanisms[name] = mechanism_of(name, action)._replace(states=variable.mechanism.states)
        return Network._of(Posterior(built(mechanisms, before.variables), before.evidence))

    # Questions

    def marginal(self, *names: Names) -> Dist[Any]:
        """The law of one variable, or of the flat tuple of several, given the evidence.

        >>> Network(a="1/3|0> + 2/3|1>", b=lambda a: dirac(1 - a)).marginal("a", "b")
        1/3|(0, 1)> + 2/3|(1, 0)>
        """
        if not (wanted := self._names(*names)):
            raise InvalidValueError(f"say which variables to keep, as in marginal({self.variables[0]!r})")
        joint = self._posterior.joint(wanted)
        return joint.marginal(0) if len(wanted) == 1 else joint

    def channel(self, inputs: Names, outputs: Names) -> Channel[Any, Any]:
        """The channel from some variables to others: P(outputs | inputs), at each possible input.

        Several variables on either side make a flat tuple.

        >>> Network(a="1/2|0> + 1/2|1>", b=lambda a: "1|x>" if a else "1/2|x> + 1/2|y>").channel("b", "a")
        x -> 1/3|0> + 2/3|1>
        y -> 1|0>
        """
        known, wanted = self._names(inputs), self._names(outputs)
        if not known or not wanted:
            raise InvalidValueError("a channel needs an input and an output: channel('cause', 'effect')")

        def wire(values: tuple[Any, ...]) -> Any:
            return values[0] if len(values) == 1 else values

        joint, n = self._posterior.joint([*known, *wanted]), len(known)
        rows: Channel[Any, Any] = joint.map(lambda x: (wire(x[:n]), wire(x[n:]))).disintegrate()[1]
        return rows.with_wires(n, len(wanted))

    def separated(self, first: Names, second: Names, given: Names = ()) -> bool:
        """Whether the graph alone makes two groups independent, given a third and the evidence: d-separation.

        >>> net = Network(a="1/2|0> + 1/2|1>", b="1/2|0> + 1/2|1>", c=lambda a, b: dirac(a ^ b))
        >>> net.separated("a", "b"), net.separated("a", "b", given="c"), net.separated("a", "c")
        (True, False, False)
        """
        return self._posterior.separated(self._names(first), self._names(second), self._names(given))

    def independent(self, first: Names, second: Names, given: Names = ()) -> bool:
        """Whether P(first, second | given) = P(first | given) P(second | given), exactly, under the evidence.

        >>> net = Network(a="1/2|0> + 1/2|1>", b="1/2|0> + 1/2|1>", c=lambda a, b: dirac(a ^ b))
        >>> net.independent("a", "c"), net.independent("a", "c", given="b")
        (True, False)
        """
        left, right, known = self._names(first), self._names(second), self._names(given)
        if self._posterior.separated(left, right, known):
            return True
        i, j = len(known), len(known) + len(left)
        joint = self._posterior.joint([*known, *left, *right]).map(lambda x: (x[:i], (x[i:j], x[j:])))
        cases, rows = joint.disintegrate()
        return all(row == row.marginal(0) @ row.marginal(1) for row in map(rows, cases))

    def _read_by(self, f: Callable[..., Any] | None) -> tuple[Dist[tuple[Any, ...]], Callable[[Any], Any]]:
        names, call = named_by(f, "the argument")  # type: ignore[arg-type]
        return self._posterior.joint(self._names(names)), lambda values: call(*values)

    def expect(self, f: Callable[..., Any] | None = None) -> Any:
        """The expected value of a function whose parameters name variables. `prob`, `variance`, `map` and
        `bind` take such functions too.

        >>> Network(a="1/2|1> + 1/2|2>", b="1/2|1> + 1/2|2>").expect(lambda a, b: a * b)
        9/4
        """
        return Dist.expect(*self._read_by(f))

    def prob(self, p: Callable[..., Any]) -> Number:  # type: ignore[override]
        """The probability of an event, or the validity of a predicate, whose parameters name variables.

        >>> Network(a="1/2|1> + 1/2|2>", b="1/2|1> + 1/2|2>").prob(lambda a, b: a < b)
        1/4
        """
        return Dist.prob(*self._read_by(p))

    def variance(self, f: Callable[..., Any] | None = None) -> Any:
        """The variance of a function whose parameters name variables.

        >>> Network(a="1/2|1> + 1/2|2>", b="1/2|1> + 1/2|2>").variance(lambda a, b: a + b)
        1/2
        """
        return Dist.variance(*self._read_by(f))

    def map(self, f: Callable[..., Any]) -> Dist[Any]:
        """The law of a function whose parameters name variables.

        >>> Network(a="1/2|1> + 1/2|2>", b="1/2|1> + 1/2|2>").map(lambda a, b: max(a, b))
        1/4|1> + 3/4|2>
        """
        return Dist.map(*self._read_by(f))

    def bind(self, channel: Callable[..., Any]) -> Dist[Any]:
        """The law of one more variable, defined by a function whose parameters name its parents.

        >>> Network(a="1/2|1> + 1/2|2>").bind(lambda a: dirac(-a))
        1/2|-2> + 1/2|-1>
        """
        return Dist.bind(*self._read_by(channel))  # type: ignore[no-any-return]

    # Sampling

    def draws(self, count: int, random: Generator) -> list[dict[str, Any]]:
        """What `sample` and `coalg.sampling.sample` return, from a NumPy generator.

        >>> from numpy.random import default_rng
        >>> Network(a="1|x>").draws(2, default_rng(0))
        [{'a': 'x'}, {'a': 'x'}]
        """
        return draws.assignments(self._posterior, count, random)

    @overload
    def sample(self, size: None = None, *, rng: int | Generator | None = None) -> dict[str, Any]: ...
    @overload
    def sample(self, size: int, *, rng: int | Generator | None = None) -> list[dict[str, Any]]: ...
    def sample(self, size: int | None = None, *, rng: int | Generator | None = None) -> Any:
        """One draw of every variable given the evidence, or a list of `size` independent ones.

        `rng` is a seed or a NumPy generator.

        >>> Network(a="1/2|0> + 1/2|1>", b=lambda a: dirac(1 - a)).given(b=0).sample(rng=1)
        {'a': 1, 'b': 0}
        """
        from numpy.random import Generator, SeedSequence, default_rng

        seed = rng if isinstance(rng, Generator | SeedSequence | None) else whole(rng, "the seed")
        found = self.draws(1 if size is None else whole(size, "size"), default_rng(seed))
        return found[0] if size is None else found

    # Tables and files

    @staticmethod
    def from_tables(tables: Tables, evidence: Likelihoods = ()) -> Network:
        """The network with (parents, states, rows) for each name. Rows go by tuples of the parents' values.

        States fix a variable's values and their order; None leaves that to the rows. Each piece of evidence
        is some names, and likelihoods by tuples of their values.

        >>> Network.from_tables({"a": ((), ["yes", "no"], {(): "1|no>"})}).states("a")
        ('yes', 'no')
        """
        mechanisms = {}
        for name, (parents, states, rows) in _merged(tables, {}, "from_tables").items():
            parents = names_in(parents, f"the parents of {name!r}")
            declared = None if states is None else labels_of(states)
            channel: Channel[Any, Any] = Channel(rows)
            mechanisms[name] = Mechanism(parents, _spread(channel), declared)
        network = Network._of(Posterior(built(mechanisms, {})))
        found = [
            on_several([network._variable(name) for name in names], _spread(as_function(values)))
            for names, values in evidence
        ]
        return Network._of(Posterior(network._posterior.variables, found))

    def _tables(self) -> tuple[Tables, Likelihoods]:
        variables = self._posterior.variables
        return {name: (v.parents, v.mechanism.states, v.table()) for name, v in variables.items()}, [
            (e.names, dict(zip(combinations([variables[name] for name in e.names]), e.values(), strict=True)))
            for e in self._posterior.evidence
        ]

    @staticmethod
    def from_bif(text: str) -> Network:
        """The network in some BIF text. A row that adds up to 1 only to its printed digits is scaled.

        >>> Network.from_bif('''variable a { type discrete [3] { x, y, z }; }
        ...     probability (a) { table 0.333, 0.333, 0.333; }''').marginal("a")
        1/3|x> + 1/3|y> + 1/3|z>
        """
        from coalg.networks import bif_reader

        return Network._of(Posterior(built(bif_reader.mechanisms(text), {})))

    @staticmethod
    def read(path: str | PathLike[str]) -> Network:
        """The network in a BIF file: UTF-8, and gzipped if its name ends in .gz. See `from_bif`.

        >>> from tempfile import TemporaryDirectory
        >>> with TemporaryDirectory() as folder:
        ...     Network(a="1/3|x> + 2/3|y>").write(f"{folder}/net.bif")
        ...     Network.read(f"{folder}/net.bif").marginal("a")
        1/3|x> + 2/3|y>
        """
        from coalg.networks import bif_reader

        return Network.from_bif(bif_reader.text_of(path))

    def to_bif(self) -> str:
        """The network as BIF text, which `from_bif` reads back exactly. It can hold no symbols or evidence.

        >>> net = Network(a="1/3|0> + 2/3|1>")
        >>> Network.from_bif(net.to_bif()) == net
        True
        """
        if self._posterior.evidence:
            raise InvalidValueError("BIF cannot hold evidence; write the network as it was before given")
        from coalg.networks import bif_writer

        return bif_writer.text(self._posterior.variables)

    def write(self, path: str | PathLike[str]) -> None:
        """Save the network as a BIF file, gzipped if its name ends in .gz. See `to_bif`.

        >>> from tempfile import TemporaryDirectory
        >>> with TemporaryDirectory() as folder:
        ...     Network(a="1|x>").write(f"{folder}/net.bif.gz")
        """
        from coalg.networks import bif_writer

        bif_writer.save(self.to_bif(), path)

    # As a value

    def substituted(self, change: Change) -> Network:
        """The network with each symbolic number in it changed. `subs` calls this."""
        tables, evidence = self._tables()
        return Network.from_tables(substituted(tables, change), substituted(evidence, change))

    def __eq__(self, other: object) -> bool:
        """Whether two networks have the same graph, rows and evidence."""
        if not isinstance(other, Network):
            return False
        (mine, seen), (theirs, also_seen) = self._tables(), other._tables()
        ours, others = (tally([names for names, _ in e], [[x] for _, x in e]) for e in (seen, also_seen))
        return (
            mine.keys() == theirs.keys()
            and all(mine[name][::2] == theirs[name][::2] for name in mine)
            and ours.keys() == others.keys()
            and all(ours[k].count(x) == others[k].count(x) for k in ours for x in ours[k] + others[k])
        )

    def __hash__(self) -> int:
        return hash(frozenset(self.parents.items()))

    def __reduce__(self) -> tuple[Any, ...]:
        return Recipe("Network.from_tables", self._tables()).reduced()

    def __repr__(self) -> str:
        wires = [
            f"{name} | {' '.join(parents)}" if parents else name for name, parents in self.parents.items()
        ]
        seen = f"; given {', '.join(elided(list(self.observed), SHOWN))}" if self.observed else ""
        return printable(f"Network({', '.join(elided(wires, SHOWN))}{seen})")


def _spread(f: Callable[[tuple[Any, ...]], Any]) -> Callable[..., Any]:
    """A function of a tuple, as a function of its parts."""
    return lambda *values: f(values)
