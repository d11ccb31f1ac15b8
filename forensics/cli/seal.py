"""`forensics seal`."""

import json
import sys
from pathlib import Path
from typing import Annotated

import typer

from forensics.cli import options
from forensics.cli.running import run
from forensics.errors import ForensicsError

DEFAULT_STORE = Path("results/sealed")
Store = Annotated[Path, typer.Option("--store", metavar="DIR", readable=False, help="The store's folder.")]


def seal(
    paths: Annotated[
        list[Path] | None, typer.Argument(metavar="PATH...", readable=False, help="Files or folders.")
    ] = None,
    store: Store = DEFAULT_STORE,
    tests_only: Annotated[
        bool, typer.Option("--tests-only", help="Take only the logs whose prompt has a test ID.")
    ] = False,
    hook: Annotated[
        bool,
        typer.Option("--hook", help="Seal the log that an app's hook names on stdin, if it is a test."),
    ] = False,
    all_chats: options.AllChats = False,
    as_json: options.AsJson = False,
) -> None:
    """Keep a copy of logs and captures as they are now.

    Example:
      forensics seal samples/study --store sealed
    """
    from forensics.api import seal as api
    from forensics.report.terminal.custody import show_sealed

    if not paths and not hook:
        raise typer.BadParameter("name a file or a folder.", param_hint="PATH...")
    run(
        lambda progress: api.seal(
            [*(paths or ()), *([_named_by_hook()] if hook else ())],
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
