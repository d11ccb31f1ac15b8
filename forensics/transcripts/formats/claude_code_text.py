"""Claude Code's `/export`, and text copied from its terminal.

It is the screen: wrapped, with results cut to a few lines and some calls folded into a count. A fetch shows
its size and status, never the page. It has no session id or times.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

from forensics.model.conversation import EventKind, ToolCall
from forensics.transcripts.builder import ConversationBuilder, Format, NumberedLine
from forensics.transcripts.calls import calls_of
from forensics.transcripts.fences import outside_fences
from forensics.transcripts.sections import joined, numbered, timer_seconds, unescaped
from forensics.transcripts.unread import Signs

_BANNER = re.compile(r"[╭│▐▝▗].*(?:Claude Code v\d|Welcome to Claude Code)|^\W*Claude Code v\d[\d.]+\W*$")
_MODEL = re.compile(r"\b((?:Opus|Sonnet|Haiku) \d[\d.]*)(?: \(.*?\))?(?: with (\w+) effort)? ·")
_BULLET = re.compile(r"[⏺●]\ufe0f?\s")
_RESULT = re.compile(r"⎿\s*")
_FOLDED = re.compile(r"(?:[⏺●] )?[A-Z].* \(ctrl\+\w to (?:expand|see all)\)")
_OTHER_BLOCK = re.compile(r"[❯>](?:\s|$)|[✻✽✶✳✢∴※] |[─═╭]{3}")
_CALL_START = re.compile(rf"{_BULLET.pattern}(?:Web Search|[A-Z]\w*)\(")
_STATUS = re.compile(r"Received\s[^()]{1,20}\((\d{3})\b")
_CALL = re.compile(
    r"([A-Za-z][\w:.-]*|Web Search|[\w:. -]+ \(MCP\))\((.*)\)(?:…| timeout: .*| \w+ [\d.]+)?", re.S
)
_NESTED_CALL = re.compile(r"(Fetch|Web Search|Bash)\((.*)\)")
_TIMER = re.compile(r"\w+ for ([\dhms ]+)(?:·.*)?")
_TOOL_NAMES = {"Fetch": "WebFetch", "Web Search": "WebSearch", "Update": "Edit"}
_SUB_AGENTS = ("Task", "Agent", "Explore", "Plan")
_BANNER_LINES = 60
_SIGNS = Signs(
    distinct=r"[⏺●]\ufe0f?\s(?:Fetch|Web Search|Bash)\(|^⎿\s",
    common=r"\)\s+⎿|^⏺|^✻ \w+ for \d|^(?:Fetch|Web Search)\(",
)


def _has_banner(lines: Sequence[str]) -> bool:
    return any(_BANNER.search(lines[at]) for at in outside_fences(lines[:_BANNER_LINES]))


def _recognises(lines: Sequence[str]) -> bool:
    if not any("⏺" in line or "●" in line for line in lines):
        return False
    signs = {lines[at].lstrip()[:1] for at in outside_fences(lines)}
    has_bullet = not signs.isdisjoint("⏺●")
    return signs.issuperset("❯⏺") or (has_bullet and ("⎿" in signs or _has_banner(lines)))


def _read(lines: Sequence[str], builder: ConversationBuilder) -> None:
    builder.markdown = False
    starts = list(_starts(lines))
    top = numbered(lines, 0, min(starts, default=len(lines)))
    model = _MODEL.search(joined(top))
    builder.describe(app="Claude Code", model=model and model[1], effort=model and model[2])
    is_prompt = re.search(r"(?m)^Prompt:", joined(top))
    builder.say_lines("row" if _has_banner(lines) else "prompt" if is_prompt else "prose", top)
    call: tuple[str, str] | None = None
    for start, end in pairwise([*starts, len(lines)]):
        first, block = lines[start].strip(), _unmarked(numbered(lines, start, end))
        if _RESULT.match(first):
            builder.consume(start + 1)
            _read_result(block, call, builder)
        elif _BULLET.match(first) or _OTHER_BLOCK.match(first) or _FOLDED.match(first):
            # What begins like a call is consumed only if it is read as one.
            builder.consume(start + 1, first if _CALL_START.match(first) else block[0][1])
            has_result = end < len(lines) and bool(_RESULT.match(lines[end].lstrip()))
            call = _read_block(first, block, has_result, builder)
        else:
            builder.say_lines("prose", numbered(lines, start, end))


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _starts(lines: Sequence[str]) -> Iterator[int]:
    """Where each block begins. A paste may be indented, and not by as much throughout."""
    bullets = list(_bullets(lines))
    margins = [_indent(lines[at]) for at in bullets] or [0]
    result_indent = None
    for at, line in enumerate(lines):
        text, indent, after = line.lstrip(), _indent(line), bisect_left(bullets, at)
        around = margins[max(after - 1, 0) : after + 1]
        is_quoted = result_indent is not None and indent > result_indent
        is_level = indent <= max(around) or (re.match(r"❯ \D", text) and not is_quoted)
        is_other = is_level and _OTHER_BLOCK.match(text) and not _BANNER.search(text)
        is_folded = indent <= max(around) + 2 and _FOLDED.match(text) and not _BULLET.match(text)
        is_note = after and text and indent < around[0] and not lines[at - 1].strip()
        if bullets[after : after + 1] == [at] or _RESULT.match(text) or is_other or is_folded or is_note:
            result_indent = indent if _RESULT.match(text) else None
            yield at


def _bullets(lines: Sequence[str]) -> Iterator[int]:
    """Those that begin a block. One that stands deeper is a list's, or is quoted in a result."""
    margin, in_result = None, False
    for at, line in enumerate(lines):
        text, indent = line.lstrip(), _indent(line)
        if _RESULT.match(text) and not (in_result and indent > (margin or 0)):
            margin, in_result = indent, True
        elif _BULLET.match(text) and (
            margin is None or indent <= margin or (_CALL_START.match(text) and not in_result)
        ):
            margin, in_result = indent, False
            yield at


