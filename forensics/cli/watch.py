"""`forensics watch`."""

import os
import signal
from datetime import datetime
from pathlib import Path
from threading import Event

from forensics.cli import options
from forensics.cli.command import command
from forensics.cli.running import failing_cleanly, run
from forensics.recognition.options import ReadOptions


@command
@options.optional_paths
@options.store
@options.path("--csv", metavar="FILE", help="Log each run's row here.")
@options.flag("--capture", help="Take the pictures too: grab the screen while a test's turn runs.")
@options.flag("--once", help="Handle what is there now, and exit.")
@options.flag("--all", "takes_all", help="Take chats without a test ID too.")
@options.tests
@options.since
@options.patterns
@options.reading
@options.as_json
def watch(
    paths: tuple[Path, ...],
    store: Path,
    csv: Path | None,
    capture: bool,
    once: bool,
    takes_all: bool,
    tests: tuple[str, ...],
    since: datetime | None,
    patterns: Path | None,
    reading: ReadOptions,
    as_json: bool,
) -> None:
    """Seal, diff and log each run as it ends.

    By default, the PATHs are the apps' logs and the system's screenshots.

    Example:
      forensics watch --capture --csv results/results.csv
      forensics watch samples/study --once --store sealed
    """
    from forensics.api import watch as api
    from forensics.report.terminal.parts import new_console
    from forensics.report.terminal.watch import Lines, show

    stop = None if once else _set_by_signals()
    lines = Lines(new_console(stderr=as_json), is_live=not once)
    # Outside `run`, whose progress bar would redraw itself all day.
    with failing_cleanly(as_json):
        result = api.watch(
            paths,
            lines,
            store=store,
            csv=csv,
            takes_all=takes_all,
            tests=tests,
            since=since.date() if since else None,
            capture=capture,
            stop=stop,
            options=reading,
            patterns=patterns,
        )
    run(lambda _: result, show, as_json)


def _set_by_signals() -> Event:
    """Ctrl-C, a service manager and a closed terminal all let the last pass run. A second signal does not."""
    stop = Event()

    def handle(number: int, _: object) -> None:
        if signal.Signals(number).name == "SIGHUP":
            # Writing to a terminal that is gone would fail.
            for descriptor in terminals:
                os.dup2(os.open(os.devnull, os.O_WRONLY), descriptor)
        else:
            signal.signal(number, signal.default_int_handler)
        stop.set()

    terminals = list(filter(os.isatty, (1, 2)))
    for each in signal.Signals:
        # nohup has it ignored.
        if each.name in ("SIGINT", "SIGTERM", "SIGHUP") and signal.getsignal(each) != signal.SIG_IGN:
            signal.signal(each, handle)
    return stop
