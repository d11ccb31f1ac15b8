"""The Markdown export of Windsurf Cascade and Antigravity.

It records no tool output, time, model or thought. A page read keeps only the URL's path, and a chunk read
has no position.
"""

import re
from collections.abc import Sequence

from forensics.model.conversation import EventKind, ToolCall
from forensics.transcripts.builder import ConversationBuilder, Format, NumberedLine
from forensics.transcripts.calls import as_url
from forensics.transcripts.sections import Fences, opening, sections

_SPEAKERS = ("### User Input", "### Planner Response")
_STEPS = {
    "Read URL content from": "read_url_content",
    "Viewed content chunk": "view_content_chunk",
    "Searched web for": "search_web",
    "User accepted the command": "run_command",
    "User rejected the command": "run_command",
    "Viewed code item": "view_code_item",
    "Viewed [": "view_file",
    "Analyzed [": "view_file_outline",
    "Listed directory": "list_dir",
    "Edited relevant file": "edit_file",
    "Checked command status": "command_status",
    "Grep searched codebase": "grep_search",
    "Searched filesystem": "find_by_name",
    "Searched codebase": "codebase_search",
    "Updated todo list": "todo_list",
    "Asked user a question": "ask_user_question",
    "Read terminal": "read_terminal",
    "Running MCP tool": "mcp_tool",
    "Invoked skill:": "skill",
}
_STEP = re.compile(r"\*(" + "|".join(map(re.escape, _STEPS)) + ")")


def _recognises(lines: Sequence[str]) -> bool:
    titled = any(line in ("# Cascade Chat Conversation", "# Chat Conversation") for line in opening(lines, 3))
    found = {line.rstrip() for line in lines if line.startswith("### ")}.intersection(_SPEAKERS)
    return len(found) + titled >= 2


def _read(lines: Sequence[str], builder: ConversationBuilder) -> None:
    builder.describe(app="Antigravity" if "# Chat Conversation" in opening(lines, 3) else "Cascade")
    for speaker, body in sections(lines, _SPEAKERS):
        if speaker:
            _read_section("prompt" if speaker == _SPEAKERS[0] else "prose", body, builder)


def _read_section(kind: EventKind, body: list[NumberedLine], builder: ConversationBuilder) -> None:
    fences, start, at = Fences(), 0, 0
    while at < len(body):
        end = None if fences.holds(body[at][1]) else _step_end(body, at)
        if end is None:
            at += 1
            continue
        builder.say_lines(kind, body[start:at])
        step = "\n".join(text for _, text in body[at:end]).rstrip()
        builder.say_lines("tool_call", body[at:end], calls=(_call(step),))
        start = at = end
    builder.say_lines(kind, body[start:])


def _step_end(body: list[NumberedLine], at: int) -> int | None:
    line = body[at][1].rstrip()
    if not _STEP.match(line):
        return None
    if not line.startswith("*User "):
        return at + 1 if line.endswith("*") else None
    # A command can span lines.
    for end in range(at, len(body)):
        if end > at and _STEP.match(body[end][1]):
            break
        if body[end][1].rstrip().endswith("`*"):
            return end + 1
    return at + 1


def _call(step: str) -> ToolCall:
    verb = next(verb for verb in _STEPS if step.startswith(verb, 1))
    name, rest = _STEPS[verb], step[1 + len(verb) :].removesuffix("*").strip()
    if name == "read_url_content":
        return ToolCall(name, "open", url=as_url(rest), ref_id=rest or None)
    if name == "search_web":
        return ToolCall(name, "search", query=rest)
    if name == "run_command":
        return ToolCall(name, command=rest.removeprefix("`").removesuffix("`"))
    return ToolCall(name)


CASCADE_MARKDOWN = Format("cascade-markdown", _recognises, _read)
