"""Weighs what marks a box as a composer. No single sign is enough, and none needs the app's language."""

from forensics.model.source import Box
from forensics.screens.geometry.ink import strength, within
from forensics.screens.geometry.page import Page
from forensics.screens.geometry.rows import bounds_of, gutters_of, rows_of
from forensics.screens.geometry.shapes import is_caret, is_solid
from forensics.screens.lines.line_reader import LineReader

ENOUGH_POINTS = 3
CERTAIN_POINTS = 5
_WEAK, _STRONG = 1, 2

_MOST_ROWS = 9
_MOST_ROWS_WITH_CONTROLS = 4
_MOST_ROWS_WITH_HINT = 3
_WORD_EMS = 1.6
_SENTENCE_EMS = 6
LONGEST_CONTROL_EMS = 30
# The controls lie in a strip of this depth, inside the box or under it.
CONTROLS_EMS = 3
_CONTROLS_GAP_EMS = 0.9
_HINT_INSET_EMS = 4
_HINT_CONTRAST_SHARE = 0.62
_ICON_EMS = 0.6
_BUTTON_HEIGHTS_EMS = (1.1, 3)
_BUTTON_INSET_EMS = 4
_OUT_OF_ROUND_EMS = 0.3
_TOOLBAR_GAP_EMS = 4
_TOOLBAR_TO_FOOT_EMS = 9
_CARET_INSET_EMS = 2
_CARET_HEIGHTS_EMS = (0.25, 1.2)
_CURSOR_WIDTHS_EMS = (0.4, 0.9)
_CURSOR_HEIGHT_EMS = 0.9


def points_of(page: Page, reader: LineReader, box: Box, prose_strength: float) -> int:
    em = page.em
    rows = rows_of(page.text_in(box, _WORD_EMS))
    if len(rows) > _MOST_ROWS:
        return 0
    hints = [row[0] for row in rows[:2] if row[0].left < box.left + _HINT_INSET_EMS * em]
    pieces = reader.read(hints, em)
    if any(
        reader.labels.find("row", piece.text) or reader.labels.timer_seconds(piece.text) for piece in pieces
    ):
        return 0
    under = box._replace(top=box.bottom, bottom=box.bottom + page.px(CONTROLS_EMS))
    footer = rows_of(page.text_in(under, _WORD_EMS))[:1]
    controls = [
        part for row in rows[1:][-1:] + footer for part in row if part.width < LONGEST_CONTROL_EMS * em
    ]
    is_dim = any(strength(page.ink, hint) < _HINT_CONTRAST_SHARE * prose_strength for hint in hints)
    has_controls = (
        1 < len(rows) <= _MOST_ROWS_WITH_CONTROLS
        and rows[-1][0].top - bounds_of(rows[-2]).bottom > _CONTROLS_GAP_EMS * em
    )
    has_toolbar = len(rows) > 1 and _has_toolbar(page, box, bounds_of(rows[0]).bottom)
    has_model = bool(reader.labels.find("model", reader.text(controls, em)))
    # A folded tool card begins with a caret too, but is not set in monospace.
    has_caret = all(piece.is_monospace is not False for piece in pieces) and starts_with_caret(page, box)
    is_approval = len(rows) > 2 and bool(
        reader.labels.find("approval", reader.text((row[0] for row in rows), em))
    )
    signs = (
        (
            any(reader.labels.find("placeholder", piece.text) for piece in pieces),
            _STRONG if is_dim or has_controls else _WEAK,
        ),
        (has_model and (len(rows) <= 1 or is_dim or has_controls or has_toolbar or not footer), _STRONG),
        (is_dim and len(rows) <= _MOST_ROWS_WITH_HINT, _WEAK),
        (has_controls, _WEAK),
        (has_toolbar, _STRONG),
        (_has_send_button(page, box), _WEAK),
        (has_caret, _STRONG),
        # A terminal shows earlier prompts with the same caret, but none is empty or ruled, or has a cursor.
        (has_caret and (not rows or _is_unfilled(page, box)), _STRONG),
        (len(rows) <= _MOST_ROWS_WITH_HINT and _has_text_cursor(page, box), _STRONG),
        (any(reader.labels.has("status", reader.text(row, em)) for row in footer), _STRONG),
        (is_approval, ENOUGH_POINTS),
    )
    return sum(points for holds, points in signs if holds)


def _has_toolbar(page: Page, box: Box, text_bottom: int) -> bool:
    """Controls at both ends of a box's last row, with a round button, at the very foot of the window."""
    em = page.em
    strip = box._replace(top=max(text_bottom, box.bottom - page.px(CONTROLS_EMS)))
    blots = page.blots_in(strip)
    lowest, highest = (ems * em for ems in _BUTTON_HEIGHTS_EMS)
    has_button = any(
        lowest < shape.height < highest and abs(shape.width - shape.height) < _OUT_OF_ROUND_EMS * em
        for shape in (*blots, *(surface.box for surface in page.surfaces))
        if strip.holds_middle_of(shape) and shape.left > box.right - _BUTTON_INSET_EMS * em
    )
    is_parted = (
        bool(gutters_of(blots, _TOOLBAR_GAP_EMS * em)) and min(blots).left < box.left + CONTROLS_EMS * em
    )
    return is_parted and has_button and page.window.bottom - box.bottom < _TOOLBAR_TO_FOOT_EMS * em


def _has_send_button(page: Page, box: Box) -> bool:
    corner = Box(box.right - page.px(CONTROLS_EMS), box.bottom - page.px(CONTROLS_EMS), box.right, box.bottom)
    has_icon = any(blot.height > _ICON_EMS * page.em for blot in page.blots_in(corner))
    return has_icon and not any(map(corner.overlaps, page.text_in(box, _SENTENCE_EMS)))


def starts_with_caret(page: Page, box: Box) -> bool:
    """Whether `>` or `›` stands at its left end."""
    lowest, highest = (ems * page.em for ems in _CARET_HEIGHTS_EMS)
    blots = page.blots_in(box._replace(right=box.left + page.px(_CARET_INSET_EMS)))
    # The scraps of a round corner may stand further left.
    inner = [blot for blot in blots if box.top < blot.top and blot.bottom < box.bottom]
    first = min((blot for blot in inner if lowest < blot.height < highest), default=None)
    return first is not None and is_caret(within(page.ink.mask, first))


def _is_unfilled(page: Page, box: Box) -> bool:
    x, above = box.right - page.px(_HINT_INSET_EMS), max(box.top - page.px(_OUT_OF_ROUND_EMS) - 2, 0)
    return int(page.ink.grey[box.top + 2, x]) == int(page.ink.grey[above, x])


def _has_text_cursor(page: Page, box: Box) -> bool:
    narrowest, widest = (ems * page.em for ems in _CURSOR_WIDTHS_EMS)
    return any(
        is_solid(shape := within(page.ink.mask, blot)) and shape[1:-1, 1:-1].all()
        for blot in page.blots_in(box)
        if narrowest < blot.width < widest and blot.height > max(_CURSOR_HEIGHT_EMS * page.em, widest)
    )
