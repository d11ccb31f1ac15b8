"""What `watch` does with a batch of files: seals test runs, and checks sealed logs."""

import time
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

from forensics.custody.content import Content
from forensics.custody.file_events import Batch
from forensics.custody.ledger import LEDGER, Ledger, Seal, fullest
from forensics.custody.open_turns import OpenTurns
from forensics.custody.places import Place
from forensics.custody.sealing import Sealing, credential_notes, seal_log
from forensics.custody.search import copies_of, hash_all
from forensics.custody.settled_files import NO_TEST, SettledFiles
from forensics.custody.status import SealedSession
from forensics.custody.store import Store, is_sound, opened
from forensics.custody.verifying import verify_log
from forensics.errors import InputError
from forensics.inputs.files import InputFile, arrived, has_capture_name, problem_from
from forensics.inputs.text import NotATranscript
from forensics.model.conversation import Conversation
from forensics.model.source import Problem
from forensics.privacy.chats import read_if_test
from forensics.study.own_files import without_own_files
from forensics.study.pairing.archives import is_loose_text
from forensics.study.selection import Selection
from forensics.transcripts import read_transcript
from forensics.transcripts.codex.threads import Thread
from forensics.transcripts.sub_agents import thread_of, working_for
from forensics.transcripts.turns import turn_state

_UNALTERED = ("intact", "continued")


@dataclass
class BatchOutcome:
    """What a batch brought."""

    # The keys of the logs that ended a turn, or gained a capture.
    runs: dict[str, None] = field(default_factory=dict)
    # By key, those whose turn ended just now, and not before the watch began.
    ended: dict[str, Conversation] = field(default_factory=dict)
    # Sealed logs that have done anything but grow or move.
    changed: list[SealedSession] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    notes: list[Problem] = field(default_factory=list)


