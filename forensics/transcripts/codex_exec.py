"""The output of `codex exec --json`.

It records no prompt, model, time or page text. A command's output is not the copy that the model was sent.
"""

from forensics.model import Source, ToolCall
from forensics.transcripts.calls import arguments_text, calls_of, hosted_call
from forensics.transcripts.draft import Draft, Format, Records
from forensics.transcripts.values import Record, first_text, parts_text, record_of, text_of


def _recognises(record: Record) -> bool:
    return record.get("type") in ("thread.started", "turn.started", "item.started", "item.completed")


def _read(records: Records, draft: Draft) -> None:
    draft.describe(app="codex exec")
    for source, record in records:
        kind = text_of(record.get("type"))
        if kind == "item.completed":
            _item(record_of(record, "item"), source, draft)
        elif kind in ("item.started", "item.updated"):
            draft.skipped()
        elif kind in ("thread.started", "turn.started", "turn.completed", "turn.failed", "error"):
            _progress(kind, record, source, draft)
            draft.used()
        else:
            draft.unknown(kind, source)


def _progress(kind: str, record: Record, source: Source, draft: Draft) -> None:
    draft.describe(id=first_text(record, "thread_id"))
    if kind == "turn.started":
        draft.begin_turn(source)
    if kind.startswith("turn."):
        draft.amend_turn(finished=kind == "turn.completed")
    draft.say("row", text_of((record_of(record, "error") or record).get("message")), source)


def _item(item: Record, source: Source, draft: Draft) -> None:
    kind, call_id = text_of(item.get("type")), first_text(item, "id")
    if kind in ("agent_message", "reasoning"):
        draft.say("reasoning" if kind == "reasoning" else "prose", text_of(item.get("text")), source)
    elif kind == "error":
        draft.say("row", text_of(item.get("message")), source)
    elif kind == "web_search":
        draft.add(
            "tool_call", text_of(item.get("query")), source, calls=(hosted_call(item),), call_id=call_id
        )
    elif kind == "command_execution":
        draft.add("tool_call", arguments_text(item), source, calls=calls_of(kind, item), call_id=call_id)
        draft.add("tool_output", text_of(item.get("aggregated_output")), source, call_id=call_id)
    elif kind == "mcp_tool_call":
        name, arguments = f"{text_of(item.get('server'))}.{text_of(item.get('tool'))}", item.get("arguments")
        draft.add(
            "tool_call", arguments_text(arguments), source, calls=calls_of(name, arguments), call_id=call_id
        )
        draft.add(
            "tool_output", parts_text(record_of(item, "result").get("content")), source, call_id=call_id
        )
    elif kind in ("file_change", "todo_list", "collab_tool_call"):
        draft.add("tool_call", arguments_text(item), source, calls=(ToolCall(kind),), call_id=call_id)
    else:
        draft.unknown(kind, source)
        return
    draft.used()


EXEC_JSON = Format("codex-exec-json", _recognises, _read)
