"""Finds the rows and the runs that the history is about. Since then, rows may have been sorted or retyped."""

import sys
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from forensics.merge import history
from forensics.merge.columns import EVIDENCE, KEY, SESSION, TEST, TIMESTAMP
from forensics.merge.history import Entry
from forensics.merge.matching.keys import Cells, Key, key_of
from forensics.study.names import fold
from forensics.study.run import Run


def entries_of_runs(runs: Sequence[Run], entries: Sequence[Entry]) -> dict[int, Entry]:
    """By the run's index. No entry is given to two runs."""
    place_of = {
        each: place for place, entry in enumerate(entries) for each in history.identifiers_of_entry(entry)
    }
    places: dict[int, int] = {}
    for of_each_run in zip(*map(history.identifiers_of_run, runs), strict=True):
        for index, identifiers in enumerate(of_each_run):
            free = {place_of[each] for each in identifiers if each in place_of}.difference(places.values())
            if free and index not in places:
                places[index] = max(free)
    return {index: entries[place] for index, place in places.items()}


class Owners(NamedTuple):
    """Both are by a row's line."""

    entries: dict[int, Entry]
    # For a row whose entry fits other rows equally well: the lines of all of them.
    twins: dict[int, list[int]]


class _Fit(NamedTuple):
    # How many of the row's other cells are not as the entry remembers them.
    changes: int
    # The fullest entry goes first, so that one with few cells cannot take the row of one with more.
    fewness: int
    has_moved: bool
    entry: int
    line: int


def owners_of_rows(rows: Mapping[int, Cells], entries: Sequence[Entry]) -> Owners:
    """An entry whose row is gone owns none. A line number alone is no proof, since rows get sorted."""
    by_test: defaultdict[str, dict[int, Cells]] = defaultdict(dict)
    for line, row in rows.items():
        by_test[fold(row.get(TEST))][line] = row
    owners = Owners({}, {})
    waiting: defaultdict[str, list[Entry]] = defaultdict(list)
    for entry in sorted(entries, key=lambda entry: -len(entry.row)):
        test = fold(entry.row.get(TEST))
        if (named := _identified_line(entry, by_test[test])) is None:
            waiting[test].append(entry)
        else:
            owners.entries[named] = entry
            del by_test[test][named]
    for test, some in waiting.items():
        _share_out(by_test[test], some, owners)
    return owners


def _identified_line(entry: Entry, rows: Mapping[int, Cells]) -> int | None:
    for name in (SESSION, EVIDENCE, TIMESTAMP):
        lines = [line for line, row in rows.items() if row.get(name) and row[name] == entry.row.get(name)]
        if len(lines) == 1:
            return lines[0]
    return None


def _share_out(rows: Mapping[int, Cells], entries: Sequence[Entry], owners: Owners) -> None:
    """The closest pairs of an entry and a row go first. A pair is in doubt if another was as close."""
    keys = {line: key_of(row) for line, row in rows.items()}
    others = {line: history.other_cells(row) for line, row in rows.items()}
    fits = [
        _Fit(_changes(entry, others[line]), -len(entry.row), line != entry.line, place, line)
        for place, entry in enumerate(entries)
        for line in _holding(entry, rows, keys)
    ]
    fits.sort(key=lambda fit: (fit.fewness, *fit))
    while fits:
        best = fits[0]
        ties = [
            fit for fit in fits if fit[:2] == best[:2] and (fit.entry == best.entry or fit.line == best.line)
        ]
        rivals = {fit.entry for fit in ties} - {best.entry}
        lines = {fit.line for fit in ties} | {fit.line for fit in fits if fit.entry in rivals}
        lines.update(*(each for each in owners.twins.values() if best.line in each))
        owners.entries[best.line] = entries[best.entry]
        if any(rows[line] != rows[best.line] for line in lines):
            owners.twins[best.line] = sorted(lines)
        fits = [fit for fit in fits if fit.entry != best.entry and fit.line != best.line]


def _holding(entry: Entry, rows: Mapping[int, Cells], keys: Mapping[int, Key]) -> list[int]:
    """The rows that have the entry's key and facts. With no facts, a key is enough only at the same line."""
    key = key_of(entry.row)
    facts = {name: value for name, value in entry.row.items() if name not in (*KEY, TIMESTAMP)}
    lines = [
        line
        for line, row in rows.items()
        if keys[line] == key and all(row.get(name, value) == value for name, value in facts.items())
    ]
    is_known = facts or entry.line in lines
    return [line for line in lines if is_known or entry.others == history.other_cells(rows[line])]


def _changes(entry: Entry, others: Cells) -> int:
    if entry.others is None:
        return sys.maxsize
    return len({name for name, _ in entry.others.items() ^ others.items()})
