"""Parts a window into its upright panes, and picks the one that holds the conversation."""

import re
from itertools import pairwise

from forensics.model.source import Box
from forensics.screens.geometry.ink import strength
from forensics.screens.geometry.page import Page
from forensics.screens.geometry.rows import bounds_of, gutters_of, rows_of
from forensics.screens.lines.line_reader import LineReader

_PLAIN_WORD = re.compile(r"[(\"“]?[^\W\d_]+(?:['’-][^\W\d_]+)*[.,:;?!)\"”]*")
_LABEL_EMS = 2
_PHRASE_EMS = 4
_DIVIDER_HEIGHT_SHARE = 0.7
_SHORTEST_DIVIDER_EMS = 10
_CROSSING_PX = 2
_CROSSING_RULE_EMS = 2
# A header and a status bar may span all panes.
_HEADER_EMS = 3
_STATUS_BAR_EMS = 2
_DOCK_WIDTH_SHARE = 0.9
_OUTER_RULES_SHARE = 0.12
_NARROWEST_GUTTER_EMS = 2
_ABREAST_EMS = 5
_FEWEST_PANE_LINES = 4
_LEVEL_HEIGHT_SHARE = 0.25
_LEVEL_LINES_SHARE = 0.85

_SAMPLED_LINES = 4
_SAMPLED_ROWS = 6
_ROW_WIDTHS_EMS = (5, 12)
_FULL_LINE_WORDS = 9
_FULL_PANE_LINES = 12
# How much each trait counts towards a pane's likeness to a chat, which is about 1 for plain prose.
_AMOUNT_POWER = 0.3
_MONOSPACE_WEIGHT = 0.6
_CHAT_SIGN_WEIGHT = 0.4
_TOOL_ROW_WEIGHT = 0.6
_NARROWEST_CARD_EMS = 8
_CARD_HEIGHTS_EMS = (1.9, 15)
_DIM_SHARE = 0.6


def find_panes(page: Page) -> list[Box]:
    """Strips of the image, left to right."""
    bounds = page.window
    text = page.text_in(bounds, _LABEL_EMS)
    if not text:
        return [bounds]
    cuts = {
        cut for cut in (*_dividers(page, text), *_gutters(page, text)) if bounds.left < cut < bounds.right
    }
    sides = (bounds.left, *sorted(cuts), bounds.right)
    return [bounds._replace(left=left, right=right) for left, right in pairwise(sides)]


def without_panes_above(page: Page, pane: Box) -> Box:
    """An editor docks its terminal under its other panes, whose dividers end on the terminal's top."""
    reach = _CROSSING_RULE_EMS * page.em
    for rule in sorted(page.level_edges, key=lambda rule: -rule.top):
        is_across = (
            rule.shared_width(pane) > _DOCK_WIDTH_SHARE * pane.width and rule.width > page.window.width / 2
        )
        has_room = rule.bottom < pane.bottom - _SHORTEST_DIVIDER_EMS * page.em
        if (
            is_across
            and has_room
            and any(
                rule.left + reach < edge.left < rule.right - reach
                and abs(edge.bottom - rule.top) < page.em
                and edge.height > _SHORTEST_DIVIDER_EMS * page.em
                and edge.top < page.window.top + 2 * _HEADER_EMS * page.em
                and not _is_crossed(page, [], edge)
                for edge in page.upright_edges
            )
        ):
            return pane._replace(top=max(pane.top, rule.bottom))
    return pane


def _dividers(page: Page, text: list[Box]) -> list[int]:
    least = max(_DIVIDER_HEIGHT_SHARE * bounds_of(text).height, _SHORTEST_DIVIDER_EMS * page.em)
    tall = [edge for edge in page.upright_edges if edge.height > least]
    return [round(edge.middle_x) for edge in tall if not _is_crossed(page, text, edge)]


