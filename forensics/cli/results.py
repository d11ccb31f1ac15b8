from pathlib import Path
from typing import Annotated

import typer

from forensics.cli import options
from forensics.cli.running import run

Csv = Annotated[Path, typer.Option("--csv", metavar="FILE", readable=False, help="The file to fill or make.")]
DryRun = Annotated[bool, typer.Option("--dry-run", help="Print what would be written, and write nothing.")]


def results(
    paths: options.Paths,
    csv: Csv = Path("results/results.csv"),
    dry_run: DryRun = False,
    engine: options.EngineChoice = options.Engine.PPOCR,
    jobs: options.Jobs = None,
    no_cache: options.NoCache = False,
    region: options.Region = None,
    model_dir: options.ModelDir = None,
    patterns: options.PatternsDir = None,
    decisions: options.DecisionsFile = None,
    as_json: options.AsJson = False,
) -> None:
    """Feed every run's cutpoints into a CSV file. Typed cells are never changed."""
    from forensics.api.results import results
    from forensics.report.terminal.results import show

    run(
        lambda progress: results(
            paths,
            csv=csv,
            dry_run=dry_run,
            options=options.read_options(engine, jobs, no_cache, region, model_dir),
            patterns=patterns,
            progress=progress,
            decisions=decisions,
        ),
        show,
        as_json,
    )
