"""The audit's tables, defined once for both the page and the Markdown file."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from forensics.inputs.files import natural_order
from forensics.report.run_names import PATHS, RUN_VERDICTS, verdict_of
from forensics.study.names import FLAG_NAMES, level_rank
from forensics.study.run import Run

UNKNOWN = "unknown"


@dataclass(frozen=True)
class Column:
    heading: str
    value: Callable[[Run], str | int | None]
    is_number: bool = False
    # Orders the text, where the alphabet would not.
    rank: Callable[[Run], int] | None = None


RETRIEVAL = Column("Retrieval", lambda run: run.facts.retrieval_path and PATHS[run.facts.retrieval_path])
CHARS = Column("Output chars", lambda run: run.report.output_chars if run.report else None, is_number=True)
TOKENS = Column("Tokens est.", lambda run: run.report.tokens_est if run.report else None, is_number=True)
TRUNCATED = Column("Truncated", lambda run: run.report.truncated if run.report else None)
TOOLS_NAMED = Column(
    "Tools named", lambda run: ", ".join(run.report.tools_named) or None if run.report else None
)
RUN_COLUMNS = (
    Column("Test", lambda run: run.identity.test_id),
    Column("Model", lambda run: run.identity.model),
    Column("Level", lambda run: run.identity.level, rank=lambda run: level_rank(run.identity.level)),
    Column("Verdict", verdict_of, rank=lambda run: gravity(run)),
    RETRIEVAL,
    Column("Cutpoint", lambda run: run.facts.cutpoint_line, is_number=True),
    Column("Basis", lambda run: run.facts.cutpoint_basis),
    Column("Page lines", lambda run: run.facts.web_total_lines, is_number=True),
    Column("Tokens removed", lambda run: run.facts.tokens_removed, is_number=True),
    Column("Flags", lambda run: "; ".join(FLAG_NAMES[kind] for kind in run.flag_kinds) or None),
)
REPORT_COLUMNS = (*RUN_COLUMNS[:3], CHARS, TOKENS, TRUNCATED, TOOLS_NAMED)


@dataclass(frozen=True)
class GridRow:
    model: str
    level: str
    # For each test, the indexes of its runs. An empty list is a missing cell.
    cells: list[list[int]]


@dataclass(frozen=True)
class Grid:
    tests: list[str]
    rows: list[GridRow]


def gravity(run: Run) -> int:
    return list(RUN_VERDICTS).index(run.verdict)


def grid_of(runs: Sequence[Run]) -> Grid:
    """Test by model by level. A model with levels gets a row for every level of the study."""
    cells: defaultdict[tuple[str, str, str], list[int]] = defaultdict(list)
    for index, run in enumerate(runs):
        identity = run.identity
        cells[identity.model or UNKNOWN, identity.level or "", identity.test_id or UNKNOWN].append(index)
    tests = in_order(test for _, _, test in cells)
    rows = {(model, level) for model, level, _ in cells}
    levels = {level for _, level in rows if level}
    rows |= {(model, level) for model, own in rows if own and model != UNKNOWN for level in levels}
    models = in_order(model for model, _ in rows)
    ordered = sorted(rows, key=lambda row: (models.index(row[0]), level_rank(row[1]), row[1]))
    return Grid(tests, [GridRow(*row, [cells.get((*row, test), []) for test in tests]) for row in ordered])


def in_order(names: Iterable[str]) -> list[str]:
    return sorted(set(names), key=lambda name: (name == UNKNOWN, natural_order(name)))
