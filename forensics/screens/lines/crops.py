"""Cuts a stretch of text out of the ink and prepares it for an engine: dark on light, at one size."""

from dataclasses import dataclass

import cv2
import numpy as np

from forensics.model.source import Box
from forensics.screens.geometry.ink import WHITE, Ink, Pixels, within

# The height that recognisers are trained on.
FULL_HEIGHT = 48
_PAD_PX = 8
# Letters are scaled to this many pixels, from ascender to descender. Fewer lose doubled letters.
_LETTERS_PX = 28
_LETTERS_EMS = 0.96
# Smoothing makes small letters look taller than they are.
_SMOOTHING_PX = 1.5
# The recogniser gives one character for each step of this width.
STEP_PX = 8
_CORE_RANK_SHARE = 0.92
_NOISE_SHARE = 0.1
_SHRINKING_TIMES = 0.8
# A line of letters is this high at most, and what sticks out of it at one place this wide.
_BAND_EMS = 1.25
_STRAY_WIDTH_EMS = 2.0


@dataclass(frozen=True)
class Crop:
    pixels: Pixels
    left: float
    scale: float

    def page_x(self, x: float) -> float:
        return self.left + x / self.scale


def strength(ink: Ink, box: Box) -> float:
    """How far the cores of the strokes in `box` stand from their background, in grey levels."""
    depths = within(ink.depth, box)[within(ink.mask, box) > 0]
    if not len(depths):
        return 0.0
    rank = int(_CORE_RANK_SHARE * (len(depths) - 1))
    return float(np.partition(depths, rank)[rank])


def _letters_of(ink: Ink, box: Box, em: float) -> Box:
    """Without what sticks out at one place, such as a pointer: it would shrink every letter of the line."""
    height, mask = round(_BAND_EMS * em), within(ink.mask, box) > 0
    if len(mask) <= height or box.width < 2 * _STRAY_WIDTH_EMS * em:
        return box
    top = int(np.convolve(mask.sum(axis=1), np.ones(height), "valid").argmax())
    stray = np.flatnonzero(mask[:top].any(axis=0) | mask[top + height :].any(axis=0))
    if len(stray):
        if stray[-1] - stray[0] > _STRAY_WIDTH_EMS * em:
            return box
        mask[:, max(stray[0] - height // 2, 0) : stray[-1] + height // 2] = False
    rows = np.flatnonzero(mask.any(axis=1)).tolist()
    return box._replace(top=box.top + rows[0], bottom=box.top + rows[-1] + 1) if rows else box


def cut(ink: Ink, box: Box, em: float, stretch: float = 1.0, rows: int = FULL_HEIGHT) -> Crop:
    """Only the ink of `box` is taken, so that neighbouring lines cannot intrude."""
    box = _letters_of(ink, box.clipped(ink.bounds), em)
    area = box.grown(1, 1).clipped(ink.bounds)
    depth = within(ink.depth, area).astype(np.float32) / max(strength(ink, box), 1.0)
    shade = ((1 - (depth - _NOISE_SHARE) / (1 - _NOISE_SHARE)).clip(0, 1) * WHITE).astype(np.uint8)
    scale = _LETTERS_PX / max(box.height, _LETTERS_EMS * em - _SMOOTHING_PX)
    width, height = max(1, round(area.width * scale * stretch)), min(max(1, round(area.height * scale)), rows)
    method = cv2.INTER_AREA if scale < _SHRINKING_TIMES else cv2.INTER_CUBIC
    pixels = np.full((rows, -(-(width + 2 * _PAD_PX) // STEP_PX) * STEP_PX), WHITE, np.uint8)
    top = (rows - height) // 2
    pixels[top : top + height, _PAD_PX : _PAD_PX + width] = cv2.resize(
        shade, (width, height), interpolation=method
    )
    across = width / area.width
    return Crop(pixels, area.left - _PAD_PX / across, across)
