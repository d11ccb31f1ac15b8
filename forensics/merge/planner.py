"""Works out a merge without writing anything: what is filled, appended and left alone."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import timedelta
from pathlib import PurePath
from typing import Literal

from msgspec import structs

from forensics.errors import ForensicsError
from forensics.merge import columns, following, history, refusals
from forensics.merge.columns import DATE, EVIDENCE, FLAGS, KEY, SESSION, TEST, TIMESTAMP
from forensics.merge.conventions import Conventions
from forensics.merge.history import Entry, Written
from forensics.merge.matching.keys import Cells
from forensics.merge.matching.matcher import Candidate, Matches, match_runs, repeated_identifiers
from forensics.merge.matching.owners import entries_of_runs, owners_of_rows
from forensics.merge.matching.scope import Scope
from forensics.merge.plan import Disagreement, Plan, RowPlan
from forensics.merge.request import Request, checked_values
from forensics.merge.saved_outputs import counts
from forensics.merge.saved_outputs.checking import check_rows
from forensics.merge.saved_outputs.flags import RowFlag
from forensics.merge.sheet import Sheet, new_sheet, read_sheet
from forensics.model.source import Problem
from forensics.study.run import Run


def plan_merge(
    path: str, data: bytes, runs: Sequence[Run], request: Request | None = None, entries: Sequence[Entry] = ()
) -> Plan:
    """The merge of `runs` into the file at `path`, whose present content is `data`."""
    sheet = read_sheet(path, data, columns.KEY_COLUMNS) or new_sheet(path, columns.NEW_FILE_COLUMNS)
    return _Planner(sheet, runs, request or Request(), entries).plan()


class _Planner:
    def __init__(self, sheet: Sheet, runs: Sequence[Run], request: Request, entries: Sequence[Entry]) -> None:
        self._sheet, self._runs, self._request = sheet, runs, request
        self._conventions = Conventions(sheet)
        self._at = self._conventions.positions
        self._rows = columns.rows_by_line(sheet)
        self._ragged = {row.line for row in sheet.rows if sheet.is_ragged(row)}
        self._scope = Scope(
            sheet.names, [row for line, row in self._rows.items() if line not in self._ragged]
        )
        self._owners, self._twins = owners_of_rows(self._rows, entries)
        # The runs whose row may be a re-run's.
        self._unsure: set[int] = set()
        self._entries, self._known = entries, entries_of_runs(runs, entries)
        self._given = checked_values(request.given, sheet)
        self._has_tests = any(run.identity.test_id for run in runs) or any(
            r.get(TEST) for r in self._rows.values()
        )
        self._plans: dict[int, RowPlan] = {}
        self._fills: dict[int, Cells] = {}
        self._new_rows: dict[int, Cells] = {}
        # By run: the cells that are the merge's own, and the hashes of its earlier records.
        self._written: dict[int, Written] = {}
        self._earlier: dict[int, tuple[str, ...]] = {}
        self._flags: list[RowFlag] = []

    def plan(self) -> Plan:
        copies = _second_copies(self._runs)
        candidates = {
            index: self._candidate(index) for index in range(len(self._runs)) if index not in copies
        }
        matches = self._matches(candidates)
        for index, candidate in candidates.items():
            self._place(index, candidate, matches)
        merged = self._merged()
        for index, original in copies.items():
            action: Literal["left", "unchanged"] = "left" if self._plans[original].reason else "unchanged"
            self._set(index, action, self._plans[original].line)
        merged, outputs, unjoined = self._with_saved_outputs(merged)
        rows = tuple(self._plans[index] for index in range(len(self._runs)))
        listed = tuple((self._runs[index], hashes) for index, hashes in sorted(self._earlier.items()))
        problems = (*self._problems(rows, matches), *unjoined)
        return Plan(merged, rows, outputs, problems, self._history(merged), listed, tuple(self._flags))

    def _candidate(self, index: int) -> Candidate:
        run = self._runs[index]
        cells = self._conventions.cells_for(run) | {n: v for n, v in self._given.items() if n in KEY}
        is_in_scope = self._request.any_surface or not self._scope.refusal(run)
        return Candidate(run, cells, self._known.get(index), is_in_scope)

    def _matches(self, candidates: Mapping[int, Candidate]) -> Matches:
        line = self._request.row
        if line is None or not candidates:
            return match_runs(self._rows, self._owners, candidates)
        if len(candidates) > 1:
            raise ForensicsError(
                f"--row is for one run, and {len(candidates)} were found. Add --session or --latest."
            )
        if line != "new" and line not in self._rows:
            raise ForensicsError(f"has no row that starts at line {line}. Check --row.", self._sheet.path)
        if line != "new":
            return Matches(rows={0: line})
        # Giving the same command again must not append the run again.
        known = {0: replace(candidates[0], is_in_scope=False)}
        return match_runs(self._rows, self._owners, known)

    def _place(self, index: int, candidate: Candidate, matches: Matches) -> None:
        run, line, rivals = candidate.run, matches.rows.get(index), matches.ambiguous.get(index)
        if line in self._ragged or (rivals and self._ragged.issuperset(rivals)):
            self._leave(index, refusals.RAGGED, line or (rivals and rivals[0]) or None)
        elif line is not None:
            twins = self._twins.get(line, ()) if index in matches.by_history else matches.twins.get(index, ())
            self._fill(index, candidate, line, twins)
        elif rivals:
            self._leave(index, refusals.ambiguous(run, rivals, self._at), rivals[0])
        elif _would_be_junk(candidate, self._has_tests):
            self._leave(index, refusals.NO_TEST)
        elif not candidate.is_in_scope:
            self._set(index, "left", reason=self._scope.refusal(run))
        elif not self._request.adds(index, candidate.entry is not None):
            self._set(index, "left")
        else:
            self._append(index, candidate)

    def _fill(self, index: int, candidate: Candidate, line: int, twins: Sequence[int]) -> None:
        """`twins` are the lines that may as well be the run's row, this one included."""
        run, cells, entry, row = candidate.run, candidate.cells, candidate.entry, self._rows[line]
        development = history.development(run, entry, row.get(EVIDENCE, "").lower())
        if development == "changed" and not self._request.accept_changed:
            self._set(index, "left", line, reason=refusals.changed(run, line))
            return
        ours = {
            name: value for name, value in (entry.written if entry else {}).items() if row.get(name) == value
        }
        lacking = following.lacking_records(run, entry, self._request.inputs)
        is_new = development != "same" or bool(entry and run.transcript and entry.kind == "screenshots")
        updates = following.updates(run, ours, cells, lacking, is_new=is_new)
        stale = {name: ours[name] for name in updates}
        given = {name: value for name, value in self._typed(index).items() if not row[name]}
        found = {name: value for name, value in cells.items() if not row[name] and name not in given}
        found |= updates
        if twins and (found or given):
            self._leave(index, refusals.ambiguous(run, twins, self._at), twins[0])
            return
        self._unsure.update([index] * bool(twins))
        self._fills[line] = found | given
        own = {name: value for name, value in (ours | found).items() if value}
        self._written[index] = Written(own, history.records_of(run) | lacking)
        self._earlier[index] = entry.hashes if entry else tuple(filter(None, [row.get(EVIDENCE)]))
        evidence = {name: value for name, value in cells.items() if name not in (*ours, FLAGS)}
        # A later capture or a review can overturn `edited`. A run that was not compared says nothing of it.
        if run.comparison and FLAGS in row and FLAGS not in ours:
            evidence[FLAGS] = cells.get(FLAGS, "")
        plan = self._filled(run.title, run.path, line, found | given, evidence)
        self._plans[index] = replace(plan, replaced=self._by_heading(stale))

    def _append(self, index: int, candidate: Candidate) -> None:
        # No two rows get one timestamp, so that it tells a row from its re-runs.
        now = self._request.now + timedelta(microseconds=len(self._new_rows))
        logged = {DATE: now.date().isoformat(), TIMESTAMP: now.isoformat(timespec="microseconds")}
        own = {**logged, **self._scope.shared_with(candidate.run), **self._typed(index)}
        found = {name: value for name, value in candidate.cells.items() if name not in own}
        self._written[index] = Written(found, history.records_of(candidate.run))
        self._new_rows[index] = {
            name: v for name, v in {**candidate.cells, **own}.items() if name in self._at
        }
        self._earlier[index] = candidate.entry.hashes if candidate.entry else ()

    def _leave(self, index: int, reason: str, line: int | None = None) -> None:
        """It gets no row, but its cuts are still listed."""
        self._set(index, "left", line, reason=reason)
        self._earlier[index] = ()

    def _set(
        self,
        index: int,
        action: Literal["left", "unchanged"],
        line: int | None = None,
        reason: str | None = None,
    ) -> None:
        self._plans[index] = RowPlan(
            self._runs[index].title, self._runs[index].path, action, line, reason=reason
        )

    def _typed(self, index: int) -> dict[str, str]:
        return self._given | checked_values(self._request.answers.get(index, {}), self._sheet)

    def _merged(self) -> Sheet:
        merged = self._sheet.with_cells({line: self._placed(cells) for line, cells in self._fills.items()})
        merged = merged.with_rows(list(map(self._placed, self._new_rows.values())))
        for (index, cells), row in zip(
            self._new_rows.items(), merged.rows[len(self._sheet.rows) :], strict=True
        ):
            run = self._runs[index]
            self._plans[index] = RowPlan(run.title, run.path, "appended", row.line, self._by_heading(cells))
        return merged

    def _with_saved_outputs(self, merged: Sheet) -> tuple[Sheet, tuple[RowPlan, ...], list[Problem]]:
        if counts.COLUMNS.isdisjoint(self._at) or not self._request.saved_outputs:
            return merged, (), []
        self._rows = {
            line: row for line, row in columns.rows_by_line(merged).items() if line not in self._ragged
        }
        chosen = {self._plans[index].line for index in self._written}
        lines = chosen if self._request.chosen_only else self._rows.keys()
        checked = check_rows(self._request.saved_outputs, merged.names, self._rows)
        self._flags = [flag for flag in checked.flags if flag.line in lines]
        plans, fills = [], {}
        for line in filter(lines.__contains__, checked.cells):
            row, path = self._rows[line], checked.joins.files[line].path
            cells = {name: value for name, value in checked.cells[line].items() if name in row}
            blank = {name: value for name, value in cells.items() if not row[name]}
            fills[line] = self._placed(blank)
            plans.append(self._filled(PurePath(path).name, path, line, blank, cells))
        return (
            merged.with_cells(fills),
            tuple(plans),
            [] if self._request.chosen_only else checked.joins.problems,
        )

    def _filled(self, title: str, path: str, line: int, filled: Cells, evidence: Cells) -> RowPlan:
        row = self._rows[line]
        disagreements = tuple(
            Disagreement(self._sheet.header.value(self._at[name]), row[name], value)
            for name, value in evidence.items()
            if columns.disagrees(name, row[name], value)
        )
        action: Literal["filled", "unchanged"] = "filled" if filled else "unchanged"
        return RowPlan(title, path, action, line, self._by_heading(filled), disagreements)

    def _history(self, merged: Sheet) -> tuple[Entry, ...]:
        """Each entry keeps its place, so that a second merge writes the same bytes."""
        rows = columns.rows_by_line(merged)
        entries: dict[object, Entry] = {id(entry): entry for entry in self._entries}
        for line in self._owners.keys() - self._twins.keys():
            entry = self._owners[line]
            entries[id(entry)] = structs.replace(entry, others=history.other_cells(rows[line]))
        for index, written in self._written.items():
            line, earlier = self._plans[index].line or 0, self._known.get(index)
            if (
                (owner := self._owners.get(line))
                and owner is not earlier
                and owner not in self._known.values()
            ):
                del entries[id(owner)]
            run = self._runs[index]
            entry = history.entry_of(run, self._earlier[index], line, rows[line], written)
            if index in self._unsure:
                entry = structs.replace(entry, others=earlier.others if earlier else None)
            if earlier and not run.transcript and earlier.kind != entry.kind:
                # Its screenshots alone say nothing of the transcript that the row was written from.
                entry = structs.replace(earlier, row=entry.row, written=entry.written, others=entry.others)
            entries[id(earlier) if earlier else (index,)] = entry
        return tuple(entries.values())

    def _problems(self, rows: Sequence[RowPlan], matches: Matches) -> Iterator[Problem]:
        path, sheet = self._sheet.path, self._sheet
        for row in filter(sheet.is_ragged, sheet.rows):
            count = f"{len(row.fields)} cells under a header of {len(sheet.names)}"
            yield Problem(
                path, f"the row has {count}, and was left alone. Check for shifted values.", row.line
            )
        for column, lines in repeated_identifiers(self._rows):
            yield Problem(path, refusals.doubled(lines, f"they have the same {column}"), lines[-1])
        for index, lines in matches.doubles.items():
            message = refusals.doubled([matches.rows[index], *lines], f"each fits {rows[index].path}")
            yield Problem(path, f"{rows[index].run}: {message}", lines[-1])
        yield from (
            Problem(path, f"{row.run} ({row.path}): {row.reason}", row.line) for row in rows if row.reason
        )

    def _placed(self, cells: Cells) -> dict[int, str]:
        return {self._at[name]: value for name, value in cells.items()}

    def _by_heading(self, cells: Cells) -> dict[str, str]:
        return {self._sheet.header.value(at): value for at, value in sorted(self._placed(cells).items())}


def _second_copies(runs: Sequence[Run]) -> dict[int, int]:
    """Pastes and exports that say just what an earlier one does, each with that one's index."""
    first: dict[bytes, int] = {}
    texts = ((index, run) for index, run in enumerate(runs) if history.kind_of(run) == "text")
    return {
        index: original for index, run in texts if (original := first.setdefault(run.digests, index)) != index
    }


def _would_be_junk(candidate: Candidate, has_tests: bool) -> bool:
    """A row needs a key. And among tests, a chat that names none and reports on no fetch is other work."""
    run, cells = candidate.run, candidate.cells
    reports_a_fetch = run.identity.url and (run.report or run.facts.cutpoint_line is not None)
    is_other_work = has_tests and not (run.identity.test_id or TEST in cells or reports_a_fetch)
    return is_other_work or not cells.keys() & {TEST, SESSION, EVIDENCE}
