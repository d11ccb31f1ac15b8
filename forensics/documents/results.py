"""The result of `forensics results`."""

from dataclasses import dataclass, field
from typing import ClassVar

from forensics.documents.study import StudyDocument
from forensics.merge.apply import Merge


@dataclass(frozen=True, kw_only=True)
class ResultsResult(StudyDocument):
    command: ClassVar[str] = "results"

    # Its rows are in the order of `runs`. None if there was no run to merge.
    merge: Merge | None = field(default=None, metadata={"inline": True})
