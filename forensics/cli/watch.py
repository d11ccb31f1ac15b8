"""`forensics watch`."""

import signal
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
@options.flag("--once", help="Handle what is there now, and exit.")
@options.flag("--all", "takes_all", help="Take chats without a test ID too.")
@options.patterns
@options.reading
@options.as_json
def watch(
    paths: tuple[Path, ...],
    store: Path,
    csv: Path | None,
    once: bool,
    takes_all: bool,
    patterns: Path | None,
    reading: ReadOptions,
    as_json: bool,
) -> None:
    """Seal, diff and log each run as it ends.

    By default, the PATHs are the apps' logs and the system's screenshots.

    Example:
      forensics watch --csv results/results.csv
      forensics watch samples/study --once --store sealed
    """
    from forensics.api import watch as api
    from forensics.report.terminal.parts import new_console
    from forensics.report.terminal.watch import Lines, show

    stop = None if once else Event()
    if stop:
        # A service manager stops it so, and the batch in hand is finished first.
        signal.signal(signal.SIGTERM, lambda *_: stop.set())
    lines = Lines(new_console(stderr=as_json), is_live=not once)
    # Outside `run`, whose progress bar would redraw itself all day.
    with failing_cleanly(as_json):
        result = api.watch(
            paths,
            lines,
            store=store,
            csv=csv,
            takes_all=takes_all,
            stop=stop,
            options=reading,
            patterns=patterns,
        )
    run(lambda _: result, show, as_json)
