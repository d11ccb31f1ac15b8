"""Cuts a history into speakers' lines, calls, thoughts and the text between."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence

from forensics.transcripts.builder import NumberedLine
from forensics.transcripts.fences import FENCE, fence_end
from forensics.transcripts.sections import is_rule, numbered, opening

SPEAKER = re.compile(r"[*_]{3}(User|Agent|Assistant)( - sidechain)?(?: \((.*)\))?[*_]{3}\s*")
LABEL = re.compile(r"[*_]*(Result|Output|Error|Status|User decision|Additional data):[*_]*\s*(.*)")
# By the tag that a line begins with: what the line that closes it ends with.
_CLOSERS = {"<tool-use ": "</tool-use>", "<think>": "</think>", "<details>": "</details>"}
_UNTAGGED_CALL = ("Tool use: **", "Tool use: __")
_BLOCK_ENDS = ("</details>", "</tool-use>", "Status: **")
_FILE_ROW = re.compile(r"Read file: \S+\s*")


def parts(lines: Sequence[str]) -> Iterator[tuple[str, list[NumberedLine]]]:
    """What a fence or a block quotes begins no part."""
    # Only old histories put a call in bare `<details>`. In newer ones, those are the answer's own.
    is_old = not any(line.startswith("<tool-use ") or ", Markdown v2.1" in line for line in lines)
    tags = [tag for tag in _CLOSERS if is_old or tag != "<details>"]
    ends = {start: end for tag in tags for start, end in _block_ends(lines, tag).items()}
    start = at = 0
    is_agent = False
    while at < len(lines):
        line, part, end = lines[at], "", at + 1
        if speaker := SPEAKER.fullmatch(line):
            part, is_agent = "speaker", speaker[1] != "User"
        elif is_agent and at in ends:
            part, end = next(tag for tag in _CLOSERS if line.startswith(tag)), ends[at]
        elif is_agent and line.startswith(_UNTAGGED_CALL):
            part, end = "call", _untagged_end(lines, at)
        elif is_agent and _FILE_ROW.fullmatch(line):
            part = "row"
        else:
            end = fence_end(lines, at, SPEAKER.fullmatch) or end
        if part:
            yield "text", numbered(lines, start, at)
            yield part, numbered(lines, at, end)
            start = end
        at = end
    yield "text", numbered(lines, start, at)


def _begins_a_part(line: str) -> bool:
    return line.startswith(_UNTAGGED_CALL) or bool(SPEAKER.fullmatch(line))


def _untagged_end(lines: Sequence[str], start: int) -> int:
    """At the next rule, call or speaker that is outside its fences."""
    at = start + 1
    while at < len(lines) and not (is_rule(lines[at]) or _begins_a_part(lines[at])):
        at = (FENCE.fullmatch(lines[at]) and result_end(lines, at)) or at + 1
    return at


def result_end(lines: Sequence[str], start: int) -> int | None:
    """The index after the fence that closes the one at `start`.

    A result can hold fences as long as its own, and not all in pairs. So what follows a fence decides.
    """
    mark = lines[start].strip()[0]
    length = len(lines[start].strip()) - len(lines[start].strip().lstrip(mark))
    inner = 0
    for at in range(start + 1, len(lines)):
        fence = FENCE.fullmatch(lines[at])
        if not (fence and fence[1].startswith(mark * length)):
            continue
        following = "".join(lines[at + 1 : at + 2]).strip()
        if not fence[2].strip() and (not following or LABEL.match(following) or following.startswith("</")):
            later = [line for line in opening(lines[at + 1 : at + 9], 2) if not is_rule(line)]
            if inner % 2 == 0 or not later or _begins_a_part(later[0]) or later[0].startswith(_BLOCK_ENDS):
                return at + 1
        inner += 1
    return None


def _block_ends(lines: Sequence[str], tag: str) -> dict[int, int]:
    """Tags are paired by depth, since a result's own fences are often unbalanced. A lone one runs on."""
    ends: dict[int, int] = {}
    opened: list[int] = []
    closes: list[int] = []
    for at, line in enumerate(lines):
        if line.startswith(tag):
            opened.append(at)
        if line.rstrip().endswith(_CLOSERS[tag]):
            closes.append(at + 1)
            if opened:
                ends[opened.pop()] = at + 1
    closes.append(len(lines))
    return ends | {at: closes[bisect_left(closes, at + 1)] for at in opened if tag != "<details>"}
