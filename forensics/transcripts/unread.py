"""The check that all readers share: what looks like a call or a speaker, and was not read as one.

A reader that has lost its way takes the rest for prose or for a result. Its format's signs are looser than
the reader, so they are still found there.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from forensics.model.source import Source
from forensics.transcripts.fences import outside_fences, pairs_up

_MOST_NAMED = 5
_CALL_OR_MESSAGE = re.compile(
    r"(?i)(?:call|tool_?use|result|_output|fetch|search|url_content|web_?page|message|user|assistant)$"
)


class Signs(NamedTuple):
    """Patterns that are searched for in each line, less its indent, quote marks and backslashes."""

    # No note holds these, so they give the format away even in a file that no reader knows.
    distinct: str
    # These are signs only in a file of the format.
    common: str = "(?!)"


def unread_lines(lines: Sequence[str], signs: Signs, consumed: Mapping[int, str]) -> Iterator[int]:
    """The numbers of the lines with a sign. `consumed` gives what is left of those that were read."""
    sign = re.compile(f"{signs.distinct}|{signs.common}")
    left = [consumed.get(number, line) for number, line in enumerate(lines, 1)]
    for start, end in pairwise([0, *sorted(number - 1 for number in consumed), len(left)]):
        stretch = left[start:end]
        # A fence that is left open may have swallowed what follows it. Closed ones merely quote.
        for at in outside_fences(stretch) if pairs_up(stretch) else range(len(stretch)):
            if stretch[at] and sign.search(undecorated(stretch[at])):
                yield start + at + 1


def undecorated(line: str) -> str:
    return line.lstrip(" \t>").rstrip().replace("\\", "")


def names_a_call_or_message(record_type: str) -> bool:
    return bool(_CALL_OR_MESSAGE.search(record_type))


def unread_message(format_name: str, first: Source, others: Sequence[Source]) -> str:
    places = [str(source.line or source.pointer) for source in others[:_MOST_NAMED]]
    more = f" and {len(others) - _MOST_NAMED} more" if len(others) > _MOST_NAMED else ""
    also = f" The same goes for {'line ' * bool(first.line)}{', '.join(places)}{more}." if others else ""
    return (
        f"{'this' if first.line else first.pointer} looks like a call, a speaker or a marker of "
        f"{format_name}, but was not read as one.{also} Findings may be missing or wrong. If the file was "
        "edited or reformatted, use the app's own."
    )
