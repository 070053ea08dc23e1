"""Loading the pickles of format 1, which release 0.1.0 wrote.

Those name the private functions and classes of that release. `install` puts a stand-in at each name that
has gone, so that a plain `pickle.load` finds it. The stand-ins only record what the pickle holds; the value
is then made again by public calls. No other module knows of the old layout.
"""

import operator
import sys
from collections.abc import Callable
from functools import partial, reduce
from importlib import import_module
from importlib.util import find_spec
from types import MethodType, ModuleType
from typing import Any, NamedTuple

from coalg.exact.naming import polynomial_from_terms, symbols
from coalg.exact.polynomial import Ring, Variable
from coalg.exact.symbolic import exact, number, ratio
from coalg.kets.channel import Channel
from coalg.kets.dist import Dist, with_table
from coalg.kets.multiset import Multiset
from coalg.kets.outcomes import checked_outcomes
from coalg.kets.predicate import Predicate, as_predicate
from coalg.stored import public
from coalg.streams.coalgebra import Coalgebra
from coalg.streams.infinite import InfiniteDist
from coalg.streams.stream import Colist, Stream

State = dict[str, Any]


class _Record:
    """An instance of a class that has gone: the attributes that it had."""


class _Base(NamedTuple):
    weights: Any
    remainders: Any
    breaks: Any
    moments: Any


def _name(x: Any) -> str:
    """What an old function or record was called."""
    return str(getattr(x, "__name__", type(x).__name__))


def _named_only(name: str) -> Callable[..., Any]:
    """A stand-in for an old function, which is known by its name and never run."""

    def gone(*_: Any) -> Any:
        raise RuntimeError(f"{name} belongs to the pickles of release 0.1.0")

    gone.__name__ = name
    return gone


# Laws and models


def _table(weights: dict[Any, Ring], total: Ring) -> Dist[Any]:
    """Floats that differed by their noise were two outcomes, and are now one."""
    return with_table(checked_outcomes(weights), total)


def _model(kind: Any, parameters: State) -> Any:
    return kind(**parameters) if "theta" in parameters else kind(*parameters.values())


def _draws(name: str, size: int, urn: dict[Any, Ring], step: Ring, balls: Ring) -> Any:
    """The three urns kept their amounts as multiples of one unit."""
    unit = balls if step == 0 else 1 if step == -1 else step
    maker = "multinomial" if step == 0 else "hypergeometric" if step == -1 else "polya"
    return public(maker)(size)({x: ratio(amount, unit) for x, amount in urn.items()})


_FORMS: dict[str, Callable[..., Any]] = {
    "_Binomial": lambda size, top, bottom: public("binomial")(size)(ratio(top, bottom)),
    "_Draws": _draws,
    "Partitions": lambda crp, n: crp.partitions(n),
    "SetPartitions": lambda crp, n: crp.set_partitions(n),
    "_Compositions": lambda restaurant, n: restaurant.compositions(n),
}


def _closed_form(form: Any) -> Any:
    return _FORMS[_name(form)](**vars(form))


def _replaced(x: Any, values: dict[Variable, tuple[Ring, Ring]]) -> Any:
    return x.subs({symbols(variable.name): ratio(*value) for variable, value in values.items()})


# Channels and predicates held a `Call`: a name, a function and its first arguments.

_CALLS: dict[str, Callable[..., Any]] = {
    "_certain": Channel.deterministic,
    "_composed": lambda stages: reduce(operator.mul, reversed(stages)),
    "_parallel": operator.matmul,
    "_posterior": Channel.dagger,
    "_replaced_row": _replaced,
    "_replaced_value": _replaced,
    "_validity": operator.lshift,
    "_tabled_validity": lambda c, tops, bottom: c << {y: ratio(top * 1, bottom) for y, top in tops.items()},
    "_value_in": lambda table, default: Predicate(list(table) if default is False else table),
    "_in_range": Predicate,
    "_complement": operator.invert,
    "_conjunction": operator.and_,
}


def _called(call: Any) -> Any:
    if _Record not in type(call).__bases__:  # a user's own function
        return call
    if isinstance(call.function, MethodType):  # a model's arrival, departure or step
        return getattr(call.function.__self__, call.name)
    if make := _CALLS.get(_name(call.function)):
        return make(*call.arguments)
    name, sized, _ = call.name.partition("(")
    return public(name)(*call.arguments) if sized else public(name)


def _channel(state: State) -> Channel[Any, Any]:
    return Channel(state["_rows"] if state["_function"] is None else _called(state["_function"]))


