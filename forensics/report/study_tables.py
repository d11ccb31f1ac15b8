"""The columns of the audit's own tables, defined once for both the page and the Markdown file."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from forensics.dataset.frame import UNKNOWN
from forensics.inputs.files import natural_order
from forensics.report.run_names import PATHS, RUN_VERDICTS
from forensics.study.run import Run


@dataclass(frozen=True)
class Column:
    heading: str
    value: Callable[[Run], str | int | None]
    is_number: bool = False


RETRIEVAL = Column("Retrieval", lambda run: run.facts.retrieval_path and PATHS[run.facts.retrieval_path])
CHARS = Column("Output chars", lambda run: run.report.output_chars if run.report else None, is_number=True)
TOKENS = Column("Tokens est.", lambda run: run.report.tokens_est if run.report else None, is_number=True)
TRUNCATED = Column("Truncated", lambda run: run.report.truncated if run.report else None)
TOOLS_NAMED = Column(
    "Tools named", lambda run: ", ".join(run.report.tools_named) or None if run.report else None
)
REPORT_COLUMNS = (
    Column("Test", lambda run: run.identity.test_id),
    Column("Model", lambda run: run.identity.model),
    Column("Level", lambda run: run.identity.level),
    *(CHARS, TOKENS, TRUNCATED, TOOLS_NAMED),
)


def gravity(run: Run) -> int:
    return list(RUN_VERDICTS).index(run.verdict)


def in_order(names: Iterable[str]) -> list[str]:
    return sorted(set(names), key=lambda name: (name == UNKNOWN, natural_order(name)))
