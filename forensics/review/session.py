"""One sitting over a result's questions. Each answer is on the disk before anything else happens."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path

from forensics.documents.diff import DiffResult
from forensics.documents.study import StudyDocument
from forensics.errors import ForensicsError
from forensics.model.review import Decision, Evidence, Question, Review
from forensics.privacy.credentials import Credentials
from forensics.review import answers
from forensics.review.decisions import Decisions, append_decisions, read_decisions, short_path
from forensics.review.elsewhere import remember
from forensics.review.history import History
from forensics.study.run import Run

Load = Callable[[Decisions], StudyDocument | DiffResult]


class UnknownQuestionError(ForensicsError):
    """No question has that id."""


class Session:
    def __init__(self, path: Path, load: Load) -> None:
        self.path, self._load = path, load
        self.recorded: list[Decision] = []
        self._read()

    def _read(self) -> None:
        self._decisions = read_decisions(self.path)
        self.result = self._load(self._decisions)
        self.questions = {question.id: question for question in self.result.review.questions}
        self.digests = {file.path: file.sha256 for file in self.result.inputs}
        self.runs: Sequence[Run] = self.result.all_runs if isinstance(self.result, StudyDocument) else ()
        self._is_outdated = self._may_have_more = False
        self.history = History(self._decisions.history, self.questions.values(), self.digests.values())

    def catch_up(self, *, fully: bool = False) -> None:
        """A capture that has moved gives other runs to compare, and so other questions.

        Any other answer can make one more number matter to a row. That is only looked for `fully`.
        """
        if self._is_outdated or (fully and self._may_have_more):
            self._read()

    def follow_file(self) -> None:
        """Takes in what another command, or git, has written to the decisions file."""
        if read_decisions(self.path).file != self._decisions.file:
            self._read()

    def note_on(self, question: Question) -> str | None:
        """An open question may have one too."""
        return question.decision.note if question.decision else self.history.open_note(question.id)

    @property
    def review(self) -> Review:
        earlier = self.result.review
        decided = {decision.id for decision in self.recorded}
        lapsed = tuple(each for each in earlier.lapsed if each.decision.id not in decided)
        questions = tuple(self.questions.values())
        return replace(earlier, file=self._decisions.file, questions=questions, lapsed=lapsed)

    def decide(self, given: Mapping[str, str], note: str | None) -> list[Decision]:
        """Records the answer for each id: all of them or, if one is faulty, none."""
        return self.record(self.decision(key, answer, note) for key, answer in given.items())

    def record(self, decisions: Iterable[Decision]) -> list[Decision]:
        now = datetime.now(UTC)
        now = now.replace(microsecond=now.microsecond // 1000 * 1000)
        dated = [replace(decision, time=now) for decision in decisions]
        append_decisions(self.path, dated)
        remember(self.path)
        self.recorded += [decision for decision in dated if decision.action != "note"]
        expected = len(self._decisions.history) + len(dated)
        self._decisions = read_decisions(self.path)
        self._is_outdated |= len(self._decisions.history) != expected
        self._may_have_more = bool(self.runs)
        for decision in dated:
            question = self.questions.get(decision.id)
            if decision.action != "note":
                self._is_outdated |= not question or self._moves_a_capture(question, decision.answer)
            if question:
                standing = None if decision.answer == answers.OPEN else decision
                self.questions[decision.id] = replace(question, decision=standing)
        self.history = History(self._decisions.history, self.questions.values(), self.digests.values())
        return dated

    def _moves_a_capture(self, question: Question, answer: str) -> bool:
        if question.topic != "capture":
            return answers.APART in (answer, question.decision and question.decision.answer)
        # To set an unpaired capture aside changes no run, and spares examining them all again.
        unpaired = self.result.unpaired if isinstance(self.result, StudyDocument) else ()
        return answer != answers.NONE or question.files[0].path not in unpaired

    def answer_for(self, run: Run) -> str:
        """The answer that gives a capture to `run`."""
        found = (each.screenshot for each in run.pairings if each.method != "decision")
        return self.digests[run.transcript or next(found, run.path)][: answers.ID_DIGITS]

    def run_answered(self, answer: str) -> Run | None:
        """The run that has a file whose hash begins with `answer`."""
        digits = answers.ID_DIGITS
        return next(
            (run for run in self.runs if any(self.digests[p][:digits] == answer for p in run.files)), None
        )

    def decision(self, identifier: str, answer: str, note: str | None) -> Decision:
        """The line that would record `answer`. Raises `ForensicsError` if that does not fit."""
        question = self.questions.get(identifier)
        if question is None:
            return self._withdrawal(identifier, answer, note)
        files = question.files
        if question.topic == "capture" and answer not in (answers.NONE, answers.OPEN):
            files += (self._file_of_run(answer, question),)
            answer = files[-1].sha256[: answers.ID_DIGITS]
        if not answers.fits(answer, question):
            raise _wrong_answer(question, answer)
        if answer == answers.APART and not self.runs:
            raise ForensicsError(f"{identifier}={answer}: only a study's captures can be paired anew.")
        named = tuple(Evidence(short_path(file.path), file.sha256) for file in files)
        if question.reading and (number := answers.number_in(answer, question)):
            is_as_read = number.replace(",", "") == question.reading.replace(",", "")
            answer = answers.SAME if is_as_read else number
        # The file is meant for git.
        asked = (
            (self.result.credentials or Credentials())
            .hidden_in(replace(question, phrases=(), words=()))
            .asked
        )
        decision = Decision(identifier, question.topic, asked, answer, note, datetime.now(UTC), named)
        decision = replace(decision, action="change" if question.decision else "answer")
        marked = question.marked
        return replace(decision, box=marked.box, second=marked.time) if marked else decision

    def _withdrawal(self, identifier: str, answer: str, note: str | None) -> Decision:
        """A decision that no longer applies has no question, and can still be withdrawn."""
        lapsed = {each.decision.id: each.decision for each in self.result.review.lapsed}
        if identifier in lapsed and answer == answers.OPEN:
            return replace(lapsed[identifier], answer=answer, note=note, action="change")
        raise UnknownQuestionError(
            f"no question about these files has the id {identifier}. Nothing was recorded. "
            "An id changes with its files: --list shows today's."
        )

    def _file_of_run(self, answer: str, question: Question) -> Evidence:
        """`answer` is the file's path, or the start of its hash."""
        for run in self.runs:
            for path in (run.path, *run.continuations) if run.transcript else run.screenshots:
                is_named = os.path.exists(answer) and os.path.realpath(answer) == os.path.realpath(path)  # noqa: PTH110
                if is_named or answer == self.digests[path][: answers.ID_DIGITS]:
                    return Evidence(path, self.digests[path])
        raise _wrong_answer(question, answer)


def _wrong_answer(question: Question, answer: str) -> ForensicsError:
    if question.topic == "number" and not answer.isalpha():
        advice = "Type all its digits, as in 683, 93929 or 93,929."
        return ForensicsError(f"“{answer}” is not a whole number, so nothing was recorded. {advice}")
    advice = f"Give {answers.listed(question.topic)}."
    return ForensicsError(f"{question.id}={answer} is no answer, so nothing was recorded. {advice}")
