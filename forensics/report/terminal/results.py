"""The terminal view of a merge: what it fills, appends and leaves."""

from collections import Counter
from collections.abc import Mapping

from rich.console import Console
from rich.text import Text

from forensics.documents.results import ResultsResult
from forensics.merge.apply import Merge
from forensics.merge.plan import RowPlan
from forensics.plurals import counted
from forensics.report.terminal.parts import one_line
from forensics.report.terminal.review import show_standing
from forensics.report.terminal.study import show_passed_over
from forensics.study.facts.truncation_note import is_generated_note

_STYLES = {"filled": "green", "appended": "green", "unchanged": "dim", "left": "yellow"}
_INDENT = " " * 11


def show(console: Console, result: ResultsResult) -> None:
    show_passed_over(console, result)
    if result.merge is None:
        console.print("No run was found, so nothing was written.")
        return
    merge = result.merge
    # A whole study's new rows would bury the cells that went into the researcher's own.
    in_full = merge.dry_run or sum(row.action == "appended" for row in merge.rows) == 1
    for row in (*merge.rows, *merge.saved_outputs):
        if row.action != "unchanged" or row.disagreements:
            _show_row(console, row, in_full=in_full)
    for flag in merge.row_flags:
        heading = Text.assemble((f"{'flagged':10} ", "yellow"), f"line {flag.line}: ")
        console.print(heading + one_line(flag.message), soft_wrap=True)
    _show_totals(console, merge)
    # Decisions are about captures, so a merge of logs alone has nothing to say of them.
    if result.engine:
        show_standing(console, result.review)


def show_cells(console: Console, cells: Mapping[str, str], indent: str = "  ") -> None:
    for column, value in cells.items():
        console.print(Text(indent) + one_line(f"{column} = ", "dim") + one_line(value), soft_wrap=True)


def _show_row(console: Console, row: RowPlan, *, in_full: bool) -> None:
    line = f"line {row.line}: " if row.line and row.action != "left" else ""
    heading = Text.assemble((f"{row.action:10} ", _STYLES[row.action]), line, one_line(row.run, "bold"))
    console.print(heading, soft_wrap=True)
    cells = dict(row.cells)
    cells |= {column: f"{cells[column] or 'blank'} (was {old})" for column, old in row.replaced.items()}
    if row.action == "appended" and not in_full:
        cells = {column: value for column, value in cells.items() if is_generated_note(value)}
    show_cells(console, cells, _INDENT)
    for cell in row.disagreements:
        words = f'{cell.column}: kept "{cell.typed}", but the evidence gives "{cell.found}"'
        console.print(Text(_INDENT) + one_line(words, "yellow"), soft_wrap=True)


def _show_totals(console: Console, merge: Merge) -> None:
    rows = (*merge.rows, *merge.saved_outputs)
    actions = Counter[str](row.action for row in rows)
    totals = ", ".join(f"{actions[action]} {action}" for action in _STYLES if actions[action])
    kept = sum(len(row.disagreements) for row in rows)
    doubts = f" The evidence disagrees with {counted(kept, 'typed cell')}." if kept else ""
    lines = [
        one_line(f"{merge.csv}: {totals or 'nothing to merge'}.{doubts}", "bold"),
        one_line(f"{merge.cutpoints_csv}: {counted(merge.cutpoints_added, 'new row')}."),
    ]
    if merge.backup:
        lines.append(one_line(f"The file as it was: {merge.backup}"))
    if merge.dry_run:
        lines.append(Text("This was a dry run. Nothing was written.", "bold"))
    for line in lines:
        console.print(line, soft_wrap=True)
