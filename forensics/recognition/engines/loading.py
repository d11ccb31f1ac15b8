"""The engines of one process. Each is loaded once."""

from functools import cache

from forensics.recognition.engines.ppocr import PpOcr
from forensics.recognition.engines.screen import ScreenReader
from forensics.recognition.installed import model_file
from forensics.recognition.options import ReadOptions
from forensics.screens.lines.engine import Engine

screen_reader = cache(ScreenReader)
_ppocr = cache(PpOcr)


def ppocr_for(options: ReadOptions) -> PpOcr:
    return _ppocr(model_file(options.model_dir))


def engine_for(options: ReadOptions) -> Engine:
    if options.engine == "tesseract":
        from forensics.recognition.engines.tesseract import Tesseract

        return Engine(screen_reader(), Tesseract(), prefers_second=True)
    return Engine(screen_reader(), ppocr_for(options), prefers_second=options.engine == "ppocr")
