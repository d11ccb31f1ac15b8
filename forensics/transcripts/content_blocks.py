"""Messages made of `text`, `thinking`, `tool_use` and `tool_result` blocks, as Claude Code and Cursor log."""

import re

from forensics.model.source import Source
from forensics.transcripts.builder import ConversationBuilder
from forensics.transcripts.calls import arguments_text, calls_of
from forensics.transcripts.unread import names_a_call_or_message
from forensics.transcripts.values import JsonObject, first_text, objects_of, parts_text, text_of

_QUERY = re.compile(r"<user_query>\n?(.*?)\n?</user_query>", re.DOTALL)
_NO_OMISSION = re.compile("(?!)")
_INJECTED = re.compile(
    r"\s*(?:<(?:system[-_]reminder|local-command-\w+|command-\w+|ide_\w+|task-notification|bash-\w+)>"
    r"|\[Request interrupted by user)"
)


def add_message(
    content: object,
    source: Source,
    builder: ConversationBuilder,
    *,
    is_user: bool,
    drawn: bool = True,
    sub_agent: bool = False,
    omission: re.Pattern[str] = _NO_OMISSION,
    status: int | None = None,
) -> None:
    """Text that is not `drawn` was injected, or belongs to a sub-agent.

    `omission` is what the log writes in place of words that it leaves out. `status` is the HTTP status that
    the log gives beside a result.
    """
    blocks = [{"type": "text", "text": content}] if isinstance(content, str) else objects_of(content)
    for block in blocks:
        kind = text_of(block.get("type"))
        if kind == "text":
            text = text_of(block.get("text"))
            if not drawn or (is_user and is_injected(text)):
                builder.say("instructions", text, source)
            else:
                shown = typed_query(text) if is_user else text
                builder.say_around(omission, "prompt" if is_user else "prose", shown, source)
        elif kind == "thinking" and drawn:
            builder.say("reasoning", first_text(block, "thinking", "text") or "", source)
        elif kind in ("tool_use", "server_tool_use", "mcp_tool_use"):
            arguments, call_id = block.get("input"), first_text(block, "id")
            calls = calls_of(text_of(block.get("name")), arguments)
            builder.add_call(arguments_text(arguments), source, calls, call_id, sub_agent=sub_agent)
        elif kind in ("tool_result", "mcp_tool_result"):
            text, call_id = parts_text(block.get("content")), first_text(block, "tool_use_id")
            failed = block.get("is_error") is True or (status is not None and status >= 300)
            builder.add("tool_output", text, source, call_id=call_id, failed=failed, status=status)
        elif _is_unknown_content(kind, block):
            builder.unread(source)


def _is_unknown_content(kind: str, block: JsonObject) -> bool:
    """A hosted search's result is a list of links, and a sub-agent's thinking is left out on purpose."""
    has_content = names_a_call_or_message(kind) or "text" in block or "input" in block
    return has_content and kind != "thinking" and not kind.endswith("search_tool_result")


def is_injected(text: str) -> bool:
    return bool(_INJECTED.match(text)) and not _QUERY.search(text)


def typed_query(text: str) -> str:
    query = _QUERY.search(text)
    return query[1] if query else text
