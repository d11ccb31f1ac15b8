"""Lays decisions over a comparison. What the tool found stays in it, beside them."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import cast

from forensics.model.change import EDITS, Answer, Change, Comparison, Moment, Verdict
from forensics.model.review import Question, asks_about_change, quoted
from forensics.review.answers import APART, EDIT, SAME
from forensics.review.questions import Questions, question_id
from forensics.review.rewrites import around_the_rewrite

_RUN_QUESTION = "Do the two records agree, as far as both go?"
_SUMMARIES: dict[Verdict, str] = {
    "edited": "After a person’s review, the wording differs between the two records.",
    "inconclusive": "After a person’s review, it still cannot be told whether the two records agree.",
    "display_only": "After a person’s review, all the wording that was compared agrees. "
    "Only the display differs.",
    "unchanged": "After a person’s review, all that was compared agrees.",
}
_VOUCHED_FOR = "The tool could not settle this run. A person found that the records agree, as far as both go."


def judged(
    comparison: Comparison, before: Sequence[str], after: Sequence[str], questions: Questions
) -> Comparison:
    changes = tuple(
        _decided(change, comparison.timeline, before, after, questions) for change in comparison.changes
    )
    answer = None
    if comparison.reasons:
        files = questions.evidence((*before, *after))
        identifier = question_id("run", sorted({file.sha256 for file in files}))
        pictures = questions.pictures((*before, *after))
        question = Question(identifier, "run", _RUN_QUESTION, files, comparison.reasons, pictures=pictures)
        answer = questions.ask(replace(question, phrases=comparison.phrases))
    decided = replace(
        comparison,
        changes=changes,
        decision=cast("Answer | None", None if answer == APART else answer),
        unreviewed_verdict=comparison.verdict,
    )
    if not decided.is_reviewed:
        return decided
    verdict = _verdict(decided)
    is_vouched_for = decided.decision == SAME and verdict in ("unchanged", "display_only")
    return replace(decided, verdict=verdict, summary=_VOUCHED_FOR if is_vouched_for else _SUMMARIES[verdict])


def _decided(
    change: Change,
    timeline: Sequence[Moment],
    before: Sequence[str],
    after: Sequence[str],
    questions: Questions,
) -> Change:
    if change.kind not in (*EDITS, "unclear"):
        return change
    sides = ((change.before_source, before), (change.after_source, after))
    # A side that cites none of its own files, as where a fork inherits a turn, stands with them all.
    cited = ([source.path] if source and source.path in paths else paths for source, paths in sides)
    question = Question(
        change.id,
        "edit" if change.kind in EDITS else "unclear",
        asks_about_change(quoted(change.before), quoted(change.after)),
        questions.evidence(chain.from_iterable(cited)),
        (change.reason,) if change.reason else (),
        change,
        pictures=tuple(questions.picture_of(source) for source, _ in sides if source and source.box),
        frames=tuple(map(questions.picture_of, around_the_rewrite(change, timeline))),
    )
    return replace(change, decision=cast("Answer | None", questions.ask(question)))


def _verdict(comparison: Comparison) -> Verdict:
    found = {change.verdict for change in comparison.changes}
    if comparison.decision == EDIT or "edited" in found:
        return "edited"
    if "inconclusive" in found or (comparison.reasons and comparison.decision != SAME):
        return "inconclusive"
    return "display_only" if "display_only" in found else "unchanged"
