"""The terminal view of a diff. The verdict comes last, where it stays in sight."""

from collections import Counter
from collections.abc import Mapping

from rich.console import Console
from rich.padding import Padding
from rich.text import Text

from forensics.documents.diff import DiffResult
from forensics.model.change import Change, Comparison, Verdict
from forensics.model.conversation import Anomaly
from forensics.model.source import Source, clock_time
from forensics.report.changes import VERDICT_NAMES, Entry, differences_in, entries_of, percent_compared
from forensics.report.terminal.parts import literal, single_spaced
from forensics.report.terminal.review import show_standing
from forensics.report.text import place

COLOURS: Mapping[Verdict, str] = {
    "edited": "red",
    "inconclusive": "yellow",
    "display_only": "blue",
    "unchanged": "green",
}
_INDENT = 3
_REASONS_LISTED = 4


def show(console: Console, result: DiffResult) -> None:
    for entry in entries_of(result.comparison):
        _show_change(console, entry)
    for anomaly in result.comparison.anomalies:
        _show_anomaly(console, anomaly)
    _show_verdict(console, result.comparison)
    show_standing(console, result.review)


def _show_change(console: Console, entry: Entry) -> None:
    change = entry.change
    heading = (f"{entry.number}. {entry.title}", f"bold {COLOURS[entry.tone]}")
    console.print(Text.assemble(heading, (f" ({entry.caveat})" if entry.caveat else "", "dim")))
    if words := word_diff(change):
        console.print(Padding.indent(words, _INDENT))
    _show_place(console, "before", change.before_source)
    _show_place(console, "after", change.after_source)
    if later := change.replacement:
        _show_field(
            console,
            "then",
            single_spaced(
                f"from {clock_time(later.time)} the screen showed: {later.text or 'nothing there'}"
            ),
        )
    for effect in change.effects:
        _show_field(console, "effect", single_spaced(effect, "bold"))
    if change.reason:
        _show_field(console, "why", single_spaced(change.reason))
    if change.id and entry.tone != "display_only":
        _show_field(console, "id", single_spaced(change.id, "dim"))
    console.print()


def word_diff(change: Change) -> Text:
    """In the notation of `git diff --word-diff`, which still reads once the colour is piped away."""
    parts = (
        single_spaced(change.leading, "dim"),
        single_spaced(change.before and f"[-{change.before}-]", "bold red"),
        single_spaced(change.after and f"{{+{change.after}+}}", "bold green"),
        single_spaced(change.trailing, "dim"),
    )
    return Text(" ").join(filter(None, parts))


def _show_anomaly(console: Console, anomaly: Anomaly) -> None:
    console.print(
        Text.assemble(("The log disagrees with itself: ", "bold yellow"), single_spaced(anomaly.message))
    )
    for difference in differences_in(anomaly):
        console.print(Padding.indent(word_diff(difference), _INDENT))
    _show_place(console, "here", anomaly.source)
    _show_place(console, "and", anomaly.other_source)
    console.print()


def _show_verdict(console: Console, comparison: Comparison) -> None:
    name = (f"{VERDICT_NAMES[comparison.verdict]}. ", f"bold {COLOURS[comparison.verdict]}")
    console.print(Text.assemble(name, single_spaced(comparison.summary)))
    for reason in comparison.reasons:
        console.print(Padding.indent(single_spaced(reason, "yellow"), _INDENT))
    console.print(f"Compared {percent_compared(comparison)}% of the later record.")
    left_out = Counter(stretch.reason for stretch in comparison.not_compared)
    if left_out:
        listed = [f"{reason} ({count})" for reason, count in left_out.most_common(_REASONS_LISTED)]
        listed += ["and more"] * (len(left_out) > _REASONS_LISTED)
        console.print(
            single_spaced(f"Not compared: {'; '.join(listed)}. --html and --json give the words.", "dim")
        )


def _show_place(console: Console, label: str, source: Source | None) -> None:
    if source:
        _show_field(console, label, literal(place(source).replace("\n", "\\n")))


def _show_field(console: Console, label: str, value: Text) -> None:
    # Not wrapped, so that a path can be clicked or copied.
    console.print(Text.assemble(" " * _INDENT, (f"{label:8}", "dim"), value), soft_wrap=True)
