"""Asks whose each unpaired capture is, and moves it to the run that a person chose."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, reduce

from forensics.identity.fingerprints import Fingerprint
from forensics.identity.fit import Fit, measure
from forensics.model.review import Choice, Decision, Question
from forensics.model.source import Problem
from forensics.review.answers import APART, ID_DIGITS, NONE, OPEN
from forensics.review.questions import Questions, question_id
from forensics.study.pairing.captures import Shot
from forensics.study.pairing.grouping import Group
from forensics.study.pairing.index import Candidate, RunIndex
from forensics.study.run import Pairing

_CHOICES = 4
# Any two chats share a few phrases. This is a share of the capture's.
_LEAST_WORDING = 0.15
_NUMBERS_NAMED = 5
_ASKED = "Which run does this capture show?"
_TAKEN_OUT = "a person took it out of the run that it was paired with"
_MAY_BE_REWRITTEN = "it fits no transcript, yet a transcript of its test has no capture"


class Captures:
    def __init__(self, groups: Sequence[Group], shots: Sequence[Shot], questions: Questions) -> None:
        self._groups, self._questions = groups, questions
        self._shots = {shot.path: shot for shot in shots}

    def regroup(self, unpaired: Sequence[Problem]) -> tuple[list[Group], list[Problem], list[Problem]]:
        """The runs, the captures that are still unpaired, and those that were set aside."""
        left = {problem.path: problem for problem in unpaired}
        doubts = {path: _reason_in(problem) for path, problem in left.items()}
        taken_out = self._taken_out()
        doubts |= dict.fromkeys(self._may_be_rewritten(taken_out), _MAY_BE_REWRITTEN)
        doubts |= dict.fromkeys(taken_out, _TAKEN_OUT)
        left |= {path: Problem(path, f"is unpaired: {_TAKEN_OUT}. Review it again.") for path in taken_out}
        homes = {each.screenshot: at for at, group in enumerate(self._groups) for each in group.pairings}
        chosen: dict[str, int] = {}
        aside = []
        for path in self._shots:
            answer = self._ask(path, doubts.get(path), taken_out.get(path))
            if answer == NONE and path in homes and not self._groups[homes[path]].archive:
                chosen[path] = homes[path]
            elif answer == NONE:
                aside.append(Problem(path, "was set aside by a person, as no run's."))
            elif answer in self._runs_by_answer:
                chosen[path] = self._runs_by_answer[answer]
        moved = {*chosen, *(problem.path for problem in aside)}
        gone = left.keys() | moved
        groups = [
            replace(group, pairings=[p for p in group.pairings if p.screenshot not in gone])
            for group in self._groups
        ]
        for path, run in chosen.items():
            groups[run].pairings.append(Pairing(path, "decision", "a person put it here"))
        still_left = [problem for path, problem in left.items() if path not in moved]
        return [group for group in groups if group.archive or group.pairings], still_left, aside

    def _ask(self, path: str, doubt: str | None, taken_out: Decision | None) -> str | None:
        files = self._questions.evidence([path])
        identifier = question_id("capture", files[0].sha256)
        earlier = self._questions.valid.get(identifier)
        if not doubt and (not earlier or earlier.answer == OPEN):
            return None
        reasons = (f"{doubt[0].upper()}{doubt[1:]}.",) if doubt else ()
        pictures, choices = self._questions.pictures([path]), self._choices(path)
        words = self._questions.words_in(pictures)
        question = Question(
            identifier, "capture", _ASKED, files, reasons, pictures=pictures, choices=choices, words=words
        )
        answer = self._questions.ask(question, overruled_by=taken_out)
        if answer == NONE or answer in self._runs_by_answer:
            return answer
        # The run that was chosen may since have become part of another.
        self._questions.asked[identifier] = question
        return None

    def _taken_out(self) -> dict[str, Decision]:
        """The captures of each run that a person took apart. Its question stays, to be undone."""
        apart = [decision for decision in self._questions.valid.values() if decision.answer == APART]
        if not apart:
            return {}
        logs = (path for group in self._groups if group.archive for path in _files_of(group))
        known = self._questions.evidence((*self._shots, *logs))
        taken: dict[str, Decision] = {}
        for decision in apart:
            hashes = {file.sha256 for file in decision.files}
            files = tuple(file for file in known if file.sha256 in hashes)
            pictures = self._questions.pictures(file.path for file in files)
            self._questions.ask(Question(decision.id, "run", decision.asked, files, pictures=pictures))
            taken |= {file.path: decision for file in files if file.path in self._shots}
        return taken

    def _may_be_rewritten(self, taken_out: Collection[str]) -> Iterator[str]:
        """A transcript in which most numbers were changed reads as another run."""
        unpictured = {
            test
            for group in self._groups
            if group.archive and all(pairing.screenshot in taken_out for pairing in group.pairings)
            for test in group.archive.candidate.fingerprint.test_ids
        }
        for group in self._groups:
            tests = {test for p in group.pairings for test in self._shots[p.screenshot].fingerprint.test_ids}
            if not group.archive and not group.listed and tests & unpictured:
                yield from _files_of(group)

    @cached_property
    def _runs_by_answer(self) -> dict[str, int]:
        """Any file of a run stands for it."""
        return {
            file.sha256[:ID_DIGITS]: index
            for index, group in enumerate(self._groups)
            for file in self._questions.evidence(_files_of(group))
        }

    @cached_property
    def _index(self) -> RunIndex:
        return RunIndex([self._candidate(group) for group in self._groups])

    def _candidate(self, group: Group) -> Candidate:
        if group.archive:
            return group.archive.candidate
        paths = _files_of(group)
        return Candidate(paths[0], reduce(Fingerprint.joined, (self._shots[p].fingerprint for p in paths)))

    def _choices(self, path: str) -> tuple[Choice, ...]:
        shot, runs = self._shots[path], self._index.runs
        timely = self._index.on_screen_at(shot.taken)
        near = dict.fromkeys((*self._index.like(shot.fingerprint), *timely))
        fits = {
            run: measure(shot.fingerprint, runs[run].fingerprint)
            for run in near
            if self._groups[run].archive or path not in _files_of(self._groups[run])
        }
        likely = [run for run, fit in fits.items() if fit.wording >= _LEAST_WORDING or run in timely]
        likely = [run for run in likely if fits[run].same_test is not False] or likely
        best = sorted(likely, key=lambda run: -fits[run].points - (run in timely))
        return tuple(
            Choice(
                self._questions.evidence([runs[run].path])[0].sha256[:ID_DIGITS],
                runs[run].path,
                _clues(fits[run], is_timely=run in timely),
            )
            for run in best[:_CHOICES]
        )


def _files_of(group: Group) -> list[str]:
    """A run's transcripts, or else its captures."""
    if group.archive:
        return [group.archive.path, *group.archive.continuations]
    return [pairing.screenshot for pairing in group.pairings]


def _reason_in(problem: Problem) -> str:
    """Without the advice on folders and manifests, which an answer makes needless."""
    return problem.message.removeprefix("is unpaired: ").rsplit(". ", 1)[0]


def _clues(fit: Fit, *, is_timely: bool) -> str:
    lacking = (*fit.replaced, *fit.absent)
    clues = {
        f"{fit.wording:.0%} of the wording agrees.": True,
        f"Shares {', '.join(fit.shared[:_NUMBERS_NAMED])}.": bool(fit.shared),
        f"Lacks {', '.join(lacking[:_NUMBERS_NAMED])}.": bool(lacking),
        f"The timer {'agrees' if fit.timer_agrees else 'differs'}.": fit.timer_agrees is not None,
        "Another test.": fit.same_test is False,
        "Ran at that time.": is_timely,
    }
    return " ".join(clue for clue, holds in clues.items() if holds)
