"""Finds the rows and the runs that the history is about. Since then, rows may have been sorted or retyped."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from forensics.merge import history
from forensics.merge.columns import EVIDENCE, KEY, SESSION, TEST, TIMESTAMP
from forensics.merge.history import Entry
from forensics.merge.matching.keys import Cells, key_of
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


def owners_of_rows(rows: Mapping[int, Cells], entries: Sequence[Entry]) -> dict[int, Entry]:
    """By the row's line. An entry whose row is gone, or cannot be told from another, owns none."""
    by_test: defaultdict[str, dict[int, Cells]] = defaultdict(dict)
    for line, row in rows.items():
        by_test[fold(row.get(TEST))][line] = row
    owners: dict[int, Entry] = {}
    # The fullest first, so that an entry with few cells cannot take the row of one with more.
    for entry in sorted(entries, key=lambda entry: -len(entry.row)):
        free = by_test[fold(entry.row.get(TEST))]
        if (own := _line_of(entry, free)) is not None:
            owners[own] = entry
            del free[own]
    return owners


def _line_of(entry: Entry, rows: Mapping[int, Cells]) -> int | None:
    for name in (SESSION, EVIDENCE, TIMESTAMP):
        lines = [line for line, row in rows.items() if row.get(name) and row[name] == entry.row.get(name)]
        if len(lines) == 1:
            return lines[0]
    key = key_of(entry.row)
    facts = {name: value for name, value in entry.row.items() if name not in (*KEY, TIMESTAMP)}
    holding = [
        line
        for line, row in rows.items()
        if key_of(row) == key and all(row.get(name, value) == value for name, value in facts.items())
    ]
    if entry.line in holding:
        return entry.line
    return holding[0] if facts and len(holding) == 1 else None
