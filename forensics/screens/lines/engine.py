"""What the OCR engines are to the rest of the program."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from forensics.screens.geometry.ink import Pixels


class Glyph(NamedTuple):
    """A character or a space, and about where its middle is."""

    text: str
    x: float
    confidence: float


class FirstReader(Protocol):
    """Our own network. It alone says what is hidden, what is an icon, and how the text is set."""

    @property
    def alphabet(self) -> tuple[str, ...]:
        """The first is "", for a step with no character."""

    def odds(self, strip: Pixels) -> tuple[Pixels, Pixels]:
        """Of each character at each step, and the columns of `outputs` for each frame."""


class SecondReader(Protocol):
    def read(self, crops: Sequence[Pixels]) -> list[list[Glyph]]:
        """The glyphs of each one-line crop."""


class Engine(NamedTuple):
    first: FirstReader
    second: SecondReader
    # The second gives all of the wording, and not just that of doubtful words and other scripts.
    prefers_second: bool = False