class BatchHandler:
    def __init__(
        self, store: Path, places: Iterable[Place], selection: Selection, *, remembers: bool = True
    ) -> None:
        self._folder, self._places, self._selection = store, list(places), selection
        self.turns = OpenTurns()
        # The file that each sealed log was last seen as, by key.
        self.paths: dict[str, str] = {}
        with opened(store) as kept:
            self._ledger = kept.ledger
        self._logs = self._ledger.logs()
        self._settled = SettledFiles(store, selection, is_kept=remembers)
        # Only the chat that started a sub-agent shows whether it is a test's.
        self._sub_agents: dict[tuple[str, Place], Thread] = {}
        self._are_runs: dict[str, bool] = {}
        self._reported: dict[str, object] = {}
        # The seals that need nothing more. One that a hook adds meanwhile still needs its row.
        self._handled = {seal.sha256 for seal in self._ledger.seals}

    @property
    def ledger(self) -> Ledger:
        """With whatever another command has sealed meanwhile."""
        with suppress(OSError):
            if (self._folder / LEDGER).stat().st_size == self._ledger.whole_bytes:
                return self._ledger
        with opened(self._folder) as kept:
            self._ledger = kept.ledger
        return self._ledger

    def take(self, batch: Batch) -> BatchOutcome:
        """Leaves the captures among the files alone."""
        outcome = BatchOutcome(problems=list(batch.problems))
        ended = {path: batch.growing[path] for path in self.turns.ended_among(batch.growing, self._if_chosen)}
        restless = batch.growing if batch.is_last else ended
        overdue = self.turns.overdue(is_last=batch.is_last)
        files = {**overdue, **restless, **batch.files}
        if not (files or batch.has_losses):
            return outcome
        self._logs = self.ledger.logs()
        if batch.has_losses:
            files |= self._after_losses(outcome)
        logs = {path: place for path, place in files.items() if not has_capture_name(path)}
        if batch.is_backlog:
            logs = self._unsettled(logs)
        sealed = self._check(logs, restless, outcome)
        with ExitStack() as stack:
            store = cache(lambda: self._opened(stack))
            for path, place in logs.items():
                session = sealed.get(path)
                # It may be half way through being written again.
                if path in restless and session and session.status not in _UNALTERED:
                    continue
                may_wait = not batch.is_last and (path not in overdue or path in batch.files)
                try:
                    self._take_log(path, place, session, store, outcome, batch, may_wait=may_wait)
                except InputError as error:
                    outcome.problems += [problem_from(error)] * Path(path).exists()
            self._take_sub_agents(store, outcome)
        self._settled.save()
        return outcome

    def _opened(self, stack: ExitStack) -> Store:
        store = stack.enter_context(opened(self._folder))
        self._ledger = store.ledger
        return store

    def _unsettled(self, logs: Mapping[str, Place]) -> dict[str, Place]:
        """Without the files that are as an earlier watch left them."""
        keys = {seals[-1].sha256: key for key, seals in self._logs.items()}
        left = {}
        for path, place in logs.items():
            seal = self._settled.recall(path)
            if seal is not None and (seal == NO_TEST or seal in keys):
                self._settled.settle(path, seal)
                self.paths.update({keys[seal]: path} if seal in keys else {})
            else:
                left[path] = place
        return left

    def _check(
        self, paths: Iterable[str], restless: Collection[str], outcome: BatchOutcome
    ) -> dict[str, SealedSession]:
        """Holds the files that are sealed logs against their seals. Gives the outcome by path."""
        hashed = hash_all(list(paths)).values() if self._logs else ()
        found = {}
        for key, copies in copies_of(
            self._logs, (each for each in hashed if isinstance(each, Content))
        ).items():
            seals = self._logs[key]
            damaged = {seal.sha256 for seal in fullest(seals) if not is_sound(self._ledger, seal)}
            damaged |= {seal.sha256 for seal in seals if damaged and not is_sound(self._ledger, seal)}
            try:
                session = verify_log(self._ledger, seals, copies, damaged)
            except InputError:
                continue  # The app has just moved it, and it comes again from its new place.
            self.paths[key] = session.path or copies[0].path
            if session.path not in restless:
                self._report(session, outcome)
            found.update(dict.fromkeys((copy.path for copy in copies), session))
        return found

    def _report(self, session: SealedSession, outcome: BatchOutcome) -> None:
        """Each thing once, however often the log is touched afterwards."""
        state = session.status, [(change.before, change.after) for change in session.changes]
        if session.status not in _UNALTERED and self._reported.get(session.key) != state:
            outcome.changed.append(session)
        self._reported[session.key] = state

    def _after_losses(self, outcome: BatchOutcome) -> dict[str, Place]:
        """Looks everywhere for the sealed logs that left their place."""
        self.turns.forget_missing()
        gone = [key for key, path in self.paths.items() if not Path(path).exists()]
        places = [place for place in self._places if gone and place.holds != "captures" and place.exists]
        files = {path: place for place in places for path in place.files() if not has_capture_name(path)}
        contents = (file for file in hash_all(list(files)).values() if isinstance(file, Content))
        copies = copies_of(self._logs, contents) if gone else {}
        for key in (key for key in gone if key not in copies):
            del self.paths[key]
            self._report(verify_log(self._ledger, self._logs[key], (), ()), outcome)
        return {copy.path: files[copy.path] for key in gone for copy in copies.get(key, ())}

    def _take_log(
        self,
        path: str,
        place: Place,
        sealed: SealedSession | None,
        store: Callable[[], Store],
        outcome: BatchOutcome,
        batch: Batch,
        *,
        may_wait: bool,
    ) -> None:
        was_open = self.turns.close(path)
        if (
            sealed
            and sealed.status == "intact"
            and (last := self._logs[sealed.key][-1].sha256) in self._handled
        ):
            self._settled.settle(path, last)
            return
        file = next(iter(without_own_files(arrived(path))), None)
        thread = thread_of(path) if file else Thread()
        if thread.spawned_by and (self._selection or not self._selection.all_chats):
            self._sub_agents[path, place] = thread
            return
        log = self._if_wanted(file, sealed) if file and not file.is_capture else None
        if not (file and log):
            if not sealed:
                self._settled.settle(path, NO_TEST)
            return
        silent = _seconds_since_written(path) if batch.is_backlog else 0
        # What was changed is kept at once, since the app may change it again.
        if (
            may_wait
            and sealed not in outcome.changed
            and self.turns.wait_for(log, place, turn_state(log), silent)
        ):
            return
        key, is_new = self._seal(file, place, store(), outcome)
        is_unaltered = not sealed or sealed.status in _UNALTERED
        if is_unaltered:
            self._settled.settle(path, file.sha256 if file.sha256 in self._handled else key)
        if is_new and not (sealed and sealed.status == "edited" and sealed in outcome.changed):
            outcome.runs[key] = None
            if not batch.is_backlog and not log.of_sub_agent and (was_open or is_unaltered):
                outcome.ended[key] = log

    def _take_sub_agents(self, store: Callable[[], Store], outcome: BatchOutcome) -> None:
        """Seals those whose run is sealed. The others wait, and most of them for ever."""
        awaited = {thread.spawned_by for thread in self._sub_agents.values()}
        seals = (seal for seal in fullest(self._ledger.seals) if seal.session_id in awaited)
        sessions = (seal.session_id for seal in seals if self._is_of_a_run(seal))
        for path, place in working_for(sessions, self._sub_agents):
            del self._sub_agents[path, place]
            try:
                for file in arrived(path):
                    key, is_new = self._seal(file, place, store(), outcome)
                    outcome.runs.update(dict.fromkeys([key] * is_new))
            except InputError as error:
                outcome.problems.append(problem_from(error))

    def _is_of_a_run(self, seal: Seal) -> bool:
        """A store may hold private chats too, from `--all`."""
        if seal.sha256 not in self._are_runs:
            self._are_runs[seal.sha256] = bool(seal.spawned_by) or seal.reason == "named"
            with suppress(InputError):
                copy = InputFile(self._ledger.path_of(seal), seal.sha256, seal.size, is_image=False)
                self._are_runs[seal.sha256] |= read_if_test(copy) is not None
        return self._are_runs[seal.sha256]

    def _seal(self, file: InputFile, place: Place, store: Store, outcome: BatchOutcome) -> tuple[str, bool]:
        """The log's key, and whether these bytes were new."""
        sealing = Sealing()
        root = file.path if place.app else str(place.path)
        seal = seal_log(store, replace(file, named=False), root, sealing)
        key, is_new = seal.log or seal.sha256, seal.sha256 not in self._handled
        self.paths[key] = file.path
        self._handled.add(seal.sha256)
        outcome.problems += sealing.problems
        outcome.notes += credential_notes(store, sealing.sealed) if is_new else ()
        return key, is_new

    def _if_wanted(self, file: InputFile, sealed: SealedSession | None) -> Conversation | None:
        """A sealed log is followed if a person chose it, or if an edit may have taken its Test ID away."""
        reasons = {seal.reason for seal in self._logs[sealed.key]} if sealed else set()
        is_altered = sealed is not None and sealed.status in ("edited", "inconclusive")
        try:
            if "named" in reasons or (is_altered and reasons != {"inherited"}):
                return read_transcript(file)
            return self._if_chosen(file, is_sealed=sealed is not None)
        except NotATranscript:
            return None  # Anything may lie in a folder.

    def _if_chosen(self, file: InputFile, *, is_sealed: bool = False) -> Conversation | None:
        log = read_transcript(file) if self._selection.all_chats else read_if_test(file)
        return log if log and (is_sealed or not is_loose_text(log)) and self._selection.takes(log) else None


def _seconds_since_written(path: str) -> float:
    with suppress(OSError):
        return max(time.time() - Path(path).stat().st_mtime, 0)
    return 0