def _predicate(state: State) -> Predicate[Any]:
    call, domain = state["_function"], state["_domain"]
    is_mapping = state["_labels"] is not None and _name(getattr(call, "function", None)) == "_value_in"
    made: Predicate[Any] = as_predicate(state["_labels"] if is_mapping else _called(call))
    return made if domain is None or made.domain == tuple(domain) else Predicate(made, domain)


# Streams were views of a source, which held a function or a step.


def _filled_in(f: Any) -> str:
    """The name of the library's function, if f is one with some arguments filled in."""
    ours = isinstance(f, partial) and str(getattr(f.func, "__module__", "")).startswith("coalg.")
    return _name(f.func) if ours else ""


def _applied(f: Any, streams: tuple[Any, ...]) -> Any:
    first, *others = streams
    if others or _name(f) == "_tupled":
        return first.zip(*others)
    if _filled_in(f) == "replaced":
        return _replaced(first, f.keywords["values"])
    if _filled_in(f) in ("positive", "probability"):  # a check that the model's constructor makes again
        return first
    return first.map(f)


def _pointwise(f: Any, streams: tuple[Any, ...]) -> Any:
    first = streams[0]
    if f is operator.pow:
        return first ** streams[1].head
    return first if f is operator.pos else 1 - first if _name(f) == "_left_over" else f(*streams)


def _weights(first: Any, second: Any) -> Any:
    return first if isinstance(first, Colist) else public("negative_binomial")(first, second).weights


_AT_A_POSITION: dict[str, Callable[..., Any]] = {
    "_applied": _applied,
    "_on_numbers": _pointwise,
    "_every": lambda stream, step: stream[::step],
    "_formula_at": lambda value, name: Stream.formula(value, symbols(name)),
    "_break_at": lambda breaks: public("stick_break")(breaks).breaks,
    "_weight": _weights,
    "_remainder": lambda n, p: public("negative_binomial")(n, p).remainders,
}


def _remembered(memory: dict[int, Any], f: Callable[[int], Any], i: int) -> Any:
    return memory[i] if i in memory else f(i)


def _indexed(kind: Any, f: Any, memory: dict[int, Any]) -> Any:
    if make := _AT_A_POSITION.get(_filled_in(f)):
        return make(*f.args)
    if isinstance(law := getattr(f, "__self__", None), InfiniteDist):
        return law.remainders if _name(f) == "remainder" else law.weights
    if _name(f) == "_as_number":
        return Stream.naturals()
    return kind(partial(_remembered, memory, f) if memory else f)


def _resumed(values: list[Any], last: Any, step: Any, state: tuple[int, Any]) -> tuple[Any, Any]:
    """A step that gives the values that were read before, which a random one would not give again."""
    i, inner = state
    value, inner = (values[i], last) if i < len(values) else step(inner)
    return value, (i + 1, inner)


def _unfolded(kind: Any, source: Any) -> Any:
    step, seed = source.function, source.seed
    if _filled_in(step) == "_next_item":
        return Colist.of(*step.args)
    if _name(step) == "_mean_step":
        return seed[0] / (seed[0] + seed[1])
    if _name(step) in _COALGEBRAS:
        return public(_COALGEBRAS[_name(step)]).unfold(seed)
    if source.values and not source.may_end:
        return kind.unfold(partial(_resumed, source.values, source.frontier[1], step), (0, None))
    return kind.unfold(step, seed)


def _from_source(kind: Any, source: Any) -> Any:
    match _name(source):
        case "Periodic":
            return Stream.periodic(source.cycle, source.prefix)
        case "Folded":
            return source.terms.sums() if _name(source.combine) == "sum_of" else source.terms.products()
        case "Unfolded":
            return _unfolded(kind, source)
    return _indexed(kind, source.function, source.memory)


def _stream(kind: Any, state: State) -> Any:
    shared: State = state["_source"].__dict__
    if "stream" not in shared:
        shared["stream"] = _from_source(kind, state["_source"])
    return shared["stream"].drop(state["_offset"])


def _infinite(state: State) -> Any:
    (weights, remainders, breaks, moments), offset = state["_base"][:4], state["_offset"]
    if moments and not offset:
        mean, variance = moments
        p = mean / variance if variance != 0 else exact(1)
        successes = mean * p / (1 - p) if p != 1 else 1
        return public("geometric")(p) if successes == 1 else public("negative_binomial")(successes, p)
    if breaks is not None:
        return public("stick_break")(breaks.drop(offset))
    return InfiniteDist(weights.drop(offset) / remainders[offset] if offset else weights)


_COALGEBRAS = {"_shift": "shift", "_head_tail": "head_tail", "_mean_step": "StickPrior.coalgebra"}


