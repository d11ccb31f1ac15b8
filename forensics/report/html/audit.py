"""Writes the audit report: an index, its tables and plots, and for each run its page and its evidence."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path, PurePath

from forensics.dataset.building import dataset_of
from forensics.dataset.tables.comparisons import groups_by
from forensics.dataset.tables.listing import tables_of
from forensics.dataset.tables.measures import Measures
from forensics.documents.audit import AuditResult
from forensics.documents.base import Input
from forensics.documents.diff import DiffResult
from forensics.model.change import Comparison
from forensics.model.progress import Progress
from forensics.model.review import Question
from forensics.output import write_file
from forensics.privacy.texts import with_texts
from forensics.report import run_names
from forensics.report.changes import differences_in, entries_of, percent_compared
from forensics.report.html.evidence import evidence_page
from forensics.report.html.figures import Extent
from forensics.report.html.folder import AUDIT_TABLES, INDEX, RUNS, check_folder, remove_others
from forensics.report.html.rendering import render
from forensics.report.plots.listing import plots_of
from forensics.report.questions import TOPICS, folded, runs_by_file, shares_of
from forensics.report.run_list import run_list
from forensics.report.sections import plot_files, rows_link, sections_of
from forensics.report.study_markdown import markdown_tables
from forensics.report.write_up import write_up_tables
from forensics.study.edited_figures import cuts_in_words, is_edited
from forensics.study.names import FLAG_NAMES
from forensics.study.run import Run

_HELPERS = {
    "names": run_names,
    "flag_names": FLAG_NAMES,
    "file_name": lambda path: PurePath(path).name,
    "differences_in": differences_in,
    "cuts_in_words": cuts_in_words,
    "is_edited": is_edited,
    "entries_of": entries_of,
    "percent_compared": percent_compared,
}


def write_report(
    true: AuditResult,
    out: Path,
    progress: Progress,
    extent: Extent = "pane",
    hide: Callable[[str], str] = str,
) -> None:
    """`hide` is applied to every text. The pictures are opened by the paths in the `true` result."""
    result = true if hide is str else with_texts(true, hide)
    runs = result.all_runs
    names = _page_names(runs)
    pages = [f"{RUNS}/{name}" for name in names]

    def link(rows: Sequence[int]) -> str:
        return f"{pages[rows[0]]}.html" if len(rows) == 1 else rows_link(rows)

    measures = Measures(dataset_of(runs))
    comparisons = groups_by(measures, ())
    # What there is to check in runs alone stands under "Needs attention".
    tables = [table for table in tables_of(measures, comparisons) if table.topic != "to_check"]
    sections = sections_of([*tables, *write_up_tables(runs)], plots_of(measures, comparisons, link))
    listed = run_list(measures.dataset, frozenset(at for at, run in enumerate(runs) if run.is_reviewed))
    files = {
        **plot_files(sections),
        AUDIT_TABLES: markdown_tables(runs, result.review, sections, listed),
        INDEX: _index(result, pages, sections=sections, run_list=listed, link=link, extent=extent),
    }
    check_folder(out, files)
    written = set(files)
    reviews, true_reviews = shares_of(result.review, runs), shares_of(true.review, true.all_runs)
    inputs = {file.path: file for file in true.inputs}
    for at, (run, true_run, name) in enumerate(zip(runs, true.all_runs, names, strict=True)):
        progress("Writing pages", at, len(pages))
        own = {f"{name}.html": render("run.html", run=run, page=name, review=reviews[at], **_HELPERS)}
        if true_run.comparison:
            diff = _as_diff(true_run, true_run.comparison, true, inputs)
            own[f"{name}-evidence.html"] = evidence_page(
                replace(diff, review=true_reviews[at]), extent, hide=hide, run_page=f"{name}.html"
            )
        for file, content in own.items():
            write_file(out / RUNS / file, content)
            written.add(f"{RUNS}/{file}")
    for name, content in files.items():
        write_file(out / name, content)
    remove_others(out, written)


def _page_names(runs: Sequence[Run]) -> list[str]:
    """A name that stays when other runs are added, so that links to it do."""
    seen: Counter[str] = Counter()
    names = []
    for run in runs:
        words = re.findall(r"[a-z0-9]+", run.title.lower()[:60])
        name = "-".join((*words, run.sha256[:8]))
        seen[name] += 1
        names.append(name if seen[name] == 1 else f"{name}-{seen[name]}")
    return names


def _as_diff(
    run: Run, comparison: Comparison, result: AuditResult, inputs: Mapping[str, Input]
) -> DiffResult:
    after = (run.path, *run.continuations)
    return DiffResult(
        inputs=tuple(inputs[path] for path in (*run.screenshots, *after)),
        engine=result.engine,
        before=run.screenshots,
        after=after,
        comparison=comparison,
        title=", ".join(filter(None, (run.title, run_names.start_of(run)))),
        panes=run.panes,
    )


def _index(result: AuditResult, pages: Sequence[str], **of_the_dataset: object) -> str:
    runs = result.all_runs
    by_gravity = sorted(range(len(runs)), key=lambda index: run_names.gravity(runs[index]))
    flagged = {kind: [i for i in by_gravity if kind in runs[i].flag_kinds] for kind in FLAG_NAMES}
    homes = runs_by_file(runs)

    def runs_asking(questions: Sequence[Question]) -> list[int]:
        return list(dict.fromkeys(homes[file.path] for question in questions for file in question.files))

    # A run that only awaits a person is among the open questions, and needs no second card.
    asking = runs_asking(
        [question for question in result.review.open if question.topic in ("unclear", "run")]
    )
    awaiting = {
        index for index in asking if runs[index].verdict == "inconclusive" and not runs[index].anomalies
    }
    return render(
        "audit.html",
        topics=TOPICS,
        folded=folded,
        runs_asking=runs_asking,
        result=result,
        runs=runs,
        pages=pages,
        verdicts=Counter(run.verdict for run in runs),
        pressing=[index for index in by_gravity if runs[index].needs_attention and index not in awaiting],
        flagged={kind: indexes for kind, indexes in flagged.items() if indexes},
        titles=run_names.titles_of(runs),
        **of_the_dataset,
        **_HELPERS,
    )
