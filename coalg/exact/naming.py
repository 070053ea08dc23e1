"""Making a user's symbols."""

import re
from collections.abc import Sequence
from typing import Any

from coalg.exact.errors import InvalidTypeError, InvalidValueError, brief
from coalg.exact.limits import check_size
from coalg.exact.polynomial import Form, Ring, from_terms, named_variable, user_variable
from coalg.exact.symbolic import Number, Symbolic, exact, number, symbol_for, variables_in


def _checked(name: str) -> str:
    if not name.isidentifier():
        raise InvalidValueError(f"a symbol's name is a word such as alpha or r_1, not {brief(name)}")
    return name


def symbol_in_text(name: str) -> Symbolic:
    """The symbol that a name in text stands for: the last one made with it."""
    return symbol_for(named_variable(_checked(name)))


def symbols(names: str) -> Any:
    """One symbol, or a tuple of them, from names between spaces or commas. "r:3" is r0, r1 and r2.

    >>> symbols("alpha theta"), symbols("r1:4")
    ((alpha, theta), (r1, r2, r3))
    """
    if not isinstance(names, str):
        raise InvalidTypeError(f"symbols takes names as text, such as 'alpha theta', not {brief(names)}")
    words = []
    for word in names.replace(",", " ").split() or [""]:
        if span := re.fullmatch(r"(\w+?)([0-9]{0,18}):([0-9]{1,18})", word):
            numbers = range(int(span[2] or 0), int(span[3]))
            check_size("these symbols", len(numbers))
            words += [f"{span[1]}{i}" for i in numbers]
        else:
            words.append(word)
    found = [symbol_for(user_variable(_checked(word))) for word in words]
    return found[0] if len(found) == 1 and not re.search("[:,]", names) else tuple(found)


Terms = Sequence[tuple[int, Sequence[tuple[Any, int]]]]


def polynomial_from_terms(terms: Terms) -> Ring:
    """A polynomial from its coefficients and powers. A variable is a name, or a SymPy symbol or constant."""
    atoms = {x for _, powers in terms for x, _ in powers}
    found = {x: user_variable(x) if isinstance(x, str) else variables_in(exact(x)).pop() for x in atoms}
    return (
        from_terms([(c, {found[x]: e for x, e in powers}) for c, powers in terms]) if atoms else terms[0][0]
    )


def symbolic_from_terms(top: Terms, bottom: Terms, *provisos: Terms) -> Number:
    """A `Symbolic` as a pickle holds it."""
    forms = frozenset(Form(polynomial_from_terms(terms)) for terms in provisos)
    return number(polynomial_from_terms(top), polynomial_from_terms(bottom), forms)
