"""Follows each stretch of text from frame to frame by its pixels, through scrolling and under the pointer."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

import cv2

from forensics.inputs.video import Frame
from forensics.model.source import Box
from forensics.recordings.patches import POINTER_WIDTH, WORD_WIDTH, Patch, Shift, find_text
from forensics.screens.geometry.ink import Pixels, within

# Text that stays this long has come to rest. Half a second of it, sampled, never measures less.
REST_SECONDS = 0.3
SAMPLE_SECONDS = 1 / 6
# A running timer shows no value for longer than this.
TICK_SECONDS = 1.4
_TICKS = 2
_SCROLLS = 3
_TICK_EM = 3.0
_CHANGE_GREY_LEVELS = 12
_LEAST_LIKENESS = 0.5
_SIZE_SLACK_PIXELS = 2
_NUDGES = sorted(((x, y) for x in (-1, 0, 1) for y in (-1, 0, 1)), key=lambda s: abs(s[0]) + abs(s[1]))
_MOST_CANDIDATES = 4


@dataclass(eq=False, slots=True)
class Series:
    """Text that keeps its place while it is redrawn a little, as a timer or a shimmering label does."""

    since: float
    until: float
    redraws: int = 0
    # The redraws that changed no more than a few characters.
    ticks: int = 0
    is_read: bool = False

    @property
    def is_ticking(self) -> bool:
        return self.ticks >= _TICKS

    @property
    def is_animated(self) -> bool:
        return self.redraws >= _TICKS


@dataclass(eq=False, slots=True)
class TextTrack:
    """One stretch of text, for as long as it stays the same. It holds no pixels, so it can be kept."""

    since: float
    until: float
    series: Series
    # It began as a shorter stretch: it was streamed or typed.
    grew: bool = False
    is_read: bool = False
    # It ended while other text moved, so it may have scrolled away.
    ended_in_motion: bool = False
    # For each height that it stood at, how often the text above it scrolled up and left it there.
    left_behind: Counter[int] = field(default_factory=Counter)

    def is_pinned_at(self, box: Box) -> bool:
        """A composer, a footer or a status line."""
        return self.left_behind[box.top] >= _SCROLLS


@dataclass(frozen=True, slots=True)
class Tracked:
    """A track in one frame."""

    track: TextTrack
    box: Box
    # Where a pointer lies on it, from the box's top left corner. One that was there from the start is
    # known only when it leaves, so frames share this list.
    pointers: list[Box]


@dataclass(eq=False, slots=True)
class _Followed:
    now: Tracked
    patch: Patch
    # The `pointers` of the frames that look just like the patch.
    own_pointers: list[Box]


@dataclass(slots=True)
class TrackChanges:
    """What became of the tracks of the frame before."""

    # Gone, and whether a tick of the same series took its place.
    lost: list[tuple[Tracked, bool]] = field(default_factory=list)
    # Gone from a series that goes on.
    redrawn: set[TextTrack] = field(default_factory=set)
    shifted: list[tuple[Tracked, Shift]] = field(default_factory=list)


class Tracker:
    def __init__(self, em: float) -> None:
        self.em = em
        self._followed: list[_Followed] = []
        self._last: Pixels | None = None

    @property
    def tracked(self) -> list[Tracked]:
        return [followed.now for followed in self._followed]

    def advance(self, frame: Frame) -> TrackChanges:
        grey, step = cv2.cvtColor(frame.pixels, cv2.COLOR_BGR2GRAY), TrackChanges()
        changed = self._changes(grey)
        if changed is not None:
            _, top, _, height = cv2.boundingRect(changed)
            found = [box for box in find_text(grey, top, top + height, self.em) if within(changed, box).any()]
            missing = [each for each in self._followed if not self._stays(each, grey, changed)]
            self._followed = [each for each in self._followed if each not in missing]
            still = self.tracked
            missing, shifts = self._follow(missing, grey, found, step)
            _count_left_behind(still, step)
            fresh = list(self._start(found, grey, frame))
            step.lost = [(each.now, self._hand_on(each, fresh, grey, shifts, step)) for each in missing]
            self._followed += fresh
            for each in missing:
                each.now.track.ended_in_motion = bool(shifts)
        for followed in self._followed:
            followed.now.track.until = followed.now.track.series.until = frame.until
        return step

    def _changes(self, grey: Pixels) -> Pixels | None:
        """Against each pixel's value when it last changed, so that a slow fade adds up."""
        if self._last is None or self._last.shape != grey.shape:
            self._last = grey.copy()
            return cv2.threshold(grey, -1, 255, cv2.THRESH_BINARY)[1]
        if cv2.norm(grey, self._last, cv2.NORM_INF) <= _CHANGE_GREY_LEVELS:
            return None
        changed = cv2.threshold(cv2.absdiff(grey, self._last), _CHANGE_GREY_LEVELS, 255, cv2.THRESH_BINARY)[1]
        cv2.copyTo(grey, changed, self._last)
        return changed

    def _stays(self, followed: _Followed, grey: Pixels, changed: Pixels) -> bool:
        area = within(changed, followed.now.box.grown(0, round(0.15 * self.em)))
        return (area.size > 0 and not cv2.countNonZero(area)) or _settle(followed, grey, (0, 0))

    def _follow(
        self, missing: list[_Followed], grey: Pixels, found: list[Box], step: TrackChanges
    ) -> tuple[list[_Followed], list[Shift]]:
        """Looks for what moved. Long stretches, known by their size, show the rest where to look."""
        free = [box for box in found if not any(each.now.box.holds_middle_of(box) for each in self._followed)]
        shifts: list[Shift] = []
        for is_first_round in (True, False):
            waiting, missing = sorted(missing, key=lambda each: -each.now.box.width), []
            for followed in waiting:
                before = followed.now
                shift = next((shift for shift in _rounded(shifts) if _settle(followed, grey, shift)), None)
                if shift is None and is_first_round and (shift := self._search(followed, grey, free)):
                    shifts.append(shift)
                    _settle(followed, grey, shift)
                if shift is None:
                    missing.append(followed)
                else:
                    self._followed.append(followed)
                    step.shifted.append((before, shift))
        return missing, shifts

    def _search(self, followed: _Followed, grey: Pixels, free: list[Box]) -> Shift | None:
        own = followed.now.box
        if own.width < 2 * WORD_WIDTH * self.em:
            return None
        alike = [box for box in free if abs(box.width - own.width) <= _SIZE_SLACK_PIXELS]
        for box in sorted(alike, key=lambda box: abs(box.left - own.left))[:_MOST_CANDIDATES]:
            for across, down in _NUDGES:
                shift = (box.left - own.left + across, box.top - own.top + down)
                if followed.patch.is_at(grey, own.moved(*shift)):
                    return shift
        return None

    def _start(self, found: list[Box], grey: Pixels, frame: Frame) -> Iterator[_Followed]:
        """A track for each stretch that those which go on do not account for."""
        for box in found:
            level = [
                each
                for each in self._followed
                if each.now.box.top < box.bottom and box.top < each.now.box.bottom
            ]
            known = [each for each in level if box.holds_middle_of(each.now.box)]
            around = (each.now.box for each in level if each.now.box.holds_middle_of(box))
            boxes = [*around, *(each.now.box for each in known)]
            spanned = boxes[0].union(*boxes) if boxes else None
            if spanned and not self._has_grown(spanned, box):
                continue
            self._followed = [each for each in self._followed if each not in known]
            track = TextTrack(frame.time, frame.until, Series(frame.time, frame.until), grew=bool(known))
            pointers: list[Box] = []
            yield _Followed(Tracked(track, box, pointers), Patch.cut(grey, box, self.em), pointers)

    def _has_grown(self, before: Box, now: Box) -> bool:
        """Text grows to the right. What makes a line taller, or longer on its left, is mostly the pointer."""
        is_taller = now.height > before.height + 0.5 * self.em
        gained = now.width - now.shared_width(before)
        return gained > POINTER_WIDTH * self.em or (
            not is_taller and now.right > before.right + 0.25 * self.em
        )

    def _hand_on(
        self, lost: _Followed, fresh: list[_Followed], grey: Pixels, shifts: list[Shift], step: TrackChanges
    ) -> bool:
        """Gives a lost track's series to the like of it in its place. Tells whether that was a tick."""
        track = lost.now.track
        if track.until - track.since > TICK_SECONDS:
            return False
        for box in (lost.now.box.moved(*shift) for shift in [(0, 0), *shifts]):
            heirs = [each for each in fresh if box.holds_middle_of(each.now.box)]
            if heirs and lost.patch.likeness(grey, box) >= _LEAST_LIKENESS:
                track.series.redraws += 1
                step.redrawn.add(track)
                for heir in heirs:
                    heir.now.track.series = track.series
                is_tick = lost.patch.changed_width(grey, box) <= _TICK_EM * self.em
                track.series.ticks += is_tick
                return is_tick
        return False


