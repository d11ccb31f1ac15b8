"""Where a line of text runs in a picture, and the interface through which the diff reads it again."""

from typing import Literal, NamedTuple, Protocol

from forensics.model.screen import Screen

Lattice = list[dict[str, float]]
"""For each step along a line, the likeliest characters and their probabilities. "" is none."""

ReaderName = Literal["first", "second"]
"""Our own reader, and PP-OCR."""


class Track(NamedTuple):
    left: int
    right: int
    baseline: float
    # The font size in pixels.
    size: float


class Inspector(Protocol):
    def lattice(self, screen: Screen, track: Track, reader: ReaderName) -> Lattice:
        """The odds that one reader gives along part of a line."""
