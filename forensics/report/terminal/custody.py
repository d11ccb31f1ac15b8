"""The terminal views of `seal` and `verify`."""

from collections import Counter
from collections.abc import Iterable, Mapping

from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from forensics.custody.status import SealedSession, Status
from forensics.documents.seal import SealResult
from forensics.documents.verify import VerifyResult
from forensics.model.change import EDITS, Change
from forensics.plurals import counted
from forensics.report.terminal.diff import word_diff
from forensics.report.terminal.parts import literal, show_problems, single_spaced
from forensics.report.text import place

_STATUS_STYLES: Mapping[Status, str] = {
    "intact": "green",
    "continued": "green",
    "rewritten": "blue",
    "missing": "yellow",
    "inconclusive": "yellow",
    "edited": "bold red",
}
_INDENT = 4
_MOST_CHANGES = 5
_MOST_PASSED_OVER = 5


def show_sealed(console: Console, result: SealResult) -> None:
    added = Counter(file.kind for file in result.sealed if file.added)
    known = len(result.sealed) - added.total()
    show_problems(console, result.passed_over[:_MOST_PASSED_OVER], "passed over", "dim")
    if (more := len(result.passed_over) - _MOST_PASSED_OVER) > 0:
        console.print(f"{more} more were passed over. --json lists them.", style="dim")
    what = ", ".join(counted(count, kind) for kind, count in added.items()) or "nothing new"
    held = f" It held {counted(known, 'file')} already." * bool(known)
    console.print(literal(f"Sealed {what} in {result.store}.{held}"), soft_wrap=True)
    if result.head:
        console.print(f"Head: {result.head}", soft_wrap=True)
        console.print("It proves a time only once you have published or committed it elsewhere.", style="dim")


def show_verified(console: Console, result: VerifyResult) -> None:
    for session in result.sessions:
        if session.status != "intact" or (session.witness and session.witness.changes):
            show_session(console, session)
    counts = Counter(session.status for session in result.sessions)
    tally = (
        Text(f"{counts[status]} {status}", style)
        for status, style in _STATUS_STYLES.items()
        if counts[status]
    )
    heading = f"{counted(len(result.sessions), 'sealed log')}{': ' * bool(counts)}"
    console.print(Text.assemble(heading, Text(", ").join(tally), "."))
    state = ("sound", "green") if result.store_is_sound else ("damaged", "bold yellow")
    console.print(Text.assemble("The store is ", state, f", with {counted(result.seals, 'file')}."))
    console.print(f"Head: {result.head}", soft_wrap=True)


def show_session(console: Console, session: SealedSession) -> None:
    name = single_spaced(session.path or session.origin)
    line = (
        (f"{session.status:13}", _STATUS_STYLES[session.status]),
        name,
        (f"  sealed {session.sealed_at}", "dim"),
    )
    console.print(Text.assemble(*line), soft_wrap=True)
    show_changes(console, session.changes)
    details = list(session.remarks)
    if session.witness and not session.witness.changes and session.status != "continued":
        details.append(
            f"Codex's database agrees with the seal in {counted(session.witness.compared, 'message')}."
        )
    details += [f"Evidence: {session.evidence_page}"] * bool(session.evidence_page)
    details += ["Codex's database, from which it draws the chat, has other words than the seal:"] * bool(
        session.witness and session.witness.changes
    )
    for detail in details:
        console.print(Padding.indent(single_spaced(detail), _INDENT))
    show_changes(console, session.witness.changes if session.witness else ())


def show_changes(console: Console, changes: Iterable[Change]) -> None:
    listed = [change for change in changes if change.kind in (*EDITS, "unclear")]
    for change in listed[:_MOST_CHANGES]:
        source = change.after_source
        where = source and (f"line {source.line}:" if source.line else place(source))
        doubt = "(unclear)" * (change.kind == "unclear")
        parts = (single_spaced(where or "", "dim"), word_diff(change), Text(doubt, "yellow"))
        console.print(Padding.indent(Text(" ").join(filter(None, parts)), _INDENT))
    if (more := len(listed) - _MOST_CHANGES) > 0:
        console.print(Padding.indent(f"and {more} more, which --html and --json give", _INDENT))
