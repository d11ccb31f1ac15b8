"""Finds the bands behind highlighted lines. They are too low to count as background, so they pass for ink."""

import cv2
import numpy as np

from forensics.model.source import Box
from forensics.screens.geometry.ink import Ink, Pixels, mask_of, runs, within

_HEIGHTS_EMS = (0.9, 2.6)
_NARROWEST_EMS = 4
_SAME_SHADE_LEVELS = 6
_EVEN_RIM_SHARE = 0.8
# Tall letters interrupt a tight band's rim.
_RIM_GAP_EMS = 1.0
# A band with less ink on it is no highlight. It may be paint over a line.
_LEAST_INK_SQUARE_EMS = 0.5


def lift_highlights(ink: Ink, blots: list[Box], em: float) -> list[Box]:
    """Measures the ink on each band afresh, against the band's own shade. Returns the bands."""
    lowest, highest = (ems * em for ems in _HEIGHTS_EMS)
    bands: list[Box] = []
    for blot in blots:
        is_sized = blot.width > _NARROWEST_EMS * em and lowest <= blot.height <= highest
        if is_sized and not any(map(blot.overlaps, bands)) and (shade := _rim_shade(ink, blot)) is not None:
            band = _whole_band(ink, blot, shade, em)
            if _lift(ink, band, shade, em):
                bands.append(band)
    return bands


def _rim_shade(ink: Ink, blot: Box) -> int | None:
    """The one shade of the rows just inside its top and bottom, if they are ink."""
    rows = [blot.top + 1, blot.bottom - 2]
    if np.count_nonzero(ink.mask[rows, blot.left : blot.right]) < _EVEN_RIM_SHARE * len(rows) * blot.width:
        return None
    rim = ink.grey[rows, blot.left : blot.right]
    shade = int(np.median(rim))
    return shade if _is_shade(rim, shade).mean() > _EVEN_RIM_SHARE else None


def _is_shade(grey: Pixels, shade: int) -> Pixels:
    near: Pixels = np.abs(grey.astype(int) - shade) <= _SAME_SHADE_LEVELS
    return near


def _whole_band(ink: Ink, blot: Box, shade: int, em: float) -> Box:
    """Beside bright letters a band is too faint to be ink, so it is followed by its shade."""
    stretches = runs(_is_shade(ink.grey[[blot.top + 1, blot.bottom - 2]], shade).max(axis=0))
    left, right = blot.left, blot.right
    for start, end in stretches:
        if start <= right + _RIM_GAP_EMS * em:
            right = max(right, end)
    for start, end in reversed(stretches):
        if end >= left - _RIM_GAP_EMS * em:
            left = min(left, start)
    return Box(left, blot.top, right, blot.bottom)


def _lift(ink: Ink, band: Box, shade: int, em: float) -> bool:
    depth = cv2.absdiff(within(ink.grey, band), np.array([float(shade)]))
    depth[[0, -1]] = 0
    mask = mask_of(depth)
    # Round corners and a border show the ground or a third shade, and reach the band's ends.
    _, labels = cv2.connectedComponents(mask)
    ends = np.isin(labels, labels[:, [0, -1]]) & (mask > 0)
    mask[ends] = depth[ends] = 0
    if cv2.countNonZero(mask) < _LEAST_INK_SQUARE_EMS * em * em:
        return False
    within(ink.depth, band)[:] = depth
    within(ink.mask, band)[:] = mask
    return True
