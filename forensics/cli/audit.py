"""`forensics audit`."""

from pathlib import Path

from forensics.cli import options
from forensics.cli.command import command
from forensics.cli.running import run
from forensics.recognition.options import ReadOptions


@command
@options.paths
@options.path("--out", metavar="DIR", default="results/audit", help="Where the report goes.")
@options.flag("--redact", help="Hide home folders and user names, and leave out pictures.")
@options.flag("--keep-crops", help="With --redact, keep the picture of each change's own line.")
@options.reading
@options.patterns
@options.decisions
@options.whole_pictures
@options.all_chats
@options.as_json
def audit(
    paths: tuple[Path, ...],
    out: Path,
    redact: bool,
    keep_crops: bool,
    reading: ReadOptions,
    patterns: Path | None,
    decisions: Path | None,
    whole_pictures: bool,
    all_chats: bool,
    as_json: bool,
) -> None:
    """Pair a study's screenshots with its transcripts, diff every run, and write a report.

    Example:
      forensics audit samples/study
      forensics audit screenshots ~/.codex/sessions --out report --redact
    """
    from forensics.api.audit import audit
    from forensics.cli.plotting import keep_plotting_apart
    from forensics.report.terminal.audit import show

    keep_plotting_apart()
    run(
        lambda progress: audit(
            paths,
            out=out,
            redact=redact,
            keep_crops=keep_crops,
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
