"""The terminal view of a merge: what it fills, appends and leaves."""

from collections import Counter

from rich.console import Console
from rich.text import Text

from forensics.documents.results import ResultsResult
from forensics.merge.apply import Merge
from forensics.merge.plan import RowPlan
from forensics.report.run_names import counted
from forensics.report.terminal.study import one_line, show_passed_over
from forensics.study.facts.truncation_note import is_generated_note

_STYLES = {"filled": "green", "appended": "green", "unchanged": "dim", "left": "yellow"}
_INDENT = " " * 11


def show(console: Console, result: ResultsResult) -> None:
    show_passed_over(console, result)
    if result.merge is None:
        console.print("No run was found, so nothing was written.")
        return
    for row in result.merge.rows:
        if row.action != "unchanged" or row.disagreements:
            _show_row(console, row)
    _show_totals(console, result.merge)


def _show_row(console: Console, row: RowPlan) -> None:
    line = f"line {row.line}: " if row.line and row.action != "left" else ""
    heading = Text.assemble((f"{row.action:10} ", _STYLES[row.action]), line, one_line(row.run, "bold"))
    if row.action == "appended":
        # A whole new row would bury the cells that went into the researcher's own rows.
        heading.append(f" ({counted(len(row.cells), 'cell')})", "dim")
        details = [one_line(value) for value in row.cells.values() if is_generated_note(value)]
    else:
        details = [one_line(f"{column} = {value}") for column, value in row.cells.items()]
    details += [
        one_line(f'{cell.column}: kept "{cell.typed}", but the evidence gives "{cell.found}"', "yellow")
        for cell in row.disagreements
    ]
    console.print(heading, soft_wrap=True)
    for detail in details:
        console.print(Text(_INDENT) + detail, soft_wrap=True)


def _show_totals(console: Console, merge: Merge) -> None:
    actions = Counter[str](row.action for row in merge.rows)
    totals = ", ".join(f"{actions[action]} {action}" for action in _STYLES if actions[action])
    kept = sum(len(row.disagreements) for row in merge.rows)
    doubts = f" The evidence disagrees with {counted(kept, 'typed cell')}." if kept else ""
    lines = [
        one_line(f"{merge.csv}: {totals}.{doubts}", "bold"),
        one_line(f"{merge.cutpoints_csv}: {counted(merge.cutpoints_added, 'new row')}."),
    ]
    if merge.backup:
        lines.append(one_line(f"The file as it was: {merge.backup}"))
    if merge.dry_run:
        lines.append(Text("This was a dry run. Nothing was written.", "bold"))
    for line in lines:
        console.print(line, soft_wrap=True)
