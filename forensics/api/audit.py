"""`forensics audit` as a function."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

from forensics.api.study import read_study
from forensics.documents.audit import AuditResult
from forensics.inputs.files import PathArgument
from forensics.model.progress import Progress, no_progress
from forensics.privacy.credentials import without_credentials
from forensics.privacy.names import name_hider
from forensics.privacy.texts import with_texts
from forensics.recognition.options import ReadOptions
from forensics.report.html.folder import AUDIT_TABLES, INDEX, check_folder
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
    all_chats: bool = False,
    whole_pictures: bool = False,
    keep_crops: bool = False,
) -> AuditResult:
    """Pairs the screenshots under `paths` with the transcripts there, and diffs every run.

    With `out`, it also writes the report into that folder. That shows no credential, and of a capture only
    the conversation, unless `whole_pictures`. `redact` hides home folders, user names and credentials in the
    report and in the result. It leaves the pictures out, or with `keep_crops` all but each change's own
    lines. `all_chats` takes an app's private chats too.
    """
    folder = None if out is None else Path(out)
    if folder:
        check_folder(folder, [INDEX, AUDIT_TABLES])
    decided = given_decisions(decisions)
    progress = progress or no_progress
    with read_study(AuditResult, paths, options, patterns, progress, all_chats=all_chats) as study:
        result = study(decided)
    if folder and not result.failed:
        result = replace(result, report=str(folder / INDEX))
    hide: Callable[[str], str] = str
    if redact:
        result = without_credentials(replace(result, redacted=True))
        # An evidence page's command names the working folder.
        hide = name_hider(result, [str(Path.cwd()), *(run.folder for run in result.all_runs)])
    if folder and result.report:
        from forensics.report.html.audit import write_report

        if redact:
            write_report(result, folder, progress, "lines" if keep_crops else "none", hide)
        else:
            write_report(without_credentials(result), folder, progress, "whole" if whole_pictures else "pane")
    return with_texts(result, hide) if redact else result
