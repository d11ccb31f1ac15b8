"""Tells prompts, prose, tool rows, tool output and timers apart by their look, or leaves it open."""

from itertools import groupby
from typing import NamedTuple

from forensics.model.screen import LIST_MARKER, Role
from forensics.model.source import Box
from forensics.screens.meaning.norm import DATA, Norm, follows_closely
from forensics.screens.meaning.style import StyledRow
from forensics.screens.meaning.terminal_roles import terminal_roles

_MOST_LABEL_WORDS = 6
_FEWEST_WRAPPED_WORDS = 8
_BUBBLE_INSET_EMS = 1.8
_RIGHT_MARGIN_EMS = 1.5
_INDENT_EMS = 0.5
_WIDE_BOX_SHARE = 0.8
_DIM_ROWS_SHARE = 1 / 3
# No list is indented by this much of the column.
_FAR_RIGHT_SHARE = 0.3


class _Above(NamedTuple):
    row: StyledRow
    role: Role | None


def assign_roles(rows: list[StyledRow], norm: Norm) -> list[Role | None]:
    roles = terminal_roles(rows, norm) if norm.is_terminal else _window_roles(rows, norm)
    # Bubbles, code blocks and a table's header may have any colour.
    return [
        None if norm.is_inverted(row) and not (role == "prompt" or row.is_monospace or row.cell) else role
        for row, role in zip(rows, roles, strict=True)
    ]


def _window_roles(rows: list[StyledRow], norm: Norm) -> list[Role | None]:
    roles: list[Role | None] = []
    for frame, members in groupby(rows, key=lambda row: None if row.cell else row.outer_frame):
        for group in [list(members)] if frame else [[row] for row in members]:
            above = _Above(rows[len(roles) - 1], roles[-1]) if roles else None
            if frame:
                roles += _framed_roles(group, frame, above, norm)
            else:
                is_near = above is not None and follows_closely(above.row, group[0], norm.em)
                roles.append(_bare_role(group[0], above if is_near else None, norm))
    return roles


def _bare_role(row: StyledRow, above: _Above | None, norm: Norm) -> Role | None:
    """`above` is the row before, if this one could be its next line."""
    text = row.text
    # A sentence can be mostly a link or dim code. A row can have a bright verb.
    is_dim = norm.is_dim(row) and not (norm.begins_bright(row) and not norm.labels.find("action", text))
    has_icon = row.marker in ("icon", "caret")
    wraps = above is not None and above.role == "prose" and not has_icon
    if row.cell:
        return None if is_dim else "prose"
    if is_dim or not wraps:
        if norm.labels.timer_seconds(row.lead, is_dim=is_dim) is not None:
            return "timer"
        if norm.labels.find("row", text):
            return "row"
    if is_dim:
        return _dim_role(row, None if has_icon else above, norm)
    is_sentence = text.endswith((".", ":"))
    if (has_icon or row.marker == "emoji") and norm.labels.find("tool_verb", text) and not is_sentence:
        return "row"
    if has_icon and not is_sentence and norm.labels.find("action", text) and above is None:
        return None
    if row.is_monospace and above and above.role in (None, "row", "tool_output"):
        return None
    is_far_right = row.start > norm.column.left + _FAR_RIGHT_SHARE * norm.column.width
    # Perhaps a prompt whose bubble is too pale to be seen.
    return None if is_far_right and not wraps else "prose"


def _dim_role(row: StyledRow, above: _Above | None, norm: Norm) -> Role | None:
    """Rows are dim, but so are reasoning, quotations and a line that fades out."""
    text = row.text
    if above and above.role in (None, "prose") and row.marker is None and _is_full(above.row):
        return None
    if DATA.search(text) or row.is_monospace or (above and above.role == "tool_output"):
        return "tool_output" if above is None or above.role in ("row", "tool_output") else None
    is_label = len(text) > 2 and len(row.words) <= _MOST_LABEL_WORDS and not text.endswith((".", ":"))
    continues = above is not None and above.role == "row" and _is_full(above.row)
    return (
        "row"
        if is_label or continues or row.marker in ("icon", "caret") or norm.labels.find("action", text)
        else None
    )


def _is_full(row: StyledRow) -> bool:
    return len(row.words) >= _FEWEST_WRAPPED_WORDS and not row.text.endswith(("…", "..."))


