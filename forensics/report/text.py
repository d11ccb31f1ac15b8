"""How every view spells an input's words, and their place."""

import re

from forensics.model.source import Source, clock_time

# Control codes, direction overrides and lone surrogates.
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def inert(text: str) -> str:
    """`text` with whatever a terminal or a browser would act on spelled out as an escape."""
    return _UNSAFE.sub(lambda match: match[0].encode("unicode_escape").decode("ascii"), text)


def place(source: Source) -> str:
    """`run.jsonl:41`, `shot.png [10, 20, 90, 38]` or `chat.json#/requests/0`."""
    if source.box is not None:
        moment = "" if source.time is None else f" at {clock_time(source.time)}"
        return f"{source.path}{moment} {list(source.box)}"
    if source.pointer is not None and source.line is None:
        return f"{source.path}#{source.pointer}"
    return source.path if source.line is None else f"{source.path}:{source.line}"
