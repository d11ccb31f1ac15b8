"""Separates ink from background, whatever the theme, and finds the blots that the ink forms."""

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from forensics.model.source import Box

Pixels = NDArray[Any]

WHITE = 255
# The background is a median over nine cells: wider than a bold letter, and narrower than a bubble.
SMALLEST_CELL_PX = 4
_MEDIAN_CELLS = 9
# The dimmest real text stands about 50 grey levels from its background, and code chips about 20.
_FAINTEST_INK_LEVELS = 26
# JPEG ringing and chip fills are weak beside the strokes that they surround.
_RINGING_SPAN_PX = 9
_RINGING_SHARE = 0.3
_LETTER_GAP_PX = 3
_CORE_RANK_SHARE = 0.92

_LETTER_HEIGHTS_PX = (4, 120)
_LETTER_WIDTHS_PER_HEIGHT = (1 / 3, 12)
_TALLEST_LETTER_TIMES = 5
# Most blots are as tall as an x or as a capital, and this one is a capital.
_CAPITAL_PERCENTILE = 70
_CAPITAL_EMS = 0.76
_USUAL_EM_PX = 14.0


@dataclass(frozen=True)
class Ink:
    grey: Pixels
    # How far each pixel lies from its local background.
    depth: Pixels
    # 255 where there is ink.
    mask: Pixels

    @property
    def bounds(self) -> Box:
        return Box(0, 0, self.grey.shape[1], self.grey.shape[0])


def within(pixels: Pixels, box: Box) -> Pixels:
    left, top, right, bottom = box if min(box) >= 0 else (max(side, 0) for side in box)
    return pixels[top:bottom, left:right]


def rectangle(width: int, height: int) -> Pixels:
    """A morphology kernel. Odd sides keep an opening or closing from shifting the image."""
    return np.ones((height | 1, width | 1), np.uint8)


# A pixel and the eight around it.
NEIGHBOURS = rectangle(3, 3)


def find_ink(grey: Pixels, cell: int) -> Ink:
    background = cv2.medianBlur(np.ascontiguousarray(grey[::cell, ::cell]), _MEDIAN_CELLS)
    # Only what lies outside the range of the neighbouring backgrounds is ink, so a bubble's edge is none.
    lighter = cv2.subtract(grey, _enlarged(cv2.dilate(background, NEIGHBOURS), cell, grey))
    darker = cv2.subtract(_enlarged(cv2.erode(background, NEIGHBOURS), cell, grey), grey)
    depth = cv2.max(lighter, darker, dst=lighter)
    return Ink(grey, depth, mask_of(depth))


def mask_of(depth: Pixels) -> Pixels:
    floor = cv2.dilate(depth, rectangle(_RINGING_SPAN_PX, _RINGING_SPAN_PX))
    cv2.convertScaleAbs(floor, floor, _RINGING_SHARE)
    np.maximum(floor, np.full(floor.shape[1], _FAINTEST_INK_LEVELS, np.uint8), out=floor)
    return cv2.compare(depth, floor, cv2.CMP_GT, dst=floor)


def _enlarged(cells: Pixels, cell: int, like: Pixels) -> Pixels:
    rows = cv2.resize(cells, None, fx=cell, fy=1, interpolation=cv2.INTER_NEAREST)
    return rows[:, : like.shape[1]].repeat(cell, axis=0)[: like.shape[0]]


def opened(mask: Pixels, width: float, height: float) -> Pixels:
    """The parts of `mask` that hold a rectangle of this size."""
    kernel = rectangle(round(width), round(height))
    return cv2.morphologyEx(mask, cv2.MORPH_OPEN, kernel, borderType=cv2.BORDER_CONSTANT, borderValue=0)


def outlines(mask: Pixels) -> list[Box]:
    """The box of each connected patch of `mask`, those inside another's hole included."""
    contours, hierarchy = cv2.findContours(mask, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    if hierarchy is None:
        return []
    parents = hierarchy[0, :, -1]
    outer = (cv2.boundingRect(contours[index]) for index in np.flatnonzero(parents < 0).tolist())
    return [Box(x, y, x + width, y + height) for x, y, width, height in outer]


def find_blots(mask: Pixels) -> list[Box]:
    """Letters, or runs of letters that nearly touch."""
    return outlines(cv2.morphologyEx(mask, cv2.MORPH_CLOSE, rectangle(_LETTER_GAP_PX, 1)))


def estimate_em(blots: list[Box]) -> float:
    """About the font size of the commonest text, in pixels."""
    (lowest, highest), (thinnest, widest) = _LETTER_HEIGHTS_PX, _LETTER_WIDTHS_PER_HEIGHT
    heights = np.array([bottom - top for _, top, _, bottom in blots], int)
    widths = np.array([right - left for left, _, right, _ in blots], int)
    is_letter = (heights >= lowest) & (heights <= highest)
    is_letter &= (widths >= thinnest * heights) & (widths <= widest * heights)
    if not is_letter.any():
        return _USUAL_EM_PX
    # Among few words, one outlined box would outweigh them all.
    is_letter &= heights <= _TALLEST_LETTER_TIMES * np.median(heights[is_letter])
    by_width = np.repeat(heights[is_letter], widths[is_letter])
    return float(np.percentile(by_width, _CAPITAL_PERCENTILE)) / _CAPITAL_EMS


def runs(flags: Pixels) -> list[tuple[int, int]]:
    """The start and end of each stretch of true values."""
    padded = np.zeros(len(flags) + 2, bool)
    padded[1:-1] = flags
    edges = np.flatnonzero(padded[1:] != padded[:-1]).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def strength(ink: Ink, box: Box) -> float:
    """How far the cores of the strokes in `box` stand from their background, in grey levels."""
    depths = within(ink.depth, box)[within(ink.mask, box) > 0]
    if not len(depths):
        return 0.0
    rank = int(_CORE_RANK_SHARE * (len(depths) - 1))
    return float(np.partition(depths, rank)[rank])


def inked_part(mask: Pixels, box: Box) -> Box | None:
    """`box`, drawn tight around the ink in it."""
    x, y, width, height = cv2.boundingRect(within(mask, box))
    left, top = max(box.left, 0) + x, max(box.top, 0) + y
    return Box(left, top, left + width, top + height) if width else None
