"""`forensics review`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from forensics.cli import options
from forensics.cli.command import command
from forensics.cli.running import run
from forensics.errors import ForensicsError
from forensics.model.progress import Progress
from forensics.recognition.options import ReadOptions

if TYPE_CHECKING:
    from forensics.documents.review import ReviewResult


@command
@options.paths
@click.option(
    "--decide", multiple=True, metavar="ID=ANSWER", help="Record an answer without the page. Repeatable."
)
@click.option("--note", metavar="TEXT", help="A note for each --decide.")
@options.flag("--list", "lists", help="Print the open questions, as --json does. No page.")
@options.flag("--diff", "as_diff", help="Take the PATHs as diff does, not as a study.")
@options.flag("--no-browser", help="Only print the page's address.")
@options.decisions
@options.reading
@options.patterns
@options.all_chats
@options.as_json
def review(
    paths: tuple[Path, ...],
    decide: tuple[str, ...],
    note: str | None,
    lists: bool,
    as_diff: bool,
    no_browser: bool,
    decisions: Path | None,
    reading: ReadOptions,
    patterns: Path | None,
    all_chats: bool,
    as_json: bool,
) -> None:
    """Settle what the tool cannot, in a local page or with --decide.

    Example:
      forensics review samples/study --list
      forensics review screenshots ~/.codex/sessions
    """
    from forensics.api import review as api
    from forensics.report.terminal.review import show

    def operation(progress: Progress) -> "ReviewResult":
        if note is not None and not decide:
            raise ForensicsError("--note goes with --decide. In the page, N adds a note.")
        if decide or lists or as_json:
            return api.decide(
                paths,
                dict(map(_id_and_answer, decide)),
                note=note,
                decisions=decisions,
                as_diff=as_diff,
                options=reading,
                patterns=patterns,
                progress=progress,
                all_chats=all_chats,
            )
        return api.review_in_page(
            paths,
            lambda address: _announce(address, opens_browser=not no_browser),
            decisions=decisions,
            as_diff=as_diff,
            options=reading,
            patterns=patterns,
            progress=progress,
            all_chats=all_chats,
        )

    run(operation, show, as_json)


def _id_and_answer(text: str) -> tuple[str, str]:
    identifier, _, answer = map(str.strip, text.partition("="))
    if not (identifier and answer):
        raise ForensicsError(f"--decide {text} is not ID=ANSWER, such as 4a490979c512=same.")
    return identifier.lower(), answer


def _announce(address: str, *, opens_browser: bool) -> None:
    import threading
    import webbrowser

    print(f"The review is at\n  {address}\nEach answer is saved at once. Ctrl-C ends it.", file=sys.stderr)
    if opens_browser:
        # Some browsers do not return until they are closed.
        threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
