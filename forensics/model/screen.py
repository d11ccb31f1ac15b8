"""What was read from one screenshot. Plain data: it crosses processes and rests in the cache."""

import re
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from forensics.model.source import Box

NO_CONVERSATION = "no conversation was found in it. If it shows one, give its box with --region."
Region = Literal["conversation", "chrome"]
Role = Literal["prompt", "prose", "row", "tool_output", "timer"]
Hiding = Literal["covered", "sliced", "faded"]
Flaw = Literal[Hiding, "cut_left", "cut_right", "elided", "streaming"]
Setting = Literal["plain", "box", "cell"]
Marker = Literal["bullet", "caret", "bar", "emoji", "icon"]
"""What stands before a line's first word. An app's `icon` is an outline, and an `emoji` is full colour."""
Colour = tuple[int, int, int]

# Below this, the reader itself is unsure of a character.
SURE = 0.9
# Stands in a word where letters are hidden and none could be read.
UNREADABLE = "\ufffd"
_COLOURED_LEVELS = 45
LIST_MARKER = re.compile(r"(?:[-–•·●○■*]|\d{1,2}[.)])(?=\s|$)")


class Style(NamedTuple):
    """How a word or a line is set."""

    ground: Colour = (255, 255, 255)
    ink: Colour = (0, 0, 0)
    # The font size in pixels.
    size: float = 14.0
    is_monospace: bool = False
    is_bold: bool = False
    is_struck: bool = False

    @property
    def contrast(self) -> float:
        """In grey levels."""
        return abs(grey_of(self.ink) - grey_of(self.ground))

    @property
    def is_coloured(self) -> bool:
        return max(self.ink) - min(self.ink) > _COLOURED_LEVELS


def grey_of(colour: Colour) -> float:
    red, green, blue = colour
    return 0.299 * red + 0.587 * green + 0.114 * blue


class Word(NamedTuple):
    text: str
    box: Box
    # One for each character.
    confidences: tuple[float, ...]
    style: Style = Style()
    # What hides some of it. Its text is then a guess, but for the characters that `clear_ends` counts.
    hidden: Hiding | None = None
    # How many characters at its start and at its end are in plain view.
    clear_ends: tuple[int, int] = (0, 0)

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
    baseline: float = field(default=0.0, metadata={"private": True})
    # That of most of its characters.
    style: Style = field(default=Style(), metadata={"private": True})
    marker: Marker | None = field(default=None, metadata={"private": True})
    # The bubble or card that it stands in.
    frame: Box | None = field(default=None, metadata={"private": True})
    # What it gives, if it is a timer.
    seconds: float | None = field(default=None, metadata={"private": True})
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
        return "streaming" in self.flaws or self.words[index].hidden is not None or is_cut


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
    # For a still that `watch` cut from the screen or from a recording: which of them, and its second there.
    moment: tuple[str, float] | None = field(default=None, kw_only=True, metadata={"private": True})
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
    # The stretches of its lines that are covered, sliced or faded.
    covers: tuple[Box, ...] = ()
    # Icons and emoji.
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
