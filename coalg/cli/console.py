"""`coalg` and `coalg eval`: Python, with the library loaded."""

import ast
import numbers
import operator
from collections.abc import Callable, Mapping
from copy import copy
from fractions import Fraction
from functools import partial
from importlib.util import find_spec
from typing import Annotated, Any

import typer

import coalg
from coalg import Colist, InfiniteDist, MarkovChain
from coalg.exact.errors import CoalgError, InvalidValueError
from coalg.exact.rational import Rational
from coalg.exact.symbolic import Symbolic
from coalg.exact.sympy_bridge import is_sympy
from coalg.kets.channel import Channel
from coalg.kets.dist import Dist
from coalg.kets.ket import Ket
from coalg.kets.predicate import Predicate
from coalg.notation.text import Text, printable


def _namespace() -> dict[str, Any]:
    return {name: getattr(coalg, name) for name in coalg.__all__} | {"Fraction": Fraction}


def repl(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Exact, categorical probability. With no command, open a console with the library loaded."""
    if version:
        from importlib.metadata import version as installed

        print("coalg", installed("coalg"))
        raise typer.Exit
    if context.invoked_subcommand is not None:
        return
    banner = 'coalg is loaded. Try: binomial(3)("1/3")'
    if find_spec("IPython"):
        import IPython

        IPython.start_ipython([f"--TerminalInteractiveShell.banner2={banner}\n"], user_ns=_namespace())
        return
    import code
    import sys

    # The hook that gives Python's own prompt its line editing, history and completion.
    getattr(sys, "__interactivehook__", list)()
    namespace = vars(sys.modules["__main__"])
    namespace.update(_namespace())
    code.interact(banner, local=namespace, exitmsg="")


class _Exact(ast.NodeTransformer):
    """Makes decimals exact, and `/` and `**` on integers, so that 1/3 + 0.1 is what it says."""

    def __init__(self, source: str) -> None:
        self.source = source

    def visit_Constant(self, node: ast.Constant) -> ast.expr:
        if not isinstance(node.value, float):
            return node
        typed = (ast.get_source_segment(self.source, node) or "").replace("_", "")
        return _call("__exact__", ast.Constant(typed))

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        if not isinstance(node.op, ast.Div | ast.Pow):
            return node
        return _call("__divide__" if isinstance(node.op, ast.Div) else "__raise__", node.left, node.right)

    def visit_AugAssign(self, node: ast.AugAssign) -> list[ast.stmt]:
        """`a[i] /= b` becomes `a[i] = divide(a[i], b)`, with `a` and `i` worked out once, beforehand."""
        self.generic_visit(node)
        if not isinstance(node.op, ast.Div | ast.Pow):
            return [node]
        steps: list[ast.stmt] = []
        for part in ("value", "slice"):
            if hasattr(node.target, part):
                steps.append(ast.Assign([ast.Name(f"__{part}__", ast.Store())], getattr(node.target, part)))
                setattr(node.target, part, ast.Name(f"__{part}__", ast.Load()))
        old = copy(node.target)
        old.ctx = ast.Load()
        name = "__divide_in_place__" if isinstance(node.op, ast.Div) else "__raise_in_place__"
        return [*steps, ast.Assign([node.target], _call(name, old, node.value))]


def _call(name: str, *arguments: ast.expr) -> ast.expr:
    return ast.Call(ast.Name(name, ast.Load()), list(arguments), [])


def _divide(usual: Callable[[Any, Any], Any], a: Any, b: Any) -> Any:
    return Rational(a, b) if isinstance(a, int) and isinstance(b, int) else usual(a, b)


def _raise(usual: Callable[[Any, Any], Any], a: Any, b: Any) -> Any:
    if not (isinstance(a, int) and isinstance(b, int)):
        return usual(a, b)
    return int(Rational(a) ** b) if b >= 0 else Rational(a) ** b


_OPERATIONS = {
    "__exact__": Rational,
    "__divide__": partial(_divide, operator.truediv),
    "__divide_in_place__": partial(_divide, operator.itruediv),
    "__raise__": partial(_raise, operator.pow),
    "__raise_in_place__": partial(_raise, operator.ipow),
}


def run(source: str) -> Any:
    """The value of the last expression in some statements."""
    namespace = _namespace() | _OPERATIONS
    tree = ast.fix_missing_locations(_Exact(source.strip()).visit(ast.parse(source.strip(), "<eval>")))
    if not tree.body or not isinstance(last := tree.body.pop(), ast.Expr):
        raise InvalidValueError("eval needs an expression, such as 'binomial(3)(1/3)'")
    exec(compile(tree, "<eval>", "exec"), namespace)
    return eval(compile(ast.Expression(last.value), "<eval>", "eval"), namespace)


class _Decimals(Text):
    """Writes probabilities and results as decimals. Outcomes stay exact."""

    def coefficient(self, x: Any) -> str:
        if not is_sympy(x):
            return format(x, ".15g") if isinstance(x, Rational | Symbolic) else self.number(x)
        if not (x.is_number and x.is_finite is not False):
            return str(x)
        # SymPy's own decimals lose their digits where terms cancel.
        real, imaginary = map(coalg.exact, (x, 0) if x.is_real else x.as_real_imag())
        if not imaginary:
            return format(real, ".15g")
        return f"{real:.15g} {'+' if imaginary > 0 else '-'} {abs(imaginary):.15g}*I"


def _text(x: Any, writer: Text) -> str:
    if isinstance(x, Ket):
        return writer.ket(x)
    if isinstance(x, Predicate) and x.domain is not None:
        return _text(x.to_dict(), writer)
    if isinstance(x, InfiniteDist):
        return x.to_text(writer)
    if isinstance(x, Colist) and isinstance(writer, _Decimals):
        return _text(x.take(5), writer) + (" ..." if len(x.take(6)) == 6 else "")
    if isinstance(x, Channel | MarkovChain):
        return (x if isinstance(x, Channel) else x.channel).to_text(writer)
    if isinstance(x, Mapping):
        return "{" + ", ".join(f"{_text(k, writer)}: {_text(v, writer)}" for k, v in x.items()) + "}"
    if isinstance(x, list | tuple):
        inside = ", ".join(_text(y, writer) for y in x)
        return f"[{inside}]" if isinstance(x, list) else f"({inside}{',' * (len(x) == 1)})"
    if isinstance(x, Fraction | Symbolic) or is_sympy(x):
        value = Rational(x) if isinstance(x, Fraction) else x
        return writer.coefficient(value) if isinstance(writer, _Decimals) else str(value)
    return writer.number(x) if type(x) is int else printable(str(x))


def _data(x: Any, writer: Text, *, outcome: bool = False) -> Any:
    """A result as JSON data. Exact numbers are text, unless decimals are asked for."""
    if isinstance(x, Ket):
        value = (
            "probability" if isinstance(x, Dist) else "count" if isinstance(x, coalg.Multiset) else "weight"
        )
        return [
            {"outcome": _data(k, writer, outcome=True), value: _data(v, writer, outcome=outcome)}
            for k, v in x.items()
        ]
    if isinstance(x, MarkovChain) or (isinstance(x, Channel) and x.domain is not None):
        inputs: Any = x.states if isinstance(x, MarkovChain) else x.domain
        return [{"input": _data(a, writer, outcome=True), "output": _data(x(a), writer)} for a in inputs]
    if isinstance(x, InfiniteDist | Colist):
        raise InvalidValueError("JSON cannot hold an infinite object; use .take(n)")
    if isinstance(x, Predicate):
        x = x.to_dict()
    if isinstance(x, Mapping):
        return [{"key": _data(k, writer), "value": _data(v, writer)} for k, v in x.items()]
    if isinstance(x, list | tuple):
        return [_data(y, writer, outcome=outcome) for y in x]
    if x is None or isinstance(x, bool | str) or (isinstance(x, int) and abs(x) < 2**53):
        return x
    text = _text(x, Text(complete=True) if outcome else writer)
    real = isinstance(x, numbers.Real) or (is_sympy(x) and x.is_number and x.is_real)
    real = real or (isinstance(x, Symbolic) and x.is_constant)
    if isinstance(x, float) or (isinstance(writer, _Decimals) and not outcome and real):
        # What a float cannot hold, such as 1e-400, stays text.
        return float(text) if x == 0 or 1e-300 < abs(float(text)) < 1e300 else text
    return text


def evaluate(
    expression: Annotated[str, typer.Argument(help="Python. Statements may come first, separated by ';'.")],
    as_float: Annotated[bool, typer.Option("--float", help="Print decimals, to 15 digits.")] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print JSON.")] = False,
    as_latex: Annotated[bool, typer.Option("--latex", help="Print LaTeX.")] = False,
) -> None:
    """Print one result. Here 1/3, 0.1 and 2**-5 are exact."""
    if as_latex and (as_json or as_float):
        raise InvalidValueError("--latex cannot be combined with --json or --float")
    writer = (_Decimals if as_float else Text)(complete=True)
    try:
        result = run(expression)
        if as_json:
            import json

            text = json.dumps(_data(result, writer))
        else:
            text = coalg.latex(result) if as_latex else _text(result, writer)
    except CoalgError:
        raise
    except Exception as error:
        hint = "; ket text goes in quotes" if isinstance(error, SyntaxError) and "|" in expression else ""
        raise InvalidValueError(f"{type(error).__name__}: {error}{hint}") from None
    print(text)
