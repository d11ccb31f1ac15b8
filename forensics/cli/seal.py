"""`forensics seal`."""

import json
import sys
from pathlib import Path

import click

from forensics.cli import options
from forensics.cli.command import command
from forensics.cli.running import run
from forensics.errors import ForensicsError


@command
@options.optional_paths
@options.store
@options.flag("--tests-only", help="Take only the logs whose prompt has a test ID.")
@options.flag("--hook", help="Seal the log that an app's hook names on stdin, if it is a test.")
@options.all_chats
@options.as_json
def seal(
    paths: tuple[Path, ...], store: Path, tests_only: bool, hook: bool, all_chats: bool, as_json: bool
) -> None:
    """Keep a copy of logs and captures as they are now.

    Example:
      forensics seal samples/study --store sealed
    """
    from forensics.api import seal as api
    from forensics.report.terminal.custody import show_sealed

    if not paths and not hook:
        raise click.BadParameter("name a file or a folder.", param_hint="PATH...")
    run(
        lambda progress: api.seal(
            [*paths, *([_named_by_hook()] if hook else ())],
            store=store,
            tests_only=tests_only or (hook and not all_chats),
            progress=progress,
            all_chats=all_chats,
        ),
        # The app reads a hook's output as an instruction.
        (lambda *_: None) if hook else show_sealed,
        as_json,
    )


def _named_by_hook() -> Path:
    """Windsurf puts the path one level down."""
    try:
        event = json.loads(sys.stdin.buffer.read())
        return Path(event.get("tool_info", event)["transcript_path"])
    except (ValueError, LookupError, TypeError, AttributeError):
        raise ForensicsError(
            "--hook found no transcript_path on stdin. Use `forensics watch` for this app."
        ) from None
