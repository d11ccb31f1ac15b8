"""Follows the displays as recordings, and reads the frames that add something. All of it stays in memory."""

import queue
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from forensics.custody.capture.displays import opened_displays
from forensics.custody.capture.stills import Still, StillReader, from_prompt_on, settled_part
from forensics.errors import ForensicsError
from forensics.identity.fingerprints import Fingerprint, fingerprint_of
from forensics.inputs.video import Frame
from forensics.model.screen import Line, Screen
from forensics.model.source import Box
from forensics.recordings.key_frames import KeyFrame, KeyFrames
from forensics.recordings.tracking import Tracked
from forensics.screens.geometry.ink import Pixels, within
from forensics.screens.stitching.stitch import stitch

GRAB_SECONDS = 0.5
# Whole frames that may wait to be read. Beyond that, grabbing waits.
_MOST_WAITING = 16
# A line that has not changed for this long is no longer being written.
_FINISHED_SECONDS = 1.2
# A screen that never comes to rest is read after this long all the same.
_RESTLESS_SECONDS = 2.0
_SEARCH_SECONDS = 10.0
_MOST_PANES = 3
_FEWEST_SHARED_PHRASES = 6
# A clock, a caret or a spinner is narrower than this many times its height.
_NARROWEST_TEXT = 6


class Subject(NamedTuple):
    """What the camera is to look for."""

    # Of all the logs whose turn runs or has just ended.
    fingerprint: Fingerprint
    # The first prompt of each.
    prompts: list[str]
    # When the latest of them ended, while its answer is still wanted.
    ended: float | None


@dataclass
class _Display:
    chooser: KeyFrames = field(default_factory=lambda: KeyFrames(shows_pointer=False))
    # Where the run was last seen, and the other panes that had to be painted out to find it.
    pane: Box | None = None
    others: tuple[Box, ...] = ()
    phrases: frozenset[int] = frozenset()
    searched: float = 0.0
    # When a frame was last read for having come to rest, and since when another has been wanted.
    looked: float = 0.0
    wanted_since: float | None = None


class _Job(NamedTuple):
    display: _Display
    key: KeyFrame
    subject: Subject
    # The boxes of the text that had only just appeared or grown.
    fresh: list[Box]
    # True for a frame at rest after a turn's end.
    is_final: bool


