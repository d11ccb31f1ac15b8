"""The `diff` operation."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from forensics.compare.change_ids import with_ids
from forensics.compare.comparison import Record, compare
from forensics.custody.store_inputs import discover_evidence, sealed_side
from forensics.documents.base import inputs_of
from forensics.documents.diff import DiffResult
from forensics.errors import ForensicsError, InputError
from forensics.findings import load_rules
from forensics.inputs.files import InputFile, PathArgument, problem_from
from forensics.inputs.text import is_another_kind
from forensics.model.conversation import Conversation
from forensics.model.progress import Progress
from forensics.model.source import Problem
from forensics.output import check_suffix, write_file
from forensics.privacy.credentials import Credentials, without_credentials
from forensics.recognition.batch import engine_versions, read_screens
from forensics.recognition.inspector import PixelInspector
from forensics.recognition.options import ReadOptions
from forensics.review.decisions import Decisions, given_decisions
from forensics.review.invitation import review_command
from forensics.review.questions import Questions
from forensics.review.verdicts import judged
from forensics.study.facts.identity import identify
from forensics.study.own_files import without_own_files
from forensics.transcripts import read_transcript


@dataclass
class _Found:
    """What one argument holds."""

    path: str
    images: list[InputFile] = field(default_factory=list)
    transcripts: list[tuple[InputFile, Conversation]] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    notes: list[Problem] = field(default_factory=list)


def diff(
    before: PathArgument,
    after: PathArgument | None = None,
    *,
    options: ReadOptions = ReadOptions(),
    patterns: PathArgument | None = None,
    html: PathArgument | None = None,
    progress: Progress | None = None,
    decisions: PathArgument | None = None,
    all_chats: bool = False,
    whole_pictures: bool = False,
) -> DiffResult:
    """Compares two records of one run, or a folder's screenshots with the one transcript in it.

    Raises `ForensicsError` if either record is missing or unreadable.
    """
    if html is not None:
        check_suffix(Path(html), ".html")
    result = compared(before, after, options, patterns, progress, all_chats, given_decisions(decisions))
    if html is not None:
        from forensics.report.html.evidence import evidence_page

        page = evidence_page(without_credentials(result), "whole" if whole_pictures else "pane")
        write_file(Path(html), page, inputs=[entry.path for entry in result.inputs])
    return result


def compared(
    before: PathArgument,
    after: PathArgument | None,
    options: ReadOptions,
    patterns: PathArgument | None,
    progress: Progress | None,
    all_chats: bool,
    decided: Decisions,
) -> DiffResult:
    rules, options = load_rules(patterns), options.with_patterns(patterns)
    before, after = sealed_side(before, after), after and sealed_side(after, before)
    found = [_look_into(path, all_chats) for path in (before, after) if path is not None]
    if after is None:
        sides = [_screenshots(found[0]), _transcript(found[0])]
    else:
        sides = [_either(found[0], found[1]), _either(found[1], found[0])]
    problems = [problem for each in found for problem in each.problems]
    notes = [note for each in found for note in each.notes]
    images = [file for files, conversation in sides if conversation is None for file in files]
    screens, unreadable = read_screens(images, options, progress)
    problems += unreadable
    records: list[Record] = []
    credentials = Credentials(rules)
    for files, conversation in sides:
        paths = {file.path for file in files}
        records.append(
            conversation or list({(s.sha256, s.time): s for s in screens if s.path in paths}.values())
        )
        if conversation:
            credentials.learn(conversation)
            problems += conversation.problems
            notes += conversation.notes
        if not records[-1] or (conversation and not conversation.events):
            first = next(problem for problem in problems if problem.path in paths)
            raise ForensicsError(first.message, first.path)
    digests = {file.path: file.sha256 for files, _ in sides for file in files}
    digests |= {path: sha for _, each in sides if each for path, sha in each.inherited}
    earlier, later = (tuple(file.path for file in files) for files, _ in sides)
    arguments = ("--diff", *(each.path for each in found), *["--all"] * all_chats)
    questions = Questions(decided, digests)
    questions.see(screens)
    comparison = with_ids(compare(records[0], records[1], PixelInspector(options), rules), digests)
    comparison = judged(comparison, earlier, later, questions)
    review = questions.review(review_command(arguments, options, decided), ("edit", "unclear", "run"))
    return DiffResult(
        inputs=inputs_of(dict.fromkeys(file for files, _ in sides for file in files)),
        engine=engine_versions(options) if images else None,
        problems=(*decided.problems, *problems),
        notes=(*notes, *review.unseen),
        credentials=credentials,
        panes=credentials.panes_of(screens),
        title=next((identify(each).title for _, each in reversed(sides) if each), ""),
        before=earlier,
        after=later,
        comparison=comparison,
        review=review,
    )


_Side = tuple[Sequence[InputFile], Conversation | None]


def _look_into(path: PathArgument, all_chats: bool) -> _Found:
    files, problems, notes = discover_evidence(path, all_chats=all_chats)
    if notes and not files:
        raise ForensicsError(f"holds no test: {notes[0].message}", path)
    if not files:
        first = next(
            iter(problems), Problem(os.fspath(path), "is a store with nothing in it. Check the path.")
        )
        raise ForensicsError(first.message, first.path)
    found = _Found(os.fspath(path), problems=problems, notes=notes)
    for file in files if files[0].named else without_own_files(files):
        if file.is_capture:
            found.images.append(file)
            continue
        try:
            found.transcripts.append((file, read_transcript(file)))
        except InputError as error:
            if file.named:
                raise
            is_other = is_another_kind(error, file)
            (found.notes if is_other else found.problems).append(problem_from(error))
    return found


def _screenshots(found: _Found) -> _Side:
    if not found.images:
        remedy = (
            "Give a folder with a run's screenshots and its transcript, or two records: diff BEFORE AFTER."
        )
        raise ForensicsError(f"holds no screenshot. {remedy}", found.path)
    return found.images, None


def _transcript(found: _Found) -> _Side:
    """A researcher's notes read as pasted text too, so an app's own record goes first."""
    exports = [each for each in found.transcripts if each[1].marks_speakers] or found.transcripts
    if not exports and found.problems:
        raise ForensicsError(found.problems[0].message, found.problems[0].path)
    if len({file.sha256 for file, _ in exports}) != 1:
        names = ", ".join(Path(file.path).name for file, _ in exports[:4])
        held = f"{len(exports)} transcripts ({names})" if exports else "no transcript"
        remedy = "Name the one to compare: diff SCREENSHOTS TRANSCRIPT. For many runs, use audit."
        raise ForensicsError(f"holds {held}. {remedy}", found.path)
    file, conversation = exports[0]
    passed_over = (other.path for other, _ in found.transcripts if other is not file)
    found.notes += [Problem(path, f"passed over for {Path(file.path).name}.") for path in passed_over]
    return [file], conversation


def _either(found: _Found, other: _Found) -> _Side:
    """A folder stands for its screenshots, without those that the other argument names alone."""
    named = {os.path.realpath(file.path) for file in other.images if file.named}
    images = [file for file in found.images if file.named or os.path.realpath(file.path) not in named]
    return (images, None) if images else _transcript(found)
