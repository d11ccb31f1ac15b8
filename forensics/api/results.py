"""`forensics results` as a function."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from forensics.api.study import read_study
from forensics.documents.results import ResultsResult
from forensics.inputs.files import PathArgument
from forensics.merge.apply import check_target, merge_runs
from forensics.model.progress import Progress, no_progress
from forensics.model.source import Problem
from forensics.recognition.options import ReadOptions
from forensics.review.decisions import given_decisions

_DISPUTED = {
    "edited": "differs in wording from its screenshots. Its row follows the transcript.",
    "inconclusive": "could not be checked against its screenshots. Its row follows the transcript.",
}


def results(
    paths: PathArgument | Iterable[PathArgument],
    *,
    csv: PathArgument = "results/results.csv",
    dry_run: bool = False,
    options: ReadOptions = ReadOptions(),
    patterns: PathArgument | None = None,
    progress: Progress | None = None,
    decisions: PathArgument | None = None,
) -> ResultsResult:
    """Merges the runs under `paths` into `csv`, and lists their cuts in cutpoints.csv beside it.

    A cell that holds something is never changed. With `dry_run`, the result says what would be written.
    """
    target = Path(csv)
    check_target(target)
    result = read_study(
        ResultsResult, paths, options, patterns, progress or no_progress, [target], given_decisions(decisions)
    )
    if not result.all_runs:
        return result
    merge, problems = merge_runs(target, result.all_runs, dry_run=dry_run)
    disputed = (
        Problem(run.path, f"{_DISPUTED[run.verdict]} `forensics audit` shows the evidence.")
        for run in result.all_runs
        if run.verdict in _DISPUTED
    )
    return replace(result, merge=merge, problems=result.problems + problems, notes=(*result.notes, *disputed))
