"""The audit's tables as Markdown, for write-ups."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from forensics.model.review import Decision, Review
from forensics.report import write_up
from forensics.report.questions import answer_in_words
from forensics.report.run_names import PATHS, verdict_of
from forensics.report.study_tables import REPORT_COLUMNS, RUN_COLUMNS, Column, grid_of
from forensics.report.text import inert
from forensics.study.run import Run
from forensics.version import VERSION

_MARKUP = re.compile(r"[\\`*\[\]<>|~&$]|(?<![^\W_])_|_(?![^\W_])")


def markdown_tables(runs: Sequence[Run], review: Review) -> str:
    grid = grid_of(runs)
    cells = [
        (
            row.model,
            row.level,
            *(" / ".join(_outcome(runs[i]) for i in cell) or "no run" for cell in row.cells),
        )
        for row in grid.rows
    ]
    changes = [
        (run.title, c.kind, c.before, c.after, c.decision)
        for run in runs
        for c in run.changes
        if not c.expected
    ]
    sections = (
        f"<!-- Made by forensics {VERSION}. The next audit replaces this file. -->",
        "A blank cell was not recorded. A `claimed` cutpoint is only the agent's word.",
        "## Runs",
        _of_runs(RUN_COLUMNS, runs),
        "## Retrieval path and verdict",
        _table(("Model", "Level", *grid.tests), cells),
        "## What the agents reported",
        _of_runs(REPORT_COLUMNS, runs),
        "## Differences between screenshots and transcripts",
        _table(("Run", "Kind", "Screenshot", "Transcript", "A person decided"), changes)
        if changes
        else "None was found.",
        *_of_write_up(runs),
        *_of_review(review),
    )
    return "\n\n".join(sections) + "\n"


def _of_write_up(runs: Sequence[Run]) -> Iterator[str]:
    for summary in write_up.summaries(runs):
        yield f"## Summary of {_cell(summary.title)}"
        yield _of_runs(write_up.SUMMARY_COLUMNS, [runs[index] for index in summary.runs])
    for comparison in write_up.surface_comparisons(runs):
        columns = [
            (column, surface) for column in write_up.COMPARED_COLUMNS for surface in comparison.surfaces
        ]
        header = ["Test", "Agent", *(f"{column.heading}, {surface}" for column, surface in columns)]
        rows = (
            [pair.test, pair.agent, *chain(*write_up.side_by_side(pair, runs))] for pair in comparison.pairs
        )
        yield f"## {_cell(' against '.join(comparison.surfaces))}"
        yield _table(header, rows, [False, False, *(column.is_number for column, _ in columns)])


def _of_review(review: Review) -> Iterator[str]:
    def cells(decision: Decision) -> tuple[object, ...]:
        day = decision.time.date()
        return decision.files[0].path, decision.asked, answer_in_words(decision), decision.note, day

    header = ("File", "Question", "Answer", "Note", "Date")
    if decisions := [question.decision for question in review.questions if question.decision]:
        yield from ("## Decided by a person", _table(header, map(cells, decisions)))
    if review.lapsed:
        rows = ((*cells(each.decision), each.reason) for each in review.lapsed)
        yield from ("## Decisions that no longer apply", _table((*header, "Why not"), rows))


def _outcome(run: Run) -> str:
    return f"{PATHS[run.facts.retrieval_path]} ({verdict_of(run).lower()})"


def _of_runs(columns: Sequence[Column], runs: Sequence[Run]) -> str:
    rows = ([column.value(run) for column in columns] for run in runs)
    return _table([column.heading for column in columns], rows, [column.is_number for column in columns])


def _table(header: Sequence[str], rows: Iterable[Sequence[object]], numbers: Sequence[bool] = ()) -> str:
    rule = ["--:" if is_number else "---" for is_number in numbers or [False] * len(header)]
    lines = (map(_cell, header), rule, *(map(_cell, row) for row in rows))
    return "\n".join(f"| {' | '.join(line)} |" for line in lines)


def _cell(value: object) -> str:
    return "" if value is None else _MARKUP.sub(r"\\\g<0>", inert(" ".join(str(value).split())))
