"""What GitHub Copilot Chat's "Copy All" gives.

It records no results, times or model. Tool rows are unmarked, so they are known only by their wording.
"""

import re
from collections.abc import Sequence

from forensics.model.conversation import ToolCall
from forensics.transcripts.builder import ConversationBuilder, Format, NumberedLine
from forensics.transcripts.sections import Fences, opening

_AGENT = "GitHub Copilot: "
_ROWS = {
    "run_in_terminal": re.compile(r"Ran terminal command: (?P<command>.*)"),
    "fetch_webpage": re.compile(r"Fetched (?:\[[^\]]*\]\()?(?P<url>https?://[^\s)]+)\)?"),
    "read_file": re.compile(r"Read \[[^\]]*\]\(\w+:.*"),
    "create_file": re.compile(r"Created \[[^\]]*\]\(\w+:\S*"),
    "search": re.compile(r"Searched (?:for (?:files|regex|text) |codebase for ).*"),
    "tool": re.compile(r'Using "(?P<name>[^"]+)"'),
}
_NAMED_ROW = re.compile(r"Ran (.+)")


def _recognises(lines: Sequence[str]) -> bool:
    return any(line.startswith(_AGENT) and not lines[at - 1].strip() for at, line in enumerate(lines) if at)


def _read(lines: Sequence[str], builder: ConversationBuilder) -> None:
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


def _read_answer(body: list[NumberedLine], builder: ConversationBuilder) -> None:
    fences, start, at = Fences(), 0, 0
    while at < len(body):
        call, end = (None, at + 1) if fences.holds(body[at][1]) else _row_at(body, at)
        if call:
            builder.say_lines("prose", body[start:at])
            builder.say_lines("tool_call", body[at:end], calls=(call,))
            start = end
        at = end
    builder.say_lines("prose", body[start:])


def _row_at(body: list[NumberedLine], at: int) -> tuple[ToolCall | None, int]:
    """The call that line `at` shows, if any, and the line after it."""
    line = body[at][1].rstrip()
    for name, row in _ROWS.items():
        if found := row.fullmatch(line):
            fields = found.groupdict()
            url = fields.get("url")
            return ToolCall(
                fields.get("name", name), url and "open", url, command=fields.get("command")
            ), at + 1
    has_input = at + 1 < len(body) and body[at + 1][1].startswith("Completed with input:")
    if has_input and (found := _NAMED_ROW.fullmatch(line)):
        return ToolCall(found[1]), next(
            (end for end in range(at, len(body)) if not body[end][1].strip()), len(body)
        )
    return None, at + 1


COPILOT_TEXT = Format("copilot-text", _recognises, _read)
