"""`forensics review`."""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from forensics.cli import options
from forensics.cli.running import run
from forensics.errors import ForensicsError
from forensics.model.progress import Progress
from forensics.recognition.options import ReadOptions

if TYPE_CHECKING:
    from forensics.documents.review import ReviewResult

Decide = Annotated[
    list[str] | None,
    typer.Option("--decide", metavar="ID=ANSWER", help="Record an answer without the page. Repeatable."),
]
Note = Annotated[str | None, typer.Option("--note", metavar="TEXT", help="A note for each --decide.")]
List = Annotated[bool, typer.Option("--list", help="Print the open questions, as --json does. No page.")]
AsDiff = Annotated[bool, typer.Option("--diff", help="Take the PATHs as diff does, not as a study.")]
NoBrowser = Annotated[bool, typer.Option("--no-browser", help="Only print the page's address.")]


def review(
    paths: options.Paths,
    decide: Decide = None,
    note: Note = None,
    lists: List = False,
    as_diff: AsDiff = False,
    no_browser: NoBrowser = False,
    decisions: options.DecisionsFile = None,
    reading: ReadOptions = ReadOptions(),
    patterns: options.PatternsDir = None,
    all_chats: options.AllChats = False,
    as_json: options.AsJson = False,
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
                dict(map(_id_and_answer, decide or ())),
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
