"""The result of `forensics summary`."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, ClassVar

from forensics.dataset.cells import number_in
from forensics.dataset.model import Dataset
from forensics.dataset.profiles import FileProfile, has_numbers, tally
from forensics.dataset.tables.table import Table
from forensics.documents.base import Document

if TYPE_CHECKING:
    import pandas

_DERIVED = ("group", "platform", "test_id", "model", "level", "route", "route_basis", "transcript")


@dataclass(frozen=True, kw_only=True)
class SummaryResult(Document):
    command: ClassVar[str] = "summary"

    files: tuple[FileProfile, ...] = ()
    dataset: Dataset = field(default=Dataset(), metadata={"inline": True})
    tables: tuple[Table, ...] = ()
    # The summary's index.html, if one was written.
    report: str | None = None
    redacted: bool = False

    @property
    def run_count(self) -> int:
        return sum(row.is_counted for row in self.dataset.rows)

    def to_dataframe(self) -> "pandas.DataFrame":
        """A row a run, indexed as in `dataset.rows`. A blank or `null` cell is missing, never 0."""
        import pandas

        rows = {at: row for at, row in enumerate(self.dataset.rows) if row.is_counted}
        columns: dict[str, list[object]] = {
            name: [getattr(row, name) for row in rows.values()] for name in _DERIVED
        }
        columns |= {name: [getattr(row.source, name) for row in rows.values()] for name in ("path", "line")}
        for name in dict.fromkeys(name for row in rows.values() for name in row.cells if name not in columns):
            cells = [row.cells.get(name, "") for row in rows.values()]
            is_number = has_numbers(name, tally(enumerate(cells)))
            columns[name] = [number_in(cell, name) if is_number else cell or None for cell in cells]
        return pandas.DataFrame(columns, index=list(rows)).convert_dtypes()
