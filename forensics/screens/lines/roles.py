"""Tells prompts, prose, tool rows, tool output and timers apart by their look, and groups them in blocks."""

import re
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from forensics.model.screen import Role
from forensics.model.source import Box
from forensics.screens import labels
from forensics.screens.lines.style import StyledRow

# Rows and timers have at most about 0.65 of the contrast of prose, and thin prose at least 0.8.
_DIM = 0.72
# Where a capture holds no prose to compare with, this is the least that prose has in any theme.
_DIMMEST_PROSE = 135
_COMMAND_LIKE = re.compile(r"^\W*\w+(?:\(| \S*[/.]\w| \S+ -{1,2}\w|$)|…$|\.\.\.$")
_DATA = re.compile(r"""[{\[]\s*"|":\s*["\d\[{]|^\$ |^└""")


@dataclass(frozen=True)
class _Norm:
    """What prose looks like in this screenshot."""

    strength: float
    tint: tuple[float, float]
    is_terminal: bool
    column: Box
    em: float

    def is_dim(self, row: StyledRow) -> bool:
        # A link is darker than prose too, but by its hue.
        is_link = max(abs(own - usual) for own, usual in zip(_tint(row), self.tint, strict=True)) > 45
        return row.strength < _DIM * self.strength and not is_link


def _tint(row: StyledRow) -> tuple[float, float]:
    red, green, blue = row.colour
    return red - green, blue - green


def _norm(rows: list[StyledRow], panel: Box, em: float) -> _Norm:
    weighted = sorted(
        (row for row in rows for _ in range(min(len(row.words), 8))), key=lambda row: row.strength
    )
    usual = weighted[int(0.88 * (len(weighted) - 1))]
    bare = [row.is_monospace for row in rows if not row.frame and row.is_monospace is not None]
    column = rows[0].box.union(*(row.outer_frame or row.box for row in rows)).clipped(panel)
    is_terminal = len(bare) >= 3 and float(np.mean(bare)) > 0.85
    return _Norm(max(usual.strength, _DIMMEST_PROSE), _tint(usual), is_terminal, column, em)


def assign_roles(rows: list[StyledRow], panel: Box, em: float) -> list[Role]:
    if not rows:
        return []
    norm = _norm(rows, panel, em)
    roles: list[Role] = []
    for frame, members in groupby(rows, key=lambda row: None if row.cell else row.outer_frame):
        group = list(members)
        if frame:
            roles += _framed_roles(group, frame, roles[-1] if roles else None, norm)
            continue
        for row in group:
            previous = (rows[len(roles) - 1], roles[-1]) if roles else None
            roles.append(_bare_role(row, previous, norm))
    return roles


def _bare_role(row: StyledRow, previous: tuple[StyledRow, Role] | None, norm: _Norm) -> Role:
    is_dim = norm.is_dim(row)
    runs_on = previous is not None and _follows_closely(previous[0], row, norm.em)
    wraps = runs_on and previous is not None and previous[1] == "prose"
    if labels.timer_seconds(row.text) is not None and not row.cell and (is_dim or not wraps):
        return "timer"
    if labels.ROW.fullmatch(row.text) and not row.cell and (is_dim or not wraps or row.has_leading_icon):
        return "row"
    if is_dim:
        continues = runs_on and previous is not None and previous[1] == "tool_output"
        is_output = _DATA.search(row.text) or continues or (row.is_monospace and not norm.is_terminal)
        return "tool_output" if is_output or (norm.is_terminal and runs_on) else "row"
    if row.cell:
        return "prose"
    # A terminal draws its rows as bright as prose, behind the same bullet.
    is_flush = row.box.left < norm.column.left + norm.em
    if norm.is_terminal and is_flush and labels.DEED.match(row.text) and _COMMAND_LIKE.search(row.text):
        return "row"
    if row.has_leading_icon and len(row.words) <= 5 and not wraps and not row.text.endswith((".", ":")):
        return "row"
    return "prose"


def _framed_roles(rows: list[StyledRow], frame: Box, previous: Role | None, norm: _Norm) -> list[Role]:
    em, column = norm.em, norm.column
    dim = [norm.is_dim(row) for row in rows]
    is_mono = any(row.is_monospace for row in rows) and not norm.is_terminal
    has_label = any(labels.ROW.fullmatch(row.text) for row in rows)
    is_bubble = frame.left > column.left + 1.8 * em and frame.right > column.right - 1.5 * em
    if is_bubble and not all(dim) and not (is_mono and all(row.is_monospace is not False for row in rows)):
        return ["prompt"] * len(rows)
    # A code block's language label is dim too.
    is_labelled_code = (
        len(rows) > 1 and dim[0] and len(rows[0].words) <= 2 and not has_label and not any(dim[1:])
    )
    if is_labelled_code and previous == "prose":
        return ["row" if row is rows[0] else "prose" for row in rows]
    if has_label or sum(dim) > len(rows) / 3 or dim[0] or (is_mono and previous in ("row", "tool_output")):
        return ["tool_output" if row.is_monospace or _DATA.search(row.text) else "row" for row in rows]
    is_code = is_mono or (previous == "prose" and frame.left > column.left + 0.5 * em and not is_bubble)
    is_box = frame.width > 0.8 * column.width and any(
        row.is_monospace is False or norm.is_terminal for row in rows
    )
    return ["prompt" if is_box and not is_code else "prose"] * len(rows)


def _follows_closely(above: StyledRow, row: StyledRow, em: float) -> bool:
    return 0 < row.box.middle_y - above.box.middle_y < 1.9 * em and row.frame == above.frame


def number_blocks(rows: list[StyledRow], roles: list[Role], em: float) -> list[int]:
    """The lines of one paragraph, list item, box or cell get one number."""
    blocks: list[int] = []
    for index, (row, role) in enumerate(zip(rows, roles, strict=True)):
        above = rows[index - 1]
        if not index or role != roles[index - 1] or row.cell != above.cell or role == "timer":
            joins = False
        elif row.cell or (row.frame and role != "row"):
            joins = row.frame == above.frame or row.cell is not None
        elif role == "row":
            is_wrapped = len(above.words) > 7 and not above.text.endswith(("…", "..."))
            joins = is_wrapped and not row.has_leading_icon and _follows_closely(above, row, em)
        else:
            joins = _follows_closely(above, row, em) and not labels.LIST_MARKER.match(row.text)
        blocks.append((blocks[-1] if blocks else 0) + (not joins))
    return blocks
