"""What the readers of text exports share: cutting lines into sections, and knowing fenced code."""

import re
from collections.abc import Callable, Container, Iterator, Sequence

from forensics.transcripts.builder import NumberedLine

_FENCE = re.compile(r"\s*(`{3,}|~{3,})([^`]*)")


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


def in_closed_fences(lines: Sequence[str]) -> set[int]:
    """The indexes of fenced code. A block that is still open at the end was cut off, and is left out."""
    fences = Fences()
    closed: set[int] = set()
    block: list[int] = []
    for index, line in enumerate([*lines, ""]):
        if fences.holds(line):
            block.append(index)
        else:
            closed.update(block)
            block.clear()
    return closed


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
