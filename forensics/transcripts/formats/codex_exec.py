"""The output of `codex exec --json`.

It records no prompt, model, time or page text. A command's output is not the copy that the model was sent.
"""

from forensics.model.conversation import ToolCall
from forensics.model.source import Source
from forensics.transcripts.builder import ConversationBuilder, Format, Records
from forensics.transcripts.calls import arguments_text, calls_of, hosted_call
from forensics.transcripts.values import JsonObject, first_text, object_of, parts_text, text_of


def _recognises(record: JsonObject) -> bool:
    return record.get("type") in ("thread.started", "turn.started", "item.started", "item.completed")


def _read(records: Records, builder: ConversationBuilder) -> None:
    builder.describe(app="codex exec")
    for source, record in records:
        kind = text_of(record.get("type"))
        if kind == "item.completed":
            _item(object_of(record, "item"), source, builder)
        elif kind in ("item.started", "item.updated"):
            builder.skipped()
        elif kind in ("thread.started", "turn.started", "turn.completed", "turn.failed", "error"):
            _progress(kind, record, source, builder)
            builder.used()
        else:
            builder.unknown(kind, source)


def _progress(kind: str, record: JsonObject, source: Source, builder: ConversationBuilder) -> None:
    builder.describe(id=first_text(record, "thread_id"))
    if kind == "turn.started":
        builder.begin_turn(source)
    if kind.startswith("turn."):
        builder.amend_turn(source=source, finished=kind == "turn.completed")
    builder.say("row", text_of((object_of(record, "error") or record).get("message")), source)


def _item(item: JsonObject, source: Source, builder: ConversationBuilder) -> None:
    kind, call_id = text_of(item.get("type")), first_text(item, "id")
    failed = {"failed": True, "completed": False}.get(text_of(item.get("status")))
    if kind in ("agent_message", "reasoning"):
        builder.say("reasoning" if kind == "reasoning" else "prose", text_of(item.get("text")), source)
    elif kind == "error":
        builder.say("row", text_of(item.get("message")), source)
    elif kind == "web_search":
        builder.add(
            "tool_call", text_of(item.get("query")), source, calls=(hosted_call(item),), call_id=call_id
        )
    elif kind == "command_execution":
        builder.add("tool_call", arguments_text(item), source, calls=calls_of(kind, item), call_id=call_id)
        builder.add(
            "tool_output", text_of(item.get("aggregated_output")), source, call_id=call_id, failed=failed
        )
    elif kind == "mcp_tool_call":
        name, arguments = f"{text_of(item.get('server'))}.{text_of(item.get('tool'))}", item.get("arguments")
        builder.add(
            "tool_call", arguments_text(arguments), source, calls=calls_of(name, arguments), call_id=call_id
        )
        text = parts_text(object_of(item, "result").get("content")) or text_of(
            object_of(item, "error").get("message")
        )
        builder.add("tool_output", text, source, call_id=call_id, failed=failed)
    elif kind in ("file_change", "todo_list", "collab_tool_call"):
        builder.add("tool_call", arguments_text(item), source, calls=(ToolCall(kind),), call_id=call_id)
    else:
        builder.unknown(kind, source)
        return
    builder.used()


EXEC_JSON = Format("codex-exec-json", _recognises, _read)
