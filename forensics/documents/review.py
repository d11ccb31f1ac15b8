"""The result of `forensics review`."""

from dataclasses import dataclass, field
from typing import ClassVar

from forensics.documents.base import Document, Exit
from forensics.model.review import Decision, Review


@dataclass(frozen=True, kw_only=True)
class ReviewResult(Document):
    command: ClassVar[str] = "review"

    review: Review = field(default_factory=Review)
    # What this call appended to the decisions file.
    recorded: tuple[Decision, ...] = ()
    lists_questions: bool = field(default=False, metadata={"private": True})
    was_in_page: bool = field(default=False, metadata={"private": True})

    @property
    def exit_code(self) -> Exit:
        if self.recorded and not self.was_in_page:
            return Exit.DONE
        return Exit.NEEDS_ATTENTION if self.review.open else super().exit_code
