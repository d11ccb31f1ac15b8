"""The terminal view of `forensics watch`: one line for each thing, as it happens."""

from collections.abc import Sequence
from datetime import datetime

from rich.console import Console
from rich.text import Text

from forensics.custody.status import SealedSession
from forensics.documents.watch import WatchedFolder, WatchResult
from forensics.model.source import Problem
from forensics.plurals import counted
from forensics.report.changes import VERDICT_NAMES, entries_of, percent_compared
from forensics.report.terminal.custody import show_changes, show_session
from forensics.report.terminal.diff import COLOURS
from forensics.report.terminal.parts import show_problems, single_spaced
from forensics.study.run import Run


class Lines:
    def __init__(self, console: Console, *, is_live: bool) -> None:
        self._console, self._is_live = console, is_live

    def watching(self, folders: Sequence[WatchedFolder], store: str) -> None:
        for folder in folders:
            label = f" ({folder.app})" if folder.app else ""
            self._console.print(single_spaced(f"Watching {folder.path}{label}"), soft_wrap=True)
        self._console.print(
            single_spaced(f"Sealing into {store}.{' Ctrl-C stops.' * self._is_live}", "dim"), soft_wrap=True
        )

    def ran(self, run: Run, *, wants_capture: bool) -> None:
        self._print(single_spaced(run.title, "bold"), Text(_cut(run)), _outcome(run, wants_capture))
        if run.verdict == "edited":
            show_changes(self._console, run.changes)

    def told(self, news: str) -> None:
        self._print(single_spaced(news))

    def changed(self, session: SealedSession) -> None:
        show_session(self._console, session)

    def troubled(self, problem: Problem) -> None:
        if self._is_live:
            show_problems(self._console, [problem], "problem", "bold yellow")

    def noted(self, note: Problem) -> None:
        if self._is_live:
            show_problems(self._console, [note], "note", "yellow")

    def _print(self, *parts: Text) -> None:
        self._console.print(
            Text("  ").join((Text(f"{datetime.now():%H:%M:%S}", "dim"), *parts)), soft_wrap=True
        )


def show(console: Console, result: WatchResult) -> None:
    console.print(f"Handled {counted(len(result.runs), 'run')}. Head: {result.head}", soft_wrap=True)


def _cut(run: Run) -> str:
    facts = run.facts
    if facts.cutpoint_line is None and facts.tokens_removed is not None:
        kept = f", {facts.tokens_kept} kept" if facts.tokens_kept is not None else ""
        return f"{facts.tokens_removed} tokens cut{kept}"
    if facts.cutpoint_line is None:
        return "no cutpoint"
    total = f" of {facts.web_total_lines}" if facts.web_total_lines else ""
    return f"cutpoint L{facts.cutpoint_line}{total} ({facts.cutpoint_basis})"


def _outcome(run: Run, wants_capture: bool) -> Text:
    if run.is_unfinished:
        return Text("sealed in the middle of a turn", "yellow")
    if (comparison := run.comparison) is None:
        if not wants_capture:
            return Text("sealed")
        # Only a picture of the tool's output can turn the agent's claim into an observation.
        rows = ", and the web tool's rows opened" * (run.facts.cutpoint_basis == "claimed")
        return Text(f"sealed. While the chat is open, capture the whole answer{rows}.", "cyan")
    verdict = comparison.verdict
    name = Text(VERDICT_NAMES[verdict], f"bold {COLOURS[verdict]}")
    if verdict == "inconclusive":
        return Text.assemble(name, ": ", single_spaced(next(iter(comparison.reasons), comparison.summary)))
    share = f" in the {percent_compared(comparison)}% that was captured"
    if verdict == "display_only":
        share += ": " + "; ".join(dict.fromkeys(entry.title.lower() for entry in entries_of(comparison)))
    return Text.assemble(name, share * (verdict != "edited"))
