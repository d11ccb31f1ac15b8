"""What the page shows of a study's files: pixels, and the words of transcripts."""

import io
import re
import threading
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

from forensics.errors import InputError
from forensics.inputs.files import discover
from forensics.inputs.images import open_picture
from forensics.model.conversation import Conversation, Event
from forensics.model.source import Box
from forensics.transcripts import read_transcript

# The video decoder borrows standard error, which two threads cannot do at once.
_DECODING = threading.Lock()
_PICTURES_KEPT = 24
_TRANSCRIPTS_KEPT = 32
_LINE_PIXELS = (12, 48)
_MARGIN_PIXELS = 24
# In heights of the marked words: a close-up's width, then the room above and below them.
_CLOSE_LINES_ACROSS = 18
_CLOSE_LINES_DOWN = 2.2
_AROUND_LINES = 14
_LONGEST_CHARS = {"prompt": 400, "prose": 12_000}
_LAST_MESSAGES = 30
# What no app draws, and so only hinders the eye: citation marks, link targets, and bold and code marks.
_UNDRAWN = re.compile(
    r"\ue200[^\ue201]{0,200}\ue201|\[([^\]\n]{1,300})\]\([^)\s]+\)|(\*\*|`)(?=[^\s`])(.{1,300}?)\2"
)


@dataclass(frozen=True, slots=True)
class Pixels:
    png: bytes
    bounds: Box

    def close_to(self, box: Box) -> Box:
        line = _line_height(box)
        across = max(line * _CLOSE_LINES_ACROSS - box.width, 2 * line) // 2
        return box.grown(across, round(line * _CLOSE_LINES_DOWN)).clipped(self.bounds)

    def around(self, box: Box, panel: Box | None) -> Box:
        """Whole lines of the conversation, above and below."""
        column, rows = (
            self.within(panel and panel.union(box)),
            box.grown(0, _line_height(box) * _AROUND_LINES),
        )
        return Box(column.left, rows.top, column.right, rows.bottom).clipped(self.bounds)

    def within(self, panel: Box | None) -> Box:
        return panel.grown(_MARGIN_PIXELS, _MARGIN_PIXELS).clipped(self.bounds) if panel else self.bounds


@dataclass(frozen=True, slots=True)
class Message:
    is_prompt: bool
    # Plain and marked stretches in turn.
    parts: Sequence[str]


@lru_cache(_PICTURES_KEPT)
def pixels_of(path: str, sha256: str, time: float | None) -> Pixels | None:
    """Exactly the pixels that were read, or None if the file has changed or gone."""
    try:
        with _DECODING:
            image = open_picture(path, sha256, time)
    except InputError:
        return None
    buffer = io.BytesIO()
    image.save(buffer, "PNG", compress_level=1, icc_profile=None)
    return Pixels(buffer.getvalue(), Box(0, 0, *image.size))


@lru_cache(_TRANSCRIPTS_KEPT)
def _messages(path: str, sha256: str) -> Sequence[tuple[str, str]] | None:
    for file in discover(path)[0]:
        with suppress(InputError):
            if file.sha256 == sha256:
                chat = read_transcript(file)
                said = [each for each in chat.events if each.kind in _LONGEST_CHARS and not each.withdrawn]
                return [(each.kind, _as_drawn(each, chat)) for each in said[-_LAST_MESSAGES:]]
    return None


def messages_in(path: str, sha256: str, numbers: Collection[str] = ()) -> list[Message] | None:
    """A transcript's prompts and prose with `numbers` marked, or None if the file has changed or gone."""
    spellings = "|".join(",?".join(number) for number in numbers) or "(?!)"
    marked = re.compile(rf"(?<![\d,])({spellings})(?!,?\d)")
    messages = _messages(path, sha256)
    if messages is None:
        return None
    return [Message(kind == "prompt", marked.split(text)) for kind, text in messages]


def _as_drawn(event: Event, chat: Conversation) -> str:
    text = shortened(event.text.strip(), _LONGEST_CHARS[event.kind])
    return _UNDRAWN.sub(r"\1\3", text) if chat.markdown and event.kind == "prose" else text


def shortened(text: str, most_chars: int) -> str:
    return text if len(text) <= most_chars else f"{text[: most_chars // 2]}…{text[-most_chars // 2 :]}"


def _line_height(box: Box) -> int:
    return min(max(box.height, _LINE_PIXELS[0]), _LINE_PIXELS[1])
