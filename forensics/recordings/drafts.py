"""Tells a line that really vanished from a draft: half-streamed text, a timer's tick, or a rewrap."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from rapidfuzz import fuzz

from forensics.recordings.entry import KnownLine
from forensics.recordings.sightings import Sighting
from forensics.screens.stitching.wording import gist_of

# A stream stalls. Text that was streaming must stay this long to count as written.
_STALL_SECONDS = 1.0
# When nothing is known of what came next, text that stops short of a sentence's end must stay this long.
_LONG_STALL_SECONDS = 3.0
_SENTENCE_END = re.compile(r"[^\d\s][.!?…][\"'”’)\]]*$")
_RAW_MARKDOWN = re.compile(r"\*\*|`|\]\(|^#+ |^\||~~")
_NEARLY_ALL = 80


def drafts_among(
    lost: Sequence[KnownLine], new: Sequence[Sighting], around: Sequence[Sighting]
) -> Iterator[KnownLine]:
    """`new` has taken the place of `lost`, and `around` is `new` with a line more on either side."""
    later = "".join(gist_of(sighting.line.text) for sighting in around)
    for _, members in groupby(lost, key=lambda entry: (entry.last.view, entry.last.line.block)):
        block = list(members)
        has_streamed_on = all(_streamed_on(entry, new, later) or not entry.has_rested for entry in block)
        yield from (
            entry
            for entry in block
            if has_streamed_on or not entry.has_rested or entry.is_sliced or _has_ticked(entry, new)
        )


def _has_ticked(entry: KnownLine, new: Sequence[Sighting]) -> bool:
    return entry.last.is_running_timer or any(map(entry.last.ticks_on_in, new))


def _streamed_on(entry: KnownLine, new: Sequence[Sighting], later: str) -> bool:
    last, gist = entry.last, gist_of(entry.best.line.text)
    if not new:
        return False
    if not entry.is_prose and not last.grew:
        return any(gist_of(sighting.line.text).startswith(gist) for sighting in new)
    if not last.is_at_the_end:
        # A line that a tooltip or the composer has uncovered keeps its words whole.
        return any(sighting.line.text.startswith(entry.best.line.text + " ") for sighting in new)
    if last.grew and last.seconds < _STALL_SECONDS:
        return True
    if _RAW_MARKDOWN.search(last.line.text):
        return fuzz.partial_ratio(gist, later) >= _NEARLY_ALL or not gist
    # A caret, or half a letter, may be read as one more character.
    return gist in later or (
        last.grew and not _SENTENCE_END.search(last.line.text) and _goes_on(gist[:-1], later)
    )


def _goes_on(gist: str, later: str) -> bool:
    return gist in later[:-2]


def is_wrapped_anew(lost: Sequence[KnownLine], new: Sequence[Sighting]) -> bool:
    """The same words in other lines, as when a table's columns widen."""
    before = "".join(gist_of(entry.best.line.text) for entry in lost)
    return bool(before) and before == "".join(gist_of(sighting.line.text) for sighting in new)


def is_unfinished(entry: KnownLine) -> bool:
    """Whether the line was still being written when it was last seen."""
    last = entry.last
    if entry.is_sliced and last.is_tick:
        return True
    prose_below = last.view.sightings[last.view.sightings.index(last) + 1 :]
    if last.is_tick or any(sighting.is_prose for sighting in prose_below) or last.view.screen.ends_in_icons:
        return False
    is_open = not _SENTENCE_END.search(last.line.text)
    if last.grew:
        return last.seconds < (_LONG_STALL_SECONDS if is_open else _STALL_SECONDS)
    return not entry.has_rested
