"""Turns a tool's name and arguments, as any app logs them, into `ToolCall`s."""

import re
import shlex
from collections.abc import Iterator
from dataclasses import replace

from forensics.model.conversation import ToolCall
from forensics.transcripts.javascript import is_computed, tool_calls
from forensics.transcripts.unescaping import flatten
from forensics.transcripts.values import JsonObject, first_text, integer_of, list_of, object_of, text_of

WEB = "web.run"
WEB_ACTIONS = {
    "open": "open",
    "click": "click",
    "find": "find",
    "search_query": "search",
    "image_query": "search",
    "screenshot": "screenshot",
    "finance": "finance",
    "weather": "weather",
    "sports": "sports",
    "time": "time",
}
_HOSTED_ACTIONS = {"search": "search", "openpage": "open", "findinpage": "find"}
FETCHERS = {
    "read_url_content",
    "WebFetch",
    "web_fetch",
    "fetch_webpage",
    "copilot_fetchWebPage",
    "mcp_web_fetch",
    "webfetch",
}
SEARCHERS = {"search_web", "WebSearch", "web_search", "websearch", "google_web_search"}
_COMMAND = ("cmd", "command", "CommandLine", "commandLine", "command_line")
_URL = re.compile(r"https?://\S+", re.IGNORECASE)


def calls_of(name: str, arguments: object, *, computed: bool | None = None) -> tuple[ToolCall, ...]:
    name, fields = name.strip() or "unnamed", object_of(arguments)
    if name in (WEB, "web__run", "web_run"):
        length = first_text(fields, "response_length")
        unread = ToolCall(WEB, response_length=length, computed=computed)
        return tuple(_web_calls(fields, computed)) or (unread,)
    url = first_text(fields, "url", "Url")
    if name in FETCHERS:
        urls = [text_of(item) or None for item in list_of(fields.get("urls"))] or [url]
        query, offset = first_text(fields, "query"), _offset(fields)
        return tuple(ToolCall(name, "open", url=each, query=query, offset=offset) for each in urls)
    if name in SEARCHERS:
        return (ToolCall(name, "search", query=first_text(fields, "query", "search_term", "searchTerm")),)
    if name == "view_content_chunk":
        document = first_text(fields, "document_id", "documentId")
        position = integer_of(fields.get("position"))
        return (ToolCall(name, url=as_url(document), ref_id=document, position=position),)
    escalates = fields.get("sandbox_permissions") == "require_escalated"
    approval = escalates or fields.get("with_escalated_permissions") is True or None
    command = command_of(fields)
    options = flatten({key: fields[key] for key in sorted(fields) if key not in _COMMAND}) if command else ""
    call = ToolCall(
        name, url=url, command=command, asks_approval=approval, computed=computed, options=options
    )
    return (replace(call, offset=_offset(fields)) if url else call,)


def arguments_text(arguments: object) -> str:
    """What a call's event holds: its command, or its arguments with file contents unescaped."""
    return command_of(object_of(arguments)) or flatten(arguments)


def script_calls(script: str) -> tuple[ToolCall, ...]:
    found = [
        call
        for name, arguments in tool_calls(script)
        for call in calls_of(name, arguments, computed=is_computed(arguments) or None)
    ]
    return tuple(found) or (ToolCall("exec"),)


def hosted_call(item: JsonObject) -> ToolCall:
    """From the action of a `web_search_call`, or of the event that digests one."""
    action = object_of(item, "action")
    kind = _HOSTED_ACTIONS.get(text_of(action.get("type")).replace("_", "").lower())
    if not action and (label := first_text(item, "query")):
        return displayed_call(label)
    queries = "; ".join(filter(None, map(text_of, list_of(action.get("queries")))))
    query = first_text(action, "pattern") or queries or first_text(action, "query")
    return ToolCall(WEB, kind, url=first_text(action, "url"), query=query)


def displayed_call(label: str) -> ToolCall:
    """From the label that Codex shows for a web call: a URL, `'pattern' in URL`, or a query."""
    if as_url(label):
        return ToolCall(WEB, "open", url=label)
    if found := re.fullmatch(r"'(.*)'(?: in (\S+))?", label):
        return ToolCall(WEB, "find", url=found[2], query=found[1])
    return ToolCall(WEB, "search" if label else None, query=label or None)


def as_url(reference: str | None) -> str | None:
    return reference if reference and _URL.fullmatch(reference) else None


def command_of(fields: JsonObject) -> str | None:
    words = fields.get("command")
    if not isinstance(words, list):
        return first_text(fields, *_COMMAND)
    if not all(isinstance(word, str) for word in words):
        return None
    return words[2] if len(words) == 3 and words[1] in ("-c", "-lc", "-Command") else shlex.join(words)


def _offset(fields: JsonObject) -> int | None:
    """Claude Code has the first name, and Copilot CLI and MCP's fetch server the second."""
    return integer_of(fields.get("offset", fields.get("start_index")))


def _web_calls(fields: JsonObject, computed: bool | None) -> Iterator[ToolCall]:
    for key, value in fields.items():
        if key not in WEB_ACTIONS or value is None:
            continue
        for element in map(object_of, value if isinstance(value, list) else [value]):
            reference = first_text(element, "ref_id")
            yield ToolCall(
                WEB,
                WEB_ACTIONS[key],
                url=as_url(reference),
                ref_id=reference,
                lineno=integer_of(element.get("lineno")),
                response_length=first_text(fields, "response_length"),
                query=first_text(element, "q", "pattern"),
                computed=computed,
            )