def _unmarked(block: list[NumberedLine]) -> list[NumberedLine]:
    """Without the sign that begins the block, and the indent that follows from it."""
    mark = re.match(r"\s*[^\w\s]*\s*", block[0][1])
    width = mark.end() if mark else 0
    rest = [(number, text[:width].lstrip() + text[width:]) for number, text in block[1:]]
    return [(number, text.rstrip()) for number, text in [(block[0][0], block[0][1][width:]), *rest]]


def _read_block(
    first: str, block: list[NumberedLine], has_result: bool, builder: ConversationBuilder
) -> tuple[str, str] | None:
    """Gives the name and id of the call that the block shows, if it shows one."""
    text = joined(block).strip()
    # A result that was joined to its call's line is left to the check.
    shown = None if "⎿" in text else _CALL.fullmatch(text)
    if _FOLDED.match(first):
        builder.consume(block[0][0])
        # The calls in it are counted and not named, and one may have been a fetch.
        builder.records_calls = False
        builder.say_lines("row", block[:1])
        builder.say_lines("prose", block[1:])
    elif _BULLET.match(first) and shown and (has_result or shown[1][0].isupper()):
        return shown[1], builder.add_call_lines(block, _calls(shown[1], shown[2]))
    elif (
        first[0] in "✻✽✶✳✢"
        and (timer := _TIMER.fullmatch(block[0][1]))
        and timer_seconds(timer[1]) is not None
    ):
        builder.say_lines("timer", block[:1], seconds=timer_seconds(timer[1]))
        builder.say_lines("row", block[1:])
    elif text.startswith("Thinking…"):
        builder.say_lines("reasoning", block[1:])
    else:
        builder.say_lines(_kind(first, text, has_result), block)
    return None


def _kind(first: str, text: str, has_result: bool) -> EventKind:
    if first[0] in "❯>":
        return "row" if text.startswith("/") and has_result else "prompt"
    is_label = has_result and len(text.split()) <= 5 and not text.endswith((".", "!", "?"))
    return "prose" if _BULLET.match(first) and not is_label else "row"


def _calls(name: str, shown: str) -> tuple[ToolCall, ...]:
    """The terminal wraps anywhere, even inside a URL."""
    parts = [part.strip() for part in shown.split("\n")]
    arguments = {
        "Fetch": {"url": re.sub(r'^url: ?"(.*?)".*', r"\1", unescaped("".join(parts)))},
        "Web Search": {"query": re.sub(r'^"(.*)"$', r"\1", " ".join(parts))},
        "Bash": {"command": " ".join(parts)},
    }
    return calls_of(_TOOL_NAMES.get(name, name.removesuffix(" (MCP)")), arguments.get(name))


def _read_result(
    block: list[NumberedLine], call: tuple[str, str] | None, builder: ConversationBuilder
) -> None:
    if call is None:
        builder.say_lines("row", block)
        return
    if call[0] in _SUB_AGENTS:
        # Of a sub-agent's calls, the screen shows the last few at most.
        builder.records_calls = False
        for line, shown in _nested_calls(block):
            builder.add_call_lines([line], _calls(shown[1], shown[2]), sub_agent=True)
    builder.say_lines("tool_output", block, call_id=call[1], **_outcome(joined(block)))


def _outcome(result: str) -> dict[str, Any]:
    if received := _STATUS.match(result):
        return {"status": int(received[1]), "failed": int(received[1]) >= 300}
    return {"failed": True} if result.startswith("Error") else {}


def _nested_calls(block: list[NumberedLine]) -> Iterator[tuple[NumberedLine, re.Match[str]]]:
    return ((line, shown) for line in block if (shown := _NESTED_CALL.fullmatch(line[1].strip())))


CLAUDE_CODE_TEXT = Format("claude-code-text", _recognises, _read, signs=_SIGNS)
