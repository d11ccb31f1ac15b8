"""Finds the bubbles, cards and bands that the conversation's lines stand in."""

from forensics.model.source import Box
from forensics.screens.geometry.page import Page
from forensics.screens.geometry.rows import bounds_of

# A frame is higher than a code chip, unless the viewport slices it.
_LOWEST_FRAME_EMS = 1.8
_LOWEST_SLICED_FRAME_EMS = 1.6
_NARROWEST_FRAME_EMS = 2
_SLICED_AT_TOP_EMS = 2
_TOUCHING_PX = 2
_LOWEST_PANE_EMS = 4
_BEHIND_COMPOSER_EMS = 3
_NEARLY_ALL_SHARE = 0.9


def frames_of(page: Page, panel: Box, text: list[Box], em: float) -> list[Box]:
    """Bubbles, cards and bands, smallest first. Code chips are too low, and the pane itself is too wide."""
    if not text:
        return []
    width = bounds_of(text).width
    frames = [
        band for band in page.highlights if band.width > _NEARLY_ALL_SHARE * width and band.overlaps(panel)
    ]
    for box in page.boxes:
        if not box.overlaps(panel) or box.width <= _NARROWEST_FRAME_EMS * em:
            continue
        inner = panel.grown(-_TOUCHING_PX, -_TOUCHING_PX)
        is_sliced = box.top <= panel.top + _SLICED_AT_TOP_EMS * em or box.bottom >= inner.bottom
        is_pane = box.left <= inner.left and box.right >= inner.right and box.height > _LOWEST_PANE_EMS * em
        holds_all = box.width > width and all(map(box.holds_middle_of, text))
        # No card runs on behind the composer.
        runs_on = box.bottom > panel.bottom + _BEHIND_COMPOSER_EMS * em and box.height > panel.height / 2
        is_ground = is_pane or runs_on or (holds_all and box.height > _NEARLY_ALL_SHARE * panel.height)
        is_high = box.height > (_LOWEST_SLICED_FRAME_EMS if is_sliced else _LOWEST_FRAME_EMS) * em
        if (is_high or box.width > _NEARLY_ALL_SHARE * panel.width) and not is_ground:
            frames.append(box)
    if (top := _box_at_top(page, panel, width, em)) and not any(map(top.holds_middle_of, frames)):
        frames.append(top)
    return sorted(frames, key=lambda box: box.width * box.height)


def _box_at_top(page: Page, panel: Box, width: int, em: float) -> Box | None:
    """An outline that is pinned to the panel's top, or sliced by it, whose inside leaks into the ground."""
    reach = _SLICED_AT_TOP_EMS * em
    sides = sorted(
        edge
        for edge in page.upright_edges
        if panel.left < edge.middle_x < panel.right
        and edge.top < panel.top + reach < edge.bottom < panel.middle_y
    )
    # A table has more sides than two.
    if len(sides) != 2 or abs(sides[0].bottom - sides[1].bottom) > em:
        return None
    box = sides[0].union(sides[1]).grown(0, round(em / 2)).clipped(panel)
    return box if box.width > _NEARLY_ALL_SHARE * width else None


def frames_around(line: Box, frames: list[Box]) -> list[Box]:
    return [
        frame
        for frame in frames
        if frame.holds_middle_of(line) and frame.shared_width(line) > _NEARLY_ALL_SHARE * line.width
    ]
