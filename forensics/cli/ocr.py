"""`forensics ocr`."""

from pathlib import Path
from typing import Annotated

import typer

from forensics.cli import options
from forensics.cli.running import run


def ocr(
    paths: options.Paths,
    out: Annotated[
        Path | None, typer.Option("--out", metavar="DIR", help="Write a .txt and a .json for each image.")
    ] = None,
    overlay: Annotated[
        bool,
        typer.Option("--overlay", help="Also write each image with its boxes. Default DIR: results/ocr."),
    ] = False,
    engine: options.EngineChoice = options.Engine.PPOCR,
    jobs: options.Jobs = None,
    no_cache: options.NoCache = False,
    region: options.Region = None,
    model_dir: options.ModelDir = None,
    as_json: options.AsJson = False,
) -> None:
    """Read screenshots."""
    from forensics.api import ocr as api
    from forensics.report.terminal.ocr import show

    run(
        lambda progress: api.ocr(
            paths,
            options=options.read_options(engine, jobs, no_cache, region, model_dir),
            out=out or (Path("results/ocr") if overlay else None),
            overlay=overlay,
            progress=progress,
        ),
        show,
        as_json,
    )
