"""Tool text that is there only in part: left out by the reader, or cut by the app that stored it."""

import hashlib
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from forensics.inputs.files import discover
from forensics.model.conversation import Event
from forensics.model.source import Source
from forensics.transcripts import read_transcript

# What an app writes where it cut its own copy of an output.
STORAGE_CUT = re.compile(
    r"\.\.\. command output truncated for persistence \.\.\.|<truncated \d+ bytes>|…\d+ chars truncated…"
)
# Between formats, one may also hold what the model was sent or the screen showed, and the other all of it.
ANY_CUT = re.compile(
    rf"{STORAGE_CUT.pattern}|…\d+ tokens truncated…|… \+\d+ lines.*"
    r"|\[?\.\.\. [^\n]{0,40}(?:omitted|truncated)[^\n]{0,40} \.\.\.\]?"
)
_ANCHOR_CHARACTERS = 80
_NAMING_CHARACTERS = 200

_Name = tuple[Source, str, str | None, str]


class _Listener:
    def __init__(self, hear: Callable[[_Name, Event], None]) -> None:
        self._hear = hear

    def begin(self, format_name: str) -> None:
        pass

    def see(self, index: int, event: Event) -> None:
        self._hear(_name(event), event)


def in_full(pairs: Sequence[tuple[Event, Event]]) -> Iterator[tuple[Event, Event]]:
    """The pairs, with all of their text. Huge logs are read again, and only text that differs is held."""
    partial = [pair for pair in pairs if pair[0].shortened or pair[1].shortened]
    digests: dict[_Name, bytes] = {}
    _read_again(partial, lambda name, event: digests.__setitem__(name, _digest(event)))
    equal = {
        (id(one), id(other))
        for one, other in partial
        if digests.get(_name(one), _digest(one)) == digests.get(_name(other), _digest(other))
    }
    differing = [pair for pair in partial if (id(pair[0]), id(pair[1])) not in equal]
    whole = {_name(event): event for pair in differing for event in pair}
    _read_again(differing, lambda name, event: whole.update({name: event} if name in whole else {}))
    for one, other in pairs:
        if (id(one), id(other)) in equal:
            yield replace(one, text=""), replace(other, text="")
        else:
            yield whole.get(_name(one), one), whole.get(_name(other), other)


def without_cuts(one: Event, other: Event, marker: re.Pattern[str]) -> tuple[Event, Event]:
    """Blanks each cut that only one of them has, and in the other the text that it stands for."""
    text, other_text = _blank_cuts(one.text, other.text, marker)
    other_text, text = _blank_cuts(other_text, text, marker)
    return replace(one, text=text), replace(other, text=other_text)


def _blank_cuts(text: str, other: str, marker: re.Pattern[str]) -> tuple[str, str]:
    for cut in list(marker.finditer(text)) if text != other else ():
        head, tail = text[: cut.start()].rstrip(), text[cut.end() :].lstrip()
        last_words, first_words = head[-_ANCHOR_CHARACTERS:], tail[:_ANCHOR_CHARACTERS]
        found = len(head) - len(last_words) if other.startswith(head) else other.find(last_words)
        start, end = found + len(last_words), other.rfind(first_words)
        if other.endswith(tail):
            end = len(other) - len(tail)
        # A marker that stands for no more than its own length was put in or taken out.
        if found >= 0 and end - start > len(text) - len(head) - len(tail):
            text, other = _blanked(text, *cut.span()), _blanked(other, start, end)
    return text, other


def _blanked(text: str, start: int, end: int) -> str:
    """Of the same length, so that every word keeps its source."""
    return text[:start] + " " * (end - start) + text[end:]


def _read_again(pairs: Sequence[tuple[Event, Event]], hear: Callable[[_Name, Event], None]) -> None:
    files, _ = discover(sorted({event.source.path for pair in pairs for event in pair if event.shortened}))
    for file in files:
        read_transcript(file, _Listener(hear))


def _name(event: Event) -> _Name:
    return event.source, event.kind, event.call_id, event.text[:_NAMING_CHARACTERS]


def _digest(event: Event) -> bytes:
    return hashlib.sha256(event.text.encode(errors="surrogatepass")).digest()
