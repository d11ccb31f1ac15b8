"""Names what keeps a line from being whole: what the reader found hidden, and a side that cuts it."""

from forensics.model.screen import Flaw
from forensics.model.source import Box
from forensics.screens.meaning.style import StyledRow

# A cut may fall between two letters, or in a space.
_LETTER_GAP_EMS = 0.18
_SPACE_EMS = 0.8
_CLIPPED_EMS = 0.3


def flaws_of(rows: list[StyledRow], panel: Box, em: float) -> list[tuple[Flaw, ...]]:
    """A side that cuts one line cuts the others too, some at a space."""
    touch = 1 + _LETTER_GAP_EMS * em
    left = (
        _SPACE_EMS * em
        if any(row.box.left <= panel.left + touch and not row.marker for row in rows)
        else touch
    )
    right = _SPACE_EMS * em if any(row.box.right >= panel.right - touch for row in rows) else touch
    found = []
    for row in rows:
        tests: dict[Flaw, bool] = {
            **{word.hidden: True for word in row.words if word.hidden},
            "cut_left": row.box.left <= panel.left + left,
            "cut_right": row.box.right >= panel.right - right
            or _is_clipped(row.box, None if row.cell else row.frame, em),
            "elided": row.text.endswith(("…", "...")),
        }
        found.append(tuple(flaw for flaw, holds in tests.items() if holds))
    return found


def _is_clipped(line: Box, frame: Box | None, em: float) -> bool:
    return frame is not None and line.right >= frame.right - _CLIPPED_EMS * em
