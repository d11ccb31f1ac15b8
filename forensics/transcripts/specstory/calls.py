"""A call as SpecStory words it, which differs by app and by version."""

import html
import re
from collections.abc import Iterator
from typing import NamedTuple

from forensics.transcripts.builder import ConversationBuilder, NumberedLine
from forensics.transcripts.calls import FETCHERS, SEARCHERS, calls_of
from forensics.transcripts.fences import FENCE
from forensics.transcripts.sections import joined, unescaped
from forensics.transcripts.specstory.parts import LABEL, result_end
from forensics.transcripts.values import JsonObject, unpacked

_NAME = re.compile(r'data-tool-name="([^"]+)"|Tool use: [*_]{2}(.+?)[*_]{2}(?!\w)|<summary>(Searched web)')
_WRAPPING = re.compile(r"\s*(?:<tool-use [^>]*>|</?(?:details|tool-use)>|<summary>.*</summary>|\s)+")
_EMPTY = re.compile(r"(?:<[^>]+>|Tool use: \*\*[^*]+\*\*|\s)*")
_LISTED = re.compile(r"(?m)^[-*] (\w+): `(.*)`$")
_URL = re.compile(r"https?://\w[^\s`<>\"]*")
_QUERY = re.compile(r'(?m)^Query: (.+)|`([^`\n]+)`|Searched web "(.+)"')
_COMMAND = re.compile(r"(?m)^ ?`(.+)`$|Run command: (.+?)</summary>")
_SHELLS = ("bash", "sh", "shell", "zsh", "powershell")
_RESULTS = ("Result", "Output", "Error")
_FAILED = {"error": True, "failed": True, "completed": False}


class _Piece(NamedTuple):
    """A fenced block, or one line outside any. `label` is the last one at or above it."""

    label: str
    language: str | None
    lines: list[NumberedLine]
    # Without the fences.
    content: list[NumberedLine]


class ToolUses:
    def __init__(self, builder: ConversationBuilder, *, has_stubs: bool) -> None:
        """With `has_stubs`, a call may be followed by an empty block of its name, which is no call."""
        self._builder, self._has_stubs = builder, has_stubs
        # The last call's name, and how many events there were after it.
        self._twin: tuple[str, int] | None = None

    def add(self, block: list[NumberedLine], *, sub_agent: bool) -> bool:
        """False for a block that names no tool."""
        builder, named = self._builder, _NAME.search(joined(block[:4]))
        if not named:
            return False
        name = unescaped(named[1] or named[2] or "web_search")
        is_empty = bool(_EMPTY.fullmatch(joined(block)))
        pieces = list(_pieces(block))
        for number, text in _own_lines(pieces):
            if _WRAPPING.fullmatch(text):
                builder.consume(number)
        if is_empty and self._has_stubs and self._twin == (name, len(builder.events)):
            builder.consume(block[0][0])
            builder.skipped()
            self._twin = None
        else:
            self._add_call(name, pieces, sub_agent)
            self._twin = None if is_empty else (name, len(builder.events))
        return True

    def _add_call(self, name: str, pieces: list[_Piece], sub_agent: bool) -> None:
        builder = self._builder
        given = next((piece for piece in pieces if piece.language is not None), None)
        given = given if given and _holds_arguments(given, pieces) else None
        # The result lies under its label, or else in the next fence, or else bare under the summary.
        split = next((at for at, piece in enumerate(pieces) if _is_result(piece, given)), len(pieces))
        shown = [line for piece in pieces[:split] for line in piece.lines]
        arguments = _arguments(name, joined(shown), given)
        if arguments is None or _has_hidden_fence(pieces):
            builder.unread(builder.source(shown[0][0]))
        call_id = builder.add_call_lines(shown, calls_of(name, arguments), sub_agent=sub_agent)
        rest = pieces[split:] or ([] if given else pieces[1:])
        result = [line for piece in rest for line in _result_lines(piece)]
        failed = _has_failed(pieces)
        if joined(result).strip():
            builder.say_lines("tool_output", result, call_id=call_id, failed=failed)
        else:
            builder.add_result("", builder.source(shown[0][0]), call_id, failed=failed)


