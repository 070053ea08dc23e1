"""Writes the theorem page: `python -m coalg.proofs.page docs/theorems.md`."""

import ast
import inspect
import sys
from collections import Counter
from collections.abc import Mapping
from pathlib import Path

from coalg.laws import Law, Verdict

from . import catalogue, chapters

_HEAD = """\
# Theorems and errata

Generated from `proofs/` by `python -m coalg.proofs.page docs/theorems.md`. `coalg verify` checks it all:
{counts}. The verdicts are explained in [Check a conjecture](laws.md).

"Slides" is Jacobs, *Stick Breaking, in Coalgebra & Probability* (CMCS 2022). "Report" is Forman, Brito,
Forney, Chou and Li, *WXML Final Report: Chinese Restaurant Process* (2017). Both were read in transcription,
so a misprint may be the transcription's. "Background" marks a standard fact that they rest on.

A verdict covers the law's code over the domains and hypotheses that are listed with it. "All sizes" means that
no size, length or depth has a bound; anything that stays fixed, such as the number of colours, is named. The
argument under a verdict tells why the law is true, and is not checked. Where a theorem needs a step beyond the
law, such as an induction from its base and step, that step is marked "In prose", and is not checked either.
`coalg verify -k NAME --report proof.md` writes out the machine's own proof.

Limits in law, such as the convergence to squared Bessel spindles, are beyond exact checking; the samplers'
tests compare them with closed forms.

The tests also give each law false twins, which must be refuted: with one side of a claim changed, with one of
its own formulas changed, and with a wrong model in the library.

## The main theorems

Each of these laws is proved for all sizes.

| Theorem | Laws | Last step in prose |
| --- | --- | --- |
{main}

## Chapters
"""

MAIN_THEOREMS = {
    "Finite stick breaking is a bijection": ["unbreak_after_break", "break_after_unbreak"],
    "Infinite stick breaking is a bijection onto the subdistributions with full support": [
        "infinite_unbreak_after_break",
        "infinite_break_after_unbreak",
    ],
    "A multinomial is a product of binomials": ["multinomial_lemma"],
    "A Dirichlet is a stick broken by Betas": [
        "a_monomial_of_a_stick",
        "dirichlet_through_betas",
        "dirichlet_by_integration",
    ],
    "The mean of a stick prior comes by finality": ["prior_mean_by_finality"],
    "The urn's sequence formula": ["urn_sequence_formula"],
    "The urn is exchangeable": ["urn_adjacent_swap"],
    "The urn's de Finetti limit": ["the_urn_is_a_mixture"],
    "The restaurant's seating formula": ["the_seating_formula"],
    "The restaurant is exchangeable": ["restaurant_adjacent_swap", "the_seating_formula_is_symmetric"],
    "Its partition laws are consistent": ["the_seating_formula_is_consistent"],
    "Its expected number of tables": ["the_expected_number_of_tables"],
    "Its seatings are moments of the GEM stick": ["the_first_table_breaks_the_stick"],
    "Reseating is reversible, and keeps the partition law": ["reseating_has_detailed_balance"],
}


def _link(name: str) -> str:
    return f"[{name}](#{name})"


def _main_theorems() -> str:
    prose = {law.name for law in catalogue() if law.prose}
    return "\n".join(
        f"| {theorem} | {', '.join(map(_link, names))} | {'no' if prose.isdisjoint(names) else 'yes'} |"
        for theorem, names in MAIN_THEOREMS.items()
    )


def _range(law: Law, verdict: Verdict) -> str:
    """What a verdict covers, in sentences."""
    calls = [node for node in ast.walk(ast.parse(inspect.getsource(law.body))) if isinstance(node, ast.Call)]
    parts = {
        "For": [f"`{name}`: {text}" for name, text in verdict.proof.domains.items()],
        "Assuming": [
            f"`{ast.unparse(call.args[0])}`" for call in calls if ast.unparse(call.func) == "assume"
        ],
        "Fixed:": list(verdict.fixed),
    }
    return "".join(f" {start} {'; '.join(items)}." for start, items in parts.items() if items)


def _entry(law: Law, verdict: Verdict) -> str:
    outcome = f"**{verdict.status}**" + (f", {verdict.scope}" if verdict.scope else "")
    lines = [f"### {law.name}", f"```math\n{law.statement}\n```", f"{law.source}: {outcome}."]
    if law.correction:
        lines[-1] += f" Counterexample: `{verdict.detail}`."
        lines.append(f"Corrected in {_link(law.correction.name)}:")
        lines.append(f"```math\n{law.correction.statement}\n```")
    else:
        lines[-1] += _range(law, verdict)
    return "\n\n".join([*lines, law.argument, *([f"**In prose:** {law.prose}"] if law.prose else [])])


def page(verdicts: Mapping[str, Verdict]) -> str:
    """The page, in Markdown, from the verdict on each law by name."""
    tally = Counter(f"proved, {v.scope}" if v.scope else v.status for v in verdicts.values())
    counts = "; ".join(f"{n} {kind}" for kind, n in sorted(tally.items()))
    parts = [_HEAD.format(counts=counts, main=_main_theorems())]
    titles = [(module.__doc__ or "").splitlines()[0] for module, _ in chapters()]
    anchors = (
        "".join(c for c in title.lower() if c.isalnum() or c in " -").replace(" ", "-") for title in titles
    )
    parts.append("".join(f"- [{title}](#{anchor})\n" for title, anchor in zip(titles, anchors, strict=True)))
    for module, laws in chapters():
        parts.append(f"## {(module.__doc__ or '').strip()}\n")
        parts += [_entry(law, verdicts[law.name]) + "\n" for law in laws]
    return "\n".join(parts)


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(page({law.name: law.check() for law in catalogue()}), encoding="utf-8")
