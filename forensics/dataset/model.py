"""What a study's results files and runs become. Runs are referred to by their index in `Dataset.rows`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from forensics.model.finding import Basis
from forensics.model.source import Source

RowBasis = Basis | Literal["typed"]
BASES: tuple[RowBasis, ...] = ("observed", "claimed", "typed")
Route = Literal["web only", "web and shell", "shell only", "no fetch"]
CheckKind = Literal[
    "differs_from_transcript",
    "differs_from_file",
    "saved_file",
    "identical_files",
    "two_spellings",
    "note_names_another",
    "ragged_row",
    "not_a_number",
    "unmatched_run",
    "two_rows",
]
# Stands for a cell of a ragged row that could be any of several columns'.
UNPLACED = "(ragged)"


@dataclass(frozen=True, kw_only=True)
class StudyRow:
    """One run: a typed row, a run's own records, or both."""

    # The typed row, if it has one.
    source: Source
    transcript: str | None = None
    # A short name of its results file, or of the runs that have no row.
    group: str
    platform: str
    test_id: str | None = None
    model: str | None = None
    level: str | None = None
    route: Route | None = None
    # `observed` in a log, or `claimed` in the tools that the agent named.
    route_basis: Basis | None = None
    # By our names for the columns. A typed cell outranks what the run's records give.
    cells: Mapping[str, str] = field(default_factory=dict)
    # False for a run that is surely counted already, in a row that could not be singled out.
    is_counted: bool = True
    # The columns whose figure differs between the screenshots and the transcript.
    edited: tuple[str, ...] = ()
    # Those of `web_total_lines`, `tokens_removed` and `cache_miss` that are only the agent's word.
    claimed: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True, kw_only=True)
class Cutpoint:
    test_id: str | None
    model: str | None
    level: str | None
    value: int
    total: int | None
    basis: RowBasis
    # `extraction` where the view reached its last line, and the text breaks off there.
    layer: Literal["web_view", "extraction"]
    text: str
    source: Source
    row: int
    # True if this line differs between the screenshots and the transcript.
    is_edited: bool = False


@dataclass(frozen=True, slots=True)
class Paging:
    """How much of a page a run read."""

    row: int
    unit: Literal["chunks", "lines"]
    read: int | None
    total: int | None
    basis: RowBasis


@dataclass(frozen=True, slots=True)
class ItemToCheck:
    """Something that a person should look at before publishing."""

    kind: CheckKind
    message: str
    source: Source
    rows: tuple[int, ...] = ()


@dataclass(frozen=True, kw_only=True)
class Dataset:
    rows: tuple[StudyRow, ...] = ()
    cutpoints: tuple[Cutpoint, ...] = ()
    paging: tuple[Paging, ...] = ()
    to_check: tuple[ItemToCheck, ...] = ()
    # Saved outputs with the same bytes.
    identical_files: tuple[tuple[str, ...], ...] = ()


def edited_rows(rows: Sequence[StudyRow], column: str) -> frozenset[int]:
    return frozenset(at for at, row in enumerate(rows) if column in row.edited)
