"""`forensics verify`."""

from pathlib import Path
from typing import Annotated

import typer

from forensics.cli import options
from forensics.cli.running import run
from forensics.cli.seal import DEFAULT_STORE, Store


def verify(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[PATH...]",
            readable=False,
            help="Where the logs are. Default: where they were sealed from.",
        ),
    ] = None,
    store: Store = DEFAULT_STORE,
    head: Annotated[
        str | None,
        typer.Option("--head", metavar="HASH", help="A published head, which the ledger must hold."),
    ] = None,
    html: Annotated[
        Path | None,
        typer.Option("--html", metavar="DIR", help="Write an evidence page for each log that differs."),
    ] = None,
    as_json: options.AsJson = False,
) -> None:
    """Check the store, and hold every sealed log against its present state.

    Example:
      forensics verify
      forensics verify ~/.codex --store sealed --html evidence
    """
    from forensics.api import verify as api
    from forensics.report.terminal.custody import show_verified

    run(
        lambda progress: api.verify(paths or (), store=store, head=head, html=html, progress=progress),
        show_verified,
        as_json,
    )