def _gutters(page: Page, text: list[Box]) -> list[int]:
    """Panes of one colour are told apart by a blank strip with text abreast on both sides."""
    extent = bounds_of(text)
    top, bottom = extent.top + _HEADER_EMS * page.em, extent.bottom - _STATUS_BAR_EMS * page.em
    inner = [box for box in text if top < box.middle_y < bottom]
    cuts = []
    for start, end in gutters_of(inner, _NARROWEST_GUTTER_EMS * page.em):
        left, right = [box for box in inner if box.right <= start], [box for box in inner if box.left >= end]
        abreast = bounds_of(left).shared_height(bounds_of(right)) > _ABREAST_EMS * page.em
        strip = Box(start, extent.top, end, extent.bottom)
        bridged = any(
            edge.left < start - page.em and edge.right > end + page.em for edge in _inner_rules(page, strip)
        )
        if (
            abreast
            and min(len(left), len(right)) >= _FEWEST_PANE_LINES
            and not bridged
            and not _run_level(left, right)
        ):
            cuts.append((start + end) // 2)
    return cuts


def _run_level(left: list[Box], right: list[Box]) -> bool:
    """Columns of one listing share their lines. Separate panes do so only by chance."""
    level = sum(
        any(abs(box.middle_y - other.middle_y) < _LEVEL_HEIGHT_SHARE * box.height for other in right)
        for box in left
    )
    return level > _LEVEL_LINES_SHARE * len(left)


def _inner_rules(page: Page, span: Box) -> list[Box]:
    margin = _OUTER_RULES_SHARE * span.height
    return [edge for edge in page.level_edges if span.top + margin < edge.top < span.bottom - margin]


def _is_crossed(page: Page, text: list[Box], edge: Box) -> bool:
    """The line between two columns of a table is crossed by rules, and the side of a card by text."""
    reach = _CROSSING_RULE_EMS * page.em
    rules = [rule for rule in _inner_rules(page, edge) if rule.left + reach < edge.left < rule.right - reach]
    lines = [
        box for box in text if box.left + _CROSSING_PX < edge.left and edge.right < box.right - _CROSSING_PX
    ]
    return len(rules) > 1 or len(lines) > 1


def likeliest_pane(page: Page, reader: LineReader, panes: list[Box]) -> Box:
    filled = [pane for pane in panes if page.text_in(pane, _PHRASE_EMS)]
    if len(filled) < 2:
        return filled[0] if filled else page.window
    return max(filled, key=lambda pane: _likeness(page, reader, pane))


def _likeness(page: Page, reader: LineReader, pane: Box) -> float:
    """Long lines of plain words in a proportional font, judged from a sample. Amount counts for little."""
    em = page.em
    boxes = [row[-1] for row in rows_of(page.text_in(pane, _PHRASE_EMS))]
    long = sorted(boxes, key=lambda box: -box.width)[: max(_SAMPLED_LINES, len(boxes) // 2)]
    sample = reader.read(long[:: max(1, len(long) // _SAMPLED_LINES)], em)
    words = [word.text for piece in sample for word in piece.words]
    plain = sum(bool(_PLAIN_WORD.fullmatch(word)) for word in words) / max(len(words), 1)
    length = min(len(words) / len(sample), _FULL_LINE_WORDS) / _FULL_LINE_WORDS
    monospace = sum(bool(piece.is_monospace) for piece in sample) / len(sample)
    narrowest, widest = (ems * em for ems in _ROW_WIDTHS_EMS)
    short = reader.read([box for box in boxes if narrowest < box.width < widest][:_SAMPLED_ROWS], em)
    has_row = any(
        reader.labels.timer_seconds(piece.text) or reader.labels.find("row", piece.text) for piece in short
    )
    prose = (
        plain
        * length
        * (1 - _MONOSPACE_WEIGHT * monospace)
        * min(len(boxes), _FULL_PANE_LINES) ** _AMOUNT_POWER
    )
    return float(
        prose * (1 + _CHAT_SIGN_WEIGHT * _signs_of_chat(page, pane, boxes)) + _TOOL_ROW_WEIGHT * has_row
    )


def _signs_of_chat(page: Page, pane: Box, lines: list[Box]) -> int:
    """A document is all of one kind. A chat has bubbles or cards, and dim rows among its prose."""
    lowest, highest = (ems * page.em for ems in _CARD_HEIGHTS_EMS)
    cards = [
        box
        for box in page.boxes
        if pane.left < box.left and box.right <= pane.right
        if box.width > _NARROWEST_CARD_EMS * page.em and lowest < box.height < highest
    ]
    strengths = [strength(page.ink, line) for line in lines[1:]]
    has_dim_rows = any(each < _DIM_SHARE * max(strengths) for each in strengths)
    return any(card.holds_middle_of(line) for card in cards for line in lines[1:]) + has_dim_rows
