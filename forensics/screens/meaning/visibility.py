"""Decides by geometry what is only partly shown. Such text misreads with confidence, so it proves nothing."""

from dataclasses import dataclass

import numpy as np

from forensics.model.screen import Flaw, is_tall
from forensics.model.source import Box
from forensics.screens.geometry.ink import Ink
from forensics.screens.geometry.page import Page
from forensics.screens.layout.column import Layout
from forensics.screens.lines.words import baseline_of
from forensics.screens.meaning.style import StyledRow

_DESCENDERS = frozenset("gjpqy(),;[]")
_LONG_LINE_CHARACTERS = 12
_LONG_LINE_WORDS = 5
# Under a header with no rule, or over a composer, the viewport's edge is invisible and may lie this far in.
_UNSEEN_TOP_EMS = 2.5
_UNSEEN_BOTTOM_EMS = 1.4
# Shares of the usual ascent: of a line at the very edge, a whole one, a sliced one, and a stunted one.
_AT_EDGE_SHARE = 0.97
_WHOLE_SHARE = 0.95
_SLICED_SHARE = 0.86
_STUNTED_SHARE = 0.72
_DESCENT_SHARE = 0.8
_FADED_SHARE = 0.85
_TOUCHING_EMS = 0.12
_TOUCHING_PX = 2
# A cut may fall between two letters, or in a space.
_LETTER_GAP_EMS = 0.18
_SPACE_EMS = 0.8
_CLIPPED_EMS = 0.3


@dataclass(frozen=True)
class _Extent:
    """How far a line's ink reaches above and below its baseline."""

    above: float
    below: float


def _extent(ink: Ink, box: Box) -> _Extent:
    baseline = baseline_of(ink, box)
    return _Extent(baseline - box.top, box.bottom - baseline)


def find_flaws(page: Page, rows: list[StyledRow], layout: Layout, em: float) -> list[list[Flaw]]:
    """The flaws of each row, covers apart."""
    ink = page.ink
    extents = [_extent(ink, row.box) for row in rows]
    long = [
        extent for row, extent in zip(rows, extents, strict=True) if len(row.text) > _LONG_LINE_CHARACTERS
    ] or extents
    usual = _Extent(
        float(np.median([one.above for one in long])), float(np.median([one.below for one in long]))
    )
    brightest = max(row.strength for row in rows)
    top, bottom = min(row.box.bottom for row in rows), max(row.box.top for row in rows)
    frames = {row.outer_frame for row in rows if row.outer_frame and not row.cell}
    found = _side_flaws(rows, _cutting_edges(page, layout.panel), em)
    for row, extent, flaws in zip(rows, extents, found, strict=True):
        if (
            (row.box.top < top and _is_sliced_above(row, extent, usual, layout, em))
            or (row.box.bottom > bottom and _is_sliced_below(ink, row, extent, usual, layout, em, brightest))
            or _is_sliced_by_frame(row, extent, usual)
            or (not row.frame and any(_lies_over(frame, row.box, em) for frame in frames))
            or ((row.box.top < top or row.box.bottom > bottom) and _is_stunted(row, usual))
        ):
            flaws.insert(0, "sliced")
    return found


def _is_sliced_above(row: StyledRow, extent: _Extent, usual: _Extent, layout: Layout, em: float) -> bool:
    reach = _UNSEEN_TOP_EMS * em if layout.has_header else 1
    room = row.box.top - layout.panel.top
    return room <= reach and extent.above < (_AT_EDGE_SHARE if room <= 1 else _SLICED_SHARE) * usual.above


def _is_sliced_below(
    ink: Ink, row: StyledRow, extent: _Extent, usual: _Extent, layout: Layout, em: float, brightest: float
) -> bool:
    room = layout.panel.bottom - row.box.bottom
    edge_shows = layout.panel.bottom >= ink.bounds.bottom
    if room > (1 if edge_shows else _UNSEEN_BOTTOM_EMS * em):
        return False
    is_short = extent.above < _SLICED_SHARE * usual.above or extent.below < max(
        _DESCENT_SHARE * usual.below, 1
    )
    # Apps fade the last line into the composer.
    is_faded = (
        not edge_shows and row.strength < _FADED_SHARE * brightest and len(row.words) > _LONG_LINE_WORDS
    )
    lacks_nothing = (
        room > em / 2 and extent.above >= _WHOLE_SHARE * usual.above and not _DESCENDERS & set(row.text)
    )
    return is_faded or (is_short and not lacks_nothing)


def _lies_over(frame: Box, line: Box, em: float) -> bool:
    """A card keeps its distance from the line above. A tray or tooltip that floats over the chat does not."""
    return frame.shared_width(line) > em and line.top < frame.top <= line.bottom + max(
        _TOUCHING_PX, _TOUCHING_EMS * em
    )


def _is_stunted(row: StyledRow, usual: _Extent) -> bool:
    """Tall letters that are not tall were cut, even where the edge that cut them cannot be seen."""
    return is_tall(row.text) and row.box.height < _STUNTED_SHARE * usual.above


def _is_sliced_by_frame(row: StyledRow, extent: _Extent, usual: _Extent) -> bool:
    """A box of fixed height cuts its own first or last line."""
    if row.frame is None or row.cell:
        return False
    touches = row.box.bottom >= row.frame.bottom - 1 or row.box.top <= row.frame.top + 1
    return touches and extent.above + extent.below < _WHOLE_SHARE * (usual.above + usual.below)


def _cutting_edges(page: Page, panel: Box) -> Box:
    """A terminal writes right up to its window's side, which cuts nothing."""
    bounds, window = page.ink.bounds, page.window
    left = bounds.left if panel.left <= window.left else panel.left
    return panel._replace(left=left, right=bounds.right if panel.right >= window.right else panel.right)


def _side_flaws(rows: list[StyledRow], panel: Box, em: float) -> list[list[Flaw]]:
    """Where an edge cuts one line, it cuts its neighbours too, though some at a space."""
    touch = 1 + _LETTER_GAP_EMS * em
    left = (
        _SPACE_EMS * em
        if any(row.box.left <= panel.left + touch and not row.marker for row in rows)
        else touch
    )
    right = _SPACE_EMS * em if any(row.box.right >= panel.right - touch for row in rows) else touch
    found = []
    for row in rows:
        is_clipped = (
            row.frame is not None and not row.cell and row.box.right >= row.frame.right - _CLIPPED_EMS * em
        )
        tests: dict[Flaw, bool] = {
            "cut_left": row.box.left <= panel.left + left,
            "cut_right": row.box.right >= panel.right - right or is_clipped,
            "elided": row.text.endswith(("…", "...")),
        }
        found.append([flaw for flaw, holds in tests.items() if holds])
    return found
