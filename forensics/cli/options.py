"""Arguments that several commands share."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from forensics.errors import ForensicsError
from forensics.model.source import Box
from forensics.recognition.options import ReadOptions


class Engine(StrEnum):
    PPOCR = "ppocr"
    TESSERACT = "tesseract"


# readable=False: an unreadable file is one problem in a batch, not a usage error.
Paths = Annotated[list[Path], typer.Argument(metavar="PATH...", readable=False, help="Files or folders.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON document.")]
EngineChoice = Annotated[Engine, typer.Option("--engine", help="The OCR engine.")]
Jobs = Annotated[int | None, typer.Option("--jobs", min=1, metavar="N", help="Workers. Default: one a core.")]
NoCache = Annotated[bool, typer.Option("--no-cache", help="Neither read nor write the OCR cache.")]
Region = Annotated[
    str | None, typer.Option("--region", metavar="L,T,R,B", help="Where the conversation is, in pixels.")
]
ModelDir = Annotated[
    Path | None, typer.Option("--model-dir", metavar="DIR", help="A folder with a PP-OCR recogniser (.onnx).")
]
PatternsDir = Annotated[
    Path | None, typer.Option("--patterns", metavar="DIR", help="A folder of your own rules, added to ours.")
]
AllChats = Annotated[
    bool, typer.Option("--all", help="Take every chat in an app's own folder, and not only the tests.")
]
WholePictures = Annotated[
    bool, typer.Option("--whole-pictures", help="Show all of each capture, and not only the conversation.")
]
DecisionsFile = Annotated[
    Path | None,
    typer.Option(
        "--decisions",
        metavar="FILE",
        readable=False,
        help="What a person decided. Default: results/decisions.jsonl.",
    ),
]


def read_options(
    engine: EngineChoice = Engine.PPOCR,
    jobs: Jobs = None,
    no_cache: NoCache = False,
    region: Region = None,
    model_dir: ModelDir = None,
) -> ReadOptions:
    """Every command that reads images has these options. It declares `reading: ReadOptions` to get them."""
    return ReadOptions(engine.value, jobs, not no_cache, _parse_region(region), model_dir)


def _parse_region(text: str | None) -> Box | None:
    if text is None:
        return None
    try:
        box = Box(*map(int, text.split(",")))
    except (TypeError, ValueError):
        box = None
    if box is None or min(box) < 0 or box.width <= 0 or box.height <= 0:
        raise ForensicsError(
            f"--region {text} is no box. Give left,top,right,bottom, such as 480,60,1840,1300."
        )
    return box
