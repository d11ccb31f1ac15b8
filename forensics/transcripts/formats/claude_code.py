"""Claude Code's session JSONL.

`WebFetch` records a short answer about the page, never the page, so a cut in the page leaves no trace.
"""

from forensics.model.source import Source
from forensics.transcripts.builder import ConversationBuilder, Format, Records
from forensics.transcripts.content_blocks import add_message
from forensics.transcripts.values import JsonObject, first_text, object_of, seconds_of, text_of, time_of

# `progress` and `attachment` can repeat markers, or hold some that belong to no tool result.
_SKIPPED = frozenset(
    """system summary attachment progress file-history-snapshot queue-operation ai-title custom-title
    agent-name permission-mode mode last-prompt pr-link tag""".split()  # noqa: SIM905
)


def _recognises(record: JsonObject) -> bool:
    return {"parentUuid", "sessionId"} <= record.keys() or record.get("type") == "file-history-snapshot"


def _read(records: Records, builder: ConversationBuilder) -> None:
    builder.describe(app="Claude Code")
    seen: set[str] = set()
    for source, record in records:
        kind, identity = text_of(record.get("type")), text_of(record.get("uuid"))
        if kind == "system" and record.get("subtype") == "turn_duration":
            builder.amend_turn(source=source, seconds=seconds_of(record.get("durationMs")), finished=True)
            builder.used()
        # A resumed session writes earlier messages again.
        elif kind in _SKIPPED or (identity and identity in seen):
            builder.skipped()
        elif kind in ("user", "assistant"):
            seen.add(identity)
            _message(record, source, builder)
            builder.used()
        else:
            builder.unknown(kind, source)


def _message(record: JsonObject, source: Source, builder: ConversationBuilder) -> None:
    message = object_of(record, "message")
    model = first_text(message, "model")
    builder.at_time(time_of(record.get("timestamp")))
    builder.describe(id=first_text(record, "sessionId"), cwd=first_text(record, "cwd"))
    # A sub-agent's own file is all side chain, and is then the conversation.
    aside = record.get("isSidechain") and not record.get("agentId")
    if model != "<synthetic>" and not aside:
        builder.describe(model=model)
    drawn = not (aside or record.get("isMeta") or record.get("isCompactSummary"))
    add_message(message.get("content"), source, builder, is_user=record["type"] == "user", drawn=drawn)


CLAUDE_CODE = Format("claude-code", _recognises, _read, records_web_output=True)
