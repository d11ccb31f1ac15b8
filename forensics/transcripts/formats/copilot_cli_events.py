"""Copilot CLI's `events.jsonl`.

It records calls, their results and a fetched page's text, but no turn's duration. A cut page says where it
was cut, and never how much was lost.
"""

from forensics.model.source import Source
from forensics.transcripts.builder import ConversationBuilder, Format, Records
from forensics.transcripts.calls import arguments_text, calls_of
from forensics.transcripts.values import (
    JsonObject,
    first_text,
    object_of,
    objects_of,
    parts_text,
    text_of,
    time_of,
    unpacked,
)

_SIGNATURES = ("session.start", "user.message", "assistant.message", "tool.execution_start")
# Settings, accounts and the streamed parts of what is logged whole. `session.truncation` is of the context.
_BOOKKEEPING = (
    *("session.", "system.", "hook.", "permission.", "subagent.", "skill.", "model.", "pending_messages."),
    *("assistant.turn_", "assistant.usage", "assistant.intent", "assistant.message_", "assistant.reasoning_"),
    *("tool.execution_p", "tool.user_requested", "external_tool.", "user_input.", "exit_plan_mode."),
)


def _recognises(record: JsonObject) -> bool:
    return record.get("type") in _SIGNATURES and isinstance(record.get("data"), dict)


class _Events:
    def __init__(self, builder: ConversationBuilder) -> None:
        self._builder = builder
        # A call is logged when it is asked for, and again when it starts.
        self._called: set[str] = set()
        self._is_sub_agent = False

    def read(self, records: Records) -> None:
        builder = self._builder
        builder.describe(app="Copilot CLI")
        for source, record in records:
            kind, data = text_of(record.get("type")), object_of(record, "data")
            builder.at_time(time_of(record.get("timestamp")))
            self._is_sub_agent = bool(record.get("agentId") or data.get("parentToolCallId"))
            if self._read_message(kind, data, source) or self._read_activity(kind, data, source):
                builder.used()
            elif kind.startswith(_BOOKKEEPING):
                builder.skipped()
            else:
                builder.unknown(kind, source)

    def _read_message(self, kind: str, data: JsonObject, source: Source) -> bool:
        builder, text = self._builder, parts_text(data.get("content") or data.get("summary"))
        drawn = not self._is_sub_agent
        if kind == "user.message":
            is_typed = drawn and data.get("source") in (None, "user")
            builder.say("prompt" if is_typed else "instructions", text, source)
        elif kind in ("assistant.message", "session.task_complete"):
            if drawn:
                builder.describe(model=first_text(data, "model"))
                builder.say("reasoning", text_of(data.get("reasoningText")), source)
            builder.say("prose" if drawn else "instructions", text, source)
            for request in objects_of(data.get("toolRequests")):
                self._add_call(request, source)
        elif kind == "assistant.reasoning":
            builder.say("reasoning" if drawn else "instructions", text, source)
        else:
            return False
        return True

    def _read_activity(self, kind: str, data: JsonObject, source: Source) -> bool:
        builder = self._builder
        if kind == "tool.execution_start":
            self._add_call(data, source)
        elif kind == "tool.execution_complete":
            result = object_of(data, "result").get("content") or data.get("result")
            text = parts_text(result) or text_of(object_of(data, "error").get("message", data.get("error")))
            failed = not data["success"] if isinstance(data.get("success"), bool) else None
            builder.add("tool_output", text, source, call_id=first_text(data, "toolCallId"), failed=failed)
        elif kind in ("session.start", "session.model_change") and not self._is_sub_agent:
            builder.describe(
                id=first_text(data, "sessionId"),
                cwd=first_text(object_of(data, "context"), "cwd"),
                model=first_text(data, "newModel", "selectedModel"),
                effort=first_text(data, "reasoningEffort"),
            )
        elif kind in ("abort", "session.error"):
            builder.say("row", text_of(data.get("message")), source)
            builder.amend_turn(source=source, finished=False)
        else:
            return False
        return True

    def _add_call(self, call: JsonObject, source: Source) -> None:
        call_id, arguments = first_text(call, "toolCallId"), unpacked(call.get("arguments"))
        if call_id not in self._called:
            self._called.update(filter(None, [call_id]))
            calls = calls_of(first_text(call, "name", "toolName") or "", arguments)
            self._builder.add_call(
                arguments_text(arguments), source, calls, call_id, sub_agent=self._is_sub_agent
            )


COPILOT_CLI_EVENTS = Format(
    "copilot-cli-events",
    _recognises,
    lambda records, builder: _Events(builder).read(records),
    records_web_output=True,
)
