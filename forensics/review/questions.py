"""Collects the questions that a result poses, and finds the decision that answers each."""

import hashlib
import json
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from pathlib import PurePath

from forensics.model.review import Decision, Evidence, LapsedDecision, Question, Review, Topic
from forensics.review.answers import ID_DIGITS
from forensics.review.decisions import Decisions, short_path

# A capture that finds its run may settle that run, so it is asked about first.
_ORDER: tuple[Topic, ...] = ("edit", "unclear", "capture", "run", "number")


def question_id(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()[:ID_DIGITS]


class Questions:
    def __init__(self, decisions: Decisions, digests: Mapping[str, str]) -> None:
        """`digests` holds the SHA-256 of each file that was read, by its path."""
        self._decisions, self._digests = decisions, digests
        self._present = set(digests.values())
        # The decisions whose files are all here, byte for byte, oldest first.
        self.valid = {
            decision.id: decision
            for decision in decisions.standing
            if all(file.sha256 in self._present for file in decision.files)
        }
        self.asked: dict[str, Question] = {}

    def evidence(self, paths: Iterable[str]) -> tuple[Evidence, ...]:
        return tuple(Evidence(path, self._digests[path]) for path in dict.fromkeys(paths))

    def ask(self, question: Question) -> str | None:
        """Notes the question, and returns its answer if it has one."""
        decision = self.valid.get(question.id)
        if decision and not _hashes(question.files) <= _hashes(decision.files):
            decision = None
        self.asked[question.id] = replace(question, decision=decision)
        return decision.answer if decision else None

    def review(self, topics: Collection[Topic] = _ORDER) -> Review:
        """Decisions on other `topics` cannot bear on this result, so they have not lapsed."""
        questions = list(self.asked.values())
        applied = {question.id for question in questions if question.decision}
        unused = [each for each in self._decisions.standing if each.id not in applied]
        names = set(map(short_path, self._digests)) if unused else set()
        lapsed = tuple(
            LapsedDecision(decision, self._why_lapsed(decision, names))
            for decision in unused
            if decision.topic in topics
            and any(file.sha256 in self._present or file.path in names for file in decision.files)
        )
        return Review(self._decisions.file, _in_order(questions), lapsed, len(unused) - len(lapsed))

    def _why_lapsed(self, decision: Decision, names: Collection[str]) -> str:
        gone = next((file for file in decision.files if file.sha256 not in self._present), None)
        if gone is None:
            return "This is no longer asked."
        fate = "has changed since" if gone.path in names else "is not among the files that were read"
        return f"{PurePath(gone.path).name} {fate}."


def _hashes(files: Iterable[Evidence]) -> set[str]:
    return {file.sha256 for file in files}


def _in_order(questions: Collection[Question]) -> tuple[Question, ...]:
    doubted = {file for question in questions if question.topic == "run" for file in question.files}

    def rank(question: Question) -> tuple[int, bool, bool, bool]:
        change = question.change
        # Captures of another run differ in dozens of places, which one answer about the run removes.
        waits = question.topic == "unclear" and doubted.issuperset(question.files)
        has_digits = bool(change and any(map(str.isdigit, change.before + change.after)))
        place = _ORDER.index("run" if waits else question.topic)
        return place, waits, not (change and change.effects), not has_digits

    return tuple(sorted(questions, key=rank))
