"""The audit's tables as Markdown, for write-ups."""

from collections.abc import Iterator, Sequence

from forensics.model.review import Decision, Review
from forensics.report.markdown import escaped, markdown_of, markdown_table
from forensics.report.questions import answer_in_words
from forensics.report.run_list import RunList
from forensics.report.run_names import titles_of
from forensics.report.sections import Section, in_markdown
from forensics.report.write_up import reports_table
from forensics.study.run import Run
from forensics.version import VERSION


def markdown_tables(runs: Sequence[Run], review: Review, sections: Sequence[Section], listed: RunList) -> str:
    changes = [
        (title, c.kind, c.before, c.after, c.decision)
        for run, title in zip(runs, titles_of(runs), strict=True)
        for c in run.changes
        if not c.expected
    ]
    blocks = (
        f"<!-- Made by forensics {VERSION}. The next audit replaces this file. -->",
        "## Runs",
        escaped(listed.table.note),
        markdown_of(listed.table),
        *in_markdown(sections),
        "## What the agents reported",
        markdown_of(reports_table(runs)),
        "## Differences between screenshots and transcripts",
        markdown_table(("Run", "Kind", "Screenshot", "Transcript", "A person decided"), changes)
        if changes
        else "None was found.",
        *_of_review(review),
    )
    return "\n\n".join(blocks) + "\n"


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
