"""Which question comes next, what was skipped, and what undo takes back."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from forensics.model.review import Decision, Question
from forensics.report.questions import answer_in_words
from forensics.review.answers import OPEN
from forensics.review.session import Session

# As many as can be looked at in one window. None is answered unseen.
_PLACES_AT_ONCE = 6


@dataclass(frozen=True, slots=True)
class _Step:
    ids: Sequence[str]
    # The decisions that would put things back. A skip needs none.
    reversal: Sequence[Decision] = ()


class Queue:
    def __init__(self, session: Session) -> None:
        self._session = session
        self.skipped: set[str] = set()
        # What the last key did.
        self.status = ""
        # Undo reaches back into earlier sittings. What was answered together has one time.
        earlier = [question.decision for question in session.questions.values() if question.decision]
        earlier.sort(key=lambda decision: decision.time.timestamp())
        self._steps = [_step(list(made), {}) for _, made in groupby(earlier, lambda each: each.time)]

    @property
    def can_undo(self) -> bool:
        return bool(self._steps)

    def upcoming(self) -> list[Question]:
        return [each for each in self._session.review.open if each.id not in self.skipped]

    def places(self, identifier: str | None = None) -> list[Question]:
        """The question with that id, or else the next, with the open ones that are the very same."""
        first = self._first(identifier)
        # Captures are placed one after another, and the runs that they changed are then compared once.
        if not first or first.topic != "capture":
            self._session.catch_up()
            first = self._first(identifier)
        if not first or first.decision or first.topic == "run":
            return [first] if first else []
        alike = (each for each in self.upcoming() if each.likeness == first.likeness and each is not first)
        return [first, *alike][:_PLACES_AT_ONCE]

    def answer(self, ids: Sequence[str], answer: str, note: str | None) -> None:
        earlier = {key: each.decision for key, each in self._session.questions.items()}
        made = self._session.decide(dict.fromkeys(ids, answer), note)
        self._steps.append(_step(made, earlier))
        self.status = f"Saved: {answer_in_words(made[0])}{f', for {len(made)} places' * (len(made) > 1)}."

    def skip(self, ids: Sequence[str]) -> None:
        self.skipped.update(ids)
        self._steps.append(_Step(ids))
        self.status = "Skipped."

    def undo(self) -> str | None:
        """The id of the question to go back to."""
        if not self._steps:
            return None
        step = self._steps[-1]
        if step.reversal:
            self._session.record(step.reversal)
        self._steps.pop()
        self.skipped.difference_update(step.ids)
        self.status = "Undone."
        return step.ids[0]

    def _first(self, identifier: str | None) -> Question | None:
        return self._session.questions.get(identifier or "") or next(iter(self.upcoming()), None)


def _step(made: Sequence[Decision], earlier: dict[str, Decision | None]) -> _Step:
    reversal = [earlier.get(each.id) or replace(each, answer=OPEN, note=None) for each in made]
    return _Step([each.id for each in made], reversal)
