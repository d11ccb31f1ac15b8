"""Decides which row, if any, is each run's. A doubtful match is no match."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from forensics.merge import history
from forensics.merge.columns import (
    ADDED_COLUMNS,
    CHARS,
    EVIDENCE,
    KEY,
    LEVEL,
    NOTE,
    SESSION,
    SURFACE,
    disagrees,
)
from forensics.merge.history import Entry
from forensics.merge.matching import dates
from forensics.merge.matching.keys import Cells, Key, key_of
from forensics.study.facts.truncation_note import is_generated_note
from forensics.study.names import fold
from forensics.study.run import Run

# A row that agrees with a run on one of these, and on all else, is that run's and no other's.
_TELLING = (NOTE, "cutpoint_line", "tokens_removed")
# Ignored in matching by values: another release, or saving the record again, can change these.
_UNSTEADY = frozenset({*KEY, EVIDENCE, "truncated", "reported_truncated", "tools_used", "artifact_path"})


@dataclass(frozen=True, slots=True)
class Candidate:
    """A run that is to be matched, with its cells as the file would hold them."""

    run: Run
    cells: Cells
    entry: Entry | None
    # False for a run from elsewhere, which only an identifier or the history may tie to a row.
    is_in_scope: bool


@dataclass
class Matches:
    """Lines by the run's index. A run that is in neither `rows` nor `ambiguous` has no row yet."""

    rows: dict[int, int] = field(default_factory=dict)
    ambiguous: dict[int, list[int]] = field(default_factory=dict)
    # Further rows that seem to be of the same run.
    doubles: dict[int, list[int]] = field(default_factory=dict)
    # The runs that only the history ties to their row.
    by_history: set[int] = field(default_factory=set)
    # For a run matched only by its values: all the rows that have those values, if they differ otherwise.
    twins: dict[int, list[int]] = field(default_factory=dict)


def match_runs(
    rows: Mapping[int, Cells], owners: Mapping[int, Entry], runs: Mapping[int, Candidate]
) -> Matches:
    """`rows` and `owners` are by line."""
    matcher = _Matcher(rows, owners, runs)
    matcher.by_identifier(SESSION, {index: [each.cells.get(SESSION, "")] for index, each in runs.items()})
    matcher.by_identifier(
        EVIDENCE, {index: (each.run.sha256, *each.run.hashes) for index, each in runs.items()}
    )
    matcher.by_history()
    matcher.by_key()
    matcher.find_doubles()
    return matcher.matches


def repeated_identifiers(rows: Mapping[int, Cells]) -> Iterator[tuple[str, list[int]]]:
    """The lines of each set of rows that share a session or a hash, with that column."""
    groups: dict[tuple[int, ...], str] = {}
    for column in (SESSION, EVIDENCE):
        for value, lines in _lines_by_value(rows, column).items():
            # A word such as `unknown` identifies nothing.
            if len(lines) > 1 and any(map(str.isdigit, value)):
                groups.setdefault(tuple(lines), column)
    return ((column, list(lines)) for lines, column in groups.items())


def _lines_by_value(rows: Mapping[int, Cells], column: str) -> dict[str, list[int]]:
    lines: dict[str, list[int]] = {}
    for line, row in rows.items():
        if value := fold(row.get(column)):
            lines.setdefault(value, []).append(line)
    return lines


