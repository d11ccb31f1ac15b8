"""`forensics results`."""

from datetime import datetime
from pathlib import Path
from typing import Literal

import click

from forensics.cli import options
from forensics.cli.command import command
from forensics.cli.running import run
from forensics.errors import ForensicsError
from forensics.recognition.options import ReadOptions


@command
@options.paths
@options.path("--csv", metavar="FILE", default="results/results.csv", help="The file to fill or make.")
@options.flag("--dry-run", help="Print what would be written, and write nothing.")
@click.option(
    "--set", "values", multiple=True, metavar="COLUMN=VALUE", help="Fill this column where it is blank."
)
@options.flag("--ask", help="Show each row, and prompt for what only you know.")
@options.tests
@click.option("--session", "sessions", multiple=True, metavar="ID", help="The session whose id begins so.")
@options.since
@options.flag("--latest", help="The newest test run.")
@click.option("--row", metavar="LINE", help="The line of the one run's row, or new.")
@options.flag("--any-surface", help="Log runs of other apps and surfaces too.")
@options.flag("--accept-changed", help="Log a changed transcript as it is now.")
@options.reading
@options.patterns
@options.decisions
@options.all_chats
@options.as_json
def results(
    paths: tuple[Path, ...],
    csv: Path,
    dry_run: bool,
    values: tuple[str, ...],
    ask: bool,
    tests: tuple[str, ...],
    sessions: tuple[str, ...],
    since: datetime | None,
    latest: bool,
    row: str | None,
    any_surface: bool,
    accept_changed: bool,
    reading: ReadOptions,
    patterns: Path | None,
    decisions: Path | None,
    all_chats: bool,
    as_json: bool,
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
            tests=tests,
            sessions=sessions,
            since=since.date() if since else None,
            latest=latest,
            values=dict(map(_assignment, values)),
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
