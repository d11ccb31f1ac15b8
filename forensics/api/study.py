"""What `audit`, `results`, `summary` and `review` share: from paths to a study's runs."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from forensics.custody.store_inputs import Found, discover_evidence
from forensics.documents.base import inputs_of
from forensics.documents.study import StudyDocument
from forensics.findings import load_rules
from forensics.inputs.files import PathArgument, path_list
from forensics.merge.saved_outputs.flags import with_file_flags
from forensics.merge.saved_outputs.joining import is_named_as_one
from forensics.model.progress import Progress
from forensics.model.source import Problem
from forensics.recognition.batch import engine_versions
from forensics.recognition.options import ReadOptions
from forensics.review.decisions import Decisions
from forensics.review.invitation import review_command
from forensics.review.questions import Questions
from forensics.review.reviewer import StudyReviewer
from forensics.study.own_files import without_own_files
from forensics.study.reading import read_files

D = TypeVar("D", bound=StudyDocument)


@contextmanager
def read_study(
    document: type[D],
    paths: PathArgument | Iterable[PathArgument],
    options: ReadOptions,
    patterns: PathArgument | None,
    progress: Progress,
    outputs: Sequence[Path] = (),
    *,
    all_chats: bool,
    only: Sequence[PathArgument] | None = None,
    evidence: Found | None = None,
) -> Iterator[Callable[[Decisions], D]]:
    """Gives a function from decisions to the result. A review calls it again whenever a capture moves.

    `evidence` is what was found under `paths`, for a caller that has looked already.
    """
    rules, options = load_rules(patterns), options.with_patterns(patterns)
    roots = path_list(paths)
    found, faults, notes = evidence or discover_evidence(
        roots, all_chats=all_chats, only=only, sub_agents=True
    )
    # An empty file, made ready for the rows, is no fault.
    faults = [p for p in faults if os.path.realpath(p.path) not in map(os.path.realpath, outputs)]
    files = without_own_files(found, outputs)

    def result(decisions: Decisions) -> D:
        questions = Questions(decisions, {file.path: file.sha256 for file in files})
        study = examine(StudyReviewer(questions))
        # What an agent saved may read like a chat, and is still held against the run that saved it.
        taken = {path for run in study.runs if not is_named_as_one(run.path) for path in run.files}
        others = [file.path for file in files if not file.is_capture and file.path not in taken]
        runs = with_file_flags(study.runs, others)
        joined = {run.saved_output for run in runs}
        problems = [*faults, *decisions.problems, *study.problems, *study.unpaired]
        if not study.runs and not study.unpaired:
            advice = "no transcript or screenshot of a run was found. Name the study's folder."
            if any(file.path.lower().endswith((".csv", ".tsv")) for file in files):
                advice += " For the tables and plots of a results file, use `forensics summary`."
            problems += [*study.passed_over[:5], Problem(", ".join(map(str, roots[:3])), advice)]
        review = questions.review(review_command([*roots, *["--all"] * all_chats], options, decisions))
        return document(
            inputs=inputs_of(files),
            engine=engine_versions(options) if any(file.is_capture for file in files) else None,
            problems=tuple(problems),
            notes=(*notes, *study.notes, *review.unseen),
            credentials=study.credentials,
            failed=not study.runs and not study.unpaired,
            runs=tuple(run for run in runs if run.transcript),
            runs_without_transcript=tuple(run for run in runs if not run.transcript),
            unpaired=tuple(shot.path for shot in study.unpaired),
            passed_over=tuple(each for each in study.passed_over if each.path not in joined),
            review=review,
        )

    with read_files(files, options, rules, progress) as examine:
        yield result
