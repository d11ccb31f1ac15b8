"""The Markdown export of Windsurf Cascade and Antigravity.

It records no tool output, time, model or thought. A page read keeps only the URL's path, and a chunk read
has no position.
"""

import re
from collections.abc import Sequence
from itertools import takewhile

from forensics.model.conversation import EventKind, ToolCall
from forensics.transcripts.builder import ConversationBuilder, Format, NumberedLine
from forensics.transcripts.calls import as_url
from forensics.transcripts.fences import fence_end, outside_fences, pairs_up
from forensics.transcripts.sections import opening, sections, unescaped
from forensics.transcripts.unread import Signs

_SPEAKER = re.compile(r"#{2,4} (User Input|Planner Response)\s*")
_STEPS = {
    "Read URL content from": "read_url_content",
    "Viewed content chunk": "view_content_chunk",
    "Searched web for": "search_web",
    "User accepted the command": "run_command",
    "User rejected the command": "run_command",
    "Viewed code item": "view_code_item",
    "Viewed [": "view_file",
    "Viewed `": "view_file",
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
    "Found code context": "code_search",
    "Ran preview": "browser_preview",
    "Opened the URL": "open_browser_url",
    "Listed Windsurf Browser pages": "list_browser_pages",
}
_VERBS = "|".join(map(re.escape, _STEPS))
# A formatter may change a step's asterisks to underscores, or escape them.
_STEP = re.compile(rf" {{0,3}}\\?[*_]({_VERBS})".replace(r"\[", r"\\?\["))
_CLOSING = re.compile(r"\\?[*_]$")
_MOST_WRAPPED_LINES = 8
_SIGNS = Signs(
    distinct=r"^[#*_ ]*Planner Response[*_:]*$|(?<![\w`])[*_](?:Read URL content|Viewed content chunk)",
    common=rf"^[#*_]+ ?User Input[*_:]*$|^[#*_ ]+(?:Planner|User)$|^(?:[-+*] )?[*_](?:{_VERBS})"
    r"|^[*_ ]*(?:Read URL content from(?: \S+)?|Viewed content chunk|User accepted the command `.*)[*_ ]*$"
    # Steps that no export at hand had: an italic line with a verb in the past tense, and no full stop.
    r"|^[*_](?:[A-Z][a-z]+ed|Ran|Read|Found)(?:(?: [a-z]+){1,4}| [^*_].*\S )[*_]$",
)


def _recognises(lines: Sequence[str]) -> bool:
    titled = any(line in ("# Cascade Chat Conversation", "# Chat Conversation") for line in opening(lines, 3))
    return len({_speaker(line) for line in lines if line.startswith("##")} - {None}) + titled >= 2


def _speaker(line: str) -> str | None:
    heading = _SPEAKER.fullmatch(line)
    return heading[1] if heading else None


def _read(lines: Sequence[str], builder: ConversationBuilder) -> None:
    builder.describe(app="Antigravity" if "# Chat Conversation" in opening(lines, 3) else "Cascade")
    for speaker, body in sections(lines, lambda at: _speaker(lines[at]), builder):
        if speaker:
            _read_section("prompt" if speaker == "User Input" else "prose", body, builder)
    # Prompts often leave a fence open, so a heading counts anywhere. One in closed fences may be quoted.
    if pairs_up(lines):
        for at in set(range(len(lines))).difference(outside_fences(lines)):
            if _speaker(lines[at]):
                builder.unread(builder.source(at + 1))


def _read_section(kind: EventKind, body: list[NumberedLine], builder: ConversationBuilder) -> None:
    texts, start, at = [text.rstrip() for _, text in body], 0, 0
    while at < len(body):
        if step := _step_at(texts, at):
            call, end = step
            builder.say_lines(kind, body[start:at])
            builder.say_lines("tool_call", body[at:end], calls=(call,))
            start = at = end
        else:
            at = fence_end(texts, at) or at + 1
    builder.say_lines(kind, body[start:])


def _step_at(texts: list[str], at: int) -> tuple[ToolCall, int] | None:
    """The step that begins at line `at`, and the line after it."""
    if not texts[at].lstrip(" \\").startswith(("*", "_")):
        return None
    paragraph = [line.strip() for line in takewhile(bool, texts[at : at + _MOST_WRAPPED_LINES])]
    if not _STEP.match(texts[at]) and (len(paragraph) == 1 or not _STEP.match(" ".join(paragraph))):
        return None
    if paragraph[0].lstrip("\\*_").startswith("User "):
        end = _command_end(texts, at)
        text = " ".join(texts[at:end]) if "`" not in texts[at] else "\n".join(texts[at:end])
    else:
        count = next((n for n, line in enumerate(paragraph, 1) if _CLOSING.search(line)), 0)
        end, text = at + count, " ".join(paragraph[:count])
    step = _STEP.match(text)
    # Two steps that were run into one line are left to the check.
    if not step or re.search(rf"[*_] [*_](?:{_VERBS})", text):
        return None
    return _call(_STEPS[unescaped(step[1])], _CLOSING.sub("", text[step.end() :]).strip()), end


def _command_end(texts: list[str], at: int) -> int:
    """A command can span lines, blank ones too. One that never closes is left to the check."""
    for end in range(at, len(texts)):
        if end > at and _STEP.match(texts[end]):
            break
        if _CLOSING.sub("*", texts[end]).endswith("`*"):
            return end + 1
    return at


def _call(name: str, rest: str) -> ToolCall:
    if name == "run_command":
        return ToolCall(name, command=re.sub(r"^\\?`|\\?`$", "", rest))
    rest = unescaped(rest)
    if name == "read_url_content":
        return ToolCall(name, "open", url=as_url(rest), ref_id=rest or None)
    if name == "search_web":
        return ToolCall(name, "search", query=rest)
    return ToolCall(name, url=as_url(rest))


CASCADE_MARKDOWN = Format("cascade-markdown", _recognises, _read, signs=_SIGNS)
