"""Takes what is drawn, not written, out of the ink: rules, frames, underlines and annotation marks."""

import cv2
import numpy as np

from forensics.model.source import Box
from forensics.screens.geometry.ink import Ink, Pixels, rectangle, within

# The least difference between two colour channels.
_VIVID = 110


def erase_strokes(ink: Ink, colours: Pixels, blots: list[Box], em: float) -> list[Box]:
    """Clears them from `ink`, and returns the patches where a coloured mark may lie over text."""
    marks: list[Box] = []
    for blot in blots:
        is_tall = blot.height > 1.45 * em
        if is_tall or blot.width > 3 * em:
            area = blot.grown(1, 1).clipped(ink.bounds)
            if is_tall:
                marks += _erase_marks(ink, colours, area, em)
            _erase_rules(ink, area, em, framed=is_tall)
    return marks


def _erase(ink: Ink, area: Box, stroke: Pixels) -> None:
    within(ink.mask, area)[stroke > 0] = 0
    halo = cv2.subtract(cv2.dilate(stroke, rectangle(3, 3)), within(ink.mask, area))
    within(ink.depth, area)[halo > 0] = 0


def _opened(mask: Pixels, width: float, height: float) -> Pixels:
    kernel = rectangle(round(width), round(height))
    return cv2.morphologyEx(mask, cv2.MORPH_OPEN, kernel, borderType=cv2.BORDER_CONSTANT, borderValue=0)


def _erase_rules(ink: Ink, area: Box, em: float, *, framed: bool) -> None:
    mask = within(ink.mask, area)
    across = _opened(mask, 2.8 * em, 1)
    if framed:
        thick = cv2.bitwise_or(across, _opened(mask, 1, 2.2 * em))
        # A filled button is long and tall too, but its label would go with it.
        if area.height > 3.2 * em or cv2.countNonZero(mask) < 0.5 * mask.size:
            _erase(ink, area, thick)
    elif cv2.countNonZero(across) and _is_underline(mask, across, em):
        _erase(ink, area, across)


def _is_underline(mask: Pixels, across: Pixels, em: float) -> bool:
    """Small or soft letters also fuse into long runs, but those lie among the letters, not below them."""
    rows = np.flatnonzero(across.any(axis=1))
    if rows[-1] - rows[0] > 0.2 * em + 1:
        return False
    return len(mask) < 0.4 * em or (rows[0] > 0.6 * len(mask) and float(mask[rows[0] - 1].mean()) < 110)


def _erase_marks(ink: Ink, colours: Pixels, area: Box, em: float) -> list[Box]:
    """Arrows, rings and boxes that someone drew on the capture are vivid and larger than any letter."""
    inked = within(colours, area)[within(ink.mask, area) > 0]
    if np.count_nonzero(np.ptp(inked, axis=1) > _VIVID) < 3 * em:
        return []
    # Beside bright letters a stroke is too faint to be ink, so it is followed by its colour.
    area = area.grown(round(2 * em), round(2 * em)).clipped(ink.bounds)
    red, green, blue = cv2.split(within(colours, area))
    spread = cv2.max(cv2.max(cv2.absdiff(red, green), cv2.absdiff(green, blue)), cv2.absdiff(red, blue))
    vivid: Pixels = cv2.threshold(spread, _VIVID, 255, cv2.THRESH_BINARY)[1]
    filled = _opened(vivid, 1.5 * em, 1.5 * em)
    if cv2.countNonZero(filled):
        vivid = cv2.bitwise_and(vivid, within(ink.mask, area))
    _, labels, stats, _ = cv2.connectedComponentsWithStats(vivid)
    _, _, widths, heights, areas = stats.T
    is_ring = (heights > 1.3 * em) & (widths > 1.8 * em) & (areas < 0.45 * widths * heights)
    is_mark: Pixels = (heights > 2.2 * em) | is_ring
    is_mark[0] = False
    stroke = is_mark[labels.astype(np.intp)].astype(np.uint8) * 255
    _erase(ink, area, cv2.dilate(stroke, rectangle(3, 3)))
    step = max(2, round(em / 3))
    cells = np.unique(np.argwhere(stroke) // step, axis=0) * step + (area.top, area.left)
    return [Box(x, y, x + step, y + step) for y, x in cells.tolist()]