def _pieces(block: list[NumberedLine]) -> Iterator[_Piece]:
    texts, label, at = [text for _, text in block], "", 0
    while at < len(block):
        if fence := FENCE.fullmatch(texts[at]):
            end = result_end(texts, at) or len(block) + 1
            yield _Piece(label, fence[2].strip(), block[at:end], block[at + 1 : end - 1])
        else:
            end, label = at + 1, labelled[1] if (labelled := LABEL.match(texts[at])) else label
            yield _Piece(label, None, [block[at]], [])
        at = end


def _own_lines(pieces: list[_Piece]) -> Iterator[NumberedLine]:
    return (piece.lines[0] for piece in pieces if piece.language is None)


def _holds_arguments(fence: _Piece, pieces: list[_Piece]) -> bool:
    above = joined(list(_own_lines(pieces[: pieces.index(fence)])))
    is_json = fence.language == "json" and bool(re.search("Parameters|Input", above))
    return not fence.label and (fence.language in _SHELLS or is_json)


def _is_result(piece: _Piece, given: _Piece | None) -> bool:
    is_fence = piece.language is not None and piece is not given
    return piece.label in _RESULTS or (is_fence and piece.label != "Additional data")


def _has_hidden_fence(pieces: list[_Piece]) -> bool:
    """Whether a fence was put behind a quote mark, and so was not read as one."""
    return any(FENCE.fullmatch(text.lstrip(" \t>")) for _, text in _own_lines(pieces))


def _result_lines(piece: _Piece) -> list[NumberedLine]:
    if piece.language is not None:
        return piece.content
    ((number, text),) = piece.lines
    if labelled := LABEL.match(text):
        return [(number, labelled[2])] if labelled[1] in _RESULTS else []
    return [] if text.strip() and _WRAPPING.fullmatch(text) else piece.lines


def _has_failed(pieces: list[_Piece]) -> bool | None:
    """By the status or the label that SpecStory gives some apps' calls."""
    lines = (LABEL.match(text) for _, text in _own_lines(pieces))
    labels = {line[1]: line[2].strip("*_ ").lower() for line in lines if line}
    return True if labels.get("Error") == "" else _FAILED.get(labels.get("Status", ""))


def _arguments(name: str, shown: str, given: _Piece | None) -> JsonObject | None:
    """None where they are damaged."""
    if given and given.language == "json":
        parsed = unpacked(joined(given.content))
        return _with_urls(name, parsed) if isinstance(parsed, dict) else None
    if given:
        return {"command": joined(given.content)}
    if listed := dict(_LISTED.findall(shown)):
        return _with_urls(name, listed)
    if name in FETCHERS:
        return {"urls": _urls_in(shown)}
    if name in SEARCHERS and (query := _QUERY.search(shown)):
        return {"query": query[1] or query[2] or query[3]}
    if ('type="shell"' in shown or name == "Bash") and (command := _COMMAND.search(shown)):
        return {"command": command[1] or html.unescape(command[2])}
    return {}


def _with_urls(name: str, arguments: JsonObject) -> JsonObject:
    """Gemini's fetch takes only a prompt, which names its pages."""
    if name in FETCHERS and arguments.keys() == {"prompt"}:
        return {"urls": _urls_in(str(arguments["prompt"]))}
    return arguments


def _urls_in(sentence: str) -> list[str]:
    """Without the punctuation after each. A URL in backticks is the call's only one."""
    if quoted := re.search(r"(?m)(?:^|\*\*)\s*`(https?://[^`\s]+)`", sentence):
        return [quoted[1]]
    urls = []
    for url in _URL.findall(unescaped(sentence).replace("](", "] (")):
        while url[-1] in ".,;:!?'*]。" or (url[-1] == ")" and url.count(")") > url.count("(")):
            url = url[:-1]
        urls.append(url)
    return list(dict.fromkeys(urls))
