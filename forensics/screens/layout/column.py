"""Finds the conversation's panel: the column between the header and the composer."""

from dataclasses import dataclass

from forensics.model.source import Box
from forensics.screens import labels
from forensics.screens.geometry.page import Page
from forensics.screens.geometry.rows import rows_of
from forensics.screens.layout.composer import find_composer, with_trays
from forensics.screens.layout.header import header_bottom
from forensics.screens.layout.panes import find_panes, likeliest_pane
from forensics.screens.lines.line_reader import LineReader


@dataclass(frozen=True)
class Layout:
    panel: Box
    composer: Box | None = None
    has_header: bool = False
    # A composer's controls were found and its box was not, so the last lines may be typed in it.
    may_end_in_draft: bool = False


def find_layout(page: Page, reader: LineReader) -> Layout:
    panes = find_panes(page)
    composer = find_composer(page, reader)
    if composer:
        pane = next((pane for pane in panes if pane.holds_middle_of(composer)), page.ink.bounds)
        pane = pane._replace(left=min(pane.left, composer.left), right=max(pane.right, composer.right))
        column = _column_above(page, pane, with_trays(page, reader, composer))
    else:
        column = pane = likeliest_pane(page, reader, panes)
    ground = _ground(page, column).clipped(page.ink.bounds)
    bottom, may_end_in_draft = column.bottom, False
    if not composer:
        bottom, may_end_in_draft = _above_footer(page, reader, column._replace(bottom=ground.bottom))
    column = Box(column.left, min(ground.top, bottom), column.right, bottom)
    pane = Box(max(pane.left, ground.left), column.top, min(pane.right, ground.right), bottom)
    in_window = sum(bool(page.fragments_in(strip)) for strip in panes) > 1 or column.top > page.em
    top = header_bottom(page, reader, pane.union(column), column, in_window=in_window)
    return Layout(column._replace(top=top), composer, top > column.top, may_end_in_draft)


def _column_above(page: Page, pane: Box, composer: Box) -> Box:
    """As wide as the composer, or as the lines that overhang it."""
    column = Box(composer.left, 0, composer.right, composer.top).grown(round(1.2 * page.em), 0).clipped(pane)
    overhanging = [
        part.box for part in page.fragments_in(column) if part.box.shared_width(column) > 0.4 * column.width
    ]
    wide = column.union(*overhanging) if len(overhanging) > 2 else column
    return Box(max(wide.left, pane.left), 0, min(wide.right, pane.right), composer.top)


def _ground(page: Page, column: Box) -> Box:
    """The extent of the shade that the column's text stands on. Wallpaper and title bars lie outside it."""
    text = [part.box for part in page.fragments_in(column) if part.box.width > 4 * page.em]
    if not text:
        return column
    left, right = min(box.left for box in text), max(box.right for box in text)
    spanning = [
        surface
        for surface in page.surfaces
        if surface.box.shared_width(Box(left, 0, right, 1)) > 0.9 * (right - left)
        and surface.box.overlaps(column)
    ]
    holding = [
        surface for surface in spanning if sum(map(surface.box.holds_middle_of, text)) >= 0.75 * len(text)
    ]
    if not holding:
        return column
    # The innermost of them is the pane. Rules may part it into several surfaces of one shade.
    inner = min(holding, key=lambda surface: surface.box.width * surface.box.height)
    alike = [other.box for other in spanning if abs(other.shade - inner.shade) <= 2]
    ground = inner.box.union(*(box for box in alike if abs(box.width - inner.box.width) < 3 * page.em))
    is_card = any(
        other.box.height > ground.height
        and other.box.width - ground.width > 0
        and _holds_text(page, other.box, ground)
        for other in holding
    )
    return column if is_card else ground


def _holds_text(page: Page, outer: Box, inner: Box) -> bool:
    """Whether sentences stand above or below `inner`, in line with it and close by."""
    em = page.em
    return any(
        part.box.width > 10 * em
        and abs(part.box.left - inner.left) < 2.5 * em
        and -2.5 * em < part.box.shared_height(inner) < 0
        and outer.height < inner.height + 60 * em
        and not any(
            surface.is_boxy and surface.box != outer and surface.box.holds_middle_of(part.box)
            for surface in page.surfaces
        )
        for part in page.fragments_in(outer)
    )


def _above_footer(page: Page, reader: LineReader, column: Box) -> tuple[int, bool]:
    """Where the composer is cropped or has no border, its placeholder or model label may still show.

    Gives the conversation's bottom, and whether typed text could stand above that.
    """
    em, bottom, may_end_in_draft = page.em, column.bottom, False
    rows = rows_of(part.box for part in page.fragments_in(column) if part.box.width > 2 * em)
    for row in reversed(rows[1:][-3:]):
        text = reader.text(row, em)
        is_short = len(text.split()) <= 9 and not text.endswith((".", ":", "?"))
        model = labels.MODEL.search(text)
        is_picker = model is not None and len(model[0]) > 0.3 * len(text) and ":" not in text
        index = rows.index(row)
        stands_apart = row[0].top - max(box.bottom for box in rows[index - 1]) > 1.4 * em
        if is_short and stands_apart and (labels.PLACEHOLDER.match(text) or is_picker):
            around = [
                surface.box.top
                for surface in page.surfaces
                if surface.is_boxy and surface.box.holds_middle_of(row[0]) and surface.box.height < 12 * em
            ]
            bottom = min([*around, min(box.top for box in row) - round(0.6 * em)])
            may_end_in_draft = not around and not labels.PLACEHOLDER.match(text)
    return bottom, may_end_in_draft
