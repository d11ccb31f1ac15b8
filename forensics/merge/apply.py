"""Carries out a merge: plans against the file as it is now, then swaps it."""

from collections.abc import Sequence
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from pathlib import Path

from forensics.errors import ForensicsError
from forensics.merge import cutpoints, safe_write
from forensics.merge.plan import Plan, RowPlan, plan_merge
from forensics.model.source import Problem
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


def check_target(path: Path) -> None:
    """Raises now what would otherwise stop the merge after all the screenshots were read."""
    if path.name.casefold() == cutpoints.FILE_NAME:
        raise ForensicsError("is the name of the list of cutpoints. Give --csv another name.", path)
    plan_merge(str(path), safe_write.read_bytes(path), ())


def merge_runs(path: Path, runs: Sequence[Run], *, dry_run: bool) -> tuple[Merge, tuple[Problem, ...]]:
    beside = path.with_name(cutpoints.FILE_NAME)
    with nullcontext() if dry_run else safe_write.locked(path):
        plan, backup = _merge_despite_other_writers(path, runs, dry_run)
        problems, added = plan.problems, 0
        try:
            added = _list_cutpoints(beside, runs, dry_run)
        except ForensicsError as error:
            problems += (Problem(str(beside), error.message),)
    return Merge(str(path), dry_run, plan.rows, str(backup) if backup else None, str(beside), added), problems


def _merge_despite_other_writers(path: Path, runs: Sequence[Run], dry_run: bool) -> tuple[Plan, Path | None]:
    """An editor or a logger knows nothing of our lock, so its change is read in and the plan made again."""
    for _ in range(_RETRIES):
        with suppress(safe_write.ChangedMeanwhileError):
            return _merge_once(path, runs, dry_run)
    return _merge_once(path, runs, dry_run)


def _merge_once(path: Path, runs: Sequence[Run], dry_run: bool) -> tuple[Plan, Path | None]:
    old = safe_write.read_bytes(path)
    plan = plan_merge(str(path), old, runs)
    if dry_run or plan.content == old:
        return plan, None
    return plan, safe_write.replace_file(path, old, plan.content, keep_backup=True)


def _list_cutpoints(path: Path, runs: Sequence[Run], dry_run: bool) -> int:
    old = safe_write.read_bytes(path)
    new, added = cutpoints.plan_cutpoints(str(path), old, runs)
    if new != old and not dry_run:
        safe_write.replace_file(path, old, new, keep_backup=False)
    return added
