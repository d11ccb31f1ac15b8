"""Decides which typed row each run is, as a merge into each file would."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import takewhile
from pathlib import Path

from forensics.dataset.typed_files import TypedFile
from forensics.errors import ForensicsError
from forensics.merge import history, safe_write
from forensics.merge.columns import EVIDENCE, SESSION
from forensics.merge.plan import RowPlan
from forensics.merge.planner import plan_merge
from forensics.study.run import Run


@dataclass
class RunsOfRows:
    # By a file's path and a row's line: the run's index, and how the two compare.
    joined: dict[tuple[str, int], tuple[int, RowPlan]] = field(default_factory=dict)
    # By the run's index, the file and line of each row that may be its own.
    in_doubt: dict[int, list[tuple[str, RowPlan]]] = field(default_factory=dict)


def join_runs(files: Sequence[TypedFile], runs: Sequence[Run]) -> RunsOfRows:
    """Many files have the same tests and models. The one that names the run wins, then the nearest."""
    offers: defaultdict[int, list[tuple[tuple[bool, int], str, RowPlan]]] = defaultdict(list)
    for file in files if runs else ():
        entries = _history_of(file)
        known = {each for entry in entries for each in history.identifiers_of_entry(entry)}
        plans = plan_merge(file.path, file.sheet.to_bytes(), runs, entries=entries).rows
        for index, (run, plan) in enumerate(zip(runs, plans, strict=True)):
            if plan.action != "appended" and (row := file.rows.get(plan.line or 0)):
                names = {run.identity.session_id, run.sha256, *run.hashes} - {None}
                is_named = not names.isdisjoint({row.get(SESSION), row.get(EVIDENCE)}) or bool(names & known)
                offers[index].append(((is_named, shared_depth(file.path, run.path)), file.path, plan))
    found = RunsOfRows()
    for index, some in offers.items():
        best = max(rank for rank, _, _ in some)
        (path, plan), *rivals = closest = [(path, plan) for rank, path, plan in some if rank == best]
        if plan.action == "left" or (rivals and not best[0]):
            found.in_doubt[index] = closest
        else:
            found.joined.setdefault((path, plan.line or 0), (index, plan))
    return found


def shared_depth(one: str, other: str) -> int:
    """How many folders two files have in common, from the root."""
    pairs = zip(_folders(one), _folders(other), strict=False)
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], pairs))


@lru_cache(maxsize=256)
def _folders(path: str) -> tuple[str, ...]:
    return Path(path).resolve().parent.parts


def _history_of(file: TypedFile) -> list[history.Entry]:
    """A damaged one is for a merge to complain of. Without it, rows are still known by their cells."""
    beside = history.path_beside(Path(file.path))
    with suppress(ForensicsError):
        return history.decode(beside, safe_write.read_bytes(beside))
    return []
