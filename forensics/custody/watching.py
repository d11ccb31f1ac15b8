"""What `watch` does with a batch of files: seals test runs and their captures, and checks sealed logs."""

import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from forensics.custody.capture_pairing import CapturePairer
from forensics.custody.content import Content
from forensics.custody.file_events import Batch
from forensics.custody.ledger import Ledger, Seal, fullest
from forensics.custody.places import Place
from forensics.custody.sealing import Sealing, credential_notes, seal_log
from forensics.custody.search import copies_of, hash_all
from forensics.custody.status import SealedSession
from forensics.custody.store import is_sound, opened
from forensics.custody.verifying import verify_log
from forensics.errors import InputError
from forensics.inputs.files import InputFile, discover, has_capture_name
from forensics.model.conversation import Conversation
from forensics.model.source import Problem
from forensics.privacy.chats import read_if_test
from forensics.recognition.options import ReadOptions
from forensics.study.own_files import without_own_files
from forensics.study.pairing.archives import is_loose_text
from forensics.transcripts import read_transcript
from forensics.transcripts.codex.threads import Thread
from forensics.transcripts.sub_agents import thread_of, working_for
from forensics.transcripts.turns import turn_state

# How long a turn may be silent before it is taken as over: after the agent spoke, and at any other point.
_SILENCE_SECONDS = {"paused": 10.0, "running": 600.0}


@dataclass
class BatchOutcome:
    """What a batch brought."""

    # The keys of the logs that ended a turn, or gained a capture.
    runs: dict[str, None] = field(default_factory=dict)
    # Sealed logs that have done anything but grow or move.
    changed: list[SealedSession] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    notes: list[Problem] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class _OpenTurn:
    """A log whose turn has not ended."""

    log: Conversation
    place: Place
    due: float


