"""What the readers of text exports share: cutting lines into sections, and knowing fenced code."""

import re
from collections.abc import Callable, Container, Iterator, Sequence
from typing import NamedTuple

from forensics.transcripts.builder import NumberedLine

_FENCE = re.compile(r"\s*(`{3,}|~{3,})([^`]*)")
_DURATION = re.compile(r"(?=\d)(?:(\d{1,4})h ?)?(?:(\d{1,4})m ?)?(?:(\d{1,4})s)?\s*")


class FencedBlock(NamedTuple):
    """`opening` is the number of the fence's own line."""

    opening: int
    language: str
    lines: list[NumberedLine]


def numbered(lines: Sequence[str], start: int = 0, end: int | None = None) -> list[NumberedLine]:
    return list(enumerate(lines[start:end], start + 1))


def joined(lines: Sequence[NumberedLine]) -> str:
    return "\n".join(text for _, text in lines)


def paragraph_end(lines: Sequence[str], at: int) -> int:
    return next((end for end in range(at, len(lines)) if not lines[end].strip()), len(lines))


def timer_seconds(text: str) -> int | None:
    """Of a duration such as `1m 05s`."""
    found = _DURATION.fullmatch(text)
    if not found or not any(found.groups()):
        return None
    hours, minutes, seconds = (int(part or 0) for part in found.groups())
    return hours * 3600 + minutes * 60 + seconds


def opening(lines: Sequence[str], count: int) -> list[str]:
    """The first lines that are not blank."""
    return [line.strip() for line in lines[:200] if line.strip()][:count]


def sections(
    lines: Sequence[str], headings: Container[str], is_text: Callable[[int], bool] = lambda index: False
) -> Iterator[tuple[str | None, list[NumberedLine]]]:
    """Each heading with the lines under it. What precedes the first has the heading None.

    `is_text` is true for the index of a line that only looks like a heading.
    """
    heading: str | None = None
    body: list[NumberedLine] = []
    for index, line in enumerate(lines):
        if line.rstrip() in headings and not is_text(index):
            yield heading, body
            heading, body = line.rstrip(), []
        else:
            body.append((index + 1, line))
    yield heading, body


def fence_end(
    lines: Sequence[str], at: int, is_heading: Callable[[str], object] = lambda line: False
) -> int | None:
    """The index after the fenced block that opens at `at`. None if none does, or if it was cut off.

    A block was cut off if it never closes, or if a heading of the export and then another block come first.
    """
    fence = _FENCE.fullmatch(lines[at])
    if not fence:
        return None
    past_heading = False
    for index in range(at + 1, len(lines)):
        other = _FENCE.fullmatch(lines[index])
        if not (other and other[1].startswith(fence[1])):
            past_heading = past_heading or bool(is_heading(lines[index]))
        elif not other[2].strip():
            return index + 1
        elif past_heading:
            break
    return None


def outside_fences(
    lines: Sequence[str], is_heading: Callable[[str], object] = lambda line: False
) -> Iterator[int]:
    """The indexes of the lines that are not fenced code."""
    at = 0
    while at < len(lines):
        if end := fence_end(lines, at, is_heading):
            at = end
        else:
            yield at
            at += 1


def fenced_blocks(lines: Sequence[NumberedLine]) -> list[FencedBlock]:
    """One that never closes runs to the end."""
    texts, blocks, at = [text for _, text in lines], [], 0
    while at < len(texts):
        end = at + 1
        if fence := _FENCE.fullmatch(texts[at]):
            end = fence_end(texts, at) or len(texts) + 1
            blocks.append(FencedBlock(lines[at][0], fence[2].strip(), list(lines[at + 1 : end - 1])))
        at = end
    return blocks


class Fences:
    """Fed one line after another, tells whether each is fenced code."""

    def __init__(self) -> None:
        self._open = ""

    def holds(self, line: str) -> bool:
        fence = _FENCE.fullmatch(line)
        if not fence:
            return bool(self._open)
        if not self._open:
            self._open = fence[1]
        elif fence[1].startswith(self._open) and not fence[2].strip():
            self._open = ""
        return True
