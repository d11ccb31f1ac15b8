"""All the tables of a dataset, in the order of a write-up."""

from collections.abc import Iterator, Mapping

from forensics.dataset.model import CheckKind, Dataset
from forensics.dataset.tables.comparisons import comparison_tables
from forensics.dataset.tables.details import Groups, details
from forensics.dataset.tables.measures import (
    Measures,
    cutpoint_tables,
    heat_map_tables,
    outcome_tables,
    paging_tables,
)
from forensics.dataset.tables.table import Cell, Line, Table, table_of

_CHECKS: Mapping[CheckKind, str] = {
    "differs_from_transcript": "Differs from its transcript",
    "differs_from_file": "Differs from its file",
    "saved_file": "Saved file",
    "identical_files": "Same bytes",
    "two_spellings": "One model, two spellings",
    "note_names_another": "Notes name another agent",
    "ragged_row": "Ragged rows",
    "not_a_number": "Not a number",
    "unmatched_run": "Run with no sure row",
    "two_rows": "One run, two rows",
}


def tables_of(
    measures: Measures, comparisons: dict[str, Groups], *, in_full: bool = False
) -> Iterator[Table]:
    """`in_full` compares every column of a few values, and not only the usual ones."""
    yield from details("details", "Results details", measures.dataset.rows, measures.files)
    yield from cutpoint_tables(measures)
    yield from outcome_tables(measures)
    yield from heat_map_tables(measures)
    yield from paging_tables(measures)
    yield from comparison_tables(measures, comparisons, in_full=in_full)
    yield from _to_check(measures.dataset)


def _to_check(dataset: Dataset) -> Iterator[Table]:
    short = {row.source.path: row.group for row in dataset.rows if row.source.line}
    lines: list[Line] = []
    for check in dataset.to_check:
        path, line = check.source.path, check.source.line
        where = short.get(path, path) + f":{line}" * bool(line)
        lines.append([_CHECKS[check.kind], Cell(where, check.rows), check.message])
    if lines:
        yield table_of("to_check", "To check", ("What", "Where", "Why"), lines)
