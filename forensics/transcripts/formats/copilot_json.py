"""GitHub Copilot Chat's export JSON.

A fetch records excerpts ranked against a query, with no marker for what was left out.
"""

import re
from collections.abc import Callable, Iterator
from typing import Any
from urllib.parse import urlunsplit

from forensics.model.source import Source
from forensics.transcripts.builder import ConversationBuilder, Format
from forensics.transcripts.calls import arguments_text, calls_of
from forensics.transcripts.values import (
    JsonObject,
    first_text,
    list_of,
    object_of,
    objects_of,
    parts_text,
    seconds_of,
    text_of,
    time_of,
    unpacked,
)

Locate = Callable[..., Source]
"""Gives the source of the value at a path of keys."""

_SKIPPED_PARTS = frozenset(
    """prepareToolInvocation textEditGroup notebookEditGroup codeblockUri undoStop mcpServersStarting
    command questionCarousel workspaceEdit hook""".split()  # noqa: SIM905
)
_ROW_PARTS = frozenset(
    """progressMessage progressTask progressTaskSerialized confirmation elicitation elicitationSerialized
    warning""".split()  # noqa: SIM905
)
_OUTER_FETCH, _INNER_FETCH = "copilot_fetchWebPage", "vscode_fetchWebPage_internal"
_SHOWN_URL = re.compile(r"\]\((https?://\S+)\)$|(https?://[^\s>]+)>?$")
# Values of `modelState`.
_CANCELLED, _FAILED = 2, 3


def _is_export(document: Any) -> bool:
    fields = object_of(document)
    named = {"responderUsername", "requesterUsername", "initialLocation"} & fields.keys()
    return isinstance(fields.get("requests"), list) and bool(named)


def _read_export(document: JsonObject, builder: ConversationBuilder) -> None:
    read_chat(document, builder, lambda *keys: Source(builder.path, pointer=pointer_to(keys)))


def pointer_to(keys: tuple[object, ...]) -> str:
    return "".join("/" + str(key).replace("~", "~0").replace("/", "~1") for key in keys)


def read_chat(chat: JsonObject, builder: ConversationBuilder, locate: Locate) -> None:
    builder.describe(app="GitHub Copilot", id=first_text(chat, "sessionId"))
    for index, request in enumerate(map(object_of, list_of(chat.get("requests")))):
        _Request(request, builder, lambda *keys, index=index: locate("requests", index, *keys)).read()


