"""One sitting of `watch`: takes each batch from its seals to its verdicts, lines and rows."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from pathlib import Path
from typing import Protocol

from forensics.custody.capture_sealing import CaptureSealer
from forensics.custody.file_events import Batch
from forensics.custody.ledger import Seal
from forensics.custody.status import SealedSession
from forensics.custody.verifying import credentials_of
from forensics.custody.watching import BatchHandler
from forensics.documents.watch import WatchedFolder
from forensics.errors import ForensicsError
from forensics.merge.sitting import RowLog
from forensics.model.progress import no_progress
from forensics.model.source import Problem
from forensics.plurals import counted
from forensics.privacy.credentials import without_credentials
from forensics.recognition.options import ReadOptions
from forensics.study.run import Run
from forensics.study.selection import Selection

_VERDICTS = {
    "edited": "differs in wording from its captures.",
    "inconclusive": "could not be checked against its captures.",
}
_STATUSES = {
    "edited": "has lost or changed some of what was sealed.",
    "inconclusive": "differs from its seal, and the comparison is inconclusive.",
    "missing": "is gone, perhaps because its app deletes old chats. Its sealed copy is in the store.",
}
# A chat that began longer ago than this, and was not seen to run, has been closed.
_STILL_OPEN = timedelta(hours=1)


class Listener(Protocol):
    """Hears of each thing as it happens."""

    def watching(self, folders: Sequence[WatchedFolder], store: str) -> None: ...

    def ran(self, run: Run, *, wants_capture: bool) -> None: ...

    def told(self, news: str) -> None: ...

    def changed(self, session: SealedSession) -> None: ...

    def troubled(self, problem: Problem) -> None: ...

    def noted(self, note: Problem) -> None: ...


class Sitting:
    def __init__(
        self,
        logs: BatchHandler,
        captures: CaptureSealer,
        rows: RowLog | None,
        listener: Listener,
        selection: Selection,
        options: ReadOptions,
    ) -> None:
        self.runs: dict[str, Run] = {}
        self.sessions: dict[str, SealedSession] = {}
        self.inputs: dict[str, str] = {}
        self.problems: dict[Problem, None] = {}
        self.notes: list[Problem] = []
        self._logs, self._captures, self._rows, self._listener = logs, captures, rows, listener
        self._selection, self._options, self._began = selection, options, datetime.now()
        # The keys of the logs that ended a turn during the sitting, and the paths of those seen to run.
        self._ended: set[str] = set()
        self._seen_running: set[str] = set()
        self._unreadable: dict[str, set[Problem]] = {}

    def take(self, batch: Batch) -> None:
        # A file that could not be read may only have been half written.
        for problem in (problem for path in batch.files for problem in self._unreadable.pop(path, ())):
            self.problems.pop(problem, None)
        self._seen_running.update(log.path for log in self._logs.turns.logs)
        outcome = self._logs.take(batch)
        self._ended |= outcome.ended.keys()
        for session in outcome.changed:
            self.sessions[session.key] = session
            self._listener.changed(credentials_of([session]).hidden_in(session))
        for news in self._captures.take(batch, outcome):
            self._listener.told(without_credentials(Problem("", news)).message)
        self._report(outcome.problems)
        for problem in outcome.problems:
            self._unreadable.setdefault(problem.path, set()).add(problem)
        self.note(outcome.notes)
        was_saved = bool(self._rows and self._rows.has_changed(is_last=batch.is_last))
        wanted = {*outcome.runs, *(self._owed() if batch.is_backlog or was_saved else ())}
        finished, recent = self._examine(wanted, outcome.runs, batch.is_backlog) if wanted else ({}, set())
        if self._rows and (was_saved or finished or batch.is_last):
            self._log(self._rows, finished, recent)

    def note(self, notes: Sequence[Problem]) -> None:
        for note in notes:
            self.notes.append(note)
            self._listener.noted(note)

    def outstanding(self) -> Iterator[Problem]:
        for run in self.runs.values():
            if run.verdict in _VERDICTS:
                yield Problem(
                    run.path, f"{_VERDICTS[run.verdict]} `forensics audit` on the store shows the evidence."
                )
        for session in self.sessions.values():
            if session.status in _STATUSES:
                yield Problem(
                    session.path or session.origin, f"{_STATUSES[session.status]} Run `forensics verify`."
                )

    def _examine(
        self, keys: set[str], fresh: dict[str, None], is_backlog: bool
    ) -> tuple[dict[str, Run], set[str]]:
        """Gives the finished runs by name, and the names of those that may get a new row."""
        from forensics.custody.stored_files import files_of_runs
        from forensics.findings import load_rules
        from forensics.review.decisions import given_decisions
        from forensics.review.questions import Questions
        from forensics.review.reviewer import StudyReviewer
        from forensics.study.reading import read_files

        ledger = self._logs.ledger
        files, problems = files_of_runs(ledger, keys, all_chats=self._selection.all_chats)
        digests = {file.path: file.sha256 for file in files}
        self.inputs |= digests
        with read_files(files, self._options, load_rules(self._options.patterns), no_progress) as examine:
            study = examine(StudyReviewer(Questions(given_decisions(None), digests)))
        self._report([*problems, *study.problems])
        key_of = {seal.sha256: key for key, seals in ledger.logs().items() for seal in seals}
        runs = [run for run in study.runs if run.transcript]
        runs = self._selection.choose(runs) if self._selection else runs
        finished, recent = {}, set()
        for run, shown in zip(runs, study.credentials.hidden_in(runs), strict=True):
            own = {key_of[digest] for digest in run.hashes if digest in key_of}
            name = run.identity.session_id or min(own)
            self.runs[name] = run
            if not own.isdisjoint(fresh) and own.isdisjoint(self._captures.awaited):
                self._listener.ran(shown, wants_capture=self._is_open(run, own))
            if not run.is_unfinished:
                finished[name] = shown
            written = self._written_at(min(own))
            # It may have ended while the backlog was being listed. A migration writes old logs again too.
            is_latecomer = is_backlog and written and written >= self._began
            has_just_ended = own & self._ended or is_latecomer
            if has_just_ended or not (self._rows and self._rows.is_old(run.local_start or written)):
                recent.add(name)
        return finished, recent

    def _is_open(self, run: Run, keys: set[str]) -> bool:
        if any(self._logs.paths.get(key) in self._seen_running for key in keys):
            return True
        start = run.local_start or self._written_at(min(keys))
        return bool(start and datetime.now() - start < _STILL_OPEN)

    def _written_at(self, key: str) -> datetime | None:
        """Stands in for the start of a run whose log has no times."""
        with suppress(KeyError, OSError):
            return datetime.fromtimestamp(Path(self._logs.paths[key]).stat().st_mtime)
        return None

    def _owed(self) -> Iterator[str]:
        """The watched runs that lack a row, as after a kill between the seal and the merge."""
        if not self._rows:
            return
        try:
            present, gone = self._rows.sessions()
        except ForensicsError as error:
            self._report([Problem(error.path or "", error.message)])
            return
        logs = self._logs.ledger.logs()
        for key in self._logs.paths:
            last = logs[key][-1]
            names = {last.session_id, *(seal.sha256 for seal in logs[key])}
            is_run = not last.spawned_by and last.reason != "inherited"
            is_old = self._rows.is_old(_start_of(last) or self._written_at(key))
            is_known = last.session_id in self.runs
            if is_run and not is_known and not names & present and (names & gone or not is_old):
                yield key

    def _log(self, rows: RowLog, runs: dict[str, Run], recent: set[str]) -> None:
        logged = rows.log(runs, recent)
        for row in logged.added:
            self._listener.told(f"{row.run}: row added to {rows.path}, at line {row.line}.")
        self._report(logged.problems)
        if logged.old:
            first = min((run.local_start or datetime.now()) for run in logged.old)
            count = counted(len(logged.old), "sealed run")
            message = f"no row was added for {count} from before its newest row."
            self.note([Problem(str(rows.path), f"{message} To add them, give --since {first:%Y-%m-%d}.")])

    def _report(self, problems: Sequence[Problem]) -> None:
        for problem in problems:
            if problem not in self.problems:
                self.problems[problem] = None
                self._listener.troubled(without_credentials(problem))


def _start_of(seal: Seal) -> datetime | None:
    with suppress(ValueError, OverflowError, OSError):
        return datetime.fromisoformat(seal.started or "").astimezone().replace(tzinfo=None)
    return None
