"""Users' outcomes and words, as text that a picture can show."""

from collections.abc import Hashable

from coalg.kets.dist import Dist
from coalg.kets.multiset import Multiset
from coalg.notation.tex import visible
from coalg.notation.text import label

_MOST_TERMS = 24


def _holds_kets(outcome: object) -> bool:
    if isinstance(outcome, tuple):
        return any(map(_holds_kets, outcome))
    return isinstance(outcome, Dist | Multiset)


def _part(outcome: Hashable) -> str:
    """An outcome inside another, where quotes and parentheses show where it ends."""
    if isinstance(outcome, str):
        return outcome if outcome.isidentifier() else repr(outcome)
    return f"({caption(outcome)})" if isinstance(outcome, Dist | Multiset) else caption(outcome)


def caption(outcome: Hashable) -> str:
    """An outcome on an axis or in a legend. A string stays as it was typed, and a ket gets a true bracket.

    >>> caption(Multiset("2|a> + 1|b>")), caption("1|a>")
    ('2|a⟩ + 1|b⟩', '1|a>')
    """
    if isinstance(outcome, Dist | Multiset) and len(outcome) <= _MOST_TERMS:
        terms = [f"{label(weight)}|{_part(x)}⟩" for x, weight in outcome.items()]
        return visible(" + ".join(terms)) or "0"
    if isinstance(outcome, tuple) and _holds_kets(outcome):
        parts = [caption(x) if _holds_kets(x) else _part(x) for x in outcome]
        return f"({', '.join(parts)}{',' * (len(parts) == 1)})"
    return visible(label(outcome))
