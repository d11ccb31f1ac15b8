"""Takes rules, frames and underlines out of the ink, so that they do not join one line to the next."""

import cv2
import numpy as np

from forensics.model.source import Box
from forensics.screens.geometry.ink import NEIGHBOURS, WHITE, Ink, Pixels, opened, within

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


def erase_strokes(ink: Ink, blots: list[Box], em: float) -> None:
    for blot in blots:
        is_tall = blot.height > _TALL_EMS * em
        if is_tall or blot.width > _LONG_EMS * em:
            _erase_rules(ink, blot.grown(1, 1).clipped(ink.bounds), em, framed=is_tall)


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
