"""The theorem catalogue: every checkable statement of the two works, on coalg's public interface.

"Slides" is Jacobs, *Stick Breaking, in Coalgebra & Probability* (CMCS 2022). "Report" is Forman, Brito,
Forney, Chou and Li, *WXML Final Report: Chinese Restaurant Process* (2017). "Background" marks a standard
fact that they rest on. A law's docstring is its written argument, and its `prose` a last step that the
machine does not check.
"""

from importlib import import_module
from types import ModuleType

from coalg.laws import Law

_CHAPTERS = (
    "monad",
    "markov_categories",
    "inference",
    "networks",
    "information",
    "finite_sticks",
    "infinite_sticks",
    "draws",
    "multisets",
    "priors",
    "urns",
    "restaurants",
    "reseating",
    "chains",
    "processes",
    "updown",
    "errata",
)


def chapters() -> list[tuple[ModuleType, list[Law]]]:
    """Each module of the catalogue with its laws, in reading order."""
    modules = [import_module(f"coalg.proofs.{name}") for name in _CHAPTERS]
    return [(module, module.__laws__) for module in modules]


def catalogue() -> list[Law]:
    return [law for _, laws in chapters() for law in laws]
