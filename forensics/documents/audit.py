"""The result of `forensics audit`."""

from dataclasses import dataclass
from typing import ClassVar

from forensics.documents.base import Exit
from forensics.documents.study import StudyDocument


@dataclass(frozen=True, kw_only=True)
class AuditResult(StudyDocument):
    command: ClassVar[str] = "audit"

    # The report's index.html, if one was written.
    report: str | None = None
    redacted: bool = False

    @property
    def exit_code(self) -> Exit:
        verdicts = {run.verdict for run in self.runs}
        if "edited" in verdicts:
            return Exit.EDIT_FOUND
        return Exit.NEEDS_ATTENTION if "inconclusive" in verdicts else super().exit_code
