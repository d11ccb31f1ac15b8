"""Finds a view's lines among those already known, and what lies between the ones that are found."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from forensics.alignment import heaviest_chain
from forensics.model.screen import SURE
from forensics.model.source import Box
from forensics.recordings.entry import KnownLine
from forensics.recordings.patches import Shift
from forensics.recordings.sightings import FrameView, Sighting
from forensics.recordings.tracking import TextTrack
from forensics.screens.stitching.wording import are_alike, firmly_differ

Pair = tuple[int, int]
"""The index of an entry, and that of the sighting which shows it."""

# Weights are in characters. Passing over known lines must be paid for by more than a short, common row.
_SKIP_COST = 5
_MOST_SKIP_COST = 9
_SAME_PIXELS_BONUS = 25
_MOST_CANDIDATES = 6


def align(entries: Sequence[KnownLine], sightings: Sequence[Sighting]) -> list[Pair]:
    """The heaviest chain of lines that have the same pixels or the very same text."""
    live_before = [0]
    for entry in entries:
        live_before.append(live_before[-1] + (not entry.vanished))

    def cost(earlier: Pair, later: Pair) -> float | None:
        skipped = live_before[later[0]] - live_before[earlier[0] + 1] - (later[1] - earlier[1] - 1)
        is_in_order = earlier[0] < later[0] and earlier[1] < later[1]
        return min(_SKIP_COST * max(skipped, 0), _MOST_SKIP_COST) if is_in_order else None

    return heaviest_chain(dict(_candidates(entries, sightings)), cost)


def _candidates(entries: Sequence[KnownLine], sightings: Sequence[Sighting]) -> Iterator[tuple[Pair, float]]:
    places: defaultdict[str | TextTrack, set[int]] = defaultdict(set)
    for at, entry in enumerate(entries):
        clues: list[str | TextTrack] = [*(sighting.key for sighting in entry.sightings), *entry.last.tracks]
        for clue in clues:
            places[clue].add(at)
    for own, sighting in enumerate(sightings):
        followed = {
            at for track in sighting.tracks for at in places[track] if is_followed(entries[at], sighting)
        }
        recent = sorted(places[sighting.key] | followed, key=lambda at: -entries[at].last.view.time)
        for rank, at in enumerate(recent[:_MOST_CANDIDATES]):
            weight = len(sighting.key) + _SAME_PIXELS_BONUS * (at in followed) - 0.1 * rank
            yield (at, own), weight * (0.5 if entries[at].vanished else 1)


def is_followed(entry: KnownLine, sighting: Sighting) -> bool:
    """The same pixels have been on screen all along."""
    return (
        bool(sighting.tracks)
        and entry.last.tracks == sighting.tracks
        and are_alike(entry.last.line, sighting.line)
    )


def shift_of(entry: KnownLine, sighting: Sighting) -> Shift:
    return sighting.line.box.left - entry.box.left, round(sighting.line.box.middle_y - entry.box.middle_y)


def is_in_place(old: Box, new: Box, shifts: Sequence[Shift]) -> bool:
    """Whether `old`, moved up or down as a neighbour has, lies on `new`."""
    places = (old.moved(0, down) for _, down in shifts)
    return any(
        place.shared_height(new) > 0.5 * min(place.height, new.height) and place.shared_width(new) > 0
        for place in places
    )


@dataclass(frozen=True, slots=True)
class Unpaired:
    """The entries and sightings between two pairs, or beyond the first or last."""

    entries: range
    sightings: range
    # How the line above and the line below have moved. None at the view's edge, or beside a pinned line.
    above: Shift | None
    below: Shift | None

    @property
    def shifts(self) -> list[Shift]:
        return [shift for shift in (self.above, self.below) if shift]


def hunks_of(entries: Sequence[KnownLine], view: FrameView, pairs: Sequence[Pair]) -> list[Unpaired]:
    shifts: list[Shift | None] = [shift_of(entries[at], view.sightings[own]) for at, own in pairs]
    top, bottom = _pinned(entries, view, pairs)
    bounds = [(-1, -1), *pairs, (len(entries), len(view.sightings))]
    around = [None, *shifts, None]
    return [
        Unpaired(
            range(upper[0] + 1, lower[0]),
            range(upper[1] + 1, lower[1]),
            None if index == top else around[index],
            None if index == len(pairs) - bottom else around[index + 1],
        )
        for index, (upper, lower) in enumerate(pairwise(bounds))
    ]


def _pinned(entries: Sequence[KnownLine], view: FrameView, pairs: Sequence[Pair]) -> tuple[int, int]:
    """How many pairs at the top and at the bottom stood still while the conversation scrolled under them."""
    downs = [shift_of(entries[at], view.sightings[own])[1] for at, own in pairs]
    moving = [index for index, down in enumerate(downs) if abs(down) > 0.5 * view.em]
    if not moving:
        return 0, 0
    head, tail = pairs[: moving[0]], pairs[moving[-1] + 1 :]
    is_prompt = bool(head) and head[0][1] == 0 and all(entries[at].role == "prompt" for at, _ in head)
    is_status = len(tail) <= 2 and downs[moving[-1]] > 0 and not any(entries[at].is_prose for at, _ in tail)
    return len(head) * is_prompt, len(tail) * is_status


def with_misread(entries: Sequence[KnownLine], view: FrameView, pairs: Sequence[Pair]) -> list[Pair]:
    """Adds the lines that stand where a known line stood, and differ only by a tick or an unsure reading."""
    found = list(pairs)
    for hunk in hunks_of(entries, view, pairs):
        start = hunk.entries.start
        for own in hunk.sightings:
            seen = view.sightings[own]
            for at in range(start, hunk.entries.stop):
                entry = entries[at]
                if (
                    not entry.vanished
                    and is_in_place(entry.box, seen.line.box, hunk.shifts)
                    and _is_misread(entry, seen)
                ):
                    found.append((at, own))
                    start = at + 1
                    break
    return sorted(found)


def strays_of(
    entries: Sequence[KnownLine], view: FrameView, pairs: Sequence[Pair]
) -> tuple[set[KnownLine], set[Sighting]]:
    """Known lines that a cover has made unreadable or put out of order, and their stray readings."""
    shifts = list({shift_of(entries[at], view.sightings[own]) for at, own in pairs})
    paired = {own for _, own in pairs}
    blots = [*view.screen.unread, *view.screen.covers]
    is_disturbed = blots or any(sighting.is_garbled for sighting in view.sightings)
    live = [entry for entry in entries if is_disturbed and not entry.vanished]
    found = [
        (entry, seen)
        for own, seen in enumerate(view.sightings)
        if own not in paired
        for entry in live
        if is_in_place(entry.box, seen.line.box, shifts)
        and (seen.key == entry.best.key or _is_spoilt(entry, seen))
    ]
    unread = {entry for entry in live for box in view.screen.unread if is_in_place(entry.box, box, shifts)}
    return unread | {entry for entry, _ in found}, {seen for _, seen in found}


def _is_spoilt(entry: KnownLine, seen: Sighting) -> bool:
    plain = sum(len(word.text) for word in seen.line.words if not word.hidden and word.confidence >= SURE)
    return seen.is_garbled and (2 * plain < len(seen.key) or _is_misread(entry, seen))


def _is_misread(entry: KnownLine, seen: Sighting) -> bool:
    known = entry.best.line
    if "sliced" in seen.line.flaws or "sliced" in known.flaws or entry.last.ticks_on_in(seen):
        return True
    # A line that has grown is another line, whatever is unsure in it.
    has_grown = seen.grew and seen.since > entry.last.since and seen.line.box.width > known.box.width + 2
    return not has_grown and are_alike(known, seen.line) and not firmly_differ(known, seen.line)
