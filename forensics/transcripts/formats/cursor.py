"""Cursor's Markdown export, its agent JSONL, and the older text form of that.

The Markdown records no tool call. The other two record calls, but as a rule no results, ids or times, and
some hold no call though the agent made many. They put `[REDACTED]` in place of text, mostly thinking.
"""

import re
from collections.abc import Sequence

from forensics.model.conversation import EventKind
from forensics.transcripts.builder import ConversationBuilder, Format, NumberedLine, Records
from forensics.transcripts.calls import calls_of
from forensics.transcripts.content_blocks import add_message
from forensics.transcripts.sections import is_rule, opening, sections
from forensics.transcripts.unread import Signs
from forensics.transcripts.values import JsonObject, object_of, text_of

_EXPORTED = re.compile(r"[_*]Exported on .* from Cursor \(.*\)[_*]")
_SPEAKER = re.compile(r"(?:\*\*|__)(User|Cursor)(?:\*\*|__)\s*")
_REDACTED = re.compile(r"\[REDACTED\]")
_ARGUMENT = re.compile(r"  (\w+): ?(.*)")
_ONE_LINE_ARGUMENTS = ("url", "path", "search_term", "query", "explanation")
_PART = re.compile(r"\[(Thinking|Tool call|Tool result)\] ?(.*)")
_MARKDOWN_SIGNS = Signs(r"^[*_]{2}Cursor[*_]{2}$|[*_]Exported on .* from Cursor \(", r"^[*_]{2}User[*_]{2}$")
_TEXT_SIGNS = Signs(
    r"^\[Tool (?:call|result)\]", r"^(?:user|assistant):$|^\[Tool$|^url:(?: https?://|$)|^search_term:"
)


def _read_markdown(lines: Sequence[str], builder: ConversationBuilder) -> None:
    def speaker_at(at: int) -> str | None:
        label = _SPEAKER.fullmatch(lines[at])
        return label[1] if label and any(map(is_rule, opening(lines[max(at - 4, 0) : at], 4)[-1:])) else None

    builder.describe(app="Cursor")
    builder.consume(next(number for number, line in enumerate(lines, 1) if _EXPORTED.fullmatch(line.strip())))
    for speaker, body in sections(lines, speaker_at, builder):
        while body and not body[-1][1].strip():
            body.pop()
        if body and is_rule(body[-1][1]):
            body.pop()
        if speaker:
            builder.say_lines("prompt" if speaker == "User" else "prose", body)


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
    return "user:" in opening(lines, 2) and any(line.rstrip() == "assistant:" for line in lines)


def _read_text(lines: Sequence[str], builder: ConversationBuilder) -> None:
    builder.describe(app="Cursor")
    labels = [line.rstrip() if line.rstrip() in ("user:", "assistant:") else None for line in lines]
    for speaker, body in sections(lines, labels.__getitem__, builder):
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
            builder.consume(number, marked[2])
        elif _REDACTED.fullmatch(text.strip()) and parts[-1][0] != "Tool call":
            parts.append(("Redacted", [(number, text)]))
        elif parts[-1][0] and text[:1].strip() and not _argument_runs_on(*parts[-1]):
            parts.append(("", [(number, text)]))
        else:
            parts[-1][1].append((number, text))
    kinds: dict[str, EventKind] = {"": "prose", "Thinking": "reasoning", "Tool result": "tool_output"}
    for mark, block in parts:
        if mark == "Tool call":
            _add_call(block, builder)
        elif mark == "Redacted":
            builder.add("gap", "", builder.source(block[0][0]))
        else:
            builder.say_lines(kinds[mark], block)


def _add_call(block: list[NumberedLine], builder: ConversationBuilder) -> None:
    name, arguments = block[0][1].strip(), _arguments(block[1:])
    if len(name.split()) != 1 or len(arguments.get("url", "").split()) > 1:
        builder.unread(builder.source(block[0][0]))
    builder.add_call_lines(block, calls_of(name, arguments))
    for number, text in block[1:]:
        if _ARGUMENT.match(text):
            builder.consume(number)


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
    signs=_MARKDOWN_SIGNS,
)
CURSOR_JSONL = Format("cursor-jsonl", _is_jsonl, _read_jsonl)
CURSOR_TEXT = Format("cursor-text", _is_text, _read_text, signs=_TEXT_SIGNS)
