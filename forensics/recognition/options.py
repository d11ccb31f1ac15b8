"""How screenshots are to be read."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from forensics.model.source import Box

EngineName = Literal["ppocr", "tesseract"]


@dataclass(frozen=True, slots=True)
class ReadOptions:
    engine: EngineName = "ppocr"
    # Worker processes; None means one a core.
    jobs: int | None = None
    cache: bool = True
    # Where the conversation is, for when the layout is misjudged.
    region: Box | None = None
    # A folder that holds another PP-OCR recogniser as an .onnx file.
    model_dir: Path | None = None
