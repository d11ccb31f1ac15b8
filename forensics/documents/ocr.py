"""The result of `ocr`."""

from dataclasses import dataclass
from typing import ClassVar

from forensics.documents.base import Document
from forensics.model.recording import Recording
from forensics.model.screen import Screen


@dataclass(frozen=True, kw_only=True)
class OcrResult(Document):
    command: ClassVar[str] = "ocr"

    images: tuple[Screen, ...] = ()
    recordings: tuple[Recording, ...] = ()
    # The files that `out` received.
    written: tuple[str, ...] = ()