class BatchHandler:
    def __init__(
        self, store: Path, places: Iterable[Place], options: ReadOptions, *, takes_all: bool
    ) -> None:
        self._store, self._places, self.takes_all = store, list(places), takes_all
        with opened(store) as kept:
            self.ledger: Ledger = kept.ledger
        self._captures = CapturePairer(options)
        self._open: dict[str, _OpenTurn] = {}
        # Only the chat that started a sub-agent shows whether it is a test's.
        self._sub_agents: dict[tuple[str, Place], Thread] = {}
        self._are_runs: dict[str, bool] = {}
        self._paths: dict[str, str] = {}
        self._reported: dict[str, object] = {}

    @property
    def present(self) -> list[str]:
        """The keys of the sealed logs that were seen in the watched places."""
        return list(self._paths)

    def take(self, batch: Batch) -> BatchOutcome:
        outcome = BatchOutcome()
        overdue = {path: each.place for path, each in self._open.items() if each.due <= time.monotonic()}
        files = {**overdue, **batch.files}
        if batch.has_losses:
            files |= self._after_losses(outcome)
        if not files:
            return outcome
        logs = {path: place for path, place in files.items() if not has_capture_name(path)}
        sealed = self._check(logs, outcome)
        for path, place in logs.items():
            with suppress(InputError):  # Anything may lie there, and a half-written file comes again.
                may_wait = not batch.is_backlog and (path not in overdue or path in batch.files)
                self._take_log(path, place, sealed.get(path), outcome, may_wait=may_wait)
        self._take_sub_agents(outcome)
        self._take_captures(
            {path: files[path] for path in files.keys() - logs.keys()}, batch.is_backlog, outcome
        )
        return outcome

    def _check(self, paths: Iterable[str], outcome: BatchOutcome) -> dict[str, SealedSession]:
        """Holds the files that are sealed logs against their seals. Gives the outcome by path."""
        logs = self.ledger.logs()
        files = (file for file in hash_all(list(paths)).values() if isinstance(file, Content)) if logs else ()
        found = {}
        for key, copies in copies_of(logs, files).items():
            damaged = {seal.sha256 for seal in logs[key] if not is_sound(self.ledger, seal)}
            try:
                session = verify_log(self.ledger, logs[key], copies, damaged)
            except InputError:
                continue  # The app has just moved it, and it comes again from its new place.
            self._paths[key] = session.path or copies[0].path
            self._report(session, outcome)
            found.update(dict.fromkeys((copy.path for copy in copies), session))
        return found

    def _report(self, session: SealedSession, outcome: BatchOutcome) -> None:
        """Each thing once, however often the log is touched afterwards."""
        state = session.status, [(change.before, change.after) for change in session.changes]
        if session.status not in ("intact", "continued") and self._reported.get(session.key) != state:
            outcome.changed.append(session)
        self._reported[session.key] = state

    def _after_losses(self, outcome: BatchOutcome) -> dict[str, Place]:
        """Looks everywhere for the sealed logs that left their place."""
        self._open = {path: each for path, each in self._open.items() if Path(path).exists()}
        logs = self.ledger.logs()
        gone = {key: logs[key] for key, path in self._paths.items() if not Path(path).exists()}
        places = [
            place for place in self._places if gone and place.holds != "captures" and place.path.exists()
        ]
        files = {path: place for place in places for path in place.files() if not has_capture_name(path)}
        contents = (file for file in hash_all(list(files)).values() if isinstance(file, Content))
        copies = copies_of(logs, contents) if gone else {}
        for key in gone.keys() - copies.keys():
            del self._paths[key]
            self._report(verify_log(self.ledger, logs[key], (), ()), outcome)
        return {copy.path: files[copy.path] for key in gone for copy in copies.get(key, ())}

    def _take_log(
        self, path: str, place: Place, sealed: SealedSession | None, outcome: BatchOutcome, *, may_wait: bool
    ) -> None:
        self._open.pop(path, None)
        if sealed and sealed.status == "intact":
            return
        file = next(iter(without_own_files(discover(path)[0])), None)
        if not file or file.is_capture:
            return
        if (thread := thread_of(path)).spawned_by and not self.takes_all:
            self._sub_agents[path, place] = thread
            return
        if not (log := self._if_wanted(file, sealed)):
            return
        state = turn_state(log)
        # What was changed is kept at once, since the app may change it again.
        if state != "ended" and may_wait and sealed not in outcome.changed:
            self._open[path] = _OpenTurn(log, place, time.monotonic() + _SILENCE_SECONDS[state])
            return
        key, is_new = self._seal(file, place, outcome)
        if is_new and not (sealed and sealed.status == "edited" and sealed in outcome.changed):
            outcome.runs[key] = None

    def _take_sub_agents(self, outcome: BatchOutcome) -> None:
        """Seals those whose run is sealed. The others wait, and most of them for ever."""
        awaited = {thread.spawned_by for thread in self._sub_agents.values()}
        seals = (seal for seal in fullest(self.ledger.seals) if seal.session_id in awaited)
        sessions = (seal.session_id for seal in seals if self._is_of_a_run(seal))
        for path, place in working_for(sessions, self._sub_agents):
            del self._sub_agents[path, place]
            with suppress(InputError):
                for file in discover(path)[0]:
                    key, is_new = self._seal(file, place, outcome)
                    outcome.runs.update(dict.fromkeys([key] * is_new))

    def _is_of_a_run(self, seal: Seal) -> bool:
        """A store may hold private chats too, from `--all`."""
        if seal.sha256 not in self._are_runs:
            self._are_runs[seal.sha256] = bool(seal.spawned_by) or seal.reason == "named"
            with suppress(InputError):
                copy = InputFile(self.ledger.path_of(seal), seal.sha256, seal.size, is_image=False)
                self._are_runs[seal.sha256] |= read_if_test(copy) is not None
        return self._are_runs[seal.sha256]

    def _seal(self, file: InputFile, place: Place, outcome: BatchOutcome) -> tuple[str, bool]:
        """The log's key, and whether these bytes were new."""
        sealing = Sealing()
        with opened(self._store) as kept:
            self.ledger = kept.ledger
            root = file.path if place.app else str(place.path)
            seal = seal_log(kept, replace(file, named=False), root, sealing)
        key = seal.log or seal.sha256
        self._paths[key] = file.path
        outcome.problems += sealing.problems
        outcome.notes += credential_notes(kept, sealing.sealed)
        return key, seal in kept.added

    def _if_wanted(self, file: InputFile, sealed: SealedSession | None) -> Conversation | None:
        """A sealed log is followed if a person chose it, or if an edit may have taken its Test ID away."""
        reasons = {seal.reason for seal in self.ledger.logs()[sealed.key]} if sealed else set()
        is_altered = sealed is not None and sealed.status in ("edited", "inconclusive")
        if "named" in reasons or (is_altered and reasons != {"inherited"}):
            return read_transcript(file)
        log = read_transcript(file) if self.takes_all else read_if_test(file)
        return log if log and (sealed or not is_loose_text(log)) else None

    def _take_captures(self, paths: Mapping[str, Place], is_backlog: bool, outcome: BatchOutcome) -> None:
        known = {seal.sha256 for seal in self.ledger.seals}
        for path, place in sorted(paths.items(), key=lambda each: each[0]):
            with suppress(OSError):
                if not (is_backlog and place.app) or self._captures.is_near_a_run(path, self.ledger):
                    for file in without_own_files(discover(path)[0]):
                        if file.is_capture and file.sha256 not in known:
                            self._captures.add(file)
        if paired := self._captures.paired(self.ledger, [each.log for each in self._open.values()]):
            with opened(self._store) as kept:
                self.ledger = kept.ledger
                for file, key in paired:
                    # Another picture may have taken its name since it was read.
                    if discover(file.path)[0] == [file]:
                        kept.add(file.path, "capture", log=key)
                        outcome.runs[key] = None
