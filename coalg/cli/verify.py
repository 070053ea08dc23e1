"""`coalg verify`: check the catalogue, or the laws in a user's files."""

import os
import sys
from collections import Counter
from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from pathlib import Path
from typing import Annotated, Any

import typer

from coalg.notation.text import printable

Row = dict[str, Any]
_COLOURS = {"proved": "green", "tested": "yellow", "refuted": "cyan"}
_NAME_WIDTH = 48
_MOST_JOBS = 8
"""By default. Each process loads the catalogue, so more would gain little."""


def _usual_jobs(paths: list[Path]) -> int:
    """The catalogue gets the cores. A user's file is run only once, since that may have effects."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return 1 if paths else min(cores, _MOST_JOBS)


def _rows(
    paths: list[Path], keyword: str = "", jobs: int | None = None, strict: bool = False, **options: int
) -> Generator[Row]:
    from coalg.cli.workers import verdicts
    from coalg.laws.discovery import python_files

    files: list[Path | None] = [*python_files(paths)] if paths else [None]
    with closing(verdicts(files, keyword, jobs or _usual_jobs(paths), options)) as rows:
        for row in rows:
            yield row | {"ok": False} if strict and row["status"] == "tested" else row


def _gathered(rows: Iterable[Row]) -> list[Row]:
    from rich.console import Console
    from rich.progress import track

    screen = Console(stderr=True)
    return list(track(rows, "Checking", console=screen, transient=True, disable=not screen.is_terminal))


def check_laws(paths: list[Path], **options: int) -> list[Row]:
    """The verdicts of `check(**options)` as plain data: on the laws in these paths, or on the catalogue."""
    with closing(_rows(paths, "", None, False, **options)) as rows:
        return _gathered(rows)


def summary(rows: list[Row]) -> str:
    counts = Counter(
        "errata refuted" if row["erratum"] and row["ok"] else row["status"] if row["ok"] else "failed"
        for row in rows
    )
    return ", ".join(f"{counts[kind]} {kind}" for kind in ("proved", "tested", "errata refuted", "failed"))


def _shown(text: str) -> str:
    """Text that standard output can hold, since no name should keep a verdict from being printed."""
    encoding = sys.stdout.encoding or "utf-8"
    return printable(text).encode(encoding, "backslashreplace").decode(encoding)


def _print_row(row: Row) -> None:
    colour = _COLOURS[row["status"]] if row["ok"] else "red"
    verdict = typer.style(f"{row['status']:7}", fg=colour, bold=not row["ok"] or None)
    scope = ("erratum" if row["ok"] else "erratum, NOT refuted") if row["erratum"] else row["scope"] or ""
    typer.echo(f"{_shown(row['name']):{_NAME_WIDTH}}  {verdict}  {scope}".rstrip())
    if row["detail"]:
        typer.echo("  " + _shown(row["detail"]))
    if row["where"] and not row["ok"]:
        for side in ("left", "right"):
            typer.echo(f"  {side + ':':6} {_shown(row[side][:500])}")


def _printed(coming: Iterable[Row]) -> list[Row]:
    """Print each verdict as it comes, and at the end name those that failed."""
    rows: list[Row] = []
    for row in coming:
        if not rows:
            typer.echo(f"{'law':{_NAME_WIDTH}}  verdict  scope")
        _print_row(row)
        rows.append(row)
    for row in rows:
        if not row["ok"]:
            typer.echo(_shown(f"failed: {row['name']}" + (f", in {row['file']}" if row["file"] else "")))
    return rows


def _report_writer(target: Path) -> Callable[[list[Any]], Path]:
    """What writes the verdicts to this file. A name that will not do is refused now, before the work."""
    from coalg.figures.files import checked_target, write_whole
    from coalg.laws import report

    path = checked_target(target, ("tex", "md"))
    kind: Any = path.suffix[1:].lower()
    return lambda verdicts: write_whole(path, report(verdicts, kind).encode(errors="backslashreplace"))


def verify(
    paths: Annotated[
        list[Path] | None, typer.Argument(help="Files or folders; by default the catalogue.")
    ] = None,
    keyword: Annotated[str, typer.Option("-k", help="Only laws with this in their name.")] = "",
    seed: Annotated[int, typer.Option(min=0, help="Seed of the random inputs.")] = 0,
    examples: Annotated[int, typer.Option(min=1, max=1_000_000, help="Inputs to test for each law.")] = 100,
    budget: Annotated[int | None, typer.Option(min=0, help="Work allowed for each proof.")] = None,
    strict: Annotated[bool, typer.Option("--strict", help="Fail a law that is only tested.")] = False,
    jobs: Annotated[
        int | None,
        typer.Option("--jobs", "-j", min=1, max=256, help="Processes. The catalogue gets one a core."),
    ] = None,
    report: Annotated[Path | None, typer.Option(help="Write the proofs to this .tex or .md file.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the verdicts as JSON.")] = False,
) -> None:
    """Check laws. The status is 1 for a refuted law, an erratum not refuted, an error, or no law at all."""
    write_report = None if report is None else _report_writer(report)
    options = {"seed": seed, "examples": examples} | ({} if budget is None else {"budget": budget})
    with closing(_rows(paths or [], keyword, jobs, strict, **options)) as coming:
        rows = _gathered(coming) if as_json else _printed(coming)
    if not rows:
        print("coalg: found no law" + (f" with {keyword!r} in its name" if keyword else ""), file=sys.stderr)
        raise typer.Exit(1)
    verdicts = [row.pop("verdict") for row in rows]
    if as_json:
        import json

        print(json.dumps(rows, indent=1))
    else:
        print(summary(rows))
    if write_report:
        print(printable(f"wrote {write_report(verdicts)}"), file=sys.stderr)
    raise typer.Exit(0 if all(row["ok"] for row in rows) else 1)
