"""Tells a few small signs apart by their outline. Each test takes the ink of one blot, cut tight."""

import numpy as np

from forensics.screens.geometry.ink import Pixels

_SOLID_SHARE = 0.65
_SQUARE_WIDTHS_PER_HEIGHT = (0.7, 1.45)
# How far a caret's tip stands out from its ends, and how far those may differ, as shares of its width.
_CARET_TIP_SHARE = 0.15
_CARET_SKEW_SHARE = 0.3
# An arrow's parts, as shares of its height, and their widths, as shares of its width.
_STEM_ENDS_SHARE = 0.35
_HEAD_BEGINS_SHARE = 0.4
_STEM_WIDTH_SHARE = 0.5
_HEAD_WIDTH_SHARE = 0.8
_TIP_WIDTH_SHARE = 0.65
_OFF_CENTRE_SHARE = 0.12
_OFF_CENTRE_PX = 0.6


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


def is_down_arrow(shape: Pixels) -> bool:
    height, width = shape.shape
    inked = shape > 0
    spans = (width - inked[:, ::-1].argmax(axis=1) - inked.argmax(axis=1)) * inked.any(axis=1)
    stem = spans[: max(1, round(_STEM_ENDS_SHARE * height))]
    head = spans[round(_HEAD_BEGINS_SHARE * height) : -1]
    if not (len(head) and stem.any() and stem.max() <= _STEM_WIDTH_SHARE * width):
        return False
    off_centre = abs(np.nonzero(inked[: len(stem)])[1].mean() - (width - 1) / 2)
    # A plus sign has a stem and a bar too, but nothing between their widths.
    tapers = ((head > stem.max() + 1) & (head < head.max() - 1)).any()
    return bool(
        off_centre <= max(_OFF_CENTRE_PX, _OFF_CENTRE_SHARE * width)
        and head.max() >= _HEAD_WIDTH_SHARE * width
        and spans[-1] <= _TIP_WIDTH_SHARE * width
        and tapers
    )
