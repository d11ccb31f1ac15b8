"""Puts the conversation's pieces in reading order: row by row, and a table cell by cell."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from forensics.model.source import Box
from forensics.screens.geometry.ink import Pixels, within
from forensics.screens.geometry.rows import bounds_of, gutters_of, rows_of
from forensics.screens.lines.words import Piece

_SHORTEST_RULE_EMS = 9
_SAME_TABLE_EMS = 1.5
_PARAGRAPH_GAP_EMS = 1.15
_RULE_SLACK_PX = 2
_CELL_PADDING_EMS = 1.7
_NARROWEST_GUTTER_EMS, _NARROWEST_MONOSPACE_GUTTER_EMS = 0.75, 1.05
# A gutter nearer the left than this follows a list's marker.
_NARROWEST_COLUMN_EMS = 2.6
# A gutter this wide needs one other band to share it, and a wider one none if its cells wrap.
_WIDE_GUTTER_EMS = 1.2
_PLAIN_GUTTER_EMS = 1.4
_WORD_EMS = 1.6
_ABREAST_SHARE = 0.6
_SHARED_GUTTER_EMS = 0.6
_RAGGED_COLUMN_EMS = 9
_BORDER_LEVELS = 12
_WIDEST_BORDER_EMS = 0.3
_SAME_LINE_EMS = 0.45


@dataclass(frozen=True)
class Row:
    parts: list[Piece]
    # The rows of one table cell share this box.
    cell: Box | None = None


def reading_order(grey: Pixels, pieces: list[Piece], rules: list[Box], em: float) -> list[Row]:
    rules = [rule for rule in rules if rule.width > _SHORTEST_RULE_EMS * em]
    bands = _bands(pieces, rules, em)
    tables: dict[tuple[int, int], list[int]] = defaultdict(list)
    for index, band in enumerate(bands):
        if rule := _rule_beside(bounds_of(part.box for part in band), rules, em):
            known = (
                key
                for key in tables
                if abs(key[0] - rule.left) + abs(key[1] - rule.right) < _SAME_TABLE_EMS * em
            )
            tables[next(known, (rule.left, rule.right))].append(index)
    cuts: dict[int, list[int]] = {}
    for members in tables.values():
        cuts |= _column_cuts({index: bands[index] for index in members}, em)
    for index, band in enumerate(bands):
        if borders := _borders(grey, band, em):
            cuts[index] = sorted({*cuts.get(index, []), *borders})
    return [row for index, band in enumerate(bands) for row in _rows(band, cuts.get(index, []), em)]


def _bands(pieces: list[Piece], rules: list[Box], em: float) -> list[list[Piece]]:
    """Runs of lines with neither a rule nor a paragraph's space between them."""
    bands: list[list[Piece]] = []
    bottom = 0
    for piece in sorted(pieces, key=lambda piece: piece.box.top):
        box = piece.box
        between = range(bottom - _RULE_SLACK_PX, box.top + _RULE_SLACK_PX + 1)
        is_ruled = any(rule.top in between and rule.shared_width(box) > 0 for rule in rules)
        if not bands or box.top - bottom > _PARAGRAPH_GAP_EMS * em or (is_ruled and box.top >= bottom):
            bands.append([])
        bands[-1].append(piece)
        bottom = max(bottom, box.bottom)
    return bands


def _gutters(band: list[Piece], em: float) -> list[tuple[int, int]]:
    """In monospace, one space is as wide as a narrow gutter."""
    is_monospace = max(band, key=lambda piece: piece.box.width).is_monospace
    narrowest = _NARROWEST_MONOSPACE_GUTTER_EMS if is_monospace else _NARROWEST_GUTTER_EMS
    return gutters_of((box for piece in band for box in piece.boxes), narrowest * em)


def _borders(grey: Pixels, band: list[Piece], em: float) -> list[int]:
    """The gutters that an upright line runs through. Those part cells, whatever became of the level rules."""
    extent, cuts = bounds_of(piece.box for piece in band), []
    for start, end in _gutters(band, em):
        shades = np.median(within(grey, extent._replace(left=start + 2, right=end - 2)), axis=0)
        differs = np.abs(shades - np.median(shades)) > _BORDER_LEVELS
        if 0 < differs.sum() <= _WIDEST_BORDER_EMS * em + 3 and not (differs[0] or differs[-1]):
            cuts.append((start + end) // 2)
    return cuts


def _rule_beside(band: Box, rules: list[Box], em: float) -> Box | None:
    spanning = [rule for rule in rules if rule.left - em <= band.left and band.right <= rule.right + em]
    near = [rule for rule in spanning if -_CELL_PADDING_EMS * em < rule.shared_height(band) <= 0]
    return max(near, key=lambda rule: rule.shared_height(band), default=None)


def _column_cuts(bands: dict[int, list[Piece]], em: float) -> dict[int, list[int]]:
    """Where each ruled band parts into cells. A narrow gutter counts if the bands beside it share it."""
    gutters = {}
    for index, band in bands.items():
        extent = bounds_of(piece.box for piece in band)
        gutters[index] = [
            (start, end)
            for start, end in _gutters(band, em)
            if end > extent.left + _NARROWEST_COLUMN_EMS * em
        ]
    cuts = {}
    for index, own in gutters.items():
        others = [
            gutters[other] for other in (index - 2, index - 1, index + 1, index + 2) if other in gutters
        ]
        text = [part.box for part in bands[index] if part.box.width > _WORD_EMS * em]
        is_wrapped = len(rows_of(text)) > 1
        cuts[index] = [
            (start + end) // 2
            for start, end in own
            if sum(_shares(start, end, theirs, em) for theirs in others)
            >= (1 if end - start > _WIDE_GUTTER_EMS * em else 2)
            or (end - start > _PLAIN_GUTTER_EMS * em and is_wrapped and _stand_abreast(text, start, end))
        ]
    return cuts


def _stand_abreast(boxes: list[Box], start: int, end: int) -> bool:
    """Whether both sides of a gutter hold text, and its right side begins or is centred on its left."""
    left, right = [box for box in boxes if box.right <= start], [box for box in boxes if box.left >= end]
    if not left or not right:
        return False
    one, other = bounds_of(left), bounds_of(right)
    return min(abs(one.top - other.top), abs(one.middle_y - other.middle_y)) < _ABREAST_SHARE * left[0].height


def _shares(start: int, end: int, gutters: list[tuple[int, int]], em: float) -> bool:
    return any(
        min(end, other_end) - max(start, other_start) > _SHARED_GUTTER_EMS * em
        and abs(end - other_end) < _RAGGED_COLUMN_EMS * em
        for other_start, other_end in gutters
    )


def _rows(band: list[Piece], cuts: list[int], em: float) -> list[Row]:
    if not cuts:
        return [Row(parts) for parts in _lines(band, em)]
    rows: list[Row] = []
    for left, right in pairwise([0, *cuts, max(piece.box.right for piece in band) + 1]):
        parts = [part for piece in band if (part := piece.between(left, right))]
        rows += [Row(line, bounds_of(part.box for part in parts)) for line in _lines(parts, em)]
    return rows


def _lines(pieces: list[Piece], em: float) -> list[list[Piece]]:
    lines: list[list[Piece]] = []
    for piece in sorted(pieces, key=lambda piece: piece.baseline):
        if not lines or piece.baseline - lines[-1][0].baseline > _SAME_LINE_EMS * em:
            lines.append([])
        lines[-1].append(piece)
    return [sorted(line, key=lambda piece: piece.box) for line in lines]
