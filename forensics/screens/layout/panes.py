"""Parts a window into its upright panes, and picks the one that holds the conversation."""

import re
from itertools import pairwise

from forensics.model.source import Box
from forensics.screens import labels
from forensics.screens.geometry.page import Page
from forensics.screens.geometry.rows import bounds_of, gutters_of, rows_of
from forensics.screens.lines.crops import strength
from forensics.screens.lines.line_reader import LineReader

_PLAIN_WORD = re.compile(r"[(\"“]?[^\W\d_]+(?:['’-][^\W\d_]+)*[.,:;?!)\"”]*")


def find_panes(page: Page) -> list[Box]:
    """Strips of the image, left to right."""
    bounds = page.ink.bounds
    text = [part.box for part in page.fragments if part.box.width > 2 * page.em]
    if not text:
        return [bounds]
    cuts = sorted({0, bounds.right, *_dividers(page, text), *_gutters(page, text)})
    return [Box(left, 0, right, bounds.bottom) for left, right in pairwise(cuts)]


def _dividers(page: Page, text: list[Box]) -> list[int]:
    least = max(0.7 * bounds_of(text).height, 10 * page.em)
    tall = [edge for edge in page.upright_edges if edge.height > least]
    return [round(edge.middle_x) for edge in tall if not _is_crossed(page, text, edge)]


def _gutters(page: Page, text: list[Box]) -> list[int]:
    """Panes of one colour are told apart by a blank strip with text abreast on both sides."""
    extent = bounds_of(text)
    inner = [box for box in text if extent.top + 3 * page.em < box.middle_y < extent.bottom - 2 * page.em]
    cuts = []
    for start, end in gutters_of(inner, 2 * page.em):
        left, right = [box for box in inner if box.right <= start], [box for box in inner if box.left >= end]
        abreast = bounds_of(left).shared_height(bounds_of(right)) > 5 * page.em
        strip = Box(start, extent.top, end, extent.bottom)
        bridged = any(
            edge.left < start - page.em and edge.right > end + page.em for edge in _inner_rules(page, strip)
        )
        if abreast and min(len(left), len(right)) >= 4 and not bridged and not _run_level(left, right):
            cuts.append((start + end) // 2)
    return cuts


def _run_level(left: list[Box], right: list[Box]) -> bool:
    """Columns of one listing share their lines. Separate panes do so only by chance."""
    level = sum(
        any(abs(box.middle_y - other.middle_y) < 0.25 * box.height for other in right) for box in left
    )
    return level > 0.85 * len(left)


def _inner_rules(page: Page, span: Box) -> list[Box]:
    margin = 0.12 * span.height
    return [edge for edge in page.level_edges if span.top + margin < edge.top < span.bottom - margin]


def _is_crossed(page: Page, text: list[Box], edge: Box) -> bool:
    """The line between two columns of a table is crossed by rules, and the side of a card by text."""
    reach = 2 * page.em
    rules = [rule for rule in _inner_rules(page, edge) if rule.left + reach < edge.left < rule.right - reach]
    return (
        len(rules) >= 2 or sum(box.left < edge.left - 2 and edge.right + 2 < box.right for box in text) >= 2
    )


def likeliest_pane(page: Page, reader: LineReader, panes: list[Box]) -> Box:
    filled = [pane for pane in panes if any(part.box.width > 4 * page.em for part in page.fragments_in(pane))]
    if len(filled) < 2:
        return filled[0] if filled else page.ink.bounds
    return max(filled, key=lambda pane: _likeness(page, reader, pane))


def _likeness(page: Page, reader: LineReader, pane: Box) -> float:
    """Long lines of plain words in a proportional font, judged from a sample. Amount counts for little."""
    em = page.em
    boxes = [
        row[-1] for row in rows_of(part.box for part in page.fragments_in(pane) if part.box.width > 4 * em)
    ]
    long = sorted(boxes, key=lambda box: -box.width)[: max(4, len(boxes) // 2)]
    sample = reader.read(long[:: max(1, len(long) // 4)], em)
    words = [word.text for piece in sample for word in piece.words]
    plain = sum(bool(_PLAIN_WORD.fullmatch(word)) for word in words) / max(len(words), 1)
    length = min(len(words) / len(sample), 9) / 9
    monospace = sum(bool(piece.is_monospace) for piece in sample) / len(sample)
    short = reader.read([box for box in boxes if 5 * em < box.width < 12 * em][:6], em)
    has_row = any(labels.timer_seconds(piece.text) or labels.ROW.fullmatch(piece.text) for piece in short)
    prose = plain * length * (1 - 0.6 * monospace) * min(len(boxes), 12) ** 0.3
    return float(prose * (1 + 0.4 * _signs_of_chat(page, pane, boxes)) + 0.6 * has_row)


def _signs_of_chat(page: Page, pane: Box, lines: list[Box]) -> int:
    """A document is all of one kind. A chat has bubbles or cards, and dim rows among its prose."""
    cards = [
        surface.box
        for surface in page.surfaces
        if surface.is_boxy and pane.left < surface.box.left and surface.box.right <= pane.right
        if surface.box.width > 8 * page.em and 1.9 * page.em < surface.box.height < 15 * page.em
    ]
    strengths = [strength(page.ink, line) for line in lines[1:]]
    has_dim_rows = any(each < 0.6 * max(strengths) for each in strengths)
    return any(card.holds_middle_of(line) for card in cards for line in lines[1:]) + has_dim_rows
