"""What was read from one screenshot. Plain data: it crosses processes and rests in the cache."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from forensics.model.source import Box

Region = Literal["conversation", "chrome"]
Role = Literal["prompt", "prose", "row", "tool_output", "timer"]
Flaw = Literal["sliced", "cut_left", "cut_right", "elided", "covered", "streaming"]
Setting = Literal["plain", "box", "cell"]

# Below this, the recogniser itself is unsure of a character.
SURE = 0.9


def is_tall(text: str) -> bool:
    """Whether some letter reaches above the height of an x."""
    return any(char.isupper() or char.isdigit() or char in "bdfhkl" for char in text)


class Word(NamedTuple):
    text: str
    box: Box
    # One for each character.
    confidences: tuple[float, ...]
    # The stretch of the line that the recogniser saw in one piece.
    piece: Box
    covered: bool = False

    @property
    def confidence(self) -> float:
        """That of its weakest letter or digit."""
        pairs = zip(self.text, self.confidences, strict=True)
        return min((score for char, score in pairs if char.isalnum()), default=min(self.confidences))


@dataclass(frozen=True, slots=True)
class Line:
    text: str
    box: Box
    confidence: float
    region: Region
    # None for chrome, and where the look of a line does not settle it.
    role: Role | None = None
    flaws: tuple[Flaw, ...] = ()
    # Lines of one paragraph, list item, box or table cell share a number.
    block: int = field(default=0, metadata={"private": True})
    setting: Setting = field(default="plain", metadata={"private": True})
    words: tuple[Word, ...] = field(default=(), metadata={"private": True})
    # In a recording, the second of the frame that `box` refers to.
    time: float | None = None
    # In a recording, whether it was later folded away or replaced, and not merely scrolled out of view.
    vanished: bool | None = None
    # In a recording, the seconds at which it first stood complete, and at which it vanished.
    appeared_at: float | None = None
    vanished_at: float | None = None
    # Its place in a recording's conversation. Of the frames that show a line, only the best gives it one.
    order: int | None = field(default=None, metadata={"private": True})

    def hides(self, index: int) -> bool:
        """Whether the word at `index` is only partly shown."""
        is_cut = ("cut_left" in self.flaws and index == 0) or (
            "cut_right" in self.flaws and index == len(self.words) - 1
        )
        return "sliced" in self.flaws or "streaming" in self.flaws or self.words[index].covered or is_cut


@dataclass(frozen=True, slots=True)
class Screen:
    path: str
    sha256: str
    width: int
    height: int
    # For a frame of a recording, its second.
    time: float | None = field(default=None, kw_only=True)
    # Frames of one stretch show one conversation without a gap.
    stretch: int | None = field(default=None, kw_only=True, metadata={"private": True})
    # Where the conversation is, or None if the image holds no text.
    panel: Box | None = None
    # The conversation's font size in pixels, as estimated from its letters.
    text_size: float | None = None
    # Why a single digit cannot be trusted here, if so.
    illegible: str | None = None
    model_label: str | None = None
    context_meter: str | None = None
    lines: tuple[Line, ...] = ()
    # Ink in the conversation that gave no text, icons apart.
    unread: tuple[Box, ...] = ()
    # Buttons and drawn marks that lie over the conversation.
    covers: tuple[Box, ...] = ()
    # Small ink that was taken for an icon. A short word can be, too.
    icons: tuple[Box, ...] = field(default=(), metadata={"private": True})
    # Blank space follows the last line, so nothing is scrolled away below.
    ends_blank: bool = field(default=False, metadata={"private": True})
    # A row of icons, as apps draw under a finished answer, follows the last line.
    ends_in_icons: bool = field(default=False, metadata={"private": True})
    # The composer's box was not found, so text typed in it may pass for the last lines.
    may_end_in_draft: bool = field(default=False, metadata={"private": True})

    @property
    def conversation_lines(self) -> list[Line]:
        return [line for line in self.lines if line.region == "conversation"]
