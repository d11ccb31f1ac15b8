"""Finds the conversation's panel: the column between the header and the composer."""

from dataclasses import dataclass

from forensics.model.source import Box
from forensics.screens.geometry.page import Page
from forensics.screens.geometry.rows import bounds_of
from forensics.screens.layout.composer import find_composer
from forensics.screens.layout.composer_signs import starts_with_caret
from forensics.screens.layout.footer import above_footer, with_trays
from forensics.screens.layout.header import header_bottom
from forensics.screens.layout.panes import find_panes, likeliest_pane, without_panes_above
from forensics.screens.lines.line_reader import LineReader

_MARGIN_EMS = 1.2
# Lines that fill this much of the column may widen it, if there are more than two.
_OVERHANGING_SHARE = 0.4
_PHRASE_EMS = 4
_SENTENCE_EMS = 10
# The ground spans this much of the column. It holds this much of its lines, or half and the composer.
_GROUND_WIDTH_SHARE = 0.9
_GROUND_LINES_SHARE = 0.75
_SAME_SHADE_LEVELS = 2
_SAME_WIDTH_EMS = 3
# Sentences this close to a surface show that it is a card among them.
_BESIDE_CARD_EMS = 2.5
_TALLEST_SURROUND_EMS = 60
_PINNED_PROMPT_EMS = 2
_LOWEST_TITLE_BAR_EMS = 1.4


@dataclass(frozen=True)
class Layout:
    panel: Box
    composer: Box | None = None
    # A composer's controls were found and its box was not, so the last lines may be typed in it.
    may_end_in_draft: bool = False


def find_layout(page: Page, reader: LineReader) -> Layout:
    panes = find_panes(page)
    composer = find_composer(page, reader)
    if composer:
        pane = next((pane for pane in panes if pane.holds_middle_of(composer)), page.window)
        pane = pane._replace(left=min(pane.left, composer.left), right=max(pane.right, composer.right))
        column = _column_above(page, pane, with_trays(page, reader, composer))
    else:
        column = pane = likeliest_pane(page, reader, panes)
    ground = _with_pinned_prompt(page, reader, _ground(page, column, composer)).clipped(page.window)
    bottom, may_end_in_draft = column.bottom, False
    if not composer:
        bottom, may_end_in_draft = above_footer(page, reader, column._replace(bottom=ground.bottom))
    else:
        column = column.clipped(ground.union(composer))
    column = without_panes_above(page, Box(column.left, min(ground.top, bottom), column.right, bottom))
    pane = Box(max(pane.left, ground.left), column.top, min(pane.right, ground.right), bottom)
    in_window = sum(bool(page.fragments_in(strip)) for strip in panes) > 1 or column.top > page.em
    top = header_bottom(page, reader, pane.union(column), column, in_window=in_window)
    return Layout(column._replace(top=top), composer, may_end_in_draft)


def _column_above(page: Page, pane: Box, composer: Box) -> Box:
    """As wide as the composer, or as the lines that overhang it."""
    column = Box(composer.left, 0, composer.right, composer.top).grown(page.px(_MARGIN_EMS), 0).clipped(pane)
    long = [
        box for box in page.text_in(column) if box.shared_width(column) > _OVERHANGING_SHARE * column.width
    ]
    wide = column.union(*long) if len(long) > 2 else column
    return Box(max(wide.left, pane.left), pane.top, min(wide.right, pane.right), composer.top)


def _ground(page: Page, column: Box, composer: Box | None) -> Box:
    """The extent of the shade that the column's text stands on. Wallpaper and title bars lie outside it."""
    text = page.text_in(column, _PHRASE_EMS)
    if not text:
        return column
    extent = composer or bounds_of(text)
    spanning = [
        surface
        for surface in page.surfaces
        if surface.box.shared_width(extent) > _GROUND_WIDTH_SHARE * extent.width
        and surface.box.overlaps(column)
    ]
    holding = [
        surface
        for surface in spanning
        for has_composer in [composer is not None and surface.box.holds_middle_of(composer)]
        if sum(map(surface.box.holds_middle_of, text))
        >= (1 / 2 if has_composer else _GROUND_LINES_SHARE) * len(text)
    ]
    if not holding:
        return column
    # The innermost of them is the pane. Rules may part it into several surfaces of one shade.
    inner = min(holding, key=lambda surface: surface.box.width * surface.box.height)
    alike = [other.box for other in spanning if abs(other.shade - inner.shade) <= _SAME_SHADE_LEVELS]
    ground = inner.box.union(
        *(box for box in alike if abs(box.width - inner.box.width) < _SAME_WIDTH_EMS * page.em)
    )
    is_card = any(
        other.box.height > ground.height
        and other.box.width > ground.width
        and _holds_text(page, other.box, ground)
        for other in holding
    )
    return column if is_card else ground


def _holds_text(page: Page, outer: Box, inner: Box) -> bool:
    """Whether sentences stand above or below `inner`, in line with it and close by."""
    near = _BESIDE_CARD_EMS * page.em
    return outer.height < inner.height + _TALLEST_SURROUND_EMS * page.em and any(
        abs(line.left - inner.left) < near
        and -near < line.shared_height(inner) < 0
        and not any(box != outer and box.holds_middle_of(line) for box in page.boxes)
        for line in page.text_in(outer, _SENTENCE_EMS)
    )


def _with_pinned_prompt(page: Page, reader: LineReader, ground: Box) -> Box:
    """A terminal's prompt may be a band from side to side, as a title bar is, but is lower or has a caret."""
    above = ground._replace(top=ground.top - page.px(_PINNED_PROMPT_EMS), bottom=ground.top)
    if carets := [
        piece
        for piece in reader.read(page.text_in(above, _PHRASE_EMS), page.em)
        if piece.marker == "caret" and piece.is_monospace
    ]:
        return ground._replace(top=min(piece.box.top for piece in carets) - page.px(_MARGIN_EMS / 2))
    for box in (*page.highlights, *page.boxes):
        is_seated = abs(box.bottom - ground.top) < page.em and abs(box.left - ground.left) < page.em
        is_across = is_seated and box.width > _GROUND_WIDTH_SHARE * ground.width
        is_line = box in page.highlights and box.height < _LOWEST_TITLE_BAR_EMS * page.em
        if is_across and (is_line or starts_with_caret(page, box)):
            return ground._replace(top=min(box.top, ground.top))
    return ground
