"""Which question comes next, and what was skipped."""

from collections.abc import Sequence
from typing import NamedTuple

from forensics.model.review import Question
from forensics.review.session import Session

# As many as a wide window shows. The page gives an answer only to those that were in view.
_PLACES_AT_ONCE = 6


class Skip(NamedTuple):
    ids: Sequence[str]
    # How long the decisions file was, which tells whether an answer came after it.
    lines: int


class Queue:
    def __init__(self, session: Session) -> None:
        self._session = session
        self.skips: list[Skip] = []

    @property
    def skipped(self) -> set[str]:
        return {identifier for skip in self.skips for identifier in skip.ids}

    def upcoming(self) -> list[Question]:
        skipped = self.skipped
        return [each for each in self._session.review.open if each.id not in skipped]

    def find(self, identifier: str | None) -> Question | None:
        """The question with that id, or else the next."""
        found = self._find(identifier)
        # Captures are placed one after another, and the runs that they changed are then compared once.
        if not found or found.topic != "capture":
            self._session.catch_up(fully=not found)
            found = self._find(identifier)
        return found

    def places(self, first: Question) -> list[Question]:
        """`first`, with the open questions that are the very same and can share its answer and note."""
        if first.decision or first.topic == "run" or first.frames:
            return [first]
        note_on = self._session.note_on
        alike = (
            each
            for each in self.upcoming()
            if each.likeness == first.likeness and note_on(each) == note_on(first)
            if each is not first and not each.frames
        )
        return [first, *alike][:_PLACES_AT_ONCE]

    def _find(self, identifier: str | None) -> Question | None:
        return self._session.questions.get(identifier or "") or next(iter(self.upcoming()), None)
