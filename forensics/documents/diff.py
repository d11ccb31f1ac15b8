"""The result of `forensics diff`."""

from dataclasses import dataclass, field
from typing import ClassVar

from forensics.documents.base import Document, Exit
from forensics.model.change import Comparison
from forensics.model.pane import Panes
from forensics.model.review import Review


@dataclass(frozen=True, kw_only=True)
class DiffResult(Document):
    command: ClassVar[str] = "diff"

    # The paths of the earlier record's files, and of the later one's.
    before: tuple[str, ...]
    after: tuple[str, ...]
    comparison: Comparison = field(metadata={"inline": True})
    review: Review = field(default_factory=Review)
    # Which run this is, such as "BL-1 GPT-5.5 High", where a transcript says.
    title: str = field(default="", metadata={"private": True})
    # A capture that is not among them is not pictured.
    panes: Panes = field(default_factory=dict, metadata={"private": True})

    @property
    def exit_code(self) -> Exit:
        if self.failed:
            return Exit.COULD_NOT_RUN
        if self.comparison.verdict == "edited":
            return Exit.EDIT_FOUND
        return Exit.NEEDS_ATTENTION if self.comparison.verdict == "inconclusive" else super().exit_code
