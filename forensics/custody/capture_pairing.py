"""Pairs arriving captures with runs. Any of them may be private, so what was read stays in memory."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path

from forensics.custody.ledger import Ledger, fullest
from forensics.errors import InputError
from forensics.identity.fingerprints import fingerprint_of
from forensics.inputs.files import InputFile
from forensics.model.conversation import Conversation
from forensics.recognition.batch import read_screens
from forensics.recognition.options import ReadOptions
from forensics.screens.stitching.stitch import stitch
from forensics.study.pairing.archives import archive_of
from forensics.study.pairing.assignment import Paired, pair
from forensics.study.pairing.captures import Shot
from forensics.study.pairing.clock import capture_time
from forensics.study.pairing.index import Candidate
from forensics.transcripts import read_transcript

_MOST_WAITING = 500
_BEFORE_A_RUN, _AFTER_A_RUN = timedelta(minutes=5), timedelta(hours=24)


class CapturePairer:
    def __init__(self, options: ReadOptions) -> None:
        self._options = replace(options, cache=False)
        self._unread: dict[str, InputFile] = {}
        self._waiting: dict[str, tuple[InputFile, Shot]] = {}
        # Paired ones help to place the next of a scroll.
        self._placed: dict[str, tuple[Shot, str, Paired]] = {}
        self._candidates: dict[str, Candidate | None] = {}

    def add(self, file: InputFile) -> None:
        self._waiting.pop(file.path, None)
        self._unread[file.path] = file

    def is_near_a_run(self, path: str, ledger: Ledger) -> bool:
        """Spares reading the years of pictures on a desktop. The time only chooses what is looked at."""
        taken = capture_time(path) or datetime.fromtimestamp(Path(path).stat().st_mtime)
        spans = (run.span for run in self._runs(ledger).values() if run.span)
        return any(start - _BEFORE_A_RUN <= taken <= end + _AFTER_A_RUN for start, end in spans)

    def paired(self, ledger: Ledger, running: Sequence[Conversation]) -> list[tuple[InputFile, str]]:
        """Each capture that now pairs, with its log's key. It goes by content alone, never by folder."""
        runs = self._runs(ledger) if self._unread or self._waiting else {}
        if not runs:
            return []
        self._read()
        keys = list(runs)
        settled = {
            path: replace(paired, run=keys.index(key))
            for path, (_, key, paired) in self._placed.items()
            if key in runs
        }
        shots = [*(self._placed[path][0] for path in settled), *(shot for _, shot in self._waiting.values())]
        # A running chat's log lags behind its screen, where an earlier run of the test would be the best fit.
        busy = {test for log in running for test in fingerprint_of(log).test_ids}
        found = []
        for path, outcome in pair(shots, list(runs.values()), settled).items():
            if path in self._waiting and isinstance(outcome, Paired):
                key = keys[outcome.run]
                if busy.isdisjoint(runs[key].fingerprint.test_ids):
                    file, shot = self._waiting.pop(path)
                    self._placed[path] = shot, key, outcome
                    found.append((file, key))
        return found

    def _read(self) -> None:
        """One that cannot be read is left until it changes: it may be half written, or none of ours."""
        files, self._unread = self._unread, {}
        screens = defaultdict(list)
        for screen in read_screens(list(files.values()), self._options)[0]:
            screens[screen.path].append(screen)
        for path, frames in screens.items():
            if any(frame.conversation_lines for frame in frames):
                self._placed.pop(path, None)
                self._waiting[path] = (
                    files[path],
                    Shot(path, fingerprint_of(stitch(frames)), capture_time(path)),
                )
        self._waiting = dict(list(self._waiting.items())[-_MOST_WAITING:])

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
