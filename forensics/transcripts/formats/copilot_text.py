"""What GitHub Copilot Chat's "Copy All" gives, and its "Copy" of one answer.

Neither records results, times or the model. Rows are unmarked, so they are known only by their English
wording. A fetch of several pages names none, and a sub-agent's description looks like prose.
"""

import re
from collections.abc import Sequence

from forensics.model.conversation import ToolCall
from forensics.transcripts.builder import ConversationBuilder, Format, NumberedLine
from forensics.transcripts.sections import numbered, opening, outside_fences, paragraph_end

_AGENT = "GitHub Copilot: "
_FETCH = "fetch_webpage"
_FILE = r"\[[^\]]*\]\(\w[\w+.-]*:"
_CALLS = {
    "run_in_terminal": re.compile(r"Ran terminal command: +(?P<command>.*)"),
    _FETCH: re.compile(
        r"Fetch(?:ed|ing) (?:\[[^\]]*\]\((?P<link>https?://\S+)\)"
        r"|<?(?P<url>https?://[^\s>]+)>?|\d+ resources)"
    ),
    "read_file": re.compile(rf"Read {_FILE}.*"),
    "get_changed_files": re.compile(rf"Read changed files(?: in {_FILE}.*)?"),
    "create_file": re.compile(rf"Created {_FILE}\S*"),
    "replace_string_in_file": re.compile(rf"Replac(?:ing|ed) \d+ lines? with \d+ lines? in {_FILE}\S*"),
    "get_errors": re.compile(rf"Checked (?:workspace|{_FILE}.*), (?:no|\d+) problems? found"),
    "search": re.compile(r'Searched (?:for (?:files|regex|text) |codebase for |\S+/\S+ for ").*'),
    "open_simple_browser": re.compile(r"Opened Simple Browser at (?P<url>\S+)"),
    "tool": re.compile(r'Using "(?P<name>[^"]+)"'),
}
_ROW = re.compile(
    r"Created \d+ todos?|(?:Updated|Read) todo list|(?:Starting|Completed): \*.+\* \(\d+/\d+\)"
    r"|Checked background terminal output|Discovering tests\.\.\.|\d+/\d+ tests passed \(.*\)"
    r"|Summarized conversation history|Compacted conversation|Optimizing tool selection\.\.\."
)
_SUMMARY_ROW = "Summarized conversation history"
_LAST_ROW = "Made changes."
_FETCH_ROW = 'Using "Fetch Web Page"'
# Nobody writes these in a note of their own.
_SIGNATURE = re.compile(
    rf"(?:{_AGENT})?(?:(?:Read|Created) \[\]\(\w|Ran terminal command: "
    rf"|Completed with input: \{{|{_FETCH_ROW}"
    r"|Fetched \d+ resources\s*$|Searched for (?:files matching|regex|text) `|Created \d+ todos\s*$)"
)


def _is_chat(lines: Sequence[str]) -> bool:
    return any(line.startswith(_AGENT) and not lines[at - 1].strip() for at, line in enumerate(lines) if at)


def _is_answer(lines: Sequence[str]) -> bool:
    if not any(map(_SIGNATURE.match, lines)) or any(line.startswith("Prompt:") for line in lines[:12]):
        return False
    return any(_SIGNATURE.match(lines[at]) for at in outside_fences(lines))


def _read_chat(lines: Sequence[str], builder: ConversationBuilder) -> None:
    builder.describe(app="GitHub Copilot")
    named = re.match(r"[^\s:]+: ", opening(lines, 1)[0] if opening(lines, 1) else "")
    user = named[0] if named else "User: "
    turns: list[tuple[str, list[NumberedLine]]] = [(user, [])]
    for at, line in enumerate(lines):
        starts_paragraph = at == 0 or not lines[at - 1].strip()
        speaker = next((name for name in (_AGENT, user) if starts_paragraph and line.startswith(name)), "")
        if speaker:
            turns.append((speaker, []))
        turns[-1][1].append((at + 1, line.removeprefix(speaker)))
    for speaker, body in turns:
        if speaker == _AGENT:
            _read_answer(body, builder)
        else:
            builder.say_lines("prompt", body)
    # The editor may speak another language.
    builder.records_calls = any(event.calls for event in builder.events)


def _read_one_answer(lines: Sequence[str], builder: ConversationBuilder) -> None:
    builder.describe(app="GitHub Copilot")
    _read_answer([(number, text.removeprefix(_AGENT)) for number, text in numbered(lines)], builder)


def _read_answer(body: list[NumberedLine], builder: ConversationBuilder) -> None:
    texts, start = [text.rstrip() for _, text in body], 0
    for at in outside_fences(texts):
        if at < start or not texts[at]:
            continue
        call, end = _row_at(texts, at)
        if end > at:
            builder.say_lines("prose", body[start:at])
            builder.say_lines("tool_call" if call else "row", body[at:end], calls=(call,) if call else ())
            start = end
        elif texts[at].startswith(_SUMMARY_ROW) and texts[at][len(_SUMMARY_ROW)].isupper():
            # The copy runs this row into the words after it.
            builder.say_lines("prose", body[start:at])
            builder.say_lines("row", [(body[at][0], _SUMMARY_ROW)])
            body[at], start = (body[at][0], texts[at].removeprefix(_SUMMARY_ROW)), at
    builder.say_lines("prose", body[start:])


def _row_at(texts: list[str], at: int) -> tuple[ToolCall | None, int]:
    """The call that line `at` shows, if any, and the line after its row. That is `at` if it is no row."""
    line, following = texts[at], texts[at + 1] if at + 1 < len(texts) else ""
    if following.startswith("Completed with input:"):
        return ToolCall(line.removeprefix("Ran ")), paragraph_end(texts, at)
    if line == _FETCH_ROW:
        # The next row, if there is one, names the page of this same call.
        has_page = any(map(_CALLS[_FETCH].fullmatch, _after_fetch_rows(texts, at)))
        return None if has_page else ToolCall(_FETCH, "open"), at + 1
    for name, row in _CALLS.items():
        if found := row.fullmatch(line):
            fields = found.groupdict()
            end = paragraph_end(texts, at) if "command" in fields else at + 1
            command = "\n".join([fields["command"], *texts[at + 1 : end]]) if "command" in fields else None
            action = "open" if name == _FETCH else None
            url = fields.get("url") or fields.get("link")
            return ToolCall(fields.get("name", name), action, url, command=command), end
    is_row = _ROW.fullmatch(line) or (line == _LAST_ROW and not any(texts[at + 1 :]))
    if following == "[object Object]":
        return None, at + 2
    return None, at + bool(is_row and not following and not (at and texts[at - 1].strip("`")))


def _after_fetch_rows(texts: list[str], at: int) -> list[str]:
    return [line for line in texts[at : at + 40] if line and line != _FETCH_ROW][:1]


COPILOT_TEXT = Format("copilot-text", _is_chat, _read_chat)
COPILOT_ANSWER = Format("copilot-answer", _is_answer, _read_one_answer)
