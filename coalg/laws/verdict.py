"""What checking a law found."""

from dataclasses import dataclass, field
from typing import Any, Literal

from coalg.kets.latex import Latex, Mathematical, escaped

Status = Literal["proved", "tested", "refuted", "error"]
Scope = Literal["as stated", "listed sizes", "all sizes"]


@dataclass(frozen=True, repr=False)
class Verdict(Mathematical):
    """The outcome of `Law.check`. It is true if the outcome is the expected one: see `ok`."""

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
    """How many distinct inputs were tested."""
    erratum: bool = False

    @property
    def ok(self) -> bool:
        """A law is proved or tested; an erratum is refuted."""
        return self.status == "refuted" if self.erratum else self.status in ("proved", "tested")

    def __bool__(self) -> bool:
        return self.ok

    @property
    def detail(self) -> str:
        """One line on the inputs and the reason."""
        inputs = ", ".join(f"{name} = {_one_line(x)}" for name, x in self.counterexample.items())
        if self.status == "tested":
            return f"{self.examples} examples; no proof, as {self.reason}"
        return f"at {inputs}: {self.reason}" if inputs else self.reason

    def to_dict(self) -> dict[str, Any]:
        """The verdict as plain data for JSON. Exact values become text."""
        sides = {"left": self.left, "right": self.right}
        return {
            **{
                name: getattr(self, name) for name in ("name", "status", "scope", "erratum", "ok", "examples")
            },
            "detail": self.detail,
            "counterexample": {name: str(x) for name, x in self.counterexample.items()},
            **{name: str(x) if self.status == "refuted" else None for name, x in sides.items()},
            "where": self.where,
        }

    def __repr__(self) -> str:
        head = f"{self.name}: {self.status}" + (f", {self.scope}" if self.scope else "")
        lines = [head] + [self.detail] * bool(self.detail)
        if self.status == "refuted" and self.where:
            lines += [f"left:  {_one_line(self.left)}", f"right: {_one_line(self.right)}"]
        return "\n  ".join(lines)

    def _latex(self, writer: Latex) -> str:
        lines = (escaped(line.strip()) for line in repr(self).splitlines())
        return r"\begin{array}{l}" + r" \\ ".join(lines) + r"\end{array}"


def _one_line(x: Any) -> str:
    return "; ".join(repr(x).splitlines())
