"""Reads a whole study: once to learn which files belong together, then run by run."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from pathlib import PurePath
from typing import IO

from forensics.compare.change_ids import with_ids
from forensics.compare.comparison import compare
from forensics.errors import InputError
from forensics.findings import Finder, Rules, Tokenizer, find
from forensics.inputs.files import InputFile, natural_order, problem_from
from forensics.model.change import Comparison
from forensics.model.conversation import Conversation
from forensics.model.finding import Finding
from forensics.model.progress import Progress
from forensics.model.screen import Screen
from forensics.model.source import Problem
from forensics.recognition.batch import read_screens
from forensics.recognition.inspector import PixelInspector
from forensics.recognition.options import ReadOptions
from forensics.recognition.recording_batch import RECORDINGS_STAGE
from forensics.screens.stitching.stitch import stitch
from forensics.study.describe import Described, describe, in_study_order
from forensics.study.disk_store import DiskStore, working_file
from forensics.study.pairing import manifest
from forensics.study.pairing.archives import NO_CHAT, sort_archives
from forensics.study.pairing.captures import Shot
from forensics.study.pairing.grouping import Group, group_files, texts_shown_beside
from forensics.study.pairing.sealed import origins_of
from forensics.study.pairing.stretches import Stretches
from forensics.study.pairing.unpaired import possibly_rewritten
from forensics.study.reviewer import Reviewer
from forensics.study.run import Run
from forensics.transcripts import NotATranscript, read_transcript

# Large enough that starting the workers again costs little, small enough to hold in memory.
_SCREENS_AT_ONCE = 400


@dataclass
class Study:
    runs: list[Run] = field(default_factory=list)
    unpaired: list[Problem] = field(default_factory=list)
    passed_over: list[Problem] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    notes: list[Problem] = field(default_factory=list)


class _Estimates(Tokenizer):
    """No fact of a study rests on a token count of ours, so the vocabulary is not worth loading."""

    @property
    def vocabulary(self) -> None:
        return None


def read_runs(
    files: Sequence[InputFile], options: ReadOptions, rules: Rules, progress: Progress, reviewer: Reviewer
) -> Study:
    with working_file() as stream:
        return _Survey(files, options, rules, progress, reviewer, stream).study()


class _Survey:
    def __init__(
        self,
        files: Sequence[InputFile],
        options: ReadOptions,
        rules: Rules,
        progress: Progress,
        reviewer: Reviewer,
        stored: IO[bytes],
    ) -> None:
        self._files = {file.path: file for file in files}
        self._options, self._rules, self._progress = options, rules, progress
        self._reviewer = reviewer
        self._conversations = DiskStore[Conversation](stored)
        self._findings = DiskStore[list[Finding]](stored)
        self._screens = DiskStore[list[Screen]](stored)
        self._stretches = Stretches()
        self._study = Study()

    def study(self) -> Study:
        groups = self._groups()
        described = []
        for done, group in enumerate(groups):
            self._progress("Comparing runs", done, len(groups))
            described.append(self._describe(group))
        self._study.runs = in_study_order(described)
        self._study.problems += possibly_rewritten(self._study.runs)
        return self._study

    def _groups(self) -> list[Group]:
        images = [file for file in self._files.values() if file.is_capture]
        others = [file for file in self._files.values() if not file.is_capture]
        manifests = [file for file in others if PurePath(file.path).name == manifest.FILE_NAME]
        origin = origins_of(self._files.values())
        listed = manifest.read_manifests(
            *([file.path for file in kind] for kind in (manifests, images, others)), origin=origin
        )
        readable = self._read_transcripts([file for file in others if file not in manifests])
        archives = sort_archives(readable, self._conversations, {run.transcript or "" for run in listed})
        shots = self._read_screenshots(images)
        pasted = list(
            texts_shown_beside(archives.loose_texts, archives.runs, shots, self._conversations, origin)
        )
        are_runs = {text.path for text in pasted}
        self._study.passed_over += archives.passed_over
        self._study.passed_over += [Problem(p, NO_CHAT) for p in archives.loose_texts if p not in are_runs]
        groups, unpaired = group_files(
            [*archives.runs, *pasted], shots, self._stretches.listed(listed), origin
        )
        groups = list(map(self._stretches.regrouped, groups))
        unpaired, left_over = self._stretches.sort_unpaired(unpaired, groups)
        self._study.problems += left_over
        groups, self._study.unpaired, set_aside = self._reviewer.regroup(
            groups, unpaired, self._stretches.whole(shots)
        )
        self._study.passed_over += set_aside
        return groups

    def _read_transcripts(self, files: Sequence[InputFile]) -> list[str]:
        readable = []
        for done, file in enumerate(files):
            self._progress("Reading transcripts", done, len(files))
            finder = Finder(self._rules, _Estimates())
            try:
                conversation = read_transcript(file, finder)
                self._findings[file.path] = finder.finish(conversation)
            except InputError as error:
                is_other = isinstance(error, NotATranscript) and not file.has_capture_name
                (self._study.passed_over if is_other else self._study.problems).append(problem_from(error))
            else:
                self._conversations[file.path] = conversation
                self._study.problems += conversation.problems
                readable.append(file.path)
        return readable

    def _read_screenshots(self, files: Sequence[InputFile]) -> list[Shot]:
        shots: list[Shot] = []
        for start in range(0, len(files), _SCREENS_AT_ONCE):

            def progress(stage: str, done: int, total: int, before: int = start) -> None:
                is_share = stage == RECORDINGS_STAGE
                self._progress(stage, done if is_share else before + done, total if is_share else len(files))

            screens, problems = read_screens(files[start : start + _SCREENS_AT_ONCE], self._options, progress)
            self._study.problems += problems
            self._reviewer.see(screens)
            for path, of_file in groupby(screens, key=lambda screen: screen.path):
                self._screens[path] = list(of_file)
            shots += self._stretches.shots_of(screens)
        return shots

    def _describe(self, group: Group) -> Described:
        pairings = tuple(sorted(group.pairings, key=lambda pairing: natural_order(pairing.screenshot)))
        screens = [
            screen
            for pairing in pairings
            for screen in self._screens[pairing.screenshot]
            if not pairing.stretches or screen.stretch in pairing.stretches
        ]
        archive = group.archive
        logs = (archive.path, *archive.continuations) if archive else ()
        hashes = (
            *(self._files[path].sha256 for path in logs),
            *(self._stretches.digest(each, self._files[each.screenshot].sha256) for each in pairings),
        )
        run = Run(
            transcript=archive.path if archive else None,
            continuations=archive.continuations if archive else (),
            screenshots=tuple(pairing.screenshot for pairing in pairings),
            sha256=hashes[0],
            hashes=hashes,
            verdict="no_screenshots" if archive else "no_transcript",
            unreviewed_verdict="no_screenshots" if archive else "no_transcript",
            pairings=pairings,
        )
        described = self._from_transcript(run, screens) if archive else self._from_screens(run, screens)
        if group.listed:
            relabelled = replace(described.run, identity=group.listed.relabel(described.run.identity))
            return replace(described, run=relabelled)
        return described

    def _from_screens(self, run: Run, screens: Sequence[Screen]) -> Described:
        shown, findings = self._reviewer.proofread(stitch(screens), self._find)
        return describe(run, shown, findings, (), _labels(screens))

    def _from_transcript(self, run: Run, screens: Sequence[Screen]) -> Described:
        conversation = self._conversations[run.path]
        findings = self._find(conversation) if run.continuations else self._findings[run.path]
        self._study.notes += conversation.notes
        if run.continuations:
            self._study.problems += [p for p in conversation.problems if p not in self._study.problems]
        if screens:
            digests = {
                path: self._files[path].sha256 for path in (run.path, *run.continuations, *run.screenshots)
            }
            found = with_ids(self._compare(screens, conversation), digests | dict(conversation.inherited))
            run = run.compared(self._reviewer.judge(found, run.screenshots, (run.path, *run.continuations)))
        if not screens or run.verdict == "inconclusive":
            return describe(run, conversation, findings)
        _, on_screen = self._reviewer.proofread(stitch(screens), self._find, findings)
        return describe(run, conversation, findings, on_screen, _labels(screens))

    def _compare(self, screens: Sequence[Screen], conversation: Conversation) -> Comparison:
        """A screenshot that fails at the second look costs its own run's verdict, and no other's."""
        distinct = list({(screen.sha256, screen.time): screen for screen in screens}.values())
        try:
            return compare(distinct, conversation, PixelInspector(self._options), self._rules)
        except InputError as error:
            self._study.problems.append(problem_from(error))
            summary = "A screenshot could not be read a second time, so nothing was settled."
            return Comparison("inconclusive", 0.0, summary=summary, reasons=(str(error),))

    def _find(self, conversation: Conversation) -> list[Finding]:
        return find(conversation, self._rules, _Estimates())


def _labels(screens: Iterable[Screen]) -> list[str | None]:
    return [screen.model_label for screen in screens]
