"""Finds the input box. It is as wide as the conversation and stands at its foot, so it is the best anchor."""

from collections.abc import Iterator

import numpy as np

from forensics.model.source import Box
from forensics.screens.geometry.ink import WHITE, strength
from forensics.screens.geometry.page import Page
from forensics.screens.geometry.rows import rows_of
from forensics.screens.layout.composer_signs import CERTAIN_POINTS, ENOUGH_POINTS, points_of
from forensics.screens.lines.line_reader import LineReader

_NARROWEST_EMS = 14
_HEIGHTS_EMS = (1.3, 18)
_ROOM_ABOVE_EMS = 2.5
# Only a few rows of controls and a status bar stand within this depth below a composer.
_FOOT_EMS = 14
_MOST_ROWS_BELOW = 3
_LABEL_EMS = 3
_ROUND_CORNER_EMS = 2.5
# The contrast of prose is taken from lines of this length.
_SENTENCE_EMS = 6
_PROSE_PERCENTILE = 85


def find_composer(page: Page, reader: LineReader) -> Box | None:
    strengths = [strength(page.ink, box) for box in page.text_in(page.window, _SENTENCE_EMS)]
    prose = float(np.percentile(strengths, _PROSE_PERCENTILE)) if strengths else WHITE
    best, most = None, ENOUGH_POINTS - 1
    candidates = [box for box in (*page.boxes, *_ruled_boxes(page)) if _has_room_and_place(page, box)]
    # From the foot up, since every candidate costs some reading.
    for box in sorted(candidates, key=lambda box: -box.bottom):
        if (points := points_of(page, reader, box, prose)) > most:
            best, most = box, points
        if most >= CERTAIN_POINTS:
            break
    ragged = (box for box in _ragged_boxes(page) if _has_room_and_place(page, box))
    return best or next(
        (box for box in ragged if points_of(page, reader, box, prose) >= CERTAIN_POINTS), None
    )


def _ruled_boxes(page: Page) -> Iterator[Box]:
    """A terminal's input lies between two rules, a faint border may leak, and a crop may take the bottom."""
    em = page.em
    rules = sorted(
        (edge for edge in page.level_edges if edge.width > _NARROWEST_EMS * em), key=lambda e: e.top
    )
    closed = page.boxes
    for index, upper in enumerate(rules):
        lower = next((rule for rule in rules[index + 1 :] if rule.shared_width(upper) > 0), None)
        if lower and abs(lower.left - upper.left) + abs(lower.right - upper.right) < em:
            box: Box | None = Box(upper.left, upper.bottom, upper.right, lower.top)
        else:
            box = _between_sides(page, upper)
        if box and not any(other.holds_middle_of(box) and other.height < 2 * box.height for other in closed):
            yield box


def _between_sides(page: Page, top: Box) -> Box | None:
    corner = _ROUND_CORNER_EMS * page.em
    sides = [edge for edge in page.upright_edges if 0 <= edge.top - top.top < corner]
    left = next((side for side in sides if 0 <= top.left - side.left < corner), None)
    right = next((side for side in sides if 0 <= side.right - top.right < corner), None)
    if left is None or right is None:
        return None
    return Box(left.right, top.bottom, right.left, max(left.bottom, right.bottom))


def _ragged_boxes(page: Page) -> Iterator[Box]:
    """Compression frays the sides of a box, and leaves its middle flat."""
    for surface in page.surfaces:
        if not surface.is_boxy and surface.area > surface.box.width * surface.box.height / 2:
            yield surface.box


def _has_room_and_place(page: Page, box: Box) -> bool:
    lowest, highest = (ems * page.em for ems in _HEIGHTS_EMS)
    if not (box.width > _NARROWEST_EMS * page.em and lowest < box.height < highest):
        return False
    below = page.text_in(box._replace(top=box.bottom, bottom=box.bottom + page.px(_FOOT_EMS)), _LABEL_EMS)
    return len(rows_of(below)) <= _MOST_ROWS_BELOW and box.top > _ROOM_ABOVE_EMS * page.em
