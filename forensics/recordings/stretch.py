"""A part of a recording in which one conversation stays in view, and the history of its lines."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from forensics.model.source import Box
from forensics.recordings.alignment import (
    Pair,
    Unpaired,
    align,
    hunks_of,
    is_followed,
    is_in_place,
    shift_of,
    strays_of,
    with_misread,
)
from forensics.recordings.drafts import drafts_among, is_unfinished, is_wrapped_anew
from forensics.recordings.entry import KnownLine
from forensics.recordings.sightings import FrameView, Sighting, covered

# Characters that a view must share with what is known. Fewer could be a row that merely recurs.
_LEAST_SHARED = 24
# Two runs of one test share their prompt and much else, so joining stretches takes more.
_LEAST_TO_JOIN = 60
_EDGE_EM = 1.2


@dataclass(eq=False)
class Stretch:
    entries: list[KnownLine] = field(default_factory=list)
    views: list[FrameView] = field(default_factory=list)

    @staticmethod
    def of(view: FrameView) -> "Stretch":
        return Stretch([KnownLine([sighting], sighting.line.box) for sighting in view.sightings], [view])

    def take(self, view: FrameView) -> bool:
        """Adds the view, if it shows this conversation."""
        pairs = align(self.entries, view.sightings)
        if not pairs:
            return False
        pairs = with_misread(self.entries, view, pairs)
        hunks = hunks_of(self.entries, view, pairs)
        obscured, strays = strays_of(self.entries, view, pairs)
        lost = [[entry for entry in self._lost(hunk, view) if entry not in obscured] for hunk in hunks]
        drafts = {
            draft
            for hunk, gone in zip(hunks, lost, strict=True)
            for draft in drafts_among(gone, _within(view, hunk.sightings), _within(view, hunk.sightings, 1))
        }
        vanished = [entry for gone in lost for entry in gone if entry not in drafts]
        if not self._goes_on_in(view, pairs, vanished, sum(self._contested(hunk, view) for hunk in hunks)):
            return False
        returned = [self.entries[at] for at, _ in pairs if self.entries[at].last.view is not self.views[-1]]
        hiding = {entry for entry in vanished if any(_hid(entry, original) for original in returned)}
        entries: list[KnownLine] = []
        for hunk, gone, pair in zip(hunks, lost, [*pairs, None], strict=True):
            rewritten = self._rewritten(hunk, view, gone, drafts, hiding)
            entries += [entry for entry in rewritten if entry.last not in strays]
            if pair:
                entry, sighting = self.entries[pair[0]], view.sightings[pair[1]]
                if entry.last.key != sighting.key and entry.last.ticks_on_in(sighting):
                    _mark_as_streaming(entry)
                    entry.sightings = []
                entry.sightings.append(sighting)
                entry.box, entry.vanished_at = sighting.line.box, None
                entries.append(entry)
        self.entries = entries
        self.views.append(view)
        return True

    def join(self, other: "Stretch") -> bool:
        """Takes in a later stretch that scrolling has brought to meet this one."""
        live = [entry for entry in other.entries if not entry.vanished]
        pairs = align(self.entries, [entry.best for entry in live])
        shared = sum(len(live[own].best.key) for _, own in pairs if live[own].role != "prompt")
        bounds = [(-1, -1), *((at, other.entries.index(live[own])) for at, own in pairs)]
        entries: list[KnownLine] = []
        for (start, own_start), (end, own_end) in zip(bounds, [*bounds[1:], (None, None)], strict=True):
            sides = self.entries[start + 1 : end], other.entries[own_start + 1 : own_end]
            firm = [any(not each.vanished and each.best.is_whole for each in side) for side in sides]
            if all(firm) or (any(firm) and start >= 0 and end is not None):
                return False
            entries += [each for side in sides for each in side if not each.is_sliced]
            entries += [] if end is None else [self.entries[end]]
        if shared < _LEAST_TO_JOIN or any(live[own].last.grew for _, own in pairs):
            return False
        for at, own in pairs:
            self.entries[at].sightings += live[own].sightings
        self.entries, self.views = entries, sorted(self.views + other.views, key=lambda view: view.time)
        return True

    def finish(self) -> None:
        """Leaves out what was still being written when it was last seen."""
        unfinished = [entry for entry in self.entries if not entry.vanished and is_unfinished(entry)]
        for entry in unfinished:
            _mark_as_streaming(entry)
        self.entries = [entry for entry in self.entries if entry not in unfinished and not entry.is_speck]

    def _lost(self, hunk: Unpaired, view: FrameView) -> list[KnownLine]:
        """The entries that the view would show if they were still there."""
        entries = (self.entries[at] for at in hunk.entries)
        live = [entry for entry in entries if not entry.vanished and not _is_in(view, entry)]
        if hunk.above and hunk.below:
            return live
        if not hunk.shifts or not view.screen.panel:
            return []
        new, window = _within(view, hunk.sightings), _window(hunk, view, view.screen.panel)
        in_view = [
            entry
            for entry in live
            if window.top <= (box := entry.box.moved(*hunk.shifts[0])).top and box.bottom <= window.bottom
        ]
        # A card that opens pushes the lines beyond it out of view.
        is_all_shown = hunk.above is not None and view.screen.ends_blank
        is_pushed = not is_all_shown and bool(new) and not any(sighting.is_prose for sighting in new)
        return [entry for entry in in_view if not (is_pushed and entry.is_prose)]

    def _goes_on_in(
        self, view: FrameView, pairs: Sequence[Pair], lost: Sequence[KnownLine], contested: int
    ) -> bool:
        """Lines that change under others that stay are edits. When too little stays, it is another chat."""
        kept = [(self.entries[at], view.sightings[own]) for at, own in pairs]
        shared = sum(len(seen.key) for _, seen in kept)
        said = sum(len(seen.key) for entry, seen in kept if entry.role != "prompt")
        unsaid = sum(len(entry.last.key) for entry in lost if entry.is_prose)
        if unsaid and any(entry.role == "timer" and not entry.last.is_tick for entry in lost):
            return False
        followed = [(entry, seen) for entry, seen in kept if is_followed(entry, seen)]
        unmoved = sum(len(seen.key) for entry, seen in followed if abs(shift_of(entry, seen)[1]) <= 1)
        gone = max(sum(len(entry.last.key) for entry in lost), contested)
        if unmoved >= _LEAST_SHARED or sum(len(seen.key) for _, seen in followed) > gone / 3:
            return True
        is_being_written = any(sighting.grew or sighting.is_tick for sighting in view.sightings)
        if unsaid and (is_being_written or unsaid > said / 2):
            return False
        return shared >= max(_LEAST_SHARED, gone) and (said > 0 or view.time <= self._next_time())

    def _contested(self, hunk: Unpaired, view: FrameView) -> int:
        """The characters that the view has where others are known to stand."""
        known = sum(len(self.entries[at].last.key) for at in hunk.entries if not self.entries[at].vanished)
        return min(known, sum(len(sighting.key) for sighting in _within(view, hunk.sightings)))

    def _next_time(self) -> float:
        """Until when some line of the latest view stayed on screen."""
        return max(sighting.until for sighting in self.views[-1].sightings)

    def _rewritten(
        self,
        hunk: Unpaired,
        view: FrameView,
        lost: list[KnownLine],
        drafts: set[KnownLine],
        hiding: set[KnownLine],
    ) -> list[KnownLine]:
        """The hunk's entries once the view is taken in. What is new follows what it has replaced."""
        new = _within(view, hunk.sightings)
        dropped = set(lost) if is_wrapped_anew(lost, new) else set()
        for entry in lost:
            if entry in drafts and entry not in dropped:
                _mark_as_streaming(entry)
                dropped.add(entry)
            elif entry in hiding:
                _mark_as_covered(entry)
                dropped.add(entry)
            entry.vanished_at = _moment_of_loss(entry, lost, hunk, self.views[-1], view)
        entries = [self.entries[at] for at in hunk.entries if self.entries[at] not in dropped]
        for entry in entries:
            entry.box = entry.box.moved(0, hunk.shifts[0][1] if hunk.shifts else 0)
        place = len(entries)
        if hunk.above and not hunk.below:
            place = next((index for index, entry in enumerate(entries) if not entry.vanished), place)
        return [*entries[:place], *(KnownLine([each], each.line.box) for each in new), *entries[place:]]


