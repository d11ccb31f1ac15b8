"""Takes what is drawn, not written, out of the ink: rules, frames, underlines and annotation marks."""

import cv2
import numpy as np

from forensics.model.source import Box
from forensics.screens.geometry.ink import (
    NEIGHBOURS,
    WHITE,
    Ink,
    Pixels,
    opened,
    vivid_mask,
    within,
)

# The least difference between two colour channels.
VIVID_LEVELS = 110
# Blots larger than this hold more than letters.
_TALL_EMS = 1.45
_LONG_EMS = 3
_SHORTEST_RULE_EMS = 2.8
_SHORTEST_SIDE_EMS = 2.2
_TALLEST_BUTTON_EMS = 3.2
_THICKEST_UNDERLINE_EMS = 0.2
_BARE_UNDERLINE_EMS = 0.4
_UNDERLINE_BELOW_SHARE = 0.6
_INK_ABOVE_UNDERLINE_SHARE = 0.43
_FEWEST_VIVID_PX_PER_EM = 3
_MARK_REACH_EMS = 2
_FILLED_SIDE_EMS = 1.5
_RING_HEIGHT_EMS = 1.3
_RING_WIDTH_EMS = 1.8
_RING_FILL_SHARE = 0.45
_PATCHES_PER_EM = 3


def erase_strokes(ink: Ink, colours: Pixels, blots: list[Box], em: float) -> list[Box]:
    """Clears them from `ink`, and returns the patches where a coloured mark may lie over text."""
    marks: list[Box] = []
    for blot in blots:
        is_tall = blot.height > _TALL_EMS * em
        if is_tall or blot.width > _LONG_EMS * em:
            area = blot.grown(1, 1).clipped(ink.bounds)
            if is_tall:
                marks += _erase_marks(ink, colours, area, em)
            _erase_rules(ink, area, em, framed=is_tall)
    return marks


def _erase(ink: Ink, area: Box, stroke: Pixels) -> None:
    within(ink.mask, area)[stroke > 0] = 0
    halo = cv2.subtract(cv2.dilate(stroke, NEIGHBOURS), within(ink.mask, area))
    within(ink.depth, area)[halo > 0] = 0


def _erase_rules(ink: Ink, area: Box, em: float, *, framed: bool) -> None:
    mask = within(ink.mask, area)
    across = opened(mask, _SHORTEST_RULE_EMS * em, 1)
    if framed:
        thick = cv2.bitwise_or(across, opened(mask, 1, _SHORTEST_SIDE_EMS * em))
        # A filled button is long and tall too, but its label would go with it.
        if area.height > _TALLEST_BUTTON_EMS * em or cv2.countNonZero(mask) < mask.size / 2:
            _erase(ink, area, thick)
    elif cv2.countNonZero(across) and _is_underline(mask, across, em):
        _erase(ink, area, across)


def _is_underline(mask: Pixels, across: Pixels, em: float) -> bool:
    """Small or soft letters also fuse into long runs, but those lie among the letters, not below them."""
    rows = np.flatnonzero(across.any(axis=1))
    if rows[-1] - rows[0] > _THICKEST_UNDERLINE_EMS * em + 1:
        return False
    if len(mask) < _BARE_UNDERLINE_EMS * em:
        return True
    is_low = rows[0] > _UNDERLINE_BELOW_SHARE * len(mask)
    return bool(is_low and mask[rows[0] - 1].mean() < _INK_ABOVE_UNDERLINE_SHARE * WHITE)


def _erase_marks(ink: Ink, colours: Pixels, area: Box, em: float) -> list[Box]:
    """Arrows, rings and boxes that someone drew on the capture are vivid and larger than any letter."""
    rows, columns = np.nonzero(within(ink.mask, area))
    red, green, blue = within(colours, area)[rows, columns].T
    spread = np.maximum(np.maximum(red, green), blue) - np.minimum(np.minimum(red, green), blue)
    if np.count_nonzero(spread > VIVID_LEVELS) < _FEWEST_VIVID_PX_PER_EM * em:
        return []
    # Beside bright letters a stroke is too faint to be ink, so it is followed by its colour.
    area = area.grown(round(_MARK_REACH_EMS * em), round(_MARK_REACH_EMS * em)).clipped(ink.bounds)
    vivid = vivid_mask(within(colours, area), VIVID_LEVELS)
    filled = opened(vivid, _FILLED_SIDE_EMS * em, _FILLED_SIDE_EMS * em)
    if cv2.countNonZero(filled):
        vivid = cv2.bitwise_and(vivid, within(ink.mask, area))
    _, labels, stats, _ = cv2.connectedComponentsWithStats(vivid)
    _, _, widths, heights, areas = stats.T
    is_ring = (
        (heights > _RING_HEIGHT_EMS * em)
        & (widths > _RING_WIDTH_EMS * em)
        & (areas < _RING_FILL_SHARE * widths * heights)
    )
    is_mark: Pixels = (heights > _SHORTEST_SIDE_EMS * em) | is_ring
    is_mark[0] = False
    stroke = is_mark[labels.astype(np.intp)].astype(np.uint8) * WHITE
    _erase(ink, area, cv2.dilate(stroke, NEIGHBOURS))
    step = max(2, round(em / _PATCHES_PER_EM))
    rows, columns = np.nonzero(stroke)
    patches = np.zeros((area.height // step + 1, area.width // step + 1), bool)
    patches[rows // step, columns // step] = True
    corners = np.argwhere(patches) * step + (area.top, area.left)
    return [Box(x, y, x + step, y + step) for y, x in corners.tolist()]