def _rounded(shifts: list[Shift]) -> list[Shift]:
    """On a scaled display each line rounds to a pixel of its own."""
    return list(dict.fromkeys((across, down + more) for more in (0, -1, 1) for across, down in shifts))


def _count_left_behind(still: list[Tracked], step: TrackChanges) -> None:
    risen = [each.box for each, (across, down) in step.shifted if down < 0 and not across]
    if len(risen) >= _SCROLLS:
        scrolled = risen[0].union(*risen)
        for each in still:
            if each.box.top >= scrolled.bottom and each.box.shared_width(scrolled) > 0:
                each.track.left_behind[each.box.top] += 1


def _settle(followed: _Followed, grey: Pixels, shift: Shift) -> bool:
    """Moves it by `shift` if it is there, bare or under the pointer."""
    track, box = followed.now.track, followed.now.box.moved(*shift)
    if followed.patch.is_at(grey, box):
        followed.now = Tracked(track, box, followed.own_pointers)
        return True
    found = followed.patch.pointers(grey, box)
    if found is None:
        return False
    before, now = found
    if before:
        followed.own_pointers += before
        followed.patch, followed.own_pointers = Patch.cut(grey, box, followed.patch.em), now
        track.is_read = False
    followed.now = Tracked(track, box, now if before or now else followed.own_pointers)
    return True
