"""Asks whether a stretch of a line looks like undisturbed text. It knows no kinds of obstacle."""

import cv2
import numpy as np

from forensics.model.pixels import Colour, Disturbance, Patch
from forensics.model.source import Box
from forensics.screens.geometry.ink import NEIGHBOURS, Pixels, opened, rectangle, runs, within

# In grey levels.
_FAINT_INK_LEVELS = 14
_SURFACE_STEP_LEVELS = 6
_TINT_STEP_LEVELS = 16
_VIVID_LEVELS = 70
_OUTLINE_LEVELS = 32
_LEAST_CONTRAST_LEVELS = 42
# In font sizes.
_BAND_MARGIN_EM = 0.1
_SPECK_EM = 0.2
_BOLD_STROKE_EM = 0.22
_LOWEST_TEXT_EM = 0.4
_SMALLEST_SYMBOL_EM = 0.7
_SURROUNDINGS_EM = 1.6
_GROUND_WINDOW_EM = 1.5
_GROUND_REACH_EM = 0.7
_SURFACE_WINDOW_EM = 0.35
_CHIP_OVERHANG_EM = 0.45
_TALL_OVERHANG_EM = 0.14
_OUTLINE_REACH_EM = 0.3
_THICKEST_STROKE_EM = 0.36
_SHORTEST_RULE_EM = 2.0
_LARGEST_SYMBOL_EM = 1.7
# Of the strokes' full contrast.
_INK_SHARE = 0.3
_BLOT_SHARE = 0.45
_FADED_SHARE = 0.68
_CORE_SHARE = 0.8
_PEAK_PERCENTILE = 99
# Of a window's pixels, and of a row's.
_LEAST_BARE_SHARE = 0.2
_INKED_ROW_SHARE = 0.08


def inspect_patch(colours: Pixels, band: Box, line: Box, em: float) -> Patch:
    bounds = Box(0, 0, colours.shape[1], colours.shape[0])
    reach = round(_SURROUNDINGS_EM * em)
    area = band.grown(reach, reach).clipped(bounds)
    core = band.clipped(bounds).moved(-area.left, -area.top)
    pixels = within(colours, area)
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    whole_line = band.union(line._replace(top=band.top, bottom=band.bottom))
    ground = _ground(within(colours, whole_line.grown(0, round(_GROUND_REACH_EM * em))))
    depth = cv2.absdiff(grey, cv2.medianBlur(grey, max(round(_GROUND_WINDOW_EM * em), 3) | 1))
    symbols = _symbols(pixels, ground, em)
    depth[symbols] = 0
    contrast = max(float(np.percentile(within(depth, core), _PEAK_PERCENTILE)), _LEAST_CONTRAST_LEVELS)
    ink = _without_rules((depth > _INK_SHARE * contrast).astype(np.uint8), em)
    strong = ink & (depth > _BLOT_SHARE * contrast)
    surfaces = _touching(_other_surface(pixels, (depth > _FAINT_INK_LEVELS) | symbols, ground, em), core, em)
    chips = [box for box in surfaces if _is_chip(box, core, strong, em)]
    is_foreign = len(chips) < len(surfaces) or _is_framed(depth, core, em)
    disturbance: Disturbance | None = "surface" if is_foreign else None
    cores = within(pixels, core)[within(strong & (depth > _CORE_SHARE * contrast), core) > 0]
    return Patch(
        ground,
        _median(cores) if len(cores) else None,
        disturbance or _foreign_ink(ink, strong, core, em) or _fade(depth * ink, core, em),
        tuple(blot.moved(band.clipped(bounds).left, area.top + core.top) for blot in _blots(strong, core)),
        tuple(chip.moved(area.left, area.top) for chip in chips),
    )


def _median(pixels: Pixels) -> Colour:
    red, green, blue = np.median(pixels.reshape(-1, 3), axis=0).astype(int).tolist()
    return red, green, blue


def _ground(pixels: Pixels) -> Colour:
    """The commonest shade."""
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    shade = np.convolve(np.bincount(grey.ravel(), minlength=256), (1, 2, 3, 2, 1), "same").argmax()
    return _median(pixels[np.abs(grey.astype(int) - shade) <= 2])


def _boxes(mask: Pixels) -> list[Box]:
    stats = cv2.connectedComponentsWithStats(mask)[2][1:].tolist()
    return [Box(x, y, x + width, y + height) for x, y, width, height, _ in stats]


def _symbols(pixels: Pixels, ground: Colour, em: float) -> Pixels:
    """Emoji are solid and tall, and yet are text."""
    vivid = (np.ptp(pixels.astype(int) - ground, axis=2) > _VIVID_LEVELS).astype(np.uint8)
    found = np.zeros(vivid.shape, bool)
    solid = opened(vivid, _BOLD_STROKE_EM * em, _BOLD_STROKE_EM * em)
    for box in _boxes(vivid):
        is_square = (
            _SMALLEST_SYMBOL_EM * em < min(box.width, box.height)
            and max(box.width, box.height) < _LARGEST_SYMBOL_EM * em
        )
        if is_square and within(solid, box).any():
            within(found, box.grown(2, 2))[:] = True
    return found


