"""The trajectory JSON of Cascade and Antigravity.

It records pages, chunk positions and chunk text, but no turn's duration.
"""

import re
from dataclasses import replace
from typing import Any

from forensics.model.source import Source
from forensics.transcripts.builder import ConversationBuilder, Format
from forensics.transcripts.calls import arguments_text, calls_of
from forensics.transcripts.cortex_steps import BOOKKEEPING_STEPS, STEP_PREFIX, TOOL_STEPS, has_failed
from forensics.transcripts.values import (
    JsonObject,
    first_text,
    list_of,
    object_of,
    objects_of,
    parts_text,
    text_of,
    time_of,
    unpacked,
)


def _steps(document: Any) -> tuple[str, list[Any]]:
    """The steps' JSON pointer, and the steps. Some tools save the whole reply, some only the list."""
    if isinstance(document, list):
        return "", document
    if inner := object_of(document, "trajectory"):
        return "/trajectory/steps", list_of(inner.get("steps"))
    return "/steps", list_of(object_of(document).get("steps"))


def _is_trajectory(document: Any) -> bool:
    return any(text_of(step.get("type")).startswith(STEP_PREFIX) for step in objects_of(_steps(document)[1]))


class _Trajectory:
    def __init__(self, builder: ConversationBuilder) -> None:
        self._builder = builder
        # Calls that the planner announced and whose own step is yet to come: name and id.
        self._announced: list[tuple[str, str]] = []

    def read(self, document: Any) -> None:
        builder = self._builder
        builder.describe(app="Cascade", id=first_text(object_of(document), "cascadeId", "trajectoryId"))
        pointer, steps = _steps(document)
        for index, step in enumerate(map(object_of, steps)):
            source = Source(builder.path, pointer=f"{pointer}/{index}")
            kind = text_of(step.get("type")).removeprefix(STEP_PREFIX)
            builder.at_time(time_of(object_of(step, "metadata").get("createdAt")))
            if kind in BOOKKEEPING_STEPS:
                builder.skipped()
            elif self._read_step(kind, step, source):
                builder.used()
            else:
                builder.unknown(kind, source)

    def _read_step(self, kind: str, step: JsonObject, source: Source) -> bool:
        builder = self._builder
        body = object_of(step, re.sub("_(.)", lambda letter: letter[1].upper(), kind.lower()))
        if kind == "USER_INPUT":
            builder.say("prompt", first_text(body, "userResponse") or parts_text(body.get("items")), source)
        elif kind == "PLANNER_RESPONSE":
            builder.say("reasoning", text_of(body.get("thinking")), source)
            builder.say("prose", first_text(body, "modifiedResponse", "response") or "", source)
            for index, call in enumerate(objects_of(body.get("toolCalls"))):
                place = replace(source, pointer=f"{source.pointer}/plannerResponse/toolCalls/{index}")
                name = text_of(call.get("name"))
                self._announced.append((name, self._add_call(name, call, {}, place)))
        elif kind == "NOTIFY_USER":
            builder.say("prose", text_of(body.get("notificationContent")), source)
        elif kind == "ERROR_MESSAGE":
            builder.say("tool_output", _error_text(object_of(body, "error")), source)
        elif kind in TOOL_STEPS or object_of(step, "metadata", "toolCall"):
            self._tool_step(kind, step, body, source)
        else:
            return False
        return True

    def _tool_step(self, kind: str, step: JsonObject, body: JsonObject, source: Source) -> None:
        call = object_of(step, "metadata", "toolCall")
        name, call_id = first_text(call, "name") or kind.lower(), first_text(call, "id")
        twin = next(
            (each for each in self._announced if each[1] == call_id or (not call_id and each[0] == name)),
            None,
        )
        if twin:
            self._announced.remove(twin)
        call_id = twin[1] if twin else self._add_call(name, call, body, source)
        error = _error_text(object_of(step, "error"))
        failed = bool(error) or has_failed(step.get("status"))
        self._builder.add_result(error or _result_text(kind, body), source, call_id, failed=failed)

    def _add_call(self, name: str, call: JsonObject, body: JsonObject, source: Source) -> str:
        arguments = object_of(unpacked(call.get("argumentsJson"))) or body
        # Protobuf JSON leaves out a zero.
        known = {"position": 0, **arguments} if name == "view_content_chunk" and arguments else arguments
        call_id = first_text(call, "id") or str(source.pointer)
        text = arguments_text(arguments if arguments is not body else first_text(body, "url", "commandLine"))
        self._builder.add("tool_call", text, source, calls=calls_of(name, known), call_id=call_id)
        return call_id


def _error_text(error: JsonObject) -> str:
    return first_text(error, "modelErrorMessage", "userErrorMessage", "shortError") or ""


def _result_text(kind: str, body: JsonObject) -> str:
    """Only what the model read: the step's field names and enums are the file's structure, and no leak."""
    if kind == "READ_URL_CONTENT":
        chunks = list_of(object_of(body, "webDocument").get("chunks"))
        entries = [f"- [Position: {position}]" for position in range(len(chunks))]
        heading = f"The article at {text_of(body.get('url'))} contains the following chunks:"
        return "\n".join([heading, *entries]) if chunks else ""
    if kind == "VIEW_CONTENT_CHUNK":
        chunks = objects_of(object_of(body, "croppedItem").get("chunks"))
        return parts_text([chunk.get("markdownChunk") or chunk for chunk in chunks])
    output = first_text(object_of(body, "combinedOutput"), "truncated", "full")
    return output or first_text(body, "summary", "content") or ""


TRAJECTORY = Format(
    "cascade-trajectory",
    _is_trajectory,
    lambda document, builder: _Trajectory(builder).read(document),
    records_web_output=True,
)
