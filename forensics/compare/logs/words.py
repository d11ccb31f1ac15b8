"""The fewest whole words that show how two exact texts differ."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple

from forensics.alignment import differing, shared_start
from forensics.model.change import Change, ChangeKind, Condition
from forensics.model.conversation import Event
from forensics.model.source import Source

_WORD = re.compile(r"\S+")
_CONTEXT_WORDS = 6
_CONTEXT_CHARACTERS = 80
_QUOTE_CHARACTERS = 400
_MOST_CHANGES = 20


class _Offsets(NamedTuple):
    """Offsets into the earlier text, then into the later one."""

    start: int
    end: int
    other_start: int
    other_end: int


def word_changes(one: Event, other: Event) -> list[Change]:
    if one.text == other.text:
        return []
    hunks: list[_Offsets] = []
    for hunk in _hunks(one.text, other.text):
        # One agreeing word between two differences is likely chance.
        is_close = hunks and len(one.text[hunks[-1].end : hunk.start].split(maxsplit=1)) < 2
        if is_close or len(hunks) == _MOST_CHANGES:
            hunks[-1] = hunks[-1]._replace(end=hunk.end, other_end=hunk.other_end)
        else:
            hunks.append(hunk)
    # The words quoted around a change must agree, so they stop at its neighbours.
    starts, ends = [0, *(hunk.end for hunk in hunks)], [*(hunk.start for hunk in hunks), len(one.text)]
    return [_change(hunk, one, other, starts[at], ends[at + 1]) for at, hunk in enumerate(hunks)]


def whole_change(kind: ChangeKind, text: str, source: Source, other_place: Source) -> Change:
    """Something that one log has and the other lacks altogether."""
    if kind == "removed":
        return Change(kind, _clipped(text), "", source, other_place)
    return Change(kind, "", _clipped(text), other_place, source)


def doubted(change: Change, failed: Condition, reason: str) -> Change:
    return replace(change, kind="unclear", proof=(), failed=failed, reason=reason)


def _hunks(text: str, other: str) -> Iterator[_Offsets]:
    """Lines are aligned first, so that an output of megabytes costs little."""
    lines, other_lines = text.splitlines(keepends=True), other.splitlines(keepends=True)
    starts, other_starts = (list(accumulate(map(len, each), initial=0)) for each in (lines, other_lines))
    for rows, other_rows in differing(lines, other_lines):
        words = list(_WORD.finditer(text, starts[rows.start], starts[rows.stop]))
        others = list(_WORD.finditer(other, other_starts[other_rows.start], other_starts[other_rows.stop]))
        for one, two in differing([word[0] for word in words], [word[0] for word in others]):
            yield _Offsets(
                *_extent(words, one, starts[rows.start]),
                *_extent(others, two, other_starts[other_rows.start]),
            )


def _extent(words: Sequence[re.Match[str]], places: range, start: int) -> tuple[int, int]:
    if places:
        return words[places.start].start(), words[places.stop - 1].end()
    place = words[places.start - 1].end() if places.start else start
    return place, place


def _change(hunk: _Offsets, one: Event, other: Event, start: int, end: int) -> Change:
    before = " ".join(one.text[hunk.start : hunk.end].split())
    after = " ".join(other.text[hunk.other_start : hunk.other_end].split())
    leading = one.text[max(hunk.start - _CONTEXT_CHARACTERS, start) : hunk.start].split()[-_CONTEXT_WORDS:]
    trailing = one.text[hunk.end : min(hunk.end + _CONTEXT_CHARACTERS, end)].split()[:_CONTEXT_WORDS]
    # Minified text can be one word of any length, so a long quote starts near the difference.
    is_long = max(len(before), len(after)) > _QUOTE_CHARACTERS
    skipped = max(shared_start(before, after) - _CONTEXT_CHARACTERS, 0) if is_long else 0
    return Change(
        "changed" if before and after else "removed" if before else "added",
        _clipped(before, skipped),
        _clipped(after, skipped),
        one.source_of(hunk.start, hunk.end),
        other.source_of(hunk.other_start, hunk.other_end),
        " ".join(leading),
        " ".join(trailing),
        proof=("anchored",),
    )


def _clipped(text: str, skipped: int = 0) -> str:
    text = "…" * bool(skipped) + " ".join(text[skipped:].split())
    if len(text) <= _QUOTE_CHARACTERS:
        return text
    start, _, last_word = text[:_QUOTE_CHARACTERS].rpartition(" ")
    return f"{start if len(last_word) < _CONTEXT_CHARACTERS else text[:_QUOTE_CHARACTERS]} …"