class _Matcher:
    def __init__(
        self, rows: Mapping[int, Cells], owners: Mapping[int, Entry], runs: Mapping[int, Candidate]
    ) -> None:
        self.matches = Matches()
        self._rows, self._owners, self._runs = rows, owners, runs
        self._waiting = dict(runs)
        self._free = set(rows)
        self._keys = {line: key_of(cells) for line, cells in rows.items()}
        self._lines_by_test: defaultdict[str, list[int]] = defaultdict(list)
        for line, key in self._keys.items():
            self._lines_by_test[key.test].append(line)

    def by_identifier(self, column: str, identifiers: Mapping[int, Collection[str]]) -> None:
        by_value = _lines_by_value({line: self._rows[line] for line in self._free}, column)
        for index in list(self._waiting):
            lines = sorted(
                line for value in set(map(fold, identifiers[index])) for line in by_value.get(value, ())
            )
            if len(lines) == 1 and lines[0] in self._free:
                self._take(index, lines[0])
            elif lines:
                self._free -= set(lines)
                self._give_up(index, lines)

    def by_history(self) -> None:
        lines = {id(entry): line for line, entry in self._owners.items()}
        for index, candidate in list(self._waiting.items()):
            if (line := lines.get(id(candidate.entry))) is not None and line in self._free:
                self._take(index, line)
                self.matches.by_history.add(index)

    def by_key(self) -> None:
        self._waiting = {index: each for index, each in self._waiting.items() if each.is_in_scope}
        self._take_rows_already_written()
        possible = {index: self._possible(each) for index, each in self._waiting.items()}
        rivals = Counter(line for lines in possible.values() for line in lines)
        for index, lines in possible.items():
            if len(lines) == 1 and rivals[lines[0]] == 1 and self._is_sure(self._runs[index], lines[0]):
                self._take(index, lines[0])
            elif lines:
                self._give_up(index, lines)

    def find_doubles(self) -> None:
        """Finds second rows of a matched run, as when a logger appends it again after a merge."""
        for index in self.matches.rows:
            candidate = self._runs[index]
            if lines := [line for line in self._possible(candidate) if self._repeats(candidate, line)]:
                self.matches.doubles[index] = lines

    def _take_rows_already_written(self) -> None:
        """Re-runs share a key. Those that a merge wrote are known by their values, even with no history."""
        runs_with_key = Counter(key_of(each.cells) for each in self._waiting.values())
        rows_with_key = Counter(self._keys[line] for line in self._free)
        # The fullest first, so that a run with few values cannot take the row of one with more.
        for index, candidate in sorted(self._waiting.items(), key=lambda pair: -len(pair[1].cells)):
            cells, key = candidate.cells, key_of(candidate.cells)
            if not any(name in cells for name in _TELLING) and rows_with_key[key] < runs_with_key[key]:
                continue
            # A paste has another hash each time that it is saved.
            possible = self._possible(candidate, any_hash=history.kind_of(candidate.run) == "text")
            lines = [line for line in possible if self._keys[line] == key and _holds(self._rows[line], cells)]
            if lines:
                self._take(index, lines[0])
                rivals = next((each for each in self.matches.twins.values() if lines[0] in each), lines)
                if any(self._rows[line] != self._rows[lines[0]] for line in rivals):
                    self.matches.twins[index] = rivals

    def _possible(self, candidate: Candidate, *, any_hash: bool = False) -> list[int]:
        key = key_of(candidate.cells)
        identifiers = (SESSION,) if any_hash else (SESSION, EVIDENCE)
        return [
            line
            for line in self._lines_by_test[key.test]
            if line in self._free and self._could_be(candidate, key, line)
            # Equal identifiers were matched before, so two that are both given differ.
            if not any(self._rows[line].get(name) and candidate.cells.get(name) for name in identifiers)
        ]

    def _could_be(self, candidate: Candidate, key: Key, line: int) -> bool:
        row, row_key, owner = self._rows[line], self._keys[line], self._owners.get(line)
        level_is_open = not key.level or (not row_key.level and LEVEL not in row)
        surfaces = {fold(row.get(SURFACE)), fold(candidate.cells.get(SURFACE))} - {""}
        return (
            key.model in ("", row_key.model)
            and (level_is_open or key.level == row_key.level)
            and len(surfaces) < 2
            and not (owner and owner.kind == history.kind_of(candidate.run) != "screenshots")
            and not dates.is_before(row, candidate.run)
        )

    def _is_sure(self, candidate: Candidate, line: int) -> bool:
        row, key, row_key = self._rows[line], key_of(candidate.cells), self._keys[line]
        if _has_note_of_another(row, candidate) or dates.is_in_doubt(row, candidate.run):
            return False
        return (
            bool(key.test) and key.model == row_key.model and (key.level == row_key.level or LEVEL not in row)
        )

    def _repeats(self, candidate: Candidate, line: int) -> bool:
        row, cells = self._rows[line], candidate.cells
        chars = next((name for name in (CHARS, f"reported_{CHARS}") if row.get(name) and name in cells), None)
        if self._keys[line] != key_of(cells) or _has_note_of_another(row, candidate):
            return False
        if chars:
            return not disagrees(chars, row[chars], cells[chars])
        return dates.is_before(row, candidate.run) is False

    def _take(self, index: int, line: int) -> None:
        self._free.discard(line)
        self.matches.rows[index] = line
        del self._waiting[index]

    def _give_up(self, index: int, lines: Sequence[int]) -> None:
        self.matches.ambiguous[index] = list(lines)
        del self._waiting[index]


def _holds(row: Cells, cells: Cells) -> bool:
    return all(
        row[name] == value or (name in ADDED_COLUMNS and not row[name])
        for name, value in cells.items()
        if name not in _UNSTEADY
    )


def _has_note_of_another(row: Cells, candidate: Candidate) -> bool:
    """True if an earlier merge wrote this row for another run with the same key."""
    own = (candidate.cells.get(NOTE), candidate.entry and candidate.entry.written.get(NOTE))
    return is_generated_note(row.get(NOTE, "")) and row[NOTE] not in own
