"""Logs rows while `watch` runs: which runs may get a new one, and what became of those that have one."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from forensics.errors import ForensicsError
from forensics.merge import columns, history
from forensics.merge.apply import merge_runs
from forensics.merge.matching import dates
from forensics.merge.matching.owners import owners_of_rows
from forensics.merge.plan import RowPlan
from forensics.merge.request import Request
from forensics.merge.safe_write import read_bytes
from forensics.merge.sheet import read_sheet
from forensics.model.source import Problem
from forensics.study.run import Run


@dataclass
class Logged:
    added: list[RowPlan] = field(default_factory=list)
    # The runs that got no row because they are older than the file's newest.
    old: list[Run] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)


class RowLog:
    def __init__(self, path: Path, store: Path, *, adds_old_runs: bool) -> None:
        self.path, self._store = path, store
        rows = self._rows()
        # When the newest row that the file has now was logged. It was there when the file was last written.
        self._newest: datetime | None = None
        if rows and not adds_old_runs:
            self._newest = dates.newest(rows.values()) or datetime.fromtimestamp(path.stat().st_mtime)
        # By name: each run of this sitting, and whether it began after that row or ended during the sitting.
        self._runs: dict[str, tuple[Run, bool]] = {}
        self._unlogged: set[str] = set()
        self._with_row: set[str] = set()
        self._replaced: set[tuple[str, str, str]] = set()
        self._has_backup = False
        self._stamp = self._seen = self._stamp_now()

    def is_old(self, start: datetime | None) -> bool:
        return bool(self._newest and start and start < self._newest)

    def sessions(self) -> tuple[set[str], set[str]]:
        """The sessions and hashes of the runs that have a row, and of those whose row seems to be gone."""
        rows, beside = self._rows(), history.path_beside(self.path)
        entries = history.decode(beside, read_bytes(beside)) if read_bytes(self.path) else []
        owners = list(map(id, owners_of_rows(rows, entries).entries.values()))
        present = {row.get(name, "") for row in rows.values() for name in (columns.SESSION, columns.EVIDENCE)}
        gone: set[str] = set()
        has_row = set(owners)
        for entry in entries:
            (present if id(entry) in has_row else gone).update(history.identifiers_of_entry(entry))
        return present - {""}, gone - present

    def has_changed(self, *, is_last: bool) -> bool:
        """Whether another program has saved the file, and has finished. True once for each save."""
        seen, self._seen = self._seen, self._stamp_now()
        if self._seen == self._stamp or not (is_last or self._seen == seen):
            return False
        self._stamp = self._seen
        # A save from an older copy loses cells as well as rows.
        self._unlogged |= self._with_row
        return True

    def log(self, runs: Mapping[str, Run], recent: Collection[str]) -> Logged:
        """Also those that could not be written before, as when a spreadsheet held the file open.

        `recent` names the runs that are not from before the file's newest row.
        """
        self._runs |= {name: (run, name in recent) for name, run in runs.items()}
        self._unlogged |= runs.keys()
        names = [name for name in self._runs if name in self._unlogged]
        if not names:
            return Logged()
        try:
            logged = self._merge(names)
        except ForensicsError as error:
            again = "It is tried again after the next run, and on stopping."
            return Logged(problems=[Problem(error.path or "", f"{error.message} {again}")])
        self._unlogged.clear()
        return logged

    def _merge(self, names: list[str]) -> Logged:
        runs = [self._runs[name][0] for name in names]
        gone: set[int] = set()

        def adds(index: int, had_row: bool) -> bool:
            gone.update([index] * (had_row or names[index] in self._with_row))
            return index not in gone and self._runs[names[index]][1]

        merge, problems = merge_runs(self.path, runs, dry_run=False, request=Request(adds=adds))
        self._stamp = self._seen = self._stamp_now()
        if merge.backup and self._has_backup:
            with suppress(OSError):
                Path(merge.backup).unlink()
        self._has_backup |= bool(merge.backup)
        logged = Logged(problems=list(problems))
        for index, (name, run, row) in enumerate(zip(names, runs, merge.rows, strict=True)):
            if row.action != "left":
                self._with_row.add(name)
                logged.added += [row] * (row.action == "appended")
                logged.problems += self._undone(name, row)
            elif not row.reason and index in gone:
                logged.problems.append(self._gone(run))
            elif not row.reason:
                logged.old.append(run)
        return logged

    def _undone(self, name: str, row: RowPlan) -> list[Problem]:
        """A cell that is back at what this sitting replaced now counts as typed, so no merge will mend it."""
        self._replaced.update((name, *cell) for cell in row.replaced.items())
        undone = (each for each in row.disagreements if (name, each.column, each.typed) in self._replaced)
        remedy = "as after a save from a spreadsheet. Empty that cell to have it filled again."
        return [
            Problem(str(self.path), f"{row.run}: {each.column} is back at {each.typed!r}, {remedy}", row.line)
            for each in undone
        ]

    def _gone(self, run: Run) -> Problem:
        session = run.identity.session_id
        choice = f" --session {session}" if session else ""
        command = f'forensics results "{self._store if session else run.path}" --csv "{self.path}"{choice}'
        message = f"the row of {run.title} has gone, as after a save from a spreadsheet."
        return Problem(str(self.path), f"{message} To put it back, close the file and run: {command}")

    def _rows(self) -> dict[int, dict[str, str]]:
        sheet = read_sheet(str(self.path), read_bytes(self.path), columns.KEY_COLUMNS)
        return columns.rows_by_line(sheet) if sheet else {}

    def _stamp_now(self) -> tuple[int, int] | None:
        with suppress(OSError):
            return self.path.stat().st_mtime_ns, self.path.stat().st_size
        return None
