"""`forensics ocr`."""

from pathlib import Path

from forensics.cli import options
from forensics.cli.command import command
from forensics.cli.running import run
from forensics.recognition.options import ReadOptions


@command
@options.paths
@options.path("--out", metavar="DIR", help="Write a .txt and a .json for each, and key frames.")
@options.flag("--overlay", help="Also write each image with its boxes. Default DIR: results/ocr.")
@options.reading
@options.patterns
@options.as_json
def ocr(
    paths: tuple[Path, ...],
    out: Path | None,
    overlay: bool,
    reading: ReadOptions,
    patterns: Path | None,
    as_json: bool,
) -> None:
    """Read screenshots and screen recordings.

    Example:
      forensics ocr samples/study/2-edited
      forensics ocr shots --out results/text --overlay
    """
    from forensics.api import ocr as api
    from forensics.report.terminal.ocr import show

    run(
        lambda progress: api.ocr(
            paths,
            options=reading.with_patterns(patterns),
            out=out or (Path("results/ocr") if overlay else None),
            overlay=overlay,
            progress=progress,
        ),
        show,
        as_json,
    )
