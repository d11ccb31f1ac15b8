"""Tesseract, on the crops that PP-OCR gets."""

import os
import re
import subprocess
from collections.abc import Sequence

import cv2
import numpy as np

from forensics.errors import InputError
from forensics.screens.geometry.ink import Pixels
from forensics.screens.lines.crops import CROP_ROWS
from forensics.screens.lines.engine import Glyph

_FAILED = "Tesseract failed on it ({}). Drop --engine."
_SECONDS = 120
_MARGIN = 16
# Tesseract refuses an image over 32,767 pixels high.
_LINES_A_SHEET = 200


class Tesseract:
    def __init__(self, seconds: float = _SECONDS) -> None:
        self._seconds = seconds
        # With a process a core, Tesseract's own threads fight each other.
        os.environ.setdefault("OMP_THREAD_LIMIT", "1")

    def read(self, crops: Sequence[Pixels]) -> list[list[Glyph]]:
        sheets = (crops[start : start + _LINES_A_SHEET] for start in range(0, len(crops), _LINES_A_SHEET))
        return [reading for sheet in sheets for reading in self._read_sheet(sheet)]

    def _read_sheet(self, crops: Sequence[Pixels]) -> list[list[Glyph]]:
        """Starting the program costs more than a line does, so the crops are stacked on one sheet."""
        width = max(crop.shape[1] for crop in crops)
        stack = np.vstack(
            [np.pad(crop, ((0, 0), (0, width - crop.shape[1])), constant_values=255) for crop in crops]
        )
        table = self._run(np.pad(stack, _MARGIN, constant_values=255))
        readings: list[list[Glyph]] = [[] for _ in crops]
        for row in table.splitlines()[1:]:
            *_, left, top, span, height, confidence, text = row.split("\t")
            if text := text.strip():
                # Tesseract takes a sans-serif I for a bar, which chats hardly hold.
                text = re.sub(r"^\|(?=$|['’])", "I", text)
                index = (int(top) + int(height) // 2 - _MARGIN) // CROP_ROWS
                start, step = int(left) - _MARGIN, int(span) / len(text)
                readings[min(max(index, 0), len(crops) - 1)] += [
                    Glyph(char, start + min(place + 0.5, len(text)) * step, float(confidence) / 100)
                    for place, char in enumerate(text + " ")
                ]
        return [sorted(glyphs, key=lambda glyph: glyph.x) for glyphs in readings]

    def _run(self, sheet: Pixels) -> str:
        """Through pipes: pytesseract would leave the text of a private picture in the temporary folder."""
        options = ["--psm", "6", "--dpi", "200", "-c", "tessedit_do_invert=0", "-c", "tessedit_create_tsv=1"]
        picture = cv2.imencode(".pgm", sheet)[1].tobytes()
        try:
            command = ["tesseract", "stdin", "stdout", *options]
            done = subprocess.run(command, input=picture, capture_output=True, timeout=self._seconds)
        except (subprocess.TimeoutExpired, OSError) as error:
            raise InputError(_FAILED.format(error)) from error
        if done.returncode or not done.stdout:
            said = " ".join(done.stderr.decode(errors="replace").split())
            raise InputError(_FAILED.format(said or "it gave no answer"))
        return done.stdout.decode(errors="replace")
