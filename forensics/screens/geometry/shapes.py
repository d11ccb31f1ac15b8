"""Tells a few small signs apart by their outline. Each test takes the ink of one blot, cut tight."""

import numpy as np

from forensics.screens.geometry.ink import Pixels

_SOLID_SHARE = 0.65
_SQUARE_WIDTHS_PER_HEIGHT = (0.7, 1.45)
# How far a caret's tip stands out from its ends, and how far those may differ, as shares of its width.
_CARET_TIP_SHARE = 0.15
_CARET_SKEW_SHARE = 0.3


def is_solid(shape: Pixels) -> bool:
    return bool(np.count_nonzero(shape) > _SOLID_SHARE * shape.size)


def is_squarish(shape: Pixels) -> bool:
    height, width = shape.shape
    narrowest, widest = _SQUARE_WIDTHS_PER_HEIGHT
    return bool(narrowest * height < width < widest * height)


def is_caret(shape: Pixels) -> bool:
    """`>`, `›` or `❯`."""
    height, width = shape.shape
    parts = np.array_split(shape, 3)
    if height < width - 1 or not all(part.any() for part in parts):
        return False
    top, tip, bottom = (float(np.nonzero(part)[1].mean()) for part in parts)
    is_hollow = not shape[height // 2, 0]
    is_even = abs(top - bottom) < _CARET_SKEW_SHARE * width
    return bool(is_hollow and is_even and tip > max(top, bottom) + _CARET_TIP_SHARE * width)
