from pathlib import Path
from typing import Annotated

import typer

from forensics.cli import options
from forensics.cli.running import run

Out = Annotated[Path, typer.Option("--out", metavar="DIR", help="Where the report goes.")]
Redact = Annotated[
    bool, typer.Option("--redact", help="Hide home folders and user names, and leave out pictures.")
]


def audit(
    paths: options.Paths,
    out: Out = Path("results/audit"),
    redact: Redact = False,
    engine: options.EngineChoice = options.Engine.PPOCR,
    jobs: options.Jobs = None,
    no_cache: options.NoCache = False,
    region: options.Region = None,
    model_dir: options.ModelDir = None,
    patterns: options.PatternsDir = None,
    decisions: options.DecisionsFile = None,
    as_json: options.AsJson = False,
) -> None:
    """Pair a study's screenshots with its transcripts, diff every run, and write a report."""
    from forensics.api.audit import audit
    from forensics.report.terminal.audit import show

    run(
        lambda progress: audit(
            paths,
            out=out,
            redact=redact,
            options=options.read_options(engine, jobs, no_cache, region, model_dir),
            patterns=patterns,
            progress=progress,
            decisions=decisions,
        ),
        show,
        as_json,
    )
