"""The list of all runs, which every figure of a page leads to."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

from forensics.dataset.frame import order_of, reported
from forensics.dataset.model import Cutpoint, Dataset, StudyRow
from forensics.dataset.tables.measures import edit_mark, line_of
from forensics.dataset.tables.table import CLAIMED, EDITED, Cell, Table, Value, table_of
from forensics.dataset.typed_files import short_names
from forensics.merge.columns import CHARS, DATE, FLAGS, VERDICT, whole_number
from forensics.report.run_names import PATHS, REACHED_THE_END, RUN_VERDICTS
from forensics.study.names import FLAG_NAMES, level_rank

SEPARATOR = "; "
# A rollout's name is known by its time.
_UUID = re.compile(r"(?<=\d)-[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}\.jsonl")
_FILTERED = (
    "Platform",
    "Test",
    "Model",
    "Level",
    "Route",
    "Truncated",
    "Cache miss",
    "Failures",
    "Flags",
    "Verdict",
)
_NAMES = {
    str(name): words for name, words in (*PATHS.items(), *RUN_VERDICTS.items(), *FLAG_NAMES.items()) if name
}
_NOTE = (
    "Truncated and Output chars are as the agent reported them. “Claimed” is only the agent's word, "
    "“typed” is a person's note, and “edited” marks a figure that the screenshots show otherwise. "
    "An empty cell is not recorded. Under Failures and Flags, it means that none was found."
)
# What orders a column, where the alphabet would not.
_RANKS: dict[str, Callable[[str], int]] = {
    "Level": level_rank,
    "Verdict": lambda text: next(
        (at for at, name in enumerate(RUN_VERDICTS.values()) if text.startswith(name)), 9
    ),
}


@dataclass(frozen=True)
class RunList:
    table: Table
    # Parts a cell into the values that a filter offers. "Edited" must find "Edited, reviewed" too.
    between_values: ClassVar[str] = f"{SEPARATOR}|, (?=reviewed$)"

    @property
    def filters(self) -> dict[int, list[str]]:
        """By the column's place, the values to choose from. An empty one stands for empty cells."""
        filters = {}
        for at, heading in enumerate(self.table.headings):
            values = {
                value for line in self.table.lines for value in re.split(self.between_values, line[at].plain)
            }
            if heading in _FILTERED:
                filters[at] = sorted(values, key=order_of(heading.lower()))
        return filters

    @staticmethod
    def sort_key(heading: str, cell: Cell) -> object:
        """None where the cell's own text serves."""
        if isinstance(cell.value, int):
            return cell.value
        return _RANKS[heading](cell.text) if heading in _RANKS and cell.value else None


def run_list(dataset: Dataset, reviewed: frozenset[int] = frozenset()) -> RunList:
    """`reviewed` are the rows in whose verdict a person had a say."""
    cutpoints: defaultdict[int, list[Cutpoint]] = defaultdict(list)
    for cut in dataset.cutpoints:
        cutpoints[cut.row].append(cut)
    has_several = len({row.platform for row in dataset.rows}) > 1
    names = short_names([row.source.path for row in dataset.rows if not row.source.line])
    lines = [
        {
            "Run": f"{row.group}:{row.source.line}"
            if row.source.line
            else _UUID.sub("…", names[row.source.path])
        }
        | _line(row, cutpoints[at], with_platform=has_several, is_reviewed=at in reviewed)
        for at, row in enumerate(dataset.rows)
    ]
    headings = list(lines[0]) if lines else []
    return RunList(table_of("details", "All runs", headings, (list(line.values()) for line in lines), _NOTE))


def _line(
    row: StudyRow, cuts: list[Cutpoint], *, with_platform: bool, is_reviewed: bool
) -> dict[str, Cell | Value]:
    cells = row.cells
    first = min(cuts, key=lambda cut: cut.basis != "observed", default=None)
    is_whole = cells.get("view_end") == "complete"
    failures = [name for name in cells.get("fetch_failures", "").split(", ") if name]
    flags = [name for name in cells.get(FLAGS, "").split(", ") if name not in ("", EDITED)]
    stop = Cell(line_of(first), mark=edit_mark([first])) if first else None
    route = _named(cells.get("retrieval_path", "")) or row.route

    def figure(column: str, otherwise: int | None = None) -> Cell:
        marks = {CLAIMED: column in row.claimed, EDITED: column in row.edited}
        value = _number(reported(row, column)) if reported(row, column) else otherwise
        return Cell(value, mark=", ".join(filter(marks.get, marks)) * (value is not None))

    return {
        "Platform": row.platform * with_platform,
        "Test": row.test_id,
        "Model": row.model,
        "Level": row.level,
        "Date": cells.get(DATE),
        "Verdict": _named(cells.get(VERDICT, "")) + ", reviewed" * is_reviewed,
        "Route": Cell(route, mark=CLAIMED * (row.route_basis == "claimed")),
        "Truncated": reported(row, "truncated").lower(),
        "Output chars": figure(CHARS),
        "Cutpoint": REACHED_THE_END if is_whole else stop,
        "Basis": "observed" if is_whole else first.basis if first else None,
        "Page lines": figure("web_total_lines", first.total if first else None),
        "Tokens removed": figure("tokens_removed"),
        "Cache miss": CLAIMED if "cache_miss" in row.claimed else cells.get("cache_miss"),
        "Failures": SEPARATOR.join(name.replace("_", " ") for name in failures),
        "Flags": SEPARATOR.join([*map(_named, flags), *["Not counted"] * (not row.is_counted)]),
    }


def _named(value: str) -> str:
    return _NAMES.get(value, value)


def _number(cell: str) -> int | str:
    return cell if (number := whole_number(cell)) is None else number
