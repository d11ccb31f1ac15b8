"""The ink in the conversation's panel, measured afresh since other panes may have other text sizes."""

from typing import NamedTuple

import cv2

from forensics.model.source import Box
from forensics.screens.geometry.fragments import Fragment, find_fragments
from forensics.screens.geometry.ink import estimate_em, within
from forensics.screens.geometry.page import Page
from forensics.screens.layout.covers import find_buttons

_TALLEST_LETTER_EMS = 1.3
_BUTTON_RIM_SHARE = 1 / 6
_RULE_WIDTH_EMS = 0.15
_RULE_WIDTH_PX = 2
_RULE_GAP_EMS = 2
_RULE_CLEARANCE_EMS = 0.6
_SCROLL_BAR_EMS = 1


class PanelInk(NamedTuple):
    fragments: list[Fragment]
    em: float
    buttons: list[Box]


def panel_ink(page: Page, panel: Box) -> PanelInk:
    blots = [blot.clipped(panel) for blot in page.blots_in(panel)]
    em = estimate_em(blots)
    buttons = find_buttons(page, panel, em)
    for button in buttons:
        rim = round(_BUTTON_RIM_SHARE * button.width)
        inner = button.grown(-rim, -rim)
        blots = [
            blot
            for blot in blots
            if not blot.overlaps(button)
            or not (inner.holds_middle_of(blot) or blot.height > _TALLEST_LETTER_EMS * em)
        ]
    thin = max(_RULE_WIDTH_PX, _RULE_WIDTH_EMS * em)
    blots = [blot for blot in blots if blot.width > thin or not _is_rule_remnant(page, blot, em)]
    fragments = find_fragments(blots, em, page.upright_edges)
    # What stands wholly in the last strip of the panel is a scroll bar's scrap.
    return PanelInk(
        [each for each in fragments if each.box.left < panel.right - _SCROLL_BAR_EMS * em], em, buttons
    )


def _is_rule_remnant(page: Page, blot: Box, em: float) -> bool:
    """Compression breaks a table's upright rule into dashes, which would weld its rows."""
    if blot.height > _TALLEST_LETTER_EMS * em:
        return True
    beside = within(page.ink.mask, blot.grown(round(_RULE_CLEARANCE_EMS * em), 0))
    return cv2.countNonZero(beside) == cv2.countNonZero(within(page.ink.mask, blot)) and any(
        rule.grown(1, round(_RULE_GAP_EMS * em)).holds_middle_of(blot) for rule in page.upright_edges
    )
