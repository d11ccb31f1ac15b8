"""Joins a recording's views into stretches, and writes what was learnt of each line back into the frames."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from forensics.model.screen import Line, Screen
from forensics.recordings.entry import KnownLine
from forensics.recordings.sightings import FrameView, Sighting, covered
from forensics.recordings.stretch import Stretch

# How many stretches back a user may return to.
_RECENT_STRETCHES = 12


def frames_of(views: Iterable[FrameView]) -> list[Screen]:
    """The frames that matter, stretch by stretch. One reading of each line has its `order`."""
    frames: list[Screen] = []
    count = 0
    for number, stretch in enumerate(_stretches(views)):
        frames += _annotated(stretch, number, count)
        count += len(stretch.entries)
    return frames


def _stretches(views: Iterable[FrameView]) -> list[Stretch]:
    found: list[Stretch] = []
    for view in (view for view in views if view.sightings):
        recent = sorted(found, key=lambda stretch: -stretch.views[-1].time)[:_RECENT_STRETCHES]
        if not any(stretch.take(view) for stretch in recent):
            found.append(Stretch.of(view))
    joined: list[Stretch] = []
    for stretch in found:
        stretch.finish()
        if stretch.entries and not any(earlier.join(stretch) for earlier in joined[-_RECENT_STRETCHES:]):
            joined.append(stretch)
    return joined


def _annotated(stretch: Stretch, number: int, first_order: int) -> Iterator[Screen]:
    entries = {sighting: entry for entry in stretch.entries for sighting in entry.sightings}
    orders = {entry.best: first_order + index for index, entry in enumerate(stretch.entries)}
    live = [entry for entry in stretch.entries if not entry.vanished]
    overlays = set(_overlays(stretch.entries))
    for view in _needed(stretch.views, entries, orders):
        lines = [_line(each, entries.get(each), orders.get(each)) for each in view.sightings]
        lines = [
            replace(line, role="row") if entries.get(each) in overlays else line
            for each, line in zip(view.sightings, lines, strict=True)
        ]
        # Blank space under a line that more would follow is not the conversation's end.
        shows_end = view is stretch.views[-1] or entries.get(view.sightings[-1]) in (
            *live[-1:],
            stretch.entries[-1],
        )
        yield replace(
            view.screen,
            stretch=number,
            lines=tuple(lines),
            ends_blank=view.screen.ends_blank and shows_end,
            ends_in_icons=view.screen.ends_in_icons and shows_end,
        )


def _overlays(entries: Sequence[KnownLine]) -> Iterator[KnownLine]:
    """A tooltip, toast or menu comes after the text beneath it, replaces none, and goes again."""
    below: KnownLine | None = None
    departures = {entry.vanished_at for entry in entries if entry.is_prose}
    for entry in reversed(entries):
        if not entry.vanished:
            below = entry
        elif (
            entry.is_prose
            and below
            and entry.since > below.since
            and entry.since not in departures
            and entry.last.line.setting == "box"
        ):
            yield entry


def _needed(
    views: list[FrameView], entries: dict[Sighting, KnownLine], orders: dict[Sighting, int]
) -> list[FrameView]:
    """A view adds nothing if the next that is kept shows all of its lines, and no worse."""
    kept: list[FrameView] = []
    shown: set[KnownLine] = set()
    for view in reversed(views):
        own = {entries[sighting] for sighting in view.sightings if sighting in entries and sighting.is_whole}
        if not kept or not own <= shown or any(sighting in orders for sighting in view.sightings):
            kept.append(view)
            shown = own
    return kept[::-1]


def _line(sighting: Sighting, entry: KnownLine | None, order: int | None) -> Line:
    line = replace(sighting.line, time=sighting.view.time)
    if entry is None:
        return covered(line, [line.box]) if "covered" in line.flaws else line
    return replace(
        line,
        role=entry.role,
        vanished=entry.vanished,
        appeared_at=entry.since,
        vanished_at=entry.vanished_at,
        order=order,
    )
