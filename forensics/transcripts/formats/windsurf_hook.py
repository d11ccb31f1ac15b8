"""The JSONL that Windsurf writes for its `post_cascade_response_with_transcript` hook.

It records no times or model. What its web steps hold is undocumented, so they count as calls, and their
silence is no evidence about a page.
"""

from forensics.model.source import Source
from forensics.transcripts.builder import ConversationBuilder, Format, Records
from forensics.transcripts.calls import arguments_text, calls_of
from forensics.transcripts.cortex_steps import BOOKKEEPING_STEPS, TOOL_STEPS, has_failed
from forensics.transcripts.unescaping import flatten
from forensics.transcripts.values import JsonObject, first_text, object_of, text_of

_MESSAGES = ("user_input", "planner_response")
_RESULT_FIELDS = ("output", "result", "results", "summary", "content", "web_document", "error")


def _recognises(record: JsonObject) -> bool:
    kind = text_of(record.get("type"))
    return (kind in _MESSAGES or kind.upper() in TOOL_STEPS) and isinstance(record.get(kind), dict)


def _read(records: Records, builder: ConversationBuilder) -> None:
    builder.describe(app="Cascade")
    for source, record in records:
        kind = text_of(record.get("type"))
        body = object_of(record, kind)
        if kind.upper() in BOOKKEEPING_STEPS:
            builder.skipped()
            continue
        if kind == "user_input":
            builder.say("prompt", text_of(body.get("user_response")), source)
        elif kind == "planner_response":
            builder.say("reasoning", text_of(body.get("thinking")), source)
            builder.say("prose", first_text(body, "modified_response", "response") or "", source)
            builder.amend_turn(finished=None if record.get("status") in (None, "done") else False)
        elif kind == "error_message":
            builder.say("tool_output", flatten(body), source)
        elif kind.upper() in TOOL_STEPS:
            _add_tool_step(kind, body, source, builder, failed=has_failed(record.get("status")))
        else:
            builder.unknown(kind, source)
            continue
        builder.used()


def _add_tool_step(
    name: str, body: JsonObject, source: Source, builder: ConversationBuilder, *, failed: bool | None
) -> None:
    arguments = {key: value for key, value in body.items() if key not in _RESULT_FIELDS}
    call_id = str(source.line)
    builder.add_call(arguments_text(arguments), source, calls_of(name, arguments), call_id)
    builder.add_result(flatten([body.get(key) for key in _RESULT_FIELDS]), source, call_id, failed=failed)


WINDSURF_HOOK = Format("cascade-hook-jsonl", _recognises, _read)
