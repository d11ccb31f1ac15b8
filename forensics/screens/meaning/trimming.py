"""Some chrome shows only in its words: tabs over a terminal, a tray, or a composer with no visible box."""

from collections.abc import Iterator
from itertools import takewhile

from forensics.model.source import Box
from forensics.screens.meaning.norm import Norm
from forensics.screens.meaning.style import StyledRow

_MARGIN_EMS = 0.4
_TALLEST_TRAY_EMS = 14
_TOUCHING_EMS = 1.5
_SAME_GROUND_LEVELS = 3
# Under a composer's hint there are only its controls.
_MOST_ROWS_OF_CONTROLS = 3


def trimmed(panel: Box, rows: list[StyledRow], norm: Norm) -> Box:
    margin = round(_MARGIN_EMS * norm.em)
    tabs = [
        row.box.bottom + margin
        for row in rows[:-1]
        if norm.labels.has("tabs", row.text) and not row.is_monospace
    ]
    docked = [
        row.box.top - margin
        for at, row in enumerate(rows[1:], 1)
        if norm.is_dim(row) and row.box.top > panel.bottom - _TALLEST_TRAY_EMS * norm.em
        if norm.labels.has("tray", row.text)
        or (len(rows) - at <= _MOST_ROWS_OF_CONTROLS and norm.labels.has("placeholder", row.text))
    ]
    docked += _tray_tops(panel, rows, norm)
    return panel._replace(top=max(tabs, default=panel.top), bottom=min(docked, default=panel.bottom))


def _tray_tops(panel: Box, rows: list[StyledRow], norm: Norm) -> Iterator[int]:
    """Boxes that are stacked on the pane's lower edge are trays, if one of them is worded like a tray."""
    stack = list(takewhile(lambda row: (row.outer_frame or row.cell) and not row.is_monospace, rows[:0:-1]))
    if not stack or (stack[0].outer_frame or stack[0].box).bottom < panel.bottom - _TOUCHING_EMS * norm.em:
        return
    for at in (at for at, row in enumerate(stack) if norm.labels.has("tray", row.text)):
        # Trays share one colour, which tells them from a card or a table that is scrolled against them.
        is_alike = [abs(row.ground - stack[at].ground) <= _SAME_GROUND_LEVELS for row in stack[at:]]
        top = stack[at + [*is_alike, False].index(False) - 1]
        yield top.outer_frame.top if top.outer_frame else top.box.top - round(_MARGIN_EMS * norm.em)
