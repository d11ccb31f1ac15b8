"""Writes the summary: a page, the same as Markdown, and each plot as a file."""

from collections.abc import Sequence
from pathlib import Path

from forensics.dataset.tables.comparisons import groups_by
from forensics.dataset.tables.measures import Measures
from forensics.documents.summary import SummaryResult
from forensics.output import write_file
from forensics.report.html.folder import INDEX, check_folder, remove_others
from forensics.report.html.rendering import render
from forensics.report.markdown import escaped, markdown_of
from forensics.report.plots.listing import plots_of
from forensics.report.run_list import run_list
from forensics.report.sections import in_markdown, plot_files, rows_link, sections_of
from forensics.version import VERSION

MARKDOWN = "summary.md"


def write_summary(result: SummaryResult, by: Sequence[str], out: Path) -> None:
    measures = Measures(result.dataset)
    sections = sections_of(result.tables, plots_of(measures, groups_by(measures, by), rows_link))
    runs = run_list(result.dataset)
    blocks = (
        f"<!-- Made by forensics {VERSION}. The next summary replaces this file. -->",
        *in_markdown(sections),
    )
    files = {
        **plot_files(sections),
        MARKDOWN: "\n\n".join((*blocks, "## All runs", escaped(runs.table.note), markdown_of(runs.table)))
        + "\n",
        INDEX: render(
            "summary.html",
            result=result,
            sections=sections,
            run_list=runs,
            link=rows_link,
        ),
    }
    check_folder(out, files)
    for name, content in files.items():
        write_file(out / name, content)
    remove_others(out, files)
