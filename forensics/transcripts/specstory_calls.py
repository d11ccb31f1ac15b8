"""A call as SpecStory words it, which differs by app and by version."""

import html
import re

from forensics.transcripts.builder import ConversationBuilder, NumberedLine
from forensics.transcripts.calls import FETCHERS, SEARCHERS, calls_of
from forensics.transcripts.sections import FencedBlock, fenced_blocks, joined
from forensics.transcripts.values import JsonObject, object_of, unpacked

_NAME = re.compile(r'data-tool-name="([^"]+)"|Tool use: \*\*(.+?)\*\*|<summary>(Searched web)')
_RESULT = re.compile(r"\**(?:Result|Output):\**\s*")
_LISTED = re.compile(r"(?m)^- (\w+): `(.*)`$")
_URL = re.compile(r"https?://[^\s`<>\"]+")
_QUERY = re.compile(r'`([^`\n]+)`|Searched web "(.+)"')
_COMMAND = re.compile(r"(?m)^ ?`(.+)`$|Run command: (.+?)</summary>")
_SHELLS = ("bash", "sh", "shell", "zsh", "powershell")


def add_tool_use(block: list[NumberedLine], builder: ConversationBuilder, *, sub_agent: bool) -> bool:
    """False for a block that names no tool."""
    named = _NAME.search(joined(block[:3]))
    if not named:
        return False
    name = named[1] or named[2] or "web_search"
    fences = fenced_blocks(block)
    given = fences.pop(0) if fences and _holds_arguments(fences[0], block) else None
    # The result lies under its label, or else in the next fence, or else bare under the summary.
    labelled = (number for number, text in block if _RESULT.fullmatch(text))
    split = min([*labelled, *(fence.opening for fence in fences[:1])], default=None)
    shown = [line for line in block if split is None or line[0] < split]
    calls = calls_of(name, _arguments(name, joined(shown), given))
    call_id = builder.add_call_lines(shown, calls, sub_agent=sub_agent)
    result = [line for line in block[1:] if (split is None and not given) or (split and line[0] > split)]
    wrapping = re.compile(r"\s*(?:`{3,}\w*|(?:</?(?:details|tool-use)>|<summary>.*</summary>)+)\s*")
    builder.say_lines(
        "tool_output", [line for line in result if not wrapping.fullmatch(line[1])], call_id=call_id
    )
    return True


def _holds_arguments(fence: FencedBlock, block: list[NumberedLine]) -> bool:
    above = joined([line for line in block if line[0] < fence.opening])
    if re.search(r"(?m)^\**(?:Result|Output):", above):
        return False
    return fence.language in _SHELLS or (
        fence.language == "json" and bool(re.search("Parameters|Input", above))
    )


def _arguments(name: str, shown: str, given: FencedBlock | None) -> JsonObject:
    if given:
        text = joined(given.lines)
        return object_of(unpacked(text)) if given.language == "json" else {"command": text}
    if listed := dict(_LISTED.findall(shown)):
        return listed
    if name in FETCHERS and (url := _URL.search(shown)):
        return {"url": url[0]}
    if name in SEARCHERS and (query := _QUERY.search(shown)):
        return {"query": query[1] or query[2]}
    if ('type="shell"' in shown or name == "Bash") and (command := _COMMAND.search(shown)):
        return {"command": command[1] or html.unescape(command[2])}
    return {}
