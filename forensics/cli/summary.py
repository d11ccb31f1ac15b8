"""`forensics summary`."""

from pathlib import Path

import click

from forensics.cli import options
from forensics.cli.command import command
from forensics.cli.running import run
from forensics.recognition.options import ReadOptions


@command
@options.paths
@options.path("--out", metavar="DIR", help="Write a page, Markdown and SVG plots there.")
@click.option("--by", multiple=True, metavar="COLUMN", help="Put this column's values side by side.")
@options.flag("--redact", help="Hide home folders and user names.")
@options.reading
@options.patterns
@options.decisions
@options.all_chats
@options.as_json
def summary(
    paths: tuple[Path, ...],
    out: Path | None,
    by: tuple[str, ...],
    redact: bool,
    reading: ReadOptions,
    patterns: Path | None,
    decisions: Path | None,
    all_chats: bool,
    as_json: bool,
) -> None:
    """Give a study's figures, tables and plots, from its results files and its runs.

    Example:
      forensics summary samples/results samples/study --out results/summary
      forensics summary T2-results.csv --by skill_condition
    """
    from forensics.api.summary import summary
    from forensics.cli.plotting import keep_plotting_apart
    from forensics.report.terminal.summary import show

    keep_plotting_apart()
    run(
        lambda progress: summary(
            paths,
            out=out,
            by=by,
            redact=redact,
            options=reading,
            patterns=patterns,
            progress=progress,
            decisions=decisions,
            all_chats=all_chats,
        ),
        show,
        as_json,
    )
