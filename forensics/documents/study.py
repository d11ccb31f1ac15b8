"""What the results of `audit` and `results` share: a study's runs."""

from dataclasses import dataclass, field, fields
from typing import TYPE_CHECKING

from forensics.documents.base import Document
from forensics.model.review import Review
from forensics.model.source import Problem
from forensics.study.run import Facts, Identity, Run

if TYPE_CHECKING:
    import pandas

_IDENTITY = tuple(member.name for member in fields(Identity))
_FACTS = tuple(member.name for member in fields(Facts))
_REPORTED = ("output_chars", "tokens_est", "truncated", "tools_named", "last_50_chars", "completeness")
_RUN = ("verdict", "coverage", "flag_kinds", "transcript", "screenshots")
_COLUMNS_BY_TYPE = {
    "Int64": "expected_chars cutpoint_line web_total_lines tokens_removed tokens_kept web_calls shell_calls "
    "failures approvals context_tokens context_window output_chars tokens_est artifact_size_bytes "
    "web_total_chars view_last_line lines_read chunks_read chunks_total chat_timer_seconds",
    "Float64": "duration_seconds coverage",
    "boolean": "cache_miss paginated fetch_retried memory_cited",
    "object": "tools_used files_written tools_named flag_kinds screenshots fetch_failures "
    "skills tools_dropped",
    "datetime64[us, UTC]": "started",
}
_TYPES = {name: dtype for dtype, names in _COLUMNS_BY_TYPE.items() for name in names.split()}


@dataclass(frozen=True, kw_only=True)
class StudyDocument(Document):
    # Each has a transcript, which scripts may rely on.
    runs: tuple[Run, ...] = ()
    runs_without_transcript: tuple[Run, ...] = ()
    # Screenshots that are in no run. Each has a problem that says why.
    unpaired: tuple[str, ...] = ()
    # Files that are neither a run's transcript nor a screenshot.
    passed_over: tuple[Problem, ...] = ()
    review: Review = field(default_factory=Review)

    @property
    def all_runs(self) -> tuple[Run, ...]:
        return self.runs + self.runs_without_transcript

    def to_dataframe(self) -> "pandas.DataFrame":
        """A row a run. What is not recorded is missing (`pandas.NA`), never 0 or False."""
        import pandas

        owners = (
            (_IDENTITY, [run.identity for run in self.all_runs]),
            (_FACTS, [run.facts for run in self.all_runs]),
            (_REPORTED, [run.report for run in self.all_runs]),
            (_RUN, list(self.all_runs)),
        )
        return pandas.DataFrame(
            {
                name: pandas.Series(
                    [owner and getattr(owner, name) for owner in column], dtype=_TYPES.get(name, "string")
                )
                for names, column in owners
                for name in names
            }
        )
