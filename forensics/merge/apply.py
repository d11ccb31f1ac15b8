"""Carries out a merge: plans against the file as it is now, then swaps it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from forensics.errors import ForensicsError
from forensics.merge import cutpoints, history, safe_write
from forensics.merge.plan import Plan, RowPlan
from forensics.merge.planner import plan_merge
from forensics.merge.request import Request
from forensics.merge.saved_outputs.flags import RowFlag
from forensics.model.source import Problem
from forensics.output import check_suffix
from forensics.provenance import note_written, written_as
from forensics.study.run import Run

_RETRIES = 3


@dataclass(frozen=True, slots=True)
class Merge:
    """What was done, or in a dry run what would be."""

    csv: str
    dry_run: bool
    rows: tuple[RowPlan, ...]
    backup: str | None
    cutpoints_csv: str
    cutpoints_added: int
    # True if there was no such file before.
    is_new: bool = False
    # What saved output files gave to the `verified_*` columns. `run` is the file's name.
    saved_outputs: tuple[RowPlan, ...] = ()
    # Rows whose report disagrees with their saved file, or whose file is missing or another run's.
    row_flags: tuple[RowFlag, ...] = ()


def check_target(path: Path, request: Request | None = None) -> Sequence[str]:
    """The file's columns. Raises now what would stop the merge after all the screenshots were read."""
    if path.name.casefold() == cutpoints.FILE_NAME:
        raise ForensicsError("is the name of the list of cutpoints. Give --csv another name.", path)
    # First, so that a real workbook is called one.
    names = plan_for(path, (), request or Request()).sheet.names
    check_suffix(path, ".csv")
    return names


def plan_for(path: Path, runs: Sequence[Run], request: Request) -> Plan:
    """Against the file as it is now."""
    return _plan(path, safe_write.read_bytes(path), runs, request)


def merge_runs(
    path: Path, runs: Sequence[Run], *, dry_run: bool, request: Request | None = None
) -> tuple[Merge, tuple[Problem, ...]]:
    beside = path.with_name(cutpoints.FILE_NAME)
    with nullcontext() if dry_run else safe_write.locked(path):
        is_new = not path.exists()
        request = replace(request or Request(), now=datetime.now())
        plan, backup = _merge_despite_other_writers(path, runs, request, dry_run)
        problems, added = list(plan.problems), 0
        with _as_problem(problems):
            if plan.history and not dry_run:
                _replace(history.path_beside(path), history.encode(plan.history))
        with _as_problem(problems):
            added = _list_cutpoints(beside, plan, dry_run)
    kept = str(backup) if backup else None
    merge = Merge(str(path), dry_run, plan.rows, kept, str(beside), added, is_new)
    return replace(merge, saved_outputs=plan.saved_outputs, row_flags=plan.flags), tuple(problems)


@contextmanager
def _as_problem(problems: list[Problem]) -> Iterator[None]:
    """Once the rows are written, trouble with the files beside them is no failure of the merge."""
    try:
        yield
    except ForensicsError as error:
        problems.append(Problem(error.path or "", error.message))


def _merge_despite_other_writers(
    path: Path, runs: Sequence[Run], request: Request, dry_run: bool
) -> tuple[Plan, Path | None]:
    """An editor or a logger knows nothing of our lock, so its change is read in and the plan made again."""
    for _ in range(_RETRIES):
        with suppress(safe_write.ChangedMeanwhileError):
            return _merge_once(path, runs, request, dry_run)
    return _merge_once(path, runs, request, dry_run)


def _merge_once(path: Path, runs: Sequence[Run], request: Request, dry_run: bool) -> tuple[Plan, Path | None]:
    old = safe_write.read_bytes(path)
    plan = _plan(path, old, runs, request)
    if dry_run or plan.content == old:
        return plan, None
    return plan, safe_write.swap_file(path, old, plan.content, keep_backup=True)


def _plan(path: Path, data: bytes, runs: Sequence[Run], request: Request) -> Plan:
    # A file that was deleted or emptied starts afresh. Its history will be replaced, so must still be ours.
    beside = history.path_beside(path)
    entries = history.decode(beside, safe_write.read_bytes(beside))
    return plan_merge(str(path), data, runs, request, entries if data else [])


def _list_cutpoints(path: Path, plan: Plan, dry_run: bool) -> int:
    if not plan.listed:
        return 0
    old = safe_write.read_bytes(path)
    earlier = {each: run.sha256 for run, hashes in plan.listed for each in hashes}
    runs = [run for run, _ in plan.listed]
    new, added = cutpoints.plan_cutpoints(str(path), old, runs, earlier, written_as(path))
    if new != old and not dry_run:
        safe_write.swap_file(path, old, new, keep_backup=False)
        with suppress(OSError):  # Its rows then count as a person's, and stay.
            note_written(path, added)
    return len(added)


def _replace(path: Path, new: bytes) -> None:
    if (old := safe_write.read_bytes(path)) != new:
        safe_write.swap_file(path, old, new, keep_backup=False)
