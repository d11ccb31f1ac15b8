"""Streams the records of a JSON lines file."""

import re
from collections.abc import Callable, Iterable, Iterator

from forensics.inputs.text import parse_json, without_half_characters
from forensics.model.source import Source
from forensics.transcripts.values import JsonObject


def record_in(line: bytes) -> JsonObject | None:
    try:
        value = parse_json(line)
    except ValueError:
        # Joining files leaves a byte order mark inside.
        bare = without_half_characters(line.strip(b"\xef\xbb\xbf\x1a\r\n"))
        return record_in(bare) if bare != line.rstrip(b"\r\n") else None
    return value if isinstance(value, dict) else None


def records_in(
    lines: Iterable[bytes], path: str, damaged: Callable[[str, Source], None]
) -> Iterator[tuple[Source, JsonObject]]:
    for number, line in enumerate(lines, 1):
        if line.isspace():
            continue
        source = Source(path, number)
        if (record := record_in(line)) is not None:
            yield source, record
        elif b"\0" in line:
            damaged("zero bytes stand here, as a crash leaves them. Records may be lost.", source)
            yield from ((source, each) for each in records_among_zeros(line))
        elif line.endswith(b"\n"):
            damaged("this line is no JSON record and was left out. Copy the original again.", source)
        elif line.strip(b"\x1a"):
            damaged("the last line is incomplete. If the chat is running, read it again later.", source)


def records_among_zeros(line: bytes) -> list[JsonObject]:
    """An app that goes on after a crash writes its next record behind the zeros."""
    pieces = re.split(rb"\x00+", line) if b"\0" in line else [line]
    return [record for record in map(record_in, pieces) if record is not None]