def _without_rules(ink: Pixels, em: float) -> Pixels:
    """Underlines and a table's rules are thin and straight."""
    length = _SHORTEST_RULE_EM * em
    straight = opened(ink, length, 1) | opened(ink, 1, length)
    thickness = max(_BOLD_STROKE_EM * em, 3)
    remaining: Pixels = ink & ~(straight & ~opened(straight, thickness, thickness))
    return remaining


def _other_surface(pixels: Pixels, inked: Pixels, ground: Colour, em: float) -> Pixels:
    """The mean of what lies between the letters. Unlike single pixels, it is free of JPEG's ringing."""
    bare = (cv2.dilate(inked.astype(np.uint8), NEIGHBOURS) == 0).astype(np.float32)
    window = (max(round(_SURFACE_WINDOW_EM * em), 5) | 1,) * 2
    share = cv2.blur(bare, window)
    step = cv2.blur((pixels - np.array(ground, np.float32)) * bare[..., None], window)
    is_other = np.abs(cv2.cvtColor(step, cv2.COLOR_RGB2GRAY)) > _SURFACE_STEP_LEVELS * share
    is_other |= np.ptp(step, axis=2) > _TINT_STEP_LEVELS * share
    other = (is_other & (share > _LEAST_BARE_SHARE)).astype(np.uint8)
    # The letters on a surface part it into scraps.
    return cv2.morphologyEx(
        opened(other, _SPECK_EM * em + 1, _SPECK_EM * em + 1), cv2.MORPH_CLOSE, rectangle(round(em), 1)
    )


def _touching(mask: Pixels, core: Box, em: float) -> list[Box]:
    """The patches of `mask` that reach into the band."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(mask)
    inner = core.grown(0, -round(_BAND_MARGIN_EM * em))
    counts = np.bincount(within(labels, inner).ravel(), minlength=len(stats))
    found = [stats[label].tolist() for label in np.flatnonzero(counts > (_SPECK_EM * em) ** 2) if label]
    return [Box(x, y, x + width, y + height) for x, y, width, height, _ in found]


def _is_chip(box: Box, core: Box, strong: Pixels, em: float) -> bool:
    """It keeps to the line, and holds text unless it is a scrap of padding."""
    allowed = core.grown(0, round(_CHIP_OVERHANG_EM * em))
    is_empty = box.width > em and not within(strong, box.grown(-2, 0)).any()
    return allowed.top <= box.top and box.bottom <= allowed.bottom and not is_empty


def _is_framed(depth: Pixels, core: Box, em: float) -> bool:
    """Text is underlined, and a table's rules keep their distance. A rule just above it is an outline."""
    above = core._replace(top=core.top - round(_OUTLINE_REACH_EM * em), bottom=core.top + 1)
    rules = opened((depth > _OUTLINE_LEVELS).astype(np.uint8), _SHORTEST_RULE_EM * em, 1)
    return bool(within(rules, above).any())


def _foreign_ink(ink: Pixels, strong: Pixels, core: Box, em: float) -> Disturbance | None:
    _, labels, stats, _ = cv2.connectedComponentsWithStats(ink)
    overhang = _TALL_OVERHANG_EM * em + 1
    for label in np.unique(within(labels, core.grown(0, -round(_BAND_MARGIN_EM * em)))):
        _, top, _, height, _ = stats[label].tolist()
        if label and (top < core.top - overhang or top + height > core.bottom + overhang):
            return "tall ink"
    side = max(_THICKEST_STROKE_EM * em, 5)
    return "solid ink" if within(opened(strong, side, side), core).any() else None


def _fade(depth: Pixels, core: Box, em: float) -> Disturbance | None:
    """Strokes are as strong at their feet as at their heads."""
    peaks = within(depth, core).max(axis=1)
    inked = np.flatnonzero(np.count_nonzero(within(depth, core), axis=1) > _INKED_ROW_SHARE * core.width)
    if len(inked) < _LOWEST_TEXT_EM * em or core.width < 2 * em:
        return None
    third = max(len(inked) // 3, 2)
    head, foot = float(peaks[inked[:third]].max()), float(peaks[inked[-third:]].max())
    return "fade" if min(head, foot) < _FADED_SHARE * max(head, foot) else None


def _blots(strong: Pixels, core: Box) -> list[Box]:
    mask = within(strong, core)
    spans = [
        (left, right, np.flatnonzero(mask[:, left:right].any(axis=1)))
        for left, right in runs(mask.max(axis=0))
    ]
    return [Box(left, int(rows[0]), right, int(rows[-1]) + 1) for left, right, rows in spans]
