"""Finds the input box. It is as wide as the conversation and stands at its foot, so it is the best anchor."""

from collections.abc import Iterator

import numpy as np

from forensics.model.source import Box
from forensics.screens import labels
from forensics.screens.geometry.ink import within
from forensics.screens.geometry.page import Page
from forensics.screens.geometry.rows import bounds_of, gutters_of, rows_of
from forensics.screens.lines.crops import strength
from forensics.screens.lines.line_reader import LineReader

_ENOUGH_SIGNS = 3
_CERTAIN_SIGNS = 5


def find_composer(page: Page, reader: LineReader) -> Box | None:
    strengths = [strength(page.ink, part.box) for part in page.fragments if part.box.width > 6 * page.em]
    bright = float(np.percentile(strengths, 85)) if strengths else 255.0
    best, most = None, _ENOUGH_SIGNS - 1
    # From the foot up, since every candidate costs some reading.
    for box in sorted(_candidates(page), key=lambda box: -box.bottom):
        if (signs := _signs(page, reader, box, bright)) > most:
            best, most = box, signs
        if most >= _CERTAIN_SIGNS:
            break
    return best or next(
        (box for box in _ragged_candidates(page) if _signs(page, reader, box, bright) >= _CERTAIN_SIGNS), None
    )


def _candidates(page: Page) -> Iterator[Box]:
    em = page.em
    boxes = [surface.box for surface in page.surfaces if surface.is_boxy]
    # A terminal's input lies between two rules, and a faint border may leak.
    rules = sorted((edge for edge in page.level_edges if edge.width > 14 * em), key=lambda edge: edge.top)
    for index, upper in enumerate(rules):
        lower = next((rule for rule in rules[index + 1 :] if rule.shared_width(upper) > 0), None)
        if lower and abs(lower.left - upper.left) + abs(lower.right - upper.right) < em:
            between = Box(upper.left, upper.bottom, upper.right, lower.top)
            if not any(box.holds_middle_of(between) and box.height < 18 * em for box in boxes):
                boxes.append(between)
    return (box for box in boxes if _has_room_and_place(page, box))


def _ragged_candidates(page: Page) -> Iterator[Box]:
    """Compression frays the sides of a box, and leaves its middle flat."""
    for surface in page.surfaces:
        box = surface.box
        is_filled = surface.area > 0.5 * box.width * box.height
        if not surface.is_boxy and is_filled and _has_room_and_place(page, box):
            yield box


def _has_room_and_place(page: Page, box: Box) -> bool:
    return box.width > 14 * page.em and 1.3 * page.em < box.height < 18 * page.em and _is_at_foot(page, box)


def _is_at_foot(page: Page, box: Box) -> bool:
    """Only a few controls and a status bar stand below a composer, and the conversation stands above."""
    bounds = page.ink.bounds
    below = page.fragments_in(
        Box(box.left, box.bottom, box.right, min(bounds.bottom, box.bottom + round(14 * page.em)))
    )
    wide = [part.box for part in below if part.box.width > 3 * page.em]
    return len(rows_of(wide)) <= 3 and box.top > 2.5 * page.em


