"""What `extract` returns."""

import csv
import io
import json
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from forensics.documents.base import Document
from forensics.model.conversation import Conversation, RecordCounts, Session
from forensics.model.finding import Finding
from forensics.output import inert_cell
from forensics.study.run import SelfReport

if TYPE_CHECKING:
    import pandas

# Every table has these, so that a script can count on them. Other fields follow, by name.
COLUMNS = (
    *("kind", "value", "basis", "unit", "original", "kept", "layer", "first", "total", "url"),
    *("action", "ref_id", "lineno", "response_length", "position", "command", "doubtful"),
    *("text", "path", "line", "box", "pointer"),
)
_OF_THE_RUN = ("test_id", "model", "level")
_TYPES = {
    **dict.fromkeys(("number", "original", "kept", "first", "total", "lineno", "position", "line"), "Int64"),
    **dict.fromkeys(_OF_THE_RUN, "string"),
    "doubtful": "boolean",
}


@dataclass(frozen=True, slots=True)
class RunRecord:
    """One transcript, screenshots that overlap, or a stretch of a recording."""

    paths: tuple[str, ...]
    format: str
    session: Session
    # None for screenshots, which have no records.
    records: RecordCounts | None
    records_calls: bool
    records_web_output: bool
    findings: tuple[Finding, ...] = field(metadata={"private": True})
    test_id: str | None = None
    # What the agent says of its fetch. None of it is checked.
    report: SelfReport | None = None
    is_recording: bool = field(default=False, metadata={"private": True})
    # As a results file names them.
    model: str | None = None
    level: str | None = None

    @classmethod
    def of(cls, read: Conversation, paths: Sequence[str], findings: tuple[Finding, ...]) -> "RunRecord":
        counts = None if read.format == "screenshots" else read.counts
        return cls(
            tuple(paths),
            read.format,
            read.session,
            counts,
            read.records_calls,
            read.records_web_output,
            findings,
            is_recording=any(event.source.time is not None for event in read.events),
        )


@dataclass(frozen=True, kw_only=True)
class ExtractResult(Document):
    command: ClassVar[str] = "extract"

    runs: tuple[RunRecord, ...] = ()
    findings: tuple[Finding, ...] = ()

    def to_dataframe(self) -> "pandas.DataFrame":
        """A row a finding, with its run's test, model and level. What is not recorded is missing, never 0.

        `value` may be a name or a count, so `number` repeats the counts as integers.
        """
        import pandas

        columns, rows = self._table()
        runs = {id(finding): run for run in self.runs for finding in run.findings}
        for finding, row in zip(self.findings, rows, strict=True):
            row |= {name: getattr(runs.get(id(finding)), name, None) for name in _OF_THE_RUN}
            row["number"] = finding.value if isinstance(finding.value, int) else None
        columns += [name for name in ("number", *_OF_THE_RUN) if name not in columns]
        cells = [[row.get(name) for name in columns] for row in rows]
        frame = pandas.DataFrame(cells, columns=columns, dtype=object).convert_dtypes()
        # A column that holds nothing still has the type that it would have.
        return frame.astype({name: kind for name, kind in _TYPES.items() if frame[name].isna().all()})

    def to_csv(self) -> str:
        """With a byte order mark, without which Excel garbles the ellipsis in every marker."""
        from forensics.privacy.credentials import without_credentials

        columns, rows = without_credentials(self)._table()
        text = io.StringIO()
        csv.writer(text).writerows([columns, *([_cell(row.get(name)) for name in columns] for row in rows)])
        return "\ufeff" + text.getvalue()

    def _table(self) -> tuple[list[str], list[dict[str, object]]]:
        rows = list(map(_row, self.findings))
        return [*COLUMNS, *sorted({name for row in rows for name in row}.difference(COLUMNS))], rows


def is_findings_csv(path: str) -> bool:
    header = ("\ufeff" + ",".join(COLUMNS)).encode()
    with suppress(OSError), Path(path).open("rb") as stream:
        return stream.read(len(header)) == header
    return False


def _row(finding: Finding) -> dict[str, object]:
    source = finding.source
    place: dict[str, object] = {
        "path": source.path,
        "line": source.line,
        "box": source.box,
        "pointer": source.pointer,
    }
    place |= {} if source.time is None else {"time": source.time}
    row = {"kind": finding.kind, "value": finding.value, "basis": finding.basis, "text": finding.text}
    # JSON may hold half of a surrogate pair, which no table can.
    return {
        name: value.encode("utf-8", "backslashreplace").decode() if isinstance(value, str) else value
        for name, value in {**finding.details, **row, **place}.items()
    }


def _cell(value: object) -> str:
    if value is None:
        return ""
    return inert_cell(value) if isinstance(value, str) else json.dumps(value)
