"""Reads a whole study: once to learn which files belong together, then run by run."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import PurePath
from typing import NamedTuple

from forensics.findings import Rules
from forensics.inputs.files import InputFile
from forensics.model.progress import Progress
from forensics.model.source import Problem
from forensics.privacy.credentials import Credentials
from forensics.recognition.options import ReadOptions
from forensics.study.describe import in_study_order
from forensics.study.disk_store import working_file
from forensics.study.examining import examine_run
from forensics.study.pairing import manifest
from forensics.study.pairing.archives import NO_CHAT, sort_archives
from forensics.study.pairing.captures import Shot
from forensics.study.pairing.grouping import Group, group_files, texts_shown_beside
from forensics.study.pairing.sealed import origins_of
from forensics.study.pairing.unpaired import possibly_rewritten
from forensics.study.records import Records
from forensics.study.reviewer import Reviewer
from forensics.study.run import Run


@dataclass(frozen=True, slots=True)
class Study:
    runs: list[Run]
    unpaired: list[Problem]
    passed_over: list[Problem]
    problems: list[Problem]
    notes: list[Problem]
    credentials: Credentials


class _Grouped(NamedTuple):
    """The files of each run and the captures that belong to none, before any decision."""

    groups: list[Group]
    unpaired: list[Problem]
    shots: list[Shot]


@contextmanager
def read_files(
    files: Sequence[InputFile], options: ReadOptions, rules: Rules, progress: Progress
) -> Iterator[Callable[[Reviewer], Study]]:
    """Gives a function from a person's decisions to the runs. Calling it again reads no file again."""
    with working_file() as stream:
        records = Records(files, options, rules, progress, stream)
        grouped = _grouped(records)
        yield lambda reviewer: _examined(grouped, records.with_own_messages(), reviewer, progress)


def _examined(grouped: _Grouped, records: Records, reviewer: Reviewer, progress: Progress) -> Study:
    for screens in records.screens.values():
        reviewer.see(screens)
    groups, unpaired, set_aside = reviewer.regroup(*grouped)
    described = []
    for done, group in enumerate(groups):
        progress("Comparing runs", done, len(groups))
        described.append(examine_run(group, records, reviewer))
    runs = in_study_order(described)
    problems = [*records.problems, *possibly_rewritten(runs)]
    passed_over = [*records.passed_over, *set_aside]
    return Study(runs, unpaired, passed_over, problems, records.notes, records.credentials)


def _grouped(records: Records) -> _Grouped:
    images = [file for file in records.files.values() if file.is_capture]
    others = [file for file in records.files.values() if not file.is_capture]
    manifests = [file for file in others if PurePath(file.path).name == manifest.FILE_NAME]
    origin = origins_of(records.files.values())
    listed = manifest.read_manifests(
        *([file.path for file in kind] for kind in (manifests, images, others)), origin=origin
    )
    readable = records.read_transcripts([file for file in others if file not in manifests])
    archives = sort_archives(readable, records.conversations, {run.transcript or "" for run in listed})
    shots = records.read_captures(images)
    pasted = list(
        texts_shown_beside(archives.loose_texts, archives.runs, shots, records.conversations, origin)
    )
    are_runs = {text.path for text in pasted}
    records.passed_over += archives.passed_over
    records.passed_over += [Problem(p, NO_CHAT) for p in archives.loose_texts if p not in are_runs]
    groups, unpaired = group_files([*archives.runs, *pasted], shots, records.stretches.listed(listed), origin)
    groups = list(map(records.stretches.regrouped, groups))
    unpaired, left_over = records.stretches.sort_unpaired(unpaired, groups)
    records.problems += left_over
    return _Grouped(groups, unpaired, records.stretches.whole(shots))
