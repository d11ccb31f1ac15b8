"""Finds ticks, crosses and warning signs, and tells them apart by shape and colour."""

import colorsys
from collections.abc import Sequence

import cv2
import numpy as np

from forensics.model.pixels import Symbol
from forensics.model.source import Box
from forensics.normalise import CROSS, TICK, WARNING
from forensics.screens.geometry.ink import NEIGHBOURS, Pixels, outlines, rectangle, vivid_mask, within

# The least difference between two colour channels.
_VIVID_LEVELS = 80
_FAINTEST_LEVELS = 40
# In font sizes.
_SMALLEST_EM = 0.42
_SMALLEST_FILLED_EM = 0.75
_LARGEST_EM = 1.7
_STROKE_EM = 0.2
_MOST_ASPECT = 1.5
# In degrees.
_LIGHT_HUES = ((CROSS, 0, 15), (WARNING, 25, 65), (TICK, 75, 165), (CROSS, 340, 360))
# Of a symbol's box, or of its ink.
_FILLED_SHARE = 0.62
_DISC_SHARES = (0.7, 0.88)
_INNER_MARK_SHARE = 0.06
_TIP_SHARE = 0.45
_FITTING_SHARE = 0.92
# Shapes are judged on a square of this many pixels a side.
_SIDE = 24
_STROKE_PIXELS = 9
_STROKES = (
    (TICK, [[(1, 14), (8, 22), (22, 1)]]),
    (TICK, [[(1, 8), (7, 22), (22, 1)]]),
    (CROSS, [[(1, 1), (22, 22)], [(1, 22), (22, 1)]]),
    (CROSS, [[(6, 2), (16, 20)], [(1, 22), (22, 1)]]),
)


def find_symbols(colours: Pixels, panel: Box, places: Sequence[Box], em: float) -> tuple[Symbol, ...]:
    """Colourless symbols are looked for in `places`, where the reader met ink that was no word."""
    vivid = vivid_mask(within(colours, panel), _VIVID_LEVELS)
    # Closing joins the letters of a coloured word, which is then too wide.
    joined = cv2.morphologyEx(vivid, cv2.MORPH_CLOSE, rectangle(round(_STROKE_EM * em), 1))
    found = []
    for box in (box for box in outlines(joined) if _is_square(box, em)):
        placed = box.moved(panel.left, panel.top)
        if text := _coloured(within(colours, placed), within(vivid, box), em):
            found.append(Symbol(text, placed))
    for box in places:
        if not any(box.overlaps(symbol.box) for symbol in found) and (symbol := _plain(colours, box, em)):
            found.append(symbol)
    return tuple(found)


def _is_square(box: Box, em: float) -> bool:
    short, long = sorted((box.width, box.height))
    return _SMALLEST_EM * em <= short and long <= min(_LARGEST_EM * em, _MOST_ASPECT * short)


def _coloured(pixels: Pixels, mask: Pixels, em: float) -> str | None:
    hue = 360 * colorsys.rgb_to_hsv(*np.median(pixels[mask > 0], axis=0) / 255)[0]
    outline = np.zeros_like(mask)
    cv2.fillConvexPoly(outline, cv2.convexHull(cv2.findNonZero(mask)), 255)
    if cv2.countNonZero(mask) < _FILLED_SHARE * cv2.countNonZero(outline) and (shape := _shape(mask)):
        return shape
    if min(mask.shape) < _SMALLEST_FILLED_EM * em:
        return None
    inner = cv2.bitwise_and(cv2.erode(outline, NEIGHBOURS, borderValue=0), cv2.bitwise_not(mask))
    if cv2.countNonZero(inner) > _INNER_MARK_SHARE * mask.size and (shape := _shape(_largest_part(inner))):
        return shape
    is_triangle = mask[: len(mask) // 4].mean() < _TIP_SHARE * mask[-len(mask) // 4 :].mean()
    is_solid = cv2.erode(mask, rectangle(round(_STROKE_EM * em), round(_STROKE_EM * em)), borderValue=0).any()
    light = next((text for text, low, high in _LIGHT_HUES if low <= hue <= high), None)
    if light == WARNING and is_triangle and is_solid:
        return WARNING
    # Traffic lights say the same by colour alone.
    is_disc = _DISC_SHARES[0] < cv2.countNonZero(mask) / mask.size < _DISC_SHARES[1]
    is_plain = cv2.countNonZero(inner) < _INNER_MARK_SHARE / 2 * mask.size
    return light if is_disc and is_plain else _shape(mask)


def _largest_part(mask: Pixels) -> Pixels:
    """Without the glints of a glossy emoji."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(mask)
    part: Pixels = np.where(labels == 1 + stats[1:, cv2.CC_STAT_AREA].argmax(), mask, 0)
    return part


def _plain(colours: Pixels, place: Box, em: float) -> Symbol | None:
    area = place.grown(0, 2).clipped(Box(0, 0, colours.shape[1], colours.shape[0]))
    grey = cv2.cvtColor(within(colours, area), cv2.COLOR_RGB2GRAY)
    depth = cv2.absdiff(grey, np.full_like(grey, int(np.median(grey[[0, -1]]))))
    if depth.max() < _FAINTEST_LEVELS:
        return None
    mask = cv2.threshold(depth, float(depth.max()) / 2, 255, cv2.THRESH_BINARY)[1]
    x, y, width, height = cv2.boundingRect(mask)
    box = Box(area.left + x, area.top + y, area.left + x + width, area.top + y + height)
    text = _shape(mask) if _is_square(box, em) else None
    return Symbol(text, box) if text else None


def _shape(mask: Pixels) -> str | None:
    """The ink must follow the symbol's strokes, and all of those must have ink."""
    x, y, width, height = cv2.boundingRect(mask)
    ink = cv2.resize(mask[y : y + height, x : x + width], (_SIDE, _SIDE), interpolation=cv2.INTER_AREA) > 100
    near_ink = cv2.dilate(ink.astype(np.uint8), rectangle(5, 5)) > 0
    for text, points in _STROKES:
        paths = list(np.array(points))
        strokes, around = (
            cv2.polylines(np.zeros(ink.shape, np.uint8), paths, False, 1, thickness) > 0
            for thickness in (1, _STROKE_PIXELS)
        )
        is_open = ink.mean() < _FILLED_SHARE
        if (
            is_open
            and ink.any()
            and near_ink[strokes].mean() > _FITTING_SHARE
            and around[ink].mean() > _FITTING_SHARE
        ):
            return text
    return None
