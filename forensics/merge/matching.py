"""Decides which row, if any, is each run's. A doubtful match is no match."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from forensics.merge.columns import EVIDENCE, LEVEL, MODEL, NOTE, SESSION, TEST
from forensics.merge.sheet import Row, Sheet
from forensics.study.facts.truncation_note import is_generated_note
from forensics.study.names import fold, level_name, split_label

Cells = Mapping[str, str]
# A row that agrees with a run on one of these, and on all else, is that run's and no other's.
_TELLING = (NOTE, "cutpoint_line", "tokens_removed")


class _Key(NamedTuple):
    test: str
    model: str
    level: str


@dataclass
class Matches:
    """Runs by their index. One that is in neither mapping has no row yet."""

    rows: dict[int, Row] = field(default_factory=dict)
    ambiguous: dict[int, list[Row]] = field(default_factory=dict)


def match_runs(
    sheet: Sheet, positions: Mapping[str, int], runs: Sequence[Cells], hashes: Sequence[Collection[str]]
) -> Matches:
    """`runs` are each run's cells, and `hashes` those of each run's files."""
    matcher = _Matcher(sheet, positions, runs)
    matcher.by_identifier(SESSION, [[cells.get(SESSION, "")] for cells in runs])
    matcher.by_identifier(EVIDENCE, hashes)
    matcher.by_key()
    return matcher.matches


def _key(cells: Cells) -> _Key:
    model, level_in_label = split_label(cells.get(MODEL))
    return _Key(fold(cells.get(TEST)), fold(model), fold(level_name(cells.get(LEVEL)) or level_in_label))


class _Matcher:
    def __init__(self, sheet: Sheet, positions: Mapping[str, int], runs: Sequence[Cells]) -> None:
        self.matches = Matches()
        self._sheet, self._positions = sheet, positions
        self._runs = dict(enumerate(runs))
        self._rows = {row.line: row for row in sheet.rows if not row.is_blank}
        self._cells = {
            line: {name: row.value(at) for name, at in positions.items()} for line, row in self._rows.items()
        }
        self._keys = {line: _key(cells) for line, cells in self._cells.items()}
        self._free = set(self._rows)

    def by_identifier(self, column: str, identifiers: Sequence[Collection[str]]) -> None:
        lines_by_value: defaultdict[str, list[int]] = defaultdict(list)
        for line in sorted(self._free):
            lines_by_value[fold(self._cells[line].get(column))].append(line)
        for index in list(self._runs):
            values = filter(None, set(map(fold, identifiers[index])))
            lines = sorted(line for value in values for line in lines_by_value[value])
            if len(lines) == 1 and lines[0] in self._free:
                self._take(index, lines[0])
            elif lines:
                self._free -= set(lines)
                self._give_up(index, lines)

    def by_key(self) -> None:
        lines_by_test: defaultdict[str, list[int]] = defaultdict(list)
        for line in sorted(self._free):
            lines_by_test[self._keys[line].test].append(line)
        keys = {index: _key(cells) for index, cells in self._runs.items()}
        possible = {
            index: [line for line in lines_by_test[key.test] if self._could_be(index, key, line)]
            for index, key in keys.items()
        }
        self._take_rows_already_written(possible, keys)
        possible = {index: [line for line in possible[index] if line in self._free] for index in self._runs}
        rivals = Counter(line for lines in possible.values() for line in lines)
        for index, lines in possible.items():
            if len(lines) == 1 and rivals[lines[0]] == 1 and self._is_sure(index, keys[index], lines[0]):
                self._take(index, lines[0])
            elif lines:
                self._give_up(index, lines)

    def _take_rows_already_written(self, possible: Mapping[int, list[int]], keys: Mapping[int, _Key]) -> None:
        """Re-runs share a key. Those that an earlier merge wrote are known by their values."""
        runs_with_key = Counter(keys.values())
        rows_with_key = Counter(self._keys[line] for line in self._free)
        # The fullest first, so that a run with few values cannot take the row of one with more.
        for index in sorted(possible, key=lambda index: -len(self._runs[index])):
            cells, key = self._runs[index], keys[index]
            if not any(name in cells for name in _TELLING) and rows_with_key[key] < runs_with_key[key]:
                continue
            for line in possible[index]:
                if line in self._free and self._keys[line] == key and self._holds(line, cells):
                    self._take(index, line)
                    break

    def _holds(self, line: int, cells: Cells) -> bool:
        row = self._cells[line]
        return all(row[name] == value for name, value in cells.items() if name not in (TEST, MODEL, LEVEL))

    def _could_be(self, index: int, key: _Key, line: int) -> bool:
        row, row_key, cells = self._cells[line], self._keys[line], self._runs[index]
        # Equal identifiers were matched before, so two that are both given differ.
        if any(row.get(name) and cells.get(name) for name in (SESSION, EVIDENCE)):
            return False
        level_is_open = not key.level or (not row_key.level and LEVEL not in self._positions)
        return key.model in ("", row_key.model) and (level_is_open or key.level == row_key.level)

    def _is_sure(self, index: int, key: _Key, line: int) -> bool:
        row_key, note = self._keys[line], self._cells[line].get(NOTE, "")
        if is_generated_note(note) and note != self._runs[index].get(NOTE):
            return False  # An earlier merge wrote this row for another run with the same key.
        same_level = key.level == row_key.level or LEVEL not in self._positions
        return bool(key.test) and key.model == row_key.model and same_level

    def _take(self, index: int, line: int) -> None:
        self._free.discard(line)
        if self._sheet.is_ragged(self._rows[line]):
            self._give_up(index, [line])
        else:
            self.matches.rows[index] = self._rows[line]
            del self._runs[index]

    def _give_up(self, index: int, lines: Sequence[int]) -> None:
        self.matches.ambiguous[index] = [self._rows[line] for line in lines]
        del self._runs[index]
