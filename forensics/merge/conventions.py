"""Learns from a file's own rows how its author writes things, so that new cells look the same."""

from collections import Counter, defaultdict
from collections.abc import Callable
from typing import get_args

from forensics.merge.columns import LEVEL, MODEL, NOTE, SURFACE, TEST, VERDICT, cells_of, positions
from forensics.merge.sheet import Sheet
from forensics.model.change import Verdict
from forensics.study.facts.truncation_note import claims_in_note
from forensics.study.names import fold, level_name, split_label
from forensics.study.run import Run
from forensics.study.self_report.quoted import Completeness

_SELF_REPORTED = ("output_chars", "tokens_est", "truncated")
# A researcher may have a column of this name for a judgement, in other words than these.
_OUR_WORDS = {"completeness": get_args(Completeness), VERDICT: get_args(Verdict)}
_SAME_THING: dict[str, Callable[[str], object]] = {
    TEST: fold,
    SURFACE: fold,
    MODEL: lambda label: tuple(map(fold, split_label(label))),
    LEVEL: level_name,
}


class Conventions:
    def __init__(self, sheet: Sheet) -> None:
        self.positions = positions(sheet.names)
        self._sheet = sheet
        self._rows = [row for row in sheet.rows if not sheet.is_ragged(row)]
        self._spellings = {column: self._commonest_spellings(column) for column in _SAME_THING}
        self._folds_level_into_model = LEVEL not in self.positions and any(
            split_label(label)[1] for label in self._spellings[MODEL].values()
        )
        # Raw tracks keep the agent's figures in `*_reported_*` columns, and list the tools that ran.
        # A file that we made has those columns without an app's name, and fills both kinds.
        reported, plain = len(self._typed("reported_truncated")), len(self._typed("truncated"))
        has_raw_columns = "reported_truncated" in self.positions and "reported_truncated" not in sheet.names
        self._is_raw_track = has_raw_columns and reported > plain
        self._may_be_raw_track = has_raw_columns and not plain
        verdicts = set(map(fold, self._typed("truncated")))
        self._has_four_verdicts = "truncation_note" in sheet.names or bool(verdicts & {"mixed", "implicit"})
        self._judgements = [
            column
            for column, words in _OUR_WORDS.items()
            if (typed := self._typed(column)) and set(map(fold, words)).isdisjoint(map(fold, typed))
        ]
        chains = self._typed("tools_used")
        self._joins_tools_by_comma = any("," in c for c in chains) and not any("->" in c for c in chains)

    def cells_for(self, run: Run) -> dict[str, str]:
        """`run`'s values for the columns that this file has, as they would be stored."""
        cells = cells_of(run)
        if self._folds_level_into_model and MODEL in cells and LEVEL in cells:
            cells[MODEL] = f"{cells[MODEL]} {cells[LEVEL]}"
        for column, same_thing in _SAME_THING.items():
            if column in cells:
                cells[column] = self._spellings[column].get(same_thing(cells[column]), cells[column])
        is_raw = self._is_raw_track or (self._may_be_raw_track and bool(run.report and run.report.file))
        if "truncated" in cells and (is_raw or not self._has_four_verdicts):
            cells["truncated"] = {"mixed": "yes", "implicit": ""}.get(cells["truncated"], cells["truncated"])
        if is_raw:
            moved = {f"reported_{column}": cells.pop(column, "") for column in _SELF_REPORTED}
            cells = moved | {f"reported_{NOTE}": claims_in_note(cells.get(NOTE))} | cells
        else:
            cells.pop("tools_used", None)
        for column in self._judgements:
            cells.pop(column, None)
        if "tools_used" in cells and self._joins_tools_by_comma:
            cells["tools_used"] = cells["tools_used"].replace(" -> ", ", ")
        stored = {name: self._sheet.stored(value) for name, value in cells.items() if name in self.positions}
        return {name: value for name, value in stored.items() if value}

    def _typed(self, column: str) -> list[str]:
        position = self.positions.get(column)
        return [value for row in self._rows if (value := row.value(position))]

    def _commonest_spellings(self, column: str) -> dict[object, str]:
        counts: defaultdict[object, Counter[str]] = defaultdict(Counter)
        # From the bottom, so that the later spelling wins a tie.
        for value in reversed(self._typed(column)):
            counts[_SAME_THING[column](value)][value] += 1
        return {thing: spellings.most_common(1)[0][0] for thing, spellings in counts.items()}
