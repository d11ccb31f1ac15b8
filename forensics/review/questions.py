"""Collects the questions that a result poses, and finds the decision that answers each."""

import hashlib
import json
import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from itertools import chain
from pathlib import PurePath

import msgspec

from forensics.model.review import Decision, Evidence, LapsedDecision, Picture, Question, Review, Topic
from forensics.model.screen import Screen
from forensics.model.source import Box, Source
from forensics.review.answers import ID_DIGITS, OPEN, fits
from forensics.review.decisions import Decisions, short_path
from forensics.review.elsewhere import unseen_decisions

# A capture that finds its run may settle that run, so it is asked about first.
_ORDER: tuple[Topic, ...] = ("edit", "unclear", "capture", "run", "number")
_FRAMES_SHOWN = 6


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
            for decision in decisions.latest
            if _hashes(decision.files) <= self._present.keys()
        }
        self._ages = {identifier: age for age, identifier in enumerate(reversed(self.valid))}
        self._by_wording: defaultdict[tuple[str, frozenset[str]], list[Decision]] = defaultdict(list)
        self._numbers: defaultdict[str | None, list[Decision]] = defaultdict(list)
        for decision in self.valid.values():
            self._by_wording[decision.asked, _hashes(decision.files)].append(decision)
            if decision.topic == "number":
                self._numbers[decision.files[0].sha256].append(decision)
        self._used: set[str] = set()
        self._misfits: set[str] = set()
        self.asked: dict[str, Question] = {}
        self._frames: defaultdict[str, dict[float | None, Picture]] = defaultdict(dict)
        # Packed, since a study has thousands of screenshots and few of them are asked about.
        self._words: dict[Source, bytes] = {}

    def see(self, screens: Iterable[Screen]) -> None:
        """Learns which files are captures, and which frames of a recording were read."""
        for screen in screens:
            source = Source(screen.path, time=screen.time)
            self._frames[screen.path][screen.time] = Picture(source, screen.panel, screen.covers)
            speech = (line for line in screen.conversation_lines if line.role in ("prompt", "prose", None))
            words = [(word.text, list(map(int, word.box))) for line in speech for word in line.words]
            self._words[source] = msgspec.msgpack.encode(words)

    def words_in(self, pictures: Iterable[Picture]) -> tuple[tuple[str, Source], ...]:
        """Those of the prompts and the prose, each with its place."""
        return tuple(
            (text, replace(picture.source, box=Box(*box)))
            for picture in pictures
            for text, box in msgspec.msgpack.decode(self._words[picture.source])
        )

    def pictures(self, paths: Iterable[str]) -> tuple[Picture, ...]:
        """Of a recording, a few frames from start to end."""
        captures = (list(self._frames[path].values()) for path in paths if path in self._frames)
        spread = (frames[:: -math.ceil(len(frames) / _FRAMES_SHOWN)][::-1] for frames in captures)
        return tuple(chain.from_iterable(spread))

    def picture_of(self, source: Source) -> Picture:
        frame = self._frames.get(source.path, {}).get(source.time)
        return replace(frame, source=source) if frame else Picture(source)

    def evidence(self, paths: Iterable[str]) -> tuple[Evidence, ...]:
        return tuple(Evidence(path, self._digests[path]) for path in dict.fromkeys(paths))

    def ask(self, question: Question, *, overruled_by: Decision | None = None) -> str | None:
        """Notes the question, and returns its answer if it has one that is later than `overruled_by`."""
        made = self._decisions_on(question)
        self._used.update(decision.id for decision in made)
        latest = min(filter(None, (*made, overruled_by)), key=lambda each: self._ages[each.id], default=None)
        stands = latest and latest is not overruled_by and latest.answer != OPEN
        decision = replace(latest, id=question.id) if latest and stands else None
        if latest and decision and not fits(decision.answer, question):
            self._misfits.add(latest.id)
            decision = None
        other_ids = tuple(each.id for each in made if each.id != question.id)
        self.asked[question.id] = replace(question, decision=decision, other_ids=other_ids)
        return decision.answer if decision else None

    def numbers_at(self, source: Source) -> list[Decision]:
        """The decisions on a number in these pixels, oldest first."""
        return [
            each for each in self._numbers.get(self._digests.get(source.path), ()) if _is_at(each, source)
        ]

    def carry_over(self, decision: Decision, question: Question) -> None:
        """Lets a decision answer a question that is worded otherwise."""
        self._by_wording[question.asked, _hashes(question.files)].append(decision)

    def _decisions_on(self, question: Question) -> list[Decision]:
        """Another engine or release may draw a box a pixel wider, and so give the same place another id."""
        hashes, marked = _hashes(question.files), question.marked
        made = [each for each in self._by_wording.get((question.asked, hashes), ()) if _is_at(each, marked)]
        own = self.valid.get(question.id)
        return [*made, own] if own and hashes <= _hashes(own.files) else made

    def review(self, command: str | None, topics: Collection[Topic] = _ORDER) -> Review:
        """Decisions on other `topics` cannot bear on this result, so they have not lapsed."""
        questions = _in_order(self.asked.values())
        used = self._used - self._misfits
        unused = [each for each in self._decisions.latest if each.id not in used and each.answer != OPEN]
        lapsed = tuple(filter(None, (self._lapsed(each) for each in unused if each.topic in topics)))
        unseen = tuple(unseen_decisions(self._decisions, self._digests, topics))
        return Review(self._decisions.file, questions, lapsed, len(unused) - len(lapsed), unseen, command)

    def _lapsed(self, decision: Decision) -> LapsedDecision | None:
        """None if it is about other files altogether."""
        found = (self._present.get(file.sha256) or self._names.get(file.path) for file in decision.files)
        if not (paths := tuple(filter(None, found))):
            return None
        gone = next((file for file in decision.files if file.sha256 not in self._present), None)
        if decision.id in self._misfits:
            return LapsedDecision(decision, "That is no whole number, so it is asked again.", paths)
        if gone is None:
            return LapsedDecision(decision, "This is no longer asked.", paths)
        fate = "has changed since" if gone.path in self._names else "is not among the files that were read"
        return LapsedDecision(decision, f"{PurePath(gone.path).name} {fate}.", paths)

    @cached_property
    def _names(self) -> dict[str, str]:
        return {short_path(path): path for path in self._digests}


def _hashes(files: Iterable[Evidence]) -> frozenset[str]:
    return frozenset(file.sha256 for file in files)


def _is_at(decision: Decision, place: Source | None) -> bool:
    if not (place and place.box and decision.box):
        return False
    return decision.second == place.time and decision.box.holds_middle_of(place.box)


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
