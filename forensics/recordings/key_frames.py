"""Chooses the frames to read: the last one before something that rested, and was never read, is lost.

Streaming only adds text, so it costs no reading until the text is about to scroll away or fold.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from forensics.inputs.video import Frame
from forensics.model.source import Box
from forensics.recordings.patches import WORD_WIDTH
from forensics.recordings.tracking import REST_SECONDS, TICK_SECONDS, TrackChanges, Tracked, Tracker

_USUAL_EM = 14.0
# Until it has changed more often than this, a number that changes may be an edit and no timer.
_TICKS_READ = 2
_BLINK_EM = 4.0
_EM_RANGE = (11.0, 44.0)
# Lines that two key frames share, so that they can be joined and each line is seen with its neighbours.
_OVERLAP_LINES = 4
# A stretch shorter than a word is mostly an icon or a pointer.
_SHORT_REST_SECONDS = 2.0
# Text that scrolls too softly to be followed is read this often, and other panes than the chat's this often.
_BLUR_SECONDS = 1.0
_OTHER_PANE_SECONDS = 10.0


@dataclass(frozen=True, slots=True)
class KeyFrame:
    frame: Frame
    tracked: list[Tracked]
    # Rises whenever the window has moved, or another has taken the screen.
    scene: int


class KeyFrames:
    def __init__(self, *, shows_pointer: bool = True) -> None:
        """Frames that are grabbed from the screen have no pointer drawn on them."""
        self._shows_pointer = shows_pointer
        self.latest: KeyFrame | None = None
        self._tracker = Tracker(_USUAL_EM)
        self._pane: Box | None = None
        self._scene = 0
        self._last_kept = 0.0
        # How often a short stretch was lost at each place.
        self._blinks: Counter[tuple[int, int]] = Counter()

    def learn(self, scene: int, pane: Box | None, em: float | None) -> None:
        """Takes what reading has shown: where the conversation is, if that is settled, and its text size."""
        if scene == self._scene:
            self._pane = pane
        if em:
            self._tracker.em = min(max(em, _EM_RANGE[0]), _EM_RANGE[1])

    def among(self, frames: Iterable[Frame]) -> Iterator[KeyFrame]:
        for frame in frames:
            if key := self.advance(frame):
                yield key
        if self.latest:
            yield self.keep(self.latest)

    def advance(self, frame: Frame) -> KeyFrame | None:
        """Gives the frame before this one, if that must be read."""
        held, step = self.latest, self._tracker.advance(frame)
        key = self.keep(held) if held and self._is_due(held, step) else None
        if held and self._changes_scene(held, step):
            self._scene, self._pane = self._scene + 1, None
        self.latest = KeyFrame(frame, self._tracker.tracked, self._scene)
        return key

    def keep(self, key: KeyFrame) -> KeyFrame:
        """Counts its text as read."""
        self._last_kept = key.frame.time
        for each in key.tracked:
            if not (each.pointers and self._shows_pointer):
                each.track.is_read = each.track.series.is_read = True
        return key

    def _is_due(self, held: KeyFrame, step: TrackChanges) -> bool:
        waited = held.frame.time - self._last_kept
        lost = [
            (each, is_tick)
            for each, is_tick in step.lost
            if self._counts(each, waited) and not self._blinks_on(each)
        ]
        if any(self._is_unread(each, is_tick, each.track in step.redrawn) for each, is_tick in lost):
            return True
        pointed_at = {each.track for each in self._tracker.tracked if each.pointers and self._shows_pointer}
        bare = (each for each in held.tracked if each.track in pointed_at and not each.pointers)
        if any(self._counts(each, waited) and self._is_unread(each, False, True) for each in bare):
            return True
        lines = [each for each, _ in lost if self._is_long(each)]
        if waited >= _BLUR_SECONDS and sum(not each.track.is_read for each in lines) >= _OVERLAP_LINES:
            return True
        staying = [each.track.is_read for each, _ in step.shifted if self._is_long(each)]
        is_running_out = sum(staying) < _OVERLAP_LINES and not all(staying)
        return is_running_out and any(each.track.is_read for each in lines)

    def _counts(self, lost: Tracked, waited: float) -> bool:
        return self._pane is None or lost.box.shared_width(self._pane) > 0 or waited >= _OTHER_PANE_SECONDS

    def _blinks_on(self, lost: Tracked) -> bool:
        """A caret or a spinner, with the letters that it touches, comes and goes in one place."""
        em, track = self._tracker.em, lost.track
        if lost.box.width > _BLINK_EM * em or track.until - track.since > TICK_SECONDS:
            return False
        place = round(lost.box.left / em), round(lost.box.top / em)
        self._blinks[place] += 1
        return self._blinks[place] > _TICKS_READ

    def _is_unread(self, lost: Tracked, is_tick: bool, is_redrawn: bool) -> bool:
        track, series = lost.track, lost.track.series
        if track.is_read or (is_tick and series.ticks > _TICKS_READ):
            return False
        least = REST_SECONDS if self._is_long(lost) else _SHORT_REST_SECONDS
        is_last_of_series = not is_redrawn and not series.is_read and series.until - series.since >= least
        return track.until - track.since >= least or is_last_of_series

    def _is_long(self, tracked: Tracked) -> bool:
        return tracked.box.width >= WORD_WIDTH * self._tracker.em

    def _changes_scene(self, held: KeyFrame, step: TrackChanges) -> bool:
        sideways = sum(abs(across) > 1 for _, (across, _) in step.shifted)
        return len(held.tracked) >= _OVERLAP_LINES and (
            sideways > len(held.tracked) / 2 or len(step.lost) > 0.9 * len(held.tracked)
        )
