"""`forensics verify`."""

from pathlib import Path

import click

from forensics.cli import options
from forensics.cli.command import command
from forensics.cli.running import run


@command
@options.optional_paths
@options.store
@click.option("--head", metavar="HASH", help="A published head, which the ledger must hold.")
@options.path("--html", metavar="DIR", help="Write an evidence page for each log that differs.")
@options.as_json
def verify(paths: tuple[Path, ...], store: Path, head: str | None, html: Path | None, as_json: bool) -> None:
    """Check the store, and hold every sealed log against its present state.

    The PATHs are where the logs are. By default, that is where they were sealed from.

    Example:
      forensics verify
      forensics verify ~/.codex --store sealed --html evidence
    """
    from forensics.api import verify as api
    from forensics.report.terminal.custody import show_verified

    run(
        lambda progress: api.verify(paths, store=store, head=head, html=html, progress=progress),
        show_verified,
        as_json,
    )
