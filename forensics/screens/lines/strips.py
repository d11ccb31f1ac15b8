"""Cuts one line out of a picture and prepares it for our reader. Training cuts its lines with this too."""

from typing import NamedTuple

import cv2
import numpy as np

from forensics.model.pixels import Track
from forensics.model.source import Box
from forensics.screens.geometry.ink import Pixels, within

# A strip is 32 rows high. Its text is scaled to a font size of 20 pixels, and stands on row 22.
ROWS = 32
FONT_PX = 20
BASELINE_ROW = 22
# The reader judges each frame of four columns, and may give a character for each half of one.
FRAME_PX = 4
STEP_PX = 2

_LEAST_CONTRAST_LEVELS = 24
_INK_PERCENTILE = 98
_BRIGHTEST_TIMES = 2.5
_CHROMA_LEVELS = 96


class Strip(NamedTuple):
    # RGB, and a whole number of frames wide.
    pixels: Pixels
    # The picture's coordinates of its corner, and its pixels for one of the picture's.
    left: int
    top: int
    across: float
    down: float

    def picture_x(self, x: float) -> float:
        return self.left + x / self.across


def cut_strip(
    colours: Pixels, track: Track, rows: int = ROWS, within_sides: tuple[int, int] | None = None
) -> Strip:
    """Nothing is cleaned up: the reader must see whatever lies over or beside the letters.

    Beyond the picture, or beyond `within_sides`, the ground goes on.
    """
    top = round(track.baseline - BASELINE_ROW / FONT_PX * track.size)
    bottom = top + max(round(ROWS / FONT_PX * track.size), 2)
    scale = FONT_PX / track.size * rows / ROWS
    left, right = track.left, max(track.right, track.left + 1)
    start, end = within_sides or (0, colours.shape[1])
    area = _area(colours[:, max(start, 0) : end], Box(left, top, right, bottom).moved(-max(start, 0), 0))
    columns = FRAME_PX * max(round((right - left) * scale / FRAME_PX), 2)
    pixels = cv2.resize(area, (columns, rows), interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_CUBIC)
    return Strip(pixels, left, top, columns / (right - left), rows / (bottom - top))


def _area(colours: Pixels, box: Box) -> Pixels:
    shown = box.clipped(Box(0, 0, colours.shape[1], colours.shape[0]))
    if shown == box:
        return within(colours, box)
    area = np.zeros((box.height, box.width, 3), np.uint8)
    if shown.width > 0 and shown.height > 0:
        area[:] = np.median(within(colours, shown).reshape(-1, 3), axis=0)
        within(area, shown.moved(-box.left, -box.top))[:] = within(colours, shown)
    return area


def planes_of(pixels: Pixels) -> Pixels:
    """The reader's input, in any theme: brightness from 0 for ground to 1 for ink, and two of colour."""
    planes = cv2.cvtColor(pixels, cv2.COLOR_RGB2YCrCb)
    sample = np.sort(planes[::2, ::2].reshape(-1, 3), axis=0, kind="stable")
    ground = sample[len(sample) // 2].astype(np.float32)
    rank = len(sample) * _INK_PERCENTILE // 100
    lighter, darker = int(sample[rank, 0]) - ground[0], ground[0] - int(sample[-rank - 1, 0])
    contrast = max(lighter, darker, _LEAST_CONTRAST_LEVELS) * (1 if lighter > darker else -1)
    spans = np.array([contrast, _CHROMA_LEVELS, _CHROMA_LEVELS], np.float32)
    scaled: Pixels = (planes.transpose(2, 0, 1) - ground[:, None, None]) / spans[:, None, None]
    return np.ascontiguousarray(scaled.clip(-_BRIGHTEST_TIMES, _BRIGHTEST_TIMES))
