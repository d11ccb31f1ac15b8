"""Finds where a pane's header ends: the title, tabs and buttons above the scrolling conversation."""

import re

import cv2

from forensics.model.source import Box
from forensics.screens.geometry.ink import within
from forensics.screens.geometry.page import Page
from forensics.screens.geometry.rows import bounds_of, rows_of
from forensics.screens.geometry.shapes import is_solid, is_squarish
from forensics.screens.lines.line_reader import LineReader

_SENTENCE_END = re.compile(r"[a-z] [a-z]{2,}[.:]$")

# From the top of the pane: a title bar, a tab and a thread title fit.
_DEEPEST_EMS = 8.5
_MOST_ROWS = 4
_TITLE_EMS = 3
_MARGIN_EMS = 0.3
_LABEL_EMS = 2
_FULL_LINE_SHARE = 0.75
_BUBBLE_HEIGHT_EMS = 1.9
_BUBBLE_INSET_EMS = 3
_BUBBLE_FILL_SHARE = 0.4
_PROMPT_BOX_SHARE = 0.8
_PANE_EDGE_EMS = 0.35
_RULE_GAP_EMS = 1.8
_BUTTONS_EMS = 4
_SENTENCE_EMS = 9
_NARROWEST_CARD_EMS = 6
_DOT_EMS = 0.3
_LETTER_EMS = 0.4
_ICON_EMS = 0.6
# Close, minimise and zoom.
_WINDOW_BUTTONS = 3
_WINDOW_BUTTONS_EMS = 7
_LONGEST_LINES = 5
_BOLD_TIMES = 1.2


def header_bottom(page: Page, reader: LineReader, pane: Box, column: Box, *, in_window: bool) -> int:
    em = page.em
    zone = pane._replace(bottom=min(pane.bottom, pane.top + page.px(_DEEPEST_EMS)))
    everything = page.text_in(pane)
    rows = rows_of(box for box in everything if zone.holds_middle_of(box))
    if len(rows_of(everything)) <= 2:
        return pane.top
    bottom = pane.top
    for index, row in enumerate(rows[:_MOST_ROWS]):
        if _is_conversation(page, reader, row, column, pane):
            break
        extent = bounds_of(row)
        rule = _rule_under(page, pane, extent)
        is_outside = any(box.left < column.left - em or box.right > column.right + em for box in row)
        is_title = index == 0 and in_window and extent.top < pane.top + _TITLE_EMS * em
        if (
            rule
            or is_outside
            or _has_buttons(page, pane, row)
            or _has_window_buttons(page, pane, extent)
            or (is_title and _is_title(page, row, everything))
        ):
            bottom = rule.bottom if rule else extent.bottom + page.px(_MARGIN_EMS)
    return min(bottom, pane.bottom)


def _is_conversation(page: Page, reader: LineReader, row: list[Box], column: Box, pane: Box) -> bool:
    """A timer, a tool row, a prompt, a sentence or a line that fills the column has no header below it."""
    em = page.em
    widest = max(row, key=lambda box: box.width)
    if widest.width < _LABEL_EMS * em or not column.holds_middle_of(widest):
        return False
    if widest.width > _FULL_LINE_SHARE * column.width and len(row) == 1:
        return True
    if any(
        box.holds_middle_of(widest) and _is_prompt_box(page, box, widest, column, pane) for box in page.boxes
    ):
        return True
    piece = reader.read([widest], em)[0]
    if reader.labels.timer_seconds(piece.text) is not None or reader.labels.find("row", piece.text):
        return True
    if _has_window_buttons(page, pane, bounds_of(row)):
        return False
    # Even a terminal sets its title in a proportional font.
    return bool(piece.is_monospace) or (len(row) == 1 and _SENTENCE_END.search(piece.text) is not None)


def _is_prompt_box(page: Page, box: Box, text: Box, column: Box, pane: Box) -> bool:
    """A bubble, or a box across the column, which some apps pin to the top. A bar has no margins."""
    inset, edge = _BUBBLE_INSET_EMS * page.em, _PANE_EDGE_EMS * page.em
    is_bubble = box.left > column.left + inset and _BUBBLE_FILL_SHARE * box.width < text.width
    is_across = (
        _PROMPT_BOX_SHARE * column.width < box.width <= column.width
        and pane.left + edge < box.left
        and box.right < pane.right - edge
        and text.left < box.left + inset
        and box.height < pane.height / 2
    )
    return box.height > _BUBBLE_HEIGHT_EMS * page.em and (is_bubble or is_across)


def _rule_under(page: Page, pane: Box, row: Box) -> Box | None:
    """A header's rule runs from side to side of the pane. Those in a conversation keep its margins."""
    em = page.em
    for edge in page.level_edges:
        spans = edge.left < pane.left + _PANE_EDGE_EMS * em and edge.right > pane.right - _PANE_EDGE_EMS * em
        if spans and 0 <= edge.top - row.bottom < _RULE_GAP_EMS * em:
            return edge
    return None


def _has_buttons(page: Page, pane: Box, row: list[Box]) -> bool:
    """Icons at the pane's right end, well clear of any text, and on the pane itself."""
    em, extent = page.em, bounds_of(row)
    strip = Box(pane.right - page.px(_BUTTONS_EMS), extent.top, pane.right, extent.bottom)
    blots = page.blots_in(strip)
    if not blots or any(box.width > _SENTENCE_EMS * em and box.overlaps(strip) for box in row):
        return False
    in_card = any(
        _NARROWEST_CARD_EMS * em < box.width < pane.width - 2 * _PANE_EDGE_EMS * em
        and box.holds_middle_of(blots[0])
        for box in page.boxes
    )
    is_dots = (
        len(blots) <= len("...")
        and all(blot.height < _DOT_EMS * em for blot in blots)
        and bounds_of(blots).width > em / 2
    )
    is_icon = any(blot.height > _ICON_EMS * em and is_squarish(within(page.ink.mask, blot)) for blot in blots)
    letters = sum(blot.height > _LETTER_EMS * em and blot.width < _ICON_EMS * em for blot in blots)
    return not in_card and (is_dots or (is_icon and letters < 2))


def _has_window_buttons(page: Page, pane: Box, row: Box) -> bool:
    corner = row._replace(left=pane.left, right=pane.left + page.px(_WINDOW_BUTTONS_EMS))
    shapes = [
        within(page.ink.mask, blot) for blot in page.blots_in(corner) if blot.height > _ICON_EMS * page.em
    ]
    return len(shapes) == _WINDOW_BUTTONS and all(is_squarish(shape) and is_solid(shape) for shape in shapes)


def _is_title(page: Page, row: list[Box], everything: list[Box]) -> bool:
    """The first row of a window's pane is its title if it is short or bold."""
    widest = max(row, key=lambda box: box.width)
    longest = sorted(everything, key=lambda box: -box.width)[:_LONGEST_LINES]
    is_bold = _stroke(page, widest) > _BOLD_TIMES * min(_stroke(page, box) for box in longest)
    return widest.height > _ICON_EMS * page.em and (is_bold or widest.width < longest[0].width / 2)


def _stroke(page: Page, box: Box) -> float:
    """The mean thickness of the strokes: twice their area over their outline."""
    depth = within(page.ink.depth, box)
    outline = cv2.norm(depth[1:], depth[:-1], cv2.NORM_L1) + cv2.norm(
        depth[:, 1:], depth[:, :-1], cv2.NORM_L1
    )
    return 2 * float(depth.sum()) / max(outline, 1.0)
