"""How a row of the conversation looks: its contrast, its font, its marker and the box that it stands in."""

from dataclasses import dataclass
from functools import cached_property

from forensics.model.screen import Marker, Style, Word, grey_of
from forensics.model.source import Box
from forensics.screens.geometry.rows import bounds_of
from forensics.screens.lines.order import Row
from forensics.screens.lines.words import is_monospace, usual_style
from forensics.screens.meaning.frames import frames_around


@dataclass(frozen=True)
class StyledRow:
    words: tuple[Word, ...]
    # Its text up to the first wide gap. A button may follow.
    lead: str
    box: Box
    baseline: float
    # Where its ink begins, marker and all.
    start: int
    style: Style
    is_monospace: bool | None
    marker: Marker | None
    # The bubble or card that it stands in: the innermost and the outermost.
    frame: Box | None
    outer_frame: Box | None
    cell: Box | None

    @cached_property
    def text(self) -> str:
        return " ".join(word.text for word in self.words)

    @property
    def strength(self) -> float:
        return self.style.contrast

    @property
    def ground(self) -> float:
        return grey_of(self.style.ground)


def styled(row: Row, frames: list[Box]) -> StyledRow:
    words = tuple(word for piece in row.parts for word in piece.words)
    box, first = bounds_of(word.box for word in words), row.parts[0]
    holding = frames_around(box, frames)
    return StyledRow(
        words,
        next(piece.text for piece in row.parts if piece.words),
        box,
        round(max(row.parts, key=lambda piece: piece.box.width).baseline, 1),
        first.box.left,
        usual_style(words),
        is_monospace(words),
        first.marker,
        holding[0] if holding else None,
        holding[-1] if holding else None,
        row.cell,
    )
