"""The audit's tables as Markdown, for write-ups."""

from collections.abc import Iterator, Sequence
from itertools import chain

from forensics.model.review import Decision, Review
from forensics.report import write_up
from forensics.report.markdown import escaped, markdown_of, markdown_table
from forensics.report.questions import answer_in_words
from forensics.report.run_list import RunList
from forensics.report.sections import Section, in_markdown
from forensics.report.study_tables import REPORT_COLUMNS, Column
from forensics.study.run import Run
from forensics.version import VERSION


def markdown_tables(runs: Sequence[Run], review: Review, sections: Sequence[Section], listed: RunList) -> str:
    changes = [
        (run.title, c.kind, c.before, c.after, c.decision)
        for run in runs
        for c in run.changes
        if not c.expected
    ]
    blocks = (
        f"<!-- Made by forensics {VERSION}. The next audit replaces this file. -->",
        "A blank cell was not recorded. A `claimed` cutpoint is only the agent's word.",
        "## Runs",
        markdown_of(listed.table),
        *in_markdown(sections),
        "## What the agents reported",
        _of_runs(REPORT_COLUMNS, runs),
        "## Differences between screenshots and transcripts",
        markdown_table(("Run", "Kind", "Screenshot", "Transcript", "A person decided"), changes)
        if changes
        else "None was found.",
        *_of_write_up(runs),
        *_of_review(review),
    )
    return "\n\n".join(blocks) + "\n"


def _of_write_up(runs: Sequence[Run]) -> Iterator[str]:
    for summary in write_up.summaries(runs):
        yield f"## Summary of {escaped(summary.title)}"
        yield _of_runs(write_up.SUMMARY_COLUMNS, [runs[index] for index in summary.runs])
    for comparison in write_up.surface_comparisons(runs):
        columns = [
            (column, surface) for column in write_up.COMPARED_COLUMNS for surface in comparison.surfaces
        ]
        header = ["Test", "Agent", *(f"{column.heading}, {surface}" for column, surface in columns)]
        rows = (
            [pair.test, pair.agent, *chain(*write_up.side_by_side(pair, runs))] for pair in comparison.pairs
        )
        yield f"## {escaped(' against '.join(comparison.surfaces))}"
        yield markdown_table(header, rows, [False, False, *(column.is_number for column, _ in columns)])


def _of_review(review: Review) -> Iterator[str]:
    def cells(decision: Decision) -> tuple[object, ...]:
        day = decision.time.date()
        return decision.files[0].path, decision.asked, answer_in_words(decision), decision.note, day

    header = ("File", "Question", "Answer", "Note", "Date")
    if decisions := [question.decision for question in review.questions if question.decision]:
        yield from ("## Decided by a person", markdown_table(header, map(cells, decisions)))
    if review.lapsed:
        rows = ((*cells(each.decision), each.reason) for each in review.lapsed)
        yield from ("## Decisions that no longer apply", markdown_table((*header, "Why not"), rows))


def _of_runs(columns: Sequence[Column], runs: Sequence[Run]) -> str:
    rows = ([column.value(run) for column in columns] for run in runs)
    return markdown_table(
        [column.heading for column in columns], rows, [column.is_number for column in columns]
    )
