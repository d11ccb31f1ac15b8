"""Which calls fetch a page, and by what means."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from forensics.findings.shell import Command, may_fetch, parse_command
from forensics.model.conversation import Event, ToolCall

Tool = Literal["web", "shell", "browser"]

_WEB_TOOL = re.compile(
    r"web\.run|read_url_content|view_content_chunk|search_web|.*web_?(fetch|search|page)|.*fetch(_url)?",
    re.IGNORECASE,
)
_URL = re.compile(r"https?://[^\s'\"`<>\\|;]+")
_BROWSER = re.compile(r"browser|playwright|puppeteer|\.goto\(", re.IGNORECASE)
_PRINTS_BARE = re.compile(r"\btext\(\s*\w+\.output\s*\)")


@dataclass(frozen=True, slots=True)
class Fetch:
    index: int
    turn: int
    tool: Tool
    url: str | None
    asks_approval: bool
    # None unless the call is one shell command, so that all of the output is that command's.
    command: Command | None
    # True for a script that prints a command's output without its exit code.
    prints_bare: bool = False


@lru_cache(maxsize=256)
def is_web_tool(name: str) -> bool:
    return bool(_WEB_TOOL.fullmatch(name))


def fetches_in(index: int, event: Event) -> Iterator[Fetch]:
    for call in event.calls:
        text = call.command or event.text
        if is_web_tool(call.name):
            if call.action not in ("find", "search"):
                yield Fetch(index, event.turn, "web", call.url, False, None)
        elif call.name != "apply_patch" and (tool := _means(call, text)):
            url = address[0].rstrip("),") if (address := _URL.search(text)) else None
            command = parse_command(text) if call.command and len(event.calls) == 1 else None
            is_bare = bool(_PRINTS_BARE.search(event.text))
            yield Fetch(index, event.turn, tool, url, bool(call.asks_approval), command, is_bare)


def _means(call: ToolCall, text: str) -> Tool | None:
    """Of a call that runs a command or code."""
    is_code = bool(call.command or call.computed or re.search(r"(?:exec|js|repl)$", call.name))
    if _BROWSER.search(call.name) or (is_code and not call.command and _BROWSER.search(text)):
        return "browser"
    if not is_code or not (may_fetch(text) or "curl" in text):
        return None
    if ".goto(" in text:
        return "browser"
    return "shell" if parse_command(text).fetches or (not call.command and "curl " in text) else None
