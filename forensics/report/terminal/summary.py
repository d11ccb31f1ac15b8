"""The terminal view of a summary: its main tables, and what to check."""

from rich import box
from rich.cells import cell_len
from rich.console import Console
from rich.table import Table as Grid
from rich.text import Text

from forensics.dataset.tables.table import Table
from forensics.documents.summary import SummaryResult
from forensics.plurals import counted
from forensics.report.terminal.parts import one_line

_MOST_LINES = 60
_GAP = 2


def show(console: Console, result: SummaryResult) -> None:
    for table in (each for each in result.tables if each.is_main):
        console.print(one_line(table.title, "bold"), soft_wrap=True)
        (_show_list if table.topic == "to_check" else _show_grid)(console, table)
        if len(table.lines) > _MOST_LINES:
            console.print(
                Text(f"and {len(table.lines) - _MOST_LINES:,} more lines. --out writes them all.", "dim")
            )
        if table.note:
            console.print(one_line(table.note, "dim"))
        console.print()
    checks = f"{len(result.dataset.to_check):,} to check" if result.dataset.to_check else "nothing to check"
    console.print(Text(f"{counted(result.run_count, 'run')}, {checks}.", "bold"))
    last = (
        f"Report: {result.report}"
        if result.report
        else "For the plots and each figure's rows, add --out DIR."
    )
    console.print(one_line(last), soft_wrap=True)


def _show_grid(console: Console, table: Table) -> None:
    grid = Grid(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 0, 0, 1))
    lines = [[one_line(cell.text) for cell in line] for line in table.lines[:_MOST_LINES]]
    widths = []
    for at, (heading, is_number) in enumerate(zip(table.headings, table.number_columns, strict=True)):
        texts = [one_line(heading), *(line[at] for line in lines)]
        # A line may break between words, and never inside a figure.
        least = max(cell_len(word) for text in texts for word in ("", *text.plain.split()))
        widths.append((least, max(least, *(text.cell_len for text in texts[1:]), 0)))
        grid.add_column(texts[0], justify="right" if is_number else "left")
    for column, width in zip(grid.columns, _fitted(widths, console.width), strict=True):
        column.width = width
    for line in lines:
        grid.add_row(*line)
    grid.width = sum(column.width or 0 for column in grid.columns) + _GAP * (len(widths) - 1)
    console.print(grid, crop=False)


def _fitted(widths: list[tuple[int, int]], room: int) -> list[int]:
    """Of each column's least and full width. The widest give way first."""
    room -= _GAP * (len(widths) - 1)
    fits = ([max(least, min(full, most)) for least, full in widths] for most in range(room, 0, -1))
    return next((each for each in fits if sum(each) <= room), [least for least, _ in widths])


def _show_list(console: Console, table: Table) -> None:
    for what, where, why in table.lines[:_MOST_LINES]:
        line = Text.assemble(one_line(f"{what.text}: ", "yellow"), one_line(f"{where.text}: {why.text}"))
        console.print(line, soft_wrap=True)
