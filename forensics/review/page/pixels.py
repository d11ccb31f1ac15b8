"""The pixels that the page shows of a study's captures."""

import io
import threading
from dataclasses import dataclass
from functools import lru_cache

from forensics.errors import InputError
from forensics.inputs.images import open_picture
from forensics.model.source import Box

# The video decoder borrows standard error, which two threads cannot do at once.
_DECODING = threading.Lock()
_PICTURES_KEPT = 24
_LINE_PIXELS = (12, 48)
_MARGIN_PIXELS = 24
# In heights of the marked words: a close-up's width, then the room above and below them.
_CLOSE_LINES_ACROSS = 18
_CLOSE_LINES_DOWN = 2.2
_AROUND_LINES = 14


@dataclass(frozen=True, slots=True)
class Pixels:
    png: bytes
    bounds: Box

    def close_to(self, box: Box, *, is_wide: bool) -> Box:
        """A wide one also shows where the text goes on after a gap."""
        line = _line_height(box)
        across = max(line * _CLOSE_LINES_ACROSS * (1 + is_wide) - box.width, 2 * line) // 2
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


def _line_height(box: Box) -> int:
    return min(max(box.height, _LINE_PIXELS[0]), _LINE_PIXELS[1])
