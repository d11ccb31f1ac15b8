"""How questions and decisions are worded and grouped, in every view."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from pathlib import PurePath

from forensics.model.review import Decision, LapsedDecision, Question, Review, Topic
from forensics.study.run import Run

TOPICS: Mapping[Topic, str] = {
    "edit": "Edit to confirm",
    "unclear": "Unclear",
    "capture": "Unpaired capture",
    "run": "Inconclusive run",
    "number": "Doubtful number",
}
_ANSWERS = {
    "same": "same",
    "edit": "edited",
    "unsure": "cannot tell",
    "apart": "not this run’s captures",
    "none": "no transcript is its own",
}


def answer_in_words(decision: Decision) -> str:
    if decision.topic == "number" and decision.answer != "unsure":
        return "read right" if decision.answer == "same" else f"reads {decision.answer}"
    return _ANSWERS.get(decision.answer) or f"goes with {PurePath(decision.files[-1].path).name}"


def folded(questions: Iterable[Question]) -> list[list[Question]]:
    """Each list holds the places that pose the very same question."""
    alike: defaultdict[object, list[Question]] = defaultdict(list)
    for question in questions:
        alike[question.likeness].append(question)
    return list(alike.values())


def runs_by_file(runs: Sequence[Run]) -> dict[str, int]:
    return {path: index for index, run in enumerate(runs) for path in run.files}


def shares_of(review: Review, runs: Sequence[Run]) -> list[Review]:
    """For each run, the part of a study's review that is about its files."""
    homes = runs_by_file(runs)
    questions: list[list[Question]] = [[] for _ in runs]
    lapsed: list[list[LapsedDecision]] = [[] for _ in runs]
    for question in review.questions:
        for run in {homes[file.path] for file in question.files if file.path in homes}:
            questions[run].append(question)
    for each in review.lapsed:
        for run in {homes[path] for path in each.paths if path in homes}:
            lapsed[run].append(each)
    return [
        Review(review.file, tuple(asked), tuple(old), command=review.command)
        for asked, old in zip(questions, lapsed, strict=True)
    ]
