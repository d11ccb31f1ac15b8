"""Fenced code in a text export, whose fences need not all be closed."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

FENCE = re.compile(r"\s*(`{3,}|~{3,})([^`]*)")


class FencedBlock(NamedTuple):
    """`opening` is the number of the fence's own line."""

    opening: int
    language: str
    lines: list[tuple[int, str]]


def fence_end(
    lines: Sequence[str], at: int, is_heading: Callable[[str], object] = lambda line: False
) -> int | None:
    """The index after the fenced block that opens at `at`. None if none does, or if it was cut off.

    A block was cut off if it never closes, or if a heading of the export and then another block come first.
    """
    fence = FENCE.fullmatch(lines[at])
    if not fence:
        return None
    past_heading = False
    for index in range(at + 1, len(lines)):
        other = FENCE.fullmatch(lines[index])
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


def fenced_blocks(lines: Sequence[tuple[int, str]]) -> list[FencedBlock]:
    """One that never closes runs to the end."""
    texts, blocks, at = [text for _, text in lines], [], 0
    while at < len(texts):
        end = at + 1
        if fence := FENCE.fullmatch(texts[at]):
            end = fence_end(texts, at) or len(texts) + 1
            blocks.append(FencedBlock(lines[at][0], fence[2].strip(), list(lines[at + 1 : end - 1])))
        at = end
    return blocks


class Fences:
    """Fed one line after another, tells whether each is fenced code."""

    def __init__(self) -> None:
        self._open = ""

    @property
    def is_open(self) -> bool:
        return bool(self._open)

    def reopens(self, line: str) -> bool:
        fence = FENCE.fullmatch(line)
        return bool(fence and self._open and fence[1].startswith(self._open) and fence[2].strip())

    def holds(self, line: str) -> bool:
        fence = FENCE.fullmatch(line)
        if not fence:
            return bool(self._open)
        if not self._open:
            self._open = fence[1]
        elif fence[1].startswith(self._open) and not fence[2].strip():
            self._open = ""
        return True


def pairs_up(lines: Sequence[str]) -> bool:
    """Whether every block that opens is closed, and none holds the opening of another as long."""
    fences = Fences()
    for line in (line for line in lines if "```" in line or "~~~" in line):
        if fences.reopens(line):
            return False
        fences.holds(line)
    return not fences.is_open