def _framed_roles(rows: list[StyledRow], frame: Box, above: _Above | None, norm: Norm) -> list[Role | None]:
    em, column, first = norm.em, norm.column, rows[0]
    dim = [norm.is_dim(row) for row in rows]
    is_code = any(row.is_monospace for row in rows) and all(row.is_monospace is not False for row in rows)
    is_bubble = (
        frame.left > column.left + _BUBBLE_INSET_EMS * em
        and frame.right > column.right - _RIGHT_MARGIN_EMS * em
    )
    is_far_right = frame.left > column.left + _FAR_RIGHT_SHARE * column.width
    if is_bubble and not all(dim) and (is_far_right or not is_code):
        return ["prompt"] * len(rows)
    follows_tool = above is not None and above.role in ("row", "tool_output")
    if above and norm.labels.find("language", above.row.text):
        return ["prose"] * len(rows)
    if norm.labels.find("language", first.text) and (dim[0] or len(rows) > 1) and not follows_tool:
        return ["row" if row is first else "prose" for row in rows]
    has_label = any(norm.labels.is_row(row.lead) for row in rows) or (
        norm.labels.find("action", first.text) is not None
        and not first.is_monospace
        and (dim[0] or (first.marker is not None and norm.labels.find("tool_verb", first.text) is not None))
    )
    has_code = any(row.is_monospace for row in rows)
    if has_label or (has_code and follows_tool):
        return _card_roles(rows, norm)
    if dim[0] or sum(dim) > _DIM_ROWS_SHARE * len(rows):
        return _dim_card_roles(rows, dim, above, norm)
    follows_prose = above is not None and above.role == "prose"
    is_wide = frame.width > _WIDE_BOX_SHARE * column.width
    if has_code or (follows_prose and is_wide and frame.left > column.left + _INDENT_EMS * em):
        return ["prose" if follows_prose else None] * len(rows)
    if is_wide and any(row.is_monospace is False for row in rows):
        return ["prompt"] * len(rows)
    return ["prose" if follows_prose and is_wide else None] * len(rows)


def _card_roles(rows: list[StyledRow], norm: Norm) -> list[Role | None]:
    roles: list[Role | None] = []
    for row in rows:
        runs_on = row.is_monospace is None and roles[-1:] == ["tool_output"] and row.marker is None
        is_output = row.is_monospace or runs_on or DATA.search(row.text)
        is_label = not is_output or norm.labels.has("row", row.text)
        roles.append("timer" if norm.labels.has("timer", row.lead) else "row" if is_label else "tool_output")
    return roles


def _dim_card_roles(
    rows: list[StyledRow], dim: list[bool], above: _Above | None, norm: Norm
) -> list[Role | None]:
    """Apps dim a tool's output evenly. An answer's code has dim comments, colours, and prose before it."""
    follows_prose = above is not None and above.role == "prose"
    is_introduced = follows_prose and above is not None and above.row.text.endswith(":")
    has_heading = dim[0] and not rows[0].is_monospace and len(rows[0].words) <= 2 and len(rows) > 1
    if follows_prose and has_heading and not any(dim[1:]):
        return ["row" if row is rows[0] else "prose" for row in rows]
    if all(dim):
        return [None] * len(rows) if is_introduced else _card_roles(rows, norm)
    is_code = all(row.is_monospace is not False for row in rows)
    if is_code and (is_introduced or (follows_prose and any(map(norm.is_coloured, rows)))):
        return ["prose"] * len(rows)
    return _card_roles(rows, norm) if rows[0].marker == "icon" else [None] * len(rows)


def number_blocks(rows: list[StyledRow], roles: list[Role | None], em: float) -> list[int]:
    """The lines of one paragraph, list item, box or cell get one number."""
    blocks: list[int] = []
    for index, (row, role) in enumerate(zip(rows, roles, strict=True)):
        above = rows[index - 1]
        if not index or role != roles[index - 1] or row.cell != above.cell or role == "timer":
            joins = False
        elif row.cell or (row.frame and role != "row"):
            joins = row.frame == above.frame or row.cell is not None
        elif role == "row":
            joins = _is_full(above) and row.marker is None and follows_closely(above, row, em)
        else:
            joins = follows_closely(above, row, em) and not LIST_MARKER.match(row.text)
        blocks.append((blocks[-1] if blocks else 0) + (not joins))
    return blocks
