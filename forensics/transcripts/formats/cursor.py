"""Cursor's Markdown export, its agent JSONL, and the older text form of that.

The Markdown records no tool call. The other two record calls, but as a rule no results, ids or times, and
some hold no call though the agent made many. They put `[REDACTED]` in place of text, mostly thinking.
"""

import re
from collections.abc import Sequence

from forensics.model.conversation import EventKind
from forensics.model.source import Source
from forensics.transcripts.builder import ConversationBuilder, Format, NumberedLine, Records
from forensics.transcripts.calls import calls_of
from forensics.transcripts.content_blocks import add_message
from forensics.transcripts.sections import opening, sections
from forensics.transcripts.values import JsonObject, object_of, text_of

_EXPORTED = re.compile(r"_Exported on .* from Cursor \(.*\)_")
_REDACTED = re.compile(r"\[REDACTED\]")
_ARGUMENT = re.compile(r"  (\w+): ?(.*)")
_ONE_LINE_ARGUMENTS = ("url", "path", "search_term", "query", "explanation")
_PART = re.compile(r"\[(Thinking|Tool call|Tool result)\] ?(.*)")


def _read_markdown(lines: Sequence[str], builder: ConversationBuilder) -> None:
    def follows_no_rule(at: int) -> bool:
        return opening(lines[max(at - 4, 0) : at], 4)[-1:] != ["---"]

    builder.describe(app="Cursor")
    for speaker, body in sections(lines, ("**User**", "**Cursor**"), is_text=follows_no_rule):
        while body and not body[-1][1].strip():
            body.pop()
        if body and body[-1][1].rstrip() == "---":
            body.pop()
        if speaker:
            builder.say_lines("prompt" if speaker == "**User**" else "prose", body)


def _is_jsonl(record: JsonObject) -> bool:
    return record.get("role") in ("user", "assistant") and "content" in object_of(record, "message")


def _read_jsonl(records: Records, builder: ConversationBuilder) -> None:
    builder.describe(app="Cursor")
    for source, record in records:
        if _is_jsonl(record):
            content, is_user = record["message"]["content"], record["role"] == "user"
            add_message(content, source, builder, is_user=is_user, omission=_REDACTED)
            builder.used()
        elif record.get("type") == "turn_ended":
            builder.amend_turn(source=source, finished=record.get("status") == "success")
            builder.used()
        else:
            builder.unknown(text_of(record.get("type") or record.get("role")), source)
    builder.records_calls = any(event.calls for event in builder.events)


def _is_text(lines: Sequence[str]) -> bool:
    return opening(lines, 1) == ["user:"] and any(line.rstrip() == "assistant:" for line in lines)


def _read_text(lines: Sequence[str], builder: ConversationBuilder) -> None:
    builder.describe(app="Cursor")
    for speaker, body in sections(lines, ("user:", "assistant:")):
        if speaker == "user:":
            builder.say_lines(
                "prompt", [line for line in body if not re.fullmatch(r"</?user_query>\s*", line[1])]
            )
        else:
            _read_parts(body, builder)
    builder.records_calls = any(event.calls for event in builder.events)


def _read_parts(body: list[NumberedLine], builder: ConversationBuilder) -> None:
    """A marked part runs for as long as its lines are indented, but an argument's later lines are not."""
    parts: list[tuple[str, list[NumberedLine]]] = [("", [])]
    for number, text in body:
        if marked := _PART.match(text):
            parts.append((marked[1], [(number, marked[2])]))
        elif _REDACTED.fullmatch(text.strip()) and parts[-1][0] != "Tool call":
            parts.append(("Redacted", [(number, text)]))
        elif parts[-1][0] and text[:1].strip() and not _argument_runs_on(*parts[-1]):
            parts.append(("", [(number, text)]))
        else:
            parts[-1][1].append((number, text))
    kinds: dict[str, EventKind] = {"": "prose", "Thinking": "reasoning", "Tool result": "tool_output"}
    for mark, block in parts:
        if mark == "Tool call":
            builder.add_call_lines(block, calls_of(block[0][1].strip(), _arguments(block[1:])))
        elif mark == "Redacted":
            builder.add("gap", "", Source(builder.path, block[0][0]))
        else:
            builder.say_lines(kinds[mark], block)


def _argument_runs_on(mark: str, block: list[NumberedLine]) -> bool:
    last = next(filter(None, (_ARGUMENT.match(text) for _, text in reversed(block))), None)
    return mark == "Tool call" and last is not None and last[1] not in _ONE_LINE_ARGUMENTS


def _arguments(lines: list[NumberedLine]) -> dict[str, str]:
    values: dict[str, list[str]] = {}
    current: list[str] = []
    for _, text in lines:
        if (named := _ARGUMENT.match(text)) and named[1] not in values:
            current = values[named[1]] = [named[2]]
        else:
            current.append(text)
    return {name: "\n".join(value).strip() for name, value in values.items()}


CURSOR_MARKDOWN = Format(
    "cursor-markdown",
    lambda lines: any(map(_EXPORTED.fullmatch, opening(lines, 4))),
    _read_markdown,
    records_calls=False,
)
CURSOR_JSONL = Format("cursor-jsonl", _is_jsonl, _read_jsonl)
CURSOR_TEXT = Format("cursor-text", _is_text, _read_text)