def _coalgebra(state: State) -> Any:
    name = _COALGEBRAS.get(_name(state["_step"]))
    return public(name) if name else Coalgebra(state["_step"])


# The classes that kept their names, and were pickled by their attributes


def _restoring(make: Callable[[State], Any]) -> Callable[[Any, Any], None]:
    """A `__setstate__` that turns an empty instance into the value made from the old attributes."""

    def restore(blank: Any, state: Any) -> None:
        value = make(state[1] if isinstance(state, tuple) else state)
        blank.__class__ = type(value)
        held: Any = object.__getstate__(value)
        for attributes in held if isinstance(held, tuple) else [held]:
            for name, x in (attributes or {}).items():
                object.__setattr__(blank, name, x)

    return restore


_RESTORED: dict[type, Callable[[State], Any]] = {
    Channel: _channel,
    Predicate: _predicate,
    Colist: partial(_stream, Colist),
    Stream: partial(_stream, Stream),
    InfiniteDist: _infinite,
    Coalgebra: _coalgebra,
    Variable: lambda state: Variable(state["name"]),
}

# What each old module held. A class became a record, and a function is known by its name.
_MOVED = {
    "kets.chains": "MarkovChain",
    "kets.dist": "bernoulli uniform",
    "models.beta": "Beta",
    "models.branching": "GaltonWatson",
    "models.dirichlet": "Dirichlet",
    "models.jumps": "CompoundPoisson",
    "models.ordered_restaurant": "OrderedCRP",
    "models.prior": "Independent",
    "models.restaurant": "CRP",
    "models.stick_prior": "StickPrior",
    "models.sticks": "stick_break stick_unbreak",
    "models.urn": "PolyaUrn",
    "models.waiting": "geometric",
}
_RECORDS = {
    "kets.call": "Call",
    "models.draws": "_Binomial _Draws",
    "models.ordered_restaurant": "_Compositions",
    "models.partitions": "Partitions SetPartitions",
    "streams.sources": "Folded Indexed Periodic Unfolded",
}
_FUNCTIONS = {
    "exact.ring": "product_of sum_of",
    "kets.channel": """_certain _composed _copy _discard _observations _pairs _parallel _posterior
        _replaced_row _swap _tabled_validity _validity""",
    "kets.predicate": "_complement _conjunction _in_range _parallel _replaced_value _value_in",
    "kets.replacing": "replaced",
    "models.bags": "_accumulate _arrange _flrn _iid _redraw",
    "models.draws": "_binomial _hypergeometric _multinomial _polya",
    "models.stick_prior": "_mean_step",
    "models.sticks": "_shift",
    "models.waiting": "_remainder _weight",
    "streams.coalgebra": "_head_tail",
    "streams.infinite": "_break_at _left_over _weight",
    "streams.sources": "_no_shape",
    "streams.stream": """_applied _as_number _changed_shape _every _formula_at _formula_shape _index_shape
        _joint_shape _next_item _on_numbers _periodic_shape _tupled""",
}
_METHODS = {
    "CRP": "_arrive _depart",
    "OrderedCRP": "_arrive _depart",
    "GaltonWatson": "_next",
    "Colist": "_shape",
}


def _supply(owner: Any, name: str, value: Any) -> None:
    if not hasattr(owner, name):
        setattr(owner, name, value)


def _module(name: str) -> ModuleType:
    path = f"coalg.{name}"
    if path not in sys.modules and find_spec(path) is None:
        sys.modules[path] = ModuleType(path, "What the pickles of release 0.1.0 name here.")
    return import_module(path)


def install() -> None:
    """Make every name in a format 1 pickle resolve. `coalg` calls this once its public names are there."""
    for kind, make in _RESTORED.items():
        kind.__setstate__ = _restoring(make)  # type: ignore[attr-defined]
    for table, stand_in in (
        (_MOVED, public),
        (_RECORDS, lambda name: type(name, (_Record,), {})),
        (_FUNCTIONS, _named_only),
    ):
        for module, names in table.items():
            for name in names.split():
                _supply(_module(module), name, stand_in(name))
    for owner, names in _METHODS.items():
        for name in names.split():
            _supply(public(owner), name, _named_only(name))
    for module, name, value in (
        ("exact.polynomial", "_restore", polynomial_from_terms),
        ("exact.symbolic", "_normal", number),
        ("kets.dist", "from_form", _closed_form),
        ("kets.dist", "from_table", _table),
        ("kets.multiset", "from_pairs", Multiset.from_terms),
        ("models.jumps", "Poisson", public("poisson")),
        ("models.model", "_rebuilt", _model),
        ("streams.infinite", "Base", _Base),
    ):
        _supply(_module(module), name, value)
