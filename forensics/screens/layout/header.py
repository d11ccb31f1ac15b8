"""Finds where a pane's header ends: the title, tabs and buttons above the scrolling conversation."""

import cv2

from forensics.model.source import Box
from forensics.screens import labels
from forensics.screens.geometry.ink import within
from forensics.screens.geometry.page import Page
from forensics.screens.geometry.rows import bounds_of, rows_of
from forensics.screens.lines.line_reader import LineReader

# In ems from the top of the pane: a title bar, a tab and a thread title fit.
_DEEPEST = 8.5


def header_bottom(page: Page, reader: LineReader, pane: Box, column: Box, *, in_window: bool) -> int:
    em = page.em
    zone = pane._replace(bottom=min(pane.bottom, pane.top + round(_DEEPEST * em)))
    everything = [part.box for part in page.fragments_in(pane)]
    rows = rows_of(box for box in everything if zone.holds_middle_of(box))
    if len(rows_of(everything)) < 3:
        return pane.top
    bottom = pane.top
    for index, row in enumerate(rows[:4]):
        if _is_conversation(page, reader, row, column):
            break
        extent = bounds_of(row)
        rule = _rule_under(page, pane, extent)
        is_outside = any(box.left < column.left - em or box.right > column.right + em for box in row)
        is_title = index == 0 and in_window and extent.top < pane.top + 3 * em
        if (
            rule
            or is_outside
            or _has_buttons(page, pane, row)
            or (is_title and _is_title(page, row, everything))
        ):
            bottom = rule.bottom if rule else extent.bottom + round(0.3 * em)
    return min(bottom, pane.bottom)


def _is_conversation(page: Page, reader: LineReader, row: list[Box], column: Box) -> bool:
    """A timer, a tool row, a bubble or a line that fills the column has no header below it."""
    em = page.em
    widest = max(row, key=lambda box: box.width)
    if widest.width < 2 * em or not column.holds_middle_of(widest):
        return False
    text = reader.text([widest], em)
    in_bubble = any(
        surface.is_boxy
        and surface.box.holds_middle_of(widest)
        and surface.box.height > 2.1 * em
        and surface.box.left > column.left + 3 * em
        and 0.4 * surface.box.width < widest.width
        for surface in page.surfaces
    )
    is_row = labels.timer_seconds(text) is not None or labels.ROW.fullmatch(text)
    return bool(is_row or in_bubble or (widest.width > 0.75 * column.width and len(row) == 1))


def _rule_under(page: Page, pane: Box, row: Box) -> Box | None:
    """A header's rule runs from side to side of the pane. Those in a conversation keep its margins."""
    em = page.em
    for edge in page.level_edges:
        spans = edge.left < pane.left + 0.35 * em and edge.right > pane.right - 0.35 * em
        if spans and 0 <= edge.top - row.bottom < 1.8 * em:
            return edge
    return None


def _has_buttons(page: Page, pane: Box, row: list[Box]) -> bool:
    """Icons at the pane's right end, well clear of any text, and on the pane itself."""
    em, extent = page.em, bounds_of(row)
    strip = Box(pane.right - round(4 * em), extent.top, pane.right, extent.bottom)
    blots = [blot for blot in page.blots if strip.holds_middle_of(blot)]
    if not blots or any(box.width > 9 * em and box.overlaps(strip) for box in row):
        return False
    in_card = any(
        surface.is_boxy
        and 6 * em < surface.box.width < pane.width - 0.7 * em
        and surface.box.holds_middle_of(blots[0])
        for surface in page.surfaces
    )
    is_dots = (
        len(blots) <= 3
        and all(blot.height < 0.3 * em for blot in blots)
        and bounds_of(blots).width > 0.5 * em
    )
    is_icon = any(blot.height > 0.6 * em and 0.75 < blot.width / blot.height < 1.5 for blot in blots)
    letters = sum(blot.height > 0.4 * em and blot.width < 0.6 * em for blot in blots)
    return not in_card and (is_dots or (is_icon and letters < 2))


def _is_title(page: Page, row: list[Box], everything: list[Box]) -> bool:
    """The first row of a window's pane is its title if it is short or bold."""
    widest = max(row, key=lambda box: box.width)
    longest = sorted(everything, key=lambda box: -box.width)[:5]
    is_bold = _stroke(page, widest) > 1.2 * min(_stroke(page, box) for box in longest)
    return widest.height > 0.6 * page.em and (is_bold or widest.width < 0.5 * longest[0].width)


def _stroke(page: Page, box: Box) -> float:
    """The mean thickness of the strokes: twice their area over their outline."""
    depth = within(page.ink.depth, box)
    outline = cv2.norm(depth[1:], depth[:-1], cv2.NORM_L1) + cv2.norm(
        depth[:, 1:], depth[:, :-1], cv2.NORM_L1
    )
    return 2 * float(depth.sum()) / max(outline, 1.0)
