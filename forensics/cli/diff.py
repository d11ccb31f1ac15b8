"""`forensics diff`."""

from pathlib import Path

import click

from forensics.cli import options
from forensics.cli.command import command
from forensics.cli.running import run
from forensics.recognition.options import ReadOptions


@command
@click.argument("before", type=options.PATH, metavar="RUN|BEFORE")
@click.argument("after", type=options.PATH, required=False, metavar="[AFTER]")
@options.path("--html", metavar="FILE", help="Write an evidence page.")
@options.patterns
@options.reading
@options.decisions
@options.whole_pictures
@options.all_chats
@options.as_json
def diff(
    before: Path,
    after: Path | None,
    html: Path | None,
    patterns: Path | None,
    reading: ReadOptions,
    decisions: Path | None,
    whole_pictures: bool,
    all_chats: bool,
    as_json: bool,
) -> None:
    """Show where two records of one run differ.

    RUN is a run's folder. BEFORE and AFTER are each a screenshot, a folder of them, or a transcript.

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
