"""Works out a merge without touching the disk: what is filled, appended and left alone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from forensics.merge.columns import EVIDENCE, KEY_COLUMNS, NEW_FILE_COLUMNS, SESSION, TEST, disagrees
from forensics.merge.conventions import Conventions
from forensics.merge.matching import match_runs
from forensics.merge.sheet import Row, Sheet, new_sheet, read_sheet
from forensics.model.source import Problem
from forensics.study.pairing.manifest import FILE_NAME
from forensics.study.run import Run

_NO_TEST = f"it has no Test ID, so it got no row. If it is a run, give it a test_id in {FILE_NAME}."


@dataclass(frozen=True, slots=True)
class Disagreement:
    """A typed cell that the evidence contradicts. The cell is kept."""

    column: str
    typed: str
    found: str


@dataclass(frozen=True, slots=True)
class RowPlan:
    """What the merge does for one run. `path` is the run's transcript, or else its first screenshot."""

    run: str
    path: str
    action: Literal["filled", "appended", "unchanged", "left"]
    line: int | None = None
    cells: Mapping[str, str] = field(default_factory=dict)
    disagreements: tuple[Disagreement, ...] = ()
    reason: str | None = None


@dataclass(frozen=True, slots=True)
class Plan:
    content: bytes
    rows: tuple[RowPlan, ...]
    problems: tuple[Problem, ...]


def plan_merge(path: str, data: bytes, runs: Sequence[Run]) -> Plan:
    """The merge of `runs` into the file at `path`, whose present content is `data`."""
    sheet = read_sheet(path, data, KEY_COLUMNS) or new_sheet(path, NEW_FILE_COLUMNS)
    conventions = Conventions(sheet)
    at = conventions.positions
    wanted = [conventions.cells_for(run) for run in runs]
    matches = match_runs(sheet, at, wanted, [(run.sha256, *run.hashes) for run in runs])
    has_tests = any(run.identity.test_id for run in runs) or any(
        row.value(at.get(TEST)) for row in sheet.rows
    )
    plans: dict[int, RowPlan] = {}
    fills: dict[int, dict[int, str]] = {}
    new_rows: dict[int, dict[int, str]] = {}
    for index, (run, cells) in enumerate(zip(runs, wanted, strict=True)):
        if row := matches.rows.get(index):
            fills[row.line] = {at[name]: value for name, value in cells.items() if not row.value(at[name])}
            plans[index] = _plan_row(sheet, row, run, fills[row.line], _disagreements(sheet, row, at, cells))
        elif rivals := matches.ambiguous.get(index):
            plans[index] = RowPlan(run.title, run.path, "left", rivals[0].line, reason=_why(sheet, rivals))
        elif _would_be_junk(run, cells, has_tests):
            plans[index] = RowPlan(run.title, run.path, "left", reason=_NO_TEST)
        else:
            new_rows[index] = {at[name]: value for name, value in cells.items()}
    merged = sheet.with_cells(fills).with_rows(list(new_rows.values()))
    for (index, added), row in zip(new_rows.items(), merged.rows[len(sheet.rows) :], strict=True):
        run = runs[index]
        plans[index] = RowPlan(run.title, run.path, "appended", row.line, _by_heading(sheet, added))
    rows = tuple(plans[index] for index in range(len(runs)))
    left = [Problem(path, f"{row.run} ({row.path}): {row.reason}", row.line) for row in rows if row.reason]
    return Plan(merged.to_bytes(), rows, (*_ragged_rows(sheet), *left))


def _would_be_junk(run: Run, cells: Mapping[str, str], has_tests: bool) -> bool:
    """A row needs a key. And among tests, a chat that names none and reports on no fetch is other work."""
    reports_a_fetch = run.identity.url and (run.report or run.facts.cutpoint_line is not None)
    is_other_work = has_tests and not (run.identity.test_id or reports_a_fetch)
    return is_other_work or not cells.keys() & {TEST, SESSION, EVIDENCE}


def _plan_row(
    sheet: Sheet, row: Row, run: Run, filled: Mapping[int, str], disagreements: tuple[Disagreement, ...]
) -> RowPlan:
    cells = _by_heading(sheet, filled)
    return RowPlan(run.title, run.path, "filled" if filled else "unchanged", row.line, cells, disagreements)


def _disagreements(
    sheet: Sheet, row: Row, at: Mapping[str, int], cells: Mapping[str, str]
) -> tuple[Disagreement, ...]:
    return tuple(
        Disagreement(sheet.header.value(at[name]), row.value(at[name]), value)
        for name, value in cells.items()
        if disagrees(name, row.value(at[name]), value)
    )


def _by_heading(sheet: Sheet, cells: Mapping[int, str]) -> dict[str, str]:
    return {sheet.header.value(position): cells[position] for position in sorted(cells)}


def _why(sheet: Sheet, rivals: Sequence[Row]) -> str:
    if all(map(sheet.is_ragged, rivals)):
        return "its row has the wrong number of cells. Mend the row and run again."
    lines = ", ".join(str(row.line) for row in rivals[:8]) + (" and others" if len(rivals) > 8 else "")
    doubt = f"which of lines {lines} is" if len(rivals) > 1 else f"whether line {lines} is"
    return (
        f"cannot tell {doubt} this run's row, so nothing was written for it. "
        "Type its session_id into its row, or merge into a new file and copy the cells across."
    )


def _ragged_rows(sheet: Sheet) -> list[Problem]:
    advice = f"cells under a header of {len(sheet.names)}, and was left alone. Check for shifted values."
    ragged = filter(sheet.is_ragged, sheet.rows)
    return [Problem(sheet.path, f"the row has {len(row.fields)} {advice}", row.line) for row in ragged]
