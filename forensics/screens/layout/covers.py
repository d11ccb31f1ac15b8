"""Finds the round scroll button that floats over the foot of a conversation and hides letters."""

import numpy as np

from forensics.model.source import Box
from forensics.screens.geometry.ink import Pixels, within
from forensics.screens.geometry.page import Page


def find_buttons(page: Page, panel: Box, em: float) -> list[Box]:
    """By its disc, or by its arrow where the disc has the colour of what lies under it."""
    foot = panel._replace(top=max(panel.top, panel.bottom - round(9 * em)))
    discs = [
        surface.box.grown(2, 2) for surface in page.surfaces if _is_disc(page, surface.box, surface.area, em)
    ]
    buttons = [disc for disc in discs if foot.holds_middle_of(disc) and disc.left > panel.left + 5 * em]
    for blot in page.blots:
        is_placed = foot.holds_middle_of(blot) and blot.left > panel.left + 5 * em
        if is_placed and _is_down_arrow(page, blot, em) and not any(disc.overlaps(blot) for disc in buttons):
            x, y, radius = round(blot.middle_x), round(blot.middle_y), round(1.25 * em)
            buttons.append(Box(x - radius, y - radius, x + radius, y + radius))
    return buttons


def _is_disc(page: Page, box: Box, area: int, em: float) -> bool:
    if not (1.3 * em < box.width < 3.4 * em and abs(box.width - box.height) < 0.2 * box.width):
        return False
    marks = [
        blot
        for blot in page.blots
        if box.grown(-2, -2).holds_middle_of(blot) and blot.width < 0.8 * box.width
    ]
    is_centred = any(abs(mark.middle_x - box.middle_x) < 0.2 * em for mark in marks)
    return is_centred and 0.35 < area / (box.width * box.height) < 0.8


def _is_down_arrow(page: Page, blot: Box, em: float) -> bool:
    if not (0.25 * em < blot.width < 1.3 * em and 0.45 * em < blot.height < 1.4 * em):
        return False
    clearance = round(0.3 * em)
    shape = within(page.ink.mask, blot) > 0
    if np.count_nonzero(within(page.ink.mask, blot.grown(clearance, 0))) > shape.sum():
        return False
    widths = _widths(shape)
    stem, head = widths[: max(1, round(0.35 * len(widths)))], widths[round(0.4 * len(widths)) : -1]
    centre = np.nonzero(shape[: len(stem)])[1].mean() + 0.5 if stem.any() else 0
    is_stem = stem.max() <= 0.5 * blot.width and abs(centre - blot.width / 2) <= max(0.6, 0.12 * blot.width)
    return bool(is_stem and len(head) and head.max() >= 0.8 * blot.width and widths[-1] <= 0.65 * blot.width)


def _widths(shape: Pixels) -> Pixels:
    """From the first to the last ink of each row."""
    widths: Pixels = (shape.shape[1] - shape[:, ::-1].argmax(axis=1) - shape.argmax(axis=1)) * shape.any(
        axis=1
    )
    return widths
