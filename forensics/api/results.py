"""`forensics results` as a function."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import Literal

from forensics.api.study import read_study
from forensics.custody.ledger import LEDGER, is_store
from forensics.documents.results import ResultsResult
from forensics.errors import ForensicsError
from forensics.inputs.files import PathArgument, path_list
from forensics.merge.apply import check_target, merge_runs, plan_for
from forensics.merge.questions import Draft, draft_of
from forensics.merge.request import Request
from forensics.merge.saved_outputs import counts
from forensics.merge.saved_outputs.flags import KINDS as FILE_FLAGS
from forensics.merge.saved_outputs.joining import is_named_as_one
from forensics.model.progress import Progress, no_progress
from forensics.model.source import Problem
from forensics.privacy.credentials import Credentials
from forensics.recognition.options import ReadOptions
from forensics.review.decisions import given_decisions
from forensics.study.run import Run
from forensics.study.selection import Selection

Ask = Callable[[Draft], Mapping[str, str]]

_DISPUTED = {
    "edited": "differs in wording from what the screen showed. Its row follows the transcript.",
    "inconclusive": "could not be checked against its screenshots. Its row follows the transcript.",
}
_UNFINISHED = "has not ended. Merge it again when it has, and its row is brought up to date."


def results(
    paths: PathArgument | Iterable[PathArgument],
    *,
    csv: PathArgument = "results/results.csv",
    dry_run: bool = False,
    options: ReadOptions = ReadOptions(),
    patterns: PathArgument | None = None,
    progress: Progress | None = None,
    decisions: PathArgument | None = None,
    tests: str | Sequence[str] = (),
    sessions: str | Sequence[str] = (),
    since: date | None = None,
    latest: bool = False,
    values: Mapping[str, str] | None = None,
    ask: Ask | None = None,
    row: int | Literal["new"] | None = None,
    any_surface: bool = False,
    accept_changed: bool = False,
    all_chats: bool = False,
) -> ResultsResult:
    """Merges the runs under `paths` into `csv`, and lists their cuts in cutpoints.csv beside it.

    A typed cell is never changed. With `dry_run`, the result says what would be written.
    `tests`, `sessions`, `since` and `latest` choose runs. `values` fills blank cells of their rows, and so
    does what `ask` returns for a row's draft. `row`, `any_surface` and `accept_changed` override refusals.
    """
    target = Path(csv)
    selection = Selection(
        tests=_listed(tests), sessions=_listed(sessions), since=since, latest=latest, all_chats=all_chats
    )
    request = Request(given=values or {}, row=row, any_surface=any_surface, accept_changed=accept_changed)
    verifies = not counts.COLUMNS.isdisjoint(check_target(target, request))
    roots = path_list(paths)
    inputs = _narrowed(roots, selection)
    decided = given_decisions(decisions)
    only, progress = None if inputs is roots else inputs, progress or no_progress
    with read_study(
        ResultsResult, roots, options, patterns, progress, [target], all_chats=all_chats, only=only
    ) as study:
        result = study(decided)
    if verifies:
        result, files = _without_saved_outputs(result)
        request = replace(request, saved_outputs=files, chosen_only=bool(selection))
    if selection and (inputs is not roots or not result.failed):
        result = _with_only(result, selection.choose(result.all_runs))
        if not result.all_runs:
            raise selection.no_match(roots)
    if not result.all_runs and not (
        request.saved_outputs and plan_for(target, (), request).uses_saved_outputs
    ):
        return result
    runs = (result.credentials or Credentials()).hidden_in(result.all_runs)
    request = replace(request, inputs=frozenset(file.sha256 for file in result.inputs))
    if ask:
        request = _answered(target, runs, request, ask)
    merge, problems = merge_runs(target, runs, dry_run=dry_run, request=request)
    joined = {each.path for each in merge.saved_outputs}
    return replace(
        result,
        merge=merge,
        failed=False,
        problems=(*(() if result.failed else result.problems), *problems),
        notes=(
            *result.notes,
            *_notes(result.all_runs, bool(merge.row_flags)),
            *(_new_file(target, dry_run) if merge.is_new else ()),
        ),
        passed_over=tuple(each for each in result.passed_over if each.path not in joined),
    )


def _listed(names: str | Sequence[str]) -> Sequence[str]:
    listed = [name.strip() for name in ([names] if isinstance(names, str) else names)]
    if not all(listed):
        raise ForensicsError("an empty test or session chooses nothing. Give its id.")
    return listed


def _narrowed(roots: Sequence[PathArgument], selection: Selection) -> Sequence[PathArgument]:
    """A store's copies are checked against its ledger, so it is read as a whole."""
    inputs = selection.narrowed(roots) if selection else roots
    has_store = any(path.name == LEDGER and is_store(path.parent) for path in map(Path, inputs))
    return roots if has_store else inputs


def _without_saved_outputs(result: ResultsResult) -> tuple[ResultsResult, list[str]]:
    """What an agent saved may read like a chat, but is no run."""
    runs = [run for run in result.all_runs if not is_named_as_one(run.path)]
    taken = {path for run in runs for path in run.files}
    return _with_only(result, runs), [file.path for file in result.inputs if file.path not in taken]


def _with_only(result: ResultsResult, runs: Sequence[Run]) -> ResultsResult:
    """The problems of the other runs go with them."""
    kept = {run.path for run in runs}
    dropped = {path for run in result.all_runs if run.path not in kept for path in run.files}
    return replace(
        result,
        runs=tuple(run for run in runs if run.transcript),
        runs_without_transcript=tuple(run for run in runs if not run.transcript),
        problems=tuple(problem for problem in result.problems if problem.path not in dropped),
        notes=tuple(note for note in result.notes if note.path not in dropped),
    )


def _answered(target: Path, runs: Sequence[Run], request: Request, ask: Ask) -> Request:
    """The file is not locked meanwhile, and each row's answers are the next one's defaults."""
    plan = plan_for(target, runs, request)
    for index, run in enumerate(runs):
        row = plan.rows[index]
        draft = draft_of(plan.sheet, row.line, run) if row.line and row.action != "left" else None
        if draft and (answers := {**draft.constants, **(ask(draft) if draft.questions else {})}):
            request = replace(request, answers={**request.answers, index: answers})
            plan = plan_for(target, runs, request)
    return request


def _notes(runs: Sequence[Run], said: bool) -> Iterator[Problem]:
    """`said` if the merge itself lists what saved files show."""
    for run in runs:
        if run.verdict in _DISPUTED:
            yield Problem(run.path, f"{_DISPUTED[run.verdict]} `forensics audit` shows the evidence.")
        yield from (
            Problem(run.path, flag.message) for flag in run.flags if flag.kind in FILE_FLAGS and not said
        )
        if run.is_unfinished:
            yield Problem(run.path, _UNFINISHED)


def _new_file(target: Path, dry_run: bool) -> Iterator[Problem]:
    outcome = "does not exist yet, and would be made" if dry_run else "did not exist, and was made"
    yield Problem(str(target), f"{outcome}. If you meant a file of your own, check the path in --csv.")
