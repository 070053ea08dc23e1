"""What checking a law found."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal

from coalg.exact.rational import Rational
from coalg.laws.proof import Proof
from coalg.laws.reports import as_latex, as_text
from coalg.notation.latex import Latex, Mathematical, escaped
from coalg.notation.text import in_one_line

Status = Literal["proved", "tested", "refuted", "error"]
Scope = Literal["as stated", "listed sizes", "all sizes"]


@dataclass(frozen=True, repr=False)
class Verdict(Mathematical):
    """The outcome of `Law.check`. It is true if the outcome is the expected one: see `ok`.

    `status` is "proved", "tested", "refuted" or "error". A proof has a `scope`. A refutation has a
    `counterexample`, with the sides `left` and `right`. A tested law has a `reason`, a `line` and `advice`.

    >>> from coalg.laws import LessThan, law, probabilities
    >>> verdict = law(r=probabilities())(lambda r: LessThan(r * (1 - r), "1/4")).check()
    >>> verdict.status, verdict.counterexample, bool(verdict)
    ('refuted', {'r': 1/2}, False)
    """

    name: str
    status: Status
    scope: Scope | None = None
    """What a proof covers."""
    reason: str = ""
    """Why there is no proof, where the sides differ, or what was raised."""
    counterexample: dict[str, Any] = field(default_factory=dict)
    """The arguments that refute the law, or on which it raised."""
    left: Any = None
    right: Any = None
    where: str = ""
    """The first ket or position where the sides differ."""
    examples: int = 0
    """On how many distinct inputs the body made a claim."""
    erratum: bool = False
    fixed: tuple[str, ...] = ()
    """What a proof for all sizes does not vary, such as the number of colours."""
    restricted: tuple[str, ...] = ()
    """The arguments of such a proof that a hypothesis restricts, and may even bound, as 2**n <= 100 does."""
    line: str = ""
    """The user's line that stopped the proof."""
    advice: str = ""
    """What to try there."""
    proof: Proof = field(default_factory=Proof, compare=False)

    @property
    def ok(self) -> bool:
        """A law is proved or tested; an erratum is refuted."""
        return self.status == "refuted" if self.erratum else self.status in ("proved", "tested")

    def __bool__(self) -> bool:
        return self.ok

    @property
    def detail(self) -> str:
        """One line on the inputs and the reason."""
        inputs = ", ".join(f"{name} = {in_one_line(x)}" for name, x in self.counterexample.items())
        if self.status == "tested":
            line, advice = self.line and f" ({self.line})", self.advice and f"; {self.advice}"
            return f"{self.examples} examples; no proof, as {self.reason}{line}{advice}"
        notes = {"fixed": self.fixed, "restricted, and perhaps bounded, by a hypothesis": self.restricted}
        if any(notes.values()):
            return "; ".join(f"{kind}: {', '.join(parts)}" for kind, parts in notes.items() if parts)
        return f"at {inputs}: {self.reason}" if inputs else self.reason

    def to_dict(self) -> dict[str, Any]:
        """The verdict as plain data for JSON. Exact values become text."""
        sides = {"left": self.left, "right": self.right}
        return {
            **{
                name: getattr(self, name) for name in ("name", "status", "scope", "erratum", "ok", "examples")
            },
            "detail": self.detail,
            "counterexample": {name: _text(x) for name, x in self.counterexample.items()},
            **{name: _text(x) if self.status == "refuted" else None for name, x in sides.items()},
            "where": self.where,
        }

    def summary(self) -> list[str]:
        """The lines that it prints as."""
        head = f"{self.name}: {self.status}" + (f", {self.scope}" if self.scope else "")
        lines = [head] + [self.detail] * bool(self.detail)
        if self.status == "refuted" and self.where:
            lines += [f"left:  {in_one_line(self.left)}", f"right: {in_one_line(self.right)}"]
        return lines

    def explain(self, *, complete: bool = False) -> str:
        """The statement with its quantifiers, and its proof: cases, normal forms and side conditions.

        A long proof is cut short, and says so, unless `complete`.

        >>> from coalg.laws import Equal, law, probabilities
        >>> print(law(r=probabilities())(lambda r: Equal(r / r**2, 1 / r)).check().explain())
        <lambda>: proved, as stated
        For all r in (0, 1):
        ...
        Proof.
        Both sides are 1/r.
        Side conditions, by the ranges of the unknowns, in which all terms have one sign: r > 0.
        """
        return as_text(self, complete=complete)

    def portable(self) -> "Verdict":
        """The verdict with its values as text, so that it pickles whatever they were."""
        shown = {name: _Shown(x) for name, x in self.counterexample.items()}
        return replace(self, counterexample=shown, left=_Shown(self.left), right=_Shown(self.right))

    def __repr__(self) -> str:
        return "\n  ".join(self.summary())

    def to_latex(self, writer: Latex) -> str:
        """For `latex`, a theorem with its proof; for a notebook, its summary."""
        if writer.complete:
            return as_latex(self)
        return r"\begin{array}{l}" + r" \\ ".join(map(escaped, self.summary())) + r"\end{array}"


class _Shown:
    def __init__(self, value: object) -> None:
        self._repr, self._str = in_one_line(value), _text(value)

    def __repr__(self) -> str:
        return self._repr

    def __str__(self) -> str:
        return self._str


def _text(x: object) -> str:
    try:
        return str(Rational(x) if type(x) is int else x)
    except ValueError:
        return in_one_line(x)
