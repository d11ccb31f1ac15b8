"""Writes the audit report: an index, the tables as Markdown, and for each run its page and its evidence."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path, PurePath

from forensics.documents.audit import AuditResult
from forensics.documents.base import Input
from forensics.documents.diff import DiffResult
from forensics.errors import ForensicsError
from forensics.model.change import Comparison
from forensics.model.progress import Progress
from forensics.model.review import Question, Review
from forensics.output import check_replaceable, write_file
from forensics.provenance import is_signed
from forensics.report import run_names, write_up
from forensics.report.changes import differences_in, entries_of, percent_compared
from forensics.report.html.cutpoint_plot import plot_of
from forensics.report.html.evidence import evidence_page
from forensics.report.html.rendering import render
from forensics.report.questions import TOPICS, folded, runs_by_file, shares_of
from forensics.report.study_markdown import markdown_tables
from forensics.report.study_tables import RUN_COLUMNS, gravity, grid_of
from forensics.study.names import FLAG_NAMES
from forensics.study.run import Run

INDEX, _TABLES, _RUNS = "index.html", "tables.md", "runs"
_HELPERS = {
    "names": run_names,
    "flag_names": FLAG_NAMES,
    "file_name": lambda path: PurePath(path).name,
    "differences_in": differences_in,
    "entries_of": entries_of,
    "percent_compared": percent_compared,
}


def check_folder(out: Path) -> None:
    """Raises now what would otherwise stop the report after all the screenshots were read."""
    if out.exists() and not out.is_dir():
        raise ForensicsError("is a file. Give --out a folder.", out)
    for path in (out / INDEX, out / _TABLES, *_pages_in(out)):
        check_replaceable(path)


def write_report(result: AuditResult, out: Path, progress: Progress, *, whole_pictures: bool = False) -> None:
    pages = _page_names(result.all_runs)
    inputs = {file.path: file for file in result.inputs}
    reviews = shares_of(result.review, result.all_runs)
    written = set()
    for done, (run, page) in enumerate(zip(result.all_runs, pages, strict=True)):
        progress("Writing pages", done, len(pages))
        for name, content in _pages_of(run, page, result, inputs, reviews[done], whole_pictures):
            write_file(out / _RUNS / name, content)
            written.add(name)
    write_file(out / _TABLES, markdown_tables(result.all_runs, result.review))
    write_file(out / INDEX, _index(result, [f"{_RUNS}/{page}" for page in pages]))
    # An earlier audit's pages would be sent along with this one, pictures and user names included.
    for path in _pages_in(out):
        if path.name not in written:
            check_replaceable(path)
            try:
                path.unlink()
            except OSError as error:
                raise ForensicsError("is left from an earlier audit. Delete it.", path) from error


def _pages_in(out: Path) -> list[Path]:
    return sorted(filter(is_signed, (out / _RUNS).glob("*.html")))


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


def _pages_of(
    run: Run, page: str, result: AuditResult, inputs: Mapping[str, Input], review: Review, whole: bool
) -> Iterator[tuple[str, str]]:
    yield f"{page}.html", render("run.html", run=run, page=page, review=review, **_HELPERS)
    if run.comparison:
        diff = replace(_as_diff(run, run.comparison, result, inputs), review=review)
        yield f"{page}-evidence.html", evidence_page(diff, images=not result.redacted, whole_pictures=whole)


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
        panes=run.panes,
    )


def _index(result: AuditResult, pages: Sequence[str]) -> str:
    runs = result.all_runs
    by_gravity = sorted(range(len(runs)), key=lambda index: gravity(runs[index]))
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
        grid=grid_of(runs),
        plot=plot_of(runs),
        columns=RUN_COLUMNS,
        write_up=write_up,
        **_HELPERS,
    )