def _signs(page: Page, reader: LineReader, box: Box, bright: float) -> int:
    """How many marks of a composer the box has. No single one is enough."""
    em = page.em
    inside = [part.box for part in page.fragments_in(box)]
    rows = rows_of(part for part in inside if part.width > 1.6 * em)
    if len(rows) > 9:
        return 0
    under = Box(box.left, box.bottom, box.right, box.bottom + round(3 * em))
    footer = rows_of(part.box for part in page.fragments_in(under) if part.box.width > 1.6 * em)[:1]
    controls = [part for row in rows[1:][-1:] + footer for part in row if part.width < 30 * em]
    hints = [row[0] for row in rows[:2] if row[0].left < box.left + 4 * em]
    texts = [piece.text for piece in reader.read(hints, em)]
    is_dim = any(strength(page.ink, hint) < 0.62 * bright for hint in hints)
    has_placeholder = any(labels.PLACEHOLDER.match(text) for text in texts)
    has_model = bool(labels.MODEL.search(reader.text(controls, em)))
    has_controls = 1 < len(rows) < 5 and rows[-1][0].top - bounds_of(rows[-2]).bottom > 0.9 * em
    has_toolbar = len(rows) > 1 and _is_toolbar(page, box, bounds_of(rows[0]).bottom)
    is_shell_prompt = len(rows) <= 1 and _starts_with_caret(page, box)
    is_approval = len(rows) > 2 and bool(labels.APPROVAL.search(reader.text((row[0] for row in rows), em)))
    if any(labels.ROW.fullmatch(text) or labels.timer_seconds(text) for text in texts):
        return 0
    return (
        (1 + (is_dim or has_controls)) * has_placeholder
        + 2 * has_model * (len(rows) <= 1 or is_dim or has_controls or has_toolbar or not footer)
        + (is_dim and len(rows) <= 3)
        + has_controls
        + 2 * has_toolbar
        + _has_send_button(page, box)
        + 2 * is_shell_prompt
        + 3 * is_approval
    )


def _is_toolbar(page: Page, box: Box, text_bottom: int) -> bool:
    """Controls at both ends of a box's last row, with a round button, at the very foot of the image."""
    em = page.em
    strip = box._replace(top=max(text_bottom, box.bottom - round(3 * em)))
    blots = [blot for blot in page.blots if strip.holds_middle_of(blot)]
    buttons = [
        shape
        for shape in (*blots, *(surface.box for surface in page.surfaces))
        if strip.holds_middle_of(shape) and shape.left > box.right - 4 * em
        if 1.1 * em < shape.height < 3 * em and abs(shape.width - shape.height) < 0.3 * em
    ]
    is_parted = bool(gutters_of(blots, 4 * em)) and min(blots).left < box.left + 3 * em
    return is_parted and bool(buttons) and page.ink.bounds.bottom - box.bottom < 9 * em


def _has_send_button(page: Page, box: Box) -> bool:
    em = page.em
    corner = Box(box.right - round(3 * em), box.bottom - round(3 * em), box.right, box.bottom)
    words = [part for part in page.fragments_in(box) if part.box.width > 6 * em and part.box.overlaps(corner)]
    icons = [blot for blot in page.blots if corner.holds_middle_of(blot) and blot.height > 0.6 * em]
    return bool(icons) and not words


def _starts_with_caret(page: Page, box: Box) -> bool:
    """A `>` or `›` at the left end of a box that spans the window."""
    first = min((blot for blot in page.blots if box.holds_middle_of(blot)), default=None)
    if first is None or box.width < 0.8 * page.ink.bounds.width or first.left > box.left + 2 * page.em:
        return False
    shape = within(page.ink.mask, first) > 0
    third = max(1, first.height // 3)
    middles = [
        np.nonzero(part)[1].mean()
        for part in (shape[:third], shape[third:-third], shape[-third:])
        if part.any()
    ]
    return len(middles) == 3 and bool(middles[1] > max(middles[0], middles[2]) + 0.15 * first.width)


def with_trays(page: Page, reader: LineReader, composer: Box) -> Box:
    """The composer with the trays and pills that are docked on top of it."""
    em, docked = page.em, composer
    for surface in sorted(page.surfaces, key=lambda surface: -surface.box.bottom):
        box = surface.box
        is_above = composer.left - em <= box.left and box.right <= composer.right + em
        if not (surface.is_boxy and is_above and -0.3 * em < docked.top - box.bottom < 1.3 * em):
            continue
        parts = [part.box for part in page.fragments_in(box)]
        is_pill = 1.5 * em < box.height < 2.6 * em and box.width < 14 * em and box.left < composer.left + em
        is_wide = box.width > 0.8 * composer.width and box.height < 10 * em
        if parts and (is_pill or (is_wide and labels.TRAY.search(reader.text(sorted(parts), em)))):
            docked = docked._replace(top=box.top)
    return docked
