"""Cuts a stretch of text out of the ink and prepares it for an engine: dark on light, at one size."""

from dataclasses import dataclass

import cv2
import numpy as np

from forensics.model.source import Box
from forensics.screens.geometry.ink import Ink, Pixels, within

# The height that recognisers are trained on.
FULL_HEIGHT = 48
_PAD = 8
# Letters are scaled to this many pixels, from ascender to descender. Fewer lose doubled letters.
_LETTERS = 28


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
    rank = int(0.92 * (len(depths) - 1))
    return float(np.partition(depths, rank)[rank])


def cut(ink: Ink, box: Box, em: float, stretch: float = 1.0, rows: int = FULL_HEIGHT) -> Crop:
    """Only the ink of `box` is taken, so that neighbouring lines cannot intrude."""
    area = box.grown(1, 1).clipped(ink.bounds)
    depth = within(ink.depth, area).astype(np.float32) / max(strength(ink, box), 1.0)
    shade = ((1 - (depth - 0.1) / 0.9).clip(0, 1) * 255).astype(np.uint8)
    # Smoothing makes small letters look a pixel taller than they are.
    scale = _LETTERS / max(box.height, 0.96 * em - 1.5)
    width, height = max(1, round(area.width * scale * stretch)), min(max(1, round(area.height * scale)), rows)
    method = cv2.INTER_AREA if scale < 0.8 else cv2.INTER_CUBIC
    pixels = np.full((rows, -(-(width + 2 * _PAD) // 8) * 8), 255, np.uint8)
    top = (rows - height) // 2
    pixels[top : top + height, _PAD : _PAD + width] = cv2.resize(shade, (width, height), interpolation=method)
    across = width / area.width
    return Crop(pixels, area.left - _PAD / across, across)
