"""`forensics results`."""

from datetime import datetime
from pathlib import Path
from typing import Annotated, Literal

import typer

from forensics.cli import options
from forensics.cli.running import run
from forensics.errors import ForensicsError
from forensics.recognition.options import ReadOptions

Csv = Annotated[Path, typer.Option("--csv", metavar="FILE", readable=False, help="The file to fill or make.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Print what would be written, and write nothing.")]
Values = Annotated[
    list[str] | None,
    typer.Option("--set", metavar="COLUMN=VALUE", help="Fill this column where it is blank."),
]
Ask = Annotated[bool, typer.Option("--ask", help="Show each row, and prompt for what only you know.")]
Tests = Annotated[list[str] | None, typer.Option("--test", metavar="ID", help="Runs of this test.")]
Sessions = Annotated[
    list[str] | None, typer.Option("--session", metavar="ID", help="The session whose id begins so.")
]
Since = Annotated[
    datetime | None,
    typer.Option(
        "--since",
        metavar="DATE",
        formats=["%Y-%m-%d"],
        help="Test runs from this day on, such as 2026-07-21.",
    ),
]
Latest = Annotated[bool, typer.Option("--latest", help="The newest test run.")]
Row = Annotated[
    str | None, typer.Option("--row", metavar="LINE", help="The line of the one run's row, or new.")
]
AnySurface = Annotated[bool, typer.Option("--any-surface", help="Log runs of other apps and surfaces too.")]
AcceptChanged = Annotated[
    bool, typer.Option("--accept-changed", help="Log a changed transcript as it is now.")
]


def results(
    paths: options.Paths,
    csv: Csv = Path("results/results.csv"),
    dry_run: DryRun = False,
    values: Values = None,
    ask: Ask = False,
    tests: Tests = None,
    sessions: Sessions = None,
    since: Since = None,
    latest: Latest = False,
    row: Row = None,
    any_surface: AnySurface = False,
    accept_changed: AcceptChanged = False,
    reading: ReadOptions = ReadOptions(),
    patterns: options.PatternsDir = None,
    decisions: options.DecisionsFile = None,
    all_chats: options.AllChats = False,
    as_json: options.AsJson = False,
) -> None:
    """Log each run as a row of a CSV file. Typed cells are never changed.

    Example:
      forensics results samples/study --dry-run
      forensics results ~/.codex/sessions --latest --csv results.csv --ask
    """
    from forensics.api.results import results
    from forensics.cli.asking import Interview
    from forensics.report.terminal.results import show

    run(
        lambda progress: results(
            paths,
            csv=csv,
            dry_run=dry_run,
            options=reading,
            patterns=patterns,
            progress=progress,
            decisions=decisions,
            all_chats=all_chats,
            tests=tests or (),
            sessions=sessions or (),
            since=since.date() if since else None,
            latest=latest,
            values=dict(map(_assignment, values or ())),
            ask=Interview().ask if ask else None,
            row=_line(row),
            any_surface=any_surface,
            accept_changed=accept_changed,
        ),
        show,
        as_json,
        prompts=ask,
    )


def _assignment(text: str) -> tuple[str, str]:
    column, sign, value = text.partition("=")
    if not (sign and column.strip()):
        raise ForensicsError(
            f"--set {text} names no column and value. Write it as --set codex_version=26.715."
        )
    return column, value


def _line(text: str | None) -> int | Literal["new"] | None:
    if text is None or text.isdecimal():
        return int(text) if text else None
    if text != "new":
        raise ForensicsError(f"--row {text} is no line. Give the row's line number, or new.")
    return "new"
