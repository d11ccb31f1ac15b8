"""`forensics diff`."""

from pathlib import Path
from typing import Annotated

import typer

from forensics.cli import options
from forensics.cli.running import run


def diff(
    before: Annotated[
        Path,
        typer.Argument(
            metavar="RUN|BEFORE", readable=False, help="A run's folder, or the earlier of two records."
        ),
    ],
    after: Annotated[
        Path | None,
        typer.Argument(
            metavar="[AFTER]", readable=False, help="A screenshot, a folder of them, or a transcript."
        ),
    ] = None,
    html: Annotated[
        Path | None, typer.Option("--html", metavar="FILE", help="Write an evidence page.")
    ] = None,
    patterns: options.PatternsDir = None,
    engine: options.EngineChoice = options.Engine.PPOCR,
    jobs: options.Jobs = None,
    no_cache: options.NoCache = False,
    region: options.Region = None,
    model_dir: options.ModelDir = None,
    decisions: options.DecisionsFile = None,
    as_json: options.AsJson = False,
) -> None:
    """Show where two records of one run differ."""
    from forensics.api import diff as api
    from forensics.report.terminal.diff import show

    run(
        lambda progress: api.diff(
            before,
            after,
            options=options.read_options(engine, jobs, no_cache, region, model_dir),
            patterns=patterns,
            html=html,
            progress=progress,
            decisions=decisions,
        ),
        show,
        as_json,
    )
