"""How screenshots are to be read."""

from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from forensics.model.source import Box

if TYPE_CHECKING:
    from forensics.labels import Labels

EngineName = Literal["screen", "ppocr", "tesseract"]


@dataclass(frozen=True, slots=True)
class ReadOptions:
    engine: EngineName = "screen"
    # Worker processes; None means one a core.
    jobs: int | None = None
    cache: bool = True
    # Where the conversation is, for when the layout is misjudged.
    region: Box | None = None
    # A folder that holds another PP-OCR recogniser as an .onnx file.
    model_dir: Path | None = None
    # A folder of the user's own rules, for the labels among them.
    patterns: Path | None = None

    def with_patterns(self, patterns: "str | PathLike[str] | None") -> "ReadOptions":
        return replace(self, patterns=Path(patterns)) if patterns else self


def labels_for(options: ReadOptions) -> "Labels":
    from forensics.findings.rule_files import load_rules

    return load_rules(options.patterns).labels
