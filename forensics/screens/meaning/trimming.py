"""Some chrome shows only in its words: tabs over a terminal, a tray, or a composer with no visible box."""

from forensics.model.source import Box
from forensics.screens.meaning.norm import Norm
from forensics.screens.meaning.style import StyledRow

_MARGIN_EMS = 0.4
_TALLEST_TRAY_EMS = 14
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
    return panel._replace(top=max(tabs, default=panel.top), bottom=min(docked, default=panel.bottom))
