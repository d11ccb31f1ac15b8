"""`forensics ocr`."""

from pathlib import Path
from typing import Annotated

import typer

from forensics.cli import options
from forensics.cli.running import run
from forensics.recognition.options import ReadOptions


def ocr(
    paths: options.Paths,
    out: Annotated[
        Path | None,
        typer.Option("--out", metavar="DIR", help="Write a .txt and a .json for each, and key frames."),
    ] = None,
    overlay: Annotated[
        bool,
        typer.Option("--overlay", help="Also write each image with its boxes. Default DIR: results/ocr."),
    ] = False,
    reading: ReadOptions = ReadOptions(),
    as_json: options.AsJson = False,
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
            options=reading,
            out=out or (Path("results/ocr") if overlay else None),
            overlay=overlay,
            progress=progress,
        ),
        show,
        as_json,
    )
