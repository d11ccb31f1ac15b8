"""`forensics audit`."""

from pathlib import Path
from typing import Annotated

import typer

from forensics.cli import options
from forensics.cli.running import run
from forensics.recognition.options import ReadOptions

Out = Annotated[Path, typer.Option("--out", metavar="DIR", help="Where the report goes.")]
Redact = Annotated[
    bool, typer.Option("--redact", help="Hide home folders and user names, and leave out pictures.")
]


def audit(
    paths: options.Paths,
    out: Out = Path("results/audit"),
    redact: Redact = False,
    reading: ReadOptions = ReadOptions(),
    patterns: options.PatternsDir = None,
    decisions: options.DecisionsFile = None,
    whole_pictures: options.WholePictures = False,
    all_chats: options.AllChats = False,
    as_json: options.AsJson = False,
) -> None:
    """Pair a study's screenshots with its transcripts, diff every run, and write a report.

    Example:
      forensics audit samples/study
      forensics audit screenshots ~/.codex/sessions --out report --redact
    """
    from forensics.api.audit import audit
    from forensics.report.terminal.audit import show

    run(
        lambda progress: audit(
            paths,
            out=out,
            redact=redact,
            options=reading,
            patterns=patterns,
            progress=progress,
            decisions=decisions,
            all_chats=all_chats,
            whole_pictures=whole_pictures,
        ),
        show,
        as_json,
    )
