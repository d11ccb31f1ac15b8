"""A key frame's lines, each with what following its pixels has shown: how long it stayed, and how it came."""

import re
from dataclasses import dataclass, replace
from functools import cached_property

from forensics.model.screen import SURE, Line, Screen
from forensics.model.source import Box
from forensics.recordings.patches import WORD_WIDTH
from forensics.recordings.tracking import REST_SECONDS, TICK_SECONDS, TextTrack, Tracked
from forensics.screens.stitching.wording import counts_seconds, is_running_timer, key_of

_TALLEST_LINE_EM = 1.6
_DIGIT = re.compile(r"\d")


@dataclass(eq=False)
class FrameView:
    screen: Screen
    # When the frame gave way to the next.
    until: float
    sightings: list["Sighting"]
    # All text that was followed into this frame, read or not.
    tracks: frozenset[TextTrack]

    @property
    def time(self) -> float:
        return self.screen.time or 0.0

    @property
    def em(self) -> float:
        return self.screen.text_size or 14.0


@dataclass(eq=False)
class Sighting:
    """One line in one key frame."""

    view: FrameView
    line: Line
    tracks: frozenset[TextTrack]
    widest: TextTrack | None

    @cached_property
    def key(self) -> str:
        return key_of(self.line.text)

    @property
    def since(self) -> float:
        return max((track.since for track in self.tracks), default=self.view.time)

    @property
    def until(self) -> float:
        return min((track.until for track in self.tracks), default=self.view.until)

    @property
    def seconds(self) -> float:
        return self.until - self.since

    @property
    def has_rested(self) -> bool:
        """A label that shimmers is at rest, and so is one too faint to be followed."""
        shimmers = (
            track.series.until - track.series.since for track in self.tracks if track.series.is_animated
        )
        return not self.tracks or max(self.seconds, *shimmers, 0) >= REST_SECONDS

    @property
    def grew(self) -> bool:
        return any(track.grew for track in self.tracks)

    @property
    def is_tick(self) -> bool:
        """One value of a running timer or counter."""
        is_counting = any(track.series.is_ticking for track in self.tracks) and self.seconds <= TICK_SECONDS
        return self.is_running_timer or bool(is_counting and _DIGIT.search(self.line.text))

    @property
    def is_running_timer(self) -> bool:
        is_fleeting = self.seconds <= TICK_SECONDS and not self.grew
        return is_running_timer(self.line) or (is_fleeting and counts_seconds(self.line.text))

    def ticks_on_in(self, later: "Sighting") -> bool:
        """Whether `later` is the next value of this timer or counter, or its last."""
        series = {track.series for track in self.tracks} & {track.series for track in later.tracks}
        is_timer = self.is_running_timer and (later.is_running_timer or later.line.role == "timer")
        return is_timer or (self.is_tick and bool(series))

    @property
    def is_prose(self) -> bool:
        return self.line.role in ("prose", None) and not self.is_tick

    @property
    def is_whole(self) -> bool:
        return not any(map(self.line.hides, range(len(self.line.words))))

    @property
    def is_garbled(self) -> bool:
        """Something lies on it, or something taller than text has spoilt its reading."""
        is_tall = self.line.box.height > _TALLEST_LINE_EM * self.view.em
        return "covered" in self.line.flaws or (
            is_tall and any(word.confidence < SURE for word in self.line.words)
        )

    @property
    def is_at_the_end(self) -> bool:
        """In the last paragraph, box or table on screen, which is where text streams in."""
        below = self.view.sightings[self.view.sightings.index(self) + 1 :]
        return not any(
            other.is_prose
            and other.line.block != self.line.block
            and not other.line.setting == self.line.setting == "cell"
            and other.since <= self.since
            for other in below
        )


def view_of(screen: Screen, until: float, tracked: list[Tracked]) -> FrameView:
    view = FrameView(screen, until, [], frozenset(each.track for each in tracked))
    for line in screen.conversation_lines:
        own = [each for each in tracked if _lies_on(each.box, line.box)]
        own = [each for each in own if each.box.width >= WORD_WIDTH * view.em] or own
        pointers = [box.moved(each.box.left, each.box.top) for each in own for box in each.pointers]
        widest = max(own, key=lambda each: each.box.width).track if own else None
        sighting = Sighting(view, covered(line, pointers), frozenset(each.track for each in own), widest)
        if line.confidence < SURE and (sighting.is_garbled or _is_scrap(line, own)):
            sighting.line = covered(line, [line.box])
        view.sightings.append(sighting)
    return view


def _is_scrap(line: Line, own: list[Tracked]) -> bool:
    """Reading has kept only a part of a stretch of text."""
    return any(2 * line.box.width < each.box.width and each.box.height < 2 * line.box.height for each in own)


def covered(line: Line, covers: list[Box]) -> Line:
    words = tuple(
        word._replace(hidden="covered", clear_ends=(0, 0))
        if any(cover.grown(2, 0).overlaps(word.box) for cover in covers)
        else word
        for word in line.words
    )
    if words == line.words:
        return line
    return replace(line, words=words, flaws=tuple(dict.fromkeys((*line.flaws, "covered"))))


def _lies_on(text: Box, line: Box) -> bool:
    is_level = text.shared_height(line) > 0.6 * min(text.height, line.height)
    return is_level and text.shared_width(line) > 0.5 * min(text.width, line.width)
