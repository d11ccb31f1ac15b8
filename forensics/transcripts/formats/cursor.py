"""Cursor's Markdown export, its agent JSONL, and the older text form of that.

The Markdown records no tool call. The other two record calls, but as a rule no results, ids or times.
"""

import re
from collections.abc import Sequence

from forensics.model.conversation import EventKind
from forensics.transcripts.builder import ConversationBuilder, Format, NumberedLine, Records
from forensics.transcripts.calls import calls_of
from forensics.transcripts.content_blocks import add_message
from forensics.transcripts.sections import opening, sections
from forensics.transcripts.values import JsonObject, object_of, text_of

_EXPORTED = re.compile(r"_Exported on .* from Cursor \(.*\)_")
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
            add_message(record["message"]["content"], source, builder, is_user=record["role"] == "user")
            builder.used()
        elif record.get("type") == "turn_ended":
            builder.amend_turn(finished=record.get("status") == "success")
            builder.used()
        else:
            builder.unknown(text_of(record.get("type") or record.get("role")), source)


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


def _read_parts(body: list[NumberedLine], builder: ConversationBuilder) -> None:
    """A marked part runs for as long as its lines are indented."""
    parts: list[tuple[str, list[NumberedLine]]] = [("", [])]
    for number, text in body:
        if marked := _PART.match(text):
            parts.append((marked[1], [(number, marked[2])]))
        elif parts[-1][0] and text[:1].strip():
            parts.append(("", [(number, text)]))
        else:
            parts[-1][1].append((number, text))
    kinds: dict[str, EventKind] = {"": "prose", "Thinking": "reasoning", "Tool result": "tool_output"}
    for mark, block in parts:
        if mark == "Tool call":
            pairs = (text.strip().partition(": ") for _, text in block[1:])
            arguments = {name: value for name, _, value in pairs}
            builder.say_lines("tool_call", block, calls=calls_of(block[0][1].strip(), arguments))
        else:
            builder.say_lines(kinds[mark], block)


CURSOR_MARKDOWN = Format(
    "cursor-markdown",
    lambda lines: any(map(_EXPORTED.fullmatch, opening(lines, 4))),
    _read_markdown,
    records_calls=False,
)
CURSOR_JSONL = Format("cursor-jsonl", _is_jsonl, _read_jsonl)
CURSOR_TEXT = Format("cursor-text", _is_text, _read_text)
