"""Roles in a terminal, where all text has one font. Markers at the margin and indentation tell them apart."""

import re
from collections.abc import Iterator

from forensics.model.screen import Role
from forensics.screens.meaning.norm import DATA, Norm, follows_closely
from forensics.screens.meaning.style import StyledRow

_CALL = re.compile(r"\W*(?:[\w.]+|[A-Z]\w+ [A-Z]\w+|.*\(MCP\))\(.*[)…]", re.DOTALL)
_COMMAND_LIKE = re.compile(r"^\W*\w+(?: \S*[/.]\w| \S+ -{1,2}\w|$)|…$|\.\.\.$")
_SHELL_LINE = re.compile(r"\W*(?:Ran|Running) (?!(?:the|a|an|all|into|it|both|\d+) )[a-z./]")
_CHOSEN = re.compile(r"[>›❯] ?\d\. ")
_MARGIN_EMS = 0.5
# A message hangs two characters in from its marker, and a tool's output four or more.
_OUTPUT_INDENT_EMS = 2.1
_BAND_SHARE = 0.8
_MOST_LABEL_WORDS = 6


def terminal_roles(rows: list[StyledRow], norm: Norm) -> list[Role | None]:
    margin = min(row.start for row in rows)
    roles: list[Role | None] = []
    # While a tool's output goes on, the place where its lines begin.
    output_left: int | None = None
    for paragraph in _paragraphs(rows, margin, norm):
        first = paragraph[0]
        if output_left is not None and first.start >= output_left - _MARGIN_EMS * norm.em:
            roles += [_timer(row, norm) or "tool_output" for row in paragraph]
            continue
        corner = _output_start(paragraph, margin, norm)
        head, output = paragraph[:corner], paragraph[corner:]
        role = (
            _head_role(head, roles[-1] if roles else "tool_output", margin, norm, bool(output))
            if head
            else None
        )
        if role == "prompt" and first.text.startswith(">") and not first.frame and not norm.is_dim(first):
            # Some agents begin their own messages with it. Those that do have no dots.
            role = "prompt" if any(row.marker in ("bullet", "icon") for row in rows) else None
        roles += [_timer(row, norm) or _line_role(row, role, first, norm) for row in head]
        roles += ["tool_output"] * len(output)
        output_left = _text_left(output[0]) if output else None
    menu = _menu_start(rows, margin, norm)
    return [role if at < menu else "row" for at, role in enumerate(roles)]


def _menu_start(rows: list[StyledRow], margin: int, norm: Norm) -> int:
    """Where a question of the app begins. It comes last, and a caret points at one of its choices."""
    marked = [at for at, row in enumerate(rows) if _is_marked(row, margin, norm)]
    if not marked or not _CHOSEN.match(rows[marked[-1]].text):
        return len(rows)
    # Unlike a message, its heading does not hang in from a marker.
    after = marked[-2] + 1 if len(marked) > 1 else marked[-1]
    return next(at for at in range(after, len(rows)) if rows[at].start < margin + norm.em)


def _paragraphs(rows: list[StyledRow], margin: int, norm: Norm) -> Iterator[list[StyledRow]]:
    paragraph = rows[:1]
    for row in rows[1:]:
        above = paragraph[-1]
        shares_band = row.frame is not None and row.outer_frame == above.outer_frame and not row.cell
        if _is_marked(row, margin, norm) or not (shares_band or follows_closely(above, row, norm.em)):
            yield paragraph
            paragraph = []
        paragraph.append(row)
    yield paragraph


def _is_marked(row: StyledRow, margin: int, norm: Norm) -> bool:
    return row.marker is not None and row.start < margin + _MARGIN_EMS * norm.em


def _output_start(paragraph: list[StyledRow], margin: int, norm: Norm) -> int:
    """The index of the row that a tool's output begins in, or else the paragraph's length."""
    firsts = [row.words[0].text for row in paragraph]
    # A file tree's branches are longer, or fork.
    if "└" in firsts and not any(word.startswith("├") for word in firsts):
        return firsts.index("└")
    head = paragraph[0]
    if (
        head.start < margin + _MARGIN_EMS * norm.em
        and head.marker not in ("caret", "bar")
        and not norm.is_dim(head)
    ):
        # The corner may be too faint to see.
        for index, row in enumerate(paragraph[1:], 1):
            above = "\n".join(each.text for each in paragraph[:index])
            is_hung = row.start > margin + _OUTPUT_INDENT_EMS * norm.em
            is_title = (
                index == 1 and head.marker and len(head.words) <= _MOST_LABEL_WORDS and norm.is_dim(row)
            )
            if is_title or (is_hung and _CALL.fullmatch(above)):
                return index
    return len(paragraph)


def _text_left(row: StyledRow) -> int:
    return next((word.box.left for word in row.words if word.text != "└"), row.box.left)


def _timer(row: StyledRow, norm: Norm) -> Role | None:
    return "timer" if not row.cell and norm.labels.timer_seconds(row.lead) is not None else None


def _head_role(
    rows: list[StyledRow], previous: Role | None, margin: int, norm: Norm, has_output: bool
) -> Role | None:
    first, text = rows[0], "\n".join(row.text for row in rows)
    is_marked = _is_marked(first, margin, norm)
    is_indented = first.start > margin + _OUTPUT_INDENT_EMS * norm.em
    is_sentence = text.endswith((".", ":", "?", "!")) and not text.endswith("...")
    if first.cell:
        return "prose"
    in_band = first.outer_frame is not None and first.outer_frame.width > _BAND_SHARE * norm.column.width
    if (is_marked and first.marker in ("caret", "bar")) or (in_band and not is_indented):
        return "prompt"
    if first.frame:
        return None
    is_call = _CALL.fullmatch(text) or _SHELL_LINE.match(text) or norm.labels.find("row", first.text)
    is_deed = norm.labels.find("action", text) and _COMMAND_LIKE.search(first.text)
    is_flush = first.start < margin + norm.em
    if not is_sentence and (is_flush and (has_output or is_call or is_deed)):
        return "row"
    if 2 * sum(map(norm.is_dim, rows)) > len(rows):
        return _dim_role(rows, text, norm, is_indented=is_indented and previous in ("row", "tool_output"))
    if is_marked:
        # A tick or a cross stands before the app's own notices.
        return None if first.marker == "icon" and len(rows) == 1 and not is_sentence else "prose"
    # Its marker is scrolled away, or it goes on from the paragraph before.
    return "prose" if previous == "prose" or not (is_indented or has_output) else None


def _dim_role(rows: list[StyledRow], text: str, norm: Norm, *, is_indented: bool) -> Role | None:
    """Reasoning, tips and banners are dim as well."""
    if is_indented or DATA.search(text):
        return "tool_output"
    is_label = (
        len(rows[0].words) <= _MOST_LABEL_WORDS
        or norm.labels.find("action", text)
        or norm.labels.find("row", text)
    )
    return "row" if len(rows) == 1 and is_label else None


def _line_role(row: StyledRow, role: Role | None, first: StyledRow, norm: Norm) -> Role | None:
    """Under a bright call, dim lines are its output even where no corner is drawn."""
    return "tool_output" if role == "row" and norm.is_dim(row) and not norm.is_dim(first) else role
