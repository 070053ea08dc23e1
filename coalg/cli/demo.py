"""`coalg demo`: the library's three jobs, in one run."""

from pathlib import Path
from typing import Annotated

import typer

from coalg.cli import console, pictures, verify

_QUERIES = [
    'stick_break(["1/4", "4/9", "3/5"], "RGBY")',
    'stick_break(Stream.constant("2/5"))',
    'PolyaUrn({"G": 1, "B": 1}).sequence_prob("GGGBB")',
    'CRP(alpha="1/2", theta=1).tables(4)',
    'CRP(alpha=symbols("alpha"), theta=symbols("theta")).sequence_prob([1, 1, 2])',
]


def demo(
    folder: Annotated[
        Path, typer.Option("--output", "-o", help="The folder for spindles.png. No file in it is replaced.")
    ] = Path(),
) -> None:
    """Answer a few exact queries, check the catalogue of laws, and draw the spindle picture."""
    folder = folder.expanduser()
    folder.mkdir(parents=True, exist_ok=True)
    print("Exact queries")
    for query in _QUERIES:
        print(f"  >>> {query}\n  {console.run(query)!r}")
    print("\nThe laws of the two works (`coalg verify` lists them)", flush=True)
    rows = verify.check_laws([], examples=10)
    print(f"  {verify.summary(rows)}\n\nScaffolding and spindles", flush=True)
    print(f"  wrote {pictures.write_demo_picture(folder)}")
    raise typer.Exit(0 if all(row["ok"] for row in rows) else 1)
