"""Collects the questions that a result poses, and finds the decision that answers each."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from pathlib import PurePath

from forensics.model.review import Decision, Evidence, LapsedDecision, Question, Review, Topic
from forensics.model.screen import Screen
from forensics.model.source import Source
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
        self._present = {sha256: path for path, sha256 in digests.items()}
        # The decisions whose files are all here, byte for byte, oldest first.
        self.valid = {
            decision.id: decision
            for decision in decisions.standing
            if all(file.sha256 in self._present for file in decision.files)
        }
        self.asked: dict[str, Question] = {}
        self._frames: defaultdict[str, list[Source]] = defaultdict(list)

    def see(self, screens: Iterable[Screen]) -> None:
        """Learns which files are captures, and which frames of a recording were read."""
        for screen in screens:
            self._frames[screen.path].append(Source(screen.path, time=screen.time))

    def pictures(self, paths: Iterable[str]) -> tuple[Source, ...]:
        return tuple(frame for path in paths for frame in self._frames.get(path, ()))

    def evidence(self, paths: Iterable[str]) -> tuple[Evidence, ...]:
        return tuple(Evidence(path, self._digests[path]) for path in dict.fromkeys(paths))

    def ask(self, question: Question) -> str | None:
        """Notes the question, and returns its answer if it has one."""
        decision = self.valid.get(question.id)
        if decision and not _hashes(question.files) <= _hashes(decision.files):
            decision = None
        self.asked[question.id] = replace(question, decision=decision)
        return decision.answer if decision else None

    def review(self, command: str | None, topics: Collection[Topic] = _ORDER) -> Review:
        """Decisions on other `topics` cannot bear on this result, so they have not lapsed."""
        questions = _in_order(self.asked.values())
        applied = {question.id for question in questions if question.decision}
        unused = [each for each in self._decisions.standing if each.id not in applied]
        lapsed = tuple(filter(None, (self._lapsed(each) for each in unused if each.topic in topics)))
        return Review(self._decisions.file, questions, lapsed, len(unused) - len(lapsed), command)

    def _lapsed(self, decision: Decision) -> LapsedDecision | None:
        """None if it is about other files altogether."""
        found = (self._present.get(file.sha256) or self._names.get(file.path) for file in decision.files)
        if not (paths := tuple(filter(None, found))):
            return None
        gone = next((file for file in decision.files if file.sha256 not in self._present), None)
        if gone is None:
            return LapsedDecision(decision, "This is no longer asked.", paths)
        fate = "has changed since" if gone.path in self._names else "is not among the files that were read"
        return LapsedDecision(decision, f"{PurePath(gone.path).name} {fate}.", paths)

    @cached_property
    def _names(self) -> dict[str, str]:
        return {short_path(path): path for path in self._digests}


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