class Camera:
    """One thread grabs, so that none is missed while another reads."""

    def __init__(self, reader: StillReader) -> None:
        self._reader = reader
        self._subject: Subject | None = None
        self._displays: list[_Display] = []
        self._jobs: queue.Queue[_Job | None] = queue.Queue(_MOST_WAITING)
        self._results: queue.SimpleQueue[Still | Exception] = queue.SimpleQueue()
        self._off = threading.Event()
        self._threads: list[threading.Thread] = []

    def aim(self, subject: Subject) -> None:
        """Starts it, if it is off."""
        self._subject = subject
        if not self._threads:
            self._off.clear()
            self._threads = [threading.Thread(target=work, daemon=True) for work in (self._grab, self._read)]
            for thread in self._threads:
                thread.start()

    def stop(self) -> None:
        """Returns once all that was grabbed has been read."""
        self._off.set()
        for thread in self._threads:
            thread.join()
        self._threads, self._displays = [], []

    def has_looked_since(self, moment: float) -> bool:
        """Whether every display has been read at rest since then."""
        displays = self._displays
        is_taken = bool(displays) and all(
            each.looked >= moment and not each.wanted_since for each in displays
        )
        return is_taken and not self._jobs.unfinished_tasks

    def results(self) -> Iterator[Still | Exception]:
        with suppress(queue.Empty):
            while True:
                yield self._results.get_nowait()

    def _grab(self) -> None:
        while not self._off.is_set():
            try:
                with opened_displays() as grab:
                    self._follow(grab)
            except Exception as error:
                self._results.put(error)
                # A display that was unplugged or locked may come back.
                self._off.wait(_RESTLESS_SECONDS)
        self._jobs.put(None)

    def _follow(self, grab: Callable[[], list[Pixels]]) -> None:
        displays: list[_Display] = []
        is_last = False
        while not is_last:
            now, subject, frames = time.time(), self._subject, grab()
            assert subject
            self._displays = displays = displays or [_Display() for _ in frames]
            for display, pixels in zip(displays, frames, strict=True):
                self._take(display, Frame(now, now, pixels), subject)
            is_last = self._off.wait(max(now + GRAB_SECONDS - time.time(), GRAB_SECONDS / 5))
        for display in displays:
            if (key := display.chooser.latest) and subject and _has_unread(key):
                self._jobs.put(_Job(display, key, subject, _fresh(key), False))

    def _take(self, display: _Display, frame: Frame, subject: Subject) -> None:
        if lost := display.chooser.advance(frame):
            self._jobs.put(_Job(display, lost, subject, _fresh(lost), False))
        key = display.chooser.latest
        assert key
        is_over = subject.ended is not None and frame.time >= subject.ended
        # The first look finds the pane, so that changes elsewhere cost little.
        if display.looked and not (is_over and (display.looked < (subject.ended or 0) or _has_unread(key))):
            display.wanted_since = None
            return
        display.wanted_since = display.wanted_since or frame.time
        is_at_rest = all(each.track.since < frame.time for each in _text_in_pane(display, key))
        if is_at_rest or frame.time - display.wanted_since >= _RESTLESS_SECONDS:
            self._jobs.put(
                _Job(display, display.chooser.keep(key), subject, _fresh(key), is_over and is_at_rest)
            )
            display.looked, display.wanted_since = frame.time, None

    def _read(self) -> None:
        while job := self._jobs.get():
            try:
                for screen in self._panes(job):
                    if still := self._still(job, screen):
                        self._results.put(still)
            except Exception as error:
                self._results.put(error)
            self._jobs.task_done()
        self._jobs.task_done()

    def _panes(self, job: _Job) -> list[Screen]:
        """The pane that shows the run. Until the log tells which that is, each that might."""
        display, frame, run = job.display, job.key.frame, job.subject.fingerprint
        found = {display.others: self._without(frame.pixels, display.others)}
        sure = (run.phrases | display.phrases) - run.prompt_phrases
        if job.is_final or frame.time - display.searched >= _SEARCH_SECONDS:
            others: tuple[Box, ...] = ()
            while not any(_shares(screen, sure) for screen in found.values()) and len(others) < _MOST_PANES:
                display.searched = frame.time
                screen = found[others] = found.get(others) or self._without(frame.pixels, others)
                if not screen.panel:
                    break
                others += (screen.panel,)
        shown = {others: fingerprint_of(stitch([screen])).phrases for others, screen in found.items()}
        best = max(shown, key=lambda others: (len(shown[others] & sure), len(shown[others] & run.phrases)))
        if len(shown[best] & (sure | run.phrases)) >= _FEWEST_SHARED_PHRASES:
            display.pane, display.others, display.phrases = found[best].panel, best, shown[best]
            display.chooser.learn(job.key.scene, display.pane, found[best].text_size)
        elif job.is_final:
            display.pane, display.others = None, ()
        return [found[best]] if _shares(found[best], sure) else list(found.values())

    def _without(self, pixels: Pixels, panes: tuple[Box, ...]) -> Screen:
        """The layout gives the one pane that looks most like a chat, so another is found by hiding that."""
        pixels = pixels.copy() if panes else pixels
        for pane in panes:
            area = within(pixels, pane)
            area[:] = np.median(area[::16, ::16], axis=(0, 1))
        return self._reader.read(pixels)

    def _still(self, job: _Job, screen: Screen) -> Still | None:
        def is_unfinished(line: Line) -> bool:
            return any(map(line.box.overlaps, job.fresh))

        box = screen.panel and from_prompt_on(screen, screen.panel, job.subject.prompts)
        if box and not job.is_final:
            box = settled_part(screen, box, is_unfinished)
        return self._reader.cut(job.key.frame.pixels, box, job.key.frame.time) if box else None


def describe(error: Exception) -> str:
    if isinstance(error, ForensicsError):
        return error.message
    return f"a frame of the screen could not be read ({type(error).__name__}: {error}). Take a screenshot."


def _shares(screen: Screen, phrases: frozenset[int]) -> bool:
    return len(fingerprint_of(stitch([screen])).phrases & phrases) >= _FEWEST_SHARED_PHRASES


def _text_in_pane(display: _Display, key: KeyFrame) -> list[Tracked]:
    text = (each for each in key.tracked if each.box.width >= _NARROWEST_TEXT * each.box.height)
    return [each for each in text if not display.pane or each.box.shared_width(display.pane) > 0]


def _has_unread(key: KeyFrame) -> bool:
    """Anywhere, since the chat may have been moved. What keeps being redrawn, as a timer is, counts once."""
    text = (each for each in key.tracked if each.box.width >= _NARROWEST_TEXT * each.box.height)
    return any(not (each.track.is_read or each.track.series.is_animated) for each in text)


def _fresh(key: KeyFrame) -> list[Box]:
    return [each.box for each in key.tracked if key.frame.time - each.track.since < _FINISHED_SECONDS]
