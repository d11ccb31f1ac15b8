"""Finds a window on a photographic wallpaper, whose grain would pass for text."""

import numpy as np

from forensics.model.source import Box
from forensics.screens.geometry.ink import Pixels, within
from forensics.screens.geometry.rows import bounds_of
from forensics.screens.geometry.surfaces import FLAT_LEVELS, Surface

_SMALLEST_PANE_SQUARE_EMS = 60
_FRAYED_PANE_SHARE = 0.15
_FRAYED_FILL_SHARE = 0.42
_SMALLEST_WINDOW_SHARE = 0.3
_NARROWEST_MARGIN_EMS = 2
_SAMPLED_ROW_STEP_PX = 5
# Between lines of text there are rows of one shade. A photograph has next to none.
_BLANK_ROW_SHARE = 0.9
_FEWEST_BLANK_ROWS_SHARE = 0.05


def find_window(grey: Pixels, surfaces: list[Surface], em: float) -> Box:
    """The picture, less each margin that is a photograph."""
    height, width = grey.shape
    whole = Box(0, 0, width, height)
    panes = [surface.box for surface in surfaces if _is_pane(surface, grey.size, em)]
    if not panes:
        return whole
    flat = bounds_of(panes).grown(1, 1).clipped(whole)
    if flat.width * flat.height < _SMALLEST_WINDOW_SHARE * width * height:
        return whole
    margins = (
        flat._replace(left=0, right=flat.left),
        flat._replace(top=0, bottom=flat.top),
        flat._replace(left=flat.right, right=width),
        flat._replace(top=flat.bottom, bottom=height),
    )
    sides = zip(margins, flat, whole, strict=True)
    return Box(
        *(inner if _is_photograph(within(grey, margin), em) else outer for margin, inner, outer in sides)
    )


def _is_pane(surface: Surface, picture_area: int, em: float) -> bool:
    if surface.is_boxy:
        return surface.area > _SMALLEST_PANE_SQUARE_EMS * em * em
    # Compression, or a crop through its lines, frays a pane's sides. A wallpaper is hollow.
    is_filled = surface.area > _FRAYED_FILL_SHARE * surface.box.width * surface.box.height
    return is_filled and surface.area > _FRAYED_PANE_SHARE * picture_area


def _is_photograph(grey: Pixels, em: float) -> bool:
    if min(grey.shape) < _NARROWEST_MARGIN_EMS * em:
        return False
    rows = grey[::_SAMPLED_ROW_STEP_PX].astype(np.int16)
    is_flat = np.abs(rows - np.median(rows, axis=1, keepdims=True)) <= FLAT_LEVELS
    # Half of a row is enough, since a margin may hold two panes.
    is_blank = (np.abs(np.diff(rows)) <= 1).mean(axis=1) > _BLANK_ROW_SHARE
    return bool((is_blank & (is_flat.mean(axis=1) > 1 / 2)).mean() < _FEWEST_BLANK_ROWS_SHARE)
