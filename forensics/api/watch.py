"""`forensics watch`: seals, diffs and logs each run as it ends."""

import os
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from threading import Event
from typing import Protocol

from forensics.custody.file_events import Batch, backlog, batches
from forensics.custody.ledger import Ledger, fullest
from forensics.custody.places import Place, capture_folders, log_places
from forensics.custody.status import SealedSession
from forensics.custody.store_inputs import readable
from forensics.custody.stored_files import stored_files
from forensics.custody.verifying import credentials_of
from forensics.custody.watching import BatchHandler
from forensics.documents.base import Input
from forensics.documents.watch import WatchedFolder, WatchResult
from forensics.errors import ForensicsError
from forensics.findings import load_rules
from forensics.inputs.files import discover
from forensics.merge.apply import check_target, merge_runs
from forensics.merge.safe_write import read_bytes
from forensics.model.progress import no_progress
from forensics.model.source import Problem
from forensics.privacy.credentials import without_credentials
from forensics.recognition.batch import engine_versions
from forensics.recognition.options import ReadOptions
from forensics.review.decisions import given_decisions
from forensics.review.questions import Questions
from forensics.review.reviewer import StudyReviewer
from forensics.study.reading import Study, read_files
from forensics.study.run import Run
from forensics.transcripts.codex.threads import Thread
from forensics.transcripts.sub_agents import working_for

_VERDICTS = {
    "edited": "differs in wording from its captures.",
    "inconclusive": "could not be checked against its captures.",
}
_STATUSES = {
    "edited": "has lost or changed some of what was sealed.",
    "inconclusive": "differs from its seal, and the comparison is inconclusive.",
    "missing": "is gone. Its sealed copy is in the store.",
}


class Listener(Protocol):
    """Hears of each thing as it happens."""

    def watching(self, folders: Sequence[WatchedFolder], store: str) -> None: ...

    def ran(self, run: Run) -> None: ...

    def changed(self, session: SealedSession) -> None: ...

    def troubled(self, problem: Problem) -> None: ...

    def noted(self, note: Problem) -> None: ...


def watch(
    paths: Sequence[Path],
    listener: Listener,
    *,
    store: Path,
    csv: Path | None = None,
    takes_all: bool = False,
    stop: Event | None = None,
    options: ReadOptions = ReadOptions(),
    patterns: Path | None = None,
) -> WatchResult:
    """Runs until `stop` is set or Ctrl-C is pressed. Without `stop`, it handles what is there now."""
    places = _places(paths)
    for output in filter(None, (store, csv)):
        _check_outside_apps(output)
    if csv:
        check_target(csv)
    folders = tuple(WatchedFolder(str(place.path), place.app) for place in places if place.path.exists())
    options = options.with_patterns(patterns)
    work = _Work(BatchHandler(store, places, options, takes_all=takes_all), listener, csv, options, patterns)
    listener.watching(folders, str(store))
    with suppress(*([KeyboardInterrupt] if stop else [])):
        for batch in batches(places, stop) if stop else [backlog(places)]:
            work.take(batch)
    runs = tuple(work.runs.values())
    return WatchResult(
        inputs=tuple(Input(*each) for each in work.inputs.items()),
        engine=engine_versions(options) if any(run.screenshots for run in runs) else None,
        problems=(*work.problems, *work.outstanding()),
        notes=tuple(work.notes),
        store=str(store),
        head=work.handler.ledger.head,
        watched=folders,
        runs=runs,
        sessions=tuple(work.sessions.values()),
    )


