"""What the page shows of a study's files: pixels, and the words of transcripts."""

import io
import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

from forensics.errors import InputError
from forensics.inputs.files import discover
from forensics.inputs.images import open_picture
from forensics.model.source import Box
from forensics.transcripts import read_transcript

_PICTURES_KEPT = 24
_TRANSCRIPTS_KEPT = 32
_LINE_PIXELS = (12, 48)
# Half the width, and the room above and below, in heights of the marked line.
_CLOSE_LINES = (8, 1.9)
_AROUND_LINES = (26, 9)
_LONGEST_CHARS = {"prompt": 400, "prose": 12_000}
_LAST_MESSAGES = 30


@dataclass(frozen=True, slots=True)
class Picture:
    png: bytes
    bounds: Box

    def close_to(self, box: Box) -> Box:
        return self._window(box, *_CLOSE_LINES)

    def around(self, box: Box) -> Box:
        return self._window(box, *_AROUND_LINES)

    def _window(self, box: Box, lines_across: float, lines_down: float) -> Box:
        line = min(max(box.height, _LINE_PIXELS[0]), _LINE_PIXELS[1])
        across = max(round(line * lines_across) - box.width // 2, line)
        return box.grown(across, round(line * lines_down)).clipped(self.bounds)


@dataclass(frozen=True, slots=True)
class Message:
    is_prompt: bool
    # Plain and marked stretches in turn.
    parts: Sequence[str]


@lru_cache(_PICTURES_KEPT)
def picture_of(path: str, sha256: str, time: float | None) -> Picture | None:
    """Exactly the pixels that were read, or None if the file has changed or gone."""
    try:
        image = open_picture(path, sha256, time)
    except InputError:
        return None
    buffer = io.BytesIO()
    image.save(buffer, "PNG", compress_level=1, icc_profile=None)
    return Picture(buffer.getvalue(), Box(0, 0, *image.size))


@lru_cache(_TRANSCRIPTS_KEPT)
def _messages(path: str, sha256: str) -> list[tuple[str, str]] | None:
    for file in discover(path)[0]:
        with suppress(InputError):
            if file.sha256 == sha256:
                said = [each for each in read_transcript(file).events if each.kind in _LONGEST_CHARS]
                return [(each.kind, each.text) for each in said if not each.withdrawn][-_LAST_MESSAGES:]
    return None


def messages_in(path: str, sha256: str, numbers: Collection[str] = ()) -> list[Message] | None:
    """A transcript's prompts and prose with `numbers` marked, or None if the file has changed or gone."""
    spellings = "|".join(",?".join(number) for number in numbers) or "(?!)"
    marked = re.compile(rf"(?<![\d,])({spellings})(?!,?\d)")
    messages = _messages(path, sha256)
    if messages is None:
        return None
    return [
        Message(kind == "prompt", marked.split(_shortened(text.strip(), _LONGEST_CHARS[kind])))
        for kind, text in messages
    ]


def _shortened(text: str, most_chars: int) -> str:
    return text if len(text) <= most_chars else f"{text[: most_chars // 2]} […] {text[-most_chars // 2 :]}"
