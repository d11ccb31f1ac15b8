"""Decides by geometry what is only partly shown. Such text misreads with confidence, so it proves nothing."""

from dataclasses import dataclass

import numpy as np

from forensics.model.screen import Flaw
from forensics.model.source import Box
from forensics.screens.geometry.ink import Ink, within
from forensics.screens.layout.column import Layout
from forensics.screens.lines.style import StyledRow

_DESCENDERS = frozenset("gjpqy(),;[]")


@dataclass(frozen=True)
class _Extent:
    """How far a line's ink reaches above and below its baseline."""

    above: float
    below: float


def _extent(ink: Ink, box: Box) -> _Extent:
    profile = (within(ink.mask, box) > 0).sum(axis=1)
    baseline = int(np.flatnonzero(profile >= 0.42 * profile.max())[-1]) + 1
    return _Extent(baseline, len(profile) - baseline)


def find_flaws(ink: Ink, rows: list[StyledRow], layout: Layout, em: float) -> list[list[Flaw]]:
    """The flaws of each row, covers apart."""
    extents = [_extent(ink, row.box) for row in rows]
    long = [extent for row, extent in zip(rows, extents, strict=True) if len(row.text) > 12] or extents
    usual = _Extent(
        float(np.median([one.above for one in long])), float(np.median([one.below for one in long]))
    )
    brightest = max(row.strength for row in rows)
    top, bottom = min(row.box.bottom for row in rows), max(row.box.top for row in rows)
    frames = {row.outer_frame for row in rows if row.outer_frame and not row.cell}
    found = _side_flaws(rows, layout.panel, em)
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
    # Under a header with no rule, the viewport's edge is invisible and may lie a little lower.
    reach = 2.5 * em if layout.has_header else 1
    room = row.box.top - layout.panel.top
    return room <= reach and extent.above < (0.97 if room <= 1 else 0.86) * usual.above


def _is_sliced_below(
    ink: Ink, row: StyledRow, extent: _Extent, usual: _Extent, layout: Layout, em: float, brightest: float
) -> bool:
    room = layout.panel.bottom - row.box.bottom
    edge_shows = layout.panel.bottom >= ink.bounds.bottom
    if room > (1 if edge_shows else 1.4 * em):
        return False
    is_short = extent.above < 0.86 * usual.above or extent.below < max(0.8 * usual.below, 1)
    # Apps fade the last line into the composer.
    is_faded = not edge_shows and row.strength < 0.85 * brightest and len(row.words) > 5
    lacks_nothing = room > 0.5 * em and extent.above >= 0.95 * usual.above and not _DESCENDERS & set(row.text)
    return is_faded or (is_short and not lacks_nothing)


def _lies_over(frame: Box, line: Box, em: float) -> bool:
    """A card keeps its distance from the line above. A tray or tooltip that floats over the chat does not."""
    return frame.shared_width(line) > em and line.top < frame.top <= line.bottom + max(2, 0.12 * em)


def _is_stunted(row: StyledRow, usual: _Extent) -> bool:
    """Tall letters that are not tall were cut, even where the edge that cut them cannot be seen."""
    has_tall_letters = any(char.isupper() or char.isdigit() or char in "bdfhkl" for char in row.text)
    return has_tall_letters and row.box.height < 0.72 * usual.above


def _is_sliced_by_frame(row: StyledRow, extent: _Extent, usual: _Extent) -> bool:
    """A box of fixed height cuts its own first or last line."""
    if row.frame is None or row.cell:
        return False
    touches = row.box.bottom >= row.frame.bottom - 1 or row.box.top <= row.frame.top + 1
    return touches and extent.above + extent.below < 0.95 * (usual.above + usual.below)


def _side_flaws(rows: list[StyledRow], panel: Box, em: float) -> list[list[Flaw]]:
    """Where an edge cuts one line, it cuts its neighbours too, though some at a space."""
    # A cut may fall between two letters.
    touch = 1 + 0.18 * em
    left = 0.8 * em if any(row.box.left <= panel.left + touch for row in rows) else touch
    right = 0.8 * em if any(row.box.right >= panel.right - touch for row in rows) else touch
    found = []
    for row in rows:
        is_clipped = row.frame is not None and not row.cell and row.box.right >= row.frame.right - 0.3 * em
        tests: dict[Flaw, bool] = {
            "cut_left": row.box.left <= panel.left + left,
            "cut_right": row.box.right >= panel.right - right or is_clipped,
            "elided": row.text.endswith(("…", "...")),
        }
        found.append([flaw for flaw, holds in tests.items() if holds])
    return found
