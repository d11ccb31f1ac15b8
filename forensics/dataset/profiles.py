"""What one column holds. Every cell is in some count: blank, null and 0 too."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import pandas

from forensics.dataset.cells import holds_counts, is_null, number_in
from forensics.dataset.model import UNPLACED
from forensics.dataset.typed_files import TypedFile
from forensics.merge.columns import TEST, is_whole_number, our_name
from forensics.study.names import fold

Rows = tuple[int, ...]
Tally = Mapping[str, Rows]
"""The rows that have each value."""

_FEW_VALUES = 25
_LONGEST_WORD_CHARS = 24
_LEAST_SHARE_OF_NUMBERS = 0.8
_NO_CLASSES = re.compile(r"notes|timestamp|session_id|.*(?:checksum|sha256)")
_NO_NUMBERS = re.compile(
    r".*(?:version|checksum|sha256|date|timestamp|_id|model|model_observed|last_50_chars)"
)


@dataclass(frozen=True, slots=True)
class Numbers:
    # The cells that hold a number, zeros included.
    n: int
    zeros: int
    mean: float | None
    mean_without_zeros: float | None
    median: float | None
    min: float | None
    max: float | None
    blanks: int
    # `null`, `N/A` and the like.
    nulls: int
    # Other text, and cells of ragged rows that could not be placed.
    unread: int
    # Those behind `n`, `zeros`, `blanks`, `nulls` and `unread`.
    rows: Mapping[str, Rows] = field(default_factory=dict, repr=False, metadata={"private": True})


@dataclass(frozen=True, slots=True)
class FileProfile:
    """A results file as it was typed, under its own headings."""

    path: str
    runs: int
    tests: int
    urls: int
    # A blank cell is counted under "".
    counts: Mapping[str, Mapping[str, int]]
    numbers: Mapping[str, Numbers]
    blank_columns: tuple[str, ...]


def tally(cells: Iterable[tuple[int, str]]) -> Tally:
    """Commonest first. Values that differ only in case are one, in their commonest form."""
    exact: defaultdict[str, list[int]] = defaultdict(list)
    for row, cell in cells:
        exact[cell].append(row)
    merged: dict[str, tuple[str, list[int]]] = {}
    for value in sorted(exact, key=lambda value: -len(exact[value])):
        merged.setdefault(value.lower(), (value, []))[1].extend(exact[value])
    ranked = sorted(merged.values(), key=lambda pair: (not pair[0], -len(pair[1])))
    return {value: tuple(sorted(rows)) for value, rows in ranked}


def has_classes(column: str, values: Tally) -> bool:
    """Whether it is a column of a few repeated values."""
    filled = {value: rows for value, rows in values.items() if value}
    if not 0 < len(filled) <= _FEW_VALUES or _NO_CLASSES.fullmatch(column):
        return False
    is_repeated = sum(map(len, filled.values())) >= 2 * len(filled)
    return is_repeated or (not holds_counts(column) and max(map(len, filled)) <= _LONGEST_WORD_CHARS)


def has_numbers(column: str, values: Tally) -> bool:
    filled = {
        value: len(rows)
        for value, rows in values.items()
        if value not in ("", UNPLACED) and not is_null(value)
    }
    if _NO_NUMBERS.fullmatch(column):
        return False
    if is_whole_number(our_name(column)):
        return any(values)
    numbers = sum(count for value, count in filled.items() if number_in(value, column) is not None)
    return numbers > 0 and numbers >= _LEAST_SHARE_OF_NUMBERS * sum(filled.values())


def numbers_of(column: str, values: Tally) -> Numbers:
    kinds: dict[str, list[int]] = {kind: [] for kind in ("n", "zeros", "blanks", "nulls", "unread")}
    found: list[float] = []
    for value, rows in values.items():
        number = number_in(value, column)
        kinds[
            "n" if number is not None else "nulls" if is_null(value) else "unread" if value else "blanks"
        ] += rows
        kinds["zeros"] += rows if number == 0 else ()
        found += [] if number is None else [number] * len(rows)
    series, others = pandas.Series(found, dtype=float), len(found) - len(kinds["zeros"])
    return Numbers(
        mean=float(series.mean()) if found else None,
        mean_without_zeros=float(series.sum()) / others if others else None,
        median=float(series.median()) if found else None,
        min=min(found, default=None),
        max=max(found, default=None),
        rows={kind: tuple(sorted(rows)) for kind, rows in kinds.items()},
        **{kind: len(rows) for kind, rows in kinds.items()},
    )


def columns_of(file: TypedFile, first_row: int = 0) -> dict[str, Tally]:
    """Of two columns with one name, the first counts."""
    columns: dict[str, Tally] = {}
    cells: Iterable[Sequence[str]] = zip(*file.cells.values(), strict=True)
    for name, column in zip(file.sheet.names, cells, strict=False):
        if name and name not in columns:
            columns[name] = tally(enumerate(column, first_row))
    return columns


def profile_of(file: TypedFile, columns: Mapping[str, Tally]) -> FileProfile:
    def distinct(column: str) -> set[str]:
        return {
            value for value in columns.get(column, ()) if value not in ("", UNPLACED) and not is_null(value)
        }

    return FileProfile(
        file.path,
        runs=len(file.cells),
        tests=len(set(map(fold, distinct(TEST)))),
        urls=len(distinct("url")),
        counts={
            name: {value: len(rows) for value, rows in values.items()}
            for name, values in columns.items()
            if has_classes(name, values)
        },
        numbers={
            name: numbers_of(name, values) for name, values in columns.items() if has_numbers(name, values)
        },
        blank_columns=tuple(name for name, values in columns.items() if not any(values)),
    )
