"""The second reader: a PP-OCR recogniser, just as it is shipped."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import numpy as np

from forensics.errors import ForensicsError
from forensics.model.pixels import Lattice
from forensics.recognition.engines.runtime import Session, open_session
from forensics.screens.geometry.ink import Pixels
from forensics.screens.lines.decoding import glyphs_of, lattice_of
from forensics.screens.lines.engine import Glyph

# Attention grows with the square of the width, and the network was trained on short lines.
_WIDEST_PX = 1600
_STEP_PX = 8


class PpOcr:
    """Its model is loaded at first use, since many pictures need no second reading."""

    def __init__(self, model: Path) -> None:
        self._model = model

    def read(self, crops: Sequence[Pixels]) -> list[list[Glyph]]:
        alphabet = self._loaded[1]
        return [glyphs_of(odds := self._odds(crop), alphabet, crop.shape[1] / len(odds)) for crop in crops]

    def lattice(self, crop: Pixels) -> Lattice:
        return lattice_of(self._odds(crop), self._loaded[1])

    @cached_property
    def _loaded(self) -> tuple[Session, tuple[str, ...]]:
        try:
            session = open_session(self._model)
            characters = session.get_modelmeta().custom_metadata_map["character"].splitlines()
        except Exception as error:
            remedy = "Give a PP-OCR recogniser that carries its character list, or drop --model-dir."
            raise ForensicsError(f"cannot be used as a model ({error}). {remedy}", self._model) from error
        return session, ("", *characters, " ")

    def _odds(self, crop: Pixels) -> Pixels:
        if crop.shape[1] > _WIDEST_PX:
            middle = _blankest_column(crop)
            return np.concatenate([self._odds(crop[:, :middle]), self._odds(crop[:, middle:])])
        session, plane = self._loaded[0], crop.astype(np.float32) / 127.5 - 1
        odds: Pixels = session.run(None, {session.get_inputs()[0].name: np.stack([plane] * 3)[None]})[0][0]
        return odds


def _blankest_column(crop: Pixels) -> int:
    """The start of a step, near the middle, that lies in the widest space."""
    lightness = np.convolve(crop.mean(axis=0), np.ones(12), "same")
    steps = crop.shape[1] // _STEP_PX
    choices = np.arange(steps // 3, 2 * steps // 3) * _STEP_PX
    return int(choices[lightness[choices].argmax()])
