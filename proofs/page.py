"""Writes the theorem page: `python -m coalg.proofs.page docs/theorems.md`."""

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

A verdict covers the law's code over its listed domains. The argument under it is prose, and is not checked.
Limits in law, such as the convergence to squared Bessel spindles, are beyond exact checking; the samplers'
tests compare them with closed forms.
"""


def _entry(law: Law, verdict: Verdict) -> str:
    outcome = f"**{verdict.status}**" + (f", {verdict.scope}" if verdict.scope else "")
    lines = [f"### {law.name}", f"```math\n{law.statement}\n```", f"{law.source}: {outcome}."]
    if law.correction:
        lines[-1] += f" Counterexample: `{verdict.detail}`."
        lines.append(f"Corrected in [{law.correction.name}](#{law.correction.name}):")
        lines.append(f"```math\n{law.correction.statement}\n```")
    elif domains := law.domains():
        lines[-1] += " For " + "; ".join(f"`{name}`: {text}" for name, text in domains.items()) + "."
    return "\n\n".join([*lines, law.argument])


def page(verdicts: Mapping[str, Verdict]) -> str:
    tally = Counter(f"proved, {v.scope}" if v.scope else v.status for v in verdicts.values())
    parts = [_HEAD.format(counts="; ".join(f"{n} {kind}" for kind, n in sorted(tally.items())))]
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
