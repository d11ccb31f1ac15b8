"""What the readers of text exports share: cutting lines into sections."""

import re
from collections.abc import Callable, Iterator, Sequence

from forensics.transcripts.builder import ConversationBuilder, NumberedLine

_RULE = re.compile(r"([-*_])(?: ?\1){2,}\s*")
_DURATION = re.compile(r"(?=\d)(?:(\d{1,4})h ?)?(?:(\d{1,4})m ?)?(?:(\d{1,4})s)?\s*")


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
    lines: Sequence[str], heading_at: Callable[[int], str | None], builder: ConversationBuilder
) -> Iterator[tuple[str | None, list[NumberedLine]]]:
    """Each heading with the lines under it. What precedes the first has the heading None.

    `heading_at` gives the heading that the line of an index is, if any.
    """
    heading: str | None = None
    body: list[NumberedLine] = []
    for index, line in enumerate(lines):
        if following := heading_at(index):
            yield heading, body
            heading, body = following, []
            builder.consume(index + 1)
        else:
            body.append((index + 1, line))
    yield heading, body


def is_rule(line: str) -> bool:
    """A thematic break, as the apps or a formatter write it."""
    return bool(_RULE.fullmatch(line))


def unescaped(text: str) -> str:
    """Without the backslashes that a Markdown formatter puts before punctuation."""
    return re.sub(r"\\([_*&#~\[\]()])", r"\1", text)
