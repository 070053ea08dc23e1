"""`coalg verify`: check the catalogue, or the laws in a user's files."""

import sys
from collections import Counter
from contextlib import redirect_stdout
from pathlib import Path
from typing import Annotated, Any

import typer

from coalg.kets.text import printable

Row = dict[str, Any]
_COLOURS = {"proved": "green", "tested": "yellow", "refuted": "cyan"}


def _check(path: Path | None, index: int, seed: int, examples: int) -> Row:
    """One law's verdict as plain data, which can come back from another process."""
    from coalg.laws.discovery import laws_in

    with redirect_stdout(sys.stderr):
        law = laws_in(path)[index]
        verdict = law.check(seed=seed, examples=examples)
    return {"file": path and str(path), **verdict.to_dict(), "domains": law.domains()}


def check_laws(
    paths: list[Path], keyword: str = "", seed: int = 0, examples: int = 100, jobs: int = 1
) -> list[Row]:
    from joblib import Parallel, delayed
    from rich.console import Console
    from rich.progress import track

    from coalg.laws.discovery import laws_in, python_files
    from coalg.laws.verdict import Verdict

    rows: list[Row] = []
    tasks = []
    for path in python_files(paths) if paths else [None]:
        try:
            with redirect_stdout(sys.stderr):
                found = laws_in(path)
        except (Exception, SystemExit) as error:
            reason = f"the file does not load: {type(error).__name__}: {error}"
            rows.append(
                {"file": str(path), **Verdict(Path(str(path)).name, "error", reason=reason).to_dict()}
            )
        else:
            tasks += [(path, i) for i, law in enumerate(found) if keyword.lower() in law.name.lower()]
    results = Parallel(min(jobs, max(len(tasks), 1)), return_as="generator", batch_size=1)(
        delayed(_check)(path, i, seed, examples) for path, i in tasks
    )
    screen = Console(stderr=True)
    return rows + list(
        track(results, "Checking", len(tasks), console=screen, transient=True, disable=not screen.is_terminal)
    )


def summary(rows: list[Row]) -> str:
    counts = Counter(
        "errata refuted" if row["erratum"] and row["ok"] else row["status"] if row["ok"] else "failed"
        for row in rows
    )
    return ", ".join(f"{counts[kind]} {kind}" for kind in ("proved", "tested", "errata refuted", "failed"))


def _print_table(rows: list[Row]) -> None:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table("law", "verdict", "scope", box=None, pad_edge=False)
    table.columns[0].overflow = "fold"
    for row in rows:
        verdict = Text(row["status"], style=_COLOURS[row["status"]] if row["ok"] else "bold red")
        scope = ("erratum" if row["ok"] else "erratum, NOT refuted") if row["erratum"] else row["scope"] or ""
        table.add_row(Text(printable(row["name"])), verdict, scope)
    Console().print(table)
    for row in sorted(rows, key=lambda row: not row["ok"]):
        if row["detail"]:
            print(printable(f"{row['name']}: {row['status']}"), printable(row["detail"]), sep="\n  ")
        if row["where"] and not row["ok"]:
            print(*(printable(f"  {side + ':':6} {row[side][:500]}") for side in ("left", "right")), sep="\n")
    print(summary(rows))


def verify(
    paths: Annotated[
        list[Path] | None, typer.Argument(help="Files or folders; by default the catalogue.")
    ] = None,
    keyword: Annotated[str, typer.Option("-k", help="Only laws with this in their name.")] = "",
    seed: Annotated[int, typer.Option(min=0, help="Seed of the random inputs.")] = 0,
    examples: Annotated[int, typer.Option(min=1, max=1_000_000, help="Inputs to test for each law.")] = 100,
    jobs: Annotated[int, typer.Option("--jobs", "-j", min=1, max=256, help="Processes to use.")] = 1,
    as_json: Annotated[bool, typer.Option("--json", help="Print the verdicts as JSON.")] = False,
) -> None:
    """Check laws. The status is 1 for a refuted law, an erratum not refuted, an error, or no law at all."""
    rows = check_laws(paths or [], keyword, seed, examples, jobs)
    if not rows:
        print("coalg: found no law" + (f" with {keyword!r} in its name" if keyword else ""), file=sys.stderr)
        raise typer.Exit(1)
    if as_json:
        import json

        print(json.dumps(rows, indent=1))
    else:
        _print_table(rows)
    raise typer.Exit(0 if all(row["ok"] for row in rows) else 1)
