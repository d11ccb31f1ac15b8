"""Copilot Chat's debug export, `*.chatreplay.json`.

It records what the model sent and received, not what the panel drew, and has no session id or turn duration.
A fetch records excerpts, with no marker for what was left out.
"""

from typing import Any

from forensics.model.source import Source
from forensics.transcripts.builder import ConversationBuilder, Format
from forensics.transcripts.calls import arguments_text, calls_of
from forensics.transcripts.values import (
    JsonObject,
    first_text,
    list_of,
    object_of,
    parts_text,
    text_of,
    time_of,
    unpacked,
)


def _prompts(document: Any) -> list[tuple[str, JsonObject]]:
    """Each with its JSON pointer. The export of a single prompt has no list around it."""
    fields = object_of(document)
    if {"prompt", "logs"} <= fields.keys():
        return [("", fields)]
    return [(f"/prompts/{at}", object_of(each)) for at, each in enumerate(list_of(fields.get("prompts")))]


def _recognises(document: Any) -> bool:
    has_logs = any({"prompt", "logs"} <= prompt.keys() for _, prompt in _prompts(document))
    return has_logs or {"exportedAt", "totalPrompts"} <= object_of(document).keys()


def _read(document: JsonObject, builder: ConversationBuilder) -> None:
    builder.describe(app="GitHub Copilot")
    asked, in_sub_agent = None, False
    for pointer, prompt in _prompts(document):
        text, last = text_of(prompt.get("prompt")), builder.events[-1:]
        # The log can open a new entry for a prompt whose calls are still being answered.
        if text != asked or (last and last[0].kind == "prose"):
            builder.say("prompt", text, Source(builder.path, pointer=f"{pointer}/prompt"))
        asked = text
        for index, log in enumerate(map(object_of, list_of(prompt.get("logs")))):
            kind, source = text_of(log.get("kind")), Source(builder.path, pointer=f"{pointer}/logs/{index}")
            builder.at_time(time_of(log.get("time") or object_of(log, "metadata").get("startTime")))
            if kind == "request":
                in_sub_agent = "subagent" in text_of(log.get("name")).lower()
                _add_reply(log, source, builder)
            elif kind == "toolCall":
                _add_call(log, source, builder, in_sub_agent)
            elif kind == "element":
                builder.skipped()
            else:
                builder.unknown(kind, source)


def _add_reply(log: JsonObject, source: Source, builder: ConversationBuilder) -> None:
    """The extension also asks models for titles, summaries and patches, which are not the agent's words."""
    is_chat = (first_text(log, "name") or "panel/").startswith(("panel/", "editor/", "inline/"))
    if is_chat:
        builder.describe(model=first_text(object_of(log, "metadata"), "model"))
    text = parts_text(object_of(log, "response").get("message"), "")
    builder.say("prose" if is_chat else "instructions", text, source)
    builder.used()


def _add_call(log: JsonObject, source: Source, builder: ConversationBuilder, in_sub_agent: bool) -> None:
    name, arguments = text_of(log.get("tool")), unpacked(log.get("args"))
    # The call that started a sub-agent is logged when that has ended.
    sub_agent = in_sub_agent and "subagent" not in name.lower()
    calls = calls_of(name, arguments)
    builder.add_call(arguments_text(arguments), source, calls, source.pointer, sub_agent=sub_agent)
    builder.say("tool_output", parts_text(log.get("response")), source, call_id=source.pointer)
    builder.used()


COPILOT_REPLAY = Format("copilot-replay", _recognises, _read, records_web_output=True)
