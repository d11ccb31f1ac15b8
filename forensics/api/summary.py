"""`forensics summary` as a function."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from forensics.custody.store_inputs import Found, discover_evidence
from forensics.dataset.building import dataset_of
from forensics.dataset.profiles import FileProfile, columns_of, profile_of
from forensics.dataset.tables.columns import column_tables
from forensics.dataset.tables.comparisons import groups_by
from forensics.dataset.tables.listing import tables_of
from forensics.dataset.tables.measures import Measures
from forensics.dataset.tables.table import Table
from forensics.dataset.typed_files import TypedFile, short_names, sort_files
from forensics.documents.base import inputs_of
from forensics.documents.study import StudyDocument
from forensics.documents.summary import SummaryResult
from forensics.findings import load_rules
from forensics.inputs.files import InputFile, PathArgument, path_list
from forensics.merge.saved_outputs.flags import with_file_flags
from forensics.merge.saved_outputs.joining import is_named_as_one
from forensics.model.progress import Progress, no_progress
from forensics.model.source import Problem
from forensics.privacy.credentials import Credentials, without_credentials
from forensics.recognition.options import ReadOptions
from forensics.report.html.folder import INDEX, check_folder
from forensics.study.own_files import without_own_files

_NOTHING = "no results file and no run was found. Name a results.csv, or the study's folder."


def summary(
    paths: PathArgument | Iterable[PathArgument],
    *,
    out: PathArgument | None = None,
    by: str | Sequence[str] = (),
    redact: bool = False,
    options: ReadOptions = ReadOptions(),
    patterns: PathArgument | None = None,
    progress: Progress | None = None,
    decisions: PathArgument | None = None,
    all_chats: bool = False,
) -> SummaryResult:
    """The figures and tables of the results files, runs and saved outputs under `paths`. No input is changed.

    With `out`, it also writes a page, Markdown and plots into that folder. `by` names the columns whose
    values are put side by side. `redact` hides home folders, user names and credentials in the result too.
    """
    folder, by = None if out is None else Path(out), [by] if isinstance(by, str) else by
    if folder:
        check_folder(folder, [INDEX])
    rules, roots = load_rules(patterns), path_list(paths)
    found = discover_evidence(roots, all_chats=all_chats, sub_agents=True)
    files = without_own_files(found.files)
    inputs = sort_files(files)
    # What an agent saved may read like a chat, but is no run.
    records = [file for file in inputs.others if file.is_capture or not is_named_as_one(file.path)]
    study = _study_of(records, options, patterns, progress or no_progress, decisions)
    saved = _saved_outputs(inputs.others, study)
    runs = with_file_flags(study.all_runs, [file.path for file in saved])
    dataset = dataset_of(runs, inputs.typed, saved, rules)
    measures = Measures(dataset)
    failed = not (dataset.rows or inputs.typed or dataset.identical_files)
    profiles, of_columns = _profiles(inputs.typed)
    doubts = (each for each in dataset.to_check if each.kind in ("ragged_row", "unmatched_run"))
    result = SummaryResult(
        inputs=inputs_of(files),
        engine=study.engine,
        problems=(
            *found.problems,
            *inputs.problems,
            *(() if study.failed else study.problems),
            *_unread(records, study),
            *(Problem(each.source.path, each.message, each.source.line) for each in doubts),
            *[Problem(", ".join(roots[:3]), _NOTHING)] * failed,
        ),
        notes=(*found.notes, *inputs.notes, *study.notes),
        credentials=study.credentials or Credentials(rules),
        failed=failed,
        files=profiles,
        dataset=dataset,
        tables=()
        if failed
        else (*tables_of(measures, groups_by(measures, by), in_full=bool(by)), *of_columns),
        report=str(folder / INDEX) if folder and not failed else None,
    )
    if redact:
        result = _redacted(result, [run.folder for run in runs])
    if folder and result.report:
        from forensics.report.html.summary import write_summary

        write_summary(without_credentials(result), by, folder)
    return result


def _study_of(
    files: list[InputFile],
    options: ReadOptions,
    patterns: PathArgument | None,
    progress: Progress,
    decisions: PathArgument | None,
) -> StudyDocument:
    """Typed rows alone are summarised without loading the readers of logs and pictures."""
    if not files:
        return StudyDocument()
    from forensics.api.study import read_study
    from forensics.review.decisions import given_decisions

    decided, evidence = given_decisions(decisions), Found(files, [], [])
    with read_study(
        StudyDocument, (), options, patterns, progress, all_chats=False, evidence=evidence
    ) as study:
        return study(decided)


def _saved_outputs(files: Sequence[InputFile], study: StudyDocument) -> list[InputFile]:
    """All that is no record of a run, nor a copy of one."""
    taken = {path for run in study.all_runs for path in run.files}
    hashes = {file.sha256 for file in files if file.path in taken}
    return [file for file in files if not file.is_capture and file.sha256 not in hashes]


def _unread(files: Sequence[InputFile], study: StudyDocument) -> list[Problem]:
    """A workbook or a damaged log may hold runs that the figures then lack."""
    named = {file.path for file in files if file.named}
    lost = [each for each in study.passed_over if "workbook" in each.message]
    if study.failed:
        lost += [each for each in study.problems if each.path and each not in study.passed_over]
        lost += [each for each in study.passed_over if each.path in named and "is text" not in each.message]
    return list(dict.fromkeys(lost))


def _profiles(files: Sequence[TypedFile]) -> tuple[tuple[FileProfile, ...], list[Table]]:
    names, first_row = short_names([file.path for file in files]), 0
    profiles, tables = [], list[Table]()
    for file in files:
        columns = columns_of(file, first_row)
        profiles.append(profile_of(file, columns))
        tables += column_tables(names[file.path], profiles[-1], columns)
        first_row += len(file.cells)
    return tuple(profiles), tables


def _redacted(result: SummaryResult, folders: Sequence[str | None]) -> SummaryResult:
    """A column's values are the keys of its counts, and only values are searched. So they go as pairs."""
    from forensics.privacy.names import redacted

    pairs = [{name: list(counts.items()) for name, counts in file.counts.items()} for file in result.files]
    hidden = (result.credentials or Credentials()).hidden_in((result, pairs))
    result, pairs = redacted(hidden, folders)
    files = (
        replace(file, counts={name: _summed(values) for name, values in own.items()})
        for file, own in zip(result.files, pairs, strict=True)
    )
    return replace(result, files=tuple(files), redacted=True)


def _summed(pairs: Iterable[tuple[str, int]]) -> dict[str, int]:
    counts: dict[str, int] = {}
    for value, count in pairs:
        counts[value] = counts.get(value, 0) + count
    return counts
