"""Finds the round scroll button that floats over the foot of a conversation and hides letters."""

import cv2

from forensics.model.source import Box
from forensics.screens.geometry.ink import within
from forensics.screens.geometry.page import Page
from forensics.screens.geometry.shapes import is_down_arrow
from forensics.screens.geometry.surfaces import Surface

_FOOT_EMS = 9
_LEFT_MARGIN_EMS = 5
_RADIUS_EMS = 1.25
_BORDER_PX = 2
_DISC_WIDTHS_EMS = (1.3, 3.4)
_OUT_OF_ROUND_SHARE = 0.2
_DISC_FILL_SHARES = (0.35, 0.8)
_SIGN_WIDTH_SHARE = 0.8
_OFF_CENTRE_EMS = 0.2
_ARROW_WIDTHS_EMS = (0.25, 1.3)
_ARROW_HEIGHTS_EMS = (0.45, 1.4)
_ARROW_CLEARANCE_EMS = 0.3


def find_buttons(page: Page, panel: Box, em: float) -> list[Box]:
    """By its disc, or by its arrow where the disc has the colour of what lies under it."""
    foot = panel._replace(top=max(panel.top, panel.bottom - round(_FOOT_EMS * em)))
    leftmost = panel.left + _LEFT_MARGIN_EMS * em
    buttons = [
        surface.box.grown(_BORDER_PX, _BORDER_PX)
        for surface in page.surfaces
        if foot.holds_middle_of(surface.box) and surface.box.left > leftmost and _is_disc(page, surface, em)
    ]
    for blot in page.blots_in(foot):
        if blot.left > leftmost and _is_lone_arrow(page, blot, em) and not any(map(blot.overlaps, buttons)):
            x, y, radius = round(blot.middle_x), round(blot.middle_y), round(_RADIUS_EMS * em)
            buttons.append(Box(x - radius, y - radius, x + radius, y + radius))
    return buttons


def _is_disc(page: Page, surface: Surface, em: float) -> bool:
    box, (smallest, largest), (emptiest, fullest) = surface.box, _DISC_WIDTHS_EMS, _DISC_FILL_SHARES
    return (
        smallest * em < box.width < largest * em
        and abs(box.width - box.height) < _OUT_OF_ROUND_SHARE * box.width
        and emptiest < surface.area / (box.width * box.height) < fullest
        and any(
            sign.width < _SIGN_WIDTH_SHARE * box.width
            and abs(sign.middle_x - box.middle_x) < _OFF_CENTRE_EMS * em
            for sign in page.blots_in(box.grown(-_BORDER_PX, -_BORDER_PX))
        )
    )


def _is_lone_arrow(page: Page, blot: Box, em: float) -> bool:
    (narrowest, widest), (lowest, highest) = _ARROW_WIDTHS_EMS, _ARROW_HEIGHTS_EMS
    if not (narrowest * em < blot.width < widest * em and lowest * em < blot.height < highest * em):
        return False
    shape = within(page.ink.mask, blot)
    around = within(page.ink.mask, blot.grown(round(_ARROW_CLEARANCE_EMS * em), 0))
    return cv2.countNonZero(around) == cv2.countNonZero(shape) and is_down_arrow(shape)
