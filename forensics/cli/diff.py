"""`forensics diff`."""

from pathlib import Path
from typing import Annotated

import typer

from forensics.cli import options
from forensics.cli.running import run
from forensics.recognition.options import ReadOptions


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
            metavar="AFTER", readable=False, help="A screenshot, a folder of them, or a transcript."
        ),
    ] = None,
    html: Annotated[
        Path | None, typer.Option("--html", metavar="FILE", help="Write an evidence page.")
    ] = None,
    patterns: options.PatternsDir = None,
    reading: ReadOptions = ReadOptions(),
    decisions: options.DecisionsFile = None,
    whole_pictures: options.WholePictures = False,
    all_chats: options.AllChats = False,
    as_json: options.AsJson = False,
) -> None:
    """Show where two records of one run differ.

    Example:
      forensics diff samples/study/2-edited --html evidence.html
      forensics diff screenshots run.jsonl
    """
    from forensics.api import diff as api
    from forensics.report.terminal.diff import show

    run(
        lambda progress: api.diff(
            before,
            after,
            options=reading,
            patterns=patterns,
            html=html,
            progress=progress,
            decisions=decisions,
            all_chats=all_chats,
            whole_pictures=whole_pictures,
        ),
        show,
        as_json,
    )
