"""`forensics watch`."""

import signal
from pathlib import Path
from threading import Event
from typing import Annotated

import typer

from forensics.cli import options
from forensics.cli.running import failing_cleanly, run
from forensics.cli.seal import DEFAULT_STORE, Store
from forensics.recognition.options import ReadOptions


def watch(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[PATH...]", readable=False, help="Default: the apps' logs and the system's screenshots."
        ),
    ] = None,
    store: Store = DEFAULT_STORE,
    csv: Annotated[
        Path | None, typer.Option("--csv", metavar="FILE", readable=False, help="Log each run's row here.")
    ] = None,
    once: Annotated[bool, typer.Option("--once", help="Handle what is there now, and exit.")] = False,
    takes_all: Annotated[bool, typer.Option("--all", help="Take chats without a test ID too.")] = False,
    patterns: options.PatternsDir = None,
    reading: ReadOptions = ReadOptions(),
    as_json: options.AsJson = False,
) -> None:
    """Seal, diff and log each run as it ends.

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
            paths or (),
            lines,
            store=store,
            csv=csv,
            takes_all=takes_all,
            stop=stop,
            options=reading,
            patterns=patterns,
        )
    run(lambda _: result, show, as_json)