class _Request:
    """The displayed parts give the order; the model's rounds give names, arguments and results."""

    def __init__(self, request: JsonObject, builder: ConversationBuilder, locate: Locate) -> None:
        self._request, self._builder, self._locate = request, builder, locate
        self._metadata = object_of(request, "result", "metadata")
        self._sent = [
            (call, ("result", "metadata", "toolCallRounds", number, "toolCalls", index))
            for number, each in enumerate(map(object_of, list_of(self._metadata.get("toolCallRounds"))))
            for index, call in enumerate(map(object_of, list_of(each.get("toolCalls"))))
        ]
        self._has_rounds = bool(self._sent)
        self._parts = [object_of(part) for part in list_of(request.get("response"))]
        self._shows_inner_fetches = any(part.get("toolId") == _INNER_FETCH for part in self._parts)
        self._prose: list[tuple[int, str]] = []

    def read(self) -> None:
        builder, request = self._builder, self._request
        if not {"message", "response", "result"} & request.keys():
            builder.unknown("request with no message", self._locate())
            return
        builder.at_time(time_of(request.get("timestamp")))
        model = text_of(request.get("modelId")).removeprefix("copilot/") or None
        builder.describe(model=model, id=builder.session.get("id") or first_text(self._metadata, "sessionId"))
        builder.begin_turn(self._locate("result", "timings"))
        builder.add(
            "prompt", text_of(object_of(request, "message").get("text")), self._locate("message", "text")
        )
        for index, part in enumerate(self._parts):
            self._read_part(index, part)
        # The two lists need not be as long as each other, and the answer comes after every call.
        while self._sent:
            self._add_sent_call()
        self._flush()
        stopped = object_of(request, "modelState").get("value") in (_CANCELLED, _FAILED)
        failed = stopped or request.get("isCanceled") or object_of(request, "result", "errorDetails")
        seconds = seconds_of(object_of(request, "result", "timings").get("totalElapsed"))
        builder.amend_turn(seconds=seconds, finished=not failed and "result" in request)

    def _read_part(self, index: int, part: JsonObject) -> None:
        kind, source = text_of(part.get("kind")), self._locate("response", index)
        if kind in _SKIPPED_PARTS:
            self._builder.skipped()
            return
        if kind in ("", "markdownContent", "markdownVuln"):
            self._prose.append((index, text_of((object_of(part, "content") or part).get("value"))))
        elif kind == "inlineReference":
            self._prose.append((index, f"`{_reference_name(part)}`"))
        elif kind == "thinking":
            self._flush()
            self._builder.say("reasoning", parts_text(part.get("value"), ""), source)
        elif kind == "clearToPreviousToolInvocation":
            self._flush(withdrawn=True)
        elif kind in _ROW_PARTS:
            self._flush()
            self._builder.say("row", _shown(part.get("title") or part.get("content")), source)
        elif kind == "toolInvocationSerialized":
            self._flush()
            self._add_shown_call(part, source)
        else:
            self._builder.unknown(kind, source)
            return
        self._builder.used()

    def _flush(self, *, withdrawn: bool = False) -> None:
        text = "".join(text for _, text in self._prose)
        # An edit is drawn in an empty code block.
        if text.strip("`\n "):
            self._builder.say("prose", text, self._locate("response", self._prose[0][0]), withdrawn=withdrawn)
        self._prose.clear()

    def _add_shown_call(self, part: JsonObject, source: Source) -> None:
        name, label = (
            text_of(part.get("toolId")),
            _shown(part.get("pastTenseMessage") or part.get("invocationMessage")),
        )
        # A sub-agent's calls are shown, but are in none of the model's rounds.
        sub_agent = bool(part.get("fromSubAgent") or part.get("subAgentInvocationId"))
        # A fetch shows twice, and only the inner part lists the URLs.
        if name == _OUTER_FETCH and self._shows_inner_fetches:
            return
        if self._has_rounds and not sub_agent:
            self._builder.say("row", label, source)
            if self._sent:
                self._add_sent_call()
            return
        urls = [first_text(each, "external") or _uri(each) for each in objects_of(part.get("resultDetails"))]
        urls = urls or ["".join(found) for found in _SHOWN_URL.findall(label)]
        command = first_text(object_of(part, "toolSpecificData", "commandLine"), "userEdited", "original")
        name = "fetch_webpage" if name in (_OUTER_FETCH, _INNER_FETCH) else name
        calls = calls_of(name, {"urls": urls} if name == "fetch_webpage" else {"command": command})
        self._builder.add_call(label, source, calls, None, sub_agent=sub_agent)

    def _add_sent_call(self) -> None:
        call, keys = self._sent.pop(0)
        arguments, call_id = unpacked(call.get("arguments")), text_of(call.get("id"))
        calls = calls_of(text_of(call.get("name")), arguments)
        self._builder.add(
            "tool_call", arguments_text(arguments), self._locate(*keys), calls=calls, call_id=call_id
        )
        if result := object_of(self._metadata, "toolCallResults", call_id):
            source = self._locate("result", "metadata", "toolCallResults", call_id)
            text = "\n".join(
                "".join(_leaves(each.get("value"))) for each in objects_of(result.get("content"))
            )
            self._builder.add("tool_output", text, source, call_id=call_id)


def _shown(message: object) -> str:
    return text_of(object_of(message).get("value", message))


def _uri(parts: JsonObject) -> str:
    return urlunsplit(
        [text_of(parts.get(key)) for key in ("scheme", "authority", "path", "query", "fragment")]
    )


def _reference_name(part: JsonObject) -> str:
    target = object_of(part, "inlineReference")
    path = text_of((object_of(target, "uri") or target).get("path"))
    return first_text(part, "name") or first_text(target, "name") or path.rpartition("/")[2]


def _leaves(tree: object) -> Iterator[str]:
    waiting = [tree]
    while waiting:
        node = waiting.pop()
        fields = object_of(node)
        if fields.get("lineBreakBefore"):
            yield "\n"
        yield text_of(fields.get("text", node))
        waiting += reversed(list_of(fields.get("children")) or ([fields["node"]] if "node" in fields else []))


COPILOT_JSON = Format("copilot-json", _is_export, _read_export, records_web_output=True)
