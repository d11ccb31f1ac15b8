"""The engines of a worker process. Each is loaded once, for the first job that asks for it."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from forensics.recognition.installed import model_file
from forensics.recognition.options import ReadOptions

if TYPE_CHECKING:
    from forensics.recognition.engines.ppocr import Recogniser
    from forensics.screens.lines.engine import Engine

# The recogniser gains nothing from more.
_MOST_THREADS = 4


def engine_for(options: ReadOptions, threads: int = 1) -> "Engine":
    """The engine for a first reading."""
    if options.engine == "tesseract":
        from forensics.recognition.engines.tesseract import Tesseract

        return Tesseract()
    return _recogniser(options.model_dir, not options.model_dir, min(max(threads, 1), _MOST_THREADS))


def exact_recogniser(options: ReadOptions) -> "Recogniser":
    """PP-OCR at full height and precision, whichever engine `options` names."""
    return _recogniser(options.model_dir, False, 1)


@cache
def _recogniser(folder: Path | None, is_quick: bool, threads: int) -> "Recogniser":
    from forensics.recognition.engines.ppocr import Recogniser

    return Recogniser(model_file(folder), is_quick=is_quick, threads=threads)
