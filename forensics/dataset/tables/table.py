"""A table in which every figure knows the rows that it rests on."""

from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    import pandas

Topic = Literal[
    "details",
    "cutpoints",
    "outcomes",
    "heat_map",
    "pagination",
    "side_by_side",
    "tests",
    "surfaces",
    "to_check",
    "columns",
]
Value = str | int | float | None
CLAIMED, EDITED = "claimed", "edited"


@dataclass(frozen=True, slots=True)
class Cell:
    value: Value = None
    # Indexes of the study's rows.
    rows: tuple[int, ...] = ()
    # A caution that must go wherever the figure goes, such as "edited".
    mark: str = ""

    @property
    def text(self) -> str:
        return f"{self.plain} ({self.mark})" if self.mark else self.plain

    @property
    def plain(self) -> str:
        if isinstance(self.value, float):
            return f"{self.value:,.0f}" if abs(self.value) >= 100 else f"{round(self.value, 2):g}"
        return f"{self.value:,}" if isinstance(self.value, int) else self.value or ""


Line = Sequence[Cell | Value]


@dataclass(frozen=True, slots=True)
class Table:
    topic: Topic
    title: str
    headings: tuple[str, ...]
    lines: tuple[tuple[Cell, ...], ...]
    # How to read it, and what it leaves out.
    note: str = ""
    # False for one that a first look can do without.
    is_main: bool = True

    @property
    def number_columns(self) -> list[bool]:
        values = ([line[at].value for line in self.lines] for at in range(len(self.headings)))
        return [any(isinstance(value, int | float) for value in column) for column in values]

    def to_dataframe(self) -> "pandas.DataFrame":
        import pandas

        values = [[cell.value for cell in line] for line in self.lines]
        return pandas.DataFrame(values, columns=list(self.headings), dtype=object).convert_dtypes()

    def __repr__(self) -> str:
        return f"<Table {self.title!r}: {len(self.lines)} lines>"


def table_of(
    topic: Topic,
    title: str,
    headings: Sequence[str],
    lines: Iterable[Line],
    note: str = "",
    *,
    is_main: bool = True,
    always: Sequence[str] = (),
) -> Table:
    """A column that holds nothing is left out, unless it is `always` wanted."""
    cells = [[each if isinstance(each, Cell) else Cell(each) for each in line] for line in lines]
    kept = [
        at
        for at, heading in enumerate(headings)
        if heading in always or any(line[at].value not in (None, "") for line in cells)
    ]
    shown = tuple(tuple(line[at] for at in kept) for line in cells)
    return Table(topic, title, tuple(headings[at] for at in kept), shown, note, is_main)


def count(rows: Iterable[int]) -> Cell:
    distinct = tuple(sorted(set(rows)))
    return Cell(len(distinct), distinct)


def count_if_any(rows: Iterable[int]) -> Cell:
    cell = count(rows)
    return cell if cell.rows else Cell()


def marked(cell: Cell, edited: Set[int]) -> Cell:
    """Says how many of the figures behind `cell` an edit changed. `edited` are the rows of all such."""
    some = len(edited & set(cell.rows)) if edited else 0
    mark = EDITED if some == len(cell.rows) else f"{some} of {len(cell.rows)} {EDITED}"
    return replace(cell, mark=mark) if some else cell


def span(least: float | None, most: float | None, rows: tuple[int, ...]) -> Cell:
    return Cell(Cell(least).text if least == most else f"{Cell(least).text}–{Cell(most).text}", rows)


def in_words(name: str) -> str:
    """A column's name as a heading."""
    return name.replace("_", " ").capitalize()
