"""`forensics review` as functions."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path

from forensics.api.diff import compared
from forensics.api.study import read_study
from forensics.documents.review import ReviewResult
from forensics.documents.study import StudyDocument
from forensics.errors import ForensicsError
from forensics.inputs.files import PathArgument, path_list
from forensics.model.progress import Progress, no_progress
from forensics.recognition.options import ReadOptions
from forensics.review.decisions import DEFAULT_FILE, read_decisions
from forensics.review.session import Session, UnknownQuestionError


def decide(
    paths: PathArgument | Iterable[PathArgument],
    answers: Mapping[str, str],
    *,
    note: str | None = None,
    decisions: PathArgument | None = None,
    as_diff: bool = False,
    options: ReadOptions = ReadOptions(),
    patterns: PathArgument | None = None,
    progress: Progress | None = None,
    all_chats: bool = False,
) -> ReviewResult:
    """Appends `answers`, by their questions' ids, to the decisions file. With none, it lists the questions.

    `paths` are a study, or with `as_diff` the arguments of `diff`. Raises `ForensicsError`, and records
    nothing, if an id is unknown or an answer does not fit.
    """
    sitting = partial(
        _session, path_list(paths), decisions, options, patterns, progress or no_progress, all_chats
    )
    with ExitStack() as stack:
        session = stack.enter_context(sitting(as_diff=as_diff))
        if not answers:
            return replace(_result(session), lists_questions=True)
        try:
            session.decide(answers, note)
        except UnknownQuestionError as unknown:
            # The id may be one that `diff` printed for these very arguments.
            with suppress(ForensicsError):
                session = stack.enter_context(sitting(as_diff=True))
            if not answers.keys() <= session.questions.keys():
                raise unknown from None
            session.decide(answers, note)
        return _result(session)


def review_in_page(
    paths: PathArgument | Iterable[PathArgument],
    announce: Callable[[str], None],
    *,
    decisions: PathArgument | None = None,
    as_diff: bool = False,
    options: ReadOptions = ReadOptions(),
    patterns: PathArgument | None = None,
    progress: Progress = no_progress,
    all_chats: bool = False,
) -> ReviewResult:
    """Serves the page until it is finished or interrupted. `announce` is given its address."""
    from forensics.review.page.server import serve

    roots = path_list(paths)
    with _session(roots, decisions, options, patterns, progress, all_chats, as_diff=as_diff) as session:
        if session.questions:
            serve(session, announce, progress)
        return replace(_result(session), was_in_page=True)


@contextmanager
def _session(
    roots: list[str],
    file: PathArgument | None,
    options: ReadOptions,
    patterns: PathArgument | None,
    progress: Progress,
    all_chats: bool,
    *,
    as_diff: bool,
) -> Iterator[Session]:
    path = DEFAULT_FILE if file is None else Path(file)
    if as_diff:
        if len(roots) > 2:
            raise ForensicsError("--diff takes a run's folder, or two records.")
        after = next(iter(roots[1:]), None)
        yield Session(path, partial(compared, roots[0], after, options, patterns, progress, all_chats))
        return
    # A faulty file is refused before all the screenshots are read.
    read_decisions(path)
    with read_study(StudyDocument, roots, options, patterns, progress, [path], all_chats=all_chats) as study:
        session = Session(path, study)
        if session.result.failed:
            first = session.result.problems[0]
            raise ForensicsError(first.message, first.path)
        yield session


def _result(session: Session) -> ReviewResult:
    session.catch_up(fully=True)
    found = session.result
    # An unpaired capture is a question here.
    unpaired = set(found.unpaired if isinstance(found, StudyDocument) else ())
    return ReviewResult(
        inputs=found.inputs,
        engine=found.engine,
        problems=tuple(problem for problem in found.problems if problem.path not in unpaired),
        notes=tuple(note for note in found.notes if not note.path or note in found.review.unseen),
        credentials=found.credentials,
        review=session.review,
        recorded=tuple(session.recorded),
    )
