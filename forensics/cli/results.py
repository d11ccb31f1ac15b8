"""`forensics results`."""

from pathlib import Path
from typing import Annotated

import typer

from forensics.cli import options
from forensics.cli.running import run
from forensics.recognition.options import ReadOptions

Csv = Annotated[Path, typer.Option("--csv", metavar="FILE", readable=False, help="The file to fill or make.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Print what would be written, and write nothing.")]


def results(
    paths: options.Paths,
    csv: Csv = Path("results/results.csv"),
    dry_run: DryRun = False,
    reading: ReadOptions = ReadOptions(),
    patterns: options.PatternsDir = None,
    decisions: options.DecisionsFile = None,
    as_json: options.AsJson = False,
) -> None:
    """Feed every run's cutpoints into a CSV file. Typed cells are never changed.

    Example:
      forensics results samples/study --dry-run
      forensics results ~/.codex/sessions --csv results.csv
    """
    from forensics.api.results import results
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
        ),
        show,
        as_json,
    )
