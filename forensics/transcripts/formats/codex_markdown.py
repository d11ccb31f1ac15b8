"""The two Markdown exports of Codex: the app's "copy as Markdown" and the terminal's.

Neither records web results, arguments or times. The app's has no shell output, and its answers' own
blockquotes look like prompts.
"""

import re
from collections.abc import Sequence
from itertools import groupby

from forensics.model.conversation import EventKind, ToolCall
from forensics.transcripts.builder import ConversationBuilder, Format, NumberedLine
from forensics.transcripts.calls import displayed_call
from forensics.transcripts.fences import Fences, outside_fences
from forensics.transcripts.sections import joined, opening, sections
from forensics.transcripts.unread import Signs

_FOLD = re.compile(r"<details><summary>\d+ previous messages?</summary>")
_TITLE = "# Codex conversation"
_ITEM = re.compile(r"\s*[-*+•] ")
_QUOTE = re.compile(r"^> ?")
_HEADINGS: dict[str, EventKind] = {
    "## User": "prompt",
    "## Assistant": "prose",
    "## Plan": "prose",
    "## Reasoning": "reasoning",
    "## Activity": "row",
}
_WEB_ENTRY = re.compile(r"(?:[-*+•] +)?Searched (?:the )?web(?: for (.*))?")
_COMMAND_ENTRY = re.compile(r"(?:(?:[-*+•] +)?Ran|\$) (.+)", re.DOTALL)
_APP_SIGNS = Signs(r"<summary>\d+ previous", r"^[-*+•] +(?:Searched (?:the )?web|Ran$|Ran `)|^for `https?://")
_TERMINAL_SIGNS = Signs(
    r"^# Codex conversation$",
    r"^#+ (?:User|Assistant|Activity)$|^(?:• )?Searched(?: the)?(?: web(?: for\b.*)?)?$|^for https?://\S+$",
)


def _entry_call(entry: str) -> ToolCall | None:
    if web := _WEB_ENTRY.fullmatch(entry):
        label = (web[1] or "").strip("` ")
        # Words after a URL are of another line, which was joined to this one.
        return None if re.match(r"https?://\S+\s", label) else displayed_call(label)
    if command := _COMMAND_ENTRY.fullmatch(entry):
        return ToolCall("exec_command", command=command[1].strip("` "))
    return None


def _add_entry(lines: list[NumberedLine], builder: ConversationBuilder) -> None:
    text = joined(lines).strip()
    call = _entry_call(text) or _entry_call(" ".join(text.split()))
    builder.say_lines("tool_call" if call else "row", lines, calls=(call,) if call else ())


def _entries(rows: list[NumberedLine]) -> list[list[NumberedLine]]:
    """An item of the list goes on up to its closing backtick, or to the next item."""
    entries: list[list[NumberedLine]] = []
    for line in rows:
        is_closed = not entries or entries[-1][-1][1].rstrip().endswith("`")
        if not is_closed and _ITEM.match(entries[-1][0][1]) and not _ITEM.match(line[1]):
            entries[-1].append(line)
        else:
            entries.append([line])
    return entries


def _read_app(lines: Sequence[str], builder: ConversationBuilder) -> None:
    builder.describe(app="Codex")
    for kind, group in groupby(_app_lines(lines), key=lambda pair: pair[0]):
        block = [line for _, line in group]
        if kind == "row":
            for entry in _entries(block):
                _add_entry(entry, builder)
        elif kind:
            builder.say_lines(kind, block)
        else:
            for number, text in block:
                # The fold of a turn follows its prompt. If none was read, the check reports the fold.
                if not _FOLD.search(text) or not builder.events or builder.events[-1].kind == "prompt":
                    builder.consume(number)


def _app_lines(lines: Sequence[str]) -> list[tuple[EventKind | None, NumberedLine]]:
    """Each line's kind, None for the export's own wrapping, and its text without the export's quoting."""
    marked: list[tuple[EventKind | None, NumberedLine]] = []
    # One for each open <details>: True for the fold of earlier messages, False for a group of tool rows.
    folds: list[bool] = []
    fences = Fences()
    for number, line in enumerate(lines, 1):
        text = _QUOTE.sub("", line)
        kind: EventKind | None
        if not folds and fences.holds(line):
            kind, text = "prose", line
        elif text.lstrip("> ").startswith("<details><summary>"):
            kind = None
            folds += [_FOLD.search(text) is not None] * (text.count("<details>") - text.count("</details>"))
        elif folds and text.lstrip("> ").rstrip() == "</details>":
            kind = None
            folds.pop()
        elif folds:
            kind = "prose" if folds[-1] else "row"
        elif line.startswith("# ") and not any(earlier.strip() for earlier in lines[: min(number - 1, 50)]):
            kind = None
        else:
            kind = "prompt" if line.startswith(">") else "prose"
        marked.append((kind, (number, text)))
    return _answers_keep_their_quotes(marked, lines)


def _answers_keep_their_quotes(
    marked: list[tuple[EventKind | None, NumberedLine]], lines: Sequence[str]
) -> list[tuple[EventKind | None, NumberedLine]]:
    """A blockquote that follows a colon in an answer is that answer's quotation, not a prompt."""
    introduced = False
    for index, (kind, (number, text)) in enumerate(marked):
        if kind == "prompt" and introduced:
            marked[index] = ("prose", (number, lines[index]))
        elif text.strip():
            introduced = kind == "prose" and text.rstrip("* ").endswith(":")
    return marked


def _read_terminal(lines: Sequence[str], builder: ConversationBuilder) -> None:
    builder.describe(app="Codex")
    # These headings are common in Markdown that an answer quotes.
    bare = set(outside_fences(lines))

    def heading_at(at: int) -> str | None:
        line = lines[at].rstrip()
        return line if at in bare and (line in _HEADINGS or line == _TITLE) else None

    for heading, body in sections(lines, heading_at, builder):
        if heading == "## Activity":
            _read_activity([(number, text.removeprefix("    ")) for number, text in body], builder)
        elif heading in _HEADINGS:
            builder.say_lines(_HEADINGS[heading], body)


def _read_activity(body: list[NumberedLine], builder: ConversationBuilder) -> None:
    for is_call, group in groupby(body, key=lambda line: _entry_call(line[1].rstrip()) is not None):
        if is_call:
            for line in group:
                _add_entry([line], builder)
        else:
            builder.say_lines("tool_output", list(group))


APP_MARKDOWN = Format(
    "codex-app-markdown", lambda lines: any(map(_FOLD.match, lines)), _read_app, signs=_APP_SIGNS
)
TERMINAL_MARKDOWN = Format(
    "codex-terminal-markdown",
    lambda lines: _TITLE in opening(lines, 3),
    _read_terminal,
    signs=_TERMINAL_SIGNS,
)
