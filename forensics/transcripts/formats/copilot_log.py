"""VS Code's log of operations on a Copilot chat. Replayed, it gives the object that the export holds."""

from typing import Any

from forensics.model.source import Source
from forensics.transcripts.builder import ConversationBuilder, Format, Records
from forensics.transcripts.formats.copilot_json import pointer_to, read_chat
from forensics.transcripts.values import (
    JsonObject,
    integer_of,
    list_of,
    object_of,
)


def _is_log(record: JsonObject) -> bool:
    return record.get("kind") == 0 and "requests" in object_of(record, "v")


def _read_log(records: Records, builder: ConversationBuilder) -> None:
    state: JsonObject = {}
    # The line that last wrote each path.
    written: dict[tuple[object, ...], int] = {}
    for source, record in records:
        if record.get("kind") not in (0, 1, 2, 3):
            builder.unknown(f"kind {integer_of(record.get('kind'))}", source)
            continue
        try:
            written.update(dict.fromkeys(_apply(state, record), source.line or 0))
        except (LookupError, TypeError, AttributeError):
            builder.damaged("this operation fits nothing before it. Export the chat as JSON instead.", source)

    def locate(*keys: object) -> Source:
        line = max(written.get(("chat", *keys[:length]), 0) for length in range(len(keys) + 1))
        return Source(builder.path, line or None, pointer=pointer_to(keys))

    read_chat(object_of(state, "chat"), builder, locate)


def _apply(state: JsonObject, operation: JsonObject) -> list[tuple[object, ...]]:
    """Carries out one operation, and gives the paths that it wrote."""
    path = ("chat", *list_of(operation.get("k")))
    holder: Any = state
    for key in path[:-1]:
        holder = holder[key]
    if operation["kind"] == 3:
        holder.pop(path[-1], *([None] if isinstance(holder, dict) else []))
    elif operation["kind"] == 2:
        items = holder.setdefault(path[-1], []) if isinstance(holder, dict) else holder[path[-1]]
        start = min(operation.get("i", len(items)), len(items))
        items[start:] = list_of(operation.get("v"))
        return [(*path, index) for index in range(max(start, 0), len(items))]
    else:
        holder[path[-1]] = operation.get("v")
    return [path]


COPILOT_LOG = Format("copilot-log", _is_log, _read_log, records_web_output=True)
