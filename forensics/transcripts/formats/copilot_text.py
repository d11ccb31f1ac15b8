"""What GitHub Copilot Chat's "Copy All" gives, and its "Copy" of one answer.

Neither records results, times or the model. Rows are unmarked, so they are known only by their English
wording. A fetch of several pages names none, and a sub-agent's description looks like prose.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile

from forensics.model.conversation import ToolCall
from forensics.transcripts.builder import ConversationBuilder, Format, NumberedLine
from forensics.transcripts.fences import outside_fences
from forensics.transcripts.sections import numbered, opening, paragraph_end, unescaped
from forensics.transcripts.unread import Signs

_AGENT = "GitHub Copilot: "
_FETCH = "fetch_webpage"
_FILE = r"\[[^\]]*\]\(\w[\w+.-]*:"
_CALLS = {
    "run_in_terminal": re.compile(r"Ran terminal command: +(?P<command>.*)"),
    _FETCH: re.compile(
        r"Fetch(?:ed|ing) (?:\[[^\]]*\]\((?P<link>https?://\S+)\)"
        r"|<?(?P<url>https?://[^\s>]+)>?|(?P<pages>[1-9]\d{0,2}) resources)"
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
# The copy runs these into the words before and after them.
_PROGRESS = (
    r"Optimizing tool selection(?:\.\.\.|…)|(?:Summariz|Compact)ed conversation(?: history)?+"
    r"|(?:Summariz|Compact)ing conversation(?: history)?(?:\.\.\.|…)"
)
_QUOTE_MARK = r"""["'“”‘’`*_()]"""
_GLUED_ROW = re.compile(
    # Not between quote marks, and not where a sentence goes on from it.
    rf"(?!(?<={_QUOTE_MARK})(?:{_PROGRESS}){_QUOTE_MARK})({_PROGRESS})(?<!\w(?=[a-z,.;:?!]))(?! [a-z(])"
)
_ROW = re.compile(
    r"Created \d+ todos?|(?:Updated|Read) todo list|(?:Starting|Completed): [*_].+[*_] \(\d+/\d+\)"
    r"|Checked (?:background )?terminal output|Discovering tests\.\.\.|\d+/\d+ tests passed \(.*\)"
)
# Other agents' turns, which the copy leaves empty.
_EMPTY_TURNS = ("Copilot CLI:", "Cloud:")
_LAST_ROW = "Made changes."
_FETCH_ROW = 'Using "Fetch Web Page"'
# Nobody writes these in a note of their own.
_SIGNATURE = re.compile(
    rf"(?:{_AGENT})?(?:(?:Read|Created) \[\]\(\w|Ran terminal command: "
    rf"|Completed with input: \{{|{_FETCH_ROW}"
    r"|Fetched \d+ resources\s*$|Searched for (?:files matching|regex|text) `|Created \d+ todos\s*$)"
    rf"|(?:{_PROGRESS})(?<=\.)"
)
_SIGNS = Signs(
    distinct=rf"^(?:[#*_ ]*GitHub Copilot[*_]*:)?[-*_+ ]*(?:{_FETCH_ROW}|Read \[\]\(file:"
    r"|Ran terminal command: |Fetched \d+ resources[*_.]*$)|^[#*_ ]*GitHub Copilot[*_]*:[*_]* Fetched ",
    common=r"^[#*_ ]*GitHub(?: Copilot[*_]*:|$)|^[-*_+ ]*(?:Ran terminal(?: command:|$)|Using \"Fetch"
    r"|Fetch(?:ed|ing)(?: \d+| [<\[`]?https?://\S+)?[*_.]*$)"
    r"|^(?:(?:Read|Created|Replacing|Checked) [\w ]{0,40})?\[\]\(file:|\S Completed with input:",
)


def _is_chat(lines: Sequence[str]) -> bool:
    return any(_is_agents(line) and not lines[at - 1].strip() for at, line in enumerate(lines) if at)


def _is_agents(line: str) -> bool:
    """An editor may have dropped the space at a line's end."""
    return line.startswith(_AGENT) or line == _AGENT.rstrip()


def _is_answer(lines: Sequence[str]) -> bool:
    if not any(map(_SIGNATURE.match, lines)) or any(line.startswith("Prompt:") for line in lines[:12]):
        return False
    return any(_SIGNATURE.match(lines[at]) for at in outside_fences(lines))


def _read_chat(lines: Sequence[str], builder: ConversationBuilder) -> None:
    builder.describe(app="GitHub Copilot")
    before = takewhile(lambda line: not _is_agents(line), lines)
    user = next((named[0] for line in before if (named := re.match(r"[^\s:]+: ", line))), "User: ")
    turns: list[tuple[str, list[NumberedLine]]] = [(user, [])]
    for at, line in enumerate(lines):
        speaker = _speaker_at(lines, at, user) if at == 0 or not lines[at - 1].strip() else ""
        if speaker:
            line = line[len(speaker) :]
            builder.consume(at + 1, line)
            if speaker == turns[-1][0] == _AGENT:
                # The prompt between the two answers was taken for part of the first.
                builder.unread(builder.source(at + 1))
            turns.append((speaker, []))
        turns[-1][1].append((at + 1, line))
    for speaker, body in turns:
        if speaker == _AGENT:
            _read_answer(body, builder)
        else:
            builder.say_lines("prompt", body)
    # The editor may speak another language.
    builder.records_calls = any(event.calls for event in builder.events)


def _speaker_at(lines: Sequence[str], at: int, user: str) -> str:
    """The label that begins the paragraph, if any."""
    line = lines[at]
    if line.rstrip() in _EMPTY_TURNS:
        return line if all(each.startswith(user) for each in opening(lines[at + 1 : at + 9], 1)) else ""
    return _AGENT if _is_agents(line) else user if line.startswith(user) or line == user.rstrip() else ""


def _read_one_answer(lines: Sequence[str], builder: ConversationBuilder) -> None:
    builder.describe(app="GitHub Copilot")
    body = [(number, text.removeprefix(_AGENT)) for number, text in numbered(lines)]
    for number, text in body:
        if text != lines[number - 1]:
            builder.consume(number, text)
    _read_answer(body, builder)


def _read_answer(body: list[NumberedLine], builder: ConversationBuilder) -> None:
    body = list(_unglued(body))
    texts, start = [text.rstrip() for _, text in body], 0
    for at in outside_fences(texts):
        if at < start or not texts[at]:
            continue
        calls, end = _row_at(texts, at)
        if end > at:
            builder.say_lines("prose", body[start:at])
            builder.say_lines("tool_call" if calls else "row", body[at:end], calls=calls)
            if texts[at] == _FETCH_ROW:
                builder.consume(body[at][0])
            start = end
    builder.say_lines("prose", body[start:])


def _unglued(body: list[NumberedLine]) -> Iterator[NumberedLine]:
    """With each progress row as a line of its own, under the number of the line that it stood in."""
    for number, text in body:
        pieces = _GLUED_ROW.split(text) if "conversation" in text or "selection" in text else [text]
        if len(pieces) == 1:
            yield number, text
        else:
            yield from ((number, piece.strip()) for piece in pieces if piece.strip())


def _row_at(texts: list[str], at: int) -> tuple[tuple[ToolCall, ...], int]:
    """The calls that line `at` shows, if any, and the line after its row. That is `at` if it is no row."""
    line, following = texts[at], texts[at + 1] if at + 1 < len(texts) else ""
    if re.fullmatch(_PROGRESS, line):
        return (), at + 1
    if following.startswith("Completed with input:") and not line.startswith("Ran terminal command:"):
        return (ToolCall(line.removeprefix("Ran ")),), paragraph_end(texts, at)
    if line == _FETCH_ROW:
        # The next row, if there is one, names the page of this same call.
        has_page = any(map(_CALLS[_FETCH].fullmatch, _after_fetch_rows(texts, at)))
        return () if has_page else (ToolCall(_FETCH, "open"),), at + 1
    for name, row in _CALLS.items():
        if found := row.fullmatch(line):
            fields = found.groupdict()
            end = paragraph_end(texts, at) if "command" in fields else at + 1
            command = "\n".join([fields["command"], *texts[at + 1 : end]]) if "command" in fields else None
            command = command and command.partition("\nCompleted with input:")[0]
            action = "open" if name == _FETCH else None
            url = unescaped(fields.get("url") or fields.get("link") or "") or None
            call = ToolCall(fields.get("name", name), action, url, command=command)
            return (call,) * int(fields.get("pages") or 1), end
    is_row = _ROW.fullmatch(line) or (line == _LAST_ROW and not any(texts[at + 1 :]))
    if following == "[object Object]":
        return (), at + 2
    return (), at + bool(is_row and not following and not (at and texts[at - 1].strip("`")))


def _after_fetch_rows(texts: list[str], at: int) -> list[str]:
    return [line for line in texts[at : at + 40] if line.strip("> ") and line != _FETCH_ROW][:1]


COPILOT_TEXT = Format("copilot-text", _is_chat, _read_chat, signs=_SIGNS)
COPILOT_ANSWER = Format("copilot-answer", _is_answer, _read_one_answer, signs=_SIGNS)
