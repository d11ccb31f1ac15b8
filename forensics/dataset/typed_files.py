"""Finds the results files among a study's files, by their headers, and reads their rows."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path, PurePath

from forensics.dataset import ragged
from forensics.dataset.model import UNPLACED
from forensics.errors import ForensicsError
from forensics.inputs.files import InputFile
from forensics.merge import columns, safe_write
from forensics.merge.matching.keys import Cells
from forensics.merge.sheet import Sheet, read_sheet
from forensics.model.source import Problem
from forensics.provenance import head_of

_HEAD_BYTES = 8192
_KEY_CELL = re.compile(
    rb"""(?im)(?:^|[,;\t|\r\xbf\xfe\xff])[ "]*(?:test|session).{0,3}id[ "]*(?:[,;\t|]|\r?$)"""
)
_NAMING = (columns.TEST, columns.SESSION, columns.EVIDENCE, columns.MODEL, "url")
_NO_RUN = "the row names no test, model, address or session, so it is not counted as a run."
_TABLE_NAMES = (".csv", ".tsv")
# Other lists of runs have a test's ID too, such as the study's own audit.csv, and ours of cuts and findings.
_OF_RESULTS = re.compile(
    r"notes|output_chars|truncat(?:ed|ion_note)|hypothesis_match|(?:reported|verified)_.*"
)


@dataclass(frozen=True)
class TypedFile:
    sheet: Sheet
    # By line, a cell for each column.
    cells: dict[int, list[str]]
    # By line, how many cells each ragged row has.
    ragged: dict[int, int]
    # Totals, units and the like.
    other_lines: list[int]

    @property
    def path(self) -> str:
        return self.sheet.path

    @cached_property
    def rows(self) -> dict[int, Cells]:
        """Under our names for the columns."""
        at = columns.positions(self.sheet.names)
        return {line: {name: row[at[name]] for name in at if name} for line, row in self.cells.items()}

    @cached_property
    def placed_rows(self) -> dict[int, Cells]:
        return self.rows | {
            line: {name: "" if cell == UNPLACED else cell for name, cell in self.rows[line].items()}
            for line in self.ragged
        }


@dataclass
class Sorted:
    typed: list[TypedFile]
    others: list[InputFile]
    problems: list[Problem]
    notes: list[Problem]


def sort_files(files: Sequence[InputFile]) -> Sorted:
    found, first_copies = Sorted([], [], [], []), dict[str, str]()
    for file in files:
        is_named_so = file.path.lower().endswith(_TABLE_NAMES)
        if file.is_capture or not (is_named_so or _has_a_header(file.path)):
            found.others.append(file)
            continue
        try:
            sheet = _results_in(file)
        except ForensicsError as error:
            if not is_named_so:
                found.others.append(file)
                continue
            if file.named or _has_a_header(file.path):
                found.problems.append(Problem(file.path, error.message.replace(" with --csv", "")))
            else:
                found.notes.append(Problem(file.path, "has no test_id column, so it is not read."))
            continue
        if sheet is None and is_named_so:
            found.notes.append(
                Problem(file.path, "has none of a results file's columns. To read it, name it.")
            )
        elif sheet is None:
            found.others.append(file)
        elif (first := first_copies.setdefault(file.sha256, file.path)) != file.path:
            found.notes.append(Problem(file.path, f"is a copy of {first}, and is not counted again."))
        else:
            typed = _with_cells(sheet)
            found.typed.append(typed)
            found.notes += [Problem(file.path, _NO_RUN, line) for line in typed.other_lines]
    return found


def short_names(paths: Sequence[str]) -> dict[str, str]:
    """As few of each path's last parts as tell it from the others. Most are called results.csv."""
    parts = {path: Path(path).absolute().parts for path in paths}
    ends = Counter(own[-length:] for own in parts.values() for length in range(1, len(own)))

    def short(own: tuple[str, ...]) -> str:
        return PurePath(*next((own[-n:] for n in range(1, len(own)) if ends[own[-n:]] == 1), own)).as_posix()

    return {path: short(own) for path, own in parts.items()}


def _has_a_header(path: str) -> bool:
    """Far quicker than parsing. Without its zero bytes, UTF-16 reads as ASCII."""
    head = head_of(path, _HEAD_BYTES).replace(b"\0", b"")
    return not head.lstrip().startswith((b"{", b"[")) and bool(_KEY_CELL.search(head))


def _results_in(file: InputFile) -> Sheet | None:
    sheet = read_sheet(file.path, safe_write.read_bytes(Path(file.path)), columns.KEY_COLUMNS)
    # A write-up's table, in Markdown, opens with its separator.
    if sheet is None or (sheet.separator == "|" and not sheet.names[0]):
        return None
    is_named = file.named and file.path.lower().endswith(_TABLE_NAMES)
    return sheet if is_named or any(map(_OF_RESULTS.fullmatch, columns.positions(sheet.names))) else None


def _with_cells(sheet: Sheet) -> TypedFile:
    header, width = sheet.header.values, len(sheet.names)
    # Where files were joined end to end, the header comes again.
    rows = {row.line: cells for row in sheet.rows if any(cells := row.values) and cells != header}
    at = columns.positions(sheet.names)
    others = [line for line, cells in rows.items() if not _names_a_run(cells, at)]
    # Where few rows name a run, the file simply has no such names.
    others = others if 2 * len(others) < len(rows) else []
    for line in others:
        del rows[line]
    odd = {line: len(cells) for line, cells in rows.items() if len(cells) != width}
    if odd:
        shapes = ragged.shapes_of(sheet.names, [cells for line, cells in rows.items() if line not in odd])
        rows |= {line: ragged.placed(rows[line], shapes) for line in odd}
    return TypedFile(sheet, rows, odd, others)


def _names_a_run(cells: Sequence[str], at: Mapping[str, int]) -> bool:
    named = {name: cells[at[name]] for name in _NAMING if at.get(name, len(cells)) < len(cells)}
    return any(map(str.isdigit, named.pop(columns.TEST, ""))) or any(named.values())
