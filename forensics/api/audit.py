"""`forensics audit` as a function."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from forensics.api.study import read_study
from forensics.documents.audit import AuditResult
from forensics.inputs.files import PathArgument
from forensics.model.progress import Progress, no_progress
from forensics.recognition.options import ReadOptions
from forensics.report.html.audit import INDEX, check_folder, write_report
from forensics.report.redaction import redacted
from forensics.review.decisions import given_decisions


def audit(
    paths: PathArgument | Iterable[PathArgument],
    *,
    out: PathArgument | None = None,
    redact: bool = False,
    options: ReadOptions = ReadOptions(),
    patterns: PathArgument | None = None,
    progress: Progress | None = None,
    decisions: PathArgument | None = None,
) -> AuditResult:
    """Pairs the screenshots under `paths` with the transcripts there, and diffs every run.

    With `out`, it also writes the report into that folder. `redact` hides home folders and user names in the
    report and in the result, and leaves the pictures out.
    """
    folder = None if out is None else Path(out)
    if folder:
        check_folder(folder)
    decided = given_decisions(decisions)
    with read_study(AuditResult, paths, options, patterns, progress or no_progress) as study:
        result = study(decided)
    if folder and not result.failed:
        result = replace(result, report=str(folder / INDEX))
    if redact:
        result = redacted(replace(result, redacted=True))
    if folder and result.report:
        write_report(result, folder, progress or no_progress)
    return result
