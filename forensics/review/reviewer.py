"""Applies a decisions file while a study is read."""

from collections.abc import Iterable, Sequence

from forensics.findings.figures import Figure
from forensics.model.change import Comparison
from forensics.model.screen import Screen
from forensics.model.source import Problem
from forensics.review.answers import APART
from forensics.review.captures import Captures
from forensics.review.numbers import read_figure, was_read
from forensics.review.questions import Questions
from forensics.review.verdicts import judged
from forensics.study.pairing.captures import Shot
from forensics.study.pairing.grouping import Group


class StudyReviewer:
    """A `study.reviewer.Reviewer`."""

    def __init__(self, questions: Questions) -> None:
        self._questions = questions

    def see(self, screens: Iterable[Screen]) -> None:
        self._questions.see(screens)

    def regroup(
        self, groups: Sequence[Group], unpaired: Sequence[Problem], shots: Sequence[Shot]
    ) -> tuple[list[Group], list[Problem], list[Problem]]:
        regrouped = Captures(groups, shots, self._questions).regroup(unpaired)
        # A run that was taken apart and then put together again is an open question once more.
        valid = self._questions.valid
        self._questions.valid = {key: each for key, each in valid.items() if each.answer != APART}
        return regrouped

    def judge(self, comparison: Comparison, before: Sequence[str], after: Sequence[str]) -> Comparison:
        return judged(comparison, before, after, self._questions)

    def was_read(self, figure: Figure) -> bool:
        return was_read(figure, self._questions)

    def read_figure(self, figure: Figure, *, ends_a_card: bool) -> str | None:
        return read_figure(figure, self._questions, ends_a_card=ends_a_card)
