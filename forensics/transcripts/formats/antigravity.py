"""Antigravity's JSONL.

It has no call ids or durations, saves a page to a file instead of logging it, and shortens long fields.
"""

import re
from collections import deque

from forensics.model.conversation import EventKind
from forensics.model.source import Problem, Source
from forensics.transcripts.builder import ConversationBuilder, Format, Records
from forensics.transcripts.calls import arguments_text, calls_of
from forensics.transcripts.cortex_steps import BOOKKEEPING_STEPS, STEP_PREFIX, TOOL_STEPS, has_failed
from forensics.transcripts.unescaping import flatten
from forensics.transcripts.values import (
    JsonObject,
    list_of,
    object_of,
    objects_of,
    text_of,
    time_of,
    unpacked,
)

_BYTES_LEFT_OUT = re.compile(r"<truncated \d+ bytes>")
_REQUEST = re.compile(r"<USER_REQUEST>\n?(.*?)\n?</USER_REQUEST>", re.DOTALL)
_MODEL_CHOICE = re.compile(r"`Model Selection` from .{1,80}? to (.{1,80}?)(?: \((\w+)\))?\.(?:\s|$)")


def _read_antigravity(records: Records, builder: ConversationBuilder) -> None:
    builder.describe(app="Antigravity")
    awaited: deque[str] = deque()
    for source, record in records:
        kind, text = text_of(record.get("type")).removeprefix(STEP_PREFIX), text_of(record.get("content"))
        cut = [text_of(name) for name in list_of(record.get("truncated_fields"))]
        builder.at_time(time_of(record.get("created_at")))
        if kind in BOOKKEEPING_STEPS:
            builder.skipped()
            continue
        if kind == "USER_INPUT":
            _add_request(text, source, builder, shortened="content" in cut)
        elif kind == "PLANNER_RESPONSE":
            _say("reasoning", text_of(record.get("thinking")), source, builder, shortened="thinking" in cut)
            _say("prose", text, source, builder, shortened="content" in cut)
            awaited = deque(_add_calls(objects_of(record.get("tool_calls")), source, builder))
        elif kind in TOOL_STEPS or kind == "ERROR_MESSAGE" or awaited:
            call_id = awaited.popleft() if awaited else None
            text = (_BYTES_LEFT_OUT.sub("", text) if cut else text) or flatten(record.get("error"))
            failed = kind == "ERROR_MESSAGE" or has_failed(record.get("status"))
            builder.add(
                "tool_output", text, source, call_id=call_id, shortened="content" in cut, failed=failed
            )
        else:
            builder.unknown(kind, source)
            continue
        if cut:
            _note_shortening(kind, record, cut, source, builder)
        builder.used()


def _say(
    kind: EventKind, text: str, source: Source, builder: ConversationBuilder, *, shortened: bool
) -> None:
    """The log's own marker is no word of the speaker's."""
    if shortened:
        builder.say_around(_BYTES_LEFT_OUT, kind, text, source, shortened=True)
    else:
        builder.say(kind, text, source)


def _add_request(text: str, source: Source, builder: ConversationBuilder, *, shortened: bool) -> None:
    request = _REQUEST.search(text)
    _say("prompt", request[1] if request else text, source, builder, shortened=shortened)
    if choice := _MODEL_CHOICE.search(text):
        builder.describe(model=choice[1], effort=choice[2])


def _add_calls(calls: list[JsonObject], source: Source, builder: ConversationBuilder) -> list[str]:
    call_ids = [f"{source.line}.{index}" for index in range(len(calls))]
    for call, call_id in zip(calls, call_ids, strict=True):
        arguments = {name: unpacked(value) for name, value in object_of(call, "args").items()}
        made = calls_of(text_of(call.get("name")), arguments)
        builder.add("tool_call", arguments_text(arguments), source, calls=made, call_id=call_id)
    return call_ids


def _note_shortening(
    kind: str, record: JsonObject, fields: list[str], source: Source, builder: ConversationBuilder
) -> None:
    names = ",".join(f'"{name}"' for name in fields)
    markers = _BYTES_LEFT_OUT.findall(flatten([record.get(name) for name in fields]))
    for marker in markers or [f'"truncated_fields":[{names}]']:
        builder.add("tool_output", marker, source, stored=True)
    if kind == "PLANNER_RESPONSE" and "content" in fields:
        message = "the log shortened this answer. Use transcript_full.jsonl, from the same folder."
        builder.notes.append(Problem(builder.path, message, source.line))


ANTIGRAVITY_JSONL = Format(
    "cascade-antigravity-jsonl",
    lambda record: {"step_index", "source", "type"} <= record.keys(),
    _read_antigravity,
)
