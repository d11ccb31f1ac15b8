"""Pairs arriving captures with runs. Any of them may be private, so what was read stays in memory."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path
from typing import NamedTuple

from forensics.custody.ledger import Ledger, fullest
from forensics.custody.places import Place, local
from forensics.errors import InputError
from forensics.identity.fingerprints import Fingerprint, fingerprint_of
from forensics.inputs.files import InputFile, arrived, has_capture_name, problem_from
from forensics.model.conversation import Conversation
from forensics.model.progress import Progress
from forensics.model.recording import stretches_of
from forensics.model.screen import Screen
from forensics.model.source import Problem
from forensics.recognition.batch import read_screens
from forensics.recognition.options import ReadOptions
from forensics.recognition.recording_batch import NO_CONVERSATION
from forensics.study.own_files import without_own_files
from forensics.study.pairing.archives import archive_of
from forensics.study.pairing.assignment import Paired, pair
from forensics.study.pairing.captures import Shot
from forensics.study.pairing.clock import capture_time, time_in_name
from forensics.study.pairing.index import Candidate
from forensics.study.pairing.stretches import Stretches
from forensics.transcripts import read_transcript

_MOST_WAITING = 500
_NO_PICTURE = "is a damaged or incomplete picture. Copy or capture it again."
_BEFORE_A_RUN, _AFTER_A_RUN = timedelta(minutes=5), timedelta(hours=24)


class Capture(NamedTuple):
    """A screenshot, or one stretch of a recording."""

    file: InputFile
    shot: Shot
    # The stretch's key frames.
    frames: Sequence[Screen] = ()


class CapturePairer:
    def __init__(self, options: ReadOptions) -> None:
        self._options = replace(options, cache=False)
        self.unread: dict[str, InputFile] = {}
        self._waiting: dict[str, Capture] = {}
        # Paired ones help to place the next of a scroll.
        self._placed: dict[str, tuple[Shot, str, Paired]] = {}
        self._candidates: dict[str, Candidate | None] = {}
        self._has_news = False
        self._paired_against: object = None

    def add(self, files: Mapping[str, Place], ledger: Ledger, *, is_backlog: bool) -> list[Problem]:
        """Takes the captures among `files`."""
        captures = {path: files[path] for path in sorted(filter(has_capture_name, files))}
        known = (
            {digest for seal in ledger.seals for digest in (seal.sha256, seal.recording)} if captures else ()
        )
        moments = _moments_of_runs(ledger) if is_backlog and captures else []
        problems = []
        for path, place in captures.items():
            try:
                if not (is_backlog and place.app) or _is_near(path, moments):
                    found = without_own_files(arrived(path))
                    self.unread |= {file.path: file for file in found if file.sha256 not in known}
            except InputError as error:
                problems.append(problem_from(error))
        return problems

    def read(self, progress: Progress) -> list[Problem]:
        """One that cannot be read is left until it changes, since it may be half written."""
        files = self.unread
        screens, problems = read_screens(
            [file for file in files.values() if file.is_capture], self._options, progress
        )
        problems += [Problem(path, _NO_PICTURE) for path, file in files.items() if not file.is_capture]
        self.unread, self._has_news = {}, True
        self._waiting = {name: each for name, each in self._waiting.items() if each.file.path not in files}
        by_path = defaultdict(list)
        for screen in screens:
            by_path[screen.path].append(screen)
        for path, frames in by_path.items():
            stretches: Sequence[Sequence[Screen]] = stretches_of(frames) or [()]
            for shot, stretch in zip(Stretches().shots_of(frames), stretches, strict=True):
                if shot.shows_a_chat:
                    self._placed.pop(shot.path, None)
                    self._waiting[shot.path] = Capture(files[path], shot, stretch)
        self._waiting = dict(list(self._waiting.items())[-_MOST_WAITING:])
        return [problem for problem in problems if problem.message != NO_CONVERSATION]

    def paired(self, ledger: Ledger, running: Sequence[Conversation]) -> Iterator[tuple[Capture, str]]:
        """Each capture that now pairs, with its log's key. It goes by content alone, never by folder."""
        state = ledger.head, [log.path for log in running]
        if not (self._waiting and (self._has_news or state != self._paired_against)):
            return
        self._has_news, self._paired_against = False, state
        runs = self._runs(ledger)
        keys = list(runs)
        settled = {
            path: replace(paired, run=keys.index(key))
            for path, (_, key, paired) in self._placed.items()
            if key in runs
        }
        shots = [
            *(self._placed[path][0] for path in settled),
            *(each.shot for each in self._waiting.values()),
        ]
        # A running chat's log lags behind its screen, where an earlier run of the test would be the best fit.
        busy = {test for log in running for test in fingerprint_of(log).test_ids}
        for path, outcome in pair(shots, list(runs.values()), settled).items():
            if path in self._waiting and isinstance(outcome, Paired):
                key = keys[outcome.run]
                if busy.isdisjoint(runs[key].fingerprint.test_ids):
                    capture = self._waiting.pop(path)
                    self._placed[path] = capture.shot, key, outcome
                    yield capture, key

    def rivals(self, ledger: Ledger, run: Fingerprint, key: str | None) -> list[Candidate]:
        """The sealed runs that a picture of `run` could be of, but for the session of the log `key`."""
        logs = ledger.logs()
        own = logs[key][-1].session_id if key else None
        return [
            candidate
            for other, candidate in self._runs(ledger).items()
            if other != key and not (own and logs[other][-1].session_id == own)
            if candidate.fingerprint.test_ids & run.test_ids
            or candidate.fingerprint.prompt_phrases & run.prompt_phrases
        ]

    def _runs(self, ledger: Ledger) -> Mapping[str, Candidate]:
        """One a session, since a revert would otherwise be its own thread's rival."""
        runs: dict[str, tuple[str, Candidate]] = {}
        for key, seals in ledger.logs().items():
            for seal in (seal for seal in fullest(seals) if seal.reason != "inherited"):
                if candidate := self._candidate(ledger.path_of(seal)):
                    first_key, first = runs.setdefault(seal.session_id or key, (key, candidate))
                    if first is not candidate:
                        joined = replace(first, fingerprint=first.fingerprint.joined(candidate.fingerprint))
                        runs[seal.session_id or key] = first_key, joined
        return dict(runs.values())

    def _candidate(self, path: str) -> Candidate | None:
        if path not in self._candidates:
            with suppress(InputError):
                log = read_transcript(InputFile(path, "", 0, False))
                self._candidates[path] = None if log.of_sub_agent else archive_of(log).candidate
        return self._candidates.get(path)


def _moments_of_runs(ledger: Ledger) -> list[datetime]:
    """When each run began and its log was last written, by the wall clock, without reading any."""
    moments = []
    for *_, seal in ledger.logs().values():
        moments.append(time_in_name(seal.name))
        with suppress(OSError, ValueError, OverflowError):
            moments.append(datetime.fromisoformat(seal.started or "").astimezone().replace(tzinfo=None))
        with suppress(OSError):
            moments.append(datetime.fromtimestamp(Path(local(seal.origin)).stat().st_mtime))
    return sorted(filter(None, moments))


def _is_near(path: str, moments: Sequence[datetime]) -> bool:
    """Spares reading the years of pictures on a desktop. The time only chooses what is looked at."""
    try:
        taken = capture_time(path) or datetime.fromtimestamp(Path(path).stat().st_mtime)
    except OSError:
        return False
    earlier = bisect_right(moments, taken + _BEFORE_A_RUN)
    return bool(earlier) and taken - moments[earlier - 1] <= _AFTER_A_RUN
