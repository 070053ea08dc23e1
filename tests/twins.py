"""False twins of a law. A law that its twins do not break says less than it seems to.

There are three kinds: one side of one claim is off; one of the law's own formulas is off wherever it is used;
and one of the library's models is off wherever it is used, inside the library too.
"""

import ast
import inspect
import sys
import zlib
from contextlib import ExitStack, contextmanager, suppress
from functools import cache, wraps
from unittest.mock import patch

import coalg
from coalg import *
from coalg.laws import *
from coalg.laws.claims import claims_in
from coalg.laws.origins import EmptyDomainError
from coalg.laws.points import Point

ARITHMETIC = {
    "choose",
    "exact",
    "factorial",
    "falling",
    "length",
    "product_of",
    "rising",
    "tabulate",
    "total",
    "up_to",
}
OPERATORS = [
    (Channel, "__rshift__"),
    (Channel, "__mul__"),
    (Dist, "__matmul__"),
    (Dist, "__getitem__"),
    (Colist, "__getitem__"),
    (Coalgebra, "__call__"),
]


def _plain(x):
    """The part of an argument whose text is the same on every run."""
    if isinstance(x, tuple | list):
        return [_plain(y) for y in x]
    return x if isinstance(x, int | Rational | str | Multiset) else None


def more(x, arguments):
    return x + 1000


def twice(x, arguments):
    return 2 * x


def uneven(x, arguments):
    """A little less, by an amount that depends on the arguments. This breaks a symmetry."""
    return x - x / exact(2 + zlib.crc32(repr(_plain(arguments)).encode()) % 100)


def less(x, arguments):
    return x - 1


def is_number(x):
    return isinstance(x, int | Rational | Symbolic | Real) and not isinstance(x, bool)


def tilted(omega):
    """Half the weight goes to the first outcome."""
    first = next(iter(omega))
    return Dist.from_terms([(first, "1/2"), *((x, p / 2) for x, p in omega.items())])


def changed(x, number):
    """A value of the same kind with its numbers changed, or x itself if it holds none."""
    if is_number(x):
        return number(x)
    if isinstance(x, bool):
        return not x
    if isinstance(x, Dist):
        return tilted(x)
    if isinstance(x, Multiset):
        return 2 * x
    if isinstance(x, Channel):
        return Channel({y: tilted(x(y)) for y in x.domain} if x.domain else lambda y: tilted(x(y)))
    if isinstance(x, MarkovChain):
        return MarkovChain({y: tilted(x(y)) for y in x.states})
    if isinstance(x, InfiniteDist):
        return InfiniteDist(x.weights / 2)
    if isinstance(x, dict):
        return {key: changed(y, number) for key, y in x.items()}
    if isinstance(x, Colist):
        return type(x)(lambda i: changed(x[i], number))
    if type(x) in (tuple, list):
        parts = [changed(y, number) for y in x]
        return x if all(y is z for y, z in zip(x, parts, strict=True)) else type(x)(parts)
    return x


def off(f, number, touched):
    """f with its results changed. Each one that was is noted in `touched`."""

    @wraps(f)
    def wrong(*arguments, **named):
        result = changed(right := f(*arguments, **named), lambda x: number(x, [arguments, [*named.values()]]))
        touched.extend([f.__name__] * (result is not right))
        return result

    return wrong


def inputs(law, count):
    found = []
    for seed in range(count):
        with suppress(EmptyDomainError):
            found.append(law.arguments(Point(seed, reach=3)))
    return found


# One side of one claim


def _false_claim(claim):
    left, right = claim.left, claim.right
    if isinstance(claim, AtMost):
        return type(claim)(changed(left, lambda x: x + 1000), right, depth=claim.depth)
    if isinstance(left, Channel):
        x = (claim.on or left.domain or right.domain or "a")[0]
        left, right = left(x), right(x)
    if isinstance(left, Dist):
        x = next(iter(left))
        left, right = left[x], Dist(right)[x]
    return Equal(changed(left, lambda x: x + exact("1/1000")), right, depth=claim.depth)


def with_a_side_off(law):
    """A twin for each place in the law's list of claims."""

    def twin(place):
        def body(**arguments):
            for i, claim in enumerate(claims_in(law(**arguments))):
                yield _false_claim(claim) if i == place else claim

        return law.with_body(body)

    most = max(len(law.claims(arguments)) for arguments in inputs(law, 8))
    return [twin(place) for place in range(max(most, 1))]


# One of the law's own formulas


@cache
def _functions(module):
    return {
        node.name: node
        for node in ast.parse(inspect.getsource(module)).body
        if isinstance(node, ast.FunctionDef)
    }


def _nodes(law):
    """The syntax of a law's body, and of the functions of its module that the body reaches."""
    functions, pending, seen, found = _functions(inspect.getmodule(law.body)), [law.name], set(), []
    while pending:
        if (name := pending.pop()) in functions and name not in seen:
            seen.add(name)
            nodes = [node for line in functions[name].body for node in ast.walk(line)]
            found += nodes + [functions[name]] * (name != law.name)
            pending += [node.id for node in nodes if isinstance(node, ast.Name)]
    return found


def with_a_formula_off(law, number):
    """For each named function that the law uses: its name, a twin, and a list of its changed results."""
    module = inspect.getmodule(law.body)
    for formula in [node for node in _nodes(law) if isinstance(node, ast.FunctionDef)]:
        tree, touched = ast.parse(inspect.getsource(module)), []
        for node in ast.walk(tree):
            if isinstance(node, ast.FunctionDef) and node.lineno == formula.lineno:
                node.decorator_list.append(ast.Name("_off", ast.Load()))
        names = {
            "__package__": module.__package__,
            "_off": lambda f, touched=touched: off(f, number, touched),
        }
        exec(compile(ast.fix_missing_locations(tree), module.__file__, "exec"), names)
        yield formula.name, law.with_body(getattr(names[law.name], "body", names[law.name])), touched


# One of the library's models


@cache
def _homes():
    """For the name of each public function, channel and method: the places that hold it."""
    homes = {}
    modules = [m for name, m in sys.modules.items() if name.startswith("coalg") and m]
    for name in sorted(set(vars(coalg)) - ARITHMETIC):
        value = getattr(coalg, name)
        if inspect.isclass(value):
            for owner in value.__mro__:
                for method, f in vars(owner).items():
                    if inspect.isfunction(f) and f.__module__.startswith("coalg") and method[0] != "_":
                        homes.setdefault(method, {})[owner, method] = None
        elif inspect.isfunction(value) or isinstance(value, Channel):
            homes.setdefault(name, {}).update(
                {(m, name): None for m in modules if vars(m).get(name) is value}
            )
    return homes | {name: {(owner, name): None} for owner, name in OPERATORS}


def models_of(law):
    """The names of the library's models and verbs that the law may call."""
    names = [getattr(node, "attr", None) or getattr(node, "id", None) for node in _nodes(law)]
    return [name for name in dict.fromkeys([*names, *(name for _, name in OPERATORS)]) if name in _homes()]


@contextmanager
def with_a_model_off(name, number):
    with ExitStack() as stack:
        for owner, attribute in _homes()[name]:
            right = vars(owner)[attribute]
            wrong = changed(right, None) if isinstance(right, Channel) else off(right, number, [])
            stack.enter_context(patch.object(owner, attribute, wrong))
        yield


def breaks(law, examples):
    """Whether a claim is false on one of these inputs. An error does not count."""
    with suppress(CoalgError):
        return any(law.holds_at(arguments) is False for arguments in examples)
    return False
