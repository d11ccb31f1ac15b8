"""What the page's buttons do. A page that is out of date changes nothing, and no typed note is dropped."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from forensics.errors import ForensicsError
from forensics.model.review import Decision, Question
from forensics.report.questions import answer_in_words
from forensics.review.answers import OPEN
from forensics.review.page.queue import Queue, Skip
from forensics.review.questions import question_id
from forensics.review.session import Session


@dataclass(frozen=True, slots=True)
class Reply:
    """What a page sent along with a button."""

    # Each place that it is for, by its id, with the `Actions.state_of` that the page was drawn from.
    places: Mapping[str, str]
    # None unless the note was typed in.
    note: str | None


@dataclass(frozen=True, slots=True)
class Undoable:
    """What Undo would take back."""

    ids: Sequence[str]
    words: str
    # Differs for every step, so that a page can only undo the one that it named.
    key: str
    # The lines that would put things back. A skip needs none.
    reversal: Sequence[Decision] = ()


class Actions:
    """Each action returns the words that report it, or raises `ForensicsError` with those that refuse it."""

    def __init__(self, session: Session, queue: Queue) -> None:
        self._session, self._queue = session, queue

    def state_of(self, question: Question) -> str:
        """Empty for a question that nobody has touched."""
        state = (question.decision and question.decision.answer, self._session.note_on(question))
        return question_id(state) if any(state) else ""

    def answer(self, reply: Reply, answer: str) -> str:
        questions = self._questions(reply)
        made = [self._session.decision(each.id, answer, self._note(reply, each)) for each in questions]
        # An answer that is sent twice is one answer.
        if any(map(_differs, made, (each.decision for each in questions))):
            self._refuse_if_outdated(reply)
            self._session.record(made)
        return f"Saved: {_in_words(made[0])}{_for_places(len(made))}."

    def skip(self, reply: Reply) -> str:
        kept = self.keep_note(reply)
        self._queue.skips.append(Skip(list(reply.places), self._session.history.length))
        return f"Skipped. {kept}"

    def keep_note(self, reply: Reply) -> str:
        """Saves a typed note, and leaves the answer as it is."""
        if reply.note is None or not reply.places:
            return ""
        self._refuse_if_outdated(reply)
        self._session.record(self._note_lines(reply))
        return "Your note is saved."

    def undo(self, reply: Reply, key: str) -> str:
        step = self.undoable()
        if not step or step.key != key:
            now = f"Undo now takes back {step.words}" if step else "There is nothing left to undo."
            raise ForensicsError(
                f"Nothing was undone, because the review went on in another tab or command. {now}"
            )
        kept = self.keep_note(reply)
        # The note may be on the very question whose answer is taken back.
        note = {} if reply.note is None else dict.fromkeys(reply.places, reply.note or None)
        if step.reversal:
            self._session.record(replace(each, note=note.get(each.id, each.note)) for each in step.reversal)
        else:
            self._queue.skips.pop()
        return f"Undid {step.words} {kept}"

    def undoable(self) -> Undoable | None:
        history, questions = self._session.history, self._session.questions
        steps, skips = history.last_steps(), self._queue.skips
        if skips and (not steps or skips[-1].lines > steps[-1].line):
            ids = skips[-1].ids
            heading = questions[ids[0]].heading if ids[0] in questions else "a question that has gone."
            return Undoable(ids, f"the skip of: {heading}", question_id(len(skips), skips[-1]))
        if not steps:
            return None
        first = steps[0].made
        words = f"the answer “{_in_words(first)}”{_for_places(len(steps))} to: {questions[first.id].heading}"
        key = question_id(first.id, first.time.isoformat())
        return Undoable([step.made.id for step in steps], words, key, list(map(history.reversal, steps)))

    def _questions(self, reply: Reply) -> list[Question]:
        if not reply.places.keys() <= self._session.questions.keys():
            raise ForensicsError("That question is no longer asked, so nothing was saved.")
        return [self._session.questions[identifier] for identifier in reply.places]

    def _note(self, reply: Reply, question: Question) -> str | None:
        return self._session.note_on(question) if reply.note is None else reply.note or None

    def _note_lines(self, reply: Reply) -> list[Decision]:
        lines = (
            each.decision or self._session.decision(each.id, OPEN, None) for each in self._questions(reply)
        )
        return [replace(line, note=reply.note or None, action="note") for line in lines]

    def _refuse_if_outdated(self, reply: Reply) -> None:
        for question in self._questions(reply):
            if reply.places[question.id] != self.state_of(question):
                now = f"answered “{_in_words(question.decision)}”" if question.decision else "left open"
                note = self._session.note_on(question)
                raise ForensicsError(
                    f"Nothing was saved. In another tab or command, this was {now}"
                    f"{f' with the note “{note}”' if note else ''}. Answer again to replace that."
                )


def _differs(new: Decision, old: Decision | None) -> bool:
    return not old or (new.answer, new.note) != (old.answer, old.note)


def _in_words(decision: Decision) -> str:
    return "withdrawn" if decision.answer == OPEN else answer_in_words(decision)


def _for_places(count: int) -> str:
    return f" for {count} places" * (count > 1)
