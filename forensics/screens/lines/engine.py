"""What an OCR engine is to the rest of the program."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from forensics.screens.geometry.ink import Pixels


class Glyph(NamedTuple):
    """A character or a space, and about where its middle is."""

    text: str
    x: float
    confidence: float


class Engine(Protocol):
    # The height of crop that it reads first. If below the full height, doubtful words are read again.
    rows: int

    def read(self, crops: Sequence[Pixels]) -> list[list[Glyph]]:
        """The glyphs of each one-line crop."""