def _is_in(view: FrameView, entry: KnownLine) -> bool:
    """Whether its pixels are still there, and reading has missed or garbled them."""
    own = entry.last.widest
    is_read = any(own in each.tracks and not each.is_garbled for each in view.sightings)
    return own in view.tracks and not entry.is_sliced and (entry.last.tracks <= view.tracks or not is_read)


def _moment_of_loss(
    entry: KnownLine, lost: Sequence[KnownLine], hunk: Unpaired, previous: FrameView, view: FrameView
) -> float:
    """A line that had scrolled away went with those that were still in sight, or is known gone only now."""
    own = entry.last.until
    neighbours = (
        [view.sightings[hunk.sightings.start - 1], view.sightings[hunk.sightings.stop]]
        if hunk.above and hunk.below
        else []
    )
    was_in_sight = bool(neighbours) and all(sighting.since < own for sighting in neighbours)
    was_moving = own <= previous.time or any(track.ended_in_motion for track in entry.last.tracks)
    ends = [each.last.until for each in lost if each.last.until > previous.time]
    return min(max(ends, default=view.time) if was_moving and not was_in_sight else own, view.time)


def _within(view: FrameView, indices: range, more: int = 0) -> list[Sighting]:
    return view.sightings[max(indices.start - more, 0) : indices.stop + more]


def _window(hunk: Unpaired, view: FrameView, panel: Box) -> Box:
    """The part of the panel that is surely in sight. Its edges fade, and pinned lines hide their places."""
    margin = round(_EDGE_EM * view.em)
    if hunk.above:
        pinned = view.sightings[hunk.sightings.stop :]
        return panel._replace(bottom=(pinned[0].line.box.top if pinned else panel.bottom) - margin // 2)
    pinned = view.sightings[: hunk.sightings.start]
    # The viewport may begin well below the header, so only a line that is seen shows where.
    first = view.sightings[hunk.sightings.start].line.box.top - margin // 4
    return panel._replace(top=max(first, pinned[-1].line.box.bottom + margin if pinned else panel.top))


def _hid(entry: KnownLine, original: KnownLine) -> bool:
    """A line that comes back was never replaced. What stood for it meanwhile was it, under something."""
    own, known = entry.last.line.text.split(), original.best.line.text.split()
    # A card, too, may stand for a while where a line stood, but it keeps none of that line's words.
    keeps_an_end = own[0] == known[0] or own[-1] == known[-1]
    is_meanwhile = entry.since > original.last.view.time and original.is_prose
    return keeps_an_end and is_meanwhile and is_in_place(entry.box, original.box, [(0, 0)])


def _mark_as_streaming(entry: KnownLine) -> None:
    for sighting in entry.sightings:
        sighting.line = replace(sighting.line, flaws=(*sighting.line.flaws, "streaming"))


def _mark_as_covered(entry: KnownLine) -> None:
    for sighting in entry.sightings:
        sighting.line = covered(sighting.line, [sighting.line.box])
