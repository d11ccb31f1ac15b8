"""Separates ink from background, whatever the theme, and finds the blots that the ink forms."""

from dataclasses import dataclass
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from forensics.model.source import Box

Pixels = NDArray[Any]

# The background is a median over nine cells: wider than a bold letter, and narrower than a bubble.
SMALLEST_CELL = 4
_MEDIAN_CELLS = 9
# The dimmest real text stands about 50 grey levels from its background, and code chips about 20.
_FAINTEST_INK = 26
_LETTER_GAP = 3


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
    return pixels[max(box.top, 0) : max(box.bottom, 0), max(box.left, 0) : max(box.right, 0)]


def rectangle(width: int, height: int) -> Pixels:
    """A morphology kernel. Odd sides keep an opening or closing from shifting the image."""
    return np.ones((height | 1, width | 1), np.uint8)


def find_ink(grey: Pixels, cell: int) -> Ink:
    background = cv2.medianBlur(np.ascontiguousarray(grey[::cell, ::cell]), _MEDIAN_CELLS)
    # Only what lies outside the range of the neighbouring backgrounds is ink, so a bubble's edge is none.
    lighter = cv2.subtract(grey, _enlarged(cv2.dilate(background, rectangle(3, 3)), cell, grey))
    darker = cv2.subtract(_enlarged(cv2.erode(background, rectangle(3, 3)), cell, grey), grey)
    depth = cv2.max(lighter, darker)
    # JPEG ringing and chip fills are weak beside the strokes that they surround.
    floor = cv2.convertScaleAbs(cv2.dilate(depth, rectangle(9, 9)), alpha=0.3)
    mask = cv2.compare(depth, np.maximum(floor, _FAINTEST_INK), cv2.CMP_GT)
    return Ink(grey, depth, mask)


def _enlarged(cells: Pixels, cell: int, like: Pixels) -> Pixels:
    full = cv2.resize(cells, None, fx=cell, fy=cell, interpolation=cv2.INTER_NEAREST)
    return full[: like.shape[0], : like.shape[1]]


def outlines(mask: Pixels) -> list[Box]:
    """The box of each connected patch of `mask`, those inside another's hole included."""
    contours, hierarchy = cv2.findContours(mask, cv2.RETR_CCOMP, cv2.CHAIN_APPROX_SIMPLE)
    if hierarchy is None:
        return []
    outer = (cv2.boundingRect(contours[index]) for index in np.flatnonzero(hierarchy[0, :, 3] < 0).tolist())
    return [Box(x, y, x + width, y + height) for x, y, width, height in outer]


def find_blots(mask: Pixels) -> list[Box]:
    """Letters, or runs of letters that nearly touch."""
    return outlines(cv2.morphologyEx(mask, cv2.MORPH_CLOSE, rectangle(_LETTER_GAP, 1)))


def estimate_em(blots: list[Box]) -> float:
    """About the font size of the commonest text, in pixels."""
    sizes = np.array([(blot.height, blot.width) for blot in blots if 4 <= blot.height <= 120]).reshape(-1, 2)
    sizes = sizes[(sizes[:, 1] <= 12 * sizes[:, 0]) & (3 * sizes[:, 1] >= sizes[:, 0])]
    if not len(sizes):
        return 14.0
    # Most blots are as tall as an x or as a capital. The upper quartile is the capital, at 0.75 em.
    return float(np.percentile(np.repeat(sizes[:, 0], sizes[:, 1]), 70)) / 0.76


def runs(flags: Pixels) -> list[tuple[int, int]]:
    """The start and end of each stretch of true values."""
    edges = np.flatnonzero(np.diff(flags.astype(bool), prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))
