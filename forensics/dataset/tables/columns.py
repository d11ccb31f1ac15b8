"""Every column of a results file, as it was typed."""

from collections.abc import Iterator, Mapping

from forensics.dataset.profiles import FileProfile, Tally
from forensics.dataset.tables.table import Cell, Line, Table, count, table_of

_STATISTICS = {
    "min": "Least",
    "median": "Median",
    "mean": "Mean",
    "mean_without_zeros": "Mean without 0",
    "max": "Most",
}
_COUNTS = {"n": "Numbers", "zeros": "Of 0", "nulls": "Null", "blanks": "Blank", "unread": "Other"}


def column_tables(name: str, profile: FileProfile, columns: Mapping[str, Tally]) -> Iterator[Table]:
    numbers: list[Line] = [
        [
            column,
            *(count(each.rows[kind]) for kind in _COUNTS),
            *(Cell(getattr(each, statistic), each.rows["n"]) for statistic in _STATISTICS),
        ]
        for column, each in profile.numbers.items()
    ]
    values: list[Line] = [
        [column, value or "blank", count(rows)]
        for column in profile.counts
        if column not in profile.numbers
        for value, rows in columns[column].items()
    ]
    blank = f"Blank throughout: {', '.join(profile.blank_columns)}." * bool(profile.blank_columns)
    if numbers:
        headings = ("Column", *_COUNTS.values(), *_STATISTICS.values())
        yield table_of("columns", f"Numbers in {name}", headings, numbers, is_main=False)
    if values:
        yield table_of(
            "columns", f"Values in {name}", ("Column", "Value", "Rows"), values, blank, is_main=False
        )
