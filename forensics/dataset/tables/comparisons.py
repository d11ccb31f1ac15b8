"""Groups of runs side by side: platforms, or the values of any column."""

from collections.abc import Iterator, Sequence
from difflib import get_close_matches

from forensics.dataset.frame import grouped, order_of
from forensics.dataset.model import StudyRow
from forensics.dataset.profiles import tally
from forensics.dataset.tables.details import Groups, details
from forensics.dataset.tables.measures import Measures
from forensics.dataset.tables.table import Cell, Table, in_words, marked, table_of
from forensics.errors import ForensicsError
from forensics.merge.columns import LEVEL, MODEL, SURFACE, TEST, our_name
from forensics.merge.sheet import column_name
from forensics.study.facts.surfaces import platform_name

_DERIVED = {
    **{name: name for name in ("platform", "route", "level", TEST)},
    "file": "group",
    "test": TEST,
    MODEL: "model",
    LEVEL: "level",
}
_MOST_GROUPS = 60
_MOST_IN_ONE_TABLE = 8


def groups_by(measures: Measures, by: Sequence[str]) -> dict[str, Groups]:
    """By the heading of each comparison. Unasked, platforms are compared if there are several."""
    if not by:
        return {"platform": measures.platforms} if len(measures.platforms) > 1 else {}
    return {in_words(column_name(column)).lower(): _groups(measures, column) for column in by}


def comparison_tables(
    measures: Measures, comparisons: dict[str, Groups], *, in_full: bool
) -> Iterator[Table]:
    for name, groups in comparisons.items():
        # With a file for each platform, it would repeat the results' details.
        if in_full or set(groups.values()) != set(measures.files.values()):
            yield from details("side_by_side", f"By {name}", measures.dataset.rows, groups, in_full=in_full)
        if len(groups) <= _MOST_IN_ONE_TABLE:
            yield _sizes_by_test(measures, name, groups)


def _groups(measures: Measures, heading: str) -> Groups:
    rows, column = measures.dataset.rows, our_name(column_name(heading))
    known = {*_DERIVED, *(name for row in rows for name in row.cells)}
    if column not in known:
        near = get_close_matches(column, known, 1)
        hint = f"Did you mean {near[0]}?" if near else "Give a column's heading, or platform, file or route."
        raise ForensicsError(f"no row has a value in a column {heading!r}. {hint}")
    values = tally((at, _value(rows[at], column)) for at in measures.frame.index.tolist())
    if len(values) > _MOST_GROUPS:
        raise ForensicsError(
            f"{heading!r} has {len(values)} values. Compare by a column of at most {_MOST_GROUPS}."
        )
    return {
        value or "Blank": values[value]
        for value in sorted(values, key=order_of(_DERIVED.get(column, column)))
    }


def _value(row: StudyRow, column: str) -> str:
    if column in _DERIVED:
        return getattr(row, _DERIVED[column]) or ""
    cell = row.cells.get(column, "")
    return (platform_name(None, cell) if column == SURFACE else None) or cell.replace("_", " ")


def _sizes_by_test(measures: Measures, name: str, groups: Groups) -> Table:
    sized = measures.frame.dropna(subset="received")
    columns = []
    for rows in groups.values():
        own = sized[sized.index.isin(rows)]
        medians = own.groupby(TEST)["received"].median().to_dict()
        cells = {test: Cell(medians[test], at) for (test,), at in grouped(own, [TEST]).items()}
        columns.append({test: marked(cell, measures.edited_sizes) for test, cell in cells.items()})
    lines = [[test, *(each.get(test, Cell()) for each in columns)] for (test,) in grouped(sized, [TEST])]
    title = f"Median output chars, by test and {name}"
    return table_of("side_by_side", title, ("Test", *groups), lines, always=("Test", *groups))
