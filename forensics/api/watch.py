"""`forensics watch`: seals, diffs and logs each run as it ends."""

from collections.abc import Sequence
from contextlib import closing
from datetime import date
from pathlib import Path
from threading import Event

from forensics.api.sitting import Listener, Sitting
from forensics.custody.capture_sealing import CaptureSealer
from forensics.custody.file_events import FileEvents, backlog
from forensics.custody.watched_places import check_outside_apps, places_to_watch
from forensics.custody.watching import BatchHandler
from forensics.documents.base import Input
from forensics.documents.watch import WatchedFolder, WatchResult
from forensics.errors import ForensicsError
from forensics.merge.apply import check_target
from forensics.merge.sitting import RowLog
from forensics.plurals import counted
from forensics.recognition.batch import engine_versions
from forensics.recognition.options import ReadOptions
from forensics.study.selection import Selection


def watch(
    paths: Sequence[Path],
    listener: Listener,
    *,
    store: Path,
    csv: Path | None = None,
    takes_all: bool = False,
    tests: Sequence[str] = (),
    since: date | None = None,
    capture: bool = False,
    stop: Event | None = None,
    options: ReadOptions = ReadOptions(),
    patterns: Path | None = None,
) -> WatchResult:
    """Runs until `stop` is set, then makes a last pass. Without `stop`, it handles what is there now."""
    places, notes = places_to_watch(paths, grabs=capture)
    for output in filter(None, (store, csv)):
        check_outside_apps(output)
    if csv:
        check_target(csv)
    options = options.with_patterns(patterns)
    notice = _capture_notice(options, is_live=stop is not None) if capture else None
    folders = tuple(WatchedFolder(str(place.path), place.app) for place in places if place.is_readable)
    selection = Selection(tests=tests, since=since, all_chats=takes_all)
    logs = BatchHandler(store, places, selection, remembers=options.cache)
    rows = RowLog(csv, store, adds_old_runs=since is not None) if csv else None
    with closing(CaptureSealer(logs, options, stop, grabs=capture)) as captures:
        sitting = Sitting(logs, captures, rows, listener, selection, options)
        listener.watching(folders, str(store))
        if notice:
            listener.told(notice)
        sitting.note(notes)
        if stop:
            events = FileEvents(places, stop)
            sitting.take(events.first())
            while not stop.is_set():
                sitting.take(events.next())
            sitting.take(events.last())
        else:
            sitting.take(backlog(places))
    runs = tuple(sitting.runs.values())
    return WatchResult(
        inputs=tuple(Input(*each) for each in sitting.inputs.items()),
        engine=engine_versions(options) if any(run.screenshots for run in runs) else None,
        problems=(*sitting.problems, *sitting.outstanding()),
        notes=tuple(sitting.notes),
        store=str(store),
        head=logs.ledger.head,
        watched=folders,
        runs=runs,
        sessions=tuple(sitting.sessions.values()),
    )


def _capture_notice(options: ReadOptions, *, is_live: bool) -> str:
    """Raises now what would keep the screen from being captured."""
    from forensics.custody.capture.displays import check_displays

    if not is_live:
        raise ForensicsError("--capture takes pictures while turns run, and --once waits for none. Drop one.")
    if options.region:
        raise ForensicsError("--capture finds the conversation on each display by itself. Drop --region.")
    displays = counted(len(check_displays(asks=True)), "display")
    return f"Capture is on: {displays} will be grabbed during each test's turn, and only its chat is kept."
