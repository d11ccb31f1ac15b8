"""Reads a `web.run` call from text that shows it: a result's `Source:` field, or a pictured card.

Only names and values are read, not the brackets between them, which OCR often gets wrong.
"""

from dataclasses import dataclass
from typing import Any

import regex

from forensics.findings.passage import Passage
from forensics.model.conversation import ToolCall
from forensics.transcripts.calls import WEB, WEB_ACTIONS, calls_of
from forensics.transcripts.values import unpacked

_ARGUMENT = regex.compile(
    r"""(?P<between>[\s\[\]{}(),|]{0,80})["']?(?P<name>[a-z_]+)["']?\s*[:=]\s*
    (?:(?P<string>"(?:[^"\\]|\\.){0,2000}+")|'(?P<word>[^']{0,2000}+)'|(?P<number>\d{1,9})|null
    |\[(?:\s*"[^"]*+",?)++\s*\]|(?=[\[{(]))""",
    regex.VERBOSE,
)


@dataclass(frozen=True, slots=True)
class ShownCalls:
    calls: tuple[ToolCall, ...]
    span: tuple[int, int]


def calls_at(passage: Passage, span: tuple[int, int], action: str | None = None) -> ShownCalls:
    """Reads the arguments that follow `span`. A `Source:` field has named its `action` already."""
    arguments: dict[str, Any] = {action: [{}]} if action else {}
    end = span[1]
    while found := _ARGUMENT.match(passage.text, end):
        name, end = found["name"], found.end()
        string = found["string"] and unpacked(found["string"].replace("\n", ""))
        value = string or found["word"] or found["number"]
        if name in WEB_ACTIONS:
            action = name
            arguments.setdefault(action, []).append({})
        elif name == "response_length":
            arguments[name] = value
        elif action:
            if name in arguments[action][-1]:
                arguments[action].append({})
            arguments[action][-1][name] = value
    return ShownCalls(calls_of(WEB, arguments) if arguments else (), (span[0], end))