class _Work:
    def __init__(
        self,
        handler: BatchHandler,
        listener: Listener,
        csv: Path | None,
        options: ReadOptions,
        patterns: Path | None,
    ) -> None:
        self.handler = handler
        self.runs: dict[str, Run] = {}
        self.sessions: dict[str, SealedSession] = {}
        self.inputs: dict[str, str] = {}
        self.problems: dict[Problem, None] = {}
        self.notes: list[Problem] = []
        self._listener, self._csv, self._options, self._rules = listener, csv, options, load_rules(patterns)
        # Runs whose row could not be written yet, as when a spreadsheet holds the file open.
        self._unlogged: dict[str, Run] = {}

    def take(self, batch: Batch) -> None:
        outcome = self.handler.take(batch)
        ledger = self.handler.ledger
        for session in outcome.changed:
            self.sessions[session.key] = session
            self._listener.changed(credentials_of([session]).hidden_in(session))
        self._report(outcome.problems)
        self.notes += outcome.notes
        for note in outcome.notes:
            self._listener.noted(note)
        owed = (
            _without_rows(ledger, self._csv, self.handler.present) if batch.is_backlog and self._csv else []
        )
        if not (outcome.runs or owed):
            return
        keys = {seal.sha256: key for key, seals in ledger.logs().items() for seal in seals}
        study = self._read(ledger, {*outcome.runs, *owed})
        runs = [run for run in study.runs if run.transcript]
        for run, shown in zip(runs, study.credentials.hidden_in(runs), strict=True):
            own = {keys[digest] for digest in run.hashes if digest in keys}
            name = run.identity.session_id or min(own)
            self.runs[name] = run
            if not own.isdisjoint(outcome.runs):
                self._listener.ran(shown)
            if not run.is_unfinished:
                self._unlogged[name] = shown
        self._log_rows()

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

    def _read(self, ledger: Ledger, keys: Collection[str]) -> Study:
        """From the sealed copies, with every other file of the same session and its sub-agents."""
        logs = ledger.logs()
        threads = {
            key: Thread(each[-1].session_id, spawned_by=each[-1].spawned_by) for key, each in logs.items()
        }
        parents = {thread.id: thread.spawned_by for thread in threads.values() if thread.spawned_by}
        sessions = {threads[key].id for key in keys} - {None}
        while more := {parents[session] for session in sessions & parents.keys()} - sessions:
            sessions |= more
        wanted = {
            *keys,
            *(key for key in threads if threads[key].id in sessions),
            *working_for(sessions, threads),
        }
        seals = [seal for seal in fullest(ledger.seals) if seal.log in wanted]
        found, _ = discover(map(ledger.path_of, seals))
        problems: list[Problem] = []
        files = list(stored_files(ledger, seals, {Path(file.path): file for file in found}, problems))
        files, _ = readable(files, all_chats=self.handler.takes_all, tests_only=not self.handler.takes_all)
        digests = {file.path: file.sha256 for file in files}
        self.inputs |= digests
        reviewer = StudyReviewer(Questions(given_decisions(None), digests))
        with read_files(files, self._options, self._rules, no_progress) as examine:
            study = examine(reviewer)
        self._report([*problems, *study.problems])
        return study

    def _log_rows(self) -> None:
        if not (self._csv and self._unlogged):
            return
        try:
            _, problems = merge_runs(self._csv, list(self._unlogged.values()), dry_run=False)
        except ForensicsError as error:
            self._report(
                [Problem(error.path or "", f"{error.message} It is tried again after the next run.")]
            )
        else:
            self._unlogged.clear()
            self._report(problems)

    def _report(self, problems: Sequence[Problem]) -> None:
        for problem in problems:
            if problem not in self.problems:
                self.problems[problem] = None
                self._listener.troubled(without_credentials(problem))


def _without_rows(ledger: Ledger, csv: Path, present: Collection[str]) -> list[str]:
    """The watched runs that were sealed and may not have been logged, as after a kill between the two."""
    rows = read_bytes(csv)
    last = {key: seals[-1] for key, seals in ledger.logs().items()}
    runs = (key for key in present if not last[key].spawned_by and last[key].reason != "inherited")
    return [key for key in runs if not (name := last[key].session_id) or name.encode() not in rows]


def _places(paths: Sequence[Path]) -> list[Place]:
    if absent := [path for path in paths if not path.exists()]:
        raise ForensicsError("no such file or folder. Check the path.", absent[0])
    if paths:
        return [Place(Path(os.path.abspath(path))) for path in paths]  # noqa: PTH100 - links stay as given
    if not any(place.path.exists() for place in log_places()):
        raise ForensicsError(
            "no app's log folder was found. Name the folders to watch: forensics watch PATH..."
        )
    return [*log_places(), *capture_folders()]


def _check_outside_apps(output: Path) -> None:
    for place in log_places():
        if output.resolve().is_relative_to(place.path.resolve()):
            raise ForensicsError(f"is inside {place.app}'s own folder. Choose a place outside it.", output)
